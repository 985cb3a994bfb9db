package webp

import (
	"bytes"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/webp/webptest"
)

var decoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

func TestLosslessPreservesStraightAlpha(t *testing.T) {
	img := codectest.GenerateTexture(19, 11, false)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] |= 1 // the encoder discards the RGB of pixels with alpha 0
	}
	decoder.AssertPixels(t, webptest.Encode(img, true), img.Pix, 0)
}

func TestLossyDecodesWithinTolerance(t *testing.T) {
	img := codectest.GenerateTexture(19, 11, false)
	img.Pix = bytes.Repeat([]byte{200, 100, 50, 30}, 19*11)
	decoder.AssertPixels(t, webptest.Encode(img, false), img.Pix, 3)
}

func TestAnimationIsRejected(t *testing.T) {
	file := webptest.Encode(codectest.GenerateTexture(8, 8, false), false)
	file[20] |= 2 // the animation flag of the VP8X chunk
	decoder.AssertRejects(t, file, "animation")
}

func encodeSeedFiles() [][]byte {
	opaque, translucent := codectest.GenerateTexture(18, 9, true), codectest.GenerateTexture(9, 18, false)
	return [][]byte{webptest.Encode(opaque, false), webptest.Encode(translucent, false), webptest.Encode(translucent, true)}
}

func TestTruncationNeverYieldsWrongPixels(t *testing.T) {
	for _, file := range encodeSeedFiles() {
		decoder.CheckTruncations(t, file)
	}
}

func FuzzDecode(f *testing.F) { decoder.Fuzz(f, encodeSeedFiles()...) }

func BenchmarkDecode(b *testing.B) {
	decoder.Benchmark(b, webptest.Encode(codectest.GenerateTexture(1024, 1024, true), false))
}
