package format

import (
	"fmt"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func TestExpandArchiveListsEveryModel(t *testing.T) {
	for content, expected := range map[string]string{
		stlFile:            ": text STL\n",
		build3MFPackage(t): ": 3MF\n",
		ft.BuildZip(t, map[string]string{
			"b.3mf": build3MFPackage(t), "a.ply": plyFile, "c/inner.zip": buildMultiModelZip(t), "maps.zip": ft.BuildZip(t, map[string]string{"a.png": ""}),
		}): "a.ply: text PLY\nb.3mf: 3MF\nc/inner.zip/Chair/print.stl: text STL\nc/inner.zip/Chair/source/chair.OBJ: Wavefront OBJ\n",
	} {
		entries, err := ExpandArchive(source.NewFromBytes(t.Context(), "m", []byte(content), source.Limits{}))
		ft.AssertEqual(t, "error", err, nil)
		var actual strings.Builder
		for _, entry := range entries {
			model, err := Read(entry.Source)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&actual, "%s: %s\n", entry.Name, model.Format)
		}
		ft.AssertEqual(t, "entries", actual.String(), expected)
	}
}

func TestArchiveEntriesShareTheMemoryLimit(t *testing.T) {
	paddedSTL := stlFile + strings.Repeat("\n", 600<<10)
	archive := ft.BuildZip(t, map[string]string{"a.stl": paddedSTL, "b.stl": paddedSTL})
	ft.AssertFailsWithoutAllocating(t, "memory limit", func() error {
		_, err := ExpandArchive(source.NewFromBytes(t.Context(), "m", []byte(archive), source.Limits{MemoryBytes: 1 << 20}))
		return err
	})
}
