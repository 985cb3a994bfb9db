//go:build unix && !linux

package child

import (
	"runtime"
	"syscall"
)

// readResidentBytes returns the peak resident size.
func readResidentBytes() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for invalid arguments
	if runtime.GOOS == "darwin" {
		return int64(usage.Maxrss)
	}
	return int64(usage.Maxrss) << 10 // Maxrss is in KiB except on macOS
}
