package ply

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	positionProperties  = "property float x\nproperty float y\nproperty float z\n"
	colorProperties     = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
	indexListProperty   = "property list uchar int vertex_indices\n"
	concaveQuadVertices = "0 0 0\n2 1 0\n4 0 0\n2 3 0\n"
)

var (
	importer      = ft.Reader(Read)
	encodings     = []string{"ascii", "binary_little_endian", "binary_big_endian"}
	faceColorFile = buildFile("ascii", "element vertex 4\n"+positionProperties+"element face 2\n"+indexListProperty+colorProperties, concaveQuadVertices+"4 0 1 2 3 255 0 0\n3 0 1 2 0 0 255\n")

	facesAndEdgesFile = buildFile("ascii", "element vertex 4\n"+positionProperties+colorProperties+"element face 1\n"+indexListProperty+
		"element edge 1\nproperty int vertex1\nproperty int vertex2\n"+colorProperties,
		"0 0 0 1 2 3\n1 0 0 0 0 0\n0 1 0 0 0 0\n0 0 5 4 5 6\n3 0 1 2\n0 3 0 0 255\n")
)

func buildFile(encoding, header, body string) string {
	return "ply\nformat " + encoding + " 1.0\n" + header + "end_header\n" + body
}

// appendRecord appends values as one record; their Go types determine the binary layout.
func appendRecord(body []byte, encoding string, values ...any) []byte {
	if encoding == "ascii" {
		return fmt.Appendln(body, values...)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if encoding == "binary_big_endian" {
		order = binary.BigEndian
	}
	for _, value := range values {
		body, _ = binary.Append(body, order, value)
	}
	return body
}

func encodeGrid(encoding string, gridSize int) string {
	points, triangles := ft.GenerateGrid(gridSize)
	var body []byte
	for _, p := range points {
		body = appendRecord(body, encoding, p[0], p[1], p[2])
	}
	for _, t := range triangles {
		body = appendRecord(body, encoding, uint8(3), int32(t[0]), int32(t[1]), int32(t[2]))
	}
	return buildFile(encoding, fmt.Sprintf("element vertex %d\n%selement face %d\n%s", len(points), positionProperties, len(triangles), indexListProperty), string(body))
}

func encodeMixedTypes(encoding string) string {
	body := appendRecord(nil, encoding, uint16(2), int8(-1), int8(5))
	for i := range 3 {
		body = appendRecord(body, encoding, 6e6+float64(i)/1024, int16(-2), int8(-i), uint32(9), uint16(65535), uint16(0), uint16(13107))
	}
	return buildFile(encoding, "element other 1\nproperty list ushort char x\nelement vertex 3\nproperty double x\nproperty short y\nproperty int8 z\n"+
		"property uint unused\n"+strings.ReplaceAll(colorProperties, "uchar", "ushort")+"element face 1\nproperty list int ushort vertex_index\n",
		string(appendRecord(body, encoding, int32(3), uint16(2), uint16(1), uint16(0))))
}

func TestReadsAcrossChunks(t *testing.T) {
	for _, encoding := range encodings {
		ft.AssertGrid(t, importer.Open(t, encodeGrid(encoding, 180)), 180)
	}
}

func TestDecodesMixedPropertyTypes(t *testing.T) {
	for _, encoding := range encodings {
		model := importer.Open(t, encodeMixedTypes(encoding))
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, encoding+" origin", model.Nodes[0].Translation, mgl64.Vec3{6e6, 0, 0})
		ft.AssertEqual(t, encoding+" position", g.Positions[g.Indices[0]], mgl32.Vec3{2.0 / 1024, -2, -2})
		ft.AssertEqual(t, encoding+" colour", g.ByteColors[1], [4]uint8{255, 0, 51, 255})
		importer.CheckTruncations(t, encodeMixedTypes(encoding))
	}
}

func TestConcavePolygonPreservesFaceColors(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(importer.Open(t, "\ufeff"+strings.ReplaceAll(faceColorFile, "\n", " \r\n\r\n")))
	ft.AssertEqual(t, "area", ft.ComputeArea(g), 6)
	ft.AssertEqual(t, "polygon", g.ByteColors[g.Indices[5]], [4]uint8{255, 0, 0, 255})
	ft.AssertEqual(t, "triangle", g.ByteColors[g.Indices[6]], [4]uint8{0, 0, 255, 255})
}

func TestFaceColorsPreserveVertexUVs(t *testing.T) {
	header := "element vertex 3\n" + positionProperties + "property float s\nproperty float t\nelement face 1\n" + indexListProperty + colorProperties
	g, _ := ft.GetFirstPrimitive(importer.Open(t, buildFile("ascii", header, "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2 255 0 0\n")))
	ft.AssertEqual(t, "UVs", fmt.Sprint(g.UVs), "[[[0 1] [1 1] [0 0]]]")
}

