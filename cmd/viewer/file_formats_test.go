package main_test

import (
	"fmt"
	"image/color"
	"slices"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

func TestSTLIsZUpAndDoubleSided(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("triangle.stl", []byte("solid\nfacet normal 0 1 0\nouter loop\nvertex 1 0 0\nvertex -1 0 0\nvertex 0 0 8\nendloop\nendfacet\nendsolid\n"))
	frame := fixture.RenderImage("--background-color=0,0,0", "triangle.stl")
	if _, bounds := frame.FindPixels(func(x, y int) bool { return frame.NRGBAAt(x, y).G > 100 }); bounds.Dy() < 3*bounds.Dx() || bounds.Dy() < 32 {
		t.Errorf("lit pixels cover %v, expected a vertical triangle at least 32 pixels high", bounds)
	}
	actual := viewertest.ParseJSON[struct {
		Metres float64 `json:"metres_per_unit"`
	}](t, fixture.ExpectSuccess("--info", "--json", "triangle.stl").Stdout)
	assertEqual(t, "metres_per_unit", actual.Metres, 0.001)
}

func TestOBJResolvesWindowsTexturePath(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("my modèle/textures/Tiles.PNG", gltftest.EncodePNG(1, red, blue))
	fixture.WriteFile("my modèle/a.mtl", []byte("\uFEFFnewmtl tiles\r\nmap_Kd -clamp on C:\\Users\\me\\textures\\tiles.png\r\n"))
	model := fixture.WriteFile("my modèle/a.OBJ", []byte("mtllib a.mtl\r\nv -1 -1 0\r\nv 1 -1 0\r\nv 1 1 0\r\nv -1 1 0\r\nvt 0 0\r\nvt 0 1\r\nusemtl tiles\r\nf\t1/1 2/1 3/2 4/2\r\n"))
	frame := fixture.RenderImage(slices.Concat(frontViewFlags, []string{"--view=base-color", model})...)
	assertColor(t, "top", sampleFrontView(frame, 0, 0.75), red, 0)
	assertColor(t, "bottom", sampleFrontView(frame, 0, -0.75), blue, 0)
}

// At the Y coordinate of origin, adjacent float32 values are 0.5 m apart.
func TestGeoreferencedPLYPreservesPrecisionAndColor(t *testing.T) {
	fixture := newParallelFixture(t)
	origin := vec3{512345.6, 5412345.7, 300}
	file := "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n" +
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n"
	for _, offset := range []vec3{{-0.125, 0, 0}, {0.25, 0, 0}, {0.25, 0.625, 0}, {-0.125, 0.625, 0}} {
		position := origin.Add(offset)
		file += fmt.Sprintf("%.3f %.3f %.3f 200 100 50\n", position[0], position[1], position[2])
	}
	frame := fixture.RenderImage(slices.Concat(frontViewFlags, []string{"--view=base-color",
		"--camera-focal-point=" + formatVector(origin), "--camera-position=" + formatVector(origin.Add(vec3{0, 0, 10})),
		fixture.WriteFile("scan.ply", []byte(file+"4 0 1 2 3\n"))})...)
	assertColorRect(t, frame, color.NRGBA{200, 100, 50, 255}, -0.125, 0, 0.25, 0.625)
}
