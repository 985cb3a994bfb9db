// Package limits defines the renderer's driver-independent limits, and checks a model against them. It does not depend
// on OpenGL, so the check needs no OpenGL context.
package limits

import (
	"fmt"
	"slices"

	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
)

// MaxUVSetCount is the maximum number of UV sets per primitive. The other vertex attributes use 9 of the 16 attribute
// locations that OpenGL guarantees.
const MaxUVSetCount = 7

// ListDiagnostics returns a diagnostic for each texture of model that is disabled because a primitive's materials sample
// more than MaxUVSetCount UV sets. It skips the primitives whose geometry has not been decoded.
func ListDiagnostics(model *scene.Model) (diagnostics []scene.Diagnostic) {
	var plan *texture.Plan
	isReported := map[TextureSlot]bool{}
	for _, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			geometry := primitive.GetGeometry()
			if geometry == nil || len(geometry.UVs) <= MaxUVSetCount {
				continue
			}
			if plan == nil {
				plan = texture.NewPlan(model.Materials)
			}
			_, disabledSlots := SelectUVSets(model, plan, primitive, geometry)
			for _, disabled := range disabledSlots {
				if isReported[disabled] {
					continue
				}
				isReported[disabled] = true
				diagnostics = append(diagnostics, scene.Diagnostic{
					Kind: scene.Repair, Location: fmt.Sprint("/materials/", disabled.Material),
					Message: fmt.Sprintf("%v texture disabled: UV set %d exceeds the limit of %d UV sets per primitive",
						disabled.Slot, model.Materials[disabled.Material].Textures[disabled.Slot].UVSet, MaxUVSetCount),
				})
			}
		}
	}
	return diagnostics
}

// TextureSlot identifies one texture of one material.
type TextureSlot struct {
	Material int
	Slot     scene.Slot
}

// SelectUVSets returns the UV sets of geometry that the materials of primitive sample, including the materials of its
// KHR_materials_variants variants. uvSets is limited to the first MaxUVSetCount such sets. disabledSlots lists the
// material textures that sample a set beyond that limit.
func SelectUVSets(model *scene.Model, plan *texture.Plan, primitive *scene.Primitive, geometry *scene.Geometry) (uvSets []int, disabledSlots []TextureSlot) {
	for _, material := range append([]int{primitive.Material}, primitive.Variants...) {
		for slot, binding := range &plan.Bindings[material] {
			uvSet := model.Materials[material].Textures[slot].UVSet
			switch {
			case binding.Texture == scene.None || uvSet >= len(geometry.UVs) || geometry.UVs[uvSet] == nil || slices.Contains(uvSets, uvSet):
			case len(uvSets) < MaxUVSetCount:
				uvSets = append(uvSets, uvSet)
			default:
				disabledSlots = append(disabledSlots, TextureSlot{material, scene.Slot(slot)})
			}
		}
	}
	return uvSets, disabledSlots
}
