package draco

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/draco/dracotest"
)

const (
	testMemoryLimit  = 32 << 20
	pointCountOffset = 11 // byte offset of the 32-bit point count in a point cloud stream
)

// encoderSpeeds covers every encoding method. For meshes, the speeds select valence Edgebreaker, standard Edgebreaker
// and sequential encoding. For point clouds, 0 and 5 select the k-d tree, and 10 selects sequential encoding.
var encoderSpeeds = []int{0, 5, 10}

func generatePointCloud(gridSize int) dracotest.Geometry {
	g := dracotest.GenerateGrid(gridSize)
	g.Indices = nil
	return g
}

func encodeAndDecodeGeometry(t testing.TB, g dracotest.Geometry, speed int) *Mesh {
	t.Helper()
	m, err := Decode(dracotest.Encode(t, g, speed), testMemoryLimit)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func readAttribute[T uint8 | uint16 | float32](t *testing.T, m *Mesh, id, componentType, componentCount int) []T {
	t.Helper()
	data, err := m.CopyAttribute(id, componentType, componentCount)
	values := make([]T, m.GetVertexCount()*componentCount)
	if n, _ := binary.Decode(data, binary.LittleEndian, values); err != nil || n != len(data) {
		t.Fatalf("attribute %d: %d bytes, %v", id, len(data), err)
	}
	return values
}

// matchGridIndices verifies each vertex position, and returns each vertex's original grid index, decoded from its colour.
func matchGridIndices(t *testing.T, m *Mesh, gridSize int) (gridIndices []uint32) {
	expected := dracotest.GenerateGrid(gridSize)
	positions, colors := readAttribute[float32](t, m, dracotest.Position, glFloat, 3), readAttribute[uint8](t, m, dracotest.Color, glUnsignedByte, 4)
	for v := range m.GetVertexCount() {
		gridIndex := int(colors[4*v+1])*gridSize + int(colors[4*v])
		for c := range 3 {
			if math.Abs(float64(positions[3*v+c]-expected.Positions[3*gridIndex+c])) > 0.01 {
				t.Fatalf("vertex %d is at %v", gridIndex, positions[3*v:][:3])
			}
		}
		gridIndices = append(gridIndices, uint32(gridIndex))
	}
	return gridIndices
}

// sortTriangles normalises the triangle order and each triangle's first vertex, preserving the winding.
func sortTriangles(indices []uint32) []uint32 {
	var triangles [][]uint32
	for triangle := range slices.Chunk(indices, 3) {
		first := slices.Index(triangle, slices.Min(triangle))
		triangles = append(triangles, slices.Concat(triangle[first:], triangle[:first]))
	}
	slices.SortFunc(triangles, slices.Compare)
	return slices.Concat(triangles...)
}

func TestMeshRoundTrip(t *testing.T) {
	for _, speed := range encoderSpeeds {
		m := encodeAndDecodeGeometry(t, dracotest.GenerateGrid(30), speed)
		gridIndices, indices := matchGridIndices(t, m, 30), m.CopyIndices()
		for i, index := range indices {
			indices[i] = gridIndices[index]
		}
		if !slices.Equal(sortTriangles(indices), sortTriangles(dracotest.GenerateGrid(30).Indices)) {
			t.Errorf("speed %d: the triangles changed", speed)
		}
	}
}

func TestPointCloudRoundTrip(t *testing.T) {
	for _, speed := range encoderSpeeds {
		m := encodeAndDecodeGeometry(t, generatePointCloud(9), speed)
		if gridIndices := slices.Compact(slices.Sorted(slices.Values(matchGridIndices(t, m, 9)))); len(gridIndices) != 81 || m.CopyIndices() != nil {
			t.Errorf("speed %d: %d points, indices %v", speed, len(gridIndices), m.CopyIndices())
		}
	}
}

func TestAttributeConversion(t *testing.T) {
	m := encodeAndDecodeGeometry(t, dracotest.GenerateGrid(2), 10)
	if actual := readAttribute[uint16](t, m, dracotest.Color, glUnsignedShort, 3); !slices.Equal(actual, []uint16{0, 0, 200, 1, 0, 200, 0, 1, 200, 1, 1, 200}) {
		t.Errorf("converted colours are %v", actual)
	}
	for cause, request := range map[string][3]int{
		"no attribute 9": {9, glFloat, 3}, "no attribute 4294967296": {1 << 32, glFloat, 3},
		"0 components": {0, glFloat, 0}, "type 5124": {0, 5124, 3}, "do not fit": {dracotest.Color, glByte, 4},
	} {
		_, err := m.CopyAttribute(request[0], request[1], request[2])
		codectest.AssertError(t, err, cause)
	}
}

func TestMemoryLimit(t *testing.T) {
	_, err := Decode(dracotest.Encode(t, dracotest.GenerateGrid(100), 5), 100_000)
	codectest.AssertError(t, err, "memory limit of 100000 bytes")
	for _, speed := range encoderSpeeds {
		stream := dracotest.Encode(t, generatePointCloud(3), speed)
		binary.LittleEndian.PutUint32(stream[pointCountOffset:], math.MaxInt32)
		_, err := Decode(stream, 4<<30)
		codectest.AssertError(t, err, "memory limit")
	}
}

// Without validation, a corrupt element count inside a stream makes libdraco loop for seconds.
func TestOversizedInternalCountsAreRejected(t *testing.T) {
	kdTreeStream := dracotest.Encode(t, generatePointCloud(3), 5)
	// The k-d tree header stores a uint32 bit length, followed by a second copy of the point count, 9.
	const headerEnd = pointCountOffset + 4
	offset := headerEnd + bytes.Index(kdTreeStream[headerEnd:], []byte{9, 0, 0, 0})
	copy(kdTreeStream[offset-4:], []byte{0, 0, 0, 0, 255, 255, 255, 255})
	_, err := Decode(kdTreeStream, testMemoryLimit)
	codectest.AssertError(t, err, "k-d tree point count differs")

	meshStream, wasRejected := dracotest.Encode(t, dracotest.GenerateGrid(3), 0), false
	for offset := 30; offset+4 <= len(meshStream); offset++ {
		mutated := bytes.Clone(meshStream)
		binary.LittleEndian.PutUint32(mutated[offset:], math.MaxInt32)
		if err := decodeAndCopyAll(t, mutated, 300<<20); err != nil && strings.Contains(err.Error(), "allocation size exceeds") {
			wasRejected = true
		}
	}
	if !wasRejected {
		t.Error("no mutation triggered the allocation size limit")
	}
}

func encodeSeedStreams(t testing.TB) (streams [][]byte) {
	for _, speed := range encoderSpeeds {
		streams = append(streams, dracotest.Encode(t, dracotest.GenerateGrid(4), speed), dracotest.Encode(t, generatePointCloud(4), speed))
	}
	return append(streams, dracotest.Encode(t, dracotest.GenerateGrid(24), 0))
}

// decodeAndCopyAll decodes stream and copies its indices and attributes, as an importer does.
func decodeAndCopyAll(t testing.TB, stream []byte, maxByteCount int64) error {
	m, err := Decode(stream, maxByteCount)
	if err != nil {
		return err
	}
	defer m.Close()
	if indices := m.CopyIndices(); len(indices) > 0 && int(slices.Max(indices)) >= m.GetVertexCount() {
		t.Fatalf("index %d is out of range (vertex count %d)", slices.Max(indices), m.GetVertexCount())
	}
	for id, componentCount := range []int{3, 3, 2, 4} {
		if data, err := m.CopyAttribute(id, glFloat, componentCount); err == nil && len(data) != 4*componentCount*m.GetVertexCount() {
			t.Fatalf("attribute %d has %d bytes for %d vertices", id, len(data), m.GetVertexCount())
		}
	}
	return nil
}

func TestEveryTruncationIsRejected(t *testing.T) {
	for i, stream := range encodeSeedStreams(t)[:2*len(encoderSpeeds)] {
		for size := range stream {
			if decodeAndCopyAll(t, stream[:size], testMemoryLimit) == nil {
				t.Errorf("stream %d: the first %d of %d bytes decoded without an error", i, size, len(stream))
			}
		}
	}
}

func TestMutatedStreamsDoNotCrash(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, stream := range encodeSeedStreams(t) {
		for range 500 {
			mutated := bytes.Clone(stream)
			mutated[random.IntN(len(mutated))] = byte(random.Uint32())
			decodeAndCopyAll(t, mutated, testMemoryLimit)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, stream := range encodeSeedStreams(f) {
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, stream []byte) { decodeAndCopyAll(t, stream, testMemoryLimit) })
}

func BenchmarkDecode(b *testing.B) {
	stream := dracotest.Encode(b, dracotest.GenerateGrid(250), 5)
	for b.Loop() {
		if err := decodeAndCopyAll(b, stream, testMemoryLimit); err != nil {
			b.Fatal(err)
		}
	}
}
