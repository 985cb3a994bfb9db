package measure

import (
	"cmp"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene/raycast"
)

const (
	minCreaseAngle = 20 * degree
	// maxSegmentTurn is the largest turning angle between consecutive segments of a circle. It is just above the exterior
	// angle of a hexagon, the coarsest polygon that is accepted as a circle.
	maxSegmentTurn = 61 * degree
	// maxCurveTurn is the largest turning angle between consecutive segments of an arc in FindEdge. A polygon with larger
	// angles, such as an octagon, has a separate edge per side.
	maxCurveTurn = 35 * degree

	maxSearchEdgeCount = 4096
	maxTraceStepCount  = 4096 // steps per direction along a curve
)

// iterateCreases yields the creases and boundary edges that bound the smooth surface around l, nearest first.
func (l Location) iterateCreases(maxDistance float64) iter.Seq[raycast.Edge] {
	type queuedEdge struct {
		raycast.Edge
		distance float64
	}
	return func(yield func(raycast.Edge) bool) {
		var queue []queuedEdge // nearest last
		isVisited := map[int]bool{}
		pushTriangle := func(triangle int) {
			isVisited[triangle] = true
			for _, edge := range listEdges(triangle) {
				from, to := l.getEndpoints(edge)
				if distance := computeSegmentDistance(l.Point, from, to); distance <= maxDistance {
					index, _ := slices.BinarySearchFunc(queue, distance, func(e queuedEdge, distance float64) int { return cmp.Compare(distance, e.distance) })
					queue = slices.Insert(queue, index, queuedEdge{edge, distance})
				}
			}
		}
		pushTriangle(l.Triangle)
		for count := 0; count < maxSearchEdgeCount && len(queue) > 0; count++ {
			edge := queue[len(queue)-1].Edge
			queue = queue[:len(queue)-1]
			if twin, bendAngle := l.findTwin(edge); bendAngle >= minCreaseAngle && !yield(edge) {
				return
			} else if bendAngle < minCreaseAngle && !isVisited[twin.Triangle] {
				pushTriangle(twin.Triangle)
			}
		}
	}
}

// traceCrease follows the border of a smooth surface, beginning with the edge start. It stops at a turning angle above
// maxSegmentTurn, or when the loop closes. It returns the end point of each edge.
func (l Location) traceCrease(start raycast.Edge) (points []mgl64.Vec3, isClosed bool) {
	previous, end := l.getEndpoints(start)
	points = append(points, end)
	edge := raycast.Edge{Triangle: start.Triangle, From: start.To, To: start.GetOppositeCorner()}
	for range maxTraceStepCount {
		// Iterate over the edges around the last point until the next crease is found.
		if twin, bendAngle := l.findTwin(edge); bendAngle < minCreaseAngle {
			edge = raycast.Edge{Triangle: twin.Triangle, From: twin.From, To: twin.GetOppositeCorner()}
			continue
		}
		from, to := l.getEndpoints(edge)
		if isCorner := computeTurningAngle(previous, from, to) > maxSegmentTurn; isCorner || edge == start {
			return points, !isCorner
		}
		points, previous = append(points, to), from
		edge = raycast.Edge{Triangle: edge.Triangle, From: edge.To, To: edge.GetOppositeCorner()}
	}
	return points, false
}

// buildCreasePolyline traces the crease through edge along each of its two adjacent surfaces, and returns the longer
// result. On a coarse cylinder, the facet edges are also creases, and can end the trace early.
func (l Location) buildCreasePolyline(edge raycast.Edge) polyline {
	from, to := l.getEndpoints(edge)
	sides := []raycast.Edge{edge}
	l.VisitTwins(edge, func(twin raycast.Edge) { sides = append(sides[:1], twin) })
	var longest []mgl64.Vec3
	for _, side := range sides {
		points, isClosed := l.traceCrease(side)
		if isClosed {
			return newPolyline(points, true, from.Add(to).Mul(0.5), l.GetTolerance())
		}
		backward, _ := l.traceCrease(raycast.Edge{Triangle: side.Triangle, From: side.To, To: side.From})
		if slices.Reverse(backward); len(backward)+len(points) > len(longest) {
			longest = append(backward, points...)
		}
	}
	return newPolyline(longest, false, from.Add(to).Mul(0.5), l.GetTolerance())
}

// FindEdge returns the straight, circular or otherwise smooth edge that is nearest to l, within maxDistance.
func (l Location) FindEdge(maxDistance float64) (edge Feature, found bool) {
	for crease := range l.iterateCreases(maxDistance) {
		line := l.buildCreasePolyline(crease)
		edge, isArc := line.fitArc(maxCurveTurn)
		if !isArc {
			edge = line.extractCurve()
		}
		edge.Point, edge.Normal = findMidpoint(edge.Path), mgl64.Vec3{}
		return edge, true
	}
	return Feature{}, false
}
