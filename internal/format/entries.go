package format

import (
	"fmt"
	"path"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/threemf"
)

// Entry is a model in an archive, or a standalone file.
type Entry struct {
	*source.Source
	Name string // the path in the archive, including the paths of nested archives; empty for a standalone file
}

// WrapError prefixes err with e.Name, unless e.Name is empty.
func (e Entry) WrapError(err error) error {
	if e.Name == "" {
		return err
	}
	return fmt.Errorf("%q: %w", e.Name, err)
}

// ExpandArchive returns every model in the main file of src, if that file is a zip. The result is sorted by name, and
// includes the models in nested zips. If the main file is not a zip or contains no model, the only entry is src itself.
func ExpandArchive(src *source.Source) ([]Entry, error) {
	entries, err := defaultRegistry.expandEntry(Entry{Source: src})
	if err == nil && entries == nil {
		entries = []Entry{{Source: src}}
	}
	return entries, err
}

func (r *registry) expandEntry(entry Entry) ([]Entry, error) {
	if importer, err := r.selectImporter(entry.GetMainFile()); err != nil || importer != &r.importers[r.findByExtension("zip")] {
		return []Entry{entry}, nil
	}
	archive, err := openArchive(entry.Source)
	if err != nil {
		return nil, entry.WrapError(err)
	}
	if threemf.IsPackage(archive) {
		return []Entry{entry}, nil
	}
	names := slices.Sorted(slices.Values(r.listModelEntries(entry.Source, archive)))
	children := make([][]Entry, len(names))
	err = parallel.TryEach(entry.GetContext(), len(names), func(i int) error {
		child, err := entry.OpenArchiveEntry(archive, names[i])
		if err != nil {
			return entry.WrapError(err)
		}
		children[i], err = r.expandEntry(Entry{child, path.Join(entry.Name, names[i])})
		return err
	})
	return slices.Concat(children...), err
}
