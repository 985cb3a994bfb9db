// Package formattest provides test helpers for importers.
package formattest

import (
	"archive/zip"
	"bytes"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Reader is an importer's Read function.
type Reader func(*source.Source) (*scene.Model, error)

func (read Reader) readBytes(t testing.TB, data []byte, memoryLimitBytes int64) (*scene.Model, error) {
	return read(source.NewFromBytes(t.Context(), "model", data, source.Limits{MemoryBytes: memoryLimitBytes}))
}

// Open imports content from memory, and calls VerifyModel on the model. An import error fails the test.
func (read Reader) Open(t testing.TB, content string) *scene.Model {
	t.Helper()
	model, err := read.readBytes(t, []byte(content), 0)
	if err != nil {
		t.Fatal(err)
	}
	VerifyModel(t, model)
	return model
}

// OpenWithFiles writes files to a temporary directory and calls OpenPath on name.
func (read Reader) OpenWithFiles(t testing.TB, name string, files map[string]string) *scene.Model {
	t.Helper()
	return read.OpenPath(t, filepath.Join(WriteDirectory(t, files), name))
}

// OpenPath imports the file at path, and calls VerifyModel on the model. An import error fails the test.
func (read Reader) OpenPath(t testing.TB, path string) *scene.Model {
	t.Helper()
	src, err := source.Open(t.Context(), path, source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { src.Close() })
	model, err := read(src)
	if err != nil {
		t.Fatal(err)
	}
	VerifyModel(t, model)
	return model
}

// AssertRejects asserts that reading content allocates at most 8 MiB and returns an error containing expectedSubstring.
// A memoryLimitBytes of 0 selects the default limit.
func (read Reader) AssertRejects(t *testing.T, content string, memoryLimitBytes int64, expectedSubstring string) {
	t.Helper()
	data := []byte(content)
	AssertFailsWithoutAllocating(t, expectedSubstring, func() error {
		_, err := read.readBytes(t, data, memoryLimitBytes)
		return err
	})
}

// AssertFailsWithoutAllocating asserts that call allocates at most 8 MiB and returns an error containing expectedSubstring.
func AssertFailsWithoutAllocating(t *testing.T, expectedSubstring string, call func() error) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // each worker allocates its own buffers
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := call()
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), expectedSubstring) {
		t.Errorf("error %v, expected one containing %q", err, expectedSubstring)
	}
	if allocatedBytes := after.TotalAlloc - before.TotalAlloc; allocatedBytes > 8<<20 {
		t.Errorf("%d bytes were allocated before the error %q, expected at most 8 MiB", allocatedBytes, expectedSubstring)
	}
}

// Fuzz runs CheckInput on fuzzed inputs derived from seeds.
func (read Reader) Fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read.CheckInput(t, data)
	})
}

// CheckInput asserts that data yields an error or a model that passes VerifyModel. glTF models are not verified.
func (read Reader) CheckInput(t testing.TB, data []byte) {
	if model, err := read.readBytes(t, data, 64<<20); err == nil && !strings.HasPrefix(model.Format, "glTF") {
		VerifyModel(t, model)
	}
}

// CheckTruncations runs CheckInput on every proper prefix of content.
func (read Reader) CheckTruncations(t *testing.T, content string) {
	for length := range len(content) {
		read.CheckInput(t, []byte(content[:length]))
	}
}

// Benchmark measures reading content from memory.
func (read Reader) Benchmark(b *testing.B, content string) {
	data := []byte(content)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := read.readBytes(b, data, 0); err != nil {
			b.Fatal(err)
		}
	}
}

// VerifyModel calls Decode and Publish on every primitive of model, and checks the invariants of package scene.
func VerifyModel(t testing.TB, model *scene.Model) {
	t.Helper()
	for _, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			g, err := primitive.Decode()
			if err != nil {
				t.Fatal(err)
			}
			primitive.Publish(g)
			if primitive.Material < 0 || primitive.Material >= len(model.Materials) || g.GetIndexCount() != primitive.ElementCount*primitive.Topology.GetVerticesPerElement() {
				t.Fatalf("material index %d, element count %d, index count %d", primitive.Material, primitive.ElementCount, g.GetIndexCount())
			}
			if verifyGeometry(t, g); g.Splats != nil {
				verifySplats(t, g)
			}
		}
	}
}

