package usda

import (
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// mapEntryBytes is the approximate memory use of an entry of a map with string keys.
const mapEntryBytes = 128

// parseMetadata parses a parenthesised metadata block, if the next token starts one. It calls parseField to read the
// value after each "=".
func (p *parser) parseMetadata(parseField func(edit layer.ListEdit, key string)) {
	if !p.consumeByte('(') {
		return
	}
	for p.hasNextItem(')') {
		if isQuote(p.peekByte()) {
			p.readRawString() // a string without a key is the comment field, which is ignored
			continue
		}
		edit, key := p.readListEditAndWord()
		p.expectByte('=')
		if key != "symmetryFunction" || p.peekByte() != ')' { // only symmetryFunction may have an empty value
			parseField(edit, key)
		}
	}
}

func (p *parser) parseLayerField(_ layer.ListEdit, key string) {
	switch key {
	case "subLayers":
		p.parseList(func() { p.layer.Sublayers = append(p.layer.Sublayers, p.parseReference()) })
	case "relocates":
		p.layer.HasRelocates = true
		p.skipValue()
	case "customLayerData":
		p.parseDictionary(func(key string) { p.parseLayerScalar(layer.CustomDataPrefix + key) })
	case "doc":
		p.parseLayerScalar("documentation")
	default:
		p.parseLayerScalar(key)
	}
}

// parseLayerScalar stores a string or a number in the layer's metadata, and skips any other value.
func (p *parser) parseLayerScalar(key string) {
	valueType := layer.Type{Kind: layer.Number, Width: 1}
	if b := p.peekByte(); isQuote(b) {
		valueType.Kind = layer.Text
	} else if b != '-' && b != '.' && b-'0' > 9 {
		p.skipValue()
		return
	}
	p.reserveBytes(mapEntryBytes)
	p.layer.Metadata[key] = p.parseValue(valueType)
}

// parseDictionary calls parseEntry to read the value of each entry.
func (p *parser) parseDictionary(parseEntry func(key string)) {
	for p.expectByte('{'); p.hasNextItem('}'); {
		p.parseType(p.readWord())
		var key string
		if isQuote(p.peekByte()) {
			key = p.readString()
		} else {
			key = p.readWord()
		}
		p.expectByte('=')
		parseEntry(key)
	}
}

func (p *parser) parsePrimField(spec *layer.PrimSpec, edit layer.ListEdit, key string) {
	switch key {
	case "references":
		parseListOp(p, &p.ensureArcs(spec).References, edit, p.parseReference)
	case "payload":
		parseListOp(p, &p.ensureArcs(spec).Payloads, edit, p.parseReference)
	case "inherits":
		parseListOp(p, &p.ensureArcs(spec).Inherits, edit, p.parsePath)
	case "specializes":
		parseListOp(p, &p.ensureArcs(spec).Specializes, edit, p.parsePath)
	case "variantSets":
		parseListOp(p, &p.ensureArcs(spec).VariantSetNames, edit, p.readString)
	case "variants":
		p.ensureArcs(spec).Selections = map[string]string{}
		p.parseDictionary(func(setName string) {
			p.reserveBytes(mapEntryBytes)
			spec.Arcs.Selections[setName] = p.readString()
		})
	case "active":
		spec.Active = layer.NewOptionalBool(p.readNumber() != 0)
	case "instanceable":
		spec.Instanceable = layer.NewOptionalBool(p.readNumber() != 0)
	case "inactiveIds":
		if spec.InactiveIDs == nil {
			spec.InactiveIDs = new(layer.ListOp[int64])
		}
		parseListOp(p, spec.InactiveIDs, edit, func() int64 { return int64(p.readNumber()) })
	default:
		spec.HasValueClips = spec.HasValueClips || key == "clips"
		p.layer.HasRelocates = p.layer.HasRelocates || key == "relocates"
		p.skipValue()
	}
}

func (p *parser) ensureArcs(spec *layer.PrimSpec) *layer.Arcs {
	if spec.Arcs == nil {
		p.reserveBytes(unsafe.Sizeof(*spec.Arcs))
	}
	return spec.EnsureArcs()
}

func (p *parser) parseReference() layer.Reference {
	reference := layer.Reference{Offset: layer.NewIdentityOffset()}
	if p.peekByte() != '<' {
		reference.AssetPath = p.readAssetPath()
		p.layer.AssetPaths = append(p.layer.AssetPaths, reference.AssetPath)
	}
	if p.peekByte() == '<' {
		reference.PrimPath = p.parsePath()
	}
	p.parseMetadata(func(_ layer.ListEdit, key string) {
		switch key {
		case "offset":
			reference.Offset.Offset = p.readNumber()
		case "scale":
			reference.Offset.Scale = p.readNumber()
		default:
			p.skipValue()
		}
	})
	return reference
}

func (p *parser) parsePropertyField(metadata *layer.PropertyMetadata, key string) {
	switch {
	case key == "elementSize":
		metadata.ElementSize = int32(p.readNumber())
	case key == "weight":
		metadata.Weight = float32(p.readNumber())
	case isQuote(p.peekByte()):
		metadata.SetToken(key, p.readRawString())
	default:
		p.skipValue()
	}
}
