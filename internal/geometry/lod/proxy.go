package lod

import (
	"math/rand/v2"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
)

const (
	proxyIndexThreshold = 3 * 400_000 // only batches with more indices get a proxy
	proxyGridSize       = 128         // vertex clustering cells along the longest axis of the bounding box
	proxyPointCount     = 120_000     // approximate point count of a point cloud's proxy
)

// BuildProxyMesh builds a proxy in linear time: a coarse approximation of b that is drawn until the LOD tree of b is built. It
// returns nil if b has at most proxyIndexThreshold indices, is deformable or is a line list.
func BuildProxyMesh(b *batch.Batch) *batch.Batch {
	if b.Geometry.GetIndexCount() <= proxyIndexThreshold || b.IsDeformable() || b.Primitive.Topology == scene.Lines {
		return nil
	}
	proxy := &batch.Batch{Primitive: b.Primitive, Instances: b.Instances, Stage: batch.StageProxy}
	var level batch.LODLevel
	if b.Primitive.Topology == scene.Triangles {
		proxy.Geometry = clusterVertices(b.Geometry)
	} else {
		proxy.Geometry = samplePoints(b.Geometry)
		level.Error = computeCoverageRadius(b.Geometry.Bounds, proxyPointCount)
	}
	proxy.Indices, proxy.Root.Sphere = proxy.Geometry.Indices, batch.NewBoundingSphere(b.Geometry.Bounds)
	level.Clusters = []batch.Cluster{{Sphere: proxy.Root.Sphere, IndexCount: int32(proxy.Geometry.GetIndexCount()), Node: scene.None, ConeSine: 1}}
	proxy.Root.Levels = []batch.LODLevel{level}
	return proxy
}

// samplePoints returns a stratified sample: one random point from each of about proxyPointCount equal-sized index ranges.
func samplePoints(g *scene.Geometry) *scene.Geometry {
	random, stratumSize := rand.New(rand.NewPCG(1, 1)), g.GetIndexCount()/proxyPointCount
	var vertexIndices []uint32
	for start := 0; start+stratumSize <= g.GetIndexCount(); start += stratumSize {
		vertexIndices = append(vertexIndices, g.GetVertexIndex(start+random.IntN(stratumSize)))
	}
	return gatherVertices(g, vertexIndices)
}

// clusterVertices simplifies a mesh by merging the vertices in each cell of a uniform grid (Rossignac and Borrel,
// 1993).
func clusterVertices(g *scene.Geometry) *scene.Geometry {
	size, gridOrigin := g.Bounds.GetSize(), scene.ToFloat32(g.Bounds.Min)
	scale := float32(proxyGridSize / max(size[0], size[1], size[2], 1e-30))
	cells, remap := make([]uint32, proxyGridSize*proxyGridSize*proxyGridSize), make([]uint32, len(g.Positions))
	var vertexIndices []uint32
	for vertex := range g.Positions {
		cell := 0
		for axis, v := range &g.Positions[vertex] {
			cell = cell*proxyGridSize + min(max(int((v-gridOrigin[axis])*scale), 0), proxyGridSize-1)
		}
		if cells[cell] == 0 {
			vertexIndices = append(vertexIndices, uint32(vertex))
			cells[cell] = uint32(len(vertexIndices))
		}
		remap[vertex] = cells[cell] - 1
	}
	simplified := gatherVertices(g, vertexIndices)
	simplified.Indices = []uint32{}
	for i := 0; i < g.GetIndexCount(); i += 3 {
		if a, b, c := remap[g.GetVertexIndex(i)], remap[g.GetVertexIndex(i+1)], remap[g.GetVertexIndex(i+2)]; a != b && b != c && c != a {
			simplified.Indices = append(simplified.Indices, a, b, c)
		}
	}
	return simplified
}
