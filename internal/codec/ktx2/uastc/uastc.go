// Package uastc decodes UASTC blocks and transcodes them to BC7, as the Khronos Data Format Specification defines them.
package uastc

import (
	"errors"
	"sync/atomic"

	"orbitviewer/internal/codec/tiles"
)

// BlockSize is the byte count of an encoded 4x4 block.
const BlockSize = 16

// errorColor is the magenta that the specification requires for an invalid block.
const errorColor = 0xffff00ff

// ErrInvalidBlocks reports blocks with a reserved mode or pattern. Decode fills them with the error colour.
var ErrInvalidBlocks = errors.New("some UASTC blocks are invalid")

// Format contains the decoding parameters from the data format descriptor.
type Format struct {
	IsSRGB   bool // selects the sRGB endpoint expansion
	IsOpaque bool // forces alpha to 255
}

// Decode writes the image to rgba. blocks must cover width×height pixels.
func Decode(rgba []byte, width, height int, blocks []byte, format Format) error {
	d := decoder{modes: getModeTable(), replicationMask: 0xff * laneOnes}
	if format.IsSRGB {
		d.replicationMask, d.srgbBias = 0, 32*laneOnes
	}
	if format.IsOpaque {
		d.alphaMask = tiles.AlphaMask
	}
	var hasInvalidBlock atomic.Bool
	tiles.DecodeRows(rgba, width, height, func(row int, out []tiles.Block) {
		in := blocks[row*len(out)*BlockSize:]
		for i := range out {
			if !d.decodeBlock(&out[i], tiles.LoadBits(in[i*BlockSize:][:BlockSize])) {
				out[i].Fill(errorColor)
				hasInvalidBlock.Store(true)
			}
		}
	})
	if hasInvalidBlock.Load() {
		return ErrInvalidBlocks
	}
	return nil
}

// laneOnes has the value 1 in each 16-bit lane. A colour is processed as four such lanes, in the order red, blue,
// green, alpha. This order lets packLanes produce an RGBA8 pixel with one shift.
const laneOnes = 0x0001000100010001

var laneShifts = [4]uint{0, 32, 16, 48}

func packLanes(lanes uint64) uint32 { return uint32(lanes | lanes>>24) }

// endpointPair stores the endpoints of a subset as scaledStart = 64*first and delta = second - first. Negative lanes of
// delta borrow from the next lane; the borrows cancel in interpolateLanes.
type endpointPair struct{ scaledStart, delta uint64 }

func (p endpointPair) interpolateLanes(weight uint8) uint64 {
	return p.scaledStart + p.delta*uint64(weight)
}

type decoder struct {
	modes *modeTable
	// The specification expands endpoints to 16 bits before interpolation. The low byte is a copy of the high byte, or
	// 0x80 for sRGB. packPixel instead interpolates the 8-bit endpoints, and uses these two fields to add the
	// contribution of the low byte.
	replicationMask, srgbBias uint64
	alphaMask                 uint32
}

func (d *decoder) packPixel(interpolated uint64) uint32 {
	lanes := (interpolated + (interpolated+32*laneOnes)>>8&d.replicationMask + d.srgbBias) >> 6 & (0xff * laneOnes)
	return packLanes(lanes) | d.alphaMask
}

func (d *decoder) decodeBlock(out *tiles.Block, b tiles.Bits) (isValid bool) {
	if b.Low%(1<<solidCodeBitCount) == solidCode {
		out.Fill(uint32(b.Low>>solidCodeBitCount) | d.alphaMask)
		return true
	}
	m := d.modes[b.Low%uint64(len(d.modes))]
	if m == nil {
		return false
	}
	patternIndex, b := b.SkipBits(m.codeBitCount + m.hintBitCount).ReadBits(m.patternBitCount)
	if patternIndex >= uint(len(m.patterns)) {
		return false
	}
	secondPlaneChannel, b := m.readSecondPlaneChannel(b)
	var endpointPairs [4]endpointPair
	b = m.readEndpoints(&endpointPairs, b)
	if m.isDualPlane {
		d.interpolateDualPlane(out, m, endpointPairs[0], b.Low, 0xffff<<laneShifts[secondPlaneChannel])
	} else {
		d.interpolateSubsets(out, m, &endpointPairs, &m.patterns[patternIndex], b)
	}
	return true
}

// readSecondPlaneChannel returns the channel that uses the second weight plane of a dual-plane block.
func (m *mode) readSecondPlaneChannel(b tiles.Bits) (uint, tiles.Bits) {
	if m.isDualPlane && m.channelCount != channelsLA {
		return b.ReadBits(2)
	}
	return 3, b
}

// readEndpointValues reads the unquantised values, ordered by subset, channel and endpoint.
func (m *mode) readEndpointValues(values *[32]uint8, b tiles.Bits) tiles.Bits {
	var field, digitIndex uint
	for _, group := range m.digitGroups {
		field, b = b.ReadBits(group.bitCount)
		*(*[5]uint8)(values[digitIndex:]) = m.digits[uint8(field)]
		digitIndex += group.digitCount
	}
	for i := range 2 * m.channelCount * m.subsetCount {
		field, b = b.ReadBits(m.endpointBitCount)
		values[i] = m.endpoints[values[i]<<(m.endpointBitCount&7)|uint8(field)]
	}
	return b
}

func (m *mode) readEndpoints(endpointPairs *[4]endpointPair, b tiles.Bits) tiles.Bits {
	var values [32]uint8
	b = m.readEndpointValues(&values, b)
	for s := range m.subsetCount {
		subsetValues := values[2*m.channelCount*s:]
		first, second := m.gatherEndpoint((*[7]uint8)(subsetValues)), m.gatherEndpoint((*[7]uint8)(subsetValues[1:]))
		endpointPairs[s] = endpointPair{first * 64, second - first}
	}
	return b
}

// gatherEndpoint returns one endpoint as colour lanes. Its channels are the even-indexed elements of values.
func (m *mode) gatherEndpoint(values *[7]uint8) uint64 {
	alpha := uint64(255)
	switch m.channelCount {
	case channelsLA:
		return uint64(values[0])*(laneOnes>>16) | uint64(values[2])<<48
	case channelsRGBA:
		alpha = uint64(values[6])
	}
	return uint64(values[0]) | uint64(values[4])<<16 | uint64(values[2])<<32 | alpha<<48
}

func (d *decoder) interpolateSubsets(out *tiles.Block, m *mode, endpointPairs *[4]endpointPair, p *pattern, b tiles.Bits) {
	for i := range out {
		var weight uint
		weight, b = b.ReadBits(m.weightBitCount - uint(p.anchors[i]))
		out[i] = d.packPixel(endpointPairs[p.subsets[i]&3].interpolateLanes(m.weights[weight&31]))
	}
}

// interpolateDualPlane decodes the pixels of a dual-plane block. The lane in secondPlaneMask uses the second weight
// plane, and the other lanes use the first. The weights of the two planes are interleaved.
func (d *decoder) interpolateDualPlane(out *tiles.Block, m *mode, endpoints endpointPair, weights, secondPlaneMask uint64) {
	bitCount := (m.weightBitCount - 1) & 7
	for i := range out {
		mask := uint64(1<<bitCount-1) & 31
		out[i] = d.packPixel(endpoints.interpolateLanes(m.weights[weights&mask])&^secondPlaneMask | endpoints.interpolateLanes(m.weights[weights>>bitCount&mask])&secondPlaneMask)
		weights >>= 2 * bitCount
		bitCount = m.weightBitCount & 7
	}
}
