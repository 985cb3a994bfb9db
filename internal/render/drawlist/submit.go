package drawlist

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// On a software rasteriser, a draw is split into smaller draw calls, called slices, of at most maxSliceIndexCount
// indices, so that a slow frame can be interrupted. A slice of an instanced draw can be larger, since it contains a
// minimum number of whole instances.
const maxSliceIndexCount = 3 << 14

// In an 8-bit target, an alpha below minVisibleAlpha rounds to 0, and an alpha of at least minOpaqueAlpha rounds to
// 255.
const (
	minVisibleAlpha = 1.0 / 512
	minOpaqueAlpha  = 0.999
)

// AlphaFilter selects the fragments of the blended queue that are drawn.
type AlphaFilter uint8

// The alpha filters.
const (
	AllFragments AlphaFilter = iota
	OpaqueFragments
	TranslucentFragments
)

// Submission is the render state shared by the draws of a pass.
type Submission struct {
	Style program.Style
	// Pipeline is the base state. Submit sets Program, Clockwise, ClipDistance and Cull for each draw.
	Pipeline    gpu.Pipeline
	Parameter   mgl32.Vec4 // mode-specific shader uniform, such as the colour of program.ModeFlat
	AlphaFilter AlphaFilter
	// DrawsBackFacesFirst draws a two-sided mesh twice: back faces, then front faces. This approximates back-to-front
	// order. It does not apply to a batch of merged meshes, or to a draw whose triangles are already sorted.
	DrawsBackFacesFirst bool
	BackFacesOnly       bool // applies only to two-sided draws
	TrianglesOnly       bool

	DepthBias, PeelOffset float32 // DepthBias offsets the fragment depth, and PeelOffset the depth-peeling comparison
	ClipZOffset           float32 // added to clip-space z, only by the programs that shade back faces as section caps

	// Checkpoint, if set, receives the index count after each draw call, and may suspend or cancel the submission.
	Checkpoint func(indexCount int) error
}

var gpuTopologies = [...]gpu.Topology{scene.Triangles: gpu.Triangles, scene.Lines: gpu.Lines, scene.Points: gpu.Points}

func (l *List) uploadBuffers() {
	device := l.Model.Context.Device
	if len(l.instanceTexels) > 0 {
		device.StreamBuffer(&l.instanceBuffer, memory.ToBytes(l.instanceTexels))
	}
	if len(l.indices) > 0 {
		device.StreamBuffer(&l.indexBuffer, memory.ToBytes(l.indices))
	}
}

func (l *List) isSkipped(d *Draw, s *Submission) bool {
	if s.TrianglesOnly && d.mesh.Features.Topology != scene.Triangles {
		return true
	}
	if d.Queue != BlendedQueue || s.AlphaFilter != OpaqueFragments {
		return false
	}
	return d.renderable.GetMaxAlpha(l.Pose.Materials, d.MaterialIndex) < minOpaqueAlpha
}

func (l *List) getProgram(d *Draw, s *Submission) *program.Surface {
	return l.Model.GetProgram(d.renderable, d.mesh, d.MaterialIndex, d.features, &s.Style)
}

// StartPrograms starts compiling the programs that Submit needs, and reports whether all are ready.
func (l *List) StartPrograms(draws []*Draw, s *Submission) (isReady bool) {
	isReady = true
	for _, d := range draws {
		if !l.isSkipped(d, s) {
			isReady = l.Model.Context.Programs.IsReady(l.getProgram(d, s)) && isReady
		}
	}
	return isReady
}

// Submit issues the draw calls for draws in the current pass. draws must belong to l. It returns an error only if
// s.Checkpoint does.
func (l *List) Submit(draws []*Draw, s *Submission) error {
	for _, d := range draws {
		if l.isSkipped(d, s) {
			continue
		}
		pipeline := s.Pipeline
		pipeline.Program, pipeline.Clockwise, pipeline.ClipDistance = l.Model.Context.Programs.Finish(l.getProgram(d, s)), d.isMirrored, s.Style.HasSection
		if pipeline.Program == nil {
			continue
		}
		if d.features.IsTwoSided && s.DrawsBackFacesFirst && d.mesh.Features.Topology == scene.Triangles && d.renderable.Parts == nil && !d.usesListIndices {
			pipeline.Cull = gpu.CullFront
			if err := l.submitDraw(d, s, pipeline); err != nil {
				return err
			}
		}
		if !d.features.IsTwoSided || pipeline.Cull == gpu.CullFront {
			pipeline.Cull = gpu.CullBack
		} else if s.BackFacesOnly {
			pipeline.Cull = gpu.CullFront
		}
		if err := l.submitDraw(d, s, pipeline); err != nil {
			return err
		}
	}
	return nil
}

