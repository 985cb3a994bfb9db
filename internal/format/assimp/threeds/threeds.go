// Package threeds prepares a 3DS file for Assimp. Assimp discards the name of a mesh that has no keyframe node. It also
// incorrectly smooths the faces that are in no smoothing group.
package threeds

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/geometry/topology"
)

// The chunk IDs.
const (
	chunkMain            = 0x4d4d
	chunkEditor          = 0x3d3d
	chunkObject          = 0x4000
	chunkMesh            = 0x4100
	chunkVertices        = 0x4110
	chunkFaces           = 0x4120
	chunkSmoothingGroups = 0x4150
)

const chunkHeaderBytes, vertexBytes, faceBytes, groupBytes = 6, 12, 8, 4

// Mesh describes a mesh chunk. The name of an Assimp mesh is the index of its mesh chunk.
type Mesh struct {
	Name   string
	IsFlat bool // no face is in a smoothing group
}

// Prepare returns the meshes in file order, and rewrites the smoothing groups in data. It returns no error, because
// Assimp reports a malformed file.
func Prepare(data []byte) (meshes []Mesh) {
	for editor := range iterateChunks(findChunk(data, chunkMain), chunkEditor) {
		for object := range iterateChunks(editor, chunkObject) {
			name, subchunks, _ := bytes.Cut(object, []byte{0})
			for mesh := range iterateChunks(subchunks, chunkMesh) {
				meshes = append(meshes, Mesh{Name: string(name), IsFlat: prepareSmoothingGroups(mesh)})
			}
		}
	}
	return meshes
}

// iterateChunks yields the content of each chunk whose ID is id. data is a sequence of chunks.
func iterateChunks(data []byte, id uint16) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := data; len(rest) >= chunkHeaderBytes; {
			size := min(int(binary.LittleEndian.Uint32(rest[2:])), len(rest))
			if size < chunkHeaderBytes || binary.LittleEndian.Uint16(rest) == id && !yield(rest[chunkHeaderBytes:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func findChunk(data []byte, id uint16) []byte {
	for content := range iterateChunks(data, id) {
		return content
	}
	return nil
}

// parseList parses a 16-bit count followed by that many records at the start of content. It returns the records and the
// remaining bytes.
func parseList(content []byte, recordBytes int) (records, rest []byte) {
	if len(content) < 2 {
		return nil, nil
	}
	end := 2 + recordBytes*min(int(binary.LittleEndian.Uint16(content)), (len(content)-2)/recordBytes)
	return content[2:end], content[end:]
}

// prepareSmoothingGroups assigns each ungrouped face to a smoothing group that no adjacent face uses, so that the face
// is flat-shaded. If every face is ungrouped, it changes nothing and returns true.
func prepareSmoothingGroups(mesh []byte) (isFlat bool) {
	faces, subchunks := parseList(findChunk(mesh, chunkFaces), faceBytes)
	groups := findChunk(subchunks, chunkSmoothingGroups)
	faceCount := min(len(faces)/faceBytes, len(groups)/groupBytes)
	getGroups := func(face int) uint32 { return binary.LittleEndian.Uint32(groups[groupBytes*face:]) }
	var flatFaces []int
	for face := range faceCount {
		if getGroups(face) == 0 {
			flatFaces = append(flatFaces, face)
		}
	}
	if len(flatFaces) == faceCount || flatFaces == nil {
		return len(flatFaces) == faceCount
	}
	remap := topology.WeldPositions(readPositions(mesh))
	groupsByVertex := make([]uint32, len(remap))
	// addGroups adds the bit mask faceGroups to the vertices of face, and returns the groups that those vertices had
	// before.
	addGroups := func(face int, faceGroups uint32) (usedGroups uint32) {
		for corner := range 3 {
			if vertex := int(binary.LittleEndian.Uint16(faces[faceBytes*face+2*corner:])); vertex < len(remap) {
				usedGroups |= groupsByVertex[remap[vertex]]
				groupsByVertex[remap[vertex]] |= faceGroups
			}
		}
		return usedGroups
	}
	for face := range faceCount {
		addGroups(face, getGroups(face))
	}
	for _, face := range flatFaces {
		freeGroups := ^addGroups(face, 0)
		group := max(freeGroups&-freeGroups, 1) // the lowest unused bit, or bit 0 if all 32 are used
		addGroups(face, group)
		binary.LittleEndian.PutUint32(groups[groupBytes*face:], group)
	}
	return false
}

func readPositions(mesh []byte) (positions []mgl32.Vec3) {
	vertices, _ := parseList(findChunk(mesh, chunkVertices), vertexBytes)
	for vertex := range slices.Chunk(vertices, vertexBytes) {
		var position mgl32.Vec3
		for axis := range position {
			position[axis] = math.Float32frombits(binary.LittleEndian.Uint32(vertex[4*axis:]))
		}
		positions = append(positions, position)
	}
	return positions
}
