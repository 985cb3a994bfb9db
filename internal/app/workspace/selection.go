package workspace

import (
	"slices"
	"strings"

	"orbitviewer/internal/scene"
)

// SelectNodes replaces the selection of each document. The node indices refer to the source document; in the other document of
// a comparison, nodes are matched by name. The last node becomes Document.Selection. The source document may be nil if no nodes
// are passed.
func (w *Workspace) SelectNodes(source *Document, nodes ...int) {
	for d := range w.VisitDocuments {
		d.setSelection(d.matchNodes(source, nodes))
	}
}

// AddToSelection adds a node of the source document to the selection.
func (w *Workspace) AddToSelection(source *Document, node int) {
	w.SelectNodes(source, append(source.listOtherSelectedNodes(node), node)...)
}

// ToggleSelection adds a node of the source document to the selection, or removes it if it is already selected.
func (w *Workspace) ToggleSelection(source *Document, node int) {
	if source.SelectedNodes.Contains(node) {
		w.SelectNodes(source, source.listOtherSelectedNodes(node)...)
	} else {
		w.AddToSelection(source, node)
	}
}

func (d *Document) listOtherSelectedNodes(node int) []int {
	return slices.DeleteFunc(slices.Clone(d.SelectedNodes.ListNodes()), func(other int) bool { return other == node })
}

func (d *Document) setSelection(nodes []int) {
	if d.SelectedNodes, d.Selection = scene.NewNodeSet(d.Model, nodes...), scene.None; len(nodes) > 0 {
		d.Selection = nodes[len(nodes)-1]
	}
}

// SearchNodes returns each node in the active scene whose name contains searchText, ignoring case.
func (d *Document) SearchNodes(searchText string) (nodes []int) {
	query, sceneNodes := strings.ToLower(searchText), scene.NewNodeSet(d.Model, d.Model.Scenes[d.SceneIndex].Roots...)
	for node := range d.Model.Nodes {
		if sceneNodes.ContainsSelfOrAncestor(node) && strings.Contains(strings.ToLower(d.Model.GetNodeName(node)), query) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// computeSelectionFramingBounds returns the bounds of the selected nodes or, if there are none, of all visible nodes. Unless
// several nodes are selected, the bounds exclude small pieces of geometry far from the rest.
func (d *Document) computeSelectionFramingBounds() scene.Box {
	if len(d.SelectedNodes.ListNodes()) > 1 {
		return d.Pose.ComputeSetBounds(d.SelectedNodes)
	}
	bounds, _ := d.Pose.ComputeFramingBounds(d.Selection)
	return bounds
}
