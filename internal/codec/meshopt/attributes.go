package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	attributesHeader     = 0xa0 // the header byte is this value plus the version, 0 or 1
	maxStride            = 256
	maxBlockElementCount = 256
	maxBlockSize         = 8192
	deltasPerGroup       = 16
	maxEncodedGroupSize  = 24
)

// Control modes of version 1. A control mode selects the encoding of one plane of a block. controlNarrow and
// controlWide select a row of version1Widths.
const (
	controlNarrow = iota
	controlWide
	controlZero
	controlLiteral
)

// Channel modes of version 1. A channel is four consecutive bytes of an element, and its mode selects the type of its
// deltas.
const (
	byteDeltas = 0
	wordDeltas = 1
	xorDeltas  = 2 // the high four bits of the mode byte are a bit rotation count
)

// groupWidths maps the two-bit header of a group to its bits per delta.
type groupWidths [4]uint8

var (
	version0Widths = groupWidths{0, 2, 4, 8}
	version1Widths = [...]groupWidths{controlNarrow: {0, 1, 2, 4}, controlWide: {1, 2, 4, 8}}
)

// plane stores the deltas of one byte offset within the element, for all elements of a block.
type plane [maxBlockElementCount]byte

// attributeStream reads deltas from src[offset:end]. At least maxEncodedGroupSize bytes follow end, so a group that
// starts before end can be read without further bounds checks.
type attributeStream struct {
	src         []byte
	offset, end int
}

func decodeAttributes(dst, src []byte, stride int, filter filterFunc) error {
	if stride%4 != 0 || stride > maxStride {
		return fmt.Errorf("invalid byteStride %d for mode ATTRIBUTES (expected a multiple of 4 up to %d)", stride, maxStride)
	}
	if src[0]&^1 != attributesHeader {
		return newHeaderError(src[0], "ATTRIBUTES")
	}
	version, channelCount := int(src[0]&1), stride/4
	controlSize := version * channelCount
	tailSize := stride + controlSize
	minTailSize := [...]int{32, 24}[version] // the encoder pads the tail to this size
	s := attributeStream{src: src, offset: 1, end: len(src) - max(tailSize, minTailSize)}
	if s.end < s.offset {
		return errTruncated
	}
	var modes [maxStride / 4]byte
	copy(modes[:], src[len(src)-controlSize:])
	for _, mode := range modes[:channelCount] {
		if mode > wordDeltas && mode&15 != xorDeltas {
			return fmt.Errorf("unknown channel mode %#02x", mode)
		}
	}
	var previous [maxStride / 4]uint32
	for c := range channelCount {
		previous[c] = binary.LittleEndian.Uint32(src[len(src)-tailSize+4*c:])
	}

	var planes [4]plane
	for len(dst) > 0 {
		elementCount := min(len(dst)/stride, maxBlockSize/stride&^(deltasPerGroup-1), maxBlockElementCount)
		block := dst[:elementCount*stride]
		controls, ok := s.readBytes(controlSize)
		for c := 0; ok && c < channelCount; c++ {
			for i := 0; ok && i < len(planes); i++ {
				if version == 0 {
					ok = s.readGroups(&planes[i], elementCount, version0Widths)
				} else {
					ok = s.readPlane(&planes[i], elementCount, controls[c]>>(2*i)&3)
				}
			}
			previous[c] = accumulateDeltas(block[4*c:], stride, elementCount, &planes, modes[c], previous[c])
		}
		if !ok {
			return errTruncated
		}
		if filter != nil {
			filter(block)
		}
		dst = dst[len(block):]
	}
	if s.offset != s.end {
		return errTrailingData
	}
	return nil
}

func (s *attributeStream) readBytes(byteCount int) ([]byte, bool) {
	if byteCount > s.end-s.offset {
		return nil, false
	}
	s.offset += byteCount
	return s.src[s.offset-byteCount : s.offset], true
}

func (s *attributeStream) readPlane(out *plane, elementCount int, control byte) bool {
	switch control {
	case controlZero:
		*out = plane{}
		return true
	case controlLiteral:
		literal, ok := s.readBytes(elementCount)
		copy(out[:], literal)
		return ok
	}
	return s.readGroups(out, elementCount, version1Widths[control])
}

func (s *attributeStream) readGroups(out *plane, elementCount int, widths groupWidths) bool {
	groupCount := (elementCount + deltasPerGroup - 1) / deltasPerGroup
	headers, ok := s.readBytes((groupCount + 3) / 4)
	for g := 0; ok && g < groupCount; g++ {
		width := widths[headers[g>>2]>>(g&3*2)&3]
		s.offset += readGroup((*[deltasPerGroup]byte)(out[g*deltasPerGroup:]), (*[maxEncodedGroupSize]byte)(s.src[s.offset:]), width)
		ok = s.offset <= s.end
	}
	return ok
}

