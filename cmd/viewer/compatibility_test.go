package main_test

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

// readReleaseFile reads a file in testdata/release-0.1.0. Those files represent user files written for that release, so
// do not update them when formats change.
func readReleaseFile(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/release-0.1.0/" + name)
	requireNoError(t, err)
	return data
}

// writeReleaseInputs writes the files that testdata/release-0.1.0 references. The model is a red quad with a green
// variant. Its morph target translates it by 1 along Z. Its clip translates it by 2 along X in 2 s.
func writeReleaseInputs(f *renderFixture) {
	f.Set("extensions", `{"KHR_materials_variants": {"variants": [{"name": "green"}]}}`)
	quad := f.newUnlitQuad(red).With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, f.addQuadAttribute(0, 0, 1))).
		With("extensions", fmt.Sprintf(`{"KHR_materials_variants": {"mappings": [{"material": %d, "variants": [0]}]}}`, f.addUnlitMaterial(green)))
	addTranslationClip(f, "slide", f.AddNode(`{"name": "left panel", "mesh": %d}`, f.AddMesh(quad)), "LINEAR", 0, 2)
	f.WriteFile("models/a.glb", f.EncodeGLB())
	f.WriteFile("models/b.glb", f.EncodeGLB())
	f.WriteFile("sky.hdr", []byte(greenEnvironmentMap))
	f.WriteFile("textures/unused.txt", nil)
}

func TestFirstReleaseConfigFileIsCompatible(t *testing.T) {
	fixture := newParallelFixture(t)
	writeReleaseInputs(fixture)
	fixture.WriteFile("config-script.txt", []byte("key Ctrl+G\nmove 48 32\nwheel 1\nsettle\nkey Ctrl+G\nkey N\nsettle\nkey Ctrl+G\nkey B\nsettle\nkey Ctrl+G\n"+
		"key U\nmeasure-point 0 0 0\nmeasure-point 100 0 0\nprint-measure\nclear-measure\nscreenshot\n"))
	config := string(readReleaseFile(t, "config.toml"))
	withAliases := strings.NewReplacer("\nscript =", "\ncommand-script =", "\ncamera =", "\ncamera-index =", "\nanimation =", "\nanimation-index =",
		"\nskeleton =", "\narmature =", "\ninterface-scale =", "\nfont-scale =").Replace(config)
	for _, text := range []string{config, withAliases} {
		fixture.WriteFile(".config/orbitviewer/config.toml", []byte(text))
		result := fixture.ExpectSuccess("models/a.glb")
		assertEqual(t, "standard error has a warning", strings.Contains(result.Stderr, "warning"), false)
		lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
		cameras := parseCameras(t, lines[:4])
		assertVectorNear(t, "eye", cameras[0].Eye, vec3{0, 0, 10}, 1e-9)
		assertFloatNear(t, "visible height", cameras[0].Height, 20*math.Tan(10*math.Pi/180))
		assertFloatNear(t, "zoom factor of one inverted wheel step", cameras[1].Height/cameras[0].Height, 1/0.95)
		assertEqual(t, "the first dolly key has an effect", cameras[2].Height != cameras[1].Height, true)
		assertFloatNear(t, "visible height after both dolly keys", cameras[3].Height, cameras[1].Height)
		assertFloatNear(t, "100 units in metres", viewertest.ParseJSON[struct{ Metres float64 }](t, lines[4]).Metres, 1)
		for _, name := range []string{"final.png", "shots/a-001.png"} {
			frame := fixture.LoadImage(name)
			assertEqual(t, "width of "+name, frame.Rect.Dx(), 96)
			assertColor(t, "background of "+name, frame.NRGBAAt(0, 0), blue, 0)
			assertColor(t, "variant in "+name, frame.GetCenterPixel(), green, 1)
		}
	}
}

func assertJSONKeys(t *testing.T, line string, expectedKeys ...string) {
	t.Helper()
	object := viewertest.ParseJSON[map[string]jsontext.Value](t, line)
	for _, key := range expectedKeys {
		if object[key] == nil {
			t.Errorf("key %q is missing from %s", key, line)
		}
	}
}

