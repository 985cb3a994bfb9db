package shade

import (
	"slices"
	"strings"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
)

// binding is a material binding of a prim.
type binding struct {
	purpose                   string // "preview", "full", or empty for all purposes
	material                  layer.Path
	collection                *collection // nil for a direct binding
	isStrongerThanDescendants bool        // overrides the bindings of descendants
}

// collection contains the membership rules of a UsdCollectionAPI instance.
type collection struct {
	isIncluded     map[layer.Path]bool // false for an excluded path
	isExplicitOnly bool                // descendants are not members
}

func (c *collection) containsPath(path layer.Path) bool {
	for ; ; path = path.GetParent() {
		if isIncluded, hasRule := c.isIncluded[path]; hasRule || path == "" || c.isExplicitOnly {
			return isIncluded
		}
	}
}

// findBoundMaterial returns the path of the material that is bound to scope.Prim by the rules of
// UsdShadeMaterialBindingAPI, or "" if no material is bound.
func (l *Library) findBoundMaterial(scope *stage.Scope) layer.Path {
	for _, purpose := range [...]string{"preview", "", "full"} {
		var material layer.Path
		for owner := scope; owner != nil; owner = owner.Parent {
			bindings := l.listBindings(owner.Prim)
			l.stage.CountSteps(1 + len(bindings))
			i := slices.IndexFunc(bindings, func(b binding) bool {
				return b.purpose == purpose && (b.collection == nil || b.collection.containsPath(scope.Path))
			})
			if i >= 0 && (material == "" || bindings[i].isStrongerThanDescendants) {
				material = bindings[i].material
			}
		}
		if material != "" {
			return material
		}
	}
	return ""
}

// listBindings returns the bindings of prim in order of strength: collection bindings, then direct bindings.
func (l *Library) listBindings(prim *stage.Prim) []binding {
	const prefix = "material:binding"
	bindings, isCached := l.bindings[prim]
	if isCached {
		return bindings
	}
	var directBindings []binding
	for _, name := range prim.ListPropertyNames(prefix) {
		targets, _ := prim.ListTargets(name)
		b := binding{isStrongerThanDescendants: prim.GetAttribute(name).Metadata.IsStrongerThanDescendants == layer.True}
		if suffix, isCollection := strings.CutPrefix(name, stage.CollectionBindingPrefix); isCollection && len(targets) == 2 {
			if purpose, _, hasPurpose := strings.Cut(suffix, ":"); hasPurpose {
				b.purpose = purpose
			}
			b.material, b.collection = targets[1], l.getCollection(targets[0])
			bindings = append(bindings, b)
		} else if !isCollection && len(targets) > 0 {
			b.purpose, b.material = strings.TrimPrefix(name[len(prefix):], ":"), targets[0]
			directBindings = append(directBindings, b)
		}
	}
	l.bindings[prim] = append(bindings, directBindings...)
	return l.bindings[prim]
}

// getCollection returns the collection at a path such as /World.collection:metal.
func (l *Library) getCollection(path layer.Path) *collection {
	if l.collections[path] != nil {
		return l.collections[path]
	}
	c := &collection{isIncluded: map[layer.Path]bool{}}
	l.collections[path] = c
	for pending, isVisited := []layer.Path{path}, map[layer.Path]bool{path: true}; len(pending) > 0; pending = pending[1:] {
		primPath, name := pending[0].SplitProperty()
		prim := l.stage.FindPrim(primPath)
		if prim == nil {
			continue
		}
		if pending[0] == path {
			c.isExplicitOnly = prim.GetAttribute(name+":expansionRule").GetString(l.timeline.RestTime) == "explicitOnly"
		}
		if prim.GetAttribute(name + ":membershipExpression").HasValue() {
			l.stage.WarnUnsupported(primPath, "the membershipExpression of a collection is not evaluated")
		}
		if prim.GetAttribute(name+":includeRoot").GetNumber(l.timeline.RestTime, 0) != 0 {
			c.isIncluded[""] = true
		}
		includes, _ := prim.ListTargets(name + ":includes")
		excludes, _ := prim.ListTargets(name + ":excludes")
		const ruleBytes = 64 // approximate memory use of an entry of c.isIncluded
		if l.stage.Budget.Reserve(ruleBytes*int64(len(includes)+len(excludes)), "collections") != nil {
			break
		}
		for _, member := range includes {
			if _, property := member.SplitProperty(); strings.HasPrefix(property, "collection:") && !isVisited[member] {
				isVisited[member], pending = true, append(pending, member)
			} else if _, hasRule := c.isIncluded[member]; !hasRule {
				c.isIncluded[member] = true
			}
		}
		for _, member := range excludes {
			c.isIncluded[member] = false
		}
	}
	return c
}
