package backend

import (
	"image"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/controls/input"
)

// InputState is the application state that determines how an event is routed.
type InputState struct {
	PixelRatio          float64 // framebuffer pixels per unit of event position
	IsModal             bool    // a modal dialog is open; it captures pointer input, Escape, and all keys without modifiers
	HasDismissiblePanel bool    // a panel that Escape closes is open; an active text field receives Escape first
}

// inputRouter determines whether ImGui or the application receives an event. It does not use ImGui's WantCaptureMouse
// flag, which lags by one frame.
type inputRouter struct {
	captureRegions          []Rect // the rectangles of the ImGui windows in the last frame
	wheelPassThroughRegions []Rect
	windowRects             []image.Rectangle // buffer reused by ListWindowRects
	isPopupOpen             bool
	cursorPosition          imgui.Vec2

	// isCaptured is true if ImGui receives the current gesture. A gesture lasts from the first press or touch to the last
	// release, and isCaptured is constant during it.
	isCaptured     bool
	buttonMask     int
	touchCount     int
	primaryTouchID int // ID of the touch point that emulates the mouse

	pressPosition   imgui.Vec2
	maxDragDistance float64 // maximum distance of the cursor from pressPosition, in framebuffer pixels

	isEscapePending, shouldClosePopup bool
}

func (r *inputRouter) beginFrame() {
	r.captureRegions, r.wheelPassThroughRegions = r.captureRegions[:0], r.wheelPassThroughRegions[:0]
}

func (r *inputRouter) endFrame() {
	r.isPopupOpen = imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
	r.isEscapePending, r.shouldClosePopup = false, false
}

// updateCapture sets isCaptured for a gesture that starts at cursorPosition. It does nothing during a gesture.
func (r *inputRouter) updateCapture(isModal bool) {
	if r.buttonMask == 0 && r.touchCount == 0 {
		r.isCaptured = r.isPopupOpen || isModal || r.isCursorInside(r.captureRegions)
	}
}

func (r *inputRouter) isCursorInside(regions []Rect) bool {
	return slices.ContainsFunc(regions, func(region Rect) bool { return region.Contains(r.cursorPosition) })
}

// AddCaptureRegion routes gestures that start in region to ImGui, until the next frame.
func (c *Context) AddCaptureRegion(region Rect) {
	c.router.captureRegions = append(c.router.captureRegions, region)
}

// ListWindowRects returns the rectangles passed to AddCaptureRegion in the last frame. The result is valid until the next call.
func (c *Context) ListWindowRects() []image.Rectangle {
	r := &c.router
	r.windowRects = r.windowRects[:0]
	for _, region := range r.captureRegions {
		r.windowRects = append(r.windowRects, region.ToImageRect())
	}
	return r.windowRects
}

// AddWheelPassThroughRegion routes wheel events in region to the application, until the next frame.
func (c *Context) AddWheelPassThroughRegion(region Rect) {
	c.router.wheelPassThroughRegions = append(c.router.wheelPassThroughRegions, region)
}

// ConsumeEscape reports whether Escape was pressed to dismiss a panel or dialog. Only the first caller in a frame receives true.
func (c *Context) ConsumeEscape() bool {
	wasPending := c.router.isEscapePending
	c.router.isEscapePending = false
	return wasPending
}

// ShouldClosePopup reports whether Escape was pressed while a popup was open.
func (c *Context) ShouldClosePopup() bool { return c.router.shouldClosePopup }

// IsGestureCaptured reports whether ImGui, rather than the application, received the current or last gesture.
func (c *Context) IsGestureCaptured() bool { return c.router.isCaptured }

// GetMaxDragDistance returns the cursor's maximum distance from the last press position while a button was down, in
// framebuffer pixels. It samples every move event, whereas ImGui samples its drag distance once per frame. From a loss of
// window focus until the next press, it returns +Inf.
func (c *Context) GetMaxDragDistance() float64 { return c.router.maxDragDistance }

// IsLayoutPending reports whether any frame requested by RequestLayout has not been built yet.
func (c *Context) IsLayoutPending() bool { return c.pendingLayoutFrameCount > 0 }

// ForwardEvent passes event to ImGui if ImGui needs it. If isConsumed is true, the application must ignore event.
func (c *Context) ForwardEvent(event input.Event, state InputState) (isConsumed bool) {
	r := &c.router
	switch event.Kind {
	case input.Move:
		// A move is never consumed, because the camera controller needs the cursor position. The controller does not move
		// the camera unless it also received the press.
		c.forwardPosition(event, state.PixelRatio)
	case input.Press:
		r.updateCapture(state.IsModal)
		r.buttonMask |= 1 << event.Button
		r.pressPosition, r.maxDragDistance = r.cursorPosition, 0
		c.forwardButton(event, true)
		return r.isCaptured
	case input.Release:
		wasDown := r.buttonMask&(1<<event.Button) != 0
		r.buttonMask &^= 1 << event.Button
		c.forwardButton(event, false)
		return wasDown && r.isCaptured
	case input.Wheel:
		r.updateCapture(state.IsModal)
		if r.buttonMask == 0 && !r.isPopupOpen && r.isCursorInside(r.wheelPassThroughRegions) {
			return false
		}
		if r.isCaptured {
			c.forwardModifiers(event.Modifiers)
			c.IO.AddMouseWheelEvent(float32(event.X), float32(event.Y))
		}
		return r.isCaptured
	case input.TouchStart, input.TouchMove, input.TouchEnd:
		return c.forwardTouch(event, state)
	case input.KeyDown:
		return c.forwardKey(event, state)
	case input.Text:
		if c.IO.WantTextInput() {
			c.IO.AddInputCharacter(uint32(event.Rune))
			c.RequestLayout() // the text field must receive the character before a later key ends the edit
			return true
		}
	case input.FocusLost:
		r.buttonMask, r.touchCount, r.cursorPosition = 0, 0, imgui.NewVec2(-math.MaxFloat32, -math.MaxFloat32)
		r.maxDragDistance = math.Inf(1) // exceeds any click threshold, so that a later release does not count as a click
		c.IO.ClearInputMouse()
		c.forwardModifiers(0)
	}
	return false
}

