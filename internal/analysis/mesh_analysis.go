package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// MeshAnalysis is the output of --analyze: the measurements and topology counts of a scene, summed over all instances.
// Lengths are in model units.
type MeshAnalysis struct {
	Area         float64     `json:"area"`
	Volume       float64     `json:"volume"`         // an estimate unless IsWatertight
	CenterOfMass *mgl64.Vec3 `json:"center_of_mass"` // at uniform density; nil without volume
	ShellCount   int         `json:"shell_count"`

	IsWatertight         bool `json:"watertight"` // there are triangles, and every edge has exactly two adjacent triangles
	OpenEdgeCount        int  `json:"open_edge_count"`
	NonManifoldEdgeCount int  `json:"non_manifold_edge_count"`
	FlippedEdgeCount     int  `json:"flipped_edge_count"`
	InvertedMeshCount    int  `json:"inverted_mesh_count"` // watertight meshes whose faces point inwards

	Diagnostics []scene.Diagnostic `json:"-"` // nil unless Model.IsPrintFormat is set
}

// meshResult is the analysis of one mesh in its own coordinates.
type meshResult struct {
	*topology.Shells
	integrals
}

func (r *meshResult) isWatertight() bool {
	return r.EdgeCounts[topology.OpenEdge]+r.EdgeCounts[topology.NonManifoldEdge] == 0
}

// isInverted reports whether the mesh is watertight and has a negative volume. The getMinVolume threshold excludes a flat,
// two-sided sheet, whose volume is only rounding error.
func (r *meshResult) isInverted() bool { return r.isWatertight() && r.volume < -getMinVolume(r.area) }

// getMinVolume returns the volume below which a surface of the given area is treated as flat.
func getMinVolume(area float64) float64 { return 1e-9 * area * math.Sqrt(area) }

// AnalyzeMeshes measures the scene in its rest pose. Each mesh is welded separately, so meshes that touch are not connected.
func (a *Analyzer) AnalyzeMeshes(task *parallel.Task) (*MeshAnalysis, error) {
	adjacencies, triangleCount, err := a.ensureAdjacencies(task, 0.6)
	if err != nil {
		return nil, err
	}
	task.BeginStage(0.9, triangleCount)
	meshes := make([]meshResult, len(adjacencies))
	if err := task.TryEach(len(meshes), func(mesh int) (err error) {
		if result, adjacency := &meshes[mesh], adjacencies[mesh]; adjacency != nil {
			if result.Shells, err = adjacency.FindShells(task); err == nil {
				result.integrals, err = computeIntegrals(task, adjacency, result.Shells, adjacency.Positions)
				task.AddProgress(len(result.Indices))
			}
		}
		return err
	}); err != nil {
		return nil, err
	}
	return a.sumInstances(task, adjacencies, meshes)
}

// maxNonUniformTriangleCount limits the total triangle count of deformed or non-uniformly scaled instances. These are
// integrated individually, and even a small file can declare a very large number of instances.
const maxNonUniformTriangleCount = 1 << 30

