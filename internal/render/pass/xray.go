package pass

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// maxXRayOpacity is the upper limit of the combined opacity of all layers, so that the selection remains visible inside
// a large assembly.
const maxXRayOpacity = 0.6

// xRayPass draws the unselected nodes as translucent layers; the opaque and transparency passes omit those nodes. All
// layers have the same colour, so blending is order-independent.
var xRayPass = Pass{
	Name:      "x-ray",
	IsEnabled: func(p *Params) bool { return p.Model != nil && p.Settings.XRay },
	Execute: func(f *Frame) error {
		desc, list := f.newListDesc(&f.View), &f.auxiliaryList
		desc.NodeFilter = f.buildNodeFilter(&f.nodeFlags, false)
		if list.Build(desc); len(list.Draws) == 0 {
			return nil
		}
		layers := f.acquireTexture(gpu.RGBA8, f.SampleCount)
		defer f.context.Pool.Release(&layers)
		f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(layers, f.target.Depth), ClearsColor: true})
		s := f.newSubmission(program.ModeXRay)
		s.Pipeline.DepthWrite, s.Pipeline.Blend, s.Parameter = false, gpu.BlendOver, mgl32.Vec4{1, 1, 1, 1}
		if err := list.Submit(list.Draws, &s); err != nil {
			return err
		}
		if f.SampleCount > 0 {
			resolved := f.acquireTexture(gpu.RGBA8, 0)
			f.copyTexture(resolved, layers, f.target.Bounds())
			f.context.Pool.Release(&layers)
			layers = resolved
		}
		f.device.BeginPass(gpu.PassDesc{Target: f.target})
		f.device.BindTexture(0, layers, f.context.NearestSampler)
		f.drawFullscreen(program.PassKey{Fragment: "xray", WritesRadiance: f.style.WritesRadiance}, gpu.Pipeline{Blend: gpu.BlendOver}, f.getLineColor().Mul(maxXRayOpacity))
		return f.reportPixelWork(f.View.Size)
	},
}

// xRayFilterKey identifies the set of nodes that Settings.XRay does not make translucent.
type xRayFilterKey struct {
	isXRay    bool
	selection *scene.NodeSet
}

func (p *Params) getXRayFilterKey() xRayFilterKey {
	if !p.Settings.XRay {
		return xRayFilterKey{}
	}
	return xRayFilterKey{true, p.Selection}
}
