package pass

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// fieldQuality contains the quality parameters of an ambientField, the cache of camera-independent ambient occlusion. A
// frame with Quality.OcclusionSampleCount > 0 requires fineFieldQuality, and any other frame only coarseFieldQuality.
type fieldQuality struct {
	sampleCount, mapSize, voxelCount, floorSize int
	maxErrorTexels                              float64
}

var (
	coarseFieldQuality = fieldQuality{sampleCount: 32, mapSize: 128, voxelCount: 16 << 10, floorSize: 64, maxErrorTexels: 2}
	fineFieldQuality   = fieldQuality{sampleCount: 256, mapSize: 384, voxelCount: 112 << 10, floorSize: 256, maxErrorTexels: 1}
)

// ambientField caches the part of ambient occlusion that does not depend on the camera: the visibility of the
// environment from a grid of voxels and from the floor. It is double-buffered: frames read the last completed field,
// even if it is stale, until the next field is complete.
type ambientField struct {
	current, next   fieldTextures // the last completed field, and the partial sums of the field being accumulated
	nextSampleCount int

	readback  gpu.Readback
	voxels    []byte // the last completed readback of current.volume, for getEyeOcclusion
	voxelGrid voxelGrid
}

type fieldKey struct {
	casters             casterKey
	environment         *ibl.Environment
	worldToLight        mgl64.Mat3
	up                  mgl64.Vec3
	floor               floorPlane
	hasVolume, hasFloor bool
}

type fieldTextures struct {
	key           fieldKey
	quality       fieldQuality // zero if these textures contain no field
	bounds        scene.Box
	grid          voxelGrid
	volume, floor gpu.Texture
}

// voxelGrid is stored as a 2D texture, with its z slices stacked vertically.
type voxelGrid struct {
	origin    mgl64.Vec3
	size      [3]int
	voxelSize float64
}

// volumeBlock is the part of frameBlock that describes the ambient field's volume; see shaders/include/frame.glsl.
type volumeBlock struct {
	toVoxel         mgl32.Mat4
	size, direction mgl32.Vec4
}

// canSampleEnvironment reports whether the model has non-empty bounds and all its LODs. Ambient occlusion renders one
// shadow map for each of up to hundreds of environment directions, which is too slow without LODs.
func canSampleEnvironment(p *Params) bool {
	return p.Model != nil && p.Model.HasAllLODs && !p.Model.WorldBounds.IsEmpty() && p.Model.WorldBounds.GetRadius() > 0
}

func hasAmbientOcclusion(p *Params) bool {
	return p.Settings.AmbientOcclusion && p.Settings.View.IsLit() && p.Model != nil && (p.Model.HasLitSurfaces || p.Settings.View == settings.Clay)
}

var ambientFieldPass = Pass{
	Name:                "ambient field",
	IsEnabled:           func(p *Params) bool { return canSampleEnvironment(p) && (hasAmbientOcclusion(p) || hasFloorShadow(p)) },
	DeclareRequirements: func(_ *Params, r *Requirements) { r.IsApproximate = true },
	Execute:             func(f *Frame) error { return f.Model.ambientField.updateField(f) },
}

// SamplesEnvironment reports whether params enables a pass that renders shadow maps from environment directions. Only
// then does Quality.OcclusionSampleCount affect the image.
func SamplesEnvironment(params *Params) bool { return ambientFieldPass.IsEnabled(params) }

// UpdateAmbientField runs only the ambient field pass of the prepared frame, if that pass is enabled. Later interactive
// frames reuse the field.
func (f *Frame) UpdateAmbientField() error {
	if !ambientFieldPass.IsEnabled(&f.Params) {
		return nil
	}
	return ambientFieldPass.Execute(f)
}

func (f *Frame) getFieldKey() fieldKey {
	return fieldKey{
		f.getCasterKey(), f.context.Environment, f.View.WorldToLight, f.Up, newFloorPlane(f.Bounds, f.Up),
		hasAmbientOcclusion(&f.Params), hasFloorShadow(&f.Params),
	}
}

func (a *ambientField) updateField(f *Frame) error {
	key, quality := f.getFieldKey(), coarseFieldQuality
	if f.OcclusionSampleCount > 0 {
		quality = fineFieldQuality
		quality.sampleCount = f.Budget.limitSampleCount(quality.sampleCount, f.Model.ElementCount)
	}
	if a.current.key != key || a.current.quality.sampleCount < quality.sampleCount {
		// In interactive frames, accumulation continues across changes of pose and light rotation. Otherwise no field would
		// be completed during an animation.
		continuedKey := key
		if !f.IsStill {
			continuedKey.casters, continuedKey.worldToLight = a.next.key.casters, a.next.key.worldToLight
		}
		if a.next.quality != quality || a.next.key != continuedKey {
			a.startField(f, key, quality)
		}
		if err := a.accumulateField(f); err != nil {
			return err
		}
	}
	if a.readback.IsReady() || a.readback.IsPending() && f.IsStill {
		a.voxels, a.voxelGrid = f.device.FinishReadback(&a.readback, a.voxels), a.current.grid
	}
	return nil
}

