// Package state reads and writes the data that persists between runs. state.json stores the window size, options and
// recent files. A separate file per model stores the named views.
package state

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"orbitviewer/internal/base/userdir"
	"orbitviewer/internal/platform/atomicfile"
)

const (
	currentVersion = 1
	maxRecentCount = 12
)

var errCorrupt = errors.New("the file is corrupt")

// State is the content of state.json.
type State struct {
	Version int               `json:"version"`
	Size    string            `json:"window_size,omitempty"` // "width,height", the format of --resolution
	Options map[string]string `json:"options"`
	Recent  []string          `json:"recent_files"` // most recently opened first
}

// GetDefaultPath returns the path of the state file, or "" if there is no home directory.
func GetDefaultPath() string {
	directory, err := userdir.GetStateDirectory()
	if err != nil {
		return ""
	}
	return filepath.Join(directory, "orbitviewer", "state.json")
}

// Read parses the state file at path. If the file does not exist, it returns an empty State. If the file is unreadable,
// corrupt or of a newer version, it returns an empty State and an error.
func Read(path string) (State, error) { return readFile[State](path) }

func readFile[T State | Views](path string) (empty T, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	} else if err != nil {
		return empty, err
	}
	// Parse the version separately, because a newer version may change the types of the other fields.
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(text, &header) == nil && header.Version > currentVersion {
		return empty, fmt.Errorf("%s: version %d is from a newer viewer", path, header.Version)
	}
	var content T
	if err := json.Unmarshal(text, &content); err != nil || header.Version != currentVersion {
		return empty, fmt.Errorf("%s: %w", path, errCorrupt)
	}
	return content, nil
}

// Update reads the file at path, calls edit and writes the result. It holds a file lock throughout, so that concurrent
// processes do not overwrite each other's changes. It returns an error if the file has a newer version. It backs up a
// corrupt file before replacing it.
func Update(path string, edit func(*State)) error {
	return updateFile(path, func(s *State) {
		if s.Version = currentVersion; s.Options == nil {
			s.Options = map[string]string{}
		}
		edit(s)
	})
}

func updateFile[T State | Views](path string, edit func(*T)) error {
	// The XDG Base Directory Specification requires mode 0700 for a new directory, and an unchanged mode for an existing directory.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	content, err := readFile[T](path)
	if errors.Is(err, errCorrupt) {
		err = saveBackup(path)
	}
	if err != nil {
		return err
	}
	edit(&content)
	text, err := json.Marshal(content, jsontext.Multiline(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'))
}

func saveBackup(path string) error {
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = atomicfile.WriteNew(path+".damaged-", "", text)
	}
	return err
}

// AddRecent returns a copy of recent with path moved or added to the front. The result has at most maxRecentCount
// paths.
func AddRecent(recent []string, path string) []string {
	older := slices.DeleteFunc(slices.Clone(recent), func(other string) bool { return other == path })
	return append([]string{path}, older[:min(len(older), maxRecentCount-1)]...)
}

// MergeRecent returns saved, the list on disk, with the paths that this process opened moved or added to the front. It
// identifies those paths by comparing current with initial, the list that this process read at start-up. Adding every
// path of current instead would evict the paths that another process saved.
func MergeRecent(saved, initial, current []string) []string {
	addAll := func(recent, paths []string) []string {
		for _, path := range slices.Backward(paths) {
			recent = AddRecent(recent, path)
		}
		return recent
	}
	addedCount := 0
	for addedCount < len(current) && !slices.Equal(addAll(initial, current[:addedCount]), current) {
		addedCount++
	}
	return addAll(saved, current[:addedCount])
}
