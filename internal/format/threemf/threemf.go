// Package threemf imports the 3D Manufacturing Format: the core specification, the materials and production extensions,
// and the volume types, filament colours and painting of PrusaSlicer, Bambu Studio and OrcaSlicer.
package threemf

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// IsPackage reports whether a zip archive is a 3MF file.
func IsPackage(archive *source.Archive) bool {
	return slices.ContainsFunc(archive.ListNames(), isModelPart)
}

func isModelPart(name string) bool {
	return strings.EqualFold(path.Ext(name), ".model") && strings.HasPrefix(strings.ToLower(name), "3d/")
}

// resourceKey identifies an object. Resource IDs are unique only within a package part.
type resourceKey struct {
	part string
	id   int
}

type reader struct {
	*builder.Builder
	src           *source.Source
	parts         *partIndex
	project       slicerProject
	rootPart      string
	partQueue     []string // queue of the parts referenced so far, starting with the root
	isQueued      map[string]bool
	objects       map[resourceKey]*object
	build         object
	baseMaterials map[baseMaterial]int // index into Materials for each base material
	layerStacks   []*layerStack
	layerInputs   map[int]imagefile.Info // keyed by image index; zero if the image is invalid
	vertexBuffer  []mgl64.Vec3           // the current object's vertices, until its origin is chosen
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	r := &reader{
		Builder: builder.New(src, "3MF"), src: src, isQueued: map[string]bool{}, objects: map[resourceKey]*object{},
		baseMaterials: map[baseMaterial]int{}, layerInputs: map[int]imagefile.Info{},
	}
	r.UsePrintConventions()
	archive, err := src.OpenArchive()
	if err != nil {
		return nil, err
	}
	r.parts = newPartIndex(archive)
	root, err := r.parts.findRootPart()
	if err != nil {
		return nil, err
	}
	if err := src.SelectArchiveEntry(archive, root); err != nil {
		return nil, err
	}
	r.readSlicerProject()
	r.rootPart = r.enqueuePart(root)
	for i := 0; i < len(r.partQueue); i++ {
		if err := r.readPart(r.partQueue[i]); err != nil {
			return nil, fmt.Errorf("%.200s: %w", r.partQueue[i], err)
		}
	}
	for _, stack := range r.layerStacks {
		if err := r.packAtlas(stack); err != nil {
			return nil, err
		}
	}
	if err := r.instantiateBuild(); err != nil {
		return nil, err
	}
	return r.Finish()
}

// enqueuePart returns the absolute name of a part, and queues the part for reading if it is new.
func (r *reader) enqueuePart(reference string) string {
	part := "/" + cmp.Or(r.parts.findEntry(reference), path.Clean("/" + reference)[1:])
	if !r.isQueued[part] {
		r.isQueued[part], r.partQueue = true, append(r.partQueue, part)
	}
	return part
}
