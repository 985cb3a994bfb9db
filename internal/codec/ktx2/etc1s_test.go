package ktx2

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/ktx2/ktx2test"
)

// basisWriter writes BasisLZ data with Huffman tables of 512 nine-bit codes.
type basisWriter struct{ codectest.BitWriter }

func (s *basisWriter) writeTables(count int) {
	for range count {
		s.WriteBits(14, 512)
		s.WriteBits(5, 8)
		s.WriteBits(3, 0, 0, 0, 1, 0, 0, 0, 1) // code 0 means length 9; code 1 means a long repeat
		s.WriteBits(1, 0)
		for _, runLength := range []int{134, 134, 134, 109} {
			s.WriteBits(1, 1)
			s.WriteBits(7, runLength-7)
		}
	}
}

func (s *basisWriter) writeSymbols(values ...int) {
	for _, v := range values {
		s.WriteBits(9, int(bits.Reverse16(uint16(v))>>7))
	}
}

// The test codebooks have two endpoints, three selectors and a selector history of four entries.
var (
	endpointColors = [2][4][3]byte{
		{{247, 0, 124}, {253, 0, 130}, {255, 2, 134}, {255, 8, 140}},
		{{0, 0, 0}, {19, 19, 19}, {113, 113, 113}, {249, 249, 249}},
	}
	selectorIndices = [3]uint32{0, 0xe4e4e4e4, 0xffaa5500}
)

// Selector symbols 0 to 2 are codebook indices, 3 to 6 are history indices, and 7 starts a run.
const firstHistorySymbol, selectorRunSymbol = 3, 7

// allDeltaPredictionSymbol selects the delta endpoint predictor for all four blocks of a 2x2 group.
const allDeltaPredictionSymbol = 0xff

func newETC1SFile(width, height int, channels []byte, colorSlice, alphaSlice []byte) ktx2test.File {
	return newMipmappedETC1SFile(width, height, channels, [2][]byte{colorSlice, alphaSlice})
}

// newMipmappedETC1SFile returns an ETC1S file. levelSlices contains the colour and alpha slices of each mip level.
func newMipmappedETC1SFile(width, height int, channels []byte, levelSlices ...[2][]byte) ktx2test.File {
	var endpoints, selectors, tables basisWriter
	endpoints.writeTables(4)
	endpoints.WriteBits(1, 0)
	endpoints.writeSymbols(0, 15, 16, 0, 7, 9, 8, 24) // colour (31, 0, 16) with intensity 0, and colour (8, 8, 8) with intensity 7
	selectors.WriteBits(3, 0)
	selectors.writeTables(1)
	selectors.WriteBits(32, 0)
	selectors.writeSymbols(0xe4, 0xe4, 0xe4, 0xe4, 0xe4, 0xe4^0x55, 0xe4^0xaa, 0xe4^0xff)
	tables.writeTables(4)
	tables.WriteBits(13, 4)
	global := []byte{2, 0, 3, 0}
	fields := []int{len(endpoints.Bytes), len(selectors.Bytes), len(tables.Bytes), 0}
	var levels [][]byte
	for _, pair := range levelSlices {
		fields, levels = append(fields, 0, 0, len(pair[0]), len(pair[0]), len(pair[1])), append(levels, slices.Concat(pair[:]...))
	}
	for _, v := range fields {
		global = binary.LittleEndian.AppendUint32(global, uint32(v))
	}
	return ktx2test.File{
		Width: width, Height: height, Supercompression: schemeBasisLZ, ColorModel: modelETC1S, Channels: channels,
		GlobalData: slices.Concat(global, endpoints.Bytes, selectors.Bytes, tables.Bytes), Level: levels[0], SmallerLevels: levels[1:],
	}
}

func encodeSlice(symbols ...int) []byte {
	var s basisWriter
	s.writeSymbols(symbols...)
	return s.Bytes
}

