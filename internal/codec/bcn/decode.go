package bcn

import (
	"encoding/binary"
	"math"

	"orbitviewer/internal/codec/tiles"
)

// grayMultiplier replicates a byte to red, green and blue.
const grayMultiplier = 0x010101

// Decode decompresses blocks to rgba, in parallel. blocks must cover width×height pixels.
func Decode(rgba []byte, width, height int, format Format, blocks []byte) {
	rowByteCount := format.GetLevelByteCount(width, 1)
	tiles.DecodeRows(rgba, width, height, func(row int, out []tiles.Block) {
		decodeRow(out, format, blocks[row*rowByteCount:])
	})
}

func decodeRow(out []tiles.Block, format Format, blocks []byte) {
	blockByteCount, partitions := format.GetBlockByteCount(), getPartitions()
	var previous tiles.Bits
	for i := range out {
		pixels, block := &out[i], blocks[i*blockByteCount:]
		first, last := binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[blockByteCount-8:])
		if i > 0 && (tiles.Bits{Low: first, High: last}) == previous { // uniform regions repeat one block
			*pixels = out[i-1]
			continue
		}
		previous = tiles.Bits{Low: first, High: last}
		if format <= BC3 {
			decodeColorBlock(pixels, last, format)
		}
		switch format {
		case BC2:
			for p := range pixels {
				pixels[p] |= uint32(first>>(4*p)&15*17) << 24
			}
		case BC3:
			decodeChannelBlock(pixels, first, false, 1<<24)
		case BC4, BC4Signed:
			pixels.Fill(tiles.AlphaMask)
			decodeChannelBlock(pixels, first, format == BC4Signed, grayMultiplier)
		case BC5, BC5Signed:
			pixels.Fill(tiles.AlphaMask)
			decodeChannelBlock(pixels, first, format == BC5Signed, 1)
			decodeChannelBlock(pixels, last, format == BC5Signed, 1<<8)
			deriveNormalZ(pixels)
		case BC7:
			decodeBC7Block(pixels, tiles.Bits{Low: first, High: last}, partitions)
		}
	}
}

// decodeColorBlock decodes the BC1 part of a block. For BC2 and BC3, it leaves alpha zero.
func decodeColorBlock(out *tiles.Block, block uint64, format Format) {
	first, second := uint16(block), uint16(block>>16)
	palette := [4]uint32{expandRGB565(first), expandRGB565(second)}
	hasTwoInterpolants := first > second || format == BC2 || format == BC3
	for shift := 0; shift < 24; shift += 8 {
		a, b := palette[0]>>shift&255, palette[1]>>shift&255
		if hasTwoInterpolants {
			palette[2] |= (2*a + b + 1) / 3 << shift
			palette[3] |= (a + 2*b + 1) / 3 << shift
		} else {
			palette[2] |= (a + b + 1) / 2 << shift
		}
	}
	for i := range palette {
		if format == BC1 || format == BC1Alpha && (hasTwoInterpolants || i < 3) {
			palette[i] |= tiles.AlphaMask
		}
	}
	for p, indices := 0, block>>32; p < len(out); p, indices = p+1, indices>>2 {
		out[p] = palette[indices&3]
	}
}

func expandRGB565(color uint16) uint32 {
	r, g, b := uint32(color>>11), uint32(color>>5&63), uint32(color&31)
	return r<<3 | r>>2 | (g<<2|g>>4)<<8 | (b<<3|b>>2)<<16
}

// decodeChannelBlock decodes a BC4 block, and ORs each value times multiplier into out. multiplier selects the
// destination channels.
func decodeChannelBlock(out *tiles.Block, block uint64, isSigned bool, multiplier uint32) {
	first, second := uint32(uint8(block)), uint32(uint8(block>>8))
	hasSixInterpolants := first > second
	if isSigned {
		first, second, hasSixInterpolants = convertSigned(int8(first)), convertSigned(int8(second)), int8(first) > int8(second)
	}
	palette := [8]uint32{first, second, 7: 255}
	for i := uint32(1); i < 7; i++ {
		if hasSixInterpolants {
			palette[i+1] = ((7-i)*first + i*second + 3) / 7
		} else if i < 5 {
			palette[i+1] = ((5-i)*first + i*second + 2) / 5
		}
	}
	for p, indices := 0, block>>16; p < len(out); p, indices = p+1, indices>>3 {
		out[p] |= palette[indices&7] * multiplier
	}
}

// convertSigned maps [−127, 127] linearly to [0, 255]. −128 is treated as −127.
func convertSigned(value int8) uint32 { return (uint32(max(int(value)+127, 0))*255 + 127) / 254 }

// deriveNormalZ sets blue, which must be zero, so that each pixel encodes a unit vector with non-negative Z.
func deriveNormalZ(pixels *tiles.Block) {
	for p, pixel := range pixels {
		x, y := 2*int(pixel&255)-255, 2*int(pixel>>8&255)-255
		z := float32(math.Sqrt(float64(max(255*255-x*x-y*y, 0))))
		pixels[p] |= uint32(z/2+128) << 16
	}
}
