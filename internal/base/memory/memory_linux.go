package memory

import (
	"syscall"
	"unsafe"
)

// minAdviseByteCount is the size of one huge page. Smaller buffers receive no madvise call.
const minAdviseByteCount = 2 << 20

// requestHugePages enables transparent huge pages for buffer. With normal pages, the page faults in a new image buffer
// take about as long as decoding the image.
func requestHugePages(buffer []byte) { applyMadvise(buffer, syscall.MADV_HUGEPAGE) }

// Discard releases the pages of buffer to the OS without waiting for the garbage collector. It does nothing if buffer
// is smaller than 2 MiB. The content of buffer is undefined afterwards.
func Discard(buffer []byte) { applyMadvise(buffer, syscall.MADV_DONTNEED) }

// applyMadvise calls madvise on the whole pages within buffer. Errors are ignored, since the advice is optional.
func applyMadvise(buffer []byte, advice int) {
	pageSize := syscall.Getpagesize()
	if len(buffer) >= minAdviseByteCount {
		buffer = buffer[-uintptr(unsafe.Pointer(&buffer[0]))&uintptr(pageSize-1):]
		_ = syscall.Madvise(buffer[:len(buffer)&^(pageSize-1)], advice)
	}
}
