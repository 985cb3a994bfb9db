package controls

import (
	"slices"

	"orbitviewer/internal/controls/input"
)

// gesture is the camera operation that a drag performs.
type gesture uint8

const (
	gestureNone gesture = iota
	gestureRotate
	gesturePan
	gestureDolly
)

const flyKeyCount = 6

// buildDragBindings maps each button chord (a mouse button with modifiers) to its gesture. A non-default binding
// overrides a default binding of the same chord, so the user can rebind one gesture without changing the others. Two
// non-default bindings of one chord are an error.
func (o Options) buildDragBindings() (map[input.ButtonChord]gesture, error) {
	defaults := NewDefaultOptions()
	lists := [...]struct {
		name                 string
		configured, defaults input.Buttons
	}{
		gestureRotate: {"rotate-buttons", o.RotateButtons, defaults.RotateButtons},
		gesturePan:    {"pan-buttons", o.PanButtons, defaults.PanButtons},
		gestureDolly:  {"dolly-buttons", o.DollyButtons, defaults.DollyButtons},
	}
	bindings := map[input.ButtonChord]gesture{}
	for candidate := gestureRotate; candidate <= gestureDolly; candidate++ {
		for _, button := range lists[candidate].configured {
			switch existing := bindings[button]; {
			case existing == gestureNone || existing == candidate || slices.Contains(lists[existing].defaults, button):
				bindings[button] = candidate
			case !slices.Contains(lists[candidate].defaults, button):
				return nil, newConflictError([]string{lists[candidate].name, lists[existing].name}, "%v is also in %s", button, lists[existing].name)
			}
		}
	}
	return bindings, nil
}
