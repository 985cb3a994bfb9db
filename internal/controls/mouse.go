package controls

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

const (
	maxTapDistance     = 12 // maximum movement of the touch point during a tap, in pixels
	doubleClickSeconds = 0.4
	notchPixels        = 40 // drag or scroll distance equivalent to one wheel notch
)

// Click is a mouse click or a tap: a press and release at nearly the same position.
type Click struct {
	X, Y      float64
	Modifiers input.Modifiers
	IsDouble  bool // this is the second click of a double click; OnClick also receives the first click
}

type clickRecord struct {
	position mgl64.Vec2
	time     float64 // value of Controller.clock, in seconds
	isFirst  bool    // the next click can complete a double click
}

// dragState tracks the first pressed button. Other buttons are ignored until that button is released.
type dragState struct {
	isActive    bool
	button      input.ButtonChord
	gesture     gesture
	start, last mgl64.Vec2
	canClick    bool // button is a select button, and the cursor has not moved enough to start the gesture
	anchor      anchorPoint
}

func (c *Controller) handlePress(button input.ButtonChord) bool {
	if c.drag.isActive && c.drag.button.Button != button.Button {
		return true
	}
	// A chord without a binding uses the binding of its unmodified button.
	unmodified := input.ButtonChord{Button: button.Button}
	boundGesture, isBound := c.bindings[button]
	if !isBound {
		boundGesture = c.bindings[unmodified]
	}
	isSelectButton := slices.Contains(c.options.SelectButtons, button) || slices.Contains(c.options.SelectButtons, unmodified)
	c.drag = dragState{
		isActive: boundGesture != gestureNone || isSelectButton, button: button, gesture: boundGesture,
		start: c.cursor, last: c.cursor, canClick: isSelectButton,
	}
	if !c.drag.isActive {
		return false
	}
	c.cancelTransition()
	if boundGesture == gesturePan && c.options.EnablePan {
		c.drag.anchor = c.acquireAnchor(c.cursor)
	} else if boundGesture == gestureDolly && c.options.EnableZoom {
		c.drag.anchor = c.acquireAnchor(c.getDollyCenter(c.cursor))
	}
	return true
}

func (c *Controller) handleCursorMove(to mgl64.Vec2) bool {
	c.cursor = to
	d := &c.drag
	d.canClick = d.canClick && to.Sub(d.start).Len() <= input.MaxClickDistance
	if !d.isActive || d.canClick || to == d.last {
		return d.isActive
	}
	delta := to.Sub(d.last)
	d.last = to
	switch d.gesture {
	case gestureRotate:
		c.rotateByPixels(delta.Mul(c.options.RotateSpeed))
	case gesturePan:
		c.panByPixels(delta.Mul(c.options.PanSpeed), d.anchor)
	case gestureDolly:
		c.dollyByRatio(c.getDollyRatio(-delta[1]/notchPixels), c.getDollyCenter(d.start), d.anchor)
	}
	return true
}

func (c *Controller) handleRelease(button input.Button) bool {
	drag := c.drag
	if !drag.isActive || drag.button.Button != button {
		return false
	}
	c.drag = dragState{}
	if drag.canClick {
		c.handleClick(drag.start, drag.button.Modifiers, input.MaxClickDistance)
	}
	return true
}

func (c *Controller) handleClick(position mgl64.Vec2, modifiers input.Modifiers, maxDistance float64) {
	last := c.lastClick
	isDouble := last.isFirst && c.clock-last.time < doubleClickSeconds+1e-9 && position.Sub(last.position).Len() <= 2*maxDistance
	c.lastClick = clickRecord{position, c.clock, !isDouble}
	if c.OnClick != nil {
		c.OnClick(Click{position[0], position[1], modifiers, isDouble})
	}
	if isDouble && c.options.EnablePan {
		if anchor := c.castAnchorRay(c.current, position); anchor.isFound {
			c.SetPivot(anchor.point)
		}
	}
}

func (c *Controller) handleScroll(notches mgl64.Vec2, modifiers input.Modifiers) {
	if modifiers&c.options.WheelPanModifiers == 0 {
		// Use only the dominant axis: trackpad scrolling has off-axis noise, which would displace the dolly anchor.
		if math.Abs(notches[1]) >= math.Abs(notches[0]) {
			c.handleWheel(notches[1], modifiers)
			return
		}
		notches[1] = 0
	}
	if c.options.EnablePan {
		c.panByPixels(notches.Mul(notchPixels*c.options.PanSpeed), c.findGoalAnchor(c.cursor))
	}
}

func (c *Controller) handleWheel(notches float64, modifiers input.Modifiers) {
	switch {
	case notches == 0:
	case modifiers&c.options.PushThroughModifiers != 0:
		c.translateAlongRay(notches)
	default:
		c.dollyByNotches(notches, c.cursor)
	}
}
