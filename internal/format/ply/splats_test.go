package ply

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	ft "orbitviewer/internal/format/formattest"
)

func declareProperties(typeName, names string) (declarations string) {
	for name := range strings.FieldsSeq(names) {
		declarations += "property " + typeName + " " + name + "\n"
	}
	return declarations
}

// listHarmonicProperties returns the names and the values of the f_rest properties of s.
func listHarmonicProperties(s ft.Splat) (names string, values []float32) {
	for channel := range 3 {
		for _, coefficient := range s.Harmonics {
			names, values = fmt.Sprint(names, " f_rest_", len(values)), append(values, coefficient[channel])
		}
	}
	return names, values
}

// buildSplatFile returns a PLY file with count copies of s, without the property named omittedProperty.
func buildSplatFile(encoding string, s ft.Splat, count int, omittedProperty string) string {
	harmonicNames, values := listHarmonicProperties(s)
	names := strings.Fields(harmonicNames + " opacity rot_1 rot_2 rot_3 rot_0 x f_dc_0 scale_0 y f_dc_1 scale_1 z f_dc_2 scale_2")
	rotation := s.Rotation.Mul(3)
	values = append(append(values, float32(math.Log(float64(s.Opacity/(1-s.Opacity))))), rotation[:]...)
	for axis := range 3 {
		values = append(values, s.Position[axis], (s.Color[axis]-0.5)*2*math.SqrtPi, float32(math.Log(float64(s.Scale[axis]))))
	}
	if i := slices.Index(names, omittedProperty); i >= 0 {
		names, values = slices.Delete(names, i, i+1), slices.Delete(values, i, i+1)
	}
	record := []byte(strings.Trim(fmt.Sprint(values), "[]") + "\n")
	if order, isBinary := map[string]binary.ByteOrder{"binary_little_endian": binary.LittleEndian, "binary_big_endian": binary.BigEndian}[encoding]; isBinary {
		record, _ = binary.Append(nil, order, values)
	}
	return buildFile(encoding, fmt.Sprintln("element vertex", count)+declareProperties("float", strings.Join(names, " ")), strings.Repeat(string(record), count))
}

func TestImportsSplatsInEveryEncodingAndDegree(t *testing.T) {
	const count = 3000 // more than one chunk at degree 3
	for _, encoding := range []string{"ascii", "binary_little_endian", "binary_big_endian"} {
		for degree := range 5 {
			model := importer.Open(t, buildSplatFile(encoding, ft.NewSampleSplat(degree), count, ""))
			ft.AssertSplat(t, model, count-1, ft.NewSampleSplat(degree))
			ft.AssertEqual(t, "up axis", model.Up[1], -1)
			ft.AssertEqual(t, "points with an automatic size", model.UnsizedPointCount, 0)
			ft.AssertEqual(t, "has a truncation warning", len(model.Report.ListDiagnostics()) > 0, degree == 4)
		}
	}
}

func TestImportsSplatsWithMissingProperties(t *testing.T) {
	planarSplat := ft.NewSampleSplat(0)
	model := importer.Open(t, buildSplatFile("ascii", planarSplat, 1, "scale_2"))
	planarSplat.Scale[2] = 0
	ft.AssertSplat(t, model, 0, planarSplat)

	model = importer.Open(t, buildSplatFile("ascii", ft.NewSampleSplat(1), 1, "f_rest_8"))
	ft.AssertSplat(t, model, 0, ft.NewSampleSplat(0))
	ft.AssertDiagnostic(t, model.Report, "8 f_rest properties")
}

func TestRecentresDistantSplats(t *testing.T) {
	s := ft.NewSampleSplat(0)
	s.Position[0] = 500_000
	model := importer.Open(t, buildSplatFile("ascii", s, 1, ""))
	s.Position[0] = 0
	ft.AssertSplat(t, model, 0, s)
	ft.AssertEqual(t, "origin", model.Nodes[0].Translation[0], 500_000)
}

