package float16

import (
	"math"
	"testing"
)

func TestDecode(t *testing.T) {
	for bits, expected := range map[uint16]float64{0: 0, 0x0001: 0x1p-24, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0xfc00: math.Inf(-1)} {
		if actual := Decode(bits); float64(actual) != expected {
			t.Errorf("Decode(%#04x) = %g, expected %g", bits, actual, expected)
		}
	}
	if actual := Decode(0x7e00); !math.IsNaN(float64(actual)) {
		t.Errorf("Decode(0x7e00) = %g, expected NaN", actual)
	}
}
