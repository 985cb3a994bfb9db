// Package resource manages the GPU resources: each model's meshes, materials, textures and pose, and the resources that
// all models share.
package resource

import (
	"cmp"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// Context contains the resources that all models and frames of an OpenGL context share.
type Context struct {
	Device   *gpu.Device
	Programs *program.Cache
	Pool     gpu.TexturePool
	Uploads  UploadQueue
	// Wake, if set, is called from any goroutine when a background texture decode has finished. It must wake the event
	// loop, so that Model.UpdateResidency uploads the result.
	Wake func()

	BilinearSampler, TrilinearSampler, NearestSampler, ShadowSampler gpu.Sampler

	Environment          *ibl.Environment
	SpecularMap, BRDFLUT gpu.Texture
	skyTexture           gpu.Texture

	clayMaterialBuffer gpu.Buffer
	fallbackTextures   map[fallbackKey]gpu.Texture
	modelCount         int   // number of models created, which is also the newest model's Serial
	openModelSerials   []int // Serial of each model that has not been closed, in ascending order
}

// NewContext returns a Context. Call SetEnvironment before rendering.
func NewContext(device *gpu.Device) *Context {
	clay := scene.NewMaterial("clay")
	clay.BaseColor, clay.Metallic, clay.Roughness = [4]float32{0.58, 0.53, 0.48, 1}, 0, 0.55
	return &Context{
		Device: device, Programs: program.NewCache(device), Pool: gpu.TexturePool{Device: device},
		BilinearSampler:    device.GetSampler(gpu.SamplerDesc{}),
		TrilinearSampler:   device.GetSampler(gpu.SamplerDesc{Mipmaps: gpu.MipmapLinear}),
		NearestSampler:     device.GetSampler(gpu.SamplerDesc{NearestMagnify: true, NearestMinify: true}),
		ShadowSampler:      device.GetSampler(gpu.SamplerDesc{ComparesDepth: true}),
		BRDFLUT:            device.NewTexture(gpu.TextureDesc{Format: gpu.RGBA16, Width: ibl.LUTSize, Height: ibl.LUTSize}, memory.ToBytes(ibl.BuildBRDFLUT())),
		clayMaterialBuffer: device.NewBuffer(memory.ToBytes([]materialBlock{newMaterialBlock(&clay, nil)})),
		fallbackTextures:   map[fallbackKey]gpu.Texture{},
	}
}

// SetEnvironment replaces the lighting environment with env, and uploads its specular map.
func (c *Context) SetEnvironment(env *ibl.Environment) {
	c.Device.DeleteTexture(&c.SpecularMap)
	c.Device.DeleteTexture(&c.skyTexture)
	desc := gpu.TextureDesc{Format: gpu.RGB9E5, Width: 2 * ibl.MapSize, Height: ibl.MapSize}
	c.Environment, c.SpecularMap = env, c.Device.NewTexture(desc, memory.ToBytes(env.SpecularMap))
}

// GetSkyTexture returns the source-resolution panorama and true. The first call uploads the panorama. If the
// environment has no panorama, or the panorama exceeds MaxTextureSize, it returns the specular map and false.
func (c *Context) GetSkyTexture() (gpu.Texture, bool) {
	sky := c.Environment.Sky
	if sky.Texels == nil || max(sky.Width, sky.Height) > c.Device.MaxTextureSize {
		return c.SpecularMap, false
	}
	if !c.skyTexture.IsAllocated() {
		c.skyTexture = c.Device.NewTexture(gpu.TextureDesc{Format: gpu.RGB9E5, Width: sky.Width, Height: sky.Height}, memory.ToBytes(sky.Texels))
	}
	return c.skyTexture, true
}

type fallbackKey struct {
	desc  gpu.TextureDesc
	texel [8]byte
}

// GetFallbackTexture returns a cached 1×1 texture that contains texel, as a substitute for a texture that does not
// exist yet. The result has the format of desc. If desc is an array, the result is an array with one layer; OpenGL
// clamps every layer index to that layer.
func (c *Context) GetFallbackTexture(desc gpu.TextureDesc, texel [4]byte) gpu.Texture {
	key := fallbackKey{desc: gpu.TextureDesc{Format: desc.Format, Width: 1, Height: 1, LayerCount: min(desc.LayerCount, 1)}}
	copy(key.texel[:], texel[:])
	t, isCached := c.fallbackTextures[key]
	if !isCached {
		t = c.Device.NewTexture(key.desc, append([]byte(nil), key.texel[:]...))
		c.fallbackTextures[key] = t
	}
	return t
}

// TakeError returns and clears the first shader or OpenGL error.
func (c *Context) TakeError() error { return cmp.Or(c.Programs.TakeError(), c.Device.CheckError()) }
