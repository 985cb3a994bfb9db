package tangent

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

var (
	identityMapping = Mapping{Direction: mgl64.Vec2{1, 0}}
	errOverBudget   = errors.New("memory limit exceeded")
)

// testBudget rejects reservations beyond limitBytes. A limitBytes of 0 means no limit.
type testBudget struct {
	limitBytes int64
	usedBytes  atomic.Int64
}

func (b *testBudget) Reserve(byteCount int64, _ string) error {
	if b.usedBytes.Add(byteCount) > b.limitBytes && b.limitBytes > 0 {
		return errOverBudget
	}
	return nil
}

func (b *testBudget) Release(byteCount int64) { b.usedBytes.Add(-byteCount) }

// newPlanarGeometry returns triangles that face +Z. Each vertex is x, y, u, v.
func newPlanarGeometry(vertices [][4]float32, indices ...uint32) *scene.Geometry {
	g := &scene.Geometry{UVs: make([][]mgl32.Vec2, 1), Indices: indices}
	for _, v := range vertices {
		g.Positions, g.Normals = append(g.Positions, mgl32.Vec3{v[0], v[1]}), append(g.Normals, mgl32.Vec3{0, 0, 1})
		g.UVs[0] = append(g.UVs[0], mgl32.Vec2{v[2], v[3]})
	}
	return g
}

func newSquare() *scene.Geometry {
	return newPlanarGeometry([][4]float32{{0, 0, 0, 1}, {1, 0, 1, 1}, {1, 1, 1, 0}, {0, 1, 0, 0}}, 0, 1, 2, 0, 2, 3)
}

// newTorus returns a torus with UVs from getUV.
func newTorus(n int, getUV func(position mgl32.Vec3) mgl32.Vec2) *scene.Geometry {
	g := geometrytest.GenerateTorus(n)
	g.UVs = make([][]mgl32.Vec2, 1)
	for _, position := range g.Positions {
		g.UVs[0] = append(g.UVs[0], getUV(position))
	}
	return g
}

