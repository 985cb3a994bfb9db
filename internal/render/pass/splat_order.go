package pass

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/splatsort"
	"orbitviewer/internal/scene/animation"
)

// sortRequest contains all inputs of a depth sort of Gaussian splats. It is comparable.
type sortRequest struct {
	splatsort.View
	eye            mgl64.Vec3
	worldToView    mgl64.Mat3
	pose           *animation.Pose // nil only in the zero sortRequest
	poseVersion    uint64
	maxErrorPixels float64

	// Only the GPU sort culls against the near plane and the section plane.
	near         float64
	sectionPlane mgl64.Vec4
}

func (r *sortRequest) hasLOD() bool { return r.maxErrorPixels > 0 }

// splatState contains the draw order of a model's splats, and their instance transforms in the last frame's view space.
type splatState struct {
	sorted sortRequest // the request that produced the current order
	count  int         // number of splats in the current order; only an upper bound if gpuSorter is set

	gpuSorter *gpu.Sorter // nil if the splats are sorted on the CPU
	cpuSorter *splatsort.Sorter
	pending   sortRequest   // the request that cpuSorter is processing
	sortTime  time.Duration // duration of cpuSorter's last sort
	order     integerTable

	instanceTable    integerTable
	instanceRecords  []splatInstanceRecord
	visibleInstances []splatsort.Instance
	hasSelection     bool
}

// integerTable is a buffer texture of unsigned integers (usamplerBuffer). Each upload replaces its whole content.
type integerTable struct {
	buffer  gpu.Buffer
	texture gpu.Texture
}

func (t *integerTable) streamData(device *gpu.Device, data []byte, componentCount int) {
	if len(data) == 0 {
		return
	}
	if device.StreamBuffer(&t.buffer, data); !t.texture.IsAllocated() {
		t.texture = device.NewIntegerBufferTexture(t.buffer, componentCount)
	}
}

func (s *splatState) deleteResources(device *gpu.Device) {
	s.deleteGPUSorter(device)
	for _, table := range [...]*integerTable{&s.order, &s.instanceTable} {
		device.DeleteTexture(&table.texture)
		device.DeleteBuffer(&table.buffer)
	}
}

// updateSplatOrder sorts the splats for the frame, and binds their uniform block.
func (f *Frame) updateSplatOrder() error {
	state, request := &f.Model.splats, f.newSortRequest()
	f.updateSplatInstances(&request)
	if state.cpuSorter == nil && f.sortSplatsOnGPU(request) {
		return nil
	}
	if err := f.sortSplatsOnCPU(request); err != nil {
		return err
	}
	f.bindSplatBlock(&request, &state.sorted)
	return nil
}

// sortSplatsOnGPU sorts the splats with compute shaders, and binds their uniform block. It returns false if the driver does
// not support the sort.
func (f *Frame) sortSplatsOnGPU(request sortRequest) bool {
	state, count := &f.Model.splats, f.Model.Splats.SplatCount
	if !f.device.CanSort(count) {
		return false
	}
	programs, err := f.context.Programs.GetSplatSort(f.newSplatKey(program.SplatColor, request.hasLOD()))
	if err != nil {
		state.deleteGPUSorter(f.device)
		return false
	}
	if state.gpuSorter == nil {
		state.gpuSorter = f.device.NewSorter(count)
	}
	if f.bindSplatBlock(&request, &request); state.sorted != request {
		f.bindSplatTextures()
		f.device.Sort(state.gpuSorter, &programs)
		state.sorted, state.count = request, count
	}
	return true
}

func (s *splatState) deleteGPUSorter(device *gpu.Device) {
	if s.gpuSorter != nil {
		device.DeleteSorter(s.gpuSorter)
		s.gpuSorter, s.sorted, s.count = nil, sortRequest{}, 0
	}
}

// sortSplatsOnCPU sorts the splats in a background goroutine. A still frame, or a frame for which no order exists yet,
// waits for the order that matches request, and calls f.Checkpoint while it waits. Any other frame waits at most
// getSortTimeout(), and then uses the latest completed order, which may be stale.
func (f *Frame) sortSplatsOnCPU(request sortRequest) error {
	const pollInterval, workPerPoll = time.Millisecond, 4 << 10
	state := &f.Model.splats
	if state.cpuSorter == nil {
		state.cpuSorter = new(splatsort.Sorter)
	}
	// A later frame with another view may reuse this order, so the order normally includes the splats outside the
	// frustum. A software rasteriser discards those splats too slowly, so in that case the sort culls them. A stale
	// order can then lack splats at the image edge.
	request.CullsFrustum, request.near, request.sectionPlane = f.device.IsSoftware, 0, mgl64.Vec4{}
	deadline := time.Now().Add(f.getSortTimeout())
	for state.sorted != request {
		if !state.cpuSorter.IsRunning() {
			state.pending = request
			state.cpuSorter.Start(request.View, state.visibleInstances)
		}
		isRequired, timeout := f.IsStill || state.sorted.pose == nil, time.Until(deadline)
		if isRequired {
			timeout = pollInterval
		}
		if result, isDone := state.cpuSorter.Wait(timeout); isDone {
			state.order.streamData(f.device, memory.ToBytes(result.Order), 1)
			state.sorted, state.count, state.sortTime = state.pending, len(result.Order), result.Duration
		} else if !isRequired {
			break
		} else if f.Checkpoint != nil {
			if err := f.Checkpoint(workPerPoll); err != nil {
				return err
			}
		}
	}
	return nil
}

// getSortTimeout returns how long an interactive frame waits for the CPU sort: a small fraction of the frame time. With
// hardware rendering, it returns 0 if the last sort exceeded the timeout, since the next sort would probably exceed it
// too.
func (f *Frame) getSortTimeout() time.Duration {
	state, timeout := &f.Model.splats, 2*time.Millisecond
	if f.device.IsSoftware {
		// The rasteriser and the sort use the same cores. Rasterising takes nearly 1 µs per splat, so a timeout of
		// 100 ns per splat is about a tenth of the frame time.
		return 10*time.Millisecond + time.Duration(state.count)*100*time.Nanosecond
	}
	if state.sortTime > timeout {
		return 0
	}
	return timeout
}
