package ibl

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
)

// prefilterLevel returns one roughness level of the specular map: the prefiltered radiance of the split-sum
// approximation (Karis, 2013). pyramid is the mip chain of the unfiltered radiance. Level 0 is unfiltered. Narrow GGX
// lobes are importance-sampled; wide lobes are integrated over every texel of a low-resolution mip level.
func prefilterLevel(pyramid []*octahedralMap, level int) *octahedralMap {
	switch size, roughness := max(MapSize>>level, MinMapSize), computeLevelRoughness(level); level {
	case 0:
		return pyramid[0]
	case 1, 2, 3:
		sampleCounts := [...]int{1: 24, 2: 96, 3: 320}
		return convolveSampled(pyramid, size, roughness, sampleCounts[level])
	default:
		return convolveExhaustive(pyramid[4], size, roughness)
	}
}

func convolveExhaustive(source *octahedralMap, size int, roughness float64) *octahedralMap {
	alphaSquared, filtered := float32(math.Pow(roughness, 4)), newOctahedralMap(size)
	directions, solidAngles := make([]mgl32.Vec3, len(source.texels)), make([]float32, len(source.texels))
	for i := range directions {
		directions[i], solidAngles[i] = source.computeTexelDirection(i%source.size, i/source.size)
	}
	parallel.ForEach(len(filtered.texels), func(texel int) {
		n := filtered.computeEdgeAlignedDirection(texel%size, texel/size)
		var sum mgl32.Vec3
		var totalWeight float32
		for i := range directions {
			if l, radiance := &directions[i], &source.texels[i]; n[0]*l[0]+n[1]*l[1]+n[2]*l[2] > 0 {
				cos := n[0]*l[0] + n[1]*l[1] + n[2]*l[2]
				denominator := (1+cos)/2*(alphaSquared-1) + 1
				weight := cos * solidAngles[i] / (denominator * denominator)
				sum[0], sum[1], sum[2], totalWeight = sum[0]+radiance[0]*weight, sum[1]+radiance[1]*weight, sum[2]+radiance[2]*weight, totalWeight+weight
			}
		}
		filtered.texels[texel] = sum.Mul(1 / totalWeight)
	})
	return filtered
}

// sampleGGXHalfVector returns the microfacet normal at index in a sequence of sampleCount normals around +Z. The
// normals are a Hammersley set mapped to the GGX distribution.
func sampleGGXHalfVector(index, sampleCount int, alpha float64) (x, y, z float64) {
	u := (float64(index) + 0.5) / float64(sampleCount)
	z = math.Sqrt((1 - u) / (1 + (alpha*alpha-1)*u))
	sin, cos := math.Sincos(2 * math.Pi * float64(bits.Reverse32(uint32(index))) / (1 << 32))
	radius := math.Sqrt(1 - z*z)
	return radius * cos, radius * sin, z
}

type lobeSample struct {
	x, y, z float32 // in tangent space, so z is also the cosine weight
	source  *octahedralMap
}

// buildLobeSamples returns the reflection directions for a view along the normal. Each sample reads the mip level in
// pyramid whose texels have about the same solid angle as the sample (filtered importance sampling: Křivánek and
// Colbert, 2008).
func buildLobeSamples(pyramid []*octahedralMap, roughness float64, sampleCount int) (samples []lobeSample, totalWeight float32) {
	alpha := roughness * roughness
	for i := range sampleCount {
		x, y, z := sampleGGXHalfVector(i, sampleCount, alpha)
		if 2*z*z <= 1 {
			continue
		}
		denominator := z*z*(alpha*alpha-1) + 1
		density := alpha * alpha / (4 * math.Pi * denominator * denominator)
		texelsPerSample := MapSize * MapSize / (4 * math.Pi * density * float64(sampleCount))
		level := min(max(int(math.Log2(texelsPerSample)/2+0.75), 0), len(pyramid)-1)
		samples = append(samples, lobeSample{float32(2 * z * x), float32(2 * z * y), float32(2*z*z - 1), pyramid[level]})
		totalWeight += float32(2*z*z - 1)
	}
	return samples, totalWeight
}

func convolveSampled(pyramid []*octahedralMap, size int, roughness float64, sampleCount int) *octahedralMap {
	samples, totalWeight := buildLobeSamples(pyramid, roughness, sampleCount)
	filtered := newOctahedralMap(size)
	parallel.ForEach(size, func(row int) {
		for column := range size {
			n := filtered.computeEdgeAlignedDirection(column, row)
			t := mgl32.Vec3{n[2] + 1e-9, 0, -n[0]}.Normalize() // the epsilon avoids a zero tangent at the poles
			b := n.Cross(t)
			var sum mgl32.Vec3
			for _, sample := range samples {
				red, green, blue := sample.source.sampleBilinear(encodeOctahedral(
					t[0]*sample.x+b[0]*sample.y+n[0]*sample.z, b[1]*sample.y+n[1]*sample.z, t[2]*sample.x+b[2]*sample.y+n[2]*sample.z))
				sum[0], sum[1], sum[2] = sum[0]+red*sample.z, sum[1]+green*sample.z, sum[2]+blue*sample.z
			}
			filtered.texels[row*size+column] = sum.Mul(1 / totalWeight)
		}
	})
	return filtered
}

// computeIrradiance returns the coefficients of Environment.Irradiance. It projects radiance onto second-order
// spherical harmonics whose polar axis is +Y, and convolves the result with the cosine lobe (Ramamoorthi and Hanrahan,
// 2001).
func computeIrradiance(radiance *octahedralMap) (coefficients [9]mgl32.Vec3) {
	// The squared normalisation constant of each band, times the band's cosine-lobe coefficient.
	const band0, band1, band2 = 1 / (4 * math.Pi), 1 / (2 * math.Pi), 15 / (16 * math.Pi)
	for i, texel := range radiance.texels {
		d, solidAngle := radiance.computeTexelDirection(i%radiance.size, i/radiance.size)
		x, y, z := d[0], d[1], d[2]
		zonal := band2 / 12 * (3*y*y - 1)
		weights := [9]float32{
			band0 - zonal, band1 * x, band1 * y, band1 * z,
			band2 * x * y, band2 * y * z, band2 * z * x, 3 * zonal, band2 / 4 * (x*x - z*z),
		}
		for term, weight := range weights {
			coefficients[term] = coefficients[term].Add(texel.Mul(weight * solidAngle))
		}
	}
	return coefficients
}
