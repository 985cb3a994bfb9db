package text

import (
	"bytes"
	"fmt"
)

// A probe is a short read that searches for the end of a chunk. Each probe starts lookBehindBytes before the search
// offset, so that findLineEnd can detect a continuation backslash before a line ending.
const lookBehindBytes = len("\\\r")

// Split divides the text into chunks of whole lines, and returns the chunk count.
func (d *Document) Split() (int, error) { return d.splitAt(findLineEnd) }

// SplitAfter is like Split, for a format in which keyword ends each record and line breaks are arbitrary. Each chunk
// ends after keyword, which is matched case-insensitively. If a probe does not contain keyword, the chunk ends at a
// line end instead.
func (d *Document) SplitAfter(keyword string) (int, error) {
	return d.splitAt(func(probe []byte) int {
		for end := len(keyword); end < len(probe); end++ {
			if probe[end] <= ' ' && bytes.EqualFold(probe[end-len(keyword):end], []byte(keyword)) {
				return end
			}
		}
		return findLineEnd(probe)
	})
}

// findLineEnd returns the offset after the first logical line of probe, or 0 if probe has no line end.
func findLineEnd(probe []byte) int {
	for i := lookBehindBytes; i < len(probe); i++ {
		if probe[i] == '\n' && !bytes.Contains(probe[i-lookBehindBytes:i], []byte(`\`)) {
			return i + 1
		}
	}
	return 0
}

// splitAt sets d.chunkOffsets and returns the chunk count. findEnd returns the offset in probe at which a chunk ends,
// or 0 to continue the search in the next probe.
func (d *Document) splitAt(findEnd func(probe []byte) int) (int, error) {
	d.chunkOffsets = []int64{d.Start}
	var probe Scanner
	for offset := d.Start; offset < d.File.Size(); {
		var err error
		if offset, err = d.findChunkEnd(&probe, offset+chunkBytes, findEnd); err != nil {
			return 0, err
		}
		d.chunkOffsets = append(d.chunkOffsets, offset)
	}
	return len(d.chunkOffsets) - 1, nil
}

func (d *Document) findChunkEnd(probe *Scanner, startOffset int64, findEnd func(probe []byte) int) (int64, error) {
	for offset := startOffset; offset < d.File.Size(); offset += probeBytes {
		if offset-startOffset >= maxLineBytes {
			if !d.AllowsLongLines {
				return 0, fmt.Errorf("%sline at byte offset %d is longer than the limit of %d MiB", d.Label, startOffset, maxLineBytes>>20)
			}
			if err := d.src.Reserve(probeBytes, "a line of text"); err != nil {
				return 0, err
			}
		}
		start := offset - int64(lookBehindBytes)
		if err := d.loadRange(probe, start, min(offset+probeBytes, d.File.Size())); err != nil {
			return 0, err
		}
		if end := findEnd(probe.data[:len(probe.data)-1]); end > 0 {
			return start + int64(end), nil
		}
	}
	return d.File.Size(), nil
}