func (a *ambientField) startField(f *Frame, key fieldKey, quality fieldQuality) {
	next := &a.next
	next.key, next.quality, next.bounds, a.nextSampleCount = key, quality, f.getShadowMapBounds(), 0
	next.grid = newVoxelGrid(next.bounds, quality.voxelCount)
	next.allocateTextures(f.device, gpu.RGBA16F, gpu.RGBA16F)
	for _, sum := range [...]gpu.Texture{next.volume, next.floor} {
		if sum.IsAllocated() {
			f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(sum, gpu.Texture{}), ClearsColor: true})
		}
	}
}

func (t *fieldTextures) allocateTextures(device *gpu.Device, volumeFormat, floorFormat gpu.Format) {
	if size := t.grid.size; t.key.hasVolume {
		device.EnsureTexture(&t.volume, gpu.TextureDesc{Format: volumeFormat, Width: size[0], Height: size[1] * size[2]})
	} else {
		device.DeleteTexture(&t.volume)
	}
	if t.key.hasFloor {
		device.EnsureTexture(&t.floor, gpu.TextureDesc{Format: floorFormat, Width: t.quality.floorSize, Height: t.quality.floorSize})
	} else {
		device.DeleteTexture(&t.floor)
	}
}

// newVoxelGrid returns a grid of at most voxelCount cubic voxels that covers bounds and a margin.
func newVoxelGrid(bounds scene.Box, voxelCount int) voxelGrid {
	const marginVoxelCount, maxSide = 2, 96
	extent := bounds.GetSize()
	for grid := (voxelGrid{voxelSize: max(extent[0], extent[1], extent[2]) / (maxSide - 2*marginVoxelCount)}); ; grid.voxelSize *= 1.05 {
		for axis := range grid.size {
			grid.size[axis] = int(math.Ceil(extent[axis]/grid.voxelSize)) + 2*marginVoxelCount
			grid.origin[axis] = bounds.GetCenter()[axis] - float64(grid.size[axis])*grid.voxelSize/2
		}
		if grid.size[0]*grid.size[1]*grid.size[2] <= voxelCount {
			return grid
		}
	}
}

// computeToVoxel returns the matrix from v's light space (origin at the eye, axes of the environment map) to voxel
// coordinates.
func (g *voxelGrid) computeToVoxel(v *view.View) mgl64.Mat4 {
	return mgl64.Scale3D(1/g.voxelSize, 1/g.voxelSize, 1/g.voxelSize).Mul4(v.ComputeLightToRelative(g.origin))
}

func (g *voxelGrid) getSizeUniform(w float64) mgl32.Vec4 {
	return mgl32.Vec4{float32(g.size[0]), float32(g.size[1]), float32(g.size[2]), float32(w)}
}

// accumulateField adds sample directions to a.next until the field is complete. An interactive frame stops earlier if
// it reaches f.Budget.MaxFieldIndexCount or f.Budget.MaxFieldBatchCount.
func (a *ambientField) accumulateField(f *Frame) error {
	next, indexBudget, batchBudget := &a.next, math.MaxInt, math.MaxInt
	if !f.IsStill {
		indexBudget, batchBudget = f.Budget.MaxFieldIndexCount, f.Budget.MaxFieldBatchCount
	}
	cascade, weight := view.NewBoundsCascade(next.bounds), 1/float64(next.quality.sampleCount)
	for indexBudget > 0 && batchBudget > 0 && a.nextSampleCount < next.quality.sampleCount {
		atlas, sampleCount, indexCount, err := f.renderDirectionBatch(directionBatchDesc{
			firstSample: a.nextSampleCount, maxSampleCount: next.quality.sampleCount - a.nextSampleCount, indexBudget: indexBudget,
			bounds: next.bounds, cascade: &cascade, mapSize: next.quality.mapSize, maxErrorTexels: next.quality.maxErrorTexels,
		})
		if err == nil && next.key.hasVolume {
			rows := getMatrixRows(next.grid.computeToVoxel(&f.View).Inv())
			f.accumulateVisibility(next.volume, "VOLUME", rows[0], rows[1], rows[2], next.grid.getSizeUniform(weight))
		}
		if uniforms := f.getFloorUniforms(next.key.floor); err == nil && next.key.hasFloor {
			uniforms[3][3] = float32(weight)
			f.accumulateVisibility(next.floor, "FLOOR", uniforms[:]...)
		}
		f.context.Pool.Release(&atlas)
		if a.nextSampleCount += sampleCount; err == nil {
			err = f.reportPixelWork(image.Pt(next.quality.voxelCount, program.DirectionBatchSize))
		}
		if err != nil {
			return err
		}
		indexBudget, batchBudget = indexBudget-indexCount, batchBudget-1
	}
	if a.nextSampleCount == next.quality.sampleCount {
		a.resolveField(f)
	}
	return nil
}

