package gltf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/codec/draco/dracotest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

func TestUnknownAndUndeclaredExtensions(t *testing.T) {
	b := gltftest.New()
	b.Set("extensionsUsed", `["ACME_glitter"]`)
	b.AddMaterial(`{"extensions": {"KHR_materials_unlit": {}}}`)
	m := loadModel(t, b, `"ACME_glitter" is not supported`, `/materials/0: the extension "KHR_materials_unlit" is missing`)
	assertEqual(t, "extensions", m.Extensions, []string{"ACME_glitter", "KHR_materials_unlit"})
}

func TestMeshQuantization(t *testing.T) {
	b := gltftest.New()
	b.Set("extensionsRequired", `["KHR_mesh_quantization"]`)
	b.AddMeshNode(gltftest.Object{}.With("mode", 0).
		WithAttribute("POSITION", gltftest.AddAccessor[int16](b, "VEC3", true, 32767, -32767, 0)).
		WithAttribute("NORMAL", gltftest.AddAccessor[int8](b, "VEC3", true, -128, 0, 0)).
		WithAttribute("TEXCOORD_0", gltftest.AddAccessor[uint16](b, "VEC2", false, 300, 2)))
	m := loadModel(t, b)
	g := getFirstGeometry(m)
	assertEqual(t, "position", g.Positions, []mgl32.Vec3{{1, -1, 0}})
	assertEqual(t, "normal", g.Normals, []mgl32.Vec3{{-1, 0, 0}})
	assertEqual(t, "UV", g.UVs[0], []mgl32.Vec2{{300, 2}})
	assertEqual(t, "declared bounds", m.Meshes[0].Primitives[0].Bounds, g.Bounds)
}

// meshoptStream encodes the indices 0, 1, 2: a header byte, three zigzag deltas and four bytes of padding.
var meshoptStream = []byte{0xd1, 0, 4, 4, 0, 0, 0, 0}

func buildMeshoptTriangle(extension string, stream []byte) *gltftest.Builder {
	b := gltftest.New()
	view := b.Add("bufferViews", `{"buffer": 1, "byteLength": 6, "extensions": {%q:
		{"buffer": 0, "byteOffset": %d, "byteLength": %d, "byteStride": 2, "count": 3, "mode": "INDICES"}}}`, extension, b.AppendData(stream), len(stream))
	b.AddMeshNode(b.NewTriangle().With("indices", b.Add("accessors", `{"bufferView": %d, "componentType": 5123, "type": "SCALAR", "count": 3}`, view)))
	b.Set("buffers", `[{"byteLength": %d}, {"byteLength": 6}]`, len(b.GetBuffer()))
	return b
}

func assertDecodeFails(t *testing.T, b *gltftest.Builder, expected string) {
	t.Helper()
	m, err := readBytes(b.EncodeGLB())
	if err != nil {
		t.Fatal(err)
	}
	assertErrorContains(t, publishGeometry(m), expected)
}

func TestMeshoptCompression(t *testing.T) {
	for _, extension := range []string{"EXT_meshopt_compression", "KHR_meshopt_compression"} {
		m := loadModel(t, buildMeshoptTriangle(extension, meshoptStream))
		assertEqual(t, extension, getFirstGeometry(m).Indices, []uint32{0, 1, 2})
		assertEqual(t, "stored byte count", m.ByteCounts.Geometry, int64(3*12+len(meshoptStream)))
		assertDecodeFails(t, buildMeshoptTriangle(extension, meshoptStream[:3]), "meshes[0].primitives[0]: bufferViews[0]: ")
	}
}

func buildDracoGrid(stream []byte) *gltftest.Builder {
	b := gltftest.New()
	b.AddMeshNode(gltftest.Object{}.
		WithAttribute("POSITION", b.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": 9, "min": [0, 0, 0], "max": [2, 2, 2]}`)).
		With("indices", b.Add("accessors", `{"componentType": 5123, "type": "SCALAR", "count": 24}`)).
		With("extensions", fmt.Sprintf(`{"KHR_draco_mesh_compression": {"bufferView": %d, "attributes": {"POSITION": 0}}}`, b.AddBufferView(stream))))
	return b
}

func TestDracoCompression(t *testing.T) {
	grid := dracotest.GenerateGrid(3)
	stream := dracotest.Encode(t, grid, 10)
	g := getFirstGeometry(loadModel(t, buildDracoGrid(stream)))
	assertEqual(t, "indices", g.Indices, grid.Indices)
	if !slices.EqualFunc(castSlice[float32](g.Positions), grid.Positions, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-3 }) {
		t.Errorf("positions: actual %v, expected %v", g.Positions, grid.Positions)
	}
	assertDecodeFails(t, buildDracoGrid(stream[:len(stream)/2]), "meshes[0].primitives[0]: ")
}

