package crate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// mapEntryBytes is the approximate memory use of an entry of a map with string keys, or of an item of a list.
const mapEntryBytes = 128

// seekValue seeks to the data of rep, and reports whether rep has expectedType and is neither an array nor inlined.
func (p *parser) seekValue(rep valueRep, expectedType valueType) bool {
	p.offset = rep.getPayload()
	return rep.getType() == expectedType && rep&(inlinedFlag|arrayFlag) == 0
}

func (p *parser) readFloat64() float64 { return math.Float64frombits(p.readUint64()) }

func (p *parser) readTimeOffset() layer.TimeOffset {
	return layer.TimeOffset{Offset: p.readFloat64(), Scale: p.readFloat64()}
}

// getInlinedToken returns the token of rep, or "" if rep is not a single token.
func (p *parser) getInlinedToken(rep valueRep) string {
	if rep.getType() != typeToken || rep&arrayFlag != 0 {
		return ""
	}
	return p.getToken(uint32(rep))
}

func (p *parser) convertLayerField(f field) {
	switch f.name {
	case "subLayers":
		if p.seekValue(f.rep, typeStringVector) {
			for i := range p.readCount(4, mapEntryBytes) {
				sublayer := p.ensureSublayer(i)
				sublayer.AssetPath = p.readString()
				p.layer.AssetPaths = append(p.layer.AssetPaths, sublayer.AssetPath)
			}
		}
	case "subLayerOffsets":
		if p.seekValue(f.rep, typeLayerOffsetVector) {
			for i := range p.readCount(16, mapEntryBytes) {
				p.ensureSublayer(i).Offset = p.readTimeOffset()
			}
		}
	case "layerRelocates":
		p.layer.HasRelocates = true
	case "customLayerData":
		if p.seekValue(f.rep, typeDictionary) {
			p.readDictionary(func(key string, rep valueRep) { p.addLayerScalar(layer.CustomDataPrefix+key, rep) })
		}
	default:
		p.addLayerScalar(f.name, f.rep)
	}
}

func (p *parser) ensureSublayer(index int) *layer.Reference {
	if index == len(p.layer.Sublayers) {
		p.layer.Sublayers = append(p.layer.Sublayers, layer.Reference{Offset: layer.NewIdentityOffset()})
	}
	return &p.layer.Sublayers[index]
}

func (p *parser) addLayerScalar(key string, rep valueRep) {
	if value := p.newValue(rep); value.Width == 1 && !value.IsArray {
		p.recordError(p.budget.Reserve(int64(len(key)), layerPurpose))
		p.layer.Metadata[key] = value
	}
}

func (p *parser) readDictionary(visit func(key string, rep valueRep)) {
	const entryBytes = 4 + 8 + 8 // string index, relative offset and valueRep
	for count := p.readCount(entryBytes, mapEntryBytes); count > 0 && p.err == nil; count-- {
		key := p.readString()
		p.seekRelative()
		visit(key, valueRep(p.readUint64()))
	}
}

func (p *parser) convertPrimField(spec *layer.PrimSpec, f field) {
	switch f.name {
	case "specifier":
		spec.Specifier = layer.Specifier(min(uint32(f.rep), uint32(layer.Class)))
	case "typeName":
		spec.TypeName = p.getInlinedToken(f.rep)
	case "active":
		spec.Active = layer.NewOptionalBool(uint8(f.rep) != 0)
	case "instanceable":
		spec.Instanceable = layer.NewOptionalBool(uint8(f.rep) != 0)
	case "clips":
		spec.HasValueClips = true
	case "inactiveIds":
		spec.InactiveIDs = new(readListOp(p, f.rep, typeInt64ListOp, func() int64 { return int64(p.readUint64()) }))
	case "references":
		spec.EnsureArcs().References = readListOp(p, f.rep, typeReferenceListOp, p.readReference)
	case "payload":
		spec.EnsureArcs().Payloads = readListOp(p, f.rep, typePayloadListOp, p.readPayload)
		if p.seekValue(f.rep, typePayload) { // versions before 0.8 store a single payload instead of a list operation
			if spec.Arcs.Payloads.AddItems(layer.Explicit); p.readString() != "" {
				p.seekValue(f.rep, typePayload)
				spec.Arcs.Payloads.AddItems(layer.Explicit, p.readPayload())
			}
		}
	case "inheritPaths":
		spec.EnsureArcs().Inherits = readListOp(p, f.rep, typePathListOp, p.readPath)
	case "specializes":
		spec.EnsureArcs().Specializes = readListOp(p, f.rep, typePathListOp, p.readPath)
	case "variantSetNames":
		spec.EnsureArcs().VariantSetNames = readListOp(p, f.rep, typeStringListOp, p.readString)
	case "variantSelection":
		if spec.EnsureArcs().Selections = map[string]string{}; p.seekValue(f.rep, typeVariantSelectionMap) {
			for range p.readCount(8, mapEntryBytes) {
				setName := p.readString()
				spec.Arcs.Selections[setName] = p.readString()
			}
		}
	}
}

