package pass

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/render/view"
)

// occlusionCache stores the visibility of the environment from the surface at each pixel of a still frame. It converges
// as more environment directions are sampled, each with its own shadow map. Later frames reproject the cache. For
// surfaces that are not in the cache, they use the lower-resolution ambient occlusion volume (ambientField).
type occlusionCache struct {
	result            gpu.Texture
	resultKey         occlusionKey
	resultSampleCount int

	// Accumulation state, used until the cache has converged.
	key           occlusionKey
	sampleCount   int
	sampleLimit   int // the sampleCount at which accumulation is complete
	gBuffer, sums gpu.RenderTarget
	cascades      []view.Cascade
}

type occlusionKey struct {
	field   fieldKey
	view    view.View
	culling settings.Culling
}

// cacheBlock is the part of frameBlock that describes the occlusion cache; see shaders/include/frame.glsl.
type cacheBlock struct {
	toPixel mgl32.Mat4
	params  mgl32.Vec4
}

var occlusionPass = Pass{
	Name:      "ambient occlusion",
	IsEnabled: func(p *Params) bool { return canSampleEnvironment(p) && hasAmbientOcclusion(p) },
	DeclareRequirements: func(_ *Params, r *Requirements) {
		r.TileMargin = max(r.TileMargin, 4)
	},
	Execute: func(f *Frame) error { return f.Model.occlusionCache.updateResult(f) },
}

func (c *occlusionCache) updateResult(f *Frame) error {
	if f.OcclusionSampleCount == 0 {
		return nil
	}
	key := occlusionKey{f.getFieldKey(), f.UpdateView(1), f.Settings.Culling}
	if key == c.resultKey && c.resultSampleCount >= f.OcclusionSampleCount {
		return nil
	}
	if key != c.key {
		if err := c.renderGBuffer(f, key); err != nil {
			return err
		}
	}
	for c.sampleCount < min(f.OcclusionSampleCount, c.sampleLimit) {
		// A cancellation between cascades would leave c.sums inconsistent. c.key is therefore cleared during the batch,
		// so that the next frame restarts the accumulation after a cancellation.
		c.key = occlusionKey{}
		indexCount, err := c.accumulateBatch(f, &key.view)
		if err != nil {
			return err
		}
		if c.sampleCount == 0 {
			c.sampleLimit = f.Budget.limitSampleCount(c.sampleLimit, indexCount/3/program.DirectionBatchSize)
		}
		c.key, c.sampleCount = key, c.sampleCount+program.DirectionBatchSize
	}
	c.resolveSums(f)
	if c.sampleCount == c.sampleLimit {
		c.resultSampleCount = MaxOcclusionSampleCount
		c.deleteSums(f.device)
	}
	return nil
}

func (c *occlusionCache) renderGBuffer(f *Frame, key occlusionKey) error {
	size := key.view.Size
	c.key, c.sampleCount, c.sampleLimit = occlusionKey{}, 0, MaxOcclusionSampleCount
	c.cascades = f.appendImageCascades(c.cascades[:0], f.getShadowMapBounds())
	c.gBuffer.Width, c.gBuffer.Height, c.sums.Width, c.sums.Height = size.X, size.Y, size.X, size.Y
	for texture, format := range map[*gpu.Texture]gpu.Format{
		&c.gBuffer.Color[0]: gpu.RGBA32F, &c.gBuffer.Color[1]: gpu.RGBA8, &c.gBuffer.Depth: gpu.Depth24,
		&c.sums.Color[0]: gpu.RGBA16F, &c.sums.Color[1]: gpu.RGBA16F,
	} {
		f.device.EnsureTexture(texture, gpu.TextureDesc{Format: format, Width: size.X, Height: size.Y})
	}
	f.device.BeginPass(gpu.PassDesc{Target: c.sums, ClearsColor: true})
	// The linear depth is cleared to MaxFloat32, so that a pixel without a surface is outside every cascade.
	f.device.BeginPass(gpu.PassDesc{Target: c.gBuffer, ClearsColor: true, ClearColors: [2]mgl32.Vec4{{3: math.MaxFloat32}}, ClearsDepth: true, ClearDepth: 1})
	f.auxiliaryView = key.view
	f.bindCamera(&f.auxiliaryView)
	desc, s := f.newListDesc(&f.auxiliaryView), f.newSubmission(program.ModeGBuffer)
	desc.UsesSoftCull, s.AlphaFilter, s.Parameter = f.device.IsSoftware, drawlist.OpaqueFragments, f.View.ToLightDirection(f.View.Forward).Vec4(0)
	f.auxiliaryList.Build(desc)
	err := f.submitOpaqueFragments(&f.auxiliaryList, &s)
	if err == nil {
		c.key = key
	}
	return err
}

// getShadowMapSize returns the width and height, in texels, of one direction's shadow map. The size is proportional to
// the image height, within limits.
func (f *Frame) getShadowMapSize() int {
	const minSize, maxSize, step = 512, 2048, 128
	size := int(float64(f.Size.Y) * f.Budget.OcclusionMapScale)
	return min(max((size+step-1)/step*step, minSize), maxSize, f.device.MaxRenderTargetSize/atlasColumnCount)
}

