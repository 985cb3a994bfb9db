// Package lod builds levels of detail (LODs) for batches: LOD trees of meshes and point clouds, LOD radii of Gaussian splats,
// and coarse proxy meshes to draw while a tree is built. The trees use meshoptimizer to simplify and cluster triangles.
package lod

import (
	"context"
	"slices"
	"sync"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
)

// maxLeafTriangleCount is the maximum triangle count of a leaf of the LOD tree. The simplifier cannot remove a leaf's border
// vertices, so a leaf must be large enough that they are a small fraction of its vertices.
const maxLeafTriangleCount = 32 << 10

// BuildLODTree returns a copy of b at StageLOD, with simplified levels. Large levels are split into clusters: index ranges that
// are culled individually. BuildLODTree is slow, so call it on a background goroutine. It returns nil if the topology or size of b
// rules out simplification, or if ctx is cancelled.
func BuildLODTree(ctx context.Context, b *batch.Batch) *batch.Batch {
	result := *b
	result.Stage = batch.StageLOD
	switch {
	case b.Primitive.Topology == scene.Points && len(b.Geometry.Positions) > maxLeafPointCount && !b.IsDeformable() && !b.IsMerged():
		buildPointTree(ctx, &result)
	case b.Primitive.Topology == scene.Triangles && b.Geometry.GetIndexCount() > 3*minTriangleCount:
		// The capacity is an estimate: all levels together have about 8/5 of the full-detail indices.
		t := treeBuilder{ctx: ctx, batch: b, indices: make([]uint32, 0, b.Geometry.GetIndexCount()*8/5)}
		result.Root = t.buildRoot()
		result.Indices = t.indices
	default:
		return nil
	}
	if ctx.Err() != nil {
		return nil
	}
	return &result
}

// treeBuilder builds the LOD tree of a triangle batch.
type treeBuilder struct {
	ctx   context.Context
	batch *batch.Batch

	mutex   sync.Mutex
	indices []uint32 // index buffer of all levels; guarded by mutex
}

func (t *treeBuilder) buildRoot() batch.LODNode {
	b := t.batch
	if b.IsMerged() {
		clusters := b.Root.Levels[0].Clusters
		chains := make([]lodChain, len(clusters))
		for i, cluster := range clusters {
			chains[i] = t.buildChain(lodLevel{indices: b.Indices[cluster.FirstIndex:][:cluster.IndexCount]}, true)
		}
		return batch.LODNode{Sphere: b.Root.Sphere, Levels: t.buildMergedLevels(clusters, chains)}
	}
	keys := make([]batch.SpatialKey, b.Geometry.GetIndexCount()/3)
	parallel.ForEachRange(len(keys), maxLeafTriangleCount, func(start, end int) {
		for i := start; i < end; i++ {
			p, firstIndex := b.Geometry.Positions, int32(3*i)
			// The vertex sum is 3 * centroid. The constant factor does not affect the partition.
			sum := p[b.GetVertexIndex(firstIndex)].Add(p[b.GetVertexIndex(firstIndex+1)]).Add(p[b.GetVertexIndex(firstIndex+2)])
			keys[i] = batch.SpatialKey{Position: sum, Index: uint32(i)}
		}
	})
	root, _ := t.buildNode(keys, true)
	return root
}

// buildNode returns the subtree for the triangles in keys. It also returns the subtree's coarsest level, with indices into
// the batch's vertices.
func (t *treeBuilder) buildNode(keys []batch.SpatialKey, isWholeMesh bool) (batch.LODNode, lodLevel) {
	var node batch.LODNode
	var finest lodLevel
	if t.ctx.Err() != nil {
		return node, finest
	}
	if len(keys) <= maxLeafTriangleCount {
		finest.indices = make([]uint32, 0, 3*len(keys))
		for _, key := range keys {
			firstIndex := int32(3 * key.Index)
			finest.indices = append(finest.indices, t.batch.GetVertexIndex(firstIndex), t.batch.GetVertexIndex(firstIndex+1), t.batch.GetVertexIndex(firstIndex+2))
		}
		node.Sphere = batch.NewCluster(t.batch.Geometry.Positions, finest.indices, 0, false).Sphere
	} else {
		groups := partitionKeys(keys, maxLeafTriangleCount)
		coarsest := make([]lodLevel, len(groups))
		node.Children = make([]batch.LODNode, len(groups))
		parallel.ForEach(len(groups), func(i int) { node.Children[i], coarsest[i] = t.buildNode(groups[i], false) })
		if t.ctx.Err() != nil {
			return node, finest
		}
		for _, child := range coarsest {
			finest = lodLevel{append(finest.indices, child.indices...), max(finest.error, child.error)}
		}
		node.Sphere = computeEnclosingSphere(node.Children)
	}
	chain := t.buildChain(finest, isWholeMesh)
	levels := chain.levels
	if node.Children != nil {
		levels = levels[1:] // levels[0] duplicates the children's coarsest levels, which the children already store
	}
	for _, level := range levels {
		node.Levels = append(node.Levels, t.emitLevel(&chain, level))
	}
	last := chain.levels[len(chain.levels)-1]
	return node, lodLevel{chain.toBatchIndices(last.indices), last.error}
}

