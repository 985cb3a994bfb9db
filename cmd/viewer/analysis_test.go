package main_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/testutil/viewertest"
)

type analysisReport struct {
	Area, Volume  float64
	Watertight    bool
	ShellCount    int `json:"shell_count"`
	OpenEdgeCount int `json:"open_edge_count"`
}

type analyzedInfo struct {
	Analysis  analysisReport
	Deviation struct{ Max, Mean float64 }
	Findings  []struct{ Kind string }
}

func getMapColor(position float64) color.NRGBA {
	return overlay.SampleRamp(settings.ListColorMap(), position)
}

// writeTetrahedron writes an ASCII STL of a tetrahedron with three axis-aligned edges of length 6, and returns its
// path. In the last face only, the vertex (0, 0, 6) is offset by gap along X.
func (f *renderFixture) writeTetrahedron(gap float64) string {
	text := "solid\n"
	for _, face := range [][3]string{{"0 0 0", "0 6 0", "6 0 0"}, {"0 0 0", "6 0 0", "0 0 6"}, {"0 0 0", "0 0 6", "0 6 0"}, {"6 0 0", "0 6 0", fmt.Sprint(gap, " 0 6")}} {
		text += "facet normal 0 0 0\nouter loop\nvertex " + strings.Join(face[:], "\nvertex ") + "\nendloop\nendfacet\n"
	}
	return f.WriteFile("part.stl", []byte(text+"endsolid\n"))
}

func TestAnalysisWeldsGapsAndReportsOpenPrintMeshes(t *testing.T) {
	fixture := newParallelFixture(t)
	analyze := func(arguments ...string) analyzedInfo {
		return viewertest.ParseJSON[analyzedInfo](t, fixture.ExpectSuccess(append(arguments, "--info", "--json", "--analyze")...).Stdout)
	}
	closed := analyze(fixture.writeTetrahedron(1e-5))
	assertFloatNear(t, "area", closed.Analysis.Area, 54+18*math.Sqrt(3))
	assertFloatNear(t, "volume", closed.Analysis.Volume, 36)
	assertEqual(t, "watertightness, shell count and findings", fmt.Sprint(closed.Analysis.Watertight, closed.Analysis.ShellCount, closed.Findings), "true 1 []")

	path := fixture.writeTetrahedron(0.05)
	open := analyze(path)
	assertEqual(t, "watertightness, open edge count and findings", fmt.Sprint(open.Analysis.Watertight, open.Analysis.OpenEdgeCount, open.Findings), "false 4 [{open mesh}]")
	assertEqual(t, "watertightness with a tolerance above the gap", analyze(path, "--weld-tolerance=0.01cm").Analysis.Watertight, true)
	assertEqual(t, "print-analysis", viewertest.ParseJSON[analysisReport](t, fixture.RunScript("print-analysis", path)[0]), open.Analysis)
	assertContainsAll(t, fixture.ExpectSuccess("--info", "--analyze", path).Stdout, "watertight   no", "4 open, 0 non-manifold, 0 flipped", "about 36", "mm³")
	for _, mode := range []string{"--info", "--output=strict.png"} {
		fixture.ExpectSuccess(mode, "--strict", "--resolution=16,16", path)
		result := fixture.Run(mode, "--strict", "--analyze", "--resolution=16,16", path)
		assertEqual(t, "exit code of "+mode, result.ExitCode, 1)
		assertContainsAll(t, result.Stderr, "part.stl", "not watertight")
	}
	fixture.ExpectFailure(2, []string{"weld-tolerance"}, "--weld-tolerance=-1", "--info", path)
}

