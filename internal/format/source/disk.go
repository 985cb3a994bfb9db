package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

var errOutsideAllowedDirectories = errors.New("path is outside the allowed directories")

// diskFileSystem is the fileSystem of a model on disk.
type diskFileSystem struct {
	modelDirectory string   // with symlinks resolved
	dataRoots      []string // modelDirectory and Limits.AllowedDirectories
	imageRoots     []string // dataRoots, plus the parent of modelDirectory unless the parent is a root or home directory

	mutex         sync.Mutex
	files         map[string]*sizedFile // keyed by resolved path
	listings      map[string][]string
	accessedPaths []string
	isAccessed    map[string]bool
	rejectedPaths map[string]bool // the referenced paths that are outside the allowed directories
	isClosed      atomic.Bool
}

func openDisk(path string, allowedDirectories []string) (*diskFileSystem, File, error) {
	realPath, err := resolveRealPath(path)
	if err != nil {
		return nil, nil, stripPathError(err)
	}
	modelDirectory, err := resolveRealPath(filepath.Dir(path))
	if err != nil {
		return nil, nil, stripPathError(err)
	}
	d := &diskFileSystem{
		modelDirectory: modelDirectory, dataRoots: []string{modelDirectory},
		files: map[string]*sizedFile{}, listings: map[string][]string{}, isAccessed: map[string]bool{}, rejectedPaths: map[string]bool{},
	}
	for _, directory := range allowedDirectories {
		// A reference may use either the absolute path or the symlink-resolved path of directory.
		for _, resolve := range []func(string) (string, error){resolveRealPath, filepath.Abs} {
			if root, err := resolve(directory); err == nil && directory != "" {
				d.dataRoots = append(d.dataRoots, root)
			}
		}
	}
	d.imageRoots = d.dataRoots
	if parent := filepath.Dir(modelDirectory); parent != filepath.Dir(parent) && !isHomeDirectory(parent) {
		d.imageRoots = append(slices.Clone(d.dataRoots), parent)
	}
	mainFile, err := d.openRegularFile(realPath, filepath.Base(path), "")
	if err != nil {
		return nil, nil, stripPathError(err)
	}
	d.recordAccess(filepath.Join(modelDirectory, filepath.Base(path)))
	d.recordAccess(realPath)
	return d, mainFile, nil
}

func resolveRealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func isHomeDirectory(directory string) bool {
	home, _ := os.UserHomeDir() // on error, home is empty and Stat fails
	homeInfo, homeErr := os.Stat(home)
	directoryInfo, directoryErr := os.Stat(directory)
	return homeErr == nil && directoryErr == nil && os.SameFile(homeInfo, directoryInfo)
}

// stripPathError strips the operation and path from err, because the caller names the file.
func stripPathError(err error) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return fs.ErrNotExist
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// findAllowedRoot returns the allowed directory that lexically contains path.
func (d *diskFileSystem) findAllowedRoot(path string, isImage bool) (root, relativePath string, err error) {
	roots := d.dataRoots
	if isImage {
		roots = d.imageRoots
	}
	for _, root := range roots {
		if relativePath, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relativePath) {
			return root, relativePath, nil
		}
	}
	return "", "", errOutsideAllowedDirectories
}

func (d *diskFileSystem) resolvePath(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.modelDirectory, name)
}

func (d *diskFileSystem) openFile(name string, isImage bool) (File, error) {
	// The lexical check comes first, because even a stat of path can access a network share.
	path := d.resolvePath(name)
	if _, err := d.checkAccess(path, isImage); err != nil {
		return nil, err
	}
	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, stripPathError(err)
	}
	root, err := d.checkAccess(realPath, isImage)
	if err != nil {
		return nil, err
	}
	f, err := d.openRegularFile(realPath, filepath.Base(path), root)
	return f, stripPathError(err)
}

// checkAccess returns the allowed directory that contains path, and records path as accessed or rejected.
func (d *diskFileSystem) checkAccess(path string, isImage bool) (root string, err error) {
	if root, _, err = d.findAllowedRoot(path, isImage); err == nil {
		d.recordAccess(path)
		return root, nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.rejectedPaths[path] = true
	return "", err
}

func (d *diskFileSystem) openRegularFile(realPath, name, root string) (File, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.isClosed.Load() {
		return nil, fs.ErrClosed
	}
	if f := d.files[realPath]; f != nil {
		return f, nil
	}
	content := &diskFile{path: realPath, root: root, isSourceClosed: &d.isClosed}
	handle, info, err := content.openHandle()
	if err != nil {
		return nil, err
	}
	content.info = info
	d.files[realPath] = &sizedFile{content, name, info.Size()}
	return d.files[realPath], handle.Close()
}

func (d *diskFileSystem) listDirectory(name string, isImage bool) []string {
	path := d.resolvePath(name)
	root, relativePath, err := d.findAllowedRoot(path, isImage)
	if err != nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if names, isCached := d.listings[path]; isCached {
		return names
	}
	var names []string
	if rootHandle, err := os.OpenRoot(root); err == nil {
		defer rootHandle.Close()
		if info, err := rootHandle.Stat(relativePath); err == nil && info.IsDir() {
			entries, _ := fs.ReadDir(rootHandle.FS(), filepath.ToSlash(relativePath)) // an unreadable directory yields no candidates
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
		}
	}
	d.listings[path] = names
	return names
}

func (d *diskFileSystem) findByBaseName(string) string { return "" }

func (d *diskFileSystem) recordAccess(path string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.isAccessed[path] {
		d.isAccessed[path] = true
		d.accessedPaths = append(d.accessedPaths, path)
	}
}

// ListRejectedPaths returns the referenced disk paths that are outside the allowed directories. Callers must not access
// these paths, because a path may refer to a network share.
func (s *Source) ListRejectedPaths() []string {
	if s.disk == nil {
		return nil
	}
	s.disk.mutex.Lock()
	defer s.disk.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.disk.rejectedPaths))
}

func (d *diskFileSystem) closeFiles() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.isClosed.Store(true)
	for _, f := range d.files {
		f.content.(*diskFile).closeUnusedHandle()
	}
	d.files = nil
	return nil
}
