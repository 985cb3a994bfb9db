// Package render renders models with a pose and a camera, for both the window and exported images. It schedules frames and
// combines their images; package pass draws them. Call it only from the thread of the OpenGL context.
//
// An interactive frame is rendered while the camera moves or an animation plays, and may have reduced quality. A still
// frame is rendered at full quality while the camera and the pose are constant. Progressive refinement renders a
// sequence of still frames in time slices, with increasing ambient occlusion sample counts.
package render

import (
	"time"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/scene"
)

// Aliases of the types of package pass that callers use.
type (
	Model         = pass.Model
	ModelInstance = pass.ModelInstance
)

// FrameParams contains all inputs of a frame. It is comparable.
type FrameParams struct {
	pass.Params
	Comparison ModelInstance // the second model of a comparison; unused if its Model is nil
	RightInset int           // width in pixels of the UI panel at the right edge, where no model is rendered
}

// Renderer contains the state that all frames of an OpenGL context share.
type Renderer struct {
	context    *resource.Context
	scheduler  frameScheduler
	compositor *compositor
	viewport   *Viewport // its refinement shares compositor, so cancel the refinement before any other rendering
}

// New returns a Renderer. Call SetEnvironment before rendering.
func New(device *gpu.Device) *Renderer {
	r := &Renderer{context: resource.NewContext(device), scheduler: newFrameScheduler(device)}
	r.compositor = newCompositor(r.context, r.scheduler)
	return r
}

// SetEnvironment uploads env and uses it for later frames.
func (r *Renderer) SetEnvironment(env *ibl.Environment) {
	r.cancelRefinement()
	r.context.SetEnvironment(env)
}

// DeferUploads makes later uploads incremental: they are queued, and ProcessUploads executes them. The wake callback is
// called from another goroutine when a texture has been decoded in the background.
func (r *Renderer) DeferUploads(wake func()) {
	r.context.Uploads.IsDeferred, r.context.Wake = true, wake
}

// ProcessUploads executes the queued uploads until deadline, and reports whether any remain.
func (r *Renderer) ProcessUploads(deadline time.Time) (hasMore bool) {
	if r.context.Uploads.IsEmpty() {
		return false
	}
	r.cancelRefinement()
	return r.context.Uploads.Process(deadline)
}

// NewModel returns a Model with no geometry or texture uploaded.
func (r *Renderer) NewModel(source *scene.Model, plan *texture.Plan) *Model {
	return &Model{Model: r.context.NewModel(source, plan)}
}

// UploadBatch uploads b, a group of model's geometry that shares one set of buffers. The loader can produce several
// versions of a batch: a low-detail proxy mesh, the full-detail mesh and the LODs. Each call uploads one version.
func (r *Renderer) UploadBatch(model *Model, b *batch.Batch) {
	r.cancelRefinement()
	model.UploadBatch(b)
}

// UploadTexture uploads the texture at index in model's texture.Plan. It calls the release callback when it no longer
// reads the pixels argument.
func (r *Renderer) UploadTexture(model *Model, index int, pixels *texture.Pixels, release func()) {
	r.cancelRefinement()
	model.UploadTexture(index, pixels, release)
}

// CloseModel deletes a model's GPU resources.
func (r *Renderer) CloseModel(model *Model) {
	r.cancelRefinement()
	model.Close()
	r.context.Device.DeleteTexture(&r.compositor.pixelDifferences)
	for _, frame := range r.compositor.frames {
		frame.Reset()
	}
}

// SelectTextureLevels selects the mip levels that UploadTexture uploads, for the view of params. isInteractive
// indicates that the camera is expected to move.
func (r *Renderer) SelectTextureLevels(params *FrameParams, isInteractive bool) {
	r.cancelRefinement()
	selectTextureLevels(params.Params, resource.ResidencyPolicy{IsInteractive: isInteractive, IsExact: !isInteractive})
}

func selectTextureLevels(params pass.Params, policy resource.ResidencyPolicy) {
	if params.Model != nil {
		view := params.UpdateView(1)
		params.Model.SelectTextureLevels(&view, params.Variant, policy)
	}
}

// updateResidency selects and loads the mip levels that the view needs for the textures of each model in params, and
// reports whether any are still being decoded.
func updateResidency(params *FrameParams, policy resource.ResidencyPolicy) (isPending bool) {
	for _, instance := range [...]ModelInstance{params.ModelInstance, params.Comparison} {
		if modelParams := params.Params; instance.Model != nil {
			modelParams.ModelInstance = instance
			selectTextureLevels(modelParams, policy)
			isPending = instance.Model.UpdateResidency(policy.IsExact) || isPending
		}
	}
	return isPending
}

func (r *Renderer) cancelRefinement() {
	if r.viewport != nil {
		r.viewport.refinement.cancelJob()
	}
}

// TakeError returns and clears the first shader or OpenGL error.
func (r *Renderer) TakeError() error { return r.context.TakeError() }

// CountPrograms returns the number of shader programs for model surfaces whose compilation has been started.
func (r *Renderer) CountPrograms() int { return r.context.Programs.CountSurfaces() }
