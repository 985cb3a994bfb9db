package topology

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

const maxLeafVertexCount = 8

// box2D is a minimum and a maximum point.
type box2D [2]mgl64.Vec2

// pointTree is an implicit k-d tree. The children of node i are 2i+1 and 2i+2, which contain the two halves of its vertices.
type pointTree struct {
	vertices []int32
	boxes    []box2D // per inner node
}

// buildNodes builds the tree by reordering p.vertices, which are indices into points.
func (p *pointTree) buildNodes(points []mgl64.Vec2) {
	nodeCount := 1 << bits.Len(uint(len(p.vertices)/maxLeafVertexCount))
	p.boxes = slices.Grow(p.boxes[:0], nodeCount)[:nodeCount]
	p.buildNode(points, 0, p.vertices)
}

func (p *pointTree) buildNode(points []mgl64.Vec2, nodeIndex int, vertices []int32) {
	if len(vertices) <= maxLeafVertexCount {
		return
	}
	box := box2D{points[vertices[0]], points[vertices[0]]}
	for _, i := range vertices {
		for axis, value := range points[i] {
			box[0][axis], box[1][axis] = min(box[0][axis], value), max(box[1][axis], value)
		}
	}
	p.boxes[nodeIndex] = box
	axis := 0
	if size := box[1].Sub(box[0]); size[1] > size[0] {
		axis = 1
	}
	slices.SortFunc(vertices, func(a, b int32) int { return cmp.Compare(points[a][axis], points[b][axis]) })
	p.buildNode(points, 2*nodeIndex+1, vertices[:len(vertices)/2])
	p.buildNode(points, 2*nodeIndex+2, vertices[len(vertices)/2:])
}

// triangle2D is a triangle with counter-clockwise winding. Points on its edges count as inside.
type triangle2D [3]mgl64.Vec2

func (t *triangle2D) containsPoint(p *mgl64.Vec2) bool {
	return computeSignedArea(&t[2], &t[0], p) >= 0 && computeSignedArea(&t[0], &t[1], p) >= 0 && computeSignedArea(&t[1], &t[2], p) >= 0
}

// intersectsBox reports whether the triangle intersects box, by the separating axis test.
func (t *triangle2D) intersectsBox(box *box2D) bool {
	for axis := range 2 {
		if max(t[0][axis], t[1][axis], t[2][axis]) < box[0][axis] || min(t[0][axis], t[1][axis], t[2][axis]) > box[1][axis] {
			return false
		}
	}
	for i := range t {
		start, end, innermost := &t[i], &t[(i+1)%3], box[0]
		if end[1] < start[1] {
			innermost[0] = box[1][0]
		}
		if end[0] > start[0] {
			innermost[1] = box[1][1]
		}
		if computeSignedArea(start, end, &innermost) < 0 {
			return false
		}
	}
	return true
}
