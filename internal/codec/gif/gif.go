// Package gif encodes animated GIF files one frame at a time, each with a local colour table.
package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"slices"
)

// MaxFrameRate is the highest frame rate that browsers support: they replace a frame delay below 2 centiseconds with 10
// centiseconds.
const MaxFrameRate = 50

const (
	headerSize    = 13 // the signature and the logical screen descriptor
	loopExtension = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	minAlpha      = 128 // pixels with lower alpha are transparent, since GIF has one bit of alpha
)

// EncodeFrame returns a single-frame GIF file, for JoinFrames. If previous is not nil, only the pixels that differ from
// previous are encoded. If hasAlpha is set, previous is ignored and the whole frame is encoded, because a delta frame
// cannot change a pixel from opaque to transparent.
func EncodeFrame(previous, frame *image.NRGBA, hasAlpha bool, centiseconds int) ([]byte, error) {
	disposal := byte(gif.DisposalNone)
	if hasAlpha {
		previous, disposal = nil, gif.DisposalBackground
	}
	mask := newPixelMask(previous, frame, hasAlpha)
	palette := buildPalette(frame, mask)
	// The last palette entry is transparent, and is used for the pixels that mask excludes.
	colors := make(color.Palette, 0, len(palette.colors)+1)
	for _, c := range palette.colors {
		colors = append(colors, color.RGBA{c[0], c[1], c[2], 255})
	}
	indexed := image.NewPaletted(mask.bounds, append(colors, color.RGBA{}))
	ditherFrame(indexed, frame, mask, palette)
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &gif.GIF{
		Image: []*image.Paletted{indexed}, Delay: []int{centiseconds}, Disposal: []byte{disposal},
		Config: image.Config{Width: frame.Rect.Dx(), Height: frame.Rect.Dy()},
	})
	return file.Bytes(), err
}

// JoinFrames returns a looping GIF file. frames must contain one or more results of EncodeFrame.
func JoinFrames(frames [][]byte) []byte {
	parts := [][]byte{frames[0][:headerSize], []byte(loopExtension)}
	for _, frame := range frames {
		parts = append(parts, frame[headerSize:len(frame)-1])
	}
	const trailer = 0x3b
	return slices.Concat(append(parts, []byte{trailer})...)
}

// pixelMask marks the pixels that a frame draws.
type pixelMask struct {
	isDrawn    []bool // one per pixel of the frame
	drawnCount int
	bounds     image.Rectangle // never empty
}

func newPixelMask(previous, frame *image.NRGBA, hasAlpha bool) *pixelMask {
	width := frame.Rect.Dx()
	mask := &pixelMask{isDrawn: make([]bool, len(frame.Pix)/4)}
	for y := range frame.Rect.Dy() {
		firstX, lastX := width, -1
		for x := range width {
			index := y*width + x
			if hasAlpha && frame.Pix[4*index+3] < minAlpha || previous != nil && getColor(previous, index) == getColor(frame, index) {
				continue
			}
			mask.isDrawn[index], firstX, lastX = true, min(firstX, x), x
			mask.drawnCount++
		}
		if lastX >= 0 {
			mask.bounds = mask.bounds.Union(image.Rect(firstX, y, lastX+1, y+1))
		}
	}
	if hasAlpha {
		mask.bounds = frame.Rect // some decoders fill the area outside the first frame's bounds with an opaque colour
	} else if mask.drawnCount == 0 {
		mask.bounds = image.Rect(0, 0, 1, 1)
	}
	return mask
}

func getColor(frame *image.NRGBA, pixelIndex int) rgb { return rgb(frame.Pix[4*pixelIndex:]) }

// ditherFrame maps the drawn pixels to palette by Floyd-Steinberg error diffusion.
func ditherFrame(indexed *image.Paletted, frame *image.NRGBA, mask *pixelMask, palette *palette) {
	// maxError clamps the diffused error per channel. A colour that is far from every palette entry has a large error.
	// Without the clamp, that error would cause visible noise in neighbouring pixels.
	const maxError = 12
	bounds, width := mask.bounds, frame.Rect.Dx()
	rowErrors, nextErrors := make([][3]int32, bounds.Dx()+2), make([][3]int32, bounds.Dx()+2) // in sixteenths
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := indexed.Pix[indexed.PixOffset(bounds.Min.X, y):][:bounds.Dx()]
		for x := range row {
			pixelIndex := y*width + bounds.Min.X + x
			if !mask.isDrawn[pixelIndex] {
				row[x] = uint8(len(palette.colors))
				continue
			}
			source := getColor(frame, pixelIndex)
			if row[x] = palette.findNearest(source); palette.colors[row[x]] == source {
				continue // a palette colour is not dithered, so uniform regions remain exact
			}
			var target rgb
			for channel, value := range source {
				target[channel] = uint8(min(max(int32(value)+(rowErrors[x+1][channel]+8)>>4, 0), 255))
			}
			row[x] = palette.findNearest(target)
			for channel, value := range palette.colors[row[x]] {
				difference := min(max(int32(target[channel])-int32(value), -maxError), maxError)
				rowErrors[x+2][channel] += 7 * difference
				nextErrors[x][channel] += 3 * difference
				nextErrors[x+1][channel] += 5 * difference
				nextErrors[x+2][channel] += difference
			}
		}
		clear(rowErrors)
		rowErrors, nextErrors = nextErrors, rowErrors
	}
}
