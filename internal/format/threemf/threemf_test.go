package threemf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

const (
	// verticesXML alternates between tags that tagScanner.tryFastPath parses and tags that require encoding/xml.
	verticesXML = `<vertices><vertex x="0" y="0" z="0"/> <vertex x='1' y='0' z='0'/><vertex x="0" y="1" z="0" />` +
		`<!-- <vertex x="9" y="9" z="9"/> --> <vertex x="1" y="&#49;" z="0"></vertex></vertices>`
	triangleXML   = `<object id="1" name="A &amp; B"><mesh>` + verticesXML + `<triangles><triangle v1="0" v2="1" v3="3"/></triangles></mesh></object>`
	propertiesXML = `<basematerials id="5"><base name="red" displaycolor="#FF0000"/></basematerials>` +
		`<m:colorgroup id="6"><m:color color="#00FF00FF"/><m:color color="#0000ff"/></m:colorgroup>` +
		`<m:texture2d id="7" path="/3D/Textures/a%20b.png" tilestyleu="clamp"/>` +
		`<m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>` +
		`<object id="1" pid="5" pindex="0"><mesh>` + verticesXML + `<triangles><triangle v1="0" v2="1" v3="2"/>` +
		`<triangle v1="1" v2="3" v3="2" pid="6" p1="0" p2="1" p3="0"/><triangle v1="0" v2="1" v3="3" pid="8" p1="0"/></triangles></mesh></object>`
	itemXML = `<item objectid="1"/>`
)

var importer = ft.Reader(Read)

