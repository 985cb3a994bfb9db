package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// Buffer is an OpenGL buffer object. The zero value is unallocated.
type Buffer struct{ id uint32 }

// NewBuffer creates a static buffer that contains data.
func (d *Device) NewBuffer(data []byte) Buffer {
	var buffer Buffer
	d.setBufferData(&buffer, len(data), data, gl.STATIC_DRAW)
	return buffer
}

// AllocateBuffer creates a buffer of byteCount uninitialised bytes, for WriteBuffer to fill.
func (d *Device) AllocateBuffer(byteCount int) Buffer {
	var buffer Buffer
	d.setBufferData(&buffer, byteCount, nil, gl.STATIC_DRAW)
	return buffer
}

// StreamBuffer replaces the content of buffer with data, and creates the buffer object if it is unallocated.
// The old storage is orphaned, so the call does not wait for earlier draws.
func (d *Device) StreamBuffer(buffer *Buffer, data []byte) {
	d.setBufferData(buffer, len(data), data, gl.STREAM_DRAW)
}

func (d *Device) setBufferData(buffer *Buffer, byteCount int, data []byte, usage uint32) {
	if buffer.id == 0 {
		buffer.id = d.createObject(gl.GenBuffers)
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer.id)
	gl.BufferData(gl.ARRAY_BUFFER, byteCount, getDataPointer(data), usage)
}

// WriteBuffer copies data into buffer at byteOffset.
func (d *Device) WriteBuffer(buffer Buffer, byteOffset int, data []byte) {
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer.id)
	gl.BufferSubData(gl.ARRAY_BUFFER, byteOffset, len(data), getDataPointer(data))
}

// DeleteBuffer frees a buffer and zeroes its handle.
func (d *Device) DeleteBuffer(buffer *Buffer) {
	for i, bound := range d.boundUniformRanges {
		if bound.buffer == *buffer {
			d.boundUniformRanges[i] = bufferRange{}
		}
	}
	d.deleteObject(gl.DeleteBuffers, &buffer.id)
}

const uniformBindingCount = 4

type bufferRange struct {
	buffer                Buffer
	byteOffset, byteCount int
}

// BindUniformBlock binds a byte range of buffer to a uniform buffer binding point. The binding parameter is an index
// into ProgramDesc.UniformBlocks.
func (d *Device) BindUniformBlock(binding int, buffer Buffer, byteOffset, byteCount int) {
	if requested := (bufferRange{buffer, byteOffset, byteCount}); d.boundUniformRanges[binding] != requested {
		d.boundUniformRanges[binding] = requested
		gl.BindBufferRange(gl.UNIFORM_BUFFER, uint32(binding), buffer.id, byteOffset, byteCount)
	}
}
