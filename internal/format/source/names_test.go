package source_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

const (
	nfcName, nfdName      = "gr\u00fcn/caf\u00e9.png", "gru\u0308n/cafe\u0301.png"
	cp1252Name, cp437Name = "gr\xfcn/caf\xe9.png", "gr\x81n/caf\x82.png"
)

// openNestedEntry returns the source of an entry in nested zip archives. entryNames lists the entry at each level,
// outermost first.
func openNestedEntry(t *testing.T, files map[string]string, entryNames ...string) *source.Source {
	src := source.NewFromBytes(t.Context(), "a.zip", []byte(ft.BuildZip(t, files)), source.Limits{})
	for _, name := range entryNames {
		mustSucceed(0, src.SelectArchiveEntry(mustSucceed(src.OpenArchive()), name))
	}
	return src
}

func readImage(src *source.Source, reference string) string {
	file, err := src.OpenImage(reference)
	if err != nil {
		return err.Error()
	}
	return string(mustSucceed(source.ReadAll(file)))
}

func TestNamesMatchAcrossEncodingsWithoutWarning(t *testing.T) {
	var sources []*source.Source
	for _, storedName := range []string{nfcName, nfdName} {
		sources = append(sources, openFixture(t, ft.WriteDirectory(t, map[string]string{"download/model/m.obj": "", "download/model/" + storedName: "image"})))
	}
	for _, storedName := range []string{nfcName, nfdName, cp437Name} {
		sources = append(sources, openNestedEntry(t, map[string]string{"m.obj": "", storedName: "image"}, "m.obj"))
	}
	for _, src := range sources {
		for _, reference := range []string{nfcName, nfdName, cp1252Name} {
			ft.AssertEqual(t, reference, readImage(src, reference), "image")
		}
		ft.AssertEqual(t, "diagnostic count", len(src.GetReport().ListDiagnostics()), 0)
		ft.AssertEqual(t, "upper case", readImage(src, strings.ToUpper(nfdName)), "image")
	}
}

func TestEntryMatchesReferenceWithSameCodePage(t *testing.T) {
	const gbkName = "\xc4\xbe\xce\xc6.png"
	src := openNestedEntry(t, map[string]string{"m.obj": "", gbkName: "GBK", cp1252Name: "Windows-1252"}, "m.obj")
	ft.AssertEqual(t, "GBK reference", readImage(src, gbkName), "GBK")
	ft.AssertEqual(t, "UTF-8 reference", readImage(src, nfcName), "Windows-1252")
}

func TestArchiveResolvesNearestMatch(t *testing.T) {
	for _, c := range []struct{ reference, expected, other string }{
		{"wood.png", "set/chair/maps/wood.png", "set/a_table/maps/wood.png"},
		{"wood.png", "set/chair/maps/wood.png", "set/textures/wood.png"},
		{"maps/wood.png", "set/chair/images/wood.png", "set/a_table/maps/wood.png"},
		{`C:\work\Oak\wood.png`, "set/shared/oak/wood.png", "set/shared/ash/wood.png"},
		{"wood.png", "set/textures/wood.png", "set/previews/wood.png"},
		{"wood.png", "z/wood.png", "a/old/wood.png"},
	} {
		src := openNestedEntry(t, map[string]string{"set/chair/m.obj": "", c.expected: c.expected, c.other: c.other}, "set/chair/m.obj")
		ft.AssertEqual(t, c.reference, readImage(src, c.reference), c.expected)
	}
}

func TestNestedArchiveFallsBackToEnclosingArchive(t *testing.T) {
	src := openNestedEntry(t, map[string]string{
		"source/inner.zip": ft.BuildZip(t, map[string]string{"m.obj": "", "deep/maps/a.png": "inner a"}), "source/a.png": "outer a", "textures/b.png": "outer b",
	}, "source/inner.zip", "m.obj")
	ft.AssertEqual(t, "image in both archives", readImage(src, "a.png"), "inner a")
	ft.AssertEqual(t, "image only in the enclosing archive", readImage(src, `D:\b.png`), "outer b")
	_, err := src.OpenImage("c.png")
	ft.AssertEqual(t, "image in neither archive", errors.Is(err, fs.ErrNotExist), true)
}

func TestImageIsExemptFromCompressionRatio(t *testing.T) {
	const byteCount = 24 << 20
	src := openNestedEntry(t, map[string]string{"m.obj": "", "flat.tga": strings.Repeat("\x00", byteCount)}, "m.obj")
	ft.AssertEqual(t, "size", mustSucceed(src.OpenImage("flat.tga")).Size(), byteCount)
}

func TestRecordedReferenceIsListedWithoutDiagnostic(t *testing.T) {
	root := createFixtureDirectory(t)
	src := openFixture(t, root)
	for reference, expectedPath := range map[string]string{"A.png": "download/textures/a.png", "later.png": "download/model/later.png"} {
		mustSucceed(0, src.RecordImageReference(reference))
		ft.AssertEqual(t, expectedPath+" is listed", slices.Contains(src.ListPaths(), filepath.Join(root, expectedPath)), true)
	}
	ft.AssertEqual(t, "diagnostic count", len(src.GetReport().ListDiagnostics()), 0)
}
