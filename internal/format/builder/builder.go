// Package builder contains the code that the importers share: model assembly, geometry validation, origin rebasing,
// default materials, texture composition, splat packing and allocation within the memory limit.
package builder

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// NodeBytes is the approximate memory use of a node, including its matrix or mesh.
const NodeBytes = 512

// Builder assembles a Model.
type Builder struct {
	*scene.Model
	src          *source.Source
	imageIndices map[source.File]int
}

// New returns a builder for a Y-up model in metres.
func New(src *source.Source, format string) *Builder {
	return &Builder{src: src, imageIndices: map[source.File]int{}, Model: &scene.Model{
		Format: format, Up: mgl64.Vec3{0, 1, 0}, MetresPerUnit: 1, Scenes: make([]scene.Scene, 1),
		ByteCounts: scene.ByteCounts{Geometry: src.GetMainFile().Size()}, Report: src.GetReport(),
	}}
}

// UsePrintConventions sets the 3D printing defaults: the up axis is +Z, the unit is the millimetre, and IsPrintFormat
// is true.
func (b *Builder) UsePrintConventions() {
	b.Up, b.MetresPerUnit, b.IsPrintFormat = mgl64.Vec3{0, 0, 1}, 0.001, true
}

// GetFileStem returns the main file's name without its extension, which is the default object name.
func (b *Builder) GetFileStem() string {
	name := b.src.GetMainFile().Name()
	return strings.TrimSuffix(name, path.Ext(name))
}

// AddMetadata appends a property, with value truncated to maxValueBytes. It does nothing if value is empty or the model
// already has maxPropertyCount properties.
func (b *Builder) AddMetadata(name, value string) {
	const maxPropertyCount, maxValueBytes = 100, 4096
	if value = strings.TrimSpace(value); value != "" && len(b.Metadata) < maxPropertyCount {
		b.Metadata = append(b.Metadata, scene.Property{Name: name, Value: ToValidUTF8(value[:min(len(value), maxValueBytes)])})
	}
}

// ToValidUTF8 replaces invalid UTF-8 sequences in name with U+FFFD.
func ToValidUTF8(name string) string { return strings.ToValidUTF8(name, "\ufffd") }

// AddMaterial appends a material and returns its index.
func (b *Builder) AddMaterial(m scene.Material) int {
	b.Materials = append(b.Materials, m)
	return len(b.Materials) - 1
}

// AddImage registers the image file at imagePath once, and returns its index. If the file cannot be opened, it adds a
// diagnostic and returns scene.None.
func (b *Builder) AddImage(imagePath string) int {
	file, err := b.src.OpenImage(imagePath)
	if err != nil {
		b.ReportMissingFile("texture", err)
		return scene.None
	}
	if _, exists := b.imageIndices[file]; !exists {
		b.imageIndices[file] = len(b.Images)
		b.Images = append(b.Images, scene.Image{Name: ToValidUTF8(file.Name()), Read: func() ([]byte, error) { return source.ReadAll(file) }})
		b.ByteCounts.Textures += file.Size()
	}
	return b.imageIndices[file]
}

// ReportMissingFile adds a diagnostic for a referenced file that could not be opened: scene.MissingFile if the file
// does not exist, and otherwise scene.InvalidData. fileKind, such as "texture", prefixes the message.
func (b *Builder) ReportMissingFile(fileKind string, err error) {
	kind := scene.InvalidData
	if errors.Is(err, fs.ErrNotExist) {
		kind = scene.MissingFile
	}
	b.Report.Add(kind, "", fileKind+" "+err.Error())
}

// Primitive is decoded geometry with one material.
type Primitive struct {
	*scene.Geometry
	Topology scene.Topology
	Material int
}

// AddMesh appends a mesh and returns its index, or scene.None if all primitives are empty. Each primitive must satisfy
// the invariants that Primitive.Sanitize establishes.
func (b *Builder) AddMesh(name string, primitives ...Primitive) int {
	mesh := scene.Mesh{Name: ToValidUTF8(name)}
	for _, primitive := range primitives {
		if g := primitive.Geometry; g.GetIndexCount() > 0 {
			mesh.Primitives = append(mesh.Primitives, &scene.Primitive{
				Material: primitive.Material, Topology: primitive.Topology, Bounds: g.Bounds,
				VertexCount: len(g.Positions), ElementCount: g.GetIndexCount() / primitive.Topology.GetVerticesPerElement(),
				Decode: func() (*scene.Geometry, error) { return g, nil },
			})
			if primitive.Topology == scene.Points && g.Splats == nil {
				b.UnsizedPointCount += g.GetIndexCount()
			}
		}
	}
	if mesh.Primitives == nil {
		return scene.None
	}
	b.Meshes = append(b.Meshes, mesh)
	return len(b.Meshes) - 1
}

// AddNode appends node as a child of node.Parent, or as a scene root, and returns its index.
func (b *Builder) AddNode(node scene.Node) int {
	siblings := &b.Scenes[0].Roots
	if node.Parent != scene.None {
		siblings = &b.Nodes[node.Parent].Children
	}
	*siblings = append(*siblings, len(b.Nodes))
	b.Nodes = append(b.Nodes, node)
	return len(b.Nodes) - 1
}

// AddObject adds a mesh and a node that references it. The node's translation is origin. AddObject adds nothing if all
// primitives are empty.
func (b *Builder) AddObject(name string, parent int, origin mgl64.Vec3, primitives ...Primitive) {
	node := scene.NewNode(ToValidUTF8(name))
	node.Parent, node.Translation = parent, origin
	if node.Mesh = b.AddMesh(name, primitives...); node.Mesh != scene.None {
		b.AddNode(node)
	}
}

// Finish returns the model. If it has no meshes, Finish returns an error that includes the first InvalidData diagnostic.
func (b *Builder) Finish() (*scene.Model, error) {
	if len(b.Meshes) > 0 {
		return b.Model, nil
	}
	var message strings.Builder
	message.WriteString("the file contains no geometry")
	for _, diagnostic := range b.Report.ListDiagnostics() {
		if diagnostic.Kind == scene.InvalidData {
			message.WriteString(": " + diagnostic.String())
			break
		}
	}
	return nil, errors.New(message.String())
}
