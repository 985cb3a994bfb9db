package loader

import (
	"context"

	"orbitviewer/internal/format"
	"orbitviewer/internal/format/source"
)

// References are the absolute paths of a model and of the files that it refers to, including missing files.
type References struct {
	AccessedPaths []string
	RejectedPaths []string // outside the allowed directories; callers must not access them
}

func (r *References) addSource(src *source.Source) {
	r.AccessedPaths, r.RejectedPaths = append(r.AccessedPaths, src.ListPaths()...), append(r.RejectedPaths, src.ListRejectedPaths()...)
}

// ListReferences returns the references of the job's files. The result is complete after the Opened event.
func (j *Job) ListReferences() (references References) {
	j.files.visitSources(references.addSource)
	return references
}

// ReadReferences returns the references of the model at path without loading it. For an invalid file it returns the
// references found before the error.
func ReadReferences(ctx context.Context, path string, limits source.Limits) (references References) {
	if src, err := openSource(ctx, path, limits); err == nil {
		defer src.Close()
		_ = format.OpenReferences(src) // loading the model reports the same error
		references.addSource(src)
	}
	return references
}
