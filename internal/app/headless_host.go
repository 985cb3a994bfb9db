package app

import (
	"errors"
	"image"
	"time"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/platform/dialog"
	"orbitviewer/internal/platform/headless"
)

// headlessHost implements the host interface without a window. It runs tasks synchronously. Animation playback and camera
// motion do not follow the wall clock: advanceTime advances both, and waitUntilIdle completes the camera motion.
type headlessHost struct{}

// startHeadless returns an application that has no window, and starts loading its first file.
func startHeadless(c *config.Config, streams Streams) (*application, error) {
	a, err := newApplication(c, streams, headlessHost{}, nil)
	if err != nil {
		return nil, err
	}
	return a, a.openHeadlessContext()
}

// openHeadlessContext creates an OpenGL context on the calling thread, and waits for the environment map.
func (a *application) openHeadlessContext() error {
	// The context is never closed: process exit frees it faster than the driver does.
	context, err := headless.Open()
	if err != nil {
		return err
	}
	if err := a.graphics.openDevice(context.GetProcAddress); err != nil {
		return err
	}
	a.panels.createUIIfNeeded()
	return a.graphics.waitForEnvironment()
}

func (headlessHost) IsRealTime() bool                                      { return false }
func (headlessHost) GetTime() time.Time                                    { return time.Now() }
func (headlessHost) RunTask(task func() (apply func()))                    { task()() }
func (headlessHost) Wake()                                                 {}
func (headlessHost) getFramebufferSize(windowSize image.Point) image.Point { return windowSize }
func (headlessHost) getScales() (framebufferScale, contentScale float64)   { return 1, 1 }
func (headlessHost) getFrameStats() frameStats                             { return frameStats{isComplete: true} }
func (headlessHost) applySettings(_, _ *config.Settings)                   {}
func (headlessHost) getClipboard() string                                  { return "" }
func (headlessHost) setClipboard(string)                                   {}
func (headlessHost) setCursor(input.CursorShape)                           {}

func (headlessHost) openFileDialog(dialog.Request) ([]string, error) {
	return nil, errors.ErrUnsupported
}

func (headlessHost) advanceTime(a *application, seconds float64) {
	a.workspace.ReloadChangedFiles()
	a.panels.updateLayout()
	a.workspace.AdvancePlayback(seconds)
	a.workspace.GetController().Update(seconds)
}

func (headlessHost) waitUntilIdle(a *application) {
	a.workspace.GetController().FinishMotion()
	a.workspace.GetController().Update(0)
}
