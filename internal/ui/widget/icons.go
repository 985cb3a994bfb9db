package widget

import "github.com/AllenDang/cimgui-go/imgui"

// Icon identifies a vector icon.
type Icon uint8

// The icons.
const (
	CrossIcon Icon = iota
	ChevronDownIcon
	ChevronLeftIcon
	ChevronRightIcon
	PlayIcon
	PauseIcon
	StepBackIcon
	StepForwardIcon
	VisibleIcon
	HiddenIcon
	DirectoryIcon
	MeshIcon
	GroupIcon
	CameraIcon
	LightIcon
)

// DrawIcon draws icon, which is about 14 points wide, in the current window.
func (t *Toolkit) DrawIcon(icon Icon, center imgui.Vec2, color Color) {
	drawList, packedColor, thickness := imgui.WindowDrawList(), imgui.ColorU32U32(color.Pack()), 1.2*t.PixelsPerPoint
	toScreen := func(x, y float32) imgui.Vec2 { return center.Add(imgui.NewVec2(x, y).Mul(t.PixelsPerPoint)) }
	strokePath := func(flags imgui.DrawFlags, coordinates ...float32) {
		for i := 0; i < len(coordinates); i += 2 {
			drawList.PathLineTo(toScreen(coordinates[i], coordinates[i+1]))
		}
		drawList.PathStrokeV(packedColor, flags, thickness)
	}
	const open, closed = imgui.DrawFlagsNone, imgui.DrawFlagsClosed
	switch icon {
	case CrossIcon:
		strokePath(open, -4, -4, 4, 4)
		strokePath(open, -4, 4, 4, -4)
	case ChevronDownIcon:
		strokePath(open, -4, -2, 0, 2, 4, -2)
	case ChevronLeftIcon:
		strokePath(open, 2, -4, -2, 0, 2, 4)
	case ChevronRightIcon:
		strokePath(open, -2, -4, 2, 0, -2, 4)
	case PlayIcon:
		drawList.AddTriangleFilled(toScreen(-4, -6), toScreen(6, 0), toScreen(-4, 6), packedColor)
	case PauseIcon:
		drawList.AddRectFilled(toScreen(-4, -5), toScreen(-1, 5), packedColor)
		drawList.AddRectFilled(toScreen(1, -5), toScreen(4, 5), packedColor)
	case StepBackIcon, StepForwardIcon:
		sign := SelectIf[float32](icon == StepForwardIcon, 1, -1)
		strokePath(open, -4*sign, -4, 0, 0, -4*sign, 4)
		strokePath(open, 3*sign, -4.5, 3*sign, 4.5)
	case VisibleIcon:
		strokePath(closed, -7, 0, -4, -3, 0, -4.2, 4, -3, 7, 0, 4, 3, 0, 4.2, -4, 3)
		drawList.AddCircleFilled(center, 2*t.PixelsPerPoint, packedColor)
	case HiddenIcon:
		t.DrawIcon(VisibleIcon, center, color)
		strokePath(open, -6, 6, 6, -6)
	case DirectoryIcon:
		strokePath(closed, -6.5, -4.5, -2, -4.5, -0.5, -2.5, 6.5, -2.5, 6.5, 4.5, -6.5, 4.5)
	case MeshIcon:
		strokePath(closed, 0, -6, 5.5, -3, 5.5, 3, 0, 6, -5.5, 3, -5.5, -3)
		strokePath(open, -5.5, -3, 0, 0, 5.5, -3)
		strokePath(open, 0, 0, 0, 6)
	case GroupIcon:
		drawList.AddCircleV(center, 2.5*t.PixelsPerPoint, packedColor, 0, thickness)
	case CameraIcon:
		strokePath(closed, -6.5, -3.5, 2.5, -3.5, 2.5, 3.5, -6.5, 3.5)
		strokePath(open, 2.5, -1, 6.5, -3, 6.5, 3, 2.5, 1)
	case LightIcon:
		drawList.AddCircleV(toScreen(0, -1.5), 4*t.PixelsPerPoint, packedColor, 0, thickness)
		strokePath(open, -2, 5.5, 2, 5.5)
	}
}