// newPredictionFile returns an ETC1S file of 4x2 blocks that use every endpoint predictor and every type of selector symbol.
func newPredictionFile() ktx2test.File {
	const left, above, aboveLeft, delta = 0, 1, 2, 3
	return newETC1SFile(15, 7, []byte{0}, encodeSlice(
		delta|delta<<2|above<<4|aboveLeft<<6, 0, 1, 1, 2,
		left|delta<<2|aboveLeft<<4|above<<6, firstHistorySymbol+3, 1, firstHistorySymbol+1,
		selectorRunSymbol, 0, firstHistorySymbol+2), nil)
}

func TestETC1SPredictionAndHistory(t *testing.T) {
	endpoints, selectors := [2][4]int{{0, 1, 1, 0}, {0, 0, 1, 0}}, [2][4]int{{1, 2, 2, 2}, {2, 2, 2, 1}}
	var expected []byte
	for i := range 15 * 7 {
		x, y := i%15, i/15
		colorIndex := selectorIndices[selectors[y/4][x/4]] >> (y%4*8 + x%4*2) & 3
		expected = append(append(expected, endpointColors[endpoints[y/4][x/4]][colorIndex][:]...), 255)
	}
	decoder.AssertPixels(t, newPredictionFile().Encode(), expected, 0)
}

func TestETC1SLongRuns(t *testing.T) {
	const blockCount, longSelectorRunSymbol, repeatPredictionSymbol = 80, 63, 256
	var s basisWriter
	s.writeSymbols(allDeltaPredictionSymbol, 1, selectorRunSymbol, longSelectorRunSymbol)
	s.WriteBits(8, blockCount-3)
	s.writeSymbols(0, repeatPredictionSymbol)
	s.WriteBits(5, (blockCount/2-1-3)&15|16, (blockCount/2-1-3)>>4)
	s.writeSymbols(make([]int, blockCount-2)...)
	decoder.AssertPixels(t, newETC1SFile(4*blockCount, 1, []byte{0}, s.Bytes, nil).Encode(), bytes.Repeat([]byte{0, 0, 0, 255}, 4*blockCount), 0)
}

func encodeTwoSliceFile(channels ...byte) []byte {
	return newETC1SFile(3, 1, channels, encodeSlice(3, 0, 0), encodeSlice(3, 1, 1)).Encode()
}

func TestETC1SSecondSlice(t *testing.T) {
	decoder.AssertPixels(t, encodeTwoSliceFile(0, 15), []byte{247, 0, 124, 0, 247, 0, 124, 19, 247, 0, 124, 113}, 0)
	decoder.AssertPixels(t, encodeTwoSliceFile(3, channelETC1SGreen), []byte{247, 0, 0, 255, 247, 19, 0, 255, 247, 113, 0, 255}, 0)
}

func TestETC1SInvalidReferencesAreRejected(t *testing.T) {
	for _, symbols := range [][]int{{0, 0}, {1, 0}, {2, 0}, {3, 4, 0}, {3, 0, selectorRunSymbol + 1}, {3, 0}} {
		decoder.AssertRejects(t, newETC1SFile(4, 4, []byte{0}, encodeSlice(symbols...), nil).Encode(), "slice is corrupt")
	}
}

func TestETC1STruncatedSectionsAreRejected(t *testing.T) {
	// These are the offsets in GlobalData of the length fields for the endpoints, the selectors, the slice tables and
	// the first RGB slice.
	for _, lengthOffset := range []int{4, 8, 12, 28} {
		f := newPredictionFile()
		for f.GlobalData[lengthOffset] > 0 {
			f.GlobalData[lengthOffset]--
			decoder.AssertRejects(t, f.Encode(), "corrupt")
		}
	}
}

func BenchmarkETC1S(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var s basisWriter
	for i := range 256 * 256 {
		if i%2 == 0 && i/256%2 == 0 {
			s.writeSymbols(allDeltaPredictionSymbol)
		}
		s.writeSymbols(random.IntN(2), random.IntN(selectorRunSymbol))
	}
	decoder.Benchmark(b, newETC1SFile(1024, 1024, []byte{0}, s.Bytes, nil).Encode())
}
