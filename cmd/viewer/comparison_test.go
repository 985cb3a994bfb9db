package main_test

import (
	"image"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

// writeComparisonPair writes a model of two adjacent squares, and a copy that adds a blue square of side 0.5 in front of the
// right square. It returns both paths.
func writeComparisonPair(fixture *renderFixture) (originalPath, modifiedPath string) {
	addAdjacentSquares(fixture)
	originalPath = fixture.WriteFile("before.glb", fixture.EncodeGLB())
	fixture.AddNode(`{"name": "patch", "mesh": %d, "translation": [0.5, 0, 1], "scale": [0.5, 0.5, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(blue)))
	return originalPath, fixture.WriteFile("after.glb", fixture.EncodeGLB())
}

func TestDifferenceModeHighlightsOnlyChangedPixels(t *testing.T) {
	fixture := newParallelFixture(t)
	originalPath, modifiedPath := writeComparisonPair(fixture)
	identicalFrame := fixture.RenderImage(buildFrontViewArguments("--compare", "--compare-mode=difference", originalPath, originalPath)...)
	modifiedFrame := fixture.RenderImage(buildFrontViewArguments("--compare", "--compare-mode=difference", originalPath, modifiedPath)...)
	highlightedCount, _ := identicalFrame.FindPixels(func(x, y int) bool {
		pixel := identicalFrame.NRGBAAt(x, y)
		return max(pixel.R, pixel.G, pixel.B)-min(pixel.R, pixel.G, pixel.B) > 24
	})
	assertEqual(t, "highlighted pixel count for identical files", highlightedCount, 0)
	_, bounds := modifiedFrame.FindPixels(func(x, y int) bool {
		return viewertest.GetColorDistance(modifiedFrame.NRGBAAt(x, y), identicalFrame.NRGBAAt(x, y)) > 24
	})
	assertEqual(t, "highlighted bounds for the modified copy", bounds, image.Rect(40, 24, 56, 40))
}

func TestSideBySideAndWipeShowEachFile(t *testing.T) {
	fixture := newParallelFixture(t)
	originalPath, modifiedPath := writeComparisonPair(fixture)
	frame := fixture.RenderImage(buildFrontViewArguments("--compare", "--resolution=128,64", originalPath, modifiedPath)...)
	_, bounds := frame.FindColor(blue, 3)
	assertEqual(t, "blue square bounds in the right view", bounds, image.Rect(64+40, 24, 64+56, 40))
	_, bounds = frame.Crop(image.Rect(0, 0, 62, 64)).FindColor(red, 3)
	assertEqual(t, "red square bounds in the left view", bounds, image.Rect(0, 16, 32, 48))

	assertColorRect(t, fixture.RenderImage(buildFrontViewArguments("--compare", "--compare-mode=wipe", "--wipe-position=0.25", originalPath, modifiedPath)...),
		blue, 0.25, -0.25, 0.75, 0.25)
	assertColorAbsent(t, fixture.RenderImage(buildFrontViewArguments("--compare", "--compare-mode=wipe", "--wipe-position=0.95", originalPath, modifiedPath)...),
		blue)
}

func TestPickAndDollyUseModelOfViewUnderCursor(t *testing.T) {
	fixture := newParallelFixture(t)
	originalPath, modifiedPath := writeComparisonPair(fixture)
	lines := fixture.RunScript("pick 52 28\npick 116 28\nmove 116 28\nwheel 3\nsettle\npick 116 28\n"+
		"key Enter\nsettle\n"+formatClickScript(80, 32)+
		"print-selection\nhide\npick 80 32\nset compare false\npick 116 32\ncompare "+modifiedPath+"\npick 116 28",
		buildFrontViewArguments("--compare", "--resolution=128,64", originalPath, modifiedPath)...)
	leftHit, rightHit := viewertest.ParseJSON[viewertest.Hit](t, lines[0]), viewertest.ParseJSON[viewertest.Hit](t, lines[1])
	assertVectorNear(t, "hit point in the first model", leftHit.Point, vec3{0.625, 0.125, 0}, 1e-6)
	assertVectorNear(t, "hit point in the second model", rightHit.Point, vec3{0.625, 0.125, 1}, 1e-6)
	assertVectorNear(t, "hit point under the cursor after a dolly", viewertest.ParseJSON[viewertest.Hit](t, lines[2]).Point, rightHit.Point, 1e-3)
	assertEqual(t, "node matched by name after a click in the second view", viewertest.ParseJSON[selectionReport](t, lines[3]).Name, "left")
	assertEqual(t, "picks on a node hidden in both views, and outside the remaining model", lines[4]+lines[5], "nullnull")
	assertEqual(t, "hit node after restarting the comparison", viewertest.ParseJSON[viewertest.Hit](t, lines[6]).Node, "patch")
}

func TestComparisonSharesFramingPlaybackTimeAndReport(t *testing.T) {
	fixture := newParallelFixture(t)
	addTranslationClip(fixture, "translate", fixture.AddMeshNode(fixture.newUnlitQuad(green)), "LINEAR", 0, 1)
	smallPath := fixture.WriteFile("small.glb", fixture.EncodeGLB())
	fixture.AddNode(`{"mesh": 0, "translation": [8, 0, 0]}`)
	widePath := fixture.WriteFile("wide.glb", fixture.EncodeGLB())
	assertVectorNear(t, "target", viewertest.ParseJSON[viewertest.Camera](t,
		fixture.RunScript("print-camera", "--compare", smallPath, widePath)[0]).Target, vec3{4, 0, 0}, 1)

	fixture.RunScript("play\nadvance 0.5\nscreenshot played.png", buildFrontViewArguments("--compare", "--resolution=128,64", smallPath, widePath)...)
	_, bounds := fixture.LoadImage("played.png").FindColor(green, 3)
	assertEqual(t, "bounds of both squares, translated by 0.25", bounds, image.Rect(24, 16, 64+56, 48))

	assertContainsAll(t, fixture.ExpectSuccess("--compare", "--info", smallPath, widePath).Stdout,
		"small.glb", "wide.glb", "triangles               2            4   +100.0%")
	fixture.ExpectFailure(2, []string{"two files"}, "--compare", smallPath)
	fixture.ExpectFailure(1, []string{"absent.glb"}, "--compare", "--output=x.png", smallPath, "absent.glb")
}
