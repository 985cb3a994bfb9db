package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// maxAlphaMapSize is the largest width and height of an AlphaMap, in texels.
const maxAlphaMapSize = 512

// AlphaMap is the alpha channel of an image, downsampled for ray casts.
type AlphaMap struct {
	width, height int
	texels        []uint8
}

// NewAlphaMap returns the alpha of an RGBA8 image. Each texel is the maximum of the image texels that it covers, so that
// downsampling removes no thin feature.
func NewAlphaMap(rgba []byte, width, height int) *AlphaMap {
	m := &AlphaMap{width: min(width, maxAlphaMapSize), height: min(height, maxAlphaMapSize)}
	m.texels = make([]uint8, m.width*m.height)
	for y := range height {
		row := m.texels[y*m.height/height*m.width:]
		for x := range width {
			texel := &row[x*m.width/width]
			*texel = max(*texel, rgba[4*(y*width+x)+3])
		}
	}
	return m
}

// SampleAlpha returns the alpha of the texel nearest to uv, from 0 to 1, with the UV transform and wrap modes of texture.
func (m *AlphaMap) SampleAlpha(texture *Texture, uv mgl32.Vec2) float32 {
	uv = texture.GetUVMatrix().Mul3x1(uv.Vec3(1))
	x, y := wrapTexelIndex(uv[0], m.width, texture.Sampler.WrapS), wrapTexelIndex(uv[1], m.height, texture.Sampler.WrapT)
	if x == None || y == None {
		return 0
	}
	return float32(m.texels[y*m.width+x]) / 255
}

// wrapTexelIndex returns the texel index for a texture coordinate, or None for the border or NaN.
func wrapTexelIndex(coordinate float32, texelCount int, wrap Wrap) int {
	t := float64(coordinate)
	switch wrap {
	case Repeat:
		t -= math.Floor(t)
	case MirroredRepeat:
		t = math.Abs(t - 2*math.Round(t/2))
	case ClampToEdge:
		t = min(max(t, 0), 1)
	}
	if !(t >= 0 && t <= 1) {
		return None
	}
	return min(int(t*float64(texelCount)), texelCount-1)
}
