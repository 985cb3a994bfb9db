package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/platform/mesa"
)

// contextAPIs lists the context creation APIs in order of preference: EGL initialises faster than GLX.
var contextAPIs = []int{glfw.EGLContextAPI, glfw.NativeContextAPI}

func configureDriver() { mesa.SuppressWarnings() }
