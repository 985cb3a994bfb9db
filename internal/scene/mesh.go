package scene

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
)

// Mesh is a list of primitives that nodes reference by index.
type Mesh struct {
	Name             string
	Extras           string // JSON text
	Primitives       []*Primitive
	MorphTargetNames []string // one per morph target; empty for an unnamed target
}

// Topology is the element type of a primitive. Importers convert strips, fans and loops to lists.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota
	Lines
	Points
)

// GetVerticesPerElement returns the number of indices per triangle, line or point.
func (t Topology) GetVerticesPerElement() int { return 3 - int(t) }

// Primitive is geometry with one material.
type Primitive struct {
	Material int   // always a valid index: the importer adds a default material if the file has none
	Variants []int // the distinct materials that variants select, or nil; written by SetVariantMappings
	Topology Topology

	// Values declared by the file, available before decoding. Bounds may be empty or incorrect.
	Bounds                    Box
	VertexCount, ElementCount int

	// Decode reads and validates the geometry. It is called once, on any goroutine.
	Decode func() (*Geometry, error)

	geometry        atomic.Pointer[Geometry]
	variantMappings []VariantMapping // sorted by Variant, which is unique
}

// GetGeometry returns the published geometry. It returns nil before Publish, which is not called if decoding fails.
func (p *Primitive) GetGeometry() *Geometry { return p.geometry.Load() }

// Publish makes decoded geometry visible to every goroutine.
func (p *Primitive) Publish(g *Geometry) { p.geometry.Store(g) }

// Geometry is the vertex data of a primitive. Each attribute is nil or has the length of Positions.
// Primitives that reference the same accessor may alias its slice.
type Geometry struct {
	Positions []mgl32.Vec3 // finite
	Normals   []mgl32.Vec3 // nil: triangles are flat-shaded, and points and lines are unlit
	Tangents  []mgl32.Vec4 // nil: derived from the UVs in the shader
	UVs       [][]mgl32.Vec2

	// At most one of Colors and ByteColors is set. ByteColors reduces the memory of large point clouds.
	Colors     []mgl32.Vec4
	ByteColors [][4]uint8
	SRGBColors bool // false: linear, as in glTF

	// Scalars contains a non-negative analysis value, such as wall thickness, or NoScalar for each vertex. A geometry with
	// Scalars has no colours.
	Scalars []float32

	// At most two sets of four joint influences per vertex. The weights of a vertex sum to 1,
	// or to 0 if it has no influence.
	Joints  [][][4]uint16
	Weights [][]mgl32.Vec4

	MorphTargets []MorphTarget // one per morph target of the mesh
	Splats       *SplatCloud   // nil unless the points are Gaussian splats

	Indices []uint32 // complete elements, each index below len(Positions); nil for non-indexed geometry
	Bounds  Box      // bounds of the vertices that Indices references

	// EdgeIndices is a line list of the B-rep edges of a tessellated CAD model, or nil.
	EdgeIndices []uint32

	// SourceVertexCount is the vertex count before tangent generation, which may duplicate or remove vertices. It is 0 if
	// no tangents were generated.
	SourceVertexCount int
}

// NoScalar marks a vertex without a value. Its magnitude is so large that interpolating it with a valid value gives a
// negative result.
const NoScalar = -1e30

// MorphTarget contains per-vertex displacements. Each attribute is nil or has the length of Geometry.Positions.
type MorphTarget struct {
	Positions, Normals, Tangents []mgl32.Vec3
	UVs                          [][]mgl32.Vec2
	Colors                       []mgl32.Vec4
}

// GetSourceVertexCount returns the vertex count that the file stores, before any tangent generation.
func (g *Geometry) GetSourceVertexCount() int { return cmp.Or(g.SourceVertexCount, len(g.Positions)) }

// GetIndexCount returns len(Indices), or the vertex count for non-indexed geometry.
func (g *Geometry) GetIndexCount() int {
	if g.Indices != nil {
		return len(g.Indices)
	}
	return len(g.Positions)
}

// GetVertexIndex returns Indices[offset], or offset for non-indexed geometry.
func (g *Geometry) GetVertexIndex(offset int) uint32 { return GetVertexIndex(g.Indices, offset) }

// GetVertexIndex returns indices[offset], or offset if indices is nil.
func GetVertexIndex(indices []uint32, offset int) uint32 {
	if indices != nil {
		return indices[offset]
	}
	return uint32(offset)
}

// UsesAllVertices reports whether every vertex is referenced by an index. It is true for non-indexed geometry.
func (g *Geometry) UsesAllVertices() bool {
	if g.Indices == nil || len(g.Indices) < len(g.Positions) {
		return g.Indices == nil
	}
	isReferenced := make([]bool, len(g.Positions))
	for _, vertex := range g.Indices {
		isReferenced[vertex] = true
	}
	return !slices.Contains(isReferenced, false)
}
