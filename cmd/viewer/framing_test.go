package main_test

import (
	"fmt"
	"slices"
	"testing"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/testutil/viewertest"
)

// The green decal is offset from the cube by 0.001 of the cube's size, so a loss of depth precision causes z-fighting.
func TestOutliersDoNotChangeImage(t *testing.T) {
	for flag, distance := range map[string]float64{"--floor-shadow": 2000, "--camera-orthographic": 1e9, "--section": 1e9} {
		t.Run(flag, func(t *testing.T) {
			fixture := newParallelFixture(t)
			cube := fixture.AddMesh(fixture.NewCube().With("material", fixture.addUnlitMaterial(red)))
			fixture.AddNode(`{"mesh": %d}`, cube)
			fixture.AddNode(`{"mesh": %d, "translation": [0, 0, 0.501], "scale": [0.7, 0.7, 0.7]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
			renderModel := func() renderedImage {
				return fixture.RenderImage(flag, "--grid", "--resolution=128,128", fixture.writeModel())
			}
			expected := renderModel()
			fixture.AddNode(`{"mesh": %d, "translation": [0, -3, 0], "scale": [0, 0, 0]}`, cube)
			assertImagesMatch(t, "with a zero-scale node", renderModel(), expected, 8)
			fixture.AddNode(`{"mesh": %d, "translation": [%g, %[2]g, %g], "scale": [0.01, 0.01, 0.01]}`, cube, distance, -distance/2)
			fixture.AddNode(`{"mesh": %d, "translation": [%g, 0, %[2]g], "scale": [0.01, 0.01, 0.01]}`, cube, -distance)
			assertImagesMatch(t, fmt.Sprint("with outliers at ", distance), renderModel(), expected, 8)
		})
	}
}

func TestOutlierIsInReportedBoundsAndCanBeFramed(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube().With("material", fixture.addUnlitMaterial(red)))
	fixture.AddNode(`{"name": "outlier", "mesh": %d, "translation": [2000, 0, 0], "scale": [0.01, 0.01, 0.01]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	summary := viewertest.ParseJSON[analysis.Summary](t, fixture.ExpectSuccess("--info", "--json", fixture.writeModel()).Stdout)
	assertFloatNear(t, "maximum x", summary.Bounds.Max[0], 2000.005)
	fixture.RunScript("key F\nadvance 5\nscreenshot all.png\nselect outlier\nkey F\nadvance 5\nselect\nscreenshot outlier.png", append(baseFlags, "model.glb")...)
	assertColor(t, "centre without a selection", fixture.LoadImage("all.png").GetCenterPixel(), red, 0)
	assertColor(t, "centre with the outlier framed", fixture.LoadImage("outlier.png").GetCenterPixel(), green, 0)
}

func TestMeshWithOutlierVerticesIsDrawnAndPicked(t *testing.T) {
	fixture := newParallelFixture(t)
	positions := append(slices.Repeat([]float32{4, 4, 0, 6, 4, 0, 5, 6, 0}, 100), 1e30, 0, 0, 1e30, 1, 0, 1e30, 0, 1)
	fixture.AddNode(`{"name": "mesh with outliers", "mesh": %d}`, fixture.AddMesh(fixture.NewPrimitive(positions...).With("material", fixture.addUnlitMaterial(green))))
	lines := fixture.RunScript("screenshot out.png\npick 200 150", append(baseFlags, fixture.writeModel())...)
	assertColor(t, "centre", fixture.LoadImage("out.png").GetCenterPixel(), green, 0)
	assertContainsAll(t, lines[0], "mesh with outliers")
}

func TestMergedPointCloudsUseAutomaticPointSize(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("a.obj", []byte("v 0 0 0 1 0 0\nv 0.5 0 0 1 0 0\n"))
	fixture.WriteFile("b.obj", []byte("v 0 0.5 0 1 0 0\n"))
	frame := fixture.RenderImage(buildFrontViewArguments("--anti-aliasing=false", "--multi-file-mode=all", "a.obj", "b.obj")...)
	count, _ := frame.FindColor(red, 3)
	assertEqual(t, "pixel count of 3 points", count, 3*3*3) // each point is 3×3 pixels
}
