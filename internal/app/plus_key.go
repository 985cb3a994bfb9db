package app

import (
	"slices"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
)

// resolvePlusKey remaps the key combinations "+" and Shift+= if they are unbound. It returns "+" if "+" has a key binding or is
// a dolly (zoom) key, and otherwise "=" if "=" is a dolly key. In all other cases it returns its argument unchanged. The
// remapping is needed because many keyboard layouts produce "+" with Shift+=, whereas other layouts and the keypad have a "+"
// key but no "=" key.
func resolvePlusKey(chord input.Chord, settings *config.Settings) input.Chord {
	plus, equals, options := input.Chord{Key: "+"}, input.Chord{Key: "="}, &settings.Controls
	isBound := func(chord input.Chord) bool {
		return settings.KeyBindings[chord] != "" ||
			slices.Contains(options.DollyKeys, chord) || slices.Contains(options.PanKeys, chord) || slices.Contains(options.FlyKeys, chord)
	}
	switch {
	case chord != plus && chord != (input.Chord{Modifiers: input.Shift, Key: "="}) || isBound(chord):
	case settings.KeyBindings[plus] != "" || slices.Contains(options.DollyKeys, plus):
		return plus
	case slices.Contains(options.DollyKeys, equals):
		return equals
	}
	return chord
}
