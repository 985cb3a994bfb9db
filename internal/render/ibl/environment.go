// Package ibl precomputes image-based lighting: a prefiltered specular map and irradiance coefficients from a panorama.
// The go generate command precomputes the studio preset and the BRDF lookup tables, and writes them to baked.bin.
package ibl

//go:generate go run ./bake

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
)

// The specular map is a horizontal atlas of octahedral maps, one per roughness level. The width and height of level i
// are max(MapSize >> i, MinMapSize). Border texels are centred on the map's edges, which avoids seams. The map is not a
// cube map, because sampling a 2D texture is faster on a software rasteriser, and no slower on a GPU.
const (
	MapSize    = 512
	MinMapSize = 32
	LevelCount = 6
)

// Environment is a prefiltered environment map, with +Y up.
type Environment struct {
	SpecularMap []uint32 // RGB9_E5 texels, 2·MapSize wide and MapSize high
	// Irradiance contains the coefficients of 1, x, y, z, xy, yz, zx, y² and x² − z². At a unit normal (x, y, z), this
	// polynomial evaluates to the irradiance divided by π.
	Irradiance [9]mgl32.Vec3
	Sky        Sky
}

// Sky is the panorama at its source resolution, for the skybox. It is empty for a preset, because level 0 of the
// specular map has sufficient resolution for the presets.
type Sky struct {
	Width, Height int
	Texels        []uint32 // RGB9_E5, top row first
}

// radianceFunc returns the radiance incident from a unit direction.
type radianceFunc func(direction mgl32.Vec3) mgl32.Vec3

// prefilterEnvironment builds an Environment from source, with samplesPerAxis² samples per texel.
func prefilterEnvironment(source radianceFunc, samplesPerAxis int) *Environment {
	baseLevel := newOctahedralMap(MapSize)
	computeCoordinate := func(texel, sample int) float32 {
		return mgl32.Clamp((float32(texel)+(float32(sample)+0.5)/float32(samplesPerAxis)-0.5)/(MapSize-1), 0, 1)
	}
	parallel.ForEach(MapSize, func(y int) {
		for x := range MapSize {
			var sum mgl32.Vec3
			for i := range samplesPerAxis * samplesPerAxis {
				sum = sum.Add(source(decodeOctahedral(computeCoordinate(x, i%samplesPerAxis), computeCoordinate(y, i/samplesPerAxis)).Normalize()))
			}
			baseLevel.texels[y*MapSize+x] = sum.Mul(1 / float32(samplesPerAxis*samplesPerAxis))
		}
	})
	pyramid := []*octahedralMap{baseLevel}
	for last := baseLevel; last.size > 16; last = pyramid[len(pyramid)-1] {
		pyramid = append(pyramid, last.downsampleByTwo())
	}
	env := &Environment{Irradiance: computeIrradiance(pyramid[3]), SpecularMap: make([]uint32, 2*MapSize*MapSize)}
	for level := range LevelCount {
		filtered, left := prefilterLevel(pyramid, level), 2*(MapSize-MapSize>>level)
		for i, texel := range filtered.texels {
			env.SpecularMap[i/filtered.size*2*MapSize+left+i%filtered.size] = packRGB9E5(texel)
		}
	}
	return env
}

// computeLevelRoughness returns the roughness r of level. It inverts level = (LevelCount − 1) · r · (1.7 − 0.7 r), the
// mapping in environment.glsl. That mapping assigns more levels to low roughness, where reflections change fastest.
func computeLevelRoughness(level int) float64 {
	return (1.7 - math.Sqrt(1.7*1.7-2.8*float64(level)/(LevelCount-1))) / 1.4
}

// maxRGB9E5 is the largest value that RGB9_E5 represents.
const maxRGB9E5 = 65408

// packRGB9E5 encodes a colour as specified in section 3.8.3 of OpenGL 4.1.
func packRGB9E5(color mgl32.Vec3) uint32 {
	maxChannel := min(max(color[0], color[1], color[2]), maxRGB9E5)
	// The factor 1 + 1/1022 increments the exponent if the 9-bit mantissa would round up to 512.
	exponent := max(int(math.Float32bits(maxChannel*(1+1.0/1022))>>23)-127, -16) + 16
	scale := math.Float32frombits(uint32(127+24-exponent) << 23)
	packed := uint32(exponent) << 27
	for channel, value := range color {
		packed |= uint32(min(value, maxChannel)*scale+0.5) << (9 * channel)
	}
	return packed
}
