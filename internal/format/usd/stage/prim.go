package stage

import (
	"cmp"
	"hash/maphash"
	"slices"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// Prim is an active, composed prim. Instances of one prototype share their descendant prims. The paths of those
// descendants start with the path of the first instance.
type Prim struct {
	Name, TypeName string
	IsDefined      bool // false for a class, and for a prim that is only overridden

	stage      *Stage
	index      *node
	opinions   []opinion // strongest first
	isInstance bool
	prototype  *Prim // the instance that owns the shared children; nil if this prim has its own children

	hasComposedChildren bool
	children            []*Prim
	childrenByName      map[string]*Prim
}

// GetPath returns the prim's path on the stage.
func (p *Prim) GetPath() layer.Path { return p.index.path }

// GetStage returns the stage that contains the prim.
func (p *Prim) GetStage() *Stage { return p.stage }

// ListChildren returns the active children, in authored order.
func (p *Prim) ListChildren() []*Prim {
	if p.prototype != nil {
		return p.prototype.ListChildren()
	}
	if !p.hasComposedChildren {
		p.hasComposedChildren = true
		p.composeChildren()
	}
	return p.children
}

// FindChild returns the active child called name, or nil.
func (p *Prim) FindChild(name string) *Prim {
	const maxLinearSearchCount = 16
	p = cmp.Or(p.prototype, p)
	children := p.ListChildren()
	if len(children) <= maxLinearSearchCount {
		if i := slices.IndexFunc(children, func(child *Prim) bool { return child.Name == name }); i >= 0 {
			return children[i]
		}
		return nil
	}
	if p.childrenByName == nil {
		p.childrenByName = make(map[string]*Prim, len(children))
		for _, child := range children {
			p.childrenByName[child.Name] = child
		}
	}
	return p.childrenByName[name]
}

func (p *Prim) composeChildren() {
	s := p.stage
	var names []string
	var requests []layerRequest
	isListed, isRequested := map[string]bool{}, map[layerRequest]bool{}
	for _, o := range slices.Backward(p.opinions) {
		s.CountSteps(len(o.spec.Children))
		for _, spec := range o.spec.Children {
			if !isListed[spec.Name] {
				isListed[spec.Name], names = true, append(names, spec.Name)
			}
			if spec.Arcs == nil || spec.Active == layer.False {
				continue
			}
			for _, items := range [...][]layer.ListItem[layer.Reference]{spec.Arcs.References.Items, spec.Arcs.Payloads.Items} {
				for _, item := range items {
					if request := (layerRequest{o.layer.Layer, item.Value.AssetPath}); request.assetPath != "" && item.Edit != layer.Delete && !isRequested[request] {
						isRequested[request], requests = true, append(requests, request)
					}
				}
			}
		}
	}
	s.loadLayers(requests)
	children := make([]*Prim, 0, len(names))
	for _, name := range names {
		if s.hasFailed {
			return
		}
		if child := s.newPrim(name, s.composeChild(p.index, name, p.isInstance)); child != nil {
			children = append(children, child)
		}
	}
	if !s.hasFailed {
		p.children = children
	}
}

// newPrim returns the prim for index, or nil if the prim is inactive or has no opinions.
func (s *Stage) newPrim(name string, index *node) *Prim {
	s.reserveBytes(int(unsafe.Sizeof(Prim{})))
	p := &Prim{Name: name, stage: s, index: index, opinions: index.opinions}
	if index.children != nil {
		p.opinions = nil
		for _, n := range index.appendSubtree(make([]*node, 0, 8)) {
			p.opinions = append(p.opinions, n.opinions...)
		}
	}
	var active, instanceable layer.OptionalBool
	specifier := layer.Over
	for _, o := range p.opinions {
		p.TypeName, active, instanceable = cmp.Or(p.TypeName, o.spec.TypeName), cmp.Or(active, o.spec.Active), cmp.Or(instanceable, o.spec.Instanceable)
		// The specifier "class" is ignored if it comes from a direct inherit or specialize arc.
		if specifier == layer.Over && (o.spec.Specifier != layer.Class || !o.node.matchesSelfOrAncestor(func(n *node) bool { return n.isDirect && n.kind.isClass() })) {
			specifier = o.spec.Specifier
		}
		if o.spec.HasValueClips {
			s.WarnUnsupported(index.path, "value clips are not read")
		}
	}
	if active == layer.False || p.opinions == nil {
		return nil
	}
	if p.IsDefined = specifier == layer.Def; instanceable == layer.True {
		s.assignPrototype(p)
	}
	return p
}

// assignPrototype sets p.prototype to the first equivalent instance, so that p shares that instance's children. Two
// instances are equivalent if their direct arcs supply the same specs with the same time offsets. If no equivalent
// instance exists, p is registered in s.prototypes.
func (s *Stage) assignPrototype(p *Prim) {
	var hash maphash.Hash
	hash.SetSeed(s.hashSeed)
	for _, o := range p.opinions {
		if o.node.matchesSelfOrAncestor(func(n *node) bool { return n.isDirect }) {
			p.isInstance = true
			maphash.WriteComparable(&hash, o.spec)
			maphash.WriteComparable(&hash, o.getTimeOffset())
		}
	}
	if key := hash.Sum64(); p.isInstance {
		if p.prototype = s.prototypes[key]; p.prototype == nil {
			s.prototypes[key] = p
		}
	}
}

// ListInactiveIDs returns the inactiveIds metadata of a point instancer.
func (p *Prim) ListInactiveIDs() (ids []int64) {
	for _, o := range slices.Backward(p.opinions) {
		if o.spec.InactiveIDs != nil {
			ids = o.spec.InactiveIDs.Apply(ids)
		}
	}
	return ids
}

// HasPropertyPrefix reports whether p has a property whose name starts with prefix.
func (p *Prim) HasPropertyPrefix(prefix string) bool {
	return slices.ContainsFunc(p.opinions, func(o opinion) bool { return len(o.spec.ListProperties(prefix)) > 0 })
}

// ListPropertyNames returns the sorted names of the properties of p that start with prefix.
func (p *Prim) ListPropertyNames(prefix string) (names []string) {
	for _, o := range p.opinions {
		for _, property := range o.spec.ListProperties(prefix) {
			names = append(names, property.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ListTargets returns the targets of a relationship, or the connections of an attribute, as paths on the stage.
// isAuthored is true if any layer authors the list, even as an empty list. An authored empty list blocks inheritance
// from ancestor prims.
func (p *Prim) ListTargets(name string) (targets []layer.Path, isAuthored bool) {
	for _, o := range slices.Backward(p.opinions) {
		property := o.spec.FindProperty(name)
		if property == nil || property.Targets == nil {
			continue
		}
		p.stage.CountSteps(len(targets) + len(property.Targets.Items))
		isAuthored, targets = true, layer.ApplyListOp(property.Targets, targets, func(target layer.Path) layer.Path {
			mapped := o.node.mapToStage(target)
			if mapped == "" {
				p.stage.Warn(scene.Violation, p.GetPath(), "%.80s targets %v, which is outside the referenced prim", name, target)
			}
			return mapped
		})
	}
	return slices.DeleteFunc(targets, func(target layer.Path) bool { return target == "" }), isAuthored
}

// FindTargetPrim returns the first target of a relationship, or nil.
func (p *Prim) FindTargetPrim(name string) *Prim {
	targets, _ := p.ListTargets(name)
	if len(targets) == 0 {
		return nil
	}
	target := p.stage.FindPrim(targets[0])
	if target == nil {
		p.stage.Warn(scene.Violation, p.GetPath(), "%.80s targets %v, which does not exist", name, targets[0])
	}
	return target
}

// IsInstance reports whether other prims may share the descendants of p.
func (p *Prim) IsInstance() bool { return p.isInstance }
