package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"orbitviewer/internal/config"
	"orbitviewer/internal/format"
)

func renderForTest(t *testing.T, name string) string {
	t.Helper()
	text, err := renderTemplate(name, "1.2.3")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestOptionsPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../../docs/options.md")
	if err != nil || strings.ReplaceAll(string(page), "\r", "") != renderForTest(t, "options.md") {
		t.Errorf(`docs/options.md is stale: run "make generate" (%v)`, err)
	}
}

func TestPageExampleIsAValidConfig(t *testing.T) {
	_, example, _ := strings.Cut(renderForTest(t, "options.md"), "```toml")
	example, _, _ = strings.Cut(example, "```")
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(example), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	if parsed, err := config.Parse([]string{"--config", path}); err != nil || parsed.Controls.Damping != 0.05 {
		t.Errorf("damping %v, error %v; expected 0.05", parsed.Controls.Damping, err)
	}
}

func TestEveryOptionIsInManualAndCompletions(t *testing.T) {
	for _, name := range manualAndCompletionFiles {
		text := strings.NewReplacer(`\-`, "-", "-l ", "--").Replace(renderForTest(t, name))
		for _, option := range config.ListOptions() {
			if !strings.Contains(text, "--"+option.Name) {
				t.Errorf("%s lacks --%s", name, option.Name)
			}
		}
	}
}

func TestBashCompletionListsFlagsAndValues(t *testing.T) {
	if exec.Command("bash", "-c", "type mapfile compgen").Run() != nil {
		t.Skip("needs bash 4")
	}
	for words, expected := range map[string]string{
		"--tone":                "--tone-mapping",
		"--tone-mapping = a":    "aces agx",
		"--multi-file-mode =":   "single all",
		"--multi-file-mode s":   "single",
		"--grid = f":            "false",
		"--grid --floor":        "--floor-shadow",
		"--animation-time --gr": "",
	} {
		script := renderForTest(t, "viewer.bash") + "COMP_WORDS=(viewer " + words +
			`); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _viewer; echo "${COMPREPLY[*]}"`
		out, err := exec.Command("bash", "-c", script).CombinedOutput()
		if actual := strings.TrimSpace(string(out)); err != nil || actual != expected {
			t.Errorf("%s: got %q (%v), expected %q", words, actual, err, expected)
		}
	}
}

func TestEveryMIMETypeIsInEveryPackagingFile(t *testing.T) {
	for _, name := range packagingFiles {
		text := renderForTest(t, name)
		for _, importer := range format.ListImporters() {
			for _, mimeType := range importer.MIMETypes {
				if !strings.Contains(text, mimeType.Type) {
					t.Errorf("%s lacks %s", name, mimeType.Type)
				}
			}
		}
	}
	var database struct {
		Matches []struct {
			Value string `xml:"value,attr"`
		} `xml:"mime-type>magic>match"`
	}
	if err := xml.Unmarshal([]byte(renderForTest(t, "mime.xml")), &database); err != nil || !strings.Contains(fmt.Sprint(database), `{ply\r\nformat }`) {
		t.Errorf("mime.xml has the magic values %v (%v)", database, err)
	}
}
