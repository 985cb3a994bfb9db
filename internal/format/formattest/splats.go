package formattest

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// Splat is the expected content of a Gaussian.
type Splat struct {
	Position, Scale, Color mgl32.Vec3
	Rotation               mgl32.Vec4 // x, y, z, w, of unit length
	Opacity                float32
	Harmonics              []mgl32.Vec3
}

// NewSampleSplat returns a splat whose values differ between components, so that a test detects swapped components. The
// quaternion's largest component is z, which is negative.
func NewSampleSplat(degree int) Splat {
	s := Splat{
		Position: mgl32.Vec3{1.5, -2.25, 3}, Scale: mgl32.Vec3{0.1, 0.2, 0.4}, Color: mgl32.Vec3{0.2, 0.6, 0.9},
		Rotation: mgl32.Vec4{0.1, 0.3, -0.8, 0.5}.Normalize(), Opacity: 0.75,
	}
	for i := range scene.CountHarmonics(degree) {
		s.Harmonics = append(s.Harmonics, mgl32.Vec3{0.7 - 0.06*float32(i), 0.05*float32(i) - 0.6, 0.3 * float32(i%3-1)})
	}
	return s
}

// AssertSplat compares the splat at index in a verified model's first primitive with expected. The tolerances allow for
// 8-bit quantisation. It ignores expected harmonics above scene.MaxSplatDegree.
func AssertSplat(t testing.TB, model *scene.Model, index int, expected Splat) {
	t.Helper()
	g, _ := GetFirstPrimitive(model)
	if g.Splats == nil {
		t.Fatal("the first primitive has no splats")
	}
	shading := g.Splats.TakeShading()
	defer g.Splats.SetShading(shading)
	assertNear := func(name string, actual, expected mgl32.Vec3, tolerance float32) {
		t.Helper()
		if !(actual.Sub(expected).Len() <= tolerance) {
			t.Errorf("%s: splat %d: %s is %v, expected %v", model.Format, index, name, actual, expected)
		}
	}
	assertNear("position", g.Positions[index], expected.Position, 0.005)
	assertNear("scale", g.Splats.Shapes[index].GetScale(), expected.Scale, 0.035*expected.Scale.Len())
	assertNear("colour", shading.GetColor(index), expected.Color, 0.01)
	assertNear("opacity", mgl32.Vec3{float32(g.Splats.Opacities[index]) / 255}, mgl32.Vec3{expected.Opacity}, 0.004)
	if q := g.Splats.Shapes[index].GetRotation(); !(math.Abs(float64(q.V.Vec4(q.W).Dot(expected.Rotation))) > 0.9998) {
		t.Errorf("%s: splat %d: rotation is %v, expected %v", model.Format, index, q, expected.Rotation)
	}
	expectedCount := min(len(expected.Harmonics), scene.CountHarmonics(scene.MaxSplatDegree))
	if actualCount := scene.CountHarmonics(g.Splats.Degree); actualCount != expectedCount {
		t.Fatalf("%s: %d harmonics, expected %d", model.Format, actualCount, expectedCount)
	}
	for i := range expectedCount {
		assertNear("a harmonic", shading.GetHarmonic(index, i), expected.Harmonics[i], 0.06)
	}
}

func verifySplats(t testing.TB, g *scene.Geometry) {
	t.Helper()
	cloud, shading, splatCount := g.Splats, g.Splats.TakeShading(), len(g.Positions)
	defer cloud.SetShading(shading)
	if len(cloud.Shapes) != splatCount || len(cloud.Opacities) != splatCount || len(shading.Colors) != splatCount ||
		len(shading.Harmonics) != splatCount*scene.GetHarmonicStride(cloud.Degree) || cloud.Degree > 0 && len(shading.HarmonicScales) != splatCount {
		t.Fatalf("an attribute's length differs from the splat count %d", splatCount)
	}
	if g.Indices != nil || g.Bounds.Union(cloud.InlierBounds) != g.Bounds {
		t.Fatalf("%d indices; inlier bounds %v, expected within %v", len(g.Indices), cloud.InlierBounds, g.Bounds)
	}
	for i := range cloud.Shapes {
		if scale := cloud.Shapes[i].GetMaxScale(); !(scale*scale < math.MaxFloat32) {
			t.Fatalf("splat %d has the scale %v", i, scale)
		}
	}
}
