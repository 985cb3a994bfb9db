package dds

import (
	"bytes"
	"slices"
	"testing"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/bcn/bcntest"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/dds/ddstest"
)

var (
	decoder     = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}
	fullSupport = bcntest.GetFullSupport()
)

func TestBlockFormatCodes(t *testing.T) {
	const width, height = 7, 5
	for format, files := range map[bcn.Format][]ddstest.File{
		bcn.BC1:       {{DXGIFormat: 71, AlphaMode: alphaModeOpaque}},
		bcn.BC1Alpha:  {{FourCC: "DXT1"}, {DXGIFormat: 70}, {DXGIFormat: 71}, {DXGIFormat: 72}},
		bcn.BC2:       {{FourCC: "DXT3"}, {DXGIFormat: 74}},
		bcn.BC3:       {{FourCC: "DXT5"}, {DXGIFormat: 78}},
		bcn.BC4:       {{FourCC: "ATI1"}, {FourCC: "BC4U"}, {DXGIFormat: 80}},
		bcn.BC4Signed: {{FourCC: "BC4S"}, {DXGIFormat: 81}},
		bcn.BC5:       {{FourCC: "ATI2"}, {FourCC: "BC5U"}, {DXGIFormat: 83}},
		bcn.BC5Signed: {{FourCC: "BC5S"}, {DXGIFormat: 84}},
		bcn.BC7:       {{DXGIFormat: 98}, {DXGIFormat: 99}},
	} {
		blocks, expected := codectest.GenerateNoise(format.GetLevelByteCount(width, height)), make([]byte, 4*width*height)
		bcn.Decode(expected, width, height, format, blocks)
		for _, f := range files {
			f.Width, f.Height, f.Data = width, height, blocks
			t.Run(format.String(), func(t *testing.T) { decoder.AssertPixels(t, f.Encode(), expected, 0) })
		}
	}
}

func TestUncompressedFormats(t *testing.T) {
	bgraMasks := [4]int{0xff0000, 0xff00, 0xff, 0xff000000}
	for name, c := range map[string]struct {
		file            ddstest.File
		pixel, expected []byte
	}{
		"A8R8G8B8":      {ddstest.File{Flags: flagRGB | flagAlphaPixels, BitCount: 32, Masks: bgraMasks}, []byte{1, 2, 3, 4}, []byte{3, 2, 1, 4}},
		"X8R8G8B8":      {ddstest.File{Flags: flagRGB, BitCount: 32, Masks: bgraMasks}, []byte{1, 2, 3, 4}, []byte{3, 2, 1, 255}},
		"R8G8B8":        {ddstest.File{Flags: flagRGB, BitCount: 24, Masks: bgraMasks}, []byte{1, 2, 3}, []byte{3, 2, 1, 255}},
		"A4L4":          {ddstest.File{Flags: flagLuminance | flagAlphaPixels, BitCount: 8, Masks: [4]int{0xf, 3: 0xf0}}, []byte{0x21}, []byte{17, 17, 17, 34}},
		"red mask only": {ddstest.File{Flags: flagRGB, BitCount: 8, Masks: [4]int{0xff}}, []byte{9}, []byte{9, 9, 9, 255}},
		"A8":            {ddstest.File{Flags: flagAlphaOnly, BitCount: 8, Masks: [4]int{3: 0xff}}, []byte{9}, []byte{0, 0, 0, 9}},
		"A16B16G16R16":  {ddstest.File{FourCC: "\x24"}, []byte{0, 0, 0x80, 0x80, 0xff, 0xff, 1, 1}, []byte{0, 128, 255, 1}},
		"R10G10B10A2":   {ddstest.File{DXGIFormat: 24}, []byte{0xff, 0x03, 0x08, 0x40}, []byte{255, 128, 0, 85}},
		"B5G6R5":        {ddstest.File{DXGIFormat: 85}, []byte{0x1f, 0x0c}, []byte{8, 130, 255, 255}},
		"B5G5R5A1":      {ddstest.File{DXGIFormat: 86}, []byte{0x01, 0x7c}, []byte{255, 0, 8, 0}},
		"B8G8R8A8 sRGB": {ddstest.File{DXGIFormat: 91}, []byte{1, 2, 3, 4}, []byte{3, 2, 1, 4}},
		"R8":            {ddstest.File{DXGIFormat: 61}, []byte{9}, []byte{9, 9, 9, 255}},
		"premultiplied": {ddstest.File{DXGIFormat: 28, AlphaMode: alphaModePremultiplied}, []byte{0, 20, 60, 51}, []byte{0, 100, 255, 51}},
	} {
		c.file.Width, c.file.Height, c.file.Data = 3, 3, bytes.Repeat(c.pixel, 9)
		t.Run(name, func(t *testing.T) { decoder.AssertPixels(t, c.file.Encode(), bytes.Repeat(c.expected, 9), 0) })
	}
}

