package convert

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad/occt"
)

// isValidTessellation reports whether every face has triangles, and whether the triangles are consistent. If isSolid is
// true, the triangles must form a closed, outward-facing surface. Otherwise, the boundary of each patch's triangles
// must equal the patch's boundary edges.
//
// The hash of a directed segment changes sign when the segment is reversed. In the sum over a set of triangles the
// interior segments therefore cancel, and only the boundary segments remain.
func isValidTessellation(t *occt.Tessellation, isSolid bool) bool {
	if t.FailedFaceCount > 0 || t.HasInvalidWires || len(t.Patches) == 0 {
		return false
	}
	var bodySum uint64
	var vertexHashes []uint64
	volume, origin := 0.0, t.Patches[0].Positions[0]
	for _, patch := range t.Patches {
		vertexHashes = vertexHashes[:0]
		for _, position := range patch.Positions {
			vertexHashes = append(vertexHashes, hashPosition(position))
		}
		hashSegment := func(from, to uint32) uint64 {
			a, b := vertexHashes[from], vertexHashes[to]
			return a*mixBits(b) - b*mixBits(a)
		}
		var triangleSum, boundarySum uint64
		for i := 0; i < len(patch.Triangles); i += 3 {
			a, b, c := patch.Triangles[i], patch.Triangles[i+1], patch.Triangles[i+2]
			triangleSum += hashSegment(a, b) + hashSegment(b, c) + hashSegment(c, a)
			volume += patch.Positions[a].Sub(origin).Dot(patch.Positions[b].Sub(origin).Cross(patch.Positions[c].Sub(origin)))
		}
		for _, segments := range [...][]uint32{patch.Edges, patch.HiddenEdges} {
			for i := 0; i < len(segments); i += 2 {
				boundarySum += hashSegment(segments[i], segments[i+1])
			}
		}
		if !isSolid && triangleSum != boundarySum {
			return false
		}
		bodySum += triangleSum
	}
	return !isSolid || bodySum == 0 && volume > 0
}

func hashPosition(position mgl64.Vec3) (hash uint64) {
	for _, coordinate := range position {
		hash = mixBits(hash + math.Float64bits(coordinate))
	}
	return hash
}

// mixBits is one step of SplitMix64 (Steele, Lea and Flood, 2014).
func mixBits(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
