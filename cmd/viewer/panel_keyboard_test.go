//go:build linux && amd64

package main_test

import (
	"fmt"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

// newHierarchyFixture returns a fixture with the nodes body, arm, hand and leg. arm and leg are children of body, and
// hand is a child of arm.
func newHierarchyFixture(t *testing.T) *renderFixture {
	fixture := newParallelFixture(t)
	mesh := fixture.AddMesh(fixture.newUnlitQuad(red))
	hand := fixture.AddNode(`{"name": "hand", "mesh": %d}`, mesh)
	arm, leg := fixture.AddNode(`{"name": "arm", "children": [%d]}`, hand), fixture.AddNode(`{"name": "leg", "mesh": %d}`, mesh)
	fixture.AddNode(`{"name": "body", "children": [%d, %d]}`, arm, leg)
	return fixture
}

func formatKeyScript(keys string) string {
	return "key " + strings.ReplaceAll(keys, " ", "\nkey ") + "\n"
}

func TestArrowKeysNavigateTreeUntilEscape(t *testing.T) {
	fixture, script := newHierarchyFixture(t), "print-camera\n"
	steps := []struct{ keys, expected string }{
		{"Alt+1 Down", `"name":"body"`}, {"Right Right", `"name":"hand"`}, {"Left Left Down", `"name":"leg"`},
		{"Shift+Up Shift+Up", `"nodes":[3,1,2]`}, {"Up Up", `"nodes":[3]`}, {"Escape Down", `"name":"body"`},
	}
	for _, step := range steps {
		script += formatKeyScript(step.keys) + "settle\nprint-selection\nprint-camera\n"
	}
	lines := fixture.RunScript(script, "--panels", "--resolution=640,400", "--camera-position=0,0,9", fixture.writeModel())
	for i, step := range steps {
		assertContainsAll(t, lines[1+2*i], step.expected)
		assertEqual(t, "camera has moved after "+step.keys, lines[2+2*i] != lines[0], i == len(steps)-1)
	}
}

func TestKeyboardOperatesInspectorControls(t *testing.T) {
	fixture := newHierarchyFixture(t)
	// The Camera page's focus order is: nine buttons, the view name field, Save, the saved view's row, that row's delete
	// button, and the field of view slider.
	lines := fixture.RunScript(formatKeyScript("Alt+5"+strings.Repeat(" Tab", 10)+" Enter Down Down Down Shift+Right Right Down Space Down Enter Down Enter")+"print-views\ncopy-view",
		"--panels", "--resolution=640,400", fixture.writeModel())
	assertEqual(t, "views", lines[0], `["View 1"]`)
	assertContainsAll(t, lines[1], "--camera-view-angle=43.0", "--camera-orthographic", "--up=+X")
}

func TestInspectorEdgeDragResizesView(t *testing.T) {
	fixture := newHierarchyFixture(t)
	lines := fixture.RunScript("move 910 400\npress left\nmove 810 400\nrelease left\ncopy-view\nset inspector-width 2000\nadvance 0\ncopy-view", "--panels", "--resolution=1280,720", fixture.writeModel())
	assertContainsAll(t, lines[0], "--resolution=808,720")
	assertContainsAll(t, lines[1], "--resolution=320,720")
}

func TestTreeSplitterDragChangesRowCount(t *testing.T) {
	fixture := newHierarchyFixture(t)
	for i := range 100 {
		fixture.AddNode(`{"name": "part %d"}`, i)
	}
	clickRow := formatClickScript(1100, float64(getTreeRowPosition(22).Y)) + "print-selection\n"
	lines := fixture.RunScript("move 1100 516\npress left\nmove 1100 690\nrelease left\n"+clickRow+"select\nset tree-height 0.7\n"+clickRow, "--panels", "--resolution=1280,720", fixture.writeModel())
	assertContainsAll(t, lines[0], `"name":"part 21"`)
	assertEqual(t, "selection after a click below the tree", lines[1], "null")
}

func TestEnterInSearchSelectsResults(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t))
	search := func(keys string) {
		driver.RunXdotool("key ctrl+f")
		driver.WaitUntilIdle()
		driver.RunXdotool("key ctrl+a %s", keys)
	}
	search("g 5 Return")
	driver.waitForSelection("middle g5 ##x")
	search("x shift+Return")
	driver.WaitUntil("both results are selected", func() bool { return strings.Contains(driver.Query("print-selection"), `"nodes":[1,0]`) })
}

func TestArrowKeysNavigateFileBrowser(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	fixture.WriteFile("a/first.glb", fixture.EncodeGLB())
	fixture.WriteFile("a/second.glb", fixture.EncodeGLB())
	driver := openPanelDriver(fixture)
	driver.RunXdotool("key ctrl+o")
	driver.WaitUntil("the browser covers the model", func() bool { return driver.CaptureScreen().NRGBAAt(640, 400) != green })
	for _, key := range []string{"Down", "Right", "Down", "Return"} {
		driver.WaitUntilIdle()
		driver.RunXdotool("key %s", key)
	}
	driver.WaitUntil("the second file is open", func() bool { return strings.Contains(driver.Query("print-stats"), "a/second.glb") })
}

func TestFrameCommandsSetPlaybackTime(t *testing.T) {
	fixture := newHierarchyFixture(t)
	fixture.AddAnimation("/nodes/0/translation", "STEP", []float32{0, 0.04, 1}, fixture.AddFloats("VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0))
	steps := []struct {
		command  string
		expected float64
	}{{"play\nkey .\nadvance 1", 0.04}, {"seek-frame 10\nkey ,", 0.36}, {"seek-frame 0\nprevious-frame", 1}, {"seek 0\nset animation-frame-rate 2\nnext-frame", 0.5}}
	script := ""
	for _, step := range steps {
		script += fmt.Sprint(step.command, "\nprint-view-state\n")
	}
	for i, line := range fixture.RunScript(script, fixture.writeModel()) {
		assertFloatNear(t, "time after "+steps[i].command, viewertest.ParseJSON[struct {
			Time float64 `json:"time"`
		}](t, line).Time, steps[i].expected)
	}
	result := fixture.RunWithInput("seek-frame 26", "--headless", "--script=-", fixture.writeModel())
	assertEqual(t, "exit code", result.ExitCode, 2)
	assertContainsAll(t, result.Stderr, "from 0 to 25")
}
