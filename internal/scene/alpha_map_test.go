package scene

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestAlphaMapPreservesThinFeatures(t *testing.T) {
	const width, opaqueX = 4 * maxAlphaMapSize, 1001
	rgba := make([]byte, 4*width)
	rgba[4*opaqueX+3] = 255
	alphaMap, texture := NewAlphaMap(rgba, width, 1), NewTexture(0)
	for x, expected := range map[float32]float32{opaqueX: 1, opaqueX + 4: 0} {
		if alpha := alphaMap.SampleAlpha(&texture, mgl32.Vec2{x / width}); alpha != expected {
			t.Errorf("alpha at x = %g is %g, expected %g", x, alpha, expected)
		}
	}
}

func TestWrapTexelIndex(t *testing.T) {
	coordinates := [...]float32{-0.1, 0.3, 1.1, float32(math.NaN())}
	for wrap, expected := range map[Wrap][len(coordinates)]int{
		Repeat: {3, 1, 0, None}, MirroredRepeat: {0, 1, 3, None}, ClampToEdge: {0, 1, 3, None}, ClampToBorder: {None, 1, None, None},
	} {
		for i, coordinate := range coordinates {
			if index := wrapTexelIndex(coordinate, 4, wrap); index != expected[i] {
				t.Errorf("wrap mode %d: index at %g is %d, expected %d", wrap, coordinate, index, expected[i])
			}
		}
	}
}
