package radiance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

const headerPrefix = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n"

// With an exponent of 136 (0x88), the decoded value equals the mantissa.
const (
	sixPixels = "\x01\x00\x00\x88\x02\x00\x00\x88\x03\x00\x00\x88\x04\x00\x00\x88\x05\x00\x00\x88\x06\x00\x00\x88"
	planeRuns = "\x02\x02\x00\x08" + "\x03\x01\x02\x03\x85\x09" + "\x88\x00" + "\x88\x00" + "\x87\x88\x01\x89"
	pixelRuns = "\x07\x00\x00\x88" + "\x01\x01\x01\x02" + "\x01\x01\x01\x01" + "\x08\x00\x00\x00"
)

var testCases = map[string]struct {
	file  string
	width int
	red   []float32
}{
	"top down":               {headerPrefix + "\n-Y 2 +X 3\n" + sixPixels, 3, []float32{1, 2, 3, 4, 5, 6}},
	"bottom up":              {headerPrefix + "\n+Y 2 +X 3\n" + sixPixels, 3, []float32{4, 5, 6, 1, 2, 3}},
	"mirrored":               {headerPrefix + "\n-Y 2 -X 3\n" + sixPixels, 3, []float32{3, 2, 1, 6, 5, 4}},
	"transposed":             {headerPrefix + "\n+X 3 -Y 2\n" + sixPixels, 3, []float32{1, 3, 5, 2, 4, 6}},
	"transposed and flipped": {headerPrefix + "\n-X 3 +Y 2\n" + sixPixels, 3, []float32{6, 4, 2, 5, 3, 1}},
	"CRLF":                   {"#?RGBE\r\n# made by a tool\r\n\r\n-Y 1 +X 6\r\n" + sixPixels, 6, []float32{1, 2, 3, 4, 5, 6}},
	"exposure":               {headerPrefix + "EXPOSURE=0.5\nEXPOSURE= 5e-1\nCOLORCORR=2 1 1\n\n-Y 1 +X 6\n" + sixPixels, 6, []float32{2, 4, 6, 8, 10, 12}},
	"new-style RLE":          {headerPrefix + "\n-Y 1 +X 8\n" + planeRuns, 8, []float32{1, 2, 3, 9, 9, 9, 9, 18}},
	"old-style RLE":          {headerPrefix + "\n-Y 1 +X 260\n" + pixelRuns, 260, append(slices.Repeat([]float32{7}, 259), 0)},
}

func TestDecodesEveryLayoutAndRejectsTruncation(t *testing.T) {
	for name, c := range testCases {
		var expected []float32
		for _, red := range c.red {
			expected = append(expected, red, 0, 0)
		}
		img, err := Decode([]byte(c.file))
		if err != nil || img.Width != c.width || img.Height != len(c.red)/c.width || !slices.Equal(img.RGB, expected) {
			t.Errorf("%s: image %v, error %v", name, img, err)
		}
		for size := range len(c.file) {
			if _, err := Decode([]byte(c.file[:size])); err == nil {
				t.Errorf("%s: the first %d bytes decoded without an error", name, size)
			}
		}
	}
}

func TestLargeImageIsBoxDownsampled(t *testing.T) {
	for name, expected := range map[string][]float32{"top down": {3, 4.5}, "mirrored": {4, 2.5}, "transposed": {2.5, 5.5}} {
		img, err := decodeWithLimit([]byte(testCases[name].file), 2)
		if err != nil || img.Width != 2 || img.Height != 1 || !slices.Equal(img.RGB, []float32{expected[0], 0, 0, expected[1], 0, 0}) {
			t.Errorf("%s: image %v, error %v", name, img, err)
		}
	}
}

func TestChannelsShareTheExponent(t *testing.T) {
	img, err := Decode([]byte(headerPrefix + "\n-Y 1 +X 1\n\x80\x40\x20\x81"))
	if err != nil || !slices.Equal(img.RGB, []float32{1, 0.5, 0.25}) {
		t.Errorf("image %v, error %v", img, err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for file, cause := range map[string]string{
		"P6\n":                                     "not a Radiance",
		"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n":   "xyze",
		headerPrefix + "EXPOSURE=0\n":              "EXPOSURE=0",
		headerPrefix + "\n-Y 1 +Y 1\n":             "invalid resolution line",
		headerPrefix + "\n-Y 1 +X 16385\n":         "limit of 16384",
		headerPrefix + "\n-Y 16384 +X 16384\n":     "too small",
		headerPrefix + "\n-Y 1 +X 9\n" + planeRuns: "scanline 0: declared length is 8 pixels",
		headerPrefix + "\n-Y 1 +X 9\n" + pixelRuns: "run length exceeds",

		headerPrefix + "\n-Y 1 +X 8\n\x02\x02\x00\x08\xff\x00": "run length exceeds",
	} {
		_, err := Decode([]byte(file))
		codectest.AssertError(t, err, cause)
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range testCases {
		f.Add([]byte(c.file))
	}
	f.Add([]byte(headerPrefix + "EXPOSURE=1e-20\n\n-Y 1 +X 1\n\xff\xff\x00\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := Decode(data)
		if err == nil && slices.ContainsFunc(img.RGB, func(v float32) bool { return !(v >= 0 && v <= math.MaxFloat32) }) {
			t.Fatal("a value is negative or not finite")
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	literal := "\x80" + string(codectest.GenerateTexture(32, 1, false).Pix)
	line := "\x02\x02\x04\x00" + strings.Repeat(literal, 24) + strings.Repeat("\xc0\x80", 16)
	file := []byte(headerPrefix + "\n-Y 512 +X 1024\n" + strings.Repeat(line, 512))
	for b.Loop() {
		if _, err := Decode(file); err != nil {
			b.Fatal(err)
		}
	}
}
