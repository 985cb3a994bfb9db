//go:build darwin || (amd64 && (linux || windows))

package app

import (
	"image"
	"path/filepath"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui"
)

// panels builds the state that the UI displays, and executes the commands that the UI emits.
type panels struct {
	panelState
	ui                 *ui.UI // nil until createUI
	state              ui.State
	settings           config.Settings // a copy of the workspace's settings; Render has the effective values that the frame uses
	pendingCommands    []command.Command
	isExecuting        bool
	hidesStatusBar     bool       // hides the status bar while the inspector (the side panel) is closed
	changedLayoutCount int        // the number of consecutive layout passes that changed the UI without an input event
	axisViewsUp        mgl64.Vec3 // the up axis for which state.AxisViews was computed
}

// uiHost exposes the host's clipboard to the UI backend.
type uiHost struct{ host }

func (h uiHost) GetClipboard() string     { return h.getClipboard() }
func (h uiHost) SetClipboard(text string) { h.setClipboard(text) }

func (p *panels) createUI() {
	if settings := p.app.workspace.GetSettings(); p.app.host.IsRealTime() {
		p.ui, p.hidesStatusBar = ui.New(uiHost{p.app.host}, listOpenableExtensions()), settings.IsExplicit("panels") && !settings.Panels
	} else {
		p.ui, p.hidesStatusBar = ui.New(nil, listOpenableExtensions()), true
	}
}

// getRightInset returns the width in window pixels by which the inspector shrinks the 3D view. The result is at most 7/8 of the
// window's width, so in a very narrow window the inspector overlaps the view.
func (p *panels) getRightInset() int {
	settings := p.app.workspace.GetSettings()
	if p.ui == nil || !settings.Panels {
		return 0
	}
	framebufferScale, contentScale := p.app.host.getScales()
	pixelsPerPoint := settings.InterfaceScale * contentScale / framebufferScale
	return min(int(ui.GetInspectorWidth(settings, float64(settings.Width)/pixelsPerPoint)*pixelsPerPoint), settings.Width*7/8)
}

// getBottomInset returns the height in window pixels of the status bar and the animation timeline in the last layout.
func (p *panels) getBottomInset() int {
	if p.ui == nil || p.state.FrameSize.Y == 0 {
		return 0
	}
	return (p.state.FrameSize.Y - int(p.ui.Viewport.Max.Y)) * p.app.getWindowSize().Y / p.state.FrameSize.Y
}

// getFreeArea returns the part of the view rectangle that the docked panels do not cover, and the rectangles of all panels.
func (p *panels) getFreeArea(view image.Rectangle) (bounds image.Rectangle, obstacles []image.Rectangle) {
	if p.ui == nil {
		return view, nil
	}
	return view.Intersect(p.ui.Viewport.ToImageRect()), p.ui.ListWindowRects()
}

// isDragging reports whether a slider or handle is being dragged, or another widget is active.
func (p *panels) isDragging() bool { return p.ui != nil && p.ui.IsWidgetActive() }

func (p *panels) isLoadingThumbnails() bool { return p.ui != nil && p.ui.IsLoadingThumbnails() }

// handleEvent reports whether the UI consumed event.
func (p *panels) handleEvent(event input.Event) bool {
	if p.ui == nil {
		return false
	}
	if p.changedLayoutCount = 0; p.ui.NeedsBuildBefore(event) {
		p.buildLayoutAndExecuteCommands()
	}
	return p.ui.HandleEvent(event)
}

// updateLayout runs one layout pass of the UI, and reports whether another pass is required.
func (p *panels) updateLayout() (needsUpdate bool) {
	if p.ui == nil || p.isExecuting {
		return false
	}
	needsUpdate = p.buildLayoutAndExecuteCommands()
	p.app.workspace.FitCamera() // showing the timeline changes the bottom inset, which affects the framing
	hasChanged := p.finishLayout()
	// An auto-sized ImGui window gets its final size one pass late, so a changed layout requires another pass.
	// maxChangedLayoutCount prevents an oscillating layout from causing endless redraws.
	const maxChangedLayoutCount = 4
	if p.changedLayoutCount++; !hasChanged {
		p.changedLayoutCount = 0
	}
	return needsUpdate || hasChanged && p.changedLayoutCount <= maxChangedLayoutCount
}

// buildLayoutAndExecuteCommands repeats the layout until all input is processed and the emitted commands have run. It reports
// whether any command ran or maxBuildCount was reached.
func (p *panels) buildLayoutAndExecuteCommands() (needsUpdate bool) {
	const maxBuildCount = 64
	needsRebuild := true
	for i := 0; needsRebuild && i < maxBuildCount; i++ {
		needsRebuild = p.buildLayout(p.app.workspace.GetCamera()) || len(p.pendingCommands) > 0
		p.isExecuting = true
		for _, c := range p.pendingCommands {
			p.app.workspace.Messages.ReportError(p.app.commands.Execute(c))
			needsUpdate = true
		}
		p.isExecuting, p.pendingCommands = false, p.pendingCommands[:0]
	}
	return needsUpdate || needsRebuild
}

// buildLayout builds the UI for viewCamera, and appends the commands that it emits to pendingCommands.
func (p *panels) buildLayout(viewCamera camera.Camera) (needsRebuild bool) {
	p.updateState(viewCamera)
	p.state.ShouldFocusPage, p.state.ShouldFocusSearch = p.shouldFocusPage, p.shouldFocusSearch
	p.shouldFocusPage, p.shouldFocusSearch = false, false
	commands, needsRebuild := p.ui.Build(&p.state)
	p.pendingCommands = append(p.pendingCommands, commands...)
	return needsRebuild
}

