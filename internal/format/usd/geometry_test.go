package usd

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

func TestPrimvarInterpolation(t *testing.T) {
	// expected contains one digit per corner of the four triangles: the corner's red channel multiplied by 10.
	for _, c := range []struct {
		interpolation, indices, expected string
		vertexCount                      int
	}{
		{"uniform", "", "000000111111", 8},
		{"vertex", "", "014043125154", 6},
		{"varying", "[5, 4, 3, 2, 1, 0]", "541512430401", 6},
		{"faceVarying", "", "012023456467", 8},
		{"faceVarying", "[0, 1, 2, 3, 1, 5, 6, 2]", "012023156162", 6},
	} {
		text := fmt.Sprintf(`def Mesh "M" { %s color3f[] primvars:displayColor = [(0, 0, 0), (0.1, 0, 0), (0.2, 0, 0), (0.3, 0, 0), (0.4, 0, 0), (0.5, 0, 0), (0.6, 0, 0), (0.7, 0, 0)]
			( interpolation = %q ) int[] primvars:displayColor:indices = %s }`, twoQuads, c.interpolation, cmp.Or(c.indices, "None"))
		runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
			g, material := ft.GetFirstPrimitive(m)
			actual := ""
			for _, index := range g.Indices {
				actual += fmt.Sprintf("%.0f", 10*g.Colors[index][0])
			}
			ft.AssertEqual(t, c.interpolation+c.indices, actual, c.expected)
			ft.AssertEqual(t, "vertex count", len(g.Positions), c.vertexCount)
			ft.AssertEqual(t, "sRGB", g.SRGBColors, false)
			assertNumbers(t, "factor", material.BaseColor, "[1 1 1 1]")
		})
	}
}

func TestConstantPrimvarsAreInheritedAsFactors(t *testing.T) {
	runInBothFormats(t, `def Xform "X" { color3f[] primvars:displayColor = [(0, 0, 0), (0.2, 0.4, 0.6)]; int[] primvars:displayColor:indices = [1]
		def Mesh "M" {`+triangle+`float[] primvars:displayOpacity = [0.5]; bool doubleSided = 0 } def Mesh "N" {`+triangle+`} }`, nil, func(t *testing.T, m *scene.Model) {
		translucent, opaque := getMaterial(t, m, "M"), getMaterial(t, m, "N")
		assertNumbers(t, "colour", translucent.BaseColor, "[0.2 0.4 0.6 0.5]")
		ft.AssertEqual(t, "modes", fmt.Sprint(translucent.AlphaMode == scene.Blend, translucent.DoubleSided, opaque.IsOpaque(), opaque.DoubleSided), "true false true true")
		ft.AssertEqual(t, "vertex colour count", len(getGeometry(t, m, "M").Colors), 0)
	})
}

func TestTriangulationAndNormals(t *testing.T) {
	runInBothFormats(t, `
		def Mesh "Concave" { int[] faceVertexCounts = [4, 2, 0]; int[] faceVertexIndices = [0, 1, 2, 3, 0, 1]
			point3f[] points = [(0, 0, 0), (2, 1, 0), (4, 0, 0), (2, 3, 0)]; token subdivisionScheme = "none" }
		def Mesh "Left" {`+twoQuads+`token orientation = "leftHanded"; int[] holeIndices = [0] }
		def Mesh "Authored" {`+triangle+`normal3f[] normals = [(1, 0, 0), (1, 0, 0), (1, 0, 0)]; normal3f[] primvars:normals = [(0, 2, 0)] }
		def Mesh "Creased" { int[] faceVertexCounts = [3, 3, 3]; int[] faceVertexIndices = [0, 1, 2, 1, 0, 3, 2, 1, 4]
			point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, -1), (1, 1, -0.5)] }`, nil, func(t *testing.T, m *scene.Model) {
		concave, left, creased := getGeometry(t, m, "Concave"), getGeometry(t, m, "Left"), getGeometry(t, m, "Creased")
		ft.AssertEqual(t, "area", ft.ComputeArea(concave), 4)
		ft.AssertEqual(t, "normals are absent", concave.Normals == nil, true)
		ft.AssertEqual(t, "left-handed indices", fmt.Sprint(left.Indices, left.Bounds.Min, left.Normals[0][2]), "[0 2 1 0 3 2] [1 0 0] -1")
		assertNumbers(t, "authored normal", getGeometry(t, m, "Authored").Normals[0], "[0 1 0]")
		ft.AssertEqual(t, "vertex count with one crease", len(creased.Positions), 7)
		assertNumbers(t, "normal at the crease", creased.Normals[creased.Indices[3]], "[0 -1 0]")
		assertNumbers(t, "smooth normal", creased.Normals[creased.Indices[2]], "[0.236 0.236 0.943]")
	})
}

