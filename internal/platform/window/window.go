// Package window opens the application's single window with an OpenGL 4.1 core context, and delivers its events.
// Every function except PostEmptyEvent and GetPortalID must be called on the locked main thread.
package window

import (
	"errors"
	"fmt"
	"image"
	"sync"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

// windowClass is the X11 WM_CLASS, which associates the window with its desktop entry.
const windowClass = "orbitviewer"

// Errors that Open wraps, for errors.Is.
var (
	ErrNoDisplay = errors.New("cannot open a window: no display is available; use --output=FILE.png to render without one")
	ErrNoOpenGL  = errors.New("cannot open a window with OpenGL 4.1")
)

// Config describes a new window.
type Config struct {
	Title          string
	Width, Height  int  // in window coordinates
	ScaleToMonitor bool // multiply the size by the content scale on platforms where window coordinates are pixels
	Icon           image.Image
	IsHidden       bool
}

// Window is an open window. Its default framebuffer has a colour buffer only.
type Window struct {
	// OnBlockedRedraw, if set, is called inside PollEvents or WaitEvents if the window needs a redraw but that call
	// cannot return. This happens on Windows and macOS, which run a modal event loop while the user resizes a window.
	OnBlockedRedraw func()

	handle      *glfw.Window
	cursorCache [input.CursorShapeCount]*glfw.Cursor
	cursorShape input.CursorShape
	portalID    string

	size, framebufferSize image.Point
	contentScale          float64
	refreshRate           float64         // cached; 0 forces a new query
	windowedBounds        image.Rectangle // restored when leaving full-screen mode

	modifiers          input.Modifiers
	isFocused          bool
	pending, delivered Events
	refreshTime        time.Time // time of the first refresh request since events were last delivered
	stopTouchReader    func()

	mutex          sync.Mutex // guards the fields below, which other goroutines access
	isClosed       bool
	pendingTouches []input.Event
}

// Open creates a window and makes its context current.
func Open(config Config) (*Window, error) {
	configureDriver()
	if err := initGLFW(); err != nil {
		return nil, err
	}
	handle, err := createGLFWWindow(config)
	if err != nil {
		glfw.Terminate()
		return nil, err
	}
	if config.Icon != nil {
		handle.SetIcon([]image.Image{config.Icon})
	}
	handle.MakeContextCurrent()
	glfw.SwapInterval(1)

	w := &Window{handle: handle, portalID: formatPortalID(handle), isFocused: handle.GetAttrib(glfw.Focused) == glfw.True}
	w.size = image.Pt(handle.GetSize())
	w.framebufferSize = image.Pt(handle.GetFramebufferSize())
	scale, _ := handle.GetContentScale()
	w.contentScale = float64(scale)
	w.registerWindowCallbacks()
	w.registerInputCallbacks()
	w.stopTouchReader = w.startTouchReader()
	return w, nil
}

func createGLFWWindow(config Config) (*glfw.Window, error) {
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor:     4,
		glfw.ContextVersionMinor:     1,
		glfw.OpenGLProfile:           glfw.OpenGLCoreProfile,
		glfw.OpenGLForwardCompatible: glfw.True,
		glfw.AlphaBits:               0,
		glfw.DepthBits:               0,
		glfw.StencilBits:             0,
		glfw.AutoIconify:             glfw.False,
	} {
		glfw.WindowHint(hint, value)
	}
	if config.IsHidden {
		glfw.WindowHint(glfw.Visible, glfw.False)
	}
	if config.ScaleToMonitor {
		glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	}
	glfw.WindowHintString(glfw.X11ClassName, windowClass)
	glfw.WindowHintString(glfw.X11InstanceName, windowClass)
	for _, api := range contextAPIs {
		glfw.WindowHint(glfw.ContextCreationAPI, api)
		if handle, _ := glfw.CreateWindow(config.Width, config.Height, config.Title, nil, nil); handle != nil {
			return handle, nil
		}
	}
	return nil, fmt.Errorf("%w (%s)", ErrNoOpenGL, getLastGLFWError())
}

// Close destroys the window and its context.
func (w *Window) Close() {
	w.stopTouchReader()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.isClosed = true
	w.handle.Destroy()
	glfw.Terminate()
}

// GetProcAddress returns the address of the OpenGL function name.
func (w *Window) GetProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// GetPortalID returns the window's identifier for the XDG desktop portal, or "" if it has none.
func (w *Window) GetPortalID() string { return w.portalID }

// SwapBuffers presents the back buffer.
func (w *Window) SwapBuffers() { w.handle.SwapBuffers() }

// GetSize returns the size in window coordinates. Input events use the same coordinates.
func (w *Window) GetSize() (width, height int) { return w.size.X, w.size.Y }

// GetFramebufferSize returns the size in pixels. It may be zero while the window is minimised.
func (w *Window) GetFramebufferSize() (width, height int) {
	return w.framebufferSize.X, w.framebufferSize.Y
}

// GetContentScale returns the desktop's scale factor, which is 1 at 96 DPI.
func (w *Window) GetContentScale() float64 { return w.contentScale }

// SetSize requests a new size in window coordinates.
func (w *Window) SetSize(width, height int) { w.handle.SetSize(width, height) }

// SetTitle sets the window title.
func (w *Window) SetTitle(title string) { w.handle.SetTitle(title) }

// GetClipboard returns the clipboard text, or "" if there is none.
func (w *Window) GetClipboard() string { return glfw.GetClipboardString() }

// SetClipboard copies text to the clipboard.
func (w *Window) SetClipboard(text string) { glfw.SetClipboardString(text) }
