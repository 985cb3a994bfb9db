// Package resample scales 8-bit images, to generate mip levels and to resize texture array layers.
package resample

import (
	"encoding/binary"
	"sync"

	"orbitviewer/internal/base/srgb"
)

// Surface is an image with tightly packed rows. BytesPerTexel is 1, 2 or 4, and must be 4 for an sRGB image.
type Surface struct {
	Texels                       []byte
	Width, Height, BytesPerTexel int
}

// SelectRows returns the rows from start to end, exclusive, without copying them.
func (p Surface) SelectRows(start, end int) Surface {
	rowByteCount := p.Width * p.BytesPerTexel
	return Surface{p.Texels[start*rowByteCount : end*rowByteCount], p.Width, end - start, p.BytesPerTexel}
}

func (p Surface) getRow(y int) []byte {
	return p.Texels[y*p.Width*p.BytesPerTexel:][:p.Width*p.BytesPerTexel]
}

// linearBitCount is the number of bits in a linear value. It is large enough that all 256 sRGB levels have distinct
// linear values.
const linearBitCount = 14

type srgbTables struct {
	toLinear   [256]uint16
	fromLinear [1 << linearBitCount]uint8
}

var getSRGBTables = sync.OnceValue(func() *srgbTables {
	decodeLevel := func(level float64) float64 { return srgb.Decode(level/255) * (1<<linearBitCount - 1) }
	t, linear := &srgbTables{}, 0
	for level := range t.toLinear {
		t.toLinear[level] = uint16(decodeLevel(float64(level)) + 0.5)
		for end := decodeLevel(float64(level) + 0.5); float64(linear) < end && linear < len(t.fromLinear); linear++ {
			t.fromLinear[linear] = uint8(level)
		}
	}
	return t
})

// Scale resamples src to dst with a bilinear filter. If isSRGB is set, RGB is converted to linear values for filtering.
// For 2:1 downsampling, an equivalent but faster box filter is used if the source row size is a multiple of 8 bytes.
func Scale(dst, src Surface, isSRGB bool) {
	if src.Width != 2*dst.Width || src.Height != 2*dst.Height || src.Width*src.BytesPerTexel%8 != 0 {
		resampleBilinear(dst, src, isSRGB)
		return
	}
	for y := range dst.Height {
		if isSRGB {
			downsampleSRGBRow(dst.getRow(y), src.getRow(2*y), src.getRow(2*y+1), getSRGBTables())
		} else {
			downsampleLinearRow(dst.getRow(y), src.getRow(2*y), src.getRow(2*y+1), src.BytesPerTexel)
		}
	}
}

func downsampleSRGBRow(dst, top, bottom []byte, t *srgbTables) {
	for ; len(dst) >= 4 && len(top) >= 8 && len(bottom) >= 8; dst, top, bottom = dst[4:], top[8:], bottom[8:] {
		averageChannel := func(c int) uint8 {
			return t.fromLinear[(t.toLinear[top[c]]+t.toLinear[top[c+4]]+t.toLinear[bottom[c]]+t.toLinear[bottom[c+4]]+2)>>2]
		}
		dst[0], dst[1], dst[2] = averageChannel(0), averageChannel(1), averageChannel(2)
		dst[3] = uint8((uint(top[3]) + uint(top[7]) + uint(bottom[3]) + uint(bottom[7]) + 2) >> 2)
	}
}

// downsampleLinearRow box-filters eight bytes of each source row per iteration, with even and odd bytes in separate
// 16-bit lanes.
func downsampleLinearRow(dst, top, bottom []byte, bytesPerTexel int) {
	const laneMask, roundingBias = 0x00FF00FF00FF00FF, 0x0002000200020002
	for ; len(dst) >= 4 && len(top) >= 8 && len(bottom) >= 8; dst, top, bottom = dst[4:], top[8:], bottom[8:] {
		a, b := binary.LittleEndian.Uint64(top), binary.LittleEndian.Uint64(bottom)
		even, odd := a&laneMask+b&laneMask, a>>8&laneMask+b>>8&laneMask
		var means uint64
		switch bytesPerTexel {
		case 4:
			means = (even+even>>32+roundingBias)>>2&laneMask | (odd+odd>>32+roundingBias)>>2&laneMask<<8
		case 2:
			means = ((even+even>>16+roundingBias)>>2&laneMask | (odd+odd>>16+roundingBias)>>2&laneMask<<8) & 0x0000FFFF0000FFFF
			means |= means >> 16
		default:
			means = (even + odd + roundingBias) >> 2 & laneMask
			means = (means | means>>8) & 0x0000FFFF0000FFFF
			means |= means >> 16
		}
		binary.LittleEndian.PutUint32(dst, uint32(means))
	}
}

// computeLinearTaps returns the coordinates of the two source texels nearest to the centre of the destination texel at
// index. weight is the weight of the second in units of 1/256.
func computeLinearTaps(index, dstSize, srcSize int) (first, second int, weight uint32) {
	position := max((2*index+1)*srcSize*128/dstSize-128, 0)
	return position >> 8, min(position>>8+1, srcSize-1), uint32(position & 255)
}

func resampleBilinear(dst, src Surface, isSRGB bool) {
	t := getSRGBTables()
	for y := range dst.Height {
		y0, y1, weightY := computeLinearTaps(y, dst.Height, src.Height)
		top, bottom, row := src.getRow(y0), src.getRow(y1), dst.getRow(y)
		for x := range dst.Width {
			x0, x1, weightX := computeLinearTaps(x, dst.Width, src.Width)
			interpolateTexels := func(a, b, c, d uint32) uint32 {
				return ((a*(256-weightX)+b*weightX)*(256-weightY) + (c*(256-weightX)+d*weightX)*weightY + 1<<15) >> 16
			}
			for channel := range dst.BytesPerTexel {
				a, b, c, d := top[x0*dst.BytesPerTexel+channel], top[x1*dst.BytesPerTexel+channel], bottom[x0*dst.BytesPerTexel+channel], bottom[x1*dst.BytesPerTexel+channel]
				if isSRGB && channel < 3 {
					row[x*dst.BytesPerTexel+channel] = t.fromLinear[interpolateTexels(uint32(t.toLinear[a]), uint32(t.toLinear[b]), uint32(t.toLinear[c]), uint32(t.toLinear[d]))]
				} else {
					row[x*dst.BytesPerTexel+channel] = uint8(interpolateTexels(uint32(a), uint32(b), uint32(c), uint32(d)))
				}
			}
		}
	}
}
