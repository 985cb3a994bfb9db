package workspace

import (
	"errors"
	"path/filepath"
	"slices"

	"orbitviewer/internal/base/pathlabel"
	"orbitviewer/internal/config"
)

// FileList is a list of files and the index of the current file. Its slices are immutable.
type FileList struct {
	Files    []string
	Prefixes []string // for each file, the parent directories that make its base name unique
	Index    int
}

func newFileList(files []string, index int) FileList {
	return FileList{files, pathlabel.ListPrefixes(files), index}
}

// listSiblings returns the model files in the directory that contains the given file, with that file as the current one.
func listSiblings(path string) FileList {
	siblings, _ := findModels(filepath.Dir(path), false)
	if index := slices.Index(siblings, filepath.Clean(path)); index >= 0 {
		return newFileList(siblings, index)
	}
	return newFileList(append([]string{path}, siblings...), 0)
}

// getOffsetIndex returns Index + offset, wrapped to the length of the list.
func (l *FileList) getOffsetIndex(offset int) int {
	return (l.Index + offset + len(l.Files)) % len(l.Files)
}

// isSingleFile reports whether the playlist has exactly one file, and that file is not the built-in sample model. The user then
// navigates through the models in that file's directory.
func (p *playlist) isSingleFile() bool { return len(p.Files) == 1 && p.Files[0] != SamplePath }

// requestSiblings starts listing the models in the directory of a single-file playlist, for GetNavigableFiles.
func (w *Workspace) requestSiblings() {
	p := &w.playlist
	if !p.isSingleFile() || !w.host.IsRealTime() && !w.settings.ThumbnailBrowser {
		return
	}
	path, siblings := p.Files[0], new(FileList)
	if p.siblings != nil {
		siblings = p.siblings
	}
	p.siblings = siblings
	w.host.RunTask(func() func() {
		result := listSiblings(path)
		return func() { *siblings = result }
	})
}

func (p *playlist) isListingSiblings() bool { return p.siblings != nil && p.siblings.Files == nil }

// GetNavigableFiles returns the files that StepPlaylist and OpenFileAt can open. The list is empty for the built-in sample
// model, and if several files are merged into one scene.
func (w *Workspace) GetNavigableFiles() FileList {
	switch p := &w.playlist; {
	case p.isSingleFile() && p.siblings != nil:
		return *p.siblings
	case p.isSingleFile() || len(p.Files) > 1 && !p.isMerged(&w.settings):
		return p.FileList
	}
	return FileList{}
}

// GetCurrentFileStatus reports whether the playlist's current file has failed to load, and whether Messages.Err is that load
// error.
func (w *Workspace) GetCurrentFileStatus() (hasFailed, isErrorShown bool) {
	err := w.playlist.loadError
	return err != nil, err != nil && errors.Is(w.Messages.Err, err)
}

// StepPlaylist opens the file at the current index plus offset, wrapping at the ends. The file is not added to the recent
// files.
func (w *Workspace) StepPlaylist(offset int) error {
	p := &w.playlist
	if p.isSingleFile() {
		p.FileList, p.isSiblingList = listSiblings(p.Files[0]), true
	}
	if len(p.Files) < 2 || p.isMerged(&w.settings) {
		return w.finishLoads()
	}
	p.stepOffset = offset
	return w.openPlaylistEntry(p.getOffsetIndex(offset))
}

// OpenFileAt opens the entry of GetNavigableFiles at index, unless it is already the current file and its load has not failed.
func (w *Workspace) OpenFileAt(index int) error {
	p, list := &w.playlist, w.GetNavigableFiles()
	if p.isSingleFile() && len(list.Files) < 2 {
		list = listSiblings(p.Files[0])
	}
	if index < 0 || index >= len(list.Files) {
		return config.NewUsageError("file number %d is out of range (file count %d)", index+1, len(list.Files))
	}
	if index == list.Index && p.loadError == nil {
		return nil
	}
	p.FileList, p.isSiblingList, p.stepOffset = list, p.isSiblingList || p.isSingleFile(), 0
	return w.openPlaylistEntry(index)
}

func (w *Workspace) openPlaylistEntry(index int) error {
	w.playlist.Index = index
	if d := w.detachPreloadedDocument(w.playlist.getInput(&w.settings)); d != nil {
		return w.activatePreloadedDocument(d)
	}
	w.startPlaylistLoads(loadByUser)
	return w.finishLoads()
}

// findNamePrefix returns the parent directories that distinguish the given path from playlist files with the same base name. A
// path that is not at or after p.Index in the playlist is compared only with the current file.
func (p *playlist) findNamePrefix(path string) string {
	if index := slices.Index(p.Files[p.Index:], path); index >= 0 {
		return p.Prefixes[p.Index+index]
	}
	return pathlabel.ListPrefixes([]string{path, p.Files[p.Index]})[0]
}
