package pass

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// Frame renders one model's image. One Frame is reused for consecutive images, to avoid allocations.
type Frame struct {
	Params
	Quality
	Budget LightingBudget
	// Checkpoint, if set, is called between draw calls. Its argument is the estimated cost since the previous call;
	// drawing one vertex index costs 1. It may suspend the frame, provided that only the UI is drawn until the frame
	// resumes. Returning an error cancels the frame.
	Checkpoint func(work int) error

	View         view.View
	List         drawlist.List // draws of the main view
	Requirements Requirements

	context *resource.Context
	device  *gpu.Device
	style   program.Style    // shader options of shaded surfaces
	target  gpu.RenderTarget // render target of the passes between beginScenePass and resolvePass
	result  gpu.Texture

	auxiliaryList  drawlist.List // scratch list for passes that do not draw List, such as shadow maps
	auxiliaryView  view.View
	uniforms       uniformBuffers
	lights         lightTable
	directions     directionBatch
	lineBatch      lineBatch
	peelQuery      gpu.Query
	nodeFlags      []bool // scratch buffer, by node index
	xRayNodeFilter []bool // by node index: set for the visible selected nodes, which Settings.XRay does not make translucent
}

// NewFrame returns a Frame that draws with context.
func NewFrame(context *resource.Context, budget LightingBudget) *Frame {
	return &Frame{Budget: budget, context: context, device: context.Device}
}

// Reset clears every pointer into a model.
func (f *Frame) Reset() {
	f.Params = Params{}
	f.List.Reset()
	f.auxiliaryList.Reset()
}

// Prepare computes f.View, f.Requirements and f.List from f.Params and f.Quality.
func (f *Frame) Prepare() {
	s := &f.Settings
	f.View = f.UpdateView(f.ResolutionScale)
	GetRequirements(&f.Params, &f.Requirements)
	f.lights.collectLights(f)
	f.style = program.Style{
		View: s.View, ToneMapping: s.ToneMapping, HasSection: s.Section, WritesRadiance: f.Requirements.NeedsRadiance,
		HasLights: len(f.lights.lights) > 0, HasShadows: len(f.lights.lights) > 0 && lightShadowPass.IsEnabled(&f.Params),
		HasOcclusion: hasAmbientOcclusion(&f.Params), SearchesOcclusion: f.IsStill || !f.device.IsSoftware,
		HasBloom: s.Bloom, IsTransparentOutput: s.Transparent,
	}
	if xRayPass.IsEnabled(&f.Params) {
		f.buildNodeFilter(&f.xRayNodeFilter, true)
	}
	desc := f.newListDesc(&f.View)
	if !f.IsCompileOnly {
		desc.UsesSoftCull, desc.SortsTriangles = f.device.IsSoftware && f.SampleCount == 0, f.IsStill && f.exceedsPeelElementLimit()
	}
	f.selectScalarFieldModel(&desc)
	f.List.Build(desc)
}

// StartPrograms starts compiling the prepared frame's surface programs, and reports whether all are ready.
func (f *Frame) StartPrograms() (isReady bool) {
	opaque, transparent := f.newOpaqueSubmission(), f.newTransparentSubmission()
	isReady = f.List.StartPrograms(f.List.GetQueues(drawlist.OpaqueQueue, drawlist.MaskedQueue), &opaque)
	isReady = f.List.StartPrograms(f.List.GetQueues(drawlist.BlendedQueue, drawlist.BlendedQueue), &opaque) && isReady
	return f.List.StartPrograms(f.List.GetQueues(drawlist.TransmissiveQueue, drawlist.BlendedQueue), &transparent) && isReady
}

