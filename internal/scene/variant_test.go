package scene

import (
	"slices"
	"testing"
)

func TestGetMaterialSelectsVariant(t *testing.T) {
	primitive := Primitive{Material: 4}
	if primitive.SetVariantMappings(nil); primitive.GetMaterial(1) != 4 || primitive.Variants != nil {
		t.Errorf("without mappings: material is %d and Variants is %v, expected 4 and nil", primitive.GetMaterial(1), primitive.Variants)
	}
	primitive.SetVariantMappings([]VariantMapping{{5, 9}, {0, 7}, {2, 9}, {0, 8}})
	for variant, expected := range map[int]int{None: 4, 0: 7, 1: 4, 2: 9, 5: 9, 6: 4} {
		if actual := primitive.GetMaterial(variant); actual != expected {
			t.Errorf("variant %d: material is %d, expected %d", variant, actual, expected)
		}
	}
	if actual, expected := primitive.ListMaterials(), []int{4, 7, 9}; !slices.Equal(actual, expected) {
		t.Errorf("materials are %v, expected %v", actual, expected)
	}
}
