package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/render/settings"
)

// NewFromPreset returns a built-in environment. The default preset, Studio, is loaded from baked.bin; the others are
// prefiltered on each call.
func NewFromPreset(preset settings.Preset) *Environment {
	switch preset {
	case settings.Overcast:
		return prefilterEnvironment(evaluateOvercastRadiance, 1)
	case settings.Sunset:
		return prefilterEnvironment(evaluateSunsetRadiance, 1)
	case settings.Uniform:
		return prefilterEnvironment(func(mgl32.Vec3) mgl32.Vec3 { return newGray(1) }, 1)
	}
	return loadBakedStudio()
}

func newGray(luminance float32) mgl32.Vec3 { return mgl32.Vec3{luminance, luminance, luminance} }

func smoothstep(edge0, edge1, x float32) float32 {
	t := mgl32.Clamp((x-edge0)/(edge1-edge0), 0, 1)
	return t * t * (3 - 2*t)
}

func computeDirection(azimuth, elevation float32) mgl32.Vec3 {
	sinA, cosA := math.Sincos(float64(mgl32.DegToRad(azimuth)))
	sinE, cosE := math.Sincos(float64(mgl32.DegToRad(elevation)))
	return mgl32.Vec3{float32(sinA * cosE), float32(sinE), float32(cosA * cosE)}
}

// softbox is a rectangular area light with a smooth falloff at its edges. It is at distance 1 from the origin, and faces
// the origin.
type softbox struct {
	azimuth, elevation    float32 // degrees
	halfWidth, halfHeight float32
	radiance              float32
}

// newStudioRadiance returns the radiance function of the studio preset. The light is achromatic, so that it does not
// tint the model. The radiance is nonzero in every direction, so that metals do not render black. Softboxes on all
// sides give dark glossy surfaces a highlight in any orientation.
func newStudioRadiance() radianceFunc {
	boxes := []softbox{
		{-28, 42, 0.36, 0.28, 7.5}, // key light
		{68, 14, 0.26, 0.42, 1.9},  // fill light
		{148, 36, 0.32, 0.24, 5.5}, // key light for the back view, rim light for the front view
		{-112, 12, 0.11, 0.52, 3.6},
		{20, 84, 0.3, 0.3, 1},
		{8, -6, 0.3, 0.1, 0.7},
	}
	bases := make([][3]mgl32.Vec3, len(boxes))
	for i, box := range boxes {
		axis, right := computeDirection(box.azimuth, box.elevation), computeDirection(box.azimuth+90, 0)
		bases[i] = [3]mgl32.Vec3{axis, right, axis.Cross(right)}
	}
	return func(d mgl32.Vec3) mgl32.Vec3 {
		floor, wall := 0.2+0.18*smoothstep(-0.25, -1, d[1]), 0.4+0.14*smoothstep(0, 0.9, d[1])
		luminance := floor + (wall-floor)*smoothstep(-0.16, 0.04, d[1])
		for i, box := range boxes {
			if depth := d.Dot(bases[i][0]); depth > 0 {
				x, y := abs(d.Dot(bases[i][1])/depth), abs(d.Dot(bases[i][2])/depth)
				falloff := 1 - 0.15*(x*x/(box.halfWidth*box.halfWidth)+y*y/(box.halfHeight*box.halfHeight))
				luminance += box.radiance * max(falloff, 0) * smoothstep(0.03, -0.03, x-box.halfWidth) * smoothstep(0.03, -0.03, y-box.halfHeight)
			}
		}
		return newGray(luminance)
	}
}

// evaluateOvercastRadiance returns the radiance of the CIE overcast sky above a uniform ground. The zenith is three
// times as bright as the horizon.
func evaluateOvercastRadiance(d mgl32.Vec3) mgl32.Vec3 {
	sky := mgl32.Vec3{1.38, 1.44, 1.52}.Mul((1 + 2*max(d[1], 0)) / 3)
	return interpolateColor(mgl32.Vec3{0.24, 0.23, 0.21}, sky, smoothstep(-0.05, 0.02, d[1]))
}

func evaluateSunsetRadiance(d mgl32.Vec3) mgl32.Vec3 {
	cosSun := d.Dot(computeDirection(-35, 14))
	horizon := interpolateColor(mgl32.Vec3{0.55, 0.42, 0.5}, mgl32.Vec3{2, 0.95, 0.4}, smoothstep(-0.4, 1, cosSun))
	sky := interpolateColor(horizon, mgl32.Vec3{0.24, 0.36, 0.68}, smoothstep(-0.1, 0.6, d[1]))
	sun := mgl32.Vec3{150, 95, 48}.Mul(smoothstep(0.997, 0.9985, cosSun))
	return interpolateColor(mgl32.Vec3{0.16, 0.12, 0.1}, sky.Add(sun), smoothstep(-0.03, 0.01, d[1]))
}
