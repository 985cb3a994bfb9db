package lod

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/scene"
)

var getTorusBatches = sync.OnceValues(func() (fullDetail, tree *batch.Batch) {
	fullDetail = geometrytest.BuildBatches(geometrytest.GenerateTorus(240), scene.Triangles, BuildProxyMesh, mgl64.Ident4())[0]
	return fullDetail, BuildLODTree(context.Background(), fullDetail)
})

func TestFullDetailLevelsPreserveTriangles(t *testing.T) {
	fullDetail, tree := getTorusBatches()
	expected, actual := geometrytest.ListTriangles(fullDetail, geometrytest.SelectFullDetailClusters(fullDetail)...), geometrytest.ListTriangles(tree, geometrytest.SelectFullDetailClusters(tree)...)
	for _, list := range [][][3]uint32{expected, actual} {
		slices.SortFunc(list, func(a, b [3]uint32) int { return slices.Compare(a[:], b[:]) })
	}
	if len(expected) != 2*240*240 || !slices.Equal(expected, actual) {
		t.Errorf("triangle sets differ: %d triangles in the input, %d in the LOD tree", len(expected), len(actual))
	}
}

func TestAnyLevelSelectionIsWatertight(t *testing.T) {
	_, tree := getTorusBatches()
	random := rand.New(rand.NewPCG(3, 4))
	for range 8 {
		edgeBalances := map[[2]uint32]int{}
		for _, triangle := range geometrytest.ListTriangles(tree, geometrytest.SelectClusters(&tree.Root, func() float32 { return float32(math.Pow(10, -2.5-2*random.Float64())) })...) {
			for i, vertex := range triangle {
				edgeBalances[[2]uint32{vertex, triangle[(i+1)%3]}]++
				edgeBalances[[2]uint32{triangle[(i+1)%3], vertex}]--
			}
		}
		for edge, balance := range edgeBalances {
			if balance != 0 {
				t.Fatalf("edge %v has no opposite half-edge", edge)
			}
		}
	}
	if triangleCount := len(geometrytest.ListTriangles(tree, geometrytest.SelectClusters(&tree.Root, func() float32 { return 0.02 })...)); triangleCount > 4000 || triangleCount < 50 {
		t.Errorf("%d triangles at error 0.02, expected 50 to 4000", triangleCount)
	}
}

func TestConeCullingIsConservativeAndEffective(t *testing.T) {
	fullDetail, tree := getTorusBatches()
	random := rand.New(rand.NewPCG(5, 6))
	culledCount, clusterCount := 0, 0
	for i := range 12 {
		eye := mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Mul(float32(1 + i)).Vec4(float32(i % 2))
		for _, b := range []*batch.Batch{fullDetail, tree} {
			for _, cluster := range geometrytest.SelectFullDetailClusters(b) {
				for _, triangle := range geometrytest.ListTriangles(b, cluster) {
					position := b.Geometry.Positions[triangle[0]]
					if position.Sub(cluster.Center).Len() > cluster.Radius*1.0001 {
						t.Fatalf("vertex %v is outside its cluster's bounding sphere", position)
					}
					if cluster.IsBackFacing(eye) && geometrytest.ComputeFaceNormal(b.Geometry, triangle).Dot(eye.Vec3().Sub(position.Mul(eye[3]))) > 0 {
						t.Fatalf("eye=%v: a front-facing triangle is culled", eye)
					}
				}
				if b == tree {
					if clusterCount++; cluster.IsBackFacing(eye) {
						culledCount++
					}
				}
			}
		}
	}
	if culledCount*4 < clusterCount {
		t.Errorf("%d of %d clusters are back-facing, expected at least 25%%", culledCount, clusterCount)
	}
}

func TestPointTreePreservesPointsAndSamplesUniformly(t *testing.T) {
	g := geometrytest.GenerateTorus(300)
	g.Indices = nil
	tree := BuildLODTree(context.Background(), geometrytest.BuildBatches(g, scene.Points, BuildProxyMesh, mgl64.Ident4())[0])
	missingPoints := map[[2]mgl32.Vec3]bool{}
	for i, position := range g.Positions {
		missingPoints[[2]mgl32.Vec3{position, g.Normals[i]}] = true
	}
	for _, cluster := range geometrytest.SelectFullDetailClusters(tree) {
		for i := cluster.FirstIndex; i < cluster.FirstIndex+cluster.IndexCount; i++ {
			delete(missingPoints, [2]mgl32.Vec3{tree.Geometry.Positions[i], tree.Geometry.Normals[i]})
		}
	}
	if len(missingPoints) > 0 {
		t.Errorf("%d points are missing from the LOD tree", len(missingPoints))
	}
	for _, cluster := range geometrytest.SelectClusters(&tree.Root, func() float32 { return 0.06 }) {
		if sampleBounds := scene.ComputeBounds(tree.Geometry.Positions[cluster.FirstIndex:][:cluster.IndexCount]); cluster.IndexCount > 1000 || sampleBounds.GetRadius() < 0.8*float64(cluster.Radius) {
			t.Errorf("sample of %d points has radius %v, expected at most 1000 points and 80%% of %v", cluster.IndexCount, sampleBounds.GetRadius(), cluster.Radius)
		}
	}
}

func TestProxyIsEmittedBeforeLargeMesh(t *testing.T) {
	batches := geometrytest.BuildBatches(geometrytest.GenerateTorus(700), scene.Triangles, BuildProxyMesh, mgl64.Ident4())
	if len(batches) != 2 || batches[0].Stage != batch.StageProxy {
		t.Fatalf("%d batches, expected a proxy followed by the full-detail batch", len(batches))
	}
	if proxy := batches[0].Geometry; proxy.GetIndexCount() > batches[1].Geometry.GetIndexCount()/8 || scene.ComputeBounds(proxy.Positions).GetRadius() < 0.98*proxy.Bounds.GetRadius() {
		t.Errorf("proxy has %d indices and bounds %v, expected at most 1/8 of the indices and 98%% of the radius", proxy.GetIndexCount(), scene.ComputeBounds(proxy.Positions))
	}
}

func TestBuildLODTreeReturnsNilWhenCancelled(t *testing.T) {
	fullDetail, _ := getTorusBatches()
	ctx, cancel := context.WithCancel(context.Background())
	if cancel(); BuildLODTree(ctx, fullDetail) != nil {
		t.Error("BuildLODTree returned a batch, expected nil")
	}
}

func BenchmarkBuildLODTree(b *testing.B) {
	fullDetail := geometrytest.BuildBatches(geometrytest.GenerateTorus(400), scene.Triangles, BuildProxyMesh, mgl64.Ident4())[0]
	for b.Loop() {
		BuildLODTree(context.Background(), fullDetail)
	}
}
