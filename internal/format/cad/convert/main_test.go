package convert_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/cad/convert"
	"orbitviewer/internal/format/external"
	"orbitviewer/internal/format/external/child"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// TestMain runs the importer instead of the tests if the test binary was started as an importer child process.
func TestMain(m *testing.M) {
	if child.IsRequested() {
		child.Run(convert.Read)
	}
	os.Exit(m.Run())
}

func newReader(format string, quality source.TessellationQuality) formattest.Reader {
	options := map[string]string{cad.FormatOption: format, cad.QualityOption: string(quality)}
	return external.Importer{Executable: filepath.Base(os.Args[0]), Library: "Open CASCADE", Options: options, Timeout: time.Minute}.Read
}

var readSTEP, readIGES = newReader(cad.STEP, ""), newReader(cad.IGES, "")

// formatTree returns a subtree as "name<material names>[children]".
func formatTree(model *scene.Model, index int) string {
	node := &model.Nodes[index]
	text := node.Name
	if node.Hidden {
		text += " hidden"
	}
	if node.Mesh != scene.None {
		var names []string
		for _, primitive := range model.Meshes[node.Mesh].Primitives {
			names = append(names, model.Materials[primitive.Material].Name)
		}
		text += "<" + strings.Join(names, " ") + ">"
	}
	var children []string
	for _, childIndex := range node.Children {
		children = append(children, formatTree(model, childIndex))
	}
	if children != nil {
		text += "[" + strings.Join(children, ", ") + "]"
	}
	return text
}

// assertModel checks the node tree and the bounds of model, and asserts that it has no diagnostics. minimum and maximum
// are in millimetres.
func assertModel(t *testing.T, model *scene.Model, expectedTree string, minimum, maximum mgl64.Vec3) {
	t.Helper()
	formattest.AssertEqual(t, "tree", formatTree(model, 0), expectedTree)
	formattest.AssertEqual(t, "diagnostics", fmt.Sprint(model.Report.ListDiagnostics()), "[]")
	formattest.AssertEqual(t, "metres per unit", model.MetresPerUnit, 0.001)
	if bounds := animation.NewPose(model).ComputeBounds(scene.None); !(bounds.Min.Sub(minimum).Len()+bounds.Max.Sub(maximum).Len() < 1e-4) {
		t.Errorf("bounds %v, expected %v to %v", bounds, minimum, maximum)
	}
}

func assertRelativeError(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual/expected-1) <= tolerance) {
		t.Errorf("%s: actual %v, expected %v with a relative tolerance of %v", label, actual, expected, tolerance)
	}
}
