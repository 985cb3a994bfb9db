package main_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/testutil/gltftest"
)

// writePartsArchive writes parts.zip and returns its path. The directory left contains a red square, and the directory
// right contains a blue square. Both textures have the relative path maps/a.png.
func writePartsArchive(fixture *renderFixture) string {
	files := map[string]string{"left/maps/a.png": string(gltftest.EncodePNG(1, red)), "right/maps/a.png": string(gltftest.EncodePNG(1, blue))}
	for i, directory := range []string{"left", "right"} {
		files[directory+"/m.mtl"] = "newmtl a\nillum 0\nmap_Kd a.png\n"
		files[directory+"/m.obj"] = fmt.Sprintf("mtllib m.mtl\nv %d 0 0\nv %d 0 0\nv %[2]d 1 0\nv %[1]d 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1 4/1\n", i-1, i)
	}
	return fixture.WriteFile("parts.zip", []byte(formattest.BuildZip(fixture.t, files)))
}

func TestMultiFileModeShowsEveryModelInZip(t *testing.T) {
	fixture := newParallelFixture(t)
	path := writePartsArchive(fixture)
	frame := fixture.RenderImage(buildFrontViewArguments("--multi-file-mode=all", path)...)
	assertColorRect(t, frame, red, -1, 0, 0, 1)
	assertColorRect(t, frame, blue, 0, 0, 1, 1)

	fixture.RunScript("screenshot single.png\nset multi-file-mode all\nscreenshot all.png\n", slices.Concat(baseFlags, noOverlayFlags, []string{path})...)
	assertColorAbsent(t, fixture.LoadImage("single.png"), blue)
	if pixelCount, _ := fixture.LoadImage("all.png").FindColor(blue, 3); pixelCount == 0 {
		t.Error("the second model is not drawn after multi-file-mode is set to all")
	}
}

func TestErrorInMergedZipNamesTheEntry(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("parts.zip", []byte(formattest.BuildZip(t, map[string]string{"a.obj": strings.Repeat("v 0 0 0\n", 3), "b/c.obj": "v 0 x 0\n"})))
	fixture.ExpectFailure(1, []string{`parts.zip: "b/c.obj": line 1`}, "--multi-file-mode=all", "--info", "parts.zip")
}
