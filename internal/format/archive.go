package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/threemf"
	"orbitviewer/internal/format/usd"
	"orbitviewer/internal/scene"
)

// maxArchiveDepth permits three nested zips: for example, a 3MF package inside the author's zip, which is inside a
// download site's zip.
const maxArchiveDepth = 3

func openArchive(src *source.Source) (*source.Archive, error) {
	if src.GetArchiveDepth() == maxArchiveDepth {
		return nil, fmt.Errorf("archive nesting depth exceeds the limit of %d", maxArchiveDepth)
	}
	return src.OpenArchive()
}

func (r *registry) readArchive(src *source.Source) (*scene.Model, error) {
	archive, err := openArchive(src)
	if err != nil {
		return nil, err
	}
	if threemf.IsPackage(archive) {
		return threemf.Read(src)
	}
	entryNames := r.listModelEntries(src, archive)
	if len(entryNames) == 0 {
		return nil, r.newNoModelError(archive)
	}
	selectedName := entryNames[0]
	if len(entryNames) > 1 {
		src.GetReport().Add(scene.Repair, "", fmt.Sprintf(
			"the archive contains %d models, and %q is shown; --multi-file-mode=all adds the others, such as %q", len(entryNames), selectedName, entryNames[1]))
	}
	if err := src.SelectArchiveEntry(archive, selectedName); err != nil {
		return nil, err
	}
	model, err := r.readModel(src)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", selectedName, err)
	}
	model.Metadata = append(model.Metadata, scene.Property{Name: "archive entry", Value: selectedName})
	return model, nil
}

// listModelEntries returns the entries of archive that are top-level models, sorted by the index of their importer in
// r.importers, then by descending size. It omits USD layers and assembly components that another entry references.
func (r *registry) listModelEntries(src *source.Source, archive *source.Archive) []string {
	names := slices.DeleteFunc(slices.Clone(archive.ListNames()), func(name string) bool { return r.findByPath(name) < 0 })
	names = usd.RemoveReferencedLayers(src, archive, names)
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(r.findByPath(a), r.findByPath(b)), cmp.Compare(archive.GetSize(b), archive.GetSize(a)))
	})
	return r.removeComponents(src, archive, names)
}

// newNoModelError returns the error for an archive without a model. If an entry is in a known unsupported format, the
// error names the first such entry.
func (r *registry) newNoModelError(archive *source.Archive) error {
	for _, name := range archive.ListNames() {
		if err := checkUnsupportedExtension(parseExtension(name)); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return errors.New("the archive contains no model; " + r.describeSupportedFormats())
}
