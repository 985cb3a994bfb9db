package workspace

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"orbitviewer/internal/config"
)

func TestInvalidOptionLeavesWorkspaceUnchanged(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"), "--camera-focal-point=0,0,0")
	settings, state := *f.GetSettings(), f.CaptureViewState()
	for name, value := range map[string]string{"variant": "red", "scene": "7", "compare": "true", "camera-position": "0,0,0", "damping": "2"} {
		if f.SetOption(name, value) == nil {
			t.Errorf("%s=%s was accepted", name, value)
		}
		if !reflect.DeepEqual(*f.GetSettings(), settings) || !reflect.DeepEqual(f.CaptureViewState(), state) {
			t.Errorf("%s=%s changed the workspace", name, value)
		}
	}
}

func TestFileScopeOptionsAreResetForNextFile(t *testing.T) {
	first, second := writeModel(t, "a.glb", defaultTargetNames, "a"), writeModel(t, "b.glb", defaultTargetNames, "b")
	f := newFixture(t, first, second, "--animation=0", "--camera-position=0,0,9", "--exposure=2")
	assertNoError(t, f.StepPlaylist(1))
	if s := f.GetSettings(); s.Animation != "" || s.CameraPosition.IsSet || s.Render.Exposure != 2 {
		t.Errorf("animation=%q, camera-position=%v, exposure=%v", s.Animation, s.CameraPosition, s.Render.Exposure)
	}
	if f.GetPrimary().Input.Path != second || len(f.openDocuments) != 1 || f.fileChangeCount != 2 || !slices.Equal(f.ListRecentFiles(), []string{first}) {
		t.Errorf("%d open documents, %d file changes, recent files %q", len(f.openDocuments), f.fileChangeCount, f.ListRecentFiles())
	}
}

func TestFailedLoadPreservesActiveDocument(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"))
	active := f.GetPrimary()
	if err := f.OpenFiles([]string{filepath.Join(t.TempDir(), "missing.glb")}); err == nil || config.IsUsageError(err) || f.GetPrimary() != active {
		t.Errorf("error %v, primary document %p, expected %p", err, f.GetPrimary(), active)
	}
}

func TestCancelLoadPreservesActiveDocument(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"), writeModel(t, "b.glb", defaultTargetNames, "b"))
	active := f.GetPrimary()
	f.StartLoad(1)
	ctx := f.slots[primarySlot].pending.job.GetContext()
	if !f.CancelLoad() || ctx.Err() == nil || f.GetPrimary() != active || f.Messages.Notice != "Cancelled loading b.glb" || f.Messages.Err != nil {
		t.Errorf("context error %v, notice %q, error %v", ctx.Err(), f.Messages.Notice, f.Messages.Err)
	}
	if f.CancelLoad() {
		t.Error("CancelLoad reported a pending document after the cancellation")
	}
}

func TestComparePreservesPlaylist(t *testing.T) {
	files := []string{writeModel(t, "a.glb", defaultTargetNames, "a"), writeModel(t, "b.glb", defaultTargetNames, "b")}
	reference := writeModel(t, "reference.glb", defaultTargetNames, "other", "b")
	f := newFixture(t, files...)
	assertNoError(t, f.CompareWith(reference))
	assertNoError(t, f.StepPlaylist(1))
	if f.GetPrimary().Input.Path != files[1] || f.GetSecondary().Input.Path != reference || f.GetCamera().Width != 200 {
		t.Fatalf("comparing %s with %s", f.GetPrimary().Input.Path, f.GetSecondary().Input.Path)
	}
	if f.SelectNodes(f.GetPrimary(), 0); f.GetSecondary().Selection != 1 {
		t.Errorf("secondary selection %d, expected 1", f.GetSecondary().Selection)
	}
	assertNoError(t, f.SetOption("compare", "false"))
	if f.GetSecondary() != nil || len(f.openDocuments) != 1 || !slices.Equal(f.ListPlaylistFiles(), files) {
		t.Errorf("%d open documents, playlist %q", len(f.openDocuments), f.ListPlaylistFiles())
	}
}

