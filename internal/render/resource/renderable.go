package resource

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// Renderable is one batch (geometry that is drawn from one set of buffers) with all its instances, in the pose of the
// last Model.UpdatePose call.
type Renderable struct {
	Primitive       *scene.Primitive
	Mesh, ProxyMesh *Mesh
	Instances       []Instance
	// InstanceSpheres has one entry per instance, or is nil if there is only one instance. Its compact entries speed up
	// the culling of many thousands of instances.
	InstanceSpheres []InstanceSphere
	FirstTexel      int       // offset of the instances in the buffer texture objectTable; each has ObjectTexelCount texels
	Bounds          scene.Box // bounds of the visible geometry

	// A merged batch concatenates several small meshes, which Parts lists. It has one instance, whose Node is
	// scene.None.
	Parts             []batch.Part
	HasMixedMaterials bool
	MaxPartOffset     float32 // the largest distance of a part from its rest position

	ID           int
	firstPart    int             // offset of the parts in the buffer texture partTable
	partClusters []batch.Cluster // index ranges of the merged geometry, one per part
	maxPartAlpha float32
	isStatic     bool
	minUVDensity float64
	programs     []cachedProgram
	lineState
}

// Instance is one occurrence of a renderable in the scene, with its world transform and bounds.
type Instance struct {
	batch.Instance
	World         mgl64.Mat4
	Bounds        scene.Box
	Center        mgl64.Vec3
	Radius, Scale float64 // Scale is the largest axis scale of World
	IsMirrored    bool
	IsSkinned     bool
	Deformation   mgl32.Vec3 // the offsets of the joints and morph weights in objectTable, and the number of nonzero morph weights
}

// InstanceSphere contains the bounding sphere of an Instance, and its other data that culling reads.
type InstanceSphere struct {
	Center                           mgl32.Vec3 // in world axes, relative to PoseState.Anchor
	Radius, InverseScale             float32
	Node                             int32
	IsVisible, IsMirrored, IsSkinned bool
}

func newRenderable(b *batch.Batch, materials []scene.Material) *Renderable {
	r := &Renderable{
		Primitive: b.Primitive, Instances: make([]Instance, max(len(b.Instances), 1)),
		Parts: b.Parts, HasMixedMaterials: b.HasMixedMaterials, ID: b.ID,
	}
	for i, instance := range b.Instances {
		r.Instances[i].Instance = instance
	}
	for _, part := range b.Parts {
		r.maxPartAlpha = max(r.maxPartAlpha, materials[part.Material].BaseColor[3])
	}
	if len(b.Instances) > 1 {
		r.InstanceSpheres = make([]InstanceSphere, len(b.Instances))
	}
	if b.IsMerged() {
		r.Instances[0].Node, r.partClusters = scene.None, b.Root.Levels[0].Clusters
		r.Instances[0].setTransform(mgl64.Translate3D(b.Origin.Elem()))
	}
	return r
}

func (inst *Instance) setTransform(world mgl64.Mat4) {
	inst.World, inst.IsMirrored, inst.Scale = world, scene.IsMirrored(&world), mgl64.ExtractMaxScale(world)
}

func (inst *Instance) setBounds(bounds scene.Box) {
	inst.Bounds, inst.Center, inst.Radius = bounds, bounds.GetCenter(), bounds.GetRadius()
}

// programKey identifies a program.Variant. It refers to the material and the mesh by index and pointer, which are
// faster to compare than their feature structs.
type programKey struct {
	draw                           program.DrawFeatures
	mesh                           *Mesh
	materialIndex, materialVersion int
	style                          program.Style
}

type cachedProgram struct {
	programKey
	*program.Surface
}

// GetProgram returns the program that draws mesh with the material at materialIndex. mesh must belong to r.
func (m *Model) GetProgram(r *Renderable, mesh *Mesh, materialIndex int, draw program.DrawFeatures, style *program.Style) *program.Surface {
	const maxCachedCount = 16
	material := &m.Materials[materialIndex]
	key := programKey{draw, mesh, materialIndex, material.version, *style}
	for i := range r.programs {
		if r.programs[i].programKey == key {
			return r.programs[i].Surface
		}
	}
	variant := program.Variant{Style: *style, DrawFeatures: draw, Material: material.Features, Mesh: mesh.Features}
	if m.isGeneric(material) && !r.HasMixedMaterials && mesh.Features.UVSets[0] == 0 {
		variant.Material = m.generalizeFeatures(&material.Features)
	}
	surface := m.Context.Programs.GetSurface(variant, m.Serial)
	r.programs = slices.Insert(r.programs[:min(len(r.programs), maxCachedCount-1)], 0, cachedProgram{key, surface})
	return surface
}

// GetMaxAlpha returns the largest base colour alpha factor among the materials that r is drawn with.
func (r *Renderable) GetMaxAlpha(materials []scene.Material, materialIndex int) float32 {
	if r.HasMixedMaterials {
		return r.maxPartAlpha
	}
	return materials[materialIndex].BaseColor[3]
}
