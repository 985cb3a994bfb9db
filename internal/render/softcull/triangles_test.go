package softcull

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
)

// computeCoveringWinding snaps the triangle's vertices to 1/256 pixel. It returns 0 if the triangle covers no pixel
// centre, and otherwise 1 if it is counterclockwise or -1 if it is clockwise.
func computeCoveringWinding(triangle []mgl32.Vec3) float64 {
	snapToSubpixel := func(v float32) float64 { return math.Round(float64(v)*256) / 256 }
	for pixel := range testImageSize * testImageSize {
		x, y := float64(pixel%testImageSize)+0.5, float64(pixel/testImageSize)+0.5
		var areas [3]float64
		for i := range areas {
			a, b := triangle[i], triangle[(i+1)%3]
			areas[i] = (snapToSubpixel(a[0])-x)*(snapToSubpixel(b[1])-y) - (snapToSubpixel(a[1])-y)*(snapToSubpixel(b[0])-x)
		}
		if minArea, maxArea := slices.Min(areas[:]), slices.Max(areas[:]); minArea*maxArea >= 0 && minArea+maxArea != 0 {
			return math.Copysign(1, minArea+maxArea)
		}
	}
	return 0
}

func TestTriangleCullingIsConservative(t *testing.T) {
	const triangleCount = 6000
	random, mesh := rand.New(rand.NewPCG(3, 4)), Mesh{Ranges: []gpu.Range{{Count: 3 * triangleCount}}}
	for range triangleCount {
		// Many triangles are near a pixel centre, where snapping determines coverage.
		size := float32(math.Pow(2, 9*random.Float64()-7))
		center := mgl32.Vec3{12.5, 12.5}.Add(mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5}.Mul(size))
		for range 3 {
			mesh.Positions = append(mesh.Positions, center.Add(mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5}.Mul(size)))
		}
	}
	raster := Raster{ToPixels: mgl32.Ident4()}
	for _, windings := range []Windings{{true, false}, {false, true}, {true, true}} {
		visibleIndices := CullSubpixelTriangles(nil, &raster, &mesh, windings)
		for first := 0; first < 3*triangleCount; first += 3 {
			winding := computeCoveringWinding(mesh.Positions[first : first+3])
			_, isRetained := slices.BinarySearch(visibleIndices, uint32(first))
			if !isRetained && (winding > 0 && windings.Counterclockwise || winding < 0 && windings.Clockwise) {
				t.Fatalf("%+v: visible triangle %v was culled", windings, mesh.Positions[first:first+3])
			}
		}
		if len(visibleIndices) > 3*triangleCount*3/4 {
			t.Errorf("%+v: %d of %d triangles remain, expected at most 75%%", windings, len(visibleIndices)/3, triangleCount)
		}
	}
	if raster.MinW = 2; len(CullSubpixelTriangles(nil, &raster, &mesh, Windings{})) != 3*triangleCount {
		t.Error("triangles with w < MinW were culled")
	}
}
