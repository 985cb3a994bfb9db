package config

import (
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/controls/input"
)

func newDefaultKeyBindings() map[input.Chord]string {
	withCtrl := func(key input.Key) input.Chord { return input.Chord{Modifiers: input.Ctrl, Key: key} }
	bindings := map[input.Chord]string{
		{Key: "H"}:        "toggle key-help",
		{Key: "Enter"}:    "reset-camera",
		{Key: "F"}:        "frame-selection",
		{Key: "1"}:        "look-from front",
		{Key: "3"}:        "look-from right",
		{Key: "7"}:        "look-from top",
		withCtrl("1"):     "look-from back",
		withCtrl("3"):     "look-from left",
		withCtrl("7"):     "look-from bottom",
		{Key: "5"}:        "toggle camera-orthographic",
		{Key: "PageUp"}:   "previous-file",
		{Key: "PageDown"}: "next-file",
		{Key: "B"}:        "toggle thumbnails",
		{Key: "G"}:        "toggle grid",
		{Key: "X"}:        "toggle axis",
		{Key: "E"}:        "toggle edges",
		{Key: "U"}:        "toggle view unlit",
		{Key: "Z"}:        "cycle-up",
		{Key: "M"}:        "toggle measure",
		{Key: "Space"}:    "play-pause",
		{Key: "Tab"}:      "toggle panels",
		{Key: "Escape"}:   "cancel",
		{Key: "Delete"}:   "hide",
		{Key: "I"}:        "isolate",
		{Key: "Home"}:     "show-all",
		{Key: "C"}:        "toggle section",
		{Key: "F5"}:       "reload",
		{Key: "F11"}:      "toggle fullscreen",
		{Key: "F12"}:      "capture-window",
		withCtrl("E"):     "export",
		withCtrl("C"):     "copy-view",
		withCtrl("O"):     "open",
		withCtrl("Z"):     "undo",
		withCtrl("Y"):     "redo",
		{Modifiers: input.Ctrl | input.Shift, Key: "Z"}: "redo",
		{Key: "Backspace"}: "delete-measure",
		{Key: "T"}:         "toggle x-ray",
		withCtrl("Q"):      "quit",
		withCtrl("F"):      "focus-search",
		{Key: ","}:         "previous-frame",
		{Key: "."}:         "next-frame",
	}
	for index, page := range ListInspectorPages() {
		bindings[input.Chord{Modifiers: input.Alt, Key: input.Key(fmt.Sprint(index + 1))}] = "show-page " + string(page)
	}
	return bindings
}

// KeyBinding maps a key chord to a script command.
type KeyBinding struct {
	Chord   input.Chord
	Command string
}

// ListKeyBindings returns the bindings sorted by command, so that related commands are adjacent.
func (s *Settings) ListKeyBindings() []KeyBinding {
	var list []KeyBinding
	for chord, command := range s.KeyBindings {
		list = append(list, KeyBinding{chord, command})
	}
	slices.SortFunc(list, func(a, b KeyBinding) int {
		return strings.Compare(a.Command+"\n"+a.Chord.String(), b.Command+"\n"+b.Chord.String())
	})
	return list
}

func newKeyBindingOption(name, help string) Option {
	return Option{
		Name: name, Help: help, Kind: Text, Placeholder: "KEY=COMMAND", IsRepeatable: true,
		formatValue: func(c *Config) string {
			var lines []string
			for _, binding := range c.ListKeyBindings() {
				lines = append(lines, binding.Chord.String()+"="+binding.Command)
			}
			return strings.Join(lines, "\n")
		},
		parseValue: func(c *Config, text string) error {
			binding, err := parseKeyBinding(text)
			c.KeyBindings = withEntry(c.KeyBindings, binding.Chord, binding.Command)
			if binding.Command == "" {
				delete(c.KeyBindings, binding.Chord)
			}
			return err
		},
	}
}

func parseKeyBinding(text string) (KeyBinding, error) {
	key, command, found := strings.Cut(text, "=")
	if rest, isEqualsKey := strings.CutPrefix(command, "="); isEqualsKey { // the key is "=" itself
		key, command = key+"=", rest
	}
	if !found {
		return KeyBinding{}, fmt.Errorf("%q is not KEY=COMMAND", text)
	}
	chord, err := input.ParseChord(key)
	return KeyBinding{chord, strings.TrimSpace(command)}, err
}