func TestSplitsPrimitivesByFaceTexture(t *testing.T) {
	model := importer.OpenWithFiles(t, "m.ply", map[string]string{"a 1.jpg": "", "b.jpg": "", "m.ply": buildFile("ascii",
		"comment TextureFile a 1.jpg\ncomment TextureFile b.jpg\nelement vertex 4\n"+positionProperties+"element face 2\n"+indexListProperty+"property list uchar float texcoord\nproperty int texnumber\n",
		concaveQuadVertices+"3 0 1 3 6 0 0 1 0 .5 .25 1\n3 1 2 3 6 0 0 0 0 0 0 0\n")})
	p := model.Meshes[0].Primitives[1]
	m := model.Materials[p.Material]
	ft.AssertEqual(t, "image", model.Images[m.Textures[scene.BaseColorMap].Image].Name, "b.jpg")
	ft.AssertEqual(t, "material features", m.Features, scene.Unlit)
	ft.AssertEqual(t, "UV", p.GetGeometry().UVs[0][2], mgl32.Vec2{0.5, 0.75})
}

func TestImportsIncompleteSplatsAsPoints(t *testing.T) {
	model := importer.Open(t, buildFile("ascii", "element vertex 2\n"+positionProperties+"property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n", "nan 0 0 0 0 0\n1 2 3 9 -9 1\n"))
	g, _ := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "colours", fmt.Sprint(g.ByteColors), "[[255 0 199 255]]")
	ft.AssertEqual(t, "topology", model.Meshes[0].Primitives[0].Topology, scene.Points)
	ft.AssertDiagnostic(t, model.Report, "Gaussian splat")
}

func TestImportsValidEdgesAndSkipsInvalidEdges(t *testing.T) {
	model := importer.Open(t, buildFile("ascii", "element vertex 4\n"+positionProperties+"element edge 3\nproperty int vertex1\nproperty int vertex2\n", concaveQuadVertices+"0 1\n9 1\n3 2\n"))
	g, _ := ft.GetFirstPrimitive(model)
	ft.AssertEqual(t, "indices", fmt.Sprint(g.Indices), "[0 1 3 2]")
	ft.AssertDiagnostic(t, model.Report, "skipped faces or edges")
}

func TestImportsBothEdgesAndFaces(t *testing.T) {
	for file, expectedColors := range map[string]string{
		facesAndEdgesFile: "[[0 0 255 255] [0 0 255 255]]",
		strings.Replace(facesAndEdgesFile, "vertex2\n"+colorProperties, "vertex2\n", 1): "[[1 2 3 255] [4 5 6 255]]",
	} {
		model := importer.Open(t, file)
		faces, edges := model.Meshes[0].Primitives[0], model.Meshes[0].Primitives[1]
		ft.AssertEqual(t, "faces", fmt.Sprint(faces.Topology, faces.ElementCount, faces.Bounds.Max), "0 1 [1 1 0]")
		ft.AssertEqual(t, "edges", fmt.Sprint(edges.Topology, edges.GetGeometry().Positions), "1 [[0 0 0] [0 0 5]]")
		ft.AssertEqual(t, "edge colours", fmt.Sprint(edges.GetGeometry().ByteColors), expectedColors)
	}
}

// encodeStrips returns a PLY file with one triangle strip list. Its vertexCount vertices alternate between y = 1 and y
// = 0, in order of increasing x.
func encodeStrips(encoding string, vertexCount int, indices ...int32) string {
	var body []byte
	for i := range vertexCount {
		body = appendRecord(body, encoding, float32(i/2), float32(1-i%2), float32(0))
	}
	if encoding == "ascii" {
		body = fmt.Appendln(body, len(indices), strings.Trim(fmt.Sprint(indices), "[]"))
	} else {
		body = appendRecord(body, encoding, int32(len(indices)), indices)
	}
	return buildFile(encoding, fmt.Sprintf("element vertex %d\n%selement tristrips 1\nproperty list int int vertex_indices\n", vertexCount, positionProperties), string(body))
}

func TestTriangulatesStrips(t *testing.T) {
	for _, encoding := range encodings {
		file := encodeStrips(encoding, 8, 0, 1, 2, 3, 4, -1, 4, 5, 6, 6, 5, 5, 6, 7, -1)
		model := importer.Open(t, file)
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, encoding+" indices", fmt.Sprint(g.Indices), "[0 1 2 2 1 3 2 3 4 4 5 6 6 5 7]")
		ft.AssertEqual(t, encoding+" diagnostic count", len(model.Report.ListDiagnostics()), 0)
		ft.AssertDiagnostic(t, importer.Open(t, encodeStrips(encoding, 4, 0, 1, 2, 9, 3)).Report, "out-of-range")
		importer.CheckTruncations(t, file)
	}
}

