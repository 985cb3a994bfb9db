package app

import (
	"image"
	"sync/atomic"
	"time"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/platform/dialog"
	"orbitviewer/internal/platform/window"
	"orbitviewer/internal/render"
)

// windowHost implements the host interface for a window. frameLoop handles the window's events and draws its frames.
type windowHost struct {
	window       *window.Window
	wakeTarget   atomic.Pointer[window.Window] // nil until the window opens; atomic because load goroutines can call Wake at any time
	taskResults  chan func()
	viewport     *render.Viewport
	frameCount   int
	reportedSize image.Point // the last size that the window system reported

	// The conditions that block the next script line.
	scriptResumeTime time.Time
	isWaitingForIdle bool
}

func (h *windowHost) IsRealTime() bool   { return true }
func (h *windowHost) GetTime() time.Time { return time.Now() }

func (h *windowHost) RunTask(task func() (apply func())) {
	go func() { h.postResult(task()) }()
}

// postResult queues the apply callback to run in the frame loop. It may be called from any goroutine.
func (h *windowHost) postResult(apply func()) {
	h.taskResults <- apply
	h.Wake()
}

func (h *windowHost) Wake() {
	if target := h.wakeTarget.Load(); target != nil {
		target.PostEmptyEvent()
	}
}

func (h *windowHost) getFramebufferSize(image.Point) image.Point {
	return image.Pt(h.window.GetFramebufferSize())
}

func (h *windowHost) getScales() (framebufferScale, contentScale float64) {
	framebufferWidth, _ := h.window.GetFramebufferSize()
	width, _ := h.window.GetSize()
	if framebufferWidth <= 0 || width <= 0 { // minimised
		return 1, h.window.GetContentScale()
	}
	return float64(framebufferWidth) / float64(width), h.window.GetContentScale()
}

func (h *windowHost) getFrameStats() frameStats {
	return frameStats{h.frameCount, h.viewport.GetFrameTime(), h.viewport.IsComplete()}
}

func (h *windowHost) applySettings(previous, next *config.Settings) {
	size := image.Pt(next.Width, next.Height)
	if size != image.Pt(previous.Width, previous.Height) && size != h.reportedSize {
		h.window.SetSize(size.X, size.Y)
	}
	if next.FullScreen != previous.FullScreen {
		h.window.SetFullScreen(next.FullScreen)
	}
}

func (h *windowHost) getClipboard() string              { return h.window.GetClipboard() }
func (h *windowHost) setClipboard(text string)          { h.window.SetClipboard(text) }
func (h *windowHost) setCursor(shape input.CursorShape) { h.window.SetCursor(shape) }

func (h *windowHost) openFileDialog(request dialog.Request) ([]string, error) {
	request.ParentWindow = h.window.GetPortalID()
	return dialog.Open(request)
}

func (h *windowHost) advanceTime(_ *application, seconds float64) {
	const maxSeconds = 1e9 // a time.Duration overflows at 9e9 s
	h.scriptResumeTime = time.Now().Add(time.Duration(min(seconds, maxSeconds) * float64(time.Second)))
}

func (h *windowHost) waitUntilIdle(*application) { h.isWaitingForIdle = true }
