package raycast

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Maximum element counts per leaf. Large leaves limit a BVH to about 7 bytes per triangle and 5 bytes per point.
const (
	meshLeafSize   = 32
	pointLeafSize  = 128
	objectLeafSize = 4
)

// meshBVH is the geometry of a primitive with a BVH over its elements.
type meshBVH struct {
	bvh
	geometry           *scene.Geometry
	verticesPerElement int
}

func (m *meshBVH) getPosition(element uint32, i int) *mgl32.Vec3 {
	return &m.geometry.Positions[m.geometry.GetVertexIndex(int(element)*m.verticesPerElement+i)]
}

func (m *meshBVH) extendBounds(b *box32, elements []uint32) {
	if m.geometry.Splats != nil {
		m.extendSplatBounds(b, elements)
		return
	}
	for _, element := range elements {
		for i := range m.verticesPerElement {
			p := m.getPosition(element, i)
			b.extendTo(p, p)
		}
	}
}

// newInstanceBoundsFunc returns the boundsFunc over instances of the mesh, in node space.
func (m *meshBVH) newInstanceBoundsFunc(instances []mgl64.Mat4) boundsFunc {
	meshBounds := m.nodes[0].toBox64()
	return func(b *box32, elements []uint32) {
		for _, i := range elements {
			instanceBounds := toBox32(meshBounds.Transform(&instances[i]))
			b.extendTo(&instanceBounds.min, &instanceBounds.max)
		}
	}
}

// sceneObject is a primitive of the mesh of one node: an element of the top-level BVH.
type sceneObject struct {
	node        int
	primitive   *scene.Primitive
	mesh        *meshBVH
	bounds      box32        // world bounds, relative to Raycaster.origin
	instanceBVH bvh          // over Node.Instances
	deformed    *sceneObject // cached result of getDeformedObject
	origin      mgl64.Vec3   // world position that skinned vertices are relative to
	generation  uint64       // Raycaster.generation at the time of deformation
	isShared    bool         // another goroutine may read the object through a Surface, so its memory is not reused
}

func (o *sceneObject) isSkinned(model *scene.Model) bool {
	return model.Nodes[o.node].Skin != scene.None && len(o.mesh.geometry.Joints) > 0
}

func (o *sceneObject) isMorphed(pose *animation.Pose) bool {
	for target, weight := range pose.Weights[o.node] {
		if weight != 0 && o.mesh.geometry.MorphTargets[target].Positions != nil {
			return true
		}
	}
	return false
}

// resolveObject applies pose to object. base is the posed mesh without an instance transform. posed is object or its
// deformed copy, and contains the instance BVH. instances is nil if the mesh is skinned or not instanced.
func (r *Raycaster) resolveObject(object *sceneObject, pose *animation.Pose) (base meshInstance, posed *sceneObject, instances []mgl64.Mat4) {
	base = meshInstance{
		node: object.node, instanceIndex: scene.None, primitive: object.primitive,
		world: pose.WorldMatrices[object.node], isMirrored: pose.IsMirrored(object.node, object.primitive),
	}
	posed, instances = object, pose.Model.Nodes[object.node].Instances
	if object.isSkinned(pose.Model) {
		posed = r.getDeformedObject(object, pose)
		base.world, instances = mgl64.Translate3D(posed.origin.Elem()), nil
	} else if object.isMorphed(pose) {
		posed = r.getDeformedObject(object, pose)
	}
	base.mesh = posed.mesh
	return base, posed, instances
}

// getDeformedObject returns a skinned or morphed copy of object. The copy is computed on demand, at most once per
// Raycaster.generation. Skinned positions are in world space relative to origin; morphed positions remain in node space.
func (r *Raycaster) getDeformedObject(object *sceneObject, pose *animation.Pose) *sceneObject {
	rest := object.mesh.geometry
	if object.deformed == nil || object.deformed.isShared && object.deformed.generation != r.generation {
		geometry := &scene.Geometry{Positions: make([]mgl32.Vec3, len(rest.Positions)), Indices: rest.Indices}
		object.deformed = &sceneObject{mesh: &meshBVH{geometry: geometry, verticesPerElement: object.mesh.verticesPerElement}}
	}
	deformed := object.deformed
	if deformed.generation == r.generation {
		return deformed
	}
	deformed.generation = r.generation
	positions := deformed.mesh.geometry.Positions
	if object.isSkinned(pose.Model) {
		r.positions = pose.ComputeWorldPositions(object.node, rest, r.positions)
		deformed.origin = r.positions[rest.GetVertexIndex(0)]
		for i, position := range r.positions {
			positions[i] = scene.ToFloat32(position.Sub(deformed.origin))
		}
	} else {
		copy(positions, rest.Positions)
		for target, weight := range pose.Weights[object.node] {
			if weight == 0 {
				continue
			}
			for i, displacement := range rest.MorphTargets[target].Positions {
				positions[i] = positions[i].Add(displacement.Mul(weight))
			}
		}
	}
	deformed.mesh.refitFrom(&object.mesh.bvh, deformed.mesh.extendBounds)
	deformed.instanceBVH.refitFrom(&object.instanceBVH, deformed.mesh.newInstanceBoundsFunc(pose.Model.Nodes[object.node].Instances))
	return deformed
}
