package loader

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
)

// newModifyingReader returns a reader that calls the modify callback on each imported model.
func newModifyingReader(modify func(*source.Source, *scene.Model)) modelReader {
	return func(src *source.Source) (*scene.Model, error) {
		model, err := format.Read(src)
		if err == nil {
			modify(src, model)
		}
		return model, err
	}
}

// newInvalidGeometry returns triangles whose indices are out of range, which validation normally prevents.
func newInvalidGeometry() *scene.Geometry {
	indices := make([]uint32, 3<<14)
	for i := range indices {
		indices[i] = 1 << 20
	}
	return &scene.Geometry{Positions: make([]mgl32.Vec3, 3), Indices: indices}
}

func assertPanicError(t *testing.T, err error, path string) {
	t.Helper()
	if _, ok := errors.AsType[*parallel.PanicError](err); !ok || !strings.HasPrefix(err.Error(), path+": internal error: ") {
		t.Errorf("error %v, expected a recovered panic for %s", err, path)
	}
}

func assertPanicDiagnostics(t *testing.T, model *scene.Model, expectedCount int, firstLocation string) {
	t.Helper()
	diagnostics := model.Report.ListDiagnostics()
	if len(diagnostics) != expectedCount || diagnostics[0].Location != firstLocation {
		t.Fatalf("diagnostics %v, expected %d starting at %q", diagnostics, expectedCount, firstLocation)
	}
	for _, diagnostic := range diagnostics {
		if diagnostic.Kind != scene.InvalidData || !strings.Contains(diagnostic.Message, "internal error: ") {
			t.Errorf("diagnostic %+v, expected a recovered panic", diagnostic)
		}
	}
}

func TestImporterPanicIsErrorOfThatFile(t *testing.T) {
	first, second := buildTexturedModel(1).Write(t, "first.glb"), buildTexturedModel(1).Write(t, "second.glb")
	j := startJob(Request{Path: first, MergedPaths: []string{second}}, newModifyingReader(func(src *source.Source, _ *scene.Model) {
		if filepath.Base(src.GetMainFile().Name()) == "second.glb" {
			parallel.ForEach(4, func(int) { panic("importer bug") })
		}
	}))
	defer j.Close()
	_, _, err := drainEvents(j)
	assertPanicError(t, err, second)
	if paths := j.ListPaths(); len(paths) != 2 {
		t.Errorf("paths %q, expected both files", paths)
	}
}

func TestMergeAndBatchingPanicsAreErrorsOfTheFile(t *testing.T) {
	path := buildTexturedModel(1).Write(t, "model.glb")
	for name, c := range map[string]struct {
		mergedPaths []string
		modify      func(*source.Source, *scene.Model)
	}{
		"merge": {[]string{path}, func(_ *source.Source, model *scene.Model) { model.DefaultScene = 9 }},
		"batching": {nil, func(_ *source.Source, model *scene.Model) {
			model.Meshes[0].Primitives[0].Decode = func() (*scene.Geometry, error) { return newInvalidGeometry(), nil }
		}},
	} {
		t.Run(name, func(t *testing.T) {
			j := startJob(Request{Path: path, MergedPaths: c.mergedPaths}, newModifyingReader(c.modify))
			defer j.Close()
			_, _, err := drainEvents(j)
			assertPanicError(t, err, path)
		})
	}
}

func TestPrimitiveOrImagePanicDropsOnlyThatElement(t *testing.T) {
	for location, c := range map[string]struct {
		expectedEvents string
		modify         func(*source.Source, *scene.Model)
	}{
		"/meshes/1/primitives/0": {"1pb2tt34", func(_ *source.Source, model *scene.Model) {
			model.Meshes[1].Primitives[0].Decode = func() (*scene.Geometry, error) { panic("decoder bug") }
		}},
		"/images/1": {"1pbb2t34", func(_ *source.Source, model *scene.Model) {
			model.Images[1].Read = func() ([]byte, error) { panic("reader bug") }
		}},
	} {
		j := startJob(Request{Path: buildTexturedModel(2).Write(t, "model.glb")}, newModifyingReader(c.modify))
		defer j.Close()
		events, model, err := drainEvents(j)
		if events != c.expectedEvents || err != nil {
			t.Fatalf("%s: events %q, error %v, expected %q", location, events, err, c.expectedEvents)
		}
		assertPanicDiagnostics(t, model, 1, location)
	}
}

func TestTexturePanicReleasesItsBuffer(t *testing.T) {
	// There are more textures than buffers, so decodeTextures deadlocks if each panic leaks a buffer.
	textureCount := 2*runtime.GOMAXPROCS(0) + 1
	model, plan := &scene.Model{Report: new(scene.Report)}, new(texture.Plan)
	var pending []pendingTexture
	for i := range textureCount {
		plan.Textures = append(plan.Textures, texture.Spec{Images: []int{i}})
		pending = append(pending, pendingTexture{index: i}) // a buffer of 0 bytes makes texture.Decode panic
	}
	(&Job{ctx: t.Context()}).decodeTextures(model, plan, pending)
	assertPanicDiagnostics(t, model, textureCount, "/images/0")
}

func TestLODPanicPreservesFullDetail(t *testing.T) {
	model, geometry := &scene.Model{Report: new(scene.Report)}, newInvalidGeometry()
	j := &Job{ctx: t.Context(), events: make(chan Event, 1)}
	j.buildLODs(model, []*batch.Batch{{Primitive: new(scene.Primitive), Geometry: geometry, Indices: geometry.Indices, Instances: make([]batch.Instance, 1)}})
	assertPanicDiagnostics(t, model, 1, "")
	if len(j.events) > 0 {
		t.Error("a replacement batch was sent")
	}
}
