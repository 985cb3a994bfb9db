package las

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/las/lastest"
	"orbitviewer/internal/scene"
)

const (
	geographicWKT = `GEOGCS["WGS 84",DATUM["D",SPHEROID["S",6378137,298.257]],UNIT["degree",0.0174532925199433]]`
	compoundWKT   = `COMPD_CS["Oregon",PROJCS["P",` + geographicWKT + `,UNIT["foot",0.3048]],VERT_CS["V",UNIT["metre",1]]]`
)

// These are byte offsets of fields in the public header block.
const majorVersionOffset, pointDataOffset, recordLengthOffset, legacyPointCountOffset, pointCountOffset = 24, 96, 105, 107, 247

var lasReader = ft.Reader(Read)

func generatePoints(count int, getPoint func(i int) lastest.Point) (points []lastest.Point) {
	for i := range count {
		points = append(points, getPoint(i))
	}
	return points
}

func getMetadata(model *scene.Model, name string) string {
	if i := slices.IndexFunc(model.Metadata, func(property scene.Property) bool { return property.Name == name }); i >= 0 {
		return model.Metadata[i].Value
	}
	return ""
}

func replaceBytes(content string, offset int, replacement string) string {
	return content[:offset] + replacement + content[offset+len(replacement):]
}

func TestVersionsAndPointFormats(t *testing.T) {
	for pointFormat, minorVersion := range []uint8{0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4} {
		for _, extraByteCount := range []int{0, 3} {
			content := lastest.File{
				MinorVersion: minorVersion, PointFormat: uint8(pointFormat), ExtraByteCount: extraByteCount,
				Scale: [3]float64{0.001, 0.001, 0.01}, Offset: [3]float64{500_000, 6_000_000, 10},
				Points: []lastest.Point{{Class: 2}, {X: 1, Y: -2, Z: 50, Class: 6, Color: [3]uint16{0xffff, 0x8080, 0x0100}}},
			}.Encode()
			model := lasReader.Open(t, content)
			g, material := ft.GetFirstPrimitive(model)
			label, expectedColor := fmt.Sprint("format ", pointFormat), classColors[6]
			if slices.Contains([]int{2, 3, 5, 7, 8, 10}, pointFormat) {
				expectedColor = builder.Color{255, 128, 1, 255}
			}
			ft.AssertEqual(t, label+" colour", g.ByteColors[1], expectedColor)
			ft.AssertEqual(t, label+" position", g.Positions[1], mgl32.Vec3{0.001, -0.002, 10.5})
			ft.AssertEqual(t, label+" origin", model.Nodes[0].Translation, mgl64.Vec3{500_000, 6_000_000, 0})
			ft.AssertEqual(t, label, fmt.Sprint(model.Format, model.Up, model.MetresPerUnit, model.PrefersEyeDome, material.Features == scene.Unlit, Detect([]byte(content)), model.Report.ListDiagnostics()),
				fmt.Sprintf("LAS 1.%d[0 0 1] 1 true true true []", minorVersion))
		}
	}
}

func TestColorSources(t *testing.T) {
	const pointCount, unsampledIndex = 30_000, 20_100
	getOutlierValue := func(i int, value uint16) uint16 {
		if i == unsampledIndex {
			return value
		}
		return 0
	}
	for name, c := range map[string]struct {
		getPoint                    func(i int) lastest.Point
		source                      string
		expectedFirst, expectedLast builder.Color
	}{
		"8-bit colour": {
			func(int) lastest.Point { return lastest.Point{Color: [3]uint16{255, 100, 0}} }, "RGB", builder.Color{255, 100, 0, 255}, builder.Color{255, 100, 0, 255},
		},
		"dark 16-bit colour": {
			func(i int) lastest.Point {
				return lastest.Point{Color: [3]uint16{255, getOutlierValue(i, 0xffff), 0}}
			}, "RGB", builder.Color{3: 255}, builder.Color{3: 255},
		},
		"one coloured point": {
			func(i int) lastest.Point { return lastest.Point{Color: [3]uint16{getOutlierValue(i, 9)}} }, "RGB", builder.Color{3: 255}, builder.Color{3: 255},
		},
		"white with intensity and an outlier": {
			func(i int) lastest.Point {
				return lastest.Point{Intensity: uint16(i/100) + getOutlierValue(i, 60_000), Class: uint8(i % 7), Color: [3]uint16{0xffff, 0xffff, 0xffff}}
			}, "intensity", intensityStops[0], intensityStops[1],
		},
		"classes": {
			func(i int) lastest.Point { return lastest.Point{Intensity: 5, Class: uint8(2 + i%2*7)} }, "class", classColors[2], classColors[9],
		},
		"unclassified with noise": {
			func(i int) lastest.Point { return lastest.Point{Z: int32(i), Class: []uint8{0, 1, 7}[i%3]} }, "height", heightStops[0], heightStops[4],
		},
		"flat": {func(i int) lastest.Point { return lastest.Point{X: int32(i)} }, "height", heightStops[0], heightStops[0]},
	} {
		model := lasReader.Open(t, lastest.File{MinorVersion: 2, PointFormat: 2, Points: generatePoints(pointCount, c.getPoint)}.Encode())
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, name, fmt.Sprint(getMetadata(model, "coloured by"), g.ByteColors[0], g.ByteColors[pointCount-1]), fmt.Sprint(c.source, c.expectedFirst, c.expectedLast))
	}
}