// computeEnclosingSphere returns a sphere that contains the bounding spheres of nodes.
func computeEnclosingSphere(nodes []batch.LODNode) batch.Sphere {
	box := scene.NewEmptyBox()
	for i := range nodes {
		box = box.Extend(scene.ToFloat64(nodes[i].Center))
	}
	sphere := batch.NewBoundingSphere(box)
	sphere.Radius = 0
	for i := range nodes {
		sphere.Radius = max(sphere.Radius, nodes[i].Center.Sub(sphere.Center).Len()+nodes[i].Radius)
	}
	return sphere
}

// appendIndices appends indices to the output index buffer, and returns the offset of the first appended index.
func (t *treeBuilder) appendIndices(indices []uint32) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.indices = append(t.indices, indices...)
	return len(t.indices) - len(indices)
}

// emitLevel appends sourceLevel, one of chain.levels, to the output index buffer, and returns it as a batch.LODLevel. It splits
// the level into clusters unless the level is small or the batch is deformable.
func (t *treeBuilder) emitLevel(chain *lodChain, sourceLevel lodLevel) batch.LODLevel {
	indices, indexCounts := sourceLevel.indices, []int{len(sourceLevel.indices)}
	isClustered := len(indices) >= batch.MinClusteredIndexCount && !t.batch.IsDeformable()
	if isClustered {
		indices = slices.Clone(indices)
		indexCounts = buildMeshlets(indices, chain.positions)
	}
	level := batch.LODLevel{Error: sourceLevel.error, Clusters: make([]batch.Cluster, len(indexCounts))}
	firstIndex := t.appendIndices(chain.toBatchIndices(indices))
	for i, indexCount := range indexCounts {
		level.Clusters[i] = batch.NewCluster(chain.positions, indices[:indexCount], firstIndex, isClustered)
		indices, firstIndex = indices[indexCount:], firstIndex+indexCount
	}
	return level
}

// buildMergedLevels builds the levels of a merged batch, in which each cluster is one whole mesh; chains[i] contains the levels
// of clusters[i]. Each distinct error in chains is a threshold, and defines a candidate level in which every cluster uses its
// coarsest level whose error is at most the threshold. The first level of the result is always at full detail. A later
// candidate is kept if its index count is at most 3/5 of the previous level's count. The last candidate is kept if it reduces
// the index count at all.
func (t *treeBuilder) buildMergedLevels(clusters []batch.Cluster, chains []lodChain) (levels []batch.LODLevel) {
	var thresholds []float32
	for _, chain := range chains {
		for _, level := range chain.levels {
			thresholds = append(thresholds, level.error)
		}
	}
	slices.Sort(thresholds)
	thresholds = slices.Compact(thresholds)
	levelIndices, previousIndexCount := make([]int, len(chains)), 0
	for i, maxError := range thresholds {
		indexCount := 0
		for j, chain := range chains {
			for levels != nil && levelIndices[j]+1 < len(chain.levels) && chain.levels[levelIndices[j]+1].error <= maxError {
				levelIndices[j]++
			}
			indexCount += len(chain.levels[levelIndices[j]].indices)
		}
		if isLast := i == len(thresholds)-1; levels != nil && indexCount > previousIndexCount*3/5 && (!isLast || indexCount == previousIndexCount) {
			continue
		}
		level := batch.LODLevel{Error: maxError, Clusters: slices.Clone(clusters)}
		for j, chain := range chains {
			indices := chain.toBatchIndices(chain.levels[levelIndices[j]].indices)
			level.Clusters[j].FirstIndex, level.Clusters[j].IndexCount = int32(t.appendIndices(indices)), int32(len(indices))
		}
		levels, previousIndexCount = append(levels, level), indexCount
	}
	return levels
}

// partitionKeys bisects keys in place up to three times, into at most eight groups. A group of at most maxLeafSize keys
// is not split.
func partitionKeys(keys []batch.SpatialKey, maxLeafSize int) [][]batch.SpatialKey {
	groups := [][]batch.SpatialKey{keys}
	for range 3 {
		var subgroups [][]batch.SpatialKey
		for _, group := range groups {
			if len(group) <= maxLeafSize {
				subgroups = append(subgroups, group)
			} else {
				low, high := batch.BisectKeys(group)
				subgroups = append(subgroups, low, high)
			}
		}
		groups = subgroups
	}
	return groups
}
