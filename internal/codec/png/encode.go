package png

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

const maxChunkSize = 1<<31 - 1

// Encode writes rgba (straight alpha, top row first) as a PNG file, favouring speed over size.
func Encode(w io.Writer, rgba []byte, width, height int, includeAlpha bool) error {
	// pixels.MaxDimension applies only to decoding; an exported image may be larger.
	if width < 1 || height < 1 || len(rgba) != width*height*4 {
		return fmt.Errorf("buffer size %d does not match image size %dx%d", len(rgba), width, height)
	}
	h := header{width: width, height: height, bitDepth: 8, colorType: colorRGB}
	if includeAlpha {
		h.colorType = colorRGBA
	}
	stride := h.getRowSize() + 1
	// One byte of padding allows the last three-byte pixel to be stored as a uint32.
	filtered := allocateCBuffer(stride*height + 1)
	defer freeCBuffer(filtered)
	priorRow := make([]pixel, width)
	for y := range height {
		row := castToPixels(rgba)[y*width:][:width]
		filtered[y*stride] = filterUp
		subtractRow(newPixelRow(filtered[y*stride+1:], h.getChannelCount(), width), row, priorRow)
		priorRow = row
	}
	stream, err := compressZlib(filtered[:stride*height])
	if err != nil {
		return err
	}
	file := appendChunk([]byte(Signature), "IHDR", h.encodeIHDR())
	for body := range slices.Chunk(stream, maxChunkSize) {
		file = appendChunk(file, "IDAT", body)
	}
	_, err = w.Write(appendChunk(file, "IEND", nil))
	return err
}

func subtractRow(out pixelRow, row, priorRow []pixel) {
	priorRow = priorRow[:len(row)]
	for x := range row {
		out.getPixel(x).storeWord(subtractBytes(row[x].loadWord(), priorRow[x].loadWord()))
	}
}

// encodeIHDR returns the IHDR chunk body of a non-interlaced image.
func (h header) encodeIHDR() []byte {
	body := binary.BigEndian.AppendUint32(nil, uint32(h.width))
	body = binary.BigEndian.AppendUint32(body, uint32(h.height))
	return append(body, byte(h.bitDepth), byte(h.colorType), 0, 0, 0)
}

func appendChunk(file []byte, name string, body []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	start := len(file)
	file = append(append(file, name...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
