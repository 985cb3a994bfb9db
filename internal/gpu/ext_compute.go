package gpu

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// detectCompute sets c.MaxStorageByteCount if c.IsSoftware is false and the driver has the four extensions that the
// compute shaders require.
func (c *Capabilities) detectCompute(hasExtension map[string]bool) {
	// A software rasteriser runs compute shaders on the CPU, where the equivalent Go code is much faster.
	if !c.IsSoftware && hasExtension["GL_ARB_compute_shader"] && hasExtension["GL_ARB_shader_storage_buffer_object"] &&
		hasExtension["GL_ARB_shading_language_420pack"] && hasExtension["GL_ARB_shader_image_load_store"] {
		var byteCount int64
		gl.GetInteger64v(gl.MAX_SHADER_STORAGE_BLOCK_SIZE, &byteCount)
		c.MaxStorageByteCount = int(uint32(byteCount)) // some drivers sign-extend a 32-bit value
	}
}

func compileComputeShader(source string) uint32 { return compileShader(gl.COMPUTE_SHADER, source) }

// dispatchCompute runs groupCount work groups of program, with buffers[i] at shader storage binding i. A memory barrier
// then makes the writes visible to the next dispatch.
func (d *Device) dispatchCompute(program *Program, groupCount int, uniformValue mgl32.Vec4, buffers ...Buffer) {
	for binding, buffer := range buffers {
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(binding), buffer.id)
	}
	d.SetPipeline(Pipeline{Program: program})
	d.SetDrawUniforms(uniformValue)
	gl.DispatchCompute(uint32(groupCount), 1, 1)
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT)
}