func verifyGeometry(t testing.TB, g *scene.Geometry) {
	t.Helper()
	vertexCount := len(g.Positions)
	if g.Normals != nil && len(g.Normals) != vertexCount || g.ByteColors != nil && len(g.ByteColors) != vertexCount || g.UVs != nil && len(g.UVs[0]) != vertexCount {
		t.Fatalf("an attribute's length differs from the vertex count %d", vertexCount)
	}
	for i, position := range g.Positions {
		if !(scene.ToFloat64(position).Len() <= math.MaxFloat64) || g.Normals != nil && !(math.Abs(float64(g.Normals[i].Len())-1) < 1e-3) {
			t.Fatalf("vertex %d is not finite, or has no unit normal", i)
		}
	}
	bounds := scene.NewEmptyBox()
	for i := range g.GetIndexCount() {
		bounds = bounds.Extend(scene.ToFloat64(g.Positions[g.GetVertexIndex(i)]))
	}
	if bounds != g.Bounds {
		t.Fatalf("bounds %v, expected %v", g.Bounds, bounds)
	}
}

// GetFirstPrimitive returns a verified model's first geometry and its material.
func GetFirstPrimitive(model *scene.Model) (*scene.Geometry, *scene.Material) {
	p := model.Meshes[0].Primitives[0]
	return p.GetGeometry(), &model.Materials[p.Material]
}

// ComputeArea returns the total area of the indexed triangles of g.
func ComputeArea(g *scene.Geometry) (area float64) {
	for triangle := range slices.Chunk(g.Indices, 3) {
		a, b, c := g.Positions[triangle[0]], g.Positions[triangle[1]], g.Positions[triangle[2]]
		area += float64(b.Sub(a).Cross(c.Sub(a)).Len()) / 2
	}
	return area
}

// AssertEqual reports an error, prefixed with label, if actual differs from expected.
func AssertEqual[T comparable](t testing.TB, label string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: actual %v, expected %v", label, actual, expected)
	}
}

// AssertDiagnostic asserts that a diagnostic in report contains expectedSubstring.
func AssertDiagnostic(t testing.TB, report *scene.Report, expectedSubstring string) {
	t.Helper()
	if !slices.ContainsFunc(report.ListDiagnostics(), func(diagnostic scene.Diagnostic) bool {
		return strings.Contains(diagnostic.String(), expectedSubstring)
	}) {
		t.Errorf("no diagnostic contains %q: %v", expectedSubstring, report.ListDiagnostics())
	}
}

// WriteDirectory writes files, keyed by relative path, to a temporary directory and returns its path.
func WriteDirectory(t testing.TB, files map[string]string) string {
	t.Helper()
	directory := t.TempDir()
	for name, content := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

// BuildZip returns a zip archive of files, keyed by entry name.
func BuildZip(t testing.TB, files map[string]string) string {
	t.Helper()
	var zipData bytes.Buffer
	w := zip.NewWriter(&zipData)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(files[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return zipData.String()
}

// GenerateGrid returns the vertices and triangles of a planar grid of cellsPerSide × cellsPerSide unit cells.
func GenerateGrid(cellsPerSide int) (points [][3]float32, triangles [][3]int) {
	for y := range cellsPerSide + 1 {
		for x := range cellsPerSide + 1 {
			if i := len(points); x < cellsPerSide && y < cellsPerSide {
				triangles = append(triangles, [3]int{i, i + 1, i + cellsPerSide + 2}, [3]int{i, i + cellsPerSide + 2, i + cellsPerSide + 1})
			}
			points = append(points, [3]float32{float32(x), float32(y), 0})
		}
	}
	return points, triangles
}

// AssertGrid asserts that model equals GenerateGrid(cellsPerSide), with no duplicate vertices.
func AssertGrid(t testing.TB, model *scene.Model, cellsPerSide int) {
	t.Helper()
	g, _ := GetFirstPrimitive(model)
	points, triangles := GenerateGrid(cellsPerSide)
	if len(g.Positions) != len(points) || len(g.Indices) != 3*len(triangles) {
		t.Fatalf("%d vertices and %d indices, expected %d and %d", len(g.Positions), len(g.Indices), len(points), 3*len(triangles))
	}
	for i, vertexIndex := range g.Indices {
		if expected := points[triangles[i/3][i%3]]; g.Positions[vertexIndex] != expected {
			t.Fatalf("index %d references position %v, expected %v", i, g.Positions[vertexIndex], expected)
		}
	}
}
