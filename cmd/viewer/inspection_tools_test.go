package main_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

type measurementReport struct {
	Points                  []vec3
	Distance, Metres, Angle float64
	Delta                   vec3
}

type selectionReport struct {
	Node    int
	Name    string
	Visible bool
}

func formatClickScript(x, y float64) string {
	return fmt.Sprintf("move %g %g\npress left\nrelease left\nadvance 1\n", x, y)
}

// addAdjacentSquares adds a red unit square named "left" and a green unit square named "right". They share an edge at X = 0.
func addAdjacentSquares(fixture *renderFixture) {
	fixture.AddNode(`{"name": "left", "mesh": %d, "translation": [-0.5, 0, 0]}`, fixture.AddMesh(fixture.newUnlitQuad(red)))
	fixture.AddNode(`{"name": "right", "mesh": %d, "translation": [0.5, 0, 0]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
}

func TestMeasureToolOnUnitCubeDiagonal(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	// Viewed from (0, 1, 1), the image's right axis is X and its up axis is (Y - Z) / √2. One unit is 150 pixels.
	viewFlags := slices.Concat(frontViewFlags, []string{"--camera-position=" + formatVector(vec3{0, 1, 1}.Normalize().Mul(10)), "--resolution=300,300"})
	formatClickNear := func(point vec3, dx, dy float64) string {
		return formatClickScript(150+150*point[0]+dx, 150-150*(point[1]-point[2])/math.Sqrt2+dy)
	}
	firstVertex, secondVertex, thirdVertex := vec3{-0.5, -0.5, 0.5}, vec3{0.5, 0.5, -0.5}, vec3{0.5, 0.5, 0.5}
	lines := fixture.RunScript("key M\n"+formatClickNear(firstVertex, 3, -2)+formatClickNear(secondVertex, 3, -3)+
		"print-measure\n"+formatClickNear(thirdVertex, -2, 4)+"print-measure\nprint-selection\n"+
		formatClickNear(vec3{0.1, 0, 0.5}, 0, 0)+formatClickScript(5, 5)+
		"print-measure\nkey Escape\nprint-measure", append(viewFlags, "--units=cm", fixture.writeModel())...)

	diagonal := viewertest.ParseJSON[measurementReport](t, lines[0])
	assertFloatNear(t, "distance between vertices snapped from inside and outside the silhouette", diagonal.Distance, math.Sqrt(3))
	assertFloatNear(t, "distance in metres", diagonal.Metres, math.Sqrt(3)/100)
	assertVectorNear(t, "delta", diagonal.Delta, vec3{1, 1, -1}, 1e-6)
	assertFloatNear(t, "angle between the diagonal and an edge",
		viewertest.ParseJSON[measurementReport](t, lines[1]).Angle, math.Acos(1/math.Sqrt(3))*180/math.Pi)
	assertEqual(t, "selection", lines[2], "null")
	points := viewertest.ParseJSON[measurementReport](t, lines[3]).Points
	assertEqual(t, "point count after a fourth click and a miss", len(points), 1)
	assertVectorNear(t, "point outside the snap radius", points[0], vec3{0.1, 0, 0.5}, 1e-6)
	assertContainsAll(t, lines[4], `{"points":[],`)
	assertEqual(t, "complete measurements after Escape", len(viewertest.ParseJSON[measurementList](t, lines[4]).Measurements), 1)
}

func TestScriptMeasurementIsDrawnInOutputImage(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(blue))
	script := fixture.WriteFile("measure.txt", []byte("measure-point -0.75 0.75 0\nmeasure-point 0.75 0.75 0\n"))
	measuredFrame, referenceFrame := fixture.renderFrontView("--script="+script), fixture.renderFrontView()
	isChanged := func(x, y int) bool { return measuredFrame.NRGBAAt(x, y) != referenceFrame.NRGBAAt(x, y) }
	count, bounds := measuredFrame.FindPixels(func(x, y int) bool { return y < 12 && isChanged(x, y) })
	if line := image.Rect(8, 7, 56, 9); count < 48 || !line.In(bounds.Inset(-1)) || !bounds.In(line.Inset(-8)) {
		t.Errorf("the measurement changes %d pixels in %v, expected a line along %v", count, bounds, line)
	}
	textPixelCount, textBounds := measuredFrame.FindPixels(func(x, y int) bool {
		return y >= 18 && viewertest.GetColorDistance(measuredFrame.NRGBAAt(x, y), white) < 80
	})
	if textPixelCount < 20 || textBounds.Dx() < 25 {
		t.Errorf("the label has %d text pixels in %v; see %s", textPixelCount, textBounds, measuredFrame.SaveArtifact(t, "label"))
	}
}

func TestSectionPlaneClipsRenderingAndPicking(t *testing.T) {
	fixture := newParallelFixture(t)
	addAdjacentSquares(fixture)
	lines := fixture.RunScript("key C\nset section-offset -0.5\nscreenshot clipped.png\npick 8 32\npick 24 32\nset section-normal -X\nscreenshot flipped.png",
		buildFrontViewArguments(fixture.writeModel())...)
	findCoveredBounds := func(frame renderedImage) image.Rectangle {
		_, bounds := frame.FindPixels(func(x, y int) bool { return frame.NRGBAAt(x, y) != black })
		return bounds
	}
	assertEqual(t, "visible bounds", findCoveredBounds(fixture.LoadImage("clipped.png")), image.Rect(0, 16, 16, 48))
	assertColor(t, "color away from the section plane", sampleFrontView(fixture.LoadImage("clipped.png"), -0.8, 0), red, 0)
	assertColorAbsent(t, fixture.LoadImage("clipped.png"), green)
	assertEqual(t, "pick on the visible side", viewertest.ParseJSON[viewertest.Hit](t, lines[0]).Node, "left")
	assertEqual(t, "pick on the clipped side", lines[1], "null")
	assertEqual(t, "visible bounds with the normal flipped", findCoveredBounds(fixture.LoadImage("flipped.png")), image.Rect(48, 16, 64, 48))
}

func TestSelectHideAndIsolateNodes(t *testing.T) {
	fixture := newParallelFixture(t)
	addAdjacentSquares(fixture)
	lines := fixture.RunScript(formatClickScript(48, 32)+
		"print-selection\nkey Delete\nprint-selection\npick 48 32\nkey Escape\nprint-selection\nscreenshot hidden.png\n"+
		"isolate right\nscreenshot isolated.png\nshow 0\nscreenshot shown.png\nhide left\nhide 1\nkey Home\nscreenshot all.png\n"+
		"select left\nkey F\nsettle\nprint-camera", buildFrontViewArguments(fixture.writeModel())...)
	assertEqual(t, "selection after a click", viewertest.ParseJSON[selectionReport](t, lines[0]), selectionReport{1, "right", true})
	assertEqual(t, "selection after Delete", viewertest.ParseJSON[selectionReport](t, lines[1]), selectionReport{1, "right", false})
	assertEqual(t, "pick on a hidden node, and selection after Escape", lines[2]+lines[3], "nullnull")
	assertColorAbsent(t, fixture.LoadImage("hidden.png"), green)
	assertColorRect(t, fixture.LoadImage("hidden.png"), red, -1, -0.5, 0, 0.5)
	assertColorAbsent(t, fixture.LoadImage("isolated.png"), red)
	assertColorRect(t, fixture.LoadImage("isolated.png"), green, 0, -0.5, 1, 0.5)
	assertImagesMatch(t, "image after show", fixture.LoadImage("shown.png"), fixture.renderFrontView(), 0)
	assertImagesMatch(t, "image after Home", fixture.LoadImage("all.png"), fixture.renderFrontView(), 0)
	assertVectorNear(t, "target after framing the selection", viewertest.ParseJSON[viewertest.Camera](t, lines[4]).Target, vec3{-0.5, 0, 0}, 1e-6)

	for line, substring := range map[string]string{
		"hide": "nothing is selected", "select 2": `no node "2"`, "morph left 0 1": "morph target",
		"morph left 0 x": "not a number", "set compare true": "one file",
	} {
		result := fixture.RunWithInput(line, "--headless", "--script=-", fixture.writeModel())
		assertEqual(t, "exit code of "+line, result.ExitCode, 2)
		assertContainsAll(t, result.Stderr, "line 1", substring)
	}
}

func TestMorphWeightPersistsAcrossReload(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"name": "the face", "mesh": %d}`, fixture.AddMesh(fixture.newUnlitQuad(green).
		With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, fixture.addQuadAttribute(1, 0, 0)))))
	fixture.RunScript("morph \"the face\" 0 0.25\nreload\nscreenshot moved.png", buildFrontViewArguments(fixture.writeModel())...)
	assertColorRect(t, fixture.LoadImage("moved.png"), green, -0.25, -0.5, 0.75, 0.5)
}

