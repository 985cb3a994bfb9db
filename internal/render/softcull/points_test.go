package softcull

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
)

const testImageSize = 24

// rasterizePoints returns 1 + the index of the nearest vertex at each pixel. Like a driver, it snaps positions to 1/256 pixel.
func rasterizePoints(positions []mgl32.Vec3, indices []uint32, size int) (pixels [testImageSize][testImageSize]uint32) {
	for _, vertex := range indices {
		p := positions[vertex]
		findFirstPixel := func(v float32) int { return int(math.Floor(math.Round(float64(v)*256)/256 - float64(size-1)/2)) }
		square := image.Rect(0, 0, size, size).Add(image.Pt(findFirstPixel(p[0]), findFirstPixel(p[1]))).Intersect(image.Rect(0, 0, testImageSize, testImageSize))
		for y := square.Min.Y; y < square.Max.Y; y++ {
			for x := square.Min.X; x < square.Max.X; x++ {
				if previous := pixels[y][x]; p[2] >= 0 && (previous == 0 || p[2] <= positions[previous-1][2]) {
					pixels[y][x] = vertex + 1
				}
			}
		}
	}
	return pixels
}

func TestPointCullingPreservesTheImage(t *testing.T) {
	const pointCount = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	mesh, allIndices := Mesh{Ranges: []gpu.Range{{Count: 7000}, {First: 7000, Count: pointCount - 7000}}}, make([]uint32, pointCount)
	for i := range allIndices {
		allIndices[i] = uint32(i)
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{40*random.Float32() - 8, 40*random.Float32() - 8, random.Float32() - 0.1})
	}
	var culler PointCuller
	for size := 1; size <= 7; size++ {
		raster := Raster{Area: image.Rect(0, 0, testImageSize, testImageSize), PointSize: size, ToPixels: mgl32.Ident4()}
		visibleIndices := culler.CullOccludedPoints(nil, &raster, &mesh)
		if rasterizePoints(mesh.Positions, visibleIndices, size) != rasterizePoints(mesh.Positions, allIndices, size) || len(visibleIndices) > pointCount/10 {
			t.Errorf("point size %d: the image changed, or too many points are visible (%d)", size, len(visibleIndices))
		}
	}
}
