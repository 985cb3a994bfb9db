//go:build linux && !wayland

package window

// #cgo LDFLAGS: -lX11
// #include <X11/XKBlib.h>
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

// queryModifiers reads the modifier state from the X server. It includes keys pressed while another window had focus.
func (w *Window) queryModifiers() (modifiers input.Modifiers) {
	var state C.XkbStateRec
	C.XkbGetState((*C.Display)(unsafe.Pointer(glfw.GetX11Display())), C.XkbUseCoreKbd, &state)
	for mask, modifier := range map[C.uchar]input.Modifiers{
		C.ControlMask: input.Ctrl, C.Mod1Mask: input.Alt, C.ShiftMask: input.Shift, C.Mod4Mask: input.Super,
	} {
		if state.mods&mask != 0 {
			modifiers |= modifier
		}
	}
	return modifiers
}