func (f *Frame) accumulateVisibility(sum gpu.Texture, macro string, drawUniforms ...mgl32.Vec4) {
	f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(sum, gpu.Texture{})})
	f.drawFullscreen(program.PassKey{Fragment: "ambient_accumulate", Macro: macro}, gpu.Pipeline{Blend: gpu.BlendAdd}, drawUniforms...)
}

func (a *ambientField) resolveField(f *Frame) {
	current, next := &a.current, &a.next
	current.key, current.quality, current.grid, next.quality = next.key, next.quality, next.grid, fieldQuality{}
	current.allocateTextures(f.device, gpu.RGBA8, gpu.R8)
	resolveSum := func(destination, sum gpu.Texture, macro string) {
		f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(destination, gpu.Texture{})})
		f.device.BindTexture(0, sum, f.context.BilinearSampler)
		filter := mgl32.Vec4{1 / float32(current.quality.floorSize), 0.8 / float32(math.Sqrt(float64(current.quality.sampleCount)))}
		f.drawFullscreen(program.PassKey{Fragment: "ambient_resolve", Macro: macro}, gpu.Pipeline{}, filter)
	}
	if current.key.hasFloor {
		resolveSum(current.floor, next.floor, "FLOOR")
	}
	if f.device.CancelReadback(&a.readback); current.key.hasVolume {
		resolveSum(current.volume, next.volume, "VOLUME")
		f.device.StartReadback(&a.readback, current.volume)
	}
}

// getEyeOcclusion returns the occlusion of the environment at the eye, from 0 (exterior) to 1 (closed interior). That
// fraction of the per-pixel occlusion shadow maps omits the casters between the light and the eye, so that a closed
// interior does not render black.
func (a *ambientField) getEyeOcclusion(v *view.View) float64 {
	const closedVisibility, openVisibility = 0.05, 0.25
	grid, visibility := &a.voxelGrid, 1.0
	if a.voxels == nil || v.IsOrthographic {
		return 0
	}
	position := v.Eye.Sub(grid.origin).Mul(1 / grid.voxelSize).Sub(mgl64.Vec3{0.5, 0.5, 0.5})
	// Use the minimum visibility of the eight nearest voxels, since some of them may be on the other side of a wall.
	for corner := range 8 {
		var voxel [3]int
		for axis := range voxel {
			if !(position[axis] >= 0 && position[axis] < float64(grid.size[axis]-1)) {
				return 0
			}
			voxel[axis] = int(position[axis]) + corner>>axis&1
		}
		visibility = min(visibility, float64(a.voxels[4*((voxel[2]*grid.size[1]+voxel[1])*grid.size[0]+voxel[0])+3])/255)
	}
	return mgl64.Clamp((openVisibility-visibility)/(openVisibility-closedVisibility), 0, 1)
}

// bindVolume binds a.current.volume and returns its uniforms. If the volume is unallocated, it binds a fallback texture
// that causes no occlusion.
func (a *ambientField) bindVolume(f *Frame) volumeBlock {
	const openStrength, enclosedStrength = 0.9, 0.35
	current := &a.current
	if !current.volume.IsAllocated() {
		f.device.BindTexture(program.OcclusionVolumeUnit, f.context.GetFallbackTexture(gpu.TextureDesc{}, [4]byte{}), f.context.BilinearSampler)
		return volumeBlock{size: mgl32.Vec4{1, 1, 1}}
	}
	f.device.BindTexture(program.OcclusionVolumeUnit, current.volume, f.context.BilinearSampler)
	var meanDirection mgl32.Vec3
	for _, sample := range f.getEnvironmentSamples()[:current.quality.sampleCount] {
		meanDirection = meanDirection.Add(sample.Direction.Mul(1 / float32(current.quality.sampleCount)))
	}
	strength := openStrength + (enclosedStrength-openStrength)*a.getEyeOcclusion(&f.View)
	return volumeBlock{view.ToFloat32Mat4(current.grid.computeToVoxel(&f.View)), current.grid.getSizeUniform(current.grid.voxelSize), meanDirection.Vec4(float32(strength))}
}

func (a *ambientField) deleteResources(device *gpu.Device) {
	for _, texture := range [...]*gpu.Texture{&a.current.volume, &a.current.floor, &a.next.volume, &a.next.floor} {
		device.DeleteTexture(texture)
	}
	device.CancelReadback(&a.readback)
}
