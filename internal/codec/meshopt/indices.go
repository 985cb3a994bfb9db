package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	trianglesHeader   = 0xe1
	indicesHeader     = 0xd1
	trianglesTailSize = 16
	indicesTailSize   = 4
	fifoSize          = 16
)

// byteStream returns zeros past the end of data; checkEnd reports the overrun.
type byteStream struct {
	data   []byte
	offset int
}

func (s *byteStream) readByte() (b byte) {
	if s.offset < len(s.data) {
		b = s.data[s.offset]
	}
	s.offset++
	return b
}

func (s *byteStream) readVarint() (v uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := s.readByte()
		v |= uint32(b&127) << shift
		if b < 128 {
			break
		}
	}
	return v
}

func (s *byteStream) checkEnd() error {
	switch {
	case s.offset > len(s.data):
		return errTruncated
	case s.offset < len(s.data):
		return errTrailingData
	}
	return nil
}

func decodeZigzag(v uint32) uint32 { return v>>1 ^ -(v & 1) }

func writeIndex(out []byte, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
}

func decodeIndices(dst, src []byte, stride int) error {
	if src[0] != indicesHeader {
		return newHeaderError(src[0], "INDICES")
	}
	if len(src) < 1+len(dst)/stride+indicesTailSize {
		return errTruncated
	}
	s := byteStream{data: src[1 : len(src)-indicesTailSize]}
	var baselines [2]uint32
	for offset := 0; offset < len(dst); offset += stride {
		v := s.readVarint()
		baselines[v&1] += decodeZigzag(v >> 1)
		writeIndex(dst[offset:], stride, baselines[v&1])
	}
	return s.checkEnd()
}

// fifo is a ring buffer of the last fifoSize values.
type fifo[T any] struct {
	values       [fifoSize]T
	pushCount    uint
	hasUnderflow bool // set when getRecent reads an entry that was never pushed
}

func (f *fifo[T]) pushValue(v T) {
	f.values[f.pushCount%fifoSize] = v
	f.pushCount++
}

func (f *fifo[T]) getRecent(age byte) T {
	if uint(age) >= f.pushCount {
		f.hasUnderflow = true
	}
	return f.values[(f.pushCount-1-uint(age))%fifoSize]
}

type edge struct{ from, to uint32 }

type triangleStream struct {
	byteStream
	codeTable            []byte
	edges                fifo[edge]
	vertices             fifo[uint32]
	nextIndex, lastIndex uint32
}

// Vertex sources, stored in a nibble of a triangle code. The other values are indices into the vertex FIFO.
const (
	sourceNext         = 0
	sourceLastMinusOne = 13
	sourceLastPlusOne  = 14
	sourceExplicit     = 15
)

func decodeTriangles(dst, src []byte, stride int) error {
	indexCount := len(dst) / stride
	if indexCount%3 != 0 {
		return fmt.Errorf("invalid count %d for mode TRIANGLES (expected a multiple of 3)", indexCount)
	}
	if src[0] != trianglesHeader {
		return newHeaderError(src[0], "TRIANGLES")
	}
	codesEnd, tail := 1+indexCount/3, len(src)-trianglesTailSize
	if codesEnd > tail {
		return errTruncated
	}
	s := triangleStream{data: src[codesEnd:tail], codeTable: src[tail:]}
	for _, code := range src[1:codesEnd] {
		var a, b, c uint32
		if code < 0xf0 { // the high nibble is an index into the edge FIFO
			sharedEdge := s.edges.getRecent(code >> 4)
			a, b = sharedEdge.from, sharedEdge.to
			switch source := code & 15; {
			case source == sourceNext:
				c = s.nextIndex
				s.nextIndex++
				s.vertices.pushValue(c)
			case source < sourceLastMinusOne:
				c = s.vertices.getRecent(source)
			default:
				c = s.readRelativeIndex(source)
				s.vertices.pushValue(c)
			}
		} else {
			a, b, c = s.readUnconnectedTriangle(code)
			s.edges.pushValue(edge{b, a})
		}
		s.edges.pushValue(edge{c, b})
		s.edges.pushValue(edge{a, c})
		writeIndex(dst, stride, a)
		writeIndex(dst[stride:], stride, b)
		writeIndex(dst[2*stride:], stride, c)
		dst = dst[3*stride:]
	}
	if s.edges.hasUnderflow || s.vertices.hasUnderflow {
		return errors.New("a triangle references an unwritten entry of the edge or vertex FIFO")
	}
	return s.checkEnd()
}

func (s *triangleStream) readRelativeIndex(source byte) uint32 {
	switch source {
	case sourceLastMinusOne:
		s.lastIndex--
	case sourceLastPlusOne:
		s.lastIndex++
	default:
		s.lastIndex += decodeZigzag(s.readVarint())
	}
	return s.lastIndex
}

// readUnconnectedTriangle reads a triangle that has no edge in the edge FIFO.
func (s *triangleStream) readUnconnectedTriangle(code byte) (a, b, c uint32) {
	packedSources := s.codeTable[code&15]
	if code >= 0xfe { // the sources are in the data stream, not in the code table
		if packedSources = s.readByte(); packedSources == 0 {
			s.nextIndex = 0
		}
	}
	sources := [3]byte{sourceNext, packedSources >> 4, packedSources & 15}
	if code == 0xff {
		sources[0] = sourceExplicit
	}
	var indices [3]uint32
	for i, source := range sources {
		switch source {
		case sourceNext:
			indices[i] = s.nextIndex
			s.nextIndex++
		case sourceExplicit:
			indices[i] = s.readRelativeIndex(source)
		default:
			indices[i] = s.vertices.getRecent(source - 1)
		}
	}
	for i, source := range sources {
		if source == sourceNext || source == sourceExplicit {
			s.vertices.pushValue(indices[i])
		}
	}
	return indices[0], indices[1], indices[2]
}
