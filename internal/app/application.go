package app

import (
	"fmt"
	"image"
	"slices"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/export"
	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/config/state"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/termination"
	"orbitviewer/internal/render/annotation"
)

// application connects a workspace to the renderer, panels, tools and host. It implements workspace.View.
type application struct {
	streams   Streams
	host      host
	signals   *termination.Handler
	workspace *workspace.Workspace
	graphics  graphics
	panels    panels
	tools     tool.Set
	measure   tool.Measure
	analysis  tool.Analysis
	section   tool.Section
	exporter  export.Exporter
	exports   exportRunner
	commands  command.Registry
	chooser   fileChooser

	annotations annotation.Layout

	reservedByteCount int64 // subtracted from the memory limit of each load; non-zero only in a parallel batch

	canCameraMove       bool // the run can move the camera from its initial pose
	needsLODs           bool // the run draws levels of detail while the camera moves
	isRunningScriptLine bool
	shouldQuit          bool
}

// newApplication returns an application that is loading the first file and the environment map. The loads run in the background
// while the caller creates the OpenGL context.
func newApplication(c *config.Config, streams Streams, host host, recentFiles []string) (*application, error) {
	a := &application{streams: streams, host: host, signals: termination.NewHandler(host.Wake)}
	return a, a.initializeComponents(c, export.NewOverwriteGuard(c), 0, recentFiles)
}

// initializeComponents sets up the rest of an application whose streams, host and signals fields are set, and starts loading
// c.Files[fileIndex].
func (a *application) initializeComponents(c *config.Config, guard *export.OverwriteGuard, fileIndex int, recentFiles []string) error {
	a.panels.app, a.graphics.profile, a.graphics.deviceOpened = a, gpu.Profile(c.GraphicsProfile), make(chan struct{})
	a.canCameraMove = a.host.IsRealTime() || c.BenchFrameCount > 0 || c.ScriptPath != "" || export.IsAnimationRequested(&c.Settings)
	a.exporter = export.Exporter{Renderer: a, Stdout: a.streams.Out, Guard: guard, Signals: a.signals}
	a.exports.app = a
	return a.openWorkspace(c, fileIndex, recentFiles)
}

// openWorkspace creates the workspace, the tools and the command registry from c, replacing any existing ones. It then starts
// loading c.Files[fileIndex].
func (a *application) openWorkspace(c *config.Config, fileIndex int, recentFiles []string) error {
	host, output, lodMode := a.host, a.streams.Out, loader.NoLODs
	if a.needsLODs = host.IsRealTime() || c.BenchFrameCount > 0; a.needsLODs {
		lodMode = loader.LODsAndProxies
	} else if c.ScriptPath != "" || c.Render.SamplesEnvironmentShadows() {
		lodMode = loader.LODsOnRequest
	}
	settings := c.Settings
	if c.ScriptPath != "" && !c.IsExplicit("measure-mode") {
		// In a script, three measure-point commands form one measurement. Angle mode groups clicks in the same way.
		settings.MeasureMode = config.MeasureAngle
	}
	w, err := workspace.New(workspace.Config{
		StatePath: state.GetDefaultPath(), ReservedByteCount: a.reservedByteCount,
		Settings: settings, Files: c.Files, Host: host, View: a, Log: a.streams.logMessage, RecentFiles: recentFiles,
		IsInteractive: host.IsRealTime() || c.ScriptPath != "", LODMode: lodMode, GetBlockSupport: a.graphics.waitForBlockSupport,
	})
	if err != nil {
		return err
	}
	if a.workspace != nil {
		a.workspace.Close()
		w.Messages.HasFailed = a.workspace.Messages.HasFailed
	}
	a.workspace, a.exporter.Workspace, a.shouldQuit = w, w, false
	a.chooser = fileChooser{workspace: w, host: host}
	a.measure, a.section = tool.Measure{Workspace: w, Output: output}, tool.Section{Workspace: w, Output: output}
	a.analysis = tool.Analysis{Workspace: w, Output: output, MeasureDifference: a.measureDifference}
	a.tools.Tools = []tool.Tool{&a.analysis, &a.measure, &a.section, &tool.Selection{Workspace: w}}
	a.commands = command.NewRegistry(
		a.listHandlers(), a.exports.listHandlers(), a.chooser.listHandlers(), a.tools.ListCommands(),
		command.ListWorkspaceHandlers(w, output), command.ListInputHandlers(a.injectEvent),
	)
	w.GetController().OnClick = a.handleClick
	if a.panels.isOpen {
		w.EnableSummaries()
	}
	w.StartLoad(fileIndex)
	a.graphics.environment.startLoad(&c.Render, host.Wake)
	return nil
}

