package format

import (
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// OpenReferences opens the external files of the model in src, so that src.ListPaths includes them. If it returns an
// error, src.ListPaths may be incomplete.
func OpenReferences(src *source.Source) error {
	return parallel.CatchPanic(func() error {
		importer, err := defaultRegistry.selectImporter(src.GetMainFile())
		if err != nil || importer.OpenReferences == nil {
			return err
		}
		return importer.OpenReferences(src)
	})
}

// discardModel returns an OpenReferences function that calls read and discards the model. It is for formats that have
// no faster way to find their references.
func discardModel(read func(*source.Source) (*scene.Model, error)) func(*source.Source) error {
	return func(src *source.Source) error {
		_, err := read(src)
		return err
	}
}
