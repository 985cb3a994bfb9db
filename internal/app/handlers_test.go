package app

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
)

func newTestConfig() *config.Config {
	return &config.Config{Settings: config.NewDefaultSettings(), Files: []string{workspace.SamplePath}}
}

func newTestRegistry(t *testing.T) command.Registry {
	a, err := newApplication(newTestConfig(), Streams{Out: io.Discard, Err: io.Discard}, headlessHost{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return a.commands
}

func TestManualListsExactlyTheRegisteredCommands(t *testing.T) {
	page, err := os.ReadFile("../../docs/scripting.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string]bool{}
	for _, cell := range regexp.MustCompile("(?m)^\\| (`[a-z].*?`) \\| ").FindAllStringSubmatch(string(page), -1) {
		for usage := range strings.SplitSeq(cell[1], ", ") {
			documented[strings.ReplaceAll(strings.Trim(usage, "`"), `\|`, "|")] = true
		}
	}
	for name, handler := range newTestRegistry(t) {
		usage := command.New(name, handler.Usage).String()
		if !documented[usage] {
			t.Errorf("%q is not in the manual", usage)
		}
		delete(documented, usage)
	}
	if len(documented) > 0 {
		t.Errorf("documented but not registered: %v", documented)
	}
}

func TestDefaultKeyBindingsParse(t *testing.T) {
	registry := newTestRegistry(t)
	for chord, line := range config.NewDefaultSettings().KeyBindings {
		if _, err := registry.ParseLine(line); err != nil {
			t.Errorf("%v runs %q: %v", chord, line, err)
		}
	}
}
