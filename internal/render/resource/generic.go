package resource

import (
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// maxInitialFeatureSetCount is the number of distinct MaterialFeatures values above which a model is first drawn with
// generic programs: ubershaders that many materials share.
const maxInitialFeatureSetCount = 16

// neutralFlags are the material features that have no effect with their default factors. A generic program can
// therefore enable them for every material.
const neutralFlags = scene.Specular | scene.Clearcoat | scene.Sheen | scene.DiffuseTransmission | scene.Iridescence | scene.Anisotropy

// genericState limits the number of programs that are compiled for a model's first frame. A generic program has the
// union of many materials' features, and is slower per pixel. Materials with equal features form a group. Groups are
// numbered from 1, and switch to specialised programs in ascending order.
type genericState struct {
	genericFeatures              program.MaterialFeatures
	groupCount, specializedCount int
}

func (m *Model) groupGenericMaterials() {
	groups, union := map[program.MaterialFeatures]int{}, &m.genericFeatures
	for i := range m.Materials {
		material := &m.Materials[i]
		if !m.canUseGenericProgram(i) {
			continue
		}
		if groups[material.Features] == 0 {
			groups[material.Features] = len(groups) + 1
		}
		material.genericGroup, union.Flags = groups[material.Features], union.Flags|material.Features.Flags&neutralFlags
		for slot, features := range &material.Features.Textures {
			if features.IsUsed {
				union.Textures[slot] = program.TextureFeatures{IsUsed: true, HasTransform: true}
				union.GenericUnitCount = max(union.GenericUnitCount, features.Unit+1)
			}
		}
	}
	if m.groupCount = len(groups); m.groupCount <= maxInitialFeatureSetCount {
		m.specializedCount = m.groupCount
	}
}

// canUseGenericProgram reports whether a material is lit, is not animated, and meets the generic shader's assumptions.
// Those are that every texture is a 2D texture on UV set 0, and that each texture unit has one UV transform.
func (m *Model) canUseGenericProgram(materialIndex int) bool {
	material, source := &m.Materials[materialIndex], &m.Source.Materials[materialIndex]
	for slot, features := range &material.Features.Textures {
		for otherSlot, other := range material.Features.Textures[:slot] {
			if features.IsUsed && other.IsUsed && features.Unit == other.Unit && source.Textures[slot] != source.Textures[otherSlot] {
				return false
			}
		}
		if features.IsArray || features.UVSet != 0 {
			return false
		}
	}
	return material.uploadedValues == nil && source.Features&scene.Unlit == 0
}

func (m *Model) isGeneric(material *Material) bool { return material.genericGroup > m.specializedCount }

func (m *Model) generalizeFeatures(features *program.MaterialFeatures) program.MaterialFeatures {
	generic := m.genericFeatures
	generic.Flags |= features.Flags
	if generic.AlphaMode, generic.HasRoughTransmission = features.AlphaMode, features.Flags&scene.Transmission != 0; generic.HasRoughTransmission {
		generic.Flags |= scene.Volume
	}
	return generic
}

// GetSpecializedGroupCounts returns the number of material groups that use specialised programs, and the total number
// of groups.
func (m *Model) GetSpecializedGroupCounts() (specializedCount, groupCount int) {
	return m.specializedCount, m.groupCount
}

// SetSpecializedGroupCount switches groups 1 to count to specialised programs. The rendered image does not change.
func (m *Model) SetSpecializedGroupCount(count int) {
	m.specializedCount = count
	for i := range m.Materials {
		m.Materials[i].version++
	}
}
