package pass

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
)

// beginScenePass binds the resources that the passes before resolvePass share, and clears their render target. Surfaces
// write tone-mapped colour, so that anti-aliasing and blending act on sRGB-encoded values and the background colour is
// exact. If a pass needs linear radiance, surfaces also write it to a second attachment.
var beginScenePass = Pass{Name: "begin scene", IsEnabled: isAlwaysEnabled, Execute: func(f *Frame) error {
	f.target = gpu.NewRenderTarget(f.acquireTexture(gpu.RGBA8, f.SampleCount), f.acquireTexture(gpu.Depth24Stencil8, f.SampleCount))
	if f.Requirements.NeedsRadiance {
		f.target.Color[1] = f.acquireTexture(gpu.RGBA16F, f.SampleCount)
	}
	desc := gpu.PassDesc{Target: f.target, ClearsColor: true, ClearsDepth: true, ClearDepth: 1}
	for channel, value := range f.Settings.GetBackgroundPixel() {
		desc.ClearColors[0][channel] = float32(value) / 255
	}
	f.device.BeginPass(desc)
	f.bindCamera(&f.View)
	f.bindFrameResources()
	return nil
}}

// opaquePass draws the opaque and the alpha-tested surfaces. It also draws the opaque fragments of blended surfaces, so
// that those fragments need no sorting.
var opaquePass = Pass{
	Name: "opaque", IsEnabled: hasModel,
	DeclareRequirements: func(p *Params, r *Requirements) {
		r.HasThinLines = r.HasThinLines || p.Model.HasLines || p.Settings.View == settings.Wireframe
	},
	Execute: func(f *Frame) error {
		submission := f.newOpaqueSubmission()
		return f.submitOpaqueFragments(&f.List, &submission)
	},
}

func (f *Frame) newOpaqueSubmission() drawlist.Submission {
	s := f.newSubmission(program.ModeShaded)
	if f.Settings.View == settings.Wireframe {
		s = f.newSubmission(program.ModeFlat)
		s.Pipeline.Wireframe, s.Parameter = true, f.getLineColor()
	}
	s.AlphaFilter, s.Pipeline.PolygonOffset = drawlist.OpaqueFragments, f.Settings.Edges || f.Settings.FeatureEdges || f.Settings.DefectEdges || hasCADEdges(&f.Params)
	if f.Settings.View.IsScalar() {
		s.Parameter = f.getColorScaleParameter()
	}
	return s
}

func (f *Frame) submitOpaqueFragments(list *drawlist.List, s *drawlist.Submission) error {
	if s.Style.Mode == program.ModeShaded && sectionCapPass.IsEnabled(&f.Params) {
		return f.submitSectionedSurfaces(list, s)
	}
	// Alpha-tested draws prevent early depth writes, so they come last.
	return submitQueues(list, s, drawlist.OpaqueQueue, drawlist.MaskedQueue, drawlist.BlendedQueue)
}

func submitQueues(list *drawlist.List, s *drawlist.Submission, queues ...drawlist.Queue) error {
	for _, queue := range queues {
		if err := list.Submit(list.GetQueues(queue, queue), s); err != nil {
			return err
		}
	}
	return nil
}

var wireframeColor = mgl32.Vec4{0, 0, 0, 0.6}

// wireframePass draws the triangles again, as lines over the shaded surface.
var wireframePass = Pass{
	Name: "wireframe", DeclareRequirements: declareThinLines,
	IsEnabled: func(p *Params) bool {
		return p.Model != nil && p.Settings.Edges && p.Settings.View != settings.Wireframe
	},
	Execute: func(f *Frame) error {
		s := f.newSubmission(program.ModeFlat)
		s.Pipeline.Wireframe, s.Pipeline.Blend, s.Pipeline.DepthWrite = true, gpu.BlendOver, false
		s.Parameter, s.TrianglesOnly = wireframeColor, true
		list := &f.List
		if list.Model != f.Model.Model { // f.List draws the copy with per-vertex scalars (Model.Field), which may be subdivided
			list = &f.auxiliaryList
			list.Build(f.newListDesc(&f.View))
		}
		return list.Submit(list.Draws, &s)
	},
}

// resolvePass stores the single-sampled image in Frame.result, for the later passes.
var resolvePass = Pass{Name: "resolve", IsEnabled: isAlwaysEnabled, Execute: func(f *Frame) error {
	if f.SampleCount == 0 {
		f.result, f.target.Color[0] = f.target.Color[0], gpu.Texture{}
		return nil
	}
	f.result = f.acquireTexture(gpu.RGBA8, 0)
	f.copyTexture(f.result, f.target.Color[0], f.target.Bounds())
	return f.reportPixelWork(f.View.Size)
}}

// copyTexture copies rect of source to the corresponding rectangle of destination, resolving samples or scaling as
// needed.
func (f *Frame) copyTexture(destination, source gpu.Texture, rect image.Rectangle) {
	scalePoint := func(p image.Point) image.Point {
		return image.Pt(p.X*destination.Width/source.Width, p.Y*destination.Height/source.Height)
	}
	f.device.Blit(gpu.NewRenderTarget(destination, gpu.Texture{}), image.Rectangle{Min: scalePoint(rect.Min), Max: scalePoint(rect.Max)},
		gpu.NewRenderTarget(source, gpu.Texture{}), rect)
}

// getLineColor returns a line colour that contrasts with the background.
func (f *Frame) getLineColor() mgl32.Vec4 {
	if b := f.Settings.Background; 0.2*b[0]+0.7*b[1]+0.1*b[2] > 0.55 {
		return mgl32.Vec4{0.08, 0.08, 0.1, 1}
	}
	return mgl32.Vec4{0.86, 0.88, 0.92, 1}
}
