package window

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// defaultRefreshRate, in hertz, is used if the monitor reports no refresh rate.
const defaultRefreshRate = 60

// GetRefreshRate returns the refresh rate of the window's monitor, in hertz.
func (w *Window) GetRefreshRate() float64 {
	if w.refreshRate == 0 {
		w.refreshRate = defaultRefreshRate
		if _, mode := w.findMonitor(); mode != nil && mode.RefreshRate > 0 {
			w.refreshRate = float64(mode.RefreshRate)
		}
	}
	return w.refreshRate
}

// IsFullScreen reports whether the window is in full-screen mode.
func (w *Window) IsFullScreen() bool { return w.handle.GetMonitor() != nil }

// SetFullScreen enters full-screen mode at the monitor's current video mode, or restores the windowed bounds.
func (w *Window) SetFullScreen(isEnabled bool) {
	if isEnabled == w.IsFullScreen() {
		return
	}
	if !isEnabled {
		w.handle.SetMonitor(nil, w.windowedBounds.Min.X, w.windowedBounds.Min.Y, w.windowedBounds.Dx(), w.windowedBounds.Dy(), glfw.DontCare)
	} else if monitor, mode := w.findMonitor(); mode != nil {
		w.windowedBounds = w.getBounds()
		w.handle.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	}
}

func (w *Window) getBounds() image.Rectangle {
	return image.Rectangle{Max: w.size}.Add(image.Pt(w.handle.GetPos()))
}

// findMonitor returns the monitor that overlaps the window most. bestMode is nil if there is no monitor.
func (w *Window) findMonitor() (bestMonitor *glfw.Monitor, bestMode *glfw.VidMode) {
	windowBounds, maxOverlapArea := w.getBounds(), -1
	for _, monitor := range glfw.GetMonitors() {
		mode := monitor.GetVideoMode()
		if mode == nil {
			continue
		}
		overlap := image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos())).Intersect(windowBounds)
		if overlapArea := overlap.Dx() * overlap.Dy(); overlapArea > maxOverlapArea {
			bestMonitor, bestMode, maxOverlapArea = monitor, mode, overlapArea
		}
	}
	return bestMonitor, bestMode
}
