// Package texture converts a model's images to upload-ready textures: reduced to the sampled channels, with mipmaps,
// and assigned to texture units within the sampler limit. It does not depend on OpenGL.
package texture

import (
	"slices"

	"orbitviewer/internal/scene"
)

// UnitCount is the number of texture units, starting at 0, that each hold one texture of a material. Any further textures of
// the material become layers of one overflow texture array, which is bound to unit UnitCount.
const UnitCount = 7

// Spec describes one texture.
type Spec struct {
	Images   []int // image indices: one, or one per array layer
	IsArray  bool
	Slots    []scene.Slot // per image: the first material slot (texture role, such as normal map) that uses it
	IsSRGB   bool
	Channels scene.Channels

	Width, Height int // size of mip level 0; set once the images' headers are read
}

// Binding locates the texture of one material slot.
type Binding struct {
	Texture int // index into Plan.Textures, or scene.None for an unused slot
	Unit    int // texture unit; UnitCount for a layer of the overflow texture array
	Layer   int // layer index in a texture array; otherwise 0
}

// Plan lists the textures of a model.
type Plan struct {
	Textures []Spec
	Bindings [][scene.SlotCount]Binding // indexed by material, then by slot

	// Decode re-reads and decodes Textures[index], and returns nil on failure. It may be called from any goroutine.
	Decode func(index int) *Pixels
}

var requiredFeatures = [scene.SlotCount]scene.MaterialFeatures{
	scene.SpecularGlossinessMap: scene.SpecularGlossiness,
	scene.SpecularMap:           scene.Specular, scene.SpecularColorMap: scene.Specular,
	scene.ClearcoatMap: scene.Clearcoat, scene.ClearcoatRoughnessMap: scene.Clearcoat, scene.ClearcoatNormalMap: scene.Clearcoat,
	scene.SheenColorMap: scene.Sheen, scene.SheenRoughnessMap: scene.Sheen,
	scene.TransmissionMap: scene.Transmission, scene.ThicknessMap: scene.Volume,
	scene.DiffuseTransmissionMap: scene.DiffuseTransmission, scene.DiffuseTransmissionColorMap: scene.DiffuseTransmission,
	scene.IridescenceMap: scene.Iridescence, scene.IridescenceThicknessMap: scene.Iridescence,
	scene.AnisotropyMap: scene.Anisotropy,
}

func usesSlot(m *scene.Material, slot scene.Slot) bool {
	if m.Textures[slot].Image == scene.None || m.Features&requiredFeatures[slot] != requiredFeatures[slot] {
		return false
	}
	return m.Features&scene.Unlit == 0 || slot == scene.BaseColorMap
}

type textureKey struct {
	imageIndex int
	isSRGB     bool
}

// NewPlan assigns a texture and a unit to each used slot of materials. Slots with the same image and colour space share
// a texture.
func NewPlan(materials []scene.Material) *Plan {
	plan := &Plan{Bindings: make([][scene.SlotCount]Binding, len(materials))}
	textureIndices := map[textureKey]int{}
	for i := range materials {
		plan.bindMaterial(&plan.Bindings[i], &materials[i], textureIndices)
	}
	return plan
}

func (p *Plan) bindMaterial(bindings *[scene.SlotCount]Binding, m *scene.Material, textureIndices map[textureKey]int) {
	type unitKey struct {
		textureKey
		sampler scene.Sampler
	}
	var units []unitKey
	arrayIndex := scene.None
	// sRGB slots are assigned first, and there are fewer than UnitCount of them, so the overflow array never contains sRGB
	// data.
	for _, isSRGB := range [2]bool{true, false} {
		for slot := range scene.SlotCount {
			if slot.IsSRGB() != isSRGB {
				continue
			}
			bindings[slot].Texture = scene.None
			if !usesSlot(m, slot) {
				continue
			}
			sampledTexture := unitKey{textureKey{m.Textures[slot].Image, isSRGB}, m.Textures[slot].Sampler}
			if !slices.Contains(units, sampledTexture) && len(units) < UnitCount {
				units = append(units, sampledTexture)
			}
			if unit := slices.Index(units, sampledTexture); unit >= 0 {
				if _, isPlanned := textureIndices[sampledTexture.textureKey]; !isPlanned {
					textureIndices[sampledTexture.textureKey] = p.addTexture(Spec{Images: []int{sampledTexture.imageIndex}, Slots: []scene.Slot{slot}, IsSRGB: isSRGB})
				}
				bindings[slot] = Binding{Texture: textureIndices[sampledTexture.textureKey], Unit: unit}
			} else {
				if arrayIndex == scene.None {
					arrayIndex = p.addTexture(Spec{IsArray: true, Channels: scene.RGB | scene.A})
				}
				bindings[slot] = Binding{arrayIndex, UnitCount, len(p.Textures[arrayIndex].Images)}
				p.Textures[arrayIndex].Images = append(p.Textures[arrayIndex].Images, sampledTexture.imageIndex)
				p.Textures[arrayIndex].Slots = append(p.Textures[arrayIndex].Slots, slot)
			}
			p.Textures[bindings[slot].Texture].Channels |= slot.GetChannels()
		}
	}
}

func (p *Plan) addTexture(spec Spec) int {
	p.Textures = append(p.Textures, spec)
	return len(p.Textures) - 1
}

// GetNeutralTexel returns the placeholder texel for a texture that is missing or not loaded yet: the value with which the
// material renders as if the slot had no texture. The emissive placeholder is black instead. Emissive maps are mostly black and
// have a white factor, so a white placeholder would make the whole surface emit light.
func GetNeutralTexel(slot scene.Slot) [4]byte {
	switch slot {
	case scene.NormalMap, scene.ClearcoatNormalMap:
		return [4]byte{128, 128, 255, 255}
	case scene.AnisotropyMap:
		return [4]byte{255, 128, 255, 255}
	case scene.EmissiveMap:
		return [4]byte{0, 0, 0, 255}
	}
	return [4]byte{255, 255, 255, 255}
}
