package builder

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// computeInlierBounds returns the bounding box of the captured object without its background. It returns bounds, the
// box of all splats, if the two boxes have similar sizes or there are too few samples.
//
// Training produces dense splats on the object, and sparse, distant splats for the background and for artefacts. Let d
// be a splat's distance from the median position. A splat is an inlier if d ≤ maxDistanceRatio × median(d). In an
// object without a background, nearly all splats are inliers.
func (w *SplatWriter) computeInlierBounds(bounds scene.Box) scene.Box {
	const (
		sampleCount, minSampleCount = 8192, 64
		minOpacity                  = 16  // out of 255; splats with a lower opacity are not sampled
		maxDistanceRatio            = 4   // relative to the median distance
		minRadiusRatio              = 1.5 // the minimum ratio of the radius of bounds to the radius of the inlier bounds
	)
	var samples []mgl64.Vec3
	for index := range IterateSampleIndices(len(w.positions), sampleCount) {
		if w.Opacities[index] >= minOpacity {
			samples = append(samples, scene.ToFloat64(w.positions[index]))
		}
	}
	if len(samples) < minSampleCount {
		return bounds
	}
	center := computeMedian(samples)
	getDistance := func(sample mgl64.Vec3) float64 { return sample.Sub(center).Len() }
	slices.SortFunc(samples, func(a, b mgl64.Vec3) int { return cmp.Compare(getDistance(a), getDistance(b)) })
	inlierBounds, maxDistance := scene.NewEmptyBox(), maxDistanceRatio*getDistance(samples[len(samples)/2])
	for _, sample := range samples {
		if getDistance(sample) <= maxDistance {
			inlierBounds = inlierBounds.Extend(sample)
		}
	}
	if radius := inlierBounds.GetRadius(); radius > 0 && bounds.GetRadius() >= minRadiusRatio*radius {
		return inlierBounds
	}
	return bounds
}
