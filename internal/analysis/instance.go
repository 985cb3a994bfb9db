package analysis

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Instance is one occurrence of a mesh in a pose.
type Instance struct {
	Node, Mesh int
	Index      int // index into Node.Instances, or scene.None
	World      mgl64.Mat4
	IsDeformed bool // a skin or a morph target moves the vertices
}

// IterateInstances yields the instances of the visible nodes of pose, in node order.
func IterateInstances(pose *animation.Pose) iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		for index := range pose.Model.Nodes {
			node := &pose.Model.Nodes[index]
			if node.Mesh == scene.None || !pose.Visible[index] {
				continue
			}
			isMorphed := slices.ContainsFunc(pose.Weights[index], func(weight float32) bool { return weight != 0 })
			instance := Instance{index, node.Mesh, scene.None, pose.WorldMatrices[index], isMorphed || node.Skin != scene.None}
			if node.Instances == nil && !yield(instance) {
				return
			}
			for i := range node.Instances {
				if instance.Index, instance.World = i, pose.WorldMatrices[index].Mul4(node.Instances[i]); !yield(instance) {
					return
				}
			}
		}
	}
}

// GetTriangleGeometry returns the geometry of p if it has triangles, and otherwise nil.
func GetTriangleGeometry(p *scene.Primitive) *scene.Geometry {
	if g := p.GetGeometry(); g != nil && p.Topology == scene.Triangles && g.GetIndexCount() > 0 {
		return g
	}
	return nil
}

// ListTriangleGeometries returns the geometries of mesh that have triangles.
func ListTriangleGeometries(mesh *scene.Mesh) (geometries []*scene.Geometry) {
	for _, p := range mesh.Primitives {
		if g := GetTriangleGeometry(p); g != nil {
			geometries = append(geometries, g)
		}
	}
	return geometries
}

// CountTriangles returns the triangle count of mesh. elementCount, for memory estimates, also accounts for unused vertices:
// it is the sum of max(triangle count, vertex count / 3) over the triangle primitives.
func CountTriangles(mesh *scene.Mesh) (triangleCount, elementCount int) {
	for _, p := range mesh.Primitives {
		if g := GetTriangleGeometry(p); g != nil {
			triangleCount, elementCount = triangleCount+g.GetIndexCount()/3, elementCount+max(g.GetIndexCount()/3, len(g.Positions)/3)
		}
	}
	return triangleCount, elementCount
}

// GetOrigin returns the world position of the instance, or of a skin's first joint. Positions relative to this origin are
// small enough to preserve their precision in float32.
func (i *Instance) GetOrigin(pose *animation.Pose) mgl64.Vec3 {
	if skin := pose.Model.Nodes[i.Node].Skin; skin != scene.None && len(pose.Model.Skins[skin].Joints) > 0 {
		return pose.WorldMatrices[pose.Model.Skins[skin].Joints[0]].Col(3).Vec3()
	}
	return i.World.Col(3).Vec3()
}

// ComputePositions returns the world-space positions of g, a geometry of the instance, relative to origin. The result may
// alias g.Positions.
func (i *Instance) ComputePositions(pose *animation.Pose, g *scene.Geometry, origin mgl64.Vec3) []mgl32.Vec3 {
	toOrigin := mgl64.Translate3D(origin.Mul(-1).Elem())
	transform := toOrigin.Mul4(i.World)
	if !i.IsDeformed && transform == mgl64.Ident4() {
		return g.Positions
	}
	positions := make([]mgl32.Vec3, len(g.Positions))
	if !i.IsDeformed {
		for vertex, position := range g.Positions {
			positions[vertex] = scene.ToFloat32(scene.TransformPoint(&transform, scene.ToFloat64(position)))
		}
		return positions
	}
	if node := &pose.Model.Nodes[i.Node]; i.Index == scene.None || node.Skin != scene.None {
		transform = toOrigin
	} else {
		transform = transform.Mul4(pose.WorldMatrices[i.Node].Inv()) // ComputeWorldPositions omits the instance's matrix
	}
	for vertex, position := range pose.ComputeWorldPositions(i.Node, g, nil) {
		positions[vertex] = scene.ToFloat32(scene.TransformPoint(&transform, position))
	}
	return positions
}

// NewRestPose returns the pose of a scene as the file defines it, independent of playback and of the nodes that the user
// has hidden.
func NewRestPose(model *scene.Model, sceneIndex int) *animation.Pose {
	pose := animation.NewPose(model)
	pose.SetScene(sceneIndex)
	return pose
}
