package png

import (
	"bytes"
	"compress/zlib"
	"fmt"
	stdpng "image/png"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/pixels"
)

var decoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

// generateFilteredRows returns random rows that use every filter type. The bytes of each row are in one of three
// ranges: 0 to 255, 0 to 2, or only 0.
func generateFilteredRows(h header) (rows []byte) {
	random := rand.New(rand.NewPCG(uint64(h.width), uint64(h.bitDepth)))
	for y := range h.height {
		rows = append(rows, byte(4-y%5))
		valueRange := []int{256, 1, 3}[random.IntN(3)]
		for range h.getRowSize() {
			rows = append(rows, byte(random.IntN(valueRange)))
		}
	}
	return rows
}

// buildFile returns a PNG file whose zlib stream is split into IDAT chunks of chunkSize bytes. For an indexed image,
// the PLTE chunk omits the last entry, so that one index is out of range.
func buildFile(h header, rows, transparency []byte, chunkSize int) []byte {
	fields := h.encodeIHDR()
	if h.isInterlaced {
		fields[12] = 1
	}
	file := appendChunk([]byte(Signature), "IHDR", fields)
	if h.colorType == colorIndexed {
		file = appendChunk(file, "PLTE", codectest.GenerateTexture(64, 3, false).Pix[:3*(1<<h.bitDepth-1)])
	}
	if transparency != nil {
		file = appendChunk(file, "tRNS", transparency)
	}
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	w.Write(rows)
	w.Close()
	for body := range slices.Chunk(stream.Bytes(), chunkSize) {
		file = appendChunk(file, "IDAT", body)
	}
	return appendChunk(file, "IEND", nil)
}

func buildAllPixelFormats(width, height, chunkSize int) (files [][]byte) {
	for colorType, properties := range colorTypes {
		for _, depth := range properties.bitDepths {
			h := header{width: width, height: height, bitDepth: depth, colorType: colorType}
			var transparency []byte
			if colorType == colorIndexed {
				transparency = []byte{3}
			}
			files = append(files, buildFile(h, generateFilteredRows(h), transparency, chunkSize))
		}
	}
	return files
}

func decodeWithStandardLibrary(t *testing.T, file []byte) []byte {
	t.Helper()
	img, err := stdpng.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	rgba := make([]byte, img.Bounds().Dx()*img.Bounds().Dy()*4)
	if err := pixels.CopyImage(rgba, img); err != nil {
		t.Fatal(err)
	}
	return rgba
}

func TestEveryPixelFormatMatchesStandardDecoder(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {1, 11, 5}, {2, 9, 1000}, {37, 31, 100}, {64, 40, 1 << 20}} {
		for _, file := range buildAllPixelFormats(size[0], size[1], size[2]) {
			t.Run(fmt.Sprint(size, file[24:26]), func(t *testing.T) { decoder.AssertPixels(t, file, decodeWithStandardLibrary(t, file), 0) })
		}
	}
}

func TestPaethPredictorSelectsNearestNeighbor(t *testing.T) {
	computeDistance := func(a, b int) int { return max(a-b, b-a) }
	for i := 0; i < 1<<24; i += 7 {
		left, up, upperLeft := i&255, i>>8&255, i>>16
		expected, estimate := left, left+up-upperLeft
		for _, neighbor := range [2]int{up, upperLeft} {
			if computeDistance(neighbor, estimate) < computeDistance(expected, estimate) {
				expected = neighbor
			}
		}
		const lanes = 0x0001000100010001
		actualLanes := predictPaethLanes(uint64(left)*lanes, uint64(up)*lanes, uint64(upperLeft)*lanes)
		if actual := predictPaeth(left, up, upperLeft); actual != expected || actualLanes != uint64(expected)*lanes {
			t.Fatalf("predictPaeth(%d, %d, %d) = %d, in lanes %#x, expected %d", left, up, upperLeft, actual, actualLanes, expected)
		}
	}
}

func TestDecodePreservesRGBOfTransparentPixels(t *testing.T) {
	keyed := header{width: 2, height: 1, bitDepth: 8, colorType: colorRGB}
	decoder.AssertPixels(t, buildFile(keyed, []byte{0, 1, 2, 3, 4, 5, 6}, []byte{0, 1, 0, 2, 0, 3}, 99), []byte{1, 2, 3, 0, 4, 5, 6, 255}, 0)
	interlaced := header{width: 1, height: 2, bitDepth: 16, colorType: colorGrayAlpha, isInterlaced: true}
	decoder.AssertPixels(t, buildFile(interlaced, []byte{0, 200, 9, 0, 0, 0, 77, 9, 1, 0}, nil, 99), []byte{200, 200, 200, 0, 77, 77, 77, 1}, 0)
}

