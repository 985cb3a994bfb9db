package drawlist

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/softcull"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// minSoftCullPointCount is the minimum point count for CPU culling; fewer points are faster to draw than to cull.
// Culling is also skipped if the summed pixel area of the points is less than the area of their screen bounds, since
// few points are then occluded.
const minSoftCullPointCount = 200_000

// minSoftCullIndexCount is the minimum index count for culling triangles on the CPU. For a smaller draw, uploading the
// remaining indices costs more time than culling saves.
const minSoftCullIndexCount = 3 * 256

// softCullState contains the buffers that CPU culling reuses across frames.
type softCullState struct {
	raster      softcull.Raster
	mesh        softcull.Mesh
	pointCuller softcull.PointCuller
	inputDraws  []Draw

	visibleIndices []uint32 // visible indices of the current triangle draw
	visibleRange   [1]gpu.Range
	indexBuffer    gpu.Buffer
}

// cullOccludedPoints replaces the draws of each dense point cloud by draws of its potentially visible points.
func (l *List) cullOccludedPoints() {
	state := &l.softCull
	state.inputDraws, l.draws = append(state.inputDraws[:0], l.draws...), l.draws[:0]
	for remaining := state.inputDraws; len(remaining) > 0; {
		d, drawCount, indexCount, hasUniformSize := remaining[0], 0, 0, true
		for ; drawCount < len(remaining) && remaining[drawCount].instance == d.instance && remaining[drawCount].mesh == d.mesh; drawCount++ {
			indexCount, hasUniformSize = indexCount+remaining[drawCount].IndexCount, hasUniformSize && remaining[drawCount].pointSize == d.pointSize
		}
		draws := remaining[:drawCount]
		remaining = remaining[drawCount:]
		if indexCount < minSoftCullPointCount || !hasUniformSize || !l.canCullPoints(&d) {
			l.draws = append(l.draws, draws...)
			continue
		}
		state.raster.Area, state.raster.PointSize = l.View.ComputeScreenBounds(d.instance.Bounds), int(d.pointSize)
		if indexCount*state.raster.PointSize*state.raster.PointSize < state.raster.Area.Dx()*state.raster.Area.Dy() {
			l.draws = append(l.draws, draws...)
			continue
		}
		// Consecutive draws of one instance have consecutive ranges.
		last := &draws[len(draws)-1]
		l.setSoftCullInput(&d, l.ranges[d.firstRange:last.firstRange+last.rangeCount])
		first := len(l.indices)
		l.indices, d.usesListIndices = state.pointCuller.CullOccludedPoints(l.indices, &state.raster, &state.mesh), true
		l.beginDraw(&d)
		l.addRange(&d, int32(first), int32(len(l.indices)-first))
		l.endDraw(&d)
	}
}

func (l *List) canCullPoints(d *Draw) bool {
	return d.mesh.Features.Topology == scene.Points && d.Queue == OpaqueQueue && d.isRigid() && !l.Settings.Section
}

// cullSubpixelTriangles modifies *call to draw only the triangles that can cover a pixel centre. It leaves *call
// unchanged if CPU culling is disabled or does not apply to d.
func (l *List) cullSubpixelTriangles(d *Draw, call *gpu.DrawCall, indexCount int, pipeline *gpu.Pipeline) {
	if !l.UsesSoftCull || call.Topology != gpu.Triangles || indexCount < minSoftCullIndexCount || !d.isRigid() || d.usesListIndices || pipeline.Wireframe {
		return
	}
	state := &l.softCull
	l.setSoftCullInput(d, call.Ranges)
	windings := softcull.Windings{Counterclockwise: pipeline.Cull != gpu.CullFront, Clockwise: pipeline.Cull != gpu.CullBack}
	if d.isMirrored {
		windings.Counterclockwise, windings.Clockwise = windings.Clockwise, windings.Counterclockwise
	}
	state.visibleIndices = softcull.CullSubpixelTriangles(state.visibleIndices[:0], &state.raster, &state.mesh, windings)
	l.Model.Context.Device.StreamBuffer(&state.indexBuffer, memory.ToBytes(state.visibleIndices))
	state.visibleRange[0].Count = int32(len(state.visibleIndices))
	call.Indices, call.Ranges = state.indexBuffer, state.visibleRange[:min(len(state.visibleIndices), 1)]
}

// setSoftCullInput sets the input of CPU culling: the given index ranges of d.mesh, and the transform of d.instance.
func (l *List) setSoftCullInput(d *Draw, ranges []gpu.Range) {
	// The float32 rounding error, about 2e-7 of the largest coordinate, must be less than 1/1000 pixel. minPixelSize is
	// the smallest world size of a pixel for which that holds.
	const precision = 1000 * 2e-7
	state, v, sphere := &l.softCull, l.View, &d.mesh.LODRoot.Sphere
	minPixelSize := precision * float64(sphere.Center.Len()+sphere.Radius) * d.instance.Scale
	state.raster.ToPixels = view.ToFloat32Mat4(computeObjectToWindow(v, &d.instance.World))
	state.raster.MinW = float32(minPixelSize * v.ResolutionScale / v.PixelSize)
	state.mesh = softcull.Mesh{Positions: d.mesh.Geometry.Positions, Indices: d.mesh.Indices, Ranges: ranges}
}

// computeObjectToWindow returns the matrix from object space to window coordinates: x and y in pixels, and depth in [0, 1].
func computeObjectToWindow(v *view.View, world *mgl64.Mat4) mgl64.Mat4 {
	viewport := mgl64.Scale3D(float64(v.Size.X)/2, float64(v.Size.Y)/2, 0.5).Mul4(mgl64.Translate3D(1, 1, 1))
	return viewport.Mul4(v.ViewProjection).Mul4(mgl64.Translate3D(v.Eye.Mul(-1).Elem()).Mul4(*world))
}
