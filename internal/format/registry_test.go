package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/base/parallel"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func readWithImporter(t *testing.T, importer Importer, name, content string) (*scene.Model, error) {
	src := source.NewFromBytes(t.Context(), name, []byte(content), source.Limits{})
	return newRegistry(append(listModelImporters(), importer)).readModel(src)
}

func newStubImporter(name, extension string) Importer {
	return Importer{Name: name, Extensions: []string{extension}, Read: func(*source.Source) (*scene.Model, error) {
		return &scene.Model{Format: name}, nil
	}}
}

func TestImporterTableIsConsistent(t *testing.T) {
	var names, extensions []string
	for _, importer := range ListImporters() {
		names = append(names, importer.Name)
		for _, extension := range importer.Extensions {
			if extension != parseExtension("a."+extension) || slices.Contains(extensions, extension) || !IsSupportedPath("a."+strings.ToUpper(extension)) {
				t.Errorf("%s: extension %q is malformed, duplicated or not supported", importer.Name, extension)
			}
			extensions = append(extensions, extension)
		}
		for _, mimeType := range importer.MIMETypes {
			for _, glob := range mimeType.Globs {
				ft.AssertEqual(t, glob.Pattern+" is listed", slices.Contains(importer.Extensions, parseExtension(glob.Pattern)), true)
			}
		}
	}
	if !slices.Equal(ListNames(), names) || !slices.Equal(ListExtensions(), extensions) {
		t.Errorf("names %v and extensions %v, expected %v and %v", ListNames(), ListExtensions(), names, extensions)
	}
}

func TestImporterOverridesUnsupportedFormatEntry(t *testing.T) {
	importer := newStubImporter("Stub", "wrl")
	for name, content := range map[string]string{"a.wrl": "#VRML", "a.zip": ft.BuildZip(t, map[string]string{"a.WRL": "#VRML"})} {
		if model, err := readWithImporter(t, importer, name, content); err != nil || model.Format != "Stub" {
			t.Errorf("%s: model %v, error %v, expected format Stub", name, model, err)
		}
	}
	for _, c := range []struct{ name, content, expected string }{
		{"a.x3d", "#VRML", "unsupported format: VRML or X3D file (.x3d)"},
		{"a.wrl", "ASTM-E57", "unsupported format: E57"},
		{"a.txt", "hello", "Stub, zip"},
		{"a.zip", ft.BuildZip(t, map[string]string{"a.txt": ""}), "Stub, zip"},
	} {
		if _, err := readWithImporter(t, importer, c.name, c.content); !strings.Contains(fmt.Sprint(err), c.expected) {
			t.Errorf("%s: error %v, expected %q", c.name, err, c.expected)
		}
	}
}

func TestImporterPanicBecomesError(t *testing.T) {
	panicsInRead, panicsInDetect := newStubImporter("Stub", "stub"), newStubImporter("Stub", "stub")
	panicsInRead.Read = func(*source.Source) (*scene.Model, error) { panic("in Read") }
	panicsInDetect.Detect = func(Probe) Confidence { panic("in Detect") }
	for _, c := range []struct {
		importer                Importer
		name, content, expected string
	}{
		{panicsInRead, "a.stub", "data", "internal error: in Read"},
		{panicsInRead, "a.zip", ft.BuildZip(t, map[string]string{"b.stub": "data"}), `"b.stub": internal error: in Read`},
		{panicsInDetect, "a.stub", "data", "internal error: in Detect"},
	} {
		model, err := readWithImporter(t, c.importer, c.name, c.content)
		if _, isPanic := errors.AsType[*parallel.PanicError](err); !isPanic || model != nil || err.Error() != c.expected {
			t.Errorf("%s: model %v, error %v, expected a PanicError %q", c.name, model, err, c.expected)
		}
	}
}
