// Package dracotest encodes Draco streams for tests, since test files cannot use cgo.
package dracotest

/*
#cgo pkg-config: draco
#cgo CXXFLAGS: -std=c++17 -O0
#include <stdint.h>
#include <stdlib.h>
void *encodeDraco(const float *positions, const float *normals, const float *uvs, const uint8_t *colors, int vertexCount,
                  const uint32_t *indices, int faceCount, int speed, int *size);
*/
import "C"

import (
	"testing"
	"unsafe"
)

// The unique IDs of the attributes.
const (
	Position = iota
	Normal
	UV
	Color
)

// Geometry is the input of Encode. All four attributes are required. If Indices is empty, it is a point cloud.
type Geometry struct {
	Positions, Normals, UVs []float32
	Colors                  []uint8 // RGBA
	Indices                 []uint32
}

// GenerateGrid returns gridSize×gridSize vertices at integer x and y, with z = x*y%3.
func GenerateGrid(gridSize int) (g Geometry) {
	for y := range gridSize {
		for x := range gridSize {
			g.Positions = append(g.Positions, float32(x), float32(y), float32(x*y%3))
			g.Normals = append(g.Normals, 0, 0, 1)
			g.UVs = append(g.UVs, float32(x)/float32(gridSize), float32(y)/float32(gridSize))
			g.Colors = append(g.Colors, uint8(x), uint8(y), 200, 255)
			if index, rowStride := uint32(y*gridSize+x), uint32(gridSize); x > 0 && y > 0 {
				g.Indices = append(g.Indices, index-rowStride-1, index-rowStride, index, index-rowStride-1, index, index-1)
			}
		}
	}
	return g
}

// Encode returns g as a Draco stream, quantised to 14 bits. speed, from 0 to 10, selects the encoding method; 10 preserves the
// vertex order.
func Encode(t testing.TB, g Geometry, speed int) []byte {
	t.Helper()
	var size C.int
	stream := C.encodeDraco((*C.float)(&g.Positions[0]), (*C.float)(&g.Normals[0]), (*C.float)(&g.UVs[0]), (*C.uint8_t)(&g.Colors[0]),
		C.int(len(g.Positions)/3), (*C.uint32_t)(unsafe.SliceData(g.Indices)), C.int(len(g.Indices)/3), C.int(speed), &size)
	if stream == nil {
		t.Fatal("libdraco could not encode the geometry")
	}
	defer C.free(stream)
	return C.GoBytes(stream, size)
}
