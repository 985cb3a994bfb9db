package etc1s

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// bitReader reads bits, least significant first. Invalid input sets isCorrupt, and reads past the end return zeros.
// Callers therefore need only one isValid check after a sequence of reads.
type bitReader struct {
	data      []byte
	bitOffset uint
	isCorrupt bool
}

func (r *bitReader) isValid() bool { return !r.isCorrupt && r.bitOffset <= uint(len(r.data))*8 }

// peekBits returns at least the next 25 bits.
func (r *bitReader) peekBits() uint32 {
	rest := r.data[min(r.bitOffset/8, uint(len(r.data))):]
	if len(rest) < 4 {
		var padded [4]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint32(rest) >> (r.bitOffset % 8)
}

func (r *bitReader) readBits(bitCount uint) int {
	v := r.peekBits() & (1<<bitCount - 1)
	r.bitOffset += bitCount
	return int(v)
}

// readVarint reads an integer stored in chunks of chunkBitCount bits, each followed by a continuation bit.
func (r *bitReader) readVarint(chunkBitCount uint) (v int) {
	for shift := uint(0); shift < 32; shift += chunkBitCount {
		v |= r.readBits(chunkBitCount) << shift
		if r.readBits(1) == 0 {
			return v
		}
	}
	r.isCorrupt = true
	return 0
}

const maxCodeLength = 16

// huffmanTable is a decoding table of 2^n entries, indexed by the next n bits of the stream.
type huffmanTable []struct{ symbol, length uint16 }

func (r *bitReader) readSymbol(h huffmanTable) int {
	code := h[r.peekBits()&uint32(len(h)-1)]
	if code.length == 0 {
		r.isCorrupt = true
	}
	r.bitOffset += uint(code.length)
	return int(code.symbol)
}

// buildCanonicalTable assigns canonical Huffman codes (RFC 1951, section 3.2.2).
func (r *bitReader) buildCanonicalTable(lengths []uint8) huffmanTable {
	var lengthCounts, nextCodes [maxCodeLength + 1]int
	for _, length := range lengths {
		lengthCounts[length]++
	}
	for length := 2; length <= maxCodeLength; length++ {
		nextCodes[length] = (nextCodes[length-1] + lengthCounts[length-1]) << 1
	}
	h := make(huffmanTable, 1<<slices.Max(lengths))
	if nextCodes[maxCodeLength]+lengthCounts[maxCodeLength] > 1<<maxCodeLength {
		r.isCorrupt = true
		return h
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(nextCodes[length])) >> (16 - length)); i < len(h); i += 1 << length {
			h[i].symbol, h[i].length = uint16(symbol), uint16(length)
		}
		nextCodes[length]++
	}
	return h
}

var lengthCodeOrder = [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// runLengthCodes describes the code length symbols above maxCodeLength: runs of zero, or of the previous length.
var runLengthCodes = [...]struct {
	extraBitCount   uint
	minLength       int
	repeatsPrevious bool
}{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}

// readHuffmanTable reads a Huffman table, whose code lengths are themselves Huffman coded.
func (r *bitReader) readHuffmanTable() huffmanTable {
	lengths := make([]uint8, r.readBits(14))
	if len(lengths) == 0 {
		return make(huffmanTable, 1)
	}
	var lengthCodeLengths [len(lengthCodeOrder)]uint8
	lengthCodeCount := r.readBits(5)
	r.isCorrupt = r.isCorrupt || lengthCodeCount > len(lengthCodeOrder)
	for _, code := range lengthCodeOrder[:min(lengthCodeCount, len(lengthCodeOrder))] {
		lengthCodeLengths[code] = uint8(r.readBits(3))
	}
	lengthCodes := r.buildCanonicalTable(lengthCodeLengths[:])
	for symbolIndex := 0; symbolIndex < len(lengths); {
		code := r.readSymbol(lengthCodes)
		if code <= maxCodeLength {
			lengths[symbolIndex] = uint8(code)
			symbolIndex++
			continue
		}
		runCode := runLengthCodes[code-maxCodeLength-1]
		end := symbolIndex + runCode.minLength + r.readBits(runCode.extraBitCount)
		if end > len(lengths) || runCode.repeatsPrevious && symbolIndex == 0 {
			r.isCorrupt = true
			break
		}
		for ; runCode.repeatsPrevious && symbolIndex < end; symbolIndex++ {
			lengths[symbolIndex] = lengths[symbolIndex-1]
		}
		symbolIndex = end
	}
	return r.buildCanonicalTable(lengths)
}
