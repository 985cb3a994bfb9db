package command

import (
	"slices"
	"testing"

	"orbitviewer/internal/config"
)

func TestSplitArguments(t *testing.T) {
	for text, expected := range map[string]Args{
		`a b`: {"a", "b", ""}, `a  b  c d`: {"a", "b", "c d"}, `"a 1" "b 2" "c 3"`: {"a 1", "b 2", "c 3"}, `a "b 2"`: {"a", "b 2", ""}, `a`: nil,
	} {
		if actual, _ := splitArguments(text, "ONE TWO [THREE]"); !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestExecutePassesArgumentsVerbatim(t *testing.T) {
	var actual Args
	registry := NewRegistry([]Handler{{"echo", "ONE [TWO]", func(args Args) error { actual = args; return nil }}})
	if err := registry.Execute(New("echo", ` "a" `)); err != nil || !slices.Equal(actual, Args{` "a" `, ""}) {
		t.Errorf("got %q, %v", actual, err)
	}
	for _, invalid := range []Command{New("echo"), New("echo", "1", "2", "3"), New("other")} {
		if err := registry.Execute(invalid); !config.IsUsageError(err) {
			t.Errorf("%v: got %v, expected a usage error", invalid, err)
		}
	}
}
