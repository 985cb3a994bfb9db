package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/scene"
)

func listAbsolutePaths(input loader.Input) (paths []string) {
	for _, path := range append([]string{input.Path}, input.MergedPaths...) {
		if absolutePath, err := filepath.Abs(path); err == nil && path != SamplePath {
			paths = append(paths, absolutePath)
		}
	}
	return paths
}

// resolveReloadInput returns the input, with its paths replaced by absolutePaths if the working directory has been renamed,
// replaced or removed since absolutePaths was computed.
func resolveReloadInput(input loader.Input, absolutePaths []string) loader.Input {
	if len(absolutePaths) == 1+len(input.MergedPaths) && !slices.Equal(listAbsolutePaths(input), absolutePaths) {
		input.Path, input.MergedPaths = absolutePaths[0], absolutePaths[1:]
	}
	return input
}

func (s *documentSlot) listWatchedPaths() []string { return slices.Collect(maps.Keys(s.snapshot)) }

// watchDocument makes live reload watch the files that the load of d has read or tried to open.
func (w *Workspace) watchDocument(d *Document) {
	if w.isInteractive {
		d.slot.watchedInput, d.slot.watchedAbsolutePaths = d.Input, d.absolutePaths
		d.slot.snapshot = d.snapshot.UpdateAfterRead(slices.Concat(d.absolutePaths, d.job.ListPaths()), d.startTime)
		w.watchedFilesDirty = true
	}
}

// MarkWatchedFilesDirty records that a watched file may have changed.
func (w *Workspace) MarkWatchedFilesDirty() { w.watchedFilesDirty = true }

// HasDirtyWatchedFiles reports whether the set of watched paths, or a watched file, may have changed since the last call of
// ReloadChangedFiles.
func (w *Workspace) HasDirtyWatchedFiles() bool { return w.watchedFilesDirty }

// ListWatchedPaths returns the absolute paths that live reload watches.
func (w *Workspace) ListWatchedPaths() []string {
	if !w.settings.Watch {
		return nil
	}
	return append(w.slots[primarySlot].listWatchedPaths(), w.slots[secondarySlot].listWatchedPaths()...)
}

// ReloadChangedFiles reloads each document whose files have changed. A document that is still loading is checked after its load
// finishes.
func (w *Workspace) ReloadChangedFiles() {
	w.watchedFilesDirty = false
	for i := range w.slots {
		slot := &w.slots[i]
		isLoading := slot.pending != nil || slot.active != nil && slot.active.Phase < loader.TexturesLoaded
		if w.settings.Watch && !isLoading && slot.snapshot.HasChanged() {
			w.startLoad(slot, resolveReloadInput(slot.watchedInput, slot.watchedAbsolutePaths), reloadOnChange)
			w.Messages.ReportError(w.finishLoads())
		}
	}
}

// Reload reloads the document of each slot that has no pending load. Unlike a live reload, it succeeds even if the new version
// has a mesh or texture that fails to load.
func (w *Workspace) Reload() error {
	for i := range w.slots {
		if slot := &w.slots[i]; slot.pending == nil && slot.active != nil {
			w.startLoad(slot, resolveReloadInput(slot.active.Input, slot.active.absolutePaths), reloadByUser)
		} else if slot.pending == nil && slot.snapshot != nil {
			w.startLoad(slot, resolveReloadInput(slot.watchedInput, slot.watchedAbsolutePaths), reloadByUser)
		}
	}
	return w.finishLoads()
}

// applyTessellationSettings reloads the documents that were tessellated from CAD data if the cad-quality option has changed. It
// also restarts each load that has not reached loader.Opened, because its model may also be tessellated.
func (w *Workspace) applyTessellationSettings(previous *config.Settings) error {
	if w.settings.CADQuality == previous.CADQuality {
		return nil
	}
	for i := range w.slots {
		slot := &w.slots[i]
		d := cmp.Or(slot.pending, slot.active)
		if d == nil || d.Model != nil && !d.Model.IsTessellated {
			continue
		}
		if d == slot.pending {
			w.startLoad(slot, d.Input, d.reason)
		} else {
			w.startLoad(slot, resolveReloadInput(d.Input, d.absolutePaths), reloadByUser)
		}
	}
	return w.finishLoads()
}

// checkReload records the load errors of d. If d is a live reload (one that a file change triggered), it returns an error if a
// mesh or texture fails to load in d but not in the version that is displayed.
func (d *Document) checkReload() error {
	d.loadErrors = slices.DeleteFunc(d.Model.Report.ListDiagnostics(), func(diagnostic scene.Diagnostic) bool {
		return diagnostic.Kind != scene.InvalidData && diagnostic.Kind != scene.MissingFile
	})
	active := d.slot.active
	if d.reason != reloadOnChange || active == nil || active == d {
		return nil
	}
	for _, loadError := range d.loadErrors {
		// An edit of the file can change an error's location or its message, but rarely both. Two errors are therefore treated
		// as the same if either field matches.
		isKnown := slices.ContainsFunc(active.loadErrors, func(known scene.Diagnostic) bool {
			return known.Message == loadError.Message || known.Location == loadError.Location && known.Location != ""
		})
		if !isKnown {
			return fmt.Errorf("%s: %v; keeping the last good version", d.Model.Path, loadError)
		}
	}
	return nil
}
