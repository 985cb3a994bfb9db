package app

import (
	"image"
	"time"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/export"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/window"
	"orbitviewer/internal/render"
)

// exportSliceDuration is the time for which an export runs between two window redraws.
const exportSliceDuration = 30 * time.Millisecond

// exportRunner implements the export and capture-window commands. In a window the export runs in time slices, with exclusive
// access to the renderer and the documents. While it runs, loads and scripts are suspended, and only the key bindings for the
// cancel and quit commands are enabled.
type exportRunner struct {
	app *application

	isPanelOpen bool
	defaultStem string // the export panel's default output path, without an extension
	panelError  error

	request     *export.Request // the queued or running export, or nil
	job         *render.Job     // nil unless the export is running
	requestTime time.Time
	isScripted  bool
}

func (r *exportRunner) listHandlers() []command.Handler {
	return []command.Handler{
		{Name: command.Export, Usage: "[FILE] [OPTIONS]", Run: r.handleExportCommand},
		{Name: command.CaptureWindow, Usage: "[FILE]", Run: func(args command.Args) error { return r.requestExport(args[0], "motion=still") }},
	}
}

func (r *exportRunner) handleExportCommand(args command.Args) error {
	a := r.app
	if r.panelError = nil; args[0] == "" {
		r.isPanelOpen, r.defaultStem = a.panels.isOpen, a.exporter.FindUnusedStem()
		return nil
	}
	err := r.requestExport(args[0], args[1])
	if r.isPanelOpen && !a.isRunningScriptLine {
		r.panelError, err = err, nil
	}
	return err
}

// requestExport queues an export if the host is a window. In a headless run it writes the file before returning. overrides is a
// space-separated list of NAME=VALUE options that apply only to this export.
func (r *exportRunner) requestExport(path, overrides string) error {
	a := r.app
	request, err := export.ParseRequest(path, overrides, *a.workspace.GetSettings())
	if err != nil {
		return err
	}
	if a.host.IsRealTime() {
		r.request, r.requestTime, r.isScripted = &request, time.Now(), a.isRunningScriptLine
		return nil
	}
	if path, err = a.exporter.ExportFile(request); err == nil {
		r.reportResult(path, nil)
	}
	return err
}

// shouldShowProgress reports whether to show the progress dialog. The dialog is delayed, so that it does not flash during a
// short export.
func (r *exportRunner) shouldShowProgress() bool {
	const delay = 300 * time.Millisecond
	return r.isActive() && time.Since(r.requestTime) > delay
}

func (r *exportRunner) isActive() bool { return r.request != nil }

// getProgress returns the progress of the running export, or the zero value if none is running.
func (r *exportRunner) getProgress() export.Progress {
	if r.job == nil {
		return export.Progress{}
	}
	return r.app.exporter.GetProgress()
}

// startJobIfReady starts the queued export once all loads and analyses are complete, so that no export frame has to wait for
// them.
func (r *exportRunner) startJobIfReady() {
	a, w, g := r.app, r.app.workspace, &r.app.graphics
	if !r.isActive() || r.job != nil || w.FindLoadingDocument(loader.LODsBuilt) != nil || w.IsAnalyzing() || g.isUploadingField() || g.environment.isLoading() {
		return
	}
	request := r.request
	r.job = g.renderer.StartJob(func() {
		path, err := a.exporter.ExportFile(*request)
		if r.request == request { // false if the export was cancelled
			r.reportResult(path, err)
		}
	})
}

func (r *exportRunner) reportResult(path string, err error) {
	messages := &r.app.workspace.Messages
	r.request, r.job, messages.HasFailed = nil, nil, messages.HasFailed || err != nil && r.isScripted
	switch {
	case err == nil:
		r.isPanelOpen = false
		r.app.exporter.ReportSavedFile(path)
	case r.isPanelOpen:
		r.panelError = err
		messages.Log(err.Error())
	default:
		messages.ReportError(err)
	}
}

// cancelExport cancels the export and waits until its temporary files are removed. It reports whether an export was active.
func (r *exportRunner) cancelExport() bool {
	if !r.isActive() {
		return false
	}
	if r.request = nil; r.job != nil {
		r.job.CancelJob()
	}
	r.job = nil
	r.app.workspace.Messages.ShowNotice("Export cancelled")
	return true
}

// shouldBlockEvent reports whether an active export prevents event from being passed to the camera controller and the key
// bindings.
func (r *exportRunner) shouldBlockEvent(event input.Event) bool {
	if event.Kind == input.KeyDown && r.isActive() {
		name := command.Name(r.app.workspace.GetSettings().KeyBindings[event.GetChord()])
		return name != command.Cancel && name != command.Quit
	}
	return r.isActive() && event.Kind != input.Release && event.Kind != input.KeyUp
}

// runExportFrame is the frame loop's iteration while an export runs. It handles events, draws the panels over the viewport's
// last image, and runs the export for one time slice.
func (l *frameLoop) runExportFrame(events window.Events) {
	a := l.app
	l.frameStartTime, l.wasAnimating, events.DroppedPaths = time.Now(), false, nil
	l.handleEvents(events)
	a.panels.updateLayout()
	if size := a.host.getFramebufferSize(a.getWindowSize()); (events.NeedsRedraw || a.panels.needsRedraw) && size.X > 0 && size.Y > 0 {
		l.framebuffer = gpu.GetDefaultFramebuffer(size.X, size.Y)
		l.host.viewport.Present(&l.framebuffer)
		a.panels.drawUI(&l.framebuffer, image.Point{}, a.workspace.GetCamera())
		l.host.window.SwapBuffers()
		l.host.frameCount, a.panels.needsRedraw = l.host.frameCount+1, false
	}
	if job := a.exports.job; job != nil {
		job.RunSlice(exportSliceDuration)
	}
}
