package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/base/pathlabel"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// wideStatusBarWidth is the minimum window width, in points, at which the status bar shows its optional buttons, such as
// Section and Measure.
const wideStatusBarWidth = 900

// drawStatusBar draws text fields on the left and buttons on the right. Trailing fields that do not fit are omitted.
func (u *UI) drawStatusBar() {
	area := widget.NewRect(0, u.Viewport.Max.Y-u.ToPixels(widget.StatusBarHeight), u.Viewport.Max.X, u.Viewport.Max.Y)
	u.Viewport.Max.Y = area.Min.Y
	u.DrawBar("status", area, 0, func() {
		imgui.PushFont(u.Fonts.Regular, u.ToPixels(14))
		defer imgui.PopFont()
		widget.FillRect(widget.NewRect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+u.ToPixels(1)), widget.SeparatorColor, 0)
		remainingArea := u.InsetX(area, widget.Margin)
		remainingArea.Max.X += u.ToPixels(8)
		u.drawPlaylistControls(&remainingArea)
		u.drawStatusButtons(&remainingArea)
		if u.Primary.Model != nil {
			u.drawStatusFields(remainingArea)
		}
	})
}

// drawStatusButtons lays out buttons from right to left, and removes their width from remainingArea.
func (u *UI) drawStatusButtons(remainingArea *widget.Rect) {
	drawButton := func(label string, textColor widget.Color, isSelected bool) bool {
		size := imgui.NewVec2(widget.RoundToPixel(widget.MeasureText(label))+u.ToPixels(16), u.ToPixels(widget.StatusBarHeight-6))
		if remainingArea.GetSize().X < size.X {
			return false
		}
		remainingArea.Max.X -= size.X + u.ToPixels(2)
		imgui.SetCursorScreenPos(imgui.NewVec2(remainingArea.Max.X, remainingArea.Min.Y+u.ToPixels(4)))
		area, isClicked := u.DrawButtonFrame(label, size, widget.SelectIf(isSelected, widget.SelectionColor, widget.Transparent))
		u.DrawText(area, widget.AlignCenter, widget.SelectIf(isSelected, widget.TextColor, textColor), label)
		return isClicked
	}
	drawToggle := func(label, option, help string, isSelected bool) {
		previousMaxX := remainingArea.Max.X
		if drawButton(label, widget.SelectIf(option == "panels", widget.TextColor, widget.MutedColor), isSelected) {
			u.emitCommand(command.Toggle, option)
		}
		if isDrawn := remainingArea.Max.X != previousMaxX; isDrawn && imgui.IsItemHovered() {
			u.ShowTooltip(u.appendKeyHint(help, command.New(command.Toggle, option)))
		}
	}
	settings := u.Settings
	drawToggle("Inspector", "panels", "Scene, textures, views, lighting and the report", settings.Panels)
	drawToggle("Keys", "key-help", "List the keyboard shortcuts and gestures", settings.KeyHelp)
	if u.FrameSize.X >= int(u.ToPixels(wideStatusBarWidth)) {
		drawToggle("Section", "section", "Cut the model with a plane", settings.Render.Section)
		drawToggle("Measure", "measure", "Measure distances, angles, edges, faces and holes", settings.Measure)
	}
	if drawButton("Export", widget.MutedColor, false) {
		u.emitCommand(command.Export)
	}
	u.drawOpenMenu(drawButton("Open", widget.MutedColor, false))
	summary := u.Primary.Summary
	hasDiagnostics := summary != nil && len(summary.Diagnostics) > 0
	if hasDiagnostics && drawButton(humanize.FormatNounCount(len(summary.Diagnostics), "warning"), widget.WarningColor, false) {
		u.setOption("inspector-page", string(config.ReportPage))
		u.setOption("panels", "true")
	}
}

// drawOpenMenu draws a menu with one item that opens the file dialog and one item per recent file. If there are no recent
// files, a click opens the dialog directly.
func (u *UI) drawOpenMenu(isClicked bool) {
	if isClicked && len(u.RecentFiles) == 0 {
		u.emitCommand(command.Open)
		return
	}
	anchor := widget.NewSizedRect(imgui.ItemRectMin(), u.ToPixelVec2(260, widget.RowHeight))
	clickedIndex := u.DrawMenu("recent", isClicked, anchor, 1+len(u.RecentFiles), -1, func(i int) string {
		if i == 0 {
			return u.appendKeyHint("Choose a file…", command.New(command.Open))
		}
		return pathlabel.ListLabels(u.RecentFiles)[i-1]
	})
	if clickedIndex == 0 {
		u.emitCommand(command.Open)
	} else if clickedIndex > 0 {
		u.emitCommand(command.Open, u.RecentFiles[clickedIndex-1])
	}
}

func (u *UI) drawStatusFields(remainingArea widget.Rect) {
	document := &u.Primary
	if len(document.Clips) > 0 && !u.Settings.Panels {
		imgui.SetCursorScreenPos(imgui.NewVec2(remainingArea.Min.X-u.ToPixels(8), remainingArea.Min.Y+u.ToPixels(3)))
		u.drawPlayButton()
		remainingArea.Min.X += u.ToPixels(widget.RowHeight - 4)
	}
	nameArea := remainingArea
	nameArea.Max.X = min(nameArea.Max.X, nameArea.Min.X+u.ToPixels(260))
	remainingArea.Min.X += u.DrawText(nameArea, widget.AlignLeft, widget.TextColor, document.formatName())
	fields := []string{formatElementCount(u.stats.counts), u.formatDimensions(document.Bounds)}
	if document.Selection != scene.None {
		fields = []string{fields[0], u.formatSelectionName(), u.formatDimensions(u.stats.selectionBounds)}
	}
	if u.Settings.Render.Grid && u.GridSpacing > 0 {
		fields = append(fields, "grid "+u.getFormatter().FormatLength(u.GridSpacing))
	}
	if u.FrameTime > 0 {
		fields = append(fields, fmt.Sprintf("frame %.*f ms", widget.SelectIf(u.FrameTime < 10*time.Millisecond, 1, 0), u.FrameTime.Seconds()*1000))
	}
	for i, field := range fields {
		describesSelection := document.Selection != scene.None && (i == 1 || i == 2)
		remainingArea.Min.X += u.ToPixels(widget.SelectIf[float32](describesSelection && i == 2, 8, 20))
		area := widget.NewSizedRect(remainingArea.Min, u.ToPixelVec2(260, widget.StatusBarHeight))
		if _, width := u.TruncateText(field, area.GetSize().X); width > remainingArea.GetSize().X {
			return
		}
		remainingArea.Min.X += u.DrawText(area, widget.AlignLeft, widget.SelectIf(describesSelection, widget.AccentColor, widget.MutedColor), field)
	}
}

// listBoundChords returns the sorted chords that are bound to c.
func (u *UI) listBoundChords(c command.Command) (chords []string) {
	line := c.String()
	for chord, boundLine := range u.Settings.KeyBindings {
		if boundLine == line {
			chords = append(chords, chord.String())
		}
	}
	slices.Sort(chords)
	return chords
}

func (u *UI) appendKeyHint(text string, c command.Command) string {
	if keys := u.listBoundChords(c); len(keys) > 0 {
		return text + " (" + keys[0] + ")"
	}
	return text
}
