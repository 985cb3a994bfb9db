package ui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

func newToggleThumbnailsCommand() command.Command { return command.New(command.Toggle, "thumbnails") }

func (p *Playlist) formatPosition() string { return fmt.Sprint(p.Index+1, " of ", len(p.Files)) }

// drawPlaylistControls draws the playlist buttons at the left of the status bar, and removes their width from remainingArea.
// The button positions do not depend on the current file, so the user can click repeatedly without moving the cursor.
func (u *UI) drawPlaylistControls(remainingArea *widget.Rect) {
	playlist := &u.Playlist
	if len(playlist.Files) < 2 {
		return
	}
	remainingArea.Min.X -= u.ToPixels(8)
	drawButton := func(id string, width float32, isSelected bool, help string, c command.Command) widget.Rect {
		imgui.SetCursorScreenPos(imgui.NewVec2(remainingArea.Min.X, remainingArea.Min.Y+u.ToPixels(4)))
		size := imgui.NewVec2(widget.RoundToPixel(width), u.ToPixels(widget.StatusBarHeight-6))
		area, isClicked := u.DrawButtonFrame(id, size, widget.SelectIf(isSelected, widget.SelectionColor, widget.Transparent))
		if remainingArea.Min.X += size.X; isClicked {
			u.emitCommand(c.Name, c.Args...)
		}
		if imgui.IsItemHovered() {
			u.ShowTooltip(u.appendKeyHint(help, c))
		}
		return area
	}
	const browseLabel, browseHelp = "Browse", "Show thumbnails of all the files"
	if u.FrameSize.X >= int(u.ToPixels(wideStatusBarWidth)) {
		area := drawButton("browse", widget.MeasureText(browseLabel)+u.ToPixels(16), u.Settings.ThumbnailBrowser, browseHelp, newToggleThumbnailsCommand())
		u.DrawText(area, widget.AlignCenter, widget.TextColor, browseLabel)
	}
	area := drawButton("previous", u.ToPixels(widget.RowHeight), false, "Previous file", command.New(command.PreviousFile))
	u.DrawIcon(widget.ChevronLeftIcon, area.GetCenter(), widget.TextColor)
	digitCount := len(strconv.Itoa(len(playlist.Files)))
	// Reserve the width of the longest counter text, in which both numbers have digitCount digits.
	counterWidth := widget.MeasureText(strings.Repeat("00", digitCount)+" of ") + u.ToPixels(8)
	area = drawButton("counter", counterWidth, false, browseHelp, newToggleThumbnailsCommand())
	u.DrawText(area, widget.AlignCenter, widget.SelectIf(playlist.HasFailed, widget.ErrorColor, widget.MutedColor), playlist.formatPosition())
	area = drawButton("next", u.ToPixels(widget.RowHeight), false, "Next file", command.New(command.NextFile))
	u.DrawIcon(widget.ChevronRightIcon, area.GetCenter(), widget.TextColor)
	remainingArea.Min.X += u.ToPixels(widget.Margin)
}

// hasEntryError reports whether State.ErrorMessage is the current file's load error and the playlist has several files.
func (p *Playlist) hasEntryError() bool { return p.IsErrorShown && len(p.Files) > 1 }

func (p *Playlist) formatFollowingFileCount() string {
	if followingCount := len(p.Files) - 1 - p.Index; followingCount > 0 {
		return humanize.FormatNounCount(followingCount, "more file") + widget.SelectIf(followingCount == 1, " follows", " follow")
	}
	return "This is the last file"
}

// drawErrorNavigation draws the "Next file" and "Browse" buttons in the card that shows the current file's load error.
func (u *UI) drawErrorNavigation() {
	u.AllocateRow(2)
	if u.DrawButton(u.appendKeyHint("Next file", command.New(command.NextFile))) {
		u.emitCommand(command.NextFile)
	}
	imgui.SameLine()
	if u.DrawButton("Browse") {
		u.setOption("thumbnails", "true")
	}
	imgui.SameLineV(0, u.ToPixels(10))
	u.DrawText(u.AllocateRow(widget.RowHeight), widget.AlignLeft, widget.MutedColor, u.Playlist.formatFollowingFileCount())
}
