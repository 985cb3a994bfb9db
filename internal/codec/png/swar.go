package png

import (
	"encoding/binary"
	"unsafe"
)

// pixel is an RGBA8 value that is processed as one uint32 (SIMD within a register).
type pixel [4]byte

func (p *pixel) loadWord() uint32   { return binary.LittleEndian.Uint32(p[:]) }
func (p *pixel) storeWord(v uint32) { binary.LittleEndian.PutUint32(p[:], v) }

func castToPixels(rgba []byte) []pixel { return unsafe.Slice((*pixel)(toPointer(rgba)), len(rgba)/4) }

// pixelRow is a row of three- or four-byte pixels. newPixelRow checks the bounds once, and getPixel does not check
// them.
type pixelRow struct {
	base      unsafe.Pointer
	pixelSize int
}

// newPixelRow returns a pixelRow that aliases row. Each pixel is accessed as a uint32, so row needs one byte of
// trailing padding if pixelSize is 3.
func newPixelRow(row []byte, pixelSize, pixelCount int) pixelRow {
	_ = row[(pixelCount-1)*pixelSize+3]
	return pixelRow{toPointer(row), pixelSize}
}

func (s pixelRow) getPixel(x int) *pixel { return (*pixel)(unsafe.Add(s.base, x*s.pixelSize)) }

const lowBits, highBits = 0x7f7f7f7f, 0x80808080

// addBytes adds four byte lanes modulo 256, without carries between lanes.
func addBytes(a, b uint32) uint32 { return (a&lowBits + b&lowBits) ^ (a^b)&highBits }

func subtractBytes(a, b uint32) uint32 { return ((a | highBits) - b&lowBits) ^ ^(a^b)&highBits }

// unpackLanes moves each byte to a 16-bit lane. packLanes is its inverse.
func unpackLanes(v uint32) uint64   { return (uint64(v) | uint64(v)<<24) & 0x00ff00ff00ff00ff }
func packLanes(lanes uint64) uint32 { return uint32(lanes | lanes>>24) }

// compareLanesGreaterEqual sets the low 15 bits of each lane in which a >= b.
func compareLanesGreaterEqual(a, b uint64) uint64 {
	const signBits = 0x8000800080008000
	resultBits := ((a | signBits) - b) & signBits
	return resultBits - resultBits>>15
}
