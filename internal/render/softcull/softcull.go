// Package softcull culls occluded points and subpixel triangles on the CPU, for geometry with many primitives per pixel.
// A software rasteriser takes about ten times as long to draw such a primitive as this package takes to test it. A GPU
// draws the primitive faster than this package tests it, so the package benefits only software rasterisers. Culling is
// conservative, so the image is unchanged.
package softcull

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
)

// Window coordinates are fixed-point, so that a shift extracts the pixel index and a mask extracts the subpixel offset.
const (
	fractionBits = 10
	fixedOne     = 1 << fractionBits
	// snapTolerance bounds the difference between a vertex position computed by this package and the position computed
	// by the driver. The driver snaps positions to 1/256 pixel.
	snapTolerance = fixedOne / 256
)

// Raster describes a render target with one sample at the centre of each pixel.
type Raster struct {
	Area      image.Rectangle // screen-space bounding rectangle of the geometry, in pixels
	PointSize int
	// ToPixels maps object space to homogeneous window coordinates: x and y in pixels, and depth in [0, 1].
	ToPixels mgl32.Mat4
	MinW     float32 // below this clip-space w, the rounding error of a vertex's window position may exceed snapTolerance
}

// Mesh is the geometry to cull.
type Mesh struct {
	Positions []mgl32.Vec3
	Indices   []uint32 // nil for non-indexed geometry
	Ranges    []gpu.Range
}

func (m *Mesh) getVertexIndex(indexOffset int32) uint32 {
	return scene.GetVertexIndex(m.Indices, int(indexOffset))
}