func TestDXT4IsConvertedToStraightAlpha(t *testing.T) {
	file := ddstest.File{Width: 4, Height: 4, FourCC: "DXT4", Data: []byte{85, 8: 1, 15: 0}}.Encode()
	decoder.AssertPixels(t, file, bytes.Repeat([]byte{0, 0, 24, 85}, 16), 0)
	blockDecoder.AssertNoImage(t, file, fullSupport)
}

// newMipmappedFile returns an 8×4 DDS file with four mip levels. Level 0 has two blocks, and each other level has one.
func newMipmappedFile() ddstest.File {
	return ddstest.File{Width: 8, Height: 4, LevelCount: 4, FourCC: "DXT5", Data: codectest.GenerateNoise(5 * 16)}
}

func TestCubeMapYieldsFirstFaceWithoutCopying(t *testing.T) {
	f := newMipmappedFile()
	expected := [][]byte{f.Data[:32], f.Data[32:48], f.Data[48:64], f.Data[64:]}
	expectedPixels, _ := decoder.DecodeImage(f.Encode())
	const capabilityCubeMapAllFaces = 0xfe00
	f.Capabilities2, f.Data = capabilityCubeMapAllFaces, slices.Concat(f.Data, make([]byte, 5*len(f.Data)))
	file := f.Encode()
	decoder.AssertPixels(t, file, expectedPixels, 0)
	img, err := DecodeBlocks(file, fullSupport)
	if err != nil || img.Format != bcn.BC3 || img.Width != 8 || img.Height != 4 || !slices.EqualFunc(img.Levels, expected, bytes.Equal) {
		t.Fatalf("image %v, error %v, expected the levels %v", img, err, expected)
	}
	if &img.Levels[0][0] != &file[128] {
		t.Error("level 0 is a copy, expected a subslice of the file")
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for cause, f := range map[string]ddstest.File{
		"unsupported format BC6H":              {DXGIFormat: 95},
		"unsupported DXGI format 10":           {DXGIFormat: 10},
		`unsupported FourCC "UYVY"`:            {FourCC: "UYVY"},
		"unsupported D3DFORMAT 113":            {FourCC: "q"},
		"unsupported pixel format flags 0x200": {Flags: 0x200},
		"unsupported bit count 12":             {Flags: flagRGB, BitCount: 12},
		"every channel mask":                   {Flags: flagRGB, BitCount: 8},
		"channel mask 0x5 is not a contiguous": {Flags: flagRGB, BitCount: 8, Masks: [4]int{5}},
		"0x1ff is not a contiguous range":      {Flags: flagRGB, BitCount: 8, Masks: [4]int{0x1ff}},
		"level 0 has 0 bytes, expected 8":      {FourCC: "DXT1"},
		"16385x1 exceeds the limit":            {FourCC: "DXT1", Width: 16384},
		"invalid image size 0x1":               {FourCC: "DXT1", Width: -1},
	} {
		f.Width, f.Height = f.Width+1, 1
		decoder.AssertRejects(t, f.Encode(), cause)
		_, err := DecodeBlocks(f.Encode(), fullSupport)
		codectest.AssertError(t, err, cause)
	}
	file := newMipmappedFile().Encode()
	file[4] = 100
	decoder.AssertRejects(t, file, "header size is 100, expected 124")
}

func encodeSeedFiles() [][]byte {
	return [][]byte{
		newMipmappedFile().Encode(),
		ddstest.File{Width: 12, Height: 8, DXGIFormat: 99, Data: codectest.GenerateNoise(96)}.Encode(),
		ddstest.File{Width: 3, Height: 2, Flags: flagRGB, BitCount: 24, Masks: [4]int{0xff0000, 0xff00, 0xff}, Data: codectest.GenerateNoise(18)}.Encode(),
	}
}

func TestTruncationNeverYieldsWrongPixels(t *testing.T) {
	for _, file := range encodeSeedFiles() {
		decoder.CheckTruncations(t, file)
		blockDecoder.CheckTruncations(t, file)
	}
}

func FuzzDecode(f *testing.F) { decoder.Fuzz(f, encodeSeedFiles()...) }
