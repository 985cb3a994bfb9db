package analysis

import (
	"image/color"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

func TestUsageTablesCountInstancesAndSharedDataOnce(t *testing.T) {
	b := gltftest.New()
	texture := b.AddTexture(3, make([]color.NRGBA, 9)...)
	textured := b.AddMaterial(`{"name": "wood", "occlusionTexture": {"index": %d}, "emissiveTexture": {"index": %[1]d}}`, texture)
	plain := b.AddMaterial(`{"name": "Paint"}`)
	triangle := b.NewPrimitive(0, 0, 0, 1, 0, 0, 0, 1, 0).With("material", plain)
	pair, quad := b.AddMesh(triangle, triangle), b.AddMesh(b.NewQuad().With("material", textured))
	b.AddNode(`{"name": "pair", "mesh": %d}`, pair)
	b.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d}}}}`, quad, b.AddFloats("VEC3", make([]float32, 15)...))
	b.AddNode(`{"mesh": %d}`, pair)
	b.AddNode(`{"mesh": %d}`, pair)
	b.Add("scenes", `{"nodes": [0, 1, 2]}`)
	model, closeFiles, err := loader.LoadGeometry(t.Context(), loader.Input{Path: b.Write(t, "usage.glb")})
	if err != nil {
		t.Fatal(err)
	}
	defer closeFiles()
	pose := animation.NewPose(model)
	tables := BuildSummary(pose, ValidateModel(t.Context(), model)).Usage
	const textureBytes, quadBytes = 3 * 3 * 16 / 3, 4*(12+12+8) + 6*4
	expected := &UsageTables{
		Meshes:    []Usage{{0, "pair", 4, 4, 3 * 12}, {1, "", 10, 1, quadBytes}},
		Materials: []Usage{{0, "wood", 10, 1, textureBytes}, {1, "Paint", 4, 4, 0}},
		Textures:  []Usage{{0, model.Images[0].Name, 10, 1, textureBytes}},
	}
	if !reflect.DeepEqual(tables, expected) {
		t.Errorf("tables are %+v, expected %+v", tables, expected)
	}
	for key, expected := range map[budget.SortKey]string{budget.ByName: "Paint", budget.ByTriangles: "wood", budget.ByDrawCalls: "Paint", budget.ByBytes: "wood"} {
		if actual := tables.SortBy(key).Materials[0].Name; actual != expected {
			t.Errorf("first material by %s is %q, expected %q", key, actual, expected)
		}
	}
	if actual := ListReferencingNodes(pose, "/materials/1"); !slices.Equal(actual, []int{0, 2}) {
		t.Errorf("nodes of the scene that use material 1 are %v, expected [0 2]", actual)
	}
}

func TestBudgetAllowsLimitAndReportsEachExcess(t *testing.T) {
	pose := loadDefectiveModel(t)
	summary := BuildSummary(pose, ValidateModel(t.Context(), pose.Model))
	const degenerate = "/meshes/1: triangles without area: 1"
	for _, test := range []struct {
		limits   budget.Amounts
		expected []string
	}{
		{budget.Amounts{}, summary.Warnings},
		{budget.Amounts{budget.Triangles: 15, budget.DrawCalls: 3, budget.TextureSize: 4097}, []string{degenerate}},
		{budget.Amounts{budget.Triangles: 14, budget.TextureSize: 2048, budget.TextureMemory: 1024}, []string{
			"triangles: 15 exceeds the budget of 14 by 1", "/images/0: texture-size: 4097×1 pixels exceeds the budget of 2048",
			"texture-memory: 21.3 KiB exceeds the budget of 1.0 KiB by 20.3 KiB", degenerate,
		}},
	} {
		if actual := summary.WithBudget(test.limits).Warnings; !slices.Equal(actual, test.expected) {
			t.Errorf("limits %v: warnings are %q, expected %q", test.limits, actual, test.expected)
		}
	}
}

func TestSplatByteCountIncludesHarmonicPadding(t *testing.T) {
	const splatCount, baseBytesPerSplat = 10, 12 + 12 + 1 + 4 // position, shape, opacity and colour
	// Above degree 0, a splat has 1 byte of scale and its harmonics, padded to a multiple of 16 bytes.
	for degree, harmonicBytesPerSplat := range []int64{0, 1 + 16, 1 + 16, 1 + 32} {
		primitive := &scene.Primitive{Topology: scene.Points}
		primitive.Publish(&scene.Geometry{
			Positions: make([]mgl32.Vec3, splatCount),
			Splats:    &scene.SplatCloud{Degree: degree, Shapes: make([]scene.SplatShape, splatCount), Opacities: make([]uint8, splatCount)},
		})
		actual := countMeshBytes(&scene.Mesh{Primitives: []*scene.Primitive{primitive}})
		if expected := splatCount * (baseBytesPerSplat + harmonicBytesPerSplat); actual != expected {
			t.Errorf("degree %d: byte count is %d, expected %d", degree, actual, expected)
		}
	}
}
