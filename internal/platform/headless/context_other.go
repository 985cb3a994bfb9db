//go:build !linux

package headless

import (
	"fmt"
	"unsafe"

	"orbitviewer/internal/platform/window"
)

// SupportsThreads reports whether any thread may call Open. GLFW creates windows only on the main thread.
const SupportsThreads = false

// Context is the OpenGL context of a hidden window.
type Context struct{ window *window.Window }

// Open creates a context and makes it current. The caller must be locked to the main thread.
func Open() (*Context, error) {
	w, err := window.Open(window.Config{Width: 1, Height: 1, IsHidden: true})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoOpenGL, err)
	}
	return &Context{w}, nil
}

// GetProcAddress returns the address of the OpenGL function name.
func (c *Context) GetProcAddress(name string) unsafe.Pointer { return c.window.GetProcAddress(name) }

// Close destroys the context. It must be called on the thread that called Open.
func (c *Context) Close() { c.window.Close() }
