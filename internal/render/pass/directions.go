package pass

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// MaxOcclusionSampleCount is the number of environment directions at which ambient occlusion is treated as converged.
// Each direction is sampled with one shadow map.
const MaxOcclusionSampleCount = 512

const atlasColumnCount = 4

// directionBlock has the layout of struct Direction in ambient_accumulate.frag.glsl.
type directionBlock struct {
	toAtlas                     [3]mgl32.Vec4
	tileRect, direction, weight mgl32.Vec4
}

// directionBatch contains the environment's sample directions, and the uniform block that describes the current batch
// of shadow maps.
type directionBatch struct {
	environment *ibl.Environment
	samples     []ibl.Sample
	uniforms    uniformBuffer[[program.DirectionBatchSize]directionBlock]
}

// directionBatchDesc selects the directions of a batch, and the volume that their shadow maps cover.
type directionBatchDesc struct {
	firstSample, maxSampleCount int
	indexBudget                 int // if positive, no further map is started once this many indices are drawn
	bounds                      scene.Box
	cascade                     *view.Cascade
	mapSize                     int
	maxErrorTexels              float64
	// clippedMapFraction is the fraction of the directions whose shadow map has its near plane at the eye. Such a map
	// omits the casters between the light and the eye. This prevents a closed interior from rendering black.
	clippedMapFraction float64
}

func (f *Frame) getEnvironmentSamples() []ibl.Sample {
	if d := &f.directions; d.environment != f.context.Environment {
		d.environment, d.samples = f.context.Environment, f.context.Environment.GenerateSamples(MaxOcclusionSampleCount)
	}
	return f.directions.samples
}

// renderDirectionBatch renders up to program.DirectionBatchSize shadow maps into atlas, and binds them for
// ambient_accumulate.frag.glsl. sampleCount is the number of maps rendered, and indexCount is the number of indices
// drawn. The caller must release atlas to the texture pool, also after an error.
func (f *Frame) renderDirectionBatch(desc directionBatchDesc) (atlas gpu.Texture, sampleCount, indexCount int, err error) {
	width, height := atlasColumnCount*desc.mapSize, program.DirectionBatchSize/atlasColumnCount*desc.mapSize
	atlas = f.context.Pool.Acquire(gpu.TextureDesc{Format: gpu.Depth16, Width: width, Height: height})
	var blocks [program.DirectionBatchSize]directionBlock
	for ; sampleCount < min(len(blocks), desc.maxSampleCount) && (desc.indexBudget == 0 || indexCount < desc.indexBudget); sampleCount++ {
		index := desc.firstSample + sampleCount
		sample, rect := f.getEnvironmentSamples()[index], getAtlasTile(sampleCount, atlasColumnCount, desc.mapSize)
		// Two low-discrepancy sequences, frac(0.5 + index × step) with irrational steps, determine ditherOffset and
		// whether the direction uses clipPoint.
		_, ditherOffset := math.Modf(0.5 + float64(index)*(math.Phi-1))
		var clipPoint *mgl64.Vec3
		if _, fraction := math.Modf(0.5 + float64(index)*(math.Sqrt2-1)); fraction < desc.clippedMapFraction {
			clipPoint = &f.View.Eye
		}
		toLight := f.View.WorldToLight.Transpose().Mul3x1(scene.ToFloat64(sample.Direction)).Normalize()
		f.auxiliaryView = f.View.NewDirectionalShadow(toLight, desc.bounds, desc.cascade, desc.mapSize, clipPoint)
		drawnCount, err := f.renderShadowMap(shadowMapDesc{
			atlas: atlas, rect: rect, maxErrorTexels: desc.maxErrorTexels, ditherOffset: float32(ditherOffset), clampsDepth: clipPoint == nil,
		})
		if indexCount += drawnCount; err != nil {
			return atlas, 0, indexCount, err
		}
		toUV := func(x, y float64) (u, v float64) { return x / float64(width), y / float64(height) }
		minU, minV := toUV(float64(rect.Min.X), float64(rect.Min.Y))
		sizeU, sizeV := toUV(float64(desc.mapSize), float64(desc.mapSize))
		marginU, marginV := toUV(1, 1)
		toAtlas := mgl64.Translate3D(minU, minV, 0).Mul4(mgl64.Scale3D(sizeU, sizeV, 1)).Mul4(f.auxiliaryView.ComputeTextureMatrix(&f.View))
		blocks[sampleCount] = directionBlock{
			toAtlas:   getMatrixRows(toAtlas),
			tileRect:  view.ToFloat32Vec4(mgl64.Vec4{minU + marginU, minV + marginV, minU + sizeU - marginU, minV + sizeV - marginV}),
			direction: sample.Direction.Vec4(float32(f.auxiliaryView.PixelSize)), weight: sample.Weight.Vec4(1),
		}
	}
	f.bindCamera(&f.View)
	f.directions.uniforms.uploadBlock(f.device, program.DirectionsBinding, blocks)
	f.device.BindTexture(program.ShadowAtlasUnit, atlas, f.context.ShadowSampler)
	return atlas, sampleCount, indexCount, nil
}

func getMatrixRows(m mgl64.Mat4) [3]mgl32.Vec4 {
	return [...]mgl32.Vec4{view.ToFloat32Vec4(m.Row(0)), view.ToFloat32Vec4(m.Row(1)), view.ToFloat32Vec4(m.Row(2))}
}
