package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Topology is the primitive type of a draw call.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota
	Lines
	Points
)

var topologyModes = [...]uint32{Triangles: gl.TRIANGLES, Lines: gl.LINES, Points: gl.POINTS}

// Range is a contiguous range of indices, or of vertices in a non-indexed draw.
type Range struct{ First, Count int32 }

// DrawCall describes the geometry of one draw.
type DrawCall struct {
	Topology    Topology
	VertexArray *VertexArray
	Indices     Buffer // uint32 indices; unallocated for a non-indexed draw
	Ranges      []Range

	InstanceCount     int       // 0: not instanced
	FirstInstance     int       // index of the InstanceAttribute element that the first instance reads
	InstanceAttribute Attribute // must have IsPerInstance and a nonzero Stride
}

// DrawStats counts the submitted draw calls and triangles.
type DrawStats struct{ DrawCallCount, TriangleCount int }

const indexType, bytesPerIndex = gl.UNSIGNED_INT, 4

// multiDrawArgs contains the argument arrays of a multi-draw call. They are reused, so that a frame does not allocate.
type multiDrawArgs struct {
	firsts, counts []int32
	offsets        []uintptr
}

// Draw submits call with the current pipeline.
func (d *Device) Draw(call *DrawCall) {
	if len(call.Ranges) == 0 {
		return
	}
	d.bindVertexArray(call.VertexArray)
	if call.Indices.id != 0 {
		gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, call.Indices.id)
	}
	if call.InstanceCount > 0 {
		d.drawInstanced(call)
		d.Stats.DrawCallCount += len(call.Ranges)
	} else {
		d.drawRanges(call)
		d.Stats.DrawCallCount++
	}
	vertexCount := 0
	for _, r := range call.Ranges {
		vertexCount += int(r.Count) * max(call.InstanceCount, 1)
	}
	if call.Topology == Triangles {
		d.Stats.TriangleCount += vertexCount / 3
	}
	d.throttleCommandQueue(vertexCount)
}

func (d *Device) drawRanges(call *DrawCall) {
	args, mode := &d.multiDraw, topologyModes[call.Topology]
	args.firsts, args.counts, args.offsets = args.firsts[:0], args.counts[:0], args.offsets[:0]
	for _, r := range call.Ranges {
		args.firsts, args.counts = append(args.firsts, r.First), append(args.counts, r.Count)
		args.offsets = append(args.offsets, uintptr(r.First)*bytesPerIndex)
	}
	if call.Indices.id == 0 {
		gl.MultiDrawArrays(mode, &args.firsts[0], &args.counts[0], int32(len(args.counts)))
		return
	}
	// OpenGL declares index buffer offsets as pointers.
	gl.MultiDrawElements(mode, &args.counts[0], indexType, (*unsafe.Pointer)(unsafe.Pointer(&args.offsets[0])), int32(len(args.counts)))
}

// DrawProcedural draws vertexCount vertices as triangles without attributes; the vertex shader uses gl_VertexID.
func (d *Device) DrawProcedural(vertexCount int) {
	d.bindVertexArray(d.emptyVertexArray)
	gl.DrawArrays(gl.TRIANGLES, 0, int32(vertexCount))
	d.Stats.DrawCallCount++
}

// DrawProceduralRange is like DrawProcedural, but gl_VertexID starts at firstVertex. It also updates
// Stats.TriangleCount. On a software rasteriser it may block, to limit the number of queued commands.
func (d *Device) DrawProceduralRange(firstVertex, vertexCount int) {
	d.bindVertexArray(d.emptyVertexArray)
	gl.DrawArrays(gl.TRIANGLES, int32(firstVertex), int32(vertexCount))
	d.Stats.DrawCallCount, d.Stats.TriangleCount = d.Stats.DrawCallCount+1, d.Stats.TriangleCount+vertexCount/3
	d.throttleCommandQueue(vertexCount)
}
