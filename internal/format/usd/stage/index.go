package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

const (
	// maxIndexNodeCount limits the number of nodes in one prim index.
	maxIndexNodeCount = 4096
	// maxSiteDepth limits the recursion depth of composeSite.
	maxSiteDepth = 100
)

// indexer builds one prim index by evaluating composition arcs. A prim index is the tree of sites that contribute
// opinions to a prim.
type indexer struct {
	*Stage
	root       *node
	nodes      []*node           // all nodes of the index, in insertion order
	selections map[string]string // selected variant name by variant set name
	// evaluatedSets contains the variant sets whose selected variant has been added.
	evaluatedSets map[variantSet]bool
}

type variantSet struct {
	node *node
	name string
}

func hasArcs(n *node) bool {
	return slices.ContainsFunc(n.opinions, func(o opinion) bool { return o.spec.Arcs != nil }) || slices.ContainsFunc(n.children, hasArcs)
}

// composeChild returns the prim index for the child prim called name. parent is the prim index of the parent prim.
func (s *Stage) composeChild(parent *node, name string, isInInstance bool) *node {
	root := s.deriveChildNode(parent, name, true, isInInstance)
	if root.path.GetDepth() > layer.MaxDepth {
		s.recordError(fmt.Errorf("%v: nesting depth exceeds the limit of %d", root.path, layer.MaxDepth))
	}
	if !hasArcs(root) {
		return root
	}
	x := &indexer{Stage: s, root: root, nodes: root.appendSubtree(nil)}
	// Variant arcs are evaluated last, because any other site may author their selection.
	for i := 0; !s.hasFailed && (i < len(x.nodes) || x.addNextVariant()); i++ {
		x.addAuthoredArcs(x.nodes[i])
	}
	return root
}

// anchoredReference is a reference and the layer that authors it. The asset path is resolved relative to that layer.
type anchoredReference struct {
	layer.Reference
	layer *stackLayer
}

func (x *indexer) addAuthoredArcs(n *node) {
	var references, payloads []anchoredReference
	var inherits, specializes []layer.Path
	for _, o := range slices.Backward(n.opinions) {
		if arcs := o.spec.Arcs; arcs != nil {
			x.CountSteps(len(references) + len(payloads) + len(inherits) + len(specializes) +
				len(arcs.References.Items) + len(arcs.Payloads.Items) + len(arcs.Inherits.Items) + len(arcs.Specializes.Items))
			references, payloads = applyReferences(&arcs.References, references, o.layer), applyReferences(&arcs.Payloads, payloads, o.layer)
			inherits, specializes = arcs.Inherits.Apply(inherits), arcs.Specializes.Apply(specializes)
		}
	}
	for _, reference := range references {
		x.addReference(n, referenceArc, reference)
	}
	for _, payload := range payloads {
		x.addReference(n, payloadArc, payload)
	}
	for _, path := range inherits {
		x.addClass(n, inheritArc, path)
	}
	for _, path := range specializes {
		x.addClass(n, specializeArc, path)
	}
}

// applyReferences returns the result of applying op to weaker. It compares references by normalised asset path, because
// layers in different directories use different relative paths for the same file.
func applyReferences(op *layer.ListOp[layer.Reference], weaker []anchoredReference, author *stackLayer) []anchoredReference {
	existing := make(map[layer.Reference]anchoredReference, min(len(weaker), len(weaker)*len(op.Items)))
	normalizeReference := func(r anchoredReference) layer.Reference {
		r.AssetPath = r.layer.NormalizePath(r.AssetPath)
		return r.Reference
	}
	for i := 0; i < len(weaker) && op.Items != nil; i++ {
		existing[normalizeReference(weaker[i])] = weaker[i]
	}
	return layer.ApplyListOp(op, weaker, func(reference layer.Reference) anchoredReference {
		anchored := anchoredReference{reference, author}
		if len(existing) > 0 {
			return cmp.Or(existing[normalizeReference(anchored)], anchored)
		}
		return anchored
	})
}

