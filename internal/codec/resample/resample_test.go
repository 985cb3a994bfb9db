package resample

import (
	"bytes"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

func TestHalvingAveragesFourTexels(t *testing.T) {
	for _, bytesPerTexel := range []int{1, 2, 4} {
		for _, width := range []int{3, 8} { // the bilinear path and the 2:1 fast path
			src := Surface{codectest.GenerateNoise(4 * width * bytesPerTexel), 2 * width, 2, bytesPerTexel}
			dst := Surface{make([]byte, width*bytesPerTexel), width, 1, bytesPerTexel}
			Scale(dst, src, false)
			for i, actual := range dst.Texels {
				top, bottom := src.Texels[2*i-i%bytesPerTexel:], src.SelectRows(1, 2).Texels[2*i-i%bytesPerTexel:]
				if expected := (int(top[0]) + int(top[bytesPerTexel]) + int(bottom[0]) + int(bottom[bytesPerTexel]) + 2) / 4; int(actual) != expected {
					t.Fatalf("%d bytes per texel, width %d: byte %d is %d, expected %d", bytesPerTexel, width, i, actual, expected)
				}
			}
		}
	}
}

func TestUniformSRGBValuesAreUnchanged(t *testing.T) {
	for value := range 256 {
		src, dst := Surface{bytes.Repeat([]byte{byte(value)}, 16), 2, 2, 4}, Surface{make([]byte, 4), 1, 1, 4}
		if Scale(dst, src, true); !bytes.Equal(dst.Texels, src.Texels[:4]) {
			t.Errorf("value %d became %v", value, dst.Texels)
		}
	}
}
