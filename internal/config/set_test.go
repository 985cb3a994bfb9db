package config

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/settings"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// flattenFields returns the exported fields of c and of its nested structs, keyed by qualified name.
func flattenFields(c Config) map[string]any {
	fields := map[string]any{}
	for prefix, group := range map[string]any{"": c, "Settings.": c.Settings, "Render.": c.Render, "Controls.": c.Controls} {
		for f, value := range reflect.ValueOf(group).Fields() {
			if f.IsExported() && !slices.Contains([]string{"Settings", "Render", "Controls", "Files", "Budget"}, f.Name) {
				fields[prefix+f.Name] = value.Interface()
			}
		}
	}
	for metric, limit := range c.Budget {
		fields["Budget."+budget.Metric(metric).GetName()] = limit
	}
	return fields
}

var sampleValues = []string{
	"true", "false", "0.75", "7", "500", "-1", "0,0.5,1", "33,44", "Alt+middle", "none", "auto", "K=quit", "Super", "NaN", "1e999", "",
}

func TestEveryFieldHasExactlyOneOption(t *testing.T) {
	defaults, owners := flattenFields(newDefaultConfig()), map[string]string{}
	names := map[string]bool{}
	for _, option := range ListOptions() {
		for _, name := range []string{option.Name, option.Alias, option.ShortName} {
			if names[name] && name != "" {
				t.Errorf("%q is declared twice", name)
			}
			names[name] = true
		}
		for _, text := range slices.Concat(sampleValues, option.Choices) {
			c := newDefaultConfig()
			if c.assignOption(&option, text) != nil || c.Validate() != nil {
				continue
			}
			for field, value := range flattenFields(c) {
				if reflect.DeepEqual(value, defaults[field]) {
					continue
				}
				if other := owners[field]; other != "" && other != option.Name {
					t.Errorf("%s and %s both set %s", other, option.Name, field)
				}
				owners[field] = option.Name
			}
		}
	}
	for field := range defaults {
		if owners[field] == "" {
			t.Errorf("no option sets %s", field)
		}
	}
}

func TestSetIsAtomicAndGetValueRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		c := NewDefaultSettings()
		for range 20 {
			option := ListOptions()[random.IntN(len(ListOptions()))]
			texts := slices.Concat(sampleValues, option.Choices)
			text := texts[random.IntN(len(texts))]
			before, keys := c, maps.Clone(c.KeyBindings)
			err := c.Set(option.Name, text)
			if !maps.Equal(before.KeyBindings, keys) {
				t.Fatal("Set modified the KeyBindings of an earlier copy of the settings")
			}
			if err != nil {
				if !reflect.DeepEqual(c, before) || !strings.Contains(err.Error(), option.Name) {
					t.Fatalf("%s=%s failed with %q; expected an error that names the option, and unchanged settings", option.Name, text, err)
				}
				continue
			}
			roundTripped := c
			if err := roundTripped.Set(option.Name, option.GetValue(&c)); !option.IsRepeatable && (err != nil || !reflect.DeepEqual(roundTripped, c)) {
				t.Fatalf("%s=%s does not round-trip (%v)", option.Name, option.GetValue(&c), err)
			}
		}
	}
}

func TestSetNormalizesValues(t *testing.T) {
	for _, test := range []struct{ name, text, expected string }{
		{"resolution", "800x600", "800,600"}, {"background-color", "#ff0033", "1,0,0.2"}, {"up", "z", "+Z"},
		{"section-normal", "-Y", "0,-1,0"}, {"camera-position", "6378137.125, 1e-9,0", "6378137.125,1e-09,0"},
		{"grid", "ON", "true"}, {"font-scale", "2", "2"}, {"min-azimuth-angle", "none", "none"},
		{"max-distance", "0", "auto"}, {"hdri-file", "~/sky.hdr", "/home/sky.hdr"}, {"animation-time", "0", "0"},
	} {
		t.Setenv("HOME", "/home")
		c := NewDefaultSettings()
		assertNoError(t, c.Set(test.name, test.text))
		option, _ := FindOption(test.name)
		if actual := option.GetValue(&c); actual != test.expected {
			t.Errorf("%s=%s gives %q, expected %q", test.name, test.text, actual, test.expected)
		}
	}
}