func (p *panels) finishLayout() (hasChanged bool) {
	hasChanged = p.ui.CommitFrame()
	p.needsRedraw = p.needsRedraw || hasChanged
	p.app.host.setCursor(p.ui.GetCursor())
	return hasChanged
}

// drawUI draws the UI over the contents of target, without executing commands. target holds a frame that was rendered from
// viewCamera, or one tile of it. origin is the position of target's top left corner in that frame.
func (p *panels) drawUI(target *gpu.RenderTarget, origin image.Point, viewCamera camera.Camera) {
	if p.ui == nil {
		return
	}
	// The layout is rebuilt if the camera or the measured frame time has changed, so that the axis gizmo, the other markers and
	// the displayed frame time match this frame.
	if p.state.Camera != viewCamera || p.state.FrameTime != p.app.host.getFrameStats().frameTime {
		if p.buildLayout(viewCamera) {
			p.app.host.Wake()
		}
		p.finishLayout()
	}
	p.app.workspace.Messages.ReportError(p.ui.Draw(p.app.graphics.device, target, origin))
}

func (p *panels) updateState(viewCamera camera.Camera) {
	a, w, params := p.app, p.app.workspace, p.app.buildFrameParams()
	if params.Up != p.axisViewsUp {
		p.axisViewsUp, p.state.AxisViews = params.Up, computeAxisViews(params.Up)
	}
	p.settings = *w.GetSettings()
	p.settings.Render = params.Settings
	p.state = ui.State{
		Settings: &p.settings, FrameSize: params.Size, ViewWidth: params.Size.X - params.RightInset,
		PixelRatio:     float64(params.Size.Y) / viewCamera.Height,
		ShowsStatusBar: !p.hidesStatusBar || p.settings.Panels, ShowsToolOverlays: a.host.IsRealTime() || p.settings.Panels,
		Camera: viewCamera, AxisViews: p.state.AxisViews, Bounds: params.Bounds, GridSpacing: pass.ComputeGridSpacing(params.Bounds),
		FrameTime: a.host.getFrameStats().frameTime,
		Primary:   buildDocumentState(w.GetPrimary()), Secondary: buildDocumentState(w.GetSecondary()),
		ToolCursor:     a.tools.GetCursor(),
		MeasureResults: a.measure.ListResults(), PendingFeatureCount: a.measure.CountPendingFeatures(),
		IsPlaying: w.IsPlaying(), PlaybackTime: w.GetPlaybackTime(),
		Notice: w.Messages.Notice, NoticeTime: w.Messages.NoticeTime, RecentFiles: w.ListRecentFiles(),
		IsBrowserOpen: a.chooser.isBrowserOpen, IsBrowserForComparison: a.chooser.isForComparison,
	}
	p.state.Analysis, p.state.ColorScale, p.state.HasFieldValues = w.GetAnalysisProgress(), params.ColorScale, w.GetFieldStatistics()[0] != nil
	if p.settings.Panels {
		p.state.Frames = w.GetFrameGrid()
		p.state.Section, p.state.SavedViewNames = a.section.UpdateResult(), w.ListSavedViewNames()
	}
	p.state.Export = ui.ExportState{
		IsPanelOpen: a.exports.isPanelOpen, IsRunning: a.exports.isActive(), ShowsProgress: a.exports.shouldShowProgress(),
		DefaultStem: a.exports.defaultStem, Progress: a.exports.getProgress(), Err: a.exports.panelError,
	}
	p.state.Playlist.FileList = w.GetNavigableFiles()
	p.state.Playlist.HasFailed, p.state.Playlist.IsErrorShown = w.GetCurrentFileStatus()
	_, p.state.ContentScale = a.host.getScales()
	p.state.Pivot, p.state.PivotOpacity = w.GetController().GetPivotMarker()
	if d := w.FindLoadingDocument(loader.TexturesLoaded); d != nil {
		p.state.LoadingName, p.state.LoadProgress = "the sample", d.GetProgress()
		p.state.CanCancelLoad = d.IsPending()
		if d.Input.Path != workspace.SamplePath {
			p.state.LoadingName = d.NamePrefix + filepath.Base(d.Input.Path)
		}
	}
	if w.Messages.Err != nil {
		p.state.ErrorMessage = w.Messages.Err.Error()
	}
}

// computeAxisViews returns the name of each of the six axis-aligned views, and the direction from its target to its camera.
func computeAxisViews(upAxis mgl64.Vec3) (views [6]ui.AxisView) {
	temporaryCamera := camera.Camera{Width: 1, Height: 1}
	controller := controls.New(&temporaryCamera, nil)
	controller.SetModel(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 1, 1}, upAxis)
	for side, name := range command.ListSideNames() {
		controller.LookFromSide(controls.Side(side))
		controller.FinishMotion()
		controller.Update(0)
		_, _, back := temporaryCamera.GetBasis()
		views[side] = ui.AxisView{Name: name, Direction: back}
	}
	return views
}

func buildDocumentState(d *workspace.Document) ui.Document {
	if d == nil {
		return ui.Document{}
	}
	state := ui.Document{
		Model: d.Model, NamePrefix: d.NamePrefix, Pose: d.Pose, IsSample: d.Input.Path == workspace.SamplePath, IsGeometryLoaded: d.Phase >= loader.GeometryLoaded,
		Bounds: d.FullBounds, ItemNames: d.ItemNames, Summary: d.GetReport(), ReserveImageMemory: d.ReserveImageMemory,
		SelectedNodes: d.SelectedNodes, CanUndo: d.CanUndo(), CanRedo: d.CanRedo(),
		SceneIndex: d.SceneIndex, Selection: d.Selection, Variant: d.Variant, CameraIndex: scene.None, Clips: d.Clips,
	}
	if d.CameraNode != scene.None {
		state.CameraIndex = d.Model.Nodes[d.CameraNode].Camera
	}
	return state
}