const byteOnes = 0x0101010101010101

// readGroup unpacks 16 deltas, eight at a time, and returns the number of bytes consumed.
func readGroup(out *[deltasPerGroup]byte, in *[maxEncodedGroupSize]byte, width uint8) int {
	var first, second uint64
	switch width {
	case 0:
		*out = [deltasPerGroup]byte{}
		return 0
	case 1:
		first, second = unpack1BitDeltas(in[0]), unpack1BitDeltas(in[1])
	case 2:
		first, second = unpack2BitDeltas(binary.LittleEndian.Uint16(in[:])), unpack2BitDeltas(binary.LittleEndian.Uint16(in[2:]))
	case 4:
		first, second = unpack4BitDeltas(binary.LittleEndian.Uint32(in[:])), unpack4BitDeltas(binary.LittleEndian.Uint32(in[4:]))
	default:
		*out = [deltasPerGroup]byte(in[:])
		return deltasPerGroup
	}
	binary.LittleEndian.PutUint64(out[:], first)
	binary.LittleEndian.PutUint64(out[8:], second)

	// A delta with all bits set is a sentinel: the actual delta follows the group as a literal byte. Adding 1 to a
	// sentinel byte sets the bit 1<<width. The multiplication by gatherMultiplier collects that bit from each byte, so
	// bit i of escapes is set if delta i is a sentinel.
	const gatherMultiplier = 0x0102040810204080
	escapes := (first+byteOnes)>>(width&7)&byteOnes*gatherMultiplier>>56 | (second+byteOnes)>>(width&7)&byteOnes*gatherMultiplier>>56<<8
	byteCount := 2 * int(width)
	for ; escapes != 0; escapes &= escapes - 1 {
		out[bits.TrailingZeros64(escapes)&15] = in[byteCount]
		byteCount++
	}
	return byteCount
}

// unpack1BitDeltas expands each bit to a byte, least significant bit first.
func unpack1BitDeltas(packed byte) uint64 {
	return (uint64(packed)*byteOnes&0x8040201008040201 + 0x7f*byteOnes) >> 7 & byteOnes
}

// unpack2BitDeltas expands each two-bit field to a byte, most significant field of each input byte first.
func unpack2BitDeltas(packed uint16) uint64 {
	v := uint64(packed)
	v = (v | v<<24) & 0x000000ff000000ff
	return (v>>6 | v<<4 | v<<14 | v<<24) & (3 * byteOnes)
}

// unpack4BitDeltas expands each nibble to a byte, high nibble of each input byte first.
func unpack4BitDeltas(packed uint32) uint64 {
	v := uint64(packed)
	v = (v | v<<16) & 0x0000ffff0000ffff
	v = (v | v<<8) & 0x00ff00ff00ff00ff
	return (v>>4 | v<<8) & (15 * byteOnes)
}

// accumulateDeltas applies one channel's deltas to value in order, writes each result to out and returns the last.
func accumulateDeltas(out []byte, stride, elementCount int, planes *[4]plane, mode byte, value uint32) uint32 {
	p0, p1, p2, p3 := planes[0][:elementCount], planes[1][:elementCount], planes[2][:elementCount], planes[3][:elementCount]
	loadDelta := func(i int) uint32 {
		return uint32(p0[i]) | uint32(p1[i])<<8 | uint32(p2[i])<<16 | uint32(p3[i])<<24
	}
	if mode&15 == xorDeltas {
		for i, offset := 0, 0; i < elementCount; i, offset = i+1, offset+stride {
			value ^= bits.RotateLeft32(loadDelta(i), -int(mode>>4))
			binary.LittleEndian.PutUint32(out[offset:offset+4:offset+4], value)
		}
		return value
	}
	// Zigzag-decode and add in four 8-bit or two 16-bit lanes, without carries between lanes.
	var laneOnes, lowBitsMask, laneMask uint32 = 0x01010101, 0x7f7f7f7f, 0xff
	if mode == wordDeltas {
		laneOnes, lowBitsMask, laneMask = 0x00010001, 0x7fff7fff, 0xffff
	}
	for i, offset := 0, 0; i < elementCount; i, offset = i+1, offset+stride {
		d := loadDelta(i)
		d = d>>1&lowBitsMask ^ d&laneOnes*laneMask
		value = (value&lowBitsMask + d&lowBitsMask) ^ (value^d)&^lowBitsMask
		binary.LittleEndian.PutUint32(out[offset:offset+4:offset+4], value)
	}
	return value
}
