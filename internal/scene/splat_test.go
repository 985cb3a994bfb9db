package scene

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestSplatShapeRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var scale mgl32.Vec3
		for axis := range scale {
			scale[axis] = float32(math.Exp(20 * (random.Float64() - 0.5)))
		}
		rotation := mgl32.Vec4{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
		shape := PackSplatShape(scale, rotation.Mul(1e30))
		for axis, actual := range shape.GetScale() {
			if mgl32.Abs(actual/scale[axis]-1) > 0.002 || actual > shape.GetMaxScale() {
				t.Fatalf("scale %v with the maximum %v, expected %v", shape.GetScale(), shape.GetMaxScale(), scale)
			}
		}
		expected, q := rotation.Normalize(), shape.GetRotation()
		if actual := q.V.Vec4(q.W); min(actual.Sub(expected).Len(), actual.Add(expected).Len()) > 1e-4 {
			t.Fatalf("rotation %v, expected %v", actual, expected)
		}
	}
	if shape := PackSplatShape(mgl32.Vec3{-2}, mgl32.Vec4{}); shape.GetRotation() != mgl32.QuatIdent() || shape.GetScale() != (mgl32.Vec3{2}) {
		t.Errorf("a zero quaternion and the scale -2 give %v and %v", shape.GetRotation(), shape.GetScale())
	}
}

func TestSplatShadingRoundTrip(t *testing.T) {
	shading := SplatShading{Colors: make([]uint32, 2), HarmonicScales: make([]uint8, 2), Harmonics: make([]uint16, 32), HarmonicStride: GetHarmonicStride(3)}
	if shading.SetColor(1, mgl32.Vec3{-9, 0.2, 9}); !shading.GetColor(1).ApproxEqualThreshold(mgl32.Vec3{-256.0 / 255, 0.2, 767.0 / 255}, 1e-6) {
		t.Errorf("colour %v, expected green 0.2, with red and blue clamped to the encodable range", shading.GetColor(1))
	}
	random, coefficients := rand.New(rand.NewPCG(1, 2)), make([]mgl32.Vec3, CountHarmonics(3))
	for _, magnitude := range []float32{0, 0.001, 0.3, 1, 30} {
		for i := range coefficients {
			coefficients[i] = mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, float32(i%2*2 - 1)}.Mul(magnitude)
		}
		shading.SetHarmonics(1, coefficients)
		for i, expected := range coefficients {
			for channel, difference := range shading.GetHarmonic(1, i).Sub(expected) {
				if mgl32.Abs(difference) > magnitude/28 {
					t.Errorf("magnitude %v: harmonic %d, channel %d differs by %v", magnitude, i, channel, difference)
				}
			}
		}
	}
	for _, value := range []float64{math.NaN(), math.Inf(-1)} {
		if coefficients[14][1] = float32(value); shading.SetHarmonics(0, coefficients) {
			t.Errorf("the coefficient %v was accepted", value)
		}
	}
}
