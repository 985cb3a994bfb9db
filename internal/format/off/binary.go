package off

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"orbitviewer/internal/format/text"
)

const wordBytes = 4

// openBinaryBody reads the counts into h, and returns the body. The body has a single segment, because face records
// have variable length and so cannot be located without parsing.
func openBinaryBody(document *text.Document, h *header) (body, error) {
	byteCount := document.File.Size() - document.Start
	openReader := func(h *header, order binary.ByteOrder) (*binaryReader, error) {
		b := &binaryReader{h, bufio.NewReaderSize(io.NewSectionReader(document.File, document.Start, byteCount), 64<<10), order}
		return b, b.readCounts()
	}
	// Geomview specifies big-endian words, but the PMP and OpenMesh libraries write little-endian words. For each byte
	// order, the loop estimates the file size from the counts, assuming 4 words per face. It selects the order with the
	// smaller error.
	var order binary.ByteOrder
	keywordHeader, minSizeError := *h, math.Inf(1)
	for _, candidateOrder := range []binary.ByteOrder{binary.BigEndian, binary.LittleEndian} {
		candidate := keywordHeader
		if _, err := openReader(&candidate, candidateOrder); err == io.EOF {
			return body{}, errors.New("the file is truncated within the header")
		} else if err != nil {
			return body{}, err
		}
		wordCount := float64(candidate.vertexCount)*float64(candidate.getDeclaredValueCount()) + 4*float64(candidate.faceCount)
		if sizeError := math.Abs(wordCount*wordBytes - float64(byteCount)); sizeError < minSizeError {
			*h, order, minSizeError = candidate, candidateOrder, sizeError
		}
	}
	return body{[]int{0, h.vertexCount + h.faceCount}, func(int, *text.Scanner) (recordReader, error) {
		return openReader(new(keywordHeader), order)
	}}, h.validateCounts()
}

type binaryReader struct {
	*header
	input *bufio.Reader
	order binary.ByteOrder
}

func (b *binaryReader) readWord() (uint32, error) {
	data, err := b.input.Peek(wordBytes)
	if err != nil {
		return 0, err
	}
	_, err = b.input.Discard(wordBytes)
	return b.order.Uint32(data), err
}

func (b *binaryReader) readCounts() error {
	counts := []*int{&b.dimension, &b.vertexCount, &b.faceCount, &b.edgeCount}
	if b.dimension != 0 {
		counts = counts[1:]
	}
	for _, count := range counts {
		word, err := b.readWord()
		if err != nil {
			return err
		}
		*count = int(word)
	}
	return nil
}

func (b *binaryReader) readFloats(values []float64) error {
	for i := range values {
		word, err := b.readWord()
		if err != nil {
			return err
		}
		values[i] = float64(math.Float32frombits(word))
	}
	return nil
}

func (b *binaryReader) readVertex(buffer []float64) ([]float64, error) {
	values := buffer[:b.getDeclaredValueCount()]
	return values, b.readFloats(values)
}

func (b *binaryReader) readFace(destination *face) error {
	word, err := b.readWord()
	if err == nil {
		err = destination.resizeIndices(float64(word))
	}
	for i := 0; err == nil && i < len(destination.indices); i++ {
		word, err = b.readWord()
		destination.indices[i] = float64(word)
	}
	// The programs that write little-endian files omit the colour.
	if destination.channelCount, destination.isFloat = 0, true; err != nil || b.order == binary.LittleEndian {
		return err
	}
	if word, err = b.readWord(); err != nil {
		return err
	}
	if word > maxChannelCount {
		return fmt.Errorf("colour component count %d exceeds %d", word, maxChannelCount)
	}
	destination.channelCount = int(word)
	return b.readFloats(destination.channels[:word])
}
