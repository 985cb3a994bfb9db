package scene

import (
	"cmp"
	"slices"
)

// VariantMapping replaces a primitive's default material under one variant.
type VariantMapping struct {
	Variant  int // index into Model.Variants
	Material int
}

// SetVariantMappings takes ownership of mappings. If several have the same variant, the first applies. Only the mappings are
// stored, so memory does not grow with the product of the variant and primitive counts.
func (p *Primitive) SetVariantMappings(mappings []VariantMapping) {
	slices.SortStableFunc(mappings, func(a, b VariantMapping) int { return cmp.Compare(a.Variant, b.Variant) })
	p.variantMappings = slices.CompactFunc(mappings, func(a, b VariantMapping) bool { return a.Variant == b.Variant })
	var materials []int
	for _, mapping := range p.variantMappings {
		materials = append(materials, mapping.Material)
	}
	slices.Sort(materials)
	p.Variants = slices.Clone(slices.Compact(materials))
}

// ListVariantMappings returns the mappings in variant order. The caller must not modify them.
func (p *Primitive) ListVariantMappings() []VariantMapping { return p.variantMappings }

// GetMaterial returns the material index for variant: the default Material if variant is None or has no mapping.
func (p *Primitive) GetMaterial(variant int) int {
	if variant == None {
		return p.Material
	}
	return p.findVariantMaterial(variant)
}

// findVariantMaterial is the slow path of GetMaterial, separate so that GetMaterial is inlined in the draw loop.
func (p *Primitive) findVariantMaterial(variant int) int {
	i, found := slices.BinarySearchFunc(p.variantMappings, variant, func(m VariantMapping, variant int) int { return cmp.Compare(m.Variant, variant) })
	if !found {
		return p.Material
	}
	return p.variantMappings[i].Material
}

// ListMaterials returns every material that GetMaterial can return, starting with the default.
func (p *Primitive) ListMaterials() []int { return append([]int{p.Material}, p.Variants...) }
