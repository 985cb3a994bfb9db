package command

import (
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
)

// inputInjector converts commands to input events.
type inputInjector struct {
	dispatch      func(input.Event) error
	heldModifiers input.Modifiers // the modifier keys that are currently pressed; added to every event
}

// ListInputHandlers returns the handlers of the commands that simulate mouse, touch and keyboard input. They call the dispatch
// callback with each event.
func ListInputHandlers(dispatch func(input.Event) error) []Handler {
	i := &inputInjector{dispatch: dispatch}
	newEventHandler := func(name Name, usage string, buildEvent func(numbers []float64) input.Event) Handler {
		return NewNumericHandler(name, usage, func(numbers []float64) error { return i.sendEvent(buildEvent(numbers)) })
	}
	newTouchHandler := func(name Name, kind input.Kind) Handler {
		return newEventHandler(name, "FINGER X Y", func(n []float64) input.Event { return input.Event{Kind: kind, Finger: int(n[0]), X: n[1], Y: n[2]} })
	}
	return []Handler{
		newEventHandler("move", "X Y", func(n []float64) input.Event { return input.Event{Kind: input.Move, X: n[0], Y: n[1]} }),
		newEventHandler("wheel", "NOTCHES", func(n []float64) input.Event { return input.Event{Kind: input.Wheel, Y: n[0]} }),
		newEventHandler("scroll", "X Y", func(n []float64) input.Event { return input.Event{Kind: input.Wheel, X: n[0], Y: n[1]} }),
		newEventHandler("touch-end", "FINGER", func(n []float64) input.Event { return input.Event{Kind: input.TouchEnd, Finger: int(n[0])} }),
		newEventHandler("lose-focus", "", func([]float64) input.Event { return input.Event{Kind: input.FocusLost} }),
		newTouchHandler("touch", input.TouchStart),
		newTouchHandler("touch-move", input.TouchMove),
		i.newButtonHandler("press", input.Press),
		i.newButtonHandler("release", input.Release),
		i.newKeyHandler("key", input.KeyDown, input.KeyUp),
		i.newKeyHandler("keydown", input.KeyDown),
		i.newKeyHandler("keyup", input.KeyUp),
	}
}

func (i *inputInjector) sendEvent(event input.Event) error {
	switch event.Kind {
	case input.KeyDown:
		i.heldModifiers |= event.Key.ToModifier()
	case input.KeyUp:
		i.heldModifiers &^= event.Key.ToModifier()
	case input.FocusLost:
		i.heldModifiers = 0
	}
	event.Modifiers |= i.heldModifiers
	return i.dispatch(event)
}

func (i *inputInjector) newButtonHandler(name Name, kind input.Kind) Handler {
	return Handler{name, "BUTTON", func(args Args) error {
		chord, err := input.ParseButton(args[0])
		if err != nil {
			return config.ToUsageError(err)
		}
		return i.sendEvent(input.Event{Kind: kind, Button: chord.Button, Modifiers: chord.Modifiers})
	}}
}

func (i *inputInjector) newKeyHandler(name Name, kinds ...input.Kind) Handler {
	return Handler{name, "NAME", func(args Args) error {
		chord, err := input.ParseChord(args[0])
		if err != nil {
			return config.ToUsageError(err)
		}
		for _, kind := range kinds {
			if err := i.sendEvent(input.Event{Kind: kind, Key: chord.Key, Modifiers: chord.Modifiers}); err != nil {
				return err
			}
		}
		return nil
	}}
}
