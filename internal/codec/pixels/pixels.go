// Package pixels defines the types, limits and errors shared by the image decoders. An RGBA8 decoder writes straight
// alpha, top row first, into a buffer that the caller provides.
package pixels

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

// MaxDimension is the maximum width or height of a decoded image, in pixels.
const MaxDimension = 16384

// ErrTruncated reports that the data ends before the image is complete.
var ErrTruncated = errors.New("image data is truncated")

// ErrPartial reports that the data is corrupt but the image is usable: every pixel was written, but some values are
// wrong.
var ErrPartial = errors.New("image is only partially decoded")

// FloatImage stores linear, finite, non-negative RGB with the top row first.
type FloatImage struct {
	Width, Height int
	RGB           []float32
}

// MaxPanoramaPixelCount limits a FloatImage to 384 MiB. Without this limit, a file of a few megabytes could decompress
// to 3 GiB.
const MaxPanoramaPixelCount = 8192 * 4096

// NewDownsampledImage returns a black image whose dimensions are width and height divided by 2^shift and rounded up.
// shift is the smallest value for which the image has at most maxPixelCount pixels.
func NewDownsampledImage(width, height, maxPixelCount int) (img *FloatImage, shift int) {
	getLength := func(length int) int { return (length-1)>>shift + 1 }
	for getLength(width)*getLength(height) > maxPixelCount {
		shift++
	}
	return &FloatImage{getLength(width), getLength(height), make([]float32, 3*getLength(width)*getLength(height))}, shift
}

// CheckSize returns an error unless width and height are from 1 to MaxDimension.
func CheckSize(width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("invalid image size %dx%d", width, height)
	}
	if width > MaxDimension || height > MaxDimension {
		return fmt.Errorf("image size %dx%d exceeds the limit of %d pixels per dimension", width, height, MaxDimension)
	}
	return nil
}

// CheckBuffer returns an error unless the size is valid and rgba has exactly width*height*4 bytes.
func CheckBuffer(rgba []byte, width, height int) error {
	if err := CheckSize(width, height); err != nil {
		return err
	}
	if len(rgba) != width*height*4 {
		return fmt.Errorf("buffer size %d does not match image size %dx%d", len(rgba), width, height)
	}
	return nil
}

// ReadCheckedSize returns the result of readSize(data), after validating rgba against it.
func ReadCheckedSize(rgba, data []byte, readSize func([]byte) (int, int, error)) (width, height int, err error) {
	if width, height, err = readSize(data); err != nil {
		return 0, 0, err
	}
	return width, height, CheckBuffer(rgba, width, height)
}

// CopyImage converts src to RGBA8 with straight alpha. If src also has straight alpha, the RGB of its fully transparent
// pixels is preserved.
func CopyImage(rgba []byte, src image.Image) error {
	bounds := src.Bounds()
	if err := CheckBuffer(rgba, bounds.Dx(), bounds.Dy()); err != nil {
		return err
	}
	dst := &image.NRGBA{Pix: rgba, Stride: bounds.Dx() * 4, Rect: bounds}
	if withOpaque, ok := src.(interface{ Opaque() bool }); ok && withOpaque.Opaque() {
		// Premultiplied and straight alpha are equal for an opaque image, and draw has fast paths for image.RGBA.
		draw.Draw((*image.RGBA)(dst), bounds, src, bounds.Min, draw.Src)
		return nil
	}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			dst.SetNRGBA(x, y, toStraightAlpha(src.At(x, y)))
		}
	}
	return nil
}

func toStraightAlpha(c color.Color) color.NRGBA {
	if color16, ok := c.(color.NRGBA64); ok {
		return color.NRGBA{uint8(color16.R >> 8), uint8(color16.G >> 8), uint8(color16.B >> 8), uint8(color16.A >> 8)}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}
