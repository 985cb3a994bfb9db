package assimp_test

import (
	"fmt"
	"strings"
	"testing"

	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// listCorners formats the material and the attributes of every triangle corner.
func listCorners(t *testing.T, model *scene.Model) (corners []string) {
	for _, primitive := range model.Meshes[0].Primitives {
		g, err := primitive.Decode()
		if err != nil {
			t.Fatal(err)
		}
		for _, i := range g.Indices {
			corners = append(corners, fmt.Sprint(model.Materials[primitive.Material].Name, len(g.Positions), g.Positions[i], g.Normals[i], g.UVs[0][i], g.UVs[1][i], g.ByteColors[i]))
		}
	}
	return corners
}

func TestExtractedCOLLADAMeshEqualsMeshParsedByAssimp(t *testing.T) {
	const inputs = `<input semantic="TEXCOORD" source="#uv" offset="2" set="2"/><input semantic="VERTEX" source="#vertices" offset="0"/>` +
		`<input semantic="TEXCOORD" source="#uv" offset="1" set="1"/><input semantic="COLOR" source="#colors" offset="1"/>`
	content := assimptest.BuildCOLLADA(assimptest.BuildMaterial("<phong/>")+`<library_geometries><geometry id="g"><mesh>`+
		assimptest.BuildSource("positions", "float_array", "X Y Z", "0 0 0\n2 1 0\t4e0 0 -0.0 2 3 0")+
		assimptest.BuildSource("normals", "float_array", "X Y Z", "0 0 1 0 1 0 1 0 0 0 0 -1")+
		assimptest.BuildSource("uv", "float_array", "S T", "0.25 0.5 1 0")+assimptest.BuildSource("colors", "float_array", "R G B", "1 0 0 0 0.5 1")+
		`<vertices id="vertices"><input semantic="POSITION" source="#positions"/><input semantic="NORMAL" source="#normals"/></vertices>`+
		`<polylist count="2" material="m1">`+inputs+`<vcount>4 3</vcount><p>0 0 1 1 1 0 2 0 0 3 1 1 0 0 1 2 1 1 3 1 1</p></polylist>`+
		`<triangles count="1" material="m0">`+inputs+`<p> 3 1 0 2 0 1 1 0 0 </p></triangles></mesh></geometry></library_geometries>`,
		"<node>"+assimptest.BuildInstance("g")+"</node>")
	// Package collada does not extract a mesh whose UV parameters are named "S" and "V".
	assimpOnlyContent := strings.Replace(content, `name="T"`, `name="V"`, 1)
	for content, expectedCount := range map[string]int{content: 2, assimpOnlyContent: 0} {
		document, err := collada.Prepare([]byte(content), new(scene.Report))
		if err != nil {
			t.Fatal(err)
		}
		formattest.AssertEqual(t, "extracted primitive count", len(document.Primitives["g"]), expectedCount)
	}
	read := newReader(assimp.COLLADA)
	corners := listCorners(t, read.Open(t, content))
	formattest.AssertEqual(t, "corner count", len(corners), 12)
	assertSlice(t, "corners", corners, listCorners(t, read.Open(t, assimpOnlyContent))...)
}

func TestCOLLADAGeometriesThatShareASource(t *testing.T) {
	sharingGeometry := strings.ReplaceAll(assimptest.BuildGeometry("b", "0 0 0", "0 1 2"), `source="#b-positions"`, `source="#a-positions"`)
	model := newReader(assimp.COLLADA).Open(t, assimptest.BuildCOLLADA(
		"<library_geometries>"+assimptest.BuildGeometry("a", squarePositions, "0 1 2 3")+sharingGeometry+"</library_geometries>", `<node><instance_geometry url="#b"/></node>`))
	g, _ := formattest.GetFirstPrimitive(model)
	formattest.AssertEqual(t, "area", formattest.ComputeArea(g), 0.5)
}

func TestCOLLADANodeWithStaticAndMorphedGeometry(t *testing.T) {
	model := newReader(assimp.COLLADA).Open(t, assimptest.BuildCOLLADA("<library_geometries>"+assimptest.BuildGeometry("static", squarePositions, "0 1 2 3")+
		assimptest.BuildGeometry("base", squarePositions, "0 1 2")+assimptest.BuildGeometry("target", "0 0 2 1 0 2 1 1 2", "0 1 2")+
		`</library_geometries><library_controllers><controller id="c"><morph source="#base">`+
		assimptest.BuildSource("t", "IDREF_array", "T", "target")+assimptest.BuildSource("w", "float_array", "W", "1")+
		`<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets></morph></controller></library_controllers>`,
		`<node><instance_geometry url="#static"/><instance_controller url="#c"/></node>`))
	assertBounds(t, model, scene.None, 0, vector{}, vector{1, 1, 2})
}
