package pass

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
)

const outlineWidth = 2 // logical pixels

var selectionColor = mgl32.Vec4{1, 0.6, 0.15, 1}

// selectionOutlinePass renders the selection to a mask without a depth test, and draws the outline of that mask.
var selectionOutlinePass = Pass{
	Name:                "selection outline",
	IsEnabled:           func(p *Params) bool { return p.Model != nil && p.Selection != nil && !p.HidesOutline },
	DeclareRequirements: func(p *Params, r *Requirements) { r.TileMargin = max(r.TileMargin, int(2*outlineWidth*p.PixelRatio)) },
	Execute: func(f *Frame) error {
		desc, list := f.newListDesc(&f.View), &f.auxiliaryList
		desc.NodeFilter, desc.UsesSoftCull = f.buildNodeFilter(&f.nodeFlags, true), f.device.IsSoftware
		if list.Build(desc); len(list.Draws) == 0 && !f.hasSelectedSplats() {
			return nil
		}
		mask := gpu.NewRenderTarget(f.acquireTexture(gpu.RGBA8, 0), gpu.Texture{})
		defer f.releaseTarget(&mask)
		f.device.BeginPass(gpu.PassDesc{Target: mask, ClearsColor: true})
		s := f.newSubmission(program.ModeFlat)
		s.Style.WritesRadiance, s.Pipeline, s.Parameter = false, gpu.Pipeline{}, mgl32.Vec4{1, 1, 1, 1}
		if err := list.Submit(list.Draws, &s); err != nil {
			return err
		}
		if err := f.drawSelectedSplats(); err != nil {
			return err
		}
		margin := int((2*outlineWidth + f.Settings.PointSize) * f.PixelRatio * max(f.ResolutionScale, 1))
		rect := f.View.ComputeScreenBounds(drawlist.ComputeBounds(list.Draws)).Inset(-margin)
		if f.hasSelectedSplats() {
			rect = mask.Bounds()
		}
		f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(f.result, gpu.Texture{}), Scissor: rect})
		f.device.BindTexture(0, mask.Color[0], f.context.BilinearSampler)
		f.drawFullscreen(program.PassKey{Fragment: "outline"}, gpu.Pipeline{Blend: gpu.BlendOver}, selectionColor, f.toUVOffset(outlineWidth))
		return nil
	},
}

// buildNodeFilter fills *buffer with one flag per node and returns it. If isSelected is true, it flags the visible
// nodes that are selected or have a selected ancestor. Otherwise it flags the remaining visible nodes.
func (f *Frame) buildNodeFilter(buffer *[]bool, isSelected bool) []bool {
	*buffer = append((*buffer)[:0], f.Pose.Visible...)
	for node, isVisible := range *buffer {
		(*buffer)[node] = isVisible && f.Selection.ContainsSelfOrAncestor(node) == isSelected
	}
	return *buffer
}