func (x *indexer) addReference(parent *node, kind arcKind, reference anchoredReference) {
	stack, targetLayer := parent.stack, reference.layer.Layer
	if reference.AssetPath != "" {
		if targetLayer = x.openLayer(x.root.path, kind.String(), layerRequest{targetLayer, reference.AssetPath}); targetLayer == nil {
			return
		}
		stack = x.getLayerStack(targetLayer)
	}
	path := reference.PrimPath
	if path == "" {
		if path = layer.ResolvePath("", GetLayerString(stack.rootLayer, "defaultPrim")); path == "" {
			x.Warn(scene.InvalidData, x.root.path, "%v to %q is ignored, because the layer has no defaultPrim", kind, stack.rootLayer.Name)
			return
		}
	}
	offset := reference.layer.offset.Compose(x.convertOffset(reference.Offset, targetLayer, reference.layer.Layer))
	added := x.addArc(parent, stack, &arc{kind: kind, source: path, isExternal: reference.AssetPath != "", offset: offset})
	if added != nil && added.opinions == nil && added.children == nil {
		x.Warn(scene.InvalidData, x.root.path, "%v is ignored, because %q has no prim %v", kind, stack.rootLayer.Name, path)
	}
}

// addArc composes the site a.source in stack, attaches its subtree to parent, and returns the subtree's root. It
// returns nil if the arc is redundant or invalid.
func (x *indexer) addArc(parent *node, stack *layerStack, a *arc) *node {
	a.target, a.depth = parent.path, parent.path.GetDepth()
	for n := parent; n != nil; n = n.parent {
		if x.CountSteps(1); n.stack == stack && (n.path.HasPrefix(a.source) || a.source.HasPrefix(n.path)) {
			if !a.isImplied {
				x.recordCycle(stack, a)
			}
			return nil
		}
	}
	if a.kind.isClass() && x.findSite(stack, a.source) != nil {
		return nil
	}
	added := x.composeSite(parent, stack, a)
	if added == nil {
		return nil
	}
	added.arc, added.isDirect = a, true
	if a.kind.isClass() {
		x.removeDuplicates(added)
	}
	for _, n := range x.attachNode(parent, added) {
		if n.kind.isClass() && !n.isImplied {
			x.addImpliedClasses(n)
		}
	}
	return added
}

func (x *indexer) recordCycle(stack *layerStack, a *arc) {
	x.recordError(fmt.Errorf("%v: the %v arc to %v in %q forms a cycle", x.root.path, a.kind, a.source, stack.rootLayer.Name))
}

// attachNode adds child below parent, and returns the added nodes: child and its descendants.
func (x *indexer) attachNode(parent, child *node) []*node {
	parent.insertChild(child)
	firstIndex := len(x.nodes)
	if x.nodes = child.appendSubtree(x.nodes); len(x.nodes) > maxIndexNodeCount {
		x.recordError(fmt.Errorf("%v: the count of composition arcs exceeds the limit of %d", x.root.path, maxIndexNodeCount))
	}
	return x.nodes[firstIndex:]
}

type siteKey struct {
	parent *node
	name   string
}

// composeSite returns the prim index of a.source in stack. The arcs of the ancestors of a.source are evaluated, but the
// arcs authored on a.source are not. It returns nil on a cycle or after an error.
func (x *indexer) composeSite(parent *node, stack *layerStack, a *arc) *node {
	if x.siteDepth++; x.siteDepth > maxSiteDepth {
		x.recordError(fmt.Errorf("%v: the nesting depth of composition arcs exceeds the limit of %d", x.root.path, maxSiteDepth))
	}
	defer func() { x.siteDepth-- }()
	ancestor := findComposedAncestor(parent, stack, a.source)
	for rest := string(a.source[len(ancestor.path)+1:]); !x.hasFailed; {
		name, remainder, hasChild := strings.Cut(rest, "/")
		if !hasChild {
			return x.deriveChildNode(ancestor, name, true, false)
		}
		key := siteKey{ancestor, name}
		index, isVisited := x.siteIndices[key]
		if !isVisited {
			x.siteIndices[key] = nil
			index = x.composeChild(ancestor, name, false)
			x.siteIndices[key] = index
		} else if index == nil {
			if !a.isImplied {
				x.recordCycle(stack, a)
			}
			break
		}
		ancestor, rest = index, remainder
	}
	return nil
}

// findComposedAncestor returns the node from which composeSite starts to compose path. That node is the nearest
// namespace ancestor of n whose path is a proper prefix of path, or stack.rootNode if no ancestor can be reused.
// Reusing an ancestor preserves the variant selections of the referencing layers.
func findComposedAncestor(n *node, stack *layerStack, path layer.Path) *node {
	for n.kind == variantArc && n.parent != nil {
		n = n.parent
	}
	// Nodes below a class arc are not reused, because removeDuplicates has pruned their subtrees.
	if n.stack == stack && !n.matchesSelfOrAncestor(func(n *node) bool { return n.kind.isClass() }) {
		for n = n.namespaceParent; n != nil; n = n.namespaceParent {
			if n.path != path && path.HasPrefix(n.path) {
				return n
			}
		}
	}
	return stack.rootNode
}
