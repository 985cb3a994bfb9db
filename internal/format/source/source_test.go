package source_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

// mustSucceed returns value, and panics if err is not nil. For a call that returns only an error, pass 0 as value.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// createFixtureDirectory writes a model in root/download/model, and other files in the directory tree. Each file
// contains its relative path.
func createFixtureDirectory(t *testing.T) (root string) {
	files := map[string]string{}
	for _, name := range []string{
		"download/model/m.obj", "download/model/Maps/Wood Ü.PNG", "download/model/data.bin",
		"download/textures/a.png", "download/near.bin", "private/b.png",
	} {
		files[name] = name
	}
	return mustSucceed(filepath.EvalSymlinks(ft.WriteDirectory(t, files)))
}

func openFixture(t *testing.T, root string, allowedDirectories ...string) *source.Source {
	src := mustSucceed(source.Open(t.Context(), filepath.Join(root, "download/model/m.obj"), source.Limits{AllowedDirectories: allowedDirectories}))
	t.Cleanup(func() { src.Close() })
	return src
}

// newOpenCall returns a function that calls open(reference), and returns only the error.
func newOpenCall(open func(string) (source.File, error), reference string) func() error {
	return func() error {
		_, err := open(reference)
		return err
	}
}

func TestPathRepairAddsDiagnostic(t *testing.T) {
	root := createFixtureDirectory(t)
	for reference, diagnosticCount := range map[string]int{
		"Maps/Wood Ü.PNG": 0, "./Maps/Wood Ü.PNG": 0, `Maps\Wood Ü.PNG`: 1, "maps/wood ü.png": 1,
		`C:\Users\x\Maps\Wood Ü.PNG`: 1, "/Users/x/maps/Wood Ü.png": 1, "file:///D:/Maps/Wood Ü.PNG": 1,
	} {
		src := openFixture(t, root)
		ft.AssertEqual(t, reference, string(mustSucceed(source.ReadAll(mustSucceed(src.OpenImage(reference))))), "download/model/Maps/Wood Ü.PNG")
		ft.AssertEqual(t, reference+" diagnostic count", len(src.GetReport().ListDiagnostics()), diagnosticCount)
	}
}

func TestOnlyImagesResolveInParentDirectory(t *testing.T) {
	root := createFixtureDirectory(t)
	src := openFixture(t, root)
	ft.AssertEqual(t, "name", mustSucceed(src.OpenImage("../textures/a.png")).Name(), "a.png")
	ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(src.OpenData, "../near.bin"))
	ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(src.OpenImage, "../../private/b.png"))
	ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(src.OpenImage, filepath.Join(root, "private/b.png")))
	ft.AssertEqual(t, "allowed", mustSucceed(openFixture(t, root, filepath.Join(root, "private")).OpenData("../../private/b.png")).Name(), "b.png")

	t.Setenv("HOME", filepath.Join(root, "download"))
	t.Setenv("USERPROFILE", filepath.Join(root, "download"))
	ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(openFixture(t, root).OpenImage, "../textures/a.png"))
}

func TestNetworkURLIsRejected(t *testing.T) {
	ft.AssertFailsWithoutAllocating(t, "network", newOpenCall(openFixture(t, createFixtureDirectory(t)).OpenData, "https://example.invalid/data.bin"))
}

func TestListPathsIncludesMissingFiles(t *testing.T) {
	root := createFixtureDirectory(t)
	src := openFixture(t, root)
	for _, reference := range []string{"later.png", "data.bin/x"} {
		if _, err := src.OpenImage(reference); !errors.Is(err, fs.ErrNotExist) || !slices.Contains(src.ListPaths(), filepath.Join(root, "download/model", reference)) {
			t.Errorf("%s: error %v, paths %v", reference, err, src.ListPaths())
		}
	}
}

func TestReadOfTruncatedFileFails(t *testing.T) {
	root := createFixtureDirectory(t)
	f := mustSucceed(openFixture(t, root).OpenData("data.bin"))
	_, err := f.ReadAt(make([]byte, 4), f.Size()-2)
	ft.AssertEqual(t, "read beyond Size", err, io.EOF)
	mustSucceed(0, os.Truncate(filepath.Join(root, "download/model/data.bin"), 3))
	ft.AssertFailsWithoutAllocating(t, "data.bin was truncated", func() error { _, err := source.ReadAll(f); return err })
}

func TestMemoryLimit(t *testing.T) {
	src := source.NewFromBytes(t.Context(), "m", nil, source.Limits{MemoryBytes: 100})
	ft.AssertEqual(t, "within the limit", src.Reserve(60, "a"), nil)
	for _, byteCount := range []int64{41, -1, 1<<63 - 1} {
		ft.AssertFailsWithoutAllocating(t, "memory limit of 100 B", func() error { return src.Reserve(byteCount, "b") })
	}
	src.Release(60)
	ft.AssertEqual(t, "after release", src.Reserve(100, "c"), nil)
}

func TestArchiveLimits(t *testing.T) {
	for expectedMessage, header := range map[string]zip.FileHeader{
		"limit of 4.00 GiB":               {UncompressedSize64: 5 << 30, CompressedSize64: 4},
		"limit of 200 times":              {UncompressedSize64: 1 << 30, CompressedSize64: 4},
		"exceeds the archive's remaining": {UncompressedSize64: 1 << 30, CompressedSize64: 1 << 29},
		"memory limit":                    {UncompressedSize64: 15 << 20, CompressedSize64: 4},
		"password":                        {Flags: 1},
		"method 14":                       {Method: 14},
		"corrupt":                         {UncompressedSize64: 2, CompressedSize64: 4},
	} {
		var zipData bytes.Buffer
		w := zip.NewWriter(&zipData)
		header.Name = "a"
		mustSucceed(mustSucceed(w.CreateRaw(&header)).Write([]byte("data")))
		mustSucceed(0, w.Close())
		archive := mustSucceed(source.NewFromBytes(t.Context(), "z", zipData.Bytes(), source.Limits{MemoryBytes: 1 << 20}).OpenArchive())
		ft.AssertFailsWithoutAllocating(t, expectedMessage, newOpenCall(archive.Open, "a"))
	}
}

func TestArchiveDirectoryLimit(t *testing.T) {
	var zipData bytes.Buffer
	w := zip.NewWriter(&zipData)
	for i := range 300 {
		mustSucceed(w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i), Comment: strings.Repeat("x", 60_000)}))
	}
	mustSucceed(0, w.Close())
	if _, err := source.NewFromBytes(t.Context(), "z", zipData.Bytes(), source.Limits{}).OpenArchive(); !strings.Contains(fmt.Sprint(err), "limit of 16.0 MiB") {
		t.Errorf("error %v, expected the central directory limit", err)
	}
}
