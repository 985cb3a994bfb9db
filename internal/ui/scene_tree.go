package ui

import (
	"slices"
	"strings"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/widget"
)

// sceneTree is the node hierarchy flattened into rows. The rows are rebuilt only when isDirty is set.
type sceneTree struct {
	model        *scene.Model
	modelPath    string // path of model; it is retained after model is set to nil, to detect a reload of the same file
	sceneIndex   int
	searchText   string
	isExpanded   []bool // indexed by node
	rows         []treeRow
	isDirty      bool
	revealedNode int // Document.Selection in the previous frame; the tree scrolls to a selection that differs from it

	cursorNode           int // the node that arrow key navigation starts from; ignored unless it is selected
	shouldScrollToCursor bool
	isSearchActive       bool // the search field is being edited

	isMenuRequested     bool // a right click on a row requested the context menu
	hasEmittedSelection bool // the tree has emitted a selection command, so it must not scroll to the new selection
}

type treeRow struct{ node, depth int }

// maxInitialRowCount limits the initial expansion of the tree: expandTopLevels stops at the first depth level whose expansion
// would exceed this row count, unless that level has only one node.
const maxInitialRowCount = 40

// releaseClosedModel sets t.model to nil if it differs from currentModel, so that a closed model can be garbage-collected.
// setScene cannot do this, because it is not called while the Scene page is hidden.
func (t *sceneTree) releaseClosedModel(currentModel *scene.Model) {
	if t.model != currentModel {
		t.model = nil
	}
}

func (t *sceneTree) setScene(model *scene.Model, sceneIndex int) {
	if t.model == model && t.sceneIndex == sceneIndex {
		return
	}
	// Preserve the expansion state if the same file was reloaded.
	if t.isExpanded == nil || t.modelPath != model.Path || len(t.isExpanded) != len(model.Nodes) || t.sceneIndex != sceneIndex {
		*t = sceneTree{isExpanded: make([]bool, len(model.Nodes)), revealedNode: scene.None}
		t.expandTopLevels(model, model.Scenes[sceneIndex].Roots)
	}
	t.model, t.modelPath, t.sceneIndex, t.isDirty = model, model.Path, sceneIndex, true
}

func (t *sceneTree) expandTopLevels(model *scene.Model, level []int) {
	for rowCount := len(level); len(level) > 0; {
		var nextLevel []int
		for _, node := range level {
			nextLevel = append(nextLevel, model.Nodes[node].Children...)
		}
		if rowCount += len(nextLevel); rowCount > maxInitialRowCount && len(level) > 1 {
			return
		}
		for _, node := range level {
			t.isExpanded[node] = true
		}
		level = nextLevel
	}
}

// rebuildRows creates one row for each node whose ancestors are all expanded. During a search, it instead creates an
// unindented row for each matching node. The traversal is iterative, because the depth of the hierarchy is unbounded.
func (t *sceneTree) rebuildRows(getSearchNames func() []string) {
	t.rows, t.isDirty = t.rows[:0], false
	query := strings.ToLower(strings.TrimSpace(t.searchText))
	var stack []treeRow
	pushNodes := func(nodes []int, depth int) {
		for _, node := range slices.Backward(nodes) {
			stack = append(stack, treeRow{node, depth})
		}
	}
	for pushNodes(t.model.Scenes[t.sceneIndex].Roots, 0); len(stack) > 0; {
		row := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if query == "" || strings.Contains(getSearchNames()[row.node], query) {
			t.rows = append(t.rows, row)
		}
		if query != "" || t.isExpanded[row.node] {
			pushNodes(t.model.Nodes[row.node].Children, widget.SelectIf(query == "", row.depth+1, 0))
		}
	}
}

func (t *sceneTree) expandAncestors(node int) {
	for node = t.model.Nodes[node].Parent; node != scene.None; node = t.model.Nodes[node].Parent {
		t.isDirty = t.isDirty || !t.isExpanded[node]
		t.isExpanded[node] = true
	}
}

// listRowRange returns the nodes of all rows between firstNode and lastNode, inclusive. The result ends with firstNode,
// because the last node of a selection command becomes the anchor of the next range selection, and the anchor must not
// move. If firstNode has no row, the result is only lastNode.
func (t *sceneTree) listRowRange(firstNode, lastNode int) (nodes []int) {
	first, last := t.findRow(firstNode), t.findRow(lastNode)
	if first < 0 {
		first = last
	}
	for _, row := range t.rows[min(first, last) : max(first, last)+1] {
		nodes = append(nodes, row.node)
	}
	if first < last {
		slices.Reverse(nodes)
	}
	return nodes
}

// findRow returns the index of a node's row, or -1.
func (t *sceneTree) findRow(node int) int {
	return slices.IndexFunc(t.rows, func(row treeRow) bool { return row.node == node })
}

func (t *sceneTree) isSearching() bool { return strings.TrimSpace(t.searchText) != "" }
