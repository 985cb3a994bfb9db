//go:build linux && !wayland

package window

/*
#cgo LDFLAGS: -lX11 -lXi
#include <X11/extensions/XInput2.h>

// Touch events require XInput 2.2. Selecting them disables the server's pointer emulation for window.
static int select_touch_events(Display *display, Window window) {
	int major = 2, minor = 2;
	if (XIQueryVersion(display, &major, &minor) != Success || (major == 2 && minor < 2)) return 0;
	unsigned char bits[XIMaskLen(XI_TouchEnd)] = {0};
	XISetMask(bits, XI_TouchBegin);
	XISetMask(bits, XI_TouchUpdate);
	XISetMask(bits, XI_TouchEnd);
	XIEventMask mask = {XIAllMasterDevices, sizeof bits, bits};
	return XISelectEvents(display, window, &mask, 1) == Success;
}

// Returns evtype 0 for a non-touch event. The pointer-typed fields of the result refer to freed memory.
static XIDeviceEvent read_touch_event(Display *display) {
	XEvent event;
	XIDeviceEvent touch = {0};
	XNextEvent(display, &event);
	if (XGetEventData(display, &event.xcookie)) {
		int type = event.xcookie.evtype;
		if (type >= XI_TouchBegin && type <= XI_TouchEnd) touch = *(XIDeviceEvent *)event.xcookie.data;
		XFreeEventData(display, &event.xcookie);
	}
	return touch;
}
*/
import "C"

import (
	"golang.org/x/sys/unix"

	"orbitviewer/internal/controls/input"
)

// startTouchReader reads touch events on a separate X connection, because GLFW discards the touch events on its own
// connection. If the setup fails, the X server still reports a single touch as emulated pointer events.
func (w *Window) startTouchReader() (stop func()) {
	stopEventFD, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return func() {}
	}
	x11Window := C.Window(w.handle.GetX11Window())
	done := make(chan struct{})
	go func() {
		defer close(done)
		display := C.XOpenDisplay(nil)
		if display == nil {
			return
		}
		defer C.XCloseDisplay(display)
		if C.select_touch_events(display, x11Window) != 0 {
			w.readTouches(display, stopEventFD)
		}
	}()
	return func() {
		_, _ = unix.Write(stopEventFD, []byte{7: 1}) // Adds a non-zero value to the eventfd counter; a single write cannot overflow it.
		<-done
		unix.Close(stopEventFD)
	}
}

func (w *Window) readTouches(display *C.Display, stopEventFD int) {
	pollFDs := []unix.PollFd{
		{Fd: int32(stopEventFD), Events: unix.POLLIN},
		{Fd: int32(C.XConnectionNumber(display)), Events: unix.POLLIN},
	}
	eventKinds := map[C.int]input.Kind{
		C.XI_TouchBegin: input.TouchStart, C.XI_TouchUpdate: input.TouchMove, C.XI_TouchEnd: input.TouchEnd,
	}
	for pollFDs[0].Revents == 0 {
		for C.XPending(display) > 0 {
			touch := C.read_touch_event(display)
			if kind, ok := eventKinds[touch.evtype]; ok {
				w.mutex.Lock()
				w.pendingTouches = append(w.pendingTouches, input.Event{
					Kind: kind, Finger: int(touch.detail), X: float64(touch.event_x), Y: float64(touch.event_y),
				})
				w.mutex.Unlock()
				w.PostEmptyEvent()
			}
		}
		if _, err := unix.Poll(pollFDs, -1); err != nil && err != unix.EINTR {
			return
		}
	}
}
