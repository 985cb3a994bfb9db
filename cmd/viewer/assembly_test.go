package main_test

import (
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

func assertSelectedNodes(t *testing.T, line string, expected ...int) {
	t.Helper()
	if actual := viewertest.ParseJSON[struct{ Nodes []int }](t, line).Nodes; !slices.Equal(actual, expected) {
		t.Errorf("selected nodes: actual %v, expected %v", actual, expected)
	}
}

func TestModifierClicksSelectSeveralNodesAndUndoRestoresThem(t *testing.T) {
	fixture := newParallelFixture(t)
	addAdjacentSquares(fixture)
	formatModifiedClick := func(modifier string, x float64) string {
		return strings.ReplaceAll(formatClickScript(x, 32), "left", modifier+"+left")
	}
	lines := fixture.RunScript(formatClickScript(48, 32)+formatModifiedClick("Shift", 16)+"print-selection\nkey Delete\npick 16 32\npick 48 32\nkey Ctrl+Z\n"+
		formatModifiedClick("Ctrl", 48)+"print-selection\nselect-matching T\nprint-selection\nselect\nscreenshot restored.png\nkey Ctrl+Y\npick 16 32",
		buildFrontViewArguments(fixture.writeModel())...)
	assertSelectedNodes(t, lines[0], 1, 0)
	assertEqual(t, "picks after Delete and after redo", lines[1]+lines[2]+lines[5], "nullnullnull")
	assertSelectedNodes(t, lines[3], 0)
	assertSelectedNodes(t, lines[4], 0, 1)
	assertImagesMatch(t, "image after undo", fixture.LoadImage("restored.png"), fixture.renderFrontView(), 0)
}

func TestXRayShowsAndPicksTheSelectionThroughOtherNodes(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"name": "inner", "mesh": %d, "scale": [0.5, 0.5, 0.5]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	occluder := fixture.AddMesh(fixture.newUnlitQuad(red))
	for layer := range 40 {
		fixture.AddNode(`{"name": "occluder", "mesh": %d, "translation": [0, 0, %g]}`, occluder, 0.01*float64(1+layer))
	}
	fixture.AddNode(`{"mesh": %d, "translation": [0, 0, -1], "scale": [1, 0.1, 1]}`, occluder)
	lines := fixture.RunScript("select inner\nscreenshot opaque.png\nkey T\nscreenshot xray.png\npick 32 32\npick 18 18", buildFrontViewArguments(fixture.writeModel())...)
	assertColorAbsent(t, fixture.LoadImage("opaque.png"), green)
	frame := fixture.LoadImage("xray.png")
	assertColorAbsent(t, frame, red)
	inner, outer := frame.GetCenterPixel(), sampleFrontView(frame, -0.45, 0.45)
	if int(inner.G)-int(inner.R) < 95 || outer.R < 100 || outer.R != inner.R {
		t.Errorf("color %v over the selection and %v beside it, expected the same translucent gray over green and over black", inner, outer)
	}
	assertEqual(t, "pick over the selection", viewertest.ParseJSON[viewertest.Hit](t, lines[0]).Node, "inner")
	assertEqual(t, "pick beside the selection", viewertest.ParseJSON[viewertest.Hit](t, lines[1]).Node, "occluder")
}

func TestExplodeAffectsRenderingPickingSectionAndFraming(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"name": "left", "mesh": %d, "translation": [-0.25, 0, 0], "scale": [0.5, 0.5, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(red)))
	fixture.AddNode(`{"name": "right", "mesh": %d, "translation": [0.25, 0, 0], "scale": [0.5, 0.5, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	frame := fixture.renderFrontView("--explode=1")
	assertColorRect(t, frame, red, -1, -0.25, -0.5, 0.25)
	assertColorRect(t, frame, green, 0.5, -0.25, 1, 0.25)
	lines := fixture.RunScript("pick 36 32\nset explode 1\npick 36 32\npick 60 32\nset section true\nset section-offset 0.75\npick 54 32\npick 58 32\n"+
		"select right\nkey F\nsettle\nprint-camera", buildFrontViewArguments(fixture.writeModel())...)
	for index, expected := range []string{"right", "", "right", "right", ""} {
		assertEqual(t, "picked node", viewertest.ParseJSON[viewertest.Hit](t, lines[index]).Node, expected)
	}
	assertVectorNear(t, "target after framing", viewertest.ParseJSON[viewertest.Camera](t, lines[5]).Target, vec3{0.75, 0, 0}, 1e-6)

	lines = fixture.RunScript("print-camera\nset explode 1\nprint-camera\nset explode 0\nprint-camera", fixture.writeModel())
	if assembled, exploded := viewertest.ParseJSON[viewertest.Camera](t, lines[0]), viewertest.ParseJSON[viewertest.Camera](t, lines[1]); exploded.Height < 1.3*assembled.Height {
		t.Errorf("view height %g when exploded, expected well above %g", exploded.Height, assembled.Height)
	}
	assertEqual(t, "camera when assembled again", lines[2], lines[0])
}
