package gltf

import (
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/format/gltf/document"
)

// semantic is a glTF attribute semantic without its set index.
type semantic uint8

const (
	semanticPosition semantic = iota
	semanticNormal
	semanticTangent
	semanticTexCoord // semanticTexCoord and the following semantics have a set index
	semanticColor
	semanticJoints
	semanticWeights
	semanticSplat // any attribute of KHR_gaussian_splatting; not in semanticFormats
)

// semanticFormats lists each semantic's accepted component counts and its decoded bytes per vertex.
var semanticFormats = [...]struct {
	name                                 string
	minComponentCount, maxComponentCount uint8
	decodedBytes                         int
}{
	semanticPosition: {"POSITION", 3, 3, 12},
	semanticNormal:   {"NORMAL", 3, 3, 12},
	semanticTangent:  {"TANGENT", 4, 4, 16},
	semanticTexCoord: {"TEXCOORD", 2, 2, 8},
	semanticColor:    {"COLOR", 3, 4, 16},
	semanticJoints:   {"JOINTS", 1, 4, 8},
	semanticWeights:  {"WEIGHTS", 1, 4, 16},
}

// maxAttributeSetCount limits the set index n in TEXCOORD_n and JOINTS_n.
const maxAttributeSetCount = 64

// attribute is a validated vertex attribute of a primitive or a morph target.
type attribute struct {
	semantic semantic
	setIndex int
	accessor *accessor
	dracoID  document.Index // the attribute's unique ID in the Draco stream; unset if it is not compressed
}

func (a attribute) String() string {
	if a.semantic == semanticSplat {
		return listSplatAttributeFormats()[a.setIndex].name
	}
	if a.semantic < semanticTexCoord {
		return semanticFormats[a.semantic].name
	}
	return semanticFormats[a.semantic].name + "_" + strconv.Itoa(a.setIndex)
}

func findAccessor(attributes []attribute, s semantic, setIndex int) *accessor {
	for _, a := range attributes {
		if a.semantic == s && a.setIndex == setIndex {
			return a.accessor
		}
	}
	return nil
}

func parseAttribute(name string) (a attribute, isKnown bool) {
	prefix, suffix, hasSetIndex := strings.Cut(name, "_")
	for s := range semanticFormats {
		if a.semantic = semantic(s); semanticFormats[s].name != prefix || hasSetIndex != (a.semantic >= semanticTexCoord) {
			continue
		}
		if !hasSetIndex {
			return a, true
		}
		setIndex, err := strconv.ParseUint(suffix, 10, 8)
		a.setIndex = int(setIndex)
		return a, err == nil && setIndex < maxAttributeSetCount
	}
	return a, false
}

// prepareAttributes returns the attributes to decode, sorted by semantic and set index. declared belongs to a morph
// target if isMorphTarget is set, and otherwise to the primitive.
func (r *reader) prepareAttributes(declared document.Attributes, p *primitivePlan, isMorphTarget bool) ([]attribute, error) {
	location := p.getPath()
	attributes := make([]attribute, 0, len(declared))
	for _, reference := range declared {
		a, isKnown := parseAttribute(reference.Name)
		if !isKnown {
			if !strings.HasPrefix(reference.Name, "_") && !strings.Contains(reference.Name, ":") {
				r.reportRepair(location, "unknown attribute semantic %.80q is ignored", reference.Name)
			}
			continue
		}
		var err error
		if a.accessor, err = r.resolveAccessor(reference.Index, location.withProperty(reference.Name)); err != nil {
			return nil, err
		}
		format := semanticFormats[a.semantic]
		if isMorphTarget && a.semantic == semanticTangent {
			format = semanticFormats[semanticNormal] // a tangent displacement has no handedness component
		}
		switch componentCount := a.accessor.componentCount; {
		case componentCount < format.minComponentCount || componentCount > 4:
			if a.semantic == semanticPosition && !isMorphTarget {
				return nil, location.formatError("POSITION accessor %d is not VEC3", a.accessor.index)
			}
			r.reportRepair(location, "%v has %d components, expected %d; the attribute is ignored", a, componentCount, format.maxComponentCount)
			continue
		case componentCount > format.maxComponentCount:
			r.reportRepair(location, "%v has %d components; the first %d are used", a, componentCount, format.maxComponentCount)
		}
		isUnused := a.semantic == semanticColor && a.setIndex > 0 || a.semantic >= semanticJoints && (isMorphTarget || p.jointCount == 0)
		if isUnused || isMorphTarget && a.accessor.isAllZeros() || findAccessor(attributes, a.semantic, a.setIndex) != nil {
			continue
		}
		if a.semantic == semanticColor && a.accessor.componentType == componentUint8 {
			format.decodedBytes = 4
		}
		r.checkComponentType(a, location)
		r.registerAccessorUse(a.accessor, &r.model.ByteCounts.Geometry, format.decodedBytes)
		attributes = append(attributes, a)
	}
	slices.SortFunc(attributes, func(a, b attribute) int {
		return (int(a.semantic)-int(b.semantic))*maxAttributeSetCount + a.setIndex - b.setIndex
	})
	return attributes, nil
}

// checkComponentType sets isNormalized on integer colour and weight accessors. For an integer attribute that requires
// KHR_mesh_quantization, it records the use of that extension.
func (r *reader) checkComponentType(a attribute, location jsonPath) {
	switch stored := a.accessor; {
	case stored.componentType == componentFloat32:
	case (a.semantic == semanticColor || a.semantic == semanticWeights) && !stored.isNormalized:
		stored.isNormalized = true
		if stored.sparse != nil {
			stored.sparse.values.isNormalized = true
		}
		r.reportRepair(location, "%v has integer components with normalized=false; they are read as normalised", a)
	case a.semantic < semanticTexCoord || a.semantic == semanticTexCoord && !stored.isNormalized:
		r.recordExtensionUse("KHR_mesh_quantization", location)
	}
}
