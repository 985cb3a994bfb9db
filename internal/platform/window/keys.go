package window

import (
	"strconv"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

var modifierKeys = [...]struct {
	name         input.Key
	modifier     input.Modifiers
	glfwModifier glfw.ModifierKey
	left, right  glfw.Key
}{
	{"Ctrl", input.Ctrl, glfw.ModControl, glfw.KeyLeftControl, glfw.KeyRightControl},
	{"Alt", input.Alt, glfw.ModAlt, glfw.KeyLeftAlt, glfw.KeyRightAlt},
	{"Shift", input.Shift, glfw.ModShift, glfw.KeyLeftShift, glfw.KeyRightShift},
	{"Super", input.Super, glfw.ModSuper, glfw.KeyLeftSuper, glfw.KeyRightSuper},
}

var namedKeys = [glfw.KeyLast + 1]input.Key{
	glfw.KeySpace: "Space", glfw.KeyEnter: "Enter", glfw.KeyEscape: "Escape", glfw.KeyTab: "Tab",
	glfw.KeyBackspace: "Backspace", glfw.KeyDelete: "Delete", glfw.KeyInsert: "Insert",
	glfw.KeyHome: "Home", glfw.KeyEnd: "End", glfw.KeyPageUp: "PageUp", glfw.KeyPageDown: "PageDown",
	glfw.KeyLeft: "Left", glfw.KeyRight: "Right", glfw.KeyUp: "Up", glfw.KeyDown: "Down",
	glfw.KeyKPEnter: "Enter", glfw.KeyKPDecimal: ".", glfw.KeyKPDivide: "/", glfw.KeyKPMultiply: "*",
	glfw.KeyKPSubtract: "-", glfw.KeyKPAdd: "+", glfw.KeyKPEqual: "=",
}

func convertModifiers(glfwModifiers glfw.ModifierKey) (modifiers input.Modifiers) {
	for _, modifierKey := range modifierKeys {
		if glfwModifiers&modifierKey.glfwModifier != 0 {
			modifiers |= modifierKey.modifier
		}
	}
	return modifiers
}

func (w *Window) handleKey(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, glfwModifiers glfw.ModifierKey) {
	w.modifiers = convertModifiers(glfwModifiers)
	event := input.Event{Kind: input.KeyDown, Key: resolveKeyName(key, glfw.GetKeyName(key, scancode)), Repeat: action == glfw.Repeat}
	if action == glfw.Release {
		event.Kind = input.KeyUp
	}
	for _, modifierKey := range modifierKeys {
		if key == modifierKey.left || key == modifierKey.right {
			// X11 reports the modifier state from before this event.
			event.Key = modifierKey.name
			w.modifiers &^= modifierKey.modifier
			if w.handle.GetKey(modifierKey.left) == glfw.Press || w.handle.GetKey(modifierKey.right) == glfw.Press {
				w.modifiers |= modifierKey.modifier
			}
		}
	}
	if event.Key != "" {
		w.queueEvent(event)
	}
}

// resolveKeyName names key by its label in the active layout, so that Ctrl+Q uses the key labelled Q. Two groups of
// keys are instead named by their position in the US layout: keys with non-ASCII labels, and the digit row. The digit
// row is an exception because it needs Shift for digits in the French layout.
func resolveKeyName(key glfw.Key, label string) input.Key {
	switch {
	case key == glfw.KeyUnknown:
		return ""
	case namedKeys[key] != "":
		return namedKeys[key]
	case glfw.KeyF1 <= key && key <= glfw.KeyF25:
		return input.Key("F" + strconv.Itoa(int(key-glfw.KeyF1)+1))
	case glfw.KeyKP0 <= key && key <= glfw.KeyKP9:
		return input.Key(rune('0' + key - glfw.KeyKP0))
	case len(label) == 1 && (key < glfw.Key0 || key > glfw.Key9):
		return input.Key(strings.ToUpper(label))
	case key <= glfw.KeyGraveAccent: // These key codes are ASCII.
		return input.Key(rune(key))
	}
	return ""
}
