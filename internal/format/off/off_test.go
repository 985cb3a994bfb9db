package off

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

const (
	triangleVertices  = "0 0 0\n2 0 0\n0 2 0\n"
	triangleFace      = "3 0 1 2\n"
	mixedTopologyFile = "STCNOFF\n3 4 0\n0 0 0 0 0 1 1 0 0 1 0 0\n2 0 0 0 0 1 0 1 0 1 1 0\n0 2 0 0 0 1 0 0 1 .5 0 1\n4 0 1 2 1\n3 0 1 2 7\n2 0 1\n1 2\n"
)

var offReader = ft.Reader(Read)

// encodeBinary returns a binary OFF file, with each int in values encoded as an integer and each float64 as a float32.
func encodeBinary(keywords string, order binary.AppendByteOrder, values ...any) string {
	data := []byte(keywords + " BINARY # comment\n")
	for _, value := range values {
		if integer, isInteger := value.(int); isInteger {
			data = order.AppendUint32(data, uint32(integer))
		} else {
			data = order.AppendUint32(data, math.Float32bits(float32(value.(float64))))
		}
	}
	return string(data)
}

func encodeBinaryTriangle(order binary.AppendByteOrder, color ...any) string {
	return encodeBinary("OFF", order, append([]any{3, 1, 0, 0., 0., 0., 2., 0., 0., 0., 2., 0., 3, 0, 1, 2}, color...)...)
}

func encodeGrid(cellsPerSide int, faceFormat string) string {
	points, triangles := ft.GenerateGrid(cellsPerSide)
	data := fmt.Appendf(nil, "OFF\n%d %d 0\n", len(points), len(triangles))
	for _, point := range points {
		data = fmt.Appendf(data, "%.6f %.6f %.6f\n", point[0], point[1], point[2])
	}
	for _, triangle := range triangles {
		data = fmt.Appendf(data, faceFormat, triangle[0], triangle[1], triangle[2])
	}
	return string(data)
}

func TestHeaderVariants(t *testing.T) {
	for name, content := range map[string]string{
		"plain":                  "OFF\n3 1 3\n" + triangleVertices + triangleFace,
		"no keyword":             "3 1 0\n" + triangleVertices + triangleFace,
		"no edge count":          "OFF\n\n3 1\n" + triangleVertices + triangleFace,
		"counts on keyword line": "OFF 3 1 0\n" + triangleVertices + triangleFace,
		"joined count":           "OFF3 1 0\n" + triangleVertices + triangleFace,
		"count per line":         "OFF\n3\n1\n0\n" + triangleVertices + triangleFace,
		"comments":               "# a\nOFF# b\n#\n3 1 0# c\n0 0 0#d\n\n2 0 0 # e\n0 2 0\n# f\n3 0 1 2 # g",
		"BOM and CRLF":           "\ufeff" + strings.ReplaceAll("OFF\n3 1 0\n"+triangleVertices+triangleFace, "\n", "\r\n"),
		"edge list":              "OFF\n3 1 3\n" + triangleVertices + triangleFace + "0 1\n1 2\n2 0\n",
		"one line":               "OFF 3 1 0 0 0 0 2 0 0 0 2 0 3 0 1 2",
		"value per line":         "OFF\n3 1 0\n" + strings.ReplaceAll(triangleVertices+triangleFace, " ", "\n"),
		"float indices":          "OFF\n3 1 0\n" + triangleVertices + "3.0 0.0 1e0 2.0\n",
		"undeclared normals":     "OFF\n3 1 0\n0 0 0 0 0 -1\n2 0 0 0 0 -1\n0 2 0 0 0 -1\n" + triangleFace,
		"homogeneous":            "4OFF\n3 1 0\n0 0 0 1\n4 0 0 2\n0 1 0 .5\n" + triangleFace,
		"two dimensions":         "nOFF\n2\n3 1 0\n0 0\n2 0\n0 2\n" + triangleFace,
		"homogeneous plane":      "4nOFF 2 3 1 0\n0 0 1\n4 0 2\n0 2 1\n" + triangleFace,
		"big-endian":             encodeBinaryTriangle(binary.BigEndian, 0),
		"little-endian":          encodeBinaryTriangle(binary.LittleEndian),
		"binary plane":           encodeBinary("nOFF", binary.BigEndian, 2, 3, 1, 0, 0., 0., 2., 0., 0., 2., 3, 0, 1, 2, 0),
	} {
		t.Run(name, func(t *testing.T) {
			model := offReader.Open(t, content)
			g, _ := ft.GetFirstPrimitive(model)
			ft.AssertEqual(t, "geometry and diagnostics", fmt.Sprint(g.Positions, g.Indices, g.ByteColors, model.Report.ListDiagnostics()), "[[0 0 0] [2 0 0] [0 2 0]] [0 1 2] [] []")
			ft.AssertEqual(t, "detected", Detect([]byte(content)), name != "no keyword")
		})
	}
	ft.AssertEqual(t, "a word that starts with OFF is detected", Detect([]byte("OFFSET 3")), false)
}

