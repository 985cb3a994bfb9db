package widget

import "github.com/AllenDang/cimgui-go/imgui"

const (
	// FixedWindowFlags describe an undecorated window that the user cannot move.
	FixedWindowFlags = imgui.WindowFlagsNoDecoration | imgui.WindowFlagsNoMove | imgui.WindowFlagsNoSavedSettings |
		imgui.WindowFlagsNoNav | imgui.WindowFlagsNoScrollWithMouse
	// barWindowFlags keep DrawBar's windows behind DrawCard's windows in z-order.
	barWindowFlags = FixedWindowFlags | imgui.WindowFlagsNoBringToFrontOnFocus | imgui.WindowFlagsNoFocusOnAppearing
)

// DrawWindow calls drawContent between imgui.Begin and imgui.End. It also registers the window's rectangle, so that
// pointer input inside it is routed to ImGui instead of the application.
func (t *Toolkit) DrawWindow(name string, flags imgui.WindowFlags, drawContent func()) {
	if imgui.BeginV(name, nil, flags) {
		t.requestLayoutIfAppearing()
		t.AddCaptureRegion(getWindowRect())
		drawContent()
	}
	imgui.End()
}

func getWindowRect() Rect { return NewSizedRect(imgui.WindowPos(), imgui.WindowSize()) }

func (t *Toolkit) requestLayoutIfAppearing() {
	if imgui.IsWindowAppearing() {
		t.RequestLayout()
	}
}

// DrawBar draws a window that covers area and has no padding.
func (t *Toolkit) DrawBar(name string, area Rect, flags imgui.WindowFlags, drawContent func()) {
	imgui.SetNextWindowPos(area.Min)
	imgui.SetNextWindowSize(area.GetSize())
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	t.DrawWindow(name, barWindowFlags|flags, func() {
		imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, t.ToPixelVec2(Margin, 10))
		drawContent()
		imgui.PopStyleVar()
	})
	imgui.PopStyleVar()
}

// DrawCard draws a floating window whose top left corner is at position - pivot × the window's size. If size.Y is 0, the
// height fits the content.
func (t *Toolkit) DrawCard(name string, position, pivot, size imgui.Vec2, drawContent func()) {
	maxSize := t.IO.DisplaySize().Sub(t.ToPixelVec2(2*Margin, 2*Margin))
	imgui.SetNextWindowPosV(position, imgui.CondAlways, pivot)
	imgui.SetNextWindowSize(imgui.NewVec2(max(min(size.X, maxSize.X), 1), max(min(size.Y, maxSize.Y), 0)))
	imgui.PushStyleVarFloat(imgui.StyleVarWindowRounding, t.ToPixels(8))
	imgui.PushStyleVarFloat(imgui.StyleVarWindowBorderSize, 1)
	t.DrawWindow(name, FixedWindowFlags, drawContent)
	imgui.PopStyleVarV(2)
}

// DrawDialog draws a centred floating window, and dims the rest of the display.
func (t *Toolkit) DrawDialog(name string, size imgui.Vec2, drawContent func()) {
	display := Rect{Max: t.IO.DisplaySize()}
	t.DrawCard(name, display.GetCenter(), imgui.NewVec2(0.5, 0.5), size, func() {
		drawList := imgui.WindowDrawList()
		drawList.PushClipRectFullScreen()
		FillRect(display, Color(0xff).WithOpacity(0.45), 0)
		FillBorderedRect(getWindowRect(), PanelColor, ActiveColor, t.ToPixels(8))
		drawList.PopClipRect()
		drawContent()
	})
}

// DrawScrollArea draws a scrollable child window. If size.X ≤ 0, the width is the available width minus |size.X|. The
// same applies to size.Y and the height.
func DrawScrollArea(name string, size imgui.Vec2, flags imgui.ChildFlags, drawContent func()) {
	if imgui.BeginChildStrV(name, size, flags, imgui.WindowFlagsNoNav) {
		drawContent()
	}
	imgui.EndChild()
}

// DrawVirtualList reserves space for rowCount rows, and calls drawRow only for the visible rows.
func DrawVirtualList(rowCount int, rowHeight float32, drawRow func(index int)) {
	origin, scrollOffset := imgui.CursorPos(), imgui.WindowPos().Y-imgui.CursorScreenPos().Y
	for i := max(int(scrollOffset/rowHeight), 0); i < min(int((scrollOffset+imgui.WindowHeight())/rowHeight)+1, rowCount); i++ {
		imgui.SetCursorPos(imgui.NewVec2(origin.X, origin.Y+float32(i)*rowHeight))
		imgui.PushIDInt(int32(i))
		drawRow(i)
		imgui.PopID()
	}
	imgui.SetCursorPos(imgui.NewVec2(origin.X, origin.Y+float32(rowCount)*rowHeight))
	imgui.Dummy(imgui.Vec2{})
}

// ScrollToRow scrolls the current window by the minimum distance that makes the row at index visible. The rows must be the
// first content of the window.
func (t *Toolkit) ScrollToRow(index int, rowHeight float32) {
	top := float32(index) * rowHeight
	imgui.SetScrollYFloat(max(min(imgui.ScrollY(), top), top+rowHeight+2*(imgui.CursorStartPos().Y+imgui.ScrollY())-imgui.WindowHeight(), 0))
	t.RequestLayout()
}

// DisableIf calls drawContent. If isDisabled is true, the widgets that it draws are dimmed and ignore input.
func DisableIf(isDisabled bool, drawContent func()) {
	imgui.BeginDisabledV(isDisabled)
	drawContent()
	imgui.EndDisabled()
}
