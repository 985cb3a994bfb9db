// Package source gives one model sandboxed access to a directory or a zip archive. It restricts which files the
// model may read, repairs incorrect paths written by exporters, and enforces a memory limit.
package source

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"sync/atomic"

	"orbitviewer/internal/scene"
)

const (
	// MaxFileBytes is the maximum size of a file on disk or of a decompressed archive entry.
	MaxFileBytes int64 = 4 << 30
	// DefaultMemoryBytes is the default limit on a model's decoded size.
	DefaultMemoryBytes int64 = 8 << 30
	// MaxNodeCount is the maximum number of nodes in a model.
	MaxNodeCount = 5_000_000
)

// Limits are the user-configurable restrictions on loading a model.
type Limits struct {
	MemoryBytes        int64    // 0 selects DefaultMemoryBytes
	AllowedDirectories []string // readable in addition to the model's directory

	TessellationQuality TessellationQuality // "" selects NormalTessellation
}

// Source provides an importer's files. All methods except SelectArchiveEntry and Close are safe for concurrent use.
type Source struct {
	ctx    context.Context
	report *scene.Report

	// memory and progress are shared with the sources that OpenArchiveEntry returns.
	memory   *memoryBudget
	progress *atomic.Uint64 // the bits of a float64

	mainFile File
	resolver *resolver       // nil if there are no external files
	disk     *diskFileSystem // nil for NewFromBytes and OpenArchiveEntry
	opener   Opener          // replaces resolver if set

	archiveDepth        int
	tessellationQuality TessellationQuality
}

// Open opens the model at path, which must be a regular file of at most MaxFileBytes.
func Open(ctx context.Context, path string, limits Limits) (*Source, error) {
	disk, mainFile, err := openDisk(path, limits.AllowedDirectories)
	if err != nil {
		return nil, err
	}
	s := newSource(ctx, mainFile, limits)
	s.resolver, s.disk = &resolver{fileSystem: disk}, disk
	return s, nil
}

// NewFromBytes returns an in-memory Source with no external files.
func NewFromBytes(ctx context.Context, name string, data []byte, limits Limits) *Source {
	return newSource(ctx, NewMemoryFile(name, data), limits)
}

// Opener opens a file that a model references.
type Opener func(reference string, isImage bool) (File, error)

// NewFromOpener returns a Source that delegates the resolution of references, and the directory restrictions, to
// opener.
func NewFromOpener(ctx context.Context, mainFile File, opener Opener, limits Limits) *Source {
	s := newSource(ctx, mainFile, limits)
	s.opener = opener
	return s
}

// WithMainFile returns a copy of s whose main file is mainFile, such as a converted form of the original. The copy
// shares all other state with s.
func (s *Source) WithMainFile(mainFile File) *Source {
	converted := *s
	converted.mainFile = mainFile
	return &converted
}

func newSource(ctx context.Context, mainFile File, limits Limits) *Source {
	if limits.MemoryBytes <= 0 {
		limits.MemoryBytes = DefaultMemoryBytes
	}
	return &Source{
		ctx: ctx, mainFile: mainFile, report: new(scene.Report), memory: &memoryBudget{limitBytes: limits.MemoryBytes}, progress: new(atomic.Uint64),
		tessellationQuality: limits.TessellationQuality,
	}
}

// NewMemoryFile wraps data in a File.
func NewMemoryFile(name string, data []byte) File {
	return NewFile(name, bytes.NewReader(data), int64(len(data)))
}

// NewFile wraps the first size bytes of content in a File.
func NewFile(name string, content io.ReaderAt, size int64) File {
	return &sizedFile{content, name, size}
}

// GetMainFile returns the model file.
func (s *Source) GetMainFile() File { return s.mainFile }

// OpenData opens a file that the model references, such as a buffer or a material library.
// The Source closes it. The error for a missing file wraps fs.ErrNotExist.
func (s *Source) OpenData(reference string) (File, error) {
	return s.resolveReference(reference, false)
}

// OpenImage opens an image that the model references. Unlike OpenData, it also allows files under the parent of the
// model's directory, and rejects a file that is larger than the memory limit.
func (s *Source) OpenImage(reference string) (File, error) {
	f, err := s.resolveReference(reference, true)
	if err == nil && f.Size() > s.memory.limitBytes {
		return nil, s.memory.newLimitError(f.Size(), fmt.Sprintf("%q", reference))
	}
	return f, err
}

// SelectArchiveEntry sets the main file to the entry of archive with the given name. Afterwards, references resolve
// only within archive and the archives that enclose it.
func (s *Source) SelectArchiveEntry(archive *Archive, name string) error {
	mainFile, err := archive.Open(name)
	if err != nil {
		return err
	}
	entryResolver := &resolver{fileSystem: archiveFileSystem{archive, path.Dir(name)}}
	if s.archiveDepth > 0 {
		entryResolver.enclosing = s.resolver
	}
	s.mainFile, s.resolver, s.opener = mainFile, entryResolver, nil
	s.archiveDepth++
	return nil
}

// OpenArchiveEntry returns a new Source whose main file is the entry of archive with the given name. The new Source has
// its own report, shares the memory limit of s, and need not be closed.
func (s *Source) OpenArchiveEntry(archive *Archive, name string) (*Source, error) {
	entry := &Source{ctx: s.ctx, report: new(scene.Report), memory: s.memory, progress: s.progress, resolver: s.resolver, archiveDepth: s.archiveDepth}
	entry.tessellationQuality = s.tessellationQuality
	return entry, entry.SelectArchiveEntry(archive, name)
}

// GetArchiveDepth returns the number of archives that enclose the main file.
func (s *Source) GetArchiveDepth() int { return s.archiveDepth }

// SetProgress publishes the completed fraction of a slow import, from 0 to 1.
func (s *Source) SetProgress(fraction float64) { s.progress.Store(math.Float64bits(fraction)) }

// GetProgress returns the last value of SetProgress, or 0.
func (s *Source) GetProgress() float64 { return math.Float64frombits(s.progress.Load()) }

// GetContext returns the context that cancels the load.
func (s *Source) GetContext() context.Context { return s.ctx }

// GetReport returns the model's diagnostics report.
func (s *Source) GetReport() *scene.Report { return s.report }

// ListPaths returns every disk path that was opened or found missing, starting with the path of the main file.
func (s *Source) ListPaths() []string {
	if s.disk == nil {
		return nil
	}
	s.disk.mutex.Lock()
	defer s.disk.mutex.Unlock()
	return slices.Clone(s.disk.accessedPaths)
}

// Close closes every file. Later reads fail.
func (s *Source) Close() error {
	if s.disk == nil {
		return nil
	}
	return s.disk.closeFiles()
}