// Execute runs the passes of the prepared frame. The returned texture has the size f.View.Size, and the caller must
// release it to the texture pool.
func (f *Frame) Execute() (result gpu.Texture, err error) {
	for i := 0; i < len(passes) && err == nil; i++ {
		if pass := &passes[i]; pass.IsEnabled(&f.Params) {
			f.device.PushDebugGroup(pass.Name)
			err = pass.Execute(f)
			f.device.PopDebugGroup()
		}
	}
	f.releaseTarget(&f.target)
	if err != nil {
		f.context.Pool.Release(&f.result)
	}
	result, f.result = f.result, gpu.Texture{}
	return result, err
}

func (f *Frame) newListDesc(v *view.View) drawlist.Desc {
	desc := drawlist.Desc{
		Pose: f.Pose, Variant: f.Variant, View: v, Settings: &f.Settings, PointSize: f.Settings.PointSize * f.PixelRatio, MaxErrorPixels: f.MaxErrorPixels,
	}
	if f.Model != nil {
		desc.Model = f.Model.Model
	}
	if f.Settings.XRay {
		desc.NodeFilter = f.xRayNodeFilter
	}
	return desc
}

// newSubmission returns a depth-tested Submission for mode.
func (f *Frame) newSubmission(mode program.Mode) drawlist.Submission {
	style := f.style
	if mode != program.ModeShaded {
		style = program.Style{Mode: mode, View: style.View, HasSection: style.HasSection, WritesRadiance: style.WritesRadiance && mode == program.ModeFlat}
	}
	return drawlist.Submission{Style: style, Pipeline: gpu.Pipeline{DepthTest: gpu.DepthLessEqual, DepthWrite: true}, Checkpoint: f.Checkpoint}
}

// reportPixelWork calls Checkpoint with the estimated cost of shading size.X × size.Y pixels.
func (f *Frame) reportPixelWork(size image.Point) error {
	const pixelsPerIndex = 4
	if f.Checkpoint == nil {
		return nil
	}
	return f.Checkpoint(size.X * size.Y / pixelsPerIndex)
}

// acquireTexture returns a pooled texture of the view's size.
func (f *Frame) acquireTexture(format gpu.Format, sampleCount int) gpu.Texture {
	return f.context.Pool.Acquire(gpu.TextureDesc{Format: format, Width: f.View.Size.X, Height: f.View.Size.Y, SampleCount: sampleCount})
}

func (f *Frame) releaseTarget(target *gpu.RenderTarget) {
	for _, attachment := range [...]*gpu.Texture{&target.Color[0], &target.Color[1], &target.Depth} {
		f.context.Pool.Release(attachment)
	}
}

// setPassProgram binds the program for key, with the given pipeline state and drawUniforms. If that program failed to
// compile, it binds nothing and returns false.
func (f *Frame) setPassProgram(key program.PassKey, pipeline gpu.Pipeline, drawUniforms ...mgl32.Vec4) bool {
	if pipeline.Program = f.context.Programs.GetPass(key); pipeline.Program != nil {
		f.device.SetPipeline(pipeline)
		f.device.SetDrawUniforms(drawUniforms...)
	}
	return pipeline.Program != nil
}

// drawFullscreen draws one triangle that covers the viewport. key.Vertex defaults to "fullscreen".
func (f *Frame) drawFullscreen(key program.PassKey, pipeline gpu.Pipeline, drawUniforms ...mgl32.Vec4) {
	if key.Vertex == "" {
		key.Vertex = "fullscreen"
	}
	if f.setPassProgram(key, pipeline, drawUniforms...) {
		f.device.DrawProcedural(3)
	}
}

// getShadowMapBounds returns the box that shadow maps cover. That is normally Model.WorldBounds. If the radius of
// Model.WorldBounds exceeds maxRadiusRatio times the non-zero radius of f.Bounds, the model has distant outliers, and
// the result is f.Bounds.
func (f *Frame) getShadowMapBounds() scene.Box {
	const maxRadiusRatio = 8
	bounds, radius := f.Model.WorldBounds, f.Bounds.GetRadius()
	if f.hasFloor() && bounds.GetRadius() > maxRadiusRatio*radius {
		return f.Bounds
	}
	return bounds
}
