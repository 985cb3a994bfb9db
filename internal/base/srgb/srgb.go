// Package srgb implements the sRGB transfer function (IEC 61966-2-1) for channel values from 0 to 1.
package srgb

import "math"

// Decode converts an sRGB-encoded value to linear.
func Decode(encoded float64) float64 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	return math.Pow((encoded+0.055)/1.055, 2.4)
}

// Encode converts a linear value to sRGB.
func Encode(linear float64) float64 {
	if linear <= 0.0031308 {
		return linear * 12.92
	}
	return 1.055*math.Pow(linear, 1/2.4) - 0.055
}
