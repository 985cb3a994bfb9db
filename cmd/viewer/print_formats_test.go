package main_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

// The vertices and the three triangles of a square that fills the front view. The second triangle covers the centre pixel.
var (
	squareVertices  = [][3]float32{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {1, -0.5, 0}}
	squareTriangles = [][3]int32{{0, 1, 4}, {0, 4, 3}, {4, 2, 3}}
)

func encodeSquarePLY(encoding string, vertexColor color.NRGBA) []byte {
	file := fmt.Appendf(nil, "ply\nformat %s 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\n"+
		"property uchar blue\nproperty uchar alpha\nelement face 3\nproperty list uchar int vertex_indices\nend_header\n", encoding)
	appendRecord := func(first, second any) {
		if encoding == "ascii" {
			file = append(file, strings.NewReplacer("[", "", "]", "", "{", "", "}", "").Replace(fmt.Sprintln(first, second))...)
			return
		}
		file, _ = binary.Append(file, binary.LittleEndian, first)
		file, _ = binary.Append(file, binary.LittleEndian, second)
	}
	for _, corner := range squareVertices {
		appendRecord(corner, vertexColor)
	}
	for _, triangle := range squareTriangles {
		appendRecord(uint8(3), triangle)
	}
	return file
}

func encodeSquareSTL(headerColor color.NRGBA) []byte {
	file := append([]byte("COLOR="), headerColor.R, headerColor.G, headerColor.B, 255)
	file = binary.LittleEndian.AppendUint32(append(file, make([]byte, 80-len(file))...), uint32(len(squareTriangles)))
	for _, t := range squareTriangles {
		file, _ = binary.Append(file, binary.LittleEndian, [4][3]float32{{}, squareVertices[t[0]], squareVertices[t[1]], squareVertices[t[2]]})
		file = append(file, 0, 0)
	}
	return file
}

// formatSquareMesh returns a 3MF <mesh> of squareTriangles. It inserts the XML text attributes into every <triangle> element.
func formatSquareMesh(attributes string) string {
	var mesh strings.Builder
	mesh.WriteString("<mesh><vertices>")
	for _, corner := range squareVertices {
		fmt.Fprintf(&mesh, `<vertex x="%v" y="%v" z="%v"/>`, corner[0], corner[1], corner[2])
	}
	mesh.WriteString("</vertices><triangles>")
	for _, t := range squareTriangles {
		fmt.Fprintf(&mesh, `<triangle v1="%d" v2="%d" v3="%d" %s/>`, t[0], t[1], t[2], attributes)
	}
	return mesh.String() + "</triangles></mesh>"
}

// write3MF writes model.3mf and returns its path. resources is the content of the <resources> element, and its object 1
// is the only build item. entries contains additional zip entries.
func (f *renderFixture) write3MF(resources string, entries map[string]string) string {
	entries["3D/3dmodel.model"] = `<model><resources>` + resources + `</resources><build><item objectid="1"/></build></model>`
	return f.WriteFile("model.3mf", []byte(formattest.BuildZip(f.t, entries)))
}

func (f *renderFixture) renderBaseColor(path string) renderedImage {
	return f.RenderImage(buildFrontViewArguments("--up=+Y", "--view=base-color", path)...)
}

func TestTruncatedMeshIsAcceptedOnOpenAndRejectedOnReload(t *testing.T) {
	for name, encode := range map[string]func(color.NRGBA) []byte{
		"text.ply":   func(c color.NRGBA) []byte { return encodeSquarePLY("ascii", c) },
		"binary.ply": func(c color.NRGBA) []byte { return encodeSquarePLY("binary_little_endian", c) },
		"binary.stl": encodeSquareSTL,
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			session := startScriptSession(fixture, "--up=+Y", "--view=base-color", fixture.WriteFile(name, encode(red)))
			complete := encode(green)
			path := fixture.WriteFile(name, complete[:len(complete)-3])
			session.assertStateAfter("truncated save", "advance 0", red, "keeping the last good version")

			assertColor(t, "truncated file opened directly", fixture.renderBaseColor(path).GetCenterPixel(), green, 0)
			info := fixture.ExpectSuccess("--info", "--json", path).Stdout
			assertContainsAll(t, info, "are declared, but the file contains 2", `"damage"`)

			fixture.WriteFile(name, complete)
			session.assertStateAfter("complete save", "advance 0", green, "")
		})
	}
}

func TestPLYAlphaBlendsWithBackground(t *testing.T) {
	fixture := newParallelFixture(t)
	for alpha, expected := range map[uint8]color.NRGBA{128: {0, 128, 0, 255}, 0: green} {
		path := fixture.WriteFile("model.ply", encodeSquarePLY("ascii", color.NRGBA{0, 255, 0, alpha}))
		assertColor(t, fmt.Sprint("alpha ", alpha), fixture.RenderImage(buildFrontViewArguments("--view=unlit", path)...).GetCenterPixel(), expected, 2)
	}
}

func TestSlicerModifierIsNeitherDrawnNorCounted(t *testing.T) {
	fixture := newParallelFixture(t)
	path := fixture.write3MF(`<object id="2">`+formatSquareMesh("")+`</object>`+
		`<object id="1"><components><component objectid="2" transform="5 0 0 0 5 0 0 0 5 0 0 1"/><component objectid="2"/></components></object>`, map[string]string{
		"Metadata/project_settings.config": `{"filament_colour": ["#FF0000", "#00FF00"]}`,
		"Metadata/model_settings.config": `<config><object id="1"><part id="2" subtype="modifier_part"/>` +
			`<part id="2" subtype="normal_part"><metadata key="extruder" value="2"/></part></object></config>`,
	})
	assertColorRect(t, fixture.renderBaseColor(path), green, -1, -1, 1, 1)
	info := viewertest.ParseJSON[struct {
		Triangles int
		Bounds    struct{ Max vec3 }
	}](t, fixture.ExpectSuccess("--strict", "--info", "--json", path).Stdout)
	assertEqual(t, "triangle count", info.Triangles, len(squareTriangles))
	assertVectorNear(t, "bounds", info.Bounds.Max, vec3{1, 1, 0}, 0)
}

func Test3MFTextureLayerCoversBaseMaterial(t *testing.T) {
	fixture := newParallelFixture(t)
	for texel, expected := range map[color.NRGBA]color.NRGBA{green: green, {0, 255, 0, 0}: red} {
		path := fixture.write3MF(`<basematerials id="2"><base displaycolor="#FF0000"/></basematerials><texture2d id="3" path="/3D/a.png"/>`+
			`<texture2dgroup id="4" texid="3"><tex2coord u="0.5" v="0.5"/></texture2dgroup><multiproperties id="5" pids="2 4"><multi pindices="0 0"/></multiproperties>`+
			`<object id="1">`+formatSquareMesh(`pid="5" p1="0"`)+`</object>`, map[string]string{"3D/a.png": string(gltftest.EncodePNG(1, texel))})
		assertColorRect(t, fixture.renderBaseColor(path), expected, -1, -1, 1, 1)
	}
}

func Test3MFGradientIsInterpolatedInSRGB(t *testing.T) {
	fixture := newParallelFixture(t)
	path := fixture.write3MF(`<colorgroup id="2"><color color="#000000"/><color color="#FFFFFF"/></colorgroup>`+
		`<object id="1">`+formatSquareMesh(`pid="2" p1="0" p2="1" p3="0"`)+`</object>`, map[string]string{})
	assertColor(t, "midpoint", fixture.renderBaseColor(path).GetCenterPixel(), color.NRGBA{128, 128, 128, 255}, 3)
}