func (a *Analyzer) sumInstances(task *parallel.Task, adjacencies []*topology.Adjacency, meshes []meshResult) (*MeshAnalysis, error) {
	var total integrals
	var nonUniformInstances []Instance
	pose, result, isCounted, nonUniformTriangleCount := a.getPose(), &MeshAnalysis{}, make([]bool, len(meshes)), 0
	for instance := range IterateInstances(pose) {
		mesh := &meshes[instance.Mesh]
		if mesh.Shells == nil {
			continue
		}
		result.addTopology(mesh)
		if !isCounted[instance.Mesh] && pose.Model.IsPrintFormat {
			isCounted[instance.Mesh], result.Diagnostics = true, mesh.appendDiagnostics(result.Diagnostics, instance.Mesh)
		}
		if scale, isUniform := GetUniformScale(&instance.World); isUniform && !instance.IsDeformed {
			total.addIntegrals(mesh.applyTransform(&instance.World, scale*scale))
		} else if nonUniformTriangleCount += len(mesh.Indices); nonUniformTriangleCount <= maxNonUniformTriangleCount {
			nonUniformInstances = append(nonUniformInstances, instance)
		} else {
			return nil, fmt.Errorf("the deformed or non-uniformly scaled instances exceed the limit of %d triangles", maxNonUniformTriangleCount)
		}
	}
	task.BeginStage(1, nonUniformTriangleCount)
	sums := make([]integrals, len(nonUniformInstances))
	if err := task.TryEach(len(nonUniformInstances), func(i int) error {
		instance, origin := &nonUniformInstances[i], nonUniformInstances[i].GetOrigin(pose)
		var positions []mgl32.Vec3
		for _, g := range adjacencies[instance.Mesh].Geometries {
			positions = append(positions, instance.ComputePositions(pose, g, origin)...)
		}
		sum, err := computeIntegrals(task, adjacencies[instance.Mesh], meshes[instance.Mesh].Shells, positions)
		sums[i] = sum.applyTransform(new(mgl64.Translate3D(origin.Elem())), 1)
		task.AddProgress(len(meshes[instance.Mesh].Indices))
		return err
	}); err != nil {
		return nil, err
	}
	for _, sum := range sums {
		total.addIntegrals(sum)
	}
	if magnitude := total.area + total.volume + total.moment.Len(); math.IsInf(magnitude, 0) || math.IsNaN(magnitude) {
		return nil, fmt.Errorf("the node transforms overflow the area (%g) or the volume (%g)", total.area, total.volume)
	}
	result.Area, result.IsWatertight = total.area, result.ShellCount > 0 && result.OpenEdgeCount+result.NonManifoldEdgeCount == 0
	if total.volume > getMinVolume(total.area) {
		result.Volume, result.CenterOfMass = total.volume, new(total.moment.Mul(1/total.volume))
		for axis, coordinate := range result.CenterOfMass {
			if math.Abs(coordinate) < 1e-7*math.Sqrt(total.area) { // the rounding error of float32 positions
				result.CenterOfMass[axis] = 0
			}
		}
	}
	return result, nil
}

func (m *MeshAnalysis) addTopology(mesh *meshResult) {
	m.ShellCount += mesh.Count
	m.OpenEdgeCount += mesh.EdgeCounts[topology.OpenEdge]
	m.NonManifoldEdgeCount += mesh.EdgeCounts[topology.NonManifoldEdge]
	if m.FlippedEdgeCount += mesh.EdgeCounts[topology.FlippedEdge]; mesh.isInverted() {
		m.InvertedMeshCount++
	}
}

func (r *meshResult) appendDiagnostics(diagnostics []scene.Diagnostic, mesh int) []scene.Diagnostic {
	const maxCount = 1000
	addDiagnostic := func(kind scene.DiagnosticKind, message string) {
		if len(diagnostics) < maxCount {
			diagnostics = append(diagnostics, scene.Diagnostic{Kind: kind, Location: fmt.Sprint("/meshes/", mesh), Message: message})
		}
	}
	if count := r.EdgeCounts[topology.OpenEdge]; count > 0 {
		addDiagnostic(scene.OpenMesh, fmt.Sprint("the mesh is not watertight; open edges: ", count))
	}
	if count := r.EdgeCounts[topology.NonManifoldEdge]; count > 0 {
		addDiagnostic(scene.NonManifold, fmt.Sprint("edges with more than two triangles: ", count))
	}
	if count := r.EdgeCounts[topology.FlippedEdge]; count > 0 {
		addDiagnostic(scene.FlippedFaces, fmt.Sprint("edges between triangles of opposite winding: ", count))
	}
	if r.isInverted() {
		addDiagnostic(scene.FlippedFaces, "the mesh is inside out: its faces point inwards")
	}
	return diagnostics
}

// WithAnalysis returns a copy of s that has the analysis and its diagnostics. s must not already have an analysis.
func (s *Summary) WithAnalysis(analysis *MeshAnalysis) *Summary {
	result := *s
	result.Analysis = analysis
	result.setDiagnostics(slices.Concat(analysis.Diagnostics, s.Diagnostics))
	return &result
}
