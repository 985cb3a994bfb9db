package obj

import (
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
)

// OpenReferences records in src the same material libraries and images as Read, without parsing the geometry.
func OpenReferences(src *source.Source) error {
	document, err := text.Open(src, src.GetMainFile())
	if err != nil {
		return err
	}
	if _, err := document.Split(); err != nil {
		return err
	}
	var libraryArguments []string
	if err := document.ScanInOrder(func(scanner *text.Scanner) {
		for ; scanner.HasLine(); scanner.SkipLine() {
			if string(scanner.ReadKeyword()) == "mtllib" {
				libraryArguments = append(libraryArguments, scanner.ReadRemainder())
			}
		}
	}); err != nil {
		return err
	}
	r := &reader{Builder: builder.New(src, "Wavefront OBJ"), src: src, document: document}
	return r.newMaterialLibrary(map[string]bool{}).loadLibraries(libraryArguments)
}