func generateTangents(t testing.TB, source *scene.Geometry) *scene.Geometry {
	t.Helper()
	g, err := Generate(t.Context(), new(testBudget), source, identityMapping)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func assertCornerTangents(t *testing.T, g *scene.Geometry, firstCorner int, expected ...mgl32.Vec4) {
	t.Helper()
	for i := range expected {
		if actual := g.Tangents[g.GetVertexIndex(firstCorner+i)]; !(actual.Sub(expected[i]).Len() < 1e-5) {
			t.Fatalf("corner %d: tangent is %v, expected %v", firstCorner+i, actual, expected[i])
		}
	}
}

func newTangents(count int, x, y, w float32) []mgl32.Vec4 {
	return slices.Repeat([]mgl32.Vec4{{x, y, 0, w}}, count)
}

func TestTangentsDoNotDependOnScale(t *testing.T) {
	for _, scale := range []float32{1e-30, 1, 1e30} {
		source := newSquare()
		for i := range source.Positions {
			source.Positions[i], source.Normals[i] = source.Positions[i].Mul(scale), source.Normals[i].Mul(scale)
		}
		g := generateTangents(t, source)
		assertCornerTangents(t, g, 0, newTangents(6, 1, 0, 1)...)
		if &g.Positions[0] != &source.Positions[0] || &g.Indices[0] != &source.Indices[0] || source.Tangents != nil {
			t.Error("attributes were copied, or the source was modified")
		}
	}
}

func TestTangentIsAngleWeightedMean(t *testing.T) {
	// At the origin, one triangle has a 90° corner and the tangent +X. The other has a 45° corner, a far larger area
	// and the tangent (1, -1).
	vertices := [][4]float32{{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-50, 50, -50, 0}}
	expected := mgl32.Vec3{2 + math.Sqrt2/2, -math.Sqrt2 / 2}.Normalize().Vec4(1)
	assertCornerTangents(t, generateTangents(t, newPlanarGeometry(vertices, 0, 1, 2, 0, 2, 3)), 0, expected)
	// Vertices are identified by their attributes, not their indices.
	g := generateTangents(t, newPlanarGeometry(topology.Gather(vertices, []uint32{0, 1, 2, 0, 2, 3})))
	assertCornerTangents(t, g, 0, expected)
	assertCornerTangents(t, g, 3, expected)
}

func TestMirrorSeamDuplicatesEveryAttribute(t *testing.T) {
	source := newPlanarGeometry([][4]float32{{0, 0, 0, 1}, {1, 0, 1, 1}, {0, 1, 0, 0}, {-1, 0, 1, 1}}, 0, 1, 2, 0, 2, 3)
	source.UVs = append(source.UVs, nil, source.UVs[0])
	source.ByteColors, source.Colors = [][4]uint8{{1}, {2}, {3}, {4}}, []mgl32.Vec4{{1}, {2}, {3}, {4}}
	source.Joints, source.Weights = [][][4]uint16{{{1}, {2}, {3}, {4}}}, [][]mgl32.Vec4{source.Colors}
	source.MorphTargets = []scene.MorphTarget{{Positions: source.Positions, Normals: source.Normals, UVs: source.UVs, Colors: source.Colors}}
	g := generateTangents(t, source)
	assertCornerTangents(t, g, 0, slices.Concat(newTangents(3, 1, 0, 1), newTangents(3, -1, 0, -1))...)
	if len(g.Positions) != 6 || g.SourceVertexCount != 4 || len(source.UVs[0]) != 4 || len(source.MorphTargets[0].Positions) != 4 {
		t.Fatalf("vertex count is %d from %d, expected 6 from 4 and an unmodified source", len(g.Positions), g.SourceVertexCount)
	}
	expand := func(g *scene.Geometry) *scene.Geometry {
		target, indices := &g.MorphTargets[0], g.Indices
		return &scene.Geometry{
			Positions: topology.Gather(g.Positions, indices), Normals: topology.Gather(g.Normals, indices),
			UVs:    [][]mgl32.Vec2{topology.Gather(g.UVs[0], indices), g.UVs[1], topology.Gather(g.UVs[2], indices)},
			Colors: topology.Gather(g.Colors, indices), ByteColors: topology.Gather(g.ByteColors, indices),
			Joints: [][][4]uint16{topology.Gather(g.Joints[0], indices)}, Weights: [][]mgl32.Vec4{topology.Gather(g.Weights[0], indices)},
			MorphTargets: []scene.MorphTarget{{
				Positions: topology.Gather(target.Positions, indices), Normals: topology.Gather(target.Normals, indices),
				UVs: [][]mgl32.Vec2{topology.Gather(target.UVs[0], indices)}, Colors: topology.Gather(target.Colors, indices),
			}},
		}
	}
	if actual, expected := expand(g), expand(source); !reflect.DeepEqual(actual, expected) {
		t.Errorf("attributes per corner are %v, expected %v", actual, expected)
	}
}

func TestTrianglesWithOnlyACommonVertexAreNotAveraged(t *testing.T) {
	g := newPlanarGeometry([][4]float32{{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-1, 0, 0, -1}, {0, -1, -1, 0}}, 0, 1, 2, 0, 3, 4)
	assertCornerTangents(t, generateTangents(t, g), 0, slices.Concat(newTangents(3, 1, 0, 1), newTangents(3, 0, 1, 1))...)
}

func TestDegenerateTrianglesInheritTangents(t *testing.T) {
	// The second triangle has no area in UV, the third has a repeated vertex, and the last has no neighbour.
	vertices := [][4]float32{{0, 0, 0, 0}, {1, 0, 0, 1}, {0, 1, 1, 0}, {1, 1, 1, 0}, {5, 0}, {6, 0}, {5, 1}}
	g := generateTangents(t, newPlanarGeometry(vertices, 0, 1, 2, 1, 3, 2, 0, 0, 1, 4, 5, 6))
	assertCornerTangents(t, g, 0, newTangents(4, 0, 1, 1)...)
	assertCornerTangents(t, g, 5, newTangents(4, 0, 1, 1)...)
	assertCornerTangents(t, g, 9, newTangents(3, 1, 0, 1)...)
}

func TestTriangleWithoutUVAreaConnectsItsNeighbours(t *testing.T) {
	vertices := [][4]float32{{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-1, 0, 0, -1}, {0, -1, -1, 0}}
	g := generateTangents(t, newPlanarGeometry(vertices, 0, 1, 2, 0, 2, 3, 0, 3, 4))
	assertCornerTangents(t, g, 6, newTangents(1, math.Sqrt2/2, math.Sqrt2/2, 1)...)
}

// Random UVs force most vertices to be split, and the torus is large enough for several parallel tasks.
func TestResultIsIndependentOfTriangleOrderAndWorkerCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	source := newTorus(100, func(mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{random.Float32(), random.Float32()} })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := generateTangents(t, source)
	runtime.GOMAXPROCS(8)
	if !reflect.DeepEqual(generateTangents(t, source), serial) {
		t.Error("the results of 1 and 8 workers differ")
	}
	for vertex, tangent := range serial.Tangents {
		if !(mgl32.Abs(tangent.Vec3().Len()-1) < 1e-5 && mgl32.Abs(tangent.Vec3().Dot(serial.Normals[vertex])) < 1e-5) {
			t.Fatalf("vertex %d: tangent %v is not a unit vector perpendicular to %v", vertex, tangent, serial.Normals[vertex])
		}
	}
	var corners []uint32
	for _, triangle := range random.Perm(len(source.Indices) / 3) {
		for i := range 3 {
			corners = append(corners, uint32(3*triangle+(i+triangle)%3))
		}
	}
	source.Indices = topology.Gather(source.Indices, corners)
	assertCornerTangents(t, generateTangents(t, source), 0, topology.Gather(serial.Tangents, topology.Gather(serial.Indices, corners))...)
}

