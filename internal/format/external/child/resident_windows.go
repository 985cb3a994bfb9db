package child

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryCounters has the layout of the Win32 structure PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	length, _          uint32
	_, workingSetBytes uintptr
	_                  [6]uintptr
}

// readResidentBytes returns the size of the working set, or 0 on failure.
func readResidentBytes() int64 {
	counters := memoryCounters{length: uint32(unsafe.Sizeof(memoryCounters{}))}
	procedure := windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
	_, _, _ = procedure.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), uintptr(counters.length))
	return int64(counters.workingSetBytes)
}
