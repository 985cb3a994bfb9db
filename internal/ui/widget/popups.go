package widget

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
)

// DrawDropdown draws a drop-down list, and returns the index of the clicked item or -1. A width of 0 fills the row.
func (t *Toolkit) DrawDropdown(id string, width float32, itemCount, selectedIndex int, getLabel func(index int) string) (clickedIndex int) {
	area, isClicked := t.DrawButtonFrame(id, imgui.NewVec2(width, t.ToPixels(RowHeight)), ControlColor)
	t.DrawIcon(ChevronDownIcon, imgui.NewVec2(area.Max.X-t.ToPixels(13), area.GetCenter().Y), MutedColor)
	t.DrawText(NewRect(area.Min.X+t.ToPixels(8), area.Min.Y, area.Max.X-t.ToPixels(24), area.Max.Y), AlignLeft, TextColor, getLabel(selectedIndex))
	return t.DrawMenu(id, isClicked, area, itemCount, selectedIndex, getLabel)
}

// DrawMenu draws a popup list below anchor, or above anchor if there is not enough space below. It returns the index of
// the item that was clicked or activated with Enter, or -1.
func (t *Toolkit) DrawMenu(id string, shouldOpen bool, anchor Rect, itemCount, selectedIndex int, getLabel func(index int) string) (clickedIndex int) {
	if clickedIndex = -1; shouldOpen {
		imgui.OpenPopupStr(id)
		t.focus.menuIndex = selectedIndex
	}
	if !imgui.IsPopupOpenStr(id) {
		return clickedIndex
	}
	const maxVisibleCount = 12
	size := imgui.NewVec2(max(anchor.GetSize().X, t.ToPixels(160)), float32(min(itemCount, maxVisibleCount))*t.ToPixels(RowHeight)+2*t.ToPixels(4))
	displaySize, top := t.IO.DisplaySize(), anchor.Max.Y+t.ToPixels(3)
	if top+size.Y > displaySize.Y {
		top = max(anchor.Min.Y-t.ToPixels(3)-size.Y, 0)
	}
	imgui.SetNextWindowPos(imgui.NewVec2(min(anchor.Min.X, displaySize.X-size.X), top))
	imgui.SetNextWindowSize(size)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, t.ToPixelVec2(4, 4))
	defer imgui.PopStyleVar()
	if imgui.BeginPopupV(id, imgui.WindowFlagsNoMove|imgui.WindowFlagsNoNav) {
		f := &t.focus
		f.isMenuOpen = true
		if step := t.ConsumeStep("Up", "Down"); step != 0 {
			f.menuIndex = min(max(f.menuIndex+step, 0), itemCount-1)
			t.ScrollToRow(f.menuIndex, t.ToPixels(RowHeight))
		} else if t.ConsumeKey("Enter") && f.menuIndex < itemCount {
			clickedIndex = f.menuIndex
		}
		t.WithoutFocusScope(func() {
			DrawVirtualList(itemCount, t.ToPixels(RowHeight), func(i int) {
				if t.DrawListItem(getLabel(i), i == f.menuIndex) {
					clickedIndex = i
				}
			})
		})
		if clickedIndex >= 0 || t.ShouldClosePopup() {
			imgui.CloseCurrentPopup()
		}
		imgui.EndPopup()
	}
	return clickedIndex
}

// DrawContextMenu draws a popup that opens at the cursor. drawItems must call DrawMenuItem for each item.
func (t *Toolkit) DrawContextMenu(id string, shouldOpen bool, widthInPoints float32, drawItems func()) {
	if shouldOpen {
		imgui.OpenPopupStr(id)
	}
	if !imgui.IsPopupOpenStr(id) {
		return
	}
	imgui.SetNextWindowSize(imgui.NewVec2(t.ToPixels(widthInPoints), 0))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, t.ToPixelVec2(4, 4))
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{})
	defer imgui.PopStyleVarV(2)
	if imgui.BeginPopupV(id, imgui.WindowFlagsNoMove|imgui.WindowFlagsNoNav) {
		t.requestLayoutIfAppearing()
		if drawItems(); t.ShouldClosePopup() {
			imgui.CloseCurrentPopup()
		}
		imgui.EndPopup()
	}
}

// DrawMenuItem draws a row of a context menu, with shortcutText aligned right. If isOn is true, the row is highlighted. A
// click closes the menu.
func (t *Toolkit) DrawMenuItem(label, shortcutText string, isOn bool) (isClicked bool) {
	imgui.PushIDStr(label)
	defer imgui.PopID()
	if isClicked = t.DrawListItem(label, isOn); isClicked {
		imgui.CloseCurrentPopup()
	}
	t.WithSmallFont(func() { t.DrawText(t.InsetX(GetItemRect(), 8), AlignRight, MutedColor, shortcutText) })
	return isClicked
}

// DrawColorPicker draws a swatch that opens a colour picker. rgb is sRGB in [0, 1].
func (t *Toolkit) DrawColorPicker(id string, rgb *[3]float32) (hasChanged bool) {
	color := NewOpaqueColor([3]float64{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])})
	area, isClicked := t.DrawButtonFrame(id, t.ToPixelVec2(0, RowHeight), ControlColor)
	swatch := NewSizedRect(area.Min.Add(t.ToPixelVec2(4, 4)), t.ToPixelVec2(32, RowHeight-8))
	FillBorderedRect(swatch, color, DisabledColor, t.ToPixels(3))
	t.DrawText(t.InsetX(area, 44), AlignLeft, TextColor, fmt.Sprintf("#%06x", uint32(color>>8)))
	if isClicked {
		imgui.OpenPopupStr(id)
	}
	if imgui.BeginPopup(id) {
		t.requestLayoutIfAppearing()
		imgui.SetNextItemWidth(t.ToPixels(200))
		hasChanged = imgui.ColorPicker3V("##color", rgb,
			imgui.ColorEditFlagsNoSidePreview|imgui.ColorEditFlagsNoSmallPreview|imgui.ColorEditFlagsDisplayHex|imgui.ColorEditFlagsNoOptions)
		if t.ShouldClosePopup() {
			imgui.CloseCurrentPopup()
		}
		imgui.EndPopup()
	}
	return hasChanged
}
