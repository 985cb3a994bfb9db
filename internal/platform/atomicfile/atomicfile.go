// Package atomicfile writes files atomically, and serialises read-modify-write cycles between processes.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	temporaryPrefix = ".viewer-"
	ownerWriteBit   = 0o200
)

// Write writes data to a temporary file and renames that file to path, so a failed write preserves an existing file.
// It preserves the permissions of an existing file, creates missing parent directories and follows a symbolic link to an
// existing file. A device or pipe is written directly. Call Write in a critical section of a termination.Handler;
// otherwise a signal can terminate the process before the temporary file is removed.
func Write(path string, data []byte) error {
	return wrapWriteError(path, replaceFile(path, data))
}

// WriteNew writes data to the first unused path of the form prefix + NNN + suffix, counting from 001, and returns that path.
func WriteNew(prefix, suffix string, data []byte) (path string, err error) {
	if err := os.MkdirAll(filepath.Dir(prefix), 0o777); err != nil {
		return "", wrapWriteError(filepath.Dir(prefix), err)
	}
	for number := 1; ; number++ {
		path = fmt.Sprintf("%s%03d%s", prefix, number, suffix)
		// O_EXCL reserves path against concurrent writers.
		reservedFile, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", wrapWriteError(path, err)
		}
		reservedFile.Close()
		if err = Write(path, data); err != nil {
			os.Remove(path)
		}
		return path, err
	}
}

// CheckWritable returns the error that Write would return if path is a directory or write permission is missing. It
// creates and removes a temporary file, and does not modify path.
func CheckWritable(path string) error {
	existing, err := os.Stat(path)
	switch {
	case err != nil:
	case existing.IsDir():
		return wrapWriteError(path, syscall.EISDIR)
	case !existing.Mode().IsRegular():
		return nil
	case existing.Mode()&ownerWriteBit == 0:
		return wrapWriteError(path, fs.ErrPermission)
	}
	directory := filepath.Dir(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		directory = filepath.Dir(target)
	}
	// Write creates missing directories, so test the nearest ancestor that exists.
	probe, err := os.CreateTemp(directory, temporaryPrefix)
	for errors.Is(err, fs.ErrNotExist) && directory != filepath.Dir(directory) {
		directory = filepath.Dir(directory)
		probe, err = os.CreateTemp(directory, temporaryPrefix)
	}
	if err == nil {
		probe.Close()
		os.Remove(probe.Name())
	}
	return wrapWriteError(path, err)
}

func wrapWriteError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // omits the temporary path from the message
	}
	return fmt.Errorf("%s: cannot be written: %w", path, err)
}

func replaceFile(path string, data []byte) error {
	existing, err := os.Stat(path)
	if err == nil {
		if !existing.Mode().IsRegular() {
			return os.WriteFile(path, data, 0o666)
		}
		if existing.Mode()&ownerWriteBit == 0 {
			return fs.ErrPermission
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporaryPath := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text())
	if err = writeAndSync(temporaryPath, data, existing); err == nil {
		err = os.Rename(temporaryPath, path)
	}
	if err != nil {
		os.Remove(temporaryPath)
	}
	return err
}

// writeAndSync creates path with the permissions of existing, or with the default permissions if existing is nil.
func writeAndSync(path string, data []byte, existing fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if existing != nil {
		_ = file.Chmod(mode) // restores the bits that the umask cleared; fails on a file system without permissions
	}
	if _, err = file.Write(data); err == nil {
		// Without Sync, a crash can persist the rename but not the data. EINVAL means that the file system has no fsync.
		if err = file.Sync(); errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
			err = nil
		}
	}
	return cmp.Or(err, file.Close())
}
