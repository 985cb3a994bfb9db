package ui

import (
	"fmt"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/ui/widget"
)

const noticeDuration = 3 * time.Second

// drawMessages draws the error card, if there is an error. It also draws the first of these that applies: the load progress,
// the analysis progress, a notice newer than noticeDuration, and the hint for opening a file. If u.Host is nil, it draws nothing.
func (u *UI) drawMessages() {
	if u.Host == nil {
		return
	}
	position := imgui.NewVec2(u.Viewport.GetCenter().X, u.Viewport.Max.Y-u.ToPixels(16))
	switch remainingTime := noticeDuration - u.FrameStartTime.Sub(u.NoticeTime); {
	case u.LoadingName != "":
		u.drawLoadProgress(position)
	case u.isAnalysisSlow():
		u.drawAnalysisProgress(position)
	case u.Notice != "" && remainingTime > 0:
		u.DrawBadge(position, imgui.NewVec2(0.5, 1), widget.TextColor, u.Notice)
		u.ScheduleWake(remainingTime)
	case u.ShowsStatusBar && u.Primary.IsSample:
		hint := "Drop a model or a folder here, or " + u.appendKeyHint("choose Open", command.New(command.Open))
		u.DrawBadge(position, imgui.NewVec2(0.5, 1), widget.MutedColor, hint)
	}
	if u.ErrorMessage != "" {
		u.drawErrorCard()
	}
}

// drawLoadProgress draws the load progress. It captures no input, so the camera can be moved during loading.
func (u *UI) drawLoadProgress(position imgui.Vec2) {
	drawList, fraction := imgui.BackgroundDrawList(), float32(u.LoadProgress)
	drawList.AddRectFilled(imgui.Vec2{}, imgui.NewVec2(u.Viewport.Max.X*max(fraction, 0.02), u.ToPixels(3)), widget.AccentColor.Pack())
	if u.Primary.Model == nil {
		position = u.Viewport.GetCenter()
	}
	suffix := widget.SelectIf(fraction > 0, fmt.Sprintf("  %.0f%%", 100*fraction), "…")
	if u.CanCancelLoad {
		suffix += "   " + u.appendKeyHint("Cancel", command.New(command.Cancel))
	}
	u.DrawBadge(position, imgui.NewVec2(0.5, 1), widget.TextColor, "Loading "+u.LoadingName+suffix)
}

// drawErrorCard draws ErrorMessage. If no model is shown, the card is centred in the viewport. Otherwise it is at the top and
// has a close button.
func (u *UI) drawErrorCard() {
	isViewportEmpty := u.Primary.Model == nil
	position, pivot := imgui.NewVec2(u.Viewport.GetCenter().X, u.ToPixels(widget.Margin)), imgui.NewVec2(0.5, 0)
	if isViewportEmpty {
		position, pivot = u.Viewport.GetCenter(), imgui.NewVec2(0.5, 0.5)
	}
	u.DrawCard("error", position, pivot, u.ToPixelVec2(480, 0), func() {
		title := widget.SelectIf(isViewportEmpty, "This file cannot be shown", "Error")
		if u.Playlist.hasEntryError() {
			title = "File " + u.Playlist.formatPosition() + " cannot be shown"
		}
		u.WithFont(u.Fonts.Medium, widget.FontSize, func() {
			u.DrawText(u.AllocateRow(widget.RowHeight), widget.AlignLeft, widget.ErrorColor, title)
		})
		if !isViewportEmpty && (u.DrawCloseButton() || !u.IsBrowserOpen && !u.Settings.KeyHelp && u.ConsumeEscape()) {
			u.emitCommand(command.Dismiss)
		}
		if u.DrawParagraph(widget.TextColor, u.ErrorMessage); u.Playlist.hasEntryError() {
			u.drawErrorNavigation()
			return
		} else if !isViewportEmpty {
			return
		}
		u.AllocateRow(2)
		if u.DrawButton("Open another…") {
			u.emitCommand(command.Open)
		}
		imgui.SameLineV(0, u.ToPixels(10))
		u.DrawText(u.AllocateRow(widget.RowHeight), widget.AlignLeft, widget.MutedColor, "or drop one on this window")
	})
}
