package ui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// projectPoint projects a world-space point into viewRegion. isVisible is false if the point is behind the eye, or if
// it is far off screen: its projected position (x, y) has |x| + |y| ≥ 1e5.
func (u *UI) projectPoint(point mgl64.Vec3) (position imgui.Vec2, isVisible bool) {
	x, y, isInFront := u.Camera.Project(point)
	return imgui.NewVec2(u.viewRegion.Min.X+float32(x*u.PixelRatio), float32(y*u.PixelRatio)), isInFront && math.Abs(x)+math.Abs(y) < 1e5
}

// drawInEachViewRegion sets viewRegion to each region of the 3D view, and calls drawRegion for it. A side-by-side
// comparison has two regions; every other mode has one. On return, viewRegion is the leftmost region.
func (u *UI) drawInEachViewRegion(drawRegion func()) {
	regionCount := widget.SelectIf(u.Secondary.Model != nil && u.Settings.Render.Comparison == settings.SideBySide, 2, 1)
	width, drawList := float32(u.ViewWidth/regionCount), imgui.BackgroundDrawList()
	for region := regionCount - 1; region >= 0; region-- {
		u.viewRegion = widget.NewSizedRect(imgui.NewVec2(float32(region)*width, 0), imgui.NewVec2(width, float32(u.FrameSize.Y)))
		drawList.PushClipRect(u.viewRegion.Min, u.viewRegion.Max)
		drawRegion()
		drawList.PopClipRect()
	}
}

func (u *UI) drawPivotMarker() {
	if position, isVisible := u.projectPoint(u.Pivot); isVisible && u.PivotOpacity > 0 {
		drawList, color := imgui.BackgroundDrawList(), widget.TextColor.WithOpacity(u.PivotOpacity).Pack()
		drawList.AddCircleV(position, u.ToPixels(10), widget.InsetColor.WithOpacity(0.6*u.PivotOpacity).Pack(), 0, 4*u.PixelsPerPoint)
		drawList.AddCircleV(position, u.ToPixels(10), color, 0, 2*u.PixelsPerPoint)
		drawList.AddCircleFilled(position, 2.5*u.PixelsPerPoint, color)
	}
}

// setDraggedOption sets the option optionName to newValue, unless newValue and oldValue are equal after rounding by
// humanize.FormatNumber.
func (u *UI) setDraggedOption(optionName string, oldValue, newValue float64) {
	if humanize.FormatNumber(newValue) != humanize.FormatNumber(oldValue) {
		u.setOption(optionName, humanize.FormatNumber(newValue))
	}
}

func (u *UI) drawViewportOverlays() {
	showsTools := u.ShowsToolOverlays && u.Primary.Model != nil
	u.drawInEachViewRegion(func() {
		if u.drawPivotMarker(); showsTools {
			u.drawSectionOutline()
		}
	})
	if showsTools {
		u.drawMeasureCard()
		u.drawSectionHandle()
		u.drawComparisonMarkers()
	}
	if u.Settings.Axes {
		u.drawGizmo()
	}
}
