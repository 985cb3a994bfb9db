package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/ui/widget"
)

var axisColors = [3]widget.Color{0xf0656bff, 0x8bcf52ff, 0x5c9dffff}

// Thresholds of gizmoHandle.viewZ.
const (
	minFacingCosine  = 0.999  // above this value, the handle of a negative half axis is labelled even if it is not hovered
	minAlignedCosine = 0.9999 // above this value, the camera is considered to be on the handle's half axis
)

// gizmoHandle is the clickable end of a half axis.
type gizmoHandle struct {
	viewIndex, axis int
	isPositive      bool
	position        imgui.Vec2
	viewZ           float64 // view-space Z of the half axis's unit vector; 1 if it points towards the eye
}

func computeDistance(a, b imgui.Vec2) float32 {
	return float32(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}

// drawGizmo draws the world axes. A click on a handle makes the camera look from that half axis or, if it already does, from
// the opposite half axis.
func (u *UI) drawGizmo() {
	size, radius := u.ToPixels(92), u.ToPixels(9)
	area := widget.NewSizedRect(imgui.NewVec2(u.Viewport.Max.X-size-u.ToPixels(8), u.ToPixels(8)), imgui.NewVec2(size, size))
	u.DrawBar("gizmo", area, imgui.WindowFlagsNoBackground, func() {
		isClicked := imgui.InvisibleButton("handles", area.GetSize())
		drawList, center, handles := imgui.WindowDrawList(), area.GetCenter(), u.computeGizmoHandles(area.GetCenter(), u.ToPixels(33))
		hoveredIndex := -1
		if imgui.IsItemHovered() {
			drawList.AddCircleFilled(center, size/2-1, widget.TextColor.WithOpacity(0.08).Pack())
			for i, handle := range handles {
				if computeDistance(handle.position, imgui.MousePos()) <= radius+u.ToPixels(2) {
					hoveredIndex = i
				}
			}
		}
		imgui.PushFont(u.Fonts.Medium, u.ToPixels(12))
		defer imgui.PopFont()
		for i, handle := range handles {
			color, name := axisColors[handle.axis], "XYZ"[handle.axis:handle.axis+1]
			labelArea := widget.NewSizedRect(handle.position.Sub(imgui.NewVec2(2*radius, radius)), imgui.NewVec2(4*radius, 2*radius))
			if handle.isPositive {
				drawList.AddLineV(center, handle.position, color.Pack(), 2*u.PixelsPerPoint)
				drawList.AddCircleFilled(handle.position, radius, widget.SelectIf(i == hoveredIndex, widget.TextColor, color).Pack())
				u.DrawText(labelArea, widget.AlignCenter, widget.InsetColor, name)
			} else if i == hoveredIndex || handle.viewZ > minFacingCosine {
				drawList.AddCircleFilled(handle.position, radius, widget.SelectIf(i == hoveredIndex, widget.TextColor, color).Pack())
				u.DrawText(labelArea, widget.AlignCenter, widget.InsetColor, "-"+name)
			} else {
				drawList.AddCircleFilled(handle.position, radius*0.65, color.WithOpacity(0.45).Pack())
			}
		}
		if hoveredIndex < 0 {
			return
		}
		if imgui.SetMouseCursor(imgui.MouseCursorHand); isClicked {
			handle := handles[hoveredIndex]
			// The indices of opposite views in AxisViews differ only in bit 0.
			u.emitCommand(command.LookFrom, u.AxisViews[handle.viewIndex^widget.SelectIf(handle.viewZ > minAlignedCosine, 1, 0)].Name)
		}
	})
}

// computeGizmoHandles returns the handles in back-to-front order.
func (u *UI) computeGizmoHandles(center imgui.Vec2, axisLength float32) (handles [6]gizmoHandle) {
	right, up, back := u.Camera.GetBasis()
	for i, view := range u.AxisViews {
		direction := view.Direction
		screenDirection := imgui.NewVec2(float32(direction.Dot(right)), -float32(direction.Dot(up)))
		handles[i] = gizmoHandle{viewIndex: i, position: center.Add(screenDirection.Mul(axisLength)), viewZ: direction.Dot(back)}
		for axis, component := range direction {
			if math.Abs(component) > 0.5 {
				handles[i].axis, handles[i].isPositive = axis, component > 0
			}
		}
	}
	slices.SortStableFunc(handles[:], func(a, b gizmoHandle) int { return cmp.Compare(a.viewZ, b.viewZ) })
	return handles
}
