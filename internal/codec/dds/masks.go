package dds

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/tiles"
)

// maskLayout describes an uncompressed little-endian pixel.
type maskLayout struct {
	bitCount int
	masks    [4]uint64 // red, green, blue, alpha. A zero mask decodes to 0 for a colour channel, and to 255 for alpha.
}

// validateMasks returns an error if the bit count or a channel mask from a DDS_PIXELFORMAT is unsupported.
func (l maskLayout) validateMasks() error {
	if l.bitCount%8 != 0 || l.bitCount < 8 || l.bitCount > 32 {
		return fmt.Errorf("unsupported bit count %d (supported: 8, 16, 24, 32)", l.bitCount)
	}
	if l.masks == [4]uint64{} {
		return fmt.Errorf("every channel mask of the %d-bit pixel is zero", l.bitCount)
	}
	for _, mask := range l.masks {
		if maxValue := mask >> bits.TrailingZeros64(mask); maxValue&(maxValue+1) != 0 || mask>>l.bitCount != 0 {
			return fmt.Errorf("channel mask %#x is not a contiguous range of the pixel's %d bits", mask, l.bitCount)
		}
	}
	return nil
}

// channelScaler converts a bit field to 8 bits, with a fixed-point factor.
type channelScaler struct{ shift, maxValue, factor uint64 }

const factorFractionBitCount = 48

func newChannelScaler(mask uint64) channelScaler {
	shift := uint64(bits.TrailingZeros64(mask))
	return channelScaler{shift, mask >> shift, 255 << factorFractionBitCount / max(mask>>shift, 1)}
}

func (s channelScaler) extractChannel(pixel uint64) uint32 {
	return uint32((pixel>>(s.shift&63)&s.maxValue*s.factor + 1<<(factorFractionBitCount-1)) >> factorFractionBitCount)
}

// decodePixels fills rgba from data, in parallel.
func (l maskLayout) decodePixels(rgba, data []byte) {
	const pixelsPerRange = 1 << 16
	r, g, b, a := newChannelScaler(l.masks[0]), newChannelScaler(l.masks[1]), newChannelScaler(l.masks[2]), newChannelScaler(l.masks[3])
	var defaultAlpha uint32
	if l.masks[3] == 0 {
		defaultAlpha = tiles.AlphaMask
	}
	parallel.ForEachRange(len(rgba)/4, pixelsPerRange, func(start, end int) {
		for i := start; i < end; i++ {
			pixel := loadPadded(data[i*(l.bitCount/8):])
			binary.LittleEndian.PutUint32(rgba[4*i:], r.extractChannel(pixel)|g.extractChannel(pixel)<<8|b.extractChannel(pixel)<<16|a.extractChannel(pixel)<<24|defaultAlpha)
		}
	})
}

// loadPadded returns the first 8 bytes of data, with zeros past its end.
func loadPadded(data []byte) uint64 {
	if len(data) < 8 {
		var padded [8]byte
		copy(padded[:], data)
		data = padded[:]
	}
	return binary.LittleEndian.Uint64(data)
}
