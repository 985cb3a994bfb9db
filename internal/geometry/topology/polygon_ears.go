package topology

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// maxTestsPerVertex determines Triangulator.testBudget, which keeps the run time linear for a self-intersecting polygon.
// Once the budget is exhausted, the remaining vertices are clipped without an ear test. A simple polygon needs a small
// fraction of the budget.
const maxTestsPerVertex = 4096

// earCandidate is a queued vertex. It is stale unless version equals Triangulator.versions[vertex].
type earCandidate struct{ vertex, version int32 }

// clipEars triangulates t.points. It tests each vertex once, and again when a neighbour is clipped. In a simple polygon, no
// other event changes whether a vertex is an ear. Retests are appended to the end of the queue, which produces evenly sized
// triangles instead of fans.
func (t *Triangulator) clipEars() []int32 {
	t.initializeRing()
	remainingCount, cursor := len(t.points), int32(0)
	for rescanBudget := 4*remainingCount + 4096; remainingCount > 2; {
		// Only a degenerate or self-intersecting polygon needs more than one scan. rescanBudget keeps the scans linear in total.
		previousCount := remainingCount
		if t.queue = t.queue[:0]; rescanBudget > 0 {
			rescanBudget -= remainingCount
			for range remainingCount {
				t.queue, cursor = append(t.queue, earCandidate{cursor, t.versions[cursor]}), t.next[cursor]
			}
			remainingCount = t.drainQueue(remainingCount, &cursor)
		}
		if remainingCount == previousCount {
			cursor = t.clipVertex(cursor)
			remainingCount = t.drainQueue(remainingCount-1, &cursor)
		}
	}
	return t.triangles
}

func (t *Triangulator) initializeRing() {
	vertexCount := int32(len(t.points))
	t.previous, t.next, t.triangles, t.reflexTree.vertices = t.previous[:0], t.next[:0], t.triangles[:0], t.reflexTree.vertices[:0]
	t.versions = slices.Grow(t.versions[:0], len(t.points))[:vertexCount] // not cleared: versions are only compared for equality
	for i := range vertexCount {
		t.previous, t.next = append(t.previous, (i+vertexCount-1)%vertexCount), append(t.next, (i+1)%vertexCount)
		if t.computeOrientation(t.previous[i], i, t.next[i]) <= 0 {
			t.reflexTree.vertices = append(t.reflexTree.vertices, i)
		}
	}
	t.reflexTree.buildNodes(t.points)
	t.testBudget = maxTestsPerVertex * len(t.points)
}

// drainQueue clips the queued ears, and returns the new remainingCount. It updates cursor so that it refers to an unclipped
// vertex.
func (t *Triangulator) drainQueue(remainingCount int, cursor *int32) int {
	for i := 0; i < len(t.queue) && remainingCount > 2; i++ {
		if b := t.queue[i].vertex; t.queue[i].version == t.versions[b] && (remainingCount == 3 || t.isEar(b)) {
			*cursor, remainingCount = t.clipVertex(b), remainingCount-1
		}
	}
	t.queue = t.queue[:0]
	return remainingCount
}

// clipVertex emits the triangle at b, queues its neighbours, and returns the next vertex.
func (t *Triangulator) clipVertex(b int32) int32 {
	a, c := t.previous[b], t.next[b]
	t.triangles = append(t.triangles, a, b, c)
	t.next[a], t.previous[c], t.next[b] = c, a, scene.None
	t.versions[a], t.versions[b], t.versions[c] = t.versions[a]+1, t.versions[b]+1, t.versions[c]+1
	t.queue = append(t.queue, earCandidate{a, t.versions[a]}, earCandidate{c, t.versions[c]})
	return c
}

func (t *Triangulator) isEar(b int32) bool {
	ear := triangle2D{t.points[t.previous[b]], t.points[b], t.points[t.next[b]]}
	if area := computeSignedArea(&ear[0], &ear[1], &ear[2]); area <= 0 {
		return area == 0 // a degenerate triangle has no area, so it can always be clipped
	}
	return t.testBudget <= 0 || !t.containsReflexVertex(&ear, 0, t.reflexTree.vertices)
}

// containsReflexVertex reports whether a reflex vertex invalidates ear. It searches the reflexTree node at nodeIndex,
// whose vertex list is vertices.
func (t *Triangulator) containsReflexVertex(ear *triangle2D, nodeIndex int, vertices []int32) bool {
	if len(vertices) > maxLeafVertexCount {
		t.testBudget--
		middle := len(vertices) / 2
		return ear.intersectsBox(&t.reflexTree.boxes[nodeIndex]) &&
			(t.containsReflexVertex(ear, 2*nodeIndex+1, vertices[:middle]) || t.containsReflexVertex(ear, 2*nodeIndex+2, vertices[middle:]))
	}
	t.testBudget -= len(vertices)
	for _, i := range vertices {
		if t.next[i] != scene.None && ear.containsPoint(&t.points[i]) && t.invalidatesEar(ear, i) {
			return true
		}
	}
	return false
}

// invalidatesEar reports whether vertex, which is inside ear or on its boundary, prevents ear from being clipped. If vertex
// coincides with a corner of ear, it prevents clipping only if one of its edges enters ear. Coincident vertices occur at
// the ends of a bridge edge to a hole.
func (t *Triangulator) invalidatesEar(ear *triangle2D, vertex int32) bool {
	corner := slices.Index(ear[:], t.points[vertex])
	if corner < 0 {
		return true
	}
	entersEar := func(end *mgl64.Vec2) bool {
		return computeSignedArea(&ear[corner], &ear[(corner+1)%3], end) > 0 && computeSignedArea(&ear[(corner+2)%3], &ear[corner], end) > 0
	}
	return entersEar(&t.points[t.previous[vertex]]) || entersEar(&t.points[t.next[vertex]])
}
