package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/base/dirlist"
	"orbitviewer/internal/base/pathlabel"
	"orbitviewer/internal/ui/widget"
)

// fileBrowser is the state of the built-in file dialog, which is used if the system has no native one.
type fileBrowser struct {
	extensions []string // extensions of the listed files, in lower case and without the dot

	isOpen           bool
	pathText         string
	listing          directoryListing
	listTask         task[[]dirlist.Entry]
	highlightedIndex int  // index in listing.entries of the entry that Enter opens; -1 if Enter applies to the path field
	shouldScroll     bool // scroll to highlightedIndex in the next frame
	shouldFocusPath  bool // focus the path field in the next frame
}

type directoryListing struct {
	directory string
	entries   []dirlist.Entry
	err       error
}

// listOpenableEntries returns the subdirectories of directory, followed by the files whose extension is in extensions.
func listOpenableEntries(directory string, extensions []string) ([]dirlist.Entry, error) {
	entries, err := dirlist.Read(directory, func(name string) bool {
		return slices.Contains(extensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	})
	slices.SortStableFunc(entries, func(a, b dirlist.Entry) int {
		return widget.SelectIf(b.IsDirectory, 1, 0) - widget.SelectIf(a.IsDirectory, 1, 0)
	})
	return entries, err
}

func (u *UI) openDirectory(directory string) {
	if absolutePath, err := filepath.Abs(directory); err == nil {
		directory = absolutePath
	}
	browser := &u.fileBrowser
	browser.pathText, browser.listing, browser.shouldFocusPath = directory, directoryListing{directory: directory}, true
	browser.highlightedIndex = -1
	extensions := browser.extensions
	browser.listTask = startTask(u, func() ([]dirlist.Entry, error) { return listOpenableEntries(directory, extensions) })
}

// activatePath navigates to path if it is a directory, and otherwise emits the command that opens it.
func (u *UI) activatePath(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		u.openDirectory(path)
		return
	}
	u.emitOpenCommand(path)
}

func (u *UI) emitOpenCommand(path string) {
	u.emitCommand(command.CloseBrowser)
	u.emitCommand(widget.SelectIf(u.IsBrowserForComparison, command.Compare, command.Open), path)
}

func (u *UI) drawFileBrowser() {
	browser := &u.fileBrowser
	if u.IsBrowserOpen && !browser.isOpen {
		directory := "."
		if document := &u.Primary; document.Model != nil && !document.IsSample {
			directory = filepath.Dir(document.Model.Path)
		}
		u.openDirectory(directory)
	}
	if browser.isOpen = u.IsBrowserOpen; !browser.isOpen {
		return
	}
	if result, isDone := browser.listTask.pollResult(); isDone {
		browser.listing.entries, browser.listing.err = result.value, result.err
	}
	u.handleBrowserKey()
	u.DrawDialog("browser", u.ToPixelVec2(760, 500), func() {
		u.DrawTitle(widget.SelectIf(u.IsBrowserForComparison, "Compare with", "Open a model or a panorama"))
		if u.DrawCloseButton() || u.ConsumeEscape() {
			u.emitCommand(command.CloseBrowser)
		}
		u.AllocateRow(1)
		widget.DrawScrollArea("sidebar", imgui.NewVec2(widget.RoundToPixel(imgui.ContentRegionAvail().X*0.28), 0), 0, u.drawBrowserSidebar)
		imgui.SameLineV(0, u.ToPixels(widget.Margin))
		widget.DrawScrollArea("directory", imgui.Vec2{}, 0, u.drawBrowserDirectory)
	})
}

// handleBrowserKey handles the queued key press. Up, Down, PageUp and PageDown move the highlight. Enter opens the
// highlighted entry. Right opens the highlighted entry only if it is a directory. Left opens the parent directory.
func (u *UI) handleBrowserKey() {
	const pageRowCount = 10
	browser := &u.fileBrowser
	listing, index := browser.listing, browser.highlightedIndex
	hasEntry := index >= 0 && index < len(listing.entries)
	if step := u.ConsumeStep("Up", "Down") + pageRowCount*u.ConsumeStep("PageUp", "PageDown"); step != 0 {
		browser.highlightedIndex, browser.shouldScroll = max(min(index+step, len(listing.entries)-1), 0), true
	} else if u.ConsumeKey("Left") {
		u.openDirectory(filepath.Dir(listing.directory))
		browser.highlightedIndex = 0
	} else if hasEntry && (u.ConsumeKey("Enter") || listing.entries[index].IsDirectory && u.ConsumeKey("Right")) {
		u.activatePath(filepath.Join(listing.directory, listing.entries[index].Name))
		browser.highlightedIndex = 0
	}
}

