package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"path/filepath"
	"strings"
)

// Views is the content of the file that stores one model's named views.
type Views struct {
	Version int      `json:"version"`
	Model   []string `json:"model"` // the paths of the model files; the views file is named after the hash of these paths
	Views   []View   `json:"views"` // in order of creation
}

// View is a named view. State is stored as unparsed JSON, so that saving one view cannot modify another view.
type View struct {
	Name  string         `json:"name"`
	State jsontext.Value `json:"state"`
}

// ViewStore reads and writes the views of one model, in the "views" subdirectory of the state file's directory.
type ViewStore struct {
	path       string
	modelPaths []string
}

// NewViewStore returns the store for the model that consists of the files at absolutePaths. It resolves symbolic links,
// so that every path to a file gives the same views.
func NewViewStore(statePath string, absolutePaths []string) ViewStore {
	var store ViewStore
	for _, path := range absolutePaths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		store.modelPaths = append(store.modelPaths, path)
	}
	hash := sha256.Sum256([]byte(strings.Join(store.modelPaths, "\x00")))
	store.path = filepath.Join(filepath.Dir(statePath), "views", hex.EncodeToString(hash[:16])+".json")
	return store
}

// Read returns the saved views, or nil if the file does not exist.
func (s ViewStore) Read() ([]View, error) {
	content, err := readFile[Views](s.path)
	return content.Views, err
}

// Update replaces the views with the result of edit, with the same locking and backup as the package-level Update.
func (s ViewStore) Update(edit func([]View) []View) error {
	return updateFile(s.path, func(content *Views) { *content = Views{currentVersion, s.modelPaths, edit(content.Views)} })
}
