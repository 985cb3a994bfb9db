package bcn

import (
	"encoding/binary"

	"orbitviewer/internal/codec/tiles"
)

// fitBC1 returns a four-colour ramp with RGB565 endpoints.
func fitBC1(colors []uint32) ramp {
	first, second := fitLine(colors, 3)
	line, lineError := projectColors(colors, expandRGB565(quantizeRGB565(first)), expandRGB565(quantizeRGB565(second)), 3, 2)
	// In a low-contrast block, endpoint quantisation dominates the error, and an interpolant can approximate the mean
	// colour better than an endpoint can.
	const maxQuantizationError = 4*4 + 2*2 + 4*4 // squared half steps of the 5, 6 and 5-bit channels
	if computeSquaredDistance(first, second) < 4*maxQuantizationError {
		midpoint := first&second + (first^second)>>1&0x7f7f7f
		first, second = fitRGB565Interpolant(midpoint)
		if solid, solidError := projectColors(colors, first, second, 3, 2); solidError < lineError {
			return solid
		}
	}
	return line
}

func quantizeRGB565(color uint32) uint16 {
	return uint16((color&255*31+127)/255<<11 | (color>>8&255*63+127)/255<<5 | (color>>16&255*31+127)/255)
}

// fitRGB565Interpolant returns RGB565 endpoints for which (2*first + second)/3 is nearest to color.
func fitRGB565Interpolant(color uint32) (first, second uint32) {
	r, g, b := (color&255*3*31+127)/255, (color>>8&255*3*63+127)/255, (color>>16&255*3*31+127)/255
	sum, nearest := r<<11+g<<5+b, (r+1)/3<<11+(g+1)/3<<5+(b+1)/3
	return expandRGB565(uint16(nearest)), expandRGB565(uint16(sum - 2*nearest))
}

// truncateRGB565 is the inverse of expandRGB565.
func truncateRGB565(color uint32) uint32 { return color&0xf8<<8 | color&0xfc00>>5 | color&0xf80000>>19 }

// packBC1 writes r as a colour block. It never uses the transparent code of BC1's three-colour mode.
func packBC1(dst []byte, r ramp) {
	first, second, indices := truncateRGB565(r.first), truncateRGB565(r.second), uint32(r.indices)
	if first < second {
		first, second, indices = second, first, ^indices
	} else if first == second {
		indices = 0
	}
	// BC1 encodes the ramp indices 0, 1, 2, 3 as the codes 0, 2, 3, 1.
	high := indices >> 1 & twoBitOnes
	codes := (indices&twoBitOnes^high)<<1 | high
	binary.LittleEndian.PutUint64(dst, uint64(first|second<<16)|uint64(codes)<<32)
}

// encodeBC1AlphaBlock encodes the pixels with alpha below 128 as transparent. If there are any, the block uses BC1's
// three-colour mode for the other pixels.
func encodeBC1AlphaBlock(dst []byte, pixels *tiles.Block) {
	opaqueColors := make([]uint32, 0, len(pixels))
	for _, pixel := range pixels {
		if pixel>>31 != 0 {
			opaqueColors = append(opaqueColors, pixel)
		}
	}
	if len(opaqueColors) == len(pixels) {
		packBC1(dst, fitBC1(opaqueColors))
		return
	}
	var low, high uint16
	if len(opaqueColors) > 0 {
		first, second := fitLine(opaqueColors, 2)
		low, high = min(quantizeRGB565(first), quantizeRGB565(second)), max(quantizeRGB565(first), quantizeRGB565(second))
	}
	r, _ := projectColors(opaqueColors, expandRGB565(low), expandRGB565(high), 2, 2)
	block := uint64(low) | uint64(high)<<16
	for i, pixel := range pixels {
		code := uint64(3)
		if pixel>>31 != 0 {
			code, r.indices = [4]uint64{0, 2, 1}[r.indices&3], r.indices>>2
		}
		block |= code << (32 + 2*i)
	}
	binary.LittleEndian.PutUint64(dst, block)
}

func encodeBC2Alpha(dst []byte, pixels *tiles.Block) {
	var block uint64
	for i, pixel := range pixels {
		block |= uint64((pixel>>24+8)/17) << (4 * i)
	}
	binary.LittleEndian.PutUint64(dst, block)
}

// packBC4 writes r as a BC4 block, which is also the alpha block of BC3. r must be a result of fitChannel with
// three-bit indices.
func packBC4(dst []byte, r ramp) {
	block := uint64(r.first | r.second<<8)
	for shift := 16; r.indices != 0; shift, r.indices = shift+3, r.indices>>3 {
		const codesByIndex = 0o17654320 // octal digit n is the BC4 code of ramp index n
		block |= codesByIndex >> (r.indices & 7 * 3) & 7 << shift
	}
	binary.LittleEndian.PutUint64(dst, block)
}
