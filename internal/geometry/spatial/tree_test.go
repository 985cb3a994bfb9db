package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/scene"
)

func buildTestTree(t *testing.T, g *scene.Geometry) *Tree {
	var triangles [][3]uint32
	for indices := range slices.Chunk(g.Indices, 3) {
		triangles = append(triangles, [3]uint32(indices))
	}
	tree, err := BuildTree(parallel.NewTask(t.Context(), false), g.Positions, triangles)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestQueriesMatchAnalyticTorus(t *testing.T) {
	const tubeRadius, tolerance = 0.3, 2e-3
	random, tree := rand.New(rand.NewPCG(1, 2)), buildTestTree(t, geometrytest.GenerateTorus(200)) // more than one subtree
	query := DistanceQuery{Tree: tree}
	for range 2000 {
		point := scene.Vector{X: 3*random.Float64() - 1.5, Y: random.Float64() - 0.5, Z: 3*random.Float64() - 1.5}
		axisPoint := scene.Vector{X: point.X, Z: point.Z}.Normalize()
		offset := point.Subtract(axisPoint)
		if actual, expected := query.FindDistance(point), math.Abs(offset.GetLength()-tubeRadius); math.Abs(actual-expected) > tolerance {
			t.Fatalf("distance from %v is %v, expected %v", point, actual, expected)
		}
		if hit, found := tree.CastRay(axisPoint, offset.Normalize(), 1e-6); !found || math.Abs(hit.Distance-tubeRadius) > tolerance || hit.Normal.Dot(offset.Normalize()) < 0.99 {
			t.Fatalf("ray from %v along %v gives %+v (found %v), expected distance %v", axisPoint, offset, hit, found, tubeRadius)
		}
	}
}

func TestQueriesAtEdgesAndCornersOfBox(t *testing.T) {
	tree := buildTestTree(t, geometrytest.GenerateBox(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1}))
	query := DistanceQuery{Tree: tree}
	for point, expected := range map[scene.Vector]float64{{X: 0.5, Y: 0.5, Z: 0.25}: 0.25, {X: -3, Y: -4, Z: 0.5}: 5, {X: 3, Y: 3, Z: 2}: 3, {X: 1, Y: 1, Z: 1}: 0} {
		if actual := query.FindDistance(point); math.Abs(actual-expected) > 1e-12 {
			t.Errorf("distance from %v is %v, expected %v", point, actual, expected)
		}
	}
	// The rays start on the surface, and end on a diagonal, an edge and a corner.
	for _, origin := range []scene.Vector{{X: 0.5, Y: 0.5}, {X: 0.5}, {}} {
		if hit, found := tree.CastRay(origin, scene.Vector{Z: 1}, 1e-6); !found || hit.Distance != 1 {
			t.Errorf("ray from %v gives %+v (found %v), expected distance 1", origin, hit, found)
		}
	}
	if hit, found := tree.CastRay(scene.Vector{X: 0.5, Y: 0.5}, scene.Vector{Z: -1}, 1e-6); found {
		t.Errorf("an outward ray gives %+v, expected no hit", hit)
	}
}
