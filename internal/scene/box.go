package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Box is an axis-aligned bounding box.
type Box struct {
	Min mgl64.Vec3 `json:"min"`
	Max mgl64.Vec3 `json:"max"`
}

// NewEmptyBox returns a box that contains no point. It is the identity element of Union.
func NewEmptyBox() Box {
	inf := math.Inf(1)
	return Box{mgl64.Vec3{inf, inf, inf}, mgl64.Vec3{-inf, -inf, -inf}}
}

// ComputeBounds returns the bounding box of points, which must be finite.
func ComputeBounds(points []mgl32.Vec3) Box {
	if len(points) == 0 {
		return NewEmptyBox()
	}
	x, y, z := newInterval(points[0][0]), newInterval(points[0][1]), newInterval(points[0][2])
	for i := range points {
		p := &points[i]
		x, y, z = x.addValue(p[0]), y.addValue(p[1]), z.addValue(p[2])
	}
	return Box{ToFloat64(mgl32.Vec3{x.min, y.min, z.min}), ToFloat64(mgl32.Vec3{x.max, y.max, z.max})}
}

// ComputeIndexedBounds returns the bounding box of the points that indices references.
func ComputeIndexedBounds(points []mgl32.Vec3, indices []uint32) Box {
	box := NewEmptyBox()
	var chunk [128]mgl32.Vec3
	for indices := range slices.Chunk(indices, len(chunk)) {
		for i, index := range indices {
			chunk[i] = points[index]
		}
		box = box.Union(ComputeBounds(chunk[:len(indices)]))
	}
	return box
}

// interval is a closed range on one axis. It is a struct because the compiler allocates struct fields to registers, but not
// array elements.
type interval struct{ min, max float32 }

func newInterval(v float32) interval { return interval{v, v} }

// addValue returns the interval extended to contain v. It uses comparisons because their branches are predictable, and
// faster than the built-in min and max, which handle NaN.
func (r interval) addValue(v float32) interval {
	if v < r.min {
		r.min = v
	} else if v > r.max {
		r.max = v
	}
	return r
}

// IsEmpty reports whether the box contains no point.
func (b Box) IsEmpty() bool { return !(b.Min[0] <= b.Max[0]) }

// GetCenter returns the midpoint of Min and Max.
func (b Box) GetCenter() mgl64.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// GetSize returns the extent of the box along each axis.
func (b Box) GetSize() mgl64.Vec3 { return b.Max.Sub(b.Min) }

// GetRadius returns the radius of the circumscribed sphere.
func (b Box) GetRadius() float64 { return b.GetSize().Len() / 2 }

// Union returns the smallest box that contains b and other.
func (b Box) Union(other Box) Box {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], other.Min[axis]), max(b.Max[axis], other.Max[axis])
	}
	return b
}

// Extend returns the smallest box that contains b and point.
func (b Box) Extend(point mgl64.Vec3) Box { return b.Union(Box{point, point}) }

// Transform returns the bounding box of b under the affine transform m (Arvo, Graphics Gems, 1990).
func (b Box) Transform(m *mgl64.Mat4) Box {
	if b.IsEmpty() {
		return b
	}
	center, halfSize := TransformPoint(m, b.GetCenter()), b.GetSize().Mul(0.5)
	var newHalfSize mgl64.Vec3
	for axis := range newHalfSize {
		newHalfSize[axis] = math.Abs(m[axis])*halfSize[0] + math.Abs(m[4+axis])*halfSize[1] + math.Abs(m[8+axis])*halfSize[2]
	}
	return Box{center.Sub(newHalfSize), center.Add(newHalfSize)}
}