func TestFirstReleaseScriptIsCompatible(t *testing.T) {
	fixture := newParallelFixture(t)
	writeReleaseInputs(fixture)
	lines := fixture.RunScript(string(readReleaseFile(t, "script.txt")))
	if len(lines) != 12 {
		t.Fatalf("%d lines of output, expected 12: %q", len(lines), lines)
	}
	assertJSONKeys(t, lines[0], "frames", "frame_ms", "finished", "gl_objects", "heap_bytes", "allocations", "resident_bytes", "file", "load", "error")
	assertJSONKeys(t, string(viewertest.ParseJSON[struct{ Load jsontext.Value }](t, lines[0]).Load), "opened_ms", "appeared_ms", "shaped_ms", "loaded_ms", "prepared_ms")
	assertEqual(t, "file after next-file", viewertest.ParseJSON[statsReport](t, lines[0]).File, "models/b.glb")
	assertContainsAll(t, lines[1], "--camera-position=", "--camera-focal-point=", "--resolution=400,300")
	hit := viewertest.ParseJSON[viewertest.Hit](t, lines[2])
	assertEqual(t, "picked node", hit.Node, "left panel")
	assertVectorNear(t, "picked point", hit.Point, vec3{}, 0.05)
	assertEqual(t, "pick of the background", lines[3], "null")

	type selection struct {
		Node    int
		Name    string
		Visible bool
		Bounds  struct{ Min, Max vec3 }
	}
	played, hidden := viewertest.ParseJSON[selection](t, lines[4]), viewertest.ParseJSON[selection](t, lines[5])
	assertEqual(t, "selected node is visible", played.Visible, true)
	assertVectorNear(t, "bounds after 0.25 s at speed 2", played.Bounds.Min, vec3{0, -0.5, 0}, 1e-6)
	assertEqual(t, "hidden node is visible", hidden.Visible, false)
	assertEqual(t, "empty selection", lines[6], "null")
	morphed := viewertest.ParseJSON[selection](t, lines[7])
	assertEqual(t, "referencing node", morphed.Name, "left panel")
	assertVectorNear(t, "bounds with the morph target", morphed.Bounds.Max, vec3{0.5, 0.5, 1}, 1e-6)

	type measurement struct {
		Points                  []vec3
		Distance, Metres, Angle float64
		Delta                   vec3
	}
	measured := viewertest.ParseJSON[measurement](t, lines[8])
	assertVectorNear(t, "distance, metres and angle", vec3{measured.Distance, measured.Metres, measured.Angle}, vec3{5, 5, math.Atan2(3, 4) * 180 / math.Pi}, 1e-6)
	assertVectorNear(t, "delta", measured.Delta, vec3{3, 4, 0}, 1e-9)
	assertEqual(t, "point count", len(measured.Points), 3)
	assertEqual(t, "point count after clear-measure", len(viewertest.ParseJSON[measurement](t, lines[9]).Points), 0)
	cameras := parseCameras(t, lines[10:])
	assertFloatNear(t, "zoom factor of one wheel step", cameras[1].Height/cameras[0].Height, math.Pow(0.95, 3))
	assertImagesMatch(t, "screenshot without a path", fixture.LoadImage("a-001.png"), fixture.LoadImage("named.png"), 0)
}

func TestFirstReleaseOptionValuesAreAccepted(t *testing.T) {
	var script strings.Builder
	for name, values := range map[string]string{
		"multi-file-mode": "all single", "units": "um mm cm m km in ft auto", "up": "+X -X +Y -Y +Z -Z auto", "culling": "always never material",
		"view":         "unlit wireframe clay base-color normals tangents metallic roughness occlusion emission alpha vertex-color uv-checker face-orientation shaded",
		"light-preset": "overcast sunset uniform studio", "tone-mapping": "aces reinhard none neutral", "compare-mode": "wipe difference side-by-side",
		"orbit-mode": "trackball fly turntable", "camera-position": "auto", "animation-time": "auto", "min-azimuth-angle": "none", "resolution": "64,64",
	} {
		for value := range strings.FieldsSeq(values) {
			script.WriteString("set " + name + " " + value + "\n")
		}
	}
	assertJSONKeys(t, newParallelFixture(t).RunScript(script.String() + "print-camera")[0], "eye", "target", "height")
}

func TestFirstReleaseStateFileIsCompatible(t *testing.T) {
	type stateFile struct {
		Size    string `json:"window_size"`
		Options map[string]string
		Recent  []string `json:"recent_files"`
	}
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	fixture.WriteFile("sky.hdr", []byte(greenEnvironmentMap))
	text := readReleaseFile(t, "state.json")
	fixture.WriteFile(statePath, text)
	original := viewertest.ParseJSON[stateFile](t, string(text))
	// The camera is set explicitly, because --panels=false also hides the status bar and so changes the automatic framing.
	arguments := []string{"--camera-position=2,3,5", "--camera-focal-point=0,0,0", fixture.writeModel()}
	flags := append([]string{"--no-config", "--resolution=" + original.Size}, arguments...)
	for name, value := range original.Options {
		flags = append(flags, "--"+name+"="+value)
	}
	// The second screenshot is taken without the panorama, to test the stored options that the panorama overrides.
	const script = "screenshot %s-panorama.png\nset hdri-file\nset hdri-skybox false\nscreenshot %[1]s-preset.png\nquit"
	window := fixture.OpenWindow(flags...)
	window.Send(script, "flags")
	assertEqual(t, "exit code", window.WaitForExit(), 0)
	fixture.Env = append(fixture.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	result := fixture.RunWithInput(fmt.Sprintf(script, "state"), append(arguments, "--script=-")...)
	assertEqual(t, "exit code", result.ExitCode, 0)
	assertEqual(t, "standard error has a warning", strings.Contains(result.Stderr, "warning"), false)
	for _, suffix := range []string{"-panorama.png", "-preset.png"} {
		assertImagesMatch(t, "restored options in state"+suffix, fixture.LoadImage("state"+suffix), fixture.LoadImage("flags"+suffix), 0)
	}

	saved := viewertest.ParseJSON[stateFile](t, string(fixture.ReadFile(statePath)))
	original.Options["hdri-file"], original.Options["hdri-skybox"] = "", "false"
	if saved.Size != original.Size || !maps.Equal(saved.Options, original.Options) || !slices.Equal(saved.Recent, slices.Insert(original.Recent, 0, fixture.writeModel())) {
		t.Errorf("saved state %+v, expected %+v and the model as the newest recent file", saved, original)
	}
}
