package field

import (
	"slices"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/scene"
)

// weightEvaluator computes the influence of one joint. A mesh whose skin lacks the joint has no values.
type weightEvaluator struct{ *computation }

// findJoint returns the index of the joint in the skin of instance, or scene.None.
func (e weightEvaluator) findJoint(instance *analysis.Instance) int {
	if skin := e.Model.Nodes[instance.Node].Skin; skin != scene.None {
		return slices.Index(e.Model.Skins[skin].Joints, e.Joint)
	}
	return scene.None
}

func (e weightEvaluator) getKey(instance *analysis.Instance) instanceKey {
	return instanceKey{mesh: instance.Mesh, index: e.findJoint(instance)}
}

func (e weightEvaluator) evaluateInstance(instance *measuredInstance) error {
	e.loadPositions(instance, instance.GetOrigin(e.pose))
	joint := e.findJoint(&instance.Instance)
	return e.task.TryEach(len(instance.parts), func(i int) error {
		p := &instance.parts[i]
		weights := make([]float32, len(p.positions))
		for vertex := range weights {
			if joint == scene.None || p.source.Joints == nil {
				weights[vertex] = scene.NoScalar
			}
			for set, joints := range p.source.Joints {
				for slot, other := range joints[vertex] {
					if int(other) == joint {
						weights[vertex] += p.source.Weights[set][vertex][slot]
					}
				}
			}
		}
		return p.buildResult(e.task, weights, func(patch *patch, start, end int) {
			for triangle := start; triangle < end; triangle++ {
				patch.addSourceTriangle(p.getVertices(triangle), weights)
			}
			e.task.AddProgress(end - start)
		})
	})
}
