package softcull

import "github.com/go-gl/mathgl/mgl32"

// Windings selects the window-space winding orders that are drawn.
type Windings struct{ Counterclockwise, Clockwise bool }

// projectedVertex is a vertex in fixed-point window coordinates, with pixel centres at integers.
type projectedVertex struct {
	x, y         int32
	indexPlusOne uint32 // 0 marks an empty cache entry
	isImprecise  bool   // the error of x and y may exceed snapTolerance
}

// CullSubpixelTriangles appends to indices, in draw order, the vertex indices of each triangle that can be visible. It
// culls a triangle only if the triangle covers no pixel centre, or its winding order is disabled in windings.
func CullSubpixelTriangles(indices []uint32, raster *Raster, m *Mesh, windings Windings) []uint32 {
	// Beyond this distance from the origin, in pixels, the float32 error exceeds snapTolerance.
	const maxDistance = 1 << 13
	t := mgl32.Translate3D(-0.5, -0.5, 0).Mul4(raster.ToPixels)
	var vertexCache [256]projectedVertex // direct-mapped; adjacent triangles share most vertices
	var triangle [3]projectedVertex
	for _, indexRange := range m.Ranges {
		for first := indexRange.First; first < indexRange.First+indexRange.Count; first += 3 {
			for i := range triangle {
				vertex := m.getVertexIndex(first + int32(i))
				cached := &vertexCache[uint8(vertex)]
				if cached.indexPlusOne != vertex+1 {
					p := &m.Positions[vertex]
					w := t[3]*p[0] + t[7]*p[1] + t[11]*p[2] + t[15]
					x, y := (t[0]*p[0]+t[4]*p[1]+t[8]*p[2]+t[12])/w, (t[1]*p[0]+t[5]*p[1]+t[9]*p[2]+t[13])/w
					triangle[i] = projectedVertex{int32(x * fixedOne), int32(y * fixedOne), vertex + 1, !(w > raster.MinW && x*x+y*y < maxDistance*maxDistance)}
					*cached = triangle[i]
				} else {
					triangle[i] = *cached
				}
			}
			a, b, c := &triangle[0], &triangle[1], &triangle[2]
			if a.isImprecise || b.isImprecise || c.isImprecise || canCoverPixelCenter(a, b, c, windings) {
				indices = append(indices, a.indexPlusOne-1, b.indexPlusOne-1, c.indexPlusOne-1)
			}
		}
	}
	return indices
}

func canCoverPixelCenter(a, b, c *projectedVertex, windings Windings) bool {
	// The first and last pixel centres within the triangle's bounding box.
	left, right := (min(a.x, b.x, c.x)-snapTolerance+fixedOne-1)&^(fixedOne-1), (max(a.x, b.x, c.x)+snapTolerance)&^(fixedOne-1)
	bottom, top := (min(a.y, b.y, c.y)-snapTolerance+fixedOne-1)&^(fixedOne-1), (max(a.y, b.y, c.y)+snapTolerance)&^(fixedOne-1)
	if (right-left)|(top-bottom) < 0 {
		return false
	}
	// margin bounds the change of a computeDoubledArea result within that box, if each vertex moves by snapTolerance.
	margin := 4 * snapTolerance * int64(right-left+top-bottom+4*fixedOne)
	isDrawn := func(minArea, maxArea int64) bool {
		return windings.Counterclockwise && minArea >= -margin || windings.Clockwise && maxArea <= margin
	}
	if right-left+top-bottom > fixedOne {
		triangleArea := computeDoubledArea(a, b, c.x, c.y)
		return isDrawn(triangleArea, triangleArea)
	}
	for _, center := range [2][2]int32{{left, bottom}, {right, top}} {
		u, v, w := computeDoubledArea(a, b, center[0], center[1]), computeDoubledArea(b, c, center[0], center[1]), computeDoubledArea(c, a, center[0], center[1])
		if isDrawn(min(u, v, w), max(u, v, w)) {
			return true
		}
	}
	return false
}

// computeDoubledArea returns twice the signed area of the triangle a, b, (x, y); it is positive if counterclockwise.
func computeDoubledArea(a, b *projectedVertex, x, y int32) int64 {
	return int64(a.x-x)*int64(b.y-y) - int64(a.y-y)*int64(b.x-x)
}
