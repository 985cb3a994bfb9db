package ui

import (
	"path/filepath"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/ui/backend"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// Sizes in points.
const (
	minTileWidth    = 164
	tilePadding     = 6
	labelLineHeight = 18
)

// thumbnailBrowser is a grid with one tile per playlist file. While it is open, it covers the viewport.
type thumbnailBrowser struct {
	thumbnails modelThumbnails
	files      []string // nil while the browser is closed
	hasPrefix  bool     // some file needs a directory prefix to make its name unique, so every label has a second line

	currentIndex        int // Playlist.Index in the previous frame
	focusIndex          int
	shouldScrollToFocus bool // the grid must scroll to the focused tile
	isOpenPending       bool // the focused tile was activated by Enter or a click

	columnCount, pageRowCount int
}

// handleThumbnailKey reports whether the thumbnail browser consumed event.
func (u *UI) handleThumbnailKey(event input.Event) bool {
	browser := &u.thumbnailBrowser
	if browser.files == nil || event.Kind != input.KeyDown || event.Modifiers != 0 || u.hasDialog() || u.IsMenuOpen() || u.IO.WantTextInput() {
		return false
	}
	lastIndex, pageSize := len(browser.files)-1, browser.columnCount*browser.pageRowCount
	offset, isNavigationKey := map[input.Key]int{
		"Left": -1, "Right": 1, "PageUp": -pageSize, "PageDown": pageSize, "Home": -lastIndex, "End": lastIndex, "Enter": 0,
		"Up":   widget.SelectIf(browser.focusIndex >= browser.columnCount, -browser.columnCount, 0),
		"Down": widget.SelectIf(browser.focusIndex/browser.columnCount < lastIndex/browser.columnCount, browser.columnCount, 0),
	}[event.Key]
	if isNavigationKey {
		browser.focusIndex, browser.shouldScrollToFocus, browser.isOpenPending = min(max(browser.focusIndex+offset, 0), lastIndex), true, event.Key == "Enter"
		u.RequestLayout()
	}
	return isNavigationKey
}

// updateFromPlaylist resets the browser if it was opened or closed, or if playlist.Files has changed. It moves the
// focus to playlist.Index if that index has changed.
func (b *thumbnailBrowser) updateFromPlaylist(playlist *Playlist, isOpen bool) {
	files := widget.SelectIf(isOpen, playlist.Files, nil)
	if len(files) != len(b.files) || len(files) > 0 && &files[0] != &b.files[0] {
		b.thumbnails.releaseAllEntries()
		*b = thumbnailBrowser{thumbnails: b.thumbnails, files: files, currentIndex: -1, columnCount: 1}
		for _, prefix := range playlist.Prefixes {
			b.hasPrefix = b.hasPrefix || prefix != ""
		}
	}
	if b.currentIndex != playlist.Index {
		b.currentIndex, b.focusIndex, b.shouldScrollToFocus = playlist.Index, playlist.Index, true
	}
}

func (u *UI) drawThumbnailBrowser() {
	browser := &u.thumbnailBrowser
	u.DrawBar("thumbnails", u.Viewport, 0, func() {
		widget.DrawScrollArea("content", imgui.Vec2{}, imgui.ChildFlagsAlwaysUseWindowPadding, func() {
			u.DrawTitle(humanize.FormatNounCount(len(browser.files), "model"))
			hintArea := widget.GetItemRect()
			hintArea.Min.X, hintArea.Max.X = hintArea.Min.X+u.ToPixels(140), hintArea.Max.X-u.ToPixels(36)
			if u.ErrorMessage != "" && !u.Playlist.IsErrorShown {
				u.DrawText(hintArea, widget.AlignRight, widget.ErrorColor, u.ErrorMessage)
			} else if len(browser.files) > 0 {
				u.DrawText(hintArea, widget.AlignRight, widget.MutedColor, "Click a model, or use the arrow keys and Enter")
			}
			if u.DrawCloseButton() || !u.hasDialog() && u.ConsumeEscape() {
				u.setOption("thumbnails", "false")
			}
			if len(browser.files) == 0 {
				u.DrawText(u.AllocateRow(120), widget.AlignCenter, widget.MutedColor, "Open a directory to browse its models one at a time")
				return
			}
			widget.DrawScrollArea("grid", imgui.Vec2{}, 0, u.drawThumbnailGrid)
		})
	})
	if browser.isOpenPending {
		browser.isOpenPending = false
		u.setOption("thumbnails", "false")
		u.emitCommand(command.GoToFile, strconv.Itoa(browser.focusIndex+1))
	}
}

func (u *UI) drawThumbnailGrid() {
	browser := &u.thumbnailBrowser
	// Always subtract the scroll bar's width, so that the tile size is the same with and without a scroll bar.
	width := imgui.WindowWidth() - imgui.CurrentStyle().ScrollbarSize()
	browser.columnCount = max(int(width/u.ToPixels(minTileWidth)), 1)
	tileWidth := max(float32(int(width)/browser.columnCount), u.ToPixels(4*tilePadding))
	tileSize := imgui.NewVec2(tileWidth, tileWidth+u.ToPixels(widget.SelectIf[float32](browser.hasPrefix, 2, 1)*labelLineHeight+2))
	browser.pageRowCount = max(int(imgui.WindowHeight()/tileSize.Y), 1)
	if browser.shouldScrollToFocus {
		// A new window has no scroll range until its content has been measured, so repeat the scroll request until it takes effect.
		top := float32(browser.focusIndex/browser.columnCount) * tileSize.Y
		scrollY := min(max(imgui.ScrollY(), top+tileSize.Y-imgui.WindowHeight()), top)
		if browser.shouldScrollToFocus = scrollY != imgui.ScrollY() && u.IsLayoutPending(); scrollY != imgui.ScrollY() {
			imgui.SetScrollYFloat(scrollY)
		}
	}
	start := min(int(imgui.ScrollY()/tileSize.Y)*browser.columnCount, len(browser.files))
	end := min((int((imgui.ScrollY()+imgui.WindowHeight())/tileSize.Y)+1)*browser.columnCount, len(browser.files))
	u.requestThumbnails(browser.files, start, end)
	widget.DrawVirtualList((len(browser.files)+browser.columnCount-1)/browser.columnCount, tileSize.Y, func(row int) {
		for index := row * browser.columnCount; index < min((row+1)*browser.columnCount, len(browser.files)); index++ {
			if index > row*browser.columnCount {
				imgui.SameLineV(0, 0)
			}
			u.drawThumbnailTile(index, tileSize)
		}
	})
}

func (u *UI) drawThumbnailTile(index int, size imgui.Vec2) {
	browser, padding := &u.thumbnailBrowser, u.ToPixels(tilePadding)
	tile, isClicked := u.DrawButtonFrame(strconv.Itoa(index), size, widget.SelectIf(index == browser.focusIndex, widget.SelectionColor, widget.Transparent))
	if isClicked {
		browser.focusIndex, browser.isOpenPending = index, true
	}
	if index == browser.focusIndex {
		widget.FillBorderedRect(tile, widget.Transparent, widget.AccentColor, u.ToPixels(5))
	}
	imageArea := widget.NewRect(tile.Min.X+padding, tile.Min.Y+padding, tile.Max.X-padding, tile.Min.Y+size.X-padding)
	tooltip := browser.files[index]
	switch entry := browser.thumbnails.entries[index]; {
	case entry == nil || entry.image == nil:
		widget.FillRect(imageArea, widget.ControlColor, 0)
		u.DrawIcon(widget.MeshIcon, imageArea.GetCenter(), widget.DisabledColor)
	case entry.image.err != nil:
		widget.FillRect(imageArea, widget.InsetColor, 0)
		u.DrawText(imageArea, widget.AlignCenter, widget.ErrorColor, "Cannot be shown")
		tooltip = entry.image.err.Error()
	default:
		backend.DrawImage(backend.TextureKey{Kind: backend.ModelThumbnail, Index: int32(index)}, entry.image.fitToArea(imageArea))
	}
	u.ShowTooltip(tooltip)
	u.WithSmallFont(func() {
		line := widget.NewRect(imageArea.Min.X, imageArea.Max.Y+u.ToPixels(3), imageArea.Max.X, imageArea.Max.Y+u.ToPixels(3+labelLineHeight))
		u.DrawText(line, widget.AlignCenter, widget.SelectIf(index == browser.currentIndex, widget.AccentColor, widget.TextColor), u.truncateMiddle(filepath.Base(browser.files[index]), line.GetSize().X))
		line.Min.Y, line.Max.Y = line.Max.Y, line.Max.Y+u.ToPixels(labelLineHeight)
		u.DrawText(line, widget.AlignCenter, widget.MutedColor, u.Playlist.Prefixes[index])
	})
}

// truncateMiddle shortens name to maxWidth pixels with an ellipsis in the middle. It preserves the last suffixRuneCount
// runes, because similar file names usually differ at the end.
func (u *UI) truncateMiddle(name string, maxWidth float32) string {
	const suffixRuneCount = 9
	runes := []rune(name)
	if len(runes) <= suffixRuneCount || widget.MeasureText(u.Fonts.PrepareText(name)) <= maxWidth {
		return name
	}
	suffix := string(runes[len(runes)-suffixRuneCount:])
	prefix, _ := u.TruncateText(string(runes[:len(runes)-suffixRuneCount]), maxWidth-widget.MeasureText(u.Fonts.PrepareText(suffix))-1)
	return prefix + suffix
}
