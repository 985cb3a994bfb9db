package memorylimit

import "golang.org/x/sys/unix"

func queryPhysicalMemoryBytes() int64 {
	byteCount, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return unlimited
	}
	return int64(byteCount)
}
