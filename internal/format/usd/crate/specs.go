package crate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// These are the values of OpenUSD's SdfSpecType that the importer uses.
const (
	specAttribute    = 1
	specPrim         = 6
	specPseudoRoot   = 7
	specRelationship = 8
	specVariant      = 10
)

// maxFieldCount limits the field count of one spec. The limit bounds the parsing time when many specs share one field
// set. The USD schemas define about 50 fields.
const maxFieldCount = 256

func (p *parser) readSpecs() {
	count := p.readUint64()
	pathIndices, fieldSets, specTypes := p.readIndices(count), p.readIndices(count), p.readIndices(count)
	for i := 0; i < len(pathIndices) && p.err == nil; i++ {
		if lookUpEntry(&p.cursor, p.paths, uint64(pathIndices[i]), "path").isDefined {
			entry := &p.paths[pathIndices[i]]
			if entry.specType, entry.fieldSet = specTypes[i], fieldSets[i]; entry.isProperty {
				p.paths[entry.parent].propertyCount++
			}
		}
	}
	for _, index := range p.pathOrder {
		if p.err != nil {
			return
		}
		p.convertSpec(&p.paths[index])
	}
	for _, index := range p.pathOrder {
		if entry := &p.paths[index]; entry.spec != nil && p.err == nil {
			layer.SortProperties(entry.spec.Properties)
			p.sortChildren(entry)
		}
	}
}

func (p *parser) iterateFields(entry *pathEntry) iter.Seq[field] {
	return func(yield func(field) bool) {
		for i := range uint64(maxFieldCount) {
			index := lookUpEntry(&p.cursor, p.fieldSets, uint64(uint32(entry.fieldSet))+i, "field set")
			if index == -1 {
				return
			}
			if f := lookUpEntry(&p.cursor, p.fields, uint64(index), "field"); p.err != nil || !yield(f) {
				return
			}
		}
		p.recordError(fmt.Errorf("the field count of a spec exceeds the limit of %d", maxFieldCount))
	}
}

func (p *parser) convertSpec(entry *pathEntry) {
	if entry.parent == noParent {
		if entry.spec = &p.layer.Root; entry.specType == specPseudoRoot {
			for f := range p.iterateFields(entry) {
				p.convertLayerField(f)
			}
		}
		return
	}
	owner := p.paths[entry.parent].spec
	switch isSelection := strings.HasPrefix(entry.element, "{"); {
	case owner == nil:
	case entry.isProperty && (entry.specType == specAttribute || entry.specType == specRelationship):
		p.recordError(p.budget.Reserve(int64(unsafe.Sizeof(layer.Property{})), layerPurpose))
		owner.Properties = append(owner.Properties, layer.Property{Name: entry.element})
		for f := range p.iterateFields(entry) {
			p.convertPropertyField(&owner.Properties[len(owner.Properties)-1], f)
		}
	case entry.specType == specVariant && isSelection:
		setName, variantName, _ := strings.Cut(strings.Trim(entry.element, "{}"), "=")
		owner.AddVariant(layer.Selection{SetName: setName, VariantName: variantName}, p.convertPrim(entry, ""))
	case entry.specType == specPrim:
		if entry.element == "" || strings.ContainsAny(entry.element, "/.") {
			p.recordError(fmt.Errorf("%.40q is not a valid prim name", entry.element))
		}
		owner.Children = append(owner.Children, p.convertPrim(entry, entry.element))
	}
}

func (p *parser) convertPrim(entry *pathEntry, name string) *layer.PrimSpec {
	entry.spec = &layer.PrimSpec{Name: name, Specifier: layer.Over, Properties: make([]layer.Property, 0, min(entry.propertyCount, maxFieldCount))}
	for f := range p.iterateFields(entry) {
		p.convertPrimField(entry.spec, f)
	}
	byteCount := unsafe.Sizeof(*entry.spec)
	if entry.spec.Arcs != nil {
		byteCount += unsafe.Sizeof(*entry.spec.Arcs)
	}
	p.recordError(p.budget.Reserve(int64(byteCount), layerPurpose))
	return entry.spec
}

// sortChildren sorts the children of entry.spec by the primChildren field, because the path tree does not preserve the
// authored order.
func (p *parser) sortChildren(entry *pathEntry) {
	children := entry.spec.Children
	if len(children) < 2 || entry.specType == 0 {
		return
	}
	for f := range p.iterateFields(entry) {
		if f.name == "primChildren" && p.seekValue(f.rep, typeTokenVector) {
			count := p.readCount(4, mapEntryBytes)
			ranks := make(map[string]int, count)
			for rank := range count {
				ranks[p.readToken()] = rank
			}
			slices.SortStableFunc(children, func(a, b *layer.PrimSpec) int { return cmp.Compare(ranks[a.Name], ranks[b.Name]) })
		}
	}
}
