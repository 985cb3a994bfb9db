package bcn

import (
	"math/bits"

	"orbitviewer/internal/codec/tiles"
)

// bc7Mode is one row of the BC7 mode table in the Khronos Data Format Specification. A P-bit is an extra least
// significant bit that all channels of an endpoint share.
type bc7Mode struct {
	subsetCount                                                 uint
	partitionBitCount, rotationBitCount, indexSelectionBitCount uint
	colorBitCount, alphaBitCount                                uint // per channel of an endpoint, without its P-bit
	pBitCount                                                   uint // per subset: 0, 1 (shared by both endpoints) or 2
	indexBitCount, secondaryIndexBitCount                       uint
}

var bc7Modes = [8]bc7Mode{
	{3, 4, 0, 0, 4, 0, 2, 3, 0},
	{2, 6, 0, 0, 6, 0, 1, 3, 0},
	{3, 6, 0, 0, 5, 0, 0, 2, 0},
	{2, 6, 0, 0, 7, 0, 2, 2, 0},
	{1, 0, 2, 1, 5, 6, 0, 2, 3},
	{1, 0, 2, 0, 7, 8, 0, 2, 2},
	{1, 0, 0, 0, 7, 7, 2, 4, 0},
	{2, 6, 0, 0, 5, 5, 2, 2, 0},
}

// bc7Weights contains the interpolation factors, in units of 1/64, as bc7Weights[indexBitCount][index].
var bc7Weights = [5][16]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// laneOnes has the value 1 in each 16-bit lane. A colour in lane form is a uint64 with one channel per lane, in the
// order red, blue, green, alpha. With this order, uint32(lanes | lanes>>24) is the RGBA8 pixel.
const laneOnes = 0x0001000100010001

// interpolateLanes returns first + (second-first)*weight/64 as an RGBA8 colour. first and second are in lane form.
func interpolateLanes(first, second uint64, weight uint8) uint32 {
	lanes := (first*64 + (second-first)*uint64(weight) + 32*laneOnes) >> 6 & (255 * laneOnes)
	return uint32(lanes | lanes>>24)
}

// swapWithAlpha applies a BC7 rotation: 0 for none, or 1 to 3 to exchange alpha with red, green or blue.
func swapWithAlpha(color uint32, rotation uint) uint32 {
	shift := (rotation - 1) & 3 * 8
	difference := (color>>shift ^ color>>24) & 255
	return color ^ difference<<shift ^ difference<<24
}

// decodeBC7Block decodes one block to out. A block with the reserved mode decodes to transparent black, as on a GPU.
func decodeBC7Block(out *tiles.Block, b tiles.Bits, partitions *[4][]partition) {
	modeIndex := uint(bits.TrailingZeros8(uint8(b.Low)))
	if modeIndex >= uint(len(bc7Modes)) {
		out.Fill(0)
		return
	}
	m := &bc7Modes[modeIndex]
	partitionIndex, b := b.SkipBits(modeIndex + 1).ReadBits(m.partitionBitCount)
	rotation, b := b.ReadBits(m.rotationBitCount)
	indexSelection, b := b.ReadBits(m.indexSelectionBitCount)
	var endpoints [4][2]uint64
	b = m.readEndpoints(&endpoints, b)
	p := &partitions[m.subsetCount][partitionIndex]
	color, b := readIndexPlane(b, m.indexBitCount, p)
	if m.secondaryIndexBitCount == 0 {
		weights, mask := &bc7Weights[color.bitCount], uint64(1<<color.bitCount-1)&15
		for i, subset := range &p.subsets {
			pair := &endpoints[subset&3]
			out[i] = interpolateLanes(pair[0], pair[1], weights[color.indices&mask])
			color.indices >>= color.bitCount & 7
		}
		return
	}
	alpha, _ := readIndexPlane(b, m.secondaryIndexBitCount, p)
	if indexSelection == 1 {
		color, alpha = alpha, color
	}
	out.Fill(0)
	color.decodeChannels(out, &endpoints[0], ^uint32(tiles.AlphaMask), rotation)
	alpha.decodeChannels(out, &endpoints[0], tiles.AlphaMask, rotation)
}

// readEndpoints reads two endpoints per subset in lane form (see laneOnes), and returns the remaining bits.
func (m *bc7Mode) readEndpoints(endpoints *[4][2]uint64, b tiles.Bits) tiles.Bits {
	endpointCount := 2 * m.subsetCount
	reds, b := b.ReadBits(endpointCount * m.colorBitCount)
	greens, b := b.ReadBits(endpointCount * m.colorBitCount)
	blues, b := b.ReadBits(endpointCount * m.colorBitCount)
	alphas, b := b.ReadBits(endpointCount * m.alphaBitCount)
	pBits, b := b.ReadBits(m.subsetCount * m.pBitCount)
	extraBitCount := min(m.pBitCount, 1)
	for i := range endpointCount {
		pBit := pBits >> (i * m.pBitCount / 2) & 1
		expandField := func(fields, bitCount uint) uint64 {
			value := (fields>>(i*bitCount&63)&(1<<(bitCount&15)-1)<<extraBitCount | pBit) << ((8 - bitCount - extraBitCount) & 7)
			return uint64(value | value>>((bitCount+extraBitCount)&15))
		}
		alpha := uint64(255)
		if m.alphaBitCount > 0 {
			alpha = expandField(alphas, m.alphaBitCount)
		}
		endpoints[i/2&3][i&1] = expandField(reds, m.colorBitCount) | expandField(blues, m.colorBitCount)<<16 | expandField(greens, m.colorBitCount)<<32 | alpha<<48
	}
	return b
}

// indexPlane stores a palette index of bitCount bits for each of the 16 pixels.
type indexPlane struct {
	indices  uint64
	bitCount uint
}

func readIndexPlane(b tiles.Bits, bitCount uint, p *partition) (indexPlane, tiles.Bits) {
	indices := b.Low
	for _, anchor := range p.sortedAnchors {
		indices = tiles.InsertZeroBit(indices, uint(anchor+1)*bitCount-1)
	}
	return indexPlane{indices, bitCount}, b.SkipBits(16*bitCount - uint(len(p.sortedAnchors)))
}

// decodeChannels interpolates endpoints for each pixel, masks the colour with channelMask, applies rotation, and ORs
// the result into out.
func (p indexPlane) decodeChannels(out *tiles.Block, endpoints *[2]uint64, channelMask uint32, rotation uint) {
	var palette [8]uint32
	for i, weight := range bc7Weights[p.bitCount][:1<<p.bitCount] {
		palette[i] = swapWithAlpha(interpolateLanes(endpoints[0], endpoints[1], weight)&channelMask, rotation)
	}
	indices, mask := p.indices, uint64(1<<p.bitCount-1)&7
	for i := range out {
		out[i] |= palette[indices&mask]
		indices >>= p.bitCount & 7
	}
}
