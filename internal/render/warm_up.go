package render

import "orbitviewer/internal/render/resource"

// findModelWithGenericPrograms returns a model of params that still draws some materials with generic programs, or nil.
// A generic program is a shader program with the features of many materials. It reduces the compilation time before the
// first frame, but is slower per pixel than a program that is specialised for one feature set.
func findModelWithGenericPrograms(params *FrameParams) *Model {
	for _, model := range [...]*Model{params.Model, params.Comparison.Model} {
		if model == nil {
			continue
		}
		if specializedCount, groupCount := model.GetSpecializedGroupCounts(); specializedCount < groupCount {
			return model
		}
	}
	return nil
}

// specializePrograms replaces generic programs by faster, specialised programs while the viewport is idle. If a hardware
// driver compiles shaders in parallel, it replaces all programs of one model at once. Otherwise each call replaces the
// programs of one group of materials with equal features.
func (v *Viewport) specializePrograms() {
	r, params := v.renderer, &v.state.params
	model := findModelWithGenericPrograms(params)
	if model == nil {
		return
	}
	previousCount, nextCount := model.GetSpecializedGroupCounts()
	if device := r.context.Device; device.IsSoftware || !device.HasParallelCompile {
		nextCount = previousCount + 1
	}
	model.SetSpecializedGroupCount(nextCount)
	quality := v.selectMotionQuality()
	if r.compositor.prepareFrame(params, quality); !r.compositor.startPrograms() {
		model.SetSpecializedGroupCount(previousCount)
		return
	}
	// Render and discard one frame, since some drivers generate a program's code only at its first draw.
	image, _ := r.compositor.renderFrame(params, quality, nil)
	r.context.Pool.Release(&image)
}

// PrepareInteractiveFrames synchronously prepares for interactive frames of params: it specialises the programs, loads the required
// mip levels, and computes all samples of the cached ambient occlusion volume (pass.ambientField). A Viewport does the
// same work incrementally, across Update calls.
func (r *Renderer) PrepareInteractiveFrames(params *FrameParams) error {
	r.cancelRefinement()
	for model := findModelWithGenericPrograms(params); model != nil; model = findModelWithGenericPrograms(params) {
		_, groupCount := model.GetSpecializedGroupCounts()
		model.SetSpecializedGroupCount(groupCount)
	}
	updateResidency(params, resource.ResidencyPolicy{IsInteractive: true, IsExact: true})
	r.compositor.prepareFrame(params, finalQuality)
	for _, region := range r.compositor.regions {
		region.Checkpoint = nil
		if err := region.UpdateAmbientField(); err != nil {
			return err
		}
	}
	return r.TakeError()
}

// WarmUp renders one time slice of an interactive frame that is never displayed, and reports whether that frame is finished.
// Drivers generate a program's code at its first draw, so this shortens the first displayed frame of the same model.
// Call WarmUp only while IsComplete returns true. Any other rendering cancels the frame; the next WarmUp call then
// calls getParams and restarts it.
func (v *Viewport) WarmUp(getParams func() FrameParams) (isDone bool) {
	r, job := v.renderer, &v.refinement
	if !job.isRunning() {
		job.startJob(func() {
			params := getParams()
			// Yield until the driver has compiled the programs in the background, so that the event loop is not blocked.
			for r.compositor.prepareFrame(&params, previewQuality); !r.compositor.startPrograms(); {
				if job.suspendJob() != nil {
					return
				}
			}
			image, _ := r.compositor.renderFrame(&params, previewQuality, job.suspendIfDue)
			r.context.Pool.Release(&image)
			r.context.Pool.Trim(0)
		})
	}
	return job.runSlice(sliceDuration)
}
