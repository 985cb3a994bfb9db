package topology

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// weldOpenEdges welds open-edge vertices that are within tolerance of each other, and then updates a.Radial.
func (a *Adjacency) weldOpenEdges(task *parallel.Task, tolerance float64) (hadOpenEdges bool, err error) {
	var isOpen []bool // by vertex
	var vertices []uint32
	for h, other := range a.Radial {
		if other != HalfEdge(h) {
			continue
		}
		if isOpen == nil {
			isOpen = make([]bool, len(a.Positions))
		}
		for _, vertex := range [...]uint32{a.Indices[h], a.Indices[other.GetNext()]} {
			if !isOpen[vertex] {
				isOpen[vertex], vertices = true, append(vertices, vertex)
			}
		}
	}
	if vertices == nil {
		return false, nil
	}
	var clusters []uint32
	if positions := Gather(a.Positions, vertices); tolerance == 0 {
		clusters = WeldPositions(positions)
	} else {
		clusters = clusterPositions(task, positions, tolerance)
	}
	if err := task.GetError(); err != nil {
		return true, err
	}
	remap, firstVertices := make([]uint32, len(a.Positions)), []uint32(nil)
	for vertex := range remap {
		remap[vertex] = uint32(vertex)
	}
	for i, cluster := range clusters {
		if int(cluster) == len(firstVertices) {
			firstVertices = append(firstVertices, vertices[i])
		}
		remap[vertices[i]] = firstVertices[cluster]
	}
	if len(firstVertices) == len(vertices) {
		return true, nil
	}
	a.Indices = Gather(remap, a.Indices)
	return true, a.matchHalfEdges(task, isOpen)
}

// clusterPositions assigns each position to a cluster whose first member is within tolerance, or else to a new one.
// Clusters are numbered in order of first occurrence. The result is incomplete if task is cancelled.
func clusterPositions(task *parallel.Task, positions []mgl32.Vec3, tolerance float64) []uint32 {
	// Cells are much larger than tolerance, so a search reads few cells: only one, unless the position is near a side.
	const cellSizeInTolerances = 8
	type cluster struct {
		center mgl32.Vec3
		next   uint32 // index plus 1 of the next cluster in the same hash slot, or 0 at the end
	}
	slotBits, seed := bits.Len(uint(len(positions))), rand.Uint64()
	slots, clusters, assignments := make([]uint32, 1<<slotBits), []cluster(nil), make([]uint32, len(positions))
	// The minimum cell size ensures that float64 represents the cell coordinates exactly.
	bounds := scene.ComputeBounds(positions)
	cellSize := max(cellSizeInTolerances*tolerance, 1e-12*bounds.GetRadius(), math.SmallestNonzeroFloat32)
	getSlot := func(cell [3]int64) *uint32 {
		hash := seed
		for _, coordinate := range cell {
			hash = (hash>>32 ^ hash + uint64(coordinate)) * 0x9e3779b97f4a7c15
		}
		return &slots[hash>>(64-slotBits)]
	}
	for i := 0; i < len(positions) && (i%rangeSize != 0 || task.GetError() == nil); i++ {
		position := scene.ToFloat64(positions[i])
		getCell := func(offset float64) (cell [3]int64) {
			for axis := range cell {
				cell[axis] = int64(math.Floor((position[axis] - bounds.Min[axis] + offset) / cellSize))
			}
			return cell
		}
		low, high, match := getCell(-tolerance), getCell(tolerance), uint32(math.MaxUint32)
		for x := low[0]; x <= high[0]; x++ {
			for y := low[1]; y <= high[1]; y++ {
				for z := low[2]; z <= high[2]; z++ {
					for link := *getSlot([3]int64{x, y, z}); link != 0; link = clusters[link-1].next {
						if scene.ToFloat64(clusters[link-1].center).Sub(position).LenSqr() <= tolerance*tolerance {
							match = min(match, link-1) // select the lowest cluster index, so that the result does not depend on seed
						}
					}
				}
			}
		}
		if match == math.MaxUint32 {
			slot := getSlot(getCell(0))
			match, clusters = uint32(len(clusters)), append(clusters, cluster{positions[i], *slot})
			*slot = match + 1
		}
		assignments[i] = match
	}
	return assignments
}
