package bcn

import "orbitviewer/internal/codec/tiles"

// fitMode6 fits an opaque BC7 mode 6 ramp (four-bit indices) to colors, and also returns the sum of squared errors.
func fitMode6(colors []uint32) (ramp, int) {
	first, second := fitLine(colors, 15)
	first, second = getQuantizers()[6].quantizeEndpoints(first|tiles.AlphaMask, second|tiles.AlphaMask)
	return projectColors(colors, first, second, 15, 4)
}

// fitMode5Color fits the RGB ramp of BC7 mode 5 (two-bit indices) to colors, and also returns the sum of squared
// errors.
func fitMode5Color(colors []uint32) (ramp, int) {
	first, second := fitLine(colors, 3)
	if first == second {
		return fitMode5Solid(first), 0
	}
	return projectColors(colors, expandSevenBits(first), expandSevenBits(second), 3, 2)
}

// encodeBC7Block compresses pixels to dst, using only the one-subset modes 5 and 6. A block with transparency uses mode
// 5, which has separate alpha indices. An opaque block normally uses mode 6. If the mode 6 error exceeds
// acceptableError, mode 5 with separate green indices is also tried, and the lower error decides. Mode 5 is often
// better for normal maps and channel-packed textures.
func encodeBC7Block(dst []byte, pixels *tiles.Block) {
	const greenRotation = 2
	const acceptableError = 16 * 3 * 4 // 16 pixels × 3 channels × a squared error of 4
	commonBits, anyBits := pixels[0], pixels[0]
	for _, pixel := range pixels {
		commonBits, anyBits = commonBits&pixel, anyBits|pixel
	}
	if commonBits == anyBits { // all pixels are equal
		PackBC7Solid(dst, pixels[0])
		return
	}
	if commonBits < tiles.AlphaMask { // some pixel has alpha below 255
		encodeMode5(dst, pixels, 0)
		return
	}
	line, lineError := fitMode6(pixels[:])
	if lineError <= acceptableError || lineError <= encodeMode5(dst, pixels, greenRotation) {
		packMode6(dst, line)
	}
}

// encodeMode5 compresses pixels to a mode 5 block in dst, and returns the sum of squared errors.
func encodeMode5(dst []byte, pixels *tiles.Block, rotation uint) int {
	var colors tiles.Block
	for i, pixel := range pixels {
		colors[i] = swapWithAlpha(pixel, rotation)
	}
	color, colorError := fitMode5Color(colors[:])
	scalar, scalarError := fitChannel(colors[:], 24, 2), 0
	for i, rotated := range colors {
		index := int(scalar.indices >> (2 * i) & 3)
		difference := (3-index)*int(scalar.first) + index*int(scalar.second) - 3*int(rotated>>24)
		scalarError += difference * difference
	}
	packMode5(dst, rotation, color, scalar)
	return colorError + scalarError/9 // each scalar difference is scaled by 3
}
