package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/scene/merge"
)

// playlist is the list of files that the next-file and previous-file commands iterate over.
type playlist struct {
	FileList
	siblings      *FileList // for a one-file playlist, the models in that file's directory; nil until requested, empty until listed
	isSiblingList bool      // Files was replaced by the siblings, which are not merged even with multi-file-mode=all
	stepOffset    int       // the StepPlaylist offset that opened the current file, or 0 if StepPlaylist did not open it
	loadError     error     // the load error of the current file
	comparedPath  string    // the argument of the compare command; if empty, the next playlist file is compared
}

func (p *playlist) canCompare() bool { return len(p.Files) > 1 || p.comparedPath != "" }

// isMerged reports whether the files are loaded as one merged scene.
func (p *playlist) isMerged(s *config.Settings) bool {
	return s.MultiFileMode == config.MultiFileAll && !p.isSiblingList && (!s.Compare || p.comparedPath != "")
}

func (p *playlist) getInput(s *config.Settings) loader.Input {
	if !p.isMerged(s) {
		return newInput(s, p.Files[p.Index])
	}
	return newInput(s, p.Files[0], p.Files[1:]...)
}

func newInput(s *config.Settings, path string, mergedPaths ...string) loader.Input {
	return loader.Input{
		Path: path, MergedPaths: mergedPaths, Limits: s.GetLimits(), MergesArchives: s.MultiFileMode == config.MultiFileAll,
		MergeOptions: merge.Options{SameUp: s.Controls.Up != controls.AutoAxis, SameUnit: s.Units != config.AutoUnit},
	}
}

func isArchivePath(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// ListInputs returns the loader inputs for the files: one per file, or a single merged input.
func ListInputs(files []string, s *config.Settings) (inputs []loader.Input) {
	for p := (playlist{FileList: FileList{Files: files}}); p.Index < len(files) && (p.Index == 0 || !p.isMerged(s)); p.Index++ {
		inputs = append(inputs, p.getInput(s))
	}
	return inputs
}

// ListPlaylistFiles returns the files of the playlist. The caller must not modify the result.
func (w *Workspace) ListPlaylistFiles() []string { return w.playlist.Files }

// StartLoad starts loading the playlist file at the given index, as a command-line argument: the per-file options
// (config.ScopeFile) are not reset.
func (w *Workspace) StartLoad(index int) {
	w.playlist.Index = index
	w.startPlaylistLoads(loadFromCommandLine)
}

// OpenFiles replaces the playlist with the models in paths, and opens the first one. If paths contains panorama images, the
// last one becomes the environment map.
func (w *Workspace) OpenFiles(paths []string) error {
	paths, panoramaPath := config.ExtractPanoramaPath(paths)
	if panoramaPath != "" {
		if err := w.SetOption("hdri-file", panoramaPath); err != nil || len(paths) == 0 {
			return err
		}
	}
	files, err := ListFiles(paths)
	if err != nil {
		return err
	}
	if w.playlist = (playlist{FileList: newFileList(files, 0)}); w.settings.Compare && !w.playlist.canCompare() {
		if err := w.UpdateSettings(func(s *config.Settings) { s.Compare = false }); err != nil {
			return err
		}
	}
	w.startPlaylistLoads(loadByUser)
	return w.finishLoads()
}

// CompareWith loads the model at path as the secondary document, for comparison with the primary one. The playlist's files are
// unchanged.
func (w *Workspace) CompareWith(path string) error {
	if w.playlist.comparedPath = path; !w.settings.Compare {
		return w.UpdateSettings(func(s *config.Settings) { s.Compare = true })
	}
	w.updateComparison(loadByUser)
	return w.finishLoads()
}

func (w *Workspace) startPlaylistLoads(reason loadReason) {
	w.startLoad(&w.slots[primarySlot], w.playlist.getInput(&w.settings), reason)
	w.updateComparison(reason)
	w.requestSiblings()
}

// updateComparison starts loading the secondary document or, if the compare option is false, closes it.
func (w *Workspace) updateComparison(reason loadReason) {
	p, slot := &w.playlist, &w.slots[secondarySlot]
	if w.settings.Compare {
		w.startLoad(slot, newInput(&w.settings, cmp.Or(p.comparedPath, p.Files[p.getOffsetIndex(1)])), reason)
		return
	}
	w.closeDocument(slot.active)
	w.closeDocument(slot.pending)
	slot.snapshot, w.hoveredSlot = nil, primarySlot
	w.FitCamera()
}

func (w *Workspace) applyPlaylistSettings(previous *config.Settings) error {
	if w.settings.ThumbnailBrowser && !previous.ThumbnailBrowser {
		w.requestSiblings()
	}
	switch p := &w.playlist; {
	case p.isMerged(&w.settings) != p.isMerged(previous) && len(p.Files) > 1:
		p.Index = 0
		w.startPlaylistLoads(loadByUser)
	case w.settings.MultiFileMode != previous.MultiFileMode && (slices.ContainsFunc(p.Files, isArchivePath) || isArchivePath(p.comparedPath)):
		w.startPlaylistLoads(loadByUser)
	case w.settings.Compare != previous.Compare:
		w.updateComparison(loadByUser)
	default:
		return nil
	}
	if err := w.finishLoads(); err != nil {
		return err
	}
	return w.updateFraming(w.isCameraPoseUnchanged())
}
