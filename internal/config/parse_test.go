package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/controls/input"
)

func writeConfigFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	assertNoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

const validConfig = `damping = 0.05
exposure = 2
resolution = [640, 480]
allow-folder = ["a,b", "c"]
min-distance = 50

[keys]
"Ctrl+G" = "toggle grid"
K = "quit"
`

func TestFlagsOverrideConfigFile(t *testing.T) {
	c, err := Parse([]string{
		"a.glb", "--config", writeConfigFile(t, validConfig), "--exposure=4", "-ge", "--up", "-Z", "--allow-folder=d",
		"--max-distance=9", "--min-distance=1", "--keys=K=next-file", "--", "--b.glb",
	})
	assertNoError(t, err)
	if c.Controls.Damping != 0.05 || c.Render.Exposure != 4 || c.Width != 640 || !c.Render.Grid || !c.Render.Edges ||
		c.Controls.Up != "-Z" || !c.IsExplicit("damping") || !slices.Equal(c.Files, []string{"a.glb", "--b.glb"}) ||
		!slices.Equal(c.AllowedDirectories, []string{"a,b", "c", "d"}) ||
		c.KeyBindings[input.Chord{Key: "K"}] != "next-file" || c.KeyBindings[input.Chord{Modifiers: input.Ctrl, Key: "G"}] != "toggle grid" {
		t.Errorf("config does not combine the file and the flags: %+v", c)
	}
}

func TestEquivalentTOMLSyntaxGivesEqualConfig(t *testing.T) {
	parseText := func(text string) Config {
		c, err := Parse([]string{"--config", writeConfigFile(t, text)})
		assertNoError(t, err)
		c.ConfigPath = ""
		return c
	}
	topLevelKeys, _, _ := strings.Cut(validConfig, "[keys]")
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(validConfig, "\n", "\r\n"),
		"tabs":         strings.ReplaceAll(validConfig, " = ", "\t=\t"),
		"dotted keys":  topLevelKeys + "keys.\"Ctrl+G\" = 'toggle grid'\nkeys.k = 'quit'",
		"inline table": topLevelKeys + `keys = {"Ctrl+G" = "toggle grid", K = "quit"}`,
		"list":         topLevelKeys + `keys = ["Ctrl+G=toggle grid", "K=quit"]`,
	} {
		if !reflect.DeepEqual(parseText(text), parseText(validConfig)) {
			t.Errorf("%s: the options differ", name)
		}
	}
}

func TestDefaultConfigFileIsReadUnlessDisabled(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	_, err := Parse(nil)
	assertNoError(t, err)
	directory, _ := os.UserConfigDir()
	assertNoError(t, os.MkdirAll(filepath.Join(directory, "orbitviewer"), 0o700))
	assertNoError(t, os.WriteFile(filepath.Join(directory, "orbitviewer", "config.toml"), []byte("broken"), 0o600))
	for flag, expectsError := range map[string]bool{"--grid": true, "--no-config": false, "--help": false, "--version": false} {
		if _, err := Parse([]string{flag}); (err != nil) != expectsError {
			t.Errorf("%s: error is %v, expected an error: %v", flag, err, expectsError)
		}
	}
}

func TestConfigErrorIncludesPathAndLine(t *testing.T) {
	for text, expected := range map[string]string{
		"exposure = = 1":                        "line 2: ",
		"exposure = nan":                        `line 2: exposure: "NaN" is not a finite number`,
		"dampnig = 1\nzzz = 1":                  `line 2: unknown option "dampnig": did you mean "damping"?`,
		"zoom_speed = 1":                        `line 2: unknown option "zoom_speed": did you mean "zoom-speed"?`,
		"damping = 7":                           "line 2: damping: 7 is not between 0 and 1",
		"min-distance = 5\nmax-distance = 1":    "line 2: min-distance: 5 is above max-distance",
		"[window]\ngrid = true":                 `line 2: unknown option "window"`,
		"[camera]\nposition = 1":                "line 2: camera: the value is not a string",
		"no-config = true":                      "line 2: no-config: it can only be a flag",
		"[keys]\nG = 'quit'\nHyper = 'quit'":    `line 4: keys: "Hyper" is not a key`,
		"[keys]\nexposure = 2":                  `line 3: keys: the command for "exposure" is not a string`,
		"[[keys]]\nG = 'quit'":                  "line 2: keys: the value is not a string",
		"[keys.G]\nx = 1":                       `line 2: keys: the command for "G" is not a string`,
		strings.Repeat("#", maxConfigByteCount): "a config file may not be larger",
	} {
		path := writeConfigFile(t, "# A comment\n"+text)
		if _, err := Parse([]string{"--config", path}); err == nil || !strings.HasPrefix(err.Error(), path+": "+expected) {
			t.Errorf("%.40q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestParseRejectsInvalidFlags(t *testing.T) {
	for line, expected := range map[string]string{
		"--outptu=a.png":  `did you mean "output"?`,
		"--orthographic":  `did you mean "camera-orthographic"?`,
		"--qqqq":          "--help-all",
		"-Q":              "-Q",
		"--output":        "--output",
		"--grid=maybe":    "--grid: ",
		"--json":          "--info",
		"--headless":      "--script",
		"--turntable=4":   "--output",
		"--config=a.toml": "--no-config",
		"--camera-position=1,1,1 --camera-focal-point=1,1,1": "same point",
	} {
		if _, err := Parse(strings.Fields("--no-config " + line)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", line, err, expected)
		}
	}
}

func TestHelpFitsTerminalAndListsEveryOption(t *testing.T) {
	if lineCount := strings.Count(FormatHelp(false, []string{"glTF"}), "\n"); lineCount > 80 {
		t.Errorf("--help has %d lines, expected at most 80", lineCount)
	}
	fullHelp := FormatHelp(true, []string{"glTF"})
	for line := range strings.Lines(fullHelp) {
		if len(line) > 81 {
			t.Errorf("line exceeds 80 columns: %s", line)
		}
	}
	for _, option := range ListOptions() {
		if !strings.Contains(fullHelp, option.FormatFlag()) {
			t.Errorf("--help-all lacks %s", option.FormatFlag())
		}
	}
	for _, e := range ListExamples() {
		_, err := Parse(append(strings.Fields(e.Command)[1:], "--no-config"))
		assertNoError(t, err)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(validConfig)
	f.Add("keys.a.b = [[1], {c = 2}]")
	f.Fuzz(func(t *testing.T, text string) {
		path := writeConfigFile(t, text)
		if _, err := Parse([]string{"--config", path}); err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
