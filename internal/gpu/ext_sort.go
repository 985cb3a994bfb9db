package gpu

/*
#include <stdint.h>

static void drawArraysIndirect(void *function, uint32_t mode, uintptr_t offset) {
	((void (*)(uint32_t, const void *))function)(mode, (const void *)offset);
}
*/
import "C"

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
)

// SortSliceLength is the maximum number of elements that one DrawSortedSlice call draws.
const SortSliceLength = 1 << 18

// Parameters of the radix sort. They must be consistent with the shaders in shaders/compute.
const (
	sortDigitBits        = 8
	sortGroupSize        = 1 << sortDigitBits
	drawCommandByteCount = 16
	maxSortGroupCount    = 1024
)

// SortPrograms contains the compute programs of a radix sort. GenerateKeys writes one uint key per element to shader
// storage binding 0, and must support any number of work groups. An element with the key 0xffffffff is excluded from
// the result. The sources of the other programs are shaders/compute/radix_*.comp.glsl.
type SortPrograms struct{ GenerateKeys, CountDigits, ScanCounts, ScatterEntries *Program }

// Sorter contains the buffers of a stable radix sort of indices on the GPU. DrawSortedSlice draws the sorted elements
// without a readback.
type Sorter struct {
	Order Texture // the sorted indices, as a usamplerBuffer

	keys, values    [2]Buffer
	state, commands Buffer
	groupCount      int
	sliceCount      int // number of indirect draw commands; each draws up to SortSliceLength elements
}

// CanSort reports whether the driver has compute shaders, and a storage buffer can store elementCount 4-byte keys.
func (c *Capabilities) CanSort(elementCount int) bool {
	return c.MaxStorageByteCount > 0 && 4*elementCount <= c.MaxStorageByteCount
}

// NewSorter allocates a sorter for elementCount elements. CanSort(elementCount) must be true.
func (d *Device) NewSorter(elementCount int) *Sorter {
	const minElementsPerGroup = 8 * sortGroupSize
	s := &Sorter{groupCount: min(elementCount/minElementsPerGroup+1, maxSortGroupCount), sliceCount: (elementCount + SortSliceLength - 1) / SortSliceLength}
	for _, buffer := range [...]*Buffer{&s.keys[0], &s.keys[1], &s.values[0], &s.values[1]} {
		d.setBufferData(buffer, 4*elementCount, nil, gl.DYNAMIC_COPY)
	}
	// The layout is that of the State block in radix.glsl: the element count, the count without the excluded elements,
	// one total per digit value, and one count per pair of digit value and work group.
	state := make([]uint32, 2+sortGroupSize*(1+s.groupCount))
	state[0] = uint32(elementCount)
	d.setBufferData(&s.state, 4*len(state), memory.ToBytes(state), gl.DYNAMIC_COPY)
	d.setBufferData(&s.commands, drawCommandByteCount*s.sliceCount, nil, gl.DYNAMIC_COPY)
	s.Order = d.NewIntegerBufferTexture(s.values[0], 1)
	return s
}

// Sort generates the keys, and orders the indices by ascending key. It does not wait for the GPU.
func (d *Device) Sort(s *Sorter, programs *SortPrograms) {
	d.dispatchCompute(programs.GenerateKeys, 8*s.groupCount, mgl32.Vec4{}, s.keys[0])
	for pass := range 32 / sortDigitBits {
		input, output := pass%2, 1-pass%2
		arguments := mgl32.Vec4{float32(pass * sortDigitBits), float32(s.groupCount), SortSliceLength, float32(s.sliceCount)}
		d.dispatchCompute(programs.CountDigits, s.groupCount, arguments, s.keys[input], s.state, s.values[input], s.keys[output], s.values[output], s.commands)
		d.dispatchCompute(programs.ScanCounts, sortGroupSize, arguments)
		d.dispatchCompute(programs.ScatterEntries, s.groupCount, arguments)
	}
	gl.MemoryBarrier(gl.TEXTURE_FETCH_BARRIER_BIT | gl.COMMAND_BARRIER_BIT)
}

// DrawSortedSlice draws up to SortSliceLength sorted elements, starting at element sliceIndex × SortSliceLength. Each
// element is one triangle without vertex attributes.
func (d *Device) DrawSortedSlice(s *Sorter, sliceIndex int) {
	d.bindVertexArray(d.emptyVertexArray)
	gl.BindBuffer(gl.DRAW_INDIRECT_BUFFER, s.commands.id)
	C.drawArraysIndirect(d.drawArraysIndirect, gl.TRIANGLES, C.uintptr_t(drawCommandByteCount*sliceIndex))
	d.Stats.DrawCallCount++
	d.throttleCommandQueue(3 * SortSliceLength)
}

// DeleteSorter frees the buffers of s.
func (d *Device) DeleteSorter(s *Sorter) {
	d.DeleteTexture(&s.Order)
	for _, buffer := range [...]*Buffer{&s.keys[0], &s.keys[1], &s.values[0], &s.values[1], &s.state, &s.commands} {
		d.DeleteBuffer(buffer)
	}
}
