package builder

import (
	"math"

	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/scene"
)

// MaterialBytes is the approximate memory use of a material.
const MaterialBytes = 2048

// Color is sRGB with straight alpha.
type Color = [4]uint8

// GetDefaultColor returns the base colour for geometry that specifies no colour. It is a light grey instead of white,
// so that specular highlights remain visible.
func GetDefaultColor() Color { return Color{190, 192, 196, 255} }

// GetWhite returns the base colour that does not tint a texture or vertex colours.
func GetWhite() Color { return Color{255, 255, 255, 255} }

// NewMatteMaterial returns a double-sided, non-metallic material.
func NewMatteMaterial(name string, color Color) scene.Material {
	m := scene.NewMaterial(ToValidUTF8(name))
	m.Metallic, m.Roughness, m.DoubleSided = 0, 0.55, true
	for channel := range 3 {
		m.BaseColor[channel] = ToLinear(float64(color[channel]) / 255)
	}
	if m.BaseColor[3] = float32(color[3]) / 255; color[3] < 255 {
		m.AlphaMode = scene.Blend
	}
	return m
}

// ClampUnit clamps value to [0, 1], and maps NaN to 0.
func ClampUnit(value float64) float64 {
	if !(value > 0) {
		return 0
	}
	return min(value, 1)
}

// ToLinear clamps an sRGB channel to [0, 1] and converts it to linear.
func ToLinear(encoded float64) float32 { return float32(srgb.Decode(ClampUnit(encoded))) }

// ToRoughness converts a Phong exponent n to perceptual roughness: the square root of the microfacet alpha
// sqrt(2 / (n + 2)) (Walter et al., 2007).
func ToRoughness(exponent float64) float64 { return math.Pow(2/(exponent+2), 0.25) }

// QuantizeChannel converts a channel in [0, 1] to 8 bits, with clamping and rounding.
func QuantizeChannel(channel float64) uint8 { return uint8(ClampUnit(channel)*255 + 0.5) }

// NewDefaultMaterial returns the material for a primitive that references no material. It is unlit for coloured points
// and lines, and for vertex colours with baked lighting.
func NewDefaultMaterial(primitive Primitive) scene.Material {
	if primitive.ByteColors == nil {
		return NewMatteMaterial("default", GetDefaultColor())
	}
	m := NewMatteMaterial("vertex colours", GetWhite())
	if primitive.Topology != scene.Triangles || hasBakedLighting(primitive.Geometry) {
		m.Features |= scene.Unlit
	}
	return m
}
