// Package derived encodes and decodes images that are computed from other images. Importers use it for texture maps
// that have no direct equivalent in glTF's material model, such as height maps and separate opacity maps. The encoding
// is a Descriptor followed by the unmodified input files, so neither Encode nor ReadSize decodes any pixels.
package derived

// MaxInputCount is the number of images that a Descriptor can combine.
const MaxInputCount = 4

// Descriptor specifies how an image is computed from its inputs. It can be compared with ==, and encoding/binary can
// serialise it.
type Descriptor struct {
	Channels     [4]Channel                 // red, green, blue and alpha of the result
	UVTransforms [MaxInputCount]UVTransform // one per input

	// A positive BumpStrength makes the output a tangent-space normal map, and scales its slopes. If the RGB channels
	// contain a normal map, the normals are read from them. Otherwise they are computed from the heights in the alpha
	// channel.
	BumpStrength float32
}

// Component selects a value from an input's texels.
type Component uint8

// The components.
const (
	NoComponent Component = iota
	Red
	Green
	Blue
	Alpha
	Luma // Rec. 709 weights, applied to the encoded values
	componentCount
)

// GetValue returns the component of an RGBA8 texel. c must not be NoComponent.
func (c Component) GetValue(texel [4]uint8) uint8 {
	if c == Luma {
		return uint8((54*uint(texel[0]) + 183*uint(texel[1]) + 19*uint(texel[2])) >> 8)
	}
	return texel[(c-Red)&3]
}

// Channel is one channel of the result: Curve applied to a component of an input.
type Channel struct {
	Input     uint8
	Component Component
	Curve     Curve
	Constant  uint8 // the output value if Component is NoComponent or the input cannot be decoded
}

// Curve is a lookup table of 8-bit values. Entry i stores (output - i) mod 256, so that the zero Curve is the identity.
type Curve [256]uint8

// NewCurve tabulates convert over [0, 1]. Results are clamped to [0, 1], and NaN becomes 0.
func NewCurve(convert func(float64) float64) (curve Curve) {
	for i := range curve {
		if converted := convert(float64(i) / 255); converted > 0 {
			curve[i] = uint8(min(converted, 1)*255 + 0.5)
		}
		curve[i] -= uint8(i)
	}
	return curve
}

// Evaluate returns the curve's result for value.
func (c *Curve) Evaluate(value uint8) uint8 { return value + c[value] }

// UVTransform is the transform from the output's UV coordinates to an input's UV coordinates: uv*Scale + Offset.
type UVTransform struct {
	Scale, Offset [2]float32
	IsClamped     [2]bool // per axis: true clamps to the edge, false repeats the input
}

func (p *UVTransform) isIdentity() bool {
	return p.Scale == [2]float32{1, 1} && p.Offset == [2]float32{}
}
