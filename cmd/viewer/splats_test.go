package main_test

import (
	"encoding/binary"
	"image/color"
	"math"
	"strings"
	"testing"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

// encodeSplatRecord returns the .splat record of an isotropic Gaussian. The last four bytes are the identity rotation.
func encodeSplatRecord(x, y, z, scale float32, splatColor color.NRGBA) []byte {
	record, _ := binary.Append(nil, binary.LittleEndian, []float32{x, y, z, scale, scale, scale})
	return append(record, splatColor.R, splatColor.G, splatColor.B, splatColor.A, 255, 128, 128, 128)
}

func TestSplatFileSupportsZipMergingAndReload(t *testing.T) {
	fixture := newParallelFixture(t)
	startsWithBrace := math.Float32frombits('{') // makes '{' the file's first byte, so that the file could be misdetected as JSON
	fixture.WriteFile("a.zip", []byte(formattest.BuildZip(t, map[string]string{"a.splat": string(encodeSplatRecord(startsWithBrace, 0, -1, 0.5, red))})))
	fixture.WriteFile("b.splat", encodeSplatRecord(0, 0, 1, 0.5, green))
	assertContainsAll(t, fixture.ExpectSuccess("--info", "--json", "a.zip").Stdout, `"points":1,`, `"splats":1,`, `"sh_degree":0,`)
	assertContainsAll(t, fixture.ExpectSuccess("--info", "b.splat").Stdout, "SPLAT", "1 of the points, with spherical harmonics of degree 0")

	session := startScriptSession(fixture, "--multi-file-mode=all", "b.splat", "a.zip")
	session.assertStateAfter("merged", "advance 0", green, "")
	fixture.WriteFile("b.splat", encodeSplatRecord(0, 0, -2, 0.5, blue))
	session.assertStateAfter("reloaded", "reload", red, "")
	session.assertStateAfter("hidden", "hide a.zip", blue, "")
}

func TestSplatsArePickedAndOutlined(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.Set("extensionsUsed", `["KHR_gaussian_splatting"]`)
	mesh := fixture.AddMesh(fixture.NewSplats(gltftest.NewIsotropicSplat([3]float32{}, 0.1, [3]float32{2: 1})))
	fixture.AddNode(`{"name": "left", "mesh": %d, "translation": [-0.5, 0, 0.25]}`, mesh)
	fixture.AddNode(`{"name": "right", "mesh": %d, "translation": [0.5, 0, 0]}`, mesh)
	lines := fixture.RunScript("pick 18 32\npick 32 32\nselect left\nscreenshot out.png", buildFrontViewArguments(fixture.writeModel())...)
	picked := viewertest.ParseJSON[struct {
		Point vec3
		Node  string
	}](t, lines[0])
	assertVectorNear(t, "picked point", picked.Point, vec3{-0.4375, 0, 0.25}, 0.02)
	assertEqual(t, "picked nodes", picked.Node+" "+strings.TrimSpace(lines[1]), "left null")
	outlineCount, bounds := fixture.LoadImage("out.png").FindColor(color.NRGBA{255, 153, 38, 255}, 30)
	assertEqual(t, "only the left splat is outlined", outlineCount > 40 && bounds.Min.X < 10 && bounds.Max.X < 32, true)
}

func TestFramingExcludesDistantBackgroundSplats(t *testing.T) {
	fixture := newParallelFixture(t)
	var records []byte
	for i := range 1000 {
		sine, cosine := math.Sincos(float64(i))
		radius := float32(1)
		if i%4 == 0 {
			radius = 20
		}
		records = append(records, encodeSplatRecord(radius*float32(sine), 0, radius*float32(cosine), 0.01, white)...)
	}
	fixture.WriteFile("a.splat", records)
	view := viewertest.ParseJSON[struct {
		Eye    vec3
		Height float64
	}](t, fixture.RunScript("print-camera", "a.splat")[0])
	assertEqual(t, "the view is from -Y, and fits the inner ring", view.Eye[1] < 0 && view.Height < 4, true)
}
