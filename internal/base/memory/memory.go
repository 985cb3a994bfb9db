// Package memory allocates large buffers with huge pages, and returns unused memory to the OS promptly.
package memory

import "unsafe"

// Allocate returns count zeroed values of a pointer-free type. On Linux it requests huge pages for a large slice. One
// write commits a whole huge page, so do not use Allocate for sparsely written slices.
func Allocate[T any](count int) []T {
	values := make([]T, count)
	requestHugePages(ToBytes(values))
	return values
}

// ToBytes reinterprets a slice of pointer-free values as bytes, without copying.
func ToBytes[T any](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}
