// Package exr decodes OpenEXR panoramas, through the executable viewer-import-exr.
package exr

import (
	"io"
	"math"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/codec/pixels"
	"orbitviewer/internal/codec/subprocess"
)

// Signature begins every OpenEXR file.
const Signature = "v/1\x01"

// maxSample is the largest valid radiance. Larger samples are treated as infinite, since sums of them could overflow
// float32.
const maxSample = 1e20

var decoder = subprocess.Decoder{Executable: "viewer-import-exr", Library: "OpenEXR"}

// Decode returns the display window of the file's first part, with Rec. 709 primaries. NaN and negative samples are
// replaced with 0, and infinite samples with the largest finite sample (at least 1). An image of more than
// pixels.MaxPanoramaPixelCount pixels is downsampled by a power of two with a box filter.
func Decode(data []byte) (img *pixels.FloatImage, err error) {
	err = decoder.Decode(data, func(width, height int, rows io.Reader) (err error) {
		img, err = readRows(width, height, rows, pixels.MaxPanoramaPixelCount)
		return err
	})
	return img, err
}

// readRows reads height rows of native-endian float32 RGB, and downsamples them to at most maxPixelCount pixels.
func readRows(width, height int, rows io.Reader, maxPixelCount int) (*pixels.FloatImage, error) {
	img, shift := pixels.NewDownsampledImage(width, height, maxPixelCount)
	getWeight := func(index, length int) float32 { return 1 / float32(min(1<<shift, length-index>>shift<<shift)) }
	columnWeights := make([]float32, width)
	for x := range columnWeights {
		columnWeights[x] = getWeight(x, width)
	}
	row, infinity := make([]float32, 3*width), float32(math.Inf(1))
	maxFinite, hasInfinity := float32(1), false
	for y := range height {
		if _, err := io.ReadFull(rows, memory.ToBytes(row)); err != nil {
			return nil, err
		}
		sums, rowWeight := img.RGB[3*img.Width*(y>>shift):], getWeight(y, height)
		for x, columnWeight := range columnWeights {
			sum := (*[3]float32)(sums[3*(x>>shift):])
			for channel, sample := range (*[3]float32)(row[3*x:]) {
				switch {
				case sample > maxSample:
					sum[channel], hasInfinity = infinity, true
				case sample > 0:
					if sum[channel] += sample * rowWeight * columnWeight; sample > maxFinite {
						maxFinite = sample
					}
				}
			}
		}
	}
	if hasInfinity { // typical if the radiance of the sun exceeds the range of a 16-bit float
		for i, sample := range img.RGB {
			img.RGB[i] = min(sample, maxFinite)
		}
	}
	return img, nil
}
