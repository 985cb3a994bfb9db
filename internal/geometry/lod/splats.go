package lod

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/base/radix"
	"orbitviewer/internal/scene"
)

// minSplatWeightOpacity is the minimum opacity, out of 255, in the weight formula of ComputeSplatRadii. Without it, a large,
// nearly transparent splat would have the weight of a small splat, and would be omitted at a fine level of detail.
const minSplatWeightOpacity = 32

// ComputeSplatRadii returns one LOD radius per Gaussian splat, encoded by scene.PackMagnitude. For an error threshold r, the
// renderer draws only the splats whose LOD radius exceeds r. This is a continuous level of detail that needs no additional
// splats.
//
// A splat's weight is its opacity times its largest variance. Every splat with weight > r² is drawn. Of the other splats, a
// subset is drawn, with one representative per r² of their total weight. shaders/splat/lod.glsl enlarges the representatives to
// cover the area of the omitted splats. The representatives are spaced evenly along a Morton curve, because a random subset
// would leave holes.
func ComputeSplatRadii(g *scene.Geometry) []uint16 {
	weights, totalWeight := make([]float32, len(g.Positions)), 0.0
	for i := range weights {
		scale := g.Splats.Shapes[i].GetMaxScale()
		weights[i] = scale * scale * float32(max(g.Splats.Opacities[i], minSplatWeightOpacity)) / 255
		totalWeight += float64(weights[i])
	}
	// The integer range [0, 2^62) is divided into one interval per splat, in Morton order, with a length proportional to the
	// splat's weight. Reversing an integer's bits gives its van der Corput value in [0, 1). The integers whose value is below p
	// are evenly spaced, about 1/p apart. A splat is a representative at threshold r if its interval contains an integer whose
	// value is below weightPerInteger/r², so only the lowest value in the interval matters.
	weightPerInteger := max(totalWeight, math.SmallestNonzeroFloat32) / (1 << 62)
	radii, start := make([]uint16, len(weights)), uint64(0)
	for _, entry := range sortAlongMortonCurve(g) {
		weight := float64(weights[entry.GetValue()])
		end := start + uint64(int64(weight/weightPerInteger)) + 1
		selected := end &^ (1<<(bits.Len64(start^end)-1) - 1) // the integer in (start, end] with the most trailing zeros, and so the lowest value
		spacing := weightPerInteger * (1 << 63) / float64(int64(bits.Reverse64(selected)>>1))
		radii[entry.GetValue()], start = scene.PackMagnitude(float32(math.Sqrt(max(spacing, weight)))), end
	}
	return radii
}

// sortAlongMortonCurve returns one entry per splat, in Morton order; an entry's value is the splat index. Positions are first
// contracted non-linearly into the unit ball, around the centre of the cloud's outlier-free bounds, so that distant outliers do
// not reduce the resolution of the Morton grid.
func sortAlongMortonCurve(g *scene.Geometry) []radix.Entry {
	center, radius := scene.ToFloat32(g.Splats.InlierBounds.GetCenter()), float32(g.Splats.InlierBounds.GetRadius())+math.SmallestNonzeroFloat32
	entries, sorted := memory.Allocate[radix.Entry](len(g.Positions)), memory.Allocate[radix.Entry](len(g.Positions))
	const splatsPerTask = 64 << 10
	parallel.ForEachRange(len(entries), splatsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			offset := g.Positions[i].Sub(center)
			entries[i] = radix.NewEntry(computeMortonCode(offset.Mul(1/(radius/2+offset.Len()))), uint32(i))
		}
	})
	radix.SortEntries(sorted, entries)
	return sorted
}

// computeMortonCode interleaves 10 bits of each coordinate of a point in the unit ball.
func computeMortonCode(point mgl32.Vec3) (code uint32) {
	for _, coordinate := range point {
		code = code<<1 | scene.SpreadMortonBits(uint32(int32(511*coordinate+512))&1023)
	}
	return code
}
