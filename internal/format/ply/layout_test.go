package ply

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// setDeclaredCount replaces the count of an element in the header of file.
func setDeclaredCount(file, elementName string, recordCount int) string {
	return regexp.MustCompile("element "+elementName+` \d+`).ReplaceAllString(file, fmt.Sprint("element ", elementName, " ", recordCount))
}

func assertOnlyDiagnostic(t *testing.T, model *scene.Model, kind scene.DiagnosticKind, location string) {
	t.Helper()
	if diagnostics := model.Report.ListDiagnostics(); len(diagnostics) != 1 || diagnostics[0].Kind != kind || diagnostics[0].Location != location {
		t.Errorf("diagnostics %v, expected one of kind %q at %q", diagnostics, kind, location)
	}
}

func TestReadsStoredRecordsIfDeclaredCountIsWrong(t *testing.T) {
	for _, encoding := range encodings {
		for _, gridSize := range []int{1, 3, 220} { // at the largest size, the binary vertices span several chunks
			file := encodeGrid(encoding, gridSize)
			for elementName, storedCount := range map[string]int{"vertex": (gridSize + 1) * (gridSize + 1), "face": 2 * gridSize * gridSize} {
				for declaredCount, kind := range map[int]scene.DiagnosticKind{0: scene.Repair, storedCount - 1: scene.Repair, storedCount + 1: scene.InvalidData, storedCount + 13: scene.InvalidData} {
					t.Run(fmt.Sprint(encoding, " ", elementName, " ", declaredCount, " of ", storedCount), func(t *testing.T) {
						model := importer.Open(t, setDeclaredCount(file, elementName, declaredCount))
						ft.AssertGrid(t, model, gridSize)
						assertOnlyDiagnostic(t, model, kind, fmt.Sprintf("element %q", elementName))
					})
				}
			}
		}
	}
}

func TestTruncatedFileRetainsCompleteRecords(t *testing.T) {
	for _, encoding := range encodings {
		file := encodeGrid(encoding, 2)
		bodyStart, previousCount := strings.Index(file, "end_header\n")+len("end_header\n"), 0
		for length := bodyStart + 12; length < len(file)-1; length++ {
			model := importer.Open(t, file[:length])
			primitive := model.Meshes[0].Primitives[0]
			recordCount := primitive.VertexCount
			if primitive.Topology == scene.Triangles {
				recordCount += primitive.ElementCount
			}
			if recordCount < previousCount || primitive.VertexCount > 9 || model.Report.ListDiagnostics()[0].Kind != scene.InvalidData {
				t.Fatalf("%s, length %d: %d records after %d, diagnostics %v", encoding, length, recordCount, previousCount, model.Report.ListDiagnostics())
			}
			previousCount = recordCount
		}
		ft.AssertEqual(t, encoding+" vertex and face count without the last face", previousCount, 9+7)
	}
}

func TestPointCloudWithWrongDeclaredCount(t *testing.T) {
	for _, encoding := range encodings {
		var body []byte
		for i := range 5 {
			body = appendRecord(body, encoding, float32(i), float32(0.5), float32(3))
		}
		file := buildFile(encoding, "element vertex 5\n"+positionProperties+"element face 0\n"+indexListProperty, string(body))
		for declaredCount, kind := range map[int]scene.DiagnosticKind{0: scene.Repair, 2: scene.Repair, 100_000_000: scene.InvalidData} {
			model := importer.Open(t, setDeclaredCount(file, "vertex", declaredCount))
			ft.AssertEqual(t, encoding+" point count", model.UnsizedPointCount, 5)
			assertOnlyDiagnostic(t, model, kind, `element "vertex"`)
		}
	}
}

func TestIgnoresTrailingData(t *testing.T) {
	for _, encoding := range encodings {
		model := importer.Open(t, encodeGrid(encoding, 2)+"\r\n"+strings.Repeat("\x00", 26))
		ft.AssertGrid(t, model, 2)
		ft.AssertEqual(t, encoding+" diagnostic count with padding", len(model.Report.ListDiagnostics()), 0)
		model = importer.Open(t, encodeGrid(encoding, 2)+"exported by a scanner\n")
		ft.AssertGrid(t, model, 2)
		assertOnlyDiagnostic(t, model, scene.Violation, "")
	}
}
