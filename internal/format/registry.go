package format

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// registry is an immutable importer table.
type registry struct{ importers []Importer }

// newRegistry returns a registry of modelImporters followed by the zip importer. The zip importer uses the returned
// registry to read an archive's entries.
func newRegistry(modelImporters []Importer) *registry {
	r := new(registry)
	r.importers = append(slices.Clip(modelImporters), Importer{
		Name: "zip", Extensions: []string{"zip"}, Detect: newHeaderDetector(hasZipSignature, SignatureMatch), Read: r.readArchive,
	})
	return r
}

func (r *registry) listNames() (names []string) {
	for _, importer := range r.importers {
		names = append(names, importer.Name)
	}
	return names
}

func (r *registry) listExtensions() (extensions []string) {
	for _, importer := range r.importers {
		extensions = append(extensions, importer.Extensions...)
	}
	return extensions
}

func (r *registry) describeSupportedFormats() string {
	return "supported formats: " + strings.Join(r.listNames(), ", ")
}

func parseExtension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// findByExtension returns the index of the first importer of extension, or -1.
func (r *registry) findByExtension(extension string) int {
	return slices.IndexFunc(r.importers, func(importer Importer) bool { return slices.Contains(importer.Extensions, extension) })
}

func (r *registry) findByPath(path string) int { return r.findByExtension(parseExtension(path)) }

// findByContent returns the index of the first importer with the highest Confidence, or -1.
func (r *registry) findByContent(probe Probe) int {
	bestIndex, bestConfidence := -1, NoMatch
	for i, importer := range r.importers {
		if importer.Detect == nil {
			continue
		}
		if confidence := importer.Detect(probe); confidence > bestConfidence {
			bestIndex, bestConfidence = i, confidence
		}
	}
	return bestIndex
}

func (r *registry) readModel(src *source.Source) (model *scene.Model, err error) {
	err = parallel.CatchPanic(func() error {
		importer, err := r.selectImporter(src.GetMainFile())
		if err == nil {
			model, err = importer.Read(src)
		}
		return err
	})
	return model, err
}

// selectImporter returns the importer for file. It uses the file's extension only if its content matches neither an
// importer nor a signature in unsupportedFormats.
func (r *registry) selectImporter(file source.File) (*Importer, error) {
	if file.Size() == 0 {
		return nil, errors.New("the file is empty")
	}
	header, err := source.ReadHeader(file, probeHeaderBytes)
	if err != nil {
		return nil, err
	}
	probe := Probe{Header: header, FileSize: file.Size(), Extension: parseExtension(file.Name())}
	if i := r.findByContent(probe); i >= 0 {
		return &r.importers[i], nil
	}
	if err := r.checkUnsupportedSignature(header); err != nil {
		return nil, err
	}
	if i := r.findByExtension(probe.Extension); i >= 0 {
		return &r.importers[i], nil
	}
	if err := checkUnsupportedExtension(probe.Extension); err != nil {
		return nil, err
	}
	return nil, errors.New("file format not recognised; " + r.describeSupportedFormats())
}
