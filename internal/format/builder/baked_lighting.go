package builder

import "orbitviewer/internal/scene"

// hasBakedLighting estimates whether the vertex colours of g include lighting, as in a 3D scan. It samples the colours
// at both ends of triangle edges. The samples must have many distinct colours, which excludes palettes. At least 10% of
// the edges must have two different colours, which excludes per-face colours. The lumas at the two ends must be
// correlated, which excludes noise.
func hasBakedLighting(g *scene.Geometry) bool {
	const (
		sampleCount, minDistinctCount = 1024, 200
		minShadingDeviation           = 8 // standard deviation in 8-bit luma levels; below it, an unlit mesh looks flat
		minCorrelation                = 0.5
	)
	triangleCount := g.GetIndexCount() / 3
	if len(g.ByteColors) < sampleCount || triangleCount == 0 {
		return false
	}
	var edgeLumas [sampleCount][2]uint8
	distinctColors, gradientCount := map[Color]bool{}, 0
	for i := range edgeLumas {
		firstIndex := 3 * (i * triangleCount / sampleCount)
		start, end := g.ByteColors[g.GetVertexIndex(firstIndex+i%3)], g.ByteColors[g.GetVertexIndex(firstIndex+(i+1)%3)]
		distinctColors[start], edgeLumas[i] = true, [2]uint8{computeLuma(start), computeLuma(end)}
		if start != end {
			gradientCount++
		}
	}
	variance, covariance := computeClusterCovariance(edgeLumas[:])
	return len(distinctColors) >= minDistinctCount && gradientCount >= sampleCount/10 &&
		covariance >= minShadingDeviation*minShadingDeviation && covariance >= minCorrelation*variance
}

// computeLuma applies the Rec. 709 weights, in units of 1/256, to the sRGB-encoded channels of c.
func computeLuma(c Color) uint8 { return uint8((54*int(c[0]) + 183*int(c[1]) + 19*int(c[2])) >> 8) }

// computeClusterCovariance returns the variance of all values in pairs, and the covariance between the two values of a
// pair. Each value is measured from the mean of its cluster, so that the contrast between palette colours is excluded.
// Clusters are separated by at least minGapLength empty histogram bins.
func computeClusterCovariance(pairs [][2]uint8) (variance, covariance float64) {
	const minGapLength = 3
	var histogram [256]int
	for _, pair := range pairs {
		histogram[pair[0]]++
		histogram[pair[1]]++
	}
	var deviations [256]float64
	for start, end := 0, 0; start < len(histogram); start = end {
		sum, count := 0, 0
		for gapLength := 0; end < len(histogram) && gapLength < minGapLength; end++ {
			sum, count = sum+end*histogram[end], count+histogram[end]
			if gapLength++; histogram[end] > 0 {
				gapLength = 0
			}
		}
		for value := start; value < end; value++ {
			deviations[value] = float64(value) - float64(sum)/float64(max(1, count))
		}
	}
	for _, pair := range pairs {
		a, b := deviations[pair[0]], deviations[pair[1]]
		variance, covariance = variance+(a*a+b*b)/2, covariance+a*b
	}
	return variance / float64(len(pairs)), covariance / float64(len(pairs))
}
