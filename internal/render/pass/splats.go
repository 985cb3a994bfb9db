package pass

import (
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
)

// splatPass blends Gaussian splats from back to front, with their stored colours and no lighting or tone mapping. The
// splats are tested against the depth of the opaque surfaces.
var splatPass = Pass{
	Name: "splats", IsEnabled: hasSplats,
	// IsApproximate: an interactive frame may use the sort order of an earlier frame.
	// CoversBackground: the model's bounds contain only the splat centres, so splats extend outside those bounds.
	DeclareRequirements: func(_ *Params, r *Requirements) { r.IsApproximate, r.CoversBackground = true, true },
	Execute: func(f *Frame) error {
		if err := f.updateSplatOrder(); err != nil {
			return err
		}
		pipeline := gpu.Pipeline{DepthTest: gpu.DepthLessEqual, Blend: gpu.BlendOver}
		if err := f.drawSplats(program.SplatColor, pipeline); err != nil || !transparencyPass.IsEnabled(&f.Params) && !f.Settings.Bounds {
			return err
		}
		// Write depth, so that the splats occlude the transparent surfaces and the bounding box, which are drawn later.
		pipeline.DepthWrite = true
		return f.drawSplats(program.SplatDepth, pipeline)
	},
}

func hasSplats(p *Params) bool { return p.Model != nil && p.Model.Splats != nil }

// HasOnlySplats reports whether the model has splats and no other geometry. Multisampling and supersampling are then
// unnecessary, since the shaders of splats and overlay lines anti-alias their edges.
func (p *Params) HasOnlySplats() bool { return hasSplats(p) && len(p.Model.Renderables) == 0 }

func (f *Frame) newSplatKey(mode program.SplatMode, hasLOD bool) program.SplatKey {
	set := f.Model.Splats
	key := program.SplatKey{
		Mode: mode, HasSingleInstance: len(set.Instances) == 1, HasLOD: hasLOD, HasSection: f.Settings.Section,
		WritesRadiance: f.style.WritesRadiance && mode != program.SplatSelectionMask,
	}
	if mode == program.SplatColor {
		key.MaxDegree, key.HasLinearColors = set.MaxDegree, set.HasLinearColors
	}
	return key
}

// drawSplats draws the splats in the order that updateSplatOrder computed. It issues one draw call per sliceLength
// splats, and calls f.Checkpoint after each.
func (f *Frame) drawSplats(mode program.SplatMode, pipeline gpu.Pipeline) error {
	const softwareSliceLength = 4 << 10
	state, sliceLength := &f.Model.splats, gpu.SortSliceLength
	if pipeline.Program = f.context.Programs.GetSplat(f.newSplatKey(mode, state.sorted.hasLOD())); pipeline.Program == nil {
		return nil
	}
	if pipeline.ClipDistance = f.Settings.Section; f.device.IsSoftware {
		sliceLength = softwareSliceLength
	}
	for first := 0; first < state.count; first += sliceLength {
		f.bindSplatTextures() // f.Checkpoint may have drawn the UI, which changes the texture bindings
		f.device.SetPipeline(pipeline)
		count := min(sliceLength, state.count-first)
		if state.gpuSorter != nil {
			f.device.BindTexture(program.SplatOrderUnit, state.gpuSorter.Order, gpu.Sampler{})
			f.device.DrawSortedSlice(state.gpuSorter, first/sliceLength)
		} else {
			f.device.BindTexture(program.SplatOrderUnit, state.order.texture, gpu.Sampler{})
			f.device.DrawProceduralRange(3*first, 3*count)
		}
		if f.Checkpoint != nil {
			if err := f.Checkpoint(3 * count); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Frame) bindSplatTextures() {
	f.device.BindTexture(program.SplatRecordsUnit, f.Model.Splats.Records, gpu.Sampler{})
	f.device.BindTexture(program.SplatInstancesUnit, f.Model.splats.instanceTable.texture, gpu.Sampler{})
}

// hasSelectedSplats reports whether any splat is selected. The splat pass of this frame must have run.
func (f *Frame) hasSelectedSplats() bool { return hasSplats(&f.Params) && f.Model.splats.hasSelection }

// drawSelectedSplats adds the selected splats to the mask of the selection outline.
func (f *Frame) drawSelectedSplats() error {
	if !f.hasSelectedSplats() {
		return nil
	}
	return f.drawSplats(program.SplatSelectionMask, gpu.Pipeline{})
}
