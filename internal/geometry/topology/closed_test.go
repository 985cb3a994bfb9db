package topology_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

func TestIsClosedMatchesEdgesByPositionAcrossPrimitives(t *testing.T) {
	newTriangles := func(minX float32, first, end int) *scene.Geometry {
		box := geometrytest.GenerateBox(mgl32.Vec3{minX, 0, 0}, mgl32.Vec3{1, 2, 3})
		box.Indices = box.Indices[3*first : 3*end]
		return box
	}
	negativeZero := float32(math.Copysign(0, -1))
	for _, c := range []struct {
		name       string
		geometries []*scene.Geometry
		expected   bool
	}{
		{"box", []*scene.Geometry{newTriangles(0, 0, 12)}, true},
		{"box in two primitives", []*scene.Geometry{newTriangles(0, 0, 5), newTriangles(negativeZero, 5, 12)}, true},
		{"missing triangle", []*scene.Geometry{newTriangles(0, 0, 11)}, false},
		{"four faces", []*scene.Geometry{newTriangles(0, 0, 8)}, false},
	} {
		if actual := topology.IsClosed(geometrytest.NewModel(c.geometries, mgl64.Ident4()).Meshes[0].Primitives); actual != c.expected {
			t.Errorf("%s: IsClosed = %t, expected %t", c.name, actual, c.expected)
		}
	}
}
