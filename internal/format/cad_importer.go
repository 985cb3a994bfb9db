package format

import (
	"time"

	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/external"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// newCADReader returns the Read function for formatName, which is cad.STEP or cad.IGES.
func newCADReader(formatName string) func(*source.Source) (*scene.Model, error) {
	return func(src *source.Source) (*scene.Model, error) {
		// Timeout is long because Open CASCADE reports no progress while it meshes one face or links the entities of a
		// file.
		model, err := external.Importer{
			Executable: "viewer-import-cad", Library: "Open CASCADE", Timeout: time.Minute, TimeoutPerMiB: 2 * time.Second,
			Options: map[string]string{cad.FormatOption: formatName, cad.QualityOption: string(src.GetTessellationQuality())},
		}.Read(src)
		if err == nil {
			model.IsTessellated = true
		}
		return model, err
	}
}
