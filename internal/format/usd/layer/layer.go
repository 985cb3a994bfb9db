// Package layer is the data model of one USD file, before composition. It stores only the fields that affect rendering.
// Attribute values remain encoded until they are used.
package layer

import (
	"cmp"
	"slices"
	"strings"
)

// MaxDepth limits the nesting of prims and variants, in a layer and after composition.
const MaxDepth = 1000

// Layer is a parsed file.
type Layer struct {
	Format    string // display name, such as "USD text" or "USD binary 0.8"
	Root      PrimSpec
	Sublayers []Reference      // strongest first
	Metadata  map[string]Value // the layer's scalar fields and customLayerData entries; see CustomDataPrefix
	// AssetPaths lists every sublayer, reference, payload and asset value, including those in unselected variants.
	AssetPaths   []string
	HasRelocates bool
}

// CustomDataPrefix is the prefix of the Layer.Metadata keys for the entries of customLayerData.
const CustomDataPrefix = "customLayerData:"

// Specifier is the keyword that introduces a PrimSpec: def, over or class.
type Specifier uint8

// The specifiers, in the order of the crate format.
const (
	Def Specifier = iota
	Over
	Class
)

// OptionalBool is a boolean field that may be unset, in which case a weaker spec supplies the value.
type OptionalBool uint8

// The values of OptionalBool.
const (
	Unset OptionalBool = iota
	False
	True
)

// NewOptionalBool returns True or False.
func NewOptionalBool(value bool) OptionalBool {
	if value {
		return True
	}
	return False
}

// PrimSpec contains the opinions (authored values) of one layer or variant about a prim.
type PrimSpec struct {
	Name, TypeName       string
	Specifier            Specifier
	Active, Instanceable OptionalBool
	HasValueClips        bool
	Properties           []Property // sorted by name; names are unique
	Children             []*PrimSpec
	Arcs                 *Arcs // nil if the spec has no composition fields
	InactiveIDs          *ListOp[int64]

	childrenByName map[string]*PrimSpec
}

// Arcs are the composition fields of a PrimSpec.
type Arcs struct {
	References, Payloads  ListOp[Reference]
	Inherits, Specializes ListOp[Path]
	VariantSetNames       ListOp[string]
	Selections            map[string]string // variant name by set name
	Variants              map[Selection]*PrimSpec
}

// Selection identifies a variant.
type Selection struct{ SetName, VariantName string }

// Reference is the target of a reference, a payload or a sublayer.
type Reference struct {
	AssetPath string // empty for a prim of the same layer stack
	PrimPath  Path   // empty for the default prim
	Offset    TimeOffset
}

// TimeOffset maps a time code t to t*Scale + Offset.
type TimeOffset struct{ Offset, Scale float64 }

// NewIdentityOffset returns the TimeOffset that maps every time code to itself.
func NewIdentityOffset() TimeOffset { return TimeOffset{Scale: 1} }

// Apply returns time*Scale + Offset.
func (o TimeOffset) Apply(time float64) float64 { return time*o.Scale + o.Offset }

// Compose returns the offset that applies inner, then o.
func (o TimeOffset) Compose(inner TimeOffset) TimeOffset {
	return TimeOffset{o.Apply(inner.Offset), o.Scale * inner.Scale}
}

// Property is an attribute or a relationship.
type Property struct {
	Name     string
	Default  Value
	Samples  []Sample      // in ascending order of time; properties may share the slice
	Targets  *ListOp[Path] // relationship targets or attribute connections; nil if there are none
	Metadata PropertyMetadata
}

// PropertyMetadata contains the metadata of a property. A field that is not authored is zero.
type PropertyMetadata struct {
	Interpolation             Interpolation
	IsStrongerThanDescendants OptionalBool // bindMaterialAs is strongerThanDescendants
	IsSRGB                    OptionalBool // derived from the colorSpace metadata
	HasSpline                 bool
	ElementSize               int32
	Weight                    float32 // blend shape weight at which an in-between shape applies
}