func TestHigherDimensionsAreDropped(t *testing.T) {
	for _, header := range []string{"nOFF\n4\n3 1 0\n", "4OFF\n3 1 0 0\n"} {
		model := offReader.Open(t, header+"0 0 0 0\n2 0 0 7\n0 2 0 0\n"+triangleFace)
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, "area", ft.ComputeArea(g), 2)
		ft.AssertDiagnostic(t, model.Report, "4 dimensions")
	}
}

func TestVertexAttributesAndTopologies(t *testing.T) {
	model := offReader.Open(t, mixedTopologyFile)
	g, material := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "attributes", fmt.Sprint(g.Normals[1], g.ByteColors, g.UVs[0]), "[0 0 1] [[255 0 0 255] [0 255 0 255] [0 0 255 128]] [[0 1] [1 1] [0 0]]")
	ft.AssertEqual(t, "alpha mode", material.AlphaMode, scene.Blend)
	for topology, expectedCount := range []int{3, 1, 1} {
		primitive := model.Meshes[0].Primitives[topology]
		ft.AssertEqual(t, "topology and element count", [2]int{int(primitive.Topology), primitive.ElementCount}, [2]int{topology, expectedCount})
	}
	ft.AssertEqual(t, "point", model.Meshes[0].Primitives[2].GetGeometry().Positions[0], mgl32.Vec3{0, 2, 0})
}

func TestColorRanges(t *testing.T) {
	for _, c := range []struct {
		first, second string
		expected      builder.Color // the decoded value of first
		alphaMode     scene.AlphaMode
	}{
		{"255 128 0", "0 0 0", builder.Color{255, 128, 0, 255}, scene.Opaque},
		{"255.0 128.0 0.0", "0 0 0", builder.Color{255, 128, 0, 255}, scene.Opaque},
		{"1.0 0.5 0.0", "0 0 0", builder.Color{255, 128, 0, 255}, scene.Opaque},
		{"1 0 0", "0 0.5 0", builder.Color{255, 0, 0, 255}, scene.Opaque},
		{"1 0 0", "0 200 0", builder.Color{1, 0, 0, 255}, scene.Opaque},
		{"255 0 0 128", "0 0 0", builder.Color{255, 0, 0, 128}, scene.Blend},
		{"255 0 0 1", "0 0 0", builder.Color{255, 0, 0, 255}, scene.Opaque},
		{"1 0 0 0.75", "0 0 0", builder.Color{255, 0, 0, 191}, scene.Blend},
		{"255 0 0 0", "0 0 0 0", builder.Color{255, 0, 0, 0}, scene.Opaque},
		{"", "255 0 0", builder.GetDefaultColor(), scene.Opaque},
		{"15", "255 0 0", palette[3], scene.Opaque},
	} {
		for _, format := range []string{
			"COFF\n3 1 0\n0 0 0 %s\n2 0 0 %s\n0 2 0 %[2]s\n" + triangleFace, "OFF\n3 1 0\n0 0 0 %s\n2 0 0 %s\n0 2 0 %[2]s\n" + triangleFace,
			"OFF\n3 2 0\n" + triangleVertices + "3 0 1 2 %s\n3 2 1 0 %s\n",
		} {
			content := fmt.Sprintf(format, c.first, c.second)
			g, material := ft.GetFirstPrimitive(offReader.Open(t, content))
			ft.AssertEqual(t, content, fmt.Sprint(g.ByteColors[g.Indices[0]], material.AlphaMode), fmt.Sprint(c.expected, c.alphaMode))
		}
	}
}

func TestFaceColorsSplitVertices(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(offReader.Open(t, "OFF\n3 3 0\n"+triangleVertices+"3 0 1 2 1.0 0.0 0.0\n3 2 1 0 0 200 0\n3 0 1 2\n"))
	ft.AssertEqual(t, "vertex count", len(g.Positions), 9)
	for i, index := range g.Indices {
		ft.AssertEqual(t, "colour", g.ByteColors[index], []builder.Color{{255, 0, 0, 255}, {0, 200, 0, 255}, builder.GetDefaultColor()}[i/3])
	}
	g, _ = ft.GetFirstPrimitive(offReader.Open(t, encodeBinaryTriangle(binary.BigEndian, 4, 1., 0., 0., 1.)))
	ft.AssertEqual(t, "binary colour", g.ByteColors[0], builder.Color{255, 0, 0, 255})
}

func TestConcavePolygon(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(offReader.Open(t, "OFF\n6 1 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 0 1 2\n3 4 5 255 0 0\n"))
	ft.AssertEqual(t, "area", ft.ComputeArea(g), 3)
}

