package srgb

import (
	"math"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for encoded, linear := range map[float64]float64{0: 0, 0.02: 0.001548, 0.5: 0.214041, 1: 1} {
		if actual := Decode(encoded); math.Abs(actual-linear) > 1e-6 {
			t.Errorf("Decode(%v) = %v, expected %v", encoded, actual, linear)
		}
		if actual := Encode(linear); math.Abs(actual-encoded) > 1e-5 {
			t.Errorf("Encode(%v) = %v, expected %v", linear, actual, encoded)
		}
	}
}
