package bcn

import (
	"encoding/binary"
	"fmt"

	"orbitviewer/internal/codec/tiles"
)

// BC7Layout packs blocks of one BC7 mode and partition.
type BC7Layout struct {
	*bc7Mode
	modeIndex, partitionIndex uint
	quantizer                 *endpointQuantizer
	sortedAnchors             []uint8
	subsets                   [3]struct {
		sourceSubset         uint8
		indexMask, anchorBit uint64 // masks: the index bits of the subset's pixels, and the top index bit of its anchor pixel
	}
}

// NewBC7Layout returns a layout of mode 1, 2, 3, 6 or 7. sourceSubsets contains the subset index of each pixel in the
// format being transcoded. The layout uses the first BC7 partition in which no subset contains pixels of two source
// subsets. NewBC7Layout panics if there is no such partition.
func NewBC7Layout(modeIndex uint, sourceSubsets [16]uint8) *BC7Layout {
	l := &BC7Layout{bc7Mode: &bc7Modes[modeIndex], modeIndex: modeIndex, quantizer: getQuantizers()[modeIndex]}
	for i, p := range getPartitions()[l.subsetCount] {
		if l.assignSubsets(&p, &sourceSubsets) {
			l.partitionIndex, l.sortedAnchors = uint(i), p.sortedAnchors
			return l
		}
	}
	panic(fmt.Sprintf("no partition of BC7 mode %d matches the subsets %v", modeIndex, sourceSubsets))
}

func (l *BC7Layout) assignSubsets(p *partition, sourceSubsets *[16]uint8) (isMatch bool) {
	for _, anchor := range p.sortedAnchors {
		subset := &l.subsets[p.subsets[anchor]]
		subset.sourceSubset, subset.indexMask, subset.anchorBit = sourceSubsets[anchor], 0, 1<<(uint(anchor+1)*l.indexBitCount-1)
	}
	for pixel, sourceSubset := range sourceSubsets {
		subset := &l.subsets[p.subsets[pixel]]
		if subset.sourceSubset != sourceSubset {
			return false
		}
		subset.indexMask |= (1<<l.indexBitCount - 1) << (uint(pixel) * l.indexBitCount)
	}
	return true
}

// GetWeights returns the interpolation factor of each index, in units of 1/64.
func (l *BC7Layout) GetWeights() []uint8 { return bc7Weights[l.indexBitCount][:1<<l.indexBitCount] }

// PackBlock quantises the RGBA8 endpoints of each source subset, and writes a block. indices contains one index per
// pixel. The index of an anchor pixel includes the most significant bit, which BC7 does not store.
func (l *BC7Layout) PackBlock(dst []byte, endpoints *[4][2]uint32, indices uint64) {
	if l.modeIndex == 6 {
		first, second := l.quantizer.quantizeEndpoints(endpoints[0][0], endpoints[0][1])
		packMode6(dst, ramp{first, second, indices})
		return
	}
	// redsAndBlues and greensAndAlphas each accumulate two channels of all endpoints, one channel per 32-bit half.
	var redsAndBlues, greensAndAlphas, pBits uint64
	bitCount := l.colorBitCount & 7
	fieldMask := uint64(1<<bitCount-1) * (1<<32 | 1)
	for i := int(l.subsetCount) - 1; i >= 0; i-- {
		subset := &l.subsets[i]
		first, second := l.quantizer.quantizeEndpoints(endpoints[subset.sourceSubset&3][0], endpoints[subset.sourceSubset&3][1])
		if indices&subset.anchorBit != 0 {
			first, second, indices = second, first, indices^subset.indexMask
		}
		a, b := (uint64(first&0xffff)|uint64(first>>16)<<32)>>(7-bitCount), (uint64(second&0xffff)|uint64(second>>16)<<32)>>(7-bitCount)
		redsAndBlues = (redsAndBlues<<bitCount|b>>1&fieldMask)<<bitCount | a>>1&fieldMask
		greensAndAlphas = (greensAndAlphas<<bitCount|b>>9&fieldMask)<<bitCount | a>>9&fieldMask
		pBits = pBits<<(l.pBitCount&3) | (a&1|b&1<<1)&(1<<(l.pBitCount&3)-1)
	}
	for i := len(l.sortedAnchors) - 1; i >= 0; i-- {
		indices = removeZeroBit(indices, uint(l.sortedAnchors[i]+1)*l.indexBitCount-1)
	}
	channelBitCount := 2 * l.subsetCount * bitCount
	block := tiles.Bits{Low: indices}.PrependBits(pBits, l.subsetCount*l.pBitCount)
	if l.alphaBitCount > 0 {
		block = block.PrependBits(greensAndAlphas>>32, channelBitCount)
	}
	block = block.PrependBits(redsAndBlues>>32<<(channelBitCount&63)|greensAndAlphas&0xffffffff, 2*channelBitCount)
	block = block.PrependBits(redsAndBlues&0xffffffff, channelBitCount)
	block = block.PrependBits(uint64(l.partitionIndex<<1|1)<<(l.modeIndex&7), l.modeIndex+1+l.partitionBitCount)
	storeBlock(dst, block.Low, block.High)
}

