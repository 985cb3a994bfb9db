package assimp

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// vertexRangeSize is the number of vertices in a parallel task.
const vertexRangeSize = 1 << 14

// vertexAttributes aliases the vertex arrays of an Assimp mesh. Each slice is nil, or has one element per vertex.
type vertexAttributes struct {
	positions, normals []mgl32.Vec3
	uvSets             [][]mgl32.Vec3
	colors             []mgl32.Vec4
	shapes             []shape
}

func (s *submesh) listAttributes() *vertexAttributes {
	m := s.mesh
	a := &vertexAttributes{positions: toVectors(m.mVertices, m.mNumVertices), shapes: s.shapes}
	if !s.isFlat {
		a.normals = toVectors(m.mNormals, m.mNumVertices)
	}
	for _, uvs := range m.mTextureCoords {
		if uvs != nil {
			a.uvSets = append(a.uvSets, toVectors(uvs, m.mNumVertices))
		}
	}
	if colors := toSlice((*mgl32.Vec4)(unsafe.Pointer(m.mColors[0])), m.mNumVertices); !isPlaceholderColorSet(colors) {
		a.colors = colors
	}
	return a
}

// isPlaceholderColorSet reports whether colors are all black or all opaque white. Exporters write those values for a
// mesh without vertex colours.
func isPlaceholderColorSet(colors []mgl32.Vec4) bool {
	return !slices.ContainsFunc(colors, func(c mgl32.Vec4) bool { return c.Vec3() != mgl32.Vec3{} }) ||
		!slices.ContainsFunc(colors, func(c mgl32.Vec4) bool { return c != mgl32.Vec4{1, 1, 1, 1} })
}

func flipV(uv mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{uv[0], 1 - uv[1]} }

func quantizeColor(values mgl32.Vec4) (color builder.Color) {
	for channel, value := range values {
		color[channel] = builder.QuantizeChannel(float64(value))
	}
	return color
}

// mixHash combines hash with value. As in wyhash, it XORs the two halves of a 128-bit product. The constants are from
// wyhash.
func mixHash(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^value^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	return high ^ low
}

// packFloats returns the bits of a and b as one integer. Adding 0 converts -0 to +0, so that both zeros have the same
// hash.
func packFloats(a, b float32) uint64 {
	return uint64(math.Float32bits(a+0))<<32 | uint64(math.Float32bits(b+0))
}

// hashVertices returns a 64-bit hash of all attributes of each vertex. Vertices with equal hashes are welded without a
// comparison of their attributes; for 10 million vertices, the probability of any collision is 3e-6.
func (a *vertexAttributes) hashVertices() []uint64 {
	arrays := append([][]mgl32.Vec3{a.positions, a.normals}, a.uvSets...)
	for _, s := range a.shapes {
		arrays = append(arrays, s.positions)
	}
	arrays = slices.DeleteFunc(arrays, func(vectors []mgl32.Vec3) bool { return vectors == nil })
	hashes := memory.Allocate[uint64](len(a.positions))
	parallel.ForEachRange(len(hashes), vertexRangeSize, func(start, end int) {
		hashes := hashes[start:end]
		for _, vectors := range arrays {
			for i, v := range vectors[start:end] {
				hashes[i] = mixHash(mixHash(hashes[i], packFloats(v[0], v[1])), packFloats(v[2], 0))
			}
		}
		if a.colors != nil {
			for i, c := range a.colors[start:end] {
				hashes[i] = mixHash(mixHash(hashes[i], packFloats(c[0], c[1])), packFloats(c[2], c[3]))
			}
		}
	})
	return hashes
}

// weldVertices merges vertices with equal hashes, and rewrites indices to refer to the merged vertices. It returns the
// original index of each merged vertex.
func weldVertices(src *source.Source, indices []uint32, hashes []uint64) ([]uint32, error) {
	originalIndices := memory.Allocate[uint32](len(indices))
	defer memory.Discard(memory.ToBytes(originalIndices))
	keys, err := topology.Weld(src.GetContext(), src, indices, func(i int) topology.VertexKey {
		originalIndices[i] = indices[i]
		hash := hashes[indices[i]]
		return topology.VertexKey{uint32(hash), uint32(hash >> 32)}
	})
	if err != nil {
		return nil, err
	}
	vertices := make([]uint32, len(keys))
	for i, index := range indices {
		vertices[index] = originalIndices[i]
	}
	return vertices, nil
}

// gatherConverted returns convert(vertex) for each of vertices.
func gatherConverted[T any](vertices []uint32, convert func(vertex uint32) T) []T {
	values := memory.Allocate[T](len(vertices))
	parallel.ForEachRange(len(vertices), vertexRangeSize, func(start, end int) {
		for i := start; i < end; i++ {
			values[i] = convert(vertices[i])
		}
	})
	return values
}

func (a *vertexAttributes) gatherGeometry(vertices []uint32) *scene.Geometry {
	g := &scene.Geometry{Positions: topology.Gather(a.positions, vertices), Normals: topology.Gather(a.normals, vertices)}
	for _, uvs := range a.uvSets {
		g.UVs = append(g.UVs, gatherConverted(vertices, func(i uint32) mgl32.Vec2 { return flipV(uvs[i]) }))
	}
	if a.colors != nil {
		g.ByteColors = gatherConverted(vertices, func(i uint32) builder.Color { return quantizeColor(a.colors[i]) })
	}
	for _, s := range a.shapes {
		g.MorphTargets = append(g.MorphTargets, s.gatherTarget(a, vertices))
	}
	return g
}
