// Package draco decodes Draco meshes and point clouds with libdraco.
package draco

/*
#cgo pkg-config: draco
#cgo CXXFLAGS: -std=c++17
#include "bridge.h"
*/
import "C"

import (
	"fmt"
	"math"
	"strings"
	"unsafe"
)

// The OpenGL component types that glTF accessors use.
const (
	glByte          = 5120
	glUnsignedByte  = 5121
	glShort         = 5122
	glUnsignedShort = 5123
	glUnsignedInt   = 5125
	glFloat         = 5126
)

// Mesh is a decoded triangle mesh or point cloud. Its data is outside the Go heap, and Close frees it.
type Mesh struct {
	decoded      C.DracoResult
	maxByteCount int64
}

// Decode returns the mesh or point cloud in data, or an error if the decoder's live allocations would exceed maxByteCount.
func Decode(data []byte, maxByteCount int64) (*Mesh, error) {
	m := &Mesh{maxByteCount: maxByteCount}
	switch C.dracoDecode((*C.char)(unsafe.Pointer(unsafe.SliceData(data))), C.size_t(len(data)), C.int64_t(maxByteCount), &m.decoded) {
	case C.DracoOK:
		return m, nil
	case C.DracoMemoryLimitExceeded:
		return nil, m.newMemoryLimitError()
	}
	cause := strings.TrimSuffix(C.GoString(&m.decoded.message[0]), ".")
	return nil, fmt.Errorf("invalid Draco stream: %s", cause)
}

func (m *Mesh) newMemoryLimitError() error {
	return fmt.Errorf("decoding the Draco stream exceeds the memory limit of %d bytes", m.maxByteCount)
}

// GetVertexCount returns the number of vertices. Each attribute has one element per vertex.
func (m *Mesh) GetVertexCount() int { return int(m.decoded.vertexCount) }

// CopyIndices returns three indices per triangle, each less than the vertex count, or nil for a point cloud.
func (m *Mesh) CopyIndices() []uint32 {
	if !m.decoded.isMesh {
		return nil
	}
	indices := make([]uint32, 3*int(m.decoded.faceCount))
	C.dracoCopyIndices(m.decoded.geometry, (*C.uint32_t)(unsafe.SliceData(indices)))
	return indices
}

// CopyAttribute returns a copy of an attribute, converted to the given type and tightly packed. The returned slice is
// 4-byte aligned. Components that the stream lacks are zero.
func (m *Mesh) CopyAttribute(uniqueID, glComponentType, componentCount int) ([]byte, error) {
	valueSize := getComponentSize(glComponentType) * componentCount
	if componentCount < 1 || componentCount > 16 || valueSize == 0 {
		return nil, fmt.Errorf("invalid Draco attribute format: %d components of type %d", componentCount, glComponentType)
	}
	size := m.GetVertexCount() * valueSize
	if int64(size) > m.maxByteCount {
		return nil, m.newMemoryLimitError()
	}
	out := unsafe.Pointer(unsafe.SliceData(make([]uint32, (size+3)/4)))
	status := C.DracoStatus(C.DracoNoAttribute)
	if uint64(uniqueID) <= math.MaxUint32 {
		status = C.dracoCopyAttribute(m.decoded.geometry, C.uint32_t(uniqueID), C.int(glComponentType), C.int(componentCount), out)
	}
	switch status {
	case C.DracoOK:
		return unsafe.Slice((*byte)(out), size), nil
	case C.DracoNoAttribute:
		return nil, fmt.Errorf("the Draco stream has no attribute %d", uniqueID)
	}
	return nil, fmt.Errorf("the values of Draco attribute %d do not fit component type %d", uniqueID, glComponentType)
}

// Close frees the mesh. Slices returned by CopyIndices and CopyAttribute remain valid.
func (m *Mesh) Close() {
	C.dracoFree(m.decoded.geometry)
	m.decoded = C.DracoResult{}
}

// getComponentSize returns the byte size of a glTF component type, or 0 for an invalid type.
func getComponentSize(glComponentType int) int {
	switch glComponentType {
	case glByte, glUnsignedByte:
		return 1
	case glShort, glUnsignedShort:
		return 2
	case glUnsignedInt, glFloat:
		return 4
	}
	return 0
}
