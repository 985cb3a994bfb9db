package geom

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// buildGeometry triangulates the faces of group, and returns the geometry and the source corner of each of its
// vertices.
func (m *mesh) buildGeometry(group faceGroup, isWholeMesh bool) (*scene.Geometry, []corner, error) {
	part := &m.Parts[group.partIndex]
	colors := colorData{m.getPrimvar(part.Color, 3), m.getPrimvar(part.Opacity, 1)}
	uvSets := make([]*primvarData, len(part.UVs))
	for i, primvar := range part.UVs {
		uvSets[i] = m.getPrimvar(primvar, 2)
	}
	cornerCount := 0
	for _, face := range group.faces {
		cornerCount += int(m.faceStarts[face+1] - m.faceStarts[face])
	}
	const cornerBytes = indexBytes + 3*indexBytes + 16 // one vertex index, one triangle, and one 16-byte list entry in weldCorners
	if err := m.getBudget().Reserve(int64(cornerCount)*cornerBytes, "geometry"); err != nil {
		return nil, nil, err
	}
	cornerPrimvars := slices.DeleteFunc(append([]*primvarData{m.normals, colors.color, colors.opacity}, uvSets...), func(d *primvarData) bool { return !d.isPerCorner() })
	var vertices []corner
	var vertexIndices []int32
	if isWholeMesh && len(cornerPrimvars) == 0 && cornerCount == len(m.pointIndices) {
		vertices, vertexIndices = make([]corner, len(m.points)), m.pointIndices
		for i := range vertices {
			vertices[i].point = int32(i)
		}
	} else {
		vertices, vertexIndices = m.weldCorners(group.faces, cornerCount, cornerPrimvars)
	}
	const vertexBytes = 2*vec3Bytes + vec4Bytes + 2*influenceSetBytes // position, normal, colour and influences
	if err := m.getBudget().Reserve(int64(len(vertices))*int64(vertexBytes+vec2Bytes*len(uvSets)), "geometry"); err != nil {
		return nil, nil, err
	}
	g := m.gatherAttributes(vertices, colors, uvSets)
	g.Indices = m.triangulateFaces(group.faces, vertexIndices, g.Positions)
	m.sanitizeGeometry(g)
	return g, vertices, nil
}

// weldCorners converts the corners of faces to vertices. Corners share a vertex if they have the same point and equal
// values in primvars. It returns one corner per resulting vertex, and the vertex index of each corner. The vertices of
// each point form a linked list. Searching these lists is faster than a hash table, because they are short and usually
// in the CPU cache.
func (m *mesh) weldCorners(faces []int32, cornerCount int, primvars []*primvarData) (vertices []corner, vertexIndices []int32) {
	const maxSearchLength = 16 // bounds the search at a point of high valence, which may then have duplicate vertices
	if m.firstVertices == nil {
		m.firstVertices = make([]int32, len(m.points))
	}
	capacity := min(cornerCount, len(m.points)+len(m.points)/4)
	// nextVertices and m.firstVertices store an index into vertices plus 1, or 0 at the end of a list.
	nextVertices := make([]int32, 0, capacity)
	vertices, vertexIndices = make([]corner, 0, capacity), make([]int32, 0, cornerCount)
	for _, face := range faces {
		for i := m.faceStarts[face]; i < m.faceStarts[face+1]; i++ {
			c := corner{face, m.pointIndices[i], i}
			link := m.firstVertices[c.point]
			for searchLength := 1; link != 0 && !hasEqualValues(primvars, vertices[link-1], c); searchLength++ {
				if link = nextVertices[link-1]; searchLength == maxSearchLength {
					link = 0
				}
			}
			if link == 0 {
				vertices, nextVertices = append(vertices, c), append(nextVertices, m.firstVertices[c.point])
				link = int32(len(vertices))
				m.firstVertices[c.point] = link
			}
			vertexIndices = append(vertexIndices, link-1)
		}
	}
	for _, vertex := range vertices {
		m.firstVertices[vertex.point] = 0
	}
	return vertices, vertexIndices
}

