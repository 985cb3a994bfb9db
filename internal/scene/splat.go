package scene

import (
	"math"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// MaxSplatDegree is the highest degree of spherical harmonics that is stored.
	MaxSplatDegree = 3
	// SplatCutoff is the distance from a splat's centre, in standard deviations, beyond which it is transparent.
	SplatCutoff = 3
)

// SplatCloud contains the parameters of 3D Gaussians (Kerbl et al., 2023), centred on the points of a non-indexed Geometry.
// Such a geometry has no attribute other than Positions, and its material is ignored. The slices have the length of
// Positions.
type SplatCloud struct {
	Shapes    []SplatShape
	Opacities []uint8 // opacity at the splat's centre; 255 is opaque

	Degree        int  // degree of the spherical harmonics, from 0 to MaxSplatDegree
	IsAntialiased bool // the cloud was trained with a screen-space filter that preserves each splat's integral
	IsLinear      bool // the colours are not sRGB-encoded
	InlierBounds  Box  // Geometry.Bounds without distant background and isolated outlier splats

	shading atomic.Pointer[SplatShading]
}

// SetShading stores shading for TakeShading.
func (c *SplatCloud) SetShading(shading *SplatShading) { c.shading.Store(shading) }

// TakeShading returns the shading that SetShading stored and clears the reference, so later calls return nil. The shading
// is most of a cloud's memory, and can be freed once it is uploaded to the GPU.
func (c *SplatCloud) TakeShading() *SplatShading { return c.shading.Swap(nil) }

// SplatShape is a splat's scale and rotation. The high 16 bits of element i are the standard deviation along local axis i,
// encoded by PackMagnitude. The low 16 bits are component i of q.xyz / (1 + q.w) as a signed normalised integer, where q is
// the rotation quaternion.
type SplatShape [3]uint32

// PackSplatShape returns the encoding of scale and rotation (x, y, z, w), which must be finite. rotation need not be
// normalised; a zero rotation is the identity.
func PackSplatShape(scale mgl32.Vec3, rotation mgl32.Vec4) (shape SplatShape) {
	x, y, z, w := float64(rotation[0]), float64(rotation[1]), float64(rotation[2]), float64(rotation[3])
	factor := 0.0
	if length := math.Sqrt(x*x + y*y + z*z + w*w); length > 0 {
		factor = math.MaxInt16 / (w + math.Copysign(length, w))
	}
	for axis := range shape {
		const bias = 1 << 15 // makes the conversion round to nearest
		component := uint16(int32(float64(rotation[axis])*factor+bias+0.5) - bias)
		shape[axis] = uint32(PackMagnitude(scale[axis]))<<16 | uint32(component)
	}
	return shape
}

// PackMagnitude rounds the absolute value of a float32 to 8 exponent and 8 mantissa bits. It preserves order.
func PackMagnitude(value float32) uint16 { return uint16((math.Float32bits(value) + 1<<14) >> 15) }

// UnpackMagnitude is the inverse of PackMagnitude.
func UnpackMagnitude(packed uint16) float32 { return math.Float32frombits(uint32(packed) << 15) }

// GetScale returns the standard deviation along each local axis.
func (s *SplatShape) GetScale() mgl32.Vec3 {
	return mgl32.Vec3{UnpackMagnitude(uint16(s[0] >> 16)), UnpackMagnitude(uint16(s[1] >> 16)), UnpackMagnitude(uint16(s[2] >> 16))}
}

// GetMaxScale returns the largest component of GetScale.
func (s *SplatShape) GetMaxScale() float32 {
	return UnpackMagnitude(uint16(max(s[0], s[1], s[2]) >> 16))
}

// GetRotation returns the unit quaternion that rotates the local axes.
func (s *SplatShape) GetRotation() mgl32.Quat {
	p := mgl32.Vec3{float32(int16(s[0])), float32(int16(s[1])), float32(int16(s[2]))}.Mul(1.0 / math.MaxInt16)
	factor := 2 / (1 + p.LenSqr())
	return mgl32.Quat{W: factor - 1, V: p.Mul(factor)}
}
