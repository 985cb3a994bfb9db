package loader

import (
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
)

// materialClass contains the state that must be equal for materials to share a draw call. The shader reads their other
// parameters, such as the base colour, from a per-material lookup table.
type materialClass struct {
	features                           scene.MaterialFeatures
	alphaMode                          scene.AlphaMode
	isDoubleSided, isMetal, isNonmetal bool
	textures                           [scene.CoreSlotCount]struct {
		index, unit, uvSet int
		sampler            scene.Sampler
	}
}

// findBatchableMaterials returns, for each material, whether it can share a draw call with other materials. Such a material
// uses glTF's core or unlit material model, has no UV transform, and is not animated.
func findBatchableMaterials(model *scene.Model) []bool {
	isBatchable := make([]bool, len(model.Materials))
	for i := range isBatchable {
		m := &model.Materials[i]
		isBatchable[i] = m.Features&^scene.Unlit == 0 && m.IOR == scene.DefaultIOR
		for slot := range scene.CoreSlotCount {
			isBatchable[i] = isBatchable[i] && !m.Textures[slot].HasTransform()
		}
	}
	for _, clip := range model.Clips {
		for _, channel := range clip.Channels {
			if channel.Target.Field.IsMaterialField() {
				isBatchable[channel.Target.Index] = false
			}
		}
	}
	return isBatchable
}

// classifyMaterials returns batch.Options.MaterialClasses: for each material, the lowest index of a material with the same
// materialClass.
func classifyMaterials(model *scene.Model, plan *texture.Plan) []int {
	classes, firstMaterials := make([]int, len(model.Materials)), map[materialClass]int{}
	for i, isBatchable := range findBatchableMaterials(model) {
		if classes[i] = i; !isBatchable {
			continue
		}
		m := &model.Materials[i]
		class := materialClass{features: m.Features, alphaMode: m.AlphaMode, isDoubleSided: m.DoubleSided, isMetal: m.Metallic >= 1, isNonmetal: m.Metallic <= 0}
		for slot := range class.textures {
			entry, binding := &class.textures[slot], plan.Bindings[i][slot]
			entry.index, entry.unit, entry.uvSet, entry.sampler = binding.Texture, binding.Unit, m.Textures[slot].UVSet, m.Textures[slot].Sampler
		}
		if first, exists := firstMaterials[class]; exists {
			classes[i] = first
		} else {
			firstMaterials[class] = i
		}
	}
	return classes
}

// poolTextures combines small textures into texture arrays, except those of materials that cannot share a draw call. It returns
// one pendingTexture per texture of the updated plan.
func poolTextures(model *scene.Model, plan *texture.Plan, pending []pendingTexture) []pendingTexture {
	isExcluded := make([]bool, len(pending))
	for i, task := range pending {
		isExcluded[i] = task.images[0].HasBlocks || task.images[0].Data == nil
	}
	for material, isBatchable := range findBatchableMaterials(model) {
		for _, binding := range &plan.Bindings[material] {
			if !isBatchable && binding.Texture != scene.None {
				isExcluded[binding.Texture] = true
			}
		}
	}
	newIndices := plan.PoolTextures(isExcluded)
	pooled := make([]pendingTexture, len(plan.Textures))
	for i, task := range pending {
		p := &pooled[newIndices[i]]
		*p = pendingTexture{newIndices[i], p.bufferSize + task.bufferSize, p.encodedSize + task.encodedSize, append(p.images, task.images...)}
	}
	return pooled
}
