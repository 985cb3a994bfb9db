package backend

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
)

// vertex has the memory layout of ImDrawVert.
type vertex struct {
	position, uv imgui.Vec2
	color        uint32
}

type drawCommand struct {
	texture    TextureKey
	clipRect   imgui.Vec4
	indexRange gpu.Range
}

// drawData is a copy of ImGui's draw lists, merged into one vertex buffer and one index buffer.
type drawData struct {
	vertices []vertex
	indices  []uint32
	commands []drawCommand
}

// copyFrom replaces the contents of d with source. It reuses the capacity of d's slices.
func (d *drawData) copyFrom(source *imgui.DrawData) {
	d.vertices, d.indices, d.commands = d.vertices[:0], d.indices[:0], d.commands[:0]
	for _, list := range source.CommandLists() {
		listBaseVertex := uint32(len(d.vertices))
		d.vertices = append(d.vertices, toSlice[vertex](list.GetVertexBuffer())...)
		indices := toSlice[uint16](list.GetIndexBuffer())
		for _, command := range list.Commands() {
			indexCount, baseVertex := command.ElemCount(), listBaseVertex+command.VtxOffset()
			if indexCount == 0 {
				continue
			}
			indexRange := gpu.Range{First: int32(len(d.indices)), Count: int32(indexCount)}
			d.commands = append(d.commands, drawCommand{unpackTextureKey(command.TexRef()), command.ClipRect(), indexRange})
			for _, index := range indices[command.IdxOffset():][:indexCount] {
				d.indices = append(d.indices, baseVertex+uint32(index))
			}
		}
	}
}

func (d *drawData) isEqual(other *drawData) bool {
	return bytes.Equal(memory.ToBytes(d.vertices), memory.ToBytes(other.vertices)) && slices.Equal(d.indices, other.indices) &&
		slices.Equal(d.commands, other.commands)
}

// toSlice returns a slice that aliases the byteCount bytes of C memory at data.
func toSlice[T any](data unsafe.Pointer, byteCount int) []T {
	return unsafe.Slice((*T)(data), byteCount/int(unsafe.Sizeof(*new(T))))
}
