package state_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"orbitviewer/internal/config"
	"orbitviewer/internal/config/state"
)

// version1Text has every option that release 0.1 persisted.
const version1Text = `{
	"version": 1,
	"window_size": "900,700",
	"options": {
		"axis": "false", "background-color": "0.5,0.25,1", "exposure": "2", "floor-shadow": "false", "grid": "false",
		"hdri-file": "/panoramas/sky.hdr", "hdri-skybox": "true", "interface-scale": "1.25", "light-intensity": "3",
		"light-preset": "sunset", "light-rotation": "90", "panels": "true", "skybox-blur": "0.5", "sun-azimuth": "10",
		"sun-elevation": "20", "sun-intensity": "4", "tone-mapping": "none"
	},
	"recent_files": ["/models/b.glb", "/models/a.stl"]
}`

func TestVersion1FileIsRestoredAndUpdatedWithoutLoss(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte(version1Text), 0o600); err != nil {
		t.Fatal(err)
	}
	initial, err := state.Read(path)
	if err != nil || initial.Size != "900,700" || len(initial.Options) != 17 || !slices.Equal(initial.Recent, []string{"/models/b.glb", "/models/a.stl"}) {
		t.Fatalf("state = %+v, error = %v; expected every field of the file", initial, err)
	}
	settings := config.NewDefaultSettings()
	settings.ApplyWindowDefaults(initial.Options)
	for name, expected := range initial.Options {
		option, err := config.FindOption(name)
		if err != nil {
			t.Fatal(err)
		}
		if actual := option.GetValue(&settings); actual != expected {
			t.Errorf("%s = %q, expected %q", name, actual, expected)
		}
	}
	if err := state.Update(path, func(*state.State) {}); err != nil {
		t.Fatal(err)
	}
	if updated, err := state.Read(path); err != nil || updated.Size != initial.Size || !maps.Equal(updated.Options, initial.Options) || !slices.Equal(updated.Recent, initial.Recent) {
		t.Errorf("updated state = %+v, error = %v; expected %+v", updated, err, initial)
	}
}
