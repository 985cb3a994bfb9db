package external_test

import (
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

func buildFullMaterial() scene.Material {
	m := scene.NewMaterial("paint")
	m.Features, m.AlphaMode, m.DoubleSided = scene.Specular|scene.Clearcoat|scene.Sheen|scene.Transmission, scene.Mask, true
	m.BaseColor, m.Metallic, m.Roughness, m.AlphaCutoff, m.NormalScale, m.OcclusionStrength = [4]float32{0.1, 0.2, 0.3, 0.4}, 0.5, 0.6, 0.7, -2, 0.8
	m.Emissive, m.EmissiveStrength, m.IOR, m.Specular, m.SpecularColor = [3]float32{1, 0.5, 0}, 3, 1.3, 0.9, [3]float32{2, 1, 0}
	m.Clearcoat, m.ClearcoatRoughness, m.SheenColor, m.SheenRoughness, m.Transmission = 0.2, 0.3, [3]float32{0, 1, 0}, 0.4, 0.5
	for _, slot := range []scene.Slot{scene.BaseColorMap, scene.MetallicRoughnessMap, scene.NormalMap, scene.OcclusionMap, scene.EmissiveMap, scene.SpecularColorMap} {
		m.Textures[slot] = scene.NewTexture(0)
	}
	m.Textures[scene.NormalMap] = scene.Texture{
		UVSet: 1, Sampler: scene.Sampler{WrapS: scene.ClampToEdge, WrapT: scene.MirroredRepeat}, Offset: [2]float32{1, 2}, Scale: [2]float32{3, 4}, Rotation: 5,
	}
	return m
}

// buildFullModel returns a model that uses every feature that package glb encodes.
func buildFullModel() *scene.Model {
	positions, normals, uvs := []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}, []mgl32.Vec2{{0, 0}, {1, 0}, {0, 1}}
	newPrimitive := func(topology scene.Topology, material int, g scene.Geometry) *scene.Primitive {
		g.Positions, g.Bounds = positions, scene.ComputeBounds(positions)
		return &scene.Primitive{Topology: topology, Material: material, Decode: func() (*scene.Geometry, error) { return &g, nil }}
	}
	root, part, skinned := scene.NewNode("root"), scene.NewNode("part"), scene.NewNode("skinned")
	root.Children, root.Translation, root.Rotation, root.Scale = []int{1, 2}, mgl64.Vec3{1e9 + 0.125, 2, 3}, mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, mgl64.Vec3{1, 2, -1}
	part.Parent, part.Mesh, part.Camera, part.Light, part.Hidden, part.Matrix = 0, 0, 1, 0, true, new(mgl64.ShearX3D(1, 2))
	skinned.Parent, skinned.Mesh, skinned.Skin, skinned.Weights = 0, 1, 0, []float32{0.5}
	unlit := scene.NewMaterial("unlit")
	unlit.Features = scene.Unlit
	model := &scene.Model{
		Format: "mock 1.0", Metadata: []scene.Property{{Name: "author", Value: "É"}}, Up: mgl64.Vec3{0, 0, -1}, MetresPerUnit: 0.0254,
		UnsizedPointCount: 3, ByteCounts: scene.ByteCounts{Geometry: 1, Textures: 2, Animation: 3}, Report: new(scene.Report),
		Scenes: []scene.Scene{{Name: "scene", Roots: []int{0}}}, Nodes: []scene.Node{root, part, skinned},
		Meshes: []scene.Mesh{
			{Name: "part", Primitives: []*scene.Primitive{
				newPrimitive(scene.Triangles, 1, scene.Geometry{Normals: normals, Indices: []uint32{0, 1, 2}, EdgeIndices: []uint32{0, 1, 1, 2}}),
				newPrimitive(scene.Lines, 1, scene.Geometry{Indices: []uint32{0, 1, 1, 2}, Colors: []mgl32.Vec4{{1, 0, 0, 1}, {}, {}}}),
				newPrimitive(scene.Points, 1, scene.Geometry{ByteColors: [][4]uint8{{1, 2, 3, 4}, {}, {}}, SRGBColors: true}),
			}},
			{Name: "skinned", MorphTargetNames: []string{"smile"}, Primitives: []*scene.Primitive{newPrimitive(scene.Triangles, 0, scene.Geometry{
				Normals: normals, Tangents: []mgl32.Vec4{{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}}, UVs: [][]mgl32.Vec2{uvs, uvs},
				Joints: [][][4]uint16{make([][4]uint16, 3)}, Weights: [][]mgl32.Vec4{{{1}, {1}, {1}}}, MorphTargets: []scene.MorphTarget{{Positions: normals, Normals: positions}},
			})}},
		},
		Materials: []scene.Material{buildFullMaterial(), unlit},
		Images:    []scene.Image{{Name: "embedded", Read: func() ([]byte, error) { return []byte("image"), nil }}},
		Skins:     []scene.Skin{{Name: "skin", Joints: []int{0}, InverseBindMatrices: []mgl64.Mat4{mgl64.Translate3D(1, 2, 3)}}},
		Clips: []scene.Clip{{Name: "clip", Duration: 2, StartTime: 5, Channels: []scene.Channel{
			{Target: scene.Target{Field: scene.NodeRotation}, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 1, 1, 0, 0, 0}},
			{Target: scene.Target{Field: scene.NodeWeights, Index: 2}, Interpolation: scene.InterpolationStep, Times: []float32{1}, Values: []float32{0.25}},
		}}},
		Cameras: []scene.Camera{
			{Name: "perspective", ViewAngle: 1, HalfHeight: 1, AspectRatio: 2, Near: 0.5},
			{Name: "orthographic", Orthographic: true, ViewAngle: mgl32.DegToRad(45), HalfHeight: 2, HalfWidth: 3, Near: 1, Far: 9},
		},
		Lights: []scene.Light{{Name: "spot", Kind: scene.Spot, Color: [3]float32{1, 0.5, 0}, Intensity: 7, Range: 8, InnerCone: 0.25, OuterCone: 0.5}},
	}
	model.Report.Add(scene.Repair, "line 1", "mock warning")
	return model
}

func assertDeepEqual[T any](t *testing.T, label string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s:\n  actual %+v\nexpected %+v", label, actual, expected)
	}
}

func TestModelIsUnchangedByRoundTrip(t *testing.T) {
	actual, expected := formattest.Reader(newMockImporter("full model").Read).Open(t, "content"), buildFullModel()
	for i, mesh := range expected.Meshes {
		formattest.AssertEqual(t, "primitive count", len(actual.Meshes[i].Primitives), len(mesh.Primitives))
		for j, expectedPrimitive := range mesh.Primitives {
			p := actual.Meshes[i].Primitives[j]
			expectedGeometry, _ := expectedPrimitive.Decode()
			assertDeepEqual(t, "geometry", p.GetGeometry(), expectedGeometry)
			assertDeepEqual(t, "topology and material", [2]int{int(p.Topology), p.Material}, [2]int{int(expectedPrimitive.Topology), expectedPrimitive.Material})
		}
		actual.Meshes[i].Primitives, expected.Meshes[i].Primitives = nil, nil
	}
	if data, err := actual.Images[0].Read(); err != nil || string(data) != "image" {
		t.Errorf("image data %q, error %v", data, err)
	}
	actual.Images[0].Read, expected.Images[0].Read, actual.Path = nil, nil, ""
	assertDeepEqual(t, "diagnostics", actual.Report.ListDiagnostics(), expected.Report.ListDiagnostics())
	assertDeepEqual(t, "model", actual, expected)
}