func TestFileWithoutFacesIsPointCloud(t *testing.T) {
	model := offReader.Open(t, "OFF\n2 0 0\n5000000.01 0 0\n5000000.02 0 0\n")
	g, _ := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "point count", model.UnsizedPointCount, 2)
	ft.AssertEqual(t, "origin", model.Nodes[0].Translation, mgl64.Vec3{5000000, 0, 0})
	ft.AssertEqual(t, "position", g.Positions[1], mgl32.Vec3{0.02, 0, 0})
}

func TestFileWithMultipleChunks(t *testing.T) {
	const cellsPerSide = 220
	for _, faceFormat := range []string{"3 %d %d %d\n", "3 %d\n%d %d\n"} {
		ft.AssertGrid(t, offReader.Open(t, encodeGrid(cellsPerSide, faceFormat)), cellsPerSide)
	}
	g, _ := ft.GetFirstPrimitive(offReader.Open(t, strings.TrimSpace(encodeGrid(cellsPerSide, "3 %d %d %d\n"))+" 0 0 1\n"))
	ft.AssertEqual(t, "first colour", g.ByteColors[g.Indices[0]], builder.GetDefaultColor())
	ft.AssertEqual(t, "last colour", g.ByteColors[g.Indices[len(g.Indices)-1]], builder.Color{0, 0, 255, 255})
}

func TestDefectsAreReported(t *testing.T) {
	for content, expectedMessage := range map[string]string{
		"OFF\n3 2 0\n" + triangleVertices + triangleFace:                         "2 faces are declared, but the file contains 1",
		"OFF\n3 2 0\n" + triangleVertices + triangleFace + "3 0":                 "2 faces are declared, but the file contains 1",
		"OFF\n2000000000 2000000000 0\n" + triangleVertices + "1 1":              "2000000000 vertices are declared, but the file contains 3",
		"OFF\n3 2 0\n" + triangleVertices + triangleFace + "3 0 1 3\n":           "out-of-range vertex index (vertex count 3)",
		"OFF\n3 1 0\n" + triangleVertices + triangleFace + triangleFace:          "ignored the text after the 1 declared faces",
		"OFF\n4 2 0\n" + triangleVertices + "nan 0 0\n" + triangleFace + "1 3\n": "not finite",
	} {
		ft.AssertDiagnostic(t, offReader.Open(t, content).Report, expectedMessage)
	}
}

func TestInvalidFilesAreRejected(t *testing.T) {
	for content, expectedMessage := range map[string]string{
		"hello":                                   `line 1: vertex count "hello" is not an integer`,
		"OFF\n3 -1 0\n":                           `line 2: face count "-1" is not an integer`,
		"OFF\n0 0 0\n":                            "the vertex count is 0",
		"OFF\n3 1 0\n":                            "no geometry: 3 vertices are declared",
		"nOFF\n65\n1 0 0\n":                       "dimension 65 is not from 1 to 64",
		"OFF\n2 0 0\n0 0 0\n0 x 0\n":              `vertex 1: "x" is not a number`,
		"OFF\n1 1 0\n0 0 0\n3 0 0\n":              "face 0: unexpected end of line",
		"OFF\n1 1 0\n0 0 0\n9999999\n":            "face 0: vertex count 9.999999e+06 is not an integer from 0 to 1048576",
		"OFF BINARY\n\x00\x00\x00\x01":            "truncated within the header",
		encodeBinaryTriangle(binary.BigEndian, 5): "face 0: colour component count 5 exceeds 4",
	} {
		offReader.AssertRejects(t, content, 0, expectedMessage)
	}
	offReader.AssertRejects(t, encodeGrid(100, "3 %d %d %d\n"), 200_000, "memory limit")
}

func listSeeds() []string {
	return []string{mixedTopologyFile, "4nOFF 2 3 1 0 0 0 1 4 0 2 0 2 1 3 0\n1 2 1 0 0\n", "OFF\n3 2 0\n" + triangleVertices + "4 0 1 2 0 1 0 0\n2 0 1 9\n", encodeBinaryTriangle(binary.BigEndian, 3, 1., 0., 0.)}
}

func TestTruncatedAndMutatedFiles(t *testing.T) {
	const alphabet = "0123456789 \n\n.-#\\e\x00\xff"
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range listSeeds() {
		offReader.CheckTruncations(t, seed)
		for range 500 {
			data := []byte(seed)
			for range 3 {
				data[random.IntN(len(data))] = alphabet[random.IntN(len(alphabet))]
			}
			offReader.CheckInput(t, data)
		}
	}
}

func FuzzRead(f *testing.F) { offReader.Fuzz(f, listSeeds()...) }

func BenchmarkRead(b *testing.B) { offReader.Benchmark(b, encodeGrid(500, "3 %d %d %d\n")) }
