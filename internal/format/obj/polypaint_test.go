package obj

import (
	"fmt"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
)

func TestPolypaintColorsThePrecedingVertices(t *testing.T) {
	const vertex, white = "v 0 0 0\n", "[255 255 255 255]"
	for file, expected := range map[string]string{
		vertex + vertex + "#MRGB 00010203\n#MRGB FF0A0b0c\n":                      "[[1 2 3 255] [10 11 12 255]]",
		vertex + "#MRGB ff010203\n" + vertex + vertex + "#MRGB ff040506 # last\n": "[[1 2 3 255] " + white + " [4 5 6 255]]",
		"#MRGB ff010203 ff040506ff070809\n" + vertex + vertex:                     "[[1 2 3 255] [4 5 6 255]]",
		vertex + "#MRGB block follows\n":                                          "[]",
	} {
		g, _ := ft.GetFirstPrimitive(importer.Open(t, file))
		ft.AssertEqual(t, file, fmt.Sprint(g.ByteColors), expected)
	}
}

func TestPolypaintSpansChunksAndIsLit(t *testing.T) {
	const vertexCount = 64 * 3000
	var file strings.Builder
	file.WriteString(strings.Repeat("v 0 0 0\n", vertexCount))
	for i := range vertexCount {
		if i%64 == 0 {
			file.WriteString("\n#MRGB ")
		}
		fmt.Fprintf(&file, "ff%06x", i)
	}
	for i := 1; i < vertexCount; i += 3 {
		fmt.Fprintf(&file, "\nf %d %d %d", i, i+1, i+2)
	}
	g, m := ft.GetFirstPrimitive(importer.Open(t, file.String()))
	ft.AssertEqual(t, "colour count", len(g.ByteColors), vertexCount)
	for i, actual := range g.ByteColors {
		if expected := [4]uint8{uint8(i >> 16), uint8(i >> 8), uint8(i), 255}; actual != expected {
			t.Fatalf("vertex %d has colour %v, expected %v", i, actual, expected)
		}
	}
	ft.AssertEqual(t, "features", m.Features, 0)
}

func TestTextureReplacesPolypaint(t *testing.T) {
	g, _ := ft.GetFirstPrimitive(openWithLibrary(t, "#MRGB "+strings.Repeat("ff102030", 4)+"\nmtllib m.mtl\nusemtl a\n"+texturedFace, "newmtl a\nmap_Kd a.png", map[string]string{"a.png": ""}))
	ft.AssertEqual(t, "colour count", len(g.ByteColors), 0)
}
