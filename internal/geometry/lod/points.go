package lod

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

const (
	maxLeafPointCount = 8 << 10
	// pointOverdraw is the mean number of points per pixel at which randomly distributed points cover a surface without visible
	// holes.
	pointOverdraw = 3
)

// buildPointTree replaces the geometry of the point cloud b by a reordered copy, and sets b.Root to its LOD tree. Each leaf is
// a contiguous range of nearby points. The range is shuffled, so that any prefix is a uniform sample, and each simplified level
// is such a prefix. That level's Error is the point radius at which its points cover the surface.
func buildPointTree(ctx context.Context, b *batch.Batch) {
	g := b.Geometry
	keys := make([]batch.SpatialKey, g.GetIndexCount())
	for i := range keys {
		keys[i] = batch.SpatialKey{Position: g.Positions[g.GetVertexIndex(i)], Index: g.GetVertexIndex(i)}
	}
	b.Root = buildPointNode(ctx, keys, 0)
	if ctx.Err() != nil {
		return
	}
	vertexIndices := make([]uint32, len(keys))
	for i, key := range keys {
		vertexIndices[i] = key.Index
	}
	b.Indices, b.Geometry = nil, gatherVertices(g, vertexIndices)
}

// gatherVertices returns non-indexed geometry with the vertices of g at vertexIndices. It drops skin and morph target
// data.
func gatherVertices(g *scene.Geometry, vertexIndices []uint32) *scene.Geometry {
	gathered := &scene.Geometry{
		Positions:  topology.Gather(g.Positions, vertexIndices),
		Normals:    topology.Gather(g.Normals, vertexIndices),
		Tangents:   topology.Gather(g.Tangents, vertexIndices),
		Colors:     topology.Gather(g.Colors, vertexIndices),
		ByteColors: topology.Gather(g.ByteColors, vertexIndices),
		Scalars:    topology.Gather(g.Scalars, vertexIndices),
		SRGBColors: g.SRGBColors,
		Bounds:     g.Bounds,
	}
	for _, uvs := range g.UVs {
		gathered.UVs = append(gathered.UVs, topology.Gather(uvs, vertexIndices))
	}
	return gathered
}

// buildPointNode returns the subtree for the points in keys, which start at firstIndex in the reordered cloud.
func buildPointNode(ctx context.Context, keys []batch.SpatialKey, firstIndex int) (node batch.LODNode) {
	if len(keys) > maxLeafPointCount && ctx.Err() == nil {
		groups := partitionKeys(keys, maxLeafPointCount)
		node.Children = make([]batch.LODNode, len(groups))
		parallel.ForEach(len(groups), func(i int) {
			// Each group is a subslice of keys, so the difference in capacity is its offset.
			node.Children[i] = buildPointNode(ctx, groups[i], firstIndex+cap(keys)-cap(groups[i]))
		})
		node.Sphere = computeEnclosingSphere(node.Children)
		return node
	}
	if ctx.Err() != nil {
		return node
	}
	rand.New(rand.NewPCG(uint64(firstIndex), 0)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	bounds := batch.ComputeKeyBounds(keys, 1)
	node.Sphere = batch.NewBoundingSphere(bounds)
	for pointCount := len(keys); node.Levels == nil || pointCount >= 8; pointCount /= 2 {
		cluster := batch.Cluster{Sphere: node.Sphere, FirstIndex: int32(firstIndex), IndexCount: int32(pointCount), Node: scene.None, ConeSine: 1}
		level := batch.LODLevel{Clusters: []batch.Cluster{cluster}}
		if node.Levels != nil {
			level.Error = computeCoverageRadius(bounds, pointCount)
		}
		node.Levels = append(node.Levels, level)
	}
	return node
}

// computeCoverageRadius returns the radius at which pointCount random points cover a surface that spans bounds.
func computeCoverageRadius(bounds scene.Box, pointCount int) float32 {
	extents, coveragePerPoint := bounds.GetSize(), pointOverdraw/float64(pointCount)
	slices.Sort(extents[:])
	// The second argument of max applies to collinear points, for which the area is 0.
	return float32(max(math.Sqrt(coveragePerPoint*extents[1]*extents[2]), coveragePerPoint*extents[2]) / 2)
}
