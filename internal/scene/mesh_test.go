package scene

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestVerticesPerElement(t *testing.T) {
	for topology, expected := range map[Topology]int{Triangles: 3, Lines: 2, Points: 1} {
		if actual := topology.GetVerticesPerElement(); actual != expected {
			t.Errorf("topology %d has %d vertices per element, expected %d", topology, actual, expected)
		}
	}
}

func TestIndexedAndNonIndexedGeometry(t *testing.T) {
	for name, test := range map[string]struct {
		indices, expectedVertices []uint32
		usesAllVertices           bool
	}{
		"non-indexed":                 {nil, []uint32{0, 1, 2}, true},
		"empty index list":            {[]uint32{}, nil, false},
		"permutation":                 {[]uint32{2, 0, 1}, []uint32{2, 0, 1}, true},
		"repeated indices":            {[]uint32{2, 1, 1, 0}, []uint32{2, 1, 1, 0}, true},
		"fewer indices than vertices": {[]uint32{0, 1}, []uint32{0, 1}, false},
		"unreferenced vertex":         {[]uint32{0, 2, 2, 0}, []uint32{0, 2, 2, 0}, false},
	} {
		g := Geometry{Positions: make([]mgl32.Vec3, 3), Indices: test.indices}
		var actual []uint32
		for offset := range g.GetIndexCount() {
			actual = append(actual, g.GetVertexIndex(offset))
		}
		if !slices.Equal(actual, test.expectedVertices) {
			t.Errorf("%s: vertices are %v, expected %v", name, actual, test.expectedVertices)
		}
		if actual := g.UsesAllVertices(); actual != test.usesAllVertices {
			t.Errorf("%s: UsesAllVertices is %v, expected %v", name, actual, test.usesAllVertices)
		}
	}
}

func TestGeometryIsNilUntilPublished(t *testing.T) {
	var primitive Primitive
	if actual := primitive.GetGeometry(); actual != nil {
		t.Errorf("geometry before Publish is %p, expected nil", actual)
	}
	expected := new(Geometry)
	primitive.Publish(expected)
	if actual := primitive.GetGeometry(); actual != expected {
		t.Errorf("geometry after Publish is %p, expected %p", actual, expected)
	}
}
