//go:build linux && !wayland

package window

import (
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func formatPortalID(handle *glfw.Window) string { return fmt.Sprintf("x11:%x", handle.GetX11Window()) }
