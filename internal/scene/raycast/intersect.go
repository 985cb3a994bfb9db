package raycast

import "github.com/go-gl/mathgl/mgl64"

// All coordinates in this file are in ray space, in which the ray is the +z axis.

// intersectTriangle returns the barycentric weights of the intersection with the z axis. It is watertight:
// the edge functions of adjacent triangles are exact negatives on their common edge (Woop et al., 2013).
func intersectTriangle(vertices *[3]mgl64.Vec3) (weights mgl64.Vec3, isClockwise, isHit bool) {
	u, v, w := evaluateEdge(&vertices[1], &vertices[2]), evaluateEdge(&vertices[2], &vertices[0]), evaluateEdge(&vertices[0], &vertices[1])
	area := u + v + w
	if area == 0 || (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return weights, false, false
	}
	return mgl64.Vec3{u / area, v / area, w / area}, area > 0, true
}

// evaluateEdge returns the 2D edge function. The explicit conversions prevent a fused multiply-add, which is not antisymmetric.
func evaluateEdge(a, b *mgl64.Vec3) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }

// isWithinRadius reports whether p is within Filter.Radius pixels of the ray.
func (q *rayQuery) isWithinRadius(p mgl64.Vec3) bool {
	radius := q.filter.Radius * q.getPixelSize(p[2])
	return p.Vec2().LenSqr() <= radius*radius
}

// intersectLine clips the segment from a to b, and returns the weights of its point nearest to the ray in screen space.
func (q *rayQuery) intersectLine(a, b mgl64.Vec3) (weights mgl64.Vec3, isHit bool) {
	from, to := clipInterval(0, 1, q.evaluateSection(a), q.evaluateSection(b))
	if q.ray.Spread > 0 {
		near := q.ray.Near + 1e-9*max(a[2], b[2], 0) // the projection is undefined at depth 0
		from, to = clipInterval(from, to, near-a[2], near-b[2])
	}
	if from > to {
		return weights, false
	}
	interpolate := func(t float64) mgl64.Vec3 { return a.Add(b.Sub(a).Mul(t)) }
	start, end := interpolate(from), interpolate(to)
	startPixelSize, endPixelSize := q.getPixelSize(start[2]), q.getPixelSize(end[2])
	origin := start.Vec2().Mul(1 / startPixelSize)
	direction := end.Vec2().Mul(1 / endPixelSize).Sub(origin)
	screenT := 0.0
	if direction.LenSqr() > 1e-12 {
		screenT = mgl64.Clamp(-origin.Dot(direction)/direction.LenSqr(), 0, 1)
	} else if end[2] < start[2] {
		screenT = 1
	}
	t := from + (to-from)*screenT*startPixelSize/(screenT*startPixelSize+(1-screenT)*endPixelSize)
	return mgl64.Vec3{1 - t, t}, q.isWithinRadius(interpolate(t))
}

// clipInterval restricts the parameter interval [from, to] to where a linear function is not positive.
// The function is startValue at 0 and endValue at 1. The result is empty if from > to.
func clipInterval(from, to, startValue, endValue float64) (float64, float64) {
	switch {
	case startValue > 0 && endValue > 0:
		return 1, 0
	case startValue > 0:
		from = max(from, startValue/(startValue-endValue))
	case endValue > 0:
		to = min(to, startValue/(startValue-endValue))
	}
	return from, to
}
