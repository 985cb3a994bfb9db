package topology

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// IsClosed reports whether the triangles of primitives have no boundary: for each directed edge between two positions, there are as
// many edges in the opposite direction. It needs no adjacency: it sums a hash of each edge that changes sign with the direction.
func IsClosed(primitives []*scene.Primitive) bool {
	var sum uint64
	for _, primitive := range primitives {
		g := primitive.GetGeometry()
		if g == nil || primitive.Topology != scene.Triangles {
			continue
		}
		for i := 0; i < g.GetIndexCount(); i += 3 {
			a, b, c := hashCoordinates(g.Positions[g.GetVertexIndex(i)]), hashCoordinates(g.Positions[g.GetVertexIndex(i+1)]), hashCoordinates(g.Positions[g.GetVertexIndex(i+2)])
			sum += hashDirectedEdge(a, b) + hashDirectedEdge(b, c) + hashDirectedEdge(c, a)
		}
	}
	return sum == 0
}

func hashCoordinates(position mgl32.Vec3) (hash uint64) {
	const multiplier = 0x9e3779b97f4a7c15 // 2^64 divided by the golden ratio
	for _, coordinate := range position {
		hash = (hash ^ hash>>32 ^ uint64(math.Float32bits(coordinate+0))) * multiplier // adding 0 converts -0 to +0
	}
	return hash
}

// hashDirectedEdge satisfies hashDirectedEdge(a, b) == -hashDirectedEdge(b, a).
func hashDirectedEdge(from, to uint64) uint64 { return from*(to>>32) - to*(from>>32) }
