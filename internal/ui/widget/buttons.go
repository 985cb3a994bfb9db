package widget

import "github.com/AllenDang/cimgui-go/imgui"

// DrawButtonFrame draws the clickable background of a button or row. If size.X is 0, the frame fills the available width.
func (t *Toolkit) DrawButtonFrame(id string, size imgui.Vec2, color Color) (area Rect, isClicked bool) {
	width := SelectIf(size.X == 0, imgui.ContentRegionAvail().X, size.X)
	isClicked = imgui.InvisibleButton(id, imgui.NewVec2(max(width, 1), size.Y))
	if color != SelectionColor && imgui.IsItemHovered() {
		color = SelectIf(imgui.IsItemActive(), ActiveColor, HoverColor)
	}
	area = GetItemRect()
	FillRect(area, color, t.ToPixels(5))
	return area, t.AddButtonFocusTarget() || isClicked
}

// DrawListItem draws a selectable row.
func (t *Toolkit) DrawListItem(label string, isSelected bool) (isClicked bool) {
	area, isClicked := t.DrawButtonFrame("item", t.ToPixelVec2(0, RowHeight), SelectIf(isSelected, SelectionColor, Transparent))
	area = t.InsetX(area, 8)
	area.Max.X -= t.ToPixels(6)
	t.DrawText(area, AlignLeft, TextColor, label)
	return isClicked
}

// MeasureButton returns the width in pixels of the button that DrawButton draws for label.
func (t *Toolkit) MeasureButton(label string) float32 {
	return RoundToPixel(MeasureText(label)) + t.ToPixels(20)
}

// DrawButton draws a button whose width is that of label plus padding.
func (t *Toolkit) DrawButton(label string) (isClicked bool) {
	return t.DrawSizedButton(label, t.MeasureButton(label), false)
}

// DrawSizedButton draws a button that is width pixels wide.
func (t *Toolkit) DrawSizedButton(label string, width float32, isSelected bool) (isClicked bool) {
	area, isClicked := t.DrawButtonFrame(label, imgui.NewVec2(width, t.ToPixels(RowHeight)), SelectIf(isSelected, SelectionColor, ControlColor))
	t.DrawText(area, AlignCenter, TextColor, label)
	return isClicked
}

// DrawButtonGrid draws buttons of equal width, and returns the index of the clicked button or -1. The button at
// selectedIndex is highlighted; -1 highlights none.
func (t *Toolkit) DrawButtonGrid(labels []string, columnCount, selectedIndex int) (clickedIndex int) {
	spacing := t.ToPixels(4)
	width := float32(int((imgui.ContentRegionAvail().X+spacing)/float32(columnCount) - spacing))
	clickedIndex = -1
	for i, label := range labels {
		if i%columnCount > 0 {
			imgui.SameLineV(0, spacing)
		}
		if t.DrawSizedButton(label, width, i == selectedIndex) {
			clickedIndex = i
		}
	}
	return clickedIndex
}

// DrawIconButton draws a square button with an icon. Its background is transparent unless it is hovered.
func (t *Toolkit) DrawIconButton(id string, icon Icon) (isClicked bool) {
	area, isClicked := t.DrawButtonFrame(id, t.ToPixelVec2(RowHeight, RowHeight), Transparent)
	t.DrawIcon(icon, area.GetCenter(), SelectIf(imgui.IsItemHovered(), TextColor, MutedColor))
	return isClicked
}

// DrawCloseButton draws a close button at the window's right edge, on the same line as the last ImGui item.
func (t *Toolkit) DrawCloseButton() (isClicked bool) {
	imgui.SameLineV(imgui.WindowWidth()-t.ToPixels(RowHeight+8), 0)
	return t.DrawIconButton("close", CrossIcon)
}

// DrawRowDeleteButton draws a delete icon over the right end of row, and subtracts the icon's width from row. row must be
// the bounds of the last ImGui item.
func (t *Toolkit) DrawRowDeleteButton(rowIndex int, row *Rect) (isClicked bool) {
	row.Max.X -= t.ToPixels(RowHeight)
	imgui.SetCursorScreenPos(imgui.NewVec2(row.Max.X, row.Min.Y))
	imgui.PushIDInt(int32(rowIndex))
	defer imgui.PopID()
	return t.DrawIconButton("delete", CrossIcon)
}
