package ply

import (
	"fmt"
	"iter"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
)

// textBody has one record per line. A first pass counts the lines, which gives each chunk's record range.
type textBody struct {
	src         *source.Source
	document    *text.Document
	elements    []*element
	chunkStarts []int // prefix sums: the record count before each chunk, followed by the total
}

// seekRecord skips empty lines and comments, and reports whether a record follows.
func seekRecord(scanner *text.Scanner) bool {
	for scanner.IsAtLineEnd() && scanner.HasLine() {
		scanner.SkipLine()
	}
	return scanner.HasLine()
}

// iterateRanges yields one recordRange per element that has records in the chunk. It does not set offset or byteCount.
func (b *textBody) iterateRanges(chunkIndex int) iter.Seq[recordRange] {
	return func(yield func(recordRange) bool) {
		elementStart := 0
		for _, e := range b.elements {
			start, end := max(elementStart, b.chunkStarts[chunkIndex]), min(elementStart+e.recordCount, b.chunkStarts[chunkIndex+1])
			if start < end && !yield(recordRange{element: e, firstRecord: start - elementStart, recordCount: end - start}) {
				return
			}
			elementStart += e.recordCount
		}
	}
}

func (b *textBody) listChunks(target *element) (chunkIndices []int) {
	for chunkIndex := range len(b.chunkStarts) - 1 {
		for r := range b.iterateRanges(chunkIndex) {
			if r.element == target {
				chunkIndices = append(chunkIndices, chunkIndex)
			}
		}
	}
	return chunkIndices
}

func (b *textBody) readChunk(chunkIndex int, scratch *workerScratch, output *chunkOutput, visit rangeVisitor) error {
	if err := b.document.LoadChunk(&scratch.scanner, chunkIndex); err != nil {
		return err
	}
	return b.visitRanges(chunkIndex, &scratch.scanner, scratch, output, visit)
}

func (b *textBody) scanChunks(visit rangeVisitor) ([]chunkOutput, error) {
	output := make([]chunkOutput, len(b.chunkStarts)-1)
	return output, text.Scan(b.document, func(chunkIndex int, scanner *text.Scanner, scratch *workerScratch) error {
		return b.visitRanges(chunkIndex, scanner, scratch, &output[chunkIndex], visit)
	})
}

func (b *textBody) visitRanges(chunkIndex int, scanner *text.Scanner, scratch *workerScratch, output *chunkOutput, visit rangeVisitor) error {
	for r := range b.iterateRanges(chunkIndex) {
		if err := visit(r.element, r.firstRecord, r.recordCount, &textRecordReader{b.src, scanner, r.element}, scratch, output); err != nil {
			return err
		}
	}
	return nil
}

type textRecordReader struct {
	src     *source.Source
	scanner *text.Scanner
	element *element
}

func (t *textRecordReader) skipRecords(recordCount int) error {
	for range recordCount {
		seekRecord(t.scanner)
		t.scanner.SkipLine()
	}
	return nil
}

func (t *textRecordReader) readRecord(destination *record) error {
	scanner := t.scanner
	seekRecord(scanner)
	for _, p := range t.element.properties {
		value, err := scanner.ReadFloat()
		if err == nil && p.lengthType != typeNone {
			err = t.readList(destination, p.semantic, value)
		}
		if err != nil {
			return fmt.Errorf("%.40s: %w", t.element.name, err)
		}
		destination.values[p.semantic] = value
	}
	scanner.SkipLine()
	return nil
}

func (t *textRecordReader) readRow(row []float64) (err error) {
	seekRecord(t.scanner)
	for i := range row {
		if row[i], err = t.scanner.ReadFloat(); err != nil {
			return fmt.Errorf("%.40s: %w", t.element.name, err)
		}
	}
	t.scanner.SkipLine()
	return nil
}

func (t *textRecordReader) readList(destination *record, s semantic, length float64) error {
	if err := t.element.validateListLength(length); err != nil {
		return err
	}
	if length > maxListLength {
		if 2*int(length) > t.scanner.GetRemainingByteCount() {
			return fmt.Errorf("list length %d exceeds the length of the line", int(length))
		}
		if err := t.src.Reserve(int64(length)*stripItemBytes, "triangle strips"); err != nil {
			return err
		}
	}
	items := destination.resizeList(s, int(length))
	for i := range int(length) {
		value, err := t.scanner.ReadFloat()
		if err != nil {
			return err
		}
		if items != nil {
			items[i] = value
		}
	}
	return nil
}
