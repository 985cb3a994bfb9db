package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/codec/ffmpeg"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/config"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/loader"
)

// OverwriteGuard prevents an export from overwriting the run's input files and the files that they refer to. It also protects
// every non-empty file that is neither an image nor a video.
type OverwriteGuard struct {
	mutex            sync.Mutex          // the workers of a batch share one guard
	protectedPaths   map[string][]string // absolute paths, keyed by their lower-case form because some file systems ignore case
	commandLineFiles []string

	// The models and playlists (slices of model paths) whose referenced files are already in protectedPaths. They let a batch
	// scan each playlist once rather than once per image. A playlist's key is the address of its first element.
	isModelScanned    map[string]bool
	isPlaylistScanned map[*string]bool
}

// NewOverwriteGuard returns a guard for the inputs of c.
func NewOverwriteGuard(c *config.Config) *OverwriteGuard {
	g := &OverwriteGuard{
		protectedPaths: map[string][]string{}, commandLineFiles: c.Files,
		isModelScanned: map[string]bool{}, isPlaylistScanned: map[*string]bool{},
	}
	g.addFiles(c.ScriptPath, c.GetConfigPath(), c.Render.Panorama)
	return g
}

// AddDocument protects the files of d for the rest of the run.
func (g *OverwriteGuard) AddDocument(d *workspace.Document) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.addDocument(d)
}

func (g *OverwriteGuard) addDocument(d *workspace.Document) {
	g.addReferences(d.ListReferences())
	if d.Phase >= loader.Opened && !d.IsPossiblyIncomplete() {
		for _, path := range append([]string{d.Input.Path}, d.Input.MergedPaths...) {
			g.isModelScanned[path] = true
		}
	}
}

func (g *OverwriteGuard) addFiles(paths ...string) {
	for _, path := range paths {
		if path != "" {
			g.addPaths(listAbsolutePaths(path))
		}
	}
}

func (g *OverwriteGuard) addReferences(references loader.References) {
	g.addPaths(references.AccessedPaths)
	g.addPaths(references.RejectedPaths)
}

func (g *OverwriteGuard) addPaths(paths []string) {
	for _, path := range paths {
		if key := strings.ToLower(path); !slices.Contains(g.protectedPaths[key], path) {
			g.protectedPaths[key] = append(g.protectedPaths[key], path)
		}
	}
}

// addPlaylist protects the files that each model in files refers to. It skips the models that are already in isModelScanned.
func (g *OverwriteGuard) addPlaylist(files []string, limits source.Limits) {
	if len(files) == 0 || g.isPlaylistScanned[&files[0]] {
		return
	}
	g.isPlaylistScanned[&files[0]] = true
	for _, path := range files {
		if !g.isModelScanned[path] {
			g.isModelScanned[path] = true
			g.addReferences(loader.ReadReferences(context.Background(), path, limits))
		}
	}
}

// checkPath returns an error if path must not be written: it is a protected file, a file of a document in w, or an existing
// file that checkReplaceable rejects.
func (g *OverwriteGuard) checkPath(path string, w *workspace.Workspace) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.addFiles(w.GetSettings().Render.Panorama)
	for d := range w.VisitDocuments {
		g.addDocument(d)
	}
	existing, err := os.Stat(path)
	if err == nil {
		if existing.Mode()&(fs.ModeDir|fs.ModeCharDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0 {
			return nil // a write to a directory, character device, pipe or socket replaces no stored data
		}
		if err := checkReplaceable(path, existing); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Reading the references of unloaded inputs is slow, so it is done only when a file would be replaced.
		g.addPlaylist(g.commandLineFiles, w.GetSettings().GetLimits())
		g.addPlaylist(w.ListPlaylistFiles(), w.GetSettings().GetLimits())
	}
	if g.isProtected(path, existing) || existing != nil && isDocumentFile(existing, w) {
		return newProtectedFileError(path)
	}
	return nil
}

// recheckPath returns an error if path has become protected since checkPath accepted it. It compares only paths, because for an
// existing file checkPath has already compared file identities.
func (g *OverwriteGuard) recheckPath(path string) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.isProtected(path, nil) {
		return newProtectedFileError(path)
	}
	return nil
}

func newProtectedFileError(path string) error {
	return fmt.Errorf("%s: not written, because it is an input or an input refers to it", path)
}

// isProtected reports whether path is in protectedPaths. If existingFile, the metadata of path, is non-nil, isProtected also
// matches an entry that differs only in case and is the same file.
func (g *OverwriteGuard) isProtected(path string, existingFile fs.FileInfo) bool {
	return slices.ContainsFunc(listAbsolutePaths(path), func(absolutePath string) bool {
		caseVariants := g.protectedPaths[strings.ToLower(absolutePath)]
		return slices.Contains(caseVariants, absolutePath) || existingFile != nil && containsFile(caseVariants, existingFile)
	})
}

// isDocumentFile reports whether file is one that an active document has read. It compares file identities, to detect aliases
// such as a bind mount or a different Unicode normalisation.
func isDocumentFile(file fs.FileInfo, w *workspace.Workspace) bool {
	for d := range w.VisitDocuments {
		if containsFile(d.ListReferences().AccessedPaths, file) {
			return true
		}
	}
	return false
}

func containsFile(paths []string, file fs.FileInfo) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	})
}

// listAbsolutePaths returns the absolute form of path and, if its directory exists, the form with symlinks resolved.
func listAbsolutePaths(path string) (paths []string) {
	workingDirectory, _ := os.Getwd() // if this fails, a write to a relative path fails too
	if !filepath.IsAbs(path) {
		path = workingDirectory + string(filepath.Separator) + path // filepath.Join would apply ".." before symlinks are resolved
	}
	directory, name := filepath.Split(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		paths = append(paths, resolved)
	} else if resolved, err := filepath.EvalSymlinks(directory); err == nil {
		paths = append(paths, filepath.Join(resolved, name))
	}
	return append(paths, filepath.Clean(path))
}

// checkReplaceable returns an error unless path is an empty file, an image or a video.
func checkReplaceable(path string, info fs.FileInfo) error {
	if info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("not replaced, because it cannot be read: %w", errors.Unwrap(err))
	}
	defer file.Close()
	header, _ := io.ReadAll(io.LimitReader(file, imagefile.HeaderByteCount)) // a read error fails the signature check
	// Text files are rejected first, because they can start with a short image signature, such as BMP's "BM".
	if isText := utf8.Valid(header) && !bytes.Contains(header, []byte{0}); isText || !imagefile.IsImage(header) && !ffmpeg.IsVideo(header) {
		return errors.New("not replaced, because it is neither empty nor an image or video")
	}
	return nil
}
