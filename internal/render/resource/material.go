package resource

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// Material is a scene.Material on the GPU.
type Material struct {
	Features program.MaterialFeatures

	version        int             // incremented when the material's shader variant changes
	uploadedValues *scene.Material // for change detection; nil unless the material is animated
	bindings       []textureBinding
	genericGroup   int // 1-based index of the group of materials with equal Features; 0 if the material cannot use a generic program (a shared ubershader)
}

type textureBinding struct {
	unit, textureIndex           int
	slot                         scene.Slot
	sampler, supersampledSampler gpu.Sampler // supersampledSampler has a LOD bias of 1, to select the same mip level at twice the resolution
}

type materialState struct {
	materialBuffer    gpu.Buffer
	materialTable     gpu.Table
	animatedMaterials []int
	genericState
}

func (m *Model) getMaterialStride() int {
	alignment := m.Context.Device.UniformBufferAlignment
	return (materialBlockSize + alignment - 1) / alignment * alignment
}

func (m *Model) initializeMaterials() {
	sources, stride := m.Source.Materials, m.getMaterialStride()
	blocks, table := make([]byte, len(sources)*stride), make([]mgl32.Vec4, 0, len(sources)*program.MaterialTexelCount)
	m.Materials = make([]Material, len(sources))
	for i := range sources {
		m.Materials[i] = Material{Features: m.buildFeatures(i, &sources[i]), bindings: m.buildTextureBindings(i)}
		block := []materialBlock{newMaterialBlock(&sources[i], &m.texturePlan.Bindings[i])}
		entry := block[0].getTableEntry()
		copy(blocks[i*stride:], memory.ToBytes(block))
		table = append(table, entry[:]...)
	}
	m.materialBuffer = m.Context.Device.NewBuffer(blocks)
	m.Context.Device.StreamTable(&m.materialTable, table)
	for _, clip := range m.Source.Clips {
		for _, channel := range clip.Channels {
			if index := channel.Target.Index; channel.Target.Field.IsMaterialField() && m.Materials[index].uploadedValues == nil {
				m.Materials[index].uploadedValues, m.animatedMaterials = new(sources[index]), append(m.animatedMaterials, index)
			}
		}
	}
	m.groupGenericMaterials()
}

func (m *Model) updateMaterials(posedMaterials []scene.Material) {
	for _, index := range m.animatedMaterials {
		material, source := &m.Materials[index], &posedMaterials[index]
		if *material.uploadedValues == *source {
			continue
		}
		*material.uploadedValues = *source
		if features := m.buildFeatures(index, source); features != material.Features {
			material.Features, material.version = features, material.version+1
		}
		block := []materialBlock{newMaterialBlock(source, &m.texturePlan.Bindings[index])}
		m.Context.Device.WriteBuffer(m.materialBuffer, index*m.getMaterialStride(), memory.ToBytes(block))
	}
}

func (m *Model) buildFeatures(index int, source *scene.Material) program.MaterialFeatures {
	features := program.MaterialFeatures{Flags: source.Features, AlphaMode: source.AlphaMode}
	for slot, binding := range &m.texturePlan.Bindings[index] {
		if reference := &source.Textures[slot]; binding.Texture != scene.None {
			features.Textures[slot] = program.TextureFeatures{
				IsUsed: true, IsArray: m.texturePlan.Textures[binding.Texture].IsArray, HasTransform: reference.HasTransform(),
				Unit: uint8(binding.Unit), UVSet: int32(reference.UVSet),
			}
			if binding.Unit == program.OverflowUnit {
				features.Textures[slot].WrapS, features.Textures[slot].WrapT = reference.Sampler.WrapS, reference.Sampler.WrapT
			}
		}
	}
	isSpecularGlossiness := source.Features&scene.SpecularGlossiness != 0
	features.IsDielectric = source.Metallic <= 0 || isSpecularGlossiness
	features.IsMetal = source.Metallic >= 1 && !features.IsDielectric && !features.Textures[scene.MetallicRoughnessMap].IsUsed
	features.HasRoughTransmission = source.Features&scene.Transmission != 0 && (source.Roughness > 0 || isSpecularGlossiness)
	return features
}

func (m *Model) buildTextureBindings(materialIndex int) (bindings []textureBinding) {
	device := m.Context.Device
	for slot, binding := range &m.texturePlan.Bindings[materialIndex] {
		if binding.Texture == scene.None {
			continue
		}
		var sampler scene.Sampler
		if binding.Unit != program.OverflowUnit {
			sampler = m.Source.Materials[materialIndex].Textures[slot].Sampler
		}
		desc, biasedDesc := toSamplerDesc(sampler), toSamplerDesc(sampler)
		biasedDesc.LODBias = 1
		bindings = append(bindings, textureBinding{binding.Unit, binding.Texture, scene.Slot(slot), device.GetSampler(desc), device.GetSampler(biasedDesc)})
	}
	return bindings
}

func toSamplerDesc(sampler scene.Sampler) gpu.SamplerDesc {
	wrapModes := [...]gpu.WrapMode{scene.Repeat: gpu.Repeat, scene.ClampToEdge: gpu.ClampToEdge, scene.MirroredRepeat: gpu.MirroredRepeat, scene.ClampToBorder: gpu.ClampToBorder}
	desc := gpu.SamplerDesc{
		NearestMagnify: sampler.MagFilter == scene.Nearest, NearestMinify: sampler.MinFilter == scene.Nearest,
		Mipmaps: gpu.MipmapLinear, WrapS: wrapModes[sampler.WrapS], WrapT: wrapModes[sampler.WrapT],
	}
	if sampler.NoMipmaps {
		desc.Mipmaps = gpu.MipmapNone
	} else if sampler.MipmapFilter == scene.Nearest {
		desc.Mipmaps = gpu.MipmapNearest
	}
	desc.Anisotropic = desc.Mipmaps == gpu.MipmapLinear && sampler.MagFilter == scene.Linear && sampler.MinFilter == scene.Linear
	return desc
}

// BindMaterial binds the uniforms and textures of the material at materialIndex, for drawing r.
func (m *Model) BindMaterial(r *Renderable, materialIndex int, isSupersampled bool) {
	c, material := m.Context, &m.Materials[materialIndex]
	c.Device.BindUniformBlock(program.MaterialBinding, m.materialBuffer, materialIndex*m.getMaterialStride(), materialBlockSize)
	if r.HasMixedMaterials {
		c.Device.BindTable(program.MaterialTableUnit, &m.materialTable)
	}
	for unit := 0; m.isGeneric(material) && unit < int(m.genericFeatures.GenericUnitCount); unit++ {
		c.Device.BindTexture(unit, c.GetFallbackTexture(gpu.TextureDesc{}, [4]byte{}), c.NearestSampler) // a generic program samples every unit, including those that this material does not use
	}
	for _, binding := range material.bindings {
		t := m.textures[binding.textureIndex].Texture
		if !t.IsAllocated() {
			var desc gpu.TextureDesc
			if m.texturePlan.Textures[binding.textureIndex].IsArray {
				desc.LayerCount = 1
			}
			t = c.GetFallbackTexture(desc, texture.GetNeutralTexel(binding.slot))
		}
		if isSupersampled {
			binding.sampler = binding.supersampledSampler
		}
		c.Device.BindTexture(binding.unit, t, binding.sampler)
	}
}

// BindClayMaterial binds the untextured material that replaces all materials in the clay view.
func (c *Context) BindClayMaterial() {
	c.Device.BindUniformBlock(program.MaterialBinding, c.clayMaterialBuffer, 0, materialBlockSize)
}
