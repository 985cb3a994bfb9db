package backend

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Rect is an axis-aligned rectangle in pixels. Max is exclusive.
type Rect struct{ Min, Max imgui.Vec2 }

// GetSize returns the width and height.
func (r Rect) GetSize() imgui.Vec2 { return r.Max.Sub(r.Min) }

// GetCenter returns the centre, rounded to whole pixels.
func (r Rect) GetCenter() imgui.Vec2 {
	return imgui.NewVec2(float32(math.Round(float64(r.Min.X+r.Max.X)/2)), float32(math.Round(float64(r.Min.Y+r.Max.Y)/2)))
}

// Contains reports whether point is inside r.
func (r Rect) Contains(point imgui.Vec2) bool {
	return point.X >= r.Min.X && point.X < r.Max.X && point.Y >= r.Min.Y && point.Y < r.Max.Y
}

// ToImageRect returns r with its coordinates truncated to integers.
func (r Rect) ToImageRect() image.Rectangle {
	return image.Rect(int(r.Min.X), int(r.Min.Y), int(r.Max.X), int(r.Max.Y))
}
