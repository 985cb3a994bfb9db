package builder

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func buildSplatModel(t *testing.T, splats []Splat) (*scene.Model, error) {
	src := source.NewFromBytes(t.Context(), "model", nil, source.Limits{})
	writer, err := NewSplatWriter(src, len(splats), 1)
	if err != nil {
		t.Fatal(err)
	}
	for i := range splats {
		writer.SetSplat(i, &splats[i])
		writer.SetHarmonics(i, []mgl32.Vec3{splats[i].Color, {}, {}})
	}
	model, err := New(src, "test").FinishSplats(writer, mgl64.Vec3{})
	if err == nil {
		ft.VerifyModel(t, model)
	}
	return model, err
}

func TestSplatWriterDropsNonFiniteAndOversizedSplats(t *testing.T) {
	nan, sample := float32(math.NaN()), ft.NewSampleSplat(0)
	valid := Splat{sample.Position, sample.Scale, sample.Rotation, sample.Color, sample.Opacity}
	splats := []Splat{
		{Position: mgl32.Vec3{1: nan}}, {Position: mgl32.Vec3{2: -1e20}}, {Scale: mgl32.Vec3{float32(math.Inf(1))}},
		{Rotation: mgl32.Vec4{3: nan}}, {Color: mgl32.Vec3{nan}}, {Opacity: nan},
		{Scale: mgl32.Vec3{1: 1000}}, {}, valid,
	}
	model, err := buildSplatModel(t, splats)
	if err != nil {
		t.Fatal(err)
	}
	ft.AssertDiagnostic(t, model.Report, "dropped 6 splats with a non-finite value")
	ft.AssertDiagnostic(t, model.Report, "dropped 1 splats that are more than 10 times as large")
	sample.Harmonics = []mgl32.Vec3{sample.Color, {}, {}}
	ft.AssertSplat(t, model, 1, sample)
	if _, err := buildSplatModel(t, splats[:6]); err == nil {
		t.Error("a model of invalid splats was accepted")
	}
	if model, _ := buildSplatModel(t, splats[6:7]); len(model.Report.ListDiagnostics()) > 0 {
		t.Errorf("a single large splat has the diagnostics %v", model.Report.ListDiagnostics())
	}
}

func TestSplatInlierBoundsExcludeOnlyBackground(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	buildCloud := func(halfSize mgl32.Vec3, backgroundPercent int) *scene.Geometry {
		splats := make([]Splat, 20_000)
		for i := range splats {
			for axis := range 3 {
				splats[i].Position[axis], splats[i].Opacity = (2*random.Float32()-1)*halfSize[axis], 1
			}
			if random.IntN(100) < backgroundPercent {
				splats[i].Position = splats[i].Position.Normalize().Mul(3 + 100*random.Float32())
			}
		}
		model, _ := buildSplatModel(t, splats)
		g, _ := ft.GetFirstPrimitive(model)
		return g
	}
	for _, halfSize := range []mgl32.Vec3{{1, 1, 1}, {1, 0, 1}, {0.01, 1, 0.01}} {
		g := buildCloud(halfSize, 0)
		ft.AssertEqual(t, "inlier bounds without a background", g.Splats.InlierBounds, g.Bounds)
	}
	for _, backgroundPercent := range []int{1, 35} {
		if radius := buildCloud(mgl32.Vec3{1, 1, 1}, backgroundPercent).Splats.InlierBounds.GetRadius(); radius < 1.7 || radius > 9 {
			t.Errorf("%d%% background: inlier radius %v, expected 1.7 to 9 (the full cloud has a radius of about 180)", backgroundPercent, radius)
		}
	}
}
