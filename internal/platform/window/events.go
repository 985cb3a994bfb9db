package window

import (
	"image"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

// Events contains the events since the previous PollEvents or WaitEvents call. The next call reuses the Input slice.
type Events struct {
	Input            []input.Event
	DroppedPaths     []string // paths of dropped files
	NeedsRedraw      bool     // the window was resized or exposed, or its content scale changed
	IsCloseRequested bool     // the user requested to close the window
}

// PollEvents returns the pending events without blocking.
func (w *Window) PollEvents() Events {
	glfw.PollEvents()
	return w.flushEvents()
}

// WaitEvents blocks until an event arrives or PostEmptyEvent is called. The result may be empty.
func (w *Window) WaitEvents() Events { return w.waitUnlessPending(glfw.WaitEvents) }

// WaitEventsTimeout is like WaitEvents, but blocks for at most timeout.
func (w *Window) WaitEventsTimeout(timeout time.Duration) Events {
	if timeout <= 0 {
		return w.PollEvents()
	}
	return w.waitUnlessPending(func() { glfw.WaitEventsTimeout(timeout.Seconds()) })
}

func (w *Window) waitUnlessPending(blockForEvents func()) Events {
	// Calls such as SetSize can invoke callbacks synchronously, so events may already be pending.
	if pending := &w.pending; len(pending.Input) > 0 || pending.DroppedPaths != nil || pending.NeedsRedraw || pending.IsCloseRequested {
		return w.PollEvents()
	}
	blockForEvents()
	return w.flushEvents()
}

// PostEmptyEvent unblocks WaitEvents. If no WaitEvents call is in progress, the next PollEvents or WaitEvents call
// consumes the empty event. It is safe to call from any goroutine, and after Close.
func (w *Window) PostEmptyEvent() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.isClosed {
		glfw.PostEmptyEvent()
	}
}

func (w *Window) flushEvents() Events {
	w.mutex.Lock()
	for _, touch := range w.pendingTouches {
		w.queueEvent(touch)
	}
	w.pendingTouches = w.pendingTouches[:0]
	w.mutex.Unlock()

	w.delivered, w.pending, w.refreshTime = w.pending, Events{Input: w.delivered.Input[:0]}, time.Time{}
	return w.delivered
}

func (w *Window) queueEvent(event input.Event) {
	event.Modifiers = w.modifiers
	w.pending.Input = append(w.pending.Input, event)
}

func (w *Window) registerWindowCallbacks() {
	w.handle.SetSizeCallback(func(_ *glfw.Window, width, height int) {
		w.size, w.pending.NeedsRedraw = image.Pt(width, height), true
	})
	w.handle.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.framebufferSize, w.pending.NeedsRedraw = image.Pt(width, height), true
	})
	w.handle.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) {
		w.contentScale, w.pending.NeedsRedraw = float64(scale), true
	})
	w.handle.SetPosCallback(func(*glfw.Window, int, int) { w.refreshRate = 0 })
	w.handle.SetRefreshCallback(func(*glfw.Window) { w.handleRefresh(time.Now()) })
	w.handle.SetCloseCallback(func(*glfw.Window) { w.pending.IsCloseRequested = true })
	w.handle.SetDropCallback(func(_ *glfw.Window, paths []string) {
		w.pending.DroppedPaths = append(w.pending.DroppedPaths, paths...)
	})
}

// handleRefresh records a redraw request. If an earlier request has been pending for more than maxDeliveryDelay, it
// assumes that the event loop is blocked, and calls OnBlockedRedraw.
func (w *Window) handleRefresh(now time.Time) {
	const maxDeliveryDelay = 10 * time.Millisecond
	if w.pending.NeedsRedraw = true; w.refreshTime.IsZero() {
		w.refreshTime = now
	} else if onRedraw := w.OnBlockedRedraw; onRedraw != nil && now.Sub(w.refreshTime) > maxDeliveryDelay {
		w.OnBlockedRedraw = nil // prevents recursion if onRedraw causes another refresh
		onRedraw()
		w.OnBlockedRedraw = onRedraw
	}
}

var mouseButtons = [...]input.Button{
	glfw.MouseButtonLeft: input.Left, glfw.MouseButtonMiddle: input.Middle, glfw.MouseButtonRight: input.Right,
}

// registerInputCallbacks installs the GLFW input callbacks. No pointer grab is needed: during a drag, every window system
// sends events to the window that received the press.
func (w *Window) registerInputCallbacks() {
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		w.queueEvent(input.Event{Kind: input.Move, X: x, Y: y})
	})
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, glfwModifiers glfw.ModifierKey) {
		if int(button) >= len(mouseButtons) {
			return
		}
		w.modifiers = convertModifiers(glfwModifiers)
		event := input.Event{Kind: input.Press, Button: mouseButtons[button]}
		if action == glfw.Release {
			event.Kind = input.Release
		}
		w.queueEvent(event)
	})
	w.handle.SetScrollCallback(func(_ *glfw.Window, x, y float64) {
		if !w.isFocused { // An unfocused window receives scroll events but no key events.
			w.modifiers = w.queryModifiers()
		}
		w.queueEvent(input.Event{Kind: input.Wheel, X: x, Y: y})
	})
	w.handle.SetKeyCallback(w.handleKey)
	w.handle.SetCharCallback(func(_ *glfw.Window, character rune) { w.queueEvent(input.Event{Kind: input.Text, Rune: character}) })
	w.handle.SetFocusCallback(func(_ *glfw.Window, isFocused bool) {
		w.isFocused = isFocused
		if isFocused {
			w.modifiers = w.queryModifiers()
		} else {
			w.modifiers = 0
			w.queueEvent(input.Event{Kind: input.FocusLost})
		}
	})
}
