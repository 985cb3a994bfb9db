package app

import (
	"errors"
	"image"
	"time"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/sanitize"
	"orbitviewer/internal/config"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/watch"
	"orbitviewer/internal/platform/window"
	"orbitviewer/internal/render"
)

const (
	// frameTaskBudget is the time limit per frame for GPU uploads and, separately, for script lines.
	frameTaskBudget = 25 * time.Millisecond
	// progressInterval is the redraw interval of the progress indicators while a load or an analysis is running.
	progressInterval = 100 * time.Millisecond
)

// frameLoop runs an application in a window.
type frameLoop struct {
	app         *application
	host        *windowHost
	watcher     *watch.Watcher // created on first use
	scriptLines <-chan command.ScriptLine
	scriptError error // a usage error in the script, which is fatal

	frameStartTime    time.Time
	wasAnimating      bool                // animation clips were playing in the previous frame, so this frame advances them by the elapsed time
	drawnDocument     *workspace.Document // the primary document at the last drawFrame call
	nextLoadFrameTime time.Time           // during a load, the earliest time of a redraw that only shows newly loaded data
	warmedUpModel     *render.Model       // the last model for which warmUpPreloadedModel has finished
	titlePaths        [2]string

	// These are fields because local variables would escape to the heap in every frame.
	params      render.FrameParams
	framebuffer gpu.RenderTarget
}

func (l *frameLoop) runFramesUntilClosed() {
	defer l.app.exports.cancelExport()
	l.host.window.OnBlockedRedraw = func() { l.runFrame(window.Events{NeedsRedraw: true}) }
	for events := (window.Events{NeedsRedraw: true}); !events.IsCloseRequested && !l.app.shouldQuit && !l.app.signals.IsSignalPending(); {
		events = l.waitForEvents(l.runFrame(events))
	}
}

// runFrame handles events and the results of background tasks, and draws if anything changed. It reports whether the loop must
// run another frame without waiting for an event.
func (l *frameLoop) runFrame(events window.Events) (needsNextFrame bool) {
	a, w := l.app, l.app.workspace
	if a.exports.job != nil {
		l.runExportFrame(events)
		return true
	}
	l.handleEvents(events)
	needsNextFrame = l.handleLoadEvents()
	l.updateWatcher()
	l.runScriptLines()
	l.updateTitle()
	if a.shouldQuit {
		return false
	}
	needsNextFrame = a.panels.updateLayout() || needsNextFrame
	hasMoreAnalyses, err := a.updateAnalyses(false)
	w.Messages.ReportError(err)
	needsNextFrame = needsNextFrame || hasMoreAnalyses || a.graphics.renderer.HasPendingUploads()

	now := time.Now()
	if l.wasAnimating {
		w.AdvancePlayback(now.Sub(l.frameStartTime).Seconds())
	}
	l.frameStartTime, l.wasAnimating = now, w.IsAnimating() && !w.GetSettings().ThumbnailBrowser
	isMoving := w.GetController().UpdateAt(now) || l.wasAnimating
	hasInput := len(events.Input) > 0
	// Redraws are throttled during a load, because one frame per uploaded texture would delay the load.
	isThrottled := !isMoving && !hasInput && !events.NeedsRedraw && l.drawnDocument == w.GetPrimary() && l.isLoading() && now.Before(l.nextLoadFrameTime)
	if l.params = a.buildFrameParams(); !isThrottled && l.params.Size.X > 0 && l.params.Size.Y > 0 {
		l.drawFrame(isMoving || hasInput && (w.GetController().IsDragging() || a.panels.isDragging()), events.NeedsRedraw)
		needsNextFrame = needsNextFrame || isMoving || !l.host.viewport.IsComplete()
	}
	w.UpdatePreload()
	needsNextFrame = needsNextFrame || l.host.viewport.IsComplete() && l.warmUpPreloadedModel()
	isContinuouslyMoving := l.wasAnimating || w.GetSettings().Controls.AutoRotate
	if l.host.isWaitingForIdle && (!needsNextFrame || isContinuouslyMoving) && w.IsBackgroundWorkDone() && !a.panels.isLoadingThumbnails() && !a.graphics.isUploadingField() {
		l.host.isWaitingForIdle = false
	}
	a.exports.startJobIfReady()
	return needsNextFrame || a.exports.isActive() || w.HasDirtyWatchedFiles() || l.canRunScriptLine()
}

func (l *frameLoop) isLoading() bool {
	return l.app.workspace.FindLoadingDocument(loader.TexturesLoaded) != nil
}

func (l *frameLoop) handleEvents(events window.Events) {
	a, w := l.app, l.app.workspace
	// The window system applies SetSize asynchronously, so the settings are updated only when the reported size changes.
	if size := image.Pt(l.host.window.GetSize()); size != l.host.reportedSize && size.X > 0 && size.Y > 0 {
		l.host.reportedSize = size
		w.Messages.ReportError(w.UpdateSettings(func(s *config.Settings) { s.Width, s.Height = size.X, size.Y }))
	}
	for _, event := range events.Input {
		w.Messages.ReportError(a.handleEvent(event))
	}
	if events.DroppedPaths != nil {
		w.Messages.ReportError(a.chooser.openPaths(events.DroppedPaths, false))
	}
	for len(l.host.taskResults) > 0 {
		(<-l.host.taskResults)()
	}
	if a.graphics.environment.hasResult() {
		if err := a.graphics.waitForEnvironment(); err != nil {
			w.Messages.ReportError(errors.Join(err, w.SetOption("hdri-file", "")))
		}
	}
}

