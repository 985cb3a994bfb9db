package uastc

import (
	"math/bits"
	"sync"

	"orbitviewer/internal/codec/tiles"
)

// Endpoint channel counts. LA is luminance and alpha.
const (
	channelsLA   = 2
	channelsRGB  = 3
	channelsRGBA = 4
)

// modeLayout describes the bit layout of one UASTC mode, as the Khronos Data Format Specification defines it.
type modeLayout struct {
	code, codeBitCount uint
	hintBitCount       uint // transcoding hints, which are skipped
	channelCount       int
	subsetCount        int
	partitions         []string
	isDualPlane        bool
	radix              int // base of the most significant digit of each endpoint value: 3 (trit), 5 (quint) or 1 (none)
	endpointBitCount   uint
	weightBitCount     uint
	bc7Mode            uint // target mode of the transcoding to BC7
}

const solidCode, solidCodeBitCount = 0x17, 5

// modeLayouts omits mode 8 (solid colour) and mode 19 (reserved).
var modeLayouts = [...]modeLayout{
	{0x01, 4, 15, channelsRGB, 1, oneSubset, false, 3, 6, 4, 6},
	{0x35, 6, 15, channelsRGB, 1, oneSubset, false, 1, 8, 2, 3},
	{0x1d, 5, 15, channelsRGB, 2, twoSubsets, false, 1, 4, 3, 1},
	{0x03, 5, 15, channelsRGB, 3, threeSubsets, false, 3, 2, 2, 2},
	{0x13, 5, 15, channelsRGB, 2, twoSubsets, false, 5, 3, 2, 3},
	{0x0b, 5, 15, channelsRGB, 1, oneSubset, false, 1, 8, 3, 6},
	{0x1b, 5, 15, channelsRGB, 1, oneSubset, true, 5, 5, 2, 5},
	{0x07, 5, 15, channelsRGB, 2, twoSubsetsOfMode7, false, 5, 3, 2, 2},
	{0x0f, 5, 23, channelsRGBA, 2, twoSubsets, false, 1, 4, 2, 7},
	{0x02, 3, 17, channelsRGBA, 1, oneSubset, false, 3, 4, 4, 6},
	{0x00, 2, 17, channelsRGBA, 1, oneSubset, true, 3, 4, 2, 5},
	{0x06, 3, 17, channelsRGBA, 1, oneSubset, false, 3, 6, 3, 6},
	{0x1f, 5, 23, channelsRGBA, 1, oneSubset, true, 1, 8, 1, 5},
	{0x0d, 5, 23, channelsRGBA, 1, oneSubset, false, 1, 8, 2, 6},
	{0x05, 7, 23, channelsLA, 1, oneSubset, false, 1, 8, 4, 6},
	{0x15, 6, 23, channelsLA, 2, twoSubsets, false, 1, 8, 2, 7},
	{0x25, 6, 23, channelsLA, 1, oneSubset, true, 1, 8, 2, 5},
	{0x09, 4, 15, channelsRGB, 1, oneSubset, false, 1, 5, 5, 6},
}

// mode is a modeLayout with its lookup tables.
type mode struct {
	modeLayout
	patterns        []pattern
	patternBitCount uint
	digitGroups     []digitGroup
	digits          *[256][5]uint8 // the digits in base radix of each packed digitGroup value
	endpoints       [256]uint8     // unquantised values, indexed by digit<<endpointBitCount | low bits
	weights         [32]uint8      // interpolation factors in units of 1/64, indexed by the stored weight
}

// digitGroup is a bit field that packs the trits or quints of several endpoints.
type digitGroup struct{ digitCount, bitCount uint }

// modeTable maps the first seven bits of a block to its mode.
type modeTable [128]*mode

var getModeTable = sync.OnceValue(func() *modeTable {
	var table modeTable
	digits := map[int]*[256][5]uint8{3: makeDigits(3), 5: makeDigits(5)}
	for _, l := range modeLayouts {
		m := makeMode(l)
		m.digits = digits[l.radix]
		for modeBits := l.code; modeBits < uint(len(table)); modeBits += 1 << l.codeBitCount {
			table[modeBits] = m
		}
	}
	return &table
})

func makeDigits(radix int) *[256][5]uint8 {
	var digits [256][5]uint8
	for value := range digits {
		for i, rest := 0, value; i < 5; i, rest = i+1, rest/radix {
			digits[value][i] = uint8(rest % radix)
		}
	}
	return &digits
}

func makeMode(l modeLayout) *mode {
	m := &mode{modeLayout: l, patternBitCount: uint(bits.Len(uint(len(l.partitions) - 1)))}
	for _, digits := range l.partitions {
		m.patterns = append(m.patterns, makePattern(digits))
	}
	// A group packs as many digits as fit in a byte, and uses the minimum number of bits.
	for remainingCount := 2 * l.channelCount * l.subsetCount; l.radix > 1 && remainingCount > 0; {
		digitCount, valueCount := uint(0), 1
		for ; remainingCount > 0 && valueCount*l.radix <= 256; remainingCount-- {
			digitCount, valueCount = digitCount+1, valueCount*l.radix
		}
		m.digitGroups = append(m.digitGroups, digitGroup{digitCount, uint(bits.Len(uint(valueCount - 1)))})
	}
	for i := range l.radix << l.endpointBitCount {
		m.endpoints[i] = unquantizeEndpoint(i, l.radix, l.endpointBitCount)
	}
	for i := range 1 << l.weightBitCount {
		if m.weights[i] = tiles.ReplicateBits(i, l.weightBitCount) >> 2; m.weights[i] > 32 {
			m.weights[i]++
		}
	}
	return m
}

// unquantizeEndpoint implements ASTC's colour endpoint unquantisation, for the ranges that UASTC uses. The constants in
// each case come from the ASTC specification's table for that range.
func unquantizeEndpoint(value, radix int, bitCount uint) uint8 {
	digit, upperBits := value>>bitCount, value&(1<<bitCount-1)>>1
	var expanded int
	switch radix << bitCount {
	case 12:
		expanded = digit*93 + upperBits*0x116
	case 40:
		expanded = digit*26 + (upperBits<<7 | upperBits<<1 | upperBits>>1)
	case 48:
		expanded = digit*22 + (upperBits<<6 | upperBits)
	case 160:
		expanded = digit*6 + (upperBits<<5 | upperBits>>3)
	case 192:
		expanded = digit*5 + (upperBits<<4 | upperBits>>4)
	default:
		return tiles.ReplicateBits(value, bitCount)
	}
	invertMask := value & 1 * 0x1ff
	return uint8(invertMask&0x80 | (expanded^invertMask)>>2)
}
