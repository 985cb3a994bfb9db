// Package input defines input events, independent of the window system or script that produces them.
package input

// Kind is the type of an Event.
type Kind uint8

// The event kinds. Each comment lists the fields of Event that the kind sets, in addition to Modifiers.
const (
	Move       Kind = iota // X, Y
	Press                  // Button
	Release                // Button
	Wheel                  // X, Y: notches; positive Y dollies in, positive X scrolls left
	KeyDown                // Key, Repeat
	KeyUp                  // Key
	Text                   // Rune
	TouchStart             // Finger, X, Y
	TouchMove              // Finger, X, Y
	TouchEnd               // Finger
	FocusLost
)

// Event is an input event. Positions are in window pixels from the top left.
type Event struct {
	Kind      Kind
	X, Y      float64
	Button    Button
	Key       Key
	Repeat    bool
	Rune      rune
	Finger    int // ID of the touch point
	Modifiers Modifiers
}

// Button is a mouse button.
type Button uint8

// The mouse buttons.
const (
	Left Button = iota
	Middle
	Right
)

// Modifiers is a bit set of pressed modifier keys.
type Modifiers uint8

// The modifier keys.
const (
	Ctrl Modifiers = 1 << iota
	Alt
	Shift
	Super
)

// Key is the canonical name of a key: "A", "7", "F12", "Enter", "Escape", "Space", "Tab",
// "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown", "Left", "Right", "Up", "Down",
// "Ctrl", "Alt", "Shift", "Super", or a punctuation mark. Keypad keys use the names of the equivalent main keys.
type Key string

// MaxClickDistance is the maximum cursor movement during a click, in the unit of Event.X and Event.Y.
const MaxClickDistance = 4
