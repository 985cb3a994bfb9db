package ply

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/builder"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// encodeColors returns a file with one record per element of colors. elementName is "vertex" or "face", and typeName is
// the PLY type that corresponds to T.
func encodeColors[T uint8 | uint16 | int32 | float32](encoding, elementName, typeName string, colors ...[]T) string {
	properties := strings.ReplaceAll(colorProperties, "uchar", typeName)
	if len(colors[0]) == 4 {
		properties += "property " + typeName + " alpha\n"
	}
	header, prefix := fmt.Sprintf("element vertex %d\n%s", len(colors), positionProperties), []any{float32(0), float32(0), float32(0)}
	var body []byte
	if elementName == "face" {
		header, prefix = fmt.Sprintf("element vertex 3\n%selement face %d\n%s", positionProperties, len(colors), indexListProperty), []any{uint8(3), int32(0), int32(1), int32(2)}
		for i := range 3 {
			body = appendRecord(body, encoding, float32(i), float32(i/2), float32(0))
		}
	}
	for _, color := range colors {
		values := slices.Clone(prefix)
		for _, channel := range color {
			values = append(values, channel)
		}
		body = appendRecord(body, encoding, values...)
	}
	return buildFile(encoding, header+properties, string(body))
}

// assertFirstColor asserts the decoded first colour and the alpha mode, on vertices and on faces, in every encoding.
func assertFirstColor[T uint8 | uint16 | int32 | float32](t *testing.T, typeName string, expected builder.Color, alphaMode scene.AlphaMode, colors ...[]T) {
	t.Helper()
	for _, encoding := range encodings {
		for _, elementName := range []string{"vertex", "face"} {
			g, material := ft.GetFirstPrimitive(importer.Open(t, encodeColors(encoding, elementName, typeName, colors...)))
			label := fmt.Sprintf("%s %s %s", encoding, elementName, typeName)
			ft.AssertEqual(t, label+" colour", g.ByteColors[g.GetVertexIndex(0)], expected)
			ft.AssertEqual(t, label+" alpha mode", material.AlphaMode, alphaMode)
		}
	}
}

func TestDecodesByteRangeInAnyType(t *testing.T) {
	expected := builder.Color{255, 100, 0, 255}
	assertFirstColor(t, "char", expected, scene.Opaque, []uint8{255, 100, 0})
	assertFirstColor(t, "ushort", expected, scene.Opaque, []uint16{255, 100, 0})
	assertFirstColor(t, "int", expected, scene.Opaque, []int32{255, 100, 0})
	assertFirstColor(t, "float", expected, scene.Opaque, []float32{255, 100, 0})
}

func TestDecodesUnitAnd16BitRanges(t *testing.T) {
	expected := builder.Color{255, 51, 0, 255}
	assertFirstColor(t, "float", expected, scene.Opaque, []float32{1, 0.2, 0}, []float32{0.5, 0.5, 0.5}, []float32{7, 0, 0})
	assertFirstColor(t, "float", builder.Color{255, 0, 0, 255}, scene.Opaque, []float32{1, 0, 0})
	assertFirstColor(t, "uchar", builder.Color{1, 0, 0, 255}, scene.Opaque, []uint8{1, 0, 0})
	assertFirstColor(t, "int", expected, scene.Opaque, []int32{65535, 13107, 0})
	assertFirstColor(t, "short", expected, scene.Opaque, []uint16{65535, 13107, 0})
}

// insertUnsampled returns 5000 copies of filler, with outlier at an index that sampling skips.
func insertUnsampled[T any](filler, outlier []T) [][]T {
	return slices.Insert(slices.Repeat([][]T{filler}, 5000), 10, outlier)
}

func TestColorRangeIsInferredFromAllValues(t *testing.T) {
	assertFirstColor(t, "float", builder.Color{1, 0, 0, 255}, scene.Opaque, insertUnsampled([]float32{1, 0, 0}, []float32{200, 0, 0})...)
	assertFirstColor(t, "ushort", builder.Color{1, 0, 0, 255}, scene.Opaque, insertUnsampled([]uint16{255, 0, 0}, []uint16{60000, 0, 0})...)
	assertFirstColor(t, "uchar", builder.Color{9, 9, 9, 0}, scene.Blend, insertUnsampled([]uint8{9, 9, 9, 0}, []uint8{9, 9, 9, 255})...)
}

func TestAlphaBlendsUnlessOpaqueOrAllZero(t *testing.T) {
	assertFirstColor(t, "uchar", builder.Color{9, 8, 7, 128}, scene.Blend, []uint8{9, 8, 7, 128})
	assertFirstColor(t, "float", builder.Color{9, 8, 7, 128}, scene.Blend, []float32{9, 8, 7, 0.5})
	assertFirstColor(t, "ushort", builder.Color{255, 0, 0, 51}, scene.Blend, []uint16{65535, 0, 0, 13107})
	assertFirstColor(t, "uchar", builder.Color{9, 8, 7, 254}, scene.Opaque, []uint8{9, 8, 7, 254})
	for _, alpha := range []uint8{0, 1, 255} {
		assertFirstColor(t, "uchar", builder.Color{9, 8, 7, 255}, scene.Opaque, []uint8{9, 8, 7, alpha})
	}
}
