package render

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/render/resource"
)

const (
	// sliceDuration is the approximate duration of a time slice of progressive refinement. Input is processed between
	// slices.
	sliceDuration = 14 * time.Millisecond
	// fullQualityTimeout limits the time that Update spends on a still frame directly after a change of the frame
	// parameters. If the frame is unfinished at the timeout, Update cancels it and renders an interactive frame.
	fullQualityTimeout = 100 * time.Millisecond
	// residencyInterval is the minimum time between two selections of the resident mip levels during interactive frames.
	residencyInterval = 250 * time.Millisecond
)

// Viewport maintains a window's image. While the frame parameters change, it renders interactive frames, with the quality
// reduced to meet the frame time budget. While they are constant, it runs progressive refinement: a sequence of still
// frames, rendered in time slices, which converges to the final image.
type Viewport struct {
	renderer          *Renderer
	qualityController qualityController
	refinement        slicedJob

	state          frameState
	isComplete     bool // the final image for v.state is displayed
	image          gpu.Texture
	imageCount     int // number of images displayed so far
	frameTime      time.Duration
	stillFrameTime time.Duration // time spent on the refinement's first still frame; -1 once that frame is displayed
	residencyTime  time.Time     // when the resident mip levels were last selected
	isStreaming    bool          // mip levels are being decoded in the background
}

// frameState is FrameParams with the environment, and the version numbers of the models and poses. A change of any field
// invalidates the displayed image.
type frameState struct {
	params      FrameParams
	models      [2]modelState
	environment *ibl.Environment
}

type modelState struct {
	version, poseVersion uint64
	hasAllLODs           bool // Model.HasAllLODs if the settings enable shadows, ambient occlusion or the floor shadow; otherwise false
}

// NewViewport returns a Viewport without an image. It replaces the renderer's previous Viewport.
func (r *Renderer) NewViewport() *Viewport {
	r.cancelRefinement()
	r.viewport = &Viewport{renderer: r, refinement: slicedJob{device: r.context.Device, scheduler: r.scheduler}}
	return r.viewport
}

func (v *Viewport) captureState(params *FrameParams) frameState {
	state := frameState{params: *params, environment: v.renderer.context.Environment}
	for i, instance := range [2]*ModelInstance{&params.ModelInstance, &params.Comparison} {
		if s := &params.Settings; instance.Model != nil {
			state.models[i] = modelState{instance.Model.Version, instance.Pose.Version, instance.Model.HasAllLODs && (s.SamplesEnvironmentShadows() || s.Shadows)}
		}
	}
	return state
}

// IsComplete reports whether the viewport has no pending work for the params of the last Update call. If it returns
// false, call Update again.
func (v *Viewport) IsComplete() bool {
	return v.isComplete && !v.isStreaming && findModelWithGenericPrograms(&v.state.params) == nil
}

// GetFrameTime returns the render time of the last interactive frame, or of the first still frame of the last refinement,
// whichever is more recent.
func (v *Viewport) GetFrameTime() time.Duration { return v.frameTime }

// IsQualityStable reports whether at least 7 interactive frames have been measured at the current quality level.
func (v *Viewport) IsQualityStable() bool { return v.qualityController.frameCount >= 7 }

// GetMotionQuality returns the quality at which the next interactive frame is rendered.
func (v *Viewport) GetMotionQuality() (antiAliasing bool, errorPixels, resolutionScale float64) {
	quality := v.selectMotionQuality()
	return v.state.params.Settings.AntiAliasing && !quality.skipsAntiAliasing, quality.MaxErrorPixels, quality.ResolutionScale
}

// Update renders an interactive frame or a time slice of the refinement for params, if either is needed, and reports
// whether the image changed. isMoving indicates that the next call is expected to have different params.
func (v *Viewport) Update(params *FrameParams, isMoving bool) (hasChanged bool, err error) {
	v.pollFrameTimes()
	// If the previous model needed reduced quality, assume that the new model is also slow to render, and show a
	// preview: an interactive frame before the first still frame.
	isNewModel := params.Model != v.state.params.Model
	showsPreview := isNewModel && v.qualityController.qualityIndex > 0
	if isNewModel && !showsPreview {
		v.qualityController = qualityController{}
	} else if isNewModel && params.Camera != v.state.params.Camera { // an equal camera indicates a reload, where a low-resolution preview would appear as flicker
		v.qualityController = qualityController{qualityIndex: previewQualityIndex}
	}
	firstImageCount := v.imageCount
	if v.streamTextures(params, isMoving); v.captureState(params) != v.state {
		v.refinement.cancelJob()
		v.state, v.isComplete = v.captureState(params), false
		if !isMoving && !showsPreview && v.qualityController.qualityIndex <= 1 {
			v.refineImage(fullQualityTimeout)
		}
		if v.imageCount == firstImageCount {
			v.refinement.cancelJob()
			v.renderInteractiveFrame()
		}
		if showsPreview {
			v.qualityController = qualityController{}
		}
	} else if !isMoving && !v.isComplete {
		v.refineImage(sliceDuration)
	} else if !isMoving {
		v.specializePrograms()
	}
	if v.isComplete && !isMoving {
		v.renderer.context.Pool.Trim(0) // frees the pool's unused render target textures while the window is idle
	}
	if err = v.renderer.TakeError(); err != nil {
		v.refinement.cancelJob()
		v.isComplete = true // prevents a retry, which would fail with the same error
	}
	return v.imageCount != firstImageCount, err
}

