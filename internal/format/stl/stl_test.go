package stl

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

var importer = ft.Reader(Read)

func encodeBinaryGrid(gridSize int, comment string, attributes ...uint16) string {
	points, triangles := ft.GenerateGrid(gridSize)
	file := binary.LittleEndian.AppendUint32([]byte(comment+strings.Repeat(" ", 80-len(comment))), uint32(len(triangles)))
	for i, t := range triangles {
		file, _ = binary.Append(append(file, make([]byte, 12)...), binary.LittleEndian, append(append(points[t[0]][:], points[t[1]][:]...), points[t[2]][:]...))
		file = binary.LittleEndian.AppendUint16(file, attributes[i%len(attributes)])
	}
	return string(file)
}

func encodeTextGrid(gridSize int) string {
	var file strings.Builder
	points, triangles := ft.GenerateGrid(gridSize)
	for _, t := range triangles {
		file.WriteString(" facet normal 0 0 1\n  outer loop\n")
		for _, i := range t {
			fmt.Fprintf(&file, "   vertex %e %e %e\n", points[i][0], points[i][1], points[i][2])
		}
		file.WriteString("  endloop\n endfacet\n")
	}
	return "solid grid\n" + file.String() + "endsolid grid\n"
}

func TestWeldsAcrossChunks(t *testing.T) {
	ft.AssertGrid(t, importer.Open(t, encodeBinaryGrid(140, "solid, but binary: facet vertex", 0)), 140)
	ft.AssertGrid(t, importer.Open(t, encodeTextGrid(70)), 70)
}

func TestDefaultsAreZUpMillimetresAndFlatShading(t *testing.T) {
	model := importer.Open(t, "\ufeff"+strings.ToUpper(strings.ReplaceAll(encodeTextGrid(1), "\n", "\r\n")))
	g, m := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "up", model.Up, mgl64.Vec3{0, 0, 1})
	ft.AssertEqual(t, "unit", model.MetresPerUnit, 0.001)
	ft.AssertEqual(t, "flat-shaded, double-sided and non-metallic", g.Normals == nil && m.DoubleSided && m.Metallic == 0, true)
	ft.AssertEqual(t, "diagnostic count", len(model.Report.ListDiagnostics()), 0)
}

func TestDecodesMagicsAndVisCAMColors(t *testing.T) {
	red, blue := [4]uint8{255, 0, 0, 255}, [4]uint8{0, 0, 255, 255}
	for _, file := range []string{encodeBinaryGrid(1, "", 0xfc00, 0x801f), encodeBinaryGrid(1, "COLOR=\x00\x00\xff\xff", 0x001f, 0x8000)} {
		g, _ := ft.GetFirstPrimitive(importer.Open(t, file))
		ft.AssertEqual(t, "face colours", [2][4]uint8{g.ByteColors[g.Indices[0]], g.ByteColors[g.Indices[3]]}, [2][4]uint8{red, blue})
	}
	_, m := ft.GetFirstPrimitive(importer.Open(t, encodeBinaryGrid(1, "COLOR=\x00\xff\x00\xff", 0)))
	ft.AssertEqual(t, "header colour", m.BaseColor, [4]float32{0, 1, 0, 1})
	g, _ := ft.GetFirstPrimitive(importer.Open(t, encodeBinaryGrid(1, "", 0x2020, 7)))
	ft.AssertEqual(t, "colour count with non-colour attributes", len(g.ByteColors), 0)
}

func formatDiagnosticKinds(model *scene.Model) string {
	var kinds []scene.DiagnosticKind
	for _, diagnostic := range model.Report.ListDiagnostics() {
		kinds = append(kinds, diagnostic.Kind)
	}
	return fmt.Sprint(kinds)
}

func setDeclaredCount(file string, triangleCount uint32) string {
	return file[:80] + string(binary.LittleEndian.AppendUint32(nil, triangleCount)) + file[84:]
}

func TestReadsStoredTrianglesIfDeclaredCountIsWrong(t *testing.T) {
	file := encodeBinaryGrid(2, "solid", 0)
	for name, testCase := range map[string]struct {
		content       string
		triangleCount int
		kinds         string
	}{
		"count 0":                  {setDeclaredCount(file, 0), 8, "[repair]"},
		"count too low":            {setDeclaredCount(file, 7), 8, "[repair]"},
		"count too high":           {setDeclaredCount(file, 10), 8, "[damage]"},
		"placeholder count":        {setDeclaredCount(file, 1<<32-1), 8, "[damage]"},
		"truncated":                {file[:len(file)-60], 6, "[damage]"},
		"truncated with a count 0": {setDeclaredCount(file, 0)[:len(file)-60], 6, "[damage]"},
		"trailing line feed":       {file + "\n", 8, "[]"},
		"zero padding":             {file + strings.Repeat("\x00", 100), 8, "[violation]"},
		"trailing text":            {file + strings.Repeat("exported. ", 10), 8, "[violation]"},
	} {
		model := importer.Open(t, testCase.content)
		ft.AssertEqual(t, name+": triangle count", model.Meshes[0].Primitives[0].ElementCount, testCase.triangleCount)
		ft.AssertEqual(t, name+": diagnostics", formatDiagnosticKinds(model), testCase.kinds)
	}
}

