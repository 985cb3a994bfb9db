package builder

import (
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// OriginSampleCount is the number of vertices to pass to ChooseOrigin, if the file has that many.
	OriginSampleCount = 1024
	// originRunLength is the number of consecutive indices in each run of IterateSampleIndices. Consecutive vertices
	// are usually adjacent, so their spacing estimates the triangle size.
	originRunLength = 4
	minOriginOffset = 1024 // the smallest non-zero magnitude of an origin coordinate; here the float32 spacing exceeds 1e-4
)

// IterateSampleIndices yields about sampleCount ascending indices in [0, count). The indices form evenly spaced runs of
// originRunLength consecutive values, and include 0 and count-1.
func IterateSampleIndices(count, sampleCount int) iter.Seq[int] {
	return func(yield func(int) bool) {
		gapCount, index := max(1, sampleCount/originRunLength), 0
		for run := range gapCount + 1 {
			start := run * (count - originRunLength) / gapCount
			for index = max(index, start); index < min(start+originRunLength, count); index++ {
				if !yield(index) {
					return
				}
			}
		}
	}
}

// ChooseOrigin returns the point to subtract from float64 coordinates before converting them to float32. The point is
// usually the median of samples. The sample with the largest relative rounding error replaces the median if that at
// least halves the precision loss, for example for a small part on a large ground plane. Each coordinate of the result
// is rounded to an integer, and is 0 if its magnitude is below minOriginOffset.
func ChooseOrigin(samples []mgl64.Vec3) mgl64.Vec3 {
	if !slices.ContainsFunc(samples, func(sample mgl64.Vec3) bool { return getMaxNorm(sample) >= minOriginOffset }) {
		return mgl64.Vec3{}
	}
	samples = slices.DeleteFunc(slices.Clone(samples), func(sample mgl64.Vec3) bool { return !(getMaxNorm(sample) <= math.MaxFloat32) })
	slices.SortFunc(samples, func(a, b mgl64.Vec3) int { return slices.Compare(a[:], b[:]) })
	samples = slices.Compact(samples)
	// Scanners write (0, 0, 0) for a missing measurement.
	nonZeroSamples := slices.DeleteFunc(slices.Clone(samples), func(sample mgl64.Vec3) bool { return sample == mgl64.Vec3{} })
	if len(nonZeroSamples) == 0 {
		return mgl64.Vec3{}
	}
	spacings, origin := estimateSpacings(samples), roundOrigin(computeMedian(nonZeroSamples))
	loss, worstSample := computePrecisionLoss(samples, spacings, origin)
	// A loss below negligibleLoss is invisible. The median is then preferred, because it is nearest to most vertices.
	const negligibleLoss = 1e-3
	alternative := roundOrigin(worstSample)
	if alternativeLoss, _ := computePrecisionLoss(samples, spacings, alternative); alternativeLoss+negligibleLoss < loss/2 {
		return alternative
	}
	return origin
}

func getMaxNorm(v mgl64.Vec3) float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

func roundOrigin(point mgl64.Vec3) (origin mgl64.Vec3) {
	for axis, value := range point {
		if math.Abs(value) >= minOriginOffset {
			origin[axis] = math.Round(value)
		}
	}
	return origin
}

func computeMedian(samples []mgl64.Vec3) (median mgl64.Vec3) {
	values := make([]float64, len(samples))
	for axis := range median {
		for i, sample := range samples {
			values[i] = sample[axis]
		}
		slices.Sort(values)
		median[axis] = values[len(values)/2]
	}
	return median
}

// estimateSpacings returns the distance from each sample to its second nearest neighbour. The nearest neighbour is
// ignored, so that a pair of near-duplicates is not mistaken for a small triangle. samples must be distinct and sorted,
// because the neighbours of samples[i] are searched only at indices from i - searchRadius to i + searchRadius.
func estimateSpacings(samples []mgl64.Vec3) []float64 {
	const searchRadius = 4
	spacings := make([]float64, len(samples))
	for i, sample := range samples {
		nearest, second := math.Inf(1), math.Inf(1)
		for _, neighbor := range samples[max(0, i-searchRadius):min(len(samples), i+searchRadius+1)] {
			if distance := getMaxNorm(neighbor.Sub(sample)); distance > 0 {
				nearest, second = min(nearest, distance), min(second, max(nearest, distance))
			}
		}
		spacings[i] = second
	}
	return spacings
}

// computePrecisionLoss computes relativeError = (float32 rounding error of sample - origin) / spacing for each sample.
// It returns the sum of min(1, relativeError²), and the sample with the largest relativeError.
func computePrecisionLoss(samples []mgl64.Vec3, spacings []float64, origin mgl64.Vec3) (loss float64, worstSample mgl64.Vec3) {
	const float32Epsilon = 0x1p-23
	maxError := -1.0
	for i, sample := range samples {
		relativeError := float32Epsilon * getMaxNorm(sample.Sub(origin)) / spacings[i]
		if loss += min(1, relativeError*relativeError); relativeError > maxError {
			maxError, worstSample = relativeError, sample
		}
	}
	return loss, worstSample
}

// ToLocal returns position - origin as float32.
func ToLocal(position, origin *mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(position[0] - origin[0]), float32(position[1] - origin[1]), float32(position[2] - origin[2])}
}

// ConvertUV converts texture coordinates from a bottom-left to a top-left origin. It returns (0, 0) if they are not
// finite.
func ConvertUV(u, v float64) mgl32.Vec2 {
	if !(math.Abs(u)+math.Abs(v) <= math.MaxFloat32) {
		return mgl32.Vec2{}
	}
	return mgl32.Vec2{float32(u), float32(1 - v)}
}