func TestInvalidPrimsAreReportedByPath(t *testing.T) {
	runInBothFormats(t, `
		def Mesh "Short" {`+triangle+`color3f[] primvars:displayColor = [(1, 0, 0)] ( interpolation = "vertex" ) }
		def Mesh "Index" {`+triangle+`int[] faceVertexIndices = [0, 1, 7] }
		def Mesh "Count" {`+triangle+`int[] faceVertexCounts = [3, 2000000000] }
		def Mesh "NaN" {`+twoQuads+`point3f[] points = [(nan, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)] }
		def Mesh "Width" {`+triangle+`float2[] points = [(0, 0)] }
		def Volume "V1" {} def Volume "V2" {} def DomeLight "Sky" {} def Mesh "Empty" {}`, nil, func(t *testing.T, m *scene.Model) {
		ft.AssertEqual(t, "mesh count", len(m.Meshes), 2)
		ft.AssertEqual(t, "index count without the NaN triangles", len(getGeometry(t, m, "NaN").Indices), 6)
		ft.AssertEqual(t, "default colour", getMaterial(t, m, "Short").Name, "default")
		for _, expected := range []string{
			"</Short>: primvars:displayColor is ignored: its interpolation needs 3 elements, and it has 1", "</Index>: faceVertexIndices: index 7 is out of range (count 3)",
			"</Count>: faceVertexCounts[1] is 2000000000", "</NaN>: skipped vertices", `</Width>: points in "m.usd": elements have 2 components, expected 3`,
			"</V1> and others: prims of type Volume are not drawn", "</Sky>: a DomeLight is not applied",
		} {
			ft.AssertDiagnostic(t, m.Report, expected)
		}
	})
}

func TestImplicitShapes(t *testing.T) {
	for _, c := range []struct {
		typeName, attributes, expectedMax string
		expectedVolume                    float64
	}{
		{"Cube", "double size = 4", "[2 2 2]", 64},
		{"Sphere", "", "[1 1 1]", 4 * math.Pi / 3},
		{"Cylinder", `token axis = "X"; double height = 6`, "[3 1 1]", 6 * math.Pi},
		{"Cone", `token axis = "Y"; double radius = 3`, "[3 1 3]", 6 * math.Pi},
		{"Capsule", "", "[0.5 0.5 1]", math.Pi/4 + math.Pi/6},
		{"Cylinder_1", "double radiusTop = 2", "[2 2 1]", 14 * math.Pi / 3},
		{"Plane", `token axis = "Y"; double width = 4; double length = 6`, "[2 0 3]", 0},
	} {
		g, _ := ft.GetFirstPrimitive(reader.Open(t, fmt.Sprintf(`%sdef %s "S" { %s }`, header, c.typeName, c.attributes)))
		assertNumbers(t, c.typeName, g.Bounds.Max.Add(mgl64.Vec3{}), c.expectedMax)
		volume := 0.0
		for v := range slices.Chunk(g.Indices, 3) {
			origin := g.Positions[v[0]]
			normal := g.Positions[v[1]].Sub(origin).Cross(g.Positions[v[2]].Sub(origin))
			if volume += float64(origin.Dot(normal)) / 6; !(normal.Normalize().Dot(g.Normals[v[0]]) > 0.98) {
				t.Fatalf("%s: face normal %v of triangle %v differs from the vertex normal %v", c.typeName, normal, v, g.Normals[v[0]])
			}
		}
		if math.Abs(volume-c.expectedVolume) > 0.01*c.expectedVolume {
			t.Errorf("%s: volume %g, expected %g", c.typeName, volume, c.expectedVolume)
		}
	}
}

