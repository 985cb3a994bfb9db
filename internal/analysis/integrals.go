package analysis

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// integrals contains the surface and volume integrals of a mesh.
type integrals struct {
	area, volume float64    // volume is negative if the faces point inwards
	moment       mgl64.Vec3 // first moment: the integral of position over the volume
}

func (m *integrals) addIntegrals(other integrals) {
	m.area, m.volume, m.moment = m.area+other.area, m.volume+other.volume, m.moment.Add(other.moment)
}

// applyTransform returns the integrals under an affine transform, with a positive volume. areaScale is the factor by which
// matrix scales areas.
func (m integrals) applyTransform(matrix *mgl64.Mat4, areaScale float64) integrals {
	volumeScale := math.Copysign(scene.ComputeDeterminant(matrix), m.volume)
	return integrals{m.area * areaScale, m.volume * volumeScale, matrix.Mul4x1(m.moment.Vec4(m.volume)).Vec3().Mul(volumeScale)}
}

// computeIntegrals returns the integrals of a mesh, using positions instead of adjacency.Positions. It sums the signed
// tetrahedra formed by each triangle and the apex of its shell. The summation order is fixed, so the result is
// deterministic.
func computeIntegrals(task *parallel.Task, adjacency *topology.Adjacency, shells *topology.Shells, positions []mgl32.Vec3) (total integrals, err error) {
	const rangeSize = 1 << 15
	indices, apexes := adjacency.Indices, findApexes(adjacency, shells, positions)
	sums := make([]integrals, len(shells.Indices)/rangeSize+1)
	err = task.ForEachRange(len(shells.Indices), rangeSize, func(start, end int) {
		var area, volume float64
		var moment scene.Vector
		for triangle := start; triangle < end; triangle++ {
			shell := shells.Indices[triangle]
			if shell == scene.None {
				continue
			}
			t := scene.NewTriangle(&positions[indices[3*triangle]], &positions[indices[3*triangle+1]], &positions[indices[3*triangle+2]])
			normal, apex := t.ComputeAreaVector(), apexes[shell]
			determinant := normal.Dot(t.A.Subtract(apex))
			if shells.IsReversed != nil && shells.IsReversed[triangle] {
				determinant = -determinant
			}
			area, volume, moment = area+normal.GetLength(), volume+determinant, moment.Add(t.A.Add(t.B).Add(t.C).Add(apex).Scale(determinant))
		}
		// The length of each normal is twice the area, each determinant is 6 times the volume, and each vertex sum is 4 times the
		// centroid.
		sums[start/rangeSize] = integrals{area / 2, volume / 6, moment.ToVec3().Mul(1.0 / 24)}
	})
	for _, sum := range sums {
		total.addIntegrals(sum)
	}
	return total, err
}

// findApexes returns, for each shell, the common vertex of its tetrahedra. For an open shell it is the mean of the open
// edges' midpoints, which in effect caps the holes. For a closed shell every apex gives the same volume, and a vertex of
// the shell minimises the rounding error.
func findApexes(adjacency *topology.Adjacency, shells *topology.Shells, positions []mgl32.Vec3) []scene.Vector {
	apexes := make([]scene.Vector, 0, shells.Count)
	for triangle := 0; len(apexes) < shells.Count; triangle++ {
		if int(shells.Indices[triangle]) == len(apexes) {
			apexes = append(apexes, scene.NewVector(&positions[adjacency.Indices[3*triangle]]))
		}
	}
	if shells.EdgeCounts[topology.OpenEdge] == 0 {
		return apexes
	}
	openEdgeCounts := make([]int32, shells.Count)
	for h, other := range adjacency.Radial {
		if int(other) == h {
			shell := shells.Indices[other.GetTriangle()]
			start, end := scene.NewVector(&positions[adjacency.Indices[h]]), scene.NewVector(&positions[adjacency.Indices[other.GetNext()]])
			openEdgeCounts[shell]++
			apexes[shell] = apexes[shell].Add(start.Add(end).Scale(0.5).Subtract(apexes[shell]).Scale(1 / float64(openEdgeCounts[shell])))
		}
	}
	return apexes
}

// GetUniformScale returns the scale of m, and whether m preserves angles, up to float32 rounding.
func GetUniformScale(m *mgl64.Mat4) (scale float64, isUniform bool) {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	squaredScale := (x.LenSqr() + y.LenSqr() + z.LenSqr()) / 3
	deviation := math.Abs(x.LenSqr()-squaredScale) + math.Abs(y.LenSqr()-squaredScale) + math.Abs(x.Dot(y)) + math.Abs(y.Dot(z)) + math.Abs(z.Dot(x))
	return math.Sqrt(squaredScale), deviation <= 1e-5*squaredScale
}
