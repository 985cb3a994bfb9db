package topology

import (
	"cmp"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// Shells describes the shells of a mesh: the sets of triangles that are connected through edges.
type Shells struct {
	Count      int
	EdgeCounts [EdgeKindCount]int
	Indices    []int32 // the shell of each triangle, or scene.None for a triangle with a repeated index
	// IsReversed marks each triangle whose winding is opposite to that of most triangles connected to it. It is nil if the
	// mesh has no flipped edges.
	IsReversed []bool
}

type shellPartition struct {
	edgeCounts    [EdgeKindCount]int
	crossingPairs [][2]int32 // adjacent triangles, of which the second is in an earlier partition
}

// connectPartition merges the sets of adjacent triangles with indices in [start, end). It accesses only parents[start:end].
func (a *Adjacency) connectPartition(task *parallel.Task, parents DisjointSets, start, end int32) (partition shellPartition) {
	for triangle := start; triangle < end && (triangle%rangeSize != 0 || task.GetError() == nil); triangle++ {
		root := triangle
		parents[root] = root
		for h := HalfEdge(3 * triangle); h < HalfEdge(3*triangle+3); h++ {
			kind, isRepresentative := a.ClassifyEdge(h)
			if !isRepresentative {
				continue
			}
			partition.edgeCounts[kind]++
			for other := a.Radial[h]; other != h; other = a.Radial[other] {
				if neighbor := other.GetTriangle(); neighbor >= start {
					root = parents.MergeRoots(root, parents.FindRoot(neighbor))
				} else {
					partition.crossingPairs = append(partition.crossingPairs, [2]int32{triangle, neighbor})
				}
			}
		}
	}
	return partition
}

// FindShells labels the shells and counts the edges.
func (a *Adjacency) FindShells(task *parallel.Task) (*Shells, error) {
	parents := DisjointSets(memory.Allocate[int32](len(a.Indices) / 3))
	// Ranges of triangles are connected in parallel, and the edges between ranges afterwards.
	partitionSize := getPartitionSize(len(parents))
	partitions := make([]shellPartition, len(parents)/partitionSize+1)
	if err := task.ForEachRange(len(parents), partitionSize, func(start, end int) {
		partitions[start/partitionSize] = a.connectPartition(task, parents, int32(start), int32(end))
	}); err != nil || task.GetError() != nil {
		return nil, cmp.Or(err, task.GetError())
	}
	s := &Shells{Indices: parents}
	for _, partition := range partitions {
		for kind, count := range partition.edgeCounts {
			s.EdgeCounts[kind] += count
		}
		for _, pair := range partition.crossingPairs {
			parents.MergeRoots(parents.FindRoot(pair[0]), parents.FindRoot(pair[1]))
		}
	}
	for triangle, parent := range parents {
		switch {
		case a.Radial[3*triangle] == NoHalfEdge:
			s.Indices[triangle] = scene.None
		case int(parent) == triangle:
			s.Indices[triangle], s.Count = int32(s.Count), s.Count+1
		default:
			s.Indices[triangle] = s.Indices[parent]
		}
	}
	if s.EdgeCounts[FlippedEdge] > 0 {
		s.IsReversed = a.findReversedTriangles()
	}
	return s, task.GetError()
}

// findReversedTriangles returns the value of Shells.IsReversed. It propagates the winding breadth-first across the
// edges that have two triangles.
func (a *Adjacency) findReversedTriangles() []bool {
	triangleCount := len(a.Indices) / 3
	isReversed, isVisited, queue := make([]bool, triangleCount), make([]bool, triangleCount), []int32(nil)
	for seed := range int32(triangleCount) {
		if isVisited[seed] || a.Radial[3*seed] == NoHalfEdge {
			continue
		}
		reversedCount := 0
		isVisited[seed], queue = true, append(queue[:0], seed)
		for i := 0; i < len(queue); i++ {
			for h := HalfEdge(3 * queue[i]); h < HalfEdge(3*queue[i]+3); h++ {
				other := a.Radial[h]
				if neighbor := other.GetTriangle(); !isVisited[neighbor] && a.Radial[other] == h {
					isVisited[neighbor], queue = true, append(queue, neighbor)
					if isReversed[neighbor] = isReversed[queue[i]] != (a.Indices[other] == a.Indices[h]); isReversed[neighbor] {
						reversedCount++
					}
				}
			}
		}
		for i := 0; i < len(queue) && 2*reversedCount > len(queue); i++ {
			isReversed[queue[i]] = !isReversed[queue[i]]
		}
	}
	return isReversed
}
