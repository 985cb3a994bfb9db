package gltf

import (
	"fmt"
	"math"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

func newSevenVertices(b *gltftest.Builder, mode primitiveMode) gltftest.Object {
	return b.NewPrimitive(make([]float32, 3*7)...).With("mode", int(mode))
}

func TestPrimitiveRestart(t *testing.T) {
	for mode, expected := range map[primitiveMode][]uint32{
		modeLineStrip:     {0, 1, 1, 2, 3, 4, 4, 5, 5, 6},
		modeLineLoop:      {0, 1, 1, 2, 2, 0, 3, 4, 4, 5, 5, 6, 6, 3},
		modeTriangleStrip: {0, 1, 2, 3, 4, 5, 4, 6, 5},
		modeTriangleFan:   {1, 2, 0, 4, 5, 3, 5, 6, 3},
	} {
		b := gltftest.New()
		b.Set("extensionsUsed", `["KHR_mesh_primitive_restart"]`)
		b.Set("extensionsRequired", `["KHR_mesh_primitive_restart"]`)
		primitive := newSevenVertices(b, mode)
		b.AddMeshNode(
			primitive.With("indices", gltftest.AddAccessor[uint8](b, "SCALAR", false, 255, 0, 1, 2, 255, 255, 1, 255, 3, 4, 5, 6, 255)),
			primitive.With("indices", gltftest.AddAccessor[uint16](b, "SCALAR", false, 0, 1, 2, math.MaxUint16, 3, 4, 5, 6)),
			primitive.With("indices", gltftest.AddAccessor[uint32](b, "SCALAR", false, 0, 1, 2, math.MaxUint32, 3, 4, 5, 6)))
		for _, decoded := range loadModel(t, b).Meshes[0].Primitives {
			assertEqual(t, fmt.Sprint("indices of mode ", mode), decoded.GetGeometry().Indices, expected)
		}
	}
}

func TestInvalidPrimitiveRestart(t *testing.T) {
	for _, c := range []struct {
		extensions, expected string
		mode                 primitiveMode
		indices              []uint8
	}{
		{`[]`, "primitive restart requires", modeLineStrip, []uint8{0, 1, 255, 2, 3}},
		{`["KHR_mesh_primitive_restart"]`, "primitive restart requires", modeLines, []uint8{0, 1, 255, 2}},
		{`["KHR_mesh_primitive_restart"]`, "index 7 is out of range", modeLineStrip, []uint8{0, 1, 255, 2, 7}},
		{`["KHR_mesh_primitive_restart"]`, "no complete point, line or triangle", modeLineStrip, []uint8{0, 255, 1}},
	} {
		b := gltftest.New()
		b.Set("extensionsUsed", "%s", c.extensions)
		b.AddMeshNode(newSevenVertices(b, c.mode).With("indices", gltftest.AddAccessor(b, "SCALAR", false, c.indices...)))
		assertDecodeFails(t, b, c.expected)
	}
}

// buildPrimitiveGroup returns a model with four primitives: 0 and 1 are line strips, 2 is a line loop, and 3 is a line
// list. The strips differ only in their indices. members is the JSON array of the primitive indices that form a group.
func buildPrimitiveGroup(members string) *gltftest.Builder {
	b := gltftest.New()
	b.Set("extensionsUsed", `["EXT_mesh_primitive_restart"]`)
	strip := newSevenVertices(b, modeLineStrip).With("indices", b.AddIndices(0, 1))
	mesh := b.Add("meshes", `{"primitives": [%v, %v, %v, %v], "extensions": {"EXT_mesh_primitive_restart": {"primitiveGroups": [{"primitives": %s, "indices": %d}]}}}`,
		strip, strip.With("indices", b.AddIndices(2, 3, 4)), strip.With("mode", int(modeLineLoop)), strip.With("mode", int(modeLines)),
		members, gltftest.AddAccessor[uint8](b, "SCALAR", false, 0, 1, 255, 2, 3, 4))
	b.AddNode(`{"mesh": %d}`, mesh)
	return b
}

func TestPrimitiveGroups(t *testing.T) {
	m := loadModel(t, buildPrimitiveGroup("[0, 1]"))
	assertEqual(t, "primitive count", len(m.Meshes[0].Primitives), 3)
	assertEqual(t, "indices", getFirstGeometry(m).Indices, []uint32{0, 1, 2, 3, 3, 4})
	for members, expected := range map[string]string{
		"[0, 0]": "primitive 0 is repeated", "[0, 4]": "primitive 4 is repeated or out of range", "[0, 2]": "primitive 2 differs", "[3]": "primitive 3 is not an indexed strip",
	} {
		m := loadModel(t, buildPrimitiveGroup(members), "EXT_mesh_primitive_restart is ignored: group 0: "+expected)
		assertEqual(t, "primitive count", len(m.Meshes[0].Primitives), 4)
	}
}
