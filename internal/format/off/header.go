package off

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"orbitviewer/internal/format/text"
)

const (
	maxHeaderBytes     = 256 << 10
	maxDimension       = 64
	maxFaceVertexCount = 1 << 20
	maxChannelCount    = 4
	// maxValueCount is the largest number of values in a vertex record: homogeneous coordinates, a normal, a colour and
	// UVs.
	maxValueCount = maxDimension + 1 + 3 + maxChannelCount + 2
)

// keywordPattern matches the keyword [ST][C][N][4][n]OFF, with its prefixes in any order. Group 1 is the prefixes.
// Group 2 is a vertex count that follows without a space, as in the ModelNet data set. Group 3 is a comment.
var keywordPattern = regexp.MustCompile(`^((?:ST|[CN4n]){0,5})(?:OFF|off)(\d*)(#.*)?$`)

type header struct {
	hasUVs, hasColors, hasNormals, isHomogeneous, isBinary bool

	dimension                         int
	vertexCount, faceCount, edgeCount int // as declared; the file may contain fewer records
}

// Detect reports whether the first token of head, ignoring comments, is the OFF keyword.
func Detect(head []byte) bool {
	for line := range bytes.Lines(text.ToUTF8(head)) {
		for token := range bytes.FieldsSeq(line) {
			if token[0] == '#' {
				break
			}
			return keywordPattern.Match(token)
		}
	}
	return false
}

func (h *header) getCoordinateCount() int {
	if h.isHomogeneous {
		return h.dimension + 1
	}
	return h.dimension
}

// getColorOffset returns the number of values that precede a vertex's colour.
func (h *header) getColorOffset() int {
	if h.hasNormals {
		return h.getCoordinateCount() + 3
	}
	return h.getCoordinateCount()
}

// getMinValueCount returns the number of values in a vertex record, excluding the colour.
func (h *header) getMinValueCount() int {
	if h.hasUVs {
		return h.getColorOffset() + 2
	}
	return h.getColorOffset()
}

// getDeclaredValueCount returns the number of values in a vertex record according to the keyword. It is used for binary
// files, and for text files that do not have one vertex per line.
func (h *header) getDeclaredValueCount() int {
	if h.hasColors {
		return h.getMinValueCount() + maxChannelCount
	}
	return h.getMinValueCount()
}

// readHeader advances document to the first vertex or, in a binary file, to the counts. For a binary nOFF file, the
// result's dimension is 0, and binaryReader.readCounts reads the actual dimension.
func readHeader(document *text.Document) (*header, error) {
	scanner, err := document.ScanHead(maxHeaderBytes)
	if err != nil {
		return nil, err
	}
	h := &header{dimension: 3}
	joinedCount := h.readKeyword(scanner)
	if h.isBinary {
		scanner.SkipLine()
	} else if err := h.readCounts(scanner, joinedCount); err != nil {
		return nil, fmt.Errorf("line %d: %w", scanner.GetLineNumber(), err)
	}
	document.SkipTo(scanner)
	return h, nil
}

// readKeyword reads the optional keyword into h, and returns any digits that follow it without a space.
func (h *header) readKeyword(scanner *text.Scanner) (joinedCount string) {
	seekRecord(scanner)
	next := *scanner
	match := keywordPattern.FindStringSubmatch(string(next.ReadToken()))
	if match == nil {
		return ""
	}
	hasPrefix := func(prefix string) bool { return strings.Contains(match[1], prefix) }
	h.hasUVs, h.hasColors, h.hasNormals, h.isHomogeneous = hasPrefix("ST"), hasPrefix("C"), hasPrefix("N"), hasPrefix("4")
	if hasPrefix("n") {
		h.dimension = 0
	}
	if *scanner = next; match[3] != "" {
		scanner.ReadRemainder()
	} else {
		h.isBinary = bytes.HasPrefix(next.ReadToken(), []byte("BINARY"))
	}
	return match[2]
}

func (h *header) readCounts(scanner *text.Scanner, joinedCount string) (err error) {
	readCount := func(name string) int {
		if err != nil {
			return 0
		}
		token := joinedCount
		if joinedCount = ""; token == "" {
			seekRecord(scanner)
			token = string(scanner.ReadToken())
		}
		token, _, hasComment := strings.Cut(token, "#")
		if hasComment {
			scanner.ReadRemainder()
		}
		count, parseErr := strconv.ParseUint(token, 10, 31)
		if parseErr != nil {
			err = fmt.Errorf("%s %.40q is not an integer from 0 to %d", name, token, math.MaxInt32)
		}
		return int(count)
	}
	if h.dimension == 0 {
		h.dimension = readCount("dimension")
	}
	h.vertexCount = readCount("vertex count")
	hasCountPerLine := scanner.IsAtLineEnd()
	h.faceCount = readCount("face count")
	if hasCountPerLine || !scanner.IsAtLineEnd() { // the edge count is often omitted
		h.edgeCount = readCount("edge count")
	}
	// The program Stella writes 4OFF files whose header has a fourth count, the cell count. In those files, the fourth
	// coordinate is spatial, not homogeneous.
	if next := *scanner; h.isHomogeneous && !next.IsAtLineEnd() && len(next.ReadToken()) > 0 && next.IsAtLineEnd() {
		h.dimension, h.isHomogeneous, *scanner = h.dimension+1, false, next
	}
	if err != nil {
		return err
	}
	return h.validateCounts()
}

func (h *header) validateCounts() error {
	switch {
	case h.dimension < 1 || h.dimension > maxDimension:
		return fmt.Errorf("dimension %d is not from 1 to %d", h.dimension, maxDimension)
	case h.vertexCount == 0:
		return errors.New("the file contains no geometry: the vertex count is 0")
	}
	return nil
}
