//go:build !linux || wayland

package window

import "orbitviewer/internal/controls/input"

// GLFW 3.3 has no touch events and cannot query the modifier state of an unfocused window.

func (w *Window) startTouchReader() (stop func()) { return func() {} }

func (w *Window) queryModifiers() input.Modifiers { return w.modifiers }