func hasEqualValues(primvars []*primvarData, a, b corner) bool {
	for _, d := range primvars {
		if i, j := d.getOffset(a), d.getOffset(b); i != j && !slices.Equal(d.components[i:i+d.width], d.components[j:j+d.width]) {
			return false
		}
	}
	return true
}

// gatherPoints returns values[vertex.point] for each of vertices.
func gatherPoints[T any](values []T, vertices []corner) []T {
	gathered := make([]T, len(vertices))
	for i, vertex := range vertices {
		gathered[i] = values[vertex.point]
	}
	return gathered
}

// gatherVectors returns the value of d for each of vertices, or nil if d is nil.
func gatherVectors(d *primvarData, vertices []corner) []mgl32.Vec3 {
	if d == nil {
		return nil
	}
	gathered := make([]mgl32.Vec3, len(vertices))
	for i, vertex := range vertices {
		gathered[i] = d.getVector(vertex)
	}
	return gathered
}

func (m *mesh) gatherAttributes(vertices []corner, colors colorData, uvSets []*primvarData) *scene.Geometry {
	g := &scene.Geometry{Positions: gatherPoints(m.points, vertices), Normals: gatherVectors(m.normals, vertices)}
	if colors.isPresent() {
		g.Colors = make([]mgl32.Vec4, len(vertices))
		for i, vertex := range vertices {
			g.Colors[i] = colors.getColor(vertex)
		}
	}
	if slices.ContainsFunc(uvSets, func(d *primvarData) bool { return d != nil }) {
		for _, d := range uvSets {
			uvs := make([]mgl32.Vec2, len(vertices))
			for i := 0; i < len(vertices) && d != nil; i++ {
				uv := d.components[d.getOffset(vertices[i]):]
				uvs[i] = builder.ConvertUV(float64(uv[0]), float64(uv[1]))
			}
			g.UVs = append(g.UVs, uvs)
		}
	}
	for set := range m.influences.joints {
		g.Joints, g.Weights = append(g.Joints, gatherPoints(m.influences.joints[set], vertices)), append(g.Weights, gatherPoints(m.influences.weights[set], vertices))
	}
	return g
}

// triangulateFaces returns the triangle indices of faces. vertexIndices contains the vertex index of each corner of
// faces, in order.
func (m *mesh) triangulateFaces(faces, vertexIndices []int32, positions []mgl32.Vec3) []uint32 {
	indices := make([]uint32, 0, 3*(len(vertexIndices)-2*len(faces)))
	var triangulator topology.Triangulator
	for _, face := range faces {
		polygon := topology.Polygon{FirstIndex: int32(len(indices)), VertexCount: m.faceStarts[face+1] - m.faceStarts[face]}
		v := vertexIndices[:polygon.VertexCount]
		vertexIndices = vertexIndices[len(v):]
		for i := 2; i < len(v); i++ {
			indices = append(indices, uint32(v[0]), uint32(v[i-1]), uint32(v[i]))
		}
		if len(v) == 3 || len(v) == 4 && isValidDiagonal(&positions[v[0]], &positions[v[1]], &positions[v[2]], &positions[v[3]]) {
			continue
		}
		if triangles := triangulator.TriangulateConcave(positions, indices, polygon); triangles != nil {
			topology.ReplaceFan(indices, polygon, triangles)
		}
	}
	for i := 0; m.isLeftHanded && i < len(indices); i += 3 {
		indices[i+1], indices[i+2] = indices[i+2], indices[i+1]
	}
	return indices
}

// isValidDiagonal reports whether the diagonal ac splits the quadrilateral abcd into triangles with the same
// orientation. It tests (ab × ac)·(ac × ad) > 0, expanded by the Binet-Cauchy identity.
func isValidDiagonal(a, b, c, d *mgl32.Vec3) bool {
	bx, by, bz := b[0]-a[0], b[1]-a[1], b[2]-a[2]
	cx, cy, cz := c[0]-a[0], c[1]-a[1], c[2]-a[2]
	dx, dy, dz := d[0]-a[0], d[1]-a[1], d[2]-a[2]
	return (bx*cx+by*cy+bz*cz)*(cx*dx+cy*dy+cz*dz) > (bx*dx+by*dy+bz*dz)*(cx*cx+cy*cy+cz*cz)
}
