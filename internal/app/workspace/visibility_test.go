package workspace

import (
	"os"
	"slices"
	"testing"

	"orbitviewer/internal/config"
)

func joinVisibleNodeNames(d *Document) (names string) {
	for node, isVisible := range d.Pose.Visible {
		if isVisible {
			names += d.Model.Nodes[node].Name
		}
	}
	return names
}

func TestUndoAndRedoRestoreVisibility(t *testing.T) {
	path := writeModel(t, "a.glb", defaultTargetNames, "a", "b", "c", "d")
	f := newFixture(t, path)
	for index, step := range []struct {
		run      func()
		expected string
	}{
		{func() { f.SetVisibility(Hide, 0, 1) }, "cd"},
		{func() { f.SetVisibility(Hide, 1) }, "cd"}, // adds no undo step
		{func() { f.SetVisibility(Isolate, 1, 2) }, "bc"},
		{func() { f.SetVisibility(Show, 3) }, "bcd"},
		{f.ShowAllNodes, "abcd"},
		{f.UndoVisibility, "bcd"},
		{f.UndoVisibility, "bc"},
		{func() {
			assertNoError(t, os.Rename(writeModel(t, "b.glb", defaultTargetNames, "d", "c", "b", "a"), path))
			f.ReloadChangedFiles()
		}, "cb"},
		{f.RedoVisibility, "dcb"},
		{f.UndoVisibility, "cb"},
		{f.UndoVisibility, "dc"},
		{f.UndoVisibility, "dcba"},
		{f.UndoVisibility, "dcba"},
		{func() { f.SetVisibility(Hide, 0) }, "cba"},
		{f.RedoVisibility, "cba"},
	} {
		if step.run(); joinVisibleNodeNames(f.GetPrimary()) != step.expected {
			t.Fatalf("step %d: visible nodes %q, expected %q", index, joinVisibleNodeNames(f.GetPrimary()), step.expected)
		}
	}
}

func TestRestoreViewStateRejectsUnknownVisibilityAction(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "a", "b"))
	f.SetVisibility(Hide, 0)
	state := f.CaptureViewState()
	state.Visibility[0].Action = "hidden"
	if err := f.RestoreViewState(state); !config.IsUsageError(err) || joinVisibleNodeNames(f.GetPrimary()) != "b" {
		t.Errorf("error %v and visible nodes %q, expected a usage error and b", err, joinVisibleNodeNames(f.GetPrimary()))
	}
}

func TestSelectionOfSeveralNodesAppliesToBothDocuments(t *testing.T) {
	f := newFixture(t, writeModel(t, "a.glb", defaultTargetNames, "Bolt 1", "nut", "bolt 2"), writeModel(t, "b.glb", defaultTargetNames, "bolt 2", "nut"), "--compare")
	primary, secondary := f.GetPrimary(), f.GetSecondary()
	f.SelectNodes(primary, primary.SearchNodes("BOLT")...)
	f.AddToSelection(primary, 1)
	f.ToggleSelection(primary, 0)
	if actual := primary.SelectedNodes.ListNodes(); !slices.Equal(actual, []int{2, 1}) || !slices.Equal(secondary.SelectedNodes.ListNodes(), []int{0, 1}) || primary.Selection != 1 {
		t.Errorf("selections %v and %v, expected [2 1] and [0 1]", actual, secondary.SelectedNodes.ListNodes())
	}
}
