package assimp_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/external"
	"orbitviewer/internal/format/external/child"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// TestMain runs the importer instead of the tests if the test binary was started as an importer child process.
func TestMain(m *testing.M) {
	if child.IsRequested() {
		child.Run(assimp.Read)
	}
	os.Exit(m.Run())
}

func newReader(format assimp.Format) formattest.Reader {
	return external.Importer{Executable: filepath.Base(os.Args[0]), Library: "Assimp", Options: map[string]string{"format": string(format)}, Timeout: time.Minute}.Read
}

// encodePNG returns a 1×1 PNG file with the colour pixel.
func encodePNG(t *testing.T, pixel color.NRGBA) string {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, pixel)
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func listNodeNames(model *scene.Model) (names []string) {
	for _, node := range model.Nodes {
		names = append(names, node.Name)
	}
	return names
}

func assertSlice[T comparable](t *testing.T, label string, actual []T, expected ...T) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: actual %v, expected %v", label, actual, expected)
	}
}

func assertNear[T float32 | float64](t *testing.T, label string, actual []T, expected ...T) {
	t.Helper()
	if !slices.EqualFunc(actual, expected, func(a, b T) bool { return math.Abs(float64(a-b)) < 2e-3 }) {
		t.Errorf("%s: actual %v, expected %v", label, actual, expected)
	}
}

func assertNoDiagnostics(t *testing.T, model *scene.Model) {
	t.Helper()
	assertSlice(t, "diagnostics", model.Report.ListDiagnostics())
}

// assertBounds checks the model's bounds in the pose of clip at the given time in seconds. A clip of scene.None selects
// the rest pose.
func assertBounds(t *testing.T, model *scene.Model, clip int, seconds float64, minimum, maximum mgl64.Vec3) {
	t.Helper()
	pose := animation.NewPose(model)
	if clip != scene.None {
		pose.Evaluate([]int{clip}, seconds)
	}
	bounds := pose.ComputeBounds(scene.None)
	assertNear(t, "bounds", append(bounds.Min[:], bounds.Max[:]...), append(minimum[:], maximum[:]...)...)
}

// computeWorldMatrix returns the rest-pose world matrix of the first node that satisfies predicate.
func computeWorldMatrix(model *scene.Model, predicate func(scene.Node) bool) mgl64.Mat4 {
	matrix := mgl64.Ident4()
	for i := slices.IndexFunc(model.Nodes, predicate); i != scene.None; i = model.Nodes[i].Parent {
		matrix = model.Nodes[i].Compose().Mul4(matrix)
	}
	return matrix
}

// assertCameraPose checks the position and view direction of the model's camera.
func assertCameraPose(t *testing.T, model *scene.Model, position, direction mgl64.Vec3) {
	t.Helper()
	matrix := computeWorldMatrix(model, func(node scene.Node) bool { return node.Camera != scene.None })
	actualDirection := matrix.Col(2).Mul(-1)
	assertNear(t, "camera position", matrix[12:15], position[:]...)
	assertNear(t, "camera direction", actualDirection[:3], direction[:]...)
}
