package convert_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad/cadtest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

var red, green, blue = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}

func TestAssemblyPreservesNamesAndSharesMeshes(t *testing.T) {
	s := cadtest.NewSTEP(cadtest.Millimetre)
	solid, _ := s.AddCube("", mgl64.Vec3{}, 1)
	car, axle, wheel := s.AddProduct("car"), s.AddProduct("axle"), s.AddProduct(`r\X2\00E4\X0\d`, solid)
	s.AddInstance("left", axle, wheel, mgl64.Vec3{})
	s.AddInstance("NAUO2", axle, wheel, mgl64.Vec3{0, 5, 0})
	s.AddInstance("axle:1", car, axle, mgl64.Vec3{})
	s.AddInstance("axle:2", car, axle, mgl64.Vec3{9, 0, 0})
	model := readSTEP.Open(t, s.EncodeText())
	const wheels = "[räd (left)<default>, räd<default>]"
	assertModel(t, model, "car[axle:1"+wheels+", axle:2"+wheels+"]", mgl64.Vec3{}, mgl64.Vec3{10, 6, 1})
	formattest.AssertEqual(t, "mesh count", len(model.Meshes), 1)
}

func TestColorPrecedenceIsFaceThenInstanceThenPart(t *testing.T) {
	s := cadtest.NewSTEP(cadtest.Millimetre)
	solid, faces := s.AddCube("", mgl64.Vec3{}, 1)
	style := s.AddColor(solid, red, 0)
	s.AddColor(faces[5], green, 0)
	assembly, part := s.AddProduct("assembly"), s.AddProduct("part", solid)
	s.AddInstance("", assembly, part, mgl64.Vec3{})
	s.AddInstanceColor(s.AddInstance("", assembly, part, mgl64.Vec3{2, 0, 0}), style, solid, blue)
	assertModel(t, readSTEP.Open(t, s.EncodeText()), "assembly[part<#FF0000 #00FF00>, part<#0000FF #00FF00>]", mgl64.Vec3{}, mgl64.Vec3{3, 1, 1})
}

func TestBodiesPreserveNamesTransparencyAndVisibility(t *testing.T) {
	s := cadtest.NewSTEP(cadtest.Millimetre)
	lens, _ := s.AddCube("lens", mgl64.Vec3{}, 2)
	tool, _ := s.AddCube("", mgl64.Vec3{}, 1)
	s.AddColor(lens, mgl64.Vec3{0.2, 0.4, 0.6}, 0.8)
	s.AddEntity("INVISIBILITY((%s))", s.AddColor(tool, red, 0))
	s.AddProduct("part", lens, tool)
	model := readSTEP.Open(t, s.EncodeText())
	assertModel(t, model, "part[lens<#336699>, body 2 hidden<#FF0000>]", mgl64.Vec3{}, mgl64.Vec3{2, 2, 2})
	_, material := formattest.GetFirstPrimitive(model)
	formattest.AssertEqual(t, "alpha mode", material.AlphaMode, scene.Blend)
	assertRelativeError(t, "alpha", float64(material.BaseColor[3]), 0.2, 0.01)
	assertRelativeError(t, "linear red", float64(material.BaseColor[0]), 0.0331, 0.01)
}

func TestExternalReferencesResolveRelativeToReferrerAndAreReadOnce(t *testing.T) {
	model := readSTEP.OpenWithFiles(t, "top.stp", map[string]string{
		"top.stp":        cadtest.BuildExternalAssembly("top", "parts/pair.stp", "parts/cube.stp"),
		"parts/pair.stp": cadtest.BuildExternalAssembly("pair", "cube.stp", "cube.stp"),
		"parts/cube.stp": cadtest.BuildCube("cube", cadtest.Inch, 1),
	})
	assertModel(t, model, "top[component[component<default>, component<default>], component<default>]", mgl64.Vec3{}, mgl64.Vec3{35.4, 25.4, 25.4})
	formattest.AssertEqual(t, "mesh count", len(model.Meshes), 1)
}

func TestUnreadableReferenceOmitsOnlyItsPart(t *testing.T) {
	cube := cadtest.BuildCube("cube", cadtest.Millimetre, 1)
	for reference, expectedMessage := range map[string]string{
		"missing.stp": "missing.stp", "../private.stp": "outside the allowed directories", "top.stp": "references itself", "text.stp": "not a STEP file",
	} {
		model := readSTEP.OpenWithFiles(t, "a/top.stp", map[string]string{
			"a/top.stp": cadtest.BuildExternalAssembly("top", "cube.stp", reference), "a/cube.stp": cube, "private.stp": cube, "a/text.stp": "text",
		})
		formattest.AssertEqual(t, reference, formatTree(model, 0), "top[component<default>, component]")
		formattest.AssertDiagnostic(t, model.Report, expectedMessage)
	}
}

func TestIGESSubfiguresColorsAndCurves(t *testing.T) {
	const colorDefinition, surface, subfigure, subfigureInstance, line = 314, 128, 308, 408, 110 // IGES entity types
	const dependent, blanked, definition = "00010200", "01000000", "00000200"                    // IGES status numbers
	model := readIGES.Open(t, cadtest.BuildIGES(
		cadtest.IGESEntity{Type: colorDefinition, Status: definition, Parameters: "20.,40.,60."},
		cadtest.IGESEntity{Type: surface, Status: dependent, Color: -1, Parameters: cadtest.IGESSquare},
		cadtest.IGESEntity{Type: subfigure, Status: definition, Parameters: "0,5Hplate,1,3"},
		cadtest.IGESEntity{Type: subfigureInstance, Parameters: "5,0.,0.,1.,1."},
		cadtest.IGESEntity{Type: subfigureInstance, Parameters: "5,0.,0.,2.,1."},
		cadtest.IGESEntity{Type: line, Color: 2, Parameters: "0.,0.,0.,3.,0.,0."},
		cadtest.IGESEntity{Type: line, Status: blanked, Parameters: "0.,0.,0.,0.,9.,0."},
	))
	assertModel(t, model, "model[geometry<#FF0000>, plate<#336699>, plate<#336699>]", mgl64.Vec3{}, mgl64.Vec3{3, 1, 2}.Mul(25.4))
}

func TestMalformedRecordIsReported(t *testing.T) {
	content := strings.Replace(cadtest.BuildCube("cube", cadtest.Millimetre, 1), "DATA;\n", "DATA;\n#9999=A(1 2);\n", 1)
	formattest.AssertDiagnostic(t, readSTEP.Open(t, content).Report, "line 8: syntax error")
}

func TestErrorMessagesIncludeTheCause(t *testing.T) {
	cube := cadtest.BuildCube("cube", cadtest.Millimetre, 1)
	square := cadtest.BuildIGES(cadtest.IGESEntity{Type: 128, Parameters: cadtest.IGESSquare})
	for _, c := range []struct {
		read                     formattest.Reader
		content, expectedMessage string
	}{
		{readSTEP, cube[:len(cube)/2], "truncated"},
		{readSTEP, "text", "not a STEP file"},
		{readSTEP, cadtest.NewSTEP(cadtest.Metre).EncodeText(), "no geometry"},
		{readSTEP, cadtest.BuildExternalAssembly("top", "missing.stp"), "missing.stp"},
		{readIGES, "text", "not an IGES file"},
		{readIGES, square[:len(square)-170], "truncated"},
	} {
		_, err := c.read(source.NewFromBytes(t.Context(), "model", []byte(c.content), source.Limits{}))
		if err == nil || !strings.Contains(err.Error(), c.expectedMessage) {
			t.Errorf("error %v, expected one containing %q", err, c.expectedMessage)
		}
	}
}
