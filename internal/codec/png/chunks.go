package png

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"

	"orbitviewer/internal/codec/pixels"
)

// Signature begins every PNG file.
const Signature = "\x89PNG\r\n\x1a\n"

// The colour types of IHDR.
const (
	colorGray      = 0
	colorRGB       = 2
	colorIndexed   = 3
	colorGrayAlpha = 4
	colorRGBA      = 6
)

var colorTypes = [...]struct {
	channelCount int
	bitDepths    []int
}{
	colorGray:      {1, []int{1, 2, 4, 8, 16}},
	colorRGB:       {3, []int{8, 16}},
	colorIndexed:   {1, []int{1, 2, 4, 8}},
	colorGrayAlpha: {2, []int{8, 16}},
	colorRGBA:      {4, []int{8, 16}},
}

// maxCompressionRatio is the maximum number of output bytes per byte of a deflate stream.
const maxCompressionRatio = 1032

type header struct {
	width, height int
	bitDepth      int
	colorType     int
	isInterlaced  bool
}

func (h header) getChannelCount() int { return colorTypes[h.colorType].channelCount }
func (h header) getRowSize() int      { return (h.width*h.getChannelCount()*h.bitDepth + 7) / 8 }

func readHeader(data []byte) (header, error) {
	const ihdrBodySize = 13
	const headerPrefix = Signature + "\x00\x00\x00\x0dIHDR"
	if len(data) < len(headerPrefix)+ihdrBodySize {
		return header{}, pixels.ErrTruncated
	}
	fields, ok := bytes.CutPrefix(data, []byte(headerPrefix))
	if !ok {
		return header{}, errors.New("the file does not begin with an IHDR chunk")
	}
	h := header{
		width:        int(binary.BigEndian.Uint32(fields)),
		height:       int(binary.BigEndian.Uint32(fields[4:])),
		bitDepth:     int(fields[8]),
		colorType:    int(fields[9]),
		isInterlaced: fields[12] != 0,
	}
	if h.colorType >= len(colorTypes) || !slices.Contains(colorTypes[h.colorType].bitDepths, h.bitDepth) {
		return h, fmt.Errorf("invalid IHDR: colour type %d with bit depth %d", h.colorType, h.bitDepth)
	}
	if fields[10] != 0 || fields[11] != 0 {
		return h, fmt.Errorf("invalid IHDR: compression method %d, filter method %d (expected 0)", fields[10], fields[11])
	}
	return h, pixels.CheckSize(h.width, h.height)
}

// iterateChunks yields the type and body of each complete chunk before IEND. CRCs are not verified: the zlib stream has
// its own Adler-32 checksum.
func iterateChunks(data []byte) iter.Seq2[[4]byte, []byte] {
	return func(yield func([4]byte, []byte) bool) {
		for rest := data[len(Signature):]; len(rest) >= 8; {
			end := 8 + int(binary.BigEndian.Uint32(rest))
			name := [4]byte(rest[4:])
			if end > len(rest) || string(name[:]) == "IEND" || !yield(name, rest[8:end]) {
				return
			}
			rest = rest[min(end+4, len(rest)):]
		}
	}
}

// chunkData contains the bodies of the PLTE, tRNS and last IDAT chunks.
type chunkData struct {
	palette, transparency []byte
	lastIDAT              []byte // the whole zlib stream if the file has only one IDAT chunk
	streamSize            int    // total bytes in all IDAT chunks
}

func readChunkData(data []byte) (c chunkData) {
	for name, body := range iterateChunks(data) {
		switch string(name[:]) {
		case "PLTE":
			c.palette = body
		case "tRNS":
			c.transparency = body
		case "IDAT":
			c.lastIDAT = body
			c.streamSize += len(body)
		}
	}
	return c
}

// concatIDATChunks appends the body of each IDAT chunk to dst.
func concatIDATChunks(dst, data []byte) []byte {
	for name, body := range iterateChunks(data) {
		if string(name[:]) == "IDAT" {
			dst = append(dst, body...)
		}
	}
	return dst
}
