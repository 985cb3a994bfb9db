package obj

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// buildGeometry sets the geometry of each submesh. The geometry aliases the reader's vertex arrays where possible.
// Otherwise, weldVertices copies the vertices.
func (r *reader) buildGeometry(submeshes []*submesh, colors []builder.Color) error {
	if err := r.generateSmoothNormals(submeshes); err != nil {
		return err
	}
	err := parallel.TryEach(r.src.GetContext(), len(submeshes), func(i int) error {
		submeshes[i].computeVertexRange()
		return nil
	})
	if err != nil {
		return err
	}
	// Aliased ranges must not overlap, because Sanitize modifies the vertices in place.
	var firstFreeVertex uint32
	for _, s := range submeshes {
		if s.aliasesVertices = s.aliasesVertices && s.minVertex >= firstFreeVertex; s.aliasesVertices {
			firstFreeVertex = s.maxVertex + 1
		}
	}
	return parallel.TryEach(r.src.GetContext(), len(submeshes), func(i int) (err error) {
		s := submeshes[i]
		s.primitive = builder.Primitive{Topology: s.topology, Geometry: new(scene.Geometry)}
		if s.primitive.Indices, err = s.concatIndices(r.src, position); err != nil {
			return err
		}
		if s.aliasesVertices {
			r.assignAliasedVertices(s, colors)
			return nil
		}
		return r.weldVertices(s, colors)
	})
}

// computeVertexRange sets minVertex and maxVertex. It sets aliasesVertices if maxVertex - minVertex is below the index
// count and the indices of every attribute equal the position indices.
func (s *submesh) computeVertexRange() {
	minVertex, maxVertex, indexCount := uint32(math.MaxUint32), uint32(0), 0
	for _, elements := range s.ranges {
		indexCount += len(elements.indices[position])
		for _, index := range elements.indices[position] {
			minVertex, maxVertex = min(minVertex, index), max(maxVertex, index)
		}
	}
	s.minVertex, s.maxVertex = minVertex, maxVertex
	s.aliasesVertices = int(maxVertex-minVertex) < indexCount &&
		(!s.hasAttribute[uv] || s.usesPositionIndices(uv)) && (!s.hasAttribute[normal] || s.usesPositionIndices(normal))
}

func (r *reader) assignAliasedVertices(s *submesh, colors []builder.Color) {
	g, minVertex, endVertex := s.primitive.Geometry, s.minVertex, s.maxVertex+1
	g.Positions = r.positions[minVertex:endVertex:endVertex]
	if s.hasAttribute[uv] {
		g.UVs = [][]mgl32.Vec2{r.uvs[minVertex:endVertex:endVertex]}
	}
	if s.hasAttribute[normal] {
		g.Normals = r.normals[minVertex:endVertex:endVertex]
	}
	if colors != nil {
		g.ByteColors = colors[minVertex:endVertex:endVertex]
	}
	if minVertex > 0 {
		for i := range g.Indices {
			g.Indices[i] -= minVertex
		}
	}
}

func (r *reader) weldVertices(s *submesh, colors []builder.Color) (err error) {
	g := s.primitive.Geometry
	attributeIndices := [attributeCount][]uint32{g.Indices, g.Indices, g.Indices}
	for attribute := uv; attribute <= normal; attribute++ {
		if s.hasAttribute[attribute] && !s.usesPositionIndices(attribute) {
			if attributeIndices[attribute], err = s.concatIndices(r.src, attribute); err != nil {
				return err
			}
		}
	}
	keys, err := topology.Weld(r.src.GetContext(), r.src, g.Indices, func(i int) topology.VertexKey {
		return topology.VertexKey{attributeIndices[position][i], attributeIndices[uv][i], attributeIndices[normal][i]}
	})
	if err != nil {
		return err
	}
	g.Positions, g.ByteColors = topology.GatherByKey(r.positions, keys, position), topology.GatherByKey(colors, keys, position)
	if s.hasAttribute[uv] {
		g.UVs = [][]mgl32.Vec2{topology.GatherByKey(r.uvs, keys, uv)}
	}
	if s.hasAttribute[normal] {
		g.Normals = topology.GatherByKey(r.normals, keys, normal)
	}
	return nil
}

