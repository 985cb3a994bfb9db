package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"orbitviewer/internal/base/dirlist"
	"orbitviewer/internal/format"
)

// SamplePath is the path that denotes the built-in sample model in a list of files.
const SamplePath = ""

// ListFiles replaces each directory in paths with the model files in it and its subdirectories. If paths is empty, the result
// contains only SamplePath.
func ListFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path) // if Stat failed, the loader reports the error later
			continue
		}
		models, err := findModels(path, true)
		if err != nil {
			return nil, err
		}
		if len(models) == 0 {
			return nil, fmt.Errorf("%s: the directory contains no model", path)
		}
		files = append(files, models...)
	}
	if len(files) == 0 {
		return []string{SamplePath}, nil
	}
	return files, nil
}

// findModels returns the paths of the model files in a directory. If isRecursive is set, it appends those in the
// subdirectories. It skips unreadable subdirectories and symlinks to directories.
func findModels(directory string, isRecursive bool) (models []string, err error) {
	entries, err := dirlist.Read(directory, format.IsSupportedPath)
	var nestedModels []string
	for _, entry := range entries {
		if path := filepath.Join(directory, entry.Name); !entry.IsDirectory {
			models = append(models, path)
		} else if isRecursive && !entry.IsSymlink {
			found, _ := findModels(path, true)
			nestedModels = append(nestedModels, found...)
		}
	}
	return append(models, nestedModels...), err
}
