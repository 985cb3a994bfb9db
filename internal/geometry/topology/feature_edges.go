package topology

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// Crease angles are rounded to this many steps per degree.
const (
	angleStepsPerDegree = 10
	maxAngleStep        = 180 * angleStepsPerDegree
)

// FeatureEdges contains the edges of one geometry as line lists that index its vertices.
type FeatureEdges struct {
	// Lines is indexed by kind. Lines[RegularEdge] contains the creases, including flipped edges. They are sorted by
	// descending angle, so the creases above any angle form a prefix.
	Lines [EdgeKindCount][]uint32

	steps []creaseStep // runs of Lines[RegularEdge], in descending order of angle
}

// creaseStep is a run of creases with one rounded angle. endCount is the number of creases up to the end of the run.
type creaseStep struct{ angleStep, endCount int32 }

// CountCreases returns the number of edges whose face normals differ by more than creaseAngle, in degrees.
func (e *FeatureEdges) CountCreases(creaseAngle float64) int {
	index, _ := slices.BinarySearchFunc(e.steps, int32(math.Round(creaseAngle*angleStepsPerDegree)), func(step creaseStep, angleStep int32) int {
		return int(angleStep - step.angleStep)
	})
	if index == 0 {
		return 0
	}
	return int(e.steps[index-1].endCount)
}

// FindFeatureEdges returns the edges of each of a.Geometries. An edge between two geometries belongs to the geometry with
// the higher index. It reports one unit of progress for each triangle.
func (a *Adjacency) FindFeatureEdges(task *parallel.Task) ([]FeatureEdges, error) {
	angleSteps := make([]uint16, len(a.Indices)) // by half-edge; 0 unless it represents a crease
	err := task.ForEachRange(len(a.Indices)/3, rangeSize, func(start, end int) {
		for triangle := start; triangle < end; triangle++ {
			normal := a.computeNormal(int32(triangle))
			for h := HalfEdge(3 * triangle); h < HalfEdge(3*triangle+3); h++ {
				if kind, isRepresentative := a.ClassifyEdge(h); isRepresentative && (kind == RegularEdge || kind == FlippedEdge) {
					angleSteps[h] = computeAngleStep(normal, a.computeNormal(a.Radial[h].GetTriangle()), kind == FlippedEdge)
				}
			}
		}
		task.AddProgress(end - start)
	})
	edges, first := make([]FeatureEdges, len(a.Geometries)), 0
	for i := 0; i < len(edges) && err == nil; i++ {
		end := first + a.Geometries[i].GetIndexCount()
		edges[i], err = a.collectEdges(a.Geometries[i], HalfEdge(first), angleSteps[first:end]), task.GetError()
		first = end
	}
	return edges, err
}

func (a *Adjacency) computeNormal(triangle int32) scene.Vector {
	getPosition := func(corner int32) *mgl32.Vec3 { return &a.Positions[a.Indices[3*triangle+corner]] }
	return scene.NewTriangle(getPosition(0), getPosition(1), getPosition(2)).ComputeAreaVector()
}

// computeAngleStep returns the quantised angle between two normals, or 0 if either is zero.
func computeAngleStep(normal, otherNormal scene.Vector, isFlipped bool) uint16 {
	cosine, sine := normal.Dot(otherNormal), normal.Cross(otherNormal).GetLength()
	if cosine == 0 && sine == 0 {
		return 0
	} else if isFlipped {
		cosine = -cosine
	}
	return uint16(math.Atan2(sine, cosine)*(maxAngleStep/math.Pi) + 0.5)
}

// collectEdges groups the edges of g by kind, and orders the creases by angle with a counting sort. first is the first
// half-edge of g.
func (a *Adjacency) collectEdges(g *scene.Geometry, first HalfEdge, angleSteps []uint16) (edges FeatureEdges) {
	var cursors [maxAngleStep + 1]int32
	for _, angleStep := range angleSteps {
		cursors[angleStep]++
	}
	creaseCount := int32(0)
	for angleStep := int32(maxAngleStep); angleStep > 0; angleStep-- {
		if count := cursors[angleStep]; count > 0 {
			cursors[angleStep], creaseCount = creaseCount, creaseCount+count
			edges.steps = append(edges.steps, creaseStep{angleStep, creaseCount})
		}
	}
	creases := make([]uint32, 2*creaseCount)
	for offset, angleStep := range angleSteps {
		kind, isRepresentative := a.ClassifyEdge(first + HalfEdge(offset))
		if !isRepresentative {
			continue
		}
		start, end := g.GetVertexIndex(offset), g.GetVertexIndex(int(HalfEdge(offset).GetNext()))
		if cursor := &cursors[angleStep]; angleStep > 0 {
			creases[2**cursor], creases[2**cursor+1] = start, end
			*cursor++
		}
		if kind != RegularEdge {
			edges.Lines[kind] = append(edges.Lines[kind], start, end)
		}
	}
	edges.Lines[RegularEdge] = creases
	return edges
}
