package tangent

import (
	"hash/maphash"
	"math"
	"math/bits"
	"sync/atomic"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// vertexKey contains the float32 bit patterns of a vertex's position, normal, UV and tangent. The tangent is zero if
// Geometry.Tangents is nil.
type vertexKey [12]uint32

func newVertexKey(g *scene.Geometry, uvSet int, vertex uint32) (key vertexKey) {
	position, normal, uv := &g.Positions[vertex], &g.Normals[vertex], &g.UVs[uvSet][vertex]
	// Adding 0 converts -0 to +0.
	for i := range 3 {
		key[i], key[3+i] = math.Float32bits(position[i]+0), math.Float32bits(normal[i]+0)
	}
	key[6], key[7] = math.Float32bits(uv[0]+0), math.Float32bits(uv[1]+0)
	if g.Tangents != nil {
		for i, component := range &g.Tangents[vertex] {
			key[8+i] = math.Float32bits(component)
		}
	}
	return key
}

// weldVertices returns, for each vertex, the lowest index of a vertex with the same vertexKey. All workers insert into one
// lock-free hash table. topology.Weld is not used because most keys are distinct here, so its serial merge would dominate
// the time.
func weldVertices(g *scene.Geometry, uvSet int) []uint32 {
	welded, seed := memory.Allocate[uint32](len(g.Positions)), maphash.MakeSeed()
	slots := memory.Allocate[uint32](2 << bits.Len(uint(len(welded)))) // a vertex index plus 1, or 0 if empty
	mask := uint32(len(slots) - 1)
	parallel.ForEachRange(len(welded), rangeSize, func(start, end int) {
		for vertex := start; vertex < end; vertex++ {
			welded[vertex] = uint32(maphash.Comparable(seed, newVertexKey(g, uvSet, uint32(vertex)))) & mask
		}
		for vertex := uint32(start); vertex < uint32(end); vertex++ {
			for slot := &welded[vertex]; ; {
				entry := atomic.LoadUint32(&slots[*slot])
				if entry != 0 && !hasEqualKeys(g, uvSet, entry-1, vertex) {
					*slot = (*slot + 1) & mask
				} else if entry != 0 && entry-1 < vertex || atomic.CompareAndSwapUint32(&slots[*slot], entry, vertex+1) {
					break
				}
			}
		}
	})
	parallel.ForEachRange(len(welded), rangeSize, func(start, end int) {
		for vertex := start; vertex < end; vertex++ {
			welded[vertex] = slots[welded[vertex]] - 1
		}
	})
	return welded
}

func hasEqualKeys(g *scene.Geometry, uvSet int, a, b uint32) bool {
	return g.Positions[a] == g.Positions[b] && newVertexKey(g, uvSet, a) == newVertexKey(g, uvSet, b)
}

// adjacency stores, for each welded vertex, an unordered linked list of its triangle corners. A corner is an offset into
// the index buffer.
type adjacency struct {
	geometry     *scene.Geometry
	welded       []uint32
	heads, links []uint32 // heads is by vertex, links by corner; an entry is the next corner plus 1, or 0 at the end of the list
}

func newAdjacency(g *scene.Geometry, welded []uint32) *adjacency {
	a := &adjacency{g, welded, memory.Allocate[uint32](len(welded)), memory.Allocate[uint32](g.GetIndexCount())}
	parallel.ForEachRange(len(a.links), 4*rangeSize, func(start, end int) {
		for corner := start; corner < end; corner++ {
			a.links[corner] = atomic.SwapUint32(&a.heads[welded[g.GetVertexIndex(corner)]], uint32(corner+1))
		}
	})
	return a
}

// getCornerVertices returns the vertex of a corner, and the next and previous vertices of its triangle.
func getCornerVertices(g *scene.Geometry, corner uint32) (vertex, next, previous uint32) {
	first, i := int(corner/3*3), corner%3
	offsets := [4]int{1, 2, 0, 1}
	return g.GetVertexIndex(int(corner)), g.GetVertexIndex(first + offsets[i]), g.GetVertexIndex(first + offsets[i+1])
}
