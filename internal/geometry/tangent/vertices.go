package tangent

import (
	"context"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// splitVertex is a copy of a vertex with a different tangent.
type splitVertex struct {
	source  uint32
	tangent mgl32.Vec4
}

// splitList contains the vertices that one task duplicates, and the corners that use them.
type splitList struct {
	vertices      []splitVertex
	corners       []splitCorner
	indexByVertex map[splitVertex]uint32
}

type splitCorner struct{ offset, vertexIndex uint32 }

func (l *splitList) addCorner(offset uint32, vertex splitVertex) {
	index, found := l.indexByVertex[vertex]
	if !found {
		if l.indexByVertex == nil {
			l.indexByVertex = map[splitVertex]uint32{}
		}
		index = uint32(len(l.vertices))
		l.indexByVertex[vertex], l.vertices = index, append(l.vertices, vertex)
	}
	l.corners = append(l.corners, splitCorner{offset, index})
}

// applySplits appends the duplicated vertices to g. Non-indexed geometry has no splits, because each of its vertices has
// one corner.
func applySplits(budget topology.MemoryBudget, g *scene.Geometry, splits []splitList) error {
	var sources []uint32
	for _, list := range splits {
		for _, vertex := range list.vertices {
			sources = append(sources, vertex.source)
		}
	}
	if sources == nil {
		return nil
	}
	vertexCount := len(g.Positions)
	if err := budget.Reserve(4*int64(len(g.Indices)), budgetPurpose); err != nil {
		return err
	}
	if err := copyVertices(budget, g, vertexCount, sources); err != nil {
		return err
	}
	g.Indices = cloneInParallel(g.Indices, 0)
	for _, list := range splits {
		for i, vertex := range list.vertices {
			g.Tangents[vertexCount+i] = vertex.tangent
		}
		for _, corner := range list.corners {
			g.Indices[corner.offset] = uint32(vertexCount) + corner.vertexIndex
		}
		vertexCount += len(list.vertices)
	}
	return nil
}

// removeUnusedVertices removes the vertices that the indices of g do not reference, and renumbers the indices.
func removeUnusedVertices(ctx context.Context, budget topology.MemoryBudget, g *scene.Geometry) error {
	if err := budget.Reserve(4*int64(len(g.Indices)), budgetPurpose); err != nil {
		return err
	}
	indices := make([]uint32, len(g.Indices))
	keys, err := topology.Weld(ctx, budget, indices, func(i int) topology.VertexKey { return topology.VertexKey{g.Indices[i]} })
	if err != nil {
		return err
	}
	sources := make([]uint32, len(keys))
	for i, key := range keys {
		sources[i] = key[0]
	}
	g.Indices = indices
	return copyVertices(budget, g, 0, sources)
}

// copyVertices replaces each attribute of g with a new slice: its first prefixCount elements, then the elements at the
// indices in sources.
func copyVertices(budget topology.MemoryBudget, g *scene.Geometry, prefixCount int, sources []uint32) error {
	attributes, vertexBytes := listAttributes(g), 0
	for _, a := range attributes {
		vertexBytes += a.elementBytes
	}
	if err := budget.Reserve(int64(vertexBytes)*int64(prefixCount+len(sources)), budgetPurpose); err != nil {
		return err
	}
	parallel.ForEach(len(attributes), func(i int) { attributes[i].copyElements(prefixCount, sources) })
	return nil
}

// attribute refers to one per-vertex slice of a geometry, of any element type.
type attribute struct {
	address      uintptr // identifies the slice; 0 if it is nil
	elementBytes int
	copyElements func(prefixCount int, sources []uint32)
}

// listAttributes returns every per-vertex slice of g. It first clones the outer slices of UVs, Joints, Weights and
// MorphTargets, because another geometry may alias them.
func listAttributes(g *scene.Geometry) []attribute {
	attributes := []attribute{
		newAttribute(&g.Positions), newAttribute(&g.Normals), newAttribute(&g.Tangents), newAttribute(&g.Colors), newAttribute(&g.ByteColors),
	}
	attributes = appendSets(appendSets(appendSets(attributes, &g.UVs), &g.Joints), &g.Weights)
	g.MorphTargets = slices.Clone(g.MorphTargets)
	for i := range g.MorphTargets {
		t := &g.MorphTargets[i]
		attributes = append(appendSets(attributes, &t.UVs), newAttribute(&t.Positions), newAttribute(&t.Normals), newAttribute(&t.Tangents), newAttribute(&t.Colors))
	}
	return attributes
}

func appendSets[T any](attributes []attribute, sets *[][]T) []attribute {
	*sets = slices.Clone(*sets)
	for i := range *sets {
		attributes = append(attributes, newAttribute(&(*sets)[i]))
	}
	return attributes
}

func newAttribute[T any](values *[]T) attribute {
	if len(*values) == 0 {
		return attribute{copyElements: func(int, []uint32) {}}
	}
	first := &(*values)[0]
	return attribute{uintptr(unsafe.Pointer(first)), int(unsafe.Sizeof(*first)), func(prefixCount int, sources []uint32) {
		copied := cloneInParallel((*values)[:prefixCount], len(sources))
		for i, source := range sources {
			copied[prefixCount+i] = (*values)[source]
		}
		*values = copied
	}}
}

// cloneInParallel returns a copy of values followed by extraCount zero elements.
func cloneInParallel[T any](values []T, extraCount int) []T {
	cloned := memory.Allocate[T](len(values) + extraCount)
	parallel.ForEachRange(len(values), 64*rangeSize, func(start, end int) { copy(cloned[start:], values[start:end]) })
	return cloned
}
