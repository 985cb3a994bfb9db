package obj

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	squareVertices    = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"
	ridgeVertices     = "v 0 0 0\nv 0 1 0\nv 1 0 -1\nv -1 0 -1\n"
	allStatementsFile = "# synthetic\nmtllib a.mtl\no a\n" + squareVertices + "v .5 .2 0 1 0 0\nvt 0 0\nvt 1 1\nvn 0 0 2\ng b\nusemtl c\n" +
		"f 1/1/1 2/2/1 3/1/1 5/2/1 4/1/1\ns 1\nf -1 -2 \\\n -3\ng d\ns 2\nf 1/2 2/1 3/2\nl 1 2 3\np 4\n"
)

var importer = ft.Reader(Read)

func encodeGrid(gridSize int) string {
	var file strings.Builder
	points, triangles := ft.GenerateGrid(gridSize)
	for _, p := range points {
		fmt.Fprintf(&file, "v %f %f %f\nvn 0 0 1\n", p[0], p[1], p[2])
	}
	for _, t := range triangles {
		fmt.Fprintf(&file, "f %d//%d %d//%[3]d \\\n %d//%[4]d\n", t[0]-len(points), t[0]+1, t[1]+1, t[2]+1)
	}
	return file.String()
}

func TestIndicesAndLineNumbersSpanChunks(t *testing.T) {
	file := encodeGrid(160)
	ft.AssertGrid(t, importer.Open(t, file), 160)
	line := strings.Count(file, "\n") + 1
	ft.AssertDiagnostic(t, importer.Open(t, file+"f 1 2 999999\n").Report, fmt.Sprintf("line %d: skipped elements with an out-of-range vertex index", line))
	_, err := Read(source.NewFromBytes(t.Context(), "m", []byte(file+"v 1 x 3\n"), source.Limits{}))
	ft.AssertEqual(t, "error", fmt.Sprint(err), fmt.Sprintf(`line %d: "x" is not a number`, line))
}

func TestTextVariantsParseIdentically(t *testing.T) {
	canonical := squareVertices + "f 1 2 3 4\n"
	expected, _ := ft.GetFirstPrimitive(importer.Open(t, canonical))
	for name, file := range map[string]string{
		"CRLF": strings.ReplaceAll(canonical, "\n", "\r\n"), "CR": strings.ReplaceAll(canonical, "\n", "\r"),
		"UTF-8 BOM": "\ufeff" + canonical, "tabs": strings.ReplaceAll(canonical, " ", "\t "), "upper case": strings.ToUpper(canonical),
		"decimal commas": strings.ReplaceAll(canonical, ".", ","), "comments": strings.ReplaceAll(canonical, "\n", " # C:\\\n\n  "),
		"no final line feed": strings.TrimSpace(canonical), "UTF-16": "\xff\xfe" + strings.Join(strings.Split(canonical, ""), "\x00") + "\x00",
	} {
		if actual, _ := ft.GetFirstPrimitive(importer.Open(t, file)); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: geometry is %v, expected %v", name, actual, expected)
		}
	}
}

