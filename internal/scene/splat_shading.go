package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// SplatShading is the view-dependent colour of each splat of a cloud, in the encoding that shaders/splat/color.glsl reads.
type SplatShading struct {
	// Colors packs red, green and blue into 10 bits each, with red in the lowest bits. A channel's value is (bits - 256) / 255.
	Colors []uint32
	// HarmonicScales contains, per splat, an upper bound of the coefficient magnitudes, as 4 exponent and 4 mantissa bits.
	// It is nil at degree 0.
	HarmonicScales []uint8
	// Harmonics has HarmonicStride values per splat: one per basis function above degree 0, then padding. A value packs red,
	// green and blue into 5, 6 and 5 bits, with red in the lowest bits. Each field is a signed fraction of the splat's entry
	// in HarmonicScales.
	Harmonics      []uint16
	HarmonicStride int
}

// CountHarmonics returns the number of spherical harmonic basis functions of degrees 1 to degree.
func CountHarmonics(degree int) int { return degree * (degree + 2) }

// GetHarmonicStride returns SplatShading.HarmonicStride for degree: CountHarmonics rounded up to a multiple of 8 values (16
// bytes).
func GetHarmonicStride(degree int) int { return (CountHarmonics(degree) + 7) &^ 7 }

// SetColor stores the mean colour of a splat over all directions, clamped to [-1, 3].
func (s *SplatShading) SetColor(index int, color mgl32.Vec3) {
	var packed uint32
	for channel, value := range color {
		if value *= 255; value > 767 {
			value = 767
		} else if !(value > -256) {
			value = -256
		}
		packed |= uint32(int32(value+256.5)) << (10 * channel)
	}
	s.Colors[index] = packed
}

// GetColor returns the colour that SetColor stored for the splat at index, after quantisation.
func (s *SplatShading) GetColor(index int) (color mgl32.Vec3) {
	for channel := range color {
		color[channel] = (float32(s.Colors[index]>>(10*channel)&1023) - 256) / 255
	}
	return color
}

const (
	harmonicScaleShift = 19                // a right shift by this count leaves 4 mantissa bits of a float32
	minHarmonicScale   = (127 - 11) << 4   // the bits of 2^-11, shifted right by harmonicScaleShift
	maxHarmonicScale   = (127+5)<<4 - 1    // the bits of 31, shifted right by harmonicScaleShift
	maxRedBlue         = 1<<4 - 1          // maximum of a signed 5-bit field
	maxGreen           = 1<<5 - 1          // maximum of a signed 6-bit field
	exponentMask       = uint32(255 << 23) // exponent bits of a float32
)

// SetHarmonics stores the RGB coefficients of a splat. It stores nothing, and returns false, if a coefficient is not
// finite. If a magnitude exceeds 31, which is far above trained values, all coefficients are scaled down.
func (s *SplatShading) SetHarmonics(index int, coefficients []mgl32.Vec3) (isFinite bool) {
	var maxBits uint32 // non-negative floats have the same order as their bit patterns
	for i := range coefficients {
		c := &coefficients[i]
		maxBits = max(maxBits, math.Float32bits(c[0])<<1, math.Float32bits(c[1])<<1, math.Float32bits(c[2])<<1)
	}
	if maxBits >>= 1; maxBits >= exponentMask {
		return false
	}
	scale := max((maxBits+1<<harmonicScaleShift-1)>>harmonicScaleShift, minHarmonicScale)
	s.HarmonicScales[index] = uint8(min(scale, maxHarmonicScale) - minHarmonicScale)
	inverseScale := 1 / math.Float32frombits(scale<<harmonicScaleShift)
	redBlueFactor, greenFactor := maxRedBlue*inverseScale, maxGreen*inverseScale
	packed := s.Harmonics[index*s.HarmonicStride:][:len(coefficients)]
	for i := range coefficients {
		const bias = 64.5 // the 0.5 rounds to nearest; the bit masks remove the 64
		c := &coefficients[i]
		packed[i] = uint16(int32(c[0]*redBlueFactor+bias)&31 | int32(c[1]*greenFactor+bias)&63<<5 | int32(c[2]*redBlueFactor+bias)<<11)
	}
	return true
}

// GetHarmonic returns the RGB coefficient that SetHarmonics stored for a splat and basis function, after quantisation.
func (s *SplatShading) GetHarmonic(index, basisIndex int) mgl32.Vec3 {
	packed := int16(s.Harmonics[index*s.HarmonicStride+basisIndex])
	scale := math.Float32frombits((uint32(s.HarmonicScales[index]) + minHarmonicScale) << harmonicScaleShift)
	return mgl32.Vec3{float32(packed<<11>>11) / maxRedBlue, float32(packed<<5>>10) / maxGreen, float32(packed>>11) / maxRedBlue}.Mul(scale)
}
