package usd

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/usd/crate/cratetest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

var reader = ft.Reader(Read)

const (
	header = "#usda 1.0\n"

	// triangle and twoQuads are the bodies of Mesh prims.
	triangle = ` int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0, 1, 2]; point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)] `
	twoQuads = ` int[] faceVertexCounts = [4, 4]; int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
		point3f[] points = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)] `
)

// runInBothFormats imports text, a root layer without its header line, as USDA and as USDC, and calls check on each model.
func runInBothFormats(t *testing.T, text string, otherFiles map[string]string, check func(t *testing.T, m *scene.Model)) {
	t.Helper()
	for name, content := range map[string]string{"text": header + text, "binary": cratetest.Convert(t, header+text)} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"m.usd": content}
			maps.Copy(files, otherFiles)
			check(t, reader.OpenWithFiles(t, "m.usd", files))
		})
	}
}

func findNode(t *testing.T, m *scene.Model, name string) int {
	t.Helper()
	index := slices.IndexFunc(m.Nodes, func(node scene.Node) bool { return node.Name == name })
	if index < 0 {
		t.Fatalf("no node is called %q", name)
	}
	return index
}

func listPrimitives(t *testing.T, m *scene.Model, nodeName string) []*scene.Primitive {
	t.Helper()
	return m.Meshes[m.Nodes[findNode(t, m, nodeName)].Mesh].Primitives
}

func getGeometry(t *testing.T, m *scene.Model, nodeName string) *scene.Geometry {
	t.Helper()
	return listPrimitives(t, m, nodeName)[0].GetGeometry()
}

func getMaterial(t *testing.T, m *scene.Model, nodeName string) *scene.Material {
	t.Helper()
	return &m.Materials[listPrimitives(t, m, nodeName)[0].Material]
}

func evaluatePose(m *scene.Model, seconds float64) *animation.Pose {
	pose := animation.NewPose(m)
	pose.Evaluate(animation.SelectDefaultClips(m), seconds)
	return pose
}

// assertPosition checks the world position of a vertex of a node's first primitive.
func assertPosition(t *testing.T, pose *animation.Pose, nodeName string, vertex int, expected mgl64.Vec3) {
	t.Helper()
	actual := pose.ComputeWorldPositions(findNode(t, pose.Model, nodeName), getGeometry(t, pose.Model, nodeName), nil)[vertex]
	if !(actual.Sub(expected).Len() < 1e-3) {
		t.Errorf("%s: vertex %d is at %.4f, expected %v", nodeName, vertex, actual, expected)
	}
}

// assertNumbers formats actual with three significant digits, and compares the result with expected.
func assertNumbers[T any](t *testing.T, label string, actual T, expected string) {
	t.Helper()
	ft.AssertEqual(t, label, fmt.Sprintf("%.3g", any(actual)), expected)
}

func assertNoDiagnostics(t *testing.T, m *scene.Model) {
	t.Helper()
	ft.AssertEqual(t, "diagnostics", fmt.Sprint(m.Report.ListDiagnostics()), "[]")
}

// encodeImage returns a 1×1 PNG file whose pixel is texel.
func encodeImage(t *testing.T, texel color.NRGBA) string {
	t.Helper()
	texels := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	texels.SetNRGBA(0, 0, texel)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, texels); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}