// Interpolation is the rate at which a primvar varies over a surface.
type Interpolation uint8

// The interpolation modes. The zero value means that none is authored.
const (
	Constant Interpolation = iota + 1
	Uniform
	Varying
	Vertex
	FaceVarying
)

// SetToken sets the field for the metadata key "interpolation", "bindMaterialAs" or "colorSpace" from token. It ignores
// other keys.
func (m *PropertyMetadata) SetToken(key, token string) {
	switch key {
	case "interpolation":
		m.Interpolation = Interpolation(1 + slices.Index([]string{"constant", "uniform", "varying", "vertex", "faceVarying"}, token))
	case "bindMaterialAs":
		m.IsStrongerThanDescendants = NewOptionalBool(token == "strongerThanDescendants")
	case "colorSpace":
		if token = strings.ToLower(token); token != "" && token != "auto" {
			m.IsSRGB = NewOptionalBool(strings.HasPrefix(token, "srgb") || strings.HasPrefix(token, "g22"))
		}
	}
}

// Merge returns a copy of m in which each unset field has the value from weaker.
func (m PropertyMetadata) Merge(weaker PropertyMetadata) PropertyMetadata {
	return PropertyMetadata{
		cmp.Or(m.Interpolation, weaker.Interpolation), cmp.Or(m.IsStrongerThanDescendants, weaker.IsStrongerThanDescendants), cmp.Or(m.IsSRGB, weaker.IsSRGB),
		m.HasSpline || weaker.HasSpline, cmp.Or(m.ElementSize, weaker.ElementSize), cmp.Or(m.Weight, weaker.Weight),
	}
}

// Sample is the value of an attribute at a time code.
type Sample struct {
	Time  float64
	Value Value
}

// EnsureArcs returns s.Arcs, which it allocates if it is nil.
func (s *PrimSpec) EnsureArcs() *Arcs {
	if s.Arcs == nil {
		s.Arcs = new(Arcs)
	}
	return s.Arcs
}

// AddVariant registers variant as the content of selection.
func (s *PrimSpec) AddVariant(selection Selection, variant *PrimSpec) {
	if s.EnsureArcs().Variants == nil {
		s.Arcs.Variants = map[Selection]*PrimSpec{}
	}
	s.Arcs.Variants[selection] = variant
}

// FindChild returns the child called name, or nil. It indexes the children on first use, so it is not safe for
// concurrent use.
func (s *PrimSpec) FindChild(name string) *PrimSpec {
	const maxLinearSearchCount = 8
	if len(s.Children) <= maxLinearSearchCount {
		for _, child := range s.Children {
			if child.Name == name {
				return child
			}
		}
		return nil
	}
	if s.childrenByName == nil {
		s.childrenByName = make(map[string]*PrimSpec, len(s.Children))
		for _, child := range slices.Backward(s.Children) {
			s.childrenByName[child.Name] = child
		}
	}
	return s.childrenByName[name]
}

// searchProperty returns the index of the first property whose name is not less than name.
func (s *PrimSpec) searchProperty(name string) int {
	low, high := 0, len(s.Properties)
	for low < high { // slices.BinarySearchFunc would copy each Property
		if middle := (low + high) / 2; s.Properties[middle].Name < name {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// FindProperty returns the property called name, or nil.
func (s *PrimSpec) FindProperty(name string) *Property {
	if i := s.searchProperty(name); i < len(s.Properties) && s.Properties[i].Name == name {
		return &s.Properties[i]
	}
	return nil
}

// ListProperties returns the properties whose names start with prefix.
func (s *PrimSpec) ListProperties(prefix string) []Property {
	start := s.searchProperty(prefix)
	end := start
	for end < len(s.Properties) && strings.HasPrefix(s.Properties[end].Name, prefix) {
		end++
	}
	return s.Properties[start:end]
}

// SortProperties sorts properties by name. The sort is stable.
func SortProperties(properties []Property) {
	slices.SortStableFunc(properties, func(a, b Property) int { return strings.Compare(a.Name, b.Name) })
}