func TestPoints(t *testing.T) {
	runInBothFormats(t, `def Points "P" { point3f[] points = [(0, 0, 0), (inf, 0, 0), (1, 2, 3)]
		color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 0), (0.214, 2, 0)] ( interpolation = "vertex" ) }`, nil, func(t *testing.T, m *scene.Model) {
		g, material := ft.GetFirstPrimitive(m)
		ft.AssertEqual(t, "points", fmt.Sprint(m.UnsizedPointCount, g.ByteColors, g.SRGBColors), "2 [[255 0 0 255] [127 255 0 255]] true")
		ft.AssertEqual(t, "features", material.Features, scene.Unlit)
	})
}

func TestCurves(t *testing.T) {
	const square = `int[] curveVertexCounts = [4]; point3f[] points = [(0, 0, 0), (0, 6, 0), (6, 6, 0), (6, 0, 0)]; `
	for _, c := range []struct {
		typeName, attributes string
		lineCount            int
		first, middle, last  mgl32.Vec3
	}{
		{"BasisCurves", square + `token type = "linear"; token wrap = "periodic"`, 4, mgl32.Vec3{}, mgl32.Vec3{6, 6}, mgl32.Vec3{}},
		{"BasisCurves", square, 16, mgl32.Vec3{}, mgl32.Vec3{3, 4.5}, mgl32.Vec3{6}},
		{"BasisCurves", square + `token basis = "bspline"`, 16, mgl32.Vec3{1, 5}, mgl32.Vec3{3, 5.75}, mgl32.Vec3{5, 5}},
		{"BasisCurves", square + `token basis = "bspline"; token wrap = "pinned"`, 48, mgl32.Vec3{}, mgl32.Vec3{3, 5.75}, mgl32.Vec3{6}},
		{"BasisCurves", square + `token basis = "catmullRom"`, 16, mgl32.Vec3{0, 6}, mgl32.Vec3{3, 6.75}, mgl32.Vec3{6, 6}},
		{"NurbsCurves", `int[] curveVertexCounts = [3]; point3f[] points = [(1, 0, 0), (1, 1, 0), (0, 1, 0)]; int[] order = [3]
			double[] knots = [0, 0, 0, 1, 1, 1]; double[] pointWeights = [1, 0.70710678, 1]`, 16, mgl32.Vec3{1}, mgl32.Vec3{0.70711, 0.70711}, mgl32.Vec3{0, 1}},
	} {
		g, _ := ft.GetFirstPrimitive(reader.Open(t, fmt.Sprintf(`%sdef %s "C" { %s }`, header, c.typeName, c.attributes)))
		ft.AssertEqual(t, "line count", len(g.Indices)/2, c.lineCount)
		for i, expected := range []mgl32.Vec3{c.first, c.middle, c.last} {
			if actual := g.Positions[i*c.lineCount/2]; !(actual.Sub(expected).Len() < 1e-4) {
				t.Errorf("%s: point %d is %v, expected %v", c.attributes, i, actual, expected)
			}
		}
	}
	g, _ := ft.GetFirstPrimitive(reader.Open(t, header+`def BasisCurves "C" {`+square+`int[] curveVertexCounts = [2, 2]; token type = "linear"
		color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)] ( interpolation = "varying" ) }`))
	ft.AssertEqual(t, "two coloured curves", fmt.Sprint(g.Indices, g.Colors), "[0 1 2 3] [[1 0 0 1] [0 1 0 1] [0 0 1 1] [1 1 1 1]]")
}
