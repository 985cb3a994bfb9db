package off

import (
	"fmt"
	"io"
	"slices"

	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// seekRecord skips empty lines and comments, and reports whether a token follows.
func seekRecord(scanner *text.Scanner) bool {
	for scanner.IsAtLineEnd() && scanner.HasLine() {
		scanner.SkipLine()
	}
	return scanner.HasLine()
}

// openTextBody returns the body of a text file. If the file has one record per line, each chunk of document is a
// segment. Otherwise the whole text is one segment, in which records may span lines.
func openTextBody(document *text.Document, h *header, report *scene.Report) (body, error) {
	chunkCount, err := document.Split()
	if err != nil {
		return body{}, err
	}
	lineStarts, firstLineValueCounts := make([]int, chunkCount+1), make([]int, chunkCount)
	err = text.Scan(document, func(chunkIndex int, scanner *text.Scanner, _ *struct{}) error {
		seekRecord(scanner)
		for firstLine := *scanner; !firstLine.IsAtLineEnd(); firstLine.ReadToken() {
			firstLineValueCounts[chunkIndex]++
		}
		lineCount := 0
		for ; seekRecord(scanner); scanner.SkipLine() {
			lineCount++
		}
		lineStarts[chunkIndex+1] = lineCount
		return nil
	})
	for chunkIndex := range chunkCount {
		lineStarts[chunkIndex+1] += lineStarts[chunkIndex]
	}
	recordCount := h.vertexCount + h.faceCount
	surplusCount := lineStarts[chunkCount] - recordCount
	if surplusCount == 0 || surplusCount == h.edgeCount { // some programs list the edges after the faces
		return body{lineStarts, func(chunkIndex int, scanner *text.Scanner) (recordReader, error) {
			return &textReader{header: h, scanner: scanner, hasVertexPerLine: true}, document.LoadChunk(scanner, chunkIndex)
		}}, err
	}
	hasVertexPerLine := false
	if i := slices.IndexFunc(firstLineValueCounts, func(count int) bool { return count > 0 }); i >= 0 {
		hasVertexPerLine = uint(firstLineValueCounts[i]-h.getMinValueCount()) <= maxChannelCount
	}
	return body{[]int{0, recordCount}, func(_ int, scanner *text.Scanner) (recordReader, error) {
		t := &textReader{header: h, scanner: scanner, hasVertexPerLine: hasVertexPerLine, document: document, chunkCount: chunkCount, report: report}
		return t, t.loadNextChunk()
	}}, err
}

type textReader struct {
	*header
	scanner          *text.Scanner
	hasVertexPerLine bool

	// The following fields are set only if the whole text is one segment.
	document                   *text.Document
	nextChunkIndex, chunkCount int
	report                     *scene.Report
	readFaceCount              int
}

func (t *textReader) loadNextChunk() error {
	if t.nextChunkIndex == t.chunkCount {
		return io.EOF
	}
	t.nextChunkIndex++
	return t.document.LoadChunk(t.scanner, t.nextChunkIndex-1)
}

// seekToken advances to the next token, on any line.
func (t *textReader) seekToken() error {
	for !seekRecord(t.scanner) {
		if err := t.loadNextChunk(); err != nil {
			return err
		}
	}
	return nil
}

// readValues fills values with the next numbers. They must be on the current line unless canSpanLines is true.
func (t *textReader) readValues(values []float64, canSpanLines bool) (err error) {
	for i := range values {
		if canSpanLines {
			if err := t.seekToken(); err != nil {
				return err
			}
		}
		if values[i], err = t.scanner.ReadFloat(); err != nil {
			return t.convertError(err)
		}
	}
	return nil
}

// convertError returns io.EOF if the file ends within the line that caused err, and otherwise err.
func (t *textReader) convertError(err error) error {
	if t.scanner.IsOnUnterminatedLine() {
		return io.EOF
	}
	return err
}

// readLineRemainder reads up to len(buffer) values from the current line, and advances to the next line.
func (t *textReader) readLineRemainder(buffer []float64) (valueCount int, err error) {
	for ; valueCount < len(buffer) && !t.scanner.IsAtLineEnd(); valueCount++ {
		if buffer[valueCount], err = t.scanner.ReadFloat(); err != nil {
			return 0, t.convertError(err)
		}
	}
	t.scanner.SkipLine()
	return valueCount, nil
}

func (t *textReader) readVertex(buffer []float64) ([]float64, error) {
	if !t.hasVertexPerLine {
		values := buffer[:t.getDeclaredValueCount()]
		return values, t.readValues(values, true)
	}
	minCount := t.getMinValueCount()
	if err := t.seekToken(); err != nil {
		return nil, err
	}
	if err := t.readValues(buffer[:minCount], false); err != nil {
		return nil, err
	}
	channelCount, err := t.readLineRemainder(buffer[minCount : minCount+maxChannelCount])
	return buffer[:minCount+channelCount], err
}

func (t *textReader) readFace(destination *face) error {
	var vertexCount [1]float64
	if err := t.readValues(vertexCount[:], true); err != nil {
		return err
	}
	if err := destination.resizeIndices(vertexCount[0]); err != nil {
		return err
	}
	if err := t.readValues(destination.indices, t.document != nil); err != nil {
		return err
	}
	colorStart := *t.scanner
	channelCount, err := t.readLineRemainder(destination.channels[:])
	if err != nil {
		return err
	}
	destination.channelCount, destination.isFloat = channelCount, false
	if channelCount >= 3 && isAmbiguous(destination.channels[:channelCount]) {
		destination.isFloat = slices.Contains(colorStart.ReadToken(), '.')
	}
	if t.readFaceCount++; t.document != nil && t.readFaceCount == t.faceCount && t.seekToken() == nil {
		t.report.Add(scene.Violation, "", fmt.Sprintf("ignored the text after the %d declared faces", t.faceCount))
	}
	return nil
}
