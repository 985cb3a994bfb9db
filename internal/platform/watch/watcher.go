package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// Watcher receives file system notifications, and also polls if notifications are unavailable or unreliable. It watches
// directories instead of files, because a watch on a file cannot detect that the file is created, and does not apply to
// a replacement file.
type Watcher struct {
	onChange     func()
	isReliable   func(directory string) bool
	notifier     *fsnotify.Watcher      // nil if the per-user limit on watcher instances is reached
	directories  map[string]fs.FileInfo // the metadata of each directory when its watch was added
	dependencies atomic.Pointer[dependencies]
	stopPolling  context.CancelFunc // nil unless polling
}

// New returns a Watcher that calls onChange, on another goroutine, once a watched path has stopped changing.
func New(onChange func()) *Watcher {
	w := &Watcher{onChange: onChange, isReliable: isNotificationReliable, directories: map[string]fs.FileInfo{}}
	w.dependencies.Store(findDependencies(nil))
	if notifier, err := fsnotify.NewWatcher(); err == nil {
		w.notifier = notifier
		go debounceEvents(notifier.Events, notifier.Errors, w.isWatched, onChange)
	}
	return w
}

func (w *Watcher) isWatched(path string) bool {
	_, isDependency := w.dependencies.Load().entries[filepath.Clean(path)]
	return isDependency
}

// SetPaths replaces the watched files with paths, which must be absolute. Directories and symlinks can change too, so
// call SetPaths again after each onChange, before reading the files.
func (w *Watcher) SetPaths(paths []string) {
	w.cancelPolling()
	found := findDependencies(paths)
	w.dependencies.Store(found)
	if len(paths) > 0 && w.notifier == nil || !w.updateWatches(found.directories) {
		var ctx context.Context
		ctx, w.stopPolling = context.WithCancel(context.Background())
		go pollFiles(ctx, NewSnapshot(paths), w.onChange)
	}
	// Creating a directory generates no event until its parent is watched. Resolve paths again to detect a change
	// between findDependencies and updateWatches.
	if !maps.Equal(found.entries, findDependencies(paths).entries) {
		go w.onChange()
	}
}

// updateWatches replaces the set of watched directories, and reports whether notifications will detect every change.
func (w *Watcher) updateWatches(directories map[string]bool) (detectsAllChanges bool) {
	// A watch is attached to an inode, so remove all stale watches before adding a watch for a reused path.
	for directory, recorded := range w.directories {
		if _, isNeeded := directories[directory]; !isNeeded || !os.SameFile(recorded, lookupFileInfo(directory)) {
			_ = w.notifier.Remove(directory) // fails only if deleting the directory has already removed the watch
			delete(w.directories, directory)
		}
	}
	detectsAllChanges = true
	for directory, hasNonDirectoryEntry := range directories {
		if !hasNonDirectoryEntry && !canWatchAncestors {
			continue
		}
		w.directories[directory] = lookupFileInfo(directory)
		err := w.notifier.Add(directory)
		if hasNonDirectoryEntry {
			detectsAllChanges = detectsAllChanges && err == nil && w.isReliable(directory)
		} else {
			// An unreadable ancestor needs no watch: the watch on its subdirectory reports when that subdirectory moves.
			detectsAllChanges = detectsAllChanges && (err == nil || errors.Is(err, fs.ErrPermission))
		}
	}
	return detectsAllChanges
}

func (w *Watcher) cancelPolling() {
	if w.stopPolling != nil {
		w.stopPolling()
		w.stopPolling = nil
	}
}

// Close stops watching.
func (w *Watcher) Close() error {
	if w.cancelPolling(); w.notifier == nil {
		return nil
	}
	return w.notifier.Close()
}