func TestEdgesAreDrawnOnMergedAndSeparateMeshes(t *testing.T) {
	for _, offscreenMeshCount := range []int{0, 300} { // 300 meshes are enough to trigger mesh merging
		fixture := newSerialFixture(t)
		for range offscreenMeshCount {
			fixture.AddNode(`{"mesh": %d, "translation": [3, 0, 0]}`, fixture.AddMesh(fixture.NewCube()))
		}
		fixture.AddNode(`{"mesh": %d, "translation": [0.015, 0.015, 0]}`, fixture.AddMesh(fixture.NewCube()))
		fixture.AddNode(`{"mesh": %d, "translation": [0.01, 0.01, -2], "scale": [0.5, 0.5, 1]}`, fixture.AddMesh(fixture.NewQuad()))
		fixture.RunScript("set feature-edges true\nscreenshot creases.png\nset crease-angle 90\nscreenshot none.png\nset analyze true\nscreenshot defects.png\n"+
			"set analyze false\nset normal-lines true\nscreenshot normals.png", buildFrontViewArguments("--anti-aliasing=false", fixture.writeModel())...)
		findBounds := func(name string) image.Rectangle {
			frame := fixture.LoadImage(name)
			_, bounds := frame.FindPixels(func(x, y int) bool { return frame.NRGBAAt(x, y) != black })
			return bounds
		}
		assertEqual(t, "bounds of the cube's creases", findBounds("creases.png"), image.Rect(16, 15, 49, 48))
		assertEqual(t, "bounds with crease-angle 90", findBounds("none.png"), image.Rectangle{})
		assertEqual(t, "bounds of the open edges behind the cube", findBounds("defects.png"), image.Rect(24, 23, 41, 40))
		assertEqual(t, "bounds of the normals", findBounds("normals.png"), image.Rect(13, 12, 52, 51)) // OpenGL does not rasterise the last pixel of a line
	}
}

func TestThicknessViewUsesColorMapAndPhysicalUnits(t *testing.T) {
	fixture := newParallelFixture(t)
	cube := fixture.AddMesh(fixture.NewCube())
	fixture.AddNode(`{"mesh": %d, "translation": [-0.5, 0, 0], "scale": [0.9, 1, 0.1]}`, cube)
	fixture.AddNode(`{"mesh": %d, "translation": [0.5, 0, 0], "scale": [0.9, 1, 0.3]}`, cube)
	flags := buildFrontViewArguments("--view=thickness", "--max-thickness=40cm", fixture.writeModel())
	lines := fixture.RunScript("print-field\nscreenshot small.png\nset resolution 400,400\nscreenshot legend.png\nset legend false\nscreenshot plain.png", flags...)
	assertContainsAll(t, lines[0], `"scale":[0.4,0]`, `"min":0.1`)
	assertColor(t, "thin wall", sampleFrontView(fixture.LoadImage("small.png"), -0.5, 0), getMapColor(0.75), 2)
	assertColor(t, "thick wall", sampleFrontView(fixture.LoadImage("small.png"), 0.5, 0), getMapColor(0.25), 2)
	if count, bounds := fixture.LoadImage("legend.png").FindColor(getMapColor(1), 3); count == 0 || !bounds.In(image.Rect(0, 300, 100, 400)) {
		t.Errorf("the red end of the legend covers %d pixels in %v, expected some at the bottom left", count, bounds)
	}
	assertColorAbsent(t, fixture.LoadImage("plain.png"), getMapColor(1))
}

func TestOverhangViewColorsByAngleAndBuildPlateContact(t *testing.T) {
	fixture := newParallelFixture(t)
	// With --up=-Z, a quad that faces the camera faces downwards. Quad 0 is on the build plate. Quad 1 is horizontal and
	// above the plate. Quads 2 and 3 have overhang angles of 45° and 60°.
	quad := fixture.AddMesh(fixture.NewQuad())
	for i, tilt := range []float64{0, 0, 45, 30} {
		sine, cosine := math.Sincos(tilt * math.Pi / 360)
		fixture.AddNode(`{"mesh": %d, "translation": [%g, 0, %d], "rotation": [0, %g, 0, %g], "scale": [0.4, 1, 1]}`, quad, 0.5*float64(i)-0.75, -min(i, 1), sine, cosine)
	}
	frame := fixture.RenderImage(buildFrontViewArguments("--view=overhang", "--up=-Z", "--camera-view-up=+Y", fixture.writeModel())...)
	assertHue := func(description string, x float64, expected color.NRGBA) {
		actual := sampleFrontView(frame, x, 0)
		scale := float64(max(expected.R, expected.B)) / float64(max(actual.R, actual.B)) // normalises the brightness, to compare only the hue
		assertColor(t, description, quantizeColor(vec3{float64(actual.R), float64(actual.G), float64(actual.B)}.Mul(scale/255)), expected, 3)
	}
	assertHue("face on the build plate", -0.75, getMapColor(0))
	assertHue("horizontal face above the build plate", -0.25, getMapColor(1))
	assertHue("slope at the threshold", 0.25, color.NRGBA{settings.BelowThresholdGray, settings.BelowThresholdGray, settings.BelowThresholdGray, 255})
	assertHue("slope of 60°", 0.75, getMapColor(60.0/90))
}

