package ply

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	chunkBytes     = 512 << 10
	maxRecordBytes = 16 << 20
	faceRunBytes   = 16 << 10 // the buffer size for one call of matchFaces
	// stripItemBytes is the working memory per index of a strip list: the stored and the decoded value, and a triangle.
	stripItemBytes = 48
)

// openBinaryBody splits the records into chunks. It corrects the record counts that do not match the file.
func openBinaryBody(src *source.Source, file source.File, offset int64, h *header) (body, error) {
	b := &binaryBody{src: src, file: file, isBigEndian: h.encoding == "binary_big_endian"}
	endOffset, err := b.splitElements(h.elements, offset)
	vertexIndex := slices.IndexFunc(h.elements, func(e *element) bool { return e.name == "vertex" })
	if vertexIndex < 0 {
		return b, err
	}
	maxVertexCount := math.MaxUint32
	if err == nil && !slices.ContainsFunc(h.elements, (*element).isTruncated) && b.isPadding(endOffset) {
		if b.hasValidFirstFaces(h.elements[vertexIndex].recordCount) {
			return b, nil
		}
		// The file size matches the header, but the first faces are invalid. Usually the declared vertex count is 1 too
		// high: the extra vertex consumes most of the first triangle, and the remaining byte decodes as an empty list.
		// findVertexCount therefore searches only up to the declared count.
		maxVertexCount = h.elements[vertexIndex].recordCount
	}
	lastIndex := vertexIndex // the index of the last element that has records
	if vertexCount := b.findVertexCount(h.elements[vertexIndex:], b.getElementOffset(h.elements[:vertexIndex], offset), maxVertexCount); vertexCount > 0 {
		if lastIndex++; vertexCount != h.elements[vertexIndex].declaredCount {
			for _, e := range h.elements {
				e.recordCount = e.declaredCount
			}
			h.elements[vertexIndex].recordCount = vertexCount
			endOffset, err = b.splitElements(h.elements, offset)
		}
	}
	if err != nil || slices.ContainsFunc(h.elements[lastIndex:], (*element).isTruncated) || b.isPadding(endOffset) {
		return b, err
	}
	for i, e := range h.elements {
		if e.recordCount > 0 {
			lastIndex = max(lastIndex, i)
		}
	}
	b.appendUndeclaredRecords(h.elements[lastIndex], endOffset)
	return b, nil
}

// splitElements rebuilds b.chunks from the records at offset, and returns the offset after the last record. If the file
// is truncated, it reduces the recordCount of the affected elements.
func (b *binaryBody) splitElements(elements []*element, offset int64) (endOffset int64, err error) {
	b.chunks = nil
	for _, e := range elements {
		maxCount := e.recordCount
		if e.recordCount, offset, err = b.splitRecords(e, 0, maxCount, offset); err != nil {
			return 0, err
		}
		if e.recordCount < maxCount {
			offset = b.file.Size() // the remainder is a partial record
		}
	}
	return offset, nil
}

// splitRecords appends chunks to b.chunks for the complete records of e with indices in [firstRecord, maxCount). It
// stops early at the end of the file. The returned recordCount includes the records before firstRecord.
func (b *binaryBody) splitRecords(e *element, firstRecord, maxCount int, offset int64) (recordCount int, endOffset int64, err error) {
	for recordCount = firstRecord; recordCount < maxCount; {
		chunk := recordRange{element: e, firstRecord: recordCount, offset: offset}
		if e.hasList {
			err = b.measureRange(&chunk, maxCount-recordCount)
		} else {
			chunk.recordCount = min(maxCount-recordCount, max(1, chunkBytes/e.minRecordBytes), int(b.file.Size()-offset)/e.minRecordBytes)
			chunk.byteCount = chunk.recordCount * e.minRecordBytes
		}
		if err != nil || chunk.recordCount == 0 {
			break
		}
		b.chunks, recordCount, offset = append(b.chunks, chunk), recordCount+chunk.recordCount, offset+int64(chunk.byteCount)
	}
	return recordCount, offset, err
}

// measureRange sets the record and byte counts of a chunk of variable-size records, by reading their list lengths. Both
// counts are 0 if the file ends within the first record.
func (b *binaryBody) measureRange(chunk *recordRange, maxCount int) error {
	e, remainingBytes := chunk.element, b.file.Size()-chunk.offset
	for bufferBytes := int64(chunkBytes); ; bufferBytes *= 2 {
		if bufferBytes > maxRecordBytes {
			if e.maxListLength == maxListLength {
				return fmt.Errorf("%.40s %d is larger than the limit of %d MiB", e.name, chunk.firstRecord, maxRecordBytes>>20)
			}
			if err := b.src.Reserve(bufferBytes/2, "triangle strips"); err != nil {
				return err
			}
		}
		records, err := b.loadRange(recordRange{element: e, offset: chunk.offset, byteCount: int(min(bufferBytes, remainingBytes))}, &b.buffer)
		if err != nil {
			return err
		}
		chunk.recordCount = records.skipByteLengthLists(maxCount)
		for chunk.byteCount = records.offset; chunk.recordCount < maxCount && err == nil; {
			if err = records.skipRecord(); err == nil {
				chunk.recordCount, chunk.byteCount = chunk.recordCount+1, records.offset
			}
		}
		if err != nil && err != errEndOfChunk {
			return fmt.Errorf("%.40s %d: %w", e.name, chunk.firstRecord+chunk.recordCount, err)
		}
		if chunk.recordCount > 0 || bufferBytes >= remainingBytes {
			return cmp.Or(b.reserveStrips(chunk), b.src.GetContext().Err())
		}
	}
}

