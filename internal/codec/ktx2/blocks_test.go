package ktx2

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/bcn/bcntest"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/ktx2/ktx2test"
)

var (
	blockDecoder = bcntest.Decoder{ReadSize: ReadSize, HasBlocks: HasBlocks, DecodeBlocks: DecodeBlocks}
	fullSupport  = bcntest.GetFullSupport()
	s3tcSupport  = bcn.Support{S3TC: true}
)

// newBCnFile returns an 8×4 KTX2 file with four mip levels.
func newBCnFile(vkFormat int, format bcn.Format) ktx2test.File {
	blockByteCount := format.GetBlockByteCount()
	noise := codectest.GenerateNoise(5 * blockByteCount)
	return ktx2test.File{
		VkFormat: vkFormat, Width: 8, Height: 4, Channels: []byte{0},
		Level: noise[:2*blockByteCount], SmallerLevels: slices.Collect(slices.Chunk(noise[2*blockByteCount:], blockByteCount)),
	}
}

func TestBCnLevelsDecodeAndPassThrough(t *testing.T) {
	for vkFormat, format := range map[int]bcn.Format{131: bcn.BC1, 134: bcn.BC1Alpha, 135: bcn.BC2, 138: bcn.BC3, 139: bcn.BC4, 141: bcn.BC5, 146: bcn.BC7} {
		f := newBCnFile(vkFormat, format)
		for _, file := range [][]byte{f.Encode(), compressLevels(f).Encode()} {
			img := blockDecoder.RequireImage(t, file, fullSupport, format)
			if !bytes.Equal(img.Levels[0], f.Level) || !slices.EqualFunc(img.Levels[1:], f.SmallerLevels, bytes.Equal) {
				t.Errorf("vkFormat %d: levels %v differ from the file's", vkFormat, img.Levels)
			}
			decoder.AssertPixels(t, file, bcntest.DecodeLevel(img, 0), 0)
		}
	}
	file := newBCnFile(145, bcn.BC7).Encode()
	if img := blockDecoder.RequireImage(t, file, fullSupport, bcn.BC7); &img.Levels[3][0] != &file[len(file)-16] {
		t.Error("level 3 is a copy, expected a subslice of the file")
	}
}

func TestTexturesWithoutUploadableFormatYieldNoBlocks(t *testing.T) {
	twoChannelUASTC := newRandomUASTCFile(8)
	twoChannelUASTC.Channels = []byte{channelUASTCRRRG}
	blockDecoder.AssertNoImage(t, twoChannelUASTC.Encode(), fullSupport)
	blockDecoder.AssertNoImage(t, newRandomETC1SFile(1, 3, channelETC1SGreen).Encode(), fullSupport)
	blockDecoder.AssertNoImage(t, newRandomETC1SFile(1, 0).Encode(), bcn.Support{})
	blockDecoder.AssertNoImage(t, newRandomUASTCFile(8).Encode(), s3tcSupport)
	blockDecoder.AssertNoImage(t, newBCnFile(145, bcn.BC7).Encode(), s3tcSupport)
	blockDecoder.AssertNoImage(t, newBCnFile(142, bcn.BC5Signed).Encode(), fullSupport)
	blockDecoder.AssertNoImage(t, newTwoBlockFile().Encode(), fullSupport)
	blockDecoder.AssertNoImage(t, newRGBA8File().Encode(), fullSupport)
}

// newMipmappedUASTCFile returns a 4×4 UASTC file with three mip levels, whose red values are 10, 20 and 30.
func newMipmappedUASTCFile() ktx2test.File {
	f := ktx2test.NewUASTCFile(4, 4, ktx2test.EncodeSolidBlock(10, 0, 255, 7))
	f.SmallerLevels = [][]byte{ktx2test.EncodeSolidBlock(20, 0, 255, 7), ktx2test.EncodeSolidBlock(30, 0, 255, 7)}
	return f
}

func TestUASTCLevelsAreTranscodedOrGenerated(t *testing.T) {
	complete, partial := newMipmappedUASTCFile(), newMipmappedUASTCFile()
	partial.SmallerLevels, partial.Channels = partial.SmallerLevels[:1], []byte{0}
	for _, c := range []struct {
		file          ktx2test.File
		expectedReds  []byte
		expectedAlpha byte
	}{{complete, []byte{10, 20, 30}, 7}, {compressLevels(complete), []byte{10, 20, 30}, 7}, {partial, []byte{10, 20, 20}, 255}} {
		img := blockDecoder.RequireImage(t, c.file.Encode(), fullSupport, bcn.BC7)
		for level, red := range c.expectedReds {
			if actual, expected := bcntest.DecodeLevel(img, level)[:4], []byte{red, 0, 255, c.expectedAlpha}; !bytes.Equal(actual, expected) {
				t.Errorf("level %d: pixel %v, expected %v", level, actual, expected)
			}
		}
	}
}

