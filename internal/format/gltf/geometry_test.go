package gltf

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

var nan = float32(math.NaN())

func TestCubeIsIdenticalInEveryContainer(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewCube())
	m := loadModel(t, b)
	expected := getFirstGeometry(m)
	assertEqual(t, "bounds", expected.Bounds, scene.Box{Min: mgl64.Vec3{-0.5, -0.5, -0.5}, Max: mgl64.Vec3{0.5, 0.5, 0.5}})
	assertEqual(t, "declared bounds", m.Meshes[0].Primitives[0].Bounds, expected.Bounds)
	assertEqual(t, "triangles", m.Meshes[0].Primitives[0].ElementCount, 12)
	assertEqual(t, "bytes", m.ByteCounts, scene.ByteCounts{Geometry: 24*32 + 36*4})
	assertEqual(t, "default material", m.Materials, []scene.Material{scene.NewMaterial("default")})

	text := b.EncodeJSON("")
	for len(text)%4 != 1 {
		text = append(text, ' ')
	}
	floatNotation := strings.NewReplacer(`"count":24`, `"count":24.0`, `"mesh":0`, `"mesh":0e0`, "5126", "5.126e3").Replace(string(b.EncodeGLTF()))
	for _, c := range []struct {
		data        []byte
		diagnostics []string
	}{
		{b.EncodeGLTF(), nil},
		{[]byte(floatNotation), nil},
		{append([]byte("\xef\xbb\xbf"), b.EncodeGLTF()...), []string{"byte order mark"}},
		{gltftest.PackGLB(slices.Concat(text, []byte{0, 0, 0}), b.GetBuffer()), []string{"zero bytes"}},
		{gltftest.PackGLB(text, b.GetBuffer()), []string{"multiple of 4"}},
		{append(b.EncodeGLB(), "trailer"...), []string{"differs from the file size"}},
	} {
		m := loadBytes(t, c.data)
		assertDiagnostics(t, m, c.diagnostics...)
		assertEqual(t, fmt.Sprint(c.diagnostics), getFirstGeometry(m), expected)
	}
}

func TestPrimitiveModesConvertToLists(t *testing.T) {
	for mode, expected := range [][]uint32{
		modePoints: nil, modeLines: {0, 1, 2, 3}, modeTriangles: {0, 1, 2},
		modeLineLoop: {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}, modeLineStrip: {0, 1, 1, 2, 2, 3, 3, 4},
		modeTriangleStrip: {0, 1, 2, 1, 3, 2, 2, 3, 4}, modeTriangleFan: {1, 2, 0, 2, 3, 0, 3, 4, 0},
	} {
		b := gltftest.New()
		b.AddMeshNode(b.NewPrimitive(make([]float32, 15)...).With("mode", mode))
		primitive := loadBytes(t, b.EncodeGLB()).Meshes[0].Primitives[0]
		assertEqual(t, fmt.Sprint("mode ", mode), primitive.GetGeometry().Indices, expected)
		assertEqual(t, "index count", primitive.ElementCount*primitive.Topology.GetVerticesPerElement(), primitive.GetGeometry().GetIndexCount())
	}
}

func TestInterleavedAndPackedAccessorsOfAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 600, 50_000} {
		expected := make([]mgl32.Vec3, count)
		var interleaved []float32
		for i := range expected {
			expected[i] = mgl32.Vec3{random.Float32(), random.Float32(), -random.Float32()}
			interleaved = append(interleaved, 7, expected[i][0], expected[i][1], expected[i][2], 8)
		}
		b := gltftest.New()
		data := gltftest.EncodeNumbers(interleaved...)
		view := b.Add("bufferViews", `{"buffer": 0, "byteOffset": %d, "byteLength": %d, "byteStride": 20}`, b.AppendData(data), len(data))
		normals := b.Add("accessors", `{"bufferView": %d, "byteOffset": 4, "componentType": 5126, "type": "VEC3", "count": %d}`, view, count)
		b.AddMeshNode(b.NewPrimitive(castSlice[float32](expected)...).WithAttribute("NORMAL", normals).With("mode", 0))
		if g := getFirstGeometry(loadBytes(t, b.EncodeGLB())); !slices.Equal(g.Positions, expected) || !slices.Equal(g.Normals, expected) || g.Bounds != scene.ComputeBounds(expected) {
			t.Errorf("vertex count %d: the decoded positions, normals or bounds differ from the input", count)
		}
	}
}