func (u *UI) drawBrowserDirectory() {
	u.drawPathRow()
	listing := &u.fileBrowser.listing
	// ImGui stores the scroll offset per window name, so including the path gives each directory its own offset.
	windowName := "in " + strings.ReplaceAll(listing.directory, "#", "")
	imgui.PushStyleColorU32(imgui.ColChildBg, widget.InsetColor.Pack())
	widget.DrawScrollArea(windowName, imgui.NewVec2(0, -u.ToPixels(widget.RowHeight+5)), 0, u.drawDirectoryEntries)
	imgui.PopStyleColor()
	hasFiles := slices.ContainsFunc(listing.entries, func(entry dirlist.Entry) bool { return !entry.IsDirectory })
	widget.DisableIf(u.IsBrowserForComparison || !hasFiles, func() {
		if u.DrawButton("Open all in this folder") {
			u.emitOpenCommand(listing.directory)
		}
	})
}

func (u *UI) drawBrowserSidebar() {
	drawLocation := func(name, path string) {
		imgui.PushIDInt(int32(imgui.CursorPosY()))
		if u.DrawListItem(name, false) {
			u.activatePath(path)
		}
		u.ShowTooltip(path)
		imgui.PopID()
	}
	imgui.PushStyleVarY(imgui.StyleVarItemSpacing, u.ToPixels(1))
	defer imgui.PopStyleVar()
	u.DrawHeading("Places")
	if home, err := os.UserHomeDir(); err == nil {
		drawLocation("Home", home)
	}
	drawLocation("Working folder", ".")
	if len(u.RecentFiles) > 0 {
		u.DrawHeading("Recent")
	}
	for i, label := range pathlabel.ListLabels(u.RecentFiles) {
		drawLocation(label, u.RecentFiles[i])
	}
}

func (u *UI) drawPathRow() {
	browser := &u.fileBrowser
	if u.DrawButton("Up") {
		u.openDirectory(filepath.Dir(browser.listing.directory))
	}
	imgui.SameLine()
	if browser.shouldFocusPath {
		imgui.SetKeyboardFocusHere()
		browser.shouldFocusPath = false
		u.RequestLayout()
	}
	imgui.SetNextItemWidth(-1)
	// An active ImGui text field ignores external changes to its text, so the field has a different ID for each directory.
	imgui.PushIDStr(strings.ReplaceAll(browser.listing.directory, "#", ""))
	defer imgui.PopID()
	const flags = imgui.InputTextFlagsEnterReturnsTrue | imgui.InputTextFlagsAutoSelectAll
	if u.DrawTextInput("path", "A file or a folder", &browser.pathText, flags) {
		path := browser.pathText
		u.activatePath(widget.SelectIf(filepath.IsAbs(path), path, filepath.Join(browser.listing.directory, path)))
	}
	if imgui.IsItemEdited() || imgui.IsItemClicked() {
		browser.highlightedIndex = -1
	}
}

func (u *UI) drawDirectoryEntries() {
	browser := &u.fileBrowser
	listing := browser.listing
	if len(listing.entries) == 0 && browser.listTask == nil {
		if listing.err != nil {
			u.DrawText(u.AllocateRow(60), widget.AlignCenter, widget.ErrorColor, listing.err.Error())
		} else {
			u.DrawText(u.AllocateRow(60), widget.AlignCenter, widget.DisabledColor, "No models or folders here")
		}
	}
	if browser.shouldScroll {
		browser.shouldScroll = false
		u.ScrollToRow(browser.highlightedIndex, u.ToPixels(widget.RowHeight))
	}
	widget.DrawVirtualList(len(listing.entries), u.ToPixels(widget.RowHeight), func(i int) {
		entry := listing.entries[i]
		area, isClicked := u.DrawButtonFrame("entry", u.ToPixelVec2(0, widget.RowHeight), widget.SelectIf(i == browser.highlightedIndex, widget.SelectionColor, widget.Transparent))
		iconCenter := imgui.NewVec2(area.Min.X+u.ToPixels(16), area.GetCenter().Y)
		area.Min.X, area.Max.X = area.Min.X+u.ToPixels(32), area.Max.X-u.ToPixels(8)
		if entry.IsDirectory {
			u.DrawIcon(widget.DirectoryIcon, iconCenter, widget.MutedColor)
		} else {
			u.DrawIcon(widget.MeshIcon, iconCenter, widget.AccentColor)
			area.Max.X -= u.DrawText(area, widget.AlignRight, widget.DisabledColor, bytesize.Format(entry.ByteCount)) + u.ToPixels(8)
		}
		u.DrawText(area, widget.AlignLeft, widget.TextColor, entry.Name)
		// Ignore the second click of a double click. The first click may have opened a directory, and the second would activate
		// one of its entries.
		if isClicked && u.IO.MouseClickedLastCount()[0] < 2 {
			u.activatePath(filepath.Join(listing.directory, entry.Name))
		}
	})
}
