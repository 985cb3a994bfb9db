package render

import (
	"math"
	"time"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/pass"
)

// frameScheduler abstracts the differences in frame scheduling between a GPU and a software rasteriser.
type frameScheduler interface {
	// beginFrame and endFrame measure the time of an interactive frame. pollFrameTime later returns that time together with
	// the qualityIndex passed to endFrame.
	beginFrame()
	endFrame(qualityIndex int)
	// pollFrameTime returns the time of the oldest frame that has finished and not been returned yet.
	pollFrameTime() (frameTime time.Duration, qualityIndex int, ok bool)
	// throttleWork waits at least for the commands submitted before the previous throttleWork call, so that wall-clock
	// time measures the rendering cost.
	throttleWork()

	// addAntiAliasing returns quality with multisampling or supersampling enabled. The quality argument must have
	// neither enabled. elementCount is the number of triangles, lines and points of all models, and pixelCount is the
	// image's width × height.
	addAntiAliasing(quality pass.Quality, canSupersample bool, elementCount, pixelCount int) pass.Quality
	// listOcclusionSteps returns the ambient occlusion sample counts at which progressive refinement displays an
	// image.
	listOcclusionSteps() []int
	getLightingBudget() pass.LightingBudget
}

func newFrameScheduler(device *gpu.Device) frameScheduler {
	if device.IsSoftware {
		return &softwareScheduler{device: device}
	}
	return &hardwareScheduler{device: device}
}

func addMultisampling(quality pass.Quality, device *gpu.Device) pass.Quality {
	if device.MaxSampleCount >= multisampleCount {
		quality.SampleCount = multisampleCount
	}
	return quality
}

const (
	multisampleCount = 4
	supersampleScale = 2
)

// hardwareScheduler does not wait for the GPU at the end of an interactive frame, so that the CPU and the GPU work in
// parallel. Frame times are reported asynchronously.
type hardwareScheduler struct {
	device                  *gpu.Device
	frames                  [4]timedFrame // ring buffer
	begunCount, polledCount int
	fences                  gpu.FenceQueue
}

type timedFrame struct {
	query        gpu.Query
	startTime    time.Time
	cpuTime      time.Duration
	qualityIndex int
}

func (s *hardwareScheduler) beginFrame() {
	s.polledCount = max(s.polledCount, s.begunCount+1-len(s.frames)) // drops the oldest result if the ring is full
	frame := &s.frames[s.begunCount%len(s.frames)]
	frame.startTime = time.Now()
	s.device.BeginQuery(&frame.query, gpu.ElapsedNanoseconds)
}

func (s *hardwareScheduler) endFrame(qualityIndex int) {
	s.device.EndQuery(gpu.ElapsedNanoseconds)
	frame := &s.frames[s.begunCount%len(s.frames)]
	frame.cpuTime, frame.qualityIndex = time.Since(frame.startTime), qualityIndex
	s.begunCount++
}

func (s *hardwareScheduler) pollFrameTime() (frameTime time.Duration, qualityIndex int, ok bool) {
	frame := &s.frames[s.polledCount%len(s.frames)]
	if s.polledCount == s.begunCount || !frame.query.IsReady() {
		return 0, 0, false
	}
	s.polledCount++
	return max(frame.cpuTime, time.Duration(frame.query.GetResult())), frame.qualityIndex, true
}

func (s *hardwareScheduler) throttleWork() { s.fences.Throttle(1) }

func (s *hardwareScheduler) addAntiAliasing(quality pass.Quality, _ bool, _, _ int) pass.Quality {
	return addMultisampling(quality, s.device)
}

func (s *hardwareScheduler) listOcclusionSteps() []int {
	return []int{32, 64, 128, 256, pass.MaxOcclusionSampleCount}
}

func (s *hardwareScheduler) getLightingBudget() pass.LightingBudget {
	return pass.LightingBudget{
		MaxFieldIndexCount: 6_000_000, MaxFieldBatchCount: math.MaxInt, MaxOcclusionElementCount: math.MaxInt, OcclusionMapScale: 1, LightAtlasSize: 4096,
	}
}

// softwareScheduler measures wall-clock time and waits for each frame. A software rasteriser shares the CPU cores with
// the application, and its timer queries exclude part of the rendering time.
type softwareScheduler struct {
	device       *gpu.Device
	startTime    time.Time
	frameTime    time.Duration // 0 once polled
	qualityIndex int
}

func (s *softwareScheduler) beginFrame() {
	s.device.Finish() // excludes earlier commands, such as a buffer swap, from the measured time
	s.startTime = time.Now()
}

func (s *softwareScheduler) endFrame(qualityIndex int) {
	s.device.Finish()
	s.frameTime, s.qualityIndex = max(time.Since(s.startTime), 1), qualityIndex
}

func (s *softwareScheduler) pollFrameTime() (frameTime time.Duration, qualityIndex int, ok bool) {
	frameTime, s.frameTime = s.frameTime, 0
	return frameTime, s.qualityIndex, frameTime > 0
}

func (s *softwareScheduler) throttleWork() { s.device.Finish() }

// addAntiAliasing selects supersampling for geometry with few pixels per triangle, line or point, because with
// multisampling a software rasteriser shades a whole pixel block for each triangle, even if the triangle is occluded.
func (s *softwareScheduler) addAntiAliasing(quality pass.Quality, canSupersample bool, elementCount, pixelCount int) pass.Quality {
	const maxPixelsPerElement = 16
	if canSupersample && elementCount*maxPixelsPerElement > pixelCount {
		quality.ResolutionScale = supersampleScale
		return quality
	}
	return addMultisampling(quality, s.device)
}

func (s *softwareScheduler) listOcclusionSteps() []int {
	return []int{96, pass.MaxOcclusionSampleCount}
}

// getLightingBudget returns lower limits than for a GPU, so that the ambient occlusion of a large model takes seconds
// instead of minutes.
func (s *softwareScheduler) getLightingBudget() pass.LightingBudget {
	return pass.LightingBudget{
		MaxFieldIndexCount: 100_000, MaxFieldBatchCount: 1, MaxOcclusionElementCount: 16 << 20, OcclusionMapScale: 2.0 / 3, LightAtlasSize: 2048,
	}
}
