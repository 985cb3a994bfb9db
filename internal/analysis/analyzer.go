package analysis

import (
	"fmt"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// AutoWeldTolerance selects a tolerance of relativeWeldTolerance times the diagonal of each mesh's bounds.
const AutoWeldTolerance = -1

// relativeWeldTolerance allows for the rounding of coordinates that are written with six significant digits.
const relativeWeldTolerance = 1e-5

// Options contains the parameters of an Analyzer. It is comparable.
type Options struct {
	SceneIndex    int
	WeldTolerance float64 // in model units, or AutoWeldTolerance
	MemoryBytes   int64   // see CheckMemory
}

// Analyzer computes the mesh analysis and the feature edges of a model. Both use one cached topology.Adjacency per mesh. It
// is safe for concurrent use.
type Analyzer struct {
	Options
	getPose func() *animation.Pose

	mutex       sync.Mutex
	adjacencies []*topology.Adjacency // by mesh; nil until built. An entry is nil if its mesh has no triangles or no node.
}

// NewAnalyzer returns an Analyzer that computes its results on first use. The geometry of model must be published.
func NewAnalyzer(model *scene.Model, options Options) *Analyzer {
	return &Analyzer{Options: options, getPose: sync.OnceValue(func() *animation.Pose { return NewRestPose(model, options.SceneIndex) })}
}

// CheckMemory returns an error if triangleCount * bytesPerTriangle exceeds memoryBytes, or if 3 * triangleCount overflows
// int32.
func CheckMemory(triangleCount int, bytesPerTriangle, memoryBytes int64) error {
	if byteCount := int64(triangleCount) * bytesPerTriangle; byteCount > memoryBytes {
		return fmt.Errorf("%d triangles need %s, which exceeds the memory limit of %s (--memory-limit)", triangleCount, bytesize.Format(byteCount), bytesize.Format(memoryBytes))
	} else if triangleCount > math.MaxInt32/3 {
		return fmt.Errorf("%d triangles exceed the limit of %d", triangleCount, math.MaxInt32/3)
	}
	return nil
}

// ensureAdjacencies returns the adjacency of each mesh and their total triangle count. The first call builds the
// adjacencies, and advances the progress of task to endFraction.
func (a *Analyzer) ensureAdjacencies(task *parallel.Task, endFraction float64) (_ []*topology.Adjacency, triangleCount int, err error) {
	const bytesPerTriangle = 64 // estimated peak memory
	pose := a.getPose()
	model, elementCount := pose.Model, 0
	scales := make([]float64, len(model.Meshes)) // by mesh: the largest world scale of its nodes, or 0 if it has no node
	for node := range model.Nodes {
		if mesh := model.Nodes[node].Mesh; mesh != scene.None {
			if scales[mesh] == 0 {
				meshTriangleCount, meshElementCount := CountTriangles(&model.Meshes[mesh])
				triangleCount, elementCount = triangleCount+meshTriangleCount, elementCount+meshElementCount
			}
			scales[mesh] = max(scales[mesh], mgl64.ExtractMaxScale(pose.WorldMatrices[node]), math.SmallestNonzeroFloat32)
		}
	}
	if err := CheckMemory(elementCount, bytesPerTriangle, a.MemoryBytes); err != nil {
		return nil, 0, err
	}
	task.BeginStage(endFraction, triangleCount)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.adjacencies != nil {
		return a.adjacencies, triangleCount, nil
	}
	adjacencies := make([]*topology.Adjacency, len(model.Meshes))
	if err = task.TryEach(len(adjacencies), func(mesh int) (err error) {
		if geometries := ListTriangleGeometries(&model.Meshes[mesh]); geometries != nil && scales[mesh] != 0 {
			tolerance := a.WeldTolerance / scales[mesh]
			if a.WeldTolerance == AutoWeldTolerance {
				tolerance = relativeWeldTolerance * 2 * ComputeUnionBounds(geometries).GetRadius()
			}
			adjacencies[mesh], err = topology.BuildAdjacency(task, geometries, tolerance)
		}
		return err
	}); err == nil {
		a.adjacencies = adjacencies
	}
	return a.adjacencies, triangleCount, err
}

// ComputeUnionBounds returns the bounding box of geometries.
func ComputeUnionBounds(geometries []*scene.Geometry) scene.Box {
	bounds := scene.NewEmptyBox()
	for _, g := range geometries {
		bounds = bounds.Union(g.Bounds)
	}
	return bounds
}

// FeatureEdges contains the edges of every primitive that has triangles.
type FeatureEdges struct {
	ByPrimitive map[*scene.Primitive]*topology.FeatureEdges
	Counts      [topology.EdgeKindCount]int // scene totals, instances included; the RegularEdge entry counts creases of any angle
}

// FindFeatureEdges returns the creases and the edges with topology defects.
func (a *Analyzer) FindFeatureEdges(task *parallel.Task) (*FeatureEdges, error) {
	adjacencies, triangleCount, err := a.ensureAdjacencies(task, 0.4)
	if err != nil {
		return nil, err
	}
	task.BeginStage(1, triangleCount)
	byMesh := make([][]topology.FeatureEdges, len(adjacencies))
	if err := task.TryEach(len(adjacencies), func(mesh int) (err error) {
		if adjacencies[mesh] != nil {
			byMesh[mesh], err = adjacencies[mesh].FindFeatureEdges(task)
		}
		return err
	}); err != nil {
		return nil, err
	}
	pose, result := a.getPose(), &FeatureEdges{ByPrimitive: map[*scene.Primitive]*topology.FeatureEdges{}}
	for mesh, edges := range byMesh {
		for _, p := range pose.Model.Meshes[mesh].Primitives {
			if len(edges) > 0 && GetTriangleGeometry(p) != nil {
				result.ByPrimitive[p], edges = &edges[0], edges[1:]
			}
		}
	}
	for instance := range IterateInstances(pose) {
		for i := range byMesh[instance.Mesh] {
			for kind, lines := range &byMesh[instance.Mesh][i].Lines {
				result.Counts[kind] += len(lines) / 2
			}
		}
	}
	return result, nil
}
