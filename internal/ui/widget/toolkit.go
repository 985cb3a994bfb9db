// Package widget contains the theme and the generic widgets, built on Dear ImGui. Size constants are in points.
// Positions and rectangles are in pixels. Toolkit.ToPixels converts points to pixels by applying the display scale.
package widget

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/ui/backend"
)

// Toolkit is the state that widgets share.
type Toolkit struct {
	*backend.Context
	PixelsPerPoint float32
	Viewport       Rect // the part of the display that docked panels do not cover

	tooltip             tooltipState
	focus               focusState
	splitterPressOffset imgui.Vec2 // cursor position relative to the dragged splitter when the button was pressed
}

// BuildWidgets resets Viewport to the whole display, and calls Context.BuildFrame. If pixelsPerPoint has changed, it first
// rescales the theme.
func (t *Toolkit) BuildWidgets(displaySize imgui.Vec2, pixelsPerPoint float32, drawWindows func()) (needsRebuild bool) {
	if pixelsPerPoint != t.PixelsPerPoint {
		t.PixelsPerPoint = pixelsPerPoint
		t.applyTheme()
	}
	t.Viewport = Rect{Max: displaySize}
	defer t.tooltip.endFrame()
	t.focus.isMenuOpen = false
	needsRebuild = t.BuildFrame(displaySize, drawWindows)
	t.focus.pendingKey = input.Chord{}
	return needsRebuild
}

// ToPixels converts points to whole pixels, so that edges and text are sharp at any scale. If points ≥ 1, the result is at least 1.
func (t *Toolkit) ToPixels(points float32) float32 {
	if points < 0 {
		return -t.ToPixels(-points)
	}
	return max(RoundToPixel(points*t.PixelsPerPoint), min(points, 1))
}

// ToPixelVec2 applies ToPixels to x and y.
func (t *Toolkit) ToPixelVec2(x, y float32) imgui.Vec2 {
	return imgui.NewVec2(t.ToPixels(x), t.ToPixels(y))
}

// RoundToPixel rounds a coordinate to the nearest integer.
func RoundToPixel(x float32) float32 { return float32(math.Round(float64(x))) }

// SelectIf returns ifTrue if condition is true, and otherwise ifFalse. Both values are evaluated; it does not short-circuit.
func SelectIf[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}
