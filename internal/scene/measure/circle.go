package measure

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene/raycast"
)

// FindCircle returns a circular cross-section if l is on a cylinder, and otherwise the nearest circular edge within
// maxDistance. For a cylinder it prefers the end circle on the side of viewPoint. The centres of all holes through a face
// then lie in the plane of that face. The vertices of a tessellated circle lie on the exact circle, so the radius does not
// depend on the vertex count.
func (l Location) FindCircle(maxDistance float64, viewPoint mgl64.Vec3) (circle Feature, found bool) {
	circle, isCylinder := l.fitCylinder()
	if !isCylinder {
		return l.findCircularEdge(maxDistance)
	}
	l.Point = l.Point.Add(circle.Normal.Mul(viewPoint.Sub(l.Point).Dot(circle.Normal)))
	rim, hasRim := l.findCircularEdge(math.Inf(1))
	if offset := rim.Point.Sub(circle.Point).Cross(circle.Normal).Len(); hasRim && offset < 0.01*circle.Radius && math.Abs(rim.Length/circle.Length-1) < 0.01 {
		return rim, true
	}
	return circle, true
}

func (l Location) findCircularEdge(maxDistance float64) (circle Feature, found bool) {
	const maxCandidateCount = 8
	candidateCount := 0
	for crease := range l.iterateCreases(maxDistance) {
		line := l.buildCreasePolyline(crease)
		circle, found = line.fitArc(maxSegmentTurn)
		if candidateCount++; found || candidateCount == maxCandidateCount {
			break
		}
	}
	return circle, found
}

// fitCylinder returns the circular cross-section of the cylinder at l. The axis direction comes from the border edges of
// the flat facet at l: it is the longest edge with a bend angle of at most maxSegmentTurn.
func (l Location) fitCylinder() (circle Feature, found bool) {
	const maxFacetTriangleCount = 128
	var axis mgl64.Vec3
	_, border := l.collectCoplanarFace(maxFacetTriangleCount)
	for _, edge := range border {
		if from, to := l.getEndpoints(edge.Edge); edge.bendAngle <= maxSegmentTurn && to.Sub(from).LenSqr() > axis.LenSqr() {
			axis = to.Sub(from)
		}
	}
	if axis.Len() == 0 {
		return circle, false
	}
	// Move the plane 3% towards the triangle's centroid, so that it intersects the triangle even if l is on an edge.
	corners := l.GetTriangle(l.Triangle)
	origin := l.Point.Mul(0.97).Add(corners[0].Add(corners[1]).Add(corners[2]).Mul(0.01))
	plane := Plane{Normal: axis.Normalize(), Offset: axis.Normalize().Dot(origin)}
	var points []mgl64.Vec3
	isClosed := false
	for _, edge := range listEdges(l.Triangle) {
		if !isClosed && plane.isAbove(corners[edge.From]) != plane.isAbove(corners[edge.To]) {
			var halfPoints []mgl64.Vec3
			slices.Reverse(points)
			halfPoints, isClosed = l.traceSection(edge, plane)
			points = append(points, halfPoints...)
		}
	}
	if len(points) < minArcPointCount {
		return circle, false
	}
	line := newPolyline(points, isClosed, origin, l.GetTolerance())
	return line.fitArc(maxSegmentTurn)
}

// traceSection returns the points of the surface's intersection with plane, starting at edge. It stops at a bend angle
// above maxSegmentTurn, or at a triangle that is not parallel to plane.Normal. It also stops on returning to l.Triangle,
// and then sets isClosed.
func (l Location) traceSection(edge raycast.Edge, plane Plane) (points []mgl64.Vec3, isClosed bool) {
	for range maxTraceStepCount {
		points = append(points, plane.intersectSegment(l.getEndpoints(edge)))
		twin, bendAngle := l.findTwin(edge)
		corners := l.GetTriangle(twin.Triangle)
		if bendAngle > maxSegmentTurn || math.Abs(computeAreaVector(corners).Normalize().Dot(plane.Normal)) > maxCoplanarAngle {
			break
		}
		if twin.Triangle == l.Triangle {
			return points, true
		}
		if edge = twin; plane.isAbove(corners[twin.GetOppositeCorner()]) == plane.isAbove(corners[twin.From]) {
			edge.From = twin.GetOppositeCorner()
		} else {
			edge.To = twin.GetOppositeCorner()
		}
	}
	return points, false
}