func (p *parser) readArcTarget(hasOffset bool) layer.Reference {
	reference := layer.Reference{AssetPath: p.readString(), PrimPath: p.readPath(), Offset: layer.NewIdentityOffset()}
	if hasOffset {
		reference.Offset = p.readTimeOffset()
	}
	if reference.AssetPath != "" {
		p.layer.AssetPaths = append(p.layer.AssetPaths, reference.AssetPath)
	}
	return reference
}

func (p *parser) readPayload() layer.Reference {
	return p.readArcTarget(p.minorVersion >= payloadOffsetsVersion)
}

func (p *parser) readReference() layer.Reference {
	reference := p.readArcTarget(true)
	p.readDictionary(func(string, valueRep) {}) // skip the reference's customData
	return reference
}

// listSections describes the lists of a list operation, in file order. flag is the header bit that is set if the list
// is present.
var listSections = [...]struct {
	flag uint64
	edit layer.ListEdit
}{{1 << 1, layer.Explicit}, {1 << 2, layer.Add}, {1 << 5, layer.Prepend}, {1 << 6, layer.Append}, {1 << 3, layer.Delete}}

func readListOp[T comparable](p *parser, rep valueRep, expectedType valueType, readItem func() T) (op layer.ListOp[T]) {
	if !p.seekValue(rep, expectedType) {
		return op
	}
	header := p.readUnsigned(1)
	op.IsExplicit = header&1 != 0
	for _, section := range listSections {
		if header&section.flag != 0 {
			for count := p.readCount(4, mapEntryBytes); count > 0 && p.err == nil; count-- {
				op.AddItems(section.edit, readItem())
			}
		}
	}
	return op
}

func (p *parser) convertPropertyField(property *layer.Property, f field) {
	switch f.name {
	case "default":
		property.Default = p.newValue(f.rep)
	case "timeSamples":
		property.Samples = p.readSamples(f.rep)
	case "targetPaths", "connectionPaths":
		property.Targets = new(readListOp(p, f.rep, typePathListOp, p.readPath))
	case "elementSize":
		property.Metadata.ElementSize = int32(f.rep)
	case "weight":
		if tuple, err := p.newValue(f.rep).DecodeTuple(); err == nil {
			property.Metadata.Weight = float32(tuple[0])
		}
	case "spline":
		property.Metadata.HasSpline = true
	default:
		property.Metadata.SetToken(f.name, p.getInlinedToken(f.rep))
	}
}

func (p *parser) readSamples(rep valueRep) []layer.Sample {
	if samples, isCached := p.samplesByRep[rep]; isCached || !p.seekValue(rep, typeTimeSamples) {
		return samples
	}
	p.seekRelative()
	timesRep := valueRep(p.readUint64())
	p.seekRelative()
	samples := make([]layer.Sample, p.readCount(8, int64(unsafe.Sizeof(layer.Sample{}))))
	for i := range samples {
		sampleRep := valueRep(p.readUint64())
		samples[i].Value = p.newValue(sampleRep)
		p.recordAssetPath(sampleRep)
	}
	if !p.seekValue(timesRep, typeDoubleVector) || p.readUint64() != uint64(len(samples)) {
		p.recordError(fmt.Errorf("the time code count does not equal the time sample count %d", len(samples)))
	}
	for i := range samples {
		if samples[i].Time = p.readFloat64(); !layer.IsFinite(samples[i].Time) {
			p.recordError(fmt.Errorf("time code %g is not finite", samples[i].Time))
		}
	}
	slices.SortStableFunc(samples, func(a, b layer.Sample) int { return cmp.Compare(a.Time, b.Time) })
	if len(samples) == 0 {
		samples = nil // Property.Samples is either nil or non-empty
	}
	p.samplesByRep[rep] = samples
	return samples
}