func TestDracoAccessorsAreExemptFromViewlessLimit(t *testing.T) {
	b := buildDracoGrid(dracotest.Encode(t, dracotest.GenerateGrid(3), 10))
	m, err := readBytes(bytes.Replace(b.EncodeGLTF(), []byte(`"count":24`), []byte(`"count":30000000`), 1))
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "declared triangles", m.Meshes[0].Primitives[0].ElementCount, 10_000_000)
}

func TestInstancing(t *testing.T) {
	b := gltftest.New()
	b.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d, "ROTATION": %d, "SCALE": %d}}}}`,
		b.AddMesh(b.NewTriangle()), b.AddFloats("VEC3", 0, 0, 0, 5, 0, 0), gltftest.AddAccessor[int8](b, "VEC4", true, 0, 0, 0, 127, 0, 0, 127, 0), b.AddFloats("VEC3", 1, 1, 1, 2, 3, 4))
	assertEqual(t, "instances", loadModel(t, b).Nodes[0].Instances, []mgl64.Mat4{mgl64.Ident4(), {0: -2, 5: -3, 10: 4, 12: 5, 15: 1}})
}

func addLightsAndCameras(b *gltftest.Builder) {
	b.Set("extensions", `{"KHR_lights_punctual": {"lights": [{"type": "directional"},
		{"name": "lamp", "type": "spot", "color": [1, 0, 0], "intensity": 9, "range": 4, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}]}}`)
	b.Add("cameras", `{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1, "aspectRatio": 2}}`)
	b.Add("cameras", `{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 3, "znear": 1, "zfar": 2}}`)
}

func TestLightsAndCameras(t *testing.T) {
	b := gltftest.New()
	addLightsAndCameras(b)
	b.AddNode(`{"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 1}}}`)
	m := loadModel(t, b)
	assertEqual(t, "default light", m.Lights[0], scene.Light{Color: [3]float32{1, 1, 1}, Intensity: 1, OuterCone: math.Pi / 4})
	assertEqual(t, "spot", m.Lights[m.Nodes[0].Light], scene.Light{Name: "lamp", Kind: scene.Spot, Color: [3]float32{1}, Intensity: 9, Range: 4, InnerCone: 0.25, OuterCone: 0.5})
	assertEqual(t, "perspective", m.Cameras[0], scene.Camera{ViewAngle: 0.5, HalfHeight: 1, AspectRatio: 2, Near: 1})
	assertEqual(t, "orthographic", m.Cameras[m.Nodes[0].Camera], scene.Camera{Orthographic: true, ViewAngle: math.Pi / 4, HalfHeight: 3, HalfWidth: 2, Near: 1, Far: 2})
}

func TestInvalidClipPlanesAreRepaired(t *testing.T) {
	b := gltftest.New()
	b.Add("cameras", `{"type": "perspective", "perspective": {"yfov": 1, "znear": 5, "zfar": 2}, "orthographic": {"znear": 1}}`)
	b.Add("cameras", `{"type": "orthographic", "orthographic": {"xmag": -2, "ymag": 1, "znear": -1, "zfar": 2}}`)
	m := loadModel(t, b, "/cameras/0/perspective/zfar: 2 does not exceed znear 5", "/cameras/1/orthographic/znear: -1 is out of range")
	assertEqual(t, "cameras", m.Cameras, []scene.Camera{
		{ViewAngle: 1, HalfHeight: 1}, {Orthographic: true, ViewAngle: math.Pi / 4, HalfHeight: 1, HalfWidth: 2, Far: 2},
	})
}

func TestNodeVisibility(t *testing.T) {
	b := gltftest.New()
	b.AddNode(`{"children": [%d], "extensions": {"KHR_node_visibility": {"visible": false}}}`, b.AddNode(`{}`))
	clip := b.AddAnimation("/nodes/1/extensions/KHR_node_visibility/visible", "STEP", []float32{0, 1}, gltftest.AddAccessor[uint8](b, "SCALAR", false, 0, 1))
	pose := animation.NewPose(loadModel(t, b))
	assertEqual(t, "rest pose", pose.Visible, []bool{false, false})
	pose.Evaluate([]int{clip}, 1)
	assertEqual(t, "animated pose", pose.Visible, []bool{true, true})
	pose.Evaluate(nil, 0)
	assertEqual(t, "restored rest pose", pose.Visible, []bool{false, false})
}

