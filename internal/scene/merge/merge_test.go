package merge

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// newTestModel returns a model with an element of every type, all with the given name. Its child node is translated by up.
func newTestModel(name string, up mgl64.Vec3, metresPerUnit float64, variants ...string) *scene.Model {
	parent, child, material := scene.NewNode(name), scene.NewNode(name), scene.NewMaterial(name)
	parent.Children, child.Parent, child.Translation = []int{1}, 0, up
	child.Mesh, child.Skin, child.Camera, child.Light = 0, 0, 0, 0
	material.Textures[scene.NormalMap].Image = 0
	clip := scene.Clip{Name: name}
	for _, field := range []scene.Field{scene.NodeVisible, scene.TextureRotation, scene.LightOuterCone, scene.CameraViewAngle} {
		clip.Channels = append(clip.Channels, scene.Channel{Target: scene.Target{Field: field}})
	}
	primitive := new(scene.Primitive)
	var mappings []scene.VariantMapping
	for variant := range variants {
		mappings = append(mappings, scene.VariantMapping{Variant: variant, Material: 1})
	}
	primitive.SetVariantMappings(mappings)
	return &scene.Model{
		Path: name, Up: up, MetresPerUnit: metresPerUnit, Scenes: []scene.Scene{{Roots: []int{0}}}, Nodes: []scene.Node{parent, child},
		Meshes:    []scene.Mesh{{Name: name, Primitives: []*scene.Primitive{primitive}}},
		Materials: []scene.Material{material, material}, Images: []scene.Image{{Name: name}}, Skins: []scene.Skin{{Joints: []int{1}}},
		Cameras: []scene.Camera{{Name: name}}, Lights: []scene.Light{{Name: name}}, Clips: []scene.Clip{clip}, Variants: variants, Report: new(scene.Report),
	}
}

var yAxis, zAxis = mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}

func TestMergeRemapsEveryIndex(t *testing.T) {
	second := newTestModel("b", yAxis, 1, "blue")
	result := MergeModels([]*scene.Model{newTestModel("a", yAxis, 1, "red"), second}, Options{})
	node, channels := result.Nodes[5], result.Clips[1].Channels
	primitive := result.Meshes[node.Mesh].Primitives[0]
	actual := []string{
		result.Nodes[node.Parent].Name, result.Nodes[result.Nodes[node.Parent].Parent].Name, result.Nodes[result.Skins[node.Skin].Joints[0]].Name,
		result.Meshes[node.Mesh].Name, result.Cameras[node.Camera].Name, result.Lights[node.Light].Name,
		result.Images[result.Materials[primitive.Material].Textures[scene.NormalMap].Image].Name,
		result.Nodes[channels[0].Target.Index].Name, result.Materials[channels[1].Target.Index].Name,
		result.Lights[channels[2].Target.Index].Name, result.Cameras[channels[3].Target.Index].Name,
	}
	if slices.ContainsFunc(actual, func(name string) bool { return name != "b" }) || result.FindModelOfImage(1) != 1 {
		t.Errorf("the indices of model b resolve to %q, and its image to source model %d", actual, result.FindModelOfImage(1))
	}
	materials := []int{primitive.GetMaterial(0), primitive.GetMaterial(1)}
	if !slices.Equal(result.Variants, []string{"red", "blue"}) || !slices.Equal(materials, []int{2, 3}) {
		t.Errorf("variants %q map to materials %v", result.Variants, materials)
	}
	if second.Nodes[1].Mesh != 0 || second.Clips[0].Channels[0].Target.Index != 0 {
		t.Error("the source model was modified")
	}
	second.Report.Add(scene.InvalidData, "/meshes/0/primitives/0", "truncated")
	if result.CollectDiagnostics(); result.Report.ListDiagnostics()[0].String() != "/meshes/1/primitives/0: b: truncated" {
		t.Errorf("diagnostics are %v", result.Report.ListDiagnostics())
	}
}

func TestMergeConvertsUpAxisAndUnit(t *testing.T) {
	for _, test := range []struct {
		other    *scene.Model
		options  Options
		expected mgl64.Vec3
	}{
		{newTestModel("same conventions", zAxis, 0.001), Options{}, zAxis},
		{newTestModel("glTF", yAxis, 1), Options{}, yAxis.Mul(0.001)},
		{newTestModel("SameUnit", yAxis, 1), Options{SameUnit: true}, yAxis},
		{newTestModel("SameUp", yAxis, 1), Options{SameUp: true}, zAxis.Mul(0.001)},
	} {
		pose := animation.NewPose(MergeModels([]*scene.Model{newTestModel("STL", zAxis, 0.001), test.other}, test.options).Model)
		if actual := pose.WorldMatrices[2].Col(3).Vec3(); actual.Sub(test.expected).Len() > 1e-12 {
			t.Errorf("merged with %s: position is %v, expected %v", test.other.Path, actual, test.expected)
		}
	}
}

func TestMergeSumsUnsizedPointCounts(t *testing.T) {
	first, second := newTestModel("a", yAxis, 1), newTestModel("b", yAxis, 1)
	first.UnsizedPointCount, second.UnsizedPointCount = 30, 12
	if actual := MergeModels([]*scene.Model{first, second}, Options{}).UnsizedPointCount; actual != 42 {
		t.Errorf("UnsizedPointCount is %d, expected 42", actual)
	}
}

func TestCollectDiagnosticsRemapsPointers(t *testing.T) {
	for pointer, expected := range map[string]string{
		"/nodes/1/scale": "/nodes/5/scale", "/meshes/0": "/meshes/1", "/materials/1": "/materials/3", "/images/0": "/images/1",
		"/skins/0": "/skins/1", "/cameras/0/perspective": "/cameras/1/perspective",
		"/accessors/0": "/accessors/0", "line 12": "line 12", "": "",
	} {
		second := newTestModel("b", yAxis, 1)
		second.Report.Add(scene.Repair, pointer, "invalid")
		result := MergeModels([]*scene.Model{newTestModel("a", yAxis, 1), second}, Options{})
		result.CollectDiagnostics()
		if actual := result.Report.ListDiagnostics()[0].Location; actual != expected {
			t.Errorf("%q is remapped to %q, expected %q", pointer, actual, expected)
		}
	}
}