func TestStripListMayExceedRecordLimits(t *testing.T) {
	for encoding, indexCount := range map[string]int{"ascii": maxListLength + 2, "binary_little_endian": maxRecordBytes/4 + 2} {
		indices := make([]int32, indexCount)
		for i := range indices {
			indices[i] = int32(1000 + i%1000)
		}
		file := encodeStrips(encoding, 2000, indices...)
		ft.AssertEqual(t, encoding+" triangle count", importer.Open(t, file).Meshes[0].Primitives[0].ElementCount, indexCount-2)
		if _, err := Read(source.NewFromBytes(t.Context(), "model", []byte(file), source.Limits{MemoryBytes: 32 << 20})); err == nil || !strings.Contains(err.Error(), "triangle strips") {
			t.Errorf("%s: error %v, expected the memory limit", encoding, err)
		}
	}
}

func TestTexturePathSubstitutesFileStem(t *testing.T) {
	model := importer.OpenWithFiles(t, "scan $1.v2.ply", map[string]string{"scan $1.v2_a.png": "", "scan $1.v2.ply": buildFile("ascii",
		"comment TextureFile <This>_a.png\nelement vertex 4\n"+positionProperties+"element face 1\n"+indexListProperty+"property list uchar float texcoord\n",
		concaveQuadVertices+"3 0 1 3 6 0 0 1 0 1 1\n")})
	ft.AssertEqual(t, "image", model.Images[0].Name, "scan $1.v2_a.png")
}

func TestOriginIgnoresLeadingZeroVertices(t *testing.T) {
	const zeroCount = 200_000 // spans several chunks
	for _, encoding := range encodings {
		body := bytes.Repeat(appendRecord(nil, encoding, 0.0, 0.0, 0.0), zeroCount)
		for _, offset := range []mgl64.Vec2{{0.01, 0.01}, {0.11, 0.01}, {0.01, 0.11}} {
			body = appendRecord(body, encoding, 5e5+offset[0], 5e6+offset[1], 0.0)
		}
		model := importer.Open(t, buildFile(encoding, fmt.Sprintf("element vertex %d\n%s", zeroCount+3, strings.ReplaceAll(positionProperties, "float", "double")), string(body)))
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, encoding+" origin", model.Nodes[0].Translation, mgl64.Vec3{5e5, 5e6, 0})
		ft.AssertEqual(t, encoding+" position", g.Positions[zeroCount+1].Sub(mgl32.Vec3{0.11, 0.01, 0}).Len() < 1e-7, true)
	}
}

func TestRejectsInvalidInput(t *testing.T) {
	for _, encoding := range encodings {
		importer.AssertRejects(t, buildFile(encoding, "element vertex 2000000000\n"+positionProperties, "0 0 0\n"), 0, "declares 2000000000 records, which exceeds the file size limit")
		importer.AssertRejects(t, buildFile(encoding, "element vertex 100000000\n"+positionProperties, "0 0"), 0, "truncated before the first vertex")
		importer.AssertRejects(t, buildFile(encoding, "element vertex 4000000000\n", ""), 0, "no properties")
	}
	bytePositionProperties := strings.ReplaceAll(positionProperties, "float", "uchar")
	importer.AssertRejects(t, buildFile(encodings[1], "element vertex 1000000\n"+bytePositionProperties, strings.Repeat("abc", 1e6)), 1<<20, "memory limit")
	importer.AssertRejects(t, buildFile(encodings[1], "element vertex 1\n"+bytePositionProperties+"element face 1\nproperty list uint int vertex_indices\n", "abc\xff\xff\xff\x7f"), 0, "face 0: list length")
	importer.AssertRejects(t, buildFile("ascii", "element vertex 1\nproperty half x\n", ""), 0, `line 4: "half" is not a PLY property type`)
	importer.AssertRejects(t, buildFile("ascii", "element vertex 2\n"+positionProperties, "0 0 0\n0 zero 0\n"), 0, `line 9: vertex: "zero"`)
	importer.AssertRejects(t, strings.Replace(faceColorFile, "property list", "property\u00a0list", 1), 0, "line 8 contains a no-break space")
	importer.AssertRejects(t, "ply\n"+strings.Repeat("comment\n", 1<<20), 0, "no end_header")
}

func FuzzRead(f *testing.F) {
	importer.Fuzz(f, faceColorFile, encodeStrips(encodings[0], 4, 0, 1, 2, 3, -1, 2, 1, 0), encodeStrips(encodings[1], 4, 0, 1, 2, 3), facesAndEdgesFile, encodeMixedTypes(encodings[0]), encodeMixedTypes(encodings[1]), encodeMixedTypes(encodings[2]), encodeGrid(encodings[1], 2),
		buildFile("ascii", "element vertex 1\n"+positionProperties+"property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"+
			"element edge 1\nproperty int vertex1\nproperty int vertex2\n", "0 0 0 0 0 1 0 0\n0 0\n"))
}

func BenchmarkRead(b *testing.B) {
	for _, encoding := range encodings {
		b.Run(encoding, func(b *testing.B) { importer.Benchmark(b, encodeGrid(encoding, 500)) })
	}
}
