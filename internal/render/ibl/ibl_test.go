package ibl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/render/settings"
)

func sampleSpecular(env *Environment, level int, d mgl32.Vec3) mgl32.Vec3 {
	u, v := encodeOctahedral(d[0], d[1], d[2])
	last := float32(max(MapSize>>level, MinMapSize) - 1)
	return unpackRGB9E5(env.SpecularMap[int(v*last+0.5)*2*MapSize+2*(MapSize-MapSize>>level)+int(u*last+0.5)])
}

func evaluateIrradiance(env *Environment, n mgl32.Vec3) (sum float32) {
	x, y, z := n.Elem()
	for i, term := range [9]float32{1, x, y, z, x * y, y * z, z * x, y * y, x*x - z*z} {
		sum += env.Irradiance[i][0] * term
	}
	return sum
}

func generateDirections(count int) (directions []mgl32.Vec3) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		directions = append(directions, mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Normalize())
	}
	return directions
}

func assertNear(t *testing.T, label string, actual, expected, tolerance float32) {
	t.Helper()
	if !(abs(actual-expected) <= tolerance) {
		t.Fatalf("%s = %v, expected %v ± %v", label, actual, expected, tolerance)
	}
}

func TestRGB9E5RoundTripHasNineBitPrecision(t *testing.T) {
	for _, maxChannel := range []float32{0, 1e-4, 0.4995, 0.5, 0.9999, 1, 511.9, 60000} {
		actual := unpackRGB9E5(packRGB9E5(mgl32.Vec3{maxChannel, maxChannel / 3, 0}))
		assertNear(t, "largest channel", actual[0], maxChannel, maxChannel/500+1e-7)
		assertNear(t, "smaller channel", actual[1], maxChannel/3, maxChannel/500+1e-7)
	}
	assertNear(t, "infinity", unpackRGB9E5(packRGB9E5(mgl32.Vec3{float32(math.Inf(1)), 0, 0}))[0], maxRGB9E5, 0)
}

func TestPrefilteringPreservesUniformRadiance(t *testing.T) {
	env := NewFromPreset(settings.Uniform)
	for _, d := range generateDirections(200) {
		assertNear(t, "irradiance", evaluateIrradiance(env, d), 1, 0.003)
		for level := range LevelCount {
			assertNear(t, "specular radiance", sampleSpecular(env, level, d)[1], 1, 0.003)
		}
	}
}

// If one hemisphere has radiance 1 and the other 0, a white diffuse surface has radiance (1 + cos θ) / 2, where θ is the
// angle between its normal and the pole of the bright hemisphere.
func TestPanoramaOrientationAndIrradiance(t *testing.T) {
	const width, height = 128, 64
	rgb := make([]float32, 3*width*height)
	for i := range width * height {
		if i%width >= width/2 { // the right half of the panorama is the +Z hemisphere
			rgb[3*i] = 1
		}
		if i/width < height/2 {
			rgb[3*i+1] = 1
		}
	}
	env := NewFromPanorama(width, height, rgb)
	for _, d := range generateDirections(200) {
		assertNear(t, "red irradiance", evaluateIrradiance(env, d), (1+d[2])/2, 0.02)
		assertNear(t, "green radiance at roughness 1", sampleSpecular(env, LevelCount-1, d)[1], (1+d[1])/2, 0.07) // the tolerance allows for nearest-texel lookup in a small mip level
		if abs(d[2]) > 0.1 {
			assertNear(t, "red radiance at roughness 0", sampleSpecular(env, 0, d)[0], (1+applySign(1, d[2]))/2, 0.01)
		}
	}
}

func TestSpecularLUTMatchesAnalyticValues(t *testing.T) {
	getEntry := func(column, row int) (scale, bias float32) {
		texel := getBakedData().SpecularLUT[:][2*(row*LUTSize+column):]
		return float32(texel[0]) / math.MaxUint16, float32(texel[1]) / math.MaxUint16
	}
	for column := 1; column < LUTSize; column++ {
		cos := float64(column) / (LUTSize - 1)
		scale, bias := getEntry(column, 0)
		assertNear(t, "bias at roughness 0", bias, float32(math.Pow(1-cos, 5)), 0.001)
		assertNear(t, "albedo at roughness 0", scale+bias, 1, 0.001)
		scale, bias = getEntry(column, LUTSize-1)
		assertNear(t, "albedo at roughness 1", scale+bias, float32(1-cos*math.Log(1+1/cos)), 0.01)
	}
}

func TestBakedFileIsCurrent(t *testing.T) {
	computed, stored := computeBakedData(), getBakedData()
	for i, texel := range computed.SpecularMap {
		assertNear(t, "run go generate: baked specular map", unpackRGB9E5(stored.SpecularMap[i])[0], unpackRGB9E5(texel)[0], 0.05)
	}
	for i, term := range computed.Irradiance {
		assertNear(t, "run go generate: baked irradiance", stored.Irradiance[i][0], term[0], 1e-3)
	}
	for i, albedo := range computed.SheenLUT {
		assertNear(t, "run go generate: baked sheen LUT", float32(stored.SheenLUT[i]), float32(albedo), 2)
		assertNear(t, "run go generate: baked specular LUT", float32(stored.SpecularLUT[2*i]), float32(computed.SpecularLUT[2*i]), 2)
	}
}

func TestStudioIsAchromaticAndBoundedInAllDirections(t *testing.T) {
	env := NewFromPreset(settings.Studio)
	for _, d := range generateDirections(500) {
		diffuse, specular := evaluateIrradiance(env, d), sampleSpecular(env, 0, d)
		if diffuse < 0.25 || diffuse > 1.5 || specular[0] < 0.15 || specular[0] != specular[2] {
			t.Fatalf("direction %v: irradiance = %v, specular radiance = %v", d, diffuse, specular)
		}
	}
}

func BenchmarkNewFromPanorama(b *testing.B) {
	rgb := make([]float32, 3*2048*1024)
	for b.Loop() {
		NewFromPanorama(2048, 1024, rgb)
	}
}

func TestUnpackRGB9E5(t *testing.T) {
	if actual, expected := unpackRGB9E5(15<<27|384<<18|256<<9|128), (mgl32.Vec3{0.25, 0.5, 0.75}); actual != expected {
		t.Errorf("colour = %v, expected %v", actual, expected)
	}
}

func TestSamplesEstimateTheDistributionOfLight(t *testing.T) {
	const width, height, sampleCount = 64, 32, 512
	// The upper hemisphere is red with radiance 9, and the lower hemisphere is green with radiance 1.
	rgb := append(slices.Repeat([]float32{9, 0, 0}, width*height/2), slices.Repeat([]float32{0, 1, 0}, width*height/2)...)
	var sum mgl32.Vec3
	upperCount := 0
	for _, sample := range NewFromPanorama(width, height, rgb).GenerateSamples(sampleCount) {
		if sum = sum.Add(sample.Weight); sample.Direction[1] > 0 {
			upperCount++
		}
	}
	if ratio, luminance := sum[0]/sum[1], computeLuminance(sum)/sampleCount; ratio < 8.5 || ratio > 9.5 || math.Abs(luminance-1) > 0.01 {
		t.Errorf("red/green = %v, mean luminance = %v, expected 9 and 1", ratio, luminance)
	}
	// Half of the samples are distributed uniformly, and half in proportion to luminance. The upper hemisphere has 72.8%
	// of the luminance, so its expected count is 256 × 0.5 + 256 × 0.728 = 314.
	if upperCount < 305 || upperCount > 325 {
		t.Errorf("%d samples are in the upper hemisphere, expected 314", upperCount)
	}
}
