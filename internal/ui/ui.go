// Package ui contains the panels that are drawn over the rendered frame. They read a State and emit commands; they never modify
// the application's state. The package can be built only for platforms for which cimgui-go provides a static library.
package ui

import (
	"image"
	"sync"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/ui/backend"
	"orbitviewer/internal/ui/widget"
)

// UI is the root of the panels. Only one may exist at a time, and only one thread may use it.
type UI struct {
	widget.Toolkit

	// The State passed to the last Build call, and the commands emitted during that call.
	*State
	commands []command.Command

	stats           poseStats
	modelCache      modelCache
	inspector       inspector
	optionControls  optionControls
	tree            sceneTree
	usageTable      usageTable
	imageThumbnails thumbnailCache
	preview         imagePreview
	decodeMutex     sync.Mutex // serialises the tasks of startDecodeTask
	fileBrowser     fileBrowser
	exportForm      exportForm
	viewRegion      widget.Rect // the rectangle of the 3D view, or one half of it in a side-by-side comparison
	sectionDrag     sectionDrag
	savedViews      savedViewsPanel

	thumbnailBrowser thumbnailBrowser
}

// New creates the ImGui context. If host is nil, tasks run synchronously, and neither messages nor tooltips are drawn. The file
// browser lists the files whose extension is in openableExtensions; its elements are in lower case and have no dot.
func New(host backend.Host, openableExtensions []string) *UI {
	return &UI{
		Toolkit:        widget.Toolkit{Context: backend.NewContext(host)},
		optionControls: optionControls{config.ListOptions(), map[string]bool{}},
		fileBrowser:    fileBrowser{extensions: openableExtensions},
	}
}

// Build lays out one frame and returns the commands that the user issued in it. If needsRebuild is true, the caller
// must execute the commands and call Build again before CommitFrame.
func (u *UI) Build(state *State) (commands []command.Command, needsRebuild bool) {
	u.State, u.commands = state, u.commands[:0]
	displaySize := imgui.NewVec2(float32(state.FrameSize.X), float32(state.FrameSize.Y))
	needsRebuild = u.BuildWidgets(displaySize, float32(state.ContentScale*state.Settings.InterfaceScale), u.drawPanels)
	return u.commands, needsRebuild || len(u.commands) > 0
}

// drawPanels draws all panels. Docked panels are drawn first, because each of them shrinks Viewport.
func (u *UI) drawPanels() {
	u.tree.releaseClosedModel(u.Primary.Model)
	u.modelCache.setModel(u.Primary.Model)
	u.imageThumbnails.updateFromModel(u.Primary.Model)
	u.preview.updateFromModel(u.Primary.Model)
	u.stats.updateFromDocument(&u.Primary, u.IsPlaying || imgui.IsAnyItemActive())
	if u.ShowsStatusBar {
		u.drawStatusBar()
	}
	u.applyFocusRequest()
	u.tree.isSearchActive = false
	if u.thumbnailBrowser.updateFromPlaylist(&u.Playlist, u.Settings.ThumbnailBrowser); u.Settings.ThumbnailBrowser {
		u.drawThumbnailBrowser()
	} else {
		u.drawModelPanels()
	}
	u.drawKeyHelp()
	u.drawFileBrowser()
	u.drawExportPanel()
}

func (u *UI) drawModelPanels() {
	withScope := widget.SelectIf(u.Export.isVisible(), u.WithoutFocusScope, u.WithFocusScope) // while the export panel is visible, only its widgets are focusable
	withScope(func() {
		if u.Settings.Panels {
			u.drawInspector()
			u.drawTimeline()
		}
		if u.preview.isOpen = u.preview.isOpen && u.Settings.Panels; u.preview.isOpen && !u.hasDialog() {
			u.drawPreview()
		}
	})
	if !u.preview.isOpen {
		u.preview.releaseImage()
		u.drawViewportOverlays()
	}
	u.drawContextMenu()
	u.drawMessages()
}

// hasDialog reports whether a centred dialog is open. The texture preview is hidden while a dialog is open, because the preview
// could cover the dialog.
func (u *UI) hasDialog() bool { return u.IsBrowserOpen || u.Settings.KeyHelp || u.Export.isVisible() }

// Draw blends the panels, as of the last CommitFrame call, over target. origin is the position of target's top left pixel in the
// full frame.
func (u *UI) Draw(device *gpu.Device, target *gpu.RenderTarget, origin image.Point) error {
	u.imageThumbnails.uploadChanges(device)
	u.preview.uploadChanges(device)
	u.thumbnailBrowser.thumbnails.uploadChanges(device)
	resources := backend.Resources{
		GetThumbnail:      func(imageIndex int) gpu.Texture { return u.imageThumbnails.images[imageIndex].texture },
		GetModelThumbnail: u.thumbnailBrowser.thumbnails.getTexture,
		PreviewSampler:    u.preview.getSampler(),
		UVLines:           u.preview.uvOverlay.drawCall,
	}
	if u.preview.image != nil {
		resources.Preview = u.preview.image.texture
	}
	return u.Painter.Draw(device, target, origin, resources)
}

// NeedsBuildBefore reports whether Build must process earlier input before event can be routed. For example, if a click on a
// text field and a key press arrive within one frame, the field receives the key only if Build has processed the click.
func (u *UI) NeedsBuildBefore(event input.Event) bool {
	return u.State == nil || u.IsLayoutPending() && event.Kind != input.Move
}

// HandleEvent reports whether the panels consumed event. It must be called before any other input handler.
func (u *UI) HandleEvent(event input.Event) (isConsumed bool) {
	state := backend.InputState{
		PixelRatio:          u.PixelRatio,
		IsModal:             u.IsBrowserOpen || u.Export.isVisible(),
		HasDismissiblePanel: u.Settings.KeyHelp || u.Settings.ThumbnailBrowser || u.preview.isOpen || u.ErrorMessage != "" && u.Primary.Model != nil,
	}
	if u.handleThumbnailKey(event) {
		return true
	}
	return event.Kind == input.KeyDown && u.dispatchKey(event.GetChord(), state.IsModal || u.Settings.ThumbnailBrowser, state.HasDismissiblePanel) || u.ForwardEvent(event, state)
}

// GetCursor returns the cursor shape for the hovered widget or, over the viewport, for the active tool.
func (u *UI) GetCursor() input.CursorShape { return u.ChooseCursor(u.ToolCursor) }

// IsWidgetActive reports whether a widget is pressed, dragged or being edited.
func (u *UI) IsWidgetActive() bool { return imgui.IsAnyItemActive() }

func (u *UI) emitCommand(name command.Name, args ...string) {
	u.commands = append(u.commands, command.New(name, args...))
}

func (u *UI) setOption(name, value string) { u.emitCommand(command.Set, name, value) }