func TestSetRejectsInvalidValues(t *testing.T) {
	c := NewDefaultSettings()
	assertNoError(t, c.Set("camera-position", "0,5,0"))
	assertNoError(t, c.Set("camera-focal-point", "0,0,0"))
	assertNoError(t, c.Set("max-distance", "2"))
	for _, test := range []struct{ name, text string }{
		{"exposure", "NaN"}, {"exposure", "-1"}, {"damping", "2"}, {"rotate-speed", "Inf"}, {"camera-view-angle", "0"},
		{"camera-position", "0,0,0"}, {"camera-focal-point", "0,5,0"}, {"camera-view-up", "-Y"}, {"camera-view-up", "1e-10,1,0"}, {"camera-position", "1,2"},
		{"camera-position", "1,nan,2"}, {"min-distance", "3"}, {"section-normal", "0,0,0"}, {"resolution", "0,5"},
		{"resolution", "99999,1"}, {"turntable", "1.5"}, {"json", "true"}, {"background-color", "255,0,0"}, {"view", "x"}, {"keys", "Hyper+K=quit"},
	} {
		if err := c.Set(test.name, test.text); err == nil || !strings.Contains(err.Error(), test.name) {
			t.Errorf("%s=%s: error is %v, expected an error that names the option", test.name, test.text, err)
		}
	}
}

func TestToggleAlternatesValues(t *testing.T) {
	c := NewDefaultSettings()
	assertNoError(t, c.Toggle("edges"))
	assertNoError(t, c.Toggle("tone-mapping"))
	assertNoError(t, c.ToggleValue("view", "Unlit"))
	if !c.Render.Edges || c.Render.ToneMapping != settings.ToneMappings[1] || c.Render.View != settings.Unlit {
		t.Errorf("after one toggle: %+v", c.Render)
	}
	assertNoError(t, c.Toggle("edges"))
	assertNoError(t, c.ToggleValue("view", "Unlit"))
	if c.Render.Edges || c.Render.View != settings.Shaded || c.Toggle("exposure") == nil {
		t.Errorf("after two toggles: %+v", c.Render)
	}
}

func TestKeysOptionBindsAndUnbindsChords(t *testing.T) {
	c := NewDefaultSettings()
	for _, text := range []string{"ctrl+g=set scene a=b", "==quit", "Ctrl++=next-file", "G="} {
		assertNoError(t, c.Set("keys", text))
	}
	for chord, expected := range map[input.Chord]string{
		{Modifiers: input.Ctrl, Key: "G"}: "set scene a=b", {Key: "="}: "quit", {Modifiers: input.Ctrl, Key: "+"}: "next-file",
		{Key: "G"}: "", {Key: "E"}: "toggle edges",
	} {
		if actual, bound := c.KeyBindings[chord]; actual != expected || bound != (expected != "") {
			t.Errorf("%v runs %q, expected %q", chord, actual, expected)
		}
	}
}

func TestExplicitOptionsOverridePersistedOptions(t *testing.T) {
	c, err := Parse([]string{"--no-config", "--exposure=3", "--floor-shadow=false"})
	assertNoError(t, err)
	if c.Render.Grid || !c.IsExplicit("exposure") || c.IsExplicit("grid") {
		t.Error("expected the grid to be off, and only exposure to be explicit")
	}
	c.ApplyWindowDefaults(map[string]string{
		"exposure": "2", "panels": "false", "background-color": "1,1,1", "sun-intensity": "NaN", "output": "x.png",
	})
	if render := c.Render; !render.Grid || render.FloorShadow || render.Exposure != 3 || render.Background != (mgl64.Vec3{1, 1, 1}) ||
		render.SunIntensity != 0 || c.Panels || c.OutputPath != "" {
		t.Errorf("settings after ApplyWindowDefaults are %+v", c)
	}
	assertNoError(t, c.Toggle("grid"))
	assertNoError(t, c.Toggle("edges"))
	expected := map[string]string{"exposure": "2", "panels": "false", "background-color": "1,1,1", "grid": "false"}
	if !maps.Equal(c.GetPersistedOptions(), expected) {
		t.Errorf("persisted options are %v, expected %v", c.GetPersistedOptions(), expected)
	}
}

func TestSelectorMatchesNameBeforeIndex(t *testing.T) {
	const missing = -1
	for s, expected := range map[Selector]int{"Run": 1, "0": 2, "1": 1, "3": missing, "-1": missing, "Fly": missing} {
		if actual, err := s.Find([]string{"Walk", "Run", "0"}); (err != nil) != (expected == missing) || err == nil && actual != expected {
			t.Errorf("%q: got %d (%v), expected %d", s, actual, err, expected)
		}
	}
}
