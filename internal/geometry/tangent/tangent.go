// Package tangent generates MikkTSpace tangents (Mikkelsen, Simulation of Wrinkled Surfaces Revisited, 2008). Normal maps
// are baked in this tangent space, and glTF specifies it for a primitive without tangents.
//
// Vertices with equal position, normal and UV are welded. The triangles around a welded vertex are divided into groups.
// Within a group, the triangles are connected by edges and have the same UV orientation. The tangent of a group is the
// angle-weighted mean of its triangles' tangents, each projected onto the plane perpendicular to the normal. A vertex that
// is used by several groups is duplicated.
package tangent

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

const (
	rangeSize = 4096 // vertices or indices per parallel task

	tangentBytes          = 16
	scratchBytesPerVertex = 24 // hash slots, welded index and list head
	scratchBytesPerIndex  = 4
	budgetPurpose         = "tangents"
)

// Generate returns a copy of source with tangents for mapping. source must be a triangle list with normals and the UV set
// mapping.UVSet. source is not modified, and the result aliases its slices unless vertices are duplicated or removed.
func Generate(ctx context.Context, budget topology.MemoryBudget, source *scene.Geometry, mapping Mapping) (*scene.Geometry, error) {
	if indexCount := source.GetIndexCount(); indexCount > math.MaxInt32 {
		return nil, fmt.Errorf("index count %d exceeds the limit of %d", indexCount, math.MaxInt32)
	}
	g := new(*source)
	g.MorphTargets, g.SourceVertexCount = slices.Clone(g.MorphTargets), len(source.Positions)
	// Many primitives may each use a small part of one vertex buffer, so unused vertices are removed first. The check is
	// skipped at 4 or more indices per vertex, which is typical of a mesh that uses its whole buffer: a closed mesh has 6.
	if g.GetIndexCount() < 4*len(g.Positions) && !g.UsesAllVertices() {
		if err := removeUnusedVertices(ctx, budget, g); err != nil {
			return nil, err
		}
	}
	vertexCount := int64(len(g.Positions))
	scratchBytes := scratchBytesPerVertex*vertexCount + scratchBytesPerIndex*int64(g.GetIndexCount())
	if err := budget.Reserve(scratchBytes+tangentBytes*vertexCount, budgetPurpose); err != nil {
		return nil, err
	}
	defer budget.Release(scratchBytes)
	splits, err := computeTangents(ctx, g, mapping)
	if err != nil {
		return nil, err
	}
	if err := applySplits(budget, g, splits); err != nil {
		return nil, err
	}
	if err := computeMorphTangents(ctx, budget, g, mapping); err != nil {
		return nil, err
	}
	return g, nil
}

// computeTangents sets g.Tangents, and returns the corners that need a tangent different from their vertex's.
func computeTangents(ctx context.Context, g *scene.Geometry, mapping Mapping) ([]splitList, error) {
	adjacency := newAdjacency(g, weldVertices(g, mapping.UVSet))
	g.Tangents = memory.Allocate[mgl32.Vec4](len(g.Positions))
	splits := make([]splitList, (len(g.Positions)+rangeSize-1)/rangeSize)
	return splits, parallel.TryEachWithScratch(ctx, len(splits), func(i int, f *fan) error {
		for vertex := i * rangeSize; vertex < min((i+1)*rangeSize, len(g.Positions)); vertex++ {
			if f.collectCorners(adjacency, mapping, vertex); len(f.corners) > 0 {
				f.buildGroups()
				f.assignTangents(g, &splits[i])
			}
		}
		splits[i].indexByVertex = nil
		return nil
	})
}