func TestUnits(t *testing.T) {
	// These are GeoTIFF key IDs and values.
	const modelTypeKey, geographicKey, projectedKey, horizontalUnitKey, verticalUnitKey = 1024, 2048, 3072, 3076, 4099
	const geographicModel, metreCode, footCode = 2, 9001, 9002
	const foot, degree = 0.3048, 111_194.93 // in metres
	degreeScale, degreeOffset := [3]float64{1e-7, 1e-7, 0.01}, [3]float64{10, 60, 0}
	for name, c := range map[string]struct {
		file         lastest.File
		unit         float64
		sizeInMetres mgl64.Vec3
		crsName      string
	}{
		"feet":          {lastest.File{GeoKeys: [][2]uint16{{projectedKey, 2992}, {horizontalUnitKey, footCode}}}, foot, mgl64.Vec3{foot, foot, foot}, "EPSG:2992"},
		"vertical feet": {lastest.File{GeoKeys: [][2]uint16{{horizontalUnitKey, metreCode}, {verticalUnitKey, footCode}}}, 1, mgl64.Vec3{1, 1, foot}, ""},
		"WKT":           {lastest.File{MinorVersion: 2, WKT: compoundWKT}, foot, mgl64.Vec3{foot, foot, 1}, "Oregon"},
		"extended WKT 2": {
			lastest.File{MinorVersion: 4, WKT: `PROJCRS["P",BASEGEOGCRS["G",ELLIPSOID["E",LENGTHUNIT["metre",1]]],CS[Cartesian,2],LENGTHUNIT["foot",0.3048],ANGLEUNIT["degree",0.017]]`},
			foot, mgl64.Vec3{foot, foot, foot}, "P",
		},
		"geographic keys":    {lastest.File{GeoKeys: [][2]uint16{{modelTypeKey, geographicModel}, {geographicKey, 4326}}, Scale: degreeScale, Offset: degreeOffset}, 1, mgl64.Vec3{degree / 2e7, degree / 1e7, 0.01}, "EPSG:4326"},
		"geographic WKT":     {lastest.File{WKT: geographicWKT, Scale: degreeScale, Offset: degreeOffset}, 1, mgl64.Vec3{degree / 2e7, degree / 1e7, 0.01}, "WGS 84"},
		"undeclared degrees": {lastest.File{Scale: degreeScale, Offset: degreeOffset}, 1, mgl64.Vec3{degree / 2e7, degree / 1e7, 0.01}, ""},
		"mislabelled metres": {lastest.File{WKT: geographicWKT, Offset: [3]float64{500_000}}, 1, mgl64.Vec3{1, 1, 1}, "WGS 84"},
	} {
		c.file.Points = []lastest.Point{{}, {X: 1, Y: 1, Z: 1}}
		model := lasReader.Open(t, c.file.Encode())
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, name, fmt.Sprint(model.MetresPerUnit, getMetadata(model, "coordinate system"), len(g.Positions)), fmt.Sprint(c.unit, c.crsName, 2))
		for axis, size := range g.Bounds.GetSize().Mul(model.MetresPerUnit) {
			if math.Abs(size/c.sizeInMetres[axis]-1) > 1e-4 {
				t.Errorf("%s: size %g m on axis %d, expected %g", name, size, axis, c.sizeInMetres[axis])
			}
		}
	}
}

