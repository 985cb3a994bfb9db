package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A diskFile closes its handle after every read until it has been opened maxReopenCount times. After that, it closes
// the handle only when there has been no read for handleIdleTimeout. This limits the idle handles to a few dozen per
// core, because maxReopenCount opens take a significant fraction of handleIdleTimeout.
const (
	maxReopenCount    = 64
	handleIdleTimeout = 20 * time.Millisecond
)

// diskFile reads a regular file. It closes its handle between reads, for two reasons. On Windows, an open handle
// prevents an exporter from renaming the file. Also, a model may reference more files than RLIMIT_NOFILE allows.
type diskFile struct {
	path string      // with symlinks resolved
	root string      // the allowed directory that must contain path; empty for the model's main file
	info fs.FileInfo // the file's metadata when it was first opened

	isSourceClosed *atomic.Bool

	mutex       sync.Mutex
	handle      *os.File
	readerCount int
	openCount   int
	idleTimer   *time.Timer
}

// openHandle opens the file, and returns its handle and FileInfo. It fails unless the file is regular and within
// MaxFileBytes.
func (f *diskFile) openHandle() (*os.File, fs.FileInfo, error) {
	// Stat is called first, because opening a device can have side effects. O_NONBLOCK prevents blocking if the file is
	// replaced by a FIFO after Stat.
	if _, err := checkRegularFile(os.Stat(f.path)); err != nil {
		return nil, nil, err
	}
	handle, err := f.openInRoot(os.O_RDONLY | syscall.O_NONBLOCK)
	if err != nil {
		return nil, nil, err
	}
	info, err := checkRegularFile(handle.Stat())
	if err != nil {
		return nil, nil, errors.Join(err, handle.Close())
	}
	return handle, info, nil
}

func (f *diskFile) openInRoot(flag int) (*os.File, error) {
	if f.root == "" {
		return os.OpenFile(f.path, flag, 0)
	}
	relativePath, err := filepath.Rel(f.root, f.path)
	if err != nil {
		return nil, err
	}
	// os.Root restricts the open to f.root, even if a path component was replaced by a symlink after the access check.
	rootHandle, err := os.OpenRoot(f.root)
	if err != nil {
		return nil, err
	}
	defer rootHandle.Close()
	return rootHandle.OpenFile(relativePath, flag, 0)
}

func checkRegularFile(info fs.FileInfo, err error) (fs.FileInfo, error) {
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("path is a directory, not a regular file")
	case !info.Mode().IsRegular():
		return nil, errors.New("path is a device, pipe or socket, not a regular file")
	}
	return info, checkFileSize(uint64(info.Size()))
}

func (f *diskFile) ReadAt(p []byte, offset int64) (int, error) {
	handle, err := f.acquireHandle()
	if err != nil {
		return 0, err
	}
	defer f.releaseHandle()
	return handle.ReadAt(p, offset)
}

func (f *diskFile) acquireHandle() (*os.File, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isSourceClosed.Load() {
		return nil, fs.ErrClosed
	}
	if f.handle == nil {
		handle, info, err := f.openHandle()
		if err != nil {
			return nil, fmt.Errorf("%s cannot be reopened: %w", f.info.Name(), stripPathError(err))
		}
		if err := f.checkUnmodified(info); err != nil {
			return nil, errors.Join(err, handle.Close())
		}
		f.handle = handle
		f.openCount++
	}
	f.readerCount++
	return f.handle, nil
}

// checkUnmodified returns an error if current shows that the file has changed since it was first opened. It ignores the
// inode number, which FAT and some network file systems do not preserve between opens.
func (f *diskFile) checkUnmodified(current fs.FileInfo) error {
	switch {
	case current.Size() < f.info.Size():
		return newTruncationError(f.info.Name())
	case current.Size() != f.info.Size() || !current.ModTime().Equal(f.info.ModTime()):
		return fmt.Errorf("%s was modified while being read", f.info.Name())
	}
	return nil
}

func (f *diskFile) releaseHandle() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch f.readerCount--; {
	case f.openCount <= maxReopenCount:
		f.closeUnusedHandleLocked()
	case f.idleTimer == nil:
		f.idleTimer = time.AfterFunc(handleIdleTimeout, f.closeUnusedHandle)
	default:
		f.idleTimer.Reset(handleIdleTimeout)
	}
}

func (f *diskFile) closeUnusedHandle() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.closeUnusedHandleLocked()
}

func (f *diskFile) closeUnusedHandleLocked() {
	if f.handle != nil && f.readerCount == 0 {
		_ = f.handle.Close() // a read-only handle has nothing to flush
		f.handle = nil
	}
}
