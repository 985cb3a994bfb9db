package loader

import "orbitviewer/internal/format/source"

// GetReservedByteCount returns the total bytes that the job's input files have reserved against their memory limits.
func (j *Job) GetReservedByteCount() (byteCount int64) {
	j.files.visitSources(func(src *source.Source) { byteCount += src.GetReservedBytes() })
	return byteCount
}

// HasExceededMemoryLimit reports whether a memory reservation has failed, even if the load continued without that memory.
func (j *Job) HasExceededMemoryLimit() (hasExceeded bool) {
	j.files.visitSources(func(src *source.Source) { hasExceeded = hasExceeded || src.HasExceededLimit() })
	return hasExceeded
}

// ReleaseReservedMemory adds Request.ReservedByteCount back to the memory limit. Call it once, after the Opened event.
func (j *Job) ReleaseReservedMemory() {
	j.files.visitSources(func(src *source.Source) { src.Release(j.files.reservedByteCount) })
}
