package topology_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

func newUnitCube() *scene.Geometry {
	return geometrytest.GenerateBox(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1})
}

// separateTriangles returns a non-indexed copy of g, with each coordinate offset randomly by up to noise.
func separateTriangles(g *scene.Geometry, noise float32) *scene.Geometry {
	random, positions := rand.New(rand.NewPCG(1, 2)), topology.Gather(g.Positions, g.Indices)
	for i := range positions {
		positions[i] = positions[i].Add(mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(noise))
	}
	return &scene.Geometry{Positions: positions}
}

func buildAdjacency(t *testing.T, tolerance float64, geometries ...*scene.Geometry) (*topology.Adjacency, *parallel.Task) {
	task := parallel.NewTask(t.Context(), false)
	adjacency, err := topology.BuildAdjacency(task, geometries, tolerance)
	if err != nil {
		t.Fatal(err)
	}
	return adjacency, task
}

func TestShellsAndEdgeCountsOfKnownShapes(t *testing.T) {
	openBox, otherSide, withFin, withDegenerate := newUnitCube(), newUnitCube(), newUnitCube(), newUnitCube()
	openBox.Indices, otherSide.Indices = openBox.Indices[6:], otherSide.Indices[:6]
	withFin.Positions, withFin.Indices = append(withFin.Positions, mgl32.Vec3{0, -1, -1}), append(withFin.Indices, 0, 1, 8)
	withDegenerate.Indices = append(withDegenerate.Indices, 0, 0, 7)
	diagonalCube := geometrytest.GenerateBox(mgl32.Vec3{1, 1, 0}, mgl32.Vec3{2, 2, 1})
	type counts = [topology.EdgeKindCount]int
	for name, c := range map[string]struct {
		geometries []*scene.Geometry
		tolerance  float64
		shellCount int
		edgeCounts counts
	}{
		"cube":                             {[]*scene.Geometry{newUnitCube()}, 0, 1, counts{18}},
		"torus of several ranges":          {[]*scene.Geometry{geometrytest.GenerateTorus(200)}, 0, 1, counts{120_000}},
		"detail below the tolerance":       {[]*scene.Geometry{newUnitCube()}, 10, 1, counts{18}},
		"missing side":                     {[]*scene.Geometry{openBox}, 1e-3, 1, counts{13, 4}},
		"side in another primitive":        {[]*scene.Geometry{openBox, otherSide}, 0, 1, counts{18}},
		"fin":                              {[]*scene.Geometry{withFin}, 0, 1, counts{17, 2, 1}},
		"flipped side":                     {[]*scene.Geometry{geometrytest.ReverseWinding(newUnitCube(), 2)}, 0, 1, counts{14, 0, 0, 4}},
		"degenerate triangle":              {[]*scene.Geometry{withDegenerate}, 0, 1, counts{18}},
		"closed cubes that touch":          {[]*scene.Geometry{newUnitCube(), diagonalCube}, 1e-3, 2, counts{36}},
		"separate triangles, shared edge":  {[]*scene.Geometry{separateTriangles(newUnitCube(), 0), separateTriangles(diagonalCube, 0)}, 0, 1, counts{34, 0, 1}},
		"gaps above the tolerance":         {[]*scene.Geometry{separateTriangles(newUnitCube(), 1e-3)}, 1e-6, 12, counts{0, 36}},
		"gaps within the tolerance":        {[]*scene.Geometry{separateTriangles(geometrytest.GenerateTorus(30), 1e-3)}, 2e-3, 1, counts{2700}},
		"tolerance that collapses a sheet": {[]*scene.Geometry{otherSide}, 10, 0, counts{}},
	} {
		adjacency, task := buildAdjacency(t, c.tolerance, c.geometries...)
		if shells, err := adjacency.FindShells(task); err != nil || shells.Count != c.shellCount || shells.EdgeCounts != c.edgeCounts {
			t.Errorf("%s: %d shells with edge counts %v and error %v, expected %d and %v", name, shells.Count, shells.EdgeCounts, err, c.shellCount, c.edgeCounts)
		}
	}
}

func TestMinorityWindingIsReversed(t *testing.T) {
	adjacency, task := buildAdjacency(t, 0, geometrytest.ReverseWinding(newUnitCube(), 2))
	shells, _ := adjacency.FindShells(task)
	if expected := append([]bool{true, true}, make([]bool, 10)...); !slices.Equal(shells.IsReversed, expected) {
		t.Errorf("IsReversed is %v, expected %v", shells.IsReversed, expected)
	}
}

func TestCreasesArePrefixesByAngle(t *testing.T) {
	// A wedge with three edges of 90°, 135° and 135° along its length, and six of 90° around its ends.
	wedge := separateTriangles(&scene.Geometry{
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
		Indices:   []uint32{0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5},
	}, 0)
	flippedCube := geometrytest.ReverseWinding(geometrytest.GenerateBox(mgl32.Vec3{5, 5, 5}, mgl32.Vec3{6, 6, 6}), 1)
	adjacency, task := buildAdjacency(t, 0, flippedCube, wedge)
	edges, err := adjacency.FindFeatureEdges(task)
	if err != nil {
		t.Fatal(err)
	}
	for angle, expected := range map[float64][2]int{0: {12, 9}, 89.9: {12, 9}, 90: {0, 2}, 134: {0, 2}, 135: {0, 0}} {
		if actual := [2]int{edges[0].CountCreases(angle), edges[1].CountCreases(angle)}; actual != expected {
			t.Errorf("creaseAngle=%v: crease counts are %v, expected %v", angle, actual, expected)
		}
	}
	for line := range slices.Chunk(topology.Gather(wedge.Positions, edges[1].Lines[topology.RegularEdge][:4]), 2) {
		if line[0].Vec2() != line[1].Vec2() || line[0].Vec2().Len() != 1 {
			t.Errorf("the line %v is not one of the two sharpest edges", line)
		}
	}
	if actual := len(edges[0].Lines[topology.FlippedEdge]) / 2; actual != 3 {
		t.Errorf("%d flipped edges, expected 3", actual)
	}
}

func TestBuildAdjacencyReturnsContextError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := topology.BuildAdjacency(parallel.NewTask(ctx, false), []*scene.Geometry{newUnitCube()}, 0); err != context.Canceled {
		t.Errorf("error is %v, expected %v", err, context.Canceled)
	}
}
