package lod

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

func TestSplatRadiiSelectAnEvenSubsetAndEveryLargeSplat(t *testing.T) {
	const count, scale, largeScale, cellsPerSide = 100_000, 0.001, 0.05, 8
	random, g := rand.New(rand.NewPCG(1, 2)), &scene.Geometry{Splats: new(scene.SplatCloud)}
	for range count {
		g.Positions = append(g.Positions, mgl32.Vec3{random.Float32(), random.Float32()})
		g.Splats.Shapes, g.Splats.Opacities = append(g.Splats.Shapes, scene.PackSplatShape(mgl32.Vec3{scale}, mgl32.Vec4{})), append(g.Splats.Opacities, 255)
	}
	g.Splats.Shapes[0], g.Splats.InlierBounds = scene.PackSplatShape(mgl32.Vec3{1: largeScale}, mgl32.Vec4{}), scene.ComputeBounds(g.Positions)
	g.Positions[0] = mgl32.Vec3{1e9} // a distant outlier must not enlarge the grid cells
	radii := ComputeSplatRadii(g)
	if radius := scene.UnpackMagnitude(radii[0]); radius < 0.99*largeScale {
		t.Errorf("the large splat has the radius %v, expected at least %v", radius, largeScale)
	}
	for _, ratio := range []float32{2, 3, 5} {
		var cellCounts [cellsPerSide * cellsPerSide]float64
		for i, p := range g.Positions {
			if i > 0 && scene.UnpackMagnitude(radii[i]) > ratio*scale {
				cellCounts[int(p[0]*cellsPerSide)*cellsPerSide+int(p[1]*cellsPerSide)]++
			}
		}
		expected, variance := count/float64(ratio*ratio)/float64(len(cellCounts)), 0.0
		for _, cellCount := range cellCounts {
			variance += math.Pow(cellCount-expected, 2) / float64(len(cellCounts))
		}
		// For a random subset, the variance of the cell counts would equal their mean.
		if variance > expected/2 {
			t.Errorf("radius ratio %v: variance %.1f around %.1f splats per cell, expected a variance of at most half the mean", ratio, variance, expected)
		}
	}
}
