package gltf

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

// testLimits has a low memory limit, so that tests can exceed it with small files.
var testLimits = source.Limits{MemoryBytes: 256 << 20}

func readBytes(data []byte) (*scene.Model, error) {
	return Read(source.NewFromBytes(context.Background(), "model.glb", data, testLimits))
}

// publishGeometry decodes and publishes every primitive, and returns the first error.
func publishGeometry(m *scene.Model) (firstErr error) {
	for _, mesh := range m.Meshes {
		for _, primitive := range mesh.Primitives {
			if g, err := primitive.Decode(); err == nil {
				primitive.Publish(g)
			} else if firstErr == nil {
				firstErr = err
			}
		}
	}
	return firstErr
}

func loadBytes(t *testing.T, data []byte) *scene.Model {
	t.Helper()
	m, err := readBytes(data)
	if err == nil {
		err = publishGeometry(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// loadModel reads the model of b, and asserts that diagnostic i contains expectedDiagnostics[i] and that the counts are
// equal.
func loadModel(t *testing.T, b *gltftest.Builder, expectedDiagnostics ...string) *scene.Model {
	t.Helper()
	m := loadBytes(t, b.EncodeGLB())
	assertDiagnostics(t, m, expectedDiagnostics...)
	return m
}

// loadFromDirectory writes files to a temporary directory and reads model.gltf from it.
func loadFromDirectory(t *testing.T, files map[string][]byte) (*scene.Model, error) {
	t.Helper()
	directory := t.TempDir()
	for name, data := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	src, err := source.Open(t.Context(), filepath.Join(directory, "model.gltf"), testLimits)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { src.Close() })
	return Read(src)
}

func assertDiagnostics(t *testing.T, m *scene.Model, expected ...string) {
	t.Helper()
	diagnostics := m.Report.ListDiagnostics()
	if len(diagnostics) != len(expected) {
		t.Fatalf("diagnostics %v, expected %q", diagnostics, expected)
	}
	for i, diagnostic := range diagnostics {
		if !strings.Contains(diagnostic.String(), expected[i]) {
			t.Errorf("diagnostic %q does not contain %q", diagnostic, expected[i])
		}
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("error %v, expected %q", err, expected)
	}
}

func assertEqual[T any](t *testing.T, label string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s: actual %v, expected %v", label, actual, expected)
	}
}

func getFirstGeometry(m *scene.Model) *scene.Geometry { return m.Meshes[0].Primitives[0].GetGeometry() }

// addSkinnedTriangle adds a triangle with a skin of jointCount joints. sets[n][0] is JOINTS_n and sets[n][1] is
// WEIGHTS_n. Both have four values per vertex.
func addSkinnedTriangle(b *gltftest.Builder, jointCount int, sets ...[2][12]float32) {
	primitive := b.NewTriangle()
	for i, set := range sets {
		var jointIndices []uint16
		for _, joint := range set[0] {
			jointIndices = append(jointIndices, uint16(joint))
		}
		suffix := string(rune('0' + i))
		primitive = primitive.WithAttribute("JOINTS_"+suffix, gltftest.AddAccessor(b, "VEC4", false, jointIndices...)).
			WithAttribute("WEIGHTS_"+suffix, b.AddFloats("VEC4", set[1][:]...))
	}
	b.AddNode(`{"mesh": %d, "skin": 0, "translation": [0, 0, 50]}`, b.AddMesh(primitive))
	var jointNodes []string
	for i := range jointCount {
		jointNodes = append(jointNodes, strconv.Itoa(b.AddNode(`{"translation": [%d, 0, 0]}`, 10+i)))
	}
	b.Add("skins", `{"joints": [%s]}`, strings.Join(jointNodes, ","))
}
