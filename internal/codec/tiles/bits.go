package tiles

import "encoding/binary"

// Bits contains the unread bits of a 16-byte block, least significant first.
type Bits struct{ Low, High uint64 }

// LoadBits returns the first 16 bytes of block.
func LoadBits(block []byte) Bits {
	return Bits{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
}

// SkipBits discards bitCount bits, at most 63.
func (b Bits) SkipBits(bitCount uint) Bits {
	return Bits{b.Low>>(bitCount&63) | b.High<<1<<(^bitCount&63), b.High >> (bitCount & 63)}
}

// ReadBits returns the next bitCount bits, at most 63, and the bits after them.
func (b Bits) ReadBits(bitCount uint) (uint, Bits) {
	return uint(b.Low) & (1<<(bitCount&63) - 1), b.SkipBits(bitCount)
}

// PrependBits shifts b left by bitCount, at most 63, and sets the vacated bits to value, which must fit in them.
func (b Bits) PrependBits(value uint64, bitCount uint) Bits {
	return Bits{b.Low<<(bitCount&63) | value, b.High<<(bitCount&63) | b.Low>>1>>(^bitCount&63)}
}

// InsertZeroBit inserts a 0 bit into value at bitIndex, and shifts the bits at bitIndex and above left by one. Callers
// use it to restore the implicit most significant bit of an anchor pixel's index.
func InsertZeroBit(value uint64, bitIndex uint) uint64 {
	return value + value&(^uint64(0)<<(bitIndex&63))
}

// ReplicateBits expands a value of bitCount bits, from 1 to 8, to 8 bits by bit replication.
func ReplicateBits(value int, bitCount uint) uint8 {
	expanded := value << (8 - bitCount)
	for filledBitCount := bitCount; filledBitCount < 8; filledBitCount *= 2 {
		expanded |= expanded >> filledBitCount
	}
	return uint8(expanded)
}
