package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

func (u *UI) drawScenePage() {
	document, tree := &u.Primary, &u.tree
	tree.setScene(document.Model, document.SceneIndex)
	if len(document.ItemNames.Scenes) > 1 {
		u.DrawLabel("Scene")
		u.drawSelector("scene", 0, "Scene", "", document.ItemNames.Scenes, tree.sceneIndex)
	}
	if len(document.ItemNames.Variants) > 0 {
		u.DrawLabel("Variant")
		u.drawSelector("variant", 0, "Variant", "Default", document.ItemNames.Variants, document.Variant)
	}
	hasSearchChanged := u.drawSearchRow()
	if hasSearchChanged {
		tree.isDirty, tree.revealedNode = true, scene.None
	}
	shouldReveal := document.Selection != scene.None && document.Selection != tree.revealedNode && (!hasSearchChanged || tree.searchText == "") && !tree.hasEmittedSelection
	if tree.revealedNode, tree.hasEmittedSelection = document.Selection, false; shouldReveal {
		tree.expandAncestors(document.Selection)
	}
	if tree.isDirty {
		tree.rebuildRows(u.modelCache.getSearchNames)
	}
	if tree.isSearchActive {
		u.handleSearchKey()
	}
	const footerHeight = 2*(widget.RowHeight+5) + splitterSize + 2*5 // two rows of buttons and the splitter, with 5 points of item spacing
	treeAndPropertiesHeight := max(u.getRemainingPageHeight()-u.ToPixels(footerHeight), 1)
	// The tree's height is limited by the node count, not by the current row count, so that expanding a node does not move the
	// buttons below the tree.
	rowHeight := u.ToPixels(treeRowHeight)
	height := max(min(widget.RoundToPixel(treeAndPropertiesHeight*float32(u.Settings.TreeHeight)), float32(len(document.Model.Nodes))*rowHeight), 3*rowHeight)
	imgui.PushStyleColorU32(imgui.ColChildBg, widget.InsetColor.Pack())
	imgui.PushStyleVarFloat(imgui.StyleVarChildRounding, u.ToPixels(5))
	if hasSearchChanged {
		imgui.SetNextWindowScroll(imgui.Vec2{})
	}
	widget.DrawScrollArea("tree", imgui.NewVec2(0, height), 0, func() {
		if imgui.IsWindowHoveredV(imgui.HoveredFlagsAllowWhenBlockedByActiveItem) && imgui.IsMouseClickedBool(imgui.MouseButtonLeft) {
			u.SetFocus(treeFocusID, false)
		}
		u.WithoutFocusScope(func() { u.drawTreeRows(shouldReveal) })
	})
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if u.AddFocusTarget(treeFocusID) {
		u.handleTreeKey()
	}
	u.drawNodeActions()
	u.drawTreeSplitter(height, treeAndPropertiesHeight)
	// The properties have their own scroll area if at least 120 points remain. Otherwise they scroll with the page.
	if propertiesHeight := u.getRemainingPageHeight(); propertiesHeight >= u.ToPixels(120) {
		widget.DrawScrollArea("properties", imgui.NewVec2(0, propertiesHeight), 0, u.drawProperties)
	} else {
		widget.DrawScrollArea("unscrolled properties", imgui.Vec2{}, imgui.ChildFlagsAutoResizeY|imgui.ChildFlagsAlwaysAutoResize, u.drawProperties)
	}
}

// getRemainingPageHeight returns the distance in pixels from ImGui's layout cursor to the page's bottom padding, at a
// scroll offset of 0.
func (u *UI) getRemainingPageHeight() float32 {
	return imgui.WindowHeight() - imgui.CursorPosY() - u.ToPixels(10)
}

func (u *UI) drawTreeSplitter(treeHeight, treeAndPropertiesHeight float32) {
	area := widget.NewSizedRect(imgui.CursorScreenPos(), imgui.NewVec2(imgui.ContentRegionAvail().X, u.ToPixels(splitterSize)))
	handle := widget.NewSizedRect(area.GetCenter().Sub(u.ToPixelVec2(20, 1)), u.ToPixelVec2(40, 3))
	if offset, isDragged := u.DrawSplitter(area, handle, imgui.MouseCursorResizeNS); isDragged {
		fraction := float64((treeHeight + offset.Y) / treeAndPropertiesHeight)
		u.setDraggedOption("tree-height", u.Settings.TreeHeight, min(max(fraction, config.MinTreeHeight), config.MaxTreeHeight))
	}
}

