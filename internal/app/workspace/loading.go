package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"orbitviewer/internal/config"
	"orbitviewer/internal/config/state"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/watch"
)

// loadReason is the cause of a load. It determines which state a document inherits from the previous document.
type loadReason uint8

const (
	loadFromCommandLine loadReason = iota // does not reset the per-file options (config.ScopeFile)
	loadByUser
	reloadByUser
	reloadOnChange
)

func (r loadReason) isReload() bool { return r >= reloadByUser }

// startLoad starts loading the input as the slot's pending document, which replaces the displayed (active) document once it can
// be displayed. It closes the previous pending document and any preloaded document.
func (w *Workspace) startLoad(slot *documentSlot, input loader.Input, reason loadReason) {
	w.closeDocument(slot.pending)
	w.discardPreload()
	input.Limits = w.settings.GetLimits()
	d := newDocument(slot, input, reason)
	if input.MergedPaths == nil {
		d.NamePrefix = w.playlist.findNamePrefix(input.Path)
	}
	if slot == &w.slots[primarySlot] && !reason.isReload() {
		w.playlist.loadError = nil
	}
	if w.isInteractive {
		d.snapshot = watch.NewSnapshot(slices.Concat(d.absolutePaths, slot.listWatchedPaths()))
	}
	d.job = loader.Start(w.newLoadRequest(input))
	slot.pending = d
}

func newDocument(slot *documentSlot, input loader.Input, reason loadReason) *Document {
	return &Document{Input: input, slot: slot, reason: reason, absolutePaths: listAbsolutePaths(input), startTime: time.Now()}
}

func (w *Workspace) newLoadRequest(input loader.Input) loader.Request {
	return loader.Request{Input: input, LODMode: w.lodMode, GetBlockSupport: w.getBlockSupport, ReservedByteCount: w.reservedByteCount, Wake: w.host.Wake}
}

// CancelLoad cancels the load of a pending document, and reports whether one existed. If its slot has no active document, the
// cancellation is displayed as an error.
func (w *Workspace) CancelLoad() bool {
	d := w.findDocument((*Document).IsPending)
	if d == nil {
		return false
	}
	name := filepath.Base(cmp.Or(d.Input.Path, "the sample"))
	if err := w.handleLoadEvent(d, loader.Event{Err: fmt.Errorf("%s: loading was cancelled", name)}); d.slot.active == nil {
		w.Messages.ReportError(err)
	} else {
		w.Messages.ShowNotice("Cancelled loading " + name)
	}
	return true
}

// finishLoads waits until every document has reached loader.TexturesLoaded. If Host.IsRealTime is true, it returns immediately,
// because the frame loop handles the load events with PollLoadEvent.
func (w *Workspace) finishLoads() error {
	if w.host.IsRealTime() {
		return nil
	}
	return w.WaitForPhase(loader.TexturesLoaded)
}

// findDocument returns the first document that satisfies predicate, or nil. Pending documents precede active documents.
func (w *Workspace) findDocument(predicate func(*Document) bool) *Document {
	primary, secondary := &w.slots[primarySlot], &w.slots[secondarySlot]
	for _, d := range [...]*Document{primary.pending, secondary.pending, primary.active, secondary.active} {
		if d != nil && predicate(d) {
			return d
		}
	}
	return nil
}

// FindLoadingDocument returns a document that has not reached the given load phase, or nil.
func (w *Workspace) FindLoadingDocument(phase loader.Phase) *Document {
	return w.findDocument(func(d *Document) bool { return d.Phase < phase })
}

// WaitForPhase handles load events until every document has reached the given phase, or a load fails.
func (w *Workspace) WaitForPhase(phase loader.Phase) error {
	for d := w.FindLoadingDocument(phase); d != nil; d = w.FindLoadingDocument(phase) {
		if err := w.handleLoadEvent(d, <-d.job.Events); err != nil {
			return err
		}
	}
	return nil
}

// WaitForLODs blocks until the active documents have reached loader.LODsBuilt. Unlike WaitForPhase, it ignores pending
// documents.
func (w *Workspace) WaitForLODs() error {
	for d := range w.VisitDocuments {
		for d.job.RequestLODs(); d.Phase < loader.LODsBuilt; {
			if err := w.handleLoadEvent(d, <-d.job.Events); err != nil {
				return err
			}
		}
	}
	return nil
}

// PollLoadEvent handles one queued load event without blocking. It returns false if no event is queued.
func (w *Workspace) PollLoadEvent() bool {
	d := w.findDocument(func(d *Document) bool { return len(d.job.Events) > 0 })
	if d != nil {
		w.Messages.ReportError(w.handleLoadEvent(d, <-d.job.Events))
	}
	return d != nil || w.pollPreloadEvent()
}

