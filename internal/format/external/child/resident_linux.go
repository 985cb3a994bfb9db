package child

import (
	"fmt"
	"os"
)

// readResidentBytes returns the resident set size, or 0 if /proc is unavailable. getrusage is unsuitable, because the
// child's ru_maxrss starts at the viewer's value.
func readResidentBytes() int64 {
	var totalPageCount, residentPageCount int64
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &totalPageCount, &residentPageCount)
	return residentPageCount * int64(os.Getpagesize())
}
