// Package overlay describes the lines, points and text that are drawn over the model, in a window and in saved images.
// It does not depend on OpenGL.
package overlay

import "github.com/go-gl/mathgl/mgl64"

// Line is a segment in world space.
type Line struct {
	From, To    mgl64.Vec3
	IsAuxiliary bool // drawn with a smaller width; used for outlines and construction lines
}

// List contains the elements of an overlay. Lines and Points are in world space, and are drawn at a constant pixel
// width without a depth test. Labels and Legends are drawn over the finished image. The zero value is empty.
type List struct {
	Lines  []Line
	Points []mgl64.Vec3

	Labels  []Label // positioned in this order, so earlier labels have priority
	Legends []Legend
}

// IsEmpty reports whether l is nil, or has no lines and no points. It ignores labels and legends.
func (l *List) IsEmpty() bool { return l == nil || len(l.Lines)+len(l.Points) == 0 }

// Reset empties l, and retains the capacity of its slices.
func (l *List) Reset() {
	l.Lines, l.Points, l.Labels, l.Legends = l.Lines[:0], l.Points[:0], l.Labels[:0], l.Legends[:0]
}

// AppendPolyline appends the given points to l.Points, and a line between each consecutive pair to l.Lines.
func (l *List) AppendPolyline(points []mgl64.Vec3) {
	l.Points = append(l.Points, points...)
	l.AppendPath(points)
}

// AppendPath appends a line between each consecutive pair of points. It does not change l.Points.
func (l *List) AppendPath(points []mgl64.Vec3) {
	for i := 1; i < len(points); i++ {
		l.Lines = append(l.Lines, Line{From: points[i-1], To: points[i]})
	}
}