func TestDeviationIsReportedAndDrawnForBothFiles(t *testing.T) {
	fixture := newParallelFixture(t)
	originalPath, modifiedPath := writeComparisonPair(fixture)
	lines := strings.Split(fixture.ExpectSuccess("--compare", "--info", "--json", originalPath, modifiedPath).Stdout, "\n")
	assertFloatNear(t, "maximum from the original", viewertest.ParseJSON[analyzedInfo](t, lines[0]).Deviation.Max, 0)
	assertFloatNear(t, "maximum from the modified copy", viewertest.ParseJSON[analyzedInfo](t, lines[1]).Deviation.Max, 1)
	assertFloatNear(t, "mean from the modified copy", viewertest.ParseJSON[analyzedInfo](t, lines[1]).Deviation.Mean, 0.25/2.25)
	assertContainsAll(t, fixture.ExpectSuccess("--compare", "--info", originalPath, modifiedPath).Stdout, "max 1 m, mean 11.111 cm")

	lines = fixture.RunScript("print-difference\nset view deviation\nscreenshot deviation.png", buildFrontViewArguments("--compare", "--resolution=128,64", originalPath, modifiedPath)...)
	assertEqual(t, "image difference for a changed square of 16 × 16 pixels", lines[0], fmt.Sprintf(`{"changed_fraction":0.03125,"rms":%v,"max":1}`, math.Sqrt(0.03125*255*255)/255))
	_, bounds := fixture.LoadImage("deviation.png").FindColor(getMapColor(1), 2)
	assertEqual(t, "bounds of the largest deviation", bounds, image.Rect(64+40, 24, 64+56, 40))
	_, bounds = fixture.LoadImage("deviation.png").FindColor(getMapColor(0), 2)
	assertEqual(t, "bounds of the unchanged surfaces", bounds, image.Rect(0, 16, 128, 48))
}

func TestUVCheckerLabelsShowMirroring(t *testing.T) {
	// The quad fills the image with the UV checker cell labelled "F1". findStemColumn returns the image column at which the
	// leftmost vertical stroke of that label starts.
	findStemColumn := func(left, right float32) int {
		fixture := newSerialFixture(t)
		uvs := fixture.AddFloats("VEC2", left, 0.125, right, 0.125, right, 0, left, 0)
		fixture.AddNode(`{"mesh": %d, "scale": [2, 2, 1]}`, fixture.AddMesh(fixture.NewPrimitive(-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0).
			With("indices", fixture.AddIndices(0, 1, 2, 0, 2, 3)).WithAttribute("TEXCOORD_0", uvs)))
		frame := fixture.RenderImage(buildFrontViewArguments("--view=uv-checker", fixture.writeModel())...)
		var isGlyphPixel []bool
		for x := range 64 {
			isGlyphPixel = append(isGlyphPixel, frame.NRGBAAt(x, 40).G < 40) // row 40 is below the horizontal strokes of the F
		}
		return slices.Index(isGlyphPixel, true)
	}
	assertEqual(t, "first column of the F's stem", findStemColumn(0.625, 0.75), 9)
	assertEqual(t, "first column of the mirrored 1", findStemColumn(0.75, 0.625), 17)
}

func TestReplacingScalarFieldsAndEdgesReleasesGLObjects(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	const cycle = "set view triangle-density\nset weld-tolerance 0\nscreenshot a.png\nreload\nset view thickness\nset weld-tolerance auto\nscreenshot a.png\nprint-stats\n"
	type stats struct {
		ObjectCount int `json:"gl_objects"`
	}
	lines := fixture.RunScript(strings.Repeat(cycle, 3), buildFrontViewArguments("--feature-edges", "--normal-lines", fixture.writeModel())...)
	assertEqual(t, "object count", viewertest.ParseJSON[stats](t, lines[2]), viewertest.ParseJSON[stats](t, lines[1]))
}

func TestWindowShowsScalarFieldAfterComputation(t *testing.T) {
	_, window := openCubeWindow(t, "--legend=false", "--max-thickness=2")
	window.Execute("set view thickness\nsettle")
	assertColor(t, "thickness in the window", window.WaitUntilIdle().NRGBAAt(160, 160), getMapColor(0.5), 2)
}