func TestTruncatedTextRetainsCompleteFacets(t *testing.T) {
	file := encodeTextGrid(1)
	for length := strings.Index(file, "endloop"); length <= strings.LastIndex(file, " 0.000000e+00"); length++ {
		model := importer.Open(t, file[:length])
		ft.AssertEqual(t, fmt.Sprint("triangle count at length ", length), model.Meshes[0].Primitives[0].ElementCount, 1)
		ft.AssertDiagnostic(t, model.Report, "truncated")
	}
}

func TestTextAcceptsAnyLineLayout(t *testing.T) {
	// Written as a single line, the larger grid exceeds the line length limit.
	for _, gridSize := range []int{1, 130} {
		file := encodeTextGrid(gridSize)
		for name, content := range map[string]string{
			"one line":           strings.ReplaceAll(file, "\n", " "),
			"one token per line": strings.ToUpper(strings.Join(strings.Fields(file), "\r\n")),
			"one facet per line": strings.ReplaceAll(strings.ReplaceAll(file, "\n", "\t"), "endfacet", "endfacet\n"),
			"keywords in names":  strings.ReplaceAll(file, "grid", "vertex 1 2 3 facet solid"),
			"zero-padded names":  strings.ReplaceAll(file, "grid", "grid\x00\x00"),
			"split keywords":     strings.ReplaceAll(file, "end", "end "),
			"comments, colours":  strings.ReplaceAll(file, "\n  endloop", " 0.5 0.5 0.5 # vertex 9 9 9\ncolor 1 0 0\nendloop"),
			"missing normals":    strings.ReplaceAll(file, "normal 0 0 1", "normal"),
		} {
			t.Run(fmt.Sprint(name, " ", gridSize), func(t *testing.T) {
				model := importer.Open(t, content)
				ft.AssertGrid(t, model, gridSize)
				ft.AssertEqual(t, "diagnostics", formatDiagnosticKinds(model), "[]")
			})
		}
	}
	model := importer.Open(t, strings.ReplaceAll(strings.Repeat(strings.ReplaceAll(encodeTextGrid(1), "grid", "Left Arm"), 2), "\n", " "))
	ft.AssertEqual(t, "triangle count of two solids", model.Meshes[0].Primitives[0].ElementCount, 4)
	ft.AssertEqual(t, "metadata", fmt.Sprint(model.Metadata), "[{solid Left Arm}]")
}

func TestTextOriginIgnoresLeadingZeroVertices(t *testing.T) {
	const facetFormat = "facet normal 0 0 1\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\n"
	model := importer.Open(t, "solid\n"+strings.Repeat(fmt.Sprintf(facetFormat, "0 0 0", "0 0 0", "0 0 0"), 2000)+
		fmt.Sprintf(facetFormat, "500000.01 5000000.01 0", "500000.11 5000000.01 0", "500000.01 5000000.11 0")+"endsolid\n")
	ft.AssertEqual(t, "origin", model.Nodes[0].Translation, mgl64.Vec3{500000, 5000000, 0})
}

func TestRejectsInvalidInput(t *testing.T) {
	file := encodeBinaryGrid(2, "solid", 0)
	importer.AssertRejects(t, setDeclaredCount(file, 1<<31-1)+"x", 0, "declares 2147483647 triangles, but the file size allows only 8")
	importer.AssertRejects(t, strings.Repeat("not a model ", 100)[:84+50*20], 0, "is not STL")
	importer.AssertRejects(t, file[:100], 0, "declares 8 triangles, but the file size allows only 0")
	importer.AssertRejects(t, strings.Replace(encodeTextGrid(1), " 0.000000e+00\n", "\n", 1), 0, `line 5: "vertex" is not a number`)
	importer.AssertRejects(t, setDeclaredCount(strings.Repeat("\x00", 84+50*800_000), 800_000), 1<<20, "memory limit")
	importer.AssertRejects(t, "solid a\nendsolid a\n", 0, "no geometry")
	importer.AssertRejects(t, strings.Replace(encodeTextGrid(1), "endloop", "vertex 1 1 1", 1), 0, "line 8: facet has 4 vertices")
	importer.CheckTruncations(t, file)
	importer.CheckTruncations(t, encodeTextGrid(1))
}

func FuzzRead(f *testing.F) {
	importer.Fuzz(f, encodeTextGrid(1), encodeBinaryGrid(1, "solid", 0), encodeBinaryGrid(2, "COLOR=abcd", 1, 0x8000))
}

func BenchmarkReadBinary(b *testing.B) { importer.Benchmark(b, encodeBinaryGrid(500, "", 0)) }
func BenchmarkReadText(b *testing.B)   { importer.Benchmark(b, encodeTextGrid(200)) }
