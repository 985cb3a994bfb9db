package derived

import (
	"math"
	"slices"
)

// heightRange is the height difference between black and white in a height map, as a fraction of sqrt(width*height).
// The value is arbitrary, since the model formats do not specify one.
const heightRange = 1.0 / 200

// convertBumpMap converts rgba in place to an opaque normal map, with slopes scaled by BumpStrength. If the RGB
// channels already contain normals, it scales those normals. Otherwise it computes normals from the heights in the
// alpha channel.
func (c *container) convertBumpMap(rgba []byte) {
	if !isNormalMap(rgba) {
		c.computeNormals(rgba)
	} else if strength := float64(c.BumpStrength); strength != 1 {
		for texel := range slices.Chunk(rgba, 4) {
			x, y, z := decodeNormal(texel)
			encodeNormal(texel, strength*x, strength*y, z)
		}
	}
	for i := 3; i < len(rgba); i += 4 {
		rgba[i] = 255
	}
}

func decodeNormal(texel []byte) (x, y, z float64) {
	return float64(texel[0])/127.5 - 1, float64(texel[1])/127.5 - 1, float64(texel[2])/127.5 - 1
}

// encodeNormal normalises the non-zero vector (x, y, z), and writes it to the RGB channels of texel.
func encodeNormal(texel []byte, x, y, z float64) {
	scale := 127.5 / math.Sqrt(x*x+y*y+z*z)
	texel[0], texel[1], texel[2] = uint8(x*scale+128), uint8(y*scale+128), uint8(z*scale+128)
}

// isNormalMap reports whether the RGB channels of rgba appear to encode tangent-space normals. It samples up to 4096
// texels, and skips the grey samples, which are heights or the background of an atlas. All of these conditions must
// hold:
//   - More than half of the non-grey samples decode to unit vectors with positive Z.
//   - These unit vectors are more than 5% of all samples.
//   - Their mean is near the +Z axis.
func isNormalMap(rgba []byte) bool {
	const maxSampleCount, minChroma, maxLengthError, maxMeanTilt = 4096, 24, 0.3, 0.25
	texelCount := len(rgba) / 4
	sampleCount, coloredCount, normalCount := min(texelCount, maxSampleCount), 0, 0
	var sumX, sumY float64
	for i := range sampleCount {
		// Without the golden-ratio jitter, equally spaced samples could all be in a few image columns.
		_, fraction := math.Modf(float64(i) * math.Phi)
		texel := rgba[4*int((float64(i)+fraction)/float64(sampleCount)*float64(texelCount)):]
		if max(texel[0], texel[1], texel[2])-min(texel[0], texel[1], texel[2]) < minChroma {
			continue
		}
		coloredCount++
		x, y, z := decodeNormal(texel)
		if z > 0 && math.Abs(math.Sqrt(x*x+y*y+z*z)-1) < maxLengthError {
			normalCount, sumX, sumY = normalCount+1, sumX+x, sumY+y
		}
	}
	return 2*normalCount > coloredCount && 20*normalCount > sampleCount && math.Hypot(sumX, sumY) < maxMeanTilt*float64(normalCount)
}

// computeNormals computes normals from the central differences of the heights in the alpha channel, and writes them to
// the RGB channels. +Y (green) points towards the top of the image, as in glTF.
func (c *container) computeNormals(rgba []byte) {
	uvTransform := &c.UVTransforms[c.Channels[3].Input]
	slopeScale := float64(c.BumpStrength) * heightRange * math.Sqrt(float64(c.width*c.height)) / (2 * 255)
	getRow := func(y int) []byte { return rgba[4*c.width*uvTransform.wrapCoordinate(1, y, c.height):][:4*c.width] }
	for y := range c.height {
		above, row, below := getRow(y-1), getRow(y), getRow(y+1)
		for x := range c.width {
			left, right := x-1, x+1
			if left < 0 || right == c.width {
				left, right = uvTransform.wrapCoordinate(0, left, c.width), uvTransform.wrapCoordinate(0, right, c.width)
			}
			normalX := slopeScale * float64(int(row[4*left+3])-int(row[4*right+3]))
			normalY := slopeScale * float64(int(below[4*x+3])-int(above[4*x+3]))
			encodeNormal(row[4*x:], normalX, normalY, 1)
		}
	}
}
