package animation

import "orbitviewer/internal/scene"

// SetScene selects the scene whose nodes are visible.
func (p *Pose) SetScene(index int) {
	p.SceneIndex = index
	for node := range p.nodes {
		p.nodes[node].isInScene = false
	}
	for _, root := range p.Model.Scenes[index].Roots {
		p.nodes[root].isInScene = true
	}
	p.updateVisibility()
}

// SetHidden sets the user's hidden flag of node, which also applies to its descendants.
func (p *Pose) SetHidden(node int, isHidden bool) { p.SetNodesHidden([]int{node}, isHidden) }

// SetNodesHidden is SetHidden for any number of nodes, with a single visibility update.
func (p *Pose) SetNodesHidden(nodes []int, isHidden bool) {
	for _, node := range nodes {
		p.nodes[node].isHiddenByUser, p.nodes[node].isIsolationAncestor = isHidden, false
	}
	if len(nodes) > 0 {
		p.updateVisibility()
	}
}

// IsHidden returns the user's hidden flag of node, ignoring its ancestors.
func (p *Pose) IsHidden(node int) bool { return p.nodes[node].isHiddenByUser }

// Isolate hides everything except nodes and their descendants.
func (p *Pose) Isolate(nodes ...int) {
	isolated := scene.NewNodeSet(p.Model, nodes...)
	for index := range p.nodes {
		p.nodes[index].isIsolationAncestor = false
	}
	for _, node := range nodes {
		for index := p.nodes[node].parent; index != scene.None && !p.nodes[index].isIsolationAncestor && !isolated.ContainsSelfOrAncestor(int(index)); index = p.nodes[index].parent {
			p.nodes[index].isIsolationAncestor = true
		}
	}
	// Only the roots of the other subtrees are flagged, so that one SetHidden call restores a whole subtree.
	for index := range p.nodes {
		state, parent := &p.nodes[index], p.Model.Nodes[index].Parent
		state.isHiddenByUser = !isolated.Contains(index) && !state.isIsolationAncestor && (parent == scene.None || p.nodes[parent].isIsolationAncestor)
	}
	p.updateVisibility()
}

// ShowAll undoes SetHidden and Isolate.
func (p *Pose) ShowAll() {
	for index := range p.nodes {
		p.nodes[index].isHiddenByUser, p.nodes[index].isIsolationAncestor = false, false
	}
	p.updateVisibility()
}

func (p *Pose) updateVisibility() {
	for _, index := range p.preorder {
		state := &p.nodes[index]
		isParentVisible := state.isInScene
		if state.parent != scene.None {
			isParentVisible = p.nodes[state.parent].isSubtreeVisible
		}
		state.isSubtreeVisible = isParentVisible && !state.isHiddenByModel && !state.isHiddenByUser
		p.Visible[index] = state.isSubtreeVisible && !state.isIsolationAncestor
	}
	p.isVisibilityDirty = false
	p.Version++
	p.VisibilityVersion++
}
