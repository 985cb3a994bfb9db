package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/scene"
)

// handleSearchKey moves the focus from the search field to the tree on Tab, Down or Enter. Down and Enter also select the
// first result, and Shift+Enter selects all results.
func (u *UI) handleSearchKey() {
	tree := &u.tree
	isEnter := u.ConsumeKey("Enter")
	isSelecting := isEnter || u.ConsumeKey("Down")
	if !isSelecting && !u.ConsumeKey("Tab") || len(tree.rows) == 0 {
		return
	}
	imgui.InternalClearActiveID()
	if u.SetFocus(treeFocusID, true); isEnter && u.HasShiftModifier() && tree.isSearching() {
		u.selectAllTreeRows()
	} else if isSelecting {
		u.moveTreeCursor(tree.rows[0].node, false)
	}
}

// handleTreeKey handles the queued key press. Up and Down move the selection by one row or, with Shift, select a range. Left
// collapses the node or selects its parent. Right expands the node or selects its first child. Enter fits the camera to the
// selection.
func (u *UI) handleTreeKey() {
	document, tree := &u.Primary, &u.tree
	if u.ConsumeKey("Enter") {
		u.emitCommand(command.FrameSelection)
	}
	rowStep, levelStep := u.ConsumeStep("Up", "Down"), u.ConsumeStep("Left", "Right")
	if rowStep == 0 && levelStep == 0 || len(tree.rows) == 0 {
		return
	}
	if tree.cursorNode == scene.None || !document.SelectedNodes.Contains(tree.cursorNode) {
		tree.cursorNode = document.Selection
	}
	row := tree.findRow(tree.cursorNode)
	if row < 0 || rowStep != 0 {
		u.moveTreeCursor(tree.rows[min(max(row+rowStep, 0), len(tree.rows)-1)].node, u.HasShiftModifier())
		return
	}
	switch node := &document.Model.Nodes[tree.cursorNode]; {
	case tree.isSearching():
	case len(node.Children) > 0 && tree.isExpanded[tree.cursorNode] != (levelStep > 0):
		tree.isExpanded[tree.cursorNode], tree.isDirty = levelStep > 0, true
	case levelStep > 0 && len(node.Children) > 0:
		u.moveTreeCursor(node.Children[0], false)
	case levelStep < 0 && node.Parent != scene.None && tree.rows[row].depth > 0:
		u.moveTreeCursor(node.Parent, false)
	}
}

// moveTreeCursor selects node and scrolls to its row. If selectsRange is true, it selects all rows from the range
// anchor, Primary.Selection, to that row.
func (u *UI) moveTreeCursor(node int, selectsRange bool) {
	tree, anchor := &u.tree, node
	if selectsRange {
		anchor = u.Primary.Selection
	}
	tree.cursorNode, tree.shouldScrollToCursor = node, true
	u.selectTreeNodes(tree.listRowRange(anchor, node))
}
