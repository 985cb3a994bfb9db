package memory

import (
	"runtime"
	"runtime/debug"
)

// ReleaseUnused forces a garbage collection and releases free memory to the OS, if the heap exceeds 32 MiB. An idle
// viewer allocates nothing, so the runtime starts no collection. Without this call, the previous model and the loader's
// temporary buffers would remain allocated for minutes.
func ReleaseUnused() {
	const minRetainedByteCount = 32 << 20
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapSys-stats.HeapReleased > minRetainedByteCount {
		debug.FreeOSMemory()
	}
}