// accumulateBatch adds the next batch of directions to c.sums, and returns the number of indices drawn in all cascades.
func (c *occlusionCache) accumulateBatch(f *Frame, v *view.View) (totalIndexCount int, err error) {
	bounds := f.getShadowMapBounds()
	rect := v.ComputeScreenBounds(bounds)
	for i := range c.cascades {
		atlas, _, indexCount, err := f.renderDirectionBatch(directionBatchDesc{
			firstSample: c.sampleCount, maxSampleCount: program.DirectionBatchSize, bounds: bounds, cascade: &c.cascades[i],
			mapSize: f.getShadowMapSize(), maxErrorTexels: 0.7, clippedMapFraction: f.Model.ambientField.getEyeOcclusion(v),
		})
		if err == nil && !rect.Empty() {
			f.device.BeginPass(gpu.PassDesc{Target: c.sums, Scissor: rect})
			c.bindGBuffer(f)
			f.drawFullscreen(program.PassKey{Fragment: "ambient_accumulate"}, gpu.Pipeline{Blend: gpu.BlendAdd},
				c.getCascadeFade(i), mgl32.Vec4{1.0 / program.DirectionBatchSize})
			err = f.reportPixelWork(image.Pt(rect.Dx(), rect.Dy()*program.DirectionBatchSize))
		}
		if f.context.Pool.Release(&atlas); err != nil {
			return 0, err
		}
		totalIndexCount += indexCount
	}
	return totalIndexCount, nil
}

// getCascadeFade returns the depth ranges over which c.cascades[index] fades in (x to y) and fades out (z to w). The
// weights of adjacent cascades sum to 1 where they overlap.
func (c *occlusionCache) getCascadeFade(index int) mgl32.Vec4 {
	const limit = math.MaxFloat32 / 4
	fade := mgl32.Vec4{-limit, -limit / 2, limit / 2, limit}
	if index > 0 {
		fade[0], fade[1] = float32(c.cascades[index].Near), float32(c.cascades[index-1].Far)
	}
	if index+1 < len(c.cascades) {
		fade[2], fade[3] = float32(c.cascades[index+1].Near), float32(c.cascades[index].Far)
	}
	return fade
}

func (c *occlusionCache) bindGBuffer(f *Frame) {
	f.device.BindTexture(0, c.gBuffer.Color[0], f.context.NearestSampler)
	f.device.BindTexture(1, c.gBuffer.Color[1], f.context.NearestSampler)
}

func (c *occlusionCache) resolveSums(f *Frame) {
	v := &c.key.view
	f.device.EnsureTexture(&c.result, gpu.TextureDesc{Format: gpu.RG32UI, Width: v.Size.X, Height: v.Size.Y})
	f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(c.result, gpu.Texture{})})
	c.bindGBuffer(f)
	f.device.BindTexture(2, c.sums.Color[0], f.context.NearestSampler)
	f.device.BindTexture(3, c.sums.Color[1], f.context.NearestSampler)
	pixelSize := mgl32.Vec4{float32(v.PixelSize)}
	if v.IsOrthographic {
		pixelSize = mgl32.Vec4{0, pixelSize[0]}
	}
	f.drawFullscreen(program.PassKey{Fragment: "ambient_resolve"}, gpu.Pipeline{}, pixelSize)
	c.resultKey, c.resultSampleCount = c.key, c.sampleCount
}

// bindResult binds c.result and returns the uniforms that reproject it to f.View. If the cache is stale or its weight
// is 0, it binds a fallback texture.
func (c *occlusionCache) bindResult(f *Frame) cacheBlock {
	cached, weight := &c.resultKey.view, 0.0
	if c.result.IsAllocated() && c.resultKey.field == f.getFieldKey() {
		weight = c.computeWeight(f)
	}
	if weight == 0 {
		f.device.BindTexture(program.OcclusionCacheUnit, f.context.GetFallbackTexture(gpu.TextureDesc{Format: gpu.RG32UI}, [4]byte{}), f.context.NearestSampler)
		return cacheBlock{toPixel: mgl32.Mat4{15: 1}, params: mgl32.Vec4{0, 1}}
	}
	f.device.BindTexture(program.OcclusionCacheUnit, c.result, f.context.NearestSampler)
	toPixel := mgl64.Scale3D(float64(cached.Size.X), float64(cached.Size.Y), 1).Mul4(cached.ComputeTextureMatrix(&f.View))
	toPixel.SetRow(2, f.View.ComputeLightToRelative(cached.Eye).Transpose().Mul4x1(cached.Forward.Vec4(0)))
	return cacheBlock{view.ToFloat32Mat4(toPixel), mgl32.Vec4{float32(weight), float32(cached.PixelSize), float32(max(f.ResolutionScale, 1))}}
}

// computeWeight returns the blend weight of the cached occlusion. The weight increases as the cache converges. It
// decreases as the camera moves away from the cached view, so that no seam is visible between cached and uncached
// pixels.
func (c *occlusionCache) computeWeight(f *Frame) float64 {
	const fadeStart, fadeEnd = 0.1, 0.6 // camera rotation in radians, or camera translation divided by the orbit radius
	cached := &c.resultKey.view
	change := max(f.View.Forward.Sub(cached.Forward).Len(), f.View.Eye.Sub(cached.Eye).Len()/f.Camera.GetDistance())
	convergence := math.Pow(float64(c.resultSampleCount)/MaxOcclusionSampleCount, 0.15)
	return convergence * mgl64.Clamp((fadeEnd-change)/(fadeEnd-fadeStart), 0, 1)
}

func (c *occlusionCache) deleteSums(device *gpu.Device) {
	for _, texture := range [...]*gpu.Texture{&c.gBuffer.Color[0], &c.gBuffer.Color[1], &c.gBuffer.Depth, &c.sums.Color[0], &c.sums.Color[1]} {
		device.DeleteTexture(texture)
	}
	c.key = occlusionKey{}
}

func (c *occlusionCache) deleteResources(device *gpu.Device) {
	c.deleteSums(device)
	device.DeleteTexture(&c.result)
}
