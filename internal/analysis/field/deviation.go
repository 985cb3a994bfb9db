package field

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/geometry/spatial"
	"orbitviewer/internal/scene"
)

// deviationEvaluator measures the distance to the nearest triangle of the reference model, in world space. The models are
// not aligned first.
type deviationEvaluator struct {
	*computation
	tree   *spatial.Tree
	origin mgl64.Vec3
}

func (c *computation) newDeviationEvaluator() (evaluator, error) {
	const bytesPerTriangle = 96 // estimated peak memory of the triangle list and its BVH
	pose := analysis.NewRestPose(c.Reference.Model, c.Reference.SceneIndex)
	triangleCount, elementCount := 0, 0
	for instance := range analysis.IterateInstances(pose) {
		meshTriangleCount, meshElementCount := analysis.CountTriangles(&pose.Model.Meshes[instance.Mesh])
		triangleCount, elementCount = triangleCount+meshTriangleCount, elementCount+meshElementCount
	}
	if err := analysis.CheckMemory(elementCount, bytesPerTriangle, c.MemoryBytes); err != nil {
		return nil, err
	}
	e, list := deviationEvaluator{computation: c}, triangleList{triangles: make([][3]uint32, 0, triangleCount)}
	for instance := range analysis.IterateInstances(pose) {
		if list.positions == nil {
			e.origin = instance.GetOrigin(pose)
		}
		for _, g := range analysis.ListTriangleGeometries(&pose.Model.Meshes[instance.Mesh]) {
			list.addPart(&part{source: g, positions: instance.ComputePositions(pose, g, e.origin)})
		}
	}
	c.task.BeginStage(0.2, triangleCount)
	var err error
	e.tree, err = spatial.BuildTree(c.task, list.positions, list.triangles)
	return e, err
}

func (deviationEvaluator) getKey(instance *analysis.Instance) instanceKey {
	return getUniqueKey(instance)
}

func (e deviationEvaluator) evaluateInstance(instance *measuredInstance) error {
	if e.tree.IsEmpty() {
		return nil
	}
	e.loadPositions(instance, e.origin)
	return e.sampleInstance(instance, sampler{newProbe: func() probe {
		query := spatial.DistanceQuery{Tree: e.tree}
		return func(point, _ scene.Vector) float32 {
			// A distance below this threshold is float32 rounding error.
			if distance := query.FindDistance(point); distance > 2e-7*max(point.GetLength(), instance.radius) {
				return float32(distance)
			}
			return 0
		}
	}})
}
