// Package float16 decodes IEEE 754 binary16 numbers.
package float16

import "math"

// Decode returns the value of the binary16 number with the given bits.
func Decode(bits uint16) float32 {
	const exponentMask, float32ExponentMask = 0x7c00, 0x7f800000
	shifted := uint32(bits&0x8000)<<16 | uint32(bits&0x7fff)<<13
	if bits&exponentMask == exponentMask { // infinity or NaN
		return math.Float32frombits(shifted | float32ExponentMask)
	}
	// The factor 2^112 converts the exponent bias from 15 to 127, for both normal and subnormal numbers.
	return math.Float32frombits(shifted) * 0x1p112
}
