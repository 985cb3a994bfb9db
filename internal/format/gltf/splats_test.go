package gltf

import (
	"math"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/testutil/gltftest"
)

// buildSplatModel returns a model with two splats. The first has a NaN scale, and the second is ft.NewSampleSplat. If
// edit is not nil, its result replaces the primitive.
func buildSplatModel(degree int, edit func(*gltftest.Builder, gltftest.Object) gltftest.Object) *gltftest.Builder {
	b, sample := gltftest.New(), ft.NewSampleSplat(degree)
	b.Set("extensionsUsed", `["KHR_gaussian_splatting"]`)
	b.Set("extensionsRequired", `["KHR_gaussian_splatting"]`)
	splat := gltftest.Splat{Position: sample.Position, Scale: sample.Scale, Color: sample.Color, Rotation: sample.Rotation, Opacity: sample.Opacity}
	for _, coefficient := range sample.Harmonics {
		splat.Harmonics = append(splat.Harmonics, coefficient)
	}
	invalid := splat
	invalid.Scale[0] = float32(math.NaN())
	primitive := b.NewSplats(invalid, splat)
	if edit != nil {
		primitive = edit(b, primitive)
	}
	b.AddMeshNode(primitive)
	return b
}

func removeSplatAttribute(name string) func(*gltftest.Builder, gltftest.Object) gltftest.Object {
	return func(_ *gltftest.Builder, primitive gltftest.Object) gltftest.Object {
		return primitive.With("attributes", strings.Replace(string(primitive["attributes"]), name, "OTHER", 1))
	}
}

func TestSplatsOfEveryDegree(t *testing.T) {
	for degree := range 4 {
		ft.AssertSplat(t, loadModel(t, buildSplatModel(degree, nil), "dropped 1 splats"), 0, ft.NewSampleSplat(degree))
	}
	partial := loadModel(t, buildSplatModel(3, removeSplatAttribute("SH_DEGREE_2_COEF_4")), "dropped 1 splats", "harmonics above degree 1 are ignored")
	ft.AssertSplat(t, partial, 0, ft.NewSampleSplat(1))
}

func TestIndexedAndQuantizedSplats(t *testing.T) {
	m := loadModel(t, buildSplatModel(0, func(b *gltftest.Builder, primitive gltftest.Object) gltftest.Object {
		return primitive.With("indices", b.AddIndices(1, 1, 1)).With("targets", `[{"POSITION": 0}]`).
			WithAttribute("KHR_gaussian_splatting:ROTATION", gltftest.AddAccessor[int8](b, "VEC4", true, 0, 0, 0, 0, 13, 38, -102, 64)).
			WithAttribute("KHR_gaussian_splatting:OPACITY", gltftest.AddAccessor[uint16](b, "SCALAR", true, 0, 49151)).
			With("extensions", `{"KHR_gaussian_splatting": {"kernel": "box", "colorSpace": "lin_rec709_display"}}`)
	}), "morph targets and skins do not apply", `kernel "box" is not supported`)
	ft.AssertSplat(t, m, 2, ft.NewSampleSplat(0))
	if g, _ := ft.GetFirstPrimitive(m); !g.Splats.IsLinear || len(g.MorphTargets) != 1 {
		t.Errorf("IsLinear = %t with %d morph targets, expected true with 1", g.Splats.IsLinear, len(g.MorphTargets))
	}
}

func TestSplatsWithoutARequiredAttributeArePoints(t *testing.T) {
	if g, _ := ft.GetFirstPrimitive(loadModel(t, buildSplatModel(0, removeSplatAttribute("OPACITY")), "OPACITY is missing")); g.Splats != nil || len(g.Positions) != 2 {
		t.Errorf("position count %d and Splats = %v, expected 2 and nil", len(g.Positions), g.Splats)
	}
}

func TestInvalidSplatsAreErrors(t *testing.T) {
	replaceScale := func(accessorType string, components ...float32) *gltftest.Builder {
		return buildSplatModel(0, func(b *gltftest.Builder, primitive gltftest.Object) gltftest.Object {
			return primitive.WithAttribute("KHR_gaussian_splatting:SCALE", b.AddFloats(accessorType, components...))
		})
	}
	instanced := gltftest.New()
	mesh := instanced.AddMesh(instanced.NewSplats(make([]gltftest.Splat, 10_000)...))
	instanced.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": %d}}}}`, mesh, instanced.AddFloats("VEC3", slices.Repeat([]float32{1}, 30_000)...))
	for expected, b := range map[string]*gltftest.Builder{
		"SCALE has 2 components, expected 3":            replaceScale("VEC2", 1, 1, 1, 1),
		"SCALE count 1 is less than the vertex count 2": replaceScale("VEC3", 1, 1, 1),
		"every splat has a non-finite or out-of-range":  replaceScale("VEC3", 1e30, 1, 1, 1e30, 1, 1),
		"cumulative splat count 100000000 exceeds":      instanced,
	} {
		m, err := readBytes(b.EncodeGLB())
		if err == nil {
			err = publishGeometry(m)
		}
		assertErrorContains(t, err, expected)
	}
}
