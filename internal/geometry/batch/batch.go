// Package batch prepares a model's geometry for drawing: it merges small meshes, instances repeated meshes and splits large
// meshes into clusters for culling. It does not depend on OpenGL.
package batch

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Batch is geometry that is drawn from one set of vertex and index buffers. It contains either one primitive and its
// instances or, in a merged batch, pre-transformed copies of small static primitives.
type Batch struct {
	ID        int              // equal for the proxy, full-detail and LOD versions of one batch; see Stage
	Primitive *scene.Primitive // source of the topology and the material
	Geometry  *scene.Geometry
	Indices   []uint32 // the index buffer that the clusters refer to; nil for non-indexed geometry
	Root      LODNode

	// Instances is nil for a merged batch. The vertices of a merged batch are in world space, relative to Origin, and each of
	// its clusters records a scene node.
	Instances []Instance
	Origin    mgl64.Vec3
	Parts     []Part // the primitives that were copied into a merged batch, in vertex buffer order
	// HasMixedMaterials is set if Parts differ in material. Primitive then has the material of the first part.
	HasMixedMaterials bool

	// MinUVDensity is a lower bound of the UV distance per unit of distance along the surface, or 0 if unknown.
	MinUVDensity float32

	Stage Stage

	SplatClouds []SplatCloud // Gaussian splat geometry; if non-nil, all other fields are zero
}

// Stage identifies the processing step that produced a batch.
type Stage int8

// The stages, in order of emission.
const (
	StageProxy Stage = iota - 1 // a coarse approximation of a large batch, drawn until StageLOD is available
	StageFullDetail
	StageLOD
)

// IsMerged reports whether the batch contains pre-transformed copies of primitives instead of instances of one primitive.
func (b *Batch) IsMerged() bool { return b.Instances == nil }

// IsDeformable reports whether skinning or morph targets can move the vertices.
func (b *Batch) IsDeformable() bool { return len(b.Geometry.Joints)+len(b.Geometry.MorphTargets) > 0 }

// GetVertexIndex returns the vertex index at an offset in the index buffer.
func (b *Batch) GetVertexIndex(offset int32) uint32 {
	return scene.GetVertexIndex(b.Indices, int(offset))
}

// Instance is one occurrence of a batch in the scene.
type Instance struct {
	Node  int32
	Index int32 // index into the scene node's Instances (GPU instancing transforms), or scene.None if it has none
}

// Sphere is a bounding sphere in the batch's coordinate space.
type Sphere struct {
	Center mgl32.Vec3
	Radius float32
}

// LODNode is a node of a batch's level-of-detail (LOD) tree, and covers a spatial region. The renderer draws one of its Levels
// or, if every level's Error is too large, its Children. Adjacent nodes have no cracks between them at any combination of
// levels. The exception is a level simplified by vertex clustering, whose cracks can be as wide as its Error.
type LODNode struct {
	Sphere
	Levels   []LODLevel // from fine to coarse; in a leaf, Levels[0] is full detail
	Children []LODNode
}

// LODLevel is one level of detail of an LODNode.
type LODLevel struct {
	Error    float32 // estimated distance from the full-detail surface; for a subset of points, the point radius that leaves no holes
	Clusters []Cluster
}

// Cluster is an index range that is drawn or culled as a unit.
type Cluster struct {
	Sphere
	FirstIndex, IndexCount int32
	Node                   int32 // scene node index in a merged batch; otherwise scene.None

	// The normal cone contains every face normal. ConeSine is the sine of its half angle; a value of 1 or more disables
	// back-face culling of the cluster.
	ConeAxis mgl32.Vec3
	ConeSine float32
}

// IsBackFacing reports whether the normal cone proves that every triangle of the cluster faces away from the camera. eye is the
// homogeneous camera position; with w = 0 it is the direction towards an orthographic camera.
func (c *Cluster) IsBackFacing(eye mgl32.Vec4) bool {
	if c.ConeSine >= 1 {
		return false
	}
	x, y, z := c.Center[0]*eye[3]-eye[0], c.Center[1]*eye[3]-eye[1], c.Center[2]*eye[3]-eye[2]
	axisDistance := x*c.ConeAxis[0] + y*c.ConeAxis[1] + z*c.ConeAxis[2] - c.Radius*eye[3]*(1+c.ConeSine)
	return axisDistance > 0 && axisDistance*axisDistance > c.ConeSine*c.ConeSine*(x*x+y*y+z*z)
}

// NewBoundingSphere returns the sphere that circumscribes box.
func NewBoundingSphere(box scene.Box) Sphere {
	return Sphere{scene.ToFloat32(box.GetCenter()), float32(box.GetRadius())}
}

// Part is one instance of a primitive in a merged batch.
type Part struct {
	Node, Material, VertexCount int32
	RestTranslation             mgl64.Vec3 // translation of Node's world matrix at the time the vertices were transformed
	Primitive                   *scene.Primitive
}