func buildPartXML(resources, build string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><model unit="inch"><metadata name="Title">Cog</metadata><resources>` +
		resources + `</resources><build>` + build + `</build></model>`
}

func buildPackage(t testing.TB, root string) string {
	return ft.BuildZip(t, map[string]string{
		"_rels/.rels":   `<Relationships><Relationship Target="/3D/root.model" Type="x/3dmodel"/></Relationships>`,
		"3D/root.model": root, "3D/Objects/other.model": buildPartXML(triangleXML, ""), "3D/Textures/a b.png": "image",
	})
}

func buildAssemblyXML(id, componentID, instanceCount int) string {
	return fmt.Sprintf(`<object id="%d"><components>%s</components></object>`, id, strings.Repeat(fmt.Sprintf(`<component objectid="%d"/>`, componentID), instanceCount))
}

func buildGridXML(gridSize int) string {
	var file strings.Builder
	points, triangles := ft.GenerateGrid(gridSize)
	for _, p := range points {
		fmt.Fprintf(&file, "<vertex x=\"%v\" y=\"%v\" z=\"%v\"/>\n", p[0], p[1], p[2])
	}
	file.WriteString("</vertices><triangles>")
	for _, t := range triangles {
		fmt.Fprintf(&file, "<triangle v1=\"%d\" v2=\"%d\" v3=\"%d\"/>\n", t[0], t[1], t[2])
	}
	return `<object id="1"><mesh><vertices>` + file.String() + `</triangles></mesh></object>`
}

func TestReadsMeshLargerThanBuffer(t *testing.T) {
	ft.AssertGrid(t, importer.Open(t, buildPackage(t, buildPartXML(buildGridXML(60), itemXML))), 60)
}

func TestResolvesComponentsInOtherParts(t *testing.T) {
	model := importer.Open(t, buildPackage(t, "\ufeff"+buildPartXML(
		`<object id="1"><components><component p:path="/3D/Objects/other.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 20 30"/></components></object>`, itemXML+itemXML)))
	g, _ := ft.GetFirstPrimitive(model)
	leaf := model.Nodes[model.Nodes[1].Children[0]]
	ft.AssertEqual(t, "nodes and meshes", [2]int{len(model.Nodes), len(model.Meshes)}, [2]int{4, 1})
	ft.AssertEqual(t, "name", leaf.Name, "A & B")
	ft.AssertEqual(t, "position", scene.TransformPoint(leaf.Matrix, scene.ToFloat64(g.Positions[g.Indices[2]])), mgl64.Vec3{9, 21, 30})
	ft.AssertEqual(t, "up axis, unit, metadata and diagnostics", fmt.Sprint(model.Up, model.MetresPerUnit, model.Metadata, model.Report.ListDiagnostics()), "[0 0 1] 0.0254 [{Title Cog}] []")
}

func TestImportsBaseMaterialsColorsAndTextures(t *testing.T) {
	model := importer.Open(t, buildPackage(t, buildPartXML(propertiesXML, itemXML)))
	p := model.Meshes[0].Primitives
	ft.AssertEqual(t, "base", model.Materials[p[0].Material].BaseColor, [4]float32{1, 0, 0, 1})
	ft.AssertEqual(t, "colours", fmt.Sprint(p[1].GetGeometry().ByteColors), "[[0 255 0 255] [0 0 255 255] [0 255 0 255]]")
	texture := model.Materials[p[2].Material].Textures[scene.BaseColorMap]
	ft.AssertEqual(t, "image", model.Images[texture.Image].Name, "a b.png")
	ft.AssertEqual(t, "wrap", texture.Sampler.WrapS, scene.ClampToEdge)
	ft.AssertEqual(t, "UV", p[2].GetGeometry().UVs[0][1], mgl32.Vec2{0.5, 0.75})
}

func TestTriangleWithoutP2OrP3UsesP1(t *testing.T) {
	for _, attributes := range []string{`p1="1" p2="0"`, `p1="1" p3="0"`, `p1="1"`} {
		g, _ := ft.GetFirstPrimitive(importer.Open(t, buildPackage(t, buildPartXML(
			strings.Replace(propertiesXML, `<triangle v1="0" v2="1" v3="2"/>`, `<triangle v1="0" v2="1" v3="2" pid="6" `+attributes+`/>`, 1), itemXML))))
		ft.AssertEqual(t, attributes, fmt.Sprint(g.ByteColors[:3]), "[[0 0 255 255] [0 0 255 255] [0 0 255 255]]")
	}
}

func TestIgnoresUnsupportedNamespaces(t *testing.T) {
	const unsupportedXML = `<v:data><vertex x="9" y="9" z="9"/><object id="1"/><build/></v:data><v:vertex x="9"/><v:triangle v1="99"/>` +
		`<vertex xmlns="urn:other" x="9" y="9" z="9"/><data xmlns="urn:other"><vertex x="9" y="9" z="9"/></data>` +
		`<c:group xmlns="urn:other"><vertex x="9" y="9" z="9"/></c:group>`
	object := strings.NewReplacer(`<vertices>`, `<vertices>`+unsupportedXML, `<object `, `<object v:name="wrong" v:pid="99" `,
		`<triangle v1="0" v2="1" v3="3"/>`, `<c:triangle v:v1="2" v1="0" v2="1" v3="3" v:p1="7"/>`).Replace(triangleXML)
	root := strings.Replace(buildPartXML(object+`<s:slicestack id="2"><s:slice><s:vertex x="0" y="0"/></s:slice></s:slicestack>`, `<item v:path="/x" objectid="1"/><v:item/>`), `<model `,
		`<model xmlns="urn:unknown-version" xmlns:c="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:v="urn:vendor" `+
			`xmlns:s="http://schemas.microsoft.com/3dmanufacturing/slice/2015/07" `, 1)
	model := importer.Open(t, buildPackage(t, root))
	g, _ := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "mesh", fmt.Sprint(model.Nodes[0].Name, g.Positions, g.Indices), "A & B[[0 0 0] [1 0 0] [0 1 0] [1 1 0]] [0 1 3]")
	ft.AssertEqual(t, "diagnostics", fmt.Sprint(model.Report.ListDiagnostics()), "[<slicestack> is not supported]")
}

func TestResolvesPercentEncodedPartNames(t *testing.T) {
	spellings := []string{"pièce 1", "pi%C3%A8ce%201", "PI%c3%a8CE 1"}
	for _, reference := range spellings {
		for _, entry := range spellings {
			model := importer.Open(t, ft.BuildZip(t, map[string]string{
				"_rels/.rels":                    `<Relationships><Relationship Target="/3D/` + reference + `.model" Type="x/3dmodel"/></Relationships>`,
				"3D/0.model":                     "not the root",
				"3D/" + entry + ".model":         buildPartXML("", `<item objectid="1" p:path="/3D/Objects/`+reference+`.model"/>`),
				"3D/Objects/" + entry + ".model": buildPartXML(strings.Replace(propertiesXML, "a%20b", reference, 1), ""),
				"3D/Textures/" + entry + ".png":  "image",
			}))
			ft.AssertEqual(t, reference+" as "+entry, fmt.Sprint(len(model.Images), model.Report.ListDiagnostics()), "1 []")
		}
	}
}