func (l *List) bindDraw(d *Draw, s *Submission, pipeline gpu.Pipeline) {
	model := l.Model
	device := model.Context.Device
	device.SetPipeline(pipeline)
	if s.Style.View == settings.Clay {
		model.Context.BindClayMaterial()
	} else {
		model.BindMaterial(d.renderable, d.MaterialIndex, l.View.ResolutionScale > 1)
	}
	model.BindTables()
	device.BindTexture(program.MorphTargetsUnit, d.mesh.MorphTable, gpu.Sampler{})
	// The uniform arguments[5] of surface/varyings.glsl: point size, minimum alpha, maximum alpha and depth bias.
	parameters := mgl32.Vec4{d.pointSize, minVisibleAlpha, math.MaxFloat32, s.DepthBias}
	if d.Queue == BlendedQueue && s.AlphaFilter == OpaqueFragments {
		parameters[1] = minOpaqueAlpha
	} else if d.Queue == BlendedQueue && s.AlphaFilter == TranslucentFragments {
		parameters[2] = minOpaqueAlpha
	}
	var rows [3]mgl32.Vec4
	view.StoreMatrixRows(&rows, &d.instance.World, &l.View.Eye, &l.View.WorldToLight)
	device.SetDrawUniforms(rows[0], rows[1], rows[2], d.renderable.GetDeformationUniform(d.mesh, d.instance), s.Parameter, parameters, mgl32.Vec4{s.PeelOffset, float32(d.renderable.ID), float32(d.instance.Node), s.ClipZOffset})
}

// submitDraw makes one draw call or, on a software rasteriser, one for each slice of d.
func (l *List) submitDraw(d *Draw, s *Submission, pipeline gpu.Pipeline) error {
	device := l.Model.Context.Device
	fullCall := gpu.DrawCall{
		Topology: gpuTopologies[d.mesh.Features.Topology], VertexArray: d.mesh.VertexArray, Indices: d.mesh.IndexBuffer,
		Ranges: l.ranges[d.firstRange:][:d.rangeCount], FirstInstance: d.firstInstance, InstanceCount: d.instanceCount,
		InstanceAttribute: gpu.Attribute{Location: program.ObjectLocation, Buffer: l.instanceBuffer, ComponentCount: 1, Stride: 4, IsPerInstance: true},
	}
	if d.usesListIndices {
		fullCall.Indices = l.indexBuffer
	}
	for submittedIndexCount := 0; submittedIndexCount < d.IndexCount; {
		call, indexCount := fullCall, d.IndexCount
		if device.IsSoftware {
			call, indexCount = l.getNextSlice(d, fullCall, submittedIndexCount)
			l.cullSubpixelTriangles(d, &call, indexCount, &pipeline)
		}
		l.bindDraw(d, s, pipeline) // rebound for each slice, since s.Checkpoint may draw the UI, which changes the GL state
		device.Draw(&call)
		if submittedIndexCount += indexCount; s.Checkpoint != nil {
			if err := s.Checkpoint(indexCount); err != nil {
				return err
			}
		}
	}
	return nil
}

// getNextSlice returns the slice of fullCall that starts after submittedIndexCount indices, and its index count.
func (l *List) getNextSlice(d *Draw, fullCall gpu.DrawCall, submittedIndexCount int) (slice gpu.DrawCall, indexCount int) {
	const minSliceInstanceCount = 16
	if slice = fullCall; d.instanceCount > 0 {
		indicesPerInstance := d.IndexCount / d.instanceCount
		submittedInstanceCount := submittedIndexCount / indicesPerInstance
		slice.FirstInstance += submittedInstanceCount
		slice.InstanceCount = min(d.instanceCount-submittedInstanceCount, max(maxSliceIndexCount/indicesPerInstance, minSliceInstanceCount))
		return slice, slice.InstanceCount * indicesPerInstance
	}
	l.sliceRanges = l.sliceRanges[:0]
	for _, r := range fullCall.Ranges {
		skippedCount := min(submittedIndexCount, int(r.Count))
		count := min(int(r.Count)-skippedCount, maxSliceIndexCount-indexCount)
		if submittedIndexCount -= skippedCount; count > 0 {
			l.sliceRanges = append(l.sliceRanges, gpu.Range{First: r.First + int32(skippedCount), Count: int32(count)})
		}
		if indexCount += count; indexCount == maxSliceIndexCount {
			break
		}
	}
	slice.Ranges = l.sliceRanges
	return slice, indexCount
}
