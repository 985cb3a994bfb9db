// Package convert imports STEP and IGES with Open CASCADE. It runs in viewer-import-cad, never in the viewer.
//
// The import has three stages. It parses the files on one thread into a graph of parts. It then heals and tessellates
// the parts' bodies on all cores. Finally, it expands the graph into nodes.
package convert

import (
	"errors"
	"fmt"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/external/child"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// converter is the state of one import.
type converter struct {
	*builder.Builder
	src      *source.Source
	progress *progressTracker

	files        map[source.File]*file
	parts        []*part // the parts that have bodies
	pendingBytes int64   // the size of the referenced files that are open and not yet read

	hasTessellatedShapes bool // a file contains AP242 tessellated shapes, which need Open CASCADE 7.7 or later

	materialIndices map[optionalColor]int
	meshIndices     map[meshKey]int
}

// Read converts the main file of request to a model. It implements child.Importer, with the options cad.FormatOption
// and cad.QualityOption.
func Read(request *child.Request) (*scene.Model, error) {
	src, options := request.Source, request.Options
	tolerance, err := getRelativeTolerance(source.TessellationQuality(options[cad.QualityOption]))
	if err != nil {
		return nil, err
	}
	c := &converter{
		Builder: builder.New(src, options[cad.FormatOption]), src: src, progress: startProgress(src),
		files: map[source.File]*file{}, materialIndices: map[optionalColor]int{}, meshIndices: map[meshKey]int{},
	}
	defer c.progress.stopReporting()
	c.UsePrintConventions()
	c.IsPrintFormat = false // open surfaces are valid in a CAD model, unlike in a model for 3D printing
	root, err := c.readFile(src.GetMainFile(), src.GetMainFile().Name())
	if err != nil {
		return nil, err
	}
	if err := c.tessellateParts(tolerance); err != nil {
		return nil, err
	}
	if err := c.addNodes(root); err != nil {
		return nil, err
	}
	if len(c.Meshes) == 0 {
		return nil, c.newNoGeometryError()
	}
	return c.Model, nil
}

func (c *converter) newNoGeometryError() error {
	const message = "the file contains no geometry"
	if c.hasTessellatedShapes {
		return errors.New(message + ": its shapes are tessellated (AP242), which needs Open CASCADE 7.7 or later; export exact geometry")
	}
	for _, diagnostic := range c.Report.ListDiagnostics() {
		if diagnostic.Kind == scene.InvalidData || diagnostic.Kind == scene.MissingFile {
			return fmt.Errorf("%s: %s", message, diagnostic)
		}
	}
	return errors.New(message)
}
