package window

import (
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

func TestResolveKeyName(t *testing.T) {
	for _, testCase := range []struct {
		key      glfw.Key
		label    string
		expected input.Key
	}{
		{glfw.KeyQ, "q", "Q"}, {glfw.KeyQ, "a", "A"}, {glfw.KeyQ, "й", "Q"}, {glfw.KeySemicolon, "m", "M"},
		{glfw.Key1, "&", "1"}, {glfw.KeyKP7, "7", "7"}, {glfw.KeyKPDecimal, ",", "."}, {glfw.KeyKPEnter, "", "Enter"},
		{glfw.KeyF12, "", "F12"}, {glfw.KeyWorld1, "<", "<"}, {glfw.KeyCapsLock, "", ""}, {glfw.KeyUnknown, "", ""},
	} {
		if actual := resolveKeyName(testCase.key, testCase.label); actual != testCase.expected {
			t.Errorf("key %d labelled %q: actual %q, expected %q", testCase.key, testCase.label, actual, testCase.expected)
		}
	}
}

func TestEveryKeyNameParsesAsChord(t *testing.T) {
	for key := glfw.KeySpace; key <= glfw.KeyLast; key++ {
		if name := resolveKeyName(key, ""); name != "" {
			if chord, err := input.ParseChord(string(name)); err != nil || chord.Key != name {
				t.Errorf("ParseChord(%q) returned key %q and error %v", name, chord.Key, err)
			}
		}
	}
}