func TestMismatchedPointCounts(t *testing.T) {
	content := lastest.File{MinorVersion: 2, Points: make([]lastest.Point, 3)}.Encode()
	for _, c := range []struct {
		content, expectedMessage string
		expectedCount            int
	}{
		{content[:len(content)-1], "3 points are declared, but the file contains 2: it may be truncated", 2},
		{replaceBytes(content, legacyPointCountOffset, "\xff\xff\xff\xff"), "4294967295 points are declared, but the file contains 3", 3},
		{replaceBytes(content, legacyPointCountOffset, "\x00"), "0 points are declared, but the file contains 3; all were read", 3},
	} {
		model := lasReader.Open(t, c.content)
		ft.AssertEqual(t, "point count", model.UnsizedPointCount, c.expectedCount)
		ft.AssertDiagnostic(t, model.Report, c.expectedMessage)
	}
	contentWithExtendedRecord := lastest.File{MinorVersion: 4, WKT: compoundWKT, Points: make([]lastest.Point, 3)}.Encode()
	ft.AssertEqual(t, "point count before an extended variable length record", lasReader.Open(t, replaceBytes(contentWithExtendedRecord, pointCountOffset, "\x09")).UnsizedPointCount, 3)
}

func TestInvalidFilesAreRejected(t *testing.T) {
	content := lastest.File{MinorVersion: 2, Points: make([]lastest.Point, 1000)}.Encode()
	for expectedMessage, invalid := range map[string]string{
		"not a LAS point cloud":                 "~Version information",
		"the header is truncated: 100 of 227":   content[:100],
		"version 2.2 is not supported":          replaceBytes(content, majorVersionOffset, "\x02"),
		"point format 11 is not supported":      replaceBytes(content, pointFormatOffset, "\x0b"),
		"length 19 is less than the 20 bytes":   replaceBytes(content, recordLengthOffset, "\x13"),
		"point data offset 4294967295":          replaceBytes(content, pointDataOffset, "\xff\xff\xff\xff"),
		"Y scale NaN":                           lastest.File{Scale: [3]float64{1, math.NaN()}}.Encode(),
		"no geometry: 1000 points are declared": content[:230],
		"no geometry":                           lastest.File{MinorVersion: 4, WKT: compoundWKT}.Encode(),
	} {
		lasReader.AssertRejects(t, invalid, 0, expectedMessage)
	}
	lasReader.AssertRejects(t, content, 15_000, "memory limit")
	ft.AssertEqual(t, "LAZ is detected as LAS", Detect([]byte(replaceBytes(content, pointFormatOffset, "\x80"))), false)
}

func listSeeds() []string {
	points := generatePoints(4, func(i int) lastest.Point {
		return lastest.Point{X: int32(i), Z: int32(-i), Class: uint8(i), Color: [3]uint16{uint16(i)}}
	})
	return []string{
		lastest.File{MinorVersion: 2, PointFormat: 1, GeoKeys: [][2]uint16{{1024, 2}, {4099, 9003}}, Points: points}.Encode(),
		lastest.File{MinorVersion: 4, PointFormat: 7, WKT: compoundWKT, Points: points}.Encode(),
	}
}

func TestTruncatedAndMutatedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range listSeeds() {
		lasReader.CheckTruncations(t, seed)
		for range 1000 {
			data := []byte(seed)
			for range 4 {
				data[random.IntN(len(data))] = uint8(random.Uint32())
			}
			lasReader.CheckInput(t, data)
		}
	}
}

func FuzzRead(f *testing.F) { lasReader.Fuzz(f, listSeeds()...) }

func BenchmarkRead(b *testing.B) {
	lasReader.Benchmark(b, lastest.File{MinorVersion: 2, PointFormat: 3, Points: generatePoints(1<<20, func(i int) lastest.Point {
		return lastest.Point{X: int32(i % 1024), Y: int32(i / 1024), Color: [3]uint16{uint16(i)}}
	})}.Encode())
}
