package limits

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

func TestUVSetsAreCountedAcrossMaterialVariants(t *testing.T) {
	model, geometry := &scene.Model{}, &scene.Geometry{}
	for uvSet := range MaxUVSetCount + 1 {
		material := scene.NewMaterial("")
		material.Textures[scene.NormalMap].Image, material.Textures[scene.NormalMap].UVSet = 0, uvSet
		model.Materials, geometry.UVs = append(model.Materials, material), append(geometry.UVs, make([]mgl32.Vec2, 3))
	}
	addPrimitive := func(variants ...int) {
		primitive := &scene.Primitive{Variants: variants}
		primitive.Publish(geometry)
		model.Meshes = append(model.Meshes, scene.Mesh{Primitives: []*scene.Primitive{primitive, {}}}) // the second primitive has no geometry, as after a decode failure
	}
	addPrimitive(0, 2, 3, 4, 5, 6, 7)
	if actual := ListDiagnostics(model); actual != nil {
		t.Errorf("7 UV sets: diagnostics = %v, expected none", actual)
	}
	addPrimitive(1, 2, 3, 4, 5, 6, 7)
	addPrimitive(6, 5, 4, 3, 2, 1, 7)
	expected := []scene.Diagnostic{{
		Kind: scene.Repair, Location: "/materials/7", Message: "normal texture disabled: UV set 7 exceeds the limit of 7 UV sets per primitive",
	}}
	if actual := ListDiagnostics(model); !slices.Equal(actual, expected) {
		t.Errorf("8 UV sets: diagnostics = %v, expected %v", actual, expected)
	}
}
