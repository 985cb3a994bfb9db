package main_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSavedViewRestoresViewStateInNewProcess(t *testing.T) {
	fixture := newWasherFixture(t)
	fixture.AddNode(`{"mesh": %d, "translation": [0, 0, -1]}`, fixture.AddMesh(fixture.NewCube()))
	path, otherPath := fixture.WriteFile("models/a.glb", fixture.EncodeGLB()), fixture.WriteFile("models/b.glb", fixture.EncodeGLB())
	linkPath := fixture.GetPath("link.glb")
	requireNoError(t, os.Symlink(path, linkPath))
	lines := fixture.RunScript("save-view open lid\nsave-view other\nsave-view third\nmeasure radius 0.5 0.21 0.3\nset explode 0.5\nhide 2\nselect-nodes 1,0\nset x-ray true\n"+
		"set section true\nset section-position 60cm\nlook-from front\nsettle\nsave-view open lid\ndelete-view other\nprint-view-state\nscreenshot saved.png",
		"--resolution=300,200", path)
	assertDirectoryEntries(fixture, "models", "a.glb", "b.glb")

	restored := fixture.RunScript("print-views\nrestore-view open lid\nprint-view-state", linkPath)
	assertEqual(t, "views", restored[0], `["open lid","third"]`)
	assertEqual(t, "restored state", restored[1], lines[0])
	assertImagesMatch(t, "image of --saved-view", fixture.RenderImage("--saved-view=open lid", "--resolution=300,200", path), fixture.LoadImage("saved.png"), 0)
	assertEqual(t, "views of another model", fixture.RunScript("print-views", otherPath)[0], "[]")
	fixture.ExpectFailure(1, []string{"a.glb", `no saved view "lid"`, "open lid"}, "--saved-view=lid", "--output=missing.png", path)
}

func TestSaveViewPreservesUnreadableViewsFile(t *testing.T) {
	fixture := newWasherFixture(t)
	modelPath := fixture.writeModel()
	fixture.RunScript("save-view first", modelPath)
	var viewsPath string
	requireNoError(t, filepath.WalkDir(fixture.HomeDirectory, func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(filepath.Dir(path)) == "views" && filepath.Ext(path) == ".json" {
			viewsPath = path
		}
		return err
	}))
	requireNoError(t, os.WriteFile(viewsPath, []byte(`{"version": 2}`), 0o600))
	result := fixture.RunWithInput("save-view second", "--headless", "--script=-", modelPath)
	assertEqual(t, "exit code with a newer file", result.ExitCode, 1)
	assertContainsAll(t, result.Stderr, "newer viewer")

	requireNoError(t, os.WriteFile(viewsPath, []byte("{"), 0o600))
	assertEqual(t, "views after a corrupt file", fixture.RunScript("save-view second\nprint-views", modelPath)[0], `["second"]`)
	backup, err := os.ReadFile(viewsPath + ".damaged-001")
	requireNoError(t, err)
	assertEqual(t, "backup", string(backup), "{")
}
