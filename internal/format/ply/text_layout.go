package ply

import (
	"fmt"
	"slices"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// openTextBody counts the lines of each chunk. It corrects the record counts that do not match the file.
func openTextBody(src *source.Source, document *text.Document, elements []*element) (body, error) {
	chunkCount, err := document.Split()
	if err != nil {
		return nil, err
	}
	b := &textBody{src, document, elements, make([]int, chunkCount+1)}
	declaredCount, lastElement := 0, new(element)
	for _, e := range elements {
		if declaredCount += e.declaredCount; e.declaredCount > 0 {
			lastElement = e
		}
	}
	isLastLineTruncated := false
	err = text.Scan(document, func(chunkIndex int, scanner *text.Scanner, _ *struct{}) error {
		recordCount := 0
		for ; seekRecord(scanner); scanner.SkipLine() {
			if recordCount++; chunkIndex == chunkCount-1 && scanner.IsOnUnterminatedLine() {
				isLastLineTruncated = matchLine(*scanner, lastElement) == lineUnreadable
			}
		}
		b.chunkStarts[chunkIndex+1] = recordCount
		return nil
	})
	if err != nil {
		return nil, err
	}
	for chunkIndex := range chunkCount {
		b.chunkStarts[chunkIndex+1] += b.chunkStarts[chunkIndex]
	}
	if len(elements) > 0 && (b.chunkStarts[chunkCount] != declaredCount || isLastLineTruncated) {
		return b, b.countRecords()
	}
	return b, nil
}

// countRecords sets the record counts by assigning each line to an element.
func (b *textBody) countRecords() error {
	for _, e := range b.elements {
		e.recordCount = 0
	}
	remaining, ignoredCount := b.elements, b.chunkStarts[len(b.chunkStarts)-1]
	err := b.document.VisitChunks(func(_ int, scanner *text.Scanner) bool {
		for ; seekRecord(scanner); scanner.SkipLine() {
			i := selectElement(scanner, remaining)
			if i < 0 {
				return false
			}
			remaining, ignoredCount = remaining[i:], ignoredCount-1
			remaining[0].recordCount++
		}
		return true
	})
	if ignoredCount > 0 && !b.elements[len(b.elements)-1].isTruncated() {
		b.src.GetReport().Add(scene.Violation, "", fmt.Sprintf("ignored %d lines after the last record", ignoredCount))
	}
	return err
}

// selectElement returns the index of the element that the scanner's line belongs to, or -1. elements[0] is the element
// of the previous line. The expected element is the first with fewer records than it declares. Another element is
// selected only if the line matches that element exactly and does not match the expected element exactly.
func selectElement(scanner *text.Scanner, elements []*element) int {
	const maxCandidateCount = 8
	elements = elements[:min(len(elements), maxCandidateCount)]
	expectedIndex, expectedMatch := slices.IndexFunc(elements, (*element).isTruncated), lineUnreadable
	if expectedIndex >= 0 {
		if expectedMatch = matchLine(*scanner, elements[expectedIndex]); expectedMatch == lineExact {
			return expectedIndex
		}
	}
	isTruncated := expectedIndex >= 0 && expectedMatch == lineUnreadable && scanner.IsOnUnterminatedLine()
	for i, e := range elements {
		// A truncated line is matched only against later elements, because a partial face can have the layout of a vertex.
		if (i > expectedIndex || !isTruncated) && matchLine(*scanner, e) == lineExact {
			return i
		}
	}
	if isTruncated {
		return -1
	}
	return expectedIndex // if the line is invalid, readRecord reports the error later
}

// lineMatch classifies how well a line matches the properties of an element.
type lineMatch uint8

const (
	lineUnreadable lineMatch = iota
	lineReadable             // parses, but has excess values or fewer than three vertex indices
	lineExact
)

func matchLine(scanner text.Scanner, e *element) lineMatch {
	isExact := true
	for _, p := range e.properties {
		value, err := scanner.ReadFloat()
		if err == nil && p.lengthType != typeNone {
			isExact = isExact && (p.semantic != semanticVertexIndices || value >= 3)
			err = e.validateListLength(value)
			for i := 0; err == nil && i < int(value); i++ {
				_, err = scanner.ReadFloat()
			}
		}
		if err != nil {
			return lineUnreadable
		}
	}
	if isExact && scanner.IsAtLineEnd() {
		return lineExact
	}
	return lineReadable
}