func TestSRGBFileIsFilteredInLinearLight(t *testing.T) {
	f := ktx2test.NewUASTCFile(8, 4, ktx2test.EncodeSolidBlock(0, 0, 0, 0), ktx2test.EncodeSolidBlock(255, 255, 255, 255))
	f.IsSRGB = true
	if actual := bcntest.DecodeLevel(blockDecoder.RequireImage(t, f.Encode(), fullSupport, bcn.BC7), 3); !bytes.Equal(actual, []byte{188, 188, 188, 128}) {
		t.Errorf("the smallest level is %v, expected grey 188 with alpha 128", actual)
	}
}

// generateRandomSlices returns the slices of one level: one per channel, with random endpoint and selector indices.
func generateRandomSlices(dimension, channelCount int) (level [2][]byte) {
	random, columnCount := rand.New(rand.NewPCG(uint64(dimension), 1)), (dimension+3)/4
	for channel := range channelCount {
		var s basisWriter
		for i := range columnCount * columnCount {
			if i%columnCount%2 == 0 && i/columnCount%2 == 0 {
				s.writeSymbols(allDeltaPredictionSymbol)
			}
			s.writeSymbols(random.IntN(2), random.IntN(firstHistorySymbol))
		}
		level[channel] = s.Bytes
	}
	return level
}

// newRandomETC1SFile returns a random 16×16 ETC1S file with levelCount mip levels.
func newRandomETC1SFile(levelCount int, channels ...byte) ktx2test.File {
	var levels [][2][]byte
	for level := range levelCount {
		levels = append(levels, generateRandomSlices(16>>level, len(channels)))
	}
	return newMipmappedETC1SFile(16, 16, channels, levels...)
}

// The PSNR thresholds are low because the test codebook uses the largest ETC1S intensity modifiers, and its darkest
// colour is clamped to black.
func TestETC1SLevelsAreTranscoded(t *testing.T) {
	for _, c := range []struct {
		channels []byte
		support  bcn.Support
		expected bcn.Format
		minPSNR  float64
	}{
		{[]byte{0}, fullSupport, bcn.BC7, 38}, {[]byte{0}, s3tcSupport, bcn.BC1, 26},
		{[]byte{0, 15}, fullSupport, bcn.BC7, 24}, {[]byte{0, 15}, s3tcSupport, bcn.BC3, 26},
	} {
		img := blockDecoder.RequireImage(t, newRandomETC1SFile(3, c.channels...).Encode(), c.support, c.expected)
		for level := range 3 {
			dimension := 16 >> level
			expected, err := decoder.DecodeImage(newMipmappedETC1SFile(dimension, dimension, c.channels, generateRandomSlices(dimension, len(c.channels))).Encode())
			if psnr := codectest.ComputePSNR(bcntest.DecodeLevel(img, level), expected, 4); err != nil || psnr < c.minPSNR {
				t.Errorf("%v from %d slices, level %d: PSNR %.1f dB, error %v, expected at least %v dB", c.expected, len(c.channels), level, psnr, err, c.minPSNR)
			}
		}
	}
}

func TestErrorIdentifiesCorruptLevel(t *testing.T) {
	invalidBlock, shortLevel, shortSlice := newMipmappedUASTCFile(), newMipmappedUASTCFile(), newRandomETC1SFile(2, 0)
	invalidBlock.SmallerLevels[0][0] = reservedUASTCModeCode
	shortLevel.SmallerLevels[1] = nil
	shortSlice.SmallerLevels[0] = nil
	for cause, f := range map[string]ktx2test.File{
		"2x2 mip level: some UASTC blocks are invalid":    invalidBlock,
		"1x1 mip level: level 2 has 0 bytes, expected 16": shortLevel,
		"8x8 mip level: ETC1S RGB slice is corrupt":       shortSlice,
	} {
		_, err := blockDecoder.DecodeChecked(t, f.Encode(), fullSupport)
		codectest.AssertError(t, err, cause)
	}
}

func FuzzDecodeBlocks(f *testing.F) { blockDecoder.Fuzz(f, encodeSeedFiles()...) }
