package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	stdjpeg "image/jpeg"
	"slices"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/pixels"
)

var decoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

// The JPEG marker codes of ITU-T T.81, table B.1.
const (
	markerSOF2  = 0xc2 // start of a progressive frame
	markerDHT   = 0xc4 // Huffman table
	markerSOI   = 0xd8 // start of image
	markerEOI   = 0xd9 // end of image
	markerSOS   = 0xda // start of scan
	markerDQT   = 0xdb // quantisation table
	markerAPP14 = 0xee // Adobe colour transform
)

func encodeBaseline(t testing.TB, img image.Image) []byte {
	var file bytes.Buffer
	if err := stdjpeg.Encode(&file, img, &stdjpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func encodeSegment(marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

// encodeProgressive returns a progressive JPEG of one uniform 8x8 block. levels contains the sample value of each
// component; |level - 128| must be from 1 to 127. The first component has extraScanCount additional empty scans.
func encodeProgressive(extraScanCount int, levels ...int) []byte {
	frame := []byte{8, 0, 8, 0, 8, byte(len(levels))}
	for c := range levels {
		frame = append(frame, byte(c+1), 0x11, 0)
	}
	// Each DC magnitude category has a four-bit code. The only AC code, 0, is end-of-block.
	dcTable := slices.Concat([]byte{0x00, 0, 0, 0, 8}, make([]byte, 12), []byte{0, 1, 2, 3, 4, 5, 6, 7})
	acTable := slices.Concat([]byte{0x10, 1}, make([]byte, 15), []byte{0})
	file := slices.Concat([]byte{0xff, markerSOI}, encodeSegment(markerDQT, append([]byte{0}, bytes.Repeat([]byte{8}, 64)...)...),
		encodeSegment(markerSOF2, frame...), encodeSegment(markerDHT, dcTable...), encodeSegment(markerDHT, acTable...))
	for c, level := range levels {
		value, size := level-128, 0
		for max(value, -value)>>size > 0 {
			size++
		}
		if value < 0 {
			value += 1<<size - 1
		}
		file = append(file, encodeSegment(markerSOS, 1, byte(c+1), 0, 0, 0, 0)...)
		file = binary.BigEndian.AppendUint16(file, uint16((size<<size|value)<<(12-size)))
	}
	for scan := range len(levels) + extraScanCount {
		file = append(append(file, encodeSegment(markerSOS, 1, byte(max(0, scan-extraScanCount)+1), 0, 1, 63, 0)...), 0x7f)
	}
	return append(file, 0xff, markerEOI)
}

func insertAdobeTransform(file []byte, transform byte) []byte {
	return slices.Concat(file[:2], encodeSegment(markerAPP14, append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), transform)...), file[2:])
}

func makeUniformBlock(r, g, b byte) []byte { return bytes.Repeat([]byte{r, g, b, 255}, 64) }

func TestDecodesBaselineColorAndGrayscale(t *testing.T) {
	gradient := image.NewRGBA(image.Rect(0, 0, 35, 21))
	for i := range 35 * 21 {
		copy(gradient.Pix[4*i:], []byte{byte(i % 35 * 2), byte(100 + i/35*2), 200, 255})
	}
	decoder.AssertPixels(t, encodeBaseline(t, gradient), gradient.Pix, 5)
	gray := image.NewGray(gradient.Rect)
	draw.Draw(gray, gray.Rect, gradient, image.Point{}, draw.Src)
	draw.Draw(gradient, gray.Rect, gray, image.Point{}, draw.Src)
	decoder.AssertPixels(t, encodeBaseline(t, gray), gradient.Pix, 2)
}

func TestDecodesProgressiveCMYKAndYCCK(t *testing.T) {
	decoder.AssertPixels(t, encodeProgressive(0, 200), makeUniformBlock(200, 200, 200), 0)
	cmykFile := encodeProgressive(0, 255, 100, 5, 204)
	decoder.AssertPixels(t, cmykFile, makeUniformBlock(0, 31, 50), 0)
	decoder.AssertPixels(t, insertAdobeTransform(cmykFile, 0), makeUniformBlock(204, 80, 4), 0)
	// YCCK (55, 129, 178) converts to RGB (125, 19, 57), whose complement is the stored CMY value.
	decoder.AssertPixels(t, insertAdobeTransform(encodeProgressive(0, 55, 129, 178, 255), 2), makeUniformBlock(130, 236, 198), 1)
}

func TestMissingEOIAndExtraneousBytesAreIgnored(t *testing.T) {
	for _, file := range [][]byte{encodeBaseline(t, codectest.GenerateTexture(32, 32, true)), encodeProgressive(0, 200)} {
		expected, _ := decoder.DecodeImage(file)
		decoder.AssertPixels(t, file[:len(file)-2], expected, 0)
		decoder.AssertPixels(t, bytes.Replace(file, []byte{0xff, markerDHT}, []byte{1, 2, 3, 0xff, markerDHT}, 1), expected, 0)
	}
}

func TestTruncatedFileDecodesTopRows(t *testing.T) {
	file := encodeBaseline(t, codectest.GenerateTexture(32, 128, true))
	expected, _ := decoder.DecodeImage(file)
	actual, err := decoder.DecodeImage(file[:len(file)*2/3])
	if topByteCount := len(expected) / 4; !errors.Is(err, pixels.ErrPartial) || !bytes.Equal(actual[:topByteCount], expected[:topByteCount]) || actual[len(actual)-1] != 255 {
		t.Errorf("error %v, expected ErrPartial with intact top rows and an opaque remainder", err)
	}
}

func TestScanCountAndSizeLimits(t *testing.T) {
	decoder.AssertPixels(t, encodeProgressive(maxScanCount-2, 200), makeUniformBlock(200, 200, 200), 0)
	decoder.AssertRejects(t, encodeProgressive(maxScanCount, 200), "limit of 100 progressive scans")
	encodeWithSize := func(size ...byte) []byte {
		return bytes.Replace(encodeProgressive(0, 200), []byte{0, 8, 0, 8}, size, 1)
	}
	decoder.AssertRejects(t, encodeWithSize(0x40, 1, 0, 8), "limit of 16384")
	decoder.AssertRejects(t, encodeWithSize(4, 0, 4, 0), "truncated")
}

func encodeSeedFiles(t testing.TB) [][]byte {
	return [][]byte{encodeBaseline(t, codectest.GenerateTexture(20, 17, true)), encodeProgressive(1, 90, 100, 200), insertAdobeTransform(encodeProgressive(0, 55, 129, 178, 255), 2)}
}

func TestTruncationNeverYieldsWrongPixels(t *testing.T) {
	for _, file := range encodeSeedFiles(t) {
		decoder.CheckTruncations(t, file)
	}
}

func FuzzDecode(f *testing.F) { decoder.Fuzz(f, encodeSeedFiles(f)...) }

func BenchmarkDecode(b *testing.B) {
	decoder.Benchmark(b, encodeBaseline(b, codectest.GenerateTexture(1024, 1024, true)))
}
