package loader

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

// buildTexturedModel returns a model with textureCount quads, each with its own 64×64 texture.
func buildTexturedModel(textureCount int) *gltftest.Builder {
	b := gltftest.New()
	for range textureCount {
		texture := b.AddTexture(64, make([]color.NRGBA, 64*64)...)
		b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": %d}}`, texture)))
	}
	return b
}

// drainEvents receives all events of j. The events result has one character per event other than an error: the phase number, p
// for the texture plan, b for a batch or t for a texture.
func drainEvents(j *Job) (events string, model *scene.Model, err error) {
	for event := range j.Events {
		switch {
		case event.Err != nil:
			err = event.Err
		case event.Plan != nil:
			events += "p"
		case event.Batch != nil:
			events += "b"
		case event.Texture != nil:
			events += "t"
			event.Texture.Release()
		case event.Phase == Opened:
			model = event.Model
			fallthrough
		default:
			events += fmt.Sprint(event.Phase)
		}
	}
	return events, model, err
}

func TestEventsArriveInOrderAndMissingImageDropsOneTexture(t *testing.T) {
	b := buildTexturedModel(2)
	b.AddMeshNode(b.NewTriangle().With("material", b.AddMaterial(`{"normalTexture": {"index": %d}}`, b.Add("textures", `{"source": %d}`, b.Add("images", `{"uri": "absent.png"}`)))))
	j := Start(Request{Path: buildTexturedModel(1).Write(t, "first.glb"), MergedPaths: []string{b.Write(t, "second.glb")}})
	defer j.Close()
	events, model, err := drainEvents(j)
	if events != "1pbbbb2ttt34" || j.GetProgress() != 1 {
		t.Fatalf("events %q, error %v, progress %v", events, err, j.GetProgress())
	}
	if !slices.ContainsFunc(model.Report.ListDiagnostics(), func(d scene.Diagnostic) bool { return d.Kind == scene.MissingFile && d.Location == "/images/3" }) {
		t.Errorf("diagnostics %v, expected a missing file at /images/3", model.Report.ListDiagnostics())
	}
}

func TestFailedLoadListsMissingPaths(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.gltf")
	if err := os.WriteFile(path, buildTexturedModel(1).EncodeJSON("absent.bin"), 0o644); err != nil {
		t.Fatal(err)
	}
	j := Start(Request{Path: path})
	defer j.Close()
	if _, _, err := drainEvents(j); err == nil || !strings.HasPrefix(err.Error(), path+": ") {
		t.Errorf("error %v, expected the prefix %s", err, path)
	}
	if !slices.ContainsFunc(j.ListPaths(), func(path string) bool { return filepath.Base(path) == "absent.bin" }) {
		t.Errorf("paths %q, expected absent.bin among them", j.ListPaths())
	}
}

func TestTexturesOverMemoryLimitAreRejectedBeforeDecoding(t *testing.T) {
	j := Start(Request{Path: buildTexturedModel(20).Write(t, "model.glb"), Limits: source.Limits{MemoryBytes: 200_000}})
	defer j.Close()
	if events, _, err := drainEvents(j); strings.ContainsAny(events, "bt") || err == nil || !strings.Contains(err.Error(), "memory limit") {
		t.Errorf("events %q, error %v, expected a memory limit error before any batch or texture", events, err)
	}
}

func TestClosedJobStopsDecodingTextures(t *testing.T) {
	j := Start(Request{Path: buildTexturedModel(60).Write(t, "model.glb")})
	// No texture is released, so the job blocks on the buffer pool with most textures pending.
	for event := range j.Events {
		if event.Texture != nil {
			break
		}
	}
	j.Close()
	for range j.Events {
	}
	if j.GetProgress() == 1 {
		t.Error("all textures were decoded after Close")
	}
}

func TestLODsOnRequestWaitForTheRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := Start(Request{Path: buildTexturedModel(0).Write(t, "model.glb"), LODMode: LODsOnRequest})
		defer j.Close()
		for (<-j.Events).Phase != TexturesLoaded {
		}
		if synctest.Wait(); len(j.Events) > 0 {
			t.Error("the job continued without a request")
		}
		j.RequestLODs()
		if events, _, err := drainEvents(j); events != "4" || err != nil {
			t.Errorf("events %q, error %v, expected the phase LODsBuilt", events, err)
		}
	})
}

func TestCancellationStopsAtNextPrimitive(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model := &scene.Model{Meshes: make([]scene.Mesh, 1000), Report: new(scene.Report)}
	for i := range model.Meshes {
		model.Meshes[i].Primitives = []*scene.Primitive{{Decode: func() (*scene.Geometry, error) {
			cancel()
			return nil, ctx.Err()
		}}}
	}
	var completedCount atomic.Int64
	if err := decodeGeometry(ctx, model, listPrimitives(model), nil, &completedCount); !errors.Is(err, context.Canceled) || completedCount.Load() > 500 || len(model.Report.ListDiagnostics()) > 0 {
		t.Errorf("error %v after %d primitives, diagnostics %v", err, completedCount.Load(), model.Report.ListDiagnostics())
	}
}
