package stage

import (
	"maps"
	"slices"

	"orbitviewer/internal/format/usd/layer"
)

// addNextVariant adds the selected variant of the strongest unevaluated variant set, and reports whether it added a
// variant. A set without a selection remains unevaluated, because a variant that is added later may author the
// selection.
func (x *indexer) addNextVariant() bool {
	if !slices.ContainsFunc(x.nodes, hasVariantSets) {
		return false
	}
	nodes := x.root.appendSubtree(nil)
	for _, n := range nodes {
		var setNames []string
		for _, o := range slices.Backward(n.opinions) {
			if x.CountSteps(1 + len(setNames)); o.spec.Arcs != nil {
				setNames = o.spec.Arcs.VariantSetNames.Apply(setNames)
			}
		}
		for setIndex, setName := range setNames {
			if x.CountSteps(1); x.hasFailed || x.evaluatedSets[variantSet{n, setName}] {
				continue
			}
			if variantName := x.findSelection(nodes, setName); variantName != "" {
				x.addVariant(n, setIndex, layer.Selection{SetName: setName, VariantName: variantName})
				return true
			}
		}
	}
	return false
}

func hasVariantSets(n *node) bool {
	return slices.ContainsFunc(n.opinions, func(o opinion) bool { return o.spec.Arcs != nil && o.spec.Arcs.VariantSetNames.Items != nil })
}

func (x *indexer) findSelection(nodes []*node, setName string) string {
	if variantName, isInUse := x.selections[setName]; isInUse {
		return variantName
	}
	for _, n := range nodes {
		x.CountSteps(1 + len(n.opinions))
		for _, o := range n.opinions {
			if o.spec.Arcs == nil {
				continue
			}
			if variantName, isAuthored := o.spec.Arcs.Selections[setName]; isAuthored {
				return variantName
			}
		}
	}
	return ""
}

func (x *indexer) addVariant(parent *node, setIndex int, selection layer.Selection) {
	if x.selections == nil {
		x.selections, x.evaluatedSets = map[string]string{}, map[variantSet]bool{}
	}
	x.selections[selection.SetName], x.evaluatedSets[variantSet{parent, selection.SetName}] = selection.VariantName, true
	var opinions []opinion
	for _, o := range parent.opinions {
		if o.spec.Arcs != nil && o.spec.Arcs.Variants[selection] != nil {
			opinions = append(opinions, opinion{spec: o.spec.Arcs.Variants[selection], layer: o.layer})
		}
	}
	added := &node{
		arc:   &arc{kind: variantArc, setIndex: setIndex, depth: parent.path.GetDepth(), offset: layer.NewIdentityOffset()},
		stack: parent.stack, path: parent.path, isDirect: true,
	}
	x.setOpinions(added, opinions)
	x.attachNode(parent, added)
}

// ListSelections returns the variant selections that are authored on the prim, sorted by set name.
func (p *Prim) ListSelections() (selections []layer.Selection) {
	variantNames := map[string]string{}
	for _, o := range slices.Backward(p.opinions) {
		if o.spec.Arcs != nil {
			maps.Copy(variantNames, o.spec.Arcs.Selections)
		}
	}
	for _, setName := range slices.Sorted(maps.Keys(variantNames)) {
		selections = append(selections, layer.Selection{SetName: setName, VariantName: variantNames[setName]})
	}
	return selections
}
