package app

import (
	"image"
	"time"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/platform/dialog"
)

// host abstracts the differences between a window and a headless run.
type host interface {
	workspace.Host

	// getFramebufferSize returns the framebuffer's size in pixels, which is zero while the window is minimised.
	getFramebufferSize(windowSize image.Point) image.Point
	// getScales returns two ratios. framebufferScale is framebuffer pixels per window pixel. contentScale is framebuffer pixels
	// per logical pixel (1/96 inch).
	getScales() (framebufferScale, contentScale float64)
	getFrameStats() frameStats

	applySettings(previous, next *config.Settings)
	getClipboard() string
	setClipboard(text string)
	setCursor(shape input.CursorShape)
	// openFileDialog blocks until the dialog closes. It returns an error if no dialog is available.
	openFileDialog(request dialog.Request) ([]string, error)

	// advanceTime implements the "advance" script command, which lets the given number of seconds elapse.
	advanceTime(a *application, seconds float64)
	// waitUntilIdle implements the "settle" script command: the next script line runs only after the camera has stopped and, in
	// a window, the background tasks are complete. The call itself does not block.
	waitUntilIdle(a *application)
}

type frameStats struct {
	frameCount int           // the number of frames presented since start-up
	frameTime  time.Duration // the render time of the last presented frame
	isComplete bool          // the last frame was rendered at full quality
}
