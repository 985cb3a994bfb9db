package pass

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
)

// skyPass draws the environment as the background. It runs after the opaque pass, so that the depth test skips covered
// pixels.
var skyPass = Pass{
	Name: "sky", DeclareRequirements: declareBackgroundCoverage,
	IsEnabled: func(p *Params) bool { return p.Settings.Skybox },
	Execute: func(f *Frame) error {
		sky, hasPanorama := f.context.GetSkyTexture()
		drawUniforms := mgl32.Vec4{float32(f.Settings.SkyboxBlur)}
		if hasPanorama {
			drawUniforms[1] = max(1-10*drawUniforms[0], 0) // blend weight of the unblurred panorama; 0 at a SkyboxBlur of 0.1 or more
		}
		f.device.BindTexture(0, sky, f.device.GetSampler(gpu.SamplerDesc{WrapS: gpu.Repeat}))
		key := program.PassKey{Fragment: "sky", ToneMapping: f.Settings.ToneMapping, WritesRadiance: f.style.WritesRadiance}
		f.drawFullscreen(key, gpu.Pipeline{DepthTest: gpu.DepthLessEqual}, drawUniforms)
		return f.reportPixelWork(f.View.Size)
	},
}

// toUVOffset converts a distance in logical pixels to a texture coordinate offset of at least one texel.
func (f *Frame) toUVOffset(distance float64) mgl32.Vec4 {
	texelCount := float32(max(distance*f.PixelRatio*f.ResolutionScale, 1))
	return mgl32.Vec4{texelCount / float32(f.View.Size.X), texelCount / float32(f.View.Size.Y)}
}

var eyeDomePass = Pass{
	Name:      "eye-dome lighting",
	IsEnabled: func(p *Params) bool { return p.Settings.EyeDome },
	DeclareRequirements: func(p *Params, r *Requirements) {
		r.TileMargin = max(r.TileMargin, int((p.Settings.PointSize+2)*p.PixelRatio))
	},
	Execute: func(f *Frame) error {
		const strength = 0.07 // obscurance = strength × (depth difference to a neighbour) / (world distance to that neighbour)
		v, depth := &f.View, gpu.NewRenderTarget(gpu.Texture{}, f.acquireTexture(gpu.Depth24Stencil8, 0))
		defer f.releaseTarget(&depth)
		f.device.Blit(depth, depth.Bounds(), gpu.NewRenderTarget(gpu.Texture{}, f.target.Depth), depth.Bounds())
		f.device.BeginPass(gpu.PassDesc{Target: f.target})
		f.device.BindTexture(0, depth.Depth, f.context.NearestSampler)
		radius := f.Settings.PointSize + 1
		offset, linearization := f.toUVOffset(radius), mgl32.Vec4{1, float32(v.Near / v.Far), 1}
		if offset[2] = float32(strength / (radius * f.PixelRatio)); v.IsOrthographic {
			linearization = mgl32.Vec4{0, float32((v.Far - v.Near) / v.PixelSize)}
		} else {
			offset[2] /= float32(v.PixelSize)
		}
		f.drawFullscreen(program.PassKey{Fragment: "eye_dome", WritesRadiance: f.style.WritesRadiance}, gpu.Pipeline{Blend: gpu.BlendOver}, offset, linearization)
		return f.reportPixelWork(v.Size)
	},
}

// bloomRadius is the largest blur radius of the bloom, as a fraction of the image height. The bloom sums four blurs of
// consecutive mip levels.
const bloomRadius = 1.0 / 12

var bloomPass = Pass{
	Name:      "bloom",
	IsEnabled: func(p *Params) bool { return p.Settings.Bloom && p.Settings.View.IsLit() },
	DeclareRequirements: func(p *Params, r *Requirements) {
		r.NeedsRadiance, r.CoversBackground, r.TileMargin = true, true, max(r.TileMargin, int(bloomRadius*float64(p.Size.Y)))
	},
	Execute: func(f *Frame) error {
		// The widest blur samples mip level firstLevel + 3 with a radius of 2.5 texels. That radius is 2.5 × 2³ = 20
		// texels at firstLevel. Level 0 has half the resolution of the image.
		firstLevel := max(math.Log2(bloomRadius*float64(f.Size.Y)*f.ResolutionScale/2/20), 0)
		desc := gpu.TextureDesc{Format: gpu.RGBA16F, Width: max(f.View.Size.X/2, 1), Height: max(f.View.Size.Y/2, 1)}
		desc.LevelCount = min(int(firstLevel)+5, bits.Len(uint(max(desc.Width, desc.Height))))
		radiance, highlights := f.acquireTexture(gpu.RGBA16F, 0), f.context.Pool.Acquire(desc)
		defer f.context.Pool.Release(&radiance)
		defer f.context.Pool.Release(&highlights)
		f.copyTexture(radiance, f.target.Color[1], f.target.Bounds())
		f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(highlights, gpu.Texture{})})
		f.device.BindTexture(0, radiance, f.context.BilinearSampler)
		f.drawFullscreen(program.PassKey{Fragment: "bloom", Macro: "THRESHOLD"}, gpu.Pipeline{})
		f.device.GenerateMipmaps(highlights)
		f.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(f.result, gpu.Texture{})})
		f.device.BindTexture(0, highlights, f.context.TrilinearSampler)
		f.drawFullscreen(program.PassKey{Fragment: "bloom"}, gpu.Pipeline{Blend: gpu.BlendScreen}, mgl32.Vec4{float32(firstLevel)})
		return f.reportPixelWork(f.View.Size)
	},
}