// drawSearchRow draws the search field and, during a search, the button that selects every result.
func (u *UI) drawSearchRow() (hasChanged bool) {
	tree := &u.tree
	label, hasButton := "Select "+humanize.FormatCount(len(tree.rows)), tree.isSearching() && len(tree.rows) > 0
	imgui.SetNextItemWidth(widget.SelectIf(hasButton, -u.MeasureButton(label)-u.ToPixels(4), -1))
	placeholder := "Search " + humanize.FormatNounCount(len(u.Primary.Model.Nodes), "node")
	if u.ShouldFocusSearch {
		imgui.SetKeyboardFocusHere()
	}
	hasChanged = u.DrawTextInput("search", placeholder, &tree.searchText, imgui.InputTextFlagsEscapeClearsAll)
	if tree.isSearchActive = imgui.IsItemActive(); u.ShouldFocusSearch {
		u.SetFocus(imgui.ItemID(), true)
	}
	if !hasButton {
		return hasChanged
	}
	if imgui.SameLineV(0, u.ToPixels(4)); u.DrawButton(label) {
		u.selectAllTreeRows()
	}
	return hasChanged
}

func (u *UI) selectAllTreeRows() {
	tree := &u.tree
	u.selectTreeNodes(tree.listRowRange(tree.rows[0].node, tree.rows[len(tree.rows)-1].node))
}

func (u *UI) selectTreeNodes(nodes []int) {
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		texts[i] = strconv.Itoa(node)
	}
	u.tree.hasEmittedSelection = true
	u.emitCommand(command.SelectNodes, strings.Join(texts, ","))
}

// selectTreeRow handles a click on the row of node. Without modifiers, it selects only that node. Ctrl or Super toggles the
// node's selection. Shift selects the rows from the most recently selected node (Primary.Selection) to the clicked row. Shift
// with Ctrl or Super adds those rows to the selection.
func (u *UI) selectTreeRow(node int) {
	document, isToggle := &u.Primary, u.IO.KeyCtrl() || u.IO.KeySuper()
	switch u.tree.cursorNode = node; {
	case u.IO.KeyShift() && isToggle:
		u.selectTreeNodes(slices.Concat(document.SelectedNodes.ListNodes(), u.tree.listRowRange(document.Selection, node)))
	case u.IO.KeyShift():
		u.selectTreeNodes(u.tree.listRowRange(document.Selection, node))
	case isToggle:
		u.tree.hasEmittedSelection = true
		u.emitCommand(command.SelectToggle, strconv.Itoa(node))
	default:
		u.emitCommand(command.Select, strconv.Itoa(node))
	}
}

const treeRowHeight = 22 // in points

func (u *UI) drawTreeRows(shouldReveal bool) {
	tree, height := &u.tree, u.ToPixels(treeRowHeight)
	if len(tree.rows) == 0 {
		message := widget.SelectIf(tree.searchText == "", "This scene is empty", "No node has that name")
		u.DrawText(u.AllocateRow(44), widget.AlignCenter, widget.DisabledColor, message)
		return
	}
	if shouldReveal {
		y := height * float32(tree.findRow(u.Primary.Selection))
		if y >= 0 && (y < imgui.ScrollY() || y+height > imgui.ScrollY()+imgui.WindowHeight()) {
			imgui.SetScrollYFloat(y - imgui.WindowHeight()/2)
			u.RequestLayout()
		}
	}
	if tree.shouldScrollToCursor {
		tree.shouldScrollToCursor = false
		u.ScrollToRow(tree.findRow(tree.cursorNode), height)
	}
	// Subtract depthOffset from the depth of every visible row, so that no indent level exceeds maxIndentLevel.
	const maxIndentLevel = 10
	firstVisible, maxDepth := min(int(imgui.ScrollY()/height), len(tree.rows)), 0
	for _, row := range tree.rows[firstVisible:min(firstVisible+int(imgui.WindowHeight()/height)+2, len(tree.rows))] {
		maxDepth = max(maxDepth, row.depth)
	}
	depthOffset := max(maxDepth-maxIndentLevel, 0)
	widget.DrawVirtualList(len(tree.rows), height, func(i int) { u.drawTreeRow(tree.rows[i].node, max(tree.rows[i].depth-depthOffset, 0)) })
}

