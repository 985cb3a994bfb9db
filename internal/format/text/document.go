// Package text scans line-based model formats in parallel chunks.
package text

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	chunkBytes   = 1 << 20
	probeBytes   = 4 << 10 // the size of a probe: a short read that detects the encoding or finds the end of a chunk
	maxLineBytes = 4 << 20
	utf8BOM      = "\xef\xbb\xbf"
)

// ToUTF8 transcodes data if it starts with a UTF-16 byte order mark, and strips a UTF-8 byte order mark. UTF-8 data
// is not copied.
func ToUTF8(data []byte) []byte {
	if !hasUTF16BOM(data) {
		return bytes.TrimPrefix(data, []byte(utf8BOM))
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // invalid UTF-16 becomes U+FFFD
	return decoded
}

func hasUTF16BOM(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// Document is a text file, or the text that follows a header.
type Document struct {
	File  source.File // in UTF-8
	Start int64       // byte offset of the text
	// Label prefixes "line N" in messages. It is empty for the model's main file.
	Label string
	// AllowsLongLines makes Split accept a line longer than maxLineBytes, and reserve the excess against the memory limit.
	AllowsLongLines bool

	src              *source.Source
	lineTerminator   byte
	skippedLineCount int
	chunkOffsets     []int64 // start offset of each chunk, followed by the end offset of the last
}

// Open detects a file's encoding and line ending. Call Split before Scan, ScanInOrder or VisitChunks.
func Open(src *source.Source, file source.File) (*Document, error) {
	head, err := source.ReadHeader(file, probeBytes)
	if err != nil {
		return nil, err
	}
	d := &Document{File: file, src: src, lineTerminator: '\n'}
	if hasUTF16BOM(head) {
		const bytesPerInputByte = 6 // the raw bytes, and the UTF-8 buffer while it grows
		if err := src.Reserve(bytesPerInputByte*file.Size(), "converting UTF-16 text"); err != nil {
			return nil, err
		}
		data, err := source.ReadAll(file)
		if err != nil {
			return nil, err
		}
		d.File = source.NewMemoryFile(file.Name(), ToUTF8(data))
	} else if bytes.HasPrefix(head, []byte(utf8BOM)) {
		d.Start = int64(len(utf8BOM))
	}
	if head = ToUTF8(head); !bytes.Contains(head, []byte("\n")) && bytes.Count(head, []byte("\r")) > 1 {
		d.lineTerminator = '\r'
	}
	return d, nil
}

// ScanHead returns a scanner over the first byteCount bytes of the text. Its last line may be truncated.
func (d *Document) ScanHead(byteCount int64) (*Scanner, error) {
	s := new(Scanner)
	return s, d.loadRange(s, d.Start, min(d.Start+byteCount, d.File.Size()))
}

// VisitProbes calls scan for up to probeCount evenly spaced ranges of byteCount bytes. The first range is at the start
// of the text, and the last at the end. A short text is scanned as one range. A range may start and end within a token.
// Diagnostics are discarded.
func (d *Document) VisitProbes(probeCount int, byteCount int64, scan func(s *Scanner)) error {
	var s Scanner
	textBytes := d.File.Size() - d.Start
	if textBytes <= int64(probeCount)*byteCount {
		probeCount, byteCount = 1, textBytes
	}
	for i := range int64(probeCount) {
		start := d.Start + i*(textBytes-byteCount)/int64(max(1, probeCount-1))
		if err := d.loadRange(&s, start, start+byteCount); err != nil {
			return err
		}
		scan(&s)
	}
	return nil
}

// SkipTo advances Start to the position of a scanner from ScanHead.
func (d *Document) SkipTo(s *Scanner) {
	d.skippedLineCount += s.countConsumedLines()
	d.Start = min(d.Start+int64(s.offset), d.File.Size())
}

func (d *Document) loadRange(s *Scanner, startOffset, endOffset int64) error {
	size := int(endOffset - startOffset)
	*s = Scanner{data: slices.Grow(s.data[:0], size+1)[:size+1]}
	if _, err := d.File.ReadAt(s.data[:size], startOffset); err != nil {
		return err
	}
	s.data[size] = '\n'
	if d.lineTerminator != '\n' {
		for i, b := range s.data {
			if b == d.lineTerminator {
				s.data[i] = '\n'
			}
		}
	}
	return nil
}

// LoadChunk reads a chunk into the buffer of s, and resets s to the start of the chunk.
func (d *Document) LoadChunk(s *Scanner, chunkIndex int) error {
	return d.loadRange(s, d.chunkOffsets[chunkIndex], d.chunkOffsets[chunkIndex+1])
}

// VisitChunks calls scan for each chunk in order, until scan returns false. It discards diagnostics.
func (d *Document) VisitChunks(scan func(chunkIndex int, s *Scanner) bool) error {
	var s Scanner
	for chunkIndex := range len(d.chunkOffsets) - 1 {
		if err := d.LoadChunk(&s, chunkIndex); err != nil || !scan(chunkIndex, &s) {
			return err
		}
		if err := d.src.GetContext().Err(); err != nil {
			return err
		}
	}
	return nil
}

// Scan calls scan for each chunk in parallel, with per-worker scratch space. It prefixes an error with the scanner's
// line number, and adds the scanners' diagnostics to the source's report.
func Scan[S any](d *Document, scan func(chunkIndex int, s *Scanner, scratch *S) error) error {
	type worker struct {
		scanner Scanner
		scratch S
	}
	results := make([]chunkResult, len(d.chunkOffsets)-1)
	err := parallel.TryEachWithScratch(d.src.GetContext(), len(results), func(chunkIndex int, w *worker) error {
		s := &w.scanner
		if err := d.LoadChunk(s, chunkIndex); err != nil {
			return err
		}
		err := scan(chunkIndex, s, &w.scratch)
		if err == nil {
			s.offset = len(s.data) - 1
		}
		results[chunkIndex] = chunkResult{s.countConsumedLines(), s.diagnostics, err}
		return err
	})
	if lineErr := d.reportResults(results); lineErr != nil && d.src.GetContext().Err() == nil {
		return lineErr
	}
	return err
}

// ScanInOrder is a sequential Scan, for formats in which a line depends on earlier lines.
func (d *Document) ScanInOrder(scan func(s *Scanner)) error {
	var results []chunkResult
	err := d.VisitChunks(func(_ int, s *Scanner) bool {
		scan(s)
		s.offset = len(s.data) - 1
		results = append(results, chunkResult{lineCount: s.countConsumedLines(), diagnostics: s.diagnostics})
		return true
	})
	if err != nil {
		return err
	}
	return d.reportResults(results)
}

type chunkResult struct {
	lineCount   int // lines in the chunk, or lines before the error
	diagnostics []lineDiagnostic
	err         error
}

// reportResults converts chunk-relative line numbers to file line numbers, reports the first occurrence of each
// diagnostic and returns the first error.
func (d *Document) reportResults(results []chunkResult) error {
	lineNumber, isReported := d.skippedLineCount+1, map[string]bool{}
	for _, result := range results {
		if result.err != nil {
			return fmt.Errorf("%sline %d: %w", d.Label, lineNumber+result.lineCount, result.err)
		}
		for _, diagnostic := range result.diagnostics {
			if !isReported[diagnostic.message] {
				isReported[diagnostic.message] = true
				d.src.GetReport().Add(diagnostic.kind, fmt.Sprintf("%sline %d", d.Label, lineNumber+diagnostic.lineIndex), diagnostic.message)
			}
		}
		lineNumber += result.lineCount
	}
	return nil
}

type lineDiagnostic struct {
	kind      scene.DiagnosticKind
	lineIndex int // 0-based, within the chunk
	message   string
}
