package assimp

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// faceRangeSize is the number of faces in a parallel task.
const faceRangeSize = 1 << 14

// elementLists contains an index list for each scene.Topology.
type elementLists [3][]uint32

// classifyFace returns the topology of a face with vertexCount vertices, and the number of indices that it needs.
func classifyFace(vertexCount int) (scene.Topology, int) {
	switch vertexCount {
	case 0, 1:
		return scene.Points, vertexCount
	case 2:
		return scene.Lines, 2
	}
	return scene.Triangles, 3 * (vertexCount - 2)
}

// listElements returns the indices of the mesh's triangles, lines and points. It triangulates polygons.
func (s *submesh) listElements() (lists elementLists, err error) {
	faces, positions := toSlice(s.mesh.mFaces, s.mesh.mNumFaces), toVectors(s.mesh.mVertices, s.mesh.mNumVertices)
	var indexCounts [len(lists)]int
	var rangeOffsets [][len(lists)]int
	for faceRange := range slices.Chunk(faces, faceRangeSize) {
		rangeOffsets = append(rangeOffsets, indexCounts)
		for _, face := range faceRange {
			kind, indexCount := classifyFace(int(face.mNumIndices))
			indexCounts[kind] += indexCount
		}
	}
	for kind, indexCount := range indexCounts {
		lists[kind] = memory.Allocate[uint32](indexCount)
	}
	return lists, parallel.TryEachRange(len(faces), faceRangeSize, func(start, end int) error {
		var triangulator topology.Triangulator
		offsets := rangeOffsets[start/faceRangeSize]
		for _, face := range faces[start:end] {
			vertices := toSlice((*uint32)(unsafe.Pointer(face.mIndices)), face.mNumIndices)
			for _, vertex := range vertices {
				if int(vertex) >= len(positions) {
					return fmt.Errorf("index %d is out of range (vertex count %d)", vertex, len(positions))
				}
			}
			kind, indexCount := classifyFace(len(vertices))
			triangulateFace(&triangulator, positions, vertices, lists[kind][offsets[kind]:][:indexCount])
			offsets[kind] += indexCount
		}
		return nil
	})
}

// triangulateFace writes the indices of one face to indices. len(indices) must be the index count that classifyFace
// returns.
func triangulateFace(triangulator *topology.Triangulator, positions []mgl32.Vec3, vertices, indices []uint32) {
	if len(vertices) <= 3 {
		copy(indices, vertices)
		return
	}
	if topology.AppendFan(indices[:0], vertices); len(vertices) == 4 && isFanValid(positions, [4]uint32(vertices)) {
		return
	}
	polygon := topology.Polygon{VertexCount: int32(len(vertices))}
	if triangles := triangulator.TriangulateConcave(positions, indices, polygon); triangles != nil {
		topology.ReplaceFan(indices, polygon, triangles)
	}
}

// isFanValid reports whether the normals of the two triangles in a quad's fan have a positive dot product. It is a fast
// path that avoids TriangulateConcave for most quads.
func isFanValid(positions []mgl32.Vec3, quad [4]uint32) bool {
	o, p, q, r := &positions[quad[0]], &positions[quad[1]], &positions[quad[2]], &positions[quad[3]]
	ax, ay, az, bx, by, bz := p[0]-o[0], p[1]-o[1], p[2]-o[2], r[0]-o[0], r[1]-o[1], r[2]-o[2]
	dx, dy, dz := q[0]-o[0], q[1]-o[1], q[2]-o[2]
	return (ay*dz-az*dy)*(dy*bz-dz*by)+(az*dx-ax*dz)*(dz*bx-dx*bz)+(ax*dy-ay*dx)*(dx*by-dy*bx) > 0 // (a × d) · (d × b)
}
