// Package headless creates an OpenGL 4.1 core context without a visible window. The context has no usable default
// framebuffer, so callers must render to framebuffer objects.
package headless

import "errors"

// ErrNoOpenGL is wrapped by every error that Open returns.
var ErrNoOpenGL = errors.New("OpenGL 4.1 is not available")