func (u *UI) drawTreeRow(index, indentLevel int) {
	document, tree := &u.Primary, &u.tree
	node := &document.Model.Nodes[index]
	backgroundColor := widget.SelectIf(document.SelectedNodes.Contains(index), widget.SelectionColor, widget.Transparent)
	area, isClicked := u.DrawButtonFrame("row", u.ToPixelVec2(0, treeRowHeight), backgroundColor)
	isHovered, y := imgui.IsItemHovered(), area.GetCenter().Y
	expandButton := widget.NewSizedRect(area.Min.Add(u.ToPixelVec2(float32(13*indentLevel), 0)), u.ToPixelVec2(20, treeRowHeight))
	visibilityButton := widget.NewRect(area.Max.X-u.ToPixels(28), area.Min.Y, area.Max.X, area.Max.Y)
	isExpandable := len(node.Children) > 0 && !tree.isSearching()
	switch mouse := imgui.MousePos(); {
	case isClicked && isExpandable && expandButton.Contains(mouse):
		tree.isExpanded[index], tree.isDirty = !tree.isExpanded[index], true
	case isClicked && visibilityButton.Contains(mouse):
		u.emitCommand(widget.SelectIf(document.Pose.IsHidden(index), command.Show, command.Hide), strconv.Itoa(index))
	case isClicked:
		u.selectTreeRow(index)
	case isHovered && imgui.IsMouseReleased(imgui.MouseButtonRight) && u.IsGestureCaptured():
		if tree.isMenuRequested = true; !document.SelectedNodes.Contains(index) {
			u.emitCommand(command.Select, strconv.Itoa(index))
		}
	case isHovered && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) && u.IO.KeyMods() == 0 && mouse.X > expandButton.Max.X && !visibilityButton.Contains(mouse):
		u.emitCommand(command.FrameSelection)
	}
	if isExpandable {
		u.DrawIcon(widget.SelectIf(tree.isExpanded[index], widget.ChevronDownIcon, widget.ChevronRightIcon), expandButton.GetCenter(), widget.MutedColor)
	}
	iconColor, textColor := widget.MutedColor, widget.TextColor
	if !document.Pose.Visible[index] {
		iconColor, textColor = widget.DisabledColor, widget.DisabledColor
	}
	u.DrawIcon(chooseNodeIcon(node), imgui.NewVec2(expandButton.Max.X+u.ToPixels(7), y), iconColor)
	nameArea := widget.NewRect(expandButton.Max.X+u.ToPixels(19), area.Min.Y, visibilityButton.Min.X, area.Max.Y)
	u.DrawText(nameArea, widget.AlignLeft, textColor, formatNodeName(document.Model, index))
	if isHidden := document.Pose.IsHidden(index); isHidden || isHovered {
		color := widget.SelectIf(isHovered && visibilityButton.Contains(imgui.MousePos()), widget.TextColor, widget.MutedColor)
		u.DrawIcon(widget.SelectIf(isHidden, widget.HiddenIcon, widget.VisibleIcon), visibilityButton.GetCenter(), color)
	}
}

func chooseNodeIcon(node *scene.Node) widget.Icon {
	switch {
	case node.Mesh != scene.None:
		return widget.MeshIcon
	case node.Camera != scene.None:
		return widget.CameraIcon
	case node.Light != scene.None:
		return widget.LightIcon
	}
	return widget.GroupIcon
}

func (u *UI) drawNodeActions() {
	const columnCount = 4
	width := widget.RoundToPixel((imgui.ContentRegionAvail().X+u.ToPixels(4))/columnCount - u.ToPixels(4) - 0.5)
	for i, action := range u.listNodeActions() {
		if i%columnCount > 0 {
			imgui.SameLineV(0, u.ToPixels(4))
		}
		widget.DisableIf(!action.isEnabled, func() {
			if u.DrawSizedButton(action.label, width, action.isOn) {
				u.commands = append(u.commands, action.command)
			}
		})
	}
}