func (a *application) getWindowSize() image.Point {
	return image.Pt(a.workspace.GetSettings().Width, a.workspace.GetSettings().Height)
}

func (a *application) GetViewSize() image.Point {
	return a.getWindowSize().Sub(image.Pt(a.panels.getRightInset(), 0))
}

func (a *application) GetBottomInset() int { return a.panels.getBottomInset() }

func (a *application) HandleLoadEvent(document *workspace.Document, event loader.Event) error {
	// The camera determines which mip levels are uploaded. A document that is not shown yet has no camera, so it skips this
	// selection, and all its mip levels are uploaded.
	if event.Texture != nil && (document == a.workspace.GetPrimary() || document == a.workspace.GetSecondary()) {
		params := a.buildFrameParams()
		params.ModelInstance = a.graphics.getInstance(document)
		a.graphics.renderer.SelectTextureLevels(&params, a.canCameraMove)
	}
	return a.graphics.uploadEvent(document, event)
}

func (a *application) HandleDocumentClose(document *workspace.Document) {
	if a.exports.job != nil {
		a.exports.cancelExport()
	}
	a.exporter.Guard.AddDocument(document)
	a.graphics.releaseModel(document)
}

func (a *application) HandleFileChange() {
	for _, tool := range a.tools.Tools {
		tool.HandleFileChange()
	}
}

func (a *application) HandleSettingsChange(previous *config.Settings) error {
	settings := a.workspace.GetSettings()
	if err := export.CheckImagePath(settings.OutputPath); err != nil {
		return fmt.Errorf("output: %w", err)
	}
	a.host.applySettings(previous, settings)
	a.panels.createUIIfNeeded()
	for _, tool := range a.tools.Tools {
		tool.HandleSettingsChange(previous)
	}
	if a.graphics.environment.startLoad(&settings.Render, a.host.Wake); a.host.IsRealTime() {
		return nil
	}
	return a.graphics.waitForEnvironment()
}

// handleEvent passes an input event to the panels, the camera controller and the key bindings, in that order, until one
// consumes it.
func (a *application) handleEvent(event input.Event) error {
	if a.panels.handleEvent(event) || a.exports.shouldBlockEvent(event) {
		return nil
	}
	if event.Kind == input.KeyDown {
		chord := resolvePlusKey(event.GetChord(), a.workspace.GetSettings())
		event.Modifiers, event.Key = chord.Modifiers, chord.Key
	}
	if a.workspace.HandleEvent(event) || event.Kind != input.KeyDown {
		return nil
	}
	line := a.workspace.GetSettings().KeyBindings[event.GetChord()]
	if event.Repeat && !slices.Contains([]command.Name{command.NextFile, command.PreviousFile, command.NextFrame, command.PreviousFrame}, command.Name(line)) {
		return nil
	}
	return a.commands.ExecuteLine(line)
}

// injectEvent calls handleEvent for a scripted event. Except for a pointer move, it also updates the panel layout, because
// scripted events can follow each other without a frame in between.
func (a *application) injectEvent(event input.Event) error {
	if event.Kind != input.Move {
		// ImGui requires several layout passes to find the hovered widget and to process a click.
		a.panels.updateLayoutUntilIdle()
		defer a.panels.updateLayoutUntilIdle()
	}
	return a.handleEvent(event)
}

func (a *application) handleClick(click controls.Click) {
	if document := a.workspace.GetHoveredDocument(); !click.IsDouble && a.checkPickable(document) {
		a.tools.HandleClick(document, click)
	}
}

// checkPickable reports whether a picking ray can be cast into document, which may be nil. A ray cast waits for the document's
// bounding volume hierarchy (BVH), and user input in a window must not block. For such input, checkPickable therefore shows a
// notice and returns false until the BVH is built.
func (a *application) checkPickable(document *workspace.Document) bool {
	if document != nil && a.host.IsRealTime() && !a.isRunningScriptLine && !document.IsRaycasterReady() {
		a.workspace.Messages.ShowNotice("The model is not ready for clicks yet")
		return false
	}
	return document != nil
}

func (a *application) executeScriptLine(line command.ScriptLine) error {
	a.isRunningScriptLine = true
	defer func() { a.isRunningScriptLine = false }()
	return a.commands.ExecuteScriptLine(line)
}
