package main

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

const clearcoatExtension = "KHR_materials_clearcoat"

func (d *document) addMetalMaterial(name string, baseColor mgl64.Vec3, roughness float64) int {
	return d.addElement("materials", jsonObject{"name": name, "pbrMetallicRoughness": jsonObject{
		"baseColorFactor": baseColor.Vec4(1), "roughnessFactor": roughness,
	}})
}

func (d *document) addWalnutMaterial() int {
	const size = 512
	sampleGrain := newNoise(2, 5)
	wood := image.NewRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			u, v := float64(x)/size, float64(y)/size
			ring := 26*v + 0.8*sampleGrain(mgl64.Vec3{u, 2.5 * v, 0})
			fibre := sampleGrain(mgl64.Vec3{2 * u, 30 * v, 5})
			brightness := 0.55 + 0.25*math.Sin(2*math.Pi*ring+0.8*math.Sin(2*math.Pi*ring)) + 0.22*fibre
			wood.Set(x, y, toOpaqueColor(interpolateColor(mgl64.Vec3{0.13, 0.065, 0.04}, mgl64.Vec3{0.34, 0.18, 0.095}, brightness)))
		}
	}
	var file bytes.Buffer
	checkError(jpeg.Encode(&file, wood, &jpeg.Options{Quality: 85}))
	return d.addElement("materials", jsonObject{
		"name": "Lacquered walnut",
		"pbrMetallicRoughness": jsonObject{
			"baseColorTexture": d.addTexture("Walnut", "image/jpeg", file.Bytes()), "metallicFactor": 0, "roughnessFactor": 0.6,
		},
		"extensions": jsonObject{clearcoatExtension: jsonObject{"clearcoatFactor": 0.7, "clearcoatRoughnessFactor": 0.08}},
	})
}

// addInlayMaterial adds a textured material and returns its index. The material is gold metal where isGold returns
// true, and a dielectric of colour enamel elsewhere.
func (d *document) addInlayMaterial(name string, enamel mgl64.Vec3, width, height int, isGold func(u, v float64) bool) int {
	const samplesPerAxis = 3 // supersampling factor
	mask := image.NewPaletted(image.Rect(0, 0, width, height), nil)
	for y := range height * samplesPerAxis {
		for x := range width * samplesPerAxis {
			if isGold((float64(x)+0.5)/float64(width*samplesPerAxis), (float64(y)+0.5)/float64(height*samplesPerAxis)) {
				mask.Pix[mask.PixOffset(x/samplesPerAxis, y/samplesPerAxis)]++
			}
		}
	}
	encodeMask := func(from, to mgl64.Vec3) []byte {
		mask.Palette = nil
		for coveredCount := range samplesPerAxis*samplesPerAxis + 1 {
			mask.Palette = append(mask.Palette, toOpaqueColor(interpolateColor(from, to, float64(coveredCount)/(samplesPerAxis*samplesPerAxis))))
		}
		return encodePNG(mask)
	}
	return d.addElement("materials", jsonObject{"name": name, "pbrMetallicRoughness": jsonObject{
		"baseColorTexture":         d.addTexture(name+" colour", "image/png", encodeMask(enamel, mgl64.Vec3{0.98, 0.84, 0.52})),
		"metallicRoughnessTexture": d.addTexture(name+" finish", "image/png", encodeMask(mgl64.Vec3{1, 0.14, 0}, mgl64.Vec3{1, 0.38, 1})),
	}})
}

// isOnDialMark reports whether (u, v) is on a gold mark of the dial texture. The texture covers a 30° sector.
func isOnDialMark(u, v float64) bool {
	isOnTick := func(tickCount, length, width float64) bool {
		return v < length && math.Abs(math.Remainder(u, 1/tickCount)) < width
	}
	return isOnTick(30, 0.3, 0.004) || isOnTick(6, 0.55, 0.005) || isOnTick(1, 1, 0.007) ||
		math.Abs(u-0.5)*6+math.Abs(v-0.76) < 0.14
}

// isOnZodiacMark reports whether (u, v) is on a gold mark of the zodiac texture. The texture covers a 30° sector.
func isOnZodiacMark(u, v float64) bool {
	const aspectRatio = 3.2 // texture width / height
	isOnStar := func(x, y, size float64) bool {
		return math.Sqrt(math.Abs(u-x)*aspectRatio)+math.Sqrt(math.Abs(v-y)) < math.Sqrt(size)
	}
	return isOnStar(0.5, 0.5, 0.44) || isOnStar(0.2, 0.36, 0.2) || isOnStar(0.8, 0.64, 0.2) || isOnStar(0.31, 0.72, 0.12) ||
		isOnStar(0.69, 0.28, 0.12) || math.Abs(u-0.5) > 0.492
}

// newGlobePattern returns a function that reports whether (u, v) is on a procedural continent, a meridian or a parallel.
func newGlobePattern() func(u, v float64) bool {
	sampleElevation := newNoise(11, 5)
	return func(u, v float64) bool {
		return sampleElevation(mgl64.SphericalToCartesian(0.8, math.Pi*v, 2*math.Pi*u)) > 0.22 ||
			math.Abs(math.Remainder(u, 1.0/12)) < 0.0008 || math.Abs(math.Remainder(v, 1.0/6)) < 0.0016
	}
}

// newNoise returns a noise function that sums random plane waves. Most of its values are in [-1, 1]. Each octave has
// twice the frequency and 0.55 times the amplitude of the previous one.
func newNoise(seed uint64, octaveCount int) func(mgl64.Vec3) float64 {
	const wavesPerOctave = 6
	random := rand.New(rand.NewPCG(seed, 0))
	waves := make([]mgl64.Vec4, octaveCount*wavesPerOctave)
	for i := range waves {
		direction := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
		waves[i] = direction.Mul(math.Ldexp(4, i/wavesPerOctave)).Vec4(2 * math.Pi * random.Float64())
	}
	return func(p mgl64.Vec3) (sum float64) {
		for i, wave := range waves {
			sum += math.Sin(wave.Dot(p.Vec4(1))) * math.Pow(0.55, float64(i/wavesPerOctave))
		}
		return sum / 4
	}
}

func interpolateColor(a, b mgl64.Vec3, t float64) mgl64.Vec3 {
	return a.Add(b.Sub(a).Mul(mgl64.Clamp(t, 0, 1)))
}

func toOpaqueColor(c mgl64.Vec3) color.NRGBA {
	return color.NRGBA{uint8(c[0]*255 + 0.5), uint8(c[1]*255 + 0.5), uint8(c[2]*255 + 0.5), 255}
}
