package animation

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// jointInfluence is the fraction of a geometry's total skin weight that one joint has.
type jointInfluence struct {
	joint    int
	fraction float64
}

// IsMirrored reports whether the pose reverses the winding order of primitive, which belongs to node and may be skinned. It
// ignores Node.Instances.
func (p *Pose) IsMirrored(node int, primitive *scene.Primitive) bool {
	if g := primitive.GetGeometry(); g != nil && p.isSkinned(node, g) {
		p.jointMatrices = p.ComputeJointMatrices(p.Model.Nodes[node].Skin, p.jointMatrices)
		return scene.IsMirrored(p.GetDeformation(g).SelectDominantMatrix(p.jointMatrices))
	}
	return scene.IsMirrored(&p.WorldMatrices[node])
}

// SelectDominantMatrix returns the element of jointMatrices that represents the handedness and scale of the skinned
// geometry. It selects the handedness with the larger total skin weight, then the most influential joint of that
// handedness. Joints with a singular matrix are ignored.
func (d *Deformation) SelectDominantMatrix(jointMatrices []mgl64.Mat4) *mgl64.Mat4 {
	unmirroredJoint, mirroredJoint := scene.None, scene.None
	weightDifference, remainder := 0.0, 1.0 // unmirrored minus mirrored weight so far, and the weight of the unvisited joints
	for _, influence := range d.influences {
		joint := influence.joint
		determinant := scene.ComputeDeterminant(&jointMatrices[joint])
		if determinant > 0 {
			if weightDifference += influence.fraction; unmirroredJoint == scene.None {
				unmirroredJoint = joint
			}
		} else if determinant < 0 {
			if weightDifference -= influence.fraction; mirroredJoint == scene.None {
				mirroredJoint = joint
			}
		}
		if remainder -= influence.fraction; math.Abs(weightDifference) > remainder+1e-9 {
			break
		}
	}
	if weightDifference < 0 {
		return &jointMatrices[mirroredJoint]
	}
	return &jointMatrices[max(unmirroredJoint, 0)]
}
