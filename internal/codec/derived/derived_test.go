package derived_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/codec/imagefile"
)

func encodePNG(t testing.TB, width int, rgba ...byte) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, &image.NRGBA{Pix: rgba, Stride: 4 * width, Rect: image.Rect(0, 0, width, len(rgba)/4/width)}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func encodeGrayPNG(t testing.TB, width int, levels ...byte) []byte {
	var rgba []byte
	for _, level := range levels {
		rgba = append(rgba, level, level, level, 255)
	}
	return encodePNG(t, width, rgba...)
}

// newDescriptor returns a descriptor that takes RGB from input 0, and alpha from the luma of alphaInput.
func newDescriptor(alphaInput uint8) *derived.Descriptor {
	descriptor := &derived.Descriptor{Channels: [4]derived.Channel{
		{Component: derived.Red}, {Component: derived.Green}, {Component: derived.Blue}, {Input: alphaInput, Component: derived.Luma, Constant: 200},
	}}
	for i := range descriptor.UVTransforms {
		descriptor.UVTransforms[i] = derived.UVTransform{Scale: [2]float32{1, 1}, IsClamped: [2]bool{true, true}}
	}
	return descriptor
}

func encodeImage(t testing.TB, descriptor *derived.Descriptor, inputs ...[]byte) []byte {
	var files []derived.File
	for _, input := range inputs {
		files = append(files, bytes.NewReader(input))
	}
	data, err := derived.Encode(descriptor, files...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decodeImage(data []byte) ([]byte, error) {
	info, err := imagefile.ReadInfo(data)
	if err != nil {
		return nil, err
	}
	rgba := bytes.Repeat([]byte{77}, 4*info.Width*info.Height)
	return rgba, imagefile.Decode(data, rgba)
}

func assertTexels(t *testing.T, data []byte, expected ...byte) {
	t.Helper()
	if actual, err := decodeImage(data); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("texels are %v with error %v, expected %v", actual, err, expected)
	}
}

func TestChannelsAreSwizzledWithoutScratchBuffer(t *testing.T) {
	descriptor := newDescriptor(0)
	descriptor.Channels = [4]derived.Channel{
		{Component: derived.Alpha}, {Component: derived.Red, Curve: derived.NewCurve(func(x float64) float64 { return 1 - x })}, {Constant: 9}, {Component: derived.Green},
	}
	data := encodeImage(t, descriptor, encodePNG(t, 1, 10, 20, 30, 40))
	assertTexels(t, data, 40, 245, 9, 20)
	if actual := (imagefile.Encoded{Data: data}).GetWorkingByteCount(); actual != len(data) {
		t.Errorf("working byte count is %d, expected %d", actual, len(data))
	}
}

func TestCurveIsClamped(t *testing.T) {
	curve := derived.NewCurve(func(x float64) float64 { return 2*math.Sqrt(x-0.1) - 0.5 })
	if actual, expected := [...]uint8{curve.Evaluate(0), curve.Evaluate(26), curve.Evaluate(90), curve.Evaluate(255)}, [...]uint8{0, 0, 129, 255}; actual != expected {
		t.Errorf("values are %v, expected %v", actual, expected)
	}
}

func TestSmallerInputIsResampled(t *testing.T) {
	data := encodeImage(t, newDescriptor(1), encodeGrayPNG(t, 2, 0, 200), encodeGrayPNG(t, 4, 1, 2, 3, 255))
	assertTexels(t, data, 0, 0, 0, 1, 50, 50, 50, 2, 150, 150, 150, 3, 200, 200, 200, 255)
	if actual, expected := (imagefile.Encoded{Data: data}).GetWorkingByteCount(), len(data)+8; actual != expected {
		t.Errorf("working byte count is %d, expected %d", actual, expected)
	}
}

func TestUVTransformRepeatsInput(t *testing.T) {
	descriptor := newDescriptor(1)
	descriptor.UVTransforms[1] = derived.UVTransform{Scale: [2]float32{2, 1}, Offset: [2]float32{-0.5, 0}}
	assertTexels(t, encodeImage(t, descriptor, encodeGrayPNG(t, 1, 5), encodeGrayPNG(t, 2, 0, 255)), 5, 5, 5, 255, 5, 5, 5, 0, 5, 5, 5, 255, 5, 5, 5, 0)
}

func TestCorruptInputYieldsPartialImage(t *testing.T) {
	valid := encodeGrayPNG(t, 1, 5)
	corruptPixels := bytes.Replace(valid, []byte("IDAT\x78"), []byte("IDAT\xff"), 1)
	for _, corrupt := range [][]byte{[]byte("text"), corruptPixels} {
		actual, err := decodeImage(encodeImage(t, newDescriptor(1), valid, corrupt))
		if expected := []byte{5, 5, 5, 200}; !errors.Is(err, imagefile.ErrPartial) || !strings.Contains(err.Error(), "input 2") || !slices.Equal(actual, expected) {
			t.Errorf("texels are %v with error %v, expected %v with ErrPartial for input 2", actual, err, expected)
		}
		if _, err := decodeImage(encodeImage(t, newDescriptor(0), corrupt)); err == nil || errors.Is(err, imagefile.ErrPartial) {
			t.Errorf("error without a valid input is %v, expected an error other than ErrPartial", err)
		}
	}
}

func TestHeightMapIsConvertedToNormalMap(t *testing.T) {
	descriptor := newDescriptor(0)
	descriptor.BumpStrength = 400.0 / 3 // in a 3×3 image, a height difference of 255 over two texels then has slope 1
	for name, c := range map[string]struct{ heights, expected []byte }{
		"rising to the right": {[]byte{0, 9, 0, 0, 9, 255, 0, 9, 0}, []byte{37, 128, 218, 255}},
		"rising to the top":   {[]byte{0, 255, 0, 9, 9, 9, 0, 0, 0}, []byte{128, 37, 218, 255}},
		"flat":                {make([]byte, 9), []byte{128, 128, 255, 255}},
	} {
		if rgba, err := decodeImage(encodeImage(t, descriptor, encodeGrayPNG(t, 3, c.heights...))); err != nil || !slices.Equal(rgba[16:20], c.expected) {
			t.Errorf("%s: texels are %v with error %v, expected the centre %v", name, rgba, err, c.expected)
		}
	}
}

func TestBumpMapPreservesNormalsAndTreatsColorsAsHeights(t *testing.T) {
	descriptor := newDescriptor(0)
	descriptor.BumpStrength = 1
	atlas := []byte{0, 0, 0, 255, 90, 128, 250, 255, 166, 128, 250, 255, 0, 0, 0, 255}
	assertTexels(t, encodeImage(t, descriptor, encodePNG(t, 2, atlas...)), atlas...)
	for _, color := range [][]byte{{150, 100, 50, 255}, {135, 206, 235, 255}} {
		assertTexels(t, encodeImage(t, descriptor, encodePNG(t, 1, color...)), 128, 128, 255, 255)
	}
	descriptor.BumpStrength = 2
	assertTexels(t, encodeImage(t, descriptor, encodePNG(t, 1, 147, 128, 253, 255)), 165, 128, 249, 255)
}

func TestRejectsInvalidEncodings(t *testing.T) {
	input := encodeGrayPNG(t, 1, 5)
	valid, infiniteScale := encodeImage(t, newDescriptor(0), input), newDescriptor(0)
	infiniteScale.UVTransforms[0].Scale[0] = float32(math.Inf(1))
	invalid := [][]byte{encodeImage(t, newDescriptor(0), valid), encodeImage(t, newDescriptor(4), input), encodeImage(t, infiniteScale, input), encodeImage(t, new(derived.Descriptor))}
	for length := range valid {
		invalid = append(invalid, valid[:length])
	}
	for i, data := range invalid {
		if _, err := imagefile.ReadInfo(data); err == nil || strings.Contains(err.Error(), "runtime error") {
			t.Errorf("encoding %d: error is %v, expected a validation error", i, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	descriptor := newDescriptor(1)
	descriptor.BumpStrength = 1
	f.Add(encodeImage(f, descriptor, encodeGrayPNG(f, 2, 0, 200), encodeGrayPNG(f, 1, 1, 2, 3)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if info, err := imagefile.ReadInfo(data); err != nil || (imagefile.Encoded{Data: data}).GetWorkingByteCount()+4*info.Width*info.Height > 1<<24 {
			return
		}
		if _, err := decodeImage(data); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
	})
}
