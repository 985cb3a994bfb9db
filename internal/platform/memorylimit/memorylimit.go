// Package memorylimit determines how much memory the process can use. The Go runtime cannot recover from a failed
// allocation, so a model that would not fit must be rejected in advance.
package memorylimit

import (
	"math"
	"os"
	"runtime/debug"
)

// unlimited is the byte count of a limit that is absent or unknown.
const unlimited int64 = math.MaxInt64

// Ratios of peak process memory to the model's decoded size. The peak includes the OpenGL driver's copy of the model,
// uncollected garbage and, for peakRatioWithLODs, the levels of detail (LODs). The ratios are upper bounds for a dense
// mesh or point cloud on llvmpipe. llvmpipe is the worst case, because it stores OpenGL buffers in system memory.
const (
	peakRatio         = 3
	peakRatioWithLODs = 5
)

// minModelBytes is the lower bound of the model size limit, so that small models load even if the estimated free memory is 0.
const minModelBytes = 32 << 20

// ConfigureProcess sets the garbage collector's memory limit from the available memory, and returns the largest decoded
// size in bytes that one model may have. buildsLODs specifies whether the viewer builds levels of detail. Call it at
// start-up, before the OpenGL context exists.
func ConfigureProcess(buildsLODs bool) (modelBytes int64) {
	processLimitBytes, physicalMemoryBytes := queryProcessLimitBytes(), queryPhysicalMemoryBytes()
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(min(processLimitBytes, physicalMemoryBytes)/2, 2*minModelBytes))
	}
	return computeMaxModelBytes(processLimitBytes, physicalMemoryBytes, buildsLODs)
}

// computeMaxModelBytes returns the maximum decoded size of a model. peakRatioWithLODs applies only to
// processLimitBytes: exceeding that limit is fatal, whereas exceeding physicalMemoryBytes only causes swapping.
func computeMaxModelBytes(processLimitBytes, physicalMemoryBytes int64, buildsLODs bool) int64 {
	modelBytes := min(processLimitBytes, physicalMemoryBytes) / peakRatio
	if buildsLODs {
		modelBytes = min(modelBytes, processLimitBytes/peakRatioWithLODs)
	}
	return max(modelBytes, minModelBytes)
}