// handleLoadEvents processes queued load events and GPU uploads until none remain or frameTaskBudget expires. It reports
// whether any may remain.
func (l *frameLoop) handleLoadEvents() (hasMore bool) {
	// Each event is handled after the uploads of earlier events, so a load phase is reached only once its data is on the GPU.
	for deadline := time.Now().Add(frameTaskBudget); !l.app.graphics.renderer.ProcessUploads(deadline) && time.Now().Before(deadline); {
		if !l.app.workspace.PollLoadEvent() {
			return false
		}
	}
	return true
}

func (l *frameLoop) drawFrame(isMoving, isExposed bool) {
	hasChanged, err := l.host.viewport.Update(&l.params, isMoving)
	l.app.workspace.Messages.ReportError(err)
	l.updateDifferenceScore(hasChanged, isMoving)
	if l.app.updateAnnotations(&l.params, true) || hasChanged || isExposed || l.app.panels.needsRedraw {
		l.framebuffer = gpu.GetDefaultFramebuffer(l.params.Size.X, l.params.Size.Y)
		l.host.viewport.Present(&l.framebuffer)
		l.app.drawAnnotations(&l.framebuffer, image.Point{})
		l.app.panels.drawUI(&l.framebuffer, image.Point{}, l.params.Camera)
		l.host.window.SwapBuffers()
		l.host.frameCount, l.app.panels.needsRedraw = l.host.frameCount+1, false
	}
	// Waiting for twice the frame's duration limits drawing to one third of the elapsed time during a load.
	l.drawnDocument, l.nextLoadFrameTime = l.app.workspace.GetPrimary(), time.Now().Add(2*time.Since(l.frameStartTime))
}

// waitForEvents blocks until an event arrives, a script delay ends or a progress indicator needs a redraw. If needsNextFrame is
// set, it instead sleeps for the rest of the display's refresh interval and then polls for events. The sleep limits the frame
// rate on drivers that ignore the swap interval.
func (l *frameLoop) waitForEvents(needsNextFrame bool) window.Events {
	switch h := l.host; {
	case l.app.shouldQuit:
		return window.Events{}
	case needsNextFrame:
		// The sleep ends at 95% of the refresh interval, so that the frame does not miss vsync on a driver that honours the
		// swap interval.
		time.Sleep(time.Duration(0.95*float64(time.Second)/h.window.GetRefreshRate()) - time.Since(l.frameStartTime))
		return h.window.PollEvents()
	case !h.scriptResumeTime.IsZero():
		return h.window.WaitEventsTimeout(time.Until(h.scriptResumeTime))
	case l.isLoading() || h.isWaitingForIdle || l.app.workspace.IsAnalyzing():
		return h.window.WaitEventsTimeout(progressInterval)
	default:
		return h.window.WaitEvents()
	}
}

// canRunScriptLine reports whether a script line is queued and can run now. A line waits for any load or export, for the delay
// of an "advance" command, and for the idle state that a "settle" command requires.
func (l *frameLoop) canRunScriptLine() bool {
	return len(l.scriptLines) > 0 && l.host.scriptResumeTime.IsZero() && !l.host.isWaitingForIdle && !l.app.exports.isActive() &&
		!l.app.graphics.environment.isLoading() && !l.isLoading() && !l.app.shouldQuit
}

// runScriptLines executes queued script lines until frameTaskBudget expires. A usage error is fatal; any other error is
// reported, and the script continues.
func (l *frameLoop) runScriptLines() {
	start := time.Now()
	if start.After(l.host.scriptResumeTime) {
		l.host.scriptResumeTime = time.Time{}
	}
	for l.canRunScriptLine() && time.Since(start) < frameTaskBudget {
		if err := l.app.executeScriptLine(<-l.scriptLines); config.IsUsageError(err) {
			l.scriptError, l.app.shouldQuit = err, true
		} else if err != nil {
			l.app.workspace.Messages.ReportError(err)
			l.app.workspace.Messages.HasFailed = true
		}
	}
}

// updateWatcher updates the file watcher's paths from the workspace, and then reloads the documents whose files have changed.
func (l *frameLoop) updateWatcher() {
	w := l.app.workspace
	if !w.HasDirtyWatchedFiles() {
		return
	}
	paths := w.ListWatchedPaths()
	if l.watcher == nil && paths != nil {
		l.watcher = watch.New(func() { l.host.postResult(w.MarkWatchedFilesDirty) })
	}
	if l.watcher != nil {
		l.watcher.SetPaths(paths)
	}
	w.ReloadChangedFiles()
}

func (l *frameLoop) updateTitle() {
	var paths [2]string
	for i, document := range [...]*workspace.Document{l.app.workspace.GetPrimary(), l.app.workspace.GetSecondary()} {
		if document != nil {
			paths[i] = document.Model.Path
		}
	}
	if paths == l.titlePaths {
		return
	}
	title, w := productName, l.app.workspace
	if l.titlePaths = paths; w.IsComparing() {
		title = w.GetPrimary().GetName() + " and " + w.GetSecondary().GetName() + " – " + productName
	} else if paths[0] != "" {
		title = w.GetPrimary().GetName() + " – " + productName
	}
	l.host.window.SetTitle(sanitize.EscapeLine(title))
}
