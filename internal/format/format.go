// Package format detects a model file's format and dispatches to its importer.
// To add a format, write its package and add a row to listModelImporters.
package format

import (
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Importer describes one file format and the functions that detect and read it.
type Importer struct {
	Name       string   // as shown to users, such as "glTF"
	Extensions []string // lower case, without a dot
	MIMETypes  []MIMEType
	// Detect returns the confidence that a file is in this format. It is nil if only the extension identifies the
	// format.
	Detect func(Probe) Confidence
	Read   func(*source.Source) (*scene.Model, error)
	// OpenReferences opens every external file that Read would open. It is nil if the format is self-contained.
	OpenReferences func(*source.Source) error
	// ListComponents returns the paths of the model files that the given assembly file may reference. It is nil if the
	// format has no assemblies.
	ListComponents func(*source.Source, source.File) ([]string, error)
}

// MIMEType is a mime-type element of the freedesktop.org Shared MIME-info database.
type MIMEType struct {
	Type       string
	Comment    string
	SubClassOf string // empty if there is no parent type
	Globs      []Glob
	Magic      []MagicMatch // a file has this type if any of the elements matches
}

// Glob is a file name pattern of a MIMEType.
type Glob struct {
	Pattern string
	Weight  int // 0 selects the database's default, 50
}

// MagicMatch is a match element of type "string".
type MagicMatch struct {
	Offset int
	Value  string // raw bytes, not escaped
}

var defaultRegistry = newRegistry(listModelImporters())

// ListImporters returns every importer in order of preference. The last importer reads zip archives, and has no MIME
// type.
func ListImporters() []Importer { return newRegistry(listModelImporters()).importers }

// ListExtensions returns the Extensions of every importer.
func ListExtensions() []string { return defaultRegistry.listExtensions() }

// ListNames returns the Name of every importer.
func ListNames() []string { return defaultRegistry.listNames() }

// IsSupportedPath reports whether an importer handles the extension of path.
func IsSupportedPath(path string) bool { return defaultRegistry.findByPath(path) >= 0 }

// IsKnownPath reports whether the extension of path belongs to an importer or is listed in unsupportedFormats.
func IsKnownPath(path string) bool {
	return IsSupportedPath(path) || checkUnsupportedExtension(parseExtension(path)) != nil
}

// Read detects the format of src and reads the model's structure. Errors omit the file name.
// An importer's panic is returned as a *parallel.PanicError.
func Read(src *source.Source) (*scene.Model, error) { return defaultRegistry.readModel(src) }
