package widget

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/ui/backend"
)

// Rect is an axis-aligned rectangle in pixels.
type Rect = backend.Rect

// NewRect returns the rectangle from (minX, minY) to (maxX, maxY).
func NewRect(minX, minY, maxX, maxY float32) Rect {
	return Rect{Min: imgui.NewVec2(minX, minY), Max: imgui.NewVec2(maxX, maxY)}
}

// NewSizedRect returns the rectangle from topLeft to topLeft + size.
func NewSizedRect(topLeft, size imgui.Vec2) Rect { return Rect{Min: topLeft, Max: topLeft.Add(size)} }

// GetItemRect returns the bounds of the last ImGui item.
func GetItemRect() Rect { return Rect{Min: imgui.ItemRectMin(), Max: imgui.ItemRectMax()} }

// InsetX returns area with its left and right edges each moved inwards by insetInPoints.
func (t *Toolkit) InsetX(area Rect, insetInPoints float32) Rect {
	area.Min.X, area.Max.X = area.Min.X+t.ToPixels(insetInPoints), area.Max.X-t.ToPixels(insetInPoints)
	return area
}

// FillRect fills area in the current window. The alpha of color is multiplied by the ImGui style's alpha.
func FillRect(area Rect, color Color, cornerRadius float32) {
	imgui.WindowDrawList().AddRectFilledV(area.Min, area.Max, imgui.ColorU32U32(color.Pack()), cornerRadius, 0)
}

// FillBorderedRect calls FillRect, and adds a border that is one pixel wide.
func FillBorderedRect(area Rect, color, borderColor Color, cornerRadius float32) {
	FillRect(area, color, cornerRadius)
	imgui.WindowDrawList().AddRectV(area.Min, area.Max, borderColor.Pack(), cornerRadius, 0, 1)
}
