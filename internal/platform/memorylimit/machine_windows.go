package memorylimit

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, _          uint32
	totalPhysicalBytes uint64
	_                  [6]uint64
}

func queryPhysicalMemoryBytes() int64 {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	procedure := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if result, _, _ := procedure.Call(uintptr(unsafe.Pointer(&status))); result == 0 {
		return unlimited
	}
	return int64(status.totalPhysicalBytes)
}