func TestConcavePolygonPreservesUVs(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(importer.Open(t, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nvt 2 3\nvt 4 0\nvt 2 1\nvt 0 0\nf 1/4 2/3 3/2 4/1\n"))
	ft.AssertEqual(t, "area", ft.ComputeArea(g), 4)
	for i, p := range g.Positions {
		ft.AssertEqual(t, "UV", g.UVs[0][i], mgl32.Vec2{p[0], 1 - p[1]})
	}
}

func TestSmoothingGroupsControlNormals(t *testing.T) {
	flat, _ := ft.GetFirstPrimitive(importer.Open(t, ridgeVertices+"s off\nf 1 3 2\nf 1 2 4\n"))
	ft.AssertEqual(t, "flat normals", len(flat.Normals), 0)
	smooth, _ := ft.GetFirstPrimitive(importer.Open(t, ridgeVertices+"s 1\nusemtl a\nf 1 3 2\nusemtl b\nf 1 2 4\n"))
	ft.AssertEqual(t, "normal shared between materials", smooth.Normals[smooth.Indices[0]], mgl32.Vec3{0, 0, 1})
	creased, _ := ft.GetFirstPrimitive(importer.Open(t, ridgeVertices+"s 1\nf 1 3 2\ns 2\nf 1 2 4\n"))
	ft.AssertEqual(t, "creased vertices", len(creased.Positions), 6)
}

func TestImportsGroupsLinesAndPoints(t *testing.T) {
	model := importer.Open(t, allStatementsFile)
	var elementCounts [3]int
	var names []string
	for _, node := range model.Nodes {
		if names = append(names, fmt.Sprint(node.Name, node.Parent)); node.Mesh != scene.None {
			for _, p := range model.Meshes[node.Mesh].Primitives {
				elementCounts[p.Topology] += p.ElementCount
			}
		}
	}
	ft.AssertEqual(t, "nodes and parents", fmt.Sprint(names), "[a-1 b0 d0]")
	ft.AssertEqual(t, "elements", elementCounts, [3]int{5, 2, 1})
	ft.AssertDiagnostic(t, model.Report, `material library "a.mtl"`)
}

func TestDetectsVertexColorRange(t *testing.T) {
	for _, file := range []string{"v 0 0 0 1 .2 0\nv 1 0 0 0 0 .004\n", "v 0 0 0 255 51 0\nv 1 0 0 255 0 0\nv 0 1 0 0 0 1\n"} {
		g, m := ft.GetFirstPrimitive(importer.Open(t, file))
		ft.AssertEqual(t, "first colour", g.ByteColors[0], [4]uint8{255, 51, 0, 255})
		ft.AssertEqual(t, "last colour", g.ByteColors[len(g.Positions)-1], [4]uint8{0, 0, 1, 255})
		ft.AssertEqual(t, "sRGB and unlit", g.SRGBColors && m.Features == scene.Unlit, true)
	}
}

func TestGeoreferencedPositionsPreservePrecision(t *testing.T) {
	model := importer.Open(t, "v 500000.001 4000000.002 7\nv 500000.002 4000000 7\nv 500000 4000000 8\nf 1 2 3\n")
	g, _ := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "origin", model.Nodes[0].Translation, mgl64.Vec3{500000, 4000000, 0})
	ft.AssertEqual(t, "millimetre precision", g.Positions[0].ApproxEqualThreshold(mgl32.Vec3{0.001, 0.002, 7}, 1e-6), true)
}

func TestSkipsOnlyFacesWithNonFiniteVertices(t *testing.T) {
	model := importer.Open(t, squareVertices+"v 1.#QNAN 0 0\nv 1e99 0 0\nf 1 2 5\nf 1 2 3\nf 6 2 3\n")
	ft.AssertEqual(t, "triangles", model.Meshes[0].Primitives[0].ElementCount, 1)
	ft.AssertDiagnostic(t, model.Report, "not finite")
}

func TestConvertsMTLMaterials(t *testing.T) {
	model := importer.OpenWithFiles(t, "m.obj", map[string]string{
		"m.obj": "mtllib my lib/m.mtl\n" + squareVertices + "vt 0 0\nusemtl wood grain\nf 1/1 2/1 3/1\nusemtl glass\nf 1 3 4\n",
		"my lib/m.mtl": "newmtl wood grain\r\nKd 0 0 0\r\nTr 1\r\nmap_Kd -s 2 4 -clamp on C:\\old\\my lib\\Oak 1.png\r\nmap_Bump -bm .5 oak_normal.png\r\n" +
			"newmtl glass\nKd 1 0.5 0\nd 0.25\nPr 0.125\nNs bad\nmap_Kd missing.png\n",
		"my lib/oak 1.png": "oak", "my lib/oak_normal.png": "bumps",
	})
	wood, glass := model.Materials[0], model.Materials[1]
	texture := wood.Textures[scene.BaseColorMap]
	data, _ := model.Images[texture.Image].Read()
	ft.AssertEqual(t, "image", string(data), "oak")
	ft.AssertEqual(t, "wood", fmt.Sprint(wood.BaseColor, texture.Scale, texture.Offset, texture.Sampler.WrapS, wood.NormalScale, wood.DoubleSided), "[1 1 1 1] [2 4] [0 -3] 1 0.5 true")
	ft.AssertEqual(t, "glass", fmt.Sprintf("%.3f %v %v", glass.BaseColor, glass.AlphaMode == scene.Blend, glass.Roughness), "[1.000 0.214 0.000 0.250] true 0.125")
	ft.AssertDiagnostic(t, model.Report, "m.mtl line 10: ignored ns")
	ft.AssertDiagnostic(t, model.Report, "missing.png")
}

func TestPhotogrammetryTextureIsUnlit(t *testing.T) {
	for comment, expected := range map[string]scene.MaterialFeatures{"# Generated with Agisoft Metashape": scene.Unlit, "# a chair": 0} {
		_, m := ft.GetFirstPrimitive(importer.OpenWithFiles(t, "m.obj", map[string]string{
			"m.obj": "mtllib old name.mtl\n" + squareVertices + "usemtl a\nf 1 2 3\n", "m.mtl": comment + "\nnewmtl a\nmap_Kd a.jpg", "a.jpg": "",
		}))
		ft.AssertEqual(t, comment, m.Features, expected)
	}
}

func TestRejectsInvalidInput(t *testing.T) {
	importer.AssertRejects(t, "# nothing\n", 0, "no geometry")
	importer.AssertRejects(t, squareVertices+"f 7 8 9\n", 0, "no geometry: line 5")
	importer.AssertRejects(t, squareVertices+"f 1 two 3\n", 0, `line 5: "two" is not a vertex index`)
	importer.AssertRejects(t, squareVertices+"v\u00a01 2 3\n", 0, "line 5: keyword \"v\\u00a01\" contains a non-ASCII character")
	importer.AssertRejects(t, "v 1.0, 2.0, 3.0\n", 0, "not commas")
	importer.AssertRejects(t, strings.Repeat("v\n", 1<<20), 1<<20, "memory limit")
	importer.AssertRejects(t, strings.Repeat("v", 6<<20), 0, "longer than the limit of 4 MiB")
	importer.CheckTruncations(t, allStatementsFile)
}

func FuzzRead(f *testing.F) {
	importer.Fuzz(f, allStatementsFile, encodeGrid(2), ridgeVertices+"s 1\nf 1 3 2\ns 2\nf 1 2 4\n", "v 1,5 nan 1e9 9 9 9\r",
		squareVertices+"#MRGB ff00ff00 ff0000ff\ns 1 # a\nf 1 2 3 4\nl 1 2\nusemtl b\nf 4 3 2 1\n")
}

func FuzzMaterials(f *testing.F) {
	f.Add("newmtl a\nKd 1 .5 0\nNs 10\nd .5\nillum 2\nmap_Kd -o 1 2 3 -s 2 -clamp on a.png\nbump -bm 2 a_n.png\nmap_d a.png\nmap_Pr r.png\n")
	f.Add("newmtl a # b\nd 0\nmap_Ns -mm 0 2 -imfchan r -s 3 a.png # c\nrefl -o 1 a.png\ndisp a.png\nmap_Ks a.png\n")
	directory := ft.WriteDirectory(f, map[string]string{"m.obj": "mtllib m.mtl\n" + squareVertices + "usemtl a\nf 1 2 3\n", "a.png": ""})
	f.Fuzz(func(t *testing.T, library string) {
		if err := os.WriteFile(filepath.Join(directory, "m.mtl"), []byte(library), 0o644); err != nil {
			t.Fatal(err)
		}
		_, m := ft.GetFirstPrimitive(importer.OpenPath(t, filepath.Join(directory, "m.obj")))
		for _, factor := range append(m.BaseColor[:], m.Roughness, m.Metallic, m.Emissive[0]) {
			ft.AssertEqual(t, "factor is in [0, 1]", factor >= 0 && factor <= 1, true)
		}
	})
}

func BenchmarkRead(b *testing.B) { importer.Benchmark(b, encodeGrid(500)) }

func TestOriginIsChosenBeyondTheFirstVertices(t *testing.T) {
	model := importer.Open(t, strings.Repeat("v 0 0 0\n", 2000)+"v 500000.001 4000000.002 7\nv 500000.002 4000000 7\nv 500000 4000000 8\nf -3 -2 -1\n")
	ft.AssertEqual(t, "origin", model.Nodes[0].Translation, mgl64.Vec3{500000, 4000000, 0})
}
