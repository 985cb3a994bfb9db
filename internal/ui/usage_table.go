package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// usageTable is the state of the table that shows resource usage per mesh, material or texture.
type usageTable struct {
	kindIndex      int
	isReversed     bool
	clickedPointer string // JSON pointer of the last clicked item

	sortedRows    []analysis.Usage
	sortedRowsKey usageRowsKey
}

// usageRowsKey contains the inputs from which usageTable.sortedRows is computed.
type usageRowsKey struct {
	tables    *analysis.UsageTables
	kindIndex int
	sortKey   budget.SortKey
}

// usageKind describes the mesh, material or texture table.
type usageKind struct {
	itemName, collection string // collection is the first token of a JSON pointer
	rows                 []analysis.Usage
}

func (u *UI) drawUsageTable(tables *analysis.UsageTables) {
	const maxVisibleRowCount = 10
	table := &u.usageTable
	kinds := [...]usageKind{{"Mesh", "meshes", tables.Meshes}, {"Material", "materials", tables.Materials}, {"Image", "images", tables.Textures}}
	if clickedIndex := u.DrawButtonGrid([]string{"Meshes", "Materials", "Textures"}, len(kinds), table.kindIndex); clickedIndex >= 0 {
		table.kindIndex = clickedIndex
	}
	kind := &kinds[table.kindIndex]
	if key := (usageRowsKey{tables, table.kindIndex, u.Settings.SortKey}); key != table.sortedRowsKey {
		table.sortedRows, table.sortedRowsKey = analysis.SortUsage(kind.rows, key.sortKey), key
	}
	rowCount, rowHeight := len(table.sortedRows), u.ToPixels(widget.RowHeight)
	if rowCount == 0 {
		u.DrawParagraph(widget.MutedColor, "The model has none.")
		return
	}
	// The header and the rows both exclude the width of the scroll bar, so that their columns align.
	width := imgui.ContentRegionAvail().X - widget.SelectIf(rowCount > maxVisibleRowCount, imgui.CurrentStyle().ScrollbarSize(), 0)
	u.drawUsageHeader(width)
	scrollAreaName := fmt.Sprint(kind.collection, u.Settings.SortKey, table.isReversed) // ImGui stores the scroll offset per name, so each sort order has its own
	widget.DrawScrollArea(scrollAreaName, imgui.NewVec2(0, rowHeight*float32(min(rowCount, maxVisibleRowCount))), 0, func() {
		widget.DrawVirtualList(rowCount, rowHeight, func(i int) {
			u.drawUsageRow(kind, &table.sortedRows[widget.SelectIf(table.isReversed, rowCount-1-i, i)], width)
		})
	})
}

// splitUsageColumns splits row into the cells for name, triangle count, draw call count and memory, which is the order of
// budget.ListSortKeys. The last three cells have fixed widths, and the name cell has the remaining width.
func (u *UI) splitUsageColumns(row widget.Rect) (cells [4]widget.Rect) {
	row = u.InsetX(row, 4)
	for column, width := range slices.Backward([]float32{0, 74, 52, 70}) {
		if cells[column] = row; column > 0 {
			cells[column].Min.X = row.Max.X - u.ToPixels(width)
			row.Max.X = cells[column].Min.X
		}
	}
	return cells
}

func (u *UI) drawUsageHeader(width float32) {
	row, table := u.AllocateRow(20), &u.usageTable
	row.Max.X = row.Min.X + width
	widget.FillRect(widget.NewRect(row.Min.X, row.Max.Y-u.ToPixels(1), row.Max.X, row.Max.Y), widget.SeparatorColor, 0)
	labels, cells := [...]string{"Name", "Triangles", "Draws", "Memory"}, u.splitUsageColumns(row)
	for column, key := range budget.ListSortKeys() {
		cell, isSortKey := cells[column], key == u.Settings.SortKey
		imgui.SetCursorScreenPos(cell.Min)
		if imgui.InvisibleButton(labels[column], imgui.NewVec2(max(cell.GetSize().X, 1), cell.GetSize().Y)) {
			table.isReversed = isSortKey && !table.isReversed
			u.setOption("sort-by", string(key))
		}
		color := widget.SelectIf(isSortKey || imgui.IsItemHovered(), widget.TextColor, widget.MutedColor)
		u.WithSmallFont(func() {
			isName := key == budget.ByName
			offset := u.DrawText(cell, widget.SelectIf[float32](isName, widget.AlignLeft, widget.AlignRight), color, labels[column]) + u.ToPixels(8)
			if isSortKey {
				center := imgui.NewVec2(widget.SelectIf(isName, cell.Min.X+offset, cell.Max.X-offset), cell.GetCenter().Y)
				u.drawSortArrow(center, isName != table.isReversed)
			}
		})
	}
}

func (u *UI) drawSortArrow(center imgui.Vec2, isAscending bool) {
	sign := widget.SelectIf[float32](isAscending, -1, 1)
	getVertex := func(x, y float32) imgui.Vec2 { return center.Add(imgui.NewVec2(x, y).Mul(sign * u.PixelsPerPoint)) }
	imgui.WindowDrawList().AddTriangleFilled(getVertex(-4, -2), getVertex(4, -2), getVertex(0, 3), widget.AccentColor.Pack())
}

// drawUsageRow draws the row of one item. A click selects the nodes that use the item.
func (u *UI) drawUsageRow(kind *usageKind, row *analysis.Usage, width float32) {
	document, pointer := &u.Primary, fmt.Sprint("/", kind.collection, "/", row.Index)
	isSelected := pointer == u.usageTable.clickedPointer && document.Selection != scene.None && analysis.IsReferencedByNode(document.Model, document.Selection, pointer)
	area, isClicked := u.DrawButtonFrame("row", imgui.NewVec2(width, u.ToPixels(widget.RowHeight)), widget.SelectIf(isSelected, widget.SelectionColor, widget.Transparent))
	if isClicked && analysis.ListReferencingNodes(document.Pose, pointer) != nil {
		u.usageTable.clickedPointer = pointer
		u.emitCommand(command.SelectUsers, pointer)
	}
	name, color := humanize.FormatItemName(row.Name, kind.itemName, row.Index), widget.SelectIf(row.DrawCallCount == 0, widget.MutedColor, widget.TextColor)
	u.ShowTooltip(name, pointer)
	texts := [...]string{name, humanize.FormatCount(row.TriangleCount), humanize.FormatCount(row.DrawCallCount), bytesize.Format(row.ByteCount)}
	u.WithSmallFont(func() {
		for column, cell := range u.splitUsageColumns(area) {
			u.DrawText(cell, widget.SelectIf[float32](column == 0, widget.AlignLeft, widget.AlignRight), color, texts[column])
		}
	})
}
