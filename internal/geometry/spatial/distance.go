package spatial

import (
	"math"

	"orbitviewer/internal/scene"
)

// DistanceQuery finds distances to the triangles of Tree. Tree must not be empty. Each search starts from the previous
// nearest triangle, so a sequence of nearby points is fastest.
type DistanceQuery struct {
	Tree *Tree

	point           scene.Vector
	squaredDistance float64
	triangle        uint32
}

// MaxRelativeError is the maximum fraction by which FindDistance overestimates a distance. An exact search far from a dense
// surface would visit thousands of triangles that are nearly equidistant.
const MaxRelativeError = 0.002

// FindDistance returns the distance from point to the nearest triangle.
func (q *DistanceQuery) FindDistance(point scene.Vector) float64 {
	q.point, q.squaredDistance = point, math.MaxFloat64
	q.testTriangle(q.triangle)
	q.visitNode(0)
	return math.Sqrt(q.squaredDistance)
}

func (q *DistanceQuery) visitNode(index uint32) {
	const pruningFactor = (1 + MaxRelativeError) * (1 + MaxRelativeError)
	nodes := q.Tree.nodes
	n := &nodes[index]
	if n.triangleCount > 0 {
		for triangle := n.index; triangle < n.index+n.triangleCount; triangle++ {
			q.testTriangle(triangle)
		}
		return
	}
	near, far := index+1, index+n.index
	nearSquaredDistance, farSquaredDistance := q.computeSquaredBoxDistance(&nodes[near]), q.computeSquaredBoxDistance(&nodes[far])
	if farSquaredDistance < nearSquaredDistance {
		near, far, nearSquaredDistance, farSquaredDistance = far, near, farSquaredDistance, nearSquaredDistance
	}
	if nearSquaredDistance*pruningFactor < q.squaredDistance {
		if q.visitNode(near); farSquaredDistance*pruningFactor < q.squaredDistance {
			q.visitNode(far)
		}
	}
}

// computeSquaredBoxDistance returns the squared distance to the bounds of n.
func (q *DistanceQuery) computeSquaredBoxDistance(n *node) float64 {
	computeSquaredGap := func(x float64, low, high float32) float64 {
		if x < float64(low) {
			return (float64(low) - x) * (float64(low) - x)
		} else if x > float64(high) {
			return (x - float64(high)) * (x - float64(high))
		}
		return 0
	}
	low, high := &n.bounds[0], &n.bounds[1]
	return computeSquaredGap(q.point.X, low[0], high[0]) + computeSquaredGap(q.point.Y, low[1], high[1]) + computeSquaredGap(q.point.Z, low[2], high[2])
}

// testTriangle updates q.triangle and q.squaredDistance if the triangle at index is the nearest so far. If q.point projects
// inside the triangle, the distance is measured to its plane, and otherwise to its edges.
func (q *DistanceQuery) testTriangle(index uint32) {
	t := q.Tree.getTriangle(index)
	normal, a, b, c := t.ComputeAreaVector(), t.A.Subtract(q.point), t.B.Subtract(q.point), t.C.Subtract(q.point)
	height, squaredNormalLength := normal.Dot(a), normal.Dot(normal)
	if height*height > q.squaredDistance*squaredNormalLength {
		return
	}
	squaredDistance := math.MaxFloat64
	if a.Cross(b).Dot(normal) <= 0 {
		squaredDistance = computeSquaredSegmentDistance(a, b)
	}
	if b.Cross(c).Dot(normal) <= 0 {
		squaredDistance = min(squaredDistance, computeSquaredSegmentDistance(b, c))
	}
	if c.Cross(a).Dot(normal) <= 0 {
		squaredDistance = min(squaredDistance, computeSquaredSegmentDistance(c, a))
	}
	if squaredDistance == math.MaxFloat64 {
		squaredDistance = height * height / squaredNormalLength
	}
	if squaredDistance < q.squaredDistance {
		q.squaredDistance, q.triangle = squaredDistance, index
	}
}

// computeSquaredSegmentDistance returns the squared distance from the origin to the segment from a to b.
func computeSquaredSegmentDistance(a, b scene.Vector) float64 {
	edge := b.Subtract(a)
	if projection, squaredLength := -a.Dot(edge), edge.Dot(edge); projection >= squaredLength {
		a = b
	} else if projection > 0 {
		a = a.Add(edge.Scale(projection / squaredLength))
	}
	return a.Dot(a)
}
