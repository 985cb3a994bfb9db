package stage

import (
	"slices"

	"orbitviewer/internal/format/usd/layer"
)

func (x *indexer) addClass(parent *node, kind arcKind, path layer.Path) {
	if path != "" {
		x.addArc(parent, parent.stack, &arc{kind: kind, source: path, offset: layer.NewIdentityOffset()})
	}
}

// findSite returns the non-variant node whose site is (stack, path), or nil if the prim index has no such node.
func (x *indexer) findSite(stack *layerStack, path layer.Path) *node {
	x.CountSteps(len(x.nodes))
	for _, n := range x.nodes {
		if n.stack == stack && n.path == path && n.kind != variantArc {
			return n
		}
	}
	return nil
}

// removeDuplicates removes the descendants of n whose sites are already in the prim index. For example, composing a
// class inside a referenced model adds the model's site a second time. Only the existing node, which is weaker, must
// remain.
func (x *indexer) removeDuplicates(n *node) {
	n.children = slices.DeleteFunc(n.children, func(child *node) bool {
		return child.kind != variantArc && x.findSite(child.stack, child.path) != nil
	})
	for _, child := range n.children {
		x.removeDuplicates(child)
	}
}

// addImpliedClasses propagates the inherit or specialize arc of n to each ancestor node, so that a referencing layer
// can override the class. n may be reached through a chain of class arcs. The whole chain is then propagated, so that
// the copy of n remains a child of the copy of its derived class.
func (x *indexer) addImpliedClasses(n *node) {
	hierarchy, site := []arc{{kind: n.kind, source: n.path}}, n.parent
	for ; site.parent != nil && site.kind.isClass() && !n.path.HasPrefix(site.source); site = site.parent {
		hierarchy = append(hierarchy, arc{kind: site.kind, source: site.path})
	}
	for ; site.parent != nil && !x.hasFailed; site = site.parent {
		derived := site.parent
		for i := range slices.Backward(hierarchy) {
			class := &hierarchy[i]
			if class.source, _ = site.mapPath(class.source); derived == nil {
				continue
			}
			if existing := x.findSite(derived.stack, class.source); existing != nil {
				derived = existing
			} else {
				derived = x.addArc(derived, derived.stack, &arc{kind: class.kind, source: class.source, isImplied: true, offset: layer.NewIdentityOffset()})
			}
		}
	}
}
