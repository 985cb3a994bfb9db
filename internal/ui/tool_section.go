package ui

import (
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// sectionDrag is the state at the start of a drag of the section plane's handle. An offset is the plane's position along its
// normal, from -1 to 1 across the scene bounds.
type sectionDrag struct {
	startCursor imgui.Vec2
	startOffset float64
	screenAxis  imgui.Vec2 // the handle's displacement in pixels per unit of offset
}

// computeOffset returns the section offset for a cursor position, by projecting the cursor's displacement onto screenAxis.
func (d sectionDrag) computeOffset(cursor imgui.Vec2) float64 {
	delta, axis := cursor.Sub(d.startCursor), d.screenAxis
	return mgl64.Clamp(d.startOffset+float64((delta.X*axis.X+delta.Y*axis.Y)/(axis.X*axis.X+axis.Y*axis.Y)), -1, 1)
}

func (u *UI) drawSectionPanel() {
	u.DrawHeading("Section")
	u.drawOptions("section")
	if u.markOptionsHandled("section-normal", "section-offset", "section-position", "section-legend"); u.Settings.Render.Section {
		u.drawSectionControls()
	}
}

func (u *UI) drawSectionControls() {
	currentNormal, offset := u.Settings.Render.SectionNormal, u.Settings.Render.SectionOffset
	_, _, back := u.Camera.GetBasis()
	normals := []mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, back}
	selectedIndex := slices.IndexFunc(normals[:3], func(axis mgl64.Vec3) bool { return axis == currentNormal || axis.Mul(-1) == currentNormal })
	setNormal := func(normal mgl64.Vec3) { u.setOption("section-normal", humanize.FormatNumbers(",", normal[:]...)) }
	switch clickedIndex := u.DrawButtonGrid([]string{"X", "Y", "Z", "View", "Flip"}, 5, selectedIndex); {
	case clickedIndex == len(normals):
		if setNormal(currentNormal.Mul(-1)); !u.Settings.SectionPosition.IsSet {
			u.setOption("section-offset", config.FormatNumber(-offset))
		}
	case clickedIndex >= 0:
		// The plane clips the half-space that its normal points into. Orient the normal towards the eye, so that the cross section
		// is visible.
		setNormal(normals[clickedIndex].Mul(widget.SelectIf(normals[clickedIndex].Dot(back) < 0, -1.0, 1)))
		if u.Settings.SectionPosition.IsSet && clickedIndex != selectedIndex {
			u.setOption("section-offset", "0") // centre the plane, because the old coordinate may be outside the model on the new axis
		}
	}
	u.drawOptions("section-normal", "section-offset")
	u.drawSectionPositionField()
	u.DrawProperty("Cut area", u.Section.Area)
	if u.Section.HasOpenContours {
		u.DrawParagraph(widget.WarningColor, "Open surfaces are not counted.")
	}
	u.drawOptions("section-legend")
}

// drawSectionPositionField draws the plane position's text field. A number typed without a unit has the unit of the
// displayed position.
func (u *UI) drawSectionPositionField() {
	option := u.findOption("section-position")
	u.DrawLabel(widget.SelectIf(len(u.Section.AxisName) == 1, "Position in "+u.Section.AxisName, "Position"), "Type a coordinate, such as 12.5 or 0.5 in.", option.FormatFlag())
	if text, isCommitted := u.DrawTextField(option.Name, "", u.Section.Position); isCommitted {
		if length, err := units.ParseLength(text); err == nil {
			text = units.Length{Value: length.Value, Unit: widget.SelectIf(length.Unit == units.Auto, u.Section.Unit, length.Unit)}.String()
		}
		u.setOption(option.Name, text)
	}
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		u.setOption(option.Name, "auto")
	}
}

func (u *UI) isSectionVisible() bool { return u.Settings.Render.Section && !u.Bounds.IsEmpty() }

func (u *UI) computeSectionPlane(offset float64) (center, normal mgl64.Vec3) {
	renderSettings, bounds := u.Settings.Render, u.Bounds
	renderSettings.SectionOffset = offset
	normal, planeDistance := renderSettings.GetSectionPlane(bounds.Min, bounds.Max)
	return bounds.GetCenter().Add(normal.Mul(planeDistance - normal.Dot(bounds.GetCenter()))), normal
}

// drawSectionHandle draws the handle that drags the plane along its normal.
func (u *UI) drawSectionHandle() {
	if !u.isSectionVisible() {
		return
	}
	offset := u.Settings.Render.SectionOffset
	center, _ := u.computeSectionPlane(offset)
	position, isVisible := u.projectPoint(center)
	if !isVisible || !(u.Viewport.Contains(position) && u.viewRegion.Contains(position)) && !imgui.IsAnyItemActive() {
		return
	}
	const step = 0.01 // finite difference step of the offset
	steppedCenter, _ := u.computeSectionPlane(offset + step)
	steppedPosition, _ := u.projectPoint(steppedCenter)
	screenAxis := steppedPosition.Sub(position).Mul(1 / step)
	if computeDistance(screenAxis, imgui.Vec2{}) < u.ToPixels(30) {
		screenAxis = imgui.NewVec2(0, u.ToPixels(150)) // the normal is nearly parallel to the view direction, so use a vertical drag axis
	}
	u.DrawDragHandle("section", position, screenAxis.Mul(1/computeDistance(screenAxis, imgui.Vec2{})), imgui.MouseCursorHand, func() {
		if imgui.IsItemActivated() {
			u.sectionDrag = sectionDrag{imgui.MousePos(), offset, screenAxis}
		}
		u.setDraggedOption("section-offset", offset, u.sectionDrag.computeOffset(imgui.MousePos()))
	})
}

func (u *UI) drawSectionOutline() {
	if !u.isSectionVisible() {
		return
	}
	center, normal := u.computeSectionPlane(u.Settings.Render.SectionOffset)
	upAxis := u.AxisViews[controls.Top].Direction
	// The cross product below is degenerate if upAxis is nearly parallel to normal.
	if math.Abs(upAxis.Dot(normal)) > 0.99 {
		upAxis = u.AxisViews[controls.Front].Direction
	}
	tangent := upAxis.Cross(normal).Normalize()
	scaleToHalfExtent := func(axis mgl64.Vec3) mgl64.Vec3 {
		// The factor 0.53 instead of 0.5 makes the outline 6% larger than the scene bounds.
		return axis.Mul(0.53 * u.Bounds.GetSize().Dot(mgl64.Vec3{math.Abs(axis[0]), math.Abs(axis[1]), math.Abs(axis[2])}))
	}
	x, y := scaleToHalfExtent(tangent), scaleToHalfExtent(normal.Cross(tangent))
	corners := [...]mgl64.Vec3{center.Add(x).Add(y), center.Add(x).Sub(y), center.Sub(x).Sub(y), center.Sub(x).Add(y)}
	for i, corner := range corners {
		start, isVisible := u.projectPoint(corner)
		if end, isEndVisible := u.projectPoint(corners[(i+1)%len(corners)]); isVisible && isEndVisible {
			imgui.BackgroundDrawList().AddLineV(start, end, widget.AccentColor.WithOpacity(0.7).Pack(), u.ToPixels(1))
		}
	}
}
