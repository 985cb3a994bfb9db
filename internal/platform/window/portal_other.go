//go:build !linux || wayland

package window

import "github.com/go-gl/glfw/v3.3/glfw"

// A Wayland identifier requires the xdg-foreign protocol, which GLFW 3.3 does not expose.
func formatPortalID(*glfw.Window) string { return "" }
