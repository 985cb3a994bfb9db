// Package usd imports Universal Scene Description: text and binary layers, and USDZ packages. It traverses the composed
// stage to build the nodes, and then decodes the geometry in parallel.
//
// An unreadable main file, a composition cycle or an exceeded limit is an error. Anything else that cannot be drawn
// is skipped, with a warning that names the prim.
package usd

import (
	"cmp"
	"errors"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/crate"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/shade"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/format/usd/usda"
	"orbitviewer/internal/scene"
)

// Detect reports whether header is the start of a text or binary layer.
func Detect(header []byte) bool { return crate.Detect(header) || usda.Detect(header) }

// converter is the state of one import.
type converter struct {
	*builder.Builder
	src      *source.Source
	budget   *layer.Budget
	resolver *asset.Resolver
	stage    *stage.Stage
	timeline *timeline.Timeline
	library  *shade.Library
	hashSeed maphash.Seed

	visitCount      int
	hasFailed       bool // recordError has stored an error in budget
	sharedPrimInfos map[primInfoKey]*primInfo
	subtrees        map[*stage.Prim]subtreeInfo

	geometries       []*geometry
	geometriesByHash map[uint64]*geometry
	drawItems        []drawItem
	hasRenderPurpose bool

	skeletons        map[*stage.Prim]*skeleton
	skeletonNodes    map[*stage.Prim]skeletonNodes // the most recently added nodes of each Skeleton prim
	unboundDrawItems []int                         // indices of the drawItems that bindSkeletons has not yet processed
	skinIndices      map[skinKey]int
	lightSources     []lightSource
}

// Read imports the stage whose root layer is the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	budget := layer.NewBudget(src)
	defer budget.Close()
	c, err := convertHierarchy(src, budget)
	if err != nil {
		return nil, err
	}
	if err := c.convertDrawItems(); err != nil {
		return nil, err
	}
	c.convertLights()
	c.Clips, c.ByteCounts.Animation = c.timeline.BuildClips(c.GetFileStem())
	if err := budget.ReserveOutput(c.ByteCounts.Animation, "animation"); err != nil {
		return nil, err
	}
	c.convertMetadata()
	c.resolver.CollectDiagnostics()
	c.stage.WriteWarnings(c.Report)
	if c.Meshes == nil {
		return nil, newNoGeometryError(c.Report)
	}
	return c.Model, nil
}

// OpenReferences resolves the same layer and image paths as Read, so that src.ListPaths includes them. It decodes
// geometry only if a material has UDIM textures, whose tile paths depend on the UVs.
func OpenReferences(src *source.Source) error {
	budget := layer.NewBudget(src)
	defer budget.Close()
	c, err := convertHierarchy(src, budget)
	if err == nil && slices.ContainsFunc(c.geometries, (*geometry).isTiled) {
		return c.convertDrawItems()
	}
	return err
}

func convertHierarchy(src *source.Source, budget *layer.Budget) (*converter, error) {
	c := &converter{
		src: src, budget: budget, resolver: asset.NewResolver(src, budget), hashSeed: maphash.MakeSeed(),
		sharedPrimInfos: map[primInfoKey]*primInfo{}, subtrees: map[*stage.Prim]subtreeInfo{}, geometriesByHash: map[uint64]*geometry{},
		skeletons: map[*stage.Prim]*skeleton{}, skeletonNodes: map[*stage.Prim]skeletonNodes{}, skinIndices: map[skinKey]int{},
	}
	rootLayer, err := c.resolver.OpenRootLayer()
	if err != nil {
		return nil, err
	}
	if c.stage, err = stage.New(rootLayer, budget); err != nil {
		return nil, err
	}
	c.Builder, c.timeline = builder.New(src, rootLayer.Format), timeline.New(c.stage)
	if c.library = shade.NewLibrary(c.stage, c.timeline, c.Builder); rootLayer.IsPackaged {
		c.Format = "USDZ, " + c.Format
	}
	c.convertChildren(c.stage.Root, inheritedState{parent: scene.None, scale: 1})
	c.bindSkeletons(0)
	return c, budget.GetError()
}

func (c *converter) recordError(err error) {
	if err != nil {
		c.hasFailed = true
		_ = c.budget.RecordError(err) // callers retrieve the error with budget.GetError
	}
}

// copyName returns a valid UTF-8 copy of name. A parsed name aliases the file's buffer, so retaining the name would
// prevent garbage collection of the buffer.
func copyName(name string) string { return strings.Clone(builder.ToValidUTF8(name)) }

func (c *converter) convertMetadata() {
	const defaultMetresPerUnit = 0.01
	root := c.stage.RootLayer
	c.MetresPerUnit = cmp.Or(max(0, stage.GetLayerNumber(root, "metersPerUnit", 0)), defaultMetresPerUnit)
	if stage.GetLayerString(root, "upAxis") == "Z" {
		c.Up = mgl64.Vec3{0, 0, 1}
	}
	c.ByteCounts.Geometry = max(0, c.resolver.GetLayerByteCount()-c.ByteCounts.Animation)
	addMetadata := func(name, value string) { c.AddMetadata(copyName(name), strings.Clone(value)) }
	for _, key := range slices.Sorted(maps.Keys(root.Metadata)) {
		if name, isCustom := strings.CutPrefix(key, layer.CustomDataPrefix); isCustom || key == "documentation" || key == "defaultPrim" {
			addMetadata(name, stage.GetLayerString(root, key))
		}
	}
	for _, prim := range c.stage.Root.ListChildren() {
		for _, selection := range prim.ListSelections() {
			addMetadata("variant "+prim.Name+" "+selection.SetName, selection.VariantName)
		}
	}
}

// newNoGeometryError returns the error for a stage without geometry. The error names the most likely cause: a damaged
// or missing file, or else an unsupported prim.
func newNoGeometryError(report *scene.Report) error {
	const message = "the file contains no geometry"
	diagnostics := report.ListDiagnostics()
	for _, kind := range [...]scene.DiagnosticKind{scene.InvalidData, scene.MissingFile, scene.IgnoredExtension} {
		if i := slices.IndexFunc(diagnostics, func(d scene.Diagnostic) bool { return d.Kind == kind }); i >= 0 {
			return errors.New(message + ": " + diagnostics[i].String())
		}
	}
	return errors.New(message)
}
