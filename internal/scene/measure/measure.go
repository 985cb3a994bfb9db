// Package measure recognises the faces, edges and circles of a triangle mesh around a point, and computes the area of a
// cross-section. Recognition visits a bounded number of triangles, independent of the mesh size.
package measure

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/scene/raycast"
)

const degree = math.Pi / 180

// Feature is a point, a plane, an edge or a circle, in world space.
type Feature struct {
	Point  mgl64.Vec3   `json:"point"`           // a point on the plane, the midpoint of the edge, or the centre of the circle
	Normal mgl64.Vec3   `json:"normal,omitzero"` // normal of the plane or the circle
	Path   []mgl64.Vec3 `json:"path,omitempty"`  // display polyline of the edge or circle; a closed path repeats its first point
	Length float64      `json:"length,omitzero"`
	Radius float64      `json:"radius,omitzero"`
}

// IsClosed reports whether Path is a loop.
func (f *Feature) IsClosed() bool { return len(f.Path) > 2 && f.Path[0] == f.Path[len(f.Path)-1] }

// Translate returns a copy of f translated by offset.
func (f Feature) Translate(offset mgl64.Vec3) Feature {
	path := f.Path
	f.Point, f.Path = f.Point.Add(offset), nil
	for _, point := range path {
		f.Path = append(f.Path, point.Add(offset))
	}
	return f
}

// Location is a point on a triangle of a surface.
type Location struct {
	*raycast.Surface
	Triangle int
	Point    mgl64.Vec3
}

// FindNearestLocation returns the point of the visible triangles that is nearest to point.
func FindNearestLocation(raycaster *raycast.Raycaster, pose *animation.Pose, point mgl64.Vec3) (nearest Location, found bool) {
	minDistance := math.Inf(1)
	isNearer := func(box scene.Box) bool {
		var offset mgl64.Vec3
		for axis, coordinate := range point {
			offset[axis] = max(box.Min[axis]-coordinate, coordinate-box.Max[axis], 0)
		}
		return offset.Len() < minDistance
	}
	raycaster.VisitSurfaces(pose, isNearer, func(surface raycast.Surface) {
		surface.VisitTriangles(isNearer, func(triangle int) {
			corners := surface.GetTriangle(triangle)
			candidate := projectOntoTriangle(point, corners)
			if distance := candidate.Sub(point).Len(); distance < minDistance && computeAreaVector(corners).Len() > 0 {
				nearest, found, minDistance = Location{&surface, triangle, candidate}, true, distance
			}
		})
	})
	return nearest, found
}

// computeAreaVector returns the normal of a triangle, scaled by twice its area.
func computeAreaVector(corners [3]mgl64.Vec3) mgl64.Vec3 {
	return corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
}

func projectOntoSegment(point, from, to mgl64.Vec3) mgl64.Vec3 {
	direction := to.Sub(from)
	if direction.LenSqr() == 0 {
		return from
	}
	return from.Add(direction.Mul(mgl64.Clamp(point.Sub(from).Dot(direction)/direction.LenSqr(), 0, 1)))
}

func computeSegmentDistance(point, from, to mgl64.Vec3) float64 {
	return projectOntoSegment(point, from, to).Sub(point).Len()
}

func projectOntoTriangle(point mgl64.Vec3, corners [3]mgl64.Vec3) mgl64.Vec3 {
	normal, nearest, isInside := computeAreaVector(corners), corners[0], true
	for i, from := range corners {
		to := corners[(i+1)%3]
		isInside = isInside && to.Sub(from).Cross(point.Sub(from)).Dot(normal) > 0
		if candidate := projectOntoSegment(point, from, to); candidate.Sub(point).LenSqr() < nearest.Sub(point).LenSqr() {
			nearest = candidate
		}
	}
	if isInside {
		return point.Sub(normal.Mul(point.Sub(corners[0]).Dot(normal) / normal.LenSqr()))
	}
	return nearest
}

// computeTurningAngle returns the angle in radians by which a path through three points changes direction.
func computeTurningAngle(from, vertex, to mgl64.Vec3) float64 {
	return math.Pi - scene.ComputeAngle(from, vertex, to)*degree
}

func listEdges(triangle int) [3]raycast.Edge {
	return [3]raycast.Edge{{Triangle: triangle, From: 0, To: 1}, {Triangle: triangle, From: 1, To: 2}, {Triangle: triangle, From: 2, To: 0}}
}

func (l Location) getEndpoints(edge raycast.Edge) (from, to mgl64.Vec3) {
	corners := l.GetTriangle(edge.Triangle)
	return corners[edge.From], corners[edge.To]
}

// findTwin returns the same edge in an adjacent triangle, and the bend angle between the two triangles in radians: 0 if
// they are coplanar. Among several adjacent triangles, it selects the smallest angle. The angle does not depend on the
// winding order, and is +Inf at a boundary.
func (l Location) findTwin(edge raycast.Edge) (twin raycast.Edge, bendAngle float64) {
	from, to := l.getEndpoints(edge)
	getSide := func(e raycast.Edge) mgl64.Vec3 {
		return to.Sub(from).Cross(l.GetTriangle(e.Triangle)[e.GetOppositeCorner()].Sub(from))
	}
	side, bendAngle := getSide(edge), math.Inf(1)
	l.VisitTwins(edge, func(candidate raycast.Edge) {
		candidateSide := getSide(candidate)
		if angle := computeTurningAngle(side, mgl64.Vec3{}, candidateSide); angle < bendAngle && candidateSide.Len() > 0 {
			twin, bendAngle = candidate, angle
		}
	})
	return twin, bendAngle
}
