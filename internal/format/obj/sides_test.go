package obj

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// describeSides returns each primitive's material name, element count and number of visible sides.
func describeSides(model *scene.Model) string {
	var descriptions []string
	for _, p := range model.Meshes[0].Primitives {
		m := &model.Materials[p.Material]
		descriptions = append(descriptions, fmt.Sprintf("%s:%d×%d", m.Name, p.ElementCount, map[bool]int{false: 1, true: 2}[m.DoubleSided]))
	}
	return strings.Join(descriptions, " ")
}

func TestOnlyReversedDuplicatesAreSingleSided(t *testing.T) {
	for statements, expected := range map[string]string{
		"usemtl a\nf 1 2 3 4\nusemtl b\nf 4 3 2 1\n":                                  "a:2×1 b:2×1",
		"usemtl a\nf 1 2 3\nv -0 0 0\nv 1.5 1 0\nv 1.5 0 0\nusemtl b\nf 5 6 7\n":      "a:1×1 b:1×1",
		"usemtl a\nf 1 3 4\nf 1 2 3\nl 1 2\nf 1 2 4\nusemtl b\nf 3 2 1\nf 2 3 4\n":    "a:2×2 a:1×1 a:1×2 b:1×1 b:1×2",
		"vt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 3/2 2/2 1/2\n":                              "default:2×1",
		"usemtl a\nf 1 2 3\nusemtl b\nf 2 3 1\n":                                      "a:1×2 b:1×2",
		"usemtl a\nf 1 2 2\nusemtl b\nf 2 2 1\n":                                      "a:1×2 b:1×2",
		"v .5 .2 0\nusemtl a\nf 1 2 3 5 4\nf 1 2 4\nusemtl b\nf 2 3 4\nf 3 2 1 4 5\n": "a:3×1 a:1×2 b:1×2 b:3×1",
	} {
		ft.AssertEqual(t, statements, describeSides(importer.Open(t, squareVertices+statements)), expected)
	}
}

func TestReversedDuplicatesAreFoundAcrossChunks(t *testing.T) {
	const gridSize = 160
	_, triangles := ft.GenerateGrid(gridSize)
	var backFaces strings.Builder
	for _, triangle := range triangles[100:] {
		fmt.Fprintf(&backFaces, "f %d %d %d\n", triangle[0]+1, triangle[2]+1, triangle[1]+1)
	}
	model := importer.Open(t, "usemtl a\n"+encodeGrid(gridSize)+"usemtl b\n"+backFaces.String())
	ft.AssertEqual(t, "primitives", describeSides(model), fmt.Sprintf("a:100×2 a:%d×1 b:%[1]d×1", len(triangles)-100))
}

func TestReversedDuplicatesHaveOppositeSmoothNormals(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(importer.Open(t, "v 0 0 0\nv 0 1 0\nv 2 0 -1\nv -2 0 -1\ns 1\nf 1 3 2\nf 1 4 2\nf 1 2 4\nf 1 2 3\n"))
	for triangleIndex, expectedZ := range []float32{1, -1, 1, -1} {
		ft.AssertEqual(t, fmt.Sprint("normal on the ridge of triangle ", triangleIndex), g.Normals[g.Indices[3*triangleIndex]], mgl32.Vec3{0, 0, expectedZ})
	}
}
