package external_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func newSource(ctx context.Context, memoryBytes int64) *source.Source {
	return source.NewFromBytes(ctx, "model", []byte("content"), source.Limits{MemoryBytes: memoryBytes})
}

func assertErrorContains(t *testing.T, err error, expectedSubstring string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expectedSubstring) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error %v, expected one line containing %q", err, expectedSubstring)
	}
}

func TestChildFailureReturnsError(t *testing.T) {
	for behavior, expected := range map[string]string{
		"error":         "line 3: mock failure",
		"panic":         "internal error: mock panic",
		"crash":         "Mock crashed while reading the file (panic: mock crash)",
		"exit":          "Mock crashed while reading the file (exit status 7)",
		"allocate":      "memory use exceeds the memory limit of 16",
		"invalid index": "converted by Mock: meshes[0].primitives[0]: index 9 is out of range (vertex count 3)",
		"invalid edge":  "index 3 is out of range",
		"invalid axis":  "up axis [1 1 0]",
	} {
		t.Run(behavior, func(t *testing.T) {
			_, err := newMockImporter(behavior).Read(newSource(t.Context(), 16<<20))
			assertErrorContains(t, err, expected)
		})
	}
}

func TestResultAboveMemoryLimitIsRejected(t *testing.T) {
	_, err := newMockImporter("full model").Read(newSource(t.Context(), 1000))
	assertErrorContains(t, err, "converted model: allocating")
}

func TestMissingExecutableErrorIncludesInstallHint(t *testing.T) {
	importer := newMockImporter("")
	importer.Executable = "viewer-import-absent"
	_, err := importer.Read(newSource(t.Context(), 0))
	assertErrorContains(t, err, "needs the executable viewer-import-absent")
	assertErrorContains(t, err, `install Mock and run "make install"`)
}

func TestChildWithoutProgressTimesOut(t *testing.T) {
	t.Parallel()
	importer := newMockImporter("hang")
	importer.Timeout = 300 * time.Millisecond
	_, err := importer.Read(newSource(t.Context(), 0))
	assertErrorContains(t, err, "Mock timed out after 300ms without progress")
}

func TestProgressRestartsTimeout(t *testing.T) {
	t.Parallel()
	importer, src := newMockImporter("slow"), newSource(t.Context(), 0)
	importer.Timeout = 2 * time.Second // the child runs for at least 3 s
	if _, err := importer.Read(src); err != nil || src.GetProgress() < 0.5 {
		t.Errorf("error %v, progress %g", err, src.GetProgress())
	}
}

func TestCancellationAbortsImport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	src := newSource(ctx, 0)
	go func() {
		waitForProcessID(src)
		cancel()
	}()
	if _, err := newMockImporter("hang").Read(src); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, expected context.Canceled", err)
	}
}

func assertMetadata(t *testing.T, model *scene.Model, expected map[string]string) {
	t.Helper()
	formattest.AssertEqual(t, "property count", len(model.Metadata), len(expected))
	for _, property := range model.Metadata {
		if !strings.HasSuffix(property.Value, expected[property.Name]) {
			t.Errorf("%s: actual %q, expected the suffix %q", property.Name, property.Value, expected[property.Name])
		}
	}
}

func TestChildIsRestrictedToAllowedDirectories(t *testing.T) {
	directory := formattest.WriteDirectory(t, map[string]string{
		"models/model": "large.bin\n../outside.bin\n../a 100%.png\nabsent.bin", "models/large.bin": strings.Repeat("x", 5<<20) + "end",
		"outside.bin": "outside", "a 100%.png": "image",
	})
	src, err := source.Open(t.Context(), filepath.Join(directory, "models/model"), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := newMockImporter("references").Read(src)
	if err != nil {
		t.Fatal(err)
	}
	assertMetadata(t, model, map[string]string{
		"large.bin": "xend", "../outside.bin": "outside the allowed directories (missing: false)", "../a 100%.png": "image", "absent.bin": "(missing: true)",
	})
	for _, name := range []string{"large.bin", "a 100%.png", "absent.bin"} {
		if !slices.ContainsFunc(src.ListPaths(), func(path string) bool { return filepath.Base(path) == name }) {
			t.Errorf("ListPaths %q does not include %q", src.ListPaths(), name)
		}
	}
	data, err := model.Images[0].Read()
	if err != nil || string(data) != "image" {
		t.Errorf("image data %q, error %v", data, err)
	}
	src.Close()
	if _, err := model.Images[0].Read(); err == nil {
		t.Error("the image is readable after Close, so it was embedded instead of referenced")
	}
}

func TestChildReadsInsideArchive(t *testing.T) {
	zip := formattest.BuildZip(t, map[string]string{"a/model": `..\B\data.bin`, "b/data.bin": "in the archive"})
	src := source.NewFromBytes(t.Context(), "model.zip", []byte(zip), source.Limits{})
	archive, err := src.OpenArchive()
	if err == nil {
		err = src.SelectArchiveEntry(archive, "a/model")
	}
	if err != nil {
		t.Fatal(err)
	}
	model, err := newMockImporter("references").Read(src)
	if err != nil {
		t.Fatal(err)
	}
	assertMetadata(t, model, map[string]string{`..\B\data.bin`: "in the archive"})
	formattest.AssertDiagnostic(t, model.Report, "was resolved to")
}
