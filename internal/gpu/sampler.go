package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// WrapMode defines sampling outside the coordinate range [0, 1].
type WrapMode uint8

// The wrap modes.
const (
	ClampToEdge WrapMode = iota
	Repeat
	MirroredRepeat
	ClampToBorder // the border is transparent black
)

// MipmapMode is the filter between mip levels.
type MipmapMode uint8

// The mipmap modes.
const (
	MipmapNone MipmapMode = iota
	MipmapNearest
	MipmapLinear
)

// SamplerDesc describes a sampler. Its zero value selects bilinear filtering and ClampToEdge.
type SamplerDesc struct {
	NearestMagnify, NearestMinify bool
	Mipmaps                       MipmapMode
	Anisotropic                   bool // ignored unless Capabilities.MaxAnisotropy > 1
	ComparesDepth                 bool // for a sampler2DShadow: a lookup returns 1 where the reference depth ≤ the stored depth
	LODBias                       int8
	WrapS, WrapT                  WrapMode
}

// Sampler is a sampler object.
type Sampler struct{ id uint32 }

// GetSampler returns the cached sampler for desc, and creates it on first use. Samplers are never deleted.
func (d *Device) GetSampler(desc SamplerDesc) Sampler {
	if id, isCached := d.samplerCache[desc]; isCached {
		return Sampler{id}
	}
	id := d.createObject(gl.GenSamplers)
	d.samplerCache[desc] = id
	wrapModes := [...]int32{ClampToEdge: gl.CLAMP_TO_EDGE, Repeat: gl.REPEAT, MirroredRepeat: gl.MIRRORED_REPEAT, ClampToBorder: gl.CLAMP_TO_BORDER}
	minFilters := [...]uint32{
		MipmapNone:    selectEnum(desc.NearestMinify, gl.NEAREST, gl.LINEAR),
		MipmapNearest: selectEnum(desc.NearestMinify, gl.NEAREST_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_NEAREST),
		MipmapLinear:  selectEnum(desc.NearestMinify, gl.NEAREST_MIPMAP_LINEAR, gl.LINEAR_MIPMAP_LINEAR),
	}
	gl.SamplerParameteri(id, gl.TEXTURE_MIN_FILTER, int32(minFilters[desc.Mipmaps]))
	gl.SamplerParameteri(id, gl.TEXTURE_MAG_FILTER, int32(selectEnum(desc.NearestMagnify, gl.NEAREST, gl.LINEAR)))
	gl.SamplerParameteri(id, gl.TEXTURE_WRAP_S, wrapModes[desc.WrapS])
	gl.SamplerParameteri(id, gl.TEXTURE_WRAP_T, wrapModes[desc.WrapT])
	gl.SamplerParameterf(id, gl.TEXTURE_LOD_BIAS, float32(desc.LODBias))
	if desc.Anisotropic {
		d.enableAnisotropy(id)
	}
	if desc.ComparesDepth {
		gl.SamplerParameteri(id, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	}
	return Sampler{id}
}
