package ktx2

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/ktx2/ktx2test"
	"orbitviewer/internal/codec/pixels"
)

var decoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

// reservedUASTCModeCode is the 7-bit code of UASTC mode 19, which makes a block invalid.
const reservedUASTCModeCode = 0x45

// compressLevels returns a copy of f with Zstandard supercompression.
func compressLevels(f ktx2test.File) ktx2test.File {
	f.Supercompression, f.Level = schemeZstd, zstd.EncodeTo(nil, f.Level)
	f.SmallerLevels = slices.Clone(f.SmallerLevels)
	for i, level := range f.SmallerLevels {
		f.SmallerLevels[i] = zstd.EncodeTo(nil, level)
	}
	return f
}

func newRGBA8File() ktx2test.File {
	return ktx2test.File{VkFormat: formatRGBA8SRGB, Width: 9, Height: 5, Channels: []byte{0, 1, 2, 15}, Level: codectest.GenerateTexture(9, 5, false).Pix}
}

func newTwoBlockFile() ktx2test.File {
	return ktx2test.NewUASTCFile(1, 5, ktx2test.EncodeSolidBlock(1, 2, 3, 4), ktx2test.EncodeSolidBlock(5, 6, 7, 8))
}

func TestDecodesWithAndWithoutZstandard(t *testing.T) {
	expected := append(bytes.Repeat([]byte{1, 2, 3, 4}, 4), 5, 6, 7, 8)
	decoder.AssertPixels(t, newRGBA8File().Encode(), newRGBA8File().Level, 0)
	decoder.AssertPixels(t, compressLevels(newRGBA8File()).Encode(), newRGBA8File().Level, 0)
	decoder.AssertPixels(t, newTwoBlockFile().Encode(), expected, 0)
	decoder.AssertPixels(t, compressLevels(newTwoBlockFile()).Encode(), expected, 0)
}

func TestUASTCChannelIDSelectsSwizzle(t *testing.T) {
	f := ktx2test.NewUASTCFile(1, 1, ktx2test.EncodeSolidBlock(1, 2, 3, 4))
	for channel, expected := range map[byte][]byte{0: {1, 2, 3, 255}, channelUASTCRGBA: {1, 2, 3, 4}, channelUASTCRRRG: {1, 4, 0, 255}} {
		f.Channels[0] = channel
		decoder.AssertPixels(t, f.Encode(), expected, 0)
	}
}

func TestInvalidBlockYieldsPartialImage(t *testing.T) {
	f := newTwoBlockFile()
	f.Level[0] = reservedUASTCModeCode
	actual, err := decoder.DecodeImage(f.Encode())
	if !errors.Is(err, pixels.ErrPartial) || !bytes.Equal(actual[12:], []byte{255, 0, 255, 255, 5, 6, 7, 8}) {
		t.Errorf("pixels %v, error %v", actual, err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		offset int // of the file byte that is replaced with value
		value  byte
		cause  string
	}{
		{12, 147, "vkFormat 147"}, {12, 143, "BC6H"}, {21, 0x40, "limit of 16384"}, {24, 9, "level 0 has 32 bytes, expected 48"}, {36, 6, "cube map"},
		{44, 3, "scheme 3"}, {44, 2, "Zstandard"}, {52, 9, "descriptor"}, {87, 255, "truncated"}, {116, 167, "colour model 167"},
	} {
		file := newTwoBlockFile().Encode()
		file[c.offset] = c.value
		decoder.AssertRejects(t, file, c.cause)
	}
	decoder.AssertRejects(t, compressLevels(ktx2test.NewUASTCFile(4, 4, make([]byte, 1<<20))).Encode(), "exceeds")
}

// newRandomUASTCFile returns a file with random blocks of every mode, excluding the reserved mode and out-of-range
// pattern indices.
func newRandomUASTCFile(dimension int) ktx2test.File {
	f := ktx2test.NewUASTCFile(dimension, dimension, codectest.GenerateTexture(dimension/4, dimension, false).Pix)
	for i := range dimension * dimension / 16 {
		if f.Level[16*i] = byte(i * 37); f.Level[16*i]&127 == reservedUASTCModeCode {
			f.Level[16*i]++
		}
		f.Level[16*i+2] &= 0x3f
		f.Level[16*i+3] &= 0x3e
	}
	return f
}

func encodeSeedFiles() [][]byte {
	return [][]byte{
		newRGBA8File().Encode(), compressLevels(newRGBA8File()).Encode(), newRandomUASTCFile(24).Encode(), compressLevels(newRandomUASTCFile(8)).Encode(),
		newPredictionFile().Encode(), encodeTwoSliceFile(0, 15), newRandomETC1SFile(2, 0, 15).Encode(), newBCnFile(138, bcn.BC3).Encode(),
	}
}

func TestTruncationNeverYieldsWrongPixels(t *testing.T) {
	for _, file := range encodeSeedFiles() {
		decoder.CheckTruncations(t, file)
		blockDecoder.CheckTruncations(t, file)
	}
}

func FuzzDecode(f *testing.F) { decoder.Fuzz(f, encodeSeedFiles()...) }

func BenchmarkUASTC(b *testing.B) {
	decoder.Benchmark(b, compressLevels(newRandomUASTCFile(1024)).Encode())
}
