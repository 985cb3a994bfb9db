package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// Extension constants that the gl package does not define.
const (
	dedicatedVideoMemoryNVX = 0x9047 // GL_NVX_gpu_memory_info, in KiB
	textureFreeMemoryATI    = 0x87FC // GL_ATI_meminfo, in KiB

	compressedSRGBDXT1      = 0x8C4C // the four DXT formats are from GL_EXT_texture_sRGB
	compressedSRGBAlphaDXT1 = 0x8C4D
	compressedSRGBAlphaDXT3 = 0x8C4E
	compressedSRGBAlphaDXT5 = 0x8C4F
)

func (c *Capabilities) detectExtensions() {
	hasExtension := map[string]bool{}
	for i := range getInteger(gl.NUM_EXTENSIONS) {
		hasExtension[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}
	c.HasBaseInstance, c.HasDebugOutput = hasExtension["GL_ARB_base_instance"], hasExtension["GL_KHR_debug"]
	c.detectCompute(hasExtension)
	c.HasParallelCompile = hasExtension["GL_ARB_parallel_shader_compile"]
	// Compressed textures and anisotropic filtering are slow on a software rasteriser: it decodes a whole block for
	// every texel fetch, and anisotropic filtering multiplies the number of fetches.
	if !c.IsSoftware {
		c.HasS3TC, c.HasBPTC = hasExtension["GL_EXT_texture_compression_s3tc"], hasExtension["GL_ARB_texture_compression_bptc"]
	}
	if !c.IsSoftware && !c.rasterizesOnCPU && hasExtension["GL_EXT_texture_filter_anisotropic"] {
		c.MaxAnisotropy = min(getInteger(gl.MAX_TEXTURE_MAX_ANISOTROPY), 16)
	}
	if hasExtension["GL_NVX_gpu_memory_info"] {
		c.VideoMemoryByteCount = getInteger(dedicatedVideoMemoryNVX) << 10
	} else if hasExtension["GL_ATI_meminfo"] {
		c.VideoMemoryByteCount = getInteger(textureFreeMemoryATI) << 10
	}
}

func (d *Device) enableExtensions() {
	if d.HasParallelCompile {
		gl.MaxShaderCompilerThreadsARB(0xffffffff) // selects the driver's maximum thread count
	}
	if d.HasDebugOutput {
		gl.DebugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, 0, nil, false)
		gl.DebugMessageControl(gl.DEBUG_SOURCE_API, gl.DEBUG_TYPE_ERROR, gl.DONT_CARE, 0, nil, true)
		gl.Enable(gl.DEBUG_OUTPUT)
	}
}

// IsProgramReady reports whether FinishProgram would return without waiting for a compiler thread.
func (d *Device) IsProgramReady(program *Program) bool {
	return !d.HasParallelCompile || getProgramParameter(program, gl.COMPLETION_STATUS_ARB) == gl.TRUE
}

func (d *Device) enableAnisotropy(sampler uint32) {
	if d.MaxAnisotropy > 1 {
		gl.SamplerParameterf(sampler, gl.TEXTURE_MAX_ANISOTROPY, float32(d.MaxAnisotropy))
	}
}

// getCompressedFormat returns the internal format for a block-compressed format.
func getCompressedFormat(format Format, isSRGB bool) uint32 {
	switch format {
	case BC1:
		return selectEnum(isSRGB, compressedSRGBDXT1, gl.COMPRESSED_RGB_S3TC_DXT1_EXT)
	case BC1Alpha:
		return selectEnum(isSRGB, compressedSRGBAlphaDXT1, gl.COMPRESSED_RGBA_S3TC_DXT1_EXT)
	case BC2:
		return selectEnum(isSRGB, compressedSRGBAlphaDXT3, gl.COMPRESSED_RGBA_S3TC_DXT3_EXT)
	case BC3:
		return selectEnum(isSRGB, compressedSRGBAlphaDXT5, gl.COMPRESSED_RGBA_S3TC_DXT5_EXT)
	case BC4:
		return gl.COMPRESSED_RED_RGTC1
	case BC5:
		return gl.COMPRESSED_RG_RGTC2
	}
	return selectEnum(isSRGB, gl.COMPRESSED_SRGB_ALPHA_BPTC_UNORM_ARB, gl.COMPRESSED_RGBA_BPTC_UNORM_ARB)
}
