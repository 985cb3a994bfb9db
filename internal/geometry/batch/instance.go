package batch

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// GetWorldMatrix returns the instance's model-to-world matrix in pose.
func (instance Instance) GetWorldMatrix(pose *animation.Pose) mgl64.Mat4 {
	if instance.Index == scene.None {
		return pose.WorldMatrices[instance.Node]
	}
	return pose.WorldMatrices[instance.Node].Mul4(pose.Model.Nodes[instance.Node].Instances[instance.Index])
}
