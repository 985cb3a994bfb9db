package scene

import (
	"slices"
	"testing"
)

func TestIsOpaqueRequiresOpaqueModeAndNoTransmission(t *testing.T) {
	for _, test := range []struct {
		mode     AlphaMode
		features MaterialFeatures
		expected bool
	}{
		{Opaque, 0, true}, {Opaque, Clearcoat | DiffuseTransmission, true},
		{Opaque, Transmission | Volume, false}, {Mask, 0, false}, {Blend, 0, false},
	} {
		material := Material{AlphaMode: test.mode, Features: test.features}
		if actual := material.IsOpaque(); actual != test.expected {
			t.Errorf("mode %d, features %b: IsOpaque is %v, expected %v", test.mode, test.features, actual, test.expected)
		}
	}
}

func TestNewMaterialHasEmptyUntransformedTextureSlots(t *testing.T) {
	expected := Texture{
		Image: -1, Scale: [2]float32{1, 1},
		Sampler: Sampler{MagFilter: Linear, MinFilter: Linear, MipmapFilter: Linear, WrapS: Repeat, WrapT: Repeat},
	}
	for slot, actual := range NewMaterial("").Textures {
		if actual != expected {
			t.Errorf("%v texture is %+v, expected %+v", Slot(slot), actual, expected)
		}
	}
}

func TestEverySlotHasUniqueNameAndChannels(t *testing.T) {
	isNameUsed := map[string]bool{"": true}
	for slot := range SlotCount {
		if isNameUsed[slot.String()] || slot.GetChannels() == 0 {
			t.Errorf("slot %d has name %q and channels %04b", slot, slot, slot.GetChannels())
		}
		isNameUsed[slot.String()] = true
	}
}

func TestOnlyColorSlotsAreSRGB(t *testing.T) {
	colorSlots := []Slot{BaseColorMap, EmissiveMap, SpecularGlossinessMap, SpecularColorMap, SheenColorMap, DiffuseTransmissionColorMap}
	for slot := range SlotCount {
		if expected := slices.Contains(colorSlots, slot); slot.IsSRGB() != expected {
			t.Errorf("%v: IsSRGB is %v, expected %v", slot, slot.IsSRGB(), expected)
		}
	}
}
