// Package field computes scalar fields on the surface of a model: wall thickness, deviation from another model, triangle
// and texel density, and skin weights. A field is a copy of the model whose vertices store the values.
package field

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Source identifies the scene to measure, in its rest pose. The geometry of Model must be published.
type Source struct {
	Model      *scene.Model
	SceneIndex int
}

// Request describes a field. It is comparable; fields that View does not use must be zero.
type Request struct {
	Source
	View        settings.View // a view for which HasScalarField is true
	Reference   Source        // for settings.Deviation
	Joint       int           // node index of the joint, for settings.SkinWeights
	Variant     int           // variant index or scene.None, for settings.TexelDensity
	MemoryBytes int64         // see analysis.CheckMemory
}

// Field is the read-only result of Compute. Lengths are in model units.
type Field struct {
	// Model is a copy of Source.Model whose meshes have Geometry.Scalars. Its node indices are unchanged, so a pose of
	// Source.Model also applies to it. It is nil if no surface has a value.
	Model *scene.Model
	Statistics
}

// evaluator computes one kind of field.
type evaluator interface {
	// getKey returns equal keys for instances whose values are equal.
	getKey(instance *analysis.Instance) instanceKey
	// evaluateInstance sets the result of each part, and reports one unit of progress for each of their triangles.
	evaluateInstance(instance *measuredInstance) error
}

type instanceKey struct {
	mesh, node, index int
	scale             uint32
}

// getUniqueKey returns the instance key for a field that depends on an instance's position.
func getUniqueKey(instance *analysis.Instance) instanceKey {
	return instanceKey{mesh: instance.Mesh, node: instance.Node, index: instance.Index}
}

// getShapeKey returns the instance key for a field that is invariant under rigid motion. The scale is rounded to 16
// mantissa bits, so that scales within a relative difference of about 1e-5 share a key.
func getShapeKey(instance *analysis.Instance) instanceKey {
	if scale, isUniform := analysis.GetUniformScale(&instance.World); isUniform && !instance.IsDeformed {
		return instanceKey{mesh: instance.Mesh, node: scene.None, scale: (math.Float32bits(float32(scale)) + 1<<6) >> 7}
	}
	return getUniqueKey(instance)
}

// computation is the state that the evaluators share.
type computation struct {
	Request
	task      *parallel.Task
	pose      *animation.Pose
	instances []*measuredInstance // one per instanceKey with triangles
	byKey     map[instanceKey]*measuredInstance

	radius float64 // the scene's radius
	// squaredRadiusSum is the sum of radius² over instances. drawnSquaredRadiusSum is the sum of occurrenceCount * radius².
	squaredRadiusSum, drawnSquaredRadiusSum float64
}

// measuredInstance represents all instances that share an instanceKey.
type measuredInstance struct {
	analysis.Instance
	occurrenceCount int
	radius          float64
	parts           []part // one per triangle primitive of the mesh
}

// Compute returns the field that request describes.
func Compute(task *parallel.Task, request Request) (*Field, error) {
	c := &computation{Request: request, task: task, pose: analysis.NewRestPose(request.Model, request.SceneIndex), byKey: map[instanceKey]*measuredInstance{}}
	e, err := c.newEvaluator()
	if err != nil {
		return nil, err
	}
	triangleCount, err := c.collectInstances(e)
	if err != nil {
		return nil, err
	}
	if request.View == settings.Thickness {
		triangleCount *= 2 // each triangle is also stored in a BVH
	}
	task.BeginStage(1, triangleCount)
	if err := task.TryEach(len(c.instances), func(i int) error { return e.evaluateInstance(c.instances[i]) }); err != nil {
		return nil, err
	}
	var total accumulator
	for _, instance := range c.instances {
		for i := range instance.parts {
			total.mergeWeighted(&instance.parts[i].statistics, float64(instance.occurrenceCount))
		}
	}
	if !(total.area > 0 && total.area < math.MaxFloat64) {
		return &Field{}, nil
	}
	return &Field{c.buildModel(e), total.getStatistics()}, nil
}

func (c *computation) newEvaluator() (evaluator, error) {
	switch c.View {
	case settings.Thickness:
		return thicknessEvaluator{c}, nil
	case settings.Deviation:
		return c.newDeviationEvaluator()
	case settings.SkinWeights:
		return weightEvaluator{c}, nil
	}
	return c.newDensityEvaluator(), nil
}

