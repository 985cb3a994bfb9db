package gpu

/*
#include <stdint.h>

static void drawElementsInstanced(void *function, uint32_t mode, int32_t count, uint32_t type, uintptr_t offset, int32_t instanceCount) {
	((void (*)(uint32_t, int32_t, uint32_t, const void *, int32_t))function)(mode, count, type, (const void *)offset, instanceCount);
}

static void drawElementsInstancedBaseInstance(void *function, uint32_t mode, int32_t count, uint32_t type, uintptr_t offset,
	int32_t instanceCount, uint32_t baseInstance) {
	((void (*)(uint32_t, int32_t, uint32_t, const void *, int32_t, uint32_t))function)(
		mode, count, type, (const void *)offset, instanceCount, baseInstance);
}
*/
import "C"

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// instancedFunctions contains OpenGL function pointers that are called from C, so that the index buffer offset is
// passed as an integer. The Go binding takes the offset as an unsafe.Pointer, and the Go runtime aborts if it finds
// a pointer with a small nonzero address on a goroutine stack.
type instancedFunctions struct{ drawElements, drawElementsBaseInstance unsafe.Pointer }

func loadInstancedFunctions(getProcAddress func(name string) unsafe.Pointer) instancedFunctions {
	return instancedFunctions{getProcAddress("glDrawElementsInstanced"), getProcAddress("glDrawElementsInstancedBaseInstance")}
}

func (d *Device) drawInstanced(call *DrawCall) {
	attribute, baseInstance := call.InstanceAttribute, 0
	if d.HasBaseInstance {
		baseInstance = call.FirstInstance
	} else {
		attribute.Offset += call.FirstInstance * attribute.Stride
	}
	if call.VertexArray.instanceAttribute != attribute {
		d.SetAttribute(call.VertexArray, attribute)
		call.VertexArray.instanceAttribute = attribute
	}
	mode, instanceCount := topologyModes[call.Topology], int32(call.InstanceCount)
	for _, r := range call.Ranges {
		byteOffset := C.uintptr_t(r.First) * bytesPerIndex
		switch isIndexed := call.Indices.id != 0; {
		case isIndexed && baseInstance > 0:
			C.drawElementsInstancedBaseInstance(d.instanced.drawElementsBaseInstance,
				C.uint32_t(mode), C.int32_t(r.Count), indexType, byteOffset, C.int32_t(instanceCount), C.uint32_t(baseInstance))
		case isIndexed:
			C.drawElementsInstanced(d.instanced.drawElements, C.uint32_t(mode), C.int32_t(r.Count), indexType, byteOffset, C.int32_t(instanceCount))
		case baseInstance > 0:
			gl.DrawArraysInstancedBaseInstance(mode, r.First, r.Count, instanceCount, uint32(baseInstance))
		default:
			gl.DrawArraysInstanced(mode, r.First, r.Count, instanceCount)
		}
	}
}
