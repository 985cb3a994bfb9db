package batch

import (
	"context"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Limits on the merging of small meshes into one batch.
const (
	minMergeCandidateCount    = 256 // fewer primitives are not merged, because their draw calls take under a millisecond to submit
	maxMergeableVertexCount   = 2048
	maxMergeableInstanceCount = 4 // a mesh with more instances is drawn instanced
	// maxMergedVertexCount limits the total vertex count of all merged batches, and therefore their memory. Any number of
	// primitives can share one vertex buffer in a file, but merging copies the vertices for each primitive.
	maxMergedVertexCount = 16 << 20
)

// Options configures BuildBatches.
type Options struct {
	// BuildProxy, if set, returns a proxy for an unmerged batch: a coarse approximation that is emitted before the batch. It
	// returns nil if the batch needs no proxy.
	BuildProxy func(*Batch) *Batch
	// MaterialClasses has, for each material, the lowest index of a material that can share its draw call. It may be nil.
	MaterialClasses []int
}

// BuildBatches builds batches in parallel, and calls the emit callback for each batch, possibly concurrently. It skips Gaussian
// splats, primitives without decoded geometry, and meshes that no node references.
func BuildBatches(ctx context.Context, restPose *animation.Pose, options Options, emit func(*Batch)) {
	model := restPose.Model
	var unmerged, mergeCandidates []*Batch
	vertexBudget := maxMergedVertexCount
	for meshIndex, instances := range groupInstancesByMesh(model) {
		for _, primitive := range model.Meshes[meshIndex].Primitives {
			g := primitive.GetGeometry()
			if g == nil || g.Splats != nil || g.GetIndexCount() == 0 || instances == nil {
				continue
			}
			b := &Batch{Primitive: primitive, Geometry: g, Indices: g.Indices, Instances: instances}
			// Merging also copies the indices, so the cost is at least 1/6 of the index count. A closed mesh has about 6
			// indices per vertex.
			if vertexCost := max(len(g.Positions), g.GetIndexCount()/6) * len(instances); vertexCost <= vertexBudget && canMerge(b, restPose) {
				mergeCandidates, vertexBudget = append(mergeCandidates, b), vertexBudget-vertexCost
			} else {
				unmerged = append(unmerged, b)
			}
		}
	}
	var groups [][]mergeItem
	if len(mergeCandidates) < minMergeCandidateCount {
		unmerged = append(unmerged, mergeCandidates...)
	} else {
		groups = groupMergeItems(mergeCandidates, restPose, options.MaterialClasses)
	}
	parallel.ForEach(len(unmerged)+len(groups), func(id int) {
		if ctx.Err() != nil {
			return
		}
		var b *Batch
		if id < len(unmerged) {
			b = unmerged[id]
			if options.BuildProxy != nil {
				if proxy := options.BuildProxy(b); proxy != nil {
					proxy.ID = id
					emit(proxy)
				}
			}
			b.Root = LODNode{Sphere: NewBoundingSphere(b.Geometry.Bounds), Levels: []LODLevel{{Clusters: buildSequentialClusters(b, model)}}}
		} else {
			b = mergeItems(groups[id-len(unmerged)])
		}
		b.ID = id
		emit(b)
	})
}

func groupInstancesByMesh(model *scene.Model) [][]Instance {
	instances := make([][]Instance, len(model.Meshes))
	for i := range model.Nodes {
		node := &model.Nodes[i]
		if node.Mesh == scene.None {
			continue
		}
		if node.Instances == nil {
			instances[node.Mesh] = append(instances[node.Mesh], Instance{int32(i), scene.None})
		}
		for instanceIndex := range node.Instances {
			instances[node.Mesh] = append(instances[node.Mesh], Instance{int32(i), int32(instanceIndex)})
		}
	}
	return instances
}

func canMerge(b *Batch, restPose *animation.Pose) bool {
	material := &restPose.Model.Materials[b.Primitive.Material]
	// A transmissive surface needs its own draw call, because it samples the surfaces drawn behind it. A volume material's
	// thickness is multiplied by the node's scale, which is unavailable once merging has pre-transformed the vertices.
	if material.Features&(scene.Transmission|scene.Volume) != 0 {
		return false
	}
	if b.IsDeformable() || b.Primitive.Variants != nil ||
		len(b.Geometry.Positions) > maxMergeableVertexCount || len(b.Instances) > maxMergeableInstanceCount {
		return false
	}
	for _, instance := range b.Instances {
		if restPose.IsMovable(int(instance.Node)) {
			return false
		}
	}
	return true
}
