package threemf

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"orbitviewer/internal/format/source"
)

const relationshipsPath = "_rels/.rels"

// partIndex maps part names to zip entries. Part names are case-insensitive. Depending on the exporter, references,
// entry names or both are percent-encoded.
type partIndex struct {
	*source.Archive
	entriesByName map[string]string // keyed by normalizePartName
}

func newPartIndex(archive *source.Archive) *partIndex {
	index := &partIndex{archive, map[string]string{}}
	for _, name := range archive.ListNames() {
		index.entriesByName[normalizePartName(name)] = name
	}
	return index
}

func normalizePartName(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + name))
}

// findEntry returns the name of the zip entry for a part name, or "".
func (x *partIndex) findEntry(partName string) string {
	exactName := strings.TrimPrefix(partName, "/")
	if _, exists := slices.BinarySearch(x.ListNames(), exactName); exists {
		return exactName
	}
	return x.entriesByName[normalizePartName(partName)]
}

// findRootPart returns the target of the package's 3D model relationship or, if there is none, the first model part.
func (x *partIndex) findRootPart() (string, error) {
	if entry := x.findEntry(relationshipsPath); entry != "" {
		file, err := x.Open(entry)
		if err != nil {
			return "", err
		}
		for s := newTagScanner(file); ; {
			t, err := s.readTag()
			if err == io.EOF {
				break
			} else if err != nil {
				return "", fmt.Errorf("%s: %w", relationshipsPath, err)
			}
			if t.name == "Relationship" && strings.HasSuffix(t.getString("Type"), "/3dmodel") {
				if root := x.findEntry(t.getString("Target")); root != "" {
					return root, nil
				}
				break
			}
		}
	}
	if i := slices.IndexFunc(x.ListNames(), isModelPart); i >= 0 {
		return x.ListNames()[i], nil
	}
	return "", errors.New("the package contains no 3D model part (3D/*.model)")
}
