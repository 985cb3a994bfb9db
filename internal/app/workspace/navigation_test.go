package workspace

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"orbitviewer/internal/loader"
	"orbitviewer/internal/testutil/gltftest"
)

// writeModels writes one single-node model per name, using the name for the node, and returns the paths.
func writeModels(t *testing.T, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, writeModel(t, name+".glb", defaultTargetNames, name))
	}
	return paths
}

// finishPreload preloads the next playlist file synchronously, as the frame loop does when it is idle, and returns the
// preloaded document or nil.
func (f *fixture) finishPreload(t *testing.T) *Document {
	assertNoError(t, f.WaitForPhase(loader.LODsBuilt))
	for f.UpdatePreload(); f.preloader.isLoading(); {
		d := f.preloader.slot.pending
		f.handlePreloadEvent(d, <-d.job.Events)
	}
	return f.preloader.slot.pending
}

func TestPreloadUsesLastStepDirection(t *testing.T) {
	paths := writeModels(t, "a", "b", "c", "d")
	f := newFixture(t, paths...)
	preloaded := f.finishPreload(t)
	assertNoError(t, f.StepPlaylist(1))
	if f.GetPrimary() != preloaded || preloaded.Input.Path != paths[1] || len(f.openDocuments) != 1 || !slices.Contains(f.ListWatchedPaths(), paths[1]) {
		t.Errorf("primary document %s, %d open documents, watched paths %q", f.GetPrimary().Input.Path, len(f.openDocuments), f.ListWatchedPaths())
	}
	f.finishPreload(t)
	assertNoError(t, f.StepPlaylist(-1))
	if f.finishPreload(t); f.GetPrimary().Input.Path != paths[0] || f.GetPreloadedPath() != paths[3] || len(f.openDocuments) != 2 {
		t.Errorf("primary document %s, preloaded %q, %d open documents", f.GetPrimary().Input.Path, f.GetPreloadedPath(), len(f.openDocuments))
	}
}

func TestChangedFileIsNotShownFromPreload(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewTriangle())
	directory := t.TempDir()
	modelPath, bufferPath := filepath.Join(directory, "b.gltf"), filepath.Join(directory, "b.bin")
	for _, changedPath := range []string{modelPath, bufferPath} {
		assertNoError(t, os.WriteFile(modelPath, b.EncodeJSON("b.bin"), 0o644))
		assertNoError(t, os.WriteFile(bufferPath, b.GetBuffer(), 0o644))
		f := newFixture(t, writeModels(t, "a")[0], modelPath)
		preloaded := f.finishPreload(t)
		data, err := os.ReadFile(changedPath)
		assertNoError(t, err)
		assertNoError(t, os.WriteFile(changedPath, append(data, ' '), 0o644))
		assertNoError(t, f.StepPlaylist(1))
		if preloaded == nil || f.GetPrimary() == preloaded || f.GetPrimary().Input.Path != modelPath {
			t.Errorf("after a change of %s: primary document %p, preloaded %p", changedPath, f.GetPrimary(), preloaded)
		}
	}
}

func TestPreloadSharesTheMemoryLimit(t *testing.T) {
	b := gltftest.New()
	texture := b.AddTexture(1024, slices.Repeat([]color.NRGBA{{1, 2, 3, 4}}, 1024*1024)...)
	b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": %d}}}`, texture)))
	paths := []string{b.Write(t, "a.glb"), b.Write(t, "b.glb")}
	modelByteCount := newFixture(t, paths...).GetPrimary().job.GetReservedByteCount()
	for factor, isPreloaded := range map[float64]bool{1.5: false, 2.5: true} {
		f := newFixture(t, paths[0], paths[1], fmt.Sprint("--memory-limit=", int64(factor*float64(modelByteCount))>>20))
		if preloaded := f.finishPreload(t); (preloaded != nil) != isPreloaded || f.Messages.Err != nil {
			t.Errorf("memory limit of %g times the model size: preloaded document %p, error %v", factor, preloaded, f.Messages.Err)
		}
		assertNoError(t, f.StepPlaylist(1))
		if byteCount := f.GetPrimary().job.GetReservedByteCount(); byteCount != modelByteCount {
			t.Errorf("memory limit of %g times the model size: %d bytes reserved, expected %d", factor, byteCount, modelByteCount)
		}
	}
}

func TestInvalidFileFailsOnlyWhenOpened(t *testing.T) {
	paths := writeModels(t, "a", "b", "c")
	assertNoError(t, os.WriteFile(paths[1], []byte("not a model"), 0o644))
	f := newFixture(t, paths...)
	if f.finishPreload(t) != nil || f.Messages.Err != nil || len(f.log) > 0 {
		t.Errorf("error %v, log %q", f.Messages.Err, f.log)
	}
	f.Messages.ReportError(f.StepPlaylist(1))
	if hasFailed, isErrorShown := f.GetCurrentFileStatus(); !hasFailed || !isErrorShown || f.GetNavigableFiles().Index != 1 {
		t.Errorf("hasFailed=%v, isErrorShown=%v, index %d", hasFailed, isErrorShown, f.GetNavigableFiles().Index)
	}
	preloaded := f.finishPreload(t)
	assertNoError(t, f.StepPlaylist(1))
	if hasFailed, _ := f.GetCurrentFileStatus(); hasFailed || f.Messages.Err != nil || f.GetPrimary() != preloaded {
		t.Errorf("hasFailed=%v, error %v, primary document %s", hasFailed, f.Messages.Err, f.GetPrimary().Input.Path)
	}
}

func TestRecentFilesExcludePlaylistSteps(t *testing.T) {
	paths := writeModels(t, "a", "b", "c", "d")
	f := newFixture(t, paths...)
	assertNoError(t, f.StepPlaylist(1))
	assertNoError(t, f.OpenFileAt(3))
	assertNoError(t, f.StepPlaylist(-1))
	if expected := []string{paths[3], paths[0]}; !slices.Equal(f.ListRecentFiles(), expected) {
		t.Errorf("recent files %q, expected %q", f.ListRecentFiles(), expected)
	}
}
