package gpu

import (
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// FenceQueue limits the number of submitted commands that the GPU has not completed. The zero value is empty.
type FenceQueue struct{ fences [3]uintptr }

// Throttle inserts a fence after the submitted commands, and waits for the fence inserted maxPendingCount calls
// earlier, with a timeout of one minute. maxPendingCount must be from 1 to 3, and the same in every call on q.
func (q *FenceQueue) Throttle(maxPendingCount int) {
	oldestFence := q.fences[maxPendingCount-1]
	copy(q.fences[1:maxPendingCount], q.fences[:])
	q.fences[0] = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	gl.Flush()
	if oldestFence != 0 {
		gl.ClientWaitSync(oldestFence, 0, uint64(time.Minute))
		gl.DeleteSync(oldestFence)
	}
}

const verticesPerFence = 24 << 10

// throttleCommandQueue flushes a software rasteriser's command queue every verticesPerFence vertices. The driver's
// fragment threads then run while the calling thread processes vertices. The fences also bound the queue, which would
// otherwise grow to gigabytes on a large model.
func (d *Device) throttleCommandQueue(vertexCount int) {
	if d.queuedVertexCount += vertexCount; d.rasterizesOnCPU && d.queuedVertexCount >= verticesPerFence {
		d.commandQueue.Throttle(3)
		d.queuedVertexCount = 0
	}
}

// QueryKind is the quantity that a Query measures.
type QueryKind uint32

// The query kinds.
const (
	ElapsedNanoseconds QueryKind = gl.TIME_ELAPSED
	AnySamplesPassed   QueryKind = gl.ANY_SAMPLES_PASSED
)

// Query is an OpenGL query object. The first BeginQuery creates the object, which is never deleted.
type Query struct {
	id     uint32
	result uint64
}

// BeginQuery starts measuring the commands that are submitted until EndQuery. At most one query of each kind can be active.
func (d *Device) BeginQuery(query *Query, kind QueryKind) {
	if query.id == 0 {
		query.id = d.createObject(gl.GenQueries)
	}
	gl.BeginQuery(uint32(kind), query.id)
}

// EndQuery ends the active query of kind.
func (d *Device) EndQuery(kind QueryKind) { gl.EndQuery(uint32(kind)) }

// IsReady reports whether GetResult would return without waiting.
func (q *Query) IsReady() bool {
	gl.GetQueryObjectui64v(q.id, gl.QUERY_RESULT_AVAILABLE, &q.result)
	return q.result != 0
}

// GetResult waits for the measured commands to complete, and returns the query's result.
func (q *Query) GetResult() uint64 {
	gl.GetQueryObjectui64v(q.id, gl.QUERY_RESULT, &q.result)
	return q.result
}
