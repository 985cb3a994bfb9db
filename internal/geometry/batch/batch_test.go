package batch_test

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/geometry/lod"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

func TestMergingPreservesWorldPositionsAndWinding(t *testing.T) {
	random, g := rand.New(rand.NewPCG(7, 8)), geometrytest.GenerateTorus(8)
	var transforms []mgl64.Mat4
	for i := range 600 {
		// Two groups, 6,000 km apart; every third instance is mirrored.
		translation := mgl64.Translate3D(6e6*float64(i%2)+50*random.Float64(), 50*random.Float64(), 0)
		transforms = append(transforms, translation.Mul4(mgl64.HomogRotate3DX(random.Float64())).Mul4(mgl64.Scale3D(float64(i%3)-0.5, 1, 2)))
	}
	batches, instanceCount := geometrytest.BuildBatches(g, scene.Triangles, nil, transforms...), 0
	for _, b := range batches {
		for _, cluster := range geometrytest.SelectFullDetailClusters(b) {
			instanceCount++
			for i, triangle := range geometrytest.ListTriangles(b, cluster) {
				expected := scene.TransformPoint(&transforms[cluster.Node], scene.ToFloat64(g.Positions[g.Indices[3*i]]))
				if actual := scene.ToFloat64(b.Geometry.Positions[triangle[0]]).Add(b.Origin); actual.Sub(expected).Len() > 1e-4 {
					t.Fatalf("node %d: vertex position is %v, expected %v", cluster.Node, actual, expected)
				}
				if geometrytest.ComputeFaceNormal(b.Geometry, triangle).Dot(b.Geometry.Normals[triangle[0]]) <= 0 {
					t.Fatalf("node %d: winding is opposite to the vertex normal", cluster.Node)
				}
			}
		}
		coarsest := geometrytest.SelectClusters(&lod.BuildLODTree(context.Background(), b).Root, func() float32 { return 1e9 })
		if slices.ContainsFunc(coarsest, func(cluster batch.Cluster) bool { return cluster.IndexCount == 0 || cluster.IndexCount > 3*32 }) || len(coarsest) != len(geometrytest.SelectFullDetailClusters(b)) {
			t.Fatal("coarsest level: an instance is missing or has more than 32 triangles")
		}
	}
	if instanceCount != 600 || len(batches) > 16 {
		t.Errorf("%d instances in %d batches, expected 600 in at most 16", instanceCount, len(batches))
	}
}

func TestConcatenateEdgesOffsetsEachPart(t *testing.T) {
	first, second, withoutEdges := &scene.Primitive{}, &scene.Primitive{}, &scene.Primitive{}
	edges := map[*scene.Primitive]*topology.FeatureEdges{first: {}, second: {}}
	edges[first].Lines[topology.OpenEdge], edges[second].Lines[topology.OpenEdge] = []uint32{0, 2}, []uint32{1, 0, 1, 3}
	parts, clusters := []batch.Part{{Primitive: first, VertexCount: 3}, {Primitive: withoutEdges, VertexCount: 7}, {Primitive: second, VertexCount: 4}}, make([]batch.Cluster, 3)
	getLines := func(primitive *scene.Primitive) []uint32 {
		return cmp.Or(edges[primitive], &topology.FeatureEdges{}).Lines[topology.OpenEdge]
	}
	actual, expected := batch.ConcatenateEdges(parts, getLines, clusters), []uint32{0, 2, 11, 10, 11, 13}
	if !slices.Equal(actual, expected) || clusters[1].IndexCount != 0 || clusters[2].FirstIndex != 2 || clusters[2].IndexCount != 4 {
		t.Errorf("indices are %v with clusters %+v, expected %v", actual, clusters, expected)
	}
}

func TestNormalLinesUseVertexOrFaceNormals(t *testing.T) {
	g, primitive := geometrytest.GenerateTorus(8), &scene.Primitive{}
	primitive.Publish(g)
	parts := []batch.Part{{Primitive: primitive, VertexCount: 64}}
	lines := batch.BuildNormalLines(g, parts, 2, []batch.Cluster{{Radius: 1}})
	if direction := lines.Positions[3].Sub(lines.Positions[2]).Normalize(); len(lines.Positions) != 64 || lines.Positions[2] != g.Positions[2] || direction.Dot(g.Normals[2]) < 0.9999 {
		t.Errorf("%d vertices, and line 1 is along %v; expected 64, and %v", len(lines.Positions), direction, g.Normals[2])
	}
	g.Normals = nil
	lines, expected := batch.BuildNormalLines(g, parts, 1, []batch.Cluster{{Radius: 1}}), geometrytest.ComputeFaceNormal(g, [3]uint32(g.Indices)).Normalize()
	if direction := lines.Positions[1].Sub(lines.Positions[0]).Normalize(); len(lines.Positions) != 256 || direction.Dot(expected) < 0.9999 {
		t.Errorf("%d vertices, and line 0 is along %v; expected 256, and %v", len(lines.Positions), direction, expected)
	}
}
