package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	modifierNames = [...]string{"Ctrl", "Alt", "Shift", "Super"} // indexed by bit position
	buttonNames   = [...]string{Left: "left", Middle: "middle", Right: "right"}
	keyNames      = [...]string{
		"Enter", "Escape", "Space", "Tab", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown",
		"Left", "Right", "Up", "Down", "Ctrl", "Alt", "Shift", "Super",
	}
)

const functionKeyCount = 25

func findName(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}

// String formats the modifiers as in "Ctrl+Shift", or as "none" for the empty set.
func (m Modifiers) String() string {
	if m == 0 {
		return noneName
	}
	return strings.TrimSuffix(m.formatPrefix(), "+")
}

// Set parses the format of String, ignoring case.
func (m *Modifiers) Set(text string) error {
	if isNone(text) {
		*m = 0
		return nil
	}
	parsed, rest := trimModifierPrefix(strings.TrimSpace(text) + "+")
	if rest != "" {
		return fmt.Errorf("%q is not a modifier: expected Ctrl, Alt, Shift, Super or none", text)
	}
	*m = parsed
	return nil
}

func (m Modifiers) formatPrefix() string {
	var text strings.Builder
	for bit, name := range modifierNames {
		if m&(1<<bit) != 0 {
			text.WriteString(name + "+")
		}
	}
	return text.String()
}

// trimModifierPrefix removes leading "Modifier+" tokens from text, and returns their set and the remainder.
func trimModifierPrefix(text string) (modifiers Modifiers, rest string) {
	for {
		name, after, found := strings.Cut(text, "+")
		bit := findName(modifierNames[:], name)
		if !found || bit < 0 {
			return modifiers, text
		}
		modifiers, text = modifiers|1<<bit, after
	}
}

// Chord is a key combined with modifiers, such as Ctrl+Q.
type Chord struct {
	Modifiers Modifiers
	Key       Key
}

// GetChord returns the key and modifiers of a key event.
func (e Event) GetChord() Chord { return Chord{e.Modifiers, e.Key} }

func (c Chord) String() string { return c.Modifiers.formatPrefix() + string(c.Key) }

// ParseChord parses a chord such as "Enter", "7" or "Ctrl+Q", ignoring case.
func ParseChord(text string) (Chord, error) {
	modifiers, name := trimModifierPrefix(strings.TrimSpace(text))
	if index := findName(keyNames[:], name); index >= 0 {
		return Chord{modifiers, Key(keyNames[index])}, nil
	}
	name = strings.ToUpper(name)
	if name == commaName {
		name = ","
	}
	if len(name) == 1 && name[0] > ' ' && name[0] <= '~' {
		return Chord{modifiers, Key(name)}, nil
	}
	if digits, found := strings.CutPrefix(name, "F"); found {
		if n, err := strconv.ParseUint(digits, 10, 8); err == nil && n >= 1 && n <= functionKeyCount {
			return Chord{modifiers, Key(fmt.Sprint("F", n))}, nil
		}
	}
	return Chord{}, fmt.Errorf("%q is not a key: expected a name such as Enter, 7, F12 or Ctrl+Q", text)
}

func (b Button) String() string {
	if int(b) < len(buttonNames) {
		return buttonNames[b]
	}
	return fmt.Sprint("button ", uint8(b))
}

// ButtonChord is a mouse button combined with modifiers, such as Shift+left.
type ButtonChord struct {
	Modifiers Modifiers
	Button    Button
}

func (c ButtonChord) String() string { return c.Modifiers.formatPrefix() + c.Button.String() }

// ParseButton parses a mouse binding such as "right" or "Shift+left", ignoring case.
func ParseButton(text string) (ButtonChord, error) {
	modifiers, name := trimModifierPrefix(strings.TrimSpace(text))
	button := findName(buttonNames[:], name)
	if button < 0 {
		return ButtonChord{}, fmt.Errorf("%q is not a mouse button: expected left, middle or right, optionally with modifiers as in Shift+left", text)
	}
	return ButtonChord{modifiers, Button(button)}, nil
}

// ToModifier returns the modifier bit of k, or 0 if k is not a modifier key.
func (k Key) ToModifier() Modifiers {
	if bit := slices.Index(modifierNames[:], string(k)); bit >= 0 {
		return 1 << bit
	}
	return 0
}
