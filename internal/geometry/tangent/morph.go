package tangent

import (
	"context"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

const (
	morphBytesPerVertex        = 12 + 16 // a displacement, and its copy on the GPU
	morphScratchBytesPerVertex = 48
)

// morphScratch contains the per-vertex buffers that a worker reuses between morph targets.
type morphScratch struct {
	positions []mgl32.Vec3
	uvs       []mgl32.Vec2
	isMoved   []bool // the target displaces the vertex
	isDirty   []bool // per group: the target displaces one of its triangles
	sums      []scene.Vector
}

// computeMorphTangents sets the Tangents of each morph target to the difference between the tangents of the morphed surface
// and g.Tangents (glTF 2.0, section 3.7.2.2). It reuses the vertex groups and the handedness of the base mesh.
func computeMorphTangents(ctx context.Context, budget topology.MemoryBudget, g *scene.Geometry, mapping Mapping) error {
	if len(g.MorphTargets) == 0 {
		return nil
	}
	vertexCount := int64(len(g.Positions))
	scratchBytes := morphScratchBytesPerVertex * vertexCount * int64(min(len(g.MorphTargets), runtime.GOMAXPROCS(0)))
	if err := budget.Reserve(scratchBytes+morphBytesPerVertex*vertexCount*int64(len(g.MorphTargets)), budgetPurpose); err != nil {
		return err
	}
	defer budget.Release(scratchBytes)
	groups := weldVertices(g, mapping.UVSet)
	return parallel.TryEachWithScratch(ctx, len(g.MorphTargets), func(i int, s *morphScratch) error {
		if target := &g.MorphTargets[i]; s.applyTarget(g, target, mapping.UVSet) {
			target.Tangents = s.computeDisplacements(g, target, mapping, groups)
		}
		return nil
	})
}

// applyTarget computes the morphed positions and UVs, and reports whether target displaces any vertex.
func (s *morphScratch) applyTarget(g *scene.Geometry, target *scene.MorphTarget, uvSet int) bool {
	if vertexCount := len(g.Positions); s.sums == nil {
		s.isMoved, s.isDirty, s.sums = make([]bool, vertexCount), make([]bool, vertexCount), make([]scene.Vector, vertexCount)
	}
	s.positions, s.uvs = append(s.positions[:0], g.Positions...), append(s.uvs[:0], g.UVs[uvSet]...)
	clear(s.isMoved)
	for vertex, displacement := range target.Positions {
		if displacement != (mgl32.Vec3{}) {
			s.positions[vertex], s.isMoved[vertex] = s.positions[vertex].Add(displacement), true
		}
	}
	for vertex, displacement := range target.Normals {
		s.isMoved[vertex] = s.isMoved[vertex] || displacement != mgl32.Vec3{}
	}
	if uvSet < len(target.UVs) {
		for vertex, displacement := range target.UVs[uvSet] {
			s.uvs[vertex], s.isMoved[vertex] = s.uvs[vertex].Add(displacement), s.isMoved[vertex] || displacement != mgl32.Vec2{}
		}
	}
	return slices.Contains(s.isMoved, true)
}

// computeDisplacements returns the tangent displacement of each vertex. It evaluates only the groups that share a triangle
// with a displaced vertex, because most targets move few vertices.
func (s *morphScratch) computeDisplacements(g *scene.Geometry, target *scene.MorphTarget, mapping Mapping, groups []uint32) []mgl32.Vec3 {
	clear(s.isDirty)
	clear(s.sums)
	indexCount := g.GetIndexCount()
	for first := 0; first < indexCount; first += 3 {
		if a, b, c := g.GetVertexIndex(first), g.GetVertexIndex(first+1), g.GetVertexIndex(first+2); s.isMoved[a] || s.isMoved[b] || s.isMoved[c] {
			s.isDirty[groups[a]], s.isDirty[groups[b]], s.isDirty[groups[c]] = true, true, true
		}
	}
	for corner := range indexCount {
		if group := groups[g.GetVertexIndex(corner)]; s.isDirty[group] {
			vertex, next, previous := getCornerVertices(g, uint32(corner))
			normal := scene.NewVector(&g.Normals[vertex])
			if target.Normals != nil {
				normal = normal.Add(scene.NewVector(&target.Normals[vertex]))
			}
			toNext, toPrevious := newEdge(s.positions, s.uvs, vertex, next), newEdge(s.positions, s.uvs, vertex, previous)
			contribution, _ := computeContribution(&mapping, normalizeOrZero(normal), &toNext, &toPrevious)
			s.sums[group] = s.sums[group].Add(contribution)
		}
	}
	displacements := make([]mgl32.Vec3, len(groups))
	for vertex, group := range groups {
		if tangent := normalizeOrZero(s.sums[group]); tangent != (scene.Vector{}) {
			displacements[vertex] = scene.ToFloat32(tangent.ToVec3()).Sub(g.Tangents[vertex].Vec3())
		}
	}
	return displacements
}