func (v *Viewport) streamTextures(params *FrameParams, isMoving bool) {
	// The mip levels were selected before the running refinement started, and remain valid until params change.
	if v.refinement.isRunning() && !v.isStreaming && *params == v.state.params || isMoving && time.Since(v.residencyTime) < residencyInterval {
		return
	}
	v.refinement.cancelJob()
	v.isStreaming, v.residencyTime = updateResidency(params, resource.ResidencyPolicy{IsInteractive: true}), time.Now()
}

func (v *Viewport) pollFrameTimes() {
	for {
		frameTime, qualityIndex, ok := v.renderer.scheduler.pollFrameTime()
		if !ok {
			return
		}
		if v.frameTime = frameTime; qualityIndex == v.qualityController.qualityIndex && v.state.params.Settings.Adaptive {
			v.qualityController.recordFrameTime(frameTime)
		}
	}
}

// selectMotionQuality returns the quality of the next interactive frame. The resolution is not reduced if most mesh
// instances of a model were only a few pixels wide in the last frame, since they would disappear.
func (v *Viewport) selectMotionQuality() frameQuality {
	if !v.state.params.Settings.Adaptive {
		return fullInteractiveQuality
	}
	quality := qualityLevels[v.qualityController.qualityIndex]
	if v.renderer.compositor.hasRegion(func(f *pass.Frame) bool { return f.List.HasMostlySmallParts() }) {
		quality.ResolutionScale = 1
	}
	return quality
}

func (v *Viewport) renderInteractiveFrame() {
	r, quality := v.renderer, v.selectMotionQuality()
	r.scheduler.beginFrame()
	image, _ := r.compositor.renderFrame(&v.state.params, quality, nil) // only a checkpoint callback can cause an error
	r.scheduler.endFrame(v.qualityController.qualityIndex)
	v.showImage(image)
	v.isComplete = quality == fullInteractiveQuality && !r.compositor.hasRegion(func(f *pass.Frame) bool { return f.Requirements.IsApproximate })
	v.pollFrameTimes()
}

func (v *Viewport) showImage(image gpu.Texture) {
	v.renderer.context.Pool.Release(&v.image)
	v.image = image
	v.imageCount++
}

// refineImage runs the refinement for about duration, or until it displays a still frame.
func (v *Viewport) refineImage(duration time.Duration) {
	if v.isStreaming {
		return // each mip level upload would restart the refinement, so wait until streaming ends
	}
	if !v.refinement.isRunning() {
		v.stillFrameTime = 0
		v.refinement.startJob(v.renderStillFrames)
	}
	start, firstImageCount, isFirstFrame := time.Now(), v.imageCount, v.stillFrameTime >= 0
	v.isComplete = v.refinement.runSlice(duration)
	if !isFirstFrame {
		return
	}
	if v.stillFrameTime += time.Since(start); v.imageCount != firstImageCount {
		v.frameTime, v.stillFrameTime = v.stillFrameTime, -1
	}
	if v.stillFrameTime > fullQualityBudget || v.stillFrameTime < 0 {
		v.qualityController.selectInitialLevel(max(v.stillFrameTime, v.frameTime))
	}
}

// renderStillFrames is the refinement task. It renders a frame with approximate ambient occlusion. If that frame
// has ambient occlusion or a floor shadow, it then renders frames with increasing occlusion sample counts.
func (v *Viewport) renderStillFrames() {
	r, quality := v.renderer, stillQuality
	for steps := r.scheduler.listOcclusionSteps(); ; quality.OcclusionSampleCount, steps = steps[0], steps[1:] {
		image, err := r.compositor.renderFrame(&v.state.params, quality, v.refinement.handleCheckpoint)
		if err != nil {
			return
		}
		r.scheduler.throttleWork()
		v.showImage(image)
		if len(steps) == 0 || !r.compositor.hasRegion(func(f *pass.Frame) bool { return pass.SamplesEnvironment(&f.Params) }) || v.refinement.suspendJob() != nil {
			return
		}
	}
}

// Present copies the displayed image to destination, or clears destination to black if there is no image. Later draws
// render to destination.
func (v *Viewport) Present(destination *gpu.RenderTarget) {
	device, source := v.renderer.context.Device, gpu.NewRenderTarget(v.image, gpu.Texture{})
	if v.image.IsAllocated() {
		device.Blit(*destination, destination.Bounds(), source, source.Bounds())
	} else {
		device.BeginPass(gpu.PassDesc{Target: *destination, ClearsColor: true, ClearColors: [2]mgl32.Vec4{{3: 1}}})
	}
}

// showsFinalImage reports whether the displayed image, excluding the columns of RightInset, is the final image for
// params, which describes an exported image.
func (v *Viewport) showsFinalImage(params FrameParams) bool {
	params.RightInset = v.state.params.RightInset
	params.Size.X += params.RightInset
	params.HidesOutline = params.HidesOutline && (params.Selection != nil || params.Comparison.Selection != nil)
	return v.IsComplete() && v.image.GetSize() == params.Size && v.captureState(&params) == v.state
}

// ReadImage reads back the displayed image.
func (v *Viewport) ReadImage() *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: v.image.GetSize()})
	v.renderer.readIntoImage(img, img.Rect, v.image, image.Point{})
	return img
}
