package gpu

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Format is the storage format of a texture.
type Format uint8

// The formats.
const (
	RGBA8 Format = iota
	R8
	RG8
	RGBA16
	RGBA16F
	RGBA32F
	RG32UI
	RGB9E5
	Depth16
	Depth24
	Depth24Stencil8

	// Block-compressed formats. BC1 to BC3 require HasS3TC, and BC7 requires HasBPTC.
	BC1
	BC1Alpha
	BC2
	BC3
	BC4
	BC5
	BC7
)

var formatEnums = [...]struct{ internalFormat, pixelFormat, pixelType uint32 }{
	RGBA8:           {gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE},
	R8:              {gl.R8, gl.RED, gl.UNSIGNED_BYTE},
	RG8:             {gl.RG8, gl.RG, gl.UNSIGNED_BYTE},
	RGBA16:          {gl.RGBA16, gl.RGBA, gl.UNSIGNED_SHORT},
	RGBA16F:         {gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT},
	RGBA32F:         {gl.RGBA32F, gl.RGBA, gl.FLOAT},
	RG32UI:          {gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT},
	RGB9E5:          {gl.RGB9_E5, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV},
	Depth16:         {gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT},
	Depth24:         {gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT},
	Depth24Stencil8: {gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8},
}

// BlockSize is the width and height of a compressed block, in texels.
const BlockSize = 4

// IsCompressed reports whether the format stores blocks instead of texels.
func (f Format) IsCompressed() bool { return f >= BC1 }

// TextureDesc describes the storage of a texture.
type TextureDesc struct {
	Format        Format
	IsSRGB        bool // for RGBA8, BC1 to BC3 and BC7: sampling converts the colour channels from sRGB to linear
	Width, Height int
	LayerCount    int // 0: not an array texture
	LevelCount    int // number of mip levels; 0 is treated as 1
	SampleCount   int // 0: single-sampled
}

// GetSize returns the size of mip level 0.
func (desc TextureDesc) GetSize() image.Point { return image.Pt(desc.Width, desc.Height) }

func (desc TextureDesc) getLevelSize(level int) (width, height int32) {
	return int32(max(desc.Width>>level, 1)), int32(max(desc.Height>>level, 1))
}

// Texture is a texture object. The zero value is unallocated.
type Texture struct {
	TextureDesc
	id, target uint32
}

// IsAllocated reports whether t refers to a texture object.
func (t *Texture) IsAllocated() bool { return t.id != 0 }

// The fragment stage uses the texture units below MaxStageSamplerCount, and the vertex stage uses the next three. The
// last unit is reserved for uploads, so that an upload does not change a cached binding.
const (
	textureUnitCount = MaxStageSamplerCount + 4
	uploadUnit       = textureUnitCount - 1
)

// NewTexture creates a texture whose mip level i contains levels[i]. Mip levels beyond len(levels) are uninitialised.
func (d *Device) NewTexture(desc TextureDesc, levels ...[]byte) Texture {
	texture := Texture{desc, d.createObject(gl.GenTextures), selectEnum(desc.LayerCount > 0, gl.TEXTURE_2D_ARRAY, gl.TEXTURE_2D)}
	if desc.SampleCount > 0 {
		texture.target = gl.TEXTURE_2D_MULTISAMPLE
		d.bindForUpload(texture)
		gl.TexImage2DMultisample(texture.target, int32(desc.SampleCount), formatEnums[desc.Format].internalFormat, int32(desc.Width), int32(desc.Height), true)
		return texture
	}
	d.bindForUpload(texture)
	gl.TexParameteri(texture.target, gl.TEXTURE_MAX_LEVEL, int32(max(desc.LevelCount-1, 0)))
	for level := range max(desc.LevelCount, 1) {
		var data []byte
		if level < len(levels) {
			data = levels[level]
		}
		allocateLevel(texture, level, data)
	}
	return texture
}

func allocateLevel(texture Texture, level int, data []byte) {
	width, height := texture.getLevelSize(level)
	if texture.Format.IsCompressed() {
		bytesPerBlock := int32(16)
		if texture.Format == BC1 || texture.Format == BC1Alpha || texture.Format == BC4 {
			bytesPerBlock = 8
		}
		byteCount := (width + BlockSize - 1) / BlockSize * ((height + BlockSize - 1) / BlockSize) * bytesPerBlock
		gl.CompressedTexImage2D(texture.target, int32(level), getCompressedFormat(texture.Format, texture.IsSRGB), width, height, 0, byteCount, getDataPointer(data))
		return
	}
	enums := formatEnums[texture.Format]
	internalFormat := int32(selectEnum(texture.IsSRGB, gl.SRGB8_ALPHA8, enums.internalFormat))
	if texture.LayerCount > 0 {
		gl.TexImage3D(texture.target, int32(level), internalFormat, width, height, int32(texture.LayerCount), 0, enums.pixelFormat, enums.pixelType, getDataPointer(data))
	} else {
		gl.TexImage2D(texture.target, int32(level), internalFormat, width, height, 0, enums.pixelFormat, enums.pixelType, getDataPointer(data))
	}
}

