package topology

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

func newPolarPoint(radius, angle float64) mgl32.Vec3 {
	sin, cos := math.Sincos(angle)
	return mgl32.Vec3{float32(radius * cos), float32(radius * sin), 0}
}

// generateBand returns the counter-clockwise outline of the band between two polar curves of the parameter [0, 1].
func generateBand(vertexCount int, totalAngle float64, getInnerRadius func(float64) float64) (outline []mgl32.Vec3) {
	var innerCurve []mgl32.Vec3
	for i := range vertexCount / 2 {
		parameter := float64(i) / float64(vertexCount/2-1)
		outline = append(outline, newPolarPoint(getInnerRadius(parameter)+0.2, totalAngle*parameter))
		innerCurve = append(innerCurve, newPolarPoint(getInnerRadius(parameter), totalAngle*parameter))
	}
	slices.Reverse(innerCurve)
	return append(outline, innerCurve...)
}

func generateComb(vertexCount int) []mgl32.Vec3 {
	outline := []mgl32.Vec3{{0, -1, 0}, {float32(vertexCount / 2), -1, 0}}
	for x := float32(vertexCount / 2); x > 0; x -= 2 {
		outline = append(outline, mgl32.Vec3{x, 1000, 0}, mgl32.Vec3{x - 1, 1000, 0}, mgl32.Vec3{x - 1, 0, 0}, mgl32.Vec3{x - 2, 0, 0})
	}
	return outline
}

// generatePerforatedStrip returns a strip of square holes, each joined to the lower edge by a bridge of zero width.
func generatePerforatedStrip(vertexCount int) []mgl32.Vec3 {
	outline, x := []mgl32.Vec3{{0, 3, 0}, {0, 0, 0}}, float32(1)
	for ; len(outline) < vertexCount; x += 2 {
		outline = append(outline, []mgl32.Vec3{{x, 0, 0}, {x, 1, 0}, {x, 2, 0}, {x + 1, 2, 0}, {x + 1, 1, 0}, {x, 1, 0}, {x, 0, 0}}...)
	}
	return append(outline, mgl32.Vec3{x, 0, 0}, mgl32.Vec3{x, 3, 0})
}

func generateStar(vertexCount int) (outline []mgl32.Vec3) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range vertexCount {
		outline = append(outline, newPolarPoint(0.5+random.Float64(), 2*math.Pi*float64(i)/float64(vertexCount)))
	}
	return outline
}

// triangulateOutline returns the signed area of outline, the unsigned area of its triangles, and the tests per vertex.
func triangulateOutline(triangulator *Triangulator, outline []mgl32.Vec3) (outlineArea, triangleArea float64, testsPerVertex int) {
	vertices := make([]uint32, len(outline))
	for i, p := range outline {
		vertices[i] = uint32(i)
		outlineArea += scene.ToFloat64(p).Cross(scene.ToFloat64(outline[(i+1)%len(outline)]))[2] / 2
	}
	indices, polygon := AppendFan(nil, vertices), Polygon{VertexCount: int32(len(outline))}
	ReplaceFan(indices, polygon, triangulator.TriangulateConcave(outline, indices, polygon))
	for p := range slices.Chunk(Gather(outline, indices), 3) {
		a, b, c := scene.ToFloat64(p[0]), scene.ToFloat64(p[1]), scene.ToFloat64(p[2])
		triangleArea += b.Sub(a).Cross(c.Sub(a)).Len() / 2
	}
	return outlineArea, triangleArea, maxTestsPerVertex - triangulator.testBudget/len(outline)
}

func TestLargePolygonsAreTriangulatedInNearLinearTime(t *testing.T) {
	var triangulator Triangulator
	for name, generateOutline := range map[string]func(int) []mgl32.Vec3{
		"C": func(count int) []mgl32.Vec3 { return generateBand(count, 5.5, func(float64) float64 { return 0.8 }) },
		"spiral": func(count int) []mgl32.Vec3 {
			return generateBand(count, 20, func(x float64) float64 { return 1 + 2*x })
		},
		"comb": generateComb, "holes": generatePerforatedStrip, "star": generateStar,
	} {
		for _, vertexCount := range []int{40, 1000, 100_000} {
			expected, actual, testsPerVertex := triangulateOutline(&triangulator, generateOutline(vertexCount))
			if math.Abs(actual/expected-1) > 1e-9 || testsPerVertex > 1000 {
				t.Errorf("%s of %d vertices: area is %v after %d tests per vertex, expected %v after at most 1000", name, vertexCount, actual, testsPerVertex, expected)
			}
		}
	}
}

func TestSelfIntersectingPolygonYieldsEveryTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var triangulator Triangulator
	for _, vertexCount := range append(random.Perm(60), 20_000) {
		vertexCount += 10
		outline, vertices := make([]mgl32.Vec3, vertexCount), make([]uint32, vertexCount)
		for i := range outline {
			outline[i], vertices[i] = mgl32.Vec3{float32(random.IntN(9)), float32(random.IntN(9)), 0}, uint32(i)
		}
		triangles := triangulator.TriangulateConcave(outline, AppendFan(nil, vertices), Polygon{VertexCount: int32(vertexCount)})
		if usedCount := len(slices.Compact(slices.Sorted(slices.Values(triangles)))); len(triangles) != 3*(vertexCount-2) || usedCount != vertexCount {
			t.Fatalf("vertexCount=%d: %d indices use %d vertices", vertexCount, len(triangles), usedCount)
		}
	}
}
