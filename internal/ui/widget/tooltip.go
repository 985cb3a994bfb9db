package widget

import (
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

const tooltipDelay = 500 * time.Millisecond

// tooltipState measures how long an item has been hovered. It replaces ImGui's hover delay, which works only if
// frames are built continuously.
type tooltipState struct {
	itemRect       Rect
	hoverStartTime time.Time
	isRequested    bool // ShowTooltip was called for a hovered item in this frame
}

func (s *tooltipState) endFrame() {
	if !s.isRequested {
		s.itemRect = Rect{}
	}
	s.isRequested = false
}

// ShowTooltip shows a tooltip with the given lines of text after the last ImGui item has been hovered for tooltipDelay.
// It does nothing without a window (t.Host is nil), or while any item is active.
func (t *Toolkit) ShowTooltip(lines ...string) {
	if t.Host == nil || !imgui.IsItemHoveredV(imgui.HoveredFlagsAllowWhenDisabled) || imgui.IsAnyItemActive() {
		return
	}
	item := GetItemRect()
	if t.tooltip.isRequested = true; t.tooltip.itemRect != item {
		t.tooltip.itemRect, t.tooltip.hoverStartTime = item, t.FrameStartTime
	}
	if remainingDelay := tooltipDelay - t.FrameStartTime.Sub(t.tooltip.hoverStartTime); remainingDelay > 0 {
		t.ScheduleWake(remainingDelay)
		return
	}
	// The tooltip of an item in the status bar is positioned above the bar.
	if item.Min.Y >= t.Viewport.Max.Y && item.Max.Y >= t.IO.DisplaySize().Y-t.ToPixels(StatusBarHeight/2) {
		isAtLeft := item.GetCenter().X < t.IO.DisplaySize().X/2
		position := imgui.NewVec2(SelectIf(isAtLeft, item.Min.X, item.Max.X), item.Min.Y-t.ToPixels(8))
		imgui.SetNextWindowPosV(position, imgui.CondAlways, imgui.NewVec2(SelectIf[float32](isAtLeft, 0, 1), 1))
	}
	if imgui.BeginTooltip() {
		t.requestLayoutIfAppearing()
		for i, line := range lines {
			t.drawWrappedText(SelectIf(i == 0, TextColor, MutedColor), line, t.ToPixels(320))
		}
		imgui.EndTooltip()
	}
}
