//go:build !linux

package memory

func requestHugePages([]byte) {}

// Discard is a no-op on this platform; the garbage collector frees the buffer.
func Discard([]byte) {}