// buildCompressedSplatFile returns a compressed PLY file with splatsPerGroup+1 copies of the quantised
// ft.NewSampleSplat. The quantisation ranges of the first "chunk" record are 0, so only the last splat decodes to the
// sample.
func buildCompressedSplatFile(degree int, hasColorRange bool) string {
	const count = splatsPerGroup + 1
	s := ft.NewSampleSplat(degree)
	names, ranges := "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z", []float32{1, -3, 2, 2, -2, 4, -3, -3, -3, 0, 0, 0}
	minColor, colorSize := float32(0), float32(1)
	if hasColorRange {
		names, ranges, minColor, colorSize = names+" min_r min_g min_b max_r max_g max_b", append(ranges, -0.5, -0.5, -0.5, 1, 1, 1), -0.5, 1.5
	}
	position, scale, color, rotation := uint32(0), uint32(0), uint32(0), uint32(3) // 3 is the index of the omitted component z in (w, x, y, z)
	for axis, bitCount := range []int{11, 10, 11} {
		maxCode := float32(int(1)<<bitCount - 1)
		position = position<<bitCount | uint32(maxCode*(s.Position[axis]-ranges[axis])/(ranges[3+axis]-ranges[axis])+0.5)
		scale = scale<<bitCount | uint32(maxCode*(float32(math.Log(float64(s.Scale[axis])))/3+1)+0.5)
		color = color<<8 | uint32(255*(s.Color[axis]-minColor)/colorSize+0.5)
		rotation = rotation<<10 | uint32(1023*(0.5-s.Rotation[(axis+3)%4]/math.Sqrt2)+0.5)
	}
	declarations := "element chunk 2\n" + declareProperties("float", names) + fmt.Sprintln("element vertex", count) +
		declareProperties("uint", "packed_position packed_rotation packed_scale packed_color")
	data, _ := binary.Append(make([]byte, 4*len(ranges)), binary.LittleEndian, ranges)
	data, _ = binary.Append(data, binary.LittleEndian, slices.Repeat([]uint32{position, rotation, scale, color<<8 | uint32(255*s.Opacity+0.5)}, count))
	if names, values := listHarmonicProperties(s); degree > 0 {
		declarations += fmt.Sprintln("element sh", count) + declareProperties("uchar", names)
		for _, value := range slices.Repeat(values, count) {
			data = append(data, byte(256*(value/8+0.5)))
		}
	}
	return buildFile("binary_little_endian", declarations, string(data))
}

func TestImportsCompressedSplats(t *testing.T) {
	for degree := range 4 {
		model := importer.Open(t, buildCompressedSplatFile(degree, degree != 1))
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertSplat(t, model, splatsPerGroup, ft.NewSampleSplat(degree))
		ft.AssertEqual(t, "position in the first chunk", g.Positions[splatsPerGroup-1], mgl32.Vec3{})
		ft.AssertEqual(t, "diagnostic count", len(model.Report.ListDiagnostics()), 0)
	}
}

func TestRejectsInvalidSplatFiles(t *testing.T) {
	compressed := buildCompressedSplatFile(1, true)
	importer.AssertRejects(t, strings.Replace(compressed, "element chunk 2", "element chunk 1", 1), 0, `"chunk" has 1 records, expected 2`)
	importer.AssertRejects(t, strings.Replace(compressed, "max_scale_y", "other", 1), 0, "min_scale_x to max_scale_z")
	importer.AssertRejects(t, buildSplatFile("binary_little_endian", ft.NewSampleSplat(3), 1000, ""), 50_000, "splats: allocating")
	for length := 0; length < len(compressed); length += 37 {
		importer.CheckInput(t, []byte(compressed[:length]))
	}
}

func FuzzReadSplats(f *testing.F) {
	s := ft.NewSampleSplat(1)
	importer.Fuzz(f, buildSplatFile("ascii", s, 2, ""), buildSplatFile("binary_little_endian", s, 2, ""), buildCompressedSplatFile(1, true))
}

func TestIgnoresHarmonicElementWithListProperty(t *testing.T) {
	const count = splatsPerGroup + 1
	declaration := fmt.Sprintln("element sh", count) + "property list uchar double f_rest_0\n"
	emptyLists := strings.Repeat("\x00", count)
	model := importer.Open(t, strings.Replace(buildCompressedSplatFile(0, true), "end_header\n", declaration+"end_header\n", 1)+emptyLists)
	ft.AssertSplat(t, model, splatsPerGroup, ft.NewSampleSplat(0))
}