func TestTrailingDataAndMissingIENDAreAccepted(t *testing.T) {
	h := header{width: 1, height: 1, bitDepth: 8, colorType: colorGray}
	decoder.AssertPixels(t, buildFile(h, []byte{0, 7, 0, 8}, nil, 99), []byte{7, 7, 7, 255}, 0)
	file := buildFile(h, []byte{0, 7}, nil, 99)
	decoder.AssertPixels(t, file[:len(file)-12], []byte{7, 7, 7, 255}, 0)
}

func TestErrorsNameTheCause(t *testing.T) {
	h := header{width: 1, height: 1, bitDepth: 8, colorType: colorGray}
	decoder.AssertRejects(t, buildFile(h, []byte{5, 0}, nil, 99), "unknown filter type 5")
	decoder.AssertRejects(t, buildFile(h, []byte{0}, nil, 99), "truncated")
	decoder.AssertRejects(t, buildFile(header{width: 999, height: 999, bitDepth: 8, isInterlaced: true}, nil, nil, 99), "truncated")
	decoder.AssertRejects(t, buildFile(header{width: 16385, height: 1, bitDepth: 8}, nil, nil, 99), "limit of 16384")
	decoder.AssertRejects(t, buildFile(header{width: 1, height: 1, bitDepth: 3}, nil, nil, 99), "with bit depth 3")
	file := buildFile(h, []byte{0, 0}, nil, 99)
	file[len(file)-17] ^= 1 // the last byte of the zlib checksum
	decoder.AssertRejects(t, file, "corrupt")
	file[25] = colorIndexed // the colour type in IHDR
	decoder.AssertRejects(t, file, "PLTE chunk is missing")
}

func TestTruncationNeverYieldsWrongPixels(t *testing.T) {
	for _, file := range buildAllPixelFormats(5, 6, 20) {
		decoder.CheckTruncations(t, file)
	}
}

func TestEncodeIsReadByTheStandardDecoder(t *testing.T) {
	for _, width := range []int{1, 33} {
		for _, includeAlpha := range []bool{false, true} {
			rgba := codectest.GenerateTexture(width, 20, false).Pix
			var file bytes.Buffer
			if err := Encode(&file, rgba, width, 20, includeAlpha); err != nil {
				t.Fatal(err)
			}
			for i := 3; !includeAlpha && i < len(rgba); i += 4 {
				rgba[i] = 255
			}
			if !bytes.Equal(decodeWithStandardLibrary(t, file.Bytes()), rgba) {
				t.Errorf("width %d, includeAlpha %v: the pixels changed", width, includeAlpha)
			}
		}
	}
}

func TestEncodeReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	codectest.AssertError(t, Encode(w, make([]byte, 4), 1, 1, true), "closed pipe")
}

func FuzzDecode(f *testing.F) {
	interlaced := buildFile(header{width: 1, height: 2, bitDepth: 8, isInterlaced: true}, []byte{0, 1, 0, 2}, nil, 99)
	decoder.Fuzz(f, append(buildAllPixelFormats(5, 6, 20), interlaced)...)
}

// FuzzRows mutates the filtered rows, because the zlib checksum rejects most mutations of a complete file.
func FuzzRows(f *testing.F) {
	for formatIndex := range buildAllPixelFormats(1, 1, 1) {
		f.Add(uint8(formatIndex), uint8(3), bytes.Repeat([]byte{4, 1, 3, 2, 0, 4, 4}, 20))
	}
	files := buildAllPixelFormats(1, 1, 99)
	f.Fuzz(func(t *testing.T, formatIndex, width uint8, rows []byte) {
		h, _ := readHeader(files[int(formatIndex)%len(files)])
		h.width = int(width) + 1
		stride := h.getRowSize() + 1
		if h.height = min(len(rows)/stride, 99); h.height == 0 {
			return
		}
		rows = bytes.Clone(rows[:h.height*stride])
		for y := range h.height {
			rows[y*stride] %= 5
		}
		file := buildFile(h, rows, nil, 50)
		decoder.AssertPixels(t, file, decodeWithStandardLibrary(t, file), 0)
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, isOpaque := range []bool{true, false} {
		var file bytes.Buffer
		if err := stdpng.Encode(&file, codectest.GenerateTexture(1024, 1024, isOpaque)); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("opaque=", isOpaque), func(b *testing.B) { decoder.Benchmark(b, file.Bytes()) })
	}
}

func BenchmarkEncode(b *testing.B) {
	rgba := codectest.GenerateTexture(1280, 720, true).Pix
	b.SetBytes(int64(len(rgba)))
	for b.Loop() {
		if err := Encode(io.Discard, rgba, 1280, 720, false); err != nil {
			b.Fatal(err)
		}
	}
}
