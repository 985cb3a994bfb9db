package exr

import (
	"bytes"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/exr/exrtest"
	"orbitviewer/internal/codec/pixels"
)

var onePixelWindow = image.Rect(0, 0, 1, 1)

func newGreyChannel(values ...float32) map[string]exrtest.Channel {
	return map[string]exrtest.Channel{"Y": {Values: values}}
}

func expandGrey(values ...float32) (rgb []float32) {
	for _, value := range values {
		rgb = append(rgb, value, value, value)
	}
	return rgb
}

func assertImage(t *testing.T, img *pixels.FloatImage, err error, expectedWidth int, expectedRGB []float32) {
	t.Helper()
	isNear := func(actual, expected float32) bool {
		return math.Abs(float64(actual-expected)) <= 0.005*float64(expected)
	}
	if err != nil || img.Width != expectedWidth || len(img.RGB) != 3*img.Width*img.Height || !slices.EqualFunc(img.RGB, expectedRGB, isNear) {
		t.Errorf("image %v, error %v, expected width %d and %v", img, err, expectedWidth, expectedRGB)
	}
}

func TestDecode(t *testing.T) {
	codectest.RequireExecutable(t, decoder.Executable)
	infinity := float32(math.Inf(1))
	layers := exrtest.NewUniformChannels("View.AO.", 9, 9, 9)
	maps.Copy(layers, exrtest.NewUniformChannels("View.Combined.", 1, 2, 3))
	rowIndices := make([]float32, 1100)
	for i := range rowIndices {
		rowIndices[i] = float32(i)
	}
	// RY and BY are (R - Y) / Y and (B - Y) / Y.
	const luminance = 0.2126*2 + 0.7152*1 + 0.0722*0.5
	chroma := map[string]exrtest.Channel{
		"Y": {Values: []float32{luminance}}, "RY": {Values: []float32{2/luminance - 1}, Sampling: 2}, "BY": {Values: []float32{0.5/luminance - 1}, Sampling: 2},
	}
	// The Rec. 709 primaries with red and blue swapped, and the Rec. 709 white point.
	swappedPrimaries := exrtest.Attribute{Name: "chromaticities", Type: "chromaticities", Value: []float32{0.15, 0.06, 0.3, 0.6, 0.64, 0.33, 0.3127, 0.329}}
	acesPrimaries := exrtest.Attribute{Name: "chromaticities", Type: "chromaticities", Value: []float32{0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767}}
	for name, c := range map[string]struct {
		file          exrtest.File
		expectedWidth int
		expectedRGB   []float32
	}{
		"beyond 16-bit range": {exrtest.File{DataWindow: onePixelWindow, Channels: exrtest.NewUniformChannels("", 0.5, 2, 3e6)}, 1, []float32{0.5, 2, 3e6}},
		"layers":              {exrtest.File{DataWindow: onePixelWindow, Channels: layers}, 1, []float32{1, 2, 3}},
		"several strips":      {exrtest.File{DataWindow: image.Rect(5, -7, 6, 1093), Channels: newGreyChannel(rowIndices...)}, 1, expandGrey(rowIndices...)},
		"luminance-chroma":    {exrtest.File{DataWindow: image.Rect(2, 4, 4, 6), Channels: chroma}, 2, slices.Repeat([]float32{2, 1, 0.5}, 4)},
		"non-finite": {
			exrtest.File{DataWindow: image.Rect(0, 0, 6, 1), Channels: newGreyChannel(float32(math.NaN()), infinity, -infinity, -1, math.MaxFloat32, 40)},
			6, expandGrey(0, 40, 0, 0, 40, 40),
		},
		"offset data window": {
			exrtest.File{DataWindow: image.Rect(-1, 11, 1, 13), DisplayWindow: image.Rect(0, 10, 2, 12), Channels: newGreyChannel(1, 2, 3, 4)}, 2, expandGrey(0, 0, 2, 0),
		},
		"environment map": {
			exrtest.File{DataWindow: onePixelWindow, DisplayWindow: image.Rect(0, 0, 4, 4), Channels: newGreyChannel(7), Attributes: []exrtest.Attribute{{Name: "envmap", Type: "envmap", Value: uint8(0)}}},
			1, expandGrey(7),
		},
		"ACES grey": {exrtest.File{DataWindow: onePixelWindow, Channels: exrtest.NewUniformChannels("", 2, 2, 2), Attributes: []exrtest.Attribute{acesPrimaries}}, 1, expandGrey(2)},
		"chromaticities": {
			exrtest.File{DataWindow: onePixelWindow, Channels: exrtest.NewUniformChannels("", 1, 2, 3), Attributes: []exrtest.Attribute{swappedPrimaries}}, 1, []float32{3, 2, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			img, err := Decode(c.file.Encode())
			assertImage(t, img, err, c.expectedWidth, c.expectedRGB)
		})
	}
}

func TestLargeImageIsBoxFiltered(t *testing.T) {
	rows := expandGrey(1, 3, 5, float32(math.NaN()), 4, 7, 2, 4, float32(math.Inf(1)))
	img, err := readRows(3, 3, bytes.NewReader(memory.ToBytes(rows)), 4)
	assertImage(t, img, err, 2, expandGrey(2, 6, 3, 7))
}

func TestInvalidFilesAreRejected(t *testing.T) {
	codectest.RequireExecutable(t, decoder.Executable)
	grey := newGreyChannel(1)
	valid := exrtest.File{DataWindow: onePixelWindow, Channels: grey}.Encode()
	for cause, file := range map[string][]byte{
		"image data is truncated":        valid[:len(valid)-1],
		"exceeds the maximum width":      exrtest.File{DataWindow: image.Rect(0, 0, 16385, 1), Channels: grey}.Encode(),
		"image size 1x16385 exceeds the": exrtest.File{DataWindow: onePixelWindow, DisplayWindow: image.Rect(0, 0, 1, 16385), Channels: grey}.Encode(),
		"no R, G and B channels":         exrtest.File{DataWindow: onePixelWindow, Channels: map[string]exrtest.Channel{"A": grey["Y"], "Z": grey["Y"]}}.Encode(),
		"exrenvmap -l":                   exrtest.File{DataWindow: onePixelWindow, Channels: grey, Attributes: []exrtest.Attribute{{Name: "envmap", Type: "envmap", Value: uint8(1)}}}.Encode(),
	} {
		_, err := Decode(file)
		codectest.AssertError(t, err, cause)
	}
}

func encodeSeedFile() []byte {
	return exrtest.File{DataWindow: image.Rect(1, 1, 4, 3), DisplayWindow: image.Rect(0, 0, 3, 4), Channels: exrtest.NewUniformChannels("", 1, 2, 3)}.Encode()
}

func checkDecodedSamples(t *testing.T, data []byte) {
	if img, err := Decode(data); err == nil && slices.ContainsFunc(img.RGB, func(sample float32) bool { return !(sample >= 0 && sample <= maxSample) }) {
		t.Fatal("a sample is negative or not finite")
	}
}

func TestMutatedFiles(t *testing.T) {
	codectest.RequireExecutable(t, decoder.Executable)
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		data := encodeSeedFile()
		data[random.IntN(len(data))] = uint8(random.Uint32())
		checkDecodedSamples(t, data)
	}
}

func FuzzDecode(f *testing.F) {
	codectest.RequireExecutable(f, decoder.Executable)
	f.Add(encodeSeedFile())
	f.Fuzz(checkDecodedSamples)
}
