package gltf

import (
	"fmt"
	"strconv"
	"strings"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// jsonPath is the path array[index].nestedArray[nestedIndex].property in the document. Empty parts are omitted. The
// path is converted to a string only when a message needs it.
type jsonPath struct {
	array, nestedArray string
	index, nestedIndex int
	property           string
}

func newElementPath(array string, index int) jsonPath { return jsonPath{array: array, index: index} }

func newPropertyPath(name string) jsonPath { return jsonPath{property: name} }

func (p jsonPath) withElement(array string, index int) jsonPath {
	p.nestedArray, p.nestedIndex = array, index
	return p
}

func (p jsonPath) withProperty(property string) jsonPath {
	p.property = property
	return p
}

func (p jsonPath) joinSegments(separator, open, close string) string {
	var segments []string
	if p.array != "" {
		segments = append(segments, p.array+open+strconv.Itoa(p.index)+close)
	}
	if p.nestedArray != "" {
		segments = append(segments, p.nestedArray+open+strconv.Itoa(p.nestedIndex)+close)
	}
	if p.property != "" {
		segments = append(segments, p.property)
	}
	return strings.ReplaceAll(strings.Join(segments, "/"), "/", separator)
}

func (p jsonPath) String() string { return p.joinSegments(".", "[", "]") }

// formatPointer returns p as a JSON pointer, such as /meshes/2/name. String returns the form meshes[2].name.
func (p jsonPath) formatPointer() string {
	if p == (jsonPath{}) {
		return ""
	}
	return "/" + p.joinSegments("/", "/", "")
}

func (p jsonPath) formatError(format string, args ...any) error {
	return fmt.Errorf("%v: %w", p, fmt.Errorf(format, args...))
}

// resolveRequiredIndex returns index, or an error if it is unset or not in [0, count).
func resolveRequiredIndex(index document.Index, count int, elementName string, location jsonPath) (int, error) {
	if !index.IsInRange(count) {
		return scene.None, location.formatError("%s", describeInvalidIndex(index, count, elementName))
	}
	return int(index.Value), nil
}

func describeInvalidIndex(index document.Index, count int, elementName string) string {
	if !index.IsSet {
		return elementName + " index is missing"
	}
	return fmt.Sprintf("%s index %d is out of range (count %d)", elementName, index.Value, count)
}

// reporter adds formatted diagnostics to the source's report.
type reporter struct{ src *source.Source }

func (r reporter) addDiagnostic(kind scene.DiagnosticKind, location jsonPath, format string, args ...any) {
	r.src.GetReport().Add(kind, location.formatPointer(), fmt.Sprintf(format, args...))
}

// reportRepair reports invalid data that the importer corrected or ignored.
func (r reporter) reportRepair(location jsonPath, format string, args ...any) {
	r.addDiagnostic(scene.Repair, location, format, args...)
}

// reportViolation reports a specification violation that requires no correction.
func (r reporter) reportViolation(location jsonPath, format string, args ...any) {
	r.addDiagnostic(scene.Violation, location, format, args...)
}

// resolveOptionalIndex returns index, or scene.None if it is unset or out of range. An out-of-range index also adds a
// diagnostic.
func (r reporter) resolveOptionalIndex(index document.Index, count int, elementName string, location jsonPath) int {
	if index.IsInRange(count) {
		return int(index.Value)
	}
	if index.IsSet {
		r.reportRepair(location, "%s; the reference is ignored", describeInvalidIndex(index, count, elementName))
	}
	return scene.None
}

// resolveText returns the value of text, and adds a diagnostic if the JSON value is not a string.
func (r reporter) resolveText(text document.Text, location jsonPath) string {
	if text.IsWrongType {
		r.reportRepair(location, "value is not a string; %.80q is used", text.Value)
	}
	return text.Value
}

// resolveName is resolveText for the name of the element at location.
func (r reporter) resolveName(name document.Text, location jsonPath) string {
	return r.resolveText(name, location.withProperty("name"))
}