// generateSmoothNormals appends one normal per pair of vertex and smoothing group to r.normals. Submeshes share these
// normals. The first smoothing group that uses a vertex gets the normal index firstNormal + vertex. Later groups get an
// index from extraNormals.
func (r *reader) generateSmoothNormals(submeshes []*submesh) error {
	var ranges []*elementRange
	for _, s := range submeshes {
		for i := range s.ranges {
			if s.ranges[i].smoothingGroup != 0 {
				ranges = append(ranges, &s.ranges[i])
			}
		}
	}
	if ranges == nil {
		return nil
	}
	const bytesPerVertex = 16 // a normal and a smoothing group ID
	if err := r.src.Reserve(int64(len(r.positions))*bytesPerVertex, "smooth normals"); err != nil {
		return err
	}
	indexer := normalIndexer{
		reader: r, firstNormal: uint32(len(r.normals)),
		firstGroups: make([]uint32, len(r.positions)), extraNormals: map[[2]uint32]uint32{}, frontNormals: map[uint32]mgl32.Vec3{},
	}
	r.normals = append(slices.Clip(r.normals), make([]mgl32.Vec3, len(r.positions))...)
	for _, elements := range ranges {
		if err := indexer.assignNormalIndices(elements); err != nil {
			return err
		}
		builder.AddFaceNormals(r.normals, elements.indices[normal], r.positions, elements.indices[position])
	}
	builder.NormalizeNormals(r.normals[indexer.firstNormal:])
	return nil
}

// normalIndexer assigns a normal index to each pair of vertex and smoothing group.
type normalIndexer struct {
	*reader
	firstNormal    uint32                // index of the first generated normal
	firstGroups    []uint32              // per vertex: the first smoothing group that uses it, or 0
	extraNormals   map[[2]uint32]uint32  // normal index by vertex and smoothing group, if the group is not firstGroups[vertex]
	frontNormals   map[uint32]mgl32.Vec3 // by vertex: the normal of the first single-sided face that uses the vertex
	scratchIndices []uint32
}

// extraNormalBytes is the approximate memory use of an entry of extraNormals or frontNormals.
const extraNormalBytes = 64

// getSideGroup returns the smoothing group for the vertex reference at offset in elements. It sets backFlag in the
// result if dot(face normal, frontNormals[vertex]) < 0. The two sides need separate groups, because their normals would
// sum to zero.
func (n *normalIndexer) getSideGroup(elements *elementRange, offset int) (uint32, error) {
	const backFlag = 1 << 31
	vertex, triangle := elements.indices[position][offset], elements.indices[position][offset-offset%3:]
	origin := n.positions[triangle[0]]
	faceNormal := n.positions[triangle[1]].Sub(origin).Cross(n.positions[triangle[2]].Sub(origin))
	frontNormal, exists := n.frontNormals[vertex]
	if !exists {
		n.frontNormals[vertex] = faceNormal
		return elements.smoothingGroup, n.src.Reserve(extraNormalBytes, "smooth normals")
	}
	if frontNormal.Dot(faceNormal) < 0 {
		return elements.smoothingGroup | backFlag, nil
	}
	return elements.smoothingGroup, nil
}

func (n *normalIndexer) assignNormalIndices(elements *elementRange) (err error) {
	n.scratchIndices = n.scratchIndices[:0]
	for offset, vertex := range elements.indices[position] {
		normalIndex, group := n.firstNormal+vertex, elements.smoothingGroup
		if elements.isSingleSided {
			if group, err = n.getSideGroup(elements, offset); err != nil {
				return err
			}
		}
		if n.firstGroups[vertex] == 0 {
			n.firstGroups[vertex] = group
		} else if n.firstGroups[vertex] != group {
			key, exists := [2]uint32{vertex, group}, false
			if normalIndex, exists = n.extraNormals[key]; !exists {
				if err := n.src.Reserve(extraNormalBytes, "smooth normals"); err != nil {
					return err
				}
				normalIndex = uint32(len(n.normals))
				n.extraNormals[key], n.normals = normalIndex, append(n.normals, mgl32.Vec3{})
			}
		}
		n.scratchIndices = append(n.scratchIndices, normalIndex)
	}
	if elements.indices[normal] = elements.indices[position]; !slices.Equal(n.scratchIndices, elements.indices[position]) {
		elements.indices[normal], err = builder.CopyScratch(n.src, nil, n.scratchIndices)
	}
	return err
}
