package measure

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene/raycast"
)

const (
	// maxCoplanarAngle tolerates the error that float32 vertex positions cause in the normal of a sliver triangle.
	maxCoplanarAngle     = 0.25 * degree
	maxFaceTriangleCount = 2048
)

// faceBorder is an edge at which a flat face ends.
type faceBorder struct {
	raycast.Edge
	bendAngle float64 // angle in radians to the adjacent triangle; +Inf at a boundary
}

// collectCoplanarFace returns the mean normal of up to maxTriangleCount coplanar triangles around l, and their border.
func (l Location) collectCoplanarFace(maxTriangleCount int) (normal mgl64.Vec3, border []faceBorder) {
	normal = computeAreaVector(l.GetTriangle(l.Triangle))
	triangles, isVisited := []int{l.Triangle}, map[int]bool{l.Triangle: true}
	for i := 0; i < len(triangles) && i < maxTriangleCount; i++ {
		for _, edge := range listEdges(triangles[i]) {
			twin, bendAngle := l.findTwin(edge)
			if bendAngle <= maxCoplanarAngle && isVisited[twin.Triangle] {
				continue
			}
			areaVector := computeAreaVector(l.GetTriangle(twin.Triangle))
			if bendAngle > maxCoplanarAngle || areaVector.Cross(normal).Len() > maxCoplanarAngle*areaVector.Len()*normal.Len() {
				border = append(border, faceBorder{edge, bendAngle})
				continue
			}
			triangles, isVisited[twin.Triangle] = append(triangles, twin.Triangle), true
			normal = normal.Add(areaVector.Mul(math.Copysign(1, areaVector.Dot(normal))))
		}
	}
	return normal.Normalize(), border
}

// FindFace returns the plane of the flat face at l, with its outward normal, and the segments of the face's outline.
func (l Location) FindFace() (face Feature, outline [][2]mgl64.Vec3) {
	normal, border := l.collectCoplanarFace(maxFaceTriangleCount)
	for _, edge := range border {
		from, to := l.getEndpoints(edge.Edge)
		outline = append(outline, [2]mgl64.Vec3{from, to})
	}
	if l.IsMirrored {
		normal = normal.Mul(-1)
	}
	return Feature{Point: l.Point, Normal: normal}, outline
}

// CompareFaces returns the dihedral angle in degrees between two faces with outward normals. projection is first.Point
// projected onto the plane of second.
func CompareFaces(first, second *Feature) (angle float64, projection mgl64.Vec3, isParallel bool) {
	const maxParallelAngle = 0.1 * degree
	turn := computeTurningAngle(first.Normal, mgl64.Vec3{}, second.Normal)
	projection = first.Point.Add(second.Normal.Mul(second.Point.Sub(first.Point).Dot(second.Normal)))
	return turn / degree, projection, min(turn, math.Pi-turn) <= maxParallelAngle
}

// FindCommonPoint returns the point on the planes' intersection line that is nearest to the midpoint of first.Point and
// second.Point. If the line is far from the midpoint, as for nearly parallel faces, it returns the midpoint.
func FindCommonPoint(first, second *Feature) mgl64.Vec3 {
	midpoint, cosine := first.Point.Add(second.Point).Mul(0.5), first.Normal.Dot(second.Normal)
	firstHeight, secondHeight := first.Point.Sub(midpoint).Dot(first.Normal), second.Point.Sub(midpoint).Dot(second.Normal)
	offset := first.Normal.Mul(firstHeight - cosine*secondHeight).Add(second.Normal.Mul(secondHeight - cosine*firstHeight)).Mul(1 / (1 - cosine*cosine))
	if !(offset.Len() <= 2*first.Point.Sub(second.Point).Len()) {
		return midpoint
	}
	return midpoint.Add(offset)
}
