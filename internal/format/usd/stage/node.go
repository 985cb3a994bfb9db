package stage

import (
	"cmp"
	"slices"

	"orbitviewer/internal/format/usd/layer"
)

// nodeBytes is the approximate memory use of a node without its path and opinions.
const nodeBytes = 192

// arcKind is the type of a composition arc, in order of descending strength.
type arcKind uint8

const (
	rootArc arcKind = iota
	inheritArc
	variantArc
	referenceArc
	payloadArc
	specializeArc
)

func (k arcKind) isClass() bool { return k == inheritArc || k == specializeArc }

func (k arcKind) String() string {
	return [...]string{"root", "inherit", "variant", "reference", "payload", "specialize"}[k]
}

// arc maps the namespace and the time of a node to its parent's namespace and time. The corresponding nodes of
// descendant prims point to the same arc.
type arc struct {
	kind           arcKind
	source, target layer.Path
	isExternal     bool // the source is in another layer stack, so paths outside source cannot be mapped
	isImplied      bool // the arc was added by addImpliedClasses
	depth          int  // namespace depth of the prim that authors the arc; among arcs of one kind, greater depth is stronger
	setIndex       int  // for a variant arc, the index of its variant set among the prim's variant sets
	offset         layer.TimeOffset
}

func (a *arc) isStrongerThan(sibling *arc) bool {
	return cmp.Or(cmp.Compare(a.kind, sibling.kind), cmp.Compare(sibling.depth, a.depth), cmp.Compare(a.setIndex, sibling.setIndex)) < 0
}

// mapPath maps path to the parent node's namespace, and reports whether path is within a.source. A path outside
// a.source is returned unchanged.
func (a *arc) mapPath(path layer.Path) (mapped layer.Path, isWithinSource bool) {
	if isWithinSource = path.HasPrefix(a.source); isWithinSource && a.source != a.target {
		return a.target + path[len(a.source):], true
	}
	return path, isWithinSource
}

// node is a node of a prim index, the tree of sites that contribute opinions to a prim. A site is a path in a layer stack.
type node struct {
	*arc
	stack    *layerStack
	path     layer.Path
	opinions []opinion // strongest first
	parent   *node
	children []*node // strongest first

	namespaceParent *node // the corresponding node in the index of the parent prim
	isDirect        bool  // the arc is authored on this prim, not on an ancestor prim
}

// opinion is a spec that contributes to a prim, with the layer and the index node that supply it.
type opinion struct {
	spec  *layer.PrimSpec
	layer *stackLayer
	node  *node
}

// getTimeOffset returns the mapping from the time codes of o.layer to the time codes of the stage.
func (o opinion) getTimeOffset() layer.TimeOffset {
	offset := o.layer.offset
	for n := o.node; n.parent != nil; n = n.parent {
		offset = n.offset.Compose(offset)
	}
	return offset
}

// mapToStage returns path in the stage's namespace, or "" if path is outside the source prim of an external reference
// or payload.
func (n *node) mapToStage(path layer.Path) layer.Path {
	for ; n.parent != nil; n = n.parent {
		isWithinSource := false
		if path, isWithinSource = n.mapPath(path); !isWithinSource && n.isExternal {
			return ""
		}
	}
	return path
}

// insertChild inserts child into n.children, which is sorted by descending strength.
func (n *node) insertChild(child *node) {
	i := len(n.children)
	for i > 0 && child.isStrongerThan(n.children[i-1].arc) {
		i--
	}
	child.parent, n.children = n, slices.Insert(n.children, i, child)
}

// appendSubtree appends n and its descendants in order of descending strength. Subtrees of specialize arcs are weaker
// than all other nodes.
func (n *node) appendSubtree(nodes []*node) []*node {
	var deferred []*node
	nodes = n.appendUnspecialized(nodes, &deferred)
	for len(deferred) > 0 {
		level := deferred
		deferred = nil
		for _, specialized := range level {
			nodes = specialized.appendUnspecialized(nodes, &deferred)
		}
	}
	return nodes
}

// matchesSelfOrAncestor reports whether n or one of its ancestors satisfies matches.
func (n *node) matchesSelfOrAncestor(matches func(*node) bool) bool {
	for n != nil && !matches(n) {
		n = n.parent
	}
	return n != nil
}

func (n *node) appendUnspecialized(nodes []*node, deferred *[]*node) []*node {
	nodes = append(nodes, n)
	firstNested := len(*deferred)
	for _, child := range n.children {
		if child.kind == specializeArc {
			*deferred = slices.Insert(*deferred, firstNested, child)
			firstNested++
		} else {
			nodes = child.appendUnspecialized(nodes, deferred)
		}
	}
	return nodes
}

// deriveChildNode returns the subtree of n for the child prim called name, omitting subtrees without opinions.
// ignoresOpinions is true for the children of an instance. Opinions are then discarded, except in the subtrees of
// direct arcs.
func (s *Stage) deriveChildNode(n *node, name string, isRoot, ignoresOpinions bool) *node {
	s.CountSteps(1 + len(n.opinions))
	var opinionBuffer [4]opinion
	opinions := opinionBuffer[:0]
	for _, o := range n.opinions {
		if spec := o.spec.FindChild(name); spec != nil && !ignoresOpinions {
			opinions = append(opinions, opinion{spec: spec, layer: o.layer})
		}
	}
	var children []*node
	for _, child := range n.children {
		if derived := s.deriveChildNode(child, name, false, ignoresOpinions && !child.isDirect); derived != nil {
			children = append(children, derived)
		}
	}
	if !isRoot && len(opinions) == 0 && children == nil {
		return nil
	}
	derived := &node{arc: n.arc, stack: n.stack, path: n.path.AppendChild(name), children: children, namespaceParent: n}
	s.setOpinions(derived, append([]opinion(nil), opinions...))
	for _, child := range children {
		child.parent = derived
	}
	return derived
}

func (s *Stage) setOpinions(n *node, opinions []opinion) {
	const opinionBytes = 48 // one copy in n.opinions and one in the prim
	s.reserveBytes(nodeBytes + len(n.path) + opinionBytes*len(opinions))
	for i := range opinions {
		opinions[i].node = n
	}
	n.opinions = opinions
}
