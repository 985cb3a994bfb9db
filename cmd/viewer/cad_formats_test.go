package main_test

import (
	"image/color"
	"testing"

	"orbitviewer/internal/format/cad/cadtest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/viewertest"
)

func newCADViewer(t *testing.T) *viewertest.Viewer {
	t.Parallel()
	viewer := viewertest.New(t)
	viewer.RequireImporter("viewer-import-cad")
	return viewer
}

func TestSTEPAssemblyOnDiskAndInArchive(t *testing.T) {
	viewer := newCADViewer(t)
	files := map[string]string{"top.stp": cadtest.BuildExternalAssembly("top", "cube.stp", "cube.stp"), "cube.stp": cadtest.BuildCube("cube", cadtest.Millimetre, 1)}
	for name, content := range files {
		viewer.WriteFile(name, []byte(content))
	}
	viewer.WriteFile("model.zip", []byte(formattest.BuildZip(t, files)))
	for _, path := range []string{"top.stp", "model.zip"} {
		output := viewer.ExpectSuccess("--info", "--json", path).Stdout
		assertEqual(t, path+" maximum x", viewertest.ParseJSON[struct{ Bounds scene.Box }](t, output).Bounds.Max.X(), 11)
	}
}

func TestCADEdgesAreDrawnOnlyWithFlag(t *testing.T) {
	viewer := newCADViewer(t)
	viewer.WriteFile("cube.stp", []byte(cadtest.BuildCube("cube", cadtest.Millimetre, 1)))
	viewer.WriteFile("assembly.stp", []byte(cadtest.BuildExternalAssembly("top", "cube.stp", "cube.stp")))
	viewer.WriteFile("square.igs", []byte(cadtest.BuildIGES(cadtest.IGESEntity{Type: 128, Parameters: cadtest.IGESSquare})))
	for _, path := range []string{"cube.stp", "assembly.stp", "square.igs"} {
		for flag, expected := range map[string]bool{"--cad-edges=false": false, "--cad-edges": true} {
			darkCount, _ := viewer.RenderImage("--background-color=1,1,1", "--anti-aliasing=false", flag, path).FindColor(color.NRGBA{A: 255}, 70)
			assertEqual(t, path+" "+flag+": has dark pixels", darkCount > 0, expected)
		}
	}
}

func TestChangeOfCADQualityReloadsTheModel(t *testing.T) {
	viewer, s := newCADViewer(t), cadtest.NewSTEP(cadtest.Millimetre)
	s.AddProduct("ball", s.AddSphere(1))
	viewer.WriteFile("ball.stp", []byte(s.EncodeText()))
	renderBall := func(flag string) viewertest.Image {
		return viewer.RenderImage("--edges", "--camera-position=0,-5,0", "--camera-focal-point=0,0,0", flag, "ball.stp")
	}
	coarse, script := renderBall("--cad-quality=coarse"), viewer.WriteFile("script.txt", []byte("set cad-quality coarse\n"))
	assertEqual(t, "the qualities differ", renderBall("--cad-quality=normal").CountDifferences(coarse, 40) > 0, true)
	assertEqual(t, "differing pixel count", renderBall("--script="+script).CountDifferences(coarse, 40), 0)
}
