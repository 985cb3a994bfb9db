package cad

import (
	"path"
	"slices"
	"strings"

	"orbitviewer/internal/format/cad/part21"
	"orbitviewer/internal/format/source"
)

// MaxFileCount is the maximum number of files in an assembly.
const MaxFileCount = 50_000

// ResolveReference resolves reference, which is a path stored in the file at referrerPath. A relative reference is
// converted to a path relative to the main file's directory.
func ResolveReference(referrerPath, reference string) string {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if path.IsAbs(reference) || strings.Contains(reference, ":") { // a drive letter or a URL
		return reference
	}
	return path.Join(path.Dir(referrerPath), reference)
}

// ListReferences returns every string in a STEP file that may name another file. The result includes every reference
// that an import opens, and may include other strings.
func ListReferences(src *source.Source, file source.File) ([]string, error) {
	text, err := ReadText(src, file)
	if err != nil {
		return nil, err
	}
	defer src.Release(int64(len(text)))
	var references []string
	for keyword, nameCount := range map[string]int{"EXTERNAL_IDENTIFICATION_ASSIGNMENT": 1, "DOCUMENT_FILE": 2, "DOCUMENT": 2} {
		for parameters := range part21.FindRecords(text, keyword) {
			references = append(references, parameters[:min(nameCount, len(parameters))]...)
		}
	}
	slices.Sort(references)
	return slices.DeleteFunc(slices.Compact(references), func(reference string) bool { return reference == "" }), nil
}

// OpenReferences recursively opens the files that the STEP assembly in src references.
func OpenReferences(src *source.Source) error {
	files, paths := []source.File{src.GetMainFile()}, map[source.File]string{src.GetMainFile(): src.GetMainFile().Name()}
	for i := 0; i < min(len(files), MaxFileCount) && src.GetContext().Err() == nil; i++ {
		references, _ := ListReferences(src, files[i]) // an unreadable file is skipped, as it is during an import
		for _, reference := range references {
			reference = ResolveReference(paths[files[i]], reference)
			if file, err := src.OpenData(reference); err == nil && paths[file] == "" {
				files, paths[file] = append(files, file), reference
			}
		}
	}
	return src.GetContext().Err()
}