// reserveStrips reserves the working memory for a chunk that may contain a list longer than maxListLength.
func (b *binaryBody) reserveStrips(chunk *recordRange) error {
	if e := chunk.element; e.maxListLength > maxListLength && chunk.byteCount > maxListLength {
		itemCount := chunk.byteCount / max(1, scalarTypes[e.valueTypes[semanticVertexIndices]].byteCount)
		return b.src.Reserve(int64(itemCount)*stripItemBytes, "triangle strips")
	}
	return nil
}

// getElementOffset returns offset plus the size in bytes of all records of precedingElements.
func (b *binaryBody) getElementOffset(precedingElements []*element, offset int64) int64 {
	for _, chunk := range b.chunks {
		if slices.Contains(precedingElements, chunk.element) {
			offset += int64(chunk.byteCount)
		}
	}
	return offset
}

// isPadding reports whether the file contains only padding from offset onwards: zero bytes, whitespace or the DOS
// end-of-file character 0x1a. It checks at most 64 KiB, and is true at the end of the file.
func (b *binaryBody) isPadding(offset int64) bool {
	data := make([]byte, min(b.file.Size()-offset, 64<<10))
	_, err := b.file.ReadAt(data, offset)
	return len(data) == 0 || err == nil && len(bytes.TrimLeft(data, "\x00\r\n \x1a")) == 0
}

// isMatchableFace reports whether matchFaces supports the records of e.
func (e *element) isMatchableFace() bool {
	return e.name == "face" && e.properties[0].semantic == semanticVertexIndices
}

// hasValidFirstFaces returns the result of matchFaces for the first face records. It returns true if there are no faces
// that matchFaces supports.
func (b *binaryBody) hasValidFirstFaces(vertexCount int) bool {
	i := slices.IndexFunc(b.chunks, func(chunk recordRange) bool { return chunk.element.isMatchableFace() })
	if i < 0 {
		return true
	}
	chunk := b.chunks[i]
	chunk.byteCount = min(chunk.byteCount, faceRunBytes)
	faces, err := b.loadRange(chunk, &b.buffer)
	return err == nil && faces.matchFaces(vertexCount)
}

// findVertexCount returns the number of vertex records between offset and the first data that matchFaces accepts. It
// returns 0 if it finds no such data within maxCount records. elements[0] is the vertex element.
func (b *binaryBody) findVertexCount(elements []*element, offset int64, maxCount int) int {
	if len(elements) < 2 || elements[0].hasList || !elements[1].isMatchableFace() {
		return 0
	}
	vertex, face := elements[0], elements[1]
	for vertexCount := 0; offset < b.file.Size() && b.src.GetContext().Err() == nil; {
		faces, err := b.loadRange(recordRange{element: face, offset: offset, byteCount: int(min(chunkBytes+faceRunBytes, b.file.Size()-offset))}, &b.buffer)
		if err != nil {
			break
		}
		start := 0
		for ; start < min(chunkBytes, len(faces.data)); start, vertexCount = start+vertex.minRecordBytes, vertexCount+1 {
			if vertexCount > maxCount {
				return 0
			}
			if faces.offset = start; vertexCount > 0 && faces.matchFaces(max(vertexCount, vertex.declaredCount)) {
				return vertexCount
			}
		}
		offset += int64(start)
	}
	return 0
}

// matchFaces reports whether the next records are plausible faces. Each must have 3 to maxPolygonVertexCount indices,
// all below vertexCount. It checks at most maxRunLength records.
func (b *binaryRecordReader) matchFaces(vertexCount int) bool {
	const maxRunLength, maxPolygonVertexCount = 8, 64
	list := b.properties[0]
	for i := range min(cmp.Or(b.declaredCount, maxRunLength), maxRunLength) {
		itemOffset := b.offset + scalarTypes[list.lengthType].byteCount
		if itemOffset > len(b.data) {
			return i > 0
		}
		length := b.decodeScalar(list.lengthType, b.offset)
		if !(length >= 3 && length <= maxPolygonVertexCount) {
			return false
		}
		if err := b.skipRecord(); err != nil {
			return i > 0 && err == errEndOfChunk
		}
		for item := range int(length) {
			if !isVertexIndex(b.decodeScalar(list.valueType, itemOffset+item*scalarTypes[list.valueType].byteCount), int64(vertexCount)) {
				return false
			}
		}
	}
	return true
}

// appendUndeclaredRecords reads the data from offset to the end of the file as additional records of e. It accepts the
// data if it consists of whole records, or if e.declaredCount is 0, the placeholder count of streaming writers.
// Otherwise, it ignores the data and adds a diagnostic.
func (b *binaryBody) appendUndeclaredRecords(e *element, offset int64) {
	chunkCount := len(b.chunks)
	recordCount, endOffset, err := b.splitRecords(e, e.recordCount, math.MaxUint32, offset)
	switch {
	case err == nil && b.isPadding(endOffset):
		e.recordCount = recordCount
	case err == nil && e.declaredCount == 0:
		e.recordCount = recordCount
		b.src.GetReport().Add(scene.InvalidData, "", "the last record is incomplete: the file may be truncated")
	default:
		b.chunks = b.chunks[:chunkCount]
		b.src.GetReport().Add(scene.Violation, "", fmt.Sprintf("ignored %d bytes after the declared records", b.file.Size()-offset))
	}
}
