// Package png decodes and encodes PNG files with libdeflate.
package png

import (
	"bytes"
	"errors"
	"fmt"
	stdpng "image/png"

	"orbitviewer/internal/codec/pixels"
)

// ReadSize returns the image size from the header. It returns pixels.ErrTruncated if the IDAT data is too short for
// that size.
func ReadSize(data []byte) (width, height int, err error) {
	h, _, err := readChunks(data)
	return h.width, h.height, err
}

func readChunks(data []byte) (h header, c chunkData, err error) {
	if h, err = readHeader(data); err != nil {
		return h, c, err
	}
	if c = readChunkData(data); h.getRowSize()*h.height > c.streamSize*maxCompressionRatio {
		err = pixels.ErrTruncated
	}
	return h, c, err
}

// Decode writes the image to rgba, which it also uses as scratch memory.
func Decode(data, rgba []byte) error {
	h, c, err := readChunks(data)
	if err != nil {
		return err
	}
	if err := pixels.CheckBuffer(rgba, h.width, h.height); err != nil {
		return err
	}
	if h.colorType == colorIndexed && len(c.palette) < 3 {
		return errors.New("PLTE chunk is missing for an indexed image")
	}
	hasColorKey := c.transparency != nil && (h.colorType == colorGray || h.colorType == colorRGB)
	if h.isInterlaced || hasColorKey {
		img, err := stdpng.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return pixels.CopyImage(rgba, img)
	}

	// If the filtered rows fit in rgba, they are stored at the end of rgba. Output rows are written from the start, and
	// never overwrite an unread filtered row. The rest of rgba is scratch memory for the concatenated IDAT data.
	var filtered, scratch []byte
	if size := (h.getRowSize() + 1) * h.height; size <= len(rgba) {
		scratch, filtered = rgba[:len(rgba)-size], rgba[len(rgba)-size:]
	} else {
		scratch, filtered = rgba, allocateCBuffer(size)
		defer freeCBuffer(filtered)
	}
	stream := c.lastIDAT
	if len(stream) < c.streamSize {
		if len(scratch) < c.streamSize {
			scratch = allocateCBuffer(c.streamSize)
			defer freeCBuffer(scratch)
		}
		stream = concatIDATChunks(scratch[:0], data)
	}
	if err := decompressZlib(filtered, stream); err != nil {
		return err
	}
	return decodeRows(rgba, filtered, h, c)
}

func decodeRows(rgba, filtered []byte, h header, c chunkData) error {
	rowSize, outRowSize := h.getRowSize(), h.width*4
	isRGB8OrRGBA8 := h.bitDepth == 8 && h.getChannelCount() >= 3
	pixelSize := max(1, h.getChannelCount()*h.bitDepth/8)
	palette := makePalette(h, c)
	// One byte of padding allows the last three-byte pixel to be loaded as a uint32.
	row := make([]byte, rowSize, rowSize+1)
	priorRow := make([]byte, max(rowSize, outRowSize))
	for y := range h.height {
		filter := filtered[y*(rowSize+1)]
		if filter > filterPaeth {
			return fmt.Errorf("row %d: unknown filter type %d", y, filter)
		}
		copy(row, filtered[y*(rowSize+1)+1:])
		out := rgba[y*outRowSize:][:outRowSize]
		if isRGB8OrRGBA8 {
			unfilterPixels(filter, castToPixels(out), row[:rowSize+1], castToPixels(priorRow), pixelSize)
			priorRow = out
		} else {
			unfilterBytes(filter, row, priorRow[:rowSize], pixelSize)
			expandRow(out, row, h, &palette)
			row, priorRow = priorRow[:rowSize], row
		}
	}
	return nil
}
