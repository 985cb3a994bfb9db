package builder

import (
	"slices"
	"unsafe"

	"orbitviewer/internal/format/source"
)

// AllocateSlice allocates count elements, after reserving their size against the memory limit of src. It returns nil if
// count is 0. purpose names the allocation in the error message.
func AllocateSlice[T any](src *source.Source, count int, purpose string) ([]T, error) {
	var item T
	if err := src.Reserve(int64(count)*int64(unsafe.Sizeof(item)), purpose); err != nil || count == 0 {
		return nil, err
	}
	return make([]T, count), nil
}

// CopyScratch copies a worker's scratch buffer to destination, or to a new slice if destination is too short, and
// returns the copy.
func CopyScratch[T any](src *source.Source, destination, scratch []T) (copied []T, err error) {
	if len(scratch) > len(destination) {
		if destination, err = AllocateSlice[T](src, len(scratch), "faces"); err != nil {
			return nil, err
		}
	}
	return destination[:copy(destination, scratch)], nil
}

// Concat concatenates parts. If they are contiguous in memory, the result aliases them; otherwise it is a copy, which
// counts against the memory limit of src.
func Concat[T any](src *source.Source, parts [][]T) ([]T, error) {
	var joined []T
	totalLength := 0
	for _, part := range parts {
		switch {
		case len(part) == 0:
		case totalLength == 0:
			joined = part
		case len(joined) == totalLength && cap(joined) >= totalLength+len(part) && &joined[:totalLength+1][totalLength] == &part[0]:
			joined = joined[:totalLength+len(part)]
		}
		totalLength += len(part)
	}
	if len(joined) == totalLength {
		return slices.Clip(joined), nil
	}
	joined, err := AllocateSlice[T](src, totalLength, "faces")
	if err != nil {
		return nil, err
	}
	offset := 0
	for _, part := range parts {
		offset += copy(joined[offset:], part)
	}
	return joined, nil
}
