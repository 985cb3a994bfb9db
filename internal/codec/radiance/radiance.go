// Package radiance decodes Radiance RGBE (.hdr) images.
package radiance

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/codec/pixels"
)

// Signature begins every Radiance file. The name of the writing program follows it.
const Signature = "#?"

// To reject decompression bombs, an image of more than maxUncheckedPixelCount pixels may have at most maxPixelsPerByte
// pixels per byte of data. New-style RLE encodes at most 16 pixels per byte, so only old-style RLE can exceed the
// limit.
const (
	maxUncheckedPixelCount = 1 << 20
	maxPixelsPerByte       = 32
)

// Decode reads an uncompressed or RLE file in any orientation, and divides the pixels by the file's EXPOSURE and
// COLORCORR factors. An image of more than pixels.MaxPanoramaPixelCount pixels is downsampled by a power of two with a
// box filter.
func Decode(data []byte) (*pixels.FloatImage, error) {
	return decodeWithLimit(data, pixels.MaxPanoramaPixelCount)
}

func decodeWithLimit(data []byte, maxPixelCount int) (*pixels.FloatImage, error) {
	h, rest, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	width, height := h.getSize()
	if width*height > max(maxUncheckedPixelCount, len(rest)*maxPixelsPerByte) {
		return nil, fmt.Errorf("data size %d is too small for image size %dx%d", len(rest), width, height)
	}
	img, downsampleShift := pixels.NewDownsampledImage(width, height, maxPixelCount)
	scales := makeScales(h.exposure)
	lineTargets := h.majorAxis.computeTargets(img.Width, downsampleShift)
	pixelTargets := h.minorAxis.computeTargets(img.Width, downsampleShift)
	pixelCount := len(pixelTargets)
	planes := make([]byte, 4*pixelCount)
	red, green := planes[:pixelCount], planes[pixelCount:][:pixelCount]
	blue, exponents := planes[2*pixelCount:][:pixelCount], planes[3*pixelCount:][:pixelCount]
	for lineIndex, line := range lineTargets {
		if rest, err = readScanline(planes, rest); err != nil {
			return nil, fmt.Errorf("scanline %d: %w", lineIndex, err)
		}
		for x, pixel := range pixelTargets {
			out, scale, weight := (*[3]float32)(img.RGB[line.offset+pixel.offset:]), &scales[exponents[x]], line.weight*pixel.weight
			out[0] += float32(red[x]) * scale[0] * weight
			out[1] += float32(green[x]) * scale[1] * weight
			out[2] += float32(blue[x]) * scale[2] * weight
		}
	}
	return img, nil
}

// sampleTarget is the destination of one input row or column: its offset in FloatImage.RGB, and its box filter weight.
type sampleTarget struct {
	offset int
	weight float32
}

func (a axis) computeTargets(outputWidth, downsampleShift int) []sampleTarget {
	targets, stride := make([]sampleTarget, a.length), 3
	if a.isVertical {
		stride *= outputWidth
	}
	for i := range targets {
		outputIndex := i >> downsampleShift
		targets[i] = sampleTarget{outputIndex * stride, 1 / float32(min(1<<downsampleShift, a.length-outputIndex<<downsampleShift))}
	}
	if a.isReversed {
		slices.Reverse(targets)
	}
	return targets
}

// makeScales returns the factors that convert a mantissa to a linear value, indexed as [exponent][channel].
func makeScales(exposure [3]float64) (scales [256][3]float32) {
	const exponentBias = 128 + 8 // the RGBE bias, plus the 8 fraction bits of the mantissa
	for exponent := 1; exponent < len(scales); exponent++ {
		for c, factor := range exposure {
			scales[exponent][c] = float32(min(math.Ldexp(1/factor, exponent-exponentBias), math.MaxFloat32/256))
		}
	}
	return scales
}

var errRunOverflow = errors.New("run length exceeds the scanline length")

// readScanline fills four planes (red, green, blue, exponent) and returns the remaining input.
func readScanline(planes, in []byte) ([]byte, error) {
	pixelCount := len(planes) / 4
	// A new-style RLE scanline has at least 8 pixels, and begins with the bytes 2, 2 and a 15-bit length.
	if pixelCount < 8 || len(in) < 4 || in[0] != 2 || in[1] != 2 || in[2] >= 128 {
		return readPixelRuns(planes, in)
	}
	if length := int(in[2])<<8 | int(in[3]); length != pixelCount {
		return nil, fmt.Errorf("declared length is %d pixels, expected %d", length, pixelCount)
	}
	return readPlaneRuns(planes, in[4:])
}

// readPlaneRuns decodes new-style RLE, which stores the four planes consecutively.
func readPlaneRuns(out, in []byte) ([]byte, error) {
	for len(out) > 0 {
		if len(in) < 2 {
			return nil, pixels.ErrTruncated
		}
		runLength, storedCount := int(in[0]), int(in[0])
		if runLength > 128 {
			runLength, storedCount = runLength-128, 1
		}
		if runLength > len(out) {
			return nil, errRunOverflow
		}
		if storedCount >= len(in) {
			return nil, pixels.ErrTruncated
		}
		copy(out, in[1:1+storedCount])
		for i := storedCount; i < runLength; i++ {
			out[i] = in[1]
		}
		out, in = out[runLength:], in[1+storedCount:]
	}
	return in, nil
}

// readPixelRuns decodes uncompressed pixels and old-style RLE, in which the marker (1, 1, 1, n) repeats the previous
// pixel n times. In a sequence of markers, marker k (counting from 0) repeats the pixel n<<(8*k) times.
func readPixelRuns(planes, in []byte) ([]byte, error) {
	pixelCount := len(planes) / 4
	var pixel [4]byte
	for x, shift := 0, 0; x < pixelCount; in = in[4:] {
		if len(in) < 4 {
			return nil, pixels.ErrTruncated
		}
		runLength := 1
		if x > 0 && [3]byte(in) == [3]byte{1, 1, 1} {
			runLength = int(in[3]) << shift
			if shift > 8 || runLength > pixelCount-x {
				return nil, errRunOverflow
			}
			shift += 8
		} else {
			pixel, shift = [4]byte(in), 0
		}
		for end := x + runLength; x < end; x++ {
			planes[x], planes[pixelCount+x], planes[2*pixelCount+x], planes[3*pixelCount+x] = pixel[0], pixel[1], pixel[2], pixel[3]
		}
	}
	return in, nil
}
