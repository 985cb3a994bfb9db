package main_test

import (
	"image/color"
	"slices"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

// objSquare contains the OBJ positions and UVs of a square that fills the front view.
const objSquare = "mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"

func writeOBJ(fixture *renderFixture, faces, library string) string {
	fixture.WriteFile("m.mtl", []byte(library))
	return fixture.WriteFile("m.obj", []byte(objSquare+faces))
}

func writeOBJWithMaps(fixture *renderFixture, statements string) string {
	return writeOBJ(fixture, "usemtl a\nf 1/1 2/2 3/3 4/4\n", "newmtl a\n"+statements)
}

func TestOBJCoincidentOppositeFacesAreVisibleOnlyFromFront(t *testing.T) {
	fixture := newParallelFixture(t)
	path := writeOBJ(fixture, "usemtl a\nf 1 2 3 4\nusemtl b\nf 4 3 2 1\n", "newmtl a\nKd 0 1 0\nnewmtl b\nKd 1 0 0\n")
	assertColorRect(t, fixture.RenderImage(buildFrontViewArguments("--view=base-color", path)...), green, -1, -1, 1, 1)
	assertColorRect(t, fixture.RenderImage(buildFrontViewArguments("--view=base-color", "--camera-position=0,0,-10", path)...), red, -1, -1, 1, 1)
}

func TestOBJOpacityMapMasksTexture(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("leaf.png", gltftest.EncodePNG(1, green))
	fixture.WriteFile("mask.png", gltftest.EncodePNG(1, white, black))
	path := writeOBJWithMaps(fixture, "illum 0\nmap_Kd -clamp on leaf.png\nmap_d mask.png\n")
	assertColorRect(t, fixture.RenderImage(buildFrontViewArguments("--strict", path)...), green, -1, 0, 1, 1)
	assertContainsAll(t, fixture.ExpectSuccess("--info", path).Stdout, "1×2 derived", "leaf.png + mask.png")
}

func TestOBJHeightMapTiltsNormalsAgainstGradient(t *testing.T) {
	fixture := newParallelFixture(t)
	// The 8-bit height increases by 2 per texel to the right, and by 1 per texel upwards.
	const size = 64
	var texels []color.NRGBA
	for i := range size * size {
		level := uint8(2*(i%size) + size - i/size)
		texels = append(texels, color.NRGBA{level, level, level, 255})
	}
	fixture.WriteFile("height.png", gltftest.EncodePNG(size, texels...))
	const bumpMultiplier, slopePerLevel = 20, size / 255.0 / 200
	frame := fixture.RenderImage(buildFrontViewArguments("--view=normals", writeOBJWithMaps(fixture, "bump -bm 20 height.png\n"))...)
	assertColor(t, "normal", frame.GetCenterPixel(), encodeDirection(vec3{-2 * bumpMultiplier * slopePerLevel, -bumpMultiplier * slopePerLevel, 1}), 3)
}

func TestDerivedImageCountsAgainstMemoryLimit(t *testing.T) {
	fixture := newParallelFixture(t)
	// The derived texture requires 5.3 MiB, and decoding its second source image requires another 4 MiB.
	for name, texel := range map[string]color.NRGBA{"a.png": white, "b.png": black} {
		fixture.WriteFile(name, gltftest.EncodePNG(1024, slices.Repeat([]color.NRGBA{texel}, 1024*1024)...))
	}
	path := writeOBJWithMaps(fixture, "map_Pr a.png\nmap_Pm b.png\n")
	fixture.ExpectFailure(1, []string{"memory limit"}, "--memory-limit=8", "--output=out.png", path)
	fixture.RenderImage("--memory-limit=10", path)
}