// With a quadratic search among the corners of a vertex or an edge, this test exceeds the timeout.
func TestLargeFanAndNonManifoldEdge(t *testing.T) {
	const count = 100_000
	vertices := [][4]float32{{0, 0, 0, 0}}
	var indices []uint32
	for i := range uint32(count) {
		x := float32(i)
		vertices, indices = append(vertices, [4]float32{x, -1, x, 1}), append(indices, 0, max(i, 1), i+1, 0, 1, 2)
	}
	assertCornerTangents(t, generateTangents(t, newPlanarGeometry(vertices, indices...)), 0, newTangents(len(indices), 1, 0, 1)...)
}

func TestMemoryIsProportionalToReferencedVertices(t *testing.T) {
	source := newSquare()
	source.Positions, source.Normals = slices.Repeat(source.Positions, 1000), slices.Repeat(source.Normals, 1000)
	source.UVs[0], source.Indices = slices.Repeat(source.UVs[0], 1000), []uint32{400, 401, 402}
	g, err := Generate(t.Context(), &testBudget{limitBytes: 1000}, source, identityMapping)
	if err != nil || !slices.Equal(g.Positions, source.Positions[400:403]) {
		t.Fatalf("error %v, expected the 3 referenced vertices", err)
	}
	assertCornerTangents(t, g, 0, newTangents(3, 1, 0, 1)...)
	if _, err := Generate(t.Context(), &testBudget{limitBytes: 100}, newSquare(), identityMapping); !errors.Is(err, errOverBudget) {
		t.Errorf("error %v, expected %v", err, errOverBudget)
	}
}

func TestMorphedTangentsEqualTangentsOfMorphedMesh(t *testing.T) {
	source := newTorus(24, func(p mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{p[0], p[2]} })
	vertexCount := len(source.Positions)
	target := scene.MorphTarget{Positions: make([]mgl32.Vec3, vertexCount), Normals: make([]mgl32.Vec3, vertexCount), UVs: [][]mgl32.Vec2{make([]mgl32.Vec2, vertexCount)}}
	target.Positions[30], target.Normals[100], target.UVs[0][222] = mgl32.Vec3{0.05, 0.02}, mgl32.Vec3{0.3}, mgl32.Vec2{0.01, 0.01}
	source.MorphTargets = []scene.MorphTarget{target, {Positions: make([]mgl32.Vec3, vertexCount)}}
	g := generateTangents(t, source)
	if g.MorphTargets[1].Tangents != nil || source.MorphTargets[0].Tangents != nil {
		t.Error("a target without displacement, or the source, has tangents")
	}
	for vertex, displacement := range g.MorphTargets[0].Tangents {
		g.Tangents[vertex] = g.Tangents[vertex].Add(displacement.Vec4(0))
	}
	source.Positions[30], source.Normals[100] = source.Positions[30].Add(target.Positions[30]), source.Normals[100].Add(target.Normals[100])
	source.UVs[0][222], source.MorphTargets = source.UVs[0][222].Add(target.UVs[0][222]), nil
	morphed := generateTangents(t, source)
	assertCornerTangents(t, g, 0, topology.Gather(morphed.Tangents, morphed.Indices)...)
}

func TestAngleApproximation(t *testing.T) {
	for i := -1000; i <= 1000; i++ {
		if cosine := float64(i) / 1000; !(math.Abs(computeAngle(cosine)-math.Acos(cosine)) < 1e-7) {
			t.Errorf("angle of cosine %g is %g, expected %g", cosine, computeAngle(cosine), math.Acos(cosine))
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	g := newTorus(700, func(p mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{p[0], p[2]} })
	for b.Loop() {
		generateTangents(b, g)
	}
}
