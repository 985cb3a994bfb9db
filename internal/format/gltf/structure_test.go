package gltf

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

func TestInvalidFilesAreRejected(t *testing.T) {
	setMember := func(name, text string) func(*gltftest.Builder) {
		return func(b *gltftest.Builder) { b.Set(name, "%s", text) }
	}
	addElement := func(arrayName, text string) func(*gltftest.Builder) {
		return func(b *gltftest.Builder) { b.Add(arrayName, "%s", text) }
	}
	addViewlessAccessor := func(b *gltftest.Builder, count int) int {
		return b.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": %d}`, count)
	}
	for expected, corrupt := range map[string]func(*gltftest.Builder){
		`glTF "3.0" is not supported`:                         setMember("asset", `{"version": "3.0"}`),
		`requires glTF "2.1"`:                                 setMember("asset", `{"version": "2.1", "minVersion": "2.1"}`),
		`extension "ACME_holograms" is not supported`:         setMember("extensionsRequired", `["ACME_holograms"]`),
		`glTF "1.0" is not supported`:                         func(b *gltftest.Builder) { b.Set("asset", `{"version": "1.0"}`); b.Set("nodes", `{"a": {}}`) },
		"depth exceeds the limit of 200":                      setMember("extras", strings.Repeat("[", 200)+strings.Repeat("]", 200)),
		"nodes[1].mesh: value is not an integer":              addElement("nodes", `{"mesh": 0.5}`),
		"nodes[1]: mesh index 1 is out of range":              addElement("nodes", `{"mesh": 1}`),
		"nodes[1].children[0]: node index -1 is out of range": addElement("nodes", `{"children": [-1]}`),
		"nodes[1]: node hierarchy has a cycle":                func(b *gltftest.Builder) { b.AddNode(`{"children": [2]}`); b.AddNode(`{"children": [1]}`) },
		"skins[0]: skin has no joints":                        addElement("skins", `{}`),
		"invalid primitive mode 7":                            func(b *gltftest.Builder) { b.AddMeshNode(b.NewTriangle().With("mode", 7)) },
		"buffers[0]: buffer is truncated":                     setMember("buffers", `[{"byteLength": 4000}]`),
		"buffers[0]: byteLength 5000000000 exceeds":           setMember("buffers", `[{"byteLength": 5e9}]`),
		"network URLs are not allowed":                        setMember("buffers", `[{"byteLength": 36, "uri": "https://example.invalid/a.bin"}]`),
		"malformed data URI":                                  setMember("buffers", `[{"byteLength": 36, "uri": "data:;base64,!!!!"}]`),
		"bufferViews[1]: end offset 40 exceeds":               addElement("bufferViews", `{"buffer": 0, "byteOffset": 4, "byteLength": 36}`),
		"accessors[1]: end offset 48 exceeds":                 addElement("accessors", `{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4}`),
		"accessors[1].count: value is not an integer":         addElement("accessors", `{"count": -1}`),
		"accessors[1]: accessor has no buffer view":           func(b *gltftest.Builder) { addViewlessAccessor(b, 1e9) },
		"decompressed size 256000000000":                      addElement("bufferViews", `{"extensions": {"EXT_meshopt_compression": {"buffer": 0, "count": 1e9, "byteStride": 256}}}`),
		"materials: allocating":                               setMember("materials", "["+strings.Repeat("{},", 300_000)+"{}]"),
		"primitive instance count 20010001 exceeds the limit of 20000000": func(b *gltftest.Builder) {
			b.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"_ID": %d}}}}`,
				b.AddMesh(slices.Repeat([]gltftest.Object{b.NewTriangle()}, 2001)...), addViewlessAccessor(b, 10_000))
		},
		"joints and morph targets exceeds the limit": func(b *gltftest.Builder) {
			mesh := b.AddMesh(slices.Repeat([]gltftest.Object{b.NewTriangle().WithAttribute("JOINTS_0", 0)}, 100)...)
			skin := b.Add("skins", `{"joints": [%s0]}`, strings.Repeat("0,", 20_000))
			for range 100 {
				b.AddNode(`{"mesh": %d, "skin": %d}`, mesh, skin)
			}
		},
		"nodes[1]: cumulative scale": func(b *gltftest.Builder) {
			for child := range 3 {
				b.AddNode(`{"children": [%d], "scale": [1, -1e38, 1]}`, child)
			}
		},
		"meshes: allocating": func(b *gltftest.Builder) {
			b.AddMeshNode(gltftest.Object{}.WithAttribute("POSITION", addViewlessAccessor(b, 16e6)).WithAttribute("NORMAL", addViewlessAccessor(b, 16e6)))
		},
		"exceeds the limit of 2000000000": func(b *gltftest.Builder) {
			b.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": %d}}}}`,
				b.AddMesh(gltftest.Object{}.WithAttribute("POSITION", addViewlessAccessor(b, 3e6))), addViewlessAccessor(b, 3000))
		},
	} {
		b := gltftest.New()
		b.AddMeshNode(b.NewTriangle())
		corrupt(b)
		_, err := readBytes(b.EncodeGLB())
		assertErrorContains(t, err, expected)
	}
}

