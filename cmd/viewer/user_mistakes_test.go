package main_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

func TestCommandsExpandHomeDirectory(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	fixture.writeModel()
	fixture.RunScript("open ~/model.glb\nscreenshot ~/images/a.png\nexport ~/images/b.png", "--resolution=16,16")
	assertDirectoryEntries(fixture, "images", "a.png", "b.png")
}

func TestMisplacedArgumentsAreExplained(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.ExpectFailure(2, []string{"--grid=false"}, "--grid", "false", "--output=a.png")
	fixture.ExpectFailure(2, []string{"images/ is a directory"}, "--output=images/")
}

func TestReloadMarksMeasurementsOfChangedNodes(t *testing.T) {
	fixture := newParallelFixture(t)
	writeCubes := func(parameter float64) string {
		fixture.Builder = gltftest.New()
		cube := fixture.AddMesh(fixture.NewCube())
		fixture.AddNode(`{"name": "unchanged", "mesh": %d}`, cube)
		fixture.AddNode(`{"name": "scaled", "mesh": %d, "translation": [5, 0, 0], "scale": [%g, 1, 1]}`, cube, parameter)
		morphedMesh := fixture.AddMesh(fixture.NewQuad().With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, fixture.addQuadAttribute(0, 0, 0.1))))
		fixture.AddNode(`{"name": "morphed", "mesh": %d, "translation": [10, 0, 0], "weights": [%g]}`, morphedMesh, parameter)
		return fixture.writeModel()
	}
	session := startScriptSession(fixture, writeCubes(1))
	session.queryLine("measure point 0 0 1\nmeasure point 5 0 1\nmeasure point 10 0 1\nprint-measure")
	writeCubes(2)
	type report struct {
		Measurements [3]struct {
			IsOutdated bool `json:"outdated"`
		} `json:"measurements"`
	}
	measurements := viewertest.ParseJSON[report](t, session.queryLine("reload\nprint-measure")).Measurements
	assertEqual(t, "outdated flags", [3]bool{measurements[0].IsOutdated, measurements[1].IsOutdated, measurements[2].IsOutdated}, [3]bool{false, true, true})
}

func TestExportPanelWorksByKeyboard(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.NewQuad())
	driver := openPanelDriver(fixture)
	driver.Execute("key Ctrl+E\nkey Tab\nkey Tab\nkey Enter") // selects the second format
	driver.WaitUntilIdle()
	driver.sendClicks(exportWidthField.Sub(image.Pt(0, 30))) // opens the list of sizes, in which Enter must not export
	driver.Execute("key Down\nkey Enter")
	driver.WaitUntilIdle()
	driver.sendClicks(exportWidthField)
	driver.RunXdotool("type 90")
	driver.RunXdotool("key Tab") // edits the height
	driver.WaitUntilIdle()
	driver.RunXdotool("type 60")
	driver.RunXdotool("key Return")
	driver.WaitUntil("the file is saved", func() bool { return strings.Contains(driver.GetStderr(), "saved model-001.jpg") })
	assertEqual(t, "size", fixture.decodeExport("model-001.jpg").frames[0].Rect.Max, image.Pt(90, 60))
}