func TestDiagnosticSelectsReferencingNodeAndFailsStrictMode(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewQuad())
	validPath := fixture.WriteFile("clean.glb", fixture.EncodeGLB())
	fixture.AddNode(`{"name": "degenerate", "mesh": %d}`, fixture.AddMesh(fixture.NewPrimitive(0, 0, 0, 1, 0, 0, 2, 0, 0)))
	report := viewertest.ParseJSON[struct{ Findings []struct{ Where string } }](t, fixture.ExpectSuccess("--info", "--json", fixture.writeModel()).Stdout)
	lines := fixture.RunScript("select-culprit "+report.Findings[0].Where+"\nprint-selection", fixture.writeModel())
	assertEqual(t, "selected node", viewertest.ParseJSON[selectionReport](t, lines[0]).Name, "degenerate")

	for _, mode := range []string{"--info", "--output=strict.png", "--headless --script=-", "--bench=1"} {
		flags := append(strings.Fields(mode), "--strict", "--resolution=16,16")
		fixture.ExpectSuccess(append(flags, validPath)...)
		result := fixture.Run(append(flags, fixture.writeModel())...)
		assertEqual(t, "exit code of "+mode, result.ExitCode, 1)
		assertContainsAll(t, result.Stderr, "model.glb", "--strict", "without area")
	}
}

func TestInfoDescribesSelectedScene(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.Add("scenes", `{"nodes": [%d]}`, fixture.AddMeshNode(fixture.NewQuad()))
	fixture.Add("scenes", `{"name": "box", "nodes": [%d]}`, fixture.AddMeshNode(fixture.NewCube()))
	assertEqual(t, "triangles", viewertest.ParseJSON[infoReport](t,
		fixture.ExpectSuccess("--info", "--json", "--scene=box", fixture.writeModel()).Stdout).Triangles, 12)
	fixture.ExpectFailure(1, []string{"model.glb", "scene", "crate"}, "--info", "--scene=crate", fixture.writeModel())
}
