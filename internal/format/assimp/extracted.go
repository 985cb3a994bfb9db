package assimp

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// findExtractedPrimitive returns the primitive that mesh is a placeholder for (see collada.Document.Primitives), or nil
// if mesh is not a placeholder. The X coordinate of a placeholder's first vertex is the primitive's index.
func (c *converter) findExtractedPrimitive(mesh *aiMesh) *collada.Primitive {
	primitives, positions := c.document.Primitives[toRawString(&mesh.mName)], toVectors(mesh.mVertices, mesh.mNumVertices)
	if len(positions) == 0 || uint(int(positions[0][0])) >= uint(len(primitives)) {
		return nil
	}
	return primitives[int(positions[0][0])]
}

// buildExtractedGeometry returns the geometry of p, with equal vertices welded and polygons triangulated.
func buildExtractedGeometry(src *source.Source, p *collada.Primitive) (*scene.Geometry, error) {
	corners, hashes := memory.Allocate[uint32](p.CornerCount), memory.Allocate[uint64](p.CornerCount)
	attributes := append([]collada.Attribute{p.Position, p.Normal, p.Color}, p.UVSets...)
	parallel.ForEachRange(p.CornerCount, vertexRangeSize, func(start, end int) {
		for i := start; i < end; i++ {
			corners[i] = uint32(i)
		}
		for _, attribute := range attributes {
			for i := start; i < end && attribute.IsPresent(); i++ {
				v := attribute.GetComponents(i)
				hash := mixHash(hashes[i], packFloats(v[0], v[1]))
				if len(v) > 2 {
					hash = mixHash(hash, packFloats(v[2], v[len(v)-1]))
				}
				hashes[i] = hash
			}
		}
	})
	vertices, err := weldVertices(src, corners, hashes)
	if err != nil {
		return nil, err
	}
	gatherVectors := func(attribute *collada.Attribute) []mgl32.Vec3 {
		if !attribute.IsPresent() {
			return nil
		}
		return gatherConverted(vertices, func(i uint32) mgl32.Vec3 { return attribute.GetValue(int(i)).Vec3() })
	}
	g := &scene.Geometry{Positions: gatherVectors(&p.Position), Normals: gatherVectors(&p.Normal), Indices: corners}
	for _, uvs := range p.UVSets {
		g.UVs = append(g.UVs, gatherConverted(vertices, func(i uint32) mgl32.Vec2 { return flipV(uvs.GetValue(int(i)).Vec3()) }))
	}
	if p.Color.IsPresent() {
		if colors := gatherConverted(vertices, func(i uint32) mgl32.Vec4 { return p.Color.GetValue(int(i)) }); !isPlaceholderColorSet(colors) {
			for _, color := range colors {
				g.ByteColors = append(g.ByteColors, quantizeColor(color))
			}
		}
	}
	if triangleCount := p.CornerCount - 2*len(p.VertexCounts); p.VertexCounts != nil && triangleCount > len(p.VertexCounts) {
		g.Indices = memory.Allocate[uint32](3 * triangleCount)
		var triangulator topology.Triangulator
		indices := g.Indices
		for _, vertexCount := range p.VertexCounts {
			indexCount := 3 * (int(vertexCount) - 2)
			triangulateFace(&triangulator, g.Positions, corners[:vertexCount], indices[:indexCount])
			corners, indices = corners[vertexCount:], indices[indexCount:]
		}
	}
	return g, nil
}
