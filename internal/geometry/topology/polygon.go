package topology

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Polygon is a face with more than three vertices. An importer first stores it in an index buffer as a triangle fan, and
// triangulates it once all positions are known.
type Polygon struct{ FirstIndex, VertexCount int32 }

// AppendFan appends the fan triangulation of a polygon's vertices to a triangle list.
func AppendFan[T any](triangles, vertices []T) []T {
	for i := 2; i < len(vertices); i++ {
		triangles = append(triangles, vertices[0], vertices[i-1], vertices[i])
	}
	return triangles
}

// getFanOffset returns the offset of a polygon's vertex in the output of AppendFan.
func getFanOffset(vertex int32) int32 { return max(vertex, 3*vertex-4) }

// ReplaceFan overwrites a polygon's fan with the triangles from TriangulateConcave. values is the index buffer, a slice
// parallel to it, or nil.
func ReplaceFan[T any](values []T, polygon Polygon, triangles []int32) {
	if values == nil {
		return
	}
	output := values[polygon.FirstIndex:][:len(triangles)]
	fan := slices.Clone(output)
	for i, vertex := range triangles {
		output[i] = fan[getFanOffset(vertex)]
	}
}

// Triangulator triangulates concave polygons by ear clipping (Meisters, 1975). The zero value is ready to use.
type Triangulator struct {
	points         []mgl64.Vec2
	previous, next []int32 // circular list of the remaining vertices; next is scene.None for a clipped vertex
	reflexTree     pointTree
	queue          []earCandidate
	versions       []int32 // per vertex: incremented when a neighbour is clipped
	triangles      []int32
	testBudget     int // number of point and box tests that remain; see maxTestsPerVertex
}

// TriangulateConcave returns a triangle list of polygon-local vertex indices, or nil if the polygon's fan is already
// a valid triangulation. The result is valid until the next call.
func (t *Triangulator) TriangulateConcave(positions []mgl32.Vec3, indices []uint32, polygon Polygon) []int32 {
	t.projectPolygon(positions, indices[polygon.FirstIndex:], polygon.VertexCount)
	for i := int32(2); i < polygon.VertexCount; i++ {
		if t.computeOrientation(0, i-1, i) < 0 {
			return t.clipEars()
		}
	}
	return nil
}

// projectPolygon projects a polygon to t.points along the dominant axis of its normal, with counter-clockwise winding.
func (t *Triangulator) projectPolygon(positions []mgl32.Vec3, fan []uint32, vertexCount int32) {
	origin := scene.ToFloat64(positions[fan[0]])
	getPosition := func(vertex int32) mgl64.Vec3 {
		return scene.ToFloat64(positions[fan[getFanOffset(vertex)]]).Sub(origin)
	}
	var normal mgl64.Vec3
	for i := int32(2); i < vertexCount; i++ {
		normal = normal.Add(getPosition(i - 1).Cross(getPosition(i)))
	}
	dominantAxis := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[dominantAxis]) {
			dominantAxis = axis
		}
	}
	u, v := (dominantAxis+1)%3, (dominantAxis+2)%3
	if normal[dominantAxis] < 0 {
		u, v = v, u
	}
	t.points = t.points[:0]
	for i := range vertexCount {
		position := getPosition(i)
		t.points = append(t.points, mgl64.Vec2{position[u], position[v]})
	}
}

func (t *Triangulator) computeOrientation(a, b, c int32) float64 {
	return computeSignedArea(&t.points[a], &t.points[b], &t.points[c])
}

// computeSignedArea returns twice the area of triangle pqr, which is positive if it is counter-clockwise.
func computeSignedArea(p, q, r *mgl64.Vec2) float64 {
	return (q[0]-p[0])*(r[1]-p[1]) - (q[1]-p[1])*(r[0]-p[0])
}
