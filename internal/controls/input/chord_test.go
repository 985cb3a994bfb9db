package input

import (
	"flag"
	"testing"
)

func TestBindingsParseAndFormat(t *testing.T) {
	for _, test := range []struct {
		value          flag.Value
		text, expected string // expected is empty for a parse error
	}{
		{new(Chords), "shift+ctrl+q, pageup,7,f12", "Ctrl+Shift+Q,PageUp,7,F12"},
		{new(Chords), "Ctrl++,+,Shift,Ctrl+Shift,comma", "Ctrl++,+,Shift,Ctrl+Shift,COMMA"},
		{new(Chords), "None", "none"},
		{new(Chords), "Ctrl+", ""},
		{new(Chords), "Hyper+A", ""},
		{new(Chords), "F0", ""},
		{new(Chords), "A,,B", ""},
		{new(Buttons), "RIGHT, shift+Left", "right,Shift+left"},
		{new(Buttons), "", "none"},
		{new(Buttons), "fourth", ""},
		{new(Modifiers), "super+alt", "Alt+Super"},
		{new(Modifiers), "none", "none"},
		{new(Modifiers), "Ctrl+A", ""},
	} {
		err := test.value.Set(test.text)
		if (err != nil) != (test.expected == "") || err == nil && test.value.String() != test.expected {
			t.Errorf("%q: value %v, error %v; expected %q", test.text, test.value, err, test.expected)
		}
	}
}

func TestParsedChordMatchesItsEvent(t *testing.T) {
	event := Event{Kind: KeyDown, Key: ",", Modifiers: Ctrl}
	if chord, err := ParseChord("ctrl+,"); err != nil || chord != event.GetChord() {
		t.Errorf("chord %v, error %v; expected %v", chord, err, event.GetChord())
	}
}
