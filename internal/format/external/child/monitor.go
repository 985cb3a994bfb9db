package child

import (
	"fmt"
	"time"

	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
)

const (
	// monitorInterval is the sampling period of the resident size. In one period, each core can allocate only a few
	// tens of MiB beyond the memory limit.
	monitorInterval = 10 * time.Millisecond
	// runtimeBytes is added to the memory limit, to allow for the C++ library's code pages and the first heap arenas.
	runtimeBytes    = 64 << 20
	minProgressStep = 0.001
)

// monitorProcess forwards the progress of src, and enforces the memory limit. It samples the resident size instead of
// calling setrlimit, for two reasons. macOS ignores that limit, and a library that does not check for allocation
// failures would crash at the limit.
func (c *connection) monitorProcess(src *source.Source, initialBytes, limitBytes int64) {
	sentProgress := 0.0
	for range time.Tick(monitorInterval) {
		if readResidentBytes()-initialBytes-runtimeBytes > limitBytes {
			c.sendErrorAndExit(fmt.Errorf("the importer's memory use exceeds the memory limit of %s", bytesize.Format(uint64(limitBytes))))
		}
		if progress := src.GetProgress(); progress >= sentProgress+minProgressStep {
			sentProgress = progress
			_ = c.sendMessage(protocol.Message{Progress: &progress}) // receiveReplies handles a lost connection
		}
	}
}
