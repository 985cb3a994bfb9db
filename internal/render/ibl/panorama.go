package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
)

// NewFromPanorama prefilters rgb, an equirectangular image in linear RGB with the top row first.
func NewFromPanorama(width, height int, rgb []float32) *Environment {
	getTexel := func(x, y int) mgl32.Vec3 { return mgl32.Vec3(rgb[3*(y*width+x):]) }
	sampleRadiance := func(d mgl32.Vec3) mgl32.Vec3 {
		u := (math.Atan2(float64(d[2]), float64(d[0]))/(2*math.Pi)+0.5)*float64(width) - 0.5 + float64(width)
		v := max(math.Acos(float64(mgl32.Clamp(d[1], -1, 1)))/math.Pi*float64(height)-0.5, 0)
		left, top := int(u)%width, min(int(v), height-1)
		right, bottom := (left+1)%width, min(top+1, height-1)
		fx, fy := float32(u-math.Floor(u)), float32(v-math.Floor(v))
		return interpolateColor(
			interpolateColor(getTexel(left, top), getTexel(right, top), fx),
			interpolateColor(getTexel(left, bottom), getTexel(right, bottom), fx), fy)
	}
	// The sample count per texel of the specular map increases with the panorama's width, up to 8 per axis, so that a
	// small light source is not undersampled.
	env := prefilterEnvironment(sampleRadiance, min(max((width+2*MapSize-1)/(2*MapSize), 1), 8))
	env.Sky = Sky{width, height, make([]uint32, width*height)}
	parallel.ForEach(height, func(y int) {
		for x := range width {
			env.Sky.Texels[y*width+x] = packRGB9E5(getTexel(x, y))
		}
	})
	return env
}

func interpolateColor(a, b mgl32.Vec3, t float32) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(t)) }
