package scene

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"testing"
)

func TestReportSortsAndDeduplicatesConcurrentDiagnostics(t *testing.T) {
	expected := []Diagnostic{
		{InvalidData, "/meshes/1", "z"},
		{Repair, "", "y"},
		{Repair, "/nodes/0", "b"},
		{Repair, "/nodes/0", "c"},
		{Repair, "/nodes/1", "a"},
		{Violation, "/images/0", "a"},
	}
	var report Report
	if actual := report.ListDiagnostics(); len(actual) != 0 {
		t.Errorf("a zero Report lists %v, expected no diagnostics", actual)
	}
	var group sync.WaitGroup
	for _, diagnostic := range slices.Backward(slices.Repeat(expected, 3)) {
		group.Go(func() { report.Add(diagnostic.Kind, diagnostic.Location, diagnostic.Message) })
	}
	group.Wait()
	if actual := report.ListDiagnostics(); !slices.Equal(actual, expected) {
		t.Errorf("diagnostics are %q, expected %q", actual, expected)
	}
}

func TestReportTruncatesAfter1000Diagnostics(t *testing.T) {
	var report Report
	var expected []Diagnostic
	for i := range 1000 {
		location := fmt.Sprintf("line %04d", i)
		report.Add(Violation, location, "invalid")
		expected = append(expected, Diagnostic{Violation, location, "invalid"})
	}
	report.Add(Violation, "line 0007", "invalid")
	if actual := report.ListDiagnostics(); !slices.Equal(actual, expected) {
		t.Fatalf("a duplicate changed a full report: %d diagnostics, expected 1000", len(actual))
	}
	report.Add(Violation, "line 1000", "invalid")
	report.Add(Violation, "line 1001", "invalid")
	expected = append(expected, Diagnostic{Violation, "", "diagnostic list truncated to 1000 entries"})
	if actual := report.ListDiagnostics(); !slices.Equal(actual, expected) {
		t.Errorf("%d diagnostics ending with %q, expected 1001 ending with %q", len(actual), actual[len(actual)-1], expected[1000])
	}
}

func TestAddLoadErrorDistinguishesMissingFiles(t *testing.T) {
	var report Report
	report.AddLoadError("/images/0", fmt.Errorf("wood.png: %w", fs.ErrNotExist))
	report.AddLoadError("/images/1", errors.New("truncated"))
	expected := []Diagnostic{{"damage", "/images/1", "truncated"}, {"missing file", "/images/0", "wood.png: file does not exist"}}
	if actual := report.ListDiagnostics(); !slices.Equal(actual, expected) {
		t.Errorf("diagnostics are %q, expected %q", actual, expected)
	}
}

func TestDiagnosticTextAndJSONOmitEmptyLocation(t *testing.T) {
	for diagnostic, expected := range map[Diagnostic]struct{ text, json string }{
		{Repair, "/nodes/2", "clamped"}: {"/nodes/2: clamped", `{"kind":"repair","where":"/nodes/2","message":"clamped"}`},
		{InvalidData, "", "truncated"}:  {"truncated", `{"kind":"damage","message":"truncated"}`},
	} {
		if actual := diagnostic.String(); actual != expected.text {
			t.Errorf("text is %q, expected %q", actual, expected.text)
		}
		if actual, err := json.Marshal(diagnostic); err != nil || string(actual) != expected.json {
			t.Errorf("JSON is %s with error %v, expected %s", actual, err, expected.json)
		}
	}
}
