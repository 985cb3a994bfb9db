package stage

import "orbitviewer/internal/format/usd/layer"

// Scope is a prim together with the ancestors from which it may inherit primvars, material bindings and skeletons. A
// Prim cannot store its ancestors, because several instances share their descendant prims.
type Scope struct {
	Prim   *Prim
	Parent *Scope
	// Path is the path that is matched against the collections of the prim's ancestors. Within an instance it may
	// differ from Prim.GetPath(), which always starts with the path of the first instance.
	Path          layer.Path
	hasCollection bool
}

// CollectionBindingPrefix is the name prefix of a relationship that binds a material to a collection.
const CollectionBindingPrefix = "material:binding:collection:"

// NewScope returns the scope of prim. parent is the scope of the nearest ancestor that has a scope, or nil.
func NewScope(parent *Scope, prim *Prim) *Scope {
	s := &Scope{Prim: prim, Parent: parent, Path: prim.GetPath(), hasCollection: prim.HasPropertyPrefix(CollectionBindingPrefix)}
	if parent != nil && parent.hasCollection {
		s.Path, s.hasCollection = parent.Path.AppendChild(prim.Name), true
	}
	return s
}

// NeedsScope reports whether the descendants of prim need a Scope for prim. That is the case if prim has inheritable
// properties, or if an ancestor has a collection binding.
func NeedsScope(parent *Scope, prim *Prim) bool {
	return parent != nil && parent.hasCollection ||
		prim.HasPropertyPrefix("primvars:") || prim.HasPropertyPrefix("material:binding") || prim.HasPropertyPrefix("skel:")
}

// Primvar is an attribute that varies over a surface, with its optional index array.
type Primvar struct{ Values, Indices Attribute }

// IsConstant reports whether the primvar has one value for the whole prim.
func (p Primvar) IsConstant() bool { return p.Values.Metadata.Interpolation <= layer.Constant }

// FindPrimvar returns the primvar of s.Prim with the given name. If that primvar has no value, it returns the nearest
// ancestor's constant primvar of the same name.
func (s *Scope) FindPrimvar(name string) Primvar {
	name = "primvars:" + name
	for owner := s; owner != nil; owner = owner.Parent {
		if primvar := (Primvar{Values: owner.Prim.GetAttribute(name)}); primvar.Values.HasValue() && (owner == s || primvar.IsConstant()) {
			primvar.Indices = owner.Prim.GetAttribute(name + ":indices")
			return primvar
		}
	}
	return Primvar{}
}

// FindAttribute returns the attribute called name from s.Prim or the nearest ancestor on which it has a value.
func (s *Scope) FindAttribute(name string) (attribute Attribute) {
	for ; s != nil && !attribute.HasValue(); s = s.Parent {
		attribute = s.Prim.GetAttribute(name)
	}
	return attribute
}

// FindTargetPrim returns the target of the nearest authored relationship called name, or nil.
func (s *Scope) FindTargetPrim(name string) *Prim {
	for ; s != nil; s = s.Parent {
		if _, isAuthored := s.Prim.ListTargets(name); isAuthored {
			return s.Prim.FindTargetPrim(name)
		}
	}
	return nil
}

// GetFirstElement returns the components of the primvar's first element, and the component count. For an indexed
// primvar, the first element is Values[Indices[0]]. width is 0 if the element does not exist.
func (p Primvar) GetFirstElement(time float64) (element layer.Tuple, width int) {
	width = int(p.Values.GetHeldValue(time).Width)
	components, index := GetArray[float64](p.Values, time, width), 0
	if indices := GetArray[int32](p.Indices, time, 1); len(indices) > 0 {
		index = int(indices[0])
	}
	if index < 0 || width == 0 || index >= len(components)/width {
		return element, 0
	}
	copy(element[:width], components[index*width:])
	return element, width
}