// collectInstances fills c.instances, and returns their triangle count.
func (c *computation) collectInstances(e evaluator) (triangleCount int, err error) {
	// bytesPerTriangle includes the BVH, the result and its LODs. trianglesPerPart is the memory overhead of a primitive,
	// as an equivalent triangle count.
	const bytesPerTriangle, trianglesPerPart = 192, 8
	elementCount, sceneBounds := 0, scene.NewEmptyBox()
	for instance := range analysis.IterateInstances(c.pose) {
		key := e.getKey(&instance)
		if c.byKey[key] == nil {
			mesh, measured := &c.Model.Meshes[instance.Mesh], &measuredInstance{Instance: instance}
			geometries := analysis.ListTriangleGeometries(mesh)
			for _, p := range mesh.Primitives {
				if g := analysis.GetTriangleGeometry(p); g != nil {
					measured.parts = append(measured.parts, part{primitive: p, source: g})
				}
			}
			if c.byKey[key] = measured; geometries != nil {
				bounds := analysis.ComputeUnionBounds(geometries).Transform(&instance.World)
				if instance.IsDeformed {
					bounds = c.pose.ComputeBounds(instance.Node)
				}
				meshTriangleCount, meshElementCount := analysis.CountTriangles(mesh)
				triangleCount, elementCount = triangleCount+meshTriangleCount, elementCount+meshElementCount
				measured.radius, sceneBounds = bounds.GetRadius(), sceneBounds.Union(bounds)
				c.instances, c.squaredRadiusSum = append(c.instances, measured), c.squaredRadiusSum+measured.radius*measured.radius
			}
		}
		measured := c.byKey[key]
		c.drawnSquaredRadiusSum += measured.radius * measured.radius
		if measured.occurrenceCount++; instance.Index != scene.None {
			elementCount += trianglesPerPart * len(measured.parts)
		}
		if err := analysis.CheckMemory(elementCount, bytesPerTriangle, c.MemoryBytes); err != nil {
			return 0, err
		}
	}
	c.radius = sceneBounds.GetRadius()
	return triangleCount, nil
}

// loadPositions sets the positions of each part, relative to origin.
func (c *computation) loadPositions(instance *measuredInstance, origin mgl64.Vec3) {
	for i := range instance.parts {
		p := &instance.parts[i]
		p.positions = instance.ComputePositions(c.pose, p.source, origin)
	}
}

// buildModel returns the value of Field.Model. Each node references the result mesh of its instanceKey. If the instances of
// a node have different keys, the node gets one non-instanced mesh with the primitives of all its instances.
func (c *computation) buildModel(e evaluator) *scene.Model {
	model := *c.Model
	model.Nodes, model.Meshes, model.Materials, model.Images = slices.Clone(model.Nodes), slices.Clone(model.Meshes), slices.Clone(model.Materials), nil
	for i := range model.Materials {
		model.Materials[i].Textures = scene.NewMaterial("").Textures
	}
	byNode := make([][]*measuredInstance, len(model.Nodes))
	for instance := range analysis.IterateInstances(c.pose) {
		if measured := c.byKey[e.getKey(&instance)]; measured.parts != nil {
			byNode[instance.Node] = append(byNode[instance.Node], measured)
		}
	}
	meshIndices := map[*measuredInstance]int{}
	for index, instances := range byNode {
		if node := &model.Nodes[index]; instances == nil {
			continue
		} else if slices.ContainsFunc(instances, func(other *measuredInstance) bool { return other != instances[0] }) {
			var mesh scene.Mesh
			for i, instance := range instances {
				mesh.Primitives = append(mesh.Primitives, c.listPrimitives(instance, &node.Instances[i])...)
			}
			node.Mesh, node.Instances, model.Meshes = len(model.Meshes), nil, append(model.Meshes, mesh)
		} else {
			if _, exists := meshIndices[instances[0]]; !exists {
				meshIndices[instances[0]], model.Meshes = len(model.Meshes), append(model.Meshes, scene.Mesh{Primitives: c.listPrimitives(instances[0], nil)})
			}
			node.Mesh = meshIndices[instances[0]]
		}
	}
	return &model
}

// listPrimitives returns the primitives of instance: the result of each part, and the source lines and points. If matrix is
// not nil, it is applied to all of them.
func (c *computation) listPrimitives(instance *measuredInstance, matrix *mgl64.Mat4) (primitives []*scene.Primitive) {
	parts := instance.parts
	for _, source := range c.Model.Meshes[instance.Mesh].Primitives {
		g := source.GetGeometry()
		if len(parts) > 0 && parts[0].primitive == source {
			g, parts = parts[0].result, parts[1:]
		} else if g == nil {
			continue
		}
		if matrix != nil {
			g = transformGeometry(g, source.Topology, matrix)
		}
		primitive := &scene.Primitive{Material: source.Material, Topology: source.Topology, Bounds: g.Bounds}
		primitive.Publish(g)
		primitives = append(primitives, primitive)
	}
	return primitives
}

// transformGeometry returns a transformed copy of g with only its positions and scalars as attributes.
func transformGeometry(g *scene.Geometry, topology scene.Topology, matrix *mgl64.Mat4) *scene.Geometry {
	instance := analysis.Instance{World: *matrix}
	result := &scene.Geometry{Positions: instance.ComputePositions(nil, g, mgl64.Vec3{}), Scalars: g.Scalars, Indices: g.Indices, Bounds: g.Bounds.Transform(matrix)}
	if topology == scene.Triangles && scene.IsMirrored(matrix) {
		result.Indices = make([]uint32, g.GetIndexCount())
		for offset := range result.Indices {
			result.Indices[offset] = g.GetVertexIndex(len(result.Indices) - 1 - offset)
		}
	}
	return result
}