func TestOriginIgnoresLeadingZeroVertices(t *testing.T) {
	model := importer.Open(t, buildPackage(t, buildPartXML(`<object id="1"><mesh><vertices>`+strings.Repeat(`<vertex x="0" y="0" z="0"/>`, 2000)+
		`<vertex x="500000.01" y="0" z="0"/><vertex x="500000.11" y="0" z="0"/><vertex x="500000.01" y="0.1" z="0"/></vertices>`+
		`<triangles><triangle v1="2000" v2="2001" v3="2002"/></triangles></mesh></object>`, itemXML)))
	ft.AssertEqual(t, "origin", model.Nodes[0].Matrix.Col(3), mgl64.Vec4{500000, 0, 0, 1})
}

func TestRejectsInvalidInput(t *testing.T) {
	// buildExponentialHierarchy returns assemblies that expand to 10^depth instances of object 1.
	buildExponentialHierarchy := func(depth int) (resources, build string) {
		for id := 2; id <= depth+1; id++ {
			resources += buildAssemblyXML(id, id-1, 10)
		}
		return resources, fmt.Sprintf(`<item objectid="%d"/>`, depth+1)
	}
	deepResources, deepBuild := buildExponentialHierarchy(20)
	millionResources, millionBuild := buildExponentialHierarchy(6)
	for expectedMessage, root := range map[string]string{
		"limit of 5000000 nodes":                     buildPartXML(triangleXML+deepResources, deepBuild),
		"limit of 2147483648 triangles":              buildPartXML(buildGridXML(40)+millionResources, millionBuild),
		"memory limit":                               buildPartXML(triangleXML+millionResources, millionBuild),
		"component cycle":                            buildPartXML(buildAssemblyXML(1, 2, 1)+buildAssemblyXML(2, 1, 1), itemXML),
		"object 1 is referenced, but is not defined": buildPartXML("", itemXML),
		"index 7 is out of range (vertex count 4)":   buildPartXML(strings.Replace(triangleXML, `v3="3"`, `v3="7"`, 1), itemXML),
		`x="0,5" is not a number`:                    buildPartXML(strings.Replace(triangleXML, `x="0"`, `x="0,5"`, 1), itemXML),
		"invalid XML":                                strings.TrimSuffix(buildPartXML(triangleXML, itemXML), "</model>"),
		"no triangles":                               buildPartXML(triangleXML+`<object id="2"/>`, `<item objectid="2"/>`),
		"both a mesh and components":                 buildPartXML(strings.Replace(triangleXML, "</mesh>", `</mesh><components><component objectid="2"/></components>`, 1), itemXML),
		"no items":                                   buildPartXML(triangleXML, ""),
	} {
		importer.AssertRejects(t, buildPackage(t, root), 64<<20, expectedMessage)
	}
}

// FuzzModelPart zips its input, because a mutated archive would fail the CRC check before reaching the parser.
func FuzzModelPart(f *testing.F) {
	f.Add(buildPartXML(propertiesXML, itemXML))
	f.Add(buildPartXML(triangleXML+buildAssemblyXML(2, 1, 2), `<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"/><item objectid="1" p:path="/3D/Objects/other.model"/>`))
	f.Add(buildPartXML(buildPaintedXML("paint_color", "0C8443", "841"), itemXML))
	f.Add(buildPartXML(layerResourcesXML+`<multiproperties id="9" pids="1 2 4"><multi pindices="0 1"/></multiproperties>`+strings.Replace(triangleXML, `id="1"`, `id="1" pid="9"`, 1), itemXML))
	f.Fuzz(func(t *testing.T, root string) { importer.CheckInput(t, []byte(buildPackage(t, root))) })
}

func BenchmarkRead(b *testing.B) {
	importer.Benchmark(b, buildPackage(b, buildPartXML(buildGridXML(300), itemXML)))
}
