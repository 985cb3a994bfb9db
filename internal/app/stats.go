package app

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"orbitviewer/internal/loader"
)

type statsReport struct {
	FrameCount        int         `json:"frames"`
	FrameTime         float64     `json:"frame_ms"`
	IsComplete        bool        `json:"finished"`
	ObjectCount       int         `json:"gl_objects"`
	HeapByteCount     uint64      `json:"heap_bytes"`
	AllocationCount   uint64      `json:"allocations"`
	ResidentByteCount int64       `json:"resident_bytes"`
	File              string      `json:"file"`
	PreloadedFile     string      `json:"preloaded_file"`
	Load              loadTimings `json:"load"`
	Error             string      `json:"error"`
}

// loadTimings holds the completion time of each load phase, in milliseconds since the start of the load. An incomplete phase
// has the value 0.
type loadTimings struct {
	Opened         float64 `json:"opened_ms"`
	Activated      float64 `json:"appeared_ms"`
	GeometryLoaded float64 `json:"shaped_ms"`
	TexturesLoaded float64 `json:"loaded_ms"`
	LODsBuilt      float64 `json:"prepared_ms"`
}

func toMilliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (a *application) buildStatsReport() statsReport {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	frames := a.host.getFrameStats()
	report := statsReport{
		FrameCount: frames.frameCount, FrameTime: toMilliseconds(frames.frameTime), IsComplete: frames.isComplete,
		ObjectCount: a.graphics.device.GetObjectCount(), PreloadedFile: a.workspace.GetPreloadedPath(),
		HeapByteCount: memory.HeapAlloc, AllocationCount: memory.Mallocs, ResidentByteCount: readResidentSize(),
	}
	if d := a.workspace.GetPrimary(); d != nil {
		getPhaseTime := func(phase loader.Phase) float64 { return toMilliseconds(d.PhaseTimes[phase]) }
		report.File = d.Model.Path
		report.Load = loadTimings{
			getPhaseTime(loader.Opened), toMilliseconds(d.ActivationTime), getPhaseTime(loader.GeometryLoaded),
			getPhaseTime(loader.TexturesLoaded), getPhaseTime(loader.LODsBuilt),
		}
	}
	if err := a.workspace.Messages.Err; err != nil {
		report.Error = err.Error()
	}
	return report
}

// readResidentSize returns the process's resident set size in bytes, or 0 on a system without /proc.
func readResidentSize() int64 {
	var totalPageCount, residentPageCount int64
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &totalPageCount, &residentPageCount)
	return residentPageCount * int64(os.Getpagesize())
}