func TestReloadMatchesNodesAndTargetsByName(t *testing.T) {
	path := writeModel(t, "a.glb", defaultTargetNames, "wheel", "body", "wheel")
	f := newFixture(t, path)
	f.SelectNodes(f.GetPrimary(), 1)
	f.SetVisibility(Hide, 2)
	f.SetMorphWeight(1, 0, 0.5)
	assertNoError(t, os.Rename(writeModel(t, "b.glb", `["blink", "smile"]`, "new", "wheel", "wheel", "body"), path))
	f.ReloadChangedFiles()
	d := f.GetPrimary()
	if d.Selection != 3 || !slices.Equal(d.Pose.Visible, []bool{true, true, false, true}) || !slices.Equal(d.Pose.Weights[3], []float32{0, 0.5}) {
		t.Errorf("selection %d, visibility %v, weights %v", d.Selection, d.Pose.Visible, d.Pose.Weights)
	}
}

func TestPlaybackResumesFromAnimationTime(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"), "--animation-time=0.5")
	assertNoError(t, f.SetPlaying(true))
	f.AdvancePlayback(2.25)
	if x := f.GetPrimary().Pose.WorldMatrices[0].Col(3).X(); f.GetPlaybackTime() != 0.75 || x != 1.5 {
		t.Errorf("time %v and x %v, expected 0.75 and 1.5", f.GetPlaybackTime(), x)
	}
}

// deferredHost is a real-time Host that queues its tasks.
type deferredHost struct {
	Host
	tasks []func() func()
}

func (h *deferredHost) IsRealTime() bool           { return true }
func (h *deferredHost) RunTask(task func() func()) { h.tasks = append(h.tasks, task) }

func TestGetSectionRunsOneTaskAtATimeAndRejectsStaleResult(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"), "--section")
	f.GetRaycaster(f.GetPrimary(), true)
	host := &deferredHost{Host: f}
	f.host = host
	assertState := func(expectedReady bool, expectedTaskCount int) {
		t.Helper()
		if section, isReady := f.GetSection(false); isReady != expectedReady || len(host.tasks) != expectedTaskCount || isReady && !section.HasOpenContours {
			t.Fatalf("section %v, ready %t with %d tasks; expected %t with %d", section, isReady, len(host.tasks), expectedReady, expectedTaskCount)
		}
	}
	assertState(false, 1)
	assertNoError(t, f.SetOption("section-offset", "0.5"))
	assertState(false, 1)
	host.tasks[0]()()
	assertState(false, 2)
	host.tasks[1]()()
	assertState(true, 2)
}

func TestViewStateRoundTripsThroughJSON(t *testing.T) {
	path := writeModel(t, "a.glb", defaultTargetNames, "a", "b", "a")
	source := newFixture(t, path, "--camera-position=1,2,3", "--camera-orthographic", "--section", "--section-offset=0.25", "--animation-time=1")
	source.SelectNodes(source.GetPrimary(), 2)
	source.SetVisibility(Isolate, 1)
	source.SetMorphWeight(1, 1, 0.75)
	text, err := json.Marshal(source.CaptureViewState())
	assertNoError(t, err)
	var state ViewState
	assertNoError(t, json.Unmarshal(text, &state))

	target := newFixture(t, path)
	target.SetVisibility(Hide, 1)
	target.SetMorphWeight(0, 0, 1)
	assertNoError(t, target.RestoreViewState(state))
	expected, actual := source.GetPrimary(), target.GetPrimary()
	if actual.Selection != 2 || !slices.Equal(actual.Pose.Visible, expected.Pose.Visible) || !slices.Equal(actual.Pose.WorldMatrices, expected.Pose.WorldMatrices) ||
		!reflect.DeepEqual(actual.Pose.Weights, expected.Pose.Weights) || target.GetRenderSettings() != source.GetRenderSettings() {
		t.Errorf("restored %+v from %s", target.CaptureViewState(), text)
	}
	if camera := target.GetCamera(); !camera.Eye.ApproxEqualThreshold(source.GetCamera().Eye, 1e-9) || !camera.Orthographic {
		t.Errorf("camera %+v, expected %+v", camera, source.GetCamera())
	}
}

func TestRestoreViewStateRejectsOutOfRangeMorphWeight(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a"))
	f.SetMorphWeight(0, 0, 0.5)
	state := f.CaptureViewState()
	state.Weights[0].Weight = 2 * MaxMorphWeight
	if err := f.RestoreViewState(state); !config.IsUsageError(err) || f.GetPrimary().Pose.Weights[0][0] != 0.5 {
		t.Errorf("error %v and weights %v, expected a usage error and a first weight of 0.5", err, f.GetPrimary().Pose.Weights[0])
	}
}
