// Package geometrytest contains the fixtures that the tests of the geometry packages share.
package geometrytest

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// GenerateTorus returns a watertight torus of 2n² triangles around the Y axis, with a major radius of 1 and a minor radius
// of 0.3.
func GenerateTorus(n int) *scene.Geometry {
	g := &scene.Geometry{}
	for i := range n * n {
		sinU, cosU := math.Sincos(2 * math.Pi * float64(i/n) / float64(n))
		sinV, cosV := math.Sincos(2 * math.Pi * float64(i%n) / float64(n))
		normal := mgl64.Vec3{cosV * cosU, sinV, cosV * sinU}
		g.Positions = append(g.Positions, scene.ToFloat32(mgl64.Vec3{cosU, 0, sinU}.Add(normal.Mul(0.3))))
		g.Normals = append(g.Normals, scene.ToFloat32(normal))
		getIndex := func(du, dv int) uint32 { return uint32((i/n+du)%n*n + (i+dv)%n) }
		g.Indices = append(g.Indices, getIndex(0, 0), getIndex(0, 1), getIndex(1, 0), getIndex(1, 0), getIndex(0, 1), getIndex(1, 1))
	}
	g.Bounds = scene.ComputeBounds(g.Positions)
	return g
}

// GenerateBox returns a box with 8 vertices, and two triangles for each of the sides -X, +X, -Y, +Y, -Z and +Z.
func GenerateBox(low, high mgl32.Vec3) *scene.Geometry {
	g, corners := &scene.Geometry{Bounds: scene.Box{Min: scene.ToFloat64(low), Max: scene.ToFloat64(high)}}, [2]mgl32.Vec3{low, high}
	for bits := range 8 {
		g.Positions = append(g.Positions, mgl32.Vec3{corners[bits&1][0], corners[bits>>1&1][1], corners[bits>>2][2]})
	}
	for _, quad := range [6][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		g.Indices = append(g.Indices, quad[0], quad[1], quad[2], quad[0], quad[2], quad[3])
	}
	return g
}

// ReverseWinding reverses the winding order of the first triangleCount triangles of g, and returns g.
func ReverseWinding(g *scene.Geometry, triangleCount int) *scene.Geometry {
	for triangle := range slices.Chunk(g.Indices[:3*triangleCount], 3) {
		slices.Reverse(triangle)
	}
	return g
}

// NewModel returns a model that has one mesh with a primitive per entry of geometries, and one node per transform.
func NewModel(geometries []*scene.Geometry, transforms ...mgl64.Mat4) *scene.Model {
	model := &scene.Model{Materials: []scene.Material{scene.NewMaterial("")}, Scenes: make([]scene.Scene, 1), Meshes: make([]scene.Mesh, 1)}
	for _, g := range geometries {
		primitive := &scene.Primitive{}
		primitive.Publish(g)
		model.Meshes[0].Primitives = append(model.Meshes[0].Primitives, primitive)
	}
	for i := range transforms {
		node := scene.NewNode("")
		node.Mesh, node.Matrix = 0, &transforms[i]
		model.Nodes, model.Scenes[0].Roots = append(model.Nodes, node), append(model.Scenes[0].Roots, i)
	}
	return model
}

// BuildBatches creates one node and one mesh for each transform, and returns the batches of that model. Every mesh has the
// geometry g.
func BuildBatches(g *scene.Geometry, topology scene.Topology, buildProxy func(*batch.Batch) *batch.Batch, transforms ...mgl64.Mat4) (batches []*batch.Batch) {
	model := &scene.Model{Materials: []scene.Material{scene.NewMaterial("")}, Scenes: make([]scene.Scene, 1)}
	for i := range transforms {
		primitive, node := &scene.Primitive{Topology: topology}, scene.NewNode("")
		primitive.Publish(g)
		node.Mesh, node.Matrix = i, &transforms[i]
		model.Meshes, model.Nodes = append(model.Meshes, scene.Mesh{Primitives: []*scene.Primitive{primitive}}), append(model.Nodes, node)
	}
	var mutex sync.Mutex
	batch.BuildBatches(context.Background(), animation.NewPose(model), batch.Options{BuildProxy: buildProxy}, func(b *batch.Batch) {
		mutex.Lock()
		defer mutex.Unlock()
		batches = append(batches, b)
	})
	return batches
}

// SelectClusters selects levels of detail as the renderer does. It calls getMaxError once per visited node.
func SelectClusters(node *batch.LODNode, getMaxError func() float32) (clusters []batch.Cluster) {
	maxError := getMaxError()
	for _, level := range slices.Backward(node.Levels) {
		if level.Error < maxError {
			return level.Clusters
		}
	}
	if node.Children == nil {
		return node.Levels[0].Clusters
	}
	for i := range node.Children {
		clusters = append(clusters, SelectClusters(&node.Children[i], getMaxError)...)
	}
	return clusters
}

// SelectFullDetailClusters returns the clusters of b that have no geometric error.
func SelectFullDetailClusters(b *batch.Batch) []batch.Cluster {
	return SelectClusters(&b.Root, func() float32 { return 0 })
}

// ListTriangles returns the vertex indices of each triangle in clusters.
func ListTriangles(b *batch.Batch, clusters ...batch.Cluster) (triangles [][3]uint32) {
	for _, cluster := range clusters {
		for i := cluster.FirstIndex; i < cluster.FirstIndex+cluster.IndexCount; i += 3 {
			triangles = append(triangles, [3]uint32{b.GetVertexIndex(i), b.GetVertexIndex(i + 1), b.GetVertexIndex(i + 2)})
		}
	}
	return triangles
}

// ComputeFaceNormal returns the unnormalised normal of a triangle of g.
func ComputeFaceNormal(g *scene.Geometry, triangle [3]uint32) mgl32.Vec3 {
	return g.Positions[triangle[1]].Sub(g.Positions[triangle[0]]).Cross(g.Positions[triangle[2]].Sub(g.Positions[triangle[0]]))
}
