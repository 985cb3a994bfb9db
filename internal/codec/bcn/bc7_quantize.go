package bcn

import (
	"sync"

	"orbitviewer/internal/codec/tiles"
)

// endpointQuantizer rounds endpoints to the precision of one BC7 mode. All channels of that mode must have the same bit
// count.
type endpointQuantizer struct {
	hasSharedPBit bool
	// values stores the nearest representable value, indexed by P-bit, endpoint and 8-bit input value. Ties round in
	// opposite directions for the two endpoints, so that their errors cancel in the interpolants.
	values [2][2][256]uint8
	// colorErrors and alphaErrors store the squared quantisation error of each 8-bit value: for P-bit 0 in the low 32
	// bits, and for P-bit 1 in the high 32 bits.
	colorErrors, alphaErrors [256]uint64
}

// getQuantizers returns the quantisers, indexed by BC7 mode. The entries of modes 0, 4 and 5 are nil.
var getQuantizers = sync.OnceValue(func() *[8]*endpointQuantizer {
	var quantizers [8]*endpointQuantizer
	for _, modeIndex := range []int{1, 2, 3, 6, 7} {
		quantizers[modeIndex] = newEndpointQuantizer(&bc7Modes[modeIndex])
	}
	return &quantizers
})

func newEndpointQuantizer(m *bc7Mode) *endpointQuantizer {
	q := &endpointQuantizer{hasSharedPBit: m.pBitCount == 1}
	extraBitCount := min(m.pBitCount, 1)
	for pBit := range q.values {
		expandCode := func(code int) int {
			return int(tiles.ReplicateBits(min(code, 1<<m.colorBitCount-1)<<extraBitCount|pBit&int(extraBitCount), m.colorBitCount+extraBitCount))
		}
		for value, code := 0, 0; value < 256; value++ {
			if value > expandCode(code+1) {
				code++
			}
			below, above := expandCode(code), expandCode(code+1)
			nearest := [2]int{below, below}
			for endpoint := range nearest {
				if above-value+endpoint <= value-below {
					nearest[endpoint] = above
				}
				q.values[pBit][endpoint][value] = uint8(nearest[endpoint])
			}
			q.colorErrors[value] |= uint64((nearest[0]-value)*(nearest[0]-value)) << (32 * pBit)
		}
	}
	if m.alphaBitCount > 0 {
		// Alpha values 0 and 255 must remain exact, because blending makes any error in them visible. Their errors are
		// multiplied by errorWeight, so that selectPBit chooses the P-bit that preserves them.
		const errorWeight = 1 << 10
		q.alphaErrors = q.colorErrors
		q.alphaErrors[0] *= errorWeight
		q.alphaErrors[255] *= errorWeight
	}
	return q
}

// quantizeEndpoints rounds two RGBA8 endpoints to colours that the mode can represent. In each result byte, the top
// bits are the stored channel value followed by the P-bit.
func (q *endpointQuantizer) quantizeEndpoints(first, second uint32) (uint32, uint32) {
	firstErrors, secondErrors := q.sumErrors(first), q.sumErrors(second)
	if q.hasSharedPBit {
		firstErrors += secondErrors
		secondErrors = firstErrors
	}
	return mapChannels(first, &q.values[selectPBit(firstErrors)][0]), mapChannels(second, &q.values[selectPBit(secondErrors)][1])
}

func (q *endpointQuantizer) sumErrors(color uint32) uint64 {
	return q.colorErrors[uint8(color)] + q.colorErrors[uint8(color>>8)] + q.colorErrors[uint8(color>>16)] + q.alphaErrors[color>>24]
}

// selectPBit returns the P-bit with the smaller error, given a result of sumErrors.
func selectPBit(errors uint64) uint64 { return (errors>>32 - errors&0xffffffff) >> 63 }

func mapChannels(color uint32, table *[256]uint8) uint32 {
	return uint32(table[uint8(color)]) | uint32(table[uint8(color>>8)])<<8 | uint32(table[uint8(color>>16)])<<16 | uint32(table[color>>24])<<24
}