// IsBackgroundWorkDone reports whether every document has its LODs, BVH, summary and analyses, and no preload or directory
// listing is in progress.
func (w *Workspace) IsBackgroundWorkDone() bool {
	if w.playlist.isListingSiblings() || w.preloader.isLoading() {
		return false
	}
	return !w.IsAnalyzing() && w.findDocument(func(d *Document) bool { return d.Phase < loader.LODsBuilt || d.Summary == nil || !d.IsRaycasterReady() }) == nil
}

// handleLoadEvent processes one load event of d, and closes d if that results in an error.
func (w *Workspace) handleLoadEvent(d *Document, event loader.Event) error {
	err := event.Err
	if err == nil {
		err = w.advanceLoad(d, event)
	}
	return w.handleLoadError(d, err)
}

// handleLoadError returns err. If err is not nil, it also closes d and updates the playlist and live reload state.
func (w *Workspace) handleLoadError(d *Document, err error) error {
	if err != nil {
		if d.slot == &w.slots[primarySlot] && (!d.reason.isReload() || d.slot.active == nil) {
			w.playlist.loadError = err
		}
		if w.closeDocument(d); d.slot.active == nil || d.reason.isReload() {
			w.watchDocument(d)
		}
		w.FitCamera()
		w.watchedFilesDirty = true // files may have changed during the load, when ReloadChangedFiles skipped this slot
	}
	return err
}

func (w *Workspace) advanceLoad(d *Document, event loader.Event) error {
	d.recordPhase(event)
	if err := w.view.HandleLoadEvent(d, event); err != nil {
		return fmt.Errorf("%s: %w", d.Model.Path, err)
	}
	// A new model is shown as soon as its first draw batch is loaded. A reloaded model replaces the active document only after
	// its textures are loaded.
	isDisplayable := event.Batch != nil || event.Phase == loader.GeometryLoaded
	if d.reason.isReload() && d.slot.active != nil {
		isDisplayable = event.Phase == loader.TexturesLoaded
	}
	return w.applyLoadProgress(d, event.Phase, isDisplayable)
}

// applyLoadProgress updates the workspace for a load event of d, after the View has handled the event.
func (w *Workspace) applyLoadProgress(d *Document, phase loader.Phase, isDisplayable bool) error {
	if phase == loader.TexturesLoaded {
		if err := d.checkReload(); err != nil {
			return err
		}
	}
	if isDisplayable && d == d.slot.pending {
		if err := w.activateDocument(d); err != nil {
			return err
		}
	}
	if phase == loader.TexturesLoaded {
		w.Messages.logWarnings(d.Model)
		if w.watchDocument(d); w.host.IsRealTime() {
			d.ensureRaycaster()
		}
	}
	if phase >= loader.TexturesLoaded && d.Summary == nil {
		w.updateSummary(d)
	}
	return nil
}

// activateDocument replaces the slot's active document with d. The loader must have sent a draw batch of d, or reached
// loader.GeometryLoaded.
func (w *Workspace) activateDocument(d *Document) error {
	previous, isPrimary := d.slot.active, d.slot == &w.slots[primarySlot]
	isReplacement := d.reason.isReload() && previous != nil
	if isReplacement {
		w.markOutdatedMeasurements(previous, d)
	}
	w.closeDocument(previous)
	if isPrimary && !isReplacement {
		if err := w.resetFileState(d); err != nil {
			return err
		}
	}
	d.slot.active, d.slot.pending, d.ActivationTime = d, nil, time.Since(d.startTime)
	w.updateEyeDomeDefault()
	if d.reason.isReload() || isPrimary && d.reason == loadByUser {
		w.Messages.Err = nil
	}
	if err := w.applyActiveItems(d); err != nil {
		if !w.host.IsRealTime() && !isReplacement {
			return err
		}
		w.Messages.ReportError(err)
	}
	w.updateBounds(d)
	if isReplacement {
		d.copyNodeState(previous)
		w.Messages.ShowNotice("Reloaded " + filepath.Base(d.Model.Path))
		return w.updateFraming(false)
	}
	preservesCamera := w.settings.KeepCamera && previous != nil
	if err := w.updateFraming(!preservesCamera && (isPrimary || w.isCameraPoseUnchanged())); err != nil || d.reason != loadFromCommandLine {
		return err
	}
	err := w.applySavedViewOption()
	if w.host.IsRealTime() {
		w.Messages.ReportError(err)
		return nil
	}
	return err
}

// resetFileState discards the state of the previous file before d becomes the primary document.
func (w *Workspace) resetFileState(d *Document) error {
	w.view.HandleFileChange()
	w.playback = playback{isPlaying: w.host.IsRealTime() && w.settings.AnimationAutoplay && !w.settings.AnimationTime.IsSet}
	if w.playlist.loadError = nil; w.isInteractive && len(d.absolutePaths) > 0 && w.playlist.stepOffset == 0 {
		w.recentFiles = state.AddRecent(w.recentFiles, d.absolutePaths[0])
	}
	if d.reason != loadByUser {
		return nil
	}
	return w.UpdateSettings((*config.Settings).ResetFileScope)
}
