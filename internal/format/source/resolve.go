package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"orbitviewer/internal/scene"
)

// maxReferenceBytes is PATH_MAX on Linux.
const maxReferenceBytes = 4096

// fileSystem is a directory on disk or an archive. Names use forward slashes and are relative to the model's directory.
type fileSystem interface {
	openFile(name string, isImage bool) (File, error)
	listDirectory(directory string, isImage bool) []string
	// findByBaseName returns the path of a file that has the same base name as name. Among several such files, it
	// prefers the file nearest to the model. It returns "" if there is no such file, or if the file system has no base
	// name index.
	findByBaseName(name string) string
}

// resolver finds the files that a model references in a fileSystem.
type resolver struct {
	fileSystem
	enclosing *resolver // for a nested archive, the archive that contains it
	listings  sync.Map  // maps a listingKey to a *directoryListing
}

type listingKey struct {
	directory string
	isImage   bool
}

func (s *Source) resolveReference(reference string, isImage bool) (File, error) {
	if len(reference) > maxReferenceBytes {
		return nil, fmt.Errorf("%.40q…: path length exceeds the limit of %d bytes", reference, maxReferenceBytes)
	}
	if s.opener != nil {
		return s.opener(reference, isImage)
	}
	f, name, err := s.findFile(reference, isImage)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", DecodeName(reference), err)
	}
	if normalizeName(name) != normalizeName(path.Clean(reference)) {
		s.report.Add(scene.Repair, "", fmt.Sprintf("%q was resolved to %q", DecodeName(reference), name))
	}
	return f, nil
}

// OpenSibling opens name in the model's directory. It is for optional files that the model does not reference
// explicitly. Unlike OpenData it does not repair the path, so it never lists a directory.
func (s *Source) OpenSibling(name string) (File, error) {
	if s.resolver == nil {
		return nil, fs.ErrNotExist
	}
	return s.resolver.openFile(name, false)
}

// RecordImageReference adds the path of a referenced image to ListPaths. It is for images that the model may not use.
// It reports no diagnostic, and fails only if the memory limit is exceeded or the load is cancelled.
func (s *Source) RecordImageReference(reference string) error {
	if s.archiveDepth > 0 || len(reference) > maxReferenceBytes {
		return nil
	}
	const recordBytes = 1024 // the estimated size of the absolute path, its map entries and the File
	if err := s.Reserve(int64(recordBytes+2*len(reference)), "texture paths"); err != nil {
		return err
	}
	_, _, _ = s.findFile(reference, true) // a missing file is recorded too
	return s.ctx.Err()
}

func (s *Source) findFile(reference string, isImage bool) (f File, name string, err error) {
	name = strings.ReplaceAll(reference, `\`, "/")
	if scheme, rest, ok := strings.Cut(name, "://"); ok && len(scheme) > 1 && !strings.Contains(scheme, "/") {
		if !strings.EqualFold(scheme, "file") {
			return nil, "", errors.New("network URLs are not allowed")
		}
		name = rest
	}
	if s.resolver == nil || name == "" {
		return nil, "", fs.ErrNotExist
	}
	return s.resolver.findFile(path.Clean(name), isImage)
}

func (r *resolver) findFile(name string, isImage bool) (f File, resolvedName string, err error) {
	// The decoded name is opened first, so that ListPaths contains it if the file is missing. The undecoded name is the
	// first fallback candidate.
	f, err = r.openFile(DecodeName(name), isImage)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errOutsideAllowedDirectories) {
		return f, name, err
	}
	for _, candidate := range r.listCandidatePaths(name, isImage) {
		if candidate, exists := r.matchPath(candidate, isImage); exists {
			if f, err := r.openFile(candidate, isImage); !errors.Is(err, errOutsideAllowedDirectories) {
				return f, candidate, err
			}
		}
	}
	if r.enclosing != nil {
		return r.enclosing.findFile(name, isImage)
	}
	return nil, "", err
}

// listCandidatePaths returns fallback paths for name, most likely first. They include suffixes of name. An absolute
// path from another machine usually ends with the subdirectories that are distributed with the model.
func (r *resolver) listCandidatePaths(name string, isImage bool) []string {
	const maxSuffixDepth = 4
	candidates := []string{name}
	components := strings.Split(name, "/")
	for i := max(1, len(components)-maxSuffixDepth); i < len(components); i++ {
		candidates = append(candidates, path.Join(components[i:]...))
	}
	if nearestName := r.findByBaseName(name); nearestName != "" {
		return append(candidates, nearestName)
	}
	if baseName := path.Base(name); isImage {
		candidates = append(candidates, "textures/"+baseName, "../textures/"+baseName)
	}
	return candidates
}

// matchPath looks up each component of the relative path name, ignoring differences in letter case and encoding. It
// returns the path with the file system's letter case and encoding.
func (r *resolver) matchPath(name string, isImage bool) (matchedPath string, exists bool) {
	matchedPath = "."
	for component := range strings.SplitSeq(name, "/") {
		if component != ".." {
			if component = r.getListing(matchedPath, isImage).findName(component); component == "" {
				return "", false
			}
		}
		matchedPath = path.Join(matchedPath, component)
	}
	return matchedPath, true
}

func (r *resolver) getListing(directory string, isImage bool) *directoryListing {
	key := listingKey{directory, isImage}
	listing, isCached := r.listings.Load(key)
	if !isCached {
		listing, _ = r.listings.LoadOrStore(key, newDirectoryListing(r.listDirectory(directory, isImage)))
	}
	return listing.(*directoryListing)
}
