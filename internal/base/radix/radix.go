// Package radix sorts 32-bit keys with 32-bit values on all cores.
package radix

import (
	"runtime"

	"orbitviewer/internal/base/parallel"
)

const (
	digitBitCount    = 11
	digitMask        = 1<<digitBitCount - 1
	minEntriesPerJob = 32 << 10
)

// Entry stores a key in its high 32 bits, and a value in its low 32 bits.
type Entry uint64

// NewEntry returns the entry of key and value.
func NewEntry(key, value uint32) Entry { return Entry(key)<<32 | Entry(value) }

// GetValue returns the value that was passed to NewEntry.
func (e Entry) GetValue() uint32 { return uint32(e) }

// SortEntries performs a stable sort of input by ascending key, and writes the result to output. The two slices must
// have the same length. input is overwritten as scratch memory.
func SortEntries(output, input []Entry) {
	counts := make([][1 << digitBitCount]uint32, min(runtime.GOMAXPROCS(0), len(input)/minEntriesPerJob+1))
	getPart := func(job int) []Entry { return input[job*len(input)/len(counts) : (job+1)*len(input)/len(counts)] }
	for shift := uint(32); shift < 64; shift += digitBitCount { // the pass count (3) is odd, so the last pass writes to the caller's output
		parallel.ForEach(len(counts), func(job int) { countDigits(&counts[job], getPart(job), shift) })
		offset := uint32(0)
		for digit := range 1 << digitBitCount {
			for job := range counts {
				counts[job][digit], offset = offset, offset+counts[job][digit]
			}
		}
		parallel.ForEach(len(counts), func(job int) { scatterEntries(output, getPart(job), &counts[job], shift) })
		input, output = output, input
	}
}

func countDigits(counts *[1 << digitBitCount]uint32, entries []Entry, shift uint) {
	clear(counts[:])
	for _, entry := range entries {
		counts[entry>>(shift&63)&digitMask]++
	}
}

func scatterEntries(output, entries []Entry, offsets *[1 << digitBitCount]uint32, shift uint) {
	for _, entry := range entries {
		offset := &offsets[entry>>(shift&63)&digitMask]
		output[*offset] = entry
		*offset++
	}
}
