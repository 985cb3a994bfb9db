// Package dirlist lists the non-hidden entries of a directory, sorted by name.
package dirlist

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Entry is a subdirectory or a regular file, or a symbolic link to one.
type Entry struct {
	Name        string
	IsDirectory bool
	IsSymlink   bool
	ByteCount   int64
}

// Read returns the subdirectories of directory and the files whose names pass acceptFile, sorted case-insensitively. It
// omits names that begin with a dot. If reading fails, it returns the entries read so far and the error.
func Read(directory string, acceptFile func(name string) bool) ([]Entry, error) {
	directoryEntries, err := os.ReadDir(directory)
	var entries []Entry
	for _, entry := range directoryEntries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || entry.Type().IsRegular() && !acceptFile(name) {
			continue
		}
		if info, err := os.Stat(filepath.Join(directory, name)); err == nil && (info.IsDir() || info.Mode().IsRegular() && acceptFile(name)) {
			entries = append(entries, Entry{name, info.IsDir(), entry.Type()&os.ModeSymlink != 0, info.Size()})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return entries, err
}
