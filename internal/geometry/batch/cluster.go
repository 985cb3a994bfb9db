package batch

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// MinClusteredIndexCount is the index count below which a mesh is not split into clusters: index ranges that are culled
// individually.
const MinClusteredIndexCount = 3 * 1024

// buildSequentialClusters splits a batch into fixed-size index ranges. It does not reorder triangles, so that it does not delay
// the first frame. The ranges are usually still compact enough for culling, because most exporters write triangles in a
// spatially coherent order.
func buildSequentialClusters(b *Batch, model *scene.Model) []Cluster {
	const clusterIndexCount = 3 * 128
	indexCount := b.Geometry.GetIndexCount()
	if indexCount < MinClusteredIndexCount || b.IsDeformable() || b.Primitive.Topology != scene.Triangles {
		return []Cluster{{Sphere: NewBoundingSphere(b.Geometry.Bounds), IndexCount: int32(indexCount), Node: scene.None, ConeSine: 1}}
	}
	hasNormalCone := !model.Materials[b.Primitive.Material].DoubleSided
	clusters := make([]Cluster, (indexCount+clusterIndexCount-1)/clusterIndexCount)
	const clustersPerTask = 256
	parallel.ForEachRange(len(clusters), clustersPerTask, func(start, end int) {
		var indices [clusterIndexCount]uint32
		for i := start; i < end; i++ {
			firstIndex, rangeLength := i*clusterIndexCount, min(clusterIndexCount, indexCount-i*clusterIndexCount)
			for j := range rangeLength {
				indices[j] = b.GetVertexIndex(int32(firstIndex + j))
			}
			clusters[i] = NewCluster(b.Geometry.Positions, indices[:rangeLength], firstIndex, hasNormalCone)
		}
	})
	return clusters
}

// NewCluster returns the cluster for the given indices, which start at offset firstIndex in the index buffer. If hasNormalCone
// is set, indices must be a triangle list, and NewCluster also computes the normal cone for back-face culling.
func NewCluster(positions []mgl32.Vec3, indices []uint32, firstIndex int, hasNormalCone bool) Cluster {
	cluster := Cluster{
		Sphere:     NewBoundingSphere(scene.ComputeIndexedBounds(positions, indices)),
		FirstIndex: int32(firstIndex), IndexCount: int32(len(indices)), Node: scene.None, ConeSine: 1,
	}
	if hasNormalCone {
		cluster.ConeAxis, cluster.ConeSine = computeNormalCone(positions, indices)
	}
	return cluster
}

// computeNormalCone returns the axis and half-angle sine of a cone that contains all face normals. sine is 1 if the
// half angle is 90° or more.
func computeNormalCone(positions []mgl32.Vec3, indices []uint32) (axis mgl32.Vec3, sine float32) {
	var stackBuffer [128]scene.Vector
	var sum scene.Vector
	normals := stackBuffer[:0]
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := scene.NewVector(&positions[indices[0]]), scene.NewVector(&positions[indices[1]]), scene.NewVector(&positions[indices[2]])
		normal := b.Subtract(a).Cross(c.Subtract(a))
		if squaredLength := normal.Dot(normal); squaredLength > 0 {
			normal = normal.Scale(1 / math.Sqrt(squaredLength))
			normals, sum = append(normals, normal), sum.Add(normal)
		}
	}
	length := sum.GetLength()
	minDot := length
	for _, normal := range normals {
		if dot := normal.Dot(sum); dot < minDot {
			minDot = dot
		}
	}
	if !(minDot > 0) {
		return axis, 1
	}
	const roundingMargin = 1e-3
	axis = mgl32.Vec3{float32(sum.X / length), float32(sum.Y / length), float32(sum.Z / length)}
	return axis, float32(math.Sqrt(1-minDot*minDot/(length*length))) + roundingMargin
}