// WriteTextureRows replaces whole rows of one mip level and array layer. In a compressed texture, firstRow must be a
// multiple of BlockSize.
func (d *Device) WriteTextureRows(texture Texture, level, layer, firstRow, rowCount int, data []byte) {
	d.bindForUpload(texture)
	width, _ := texture.getLevelSize(level)
	y, height, pointer := int32(firstRow), int32(rowCount), getDataPointer(data)
	if texture.Format.IsCompressed() {
		gl.CompressedTexSubImage2D(texture.target, int32(level), 0, y, width, height, getCompressedFormat(texture.Format, texture.IsSRGB), int32(len(data)), pointer)
	} else if enums := formatEnums[texture.Format]; texture.LayerCount > 0 {
		gl.TexSubImage3D(texture.target, int32(level), 0, y, int32(layer), width, height, 1, enums.pixelFormat, enums.pixelType, pointer)
	} else {
		gl.TexSubImage2D(texture.target, int32(level), 0, y, width, height, enums.pixelFormat, enums.pixelType, pointer)
	}
}

// SetSwizzle makes channel i of a sampled texel (r, g, b, a) read the stored channel swizzle[i].
func (d *Device) SetSwizzle(texture Texture, swizzle [4]int) {
	d.bindForUpload(texture)
	for channel, storedChannel := range swizzle {
		gl.TexParameteri(texture.target, gl.TEXTURE_SWIZZLE_R+uint32(channel), gl.RED+int32(storedChannel))
	}
}

// NewBufferTexture creates a texture through which a shader reads buffer as a samplerBuffer of vec4.
func (d *Device) NewBufferTexture(buffer Buffer) Texture {
	return d.newBufferTexture(buffer, gl.RGBA32F)
}

// NewIntegerBufferTexture is like NewBufferTexture, but for a usamplerBuffer. componentCount, the number of uint32
// values per texel, must be 1 or 4.
func (d *Device) NewIntegerBufferTexture(buffer Buffer, componentCount int) Texture {
	return d.newBufferTexture(buffer, selectEnum(componentCount == 1, gl.R32UI, gl.RGBA32UI))
}

func (d *Device) newBufferTexture(buffer Buffer, format uint32) Texture {
	texture := Texture{id: d.createObject(gl.GenTextures), target: gl.TEXTURE_BUFFER}
	d.bindForUpload(texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, format, buffer.id)
	return texture
}

// GenerateMipmaps computes the other mip levels of texture from level 0.
func (d *Device) GenerateMipmaps(texture Texture) {
	d.bindForUpload(texture)
	gl.GenerateMipmap(texture.target)
}

// EnsureTexture reallocates texture unless it matches desc. After reallocation its content is undefined.
func (d *Device) EnsureTexture(texture *Texture, desc TextureDesc) {
	if !texture.IsAllocated() || texture.TextureDesc != desc {
		d.DeleteTexture(texture)
		*texture = d.NewTexture(desc)
	}
}

// DeleteTexture frees a texture and the framebuffers that it is attached to, and zeroes its handle.
func (d *Device) DeleteTexture(texture *Texture) {
	if !texture.IsAllocated() {
		return
	}
	for unit, id := range d.boundTextures {
		if id == texture.id {
			d.boundTextures[unit] = 0
		}
	}
	d.deleteFramebuffers(texture.id)
	d.deleteObject(gl.DeleteTextures, &texture.id)
	*texture = Texture{}
}

func (d *Device) bindForUpload(texture Texture) {
	gl.ActiveTexture(gl.TEXTURE0 + uploadUnit)
	gl.BindTexture(texture.target, texture.id)
}

// BindTexture binds texture and sampler to a texture unit, which is an index into ProgramDesc.Samplers. If texture is
// unallocated, it binds only the sampler.
func (d *Device) BindTexture(unit int, texture Texture, sampler Sampler) {
	if d.boundTextures[unit] != texture.id && texture.IsAllocated() {
		d.boundTextures[unit] = texture.id
		gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
		gl.BindTexture(texture.target, texture.id)
	}
	if d.boundSamplers[unit] != sampler.id {
		d.boundSamplers[unit] = sampler.id
		gl.BindSampler(uint32(unit), sampler.id)
	}
}
