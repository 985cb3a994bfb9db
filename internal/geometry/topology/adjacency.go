package topology

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// rangeSize is the number of vertices or triangles that a loop processes between checks for cancellation.
const rangeSize = 1 << 15

// getPartitionSize returns the partition size that divides count elements among at most four workers. More partitions would
// add overhead: in groupHalfEdges each partition scans all indices, and in FindShells the edges between partitions are
// processed serially.
func getPartitionSize(count int) int { return max(count/min(runtime.GOMAXPROCS(0), 4)+1, rangeSize) }

// Adjacency is the connectivity of the triangle lists of one mesh. It is read-only.
type Adjacency struct {
	Geometries []*scene.Geometry
	Positions  []mgl32.Vec3 // the positions of Geometries, concatenated
	Indices    []uint32     // the indices of Geometries, concatenated; welded vertices share one index
	// Radial maps each half-edge to the next half-edge on the same edge, forming a cycle. The entries of a triangle with a
	// repeated index are NoHalfEdge.
	Radial []HalfEdge
}

// BuildAdjacency connects the triangles that share vertex indices. It then welds the vertices of the remaining open edges
// in two passes: first vertices with equal positions, then vertices within tolerance. A closed surface is therefore never
// welded, even if it has details smaller than tolerance or touches another surface. It reports one unit of progress for
// each triangle.
func BuildAdjacency(task *parallel.Task, geometries []*scene.Geometry, tolerance float64) (*Adjacency, error) {
	a := concatenateGeometries(geometries)
	a.Radial = memory.Allocate[HalfEdge](len(a.Indices))
	if err := a.matchHalfEdges(task, nil); err != nil {
		return nil, err
	}
	hadOpenEdges, err := a.weldOpenEdges(task, 0)
	if err == nil && hadOpenEdges && tolerance > 0 {
		_, err = a.weldOpenEdges(task, tolerance)
	}
	return a, err
}

// concatenateGeometries returns the concatenated positions and indices. It aliases the arrays of a single indexed
// geometry.
func concatenateGeometries(geometries []*scene.Geometry) *Adjacency {
	a := &Adjacency{Geometries: geometries}
	if len(geometries) == 1 && geometries[0].Indices != nil {
		a.Positions, a.Indices = geometries[0].Positions, geometries[0].Indices
		return a
	}
	for _, g := range geometries {
		a.Indices = slices.Grow(a.Indices, g.GetIndexCount())
		for offset := range g.GetIndexCount() {
			a.Indices = append(a.Indices, uint32(len(a.Positions))+g.GetVertexIndex(offset))
		}
		a.Positions = append(a.Positions, g.Positions...)
	}
	return a
}

// matchHalfEdges sets Radial for the edges that have a selected vertex or, if isSelected is nil, for all edges. It groups
// the half-edges by their lower vertex index, and then sorts each group by the higher vertex index.
func (a *Adjacency) matchHalfEdges(task *parallel.Task, isSelected []bool) error {
	heads, err := a.groupHalfEdges(task, isSelected)
	if err != nil {
		return err
	}
	return task.ForEachRange(len(heads), rangeSize, func(firstVertex, endVertex int) {
		keys, halfEdgeCount := make([]uint64, 0, 32), 0
		for _, head := range heads[firstVertex:endVertex] {
			keys = a.linkGroup(head, keys[:0])
			halfEdgeCount += len(keys)
		}
		if isSelected == nil {
			task.AddProgress(halfEdgeCount / 3)
		}
	})
}

// groupHalfEdges returns, for each vertex, the head of a linked list of selected half-edges. A half-edge is in the list of
// its lower vertex index. The lists are in ascending order. Their links are stored in Radial, so they need no memory of
// their own.
func (a *Adjacency) groupHalfEdges(task *parallel.Task, isSelected []bool) ([]HalfEdge, error) {
	heads := memory.Allocate[HalfEdge](len(a.Positions))
	err := task.ForEachRange(len(heads), getPartitionSize(len(heads)), func(firstVertex, endVertex int) {
		a.groupPartition(task, isSelected, uint32(firstVertex), heads[firstVertex:endVertex])
	})
	return heads, cmp.Or(err, task.GetError())
}

// groupPartition builds the lists of groupHalfEdges for the len(heads) vertices starting at firstVertex.
func (a *Adjacency) groupPartition(task *parallel.Task, isSelected []bool, firstVertex uint32, heads []HalfEdge) {
	for vertex := range heads {
		heads[vertex] = NoHalfEdge
	}
	prependHalfEdge := func(h int, start, end uint32) {
		if offset := min(start, end) - firstVertex; offset < uint32(len(heads)) && (isSelected == nil || isSelected[start] || isSelected[end]) {
			a.Radial[h], heads[offset] = heads[offset], HalfEdge(h)
		}
	}
	for h := len(a.Indices) - 3; h >= 0 && (h%(3*rangeSize) != 0 || task.GetError() == nil); h -= 3 {
		if i, j, k := a.Indices[h], a.Indices[h+1], a.Indices[h+2]; i != j && j != k && k != i {
			prependHalfEdge(h+2, k, i)
			prependHalfEdge(h+1, j, k)
			prependHalfEdge(h, i, j)
		} else if i-firstVertex < uint32(len(heads)) {
			a.Radial[h], a.Radial[h+1], a.Radial[h+2] = NoHalfEdge, NoHalfEdge, NoHalfEdge
		}
	}
}

// linkGroup replaces the links of one list of groupHalfEdges with the cycle of each edge. It returns the scratch buffer keys.
func (a *Adjacency) linkGroup(head HalfEdge, keys []uint64) []uint64 {
	for h := head; h != NoHalfEdge; h = a.Radial[h] {
		keys = append(keys, uint64(max(a.Indices[h], a.Indices[h.GetNext()]))<<32|uint64(h))
	}
	slices.Sort(keys)
	for first, i := 0, 0; i < len(keys); i++ {
		if i+1 < len(keys) && keys[i+1]>>32 == keys[i]>>32 {
			a.Radial[uint32(keys[i])] = HalfEdge(keys[i+1])
		} else {
			a.Radial[uint32(keys[i])], first = HalfEdge(keys[first]), i+1
		}
	}
	return keys
}
