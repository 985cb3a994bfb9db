package dds

import (
	"bytes"
	"slices"
	"testing"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/bcn/bcntest"
	"orbitviewer/internal/codec/dds/ddstest"
)

var blockDecoder = bcntest.Decoder{ReadSize: ReadSize, HasBlocks: HasBlocks, DecodeBlocks: DecodeBlocks}

func TestBlocksRequireSupportAndWholeBlocks(t *testing.T) {
	for _, c := range []struct {
		dxgiFormat, width int
		support           bcn.Support
		expected          bcn.Format
	}{
		{71, 4, bcn.Support{S3TC: true}, bcn.BC1Alpha}, {71, 4, bcn.Support{BPTC: true}, bcn.None},
		{98, 12, bcn.Support{BPTC: true}, bcn.BC7}, {98, 4, bcn.Support{S3TC: true}, bcn.None},
		{80, 4, bcn.Support{}, bcn.BC4}, {83, 4, bcn.Support{}, bcn.BC5},
		{71, 6, fullSupport, bcn.None}, {84, 4, fullSupport, bcn.None}, {28, 4, fullSupport, bcn.None},
	} {
		file := ddstest.File{Width: c.width, Height: 4, DXGIFormat: c.dxgiFormat, Data: make([]byte, 64)}.Encode()
		if c.expected == bcn.None {
			blockDecoder.AssertNoImage(t, file, c.support)
		} else {
			blockDecoder.RequireImage(t, file, c.support, c.expected)
		}
	}
}

func TestOnlyCompleteLevelsOfFirstImageAreUsed(t *testing.T) {
	for name, c := range map[string]struct {
		modifyFile               func(*ddstest.File)
		expectedStoredLevelCount int
	}{
		"truncated":       {func(f *ddstest.File) { f.Data = f.Data[:63] }, 2},
		"partial chain":   {func(f *ddstest.File) { f.LevelCount = 3 }, 3},
		"excessive count": {func(f *ddstest.File) { f.LevelCount = 1<<32 - 1 }, 4},
		"volume":          {func(f *ddstest.File) { f.Capabilities2 = capabilityVolume }, 1},
	} {
		f := newMipmappedFile()
		storedLevels := [][]byte{f.Data[:32], f.Data[32:48], f.Data[48:64], f.Data[64:]}
		c.modifyFile(&f)
		for level, blocks := range blockDecoder.RequireImage(t, f.Encode(), fullSupport, bcn.BC3).Levels {
			if isFromFile := bytes.Equal(blocks, storedLevels[level]); isFromFile != (level < c.expectedStoredLevelCount) {
				t.Errorf("%s: level %d equals the stored level: %v, expected %v", name, level, isFromFile, !isFromFile)
			}
		}
	}
}

func TestSRGBFormatIsFilteredInLinearLight(t *testing.T) {
	stripes := []byte{0xff, 0xff, 0, 0, 0x44, 0x44, 0x44, 0x44}
	// DXGI format 71 is BC1_UNORM, and 72 is BC1_UNORM_SRGB.
	for dxgiFormat, expected := range map[int]int{71: 128, 72: 188} {
		img := blockDecoder.RequireImage(t, ddstest.File{Width: 4, Height: 4, DXGIFormat: dxgiFormat, Data: stripes}.Encode(), fullSupport, bcn.BC1Alpha)
		if rgb := bcntest.DecodeLevel(img, 1)[:3]; int(slices.Min(rgb)) < expected-1 || int(slices.Max(rgb)) > expected+1 {
			t.Errorf("DXGI format %d: colour %v, expected grey %d", dxgiFormat, rgb, expected)
		}
	}
}

func FuzzDecodeBlocks(f *testing.F) { blockDecoder.Fuzz(f, encodeSeedFiles()...) }
