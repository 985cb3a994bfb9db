package memorylimit

/*
#include <malloc.h>

static void disableThreadArenas(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Estimates of the memory that the OpenGL driver maps after start-up. With llvmpipe, the code of LLVM occupies 200 MiB,
// and there are three threads per core: two of the driver and one of the Go runtime. Each thread has an 8 MiB stack.
const (
	driverCodeBytes   = 256 << 20
	driverDataBytes   = 128 << 20
	stackBytesPerCore = 3 * 8 << 20
)

func queryPhysicalMemoryBytes() int64 {
	var machine unix.Sysinfo_t
	if unix.Sysinfo(&machine) != nil {
		return unlimited
	}
	return int64(machine.Totalram) * int64(machine.Unit)
}

// queryProcessLimitBytes estimates the memory that will remain available after the OpenGL driver has loaded. It considers
// RLIMIT_AS, RLIMIT_DATA and the cgroup memory limit.
func queryProcessLimitBytes() int64 {
	addressSpaceLimit, dataLimit := getResourceLimit(unix.RLIMIT_AS), getResourceLimit(unix.RLIMIT_DATA)
	if addressSpaceLimit != unlimited {
		C.disableThreadArenas() // glibc reserves 64 MiB of address space per arena
	}
	mappedBytes, dataBytes := readMappedBytes()
	futureDataBytes := driverDataBytes + stackBytesPerCore*int64(runtime.NumCPU())
	return min(
		readCgroupLimit(os.DirFS("/"))-driverDataBytes,
		dataLimit-dataBytes-futureDataBytes,
		addressSpaceLimit-mappedBytes-futureDataBytes-driverCodeBytes,
	)
}

func getResourceLimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return unlimited
	}
	return int64(min(limit.Cur, uint64(unlimited)))
}

// readMappedBytes returns the bytes currently counted towards RLIMIT_AS and RLIMIT_DATA, or zeros if /proc is unavailable.
func readMappedBytes() (totalBytes, dataBytes int64) {
	var totalPageCount, dataPageCount, ignored int64
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &totalPageCount, &ignored, &ignored, &ignored, &ignored, &dataPageCount)
	return totalPageCount * int64(os.Getpagesize()), dataPageCount * int64(os.Getpagesize())
}
