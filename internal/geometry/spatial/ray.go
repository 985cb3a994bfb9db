package spatial

import (
	"math"

	"orbitviewer/internal/scene"
)

// Hit is the intersection of a ray with a triangle, from either side.
type Hit struct {
	Distance float64
	Normal   scene.Vector // unit face normal; the triangle is counter-clockwise around it
}

type rayQuery struct {
	*Tree
	origin, direction     scene.Vector
	minDistance, distance float64
	triangle              uint32

	// The ray and the nearest hit distance in float32, for the box test.
	slabs       [3]slab
	maxDistance float32
}

// slab contains the ray's parameters along one axis, for the slab method of ray-box intersection.
type slab struct {
	inverseDirection        float32
	enterOrigin, exitOrigin float32 // the origin offset by a margin, so that a ray between two adjacent boxes cannot miss both
	enterSide               uint8   // index into node.bounds of the side through which the ray enters
}

func newSlab(origin, direction, margin float64) slab {
	// A finite inverse avoids the NaN of 0 times infinity for a ray in the plane of a box's side.
	inverse := 1 / math.Copysign(max(math.Abs(direction), 1e-20), direction)
	margin = math.Copysign(margin+2e-7*math.Abs(origin), direction) // 2e-7 covers the rounding of origin to float32
	s := slab{float32(inverse), float32(origin + margin), float32(origin - margin), 0}
	if inverse < 0 {
		s.enterSide = 1
	}
	return s
}

// CastRay returns the nearest hit beyond minDistance. direction is a unit vector.
func (t *Tree) CastRay(origin, direction scene.Vector, minDistance float64) (hit Hit, found bool) {
	q := rayQuery{Tree: t, origin: origin, direction: direction, minDistance: minDistance, distance: math.MaxFloat64, maxDistance: math.MaxFloat32}
	q.slabs = [3]slab{newSlab(origin.X, direction.X, minDistance), newSlab(origin.Y, direction.Y, minDistance), newSlab(origin.Z, direction.Z, minDistance)}
	if !t.IsEmpty() {
		q.visitNode(0)
	}
	if q.distance == math.MaxFloat64 {
		return Hit{}, false
	}
	return Hit{q.distance, t.getTriangle(q.triangle).ComputeAreaVector().Normalize()}, true
}

func (q *rayQuery) visitNode(index uint32) {
	for q.nodes[index].triangleCount == 0 {
		near, far := index+1, index+q.nodes[index].index
		nearDistance, farDistance := q.intersectBox(&q.nodes[near]), q.intersectBox(&q.nodes[far])
		if farDistance < nearDistance {
			near, far, nearDistance, farDistance = far, near, farDistance, nearDistance
		}
		if index = near; nearDistance >= q.maxDistance {
			return
		} else if farDistance < q.maxDistance {
			if q.visitNode(near); farDistance >= q.maxDistance {
				return
			}
			index = far
		}
	}
	for n, i := &q.nodes[index], uint32(0); i < n.triangleCount; i++ {
		q.intersectTriangle(n.index + i)
	}
}

// intersectBox returns the distance at which the ray enters n, or math.MaxFloat32 if the ray misses n.
func (q *rayQuery) intersectBox(n *node) float32 {
	enterX, exitX := q.slabs[0].intersectNode(n, 0)
	enterY, exitY := q.slabs[1].intersectNode(n, 1)
	enterZ, exitZ := q.slabs[2].intersectNode(n, 2)
	// As int32 bit patterns, non-negative floats preserve their order and negative floats compare below them. An integer
	// minimum needs neither a branch nor a test for NaN.
	enter := max(enterX, enterY, enterZ, 0)
	if enter > min(exitX, exitY, exitZ) {
		return math.MaxFloat32
	}
	return math.Float32frombits(uint32(enter))
}

// intersectNode returns the float32 bit patterns of the distances at which the ray enters and leaves n along axis.
func (s *slab) intersectNode(n *node, axis int) (enter, exit int32) {
	side := s.enterSide & 1
	return int32(math.Float32bits((n.bounds[side][axis] - s.enterOrigin) * s.inverseDirection)),
		int32(math.Float32bits((n.bounds[side^1][axis] - s.exitOrigin) * s.inverseDirection))
}

// intersectTriangle intersects the ray with the triangle at index (Möller and Trumbore, 1997), and records the hit if it is
// the nearest so far. The tolerance closes the gaps that rounding leaves along edges.
func (q *rayQuery) intersectTriangle(index uint32) {
	const tolerance = 1e-7
	t := q.getTriangle(index)
	edge1, edge2, offset := t.B.Subtract(t.A), t.C.Subtract(t.A), q.origin.Subtract(t.A)
	p := q.direction.Cross(edge2)
	scale := 1 / edge1.Dot(p)
	u := offset.Dot(p) * scale
	if !(u >= -tolerance && u <= 1+tolerance) {
		return
	}
	r := offset.Cross(edge1)
	if v, distance := q.direction.Dot(r)*scale, edge2.Dot(r)*scale; v >= -tolerance && u+v <= 1+tolerance && distance > q.minDistance && distance < q.distance {
		q.distance, q.maxDistance, q.triangle = distance, float32(distance), index
	}
}
