package tga

import (
	"testing"

	"orbitviewer/internal/codec/codectest"
)

var decoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

// buildFile returns a 2x2 image with a one-byte ID field.
func buildFile(imageType, bitDepth, descriptor byte, body ...byte) []byte {
	file := []byte{1, 0, imageType, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bitDepth, descriptor, 'x'}
	if imageType&^typeRLEFlag == typeColorMapped {
		copy(file[1:], []byte{1, imageType, 5, 0, 2, 0, 24})
		file = append(file, 3, 2, 1, 6, 5, 4)
	}
	return append(file, body...)
}

func makeGrayPixels(levels ...byte) (rgba []byte) {
	for _, level := range levels {
		rgba = append(rgba, level, level, level, 255)
	}
	return rgba
}

var testCases = map[string]struct{ file, expected []byte }{
	"bottom up":       {buildFile(typeGrayscale, 8, 0, 1, 2, 3, 4), makeGrayPixels(3, 4, 1, 2)},
	"right to left":   {buildFile(typeGrayscale, 8, topToBottomFlag|rightToLeftFlag, 1, 2, 3, 4), makeGrayPixels(2, 1, 4, 3)},
	"run across rows": {buildFile(typeGrayscale|typeRLEFlag, 8, topToBottomFlag, 0x82, 9, 0, 7), makeGrayPixels(9, 9, 9, 7)},
	"unused alpha":    {buildFile(typeTrueColor|typeRLEFlag, 32, 0, 0x83, 8, 8, 8, 0), makeGrayPixels(8, 8, 8, 8)},
	"grey and alpha":  {buildFile(typeGrayscale|typeRLEFlag, 16, 8, 0x83, 1, 2), []byte{1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2}},
	"32 bits": {buildFile(typeTrueColor|typeRLEFlag, 32, topToBottomFlag|8, 0x81, 3, 2, 1, 0, 0x81, 6, 5, 4, 9),
		[]byte{1, 2, 3, 0, 1, 2, 3, 0, 4, 5, 6, 9, 4, 5, 6, 9}},
	"16 bits": {buildFile(typeTrueColor, 16, topToBottomFlag|1, 0, 0xfc, 0xe0, 0x83, 0x1f, 0x80, 0x10, 0),
		[]byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 132, 0}},
	"colour map": {buildFile(typeColorMapped, 8, topToBottomFlag, 5, 6, 6, 5), []byte{1, 2, 3, 255, 4, 5, 6, 255, 4, 5, 6, 255, 1, 2, 3, 255}},
}

func TestDecodesEveryImageTypeAndRejectsTruncation(t *testing.T) {
	for name, c := range testCases {
		t.Run(name, func(t *testing.T) {
			decoder.AssertPixels(t, c.file, c.expected, 0)
			decoder.CheckTruncations(t, c.file)
		})
	}
}

func TestColorMapIndexOutOfRangeIsRejected(t *testing.T) {
	decoder.AssertRejects(t, buildFile(typeColorMapped, 8, 0, 5, 5, 5, 4), "colour index 4")
	decoder.AssertRejects(t, buildFile(typeColorMapped, 8, 0, 5, 5, 5, 7), "colour index 7")
}

func TestDetectRejectsOtherData(t *testing.T) {
	for _, data := range [][]byte{make([]byte, 99), []byte("<html><body>Not found</body></html>"), buildFile(typeTrueColor, 7, 0), buildFile(typeGrayscale, 8, 0x40)} {
		if Detect(data) {
			t.Errorf("%q was detected as TGA", data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range testCases {
		f.Add(c.file)
	}
	decoder.Fuzz(f)
}

func BenchmarkDecode(b *testing.B) {
	file := buildFile(typeTrueColor, 32, 8, codectest.GenerateTexture(1024, 1024, false).Pix...)
	copy(file[12:], []byte{0, 4, 0, 4})
	decoder.Benchmark(b, file)
}
