package off

import (
	"encoding/binary"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// buildPrimitives returns one primitive per topology, or a point cloud if the file has no faces.
func (r *reader) buildPrimitives(output *segmentOutput) (primitives []builder.Primitive, err error) {
	if output.faceCount == 0 {
		g := &scene.Geometry{Positions: r.positions[:output.vertexCount]}
		if r.colors != nil {
			g.ByteColors = r.colors[:output.vertexCount]
		} else if r.normals != nil { // coloured points omit their normals, so that they are drawn unlit
			g.Normals = r.normals[:output.vertexCount]
		}
		return []builder.Primitive{r.newPrimitive(g, scene.Points)}, nil
	}
	// The triangles are built last, because their primitive takes ownership of the vertex arrays and modifies them.
	for t, batches := range slices.Backward(output.batches[:]) {
		if len(batches) > 0 {
			g, err := r.buildGeometry(batches, scene.Topology(t))
			if err != nil {
				return nil, err
			}
			primitives = slices.Insert(primitives, 0, r.newPrimitive(g, scene.Topology(t)))
		}
	}
	return primitives, nil
}

func (r *reader) buildGeometry(batches []batch, t scene.Topology) (*scene.Geometry, error) {
	indexParts := make([][]uint32, len(batches))
	err := parallel.TryEachWithScratch(r.src.GetContext(), len(batches), func(i int, triangulator *topology.Triangulator) error {
		for _, polygon := range batches[i].polygons {
			if triangles := triangulator.TriangulateConcave(r.positions, batches[i].indices, polygon); triangles != nil {
				topology.ReplaceFan(batches[i].indices, polygon, triangles)
			}
		}
		indexParts[i] = batches[i].indices
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := &scene.Geometry{Positions: r.positions, ByteColors: r.colors}
	if g.Indices, err = builder.Concat(r.src, indexParts); err != nil {
		return nil, err
	}
	if t == scene.Triangles {
		if g.Normals = r.normals; r.uvs != nil {
			g.UVs = [][]mgl32.Vec2{r.uvs}
		}
	}
	faceColors, err := r.concatColors(batches, len(g.Indices))
	if err == nil && (faceColors != nil || t != scene.Triangles) {
		err = r.splitVertices(g, faceColors)
	}
	return g, err
}

// concatColors returns one colour per index of batches, or nil if no face has a colour.
func (r *reader) concatColors(batches []batch, indexCount int) ([]builder.Color, error) {
	if !slices.ContainsFunc(batches, func(b batch) bool { return len(b.colors) > 0 }) {
		return nil, nil
	}
	colors, err := builder.AllocateSlice[builder.Color](r.src, indexCount, "face colours")
	if err != nil {
		return nil, err
	}
	colors = colors[:0]
	for _, b := range batches {
		colors = padColors(append(colors, b.colors...), len(colors)+len(b.indices), builder.GetDefaultColor())
	}
	return colors, nil
}

// splitVertices replaces the vertex arrays of g with new arrays that contain one vertex per distinct pair of vertex
// index and face colour. faceColors has one colour per index, or is nil.
func (r *reader) splitVertices(g *scene.Geometry, faceColors []builder.Color) error {
	keys, err := topology.Weld(r.src.GetContext(), r.src, g.Indices, func(i int) topology.VertexKey {
		if faceColors == nil {
			return topology.VertexKey{g.Indices[i]}
		}
		return topology.VertexKey{g.Indices[i], binary.LittleEndian.Uint32(faceColors[i][:])}
	})
	if err != nil {
		return err
	}
	g.Positions, g.Normals = topology.GatherByKey(g.Positions, keys, 0), topology.GatherByKey(g.Normals, keys, 0)
	for set, uvs := range g.UVs {
		g.UVs[set] = topology.GatherByKey(uvs, keys, 0)
	}
	if g.ByteColors = topology.GatherByKey(g.ByteColors, keys, 0); faceColors != nil {
		g.ByteColors = make([]builder.Color, len(keys))
		for i, key := range keys {
			binary.LittleEndian.PutUint32(g.ByteColors[i][:], key[1])
		}
	}
	return nil
}

func (r *reader) newPrimitive(g *scene.Geometry, t scene.Topology) builder.Primitive {
	primitive := builder.Primitive{Geometry: g, Topology: t}
	primitive.Sanitize(r.Report)
	material := builder.NewDefaultMaterial(primitive)
	if g.ByteColors != nil && r.colors == nil {
		if material.Name = "face colours"; t == scene.Triangles {
			material.Features = 0 // clears scene.Unlit
		}
	}
	if needsBlending(g.ByteColors) {
		material.AlphaMode = scene.Blend
	}
	primitive.Material = r.AddMaterial(material)
	return primitive
}
