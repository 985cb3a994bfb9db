//go:build !linux && !darwin && !windows

package memorylimit

func queryPhysicalMemoryBytes() int64 { return unlimited }