// removeZeroBit is the inverse of tiles.InsertZeroBit.
func removeZeroBit(value uint64, bitIndex uint) uint64 {
	return value - value&(^uint64(0)<<(bitIndex&63))>>1
}

func storeBlock(dst []byte, low, high uint64) {
	binary.LittleEndian.PutUint64(dst[8:], high)
	binary.LittleEndian.PutUint64(dst, low)
}

// packEndpointPair returns the top seven bits of each channel, in the order R0, R1, G0, G1, B0, B1, A0, A1.
func packEndpointPair(first, second uint32) uint64 {
	return extractSevenBitFields(first) | extractSevenBitFields(second)<<7
}

func extractSevenBitFields(color uint32) uint64 {
	c := uint64(color)
	return c&0xfe>>1 | c&0xfe00<<5 | c&0xfe0000<<11 | c&0xfe000000<<17
}

// packMode6 writes r as a mode 6 block. r must have four-bit indices. All channels of an endpoint must have the same
// least significant bit, because that bit is stored once, as the P-bit.
func packMode6(dst []byte, r ramp) {
	if r.indices&8 != 0 { // the top bit of the first index is not stored, and must be 0
		r = ramp{r.second, r.first, ^r.indices}
	}
	storeBlock(dst, 1<<6|packEndpointPair(r.first, r.second)<<7|uint64(r.first)<<63, uint64(r.second&1)|removeZeroBit(r.indices, 3)<<1)
}

// packMode5 writes a mode 5 block from two ramps with two-bit indices. The RGB endpoints of color are truncated to
// seven bits per channel. The endpoints of scalar are single 8-bit values.
func packMode5(dst []byte, rotation uint, color, scalar ramp) {
	if color.indices&2 != 0 {
		color = ramp{color.second, color.first, color.indices ^ 0xffffffff}
	}
	if scalar.indices&2 != 0 {
		scalar = ramp{scalar.second, scalar.first, scalar.indices ^ 0xffffffff}
	}
	scalars := uint64(scalar.first | scalar.second<<8)
	storeBlock(dst, 1<<5|uint64(rotation)<<6|packEndpointPair(color.first, color.second)&(1<<42-1)<<8|scalars<<50,
		scalars>>14|removeZeroBit(color.indices, 1)<<2|removeZeroBit(scalar.indices, 1)<<33)
}

// PackBC7DualPlane writes a mode 5 block from two RGBA8 endpoints and two sets of two-bit indices. The channel
// scalarChannel (0 for red to 3 for alpha) uses scalarIndices, and the other channels use colorIndices.
func PackBC7DualPlane(dst []byte, first, second uint32, scalarChannel uint, colorIndices, scalarIndices uint32) {
	rotation := (scalarChannel + 1) & 3
	first, second = swapWithAlpha(first, rotation), swapWithAlpha(second, rotation)
	packMode5(dst, rotation, ramp{first, second, uint64(colorIndices)}, ramp{first >> 24, second >> 24, uint64(scalarIndices)})
}

// PackBC7Solid writes a block that decodes to exactly color.
func PackBC7Solid(dst []byte, color uint32) {
	packMode5(dst, 0, fitMode5Solid(color), ramp{first: color >> 24, second: color >> 24})
}

// fitMode5Solid returns a mode 5 ramp that represents the RGB of color exactly. A 7-bit endpoint expands to an even
// value below 128, or to an odd value above 128. Each remaining 8-bit value equals the index 1 interpolant, (2*first +
// second)/3, of its two neighbouring endpoint values.
func fitMode5Solid(color uint32) ramp {
	first := expandSevenBits(color)
	return ramp{first, first + 2*(color&^tiles.AlphaMask-first), twoBitOnes}
}

// expandSevenBits returns the RGB that mode 5 decodes from the top seven bits of each channel.
func expandSevenBits(color uint32) uint32 { return color&0xfefefe | color>>7&0x010101 }
