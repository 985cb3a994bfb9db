package measure

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	minArcPointCount  = 4 // any three points are on a circle
	maxPathPointCount = 129
)

// polyline is a traced curve without collinear points.
type polyline struct {
	points    []mgl64.Vec3
	isClosed  bool
	seedIndex int // index of the start point of the segment nearest to the picked point
	tolerance float64
}

// newPolyline returns the polyline through points. len(points) must be at least 2. If isClosed, points must not repeat the
// first point.
func newPolyline(points []mgl64.Vec3, isClosed bool, seedPoint mgl64.Vec3, tolerance float64) polyline {
	traced, line := polyline{points: points, isClosed: isClosed}, polyline{isClosed: isClosed, tolerance: tolerance}
	for index, point := range points {
		previous, next := traced.getPoint(index-1), traced.getPoint(index+1)
		if len(line.points) > 0 {
			previous = line.points[len(line.points)-1]
		}
		if index == len(points)-1 && len(line.points) > 0 {
			next = line.points[0]
		}
		isEndpoint := !isClosed && (index == 0 || index == len(points)-1)
		// A point is collinear within tolerance plus 0.1% of the shorter adjacent segment.
		if isEndpoint || computeSegmentDistance(point, previous, next) > tolerance+1e-3*min(point.Sub(previous).Len(), point.Sub(next).Len()) {
			line.points = append(line.points, point)
		}
	}
	if len(line.points) < 2 {
		line.points = points // the whole loop is smaller than tolerance, so no point is removed
	}
	minDistance := math.Inf(1)
	for index := 0; index < len(line.points) && line.containsRange(index, index+1); index++ {
		if distance := computeSegmentDistance(seedPoint, line.points[index], line.getPoint(index+1)); distance < minDistance {
			line.seedIndex, minDistance = index, distance
		}
	}
	return line
}

// getPoint returns the point at index modulo the point count.
func (p *polyline) getPoint(index int) mgl64.Vec3 {
	return p.points[(index%len(p.points)+len(p.points))%len(p.points)]
}

// containsRange reports whether the indices from first to last exist, and are distinct points.
func (p *polyline) containsRange(first, last int) bool {
	return last-first < len(p.points) && (p.isClosed || first >= 0 && last < len(p.points))
}

func (p *polyline) getSegmentLength(index int) float64 {
	return p.getPoint(index + 1).Sub(p.getPoint(index)).Len()
}

// isSmoothAt reports whether the segments on both sides of a point have similar directions and lengths.
func (p *polyline) isSmoothAt(index int, maxTurn, maxLengthRatio float64) bool {
	before, after := p.getSegmentLength(index-1), p.getSegmentLength(index)
	return max(before, after) <= maxLengthRatio*min(before, after) && computeTurningAngle(p.getPoint(index-1), p.getPoint(index), p.getPoint(index+1)) <= maxTurn
}

// extendRange extends the index range [first, last] at both ends, one point at a time, while canExtend returns true. If the
// result covers a closed polyline, last and first refer to the same point.
func (p *polyline) extendRange(first, last int, canExtend func(first, last, end, neighbor int) bool) (int, int) {
	for p.containsRange(first, last+1) && canExtend(first, last, last, last+1) {
		last++
	}
	for p.containsRange(first-1, last) && canExtend(first, last, first, first-1) {
		first--
	}
	if p.isClosed && last-first+1 == len(p.points) && canExtend(first, last, last, last+1) {
		last++
	}
	return first, last
}

// samplePath returns at most maxPathPointCount of the points from first to last, including both end points.
func (p *polyline) samplePath(first, last int) []mgl64.Vec3 {
	path := make([]mgl64.Vec3, min(last-first+1, maxPathPointCount))
	for i := range path {
		path[i] = p.getPoint(first + i*(last-first)/(len(path)-1))
	}
	return path
}

// extractCurve returns the seed segment with its smooth continuation. A straight edge ends where a fillet begins, since
// the fillet's segments are much shorter.
func (p *polyline) extractCurve() Feature {
	const maxLengthRatio = 2.5
	first, last := p.extendRange(p.seedIndex, p.seedIndex+1, func(_, _, end, _ int) bool { return p.isSmoothAt(end, minCreaseAngle, maxLengthRatio) })
	curve := Feature{Path: p.samplePath(first, last)}
	for index := first; index < last; index++ {
		curve.Length += p.getSegmentLength(index)
	}
	return curve
}

// fitCircle returns the circle through three well separated points of a range.
func (p *polyline) fitCircle(first, last int) Feature {
	origin, span := p.getPoint(first), last-first
	if span >= 6 {
		span = span * 3 / 4 // the last point of a nearly full circle is close to the first
	}
	a, b := p.getPoint(first+span/2).Sub(origin), p.getPoint(first+span).Sub(origin)
	normal := a.Cross(b)
	offset := b.Mul(a.LenSqr()).Sub(a.Mul(b.LenSqr())).Cross(normal).Mul(0.5 / normal.LenSqr())
	return Feature{Point: origin.Add(offset), Normal: normal.Normalize(), Radius: offset.Len()}
}

// isOnCircle reports whether the point at index is within 2*tolerance + 0.01*chordLength of circle. For a circle of up to
// 300 segments, this rejects the end point of a straight segment that is tangent to the circle.
func (p *polyline) isOnCircle(circle *Feature, index int, chordLength float64) bool {
	offset := p.getPoint(index).Sub(circle.Point)
	return math.Hypot(offset.Len()-circle.Radius, offset.Dot(circle.Normal)) <= 2*p.tolerance+0.01*chordLength
}

// fitArc returns a circular arc that contains the seed segment, extended as far as possible. The turning angle at each of
// its points is at most maxTurn.
func (p *polyline) fitArc(maxTurn float64) (arc Feature, found bool) {
	// The length ratio rejects a straight edge between two fillets, whose four points form an isosceles trapezoid.
	const maxLengthRatio, minCoarsePointCount = 1.5, 6
	chordLength := p.getSegmentLength(p.seedIndex)
	for _, first := range [...]int{p.seedIndex - 1, p.seedIndex, p.seedIndex - 2} {
		last := first + minArcPointCount - 1
		circle := p.fitCircle(first, last)
		if !p.containsRange(first, last) || !p.isSmoothAt(first+1, maxTurn, maxLengthRatio) || !p.isSmoothAt(first+2, maxTurn, maxLengthRatio) ||
			!p.isOnCircle(&circle, first+2, chordLength) {
			continue
		}
		first, last = p.extendRange(first, last, func(first, last, end, neighbor int) bool {
			circle := p.fitCircle(first, last)
			return p.isSmoothAt(end, maxTurn, math.Inf(1)) && p.isOnCircle(&circle, neighbor, chordLength)
		})
		// Reject an arc with few points and long chords, such as two chamfers and the face between them.
		if arc = p.fitCircle(first, last); last-first+1 < minCoarsePointCount && chordLength > maxCurveTurn*arc.Radius {
			continue
		}
		for index := first; index < last; index++ {
			arc.Length += 2 * arc.Radius * math.Asin(min(p.getSegmentLength(index)/(2*arc.Radius), 1))
		}
		arc.Path = p.samplePath(first, last)
		return arc, true
	}
	return Feature{}, false
}

// findMidpoint returns the middle point of path or, for an even point count, the centre of its middle segment.
func findMidpoint(path []mgl64.Vec3) mgl64.Vec3 {
	return path[(len(path)-1)/2].Add(path[len(path)/2]).Mul(0.5)
}
