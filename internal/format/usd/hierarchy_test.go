package usd

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// defineOperations returns the USDA text for xformOp attributes and their xformOpOrder. Each operation has the form
// "type name = value", where name omits the "xformOp:" prefix. An operation without " = " is only listed in
// xformOpOrder.
func defineOperations(operations ...string) string {
	var text strings.Builder
	var names []string
	for _, operation := range operations {
		name, value, hasValue := strings.Cut(operation, " = ")
		if hasValue {
			typeName, suffix, _ := strings.Cut(name, " ")
			fmt.Fprintf(&text, "%s xformOp:%s = %s\n", typeName, suffix, value)
			name = "xformOp:" + strings.TrimSuffix(suffix, ".timeSamples")
		}
		names = append(names, strconv.Quote(name))
	}
	return text.String() + "token[] xformOpOrder = [" + strings.Join(names, ", ") + "]\n"
}

func TestTransformOperations(t *testing.T) {
	for _, c := range []struct {
		operations []string
		expected   mgl64.Vec3 // the position of the point (1, 0, 0), with a parent prim that translates by 100 along Z
	}{
		{[]string{"double3 translate = (1, 2, 3)", "float rotateZ = 90", "float3 scale = (2, 1, 1)"}, mgl64.Vec3{1, 4, 103}},
		{[]string{"float3 rotateXYZ = (90, 0, 90)"}, mgl64.Vec3{0, 1, 100}},
		{[]string{"float3 rotateZYX = (90, 0, 90)"}, mgl64.Vec3{0, 0, 101}},
		{[]string{"quatf orient = (0.5, 0.5, 0.5, 0.5)"}, mgl64.Vec3{0, 1, 100}},
		{[]string{"float3 translate:pivot = (2, 0, 0)", "float rotateY = 180", "!invert!xformOp:translate:pivot"}, mgl64.Vec3{3, 0, 100}},
		{[]string{"float3 scale = (1, 2, 1)", "float rotateZ = 45", "double translateX = 1"}, mgl64.Vec3{math.Sqrt2, 2 * math.Sqrt2, 100}},
		{[]string{"matrix4d transform = ((0, -2, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (5, 6, 7, 1))"}, mgl64.Vec3{5, 4, 107}},
		{[]string{"!resetXformStack!", "float scaleX = 3"}, mgl64.Vec3{3, 0, 0}},
	} {
		text := `def Xform "P" {` + defineOperations("double translateZ = 100") + `def Mesh "M" {` + triangle + defineOperations(c.operations...) + `} }`
		runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) { assertPosition(t, animation.NewPose(m), "M", 1, c.expected) })
	}
}

func TestStageMetadata(t *testing.T) {
	m := reader.Open(t, header+`def Cube "C" {}`)
	ft.AssertEqual(t, "defaults", fmt.Sprint(m.Format, m.Up, m.MetresPerUnit), "USD text[0 1 0] 0.01")
	runInBothFormats(t, `( upAxis = "Z" metersPerUnit = 0.0254 doc = "a chair" customLayerData = { string creator = "a tool" } )
		def Cube "C" ( variants = { string size = "large" } ) {}`, nil, func(t *testing.T, m *scene.Model) {
		ft.AssertEqual(t, "metadata", fmt.Sprint(m.Up, m.MetresPerUnit, m.Metadata), "[0 0 1] 0.0254 [{creator a tool} {documentation a chair} {variant C size large}]")
	})
}

func TestPurposeAndVisibility(t *testing.T) {
	const commonPrims = `def Cube "Default" {} def Xform "G" { token purpose = "guide"; def Cube "Guide" {} } def Cube "Proxy" { token purpose = "proxy" }
		def Scope "I" { token visibility = "invisible"; def Cube "Invisible" {} } over "O" { def Cube "Undefined" {} } class "C" { def Cube "Abstract" {} }`
	for text, expected := range map[string]string{commonPrims: "[Default Proxy]", commonPrims + `def Cube "Render" { token purpose = "render" }`: "[Default Render]"} {
		runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
			var names []string
			for i, isVisible := range animation.NewPose(m).Visible {
				if isVisible && m.Nodes[i].Mesh != scene.None {
					names = append(names, m.Nodes[i].Name)
				}
			}
			ft.AssertEqual(t, "visible nodes", fmt.Sprint(names), expected)
		})
	}
}