func TestAnimationPointer(t *testing.T) {
	type pose = animation.Pose
	for pointer, getValues := range map[string]func(*pose) []float32{
		"/nodes/0/weights/1": func(p *pose) []float32 { return p.Weights[0][1:] },
		"/materials/0/pbrMetallicRoughness/baseColorFactor":                  func(p *pose) []float32 { return p.Materials[0].BaseColor[:] },
		"/materials/0/extensions/KHR_materials_sheen/sheenColorFactor":       func(p *pose) []float32 { return p.Materials[0].SheenColor[:] },
		"/materials/0/normalTexture/scale":                                   func(p *pose) []float32 { return []float32{p.Materials[0].NormalScale} },
		"/materials/0/normalTexture/extensions/KHR_texture_transform/offset": func(p *pose) []float32 { return p.Materials[0].Textures[scene.NormalMap].Offset[:] },
		"/extensions/KHR_lights_punctual/lights/1/spot/outerConeAngle":       func(p *pose) []float32 { return []float32{p.Lights[1].OuterCone} },
		"/cameras/0/perspective/aspectRatio":                                 func(p *pose) []float32 { return []float32{p.Cameras[0].AspectRatio} },
		"/cameras/0/perspective/znear":                                       func(p *pose) []float32 { return []float32{p.Cameras[0].Near} },
		"/cameras/0/perspective/zfar":                                        func(p *pose) []float32 { return []float32{p.Cameras[0].Far} },
		"/cameras/1/orthographic/xmag":                                       func(p *pose) []float32 { return []float32{p.Cameras[1].HalfWidth} },
		"/cameras/1/orthographic/znear":                                      func(p *pose) []float32 { return []float32{p.Cameras[1].Near} },
		"/cameras/1/orthographic/zfar":                                       func(p *pose) []float32 { return []float32{p.Cameras[1].Far} },
		"/cameras/0/perspective/yfov":                                        func(p *pose) []float32 { return []float32{p.Cameras[0].ViewAngle} },
	} {
		b := gltftest.New()
		addLightsAndCameras(b)
		b.AddMeshNode(b.NewTriangle().With("targets", "[{}, {}]").With("material", b.AddMaterial(`{}`)))
		restValues := getValues(animation.NewPose(loadModel(t, b)))
		keyframes := append(make([]float32, len(restValues)), slices.Repeat([]float32{0.5}, len(restValues))...)
		clip := b.AddAnimation(pointer, "LINEAR", []float32{0, 2}, b.AddFloats([]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[len(restValues)], keyframes...))
		p := animation.NewPose(loadModel(t, b))
		p.Evaluate([]int{clip}, 1)
		assertEqual(t, pointer, getValues(p), slices.Repeat([]float32{0.25}, len(restValues)))
		p.Evaluate(nil, 0)
		assertEqual(t, pointer+" in the rest pose", getValues(p), restValues)
	}
}

func TestAnimatedFactorEnablesMaterialFeature(t *testing.T) {
	b := gltftest.New()
	b.AddMaterial(`{"extensions": {"KHR_materials_clearcoat": {}}}`)
	b.AddAnimation("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", "LINEAR", []float32{0, 1}, b.AddFloats("SCALAR", 0, 1))
	assertEqual(t, "features", loadModel(t, b).Materials[0].Features, scene.Clearcoat)
}

func TestMetadataAndXMP(t *testing.T) {
	b := gltftest.New()
	b.Set("asset", `{"version": "2.0", "generator": "lathe", "copyright": "CC0", "extensions": {"KHR_xmp_json_ld": {"packet": 0}}}`)
	b.Set("extensions", `{"KHR_xmp_json_ld": {"packets": [{"@context": {"dc": "x"}, "dc:subject": {"@set": ["cup", "tea"]},
		"dc:title": {"@type": "rdf:Alt", "rdf:_1": {"@language": "en", "@value": "Cup"}}}]}}`)
	assertEqual(t, "metadata", fmt.Sprint(loadModel(t, b).Metadata), "[{generator lathe} {copyright CC0} {dc:subject cup, tea} {dc:title Cup}]")
}

func TestVRMFacesForwardWithoutDiagnostics(t *testing.T) {
	for extensions, expectedX := range map[string]float64{`["VRM"]`: -1, `["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon"]`: 1} {
		b := gltftest.New()
		b.Set("extensionsUsed", "%s", extensions)
		b.Set("extensionsRequired", "%s", extensions)
		b.AddMeshNode(b.NewTriangle())
		world := animation.NewPose(loadModel(t, b)).WorldMatrices[0]
		assertEqual(t, extensions, scene.TransformPoint(&world, mgl64.Vec3{1, 2, 3}), mgl64.Vec3{expectedX, 2, 3 * expectedX})
	}
}

// The AVIF decoder is unavailable in this test, because its executable is not in the directory of the test binary.
func TestAVIFTextureUsesFallbackWithoutDecoder(t *testing.T) {
	for textureJSON, expectedImage := range map[string]int{`"source": 0,`: 0, "": 1} {
		b := gltftest.New()
		b.Set("extensionsUsed", `["EXT_texture_avif"]`)
		b.AddImage("image/png", []byte("fallback"))
		texture := b.Add("textures", `{%s "extensions": {"EXT_texture_avif": {"source": %d}}}`, textureJSON, b.AddImage("image/avif", []byte("AVIF")))
		b.AddMaterial(`{"emissiveTexture": {"index": %d}}`, texture)
		assertEqual(t, "image index", loadModel(t, b).Materials[0].Textures[scene.EmissiveMap].Image, expectedImage)
	}
}
