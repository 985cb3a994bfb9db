package gltftest

import (
	"fmt"
	"math"
)

// Splat is a Gaussian of KHR_gaussian_splatting.
type Splat struct {
	Position, Scale, Color [3]float32
	Rotation               [4]float32
	Opacity                float32
	Harmonics              [][3]float32 // RGB coefficients of degree 1 and above; all splats of a primitive must have the same count
}

// NewIsotropicSplat returns an opaque, isotropic splat.
func NewIsotropicSplat(position [3]float32, scale float32, color [3]float32) Splat {
	return Splat{Position: position, Scale: [3]float32{scale, scale, scale}, Color: color, Rotation: [4]float32{3: 1}, Opacity: 1}
}

// NewSplats returns a KHR_gaussian_splatting primitive. splats must not be empty.
func (b *Builder) NewSplats(splats ...Splat) Object {
	gatherComponents := func(getComponents func(*Splat) []float32) (components []float32) {
		for i := range splats {
			components = append(components, getComponents(&splats[i])...)
		}
		return components
	}
	primitive := b.NewPrimitive(gatherComponents(func(s *Splat) []float32 { return s.Position[:] })...).With("mode", 0).
		With("extensions", `{"KHR_gaussian_splatting": {"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}}`)
	addAttribute := func(name, accessorType string, getComponents func(*Splat) []float32) {
		primitive = primitive.WithAttribute("KHR_gaussian_splatting:"+name, b.AddFloats(accessorType, gatherComponents(getComponents)...))
	}
	addAttribute("ROTATION", "VEC4", func(s *Splat) []float32 { return s.Rotation[:] })
	addAttribute("SCALE", "VEC3", func(s *Splat) []float32 { return s.Scale[:] })
	addAttribute("OPACITY", "SCALAR", func(s *Splat) []float32 { return []float32{s.Opacity} })
	addAttribute("SH_DEGREE_0_COEF_0", "VEC3", func(s *Splat) []float32 {
		const factor = 2 * math.SqrtPi // the reciprocal of the degree-0 spherical harmonic basis function
		return []float32{(s.Color[0] - 0.5) * factor, (s.Color[1] - 0.5) * factor, (s.Color[2] - 0.5) * factor}
	})
	for i := range splats[0].Harmonics {
		degree := int(math.Sqrt(float64(i + 1)))
		addAttribute(fmt.Sprintf("SH_DEGREE_%d_COEF_%d", degree, i+1-degree*degree), "VEC3", func(s *Splat) []float32 { return s.Harmonics[i][:] })
	}
	return primitive
}
