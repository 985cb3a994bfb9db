package gpu

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
)

// Table is an array of vec4 that shaders read as a samplerBuffer. The zero value is unallocated.
type Table struct {
	buffer  Buffer
	texture Texture
}

// StreamTable replaces the content of table, without waiting for earlier draws. It does nothing if texels is empty.
func (d *Device) StreamTable(table *Table, texels []mgl32.Vec4) {
	if len(texels) > d.MaxBufferTexelCount {
		d.recordError(fmt.Errorf("%d texels exceed GL_MAX_TEXTURE_BUFFER_SIZE (%d)", len(texels), d.MaxBufferTexelCount))
	}
	if len(texels) == 0 {
		return
	}
	if d.StreamBuffer(&table.buffer, memory.ToBytes(texels)); !table.texture.IsAllocated() {
		table.texture = d.NewBufferTexture(table.buffer)
	}
}

// BindTable binds table to the given texture unit.
func (d *Device) BindTable(unit int, table *Table) { d.BindTexture(unit, table.texture, Sampler{}) }

// DeleteTable frees a table and zeroes it.
func (d *Device) DeleteTable(table *Table) {
	d.DeleteTexture(&table.texture)
	d.DeleteBuffer(&table.buffer)
}
