package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// ComponentType is the storage type of an attribute's components. The shader reads each as a float.
type ComponentType uint8

// The component types.
const (
	Float32 ComponentType = iota
	Unorm8
	Uint16
)

var componentTypes = [...]uint32{Float32: gl.FLOAT, Unorm8: gl.UNSIGNED_BYTE, Uint16: gl.UNSIGNED_SHORT}

// Attribute describes the source of one vertex shader input.
type Attribute struct {
	Location       int
	Buffer         Buffer
	ComponentType  ComponentType
	ComponentCount int
	Offset, Stride int // in bytes; a Stride of 0 means that the elements are tightly packed
	IsPerInstance  bool
}

// VertexArray is a vertex array object.
type VertexArray struct {
	id                uint32
	instanceAttribute Attribute // the instance attribute of the last instanced draw
}

// NewVertexArray creates a vertex array with the given attributes. The vertex array does not own their buffers.
func (d *Device) NewVertexArray(attributes ...Attribute) *VertexArray {
	vertexArray := &VertexArray{id: d.createObject(gl.GenVertexArrays)}
	for _, attribute := range attributes {
		d.SetAttribute(vertexArray, attribute)
	}
	return vertexArray
}

// SetAttribute enables attribute.Location in vertexArray, or replaces its source.
func (d *Device) SetAttribute(vertexArray *VertexArray, attribute Attribute) {
	d.bindVertexArray(vertexArray)
	location := uint32(attribute.Location)
	gl.BindBuffer(gl.ARRAY_BUFFER, attribute.Buffer.id)
	gl.EnableVertexAttribArray(location)
	gl.VertexAttribPointerWithOffset(location, int32(attribute.ComponentCount), componentTypes[attribute.ComponentType],
		attribute.ComponentType == Unorm8, int32(attribute.Stride), uintptr(attribute.Offset))
	gl.VertexAttribDivisor(location, selectEnum(attribute.IsPerInstance, 1, 0))
}

// DeleteVertexArray frees vertexArray, but not its buffers.
func (d *Device) DeleteVertexArray(vertexArray *VertexArray) {
	if d.boundVertexArray == vertexArray.id {
		d.boundVertexArray = 0
	}
	d.deleteObject(gl.DeleteVertexArrays, &vertexArray.id)
}

func (d *Device) bindVertexArray(vertexArray *VertexArray) {
	if d.boundVertexArray != vertexArray.id {
		d.boundVertexArray = vertexArray.id
		gl.BindVertexArray(vertexArray.id)
	}
}
