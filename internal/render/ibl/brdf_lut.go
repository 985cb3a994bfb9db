package ibl

import "math"

// LUTSize is the width and height of the BRDF lookup tables. From the first to the last texel, the cosine of the view
// angle increases linearly from 0 to 1 along a row, and the roughness does so along a column.
const LUTSize = 64

// forEachLUTTexel calls visit for each texel of a lookup table, in row-major order.
func forEachLUTTexel(visit func(cosView, roughness float64)) {
	for i := range LUTSize * LUTSize {
		visit(max(float64(i%LUTSize)/(LUTSize-1), 1e-3), float64(i/LUTSize)/(LUTSize-1))
	}
}

func toUnorm16(x float64) uint16 { return uint16(min(x, 1)*math.MaxUint16 + 0.5) }

// computeSpecularLUT returns the BRDF integral of the split-sum approximation (Karis, 2013): the scale and the bias of
// F0 for GGX with height-correlated Smith visibility.
func computeSpecularLUT() (table []uint16) {
	const sampleCount = 4096
	forEachLUTTexel(func(cosView, roughness float64) {
		alpha, sinView := roughness*roughness, math.Sqrt(1-cosView*cosView)
		computeMasking := func(cos float64) float64 { return math.Sqrt(cos*cos*(1-alpha*alpha) + alpha*alpha) }
		var scale, bias float64
		for i := range sampleCount {
			x, _, z := sampleGGXHalfVector(i, sampleCount, alpha)
			cosHalf := sinView*x + cosView*z
			if cosLight := 2*cosHalf*z - cosView; cosLight > 0 {
				weight := 2 * cosLight * cosHalf / (z * sampleCount * (cosLight*computeMasking(cosView) + cosView*computeMasking(cosLight)))
				fresnel := math.Pow(1-cosHalf, 5)
				scale, bias = scale+weight*(1-fresnel), bias+weight*fresnel
			}
		}
		table = append(table, toUnorm16(scale), toUnorm16(bias))
	})
	return table
}

// computeSheenLUT returns the directional albedo of white sheen (Estevez and Kulla, 2017), as KHR_materials_sheen defines it.
func computeSheenLUT() (table []uint16) {
	const elevationCount, azimuthCount = 48, 16
	forEachLUTTexel(func(cosView, roughness float64) {
		alpha, sinView := max(roughness*roughness, 0.005), math.Sqrt(1-cosView*cosView)
		viewLambda, albedo := computeSheenLambda(cosView, alpha), 0.0
		for elevationIndex := range elevationCount {
			// Squaring concentrates the samples near the horizon, where the lobe peaks.
			root := (float64(elevationIndex) + 0.5) / elevationCount
			cosLight, solidAngle := root*root, 2*root/elevationCount*2*math.Pi/azimuthCount
			visibility := 1 / ((1 + viewLambda + computeSheenLambda(cosLight, alpha)) * 4 * cosView * cosLight)
			for azimuthIndex := range azimuthCount {
				cosViewLight := sinView*math.Sqrt(1-cosLight*cosLight)*math.Cos(math.Pi*(float64(azimuthIndex)+0.5)/azimuthCount) + cosView*cosLight
				sinHalfSquared := max(1-(cosView+cosLight)*(cosView+cosLight)/(2+2*cosViewLight), 0)
				distribution := (2 + 1/alpha) * math.Pow(sinHalfSquared, 0.5/alpha) / (2 * math.Pi)
				albedo += distribution * visibility * cosLight * solidAngle
			}
		}
		table = append(table, toUnorm16(albedo))
	})
	return table
}

// computeSheenLambda evaluates the curve fit of the sheen masking function from Estevez and Kulla, 2017.
func computeSheenLambda(cos, alpha float64) float64 {
	t := (1 - alpha) * (1 - alpha)
	interpolateCoefficient := func(rough, smooth float64) float64 { return rough + (smooth-rough)*t }
	evaluateFit := func(x float64) float64 {
		return interpolateCoefficient(21.5473, 25.3245)/(1+interpolateCoefficient(3.82987, 3.32435)*math.Pow(x, interpolateCoefficient(0.19823, 0.16801))) +
			interpolateCoefficient(-1.97760, -1.27393)*x + interpolateCoefficient(-4.32054, -4.85967)
	}
	if cos < 0.5 {
		return math.Exp(evaluateFit(cos))
	}
	return math.Exp(2*evaluateFit(0.5) - evaluateFit(1-cos))
}
