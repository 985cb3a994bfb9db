//go:build linux && !wayland

package window

import (
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/testutil/xserver"
)

const eventTimeout = 20 * time.Second

// openTestWindow opens a 400×300 window at the screen origin and waits until it has focus.
func openTestWindow(t *testing.T) *Window {
	t.Helper()
	runtime.LockOSThread()
	window, err := Open(Config{Title: "Test", Width: 400, Height: 300, Icon: image.NewNRGBA(image.Rect(0, 0, 16, 16))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(window.Close)
	window.handle.SetPos(0, 0)
	waitUntil(t, window, func(Events) bool { return window.isFocused })
	return window
}

func waitUntil(t *testing.T, window *Window, condition func(Events) bool) {
	t.Helper()
	deadline := time.Now().Add(eventTimeout)
	for events := window.PollEvents(); !condition(events); events = window.WaitEventsTimeout(time.Until(deadline)) {
		if time.Now().After(deadline) {
			t.Fatalf("timeout after %v waiting for events", eventTimeout)
		}
	}
}

// assertNextEvents waits for len(expected) input events and compares them with expected.
func assertNextEvents(t *testing.T, window *Window, expected ...input.Event) {
	t.Helper()
	var actual []input.Event
	defer func() {
		if !slices.Equal(actual, expected) {
			t.Errorf("actual   %v\nexpected %v", actual, expected)
		}
	}()
	waitUntil(t, window, func(events Events) bool {
		actual = append(actual, events.Input...)
		return len(actual) >= len(expected)
	})
}

func moveCursorIntoWindow(t *testing.T, window *Window) {
	xserver.RunClient(t, "xdotool mousemove 40 40 mousemove 50 60")
	waitUntil(t, window, func(events Events) bool {
		return slices.Contains(events.Input, input.Event{Kind: input.Move, X: 50, Y: 60})
	})
}

func TestOpenFailsWithoutDisplay(t *testing.T) {
	t.Setenv("DISPLAY", "")
	os.Unsetenv("DISPLAY")
	if _, err := Open(Config{Width: 1, Height: 1}); !errors.Is(err, ErrNoDisplay) {
		t.Errorf("Open() error = %v, expected ErrNoDisplay", err)
	}
}

func TestOpenFailsWithoutOpenGL41(t *testing.T) {
	if os.Getenv("MESA_GL_VERSION_OVERRIDE") == "" { // The driver reads the variable once, so the test runs in a child process.
		xserver.Start(t)
		xserver.RunClient(t, "env MESA_GL_VERSION_OVERRIDE=3.3 "+os.Args[0]+" -test.run=^TestOpenFailsWithoutOpenGL41$")
	} else if _, err := Open(Config{Width: 1, Height: 1}); !errors.Is(err, ErrNoOpenGL) {
		t.Errorf("Open() error = %v, expected ErrNoOpenGL", err)
	}
}

func TestMouseKeyboardAndFocusEvents(t *testing.T) {
	xserver.Start(t)
	window := openTestWindow(t)
	moveCursorIntoWindow(t, window)

	xserver.RunClient(t, "xdotool mousedown 3 mousemove 900 700 mouseup 3")
	assertNextEvents(t, window, input.Event{Kind: input.Press, Button: input.Right}, input.Event{Kind: input.Move, X: 900, Y: 700},
		input.Event{Kind: input.Release, Button: input.Right})
	moveCursorIntoWindow(t, window)

	xserver.RunClient(t, "xdotool keydown ctrl click 4 click 2 mousemove 51 60 keyup ctrl click 8 click 6")
	assertNextEvents(t, window,
		input.Event{Kind: input.KeyDown, Key: "Ctrl", Modifiers: input.Ctrl},
		input.Event{Kind: input.Wheel, Y: 1, Modifiers: input.Ctrl},
		input.Event{Kind: input.Press, Button: input.Middle, Modifiers: input.Ctrl},
		input.Event{Kind: input.Release, Button: input.Middle, Modifiers: input.Ctrl},
		input.Event{Kind: input.Move, X: 51, Y: 60, Modifiers: input.Ctrl},
		input.Event{Kind: input.KeyUp, Key: "Ctrl"},
		input.Event{Kind: input.Wheel, X: 1})

	rootWindowID := xserver.RunClient(t, "xdotool search --maxdepth 0 --name .*")
	xserver.RunClient(t, "xdotool mousemove 900 700 windowfocus "+rootWindowID+" keydown shift")
	assertNextEvents(t, window, input.Event{Kind: input.FocusLost})
	xserver.RunClient(t, "xdotool search --class orbitviewer windowfocus")
	waitUntil(t, window, func(Events) bool { return window.isFocused })
	if window.modifiers != input.Shift {
		t.Errorf("modifiers = %v, expected Shift, which was pressed while unfocused", window.modifiers)
	}
}

func TestKeyNamesDependOnKeyboardLayout(t *testing.T) {
	xserver.Start(t)
	const keycodeRightOfTab = "24"
	for layout, expected := range map[string]input.Key{"us": "Q", "fr": "A", "ru": "Q"} {
		t.Run(layout, func(t *testing.T) {
			xserver.RunClient(t, "xdotool key shift") // Creates xdotool's keyboard device, which must exist before setxkbmap.
			xserver.RunClient(t, "setxkbmap "+layout)
			window := openTestWindow(t)
			xserver.RunClient(t, "xdotool key "+keycodeRightOfTab)
			waitUntil(t, window, func(events Events) bool {
				return slices.Contains(events.Input, input.Event{Kind: input.KeyDown, Key: expected})
			})
		})
	}
}

func TestTitleClipboardSizeAndFullScreen(t *testing.T) {
	xserver.Start(t)
	window := openTestWindow(t)
	if window.GetProcAddress("glDrawElements") == nil || window.GetRefreshRate() <= 0 || window.GetContentScale() != 1 {
		t.Errorf("refresh rate %v, content scale %v; expected a positive rate, scale 1 and an address for glDrawElements", window.GetRefreshRate(), window.GetContentScale())
	}
	window.SwapBuffers()
	window.SetCursor(input.CursorHand)
	window.SetCursor(input.CursorArrow)

	window.SetTitle("Würfel")
	if actual := xserver.RunClient(t, "xdotool search --class orbitviewer getwindowname"); actual != "Würfel" {
		t.Errorf("title = %q, expected Würfel", actual)
	}
	initialClipboard := window.GetClipboard()
	window.SetClipboard("--up=+Z")
	if actual := window.GetClipboard(); initialClipboard != "" || actual != "--up=+Z" {
		t.Errorf("clipboard = %q before SetClipboard and %q after", initialClipboard, actual)
	}

	waitForSize := func(size image.Point) {
		t.Helper()
		waitUntil(t, window, func(events Events) bool {
			return events.NeedsRedraw && image.Pt(window.GetSize()) == size && image.Pt(window.GetFramebufferSize()) == size
		})
	}
	window.SetSize(640, 480)
	waitForSize(image.Pt(640, 480))
	window.SetFullScreen(true)
	waitForSize(image.Pt(1600, 1000))
	window.SetFullScreen(false)
	waitForSize(image.Pt(640, 480))
}

func TestPortalIDIsHexadecimalXID(t *testing.T) {
	xserver.Start(t)
	window := openTestWindow(t)
	xid, err := strconv.Atoi(xserver.RunClient(t, "xdotool search --onlyvisible --name Test"))
	if expected := fmt.Sprintf("x11:%x", xid); window.GetPortalID() != expected {
		t.Errorf("GetPortalID() = %q, expected %q (error %v)", window.GetPortalID(), expected, err)
	}
}

func TestPostEmptyEventUnblocksWaitEvents(t *testing.T) {
	xserver.Start(t)
	var window *Window
	t.Cleanup(func() { window.PostEmptyEvent() }) // runs after window.Close
	window = openTestWindow(t)
	window.WaitEventsTimeout(100 * time.Millisecond)
	posted := make(chan struct{})
	time.AfterFunc(50*time.Millisecond, func() {
		close(posted)
		window.PostEmptyEvent()
	})
	for range 10 { // An idle window receives far fewer than 10 spurious events.
		window.WaitEvents()
		select {
		case <-posted:
			return
		default:
		}
	}
	t.Error("WaitEvents returned 10 times before PostEmptyEvent, expected it to block")
}
