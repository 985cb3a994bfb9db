package tangent

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// newNormalMappedModel returns a model with two normal-mapped materials.
func newNormalMappedModel() *scene.Model {
	material := scene.NewMaterial("")
	material.Textures[scene.NormalMap].Image = 0
	return &scene.Model{Materials: []scene.Material{material, material}}
}

func TestGeneratorSelectsMapping(t *testing.T) {
	var (
		model     *scene.Model
		primitive *scene.Primitive
		source    *scene.Geometry
		material  *scene.Material
		normalMap *scene.Texture
	)
	addVariant := func() { primitive.SetVariantMappings([]scene.VariantMapping{{Material: 1}}) }
	alongX := mgl32.Vec4{1, 0, 0, 1}
	for name, test := range map[string]struct {
		modify   func()
		expected mgl32.Vec4 // zero if the geometry must be returned unchanged
	}{
		"normal map":                     {func() {}, alongX},
		"clearcoat normal map":           {func() { normalMap.Image, material.Textures[scene.ClearcoatNormalMap].Image = scene.None, 0 }, alongX},
		"anisotropy":                     {func() { normalMap.Image, material.Features = scene.None, scene.Anisotropy }, alongX},
		"only in a variant":              {func() { normalMap.Image = scene.None; addVariant() }, alongX},
		"variants with different scales": {func() { normalMap.Scale = [2]float32{3, 7}; addVariant() }, alongX},
		"second UV set":                  {func() { normalMap.UVSet = 1 }, mgl32.Vec4{0, 1, 0, 1}},
		"mirrored texture":               {func() { normalMap.Scale[0] = -2 }, mgl32.Vec4{-1, 0, 0, -1}},
		"rotated texture":                {func() { normalMap.Rotation = math.Pi / 2 }, mgl32.Vec4{0, -1, 0, 1}},

		"no normal map":                   {modify: func() { normalMap.Image = scene.None }},
		"missing UV set":                  {modify: func() { normalMap.UVSet = 2 }},
		"no normals":                      {modify: func() { source.Normals = nil }},
		"tangents in the file":            {modify: func() { source.Tangents = make([]mgl32.Vec4, 4) }},
		"lines":                           {modify: func() { primitive.Topology = scene.Lines }},
		"singular transform":              {modify: func() { normalMap.Scale[1] = 0 }},
		"variants with different UV sets": {modify: func() { normalMap.UVSet = 1; addVariant() }},
		"animated rotation": {modify: func() {
			model.Clips = []scene.Clip{{Channels: []scene.Channel{{Target: scene.Target{Field: scene.TextureRotation, Slot: scene.NormalMap}}}}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			model, primitive, source = newNormalMappedModel(), new(scene.Primitive), newSquare()
			material, normalMap = &model.Materials[0], &model.Materials[0].Textures[scene.NormalMap]
			source.UVs = append(source.UVs, []mgl32.Vec2{{0, 0}, {0, 1}, {1, 1}, {1, 0}})
			test.modify()
			g, err := NewGenerator(model).EnsureTangents(t.Context(), new(testBudget), primitive, source)
			if isUnchanged := test.expected == (mgl32.Vec4{}); err != nil || isUnchanged != (g == source) {
				t.Fatalf("error %v; geometry is unchanged: %v, expected %v", err, g == source, isUnchanged)
			} else if !isUnchanged {
				assertCornerTangents(t, g, 0, test.expected)
			}
		})
	}
}

func TestPrimitivesWithCommonAccessorsShareResult(t *testing.T) {
	generator, source := NewGenerator(newNormalMappedModel()), newSquare()
	colored, shortened := *source, *source
	colored.Colors, shortened.Indices = make([]mgl32.Vec4, 4), source.Indices[:3]
	distinctResults := map[*scene.Geometry]bool{}
	for _, g := range []*scene.Geometry{source, new(*source), &colored, &shortened} {
		result, err := generator.EnsureTangents(t.Context(), new(testBudget), new(scene.Primitive), g)
		if err != nil {
			t.Fatal(err)
		}
		distinctResults[result] = true
	}
	if len(distinctResults) != 3 {
		t.Errorf("%d distinct results, expected 3", len(distinctResults))
	}
}