func TestReferencesAndInstancesShareMeshes(t *testing.T) {
	runInBothFormats(t, `def "A" ( references = </P> ) {} def "B" ( references = </P> ) {}
		def "C" ( references = </P> instanceable = true ) {} def "D" ( references = </P> instanceable = true ) { color3f[] primvars:displayColor = [(1, 0, 0)] }
		over "P" { def Mesh "M" {`+triangle+`} }`, nil, func(t *testing.T, m *scene.Model) {
		var meshes []int
		for _, node := range m.Nodes {
			meshes = append(meshes, node.Mesh)
		}
		ft.AssertEqual(t, "meshes", fmt.Sprint(meshes), "[-1 0 -1 0 -1 0 -1 1]")
		ft.AssertEqual(t, "shared positions", &m.Meshes[0].Primitives[0].GetGeometry().Positions[0], &m.Meshes[1].Primitives[0].GetGeometry().Positions[0])
	})
}

func TestStaticPointInstancers(t *testing.T) {
	runInBothFormats(t, `def PointInstancer "Outer" ( inactiveIds = [8] ) { rel prototypes = [<Inner>, </Other/M>]; int[] protoIndices = [0, 0, 1, 1, 1]
		point3f[] positions = [(100, 0, 0), (200, 0, 0), (0, 0, 1), (0, 0, 2), (0, 0, 3)]; int64[] ids = [5, 6, 7, 8, 9]; int64[] invisibleIds = [9]
		def PointInstancer "Inner" { rel prototypes = <Leaf>; int[] protoIndices = [0]; point3f[] positions = [(10, 0, 0)]
			float3[] scales = [(2, 2, 2)]; quath[] orientations = [(0, 0, 0, 1)]`+defineOperations("double translateY = 5")+`
			def Cube "Leaf" {`+defineOperations("double translateX = 1")+`} } }
		over "Other" { def Mesh "M" {`+triangle+`} }`, nil, func(t *testing.T, m *scene.Model) {
		for name, expected := range map[string]string{"Leaf": "[[108 5 0] [208 5 0]]", "M": "[[0 0 1]]"} {
			var origins []mgl64.Vec3
			for _, instance := range m.Nodes[findNode(t, m, name)].Instances {
				origins = append(origins, instance.Col(3).Vec3())
			}
			assertNumbers(t, name, origins, expected)
		}
		ft.AssertEqual(t, "node count", len(m.Nodes), 3)
	})
}

func TestCameras(t *testing.T) {
	runInBothFormats(t, `def Cube "C" {}
		def Camera "P" { float focalLength.timeSamples = { 0: 10, 24: 20 } float verticalAperture = 20; float horizontalAperture = 30; float2 clippingRange = (0.5, 90) }
		def Camera "O" { token projection = "orthographic"; float verticalAperture = 40; float horizontalAperture = 60 }`, nil, func(t *testing.T, m *scene.Model) {
		p, o := m.Cameras[m.Nodes[findNode(t, m, "P")].Camera], m.Cameras[1]
		assertNumbers(t, "perspective", []float32{p.ViewAngle, p.AspectRatio, p.Near, p.Far, evaluatePose(m, 1).Cameras[0].ViewAngle}, "[1.57 1.5 0.5 90 0.927]")
		ft.AssertEqual(t, "orthographic", fmt.Sprint(p.Orthographic, o.Orthographic, o.HalfWidth, o.HalfHeight), "false true 3 2")
	})
}

func TestLights(t *testing.T) {
	for _, c := range []struct {
		typeName, attributes string
		kind                 scene.LightKind
		expected             string // the intensity, and the inner and outer cone angles
	}{
		{"DistantLight", "float inputs:intensity = 10000", scene.Directional, "[0.672 0 0]"},
		{"DistantLight", "float intensity = 1; float inputs:exposure = 1; bool inputs:normalize = 1", scene.Directional, "[2 0 0]"},
		{"SphereLight", "float inputs:radius = 2", scene.Point, "[12.6 0 0]"},
		{"SphereLight", "bool inputs:normalize = 1; float inputs:shaping:cone:angle = 45; float inputs:shaping:cone:softness = 0.5", scene.Spot, "[0.25 0.393 0.785]"},
		{"RectLight", "float inputs:width = 2; float inputs:height = 3; color3f inputs:color = (2, 0, 0)", scene.Spot, "[12 0 1.57]"},
		{"SphereLight", "float inputs:intensity = 1e6", scene.Point, "[314 0 0]"}, // limited to π lux at a distance of 10
	} {
		light := reader.Open(t, fmt.Sprintf(`%sdef Cube "C" {} def %s "L" { %s; %s }`, header, c.typeName, c.attributes, defineOperations("double translateZ = 10"))).Lights[0]
		ft.AssertEqual(t, c.attributes, light.Kind, c.kind)
		assertNumbers(t, c.attributes, []float32{light.Intensity, light.InnerCone, light.OuterCone}, c.expected)
	}
}
