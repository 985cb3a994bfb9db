package spz

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"

	ft "orbitviewer/internal/format/formattest"
)

var importer = ft.Reader(Read)

// testFile is a file whose splats are all ft.NewSampleSplat.
type testFile struct {
	header
	streams    [][]byte
	extensions []uint32
}

func newTestFile(version uint32, degree uint8) *testFile {
	const count, fractionalBits = 2, 12
	s, streams := ft.NewSampleSplat(int(degree)), make([][]byte, 5)
	for axis := range 3 {
		// The factor 2^-112 converts the exponent bias from float32 (127) to float16 (15).
		if bits := math.Float32bits(s.Position[axis] * 0x1p-112); version == 1 {
			streams[positionStream] = binary.LittleEndian.AppendUint16(streams[positionStream], uint16(bits>>16&0x8000|bits>>13&0x7fff))
		} else {
			streams[positionStream] = binary.LittleEndian.AppendUint32(streams[positionStream], uint32(int32(s.Position[axis]*(1<<fractionalBits))))[:3*axis+3]
		}
		streams[colorStream] = append(streams[colorStream], byte(255*((s.Color[axis]-0.5)*2*math.SqrtPi*0.15+0.5)+0.5))
		streams[scaleStream] = append(streams[scaleStream], byte(16*(math.Log(float64(s.Scale[axis]))+10)+0.5))
		streams[rotationStream] = append(streams[rotationStream], byte(127.5*(s.Rotation[axis]+1)+0.5))
	}
	streams[opacityStream] = []byte{byte(255*s.Opacity + 0.5)}
	if version >= 3 {
		packed := uint32(2)                        // the index of the largest component, z
		for _, component := range []int{0, 1, 3} { // the quaternion is negated to make z positive, so each component has the sign bit set
			packed = packed<<10 | 512 | uint32(511*math.Sqrt2*s.Rotation[component]+0.5)
		}
		streams[rotationStream] = binary.LittleEndian.AppendUint32(nil, packed)
	}
	if degree > 0 {
		var codes []byte
		for _, c := range s.Harmonics {
			codes = append(codes, byte(128*c[0]+128.5), byte(128*c[1]+128.5), byte(128*c[2]+128.5))
		}
		streams = append(streams, codes)
	}
	for i := range streams {
		streams[i] = bytes.Repeat(streams[i], count)
	}
	return &testFile{header: header{[4]byte([]byte(Magic)), version, count, degree, fractionalBits, 0, uint8(len(streams))}, streams: streams}
}

func encodeValue[T any](value T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value)
	return data
}

func compressGzip(data []byte) string {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	writer.Write(data)
	writer.Close()
	return compressed.String()
}

func (f *testFile) encodeLegacy() []byte {
	return slices.Concat(encodeValue(f.header), slices.Concat(f.streams...), encodeValue(f.extensions))
}

func (f *testFile) encodeFile() string {
	if f.Version < 4 {
		return compressGzip(f.encodeLegacy())
	}
	var table []uint64
	var body []byte
	for _, stream := range f.streams {
		compressed := zstd.EncodeTo(nil, stream)
		table, body = append(table, uint64(len(compressed)), uint64(len(stream))), append(body, compressed...)
	}
	return string(slices.Concat(encodeValue(f.header), encodeValue([4]uint32{uint32(32 + 4*len(f.extensions))}), encodeValue(f.extensions), encodeValue(table), body))
}

func TestImportsEveryVersionAndDegree(t *testing.T) {
	for version := uint32(1); version <= 4; version++ {
		for degree := range uint8(5) {
			file := newTestFile(version, degree)
			file.Flags = degree % 2 * antialiasedFlag
			content := file.encodeFile()
			model := importer.Open(t, content)
			g, _ := ft.GetFirstPrimitive(model)
			ft.AssertSplat(t, model, 1, ft.NewSampleSplat(int(degree)))
			ft.AssertEqual(t, "format", model.Format, fmt.Sprint("SPZ ", version))
			ft.AssertEqual(t, "antialiasing", g.Splats.IsAntialiased, degree%2 == 1)
			ft.AssertEqual(t, "has a truncation warning", len(model.Report.ListDiagnostics()) > 0, degree == 4)
			ft.AssertEqual(t, "is detected", Detect([]byte(content)), true)
		}
	}
	ft.AssertEqual(t, "another gzip file is detected", Detect([]byte(compressGzip([]byte("ply\n")))), false)
}

func TestCoordinateSystemExtensionSetsUpAxisAndHandedness(t *testing.T) {
	for system, expected := range map[uint32]mgl64.Vec4{0: {0, -1, 0, 1}, 4: {0, 1, 0, 1}, 6: {0, -1, 0, 1}, 8: {0, 1, 0, -1}, 12: {0, 0, 1, 1}} {
		file := newTestFile(3+system/4%2, 0)
		file.Flags, file.extensions = extensionsFlag, []uint32{0x12340001, 4, 9, 0xadbe0003, 4, system}
		model := importer.Open(t, file.encodeFile())
		ft.AssertEqual(t, fmt.Sprint("up axis and X scale of system ", system), model.Up.Vec4(model.Nodes[0].Scale[0]), expected)
		ft.AssertDiagnostic(t, model.Report, "extension 0x12340001 is not supported")
	}
}

func TestRejectsInvalidFiles(t *testing.T) {
	for expected, corrupt := range map[string]func(*testFile){
		"not an SPZ file":                           func(f *testFile) { f.Magic[0] = 'x' },
		"version 5 is not supported":                func(f *testFile) { f.Version = 5 },
		"the splat count is 0":                      func(f *testFile) { f.SplatCount = 0 },
		"splat count 4000000000 exceeds":            func(f *testFile) { f.SplatCount = 4e9 },
		"degree 5 exceeds 4":                        func(f *testFile) { f.Degree = 5 },
		"fractional bit count 40":                   func(f *testFile) { f.FractionalBits = 40 },
		"stream count is 6, expected 5":             func(f *testFile) { f.Degree = 0 },
		"positions: decompressed size is 18":        func(f *testFile) { f.SplatCount = 3 },
		"of 20000000 splats: the data is truncated": func(f *testFile) { f.Version, f.SplatCount = 2, 2e7 },
		"exceed the memory limit":                   func(f *testFile) { f.Version, f.SplatCount = 2, 6e7 },
	} {
		file := newTestFile(4, 1)
		corrupt(file)
		importer.AssertRejects(t, file.encodeFile(), 1<<30, expected)
	}
	for _, version := range []uint32{2, 4} {
		content := newTestFile(version, 1).encodeFile()
		for length := range len(content) {
			importer.AssertRejects(t, content[:length], 0, "truncated")
		}
	}
}

func FuzzRead(f *testing.F) {
	importer.Fuzz(f, newTestFile(2, 0).encodeFile(), newTestFile(4, 3).encodeFile())
}

// FuzzReadLegacyContent mutates the data before gzip compression, because the gzip checksum would reject nearly every
// mutation of a compressed file.
func FuzzReadLegacyContent(f *testing.F) {
	for version := range uint32(3) {
		file := newTestFile(version+1, uint8(version))
		file.Flags, file.extensions = extensionsFlag, []uint32{0xadbe0003, 4, 8}
		f.Add(file.encodeLegacy())
	}
	f.Fuzz(func(t *testing.T, data []byte) { importer.CheckInput(t, []byte(compressGzip(data))) })
}