func (c *Context) forwardPosition(event input.Event, pixelRatio float64) {
	position := imgui.NewVec2(float32(event.X*pixelRatio), float32(event.Y*pixelRatio))
	r := &c.router
	if r.cursorPosition = position; r.buttonMask != 0 {
		r.maxDragDistance = max(r.maxDragDistance, math.Hypot(float64(position.X-r.pressPosition.X), float64(position.Y-r.pressPosition.Y)))
	}
	c.IO.AddMousePosEvent(position.X, position.Y)
}

// forwardButton sends a button event to ImGui. Clicks outside ImGui's windows are also sent, so that they deactivate
// the active text field.
func (c *Context) forwardButton(event input.Event, isDown bool) {
	buttons := [...]imgui.MouseButton{input.Left: imgui.MouseButtonLeft, input.Middle: imgui.MouseButtonMiddle, input.Right: imgui.MouseButtonRight}
	c.forwardModifiers(event.Modifiers)
	c.IO.AddMouseButtonEvent(int32(buttons[event.Button]), isDown)
}

func (c *Context) forwardTouch(event input.Event, state InputState) (isConsumed bool) {
	r := &c.router
	switch {
	case event.Kind == input.TouchStart:
		if r.touchCount == 0 {
			r.primaryTouchID = event.Finger
			c.forwardPosition(event, state.PixelRatio)
			r.updateCapture(state.IsModal)
		}
		r.touchCount++
	case event.Kind == input.TouchEnd:
		r.touchCount = max(r.touchCount-1, 0)
	case r.isCaptured && event.Finger == r.primaryTouchID:
		c.forwardPosition(event, state.PixelRatio)
	}
	if r.isCaptured && event.Finger == r.primaryTouchID && event.Kind != input.TouchMove {
		c.forwardButton(input.Event{Button: input.Left}, event.Kind == input.TouchStart)
	}
	return r.isCaptured
}

func (c *Context) forwardModifiers(modifiers input.Modifiers) {
	c.RequestLayout()
	c.IO.AddKeyEvent(imgui.ModCtrl, modifiers&input.Ctrl != 0)
	c.IO.AddKeyEvent(imgui.ModShift, modifiers&input.Shift != 0)
	c.IO.AddKeyEvent(imgui.ModAlt, modifiers&input.Alt != 0)
	c.IO.AddKeyEvent(imgui.ModSuper, modifiers&input.Super != 0)
}

func (c *Context) forwardKey(event input.Event, state InputState) (isConsumed bool) {
	c.RequestLayout() // even an unconsumed key can change the layout, because it may be a shortcut that opens a panel
	switch isEditingText := c.IO.WantTextInput(); {
	case event.Key == "Escape" && c.router.isPopupOpen:
		c.router.shouldClosePopup = true
	case event.Key == "Escape" && (state.IsModal || !isEditingText && state.HasDismissiblePanel):
		c.router.isEscapePending = true
	case isEditingText:
		// Send the key release immediately, which disables ImGui's key repeat. That feature works only if frames are built
		// continuously, so the repeat events of the window system are used instead.
		c.forwardModifiers(event.Modifiers)
		if key := toEditingKey(event.Key); key != imgui.KeyNone {
			c.IO.AddKeyEvent(key, true)
			c.IO.AddKeyEvent(key, false)
		}
	default:
		return state.IsModal && event.Modifiers == 0
	}
	return true
}

// toEditingKey converts key to an imgui.Key, or to imgui.KeyNone if text fields do not use it.
func toEditingKey(key input.Key) imgui.Key {
	if len(key) == 1 && key[0] >= 'A' && key[0] <= 'Z' {
		return imgui.KeyA + imgui.Key(key[0]-'A')
	}
	return map[input.Key]imgui.Key{
		"Enter": imgui.KeyEnter, "Escape": imgui.KeyEscape, "Tab": imgui.KeyTab, "Backspace": imgui.KeyBackspace,
		"Delete": imgui.KeyDelete, "Insert": imgui.KeyInsert, "Home": imgui.KeyHome, "End": imgui.KeyEnd,
		"Left": imgui.KeyLeftArrow, "Right": imgui.KeyRightArrow,
	}[key]
}

// ChooseCursor returns the cursor shape of the hovered widget. Outside ImGui's windows it returns viewportCursor.
func (c *Context) ChooseCursor(viewportCursor input.CursorShape) input.CursorShape {
	switch imgui.CurrentMouseCursor() {
	case imgui.MouseCursorTextInput:
		return input.CursorText
	case imgui.MouseCursorHand:
		return input.CursorHand
	case imgui.MouseCursorResizeEW:
		return input.CursorResizeHorizontal
	case imgui.MouseCursorResizeNS:
		return input.CursorResizeVertical
	}
	if c.IO.WantCaptureMouse() {
		return input.CursorArrow
	}
	return viewportCursor
}
