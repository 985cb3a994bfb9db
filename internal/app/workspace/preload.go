package workspace

import (
	"cmp"
	"os"
	"slices"
	"time"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/watch"
	"orbitviewer/internal/scene"
)

const (
	// maxPreloadByteCount limits the decoded size of a preloaded model, and thus the work that is wasted if the user does not
	// open it.
	maxPreloadByteCount = 1 << 30
	// maxSiblingFileSize limits the file size of a preloaded model if the playlist has one file, in which case the next model
	// in the same directory is preloaded. It is lower than maxPreloadByteCount, because the user has not listed that model and
	// may never open it.
	maxSiblingFileSize = 32 << 20
)

// preloader loads the file that the next StepPlaylist is expected to open, and uploads it to the GPU.
type preloader struct {
	slot  documentSlot // only slot.pending is used; it is nil if the preload was skipped or has failed
	input loader.Input // the input of the last preload attempt
}

// UpdatePreload starts preloading once every document has reached loader.LODsBuilt. It discards the preload if preloading is
// disabled or the next file has changed.
func (w *Workspace) UpdatePreload() {
	list := w.GetNavigableFiles()
	if !w.settings.Preload || w.settings.Compare || len(list.Files) < 2 {
		w.discardPreload()
		return
	}
	input := newInput(&w.settings, list.Files[list.getOffsetIndex(cmp.Or(w.playlist.stepOffset, 1))])
	if isSameInput(input, w.preloader.input) || w.FindLoadingDocument(loader.LODsBuilt) != nil {
		return
	}
	w.discardPreload()
	w.preloader.input = input
	// The primary document and the preloaded one share one memory limit.
	availableByteCount := input.Limits.MemoryBytes
	if d := w.GetPrimary(); d != nil {
		availableByteCount -= d.job.GetReservedByteCount()
	}
	availableByteCount, maxFileSize := min(availableByteCount, maxPreloadByteCount), int64(maxPreloadByteCount)
	if w.playlist.isSingleFile() {
		maxFileSize = maxSiblingFileSize
	}
	if info, err := os.Stat(input.Path); err != nil || info.Size() > min(maxFileSize, availableByteCount) {
		return
	}
	d := newDocument(&w.preloader.slot, input, loadByUser)
	d.snapshot = watch.NewSnapshot(d.absolutePaths)
	request := w.newLoadRequest(input)
	request.ReservedByteCount = input.Limits.MemoryBytes - availableByteCount
	d.job, d.slot.pending = loader.Start(request), d
}

// isSameInput reports whether a and b load the same file with the same options. It ignores MergedPaths.
func isSameInput(a, b loader.Input) bool {
	return a.Path == b.Path && a.MergesArchives == b.MergesArchives && a.MergeOptions == b.MergeOptions &&
		a.Limits.TessellationQuality == b.Limits.TessellationQuality &&
		a.Limits.MemoryBytes == b.Limits.MemoryBytes && slices.Equal(a.Limits.AllowedDirectories, b.Limits.AllowedDirectories)
}

func (w *Workspace) discardPreload() {
	w.closeDocument(w.preloader.slot.pending)
	w.preloader.input = loader.Input{}
}

func (p *preloader) isLoading() bool {
	return p.slot.pending != nil && p.slot.pending.Phase < loader.LODsBuilt
}

// GetPreloadedPath returns the path of the preloaded file once its textures are loaded, or "".
func (w *Workspace) GetPreloadedPath() string {
	if d := w.preloader.slot.pending; d != nil && d.Phase >= loader.TexturesLoaded {
		return d.Input.Path
	}
	return ""
}

// pollPreloadEvent handles one queued load event of the preload, and reports whether it did. It postpones events during a
// camera drag, because their GPU uploads would increase the frame time.
func (w *Workspace) pollPreloadEvent() bool {
	d := w.preloader.slot.pending
	if d == nil || len(d.job.Events) == 0 || w.controller.IsDragging() {
		return false
	}
	w.handlePreloadEvent(d, <-d.job.Events)
	return true
}

// handlePreloadEvent processes a load event of the preload. It ignores errors: the file is loaded again if the user opens it.
func (w *Workspace) handlePreloadEvent(d *Document, event loader.Event) {
	d.recordPhase(event)
	if event.Err != nil || w.view.HandleLoadEvent(d, event) != nil || event.Phase == loader.TexturesLoaded && d.IsPossiblyIncomplete() {
		w.closeDocument(d)
	} else if event.Phase == loader.TexturesLoaded {
		d.snapshot = d.snapshot.UpdateAfterRead(slices.Concat(d.absolutePaths, d.job.ListPaths()), d.startTime)
	}
	if event.Phase == loader.LODsBuilt || !d.IsPending() {
		go memory.ReleaseUnused()
	}
}

// IsPossiblyIncomplete reports whether part of the model may be missing because its load had a reduced memory limit. Any
// scene.InvalidData diagnostic (data that could not be decoded) makes the result true, because some decoders report an exceeded
// limit only in that way.
func (d *Document) IsPossiblyIncomplete() bool {
	return d.job.HasExceededMemoryLimit() ||
		slices.ContainsFunc(d.Model.Report.ListDiagnostics(), func(diagnostic scene.Diagnostic) bool { return diagnostic.Kind == scene.InvalidData })
}

// detachPreloadedDocument removes the preloaded document from the preloader and returns it. It returns nil if the document was
// loaded from a different input, its textures are not loaded, one of its files has changed, or the compare option is set.
func (w *Workspace) detachPreloadedDocument(input loader.Input) *Document {
	d := w.preloader.slot.pending
	if d == nil || d.Phase < loader.TexturesLoaded || w.settings.Compare || !isSameInput(d.Input, input) || d.snapshot.HasChanged() {
		return nil
	}
	w.preloader = preloader{}
	return d
}

func (w *Workspace) activatePreloadedDocument(d *Document) error {
	d.job.ReleaseReservedMemory()
	d.slot, d.startTime, d.NamePrefix = &w.slots[primarySlot], time.Now(), w.playlist.findNamePrefix(d.Input.Path)
	clear(d.PhaseTimes[:])
	d.slot.pending = d // no other document is pending, because startLoad would have discarded the preload
	return w.handleLoadError(d, w.applyLoadProgress(d, loader.TexturesLoaded, true))
}

// GetWarmUpDocument returns the preloaded document once it has reached loader.LODsBuilt, so that the caller can compile its
// shaders before the user opens it. It returns nil before that phase, and if the playlist has one file: the preloaded model is
// then only another file in the same directory, which the user may never open.
func (w *Workspace) GetWarmUpDocument() *Document {
	if d := w.preloader.slot.pending; d != nil && d.Phase == loader.LODsBuilt && !w.playlist.isSingleFile() {
		return d
	}
	return nil
}
