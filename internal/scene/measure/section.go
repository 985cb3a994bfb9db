package measure

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/raycast"
)

// Plane is the set of points p with p·Normal = Offset. Normal has unit length.
type Plane struct {
	Normal mgl64.Vec3
	Offset float64
}

// isAbove reports whether point is above or on the plane. Including points on the plane matters when a face lies in p and
// has the normal p.Normal: the section then has the area of that face.
func (p Plane) isAbove(point mgl64.Vec3) bool { return point.Dot(p.Normal) >= p.Offset }

// intersectSegment returns the point where a segment crosses p. One end must be above p and the other below.
func (p Plane) intersectSegment(from, to mgl64.Vec3) mgl64.Vec3 {
	fromHeight, toHeight := from.Dot(p.Normal)-p.Offset, to.Dot(p.Normal)-p.Offset
	return from.Add(to.Sub(from).Mul(fromHeight / (fromHeight - toHeight)))
}

// IntersectsBox reports whether box may have points on both sides of p.
func (p Plane) IntersectsBox(box scene.Box) bool {
	size := box.GetSize()
	extent := math.Abs(size[0]*p.Normal[0]) + math.Abs(size[1]*p.Normal[1]) + math.Abs(size[2]*p.Normal[2])
	return math.Abs(box.GetCenter().Dot(p.Normal)-p.Offset) <= 0.50001*extent // half the extent, plus a rounding margin
}

// Section is the intersection of a plane with the solids of a model.
type Section struct {
	Area            float64
	HasOpenContours bool // the plane also intersects open surfaces, which Area omits
}

// contour is a set of directed segments in a plane, in any order.
type contour [][2]mgl64.Vec3

// ComputeSection returns the cross-section of surfaces with plane. The surfaces of one node instance form one part. Open
// parts, such as faces that a file stores as separate nodes, are included if their union is closed. Overlapping parts are
// counted separately.
func ComputeSection(surfaces []raycast.Surface, plane Plane) (section Section) {
	var parts []contour
	partIndices := map[[2]int]int{}
	for i := range surfaces {
		surface := &surfaces[i]
		key := [2]int{surface.Node, surface.Instance}
		if _, exists := partIndices[key]; !exists {
			partIndices[key], parts = len(parts), append(parts, nil)
		}
		parts[partIndices[key]].appendIntersection(surface, plane)
	}
	var remainder contour
	for _, part := range parts {
		if area, isClosed := part.computeArea(plane.Normal); isClosed {
			section.Area += area
		} else {
			remainder = append(remainder, part...)
		}
	}
	area, isClosed := remainder.computeArea(plane.Normal)
	if section.HasOpenContours = !isClosed; isClosed {
		section.Area += area
	}
	return section
}

// appendIntersection appends the segments in which plane intersects surface. The winding of each triangle determines the
// direction of its segment, so that holes have the opposite orientation to the outline.
func (c *contour) appendIntersection(surface *raycast.Surface, plane Plane) {
	surface.VisitTriangles(plane.IntersectsBox, func(triangle int) {
		var segment [2]mgl64.Vec3
		corners, isIntersected := surface.GetTriangle(triangle), false
		for i, from := range corners {
			if to := corners[(i+1)%3]; plane.isAbove(from) == plane.isAbove(to) {
				continue
			} else if isIntersected = true; plane.isAbove(from) == surface.IsMirrored {
				segment[0] = plane.intersectSegment(from, to)
			} else {
				segment[1] = plane.intersectSegment(from, to)
			}
		}
		if isIntersected {
			*c = append(*c, segment)
		}
	})
}

// computeArea returns the enclosed area, by the shoelace formula, and whether the contour is closed. For a closed contour
// and any smooth function f, the sum of f(to) - f(from) over all segments is 0. computeArea tests two such functions
// instead of matching end points, so it tolerates small gaps and T-junctions.
func (c contour) computeArea(normal mgl64.Vec3) (area float64, isClosed bool) {
	const maxRelativeGap = 1e-3
	bounds := scene.NewEmptyBox()
	for _, segment := range c {
		bounds = bounds.Extend(segment[0]).Extend(segment[1])
	}
	if bounds.IsEmpty() || bounds.GetRadius() == 0 {
		return 0, true
	}
	center, scale := bounds.GetCenter(), 1/bounds.GetRadius()
	// The coefficients are arbitrary, and not aligned with any axis.
	evaluateTestFunctions := func(point mgl64.Vec3) mgl64.Vec2 {
		return mgl64.Vec2{math.Sin(point.Dot(mgl64.Vec3{1.71, 0.93, -1.27})*scale + 0.4), math.Sin(point.Dot(mgl64.Vec3{-0.83, 1.59, 1.37})*scale - 0.7)}
	}
	var gap mgl64.Vec2
	for _, segment := range c {
		from, to := segment[0].Sub(center), segment[1].Sub(center)
		area, gap = area+from.Cross(to).Dot(normal)/2, gap.Add(evaluateTestFunctions(to).Sub(evaluateTestFunctions(from)))
	}
	return math.Abs(area), gap.Len() <= maxRelativeGap
}
