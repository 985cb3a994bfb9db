package gltf

import (
	"context"
	"image/color"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"orbitviewer/internal/codec/draco/dracotest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

func buildFuzzSeeds(t testing.TB) []*gltftest.Builder {
	skinned := gltftest.New()
	addSkinnedTriangle(skinned, 2, [2][12]float32{{0, 1}, {0.5, 0.5, 0, 0, 1, 0, 0, 0, 1}})
	skinned.AddAnimation("/nodes/1/rotation", "CUBICSPLINE", []float32{0, 1}, skinned.AddFloats("VEC4", slices.Repeat([]float32{0, 1, 0, 0}, 6)...))

	b := gltftest.New()
	addLightsAndCameras(b)
	material := b.AddMaterial(`{"normalTexture": {"index": %d, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}}`, b.AddTexture(1, color.NRGBA{}))
	b.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 1,
		"indices": {"bufferView": %d, "componentType": 5121}, "values": {"bufferView": %d}}}`, b.AddBufferView([]byte{2}), b.AddBufferView(make([]byte, 12)))
	mesh := b.AddMesh(b.NewQuad().With("material", material).With("mode", 5).With("targets", `[{"POSITION": 0, "NORMAL": 0}]`).
		WithAttribute("COLOR_0", gltftest.AddAccessor(b, "VEC3", true, make([]uint8, 12)...)))
	b.AddNode(`{"mesh": %d, "weights": [1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}`, mesh)
	b.AddNode(`{"children": [0], "camera": 0, "matrix": [0,1,0,0, 1,0,0,0, 0,0,1,0, 0,0,0,1], "extensions": {"KHR_lights_punctual": {"light": 0}}}`)
	b.AddAnimation("/nodes/0/weights", "LINEAR", []float32{0, 1}, b.AddFloats("SCALAR", 0, 1))
	b.AddAnimation("/materials/0/emissiveFactor", "STEP", []float32{1}, b.AddFloats("VEC3", 0, 1, 0))
	return []*gltftest.Builder{skinned, b, buildSplatModel(1, nil), buildMeshoptTriangle("KHR_meshopt_compression", meshoptStream), buildDracoGrid(dracotest.Encode(t, dracotest.GenerateGrid(3), 5))}
}

// checkSceneInvariants imports data, decodes its geometry, evaluates its pose, and checks the invariants of package scene.
func checkSceneInvariants(t *testing.T, data []byte) {
	m, err := Read(source.NewFromBytes(context.Background(), "fuzz.glb", data, source.Limits{MemoryBytes: 16 << 20}))
	if err != nil {
		return
	}
	_ = publishGeometry(m) // decode errors are expected for corrupt input
	for _, image := range m.Images {
		_, _ = image.Read()
	}
	pose := animation.NewPose(m)
	for clip := range m.Clips {
		pose.Evaluate([]int{clip}, 0.4)
	}
	pose.ComputeBounds(scene.None)
	for index, node := range m.Nodes {
		if node.Mesh == scene.None {
			continue
		}
		for _, primitive := range m.Meshes[node.Mesh].Primitives {
			g := primitive.GetGeometry()
			if g == nil {
				continue
			}
			pose.ComputeWorldPositions(index, g, nil)
			isValid := primitive.Material < len(m.Materials) && len(g.MorphTargets) == len(node.Weights) && isFiniteSlice(castSlice[float32](g.Positions)) &&
				g.GetIndexCount()%primitive.Topology.GetVerticesPerElement() == 0 && int(findMaxIndex(g.Indices)) < len(g.Positions)
			for _, length := range []int{len(g.Normals), len(g.Tangents), len(g.Colors), len(g.ByteColors)} {
				isValid = isValid && (length == 0 || length == len(g.Positions))
			}
			if !isValid {
				t.Fatalf("node %d has invalid geometry in %q", index, data)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, b := range buildFuzzSeeds(f) {
		f.Add(b.EncodeGLB())
		f.Add(b.EncodeGLTF())
	}
	f.Fuzz(checkSceneInvariants)
}

// JSON with mutated numbers is still well-formed, so this test covers more validation code than byte-level fuzzing.
func TestMutatedNumbersPreserveSceneInvariants(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []string{"0", "1", "2", "3", "4", "5", "6", "12", "-1", "null", "5120", "5121", "5123", "5125", "5126", "70000", "4e9", "1e40"}
	numberPattern := regexp.MustCompile(`[:\[,]\d+`)
	for _, b := range buildFuzzSeeds(t) {
		text := b.EncodeJSON("")
		matches := numberPattern.FindAllIndex(text, -1)
		for range 1000 {
			mutated := text
			first, second := random.IntN(len(matches)), random.IntN(len(matches))
			for _, i := range slices.Compact([]int{max(first, second), min(first, second)}) {
				mutated = slices.Concat(mutated[:matches[i][0]+1], []byte(values[random.IntN(len(values))]), mutated[matches[i][1]:])
			}
			checkSceneInvariants(t, gltftest.PackGLB(mutated, b.GetBuffer()))
		}
	}
}