func TestSparseAndViewlessMorphTargets(t *testing.T) {
	b := gltftest.New()
	viewless := b.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": 3}`)
	sparse := b.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": 3,
		"sparse": {"count": 1, "indices": {"bufferView": %d, "componentType": 5121}, "values": {"bufferView": %d}}}`,
		b.AddBufferView([]byte{2}), b.AddBufferView(gltftest.EncodeNumbers[float32](4, 5, 6)))
	targets := fmt.Sprintf(`[{"POSITION": %d}%s]`, viewless, strings.Repeat(fmt.Sprintf(`, {"POSITION": %d}`, sparse), 39))
	b.AddNode(`{"mesh": %d}`, b.Add("meshes", `{"primitives": [%v], "weights": [%s1], "extras": {"targetNames": ["rest"]}}`,
		b.NewTriangle().With("targets", targets), strings.Repeat("0,", 39)))
	m := loadModel(t, b)
	g := getFirstGeometry(m)
	assertEqual(t, "viewless", g.MorphTargets[0].Positions, nil)
	assertEqual(t, "sparse", g.MorphTargets[39].Positions, []mgl32.Vec3{{}, {}, {4, 5, 6}})
	assertEqual(t, "weights", m.Nodes[0].Weights[38:], []float32{0, 1})
	assertEqual(t, "names", m.Meshes[0].MorphTargetNames[:2], []string{"rest", ""})
	if &g.MorphTargets[1].Positions[0] != &g.MorphTargets[39].Positions[0] {
		t.Error("a shared accessor was decoded twice")
	}
}

func TestColorsAndUVSets(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(
		b.NewTriangle().WithAttribute("COLOR_0", gltftest.AddAccessor[uint8](b, "VEC3", true, 1, 2, 3, 4, 5, 6, 7, 8, 9)).
			WithAttribute("TEXCOORD_2", b.AddFloats("VEC2", 1, 2, 3, 4, 5, 6)),
		b.NewTriangle().WithAttribute("COLOR_0", gltftest.AddAccessor[uint16](b, "VEC3", false, 65535, 0, 0, 0, 0, 0, 0, 0, 0)),
	)
	m := loadModel(t, b, "normalized=false")
	assertEqual(t, "8-bit colour", getFirstGeometry(m).ByteColors[2], [4]uint8{7, 8, 9, 255})
	assertEqual(t, "third UV set", getFirstGeometry(m).UVs, [][]mgl32.Vec2{nil, nil, {{1, 2}, {3, 4}, {5, 6}}})
	assertEqual(t, "16-bit colour", m.Meshes[0].Primitives[1].GetGeometry().Colors[0], mgl32.Vec4{1, 0, 0, 1})
}

func TestBoundsExcludeUnreferencedVertices(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewPrimitive(0, 0, 0, 9, 9, 9, 1, 0, 0, 0, 1, 0).With("indices", b.AddIndices(0, 2, 3, 3, 2, 0)))
	assertEqual(t, "bounds", getFirstGeometry(loadModel(t, b)).Bounds, scene.Box{Max: mgl64.Vec3{1, 1, 0}})
}

func TestInvalidAttributesAreRepaired(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewPrimitive(5, 5, 5, nan, 0, 0, 6, 6, 6).
		WithAttribute("NORMAL", b.AddFloats("VEC3", make([]float32, 9)...)).
		WithAttribute("TEXCOORD_0", b.AddFloats("VEC2", nan, 1, 1, 1, 1, 1, 1, 1)).
		WithAttribute("COLOR_0", b.AddFloats("VEC3", 1, 1, 1)))
	g := getFirstGeometry(loadModel(t, b, "replaced with an adjacent vertex", "replaced with 0",
		"count 1 is less than the vertex count 3", "count 4 exceeds the vertex count 3", "normals are all zero"))
	assertEqual(t, "geometry", *g, scene.Geometry{
		Positions: []mgl32.Vec3{{5, 5, 5}, {5, 5, 5}, {6, 6, 6}}, UVs: [][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 1}}},
		Bounds: scene.Box{Min: mgl64.Vec3{5, 5, 5}, Max: mgl64.Vec3{6, 6, 6}},
	})
}

func TestViolationsIncludeJSONPointer(t *testing.T) {
	b := gltftest.New()
	positions := b.Add("accessors", `{"bufferView": %d, "componentType": 5126, "type": "VEC3", "count": 1, "min": [0, 0, 0], "max": [1, 1, 1]}`,
		b.AddBufferView(gltftest.EncodeNumbers[float32](0, 0, 2)))
	b.AddMeshNode(gltftest.Object{}.With("mode", 0).WithAttribute("POSITION", positions).WithAttribute("NORMAL", positions))
	loadModel(t, b, "/accessors/0: positions exceed", "/meshes/0/primitives/0: normals are not of unit length")
}

func TestOutOfRangeIndexFailsOnlyItsPrimitive(t *testing.T) {
	b := gltftest.New()
	b.AddMeshNode(b.NewTriangle(), b.NewTriangle().With("indices", b.AddIndices(0, 1, 812)))
	m, err := readBytes(b.EncodeGLB())
	if err != nil {
		t.Fatal(err)
	}
	assertErrorContains(t, publishGeometry(m), "meshes[0].primitives[1]: index 812 is out of range (vertex count 3)")
	assertEqual(t, "vertex count of the valid primitive", len(getFirstGeometry(m).Positions), 3)
}

func TestSkinWeightsAreNormalized(t *testing.T) {
	b := gltftest.New()
	addSkinnedTriangle(b, 300, [2][12]float32{{7, 7, 7, 7, 1, 299, 0, 0, 300, 2, 3, 999}, {0, 0, 0, 0, 1, 3, 0, 0, 1, 1, nan, 0}})
	m := loadModel(t, b, "all zero", "do not sum to 1", "2 influences")
	g := getFirstGeometry(m)
	assertEqual(t, "joints", g.Joints, [][][4]uint16{{{}, {1, 299}, {0, 2}}})
	assertEqual(t, "weights", g.Weights, [][]mgl32.Vec4{{{1}, {0.25, 0.75}, {0, 1}}})
	assertEqual(t, "skinned positions ignore the node transform", animation.NewPose(m).ComputeWorldPositions(0, g, nil), []mgl64.Vec3{{10}, {235.5}, {12, 1}})
}

func TestEightLargestInfluencesAreRetained(t *testing.T) {
	b := gltftest.New()
	const w = 0.124
	addSkinnedTriangle(b, 12,
		[2][12]float32{{0, 1, 2, 3}, {0.008, w, w, w, 1, 0, 0, 0, 1}},
		[2][12]float32{{4, 5, 6, 7}, {w, w, w, w}},
		[2][12]float32{{8}, {w}})
	g := getFirstGeometry(loadModel(t, b, "more than eight"))
	assertEqual(t, "sets", len(g.Joints), 2)
	assertEqual(t, "joints", [2][4]uint16{g.Joints[0][0], g.Joints[1][0]}, [2][4]uint16{{1, 2, 3, 4}, {5, 6, 7, 8}})
	assertEqual(t, "weights", g.Weights[1][0], mgl32.Vec4{0.125, 0.125, 0.125, 0.125})
}
