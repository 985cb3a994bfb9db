package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"orbitviewer/internal/base/bytesize"
)

const (
	// MaxCompressionRatio limits the ratio of a file's uncompressed size to its compressed size. The limit is far above
	// the ratio of real model files. Images are exempt, because a single-colour TGA or BMP reaches the maximum ratio of
	// Deflate.
	MaxCompressionRatio = 200
	// RatioExemptBytes is the uncompressed size up to which MaxCompressionRatio does not apply.
	RatioExemptBytes = 16 << 20

	maxEntryPathDepth = 32
	// maxCentralDirectoryBytes limits the size of the central directory, because it is parsed in full. The limit allows
	// about 100,000 entries.
	maxCentralDirectoryBytes = 16 << 20
)

// Archive is a zip file. It is never extracted to disk, so its entry names and symlinks cannot reference files on disk.
type Archive struct {
	source          *Source
	names           []string
	storedNames     []string // in the order of the central directory
	entries         map[string]*archiveEntry
	directories     map[string][]string
	namesByBaseName map[string][]string // keyed by toFoldedName

	mutex                    sync.Mutex
	remainingCompressedBytes int64 // archive size minus the compressed sizes of the opened entries
}

type archiveEntry struct {
	*zip.File
	once    sync.Once
	content File
	err     error
}

// OpenArchive parses the central directory of the main file, which must be a zip.
func (s *Source) OpenArchive() (*Archive, error) { return s.OpenArchiveFile(s.mainFile) }

// OpenArchiveFile parses the central directory of file, which must be a zip. Its entries count against the memory limit
// of s.
func (s *Source) OpenArchiveFile(file File) (*Archive, error) {
	limitedReader := &limitedReaderAt{ReaderAt: file, remainingBytes: maxCentralDirectoryBytes}
	reader, err := zip.NewReader(limitedReader, file.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("zip archive is corrupt or truncated")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("zip central directory: %w", err)
	}
	limitedReader.isLimitDisabled = true
	a := &Archive{
		source: s, remainingCompressedBytes: file.Size(),
		entries: map[string]*archiveEntry{}, directories: map[string][]string{}, namesByBaseName: map[string][]string{},
	}
	for _, f := range reader.File {
		// Names are CP437 unless they have the UTF-8 flag (APPNOTE.TXT, appendix D). macOS writes UTF-8 without the
		// flag, so any valid UTF-8 name is treated as UTF-8.
		name := cleanEntryName(decodeLegacyName(f.Name, charmap.CodePage437))
		if f.Mode().IsRegular() && !strings.HasSuffix(f.Name, `\`) && a.entries[name] == nil && !shouldSkipEntry(name) {
			a.addEntry(name, f)
		}
	}
	a.storedNames, a.names = a.names, slices.Sorted(slices.Values(a.names))
	return a, nil
}

func cleanEntryName(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}

// limitedReaderAt fails once the total size of its reads exceeds remainingBytes.
type limitedReaderAt struct {
	io.ReaderAt
	remainingBytes  int
	isLimitDisabled bool
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if !r.isLimitDisabled {
		if r.remainingBytes -= len(p); r.remainingBytes < 0 {
			return 0, fmt.Errorf("size exceeds the limit of %s", bytesize.Format(maxCentralDirectoryBytes))
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// shouldSkipEntry reports whether name is empty, exceeds a path limit, or is a macOS resource fork. A resource fork has
// the same extension as the file that it describes, and could be mistaken for a model.
func shouldSkipEntry(name string) bool {
	return name == "" || len(name) > maxReferenceBytes || strings.Count(name, "/") > maxEntryPathDepth ||
		strings.Contains("/"+name, "/__MACOSX/") || strings.HasPrefix(path.Base(name), "._")
}

func (a *Archive) addEntry(name string, f *zip.File) {
	a.names = append(a.names, name)
	a.entries[name] = &archiveEntry{File: f}
	// Index the undecoded name too. If the entry name and a reference use the same unknown code page, their raw bytes
	// match.
	for _, baseName := range slices.Compact([]string{toFoldedName(path.Base(name)), toFoldedName(path.Base(cleanEntryName(f.Name)))}) {
		a.namesByBaseName[baseName] = append(a.namesByBaseName[baseName], name)
	}
	for isListed := false; !isListed && name != "."; name = path.Dir(name) {
		directory := path.Dir(name)
		isListed = a.directories[directory] != nil
		a.directories[directory] = append(a.directories[directory], path.Base(name))
	}
}

// ListNames returns the sorted paths of the file entries.
func (a *Archive) ListNames() []string { return a.names }

// ListNamesInStoredOrder returns the paths of the file entries in the order of the central directory.
func (a *Archive) ListNamesInStoredOrder() []string { return a.storedNames }

// GetSize returns the declared uncompressed size of an entry. name must come from ListNames.
func (a *Archive) GetSize(name string) uint64 { return a.entries[name].UncompressedSize64 }

// Open decompresses an entry into memory, reserves its size against the memory limit, and caches the result.
func (a *Archive) Open(name string) (File, error) { return a.openEntry(name, false) }

func (a *Archive) openEntry(name string, isImage bool) (File, error) {
	entry := a.entries[name]
	if entry == nil {
		return nil, fs.ErrNotExist
	}
	entry.once.Do(func() {
		if entry.content, entry.err = a.decompressEntry(entry.File, path.Base(name), isImage); entry.err != nil {
			entry.err = fmt.Errorf("zip entry %q: %w", name, entry.err)
		}
	})
	return entry.content, entry.err
}

func (a *Archive) reserveEntry(f *zip.File, isImage bool) error {
	const encryptedFlag = 1
	if f.Flags&encryptedFlag != 0 {
		return errors.New("entry is password-protected; extract the archive first")
	}
	if err := checkFileSize(f.UncompressedSize64); err != nil {
		return err
	}
	if !isImage && f.UncompressedSize64 > RatioExemptBytes && f.UncompressedSize64/MaxCompressionRatio > f.CompressedSize64 {
		return fmt.Errorf("compressed size %s and uncompressed size %s exceed the compression ratio limit of %d times; if you trust the archive, extract it first",
			bytesize.Format(f.CompressedSize64), bytesize.Format(f.UncompressedSize64), MaxCompressionRatio)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if f.CompressedSize64 > uint64(a.remainingCompressedBytes) {
		return fmt.Errorf("compressed size %d exceeds the archive's remaining %d bytes", f.CompressedSize64, a.remainingCompressedBytes)
	}
	a.remainingCompressedBytes -= int64(f.CompressedSize64)
	return a.source.Reserve(int64(f.UncompressedSize64), "zip decompression")
}

func (a *Archive) decompressEntry(f *zip.File, name string, isImage bool) (File, error) {
	if err := a.reserveEntry(f, isImage); err != nil {
		return nil, err
	}
	decompressor, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("compression method %d is not supported; extract the archive first", f.Method)
	} else if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	data := make([]byte, f.UncompressedSize64)
	for chunk := range slices.Chunk(data, 4<<20) {
		if err := a.source.ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := io.ReadFull(decompressor, chunk); err != nil {
			return nil, fmt.Errorf("corrupt data: %w", err)
		}
	}
	// Reading to EOF verifies the uncompressed size and the CRC-32.
	if _, err := io.Copy(io.Discard, decompressor); err != nil {
		return nil, fmt.Errorf("corrupt data: %w", err)
	}
	return NewMemoryFile(name, data), nil
}
