// Package watch detects file changes. A Watcher signals that files may have changed, and a Snapshot determines whether they have.
package watch

import (
	"io/fs"
	"os"
	"time"
)

// Snapshot maps paths to their metadata at one point in time. A missing file maps to nil.
type Snapshot map[string]fs.FileInfo

// NewSnapshot records the metadata of paths. Call it before reading the files.
func NewSnapshot(paths []string) Snapshot {
	snapshot := make(Snapshot, len(paths))
	for _, path := range paths {
		snapshot[path] = lookupFileInfo(path)
	}
	return snapshot
}

// UpdateAfterRead returns a snapshot of paths, which are the files that were read. s must have been recorded before the
// read, and its entries are reused. A path that is not in s is recorded with its current metadata, unless the file was
// modified after readStartTime. In that case the read may have returned the old content, so the path is recorded as
// missing and HasChanged reports it. A modification time in the future is not treated as a change.
func (s Snapshot) UpdateAfterRead(paths []string, readStartTime time.Time) Snapshot {
	snapshot := make(Snapshot, len(paths))
	for _, path := range paths {
		info, isRecorded := s[path]
		if !isRecorded {
			if info = lookupFileInfo(path); info != nil && info.ModTime().After(readStartTime) && !info.ModTime().After(time.Now()) {
				info = nil
			}
		}
		snapshot[path] = info
	}
	return snapshot
}

// HasChanged reports whether any file has been modified, replaced, created or removed since the snapshot.
func (s Snapshot) HasChanged() bool {
	for path, recorded := range s {
		if !isSameVersion(lookupFileInfo(path), recorded) {
			return true
		}
	}
	return false
}

func isSameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

func lookupFileInfo(path string) fs.FileInfo {
	info, _ := os.Stat(path) // an inaccessible file counts as missing
	return info
}