func TestNodeLimitIsCheckedBeforeParsing(t *testing.T) {
	_, err := readBytes([]byte(`{"nodes": [` + strings.Repeat("{},", source.MaxNodeCount) + "{}]}"))
	assertErrorContains(t, err, "count 5000001 exceeds the limit")
}

func TestEveryTruncationIsRejected(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewQuad())
	for _, data := range [][]byte{b.EncodeGLB(), b.EncodeGLTF()} {
		for length := range data {
			if _, err := readBytes(data[:length]); err == nil {
				t.Fatalf("%d of %d bytes were accepted", length, len(data))
			}
		}
	}
}

func TestCancelledRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(source.NewFromBytes(ctx, "a.glb", gltftest.New().EncodeGLB(), testLimits)); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, expected context.Canceled", err)
	}
}

func TestDeepHierarchyIsParsedInChunks(t *testing.T) {
	const depth = 30_000
	var nodes strings.Builder
	for i := range depth {
		fmt.Fprintf(&nodes, `{"name": "a\"],{\\", "translation": [1, 0, 0], "children": [%d]},`+"\n", i+1)
	}
	buildFile := func(lastNode string) []byte {
		return []byte(`{"nodes": [` + nodes.String() + lastNode + `], "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}`)
	}
	m := loadBytes(t, buildFile("{}"))
	assertEqual(t, "name", m.Nodes[depth-1].Name, `a"],{\`)
	assertEqual(t, "leaf translation", animation.NewPose(m).WorldMatrices[depth].Col(3), mgl64.Vec4{depth, 0, 0, 1})
	for lastNode, expected := range map[string]string{`{"children": 4}`: "nodes[30000].children", `{"name"}`: "line 30001", ``: "malformed"} {
		_, err := readBytes(buildFile(lastNode))
		assertErrorContains(t, err, expected)
	}
}

func TestHierarchyIsRepaired(t *testing.T) {
	b := gltftest.New()
	b.AddNode(`{"children": [2], "rotation": [0, 0, 0, 2], "extras": {"a":1}}`)
	b.AddNode(`{"children": [2], "scale": [1, null, 1]}`)
	b.AddNode(`{"camera": 3}`)
	b.Set("scenes", `[{"nodes": [1]}, {"name": "second", "nodes": [2]}]`)
	b.Set("scene", "1")
	m := loadModel(t, b, "/nodes/0/rotation", "already a child", "/nodes/1/scale", "camera index 3 is out of range", "not a root")
	assertEqual(t, "scene", m.Scenes[m.DefaultScene], scene.Scene{Name: "second", Roots: []int{0}})
	assertEqual(t, "parent", m.Nodes[2].Parent, 0)
	assertEqual(t, "children", len(m.Nodes[1].Children), 0)
	assertEqual(t, "extras", m.Nodes[0].Extras, `{"a":1}`)
	for _, node := range m.Nodes {
		assertEqual(t, "transform", node.Transform, scene.NewNode("").Transform)
	}
}

func TestMeshesWithoutNodesGetDefaultScene(t *testing.T) {
	b := gltftest.New()
	b.AddMesh(b.NewTriangle())
	assertEqual(t, "bounds", animation.NewPose(loadModel(t, b, "no scene")).ComputeBounds(scene.None), scene.Box{Max: mgl64.Vec3{1, 1, 0}})
}

func TestLargeTranslationsAndMirroringPreservePrecision(t *testing.T) {
	b := gltftest.New()
	child := b.AddNode(`{"mesh": %d, "translation": [-6000000, 0, 0], "scale": [-1, 1, 1]}`, b.AddMesh(b.NewTriangle()))
	b.AddNode(`{"children": [%d], "translation": [6000000.125, 0, 0]}`, child)
	assertEqual(t, "bounds", animation.NewPose(loadModel(t, b)).ComputeBounds(scene.None), scene.Box{Min: mgl64.Vec3{-0.875}, Max: mgl64.Vec3{0.125, 1}})
}

func TestNonconformingURIsAreResolved(t *testing.T) {
	pngData := gltftest.EncodePNG(1, color.NRGBA{G: 255})
	for uri, name := range map[string]string{
		"my%20w%C3%B6rk/a": "my wörk/a", "my work/a": "my work/a", `tex\a`: "tex/a", "WOOD": "wood", "100%": "100%", "a%20b": "a%20b",
	} {
		b := gltftest.New()
		b.AddMeshNode(b.NewTriangle())
		b.Add("images", `{"uri": %q}`, uri+".png")
		m, err := loadFromDirectory(t, map[string][]byte{"model.gltf": b.EncodeJSON(uri + ".bin"), name + ".bin": b.GetBuffer(), name + ".png": pngData})
		if err != nil {
			t.Fatal(err)
		}
		data, err := m.Images[0].Read()
		assertEqual(t, uri, errors.Join(err, publishGeometry(m)), nil)
		assertEqual(t, uri, data, pngData)
		assertEqual(t, "bytes", m.ByteCounts.Textures, int64(len(pngData)))
	}
}

func TestMissingImageIsNonFatalAndMissingBufferIsFatal(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewTriangle())
	b.Add("images", `{"uri": "missing.png"}`)
	m, err := loadFromDirectory(t, map[string][]byte{"model.gltf": b.EncodeGLTF()})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Images[0].Read(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing image: error %v, expected fs.ErrNotExist", err)
	}
	if _, err := loadFromDirectory(t, map[string][]byte{"model.gltf": b.EncodeJSON("missing.bin")}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing buffer: error %v, expected fs.ErrNotExist", err)
	}
}

func TestMIMETypeMismatchIsReported(t *testing.T) {
	b := gltftest.New()
	b.AddImage("image/png", []byte("\xff\xd8\xff\xe0"))
	m := loadModel(t, b)
	if _, err := m.Images[0].Read(); err != nil {
		t.Fatal(err)
	}
	assertDiagnostics(t, m, "image/jpeg")
}

func TestInvalidChannelsAreRepaired(t *testing.T) {
	b := gltftest.New()
	b.AddNode(`{"matrix": [0,2,0,0, -2,0,0,0, 0,0,2,0, 1,1,1,1]}`)
	b.Add("animations", `{"samplers": [{"input": %d, "output": %d}, {"input": 0, "output": %d}], "channels": [
		{"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 1, "target": {"node": 0, "path": "scale"}},
		{"sampler": 0, "target": {"node": 9, "path": "scale"}}, {"sampler": 0, "target": {"node": 0, "path": "weights"}}]}`,
		b.AddFloats("SCALAR", 0, 2, 1), b.AddFloats("VEC3", 0, 0, 0, 8, 0, 0, 9, 9, 9), b.AddFloats("VEC3", 1, 1, 1))
	m := loadModel(t, b, "not in ascending order", "require 9 output components", "node index 9 is out of range", `no animatable property "weights"`, "is decomposed")
	pose := animation.NewPose(m)
	pose.Evaluate([]int{0}, 1)
	if actual := scene.TransformPoint(&pose.WorldMatrices[0], mgl64.Vec3{1}); actual.Sub(mgl64.Vec3{4, 2}).Len() > 1e-9 {
		t.Errorf("position %v, expected (4, 2, 0)", actual)
	}
	assertEqual(t, "duration", m.Clips[0].Duration, 2)
}

func TestNonStringNameIsRepaired(t *testing.T) {
	for value, expected := range map[string]string{"12": "12", "-1.50": "-1.50", "true": "true", `["a"]`: "", `{"a": 1}`: ""} {
		b := gltftest.New()
		b.Set("asset", `{"version": "2.0", "generator": %s}`, value)
		b.Set("extensions", `{"KHR_lights_punctual": {"lights": [{"type": "point", "name": %s}]}, "KHR_materials_variants": {"variants": [{"name": %[1]s}]}}`, value)
		primitive := b.NewTriangle().With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, b.AddFloats("VEC3", make([]float32, 9)...)))
		mesh := b.Add("meshes", `{"name": %s, "primitives": [%v], "extras": {"targetNames": [%[1]s]}}`, value, primitive)
		node := b.AddNode(`{"name": %s, "mesh": %d}`, value, mesh)
		b.Add("scenes", `{"name": %s, "nodes": [%d]}`, value, node)
		b.Add("skins", `{"name": %s, "joints": [%d]}`, value, node)
		b.Add("cameras", `{"name": %s, "type": "perspective", "perspective": {"yfov": 1}}`, value)
		b.Add("images", `{"name": %s, "mimeType": "image/png", "bufferView": 0}`, value)
		b.Add("animations", `{"name": %s, "samplers": [{"input": %d, "output": %d}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}`,
			value, b.AddFloats("SCALAR", 0), b.AddFloats("VEC3", 1, 1, 1))
		b.AddMaterial(`{"name": %s}`, value)
		m := loadModel(t, b, "/animations/0/name", "/asset/generator", "/cameras/0/name", "/lights/0/name", "/variants/0/name", "/images/0/name",
			"/materials/0/name", "/meshes/0/name", "/nodes/0/name: value is not a string", "/scenes/0/name", "/skins/0/name")
		names := []string{
			m.Clips[0].Name, m.Cameras[0].Name, m.Lights[0].Name, m.Variants[0], m.Images[0].Name, m.Materials[0].Name,
			m.Meshes[0].Name, m.Meshes[0].MorphTargetNames[0], m.Nodes[0].Name, m.Scenes[0].Name, m.Skins[0].Name,
		}
		assertEqual(t, value, names, slices.Repeat([]string{expected}, len(names)))
	}
}
