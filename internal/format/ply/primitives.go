package ply

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// buildPrimitives returns one primitive per pair of indexedElement and texture. Without any indexedElement, it returns
// one point cloud.
func (r *reader) buildPrimitives(chunks []chunkOutput) (primitives []builder.Primitive, err error) {
	if len(r.indexedElements) == 0 {
		return []builder.Primitive{r.newPrimitive(&indexedElement{topology: scene.Points}, r.newSharedGeometry(nil), 0)}, nil
	}
	// The first element is built last, because it takes ownership of the vertex arrays and modifies them.
	for elementIndex, e := range slices.Backward(r.indexedElements) {
		outputs := make([]*elementOutput, len(chunks))
		for i := range chunks {
			outputs[i] = &chunks[i].elements[elementIndex]
		}
		if err := r.triangulatePolygons(outputs); err != nil {
			return nil, err
		}
		var built []builder.Primitive
		if elementIndex == 0 && !e.hasVaryings() {
			built, err = r.buildSharedPrimitive(e, outputs)
		} else {
			built, err = r.buildWeldedPrimitives(e, outputs)
		}
		if err != nil {
			return nil, err
		}
		primitives = append(built, primitives...)
	}
	return primitives, nil
}

func (r *reader) triangulatePolygons(outputs []*elementOutput) error {
	return parallel.TryEachWithScratch(r.src.GetContext(), len(outputs), func(i int, triangulator *topology.Triangulator) error {
		for _, polygon := range outputs[i].polygons {
			if triangles := triangulator.TriangulateConcave(r.positions, outputs[i].indices, polygon); triangles != nil {
				topology.ReplaceFan(outputs[i].indices, polygon, triangles)
				topology.ReplaceFan(outputs[i].varyings, polygon, triangles)
			}
		}
		return nil
	})
}

// newSharedGeometry returns a geometry that aliases the vertex arrays.
func (r *reader) newSharedGeometry(indices []uint32) *scene.Geometry {
	g := &scene.Geometry{Positions: r.positions, Normals: r.normals, ByteColors: r.colors, Indices: indices}
	if r.uvs != nil {
		g.UVs = [][]mgl32.Vec2{r.uvs}
	}
	return g
}

func (r *reader) buildSharedPrimitive(e *indexedElement, outputs []*elementOutput) ([]builder.Primitive, error) {
	chunkIndices := make([][]uint32, len(outputs))
	for i, output := range outputs {
		chunkIndices[i] = output.indices
	}
	indices, err := builder.Concat(r.src, chunkIndices)
	if err != nil || indices == nil {
		return nil, err
	}
	return []builder.Primitive{r.newPrimitive(e, r.newSharedGeometry(indices), 0)}, nil
}

func (r *reader) newPrimitive(e *indexedElement, g *scene.Geometry, textureIndex int) builder.Primitive {
	primitive := builder.Primitive{Geometry: g, Topology: e.topology}
	primitive.Sanitize(r.Report)
	material := builder.NewDefaultMaterial(primitive)
	if e.topology == scene.Triangles && textureIndex < len(r.imageIndices) && r.imageIndices[textureIndex] != scene.None {
		// Textured PLY files come from photogrammetry, so the lighting is baked into the texture.
		material = builder.NewMatteMaterial(r.Images[r.imageIndices[textureIndex]].Name, builder.GetWhite())
		material.Textures[scene.BaseColorMap], material.Features = scene.NewTexture(r.imageIndices[textureIndex]), scene.Unlit
	} else if e.colors != nil {
		if material.Name = e.name + " colours"; e.topology == scene.Triangles {
			material.Features = 0
		}
	}
	if colors := cmp.Or(e.colors, r.vertexColors); colors != nil && colors.isBlended {
		material.AlphaMode = scene.Blend
	}
	primitive.Material = r.AddMaterial(material)
	return primitive
}

// buildWeldedPrimitives returns one primitive per texture, each with its own copy of the vertices that it uses. A vertex
// is split where its face-varying data differs.
func (r *reader) buildWeldedPrimitives(e *indexedElement, outputs []*elementOutput) (primitives []builder.Primitive, err error) {
	indexCounts := make([]int, max(1, len(r.imageIndices)))
	for _, output := range outputs {
		indexCounts[0] += len(output.indices) - len(output.varyings)
		for _, varying := range output.varyings {
			indexCounts[varying.textureIndex]++
		}
	}
	keysByTexture := make([][]topology.VertexKey, len(indexCounts))
	for textureIndex, indexCount := range indexCounts {
		if keysByTexture[textureIndex], err = builder.AllocateSlice[topology.VertexKey](r.src, indexCount, "faces"); err != nil {
			return nil, err
		}
		keysByTexture[textureIndex] = keysByTexture[textureIndex][:0]
	}
	for _, output := range outputs {
		for i, vertexIndex := range output.indices {
			var varying faceVarying
			if i < len(output.varyings) {
				varying = output.varyings[i]
			}
			key := topology.VertexKey{vertexIndex, varying.bits[0], varying.bits[1]}
			keysByTexture[varying.textureIndex] = append(keysByTexture[varying.textureIndex], key)
		}
		*output = elementOutput{}
	}
	for textureIndex := range keysByTexture {
		if len(keysByTexture[textureIndex]) > 0 {
			g, err := r.weldVertices(e, keysByTexture[textureIndex])
			if err != nil {
				return nil, err
			}
			primitives = append(primitives, r.newPrimitive(e, g, textureIndex))
		}
	}
	return primitives, nil
}

func (r *reader) weldVertices(e *indexedElement, keys []topology.VertexKey) (*scene.Geometry, error) {
	indices, err := builder.AllocateSlice[uint32](r.src, len(keys), "faces")
	if err != nil {
		return nil, err
	}
	uniqueKeys, err := topology.Weld(r.src.GetContext(), r.src, indices, func(i int) topology.VertexKey { return keys[i] })
	if err != nil {
		return nil, err
	}
	g := &scene.Geometry{Positions: topology.GatherByKey(r.positions, uniqueKeys, 0), Indices: indices}
	if e.topology == scene.Triangles {
		g.Normals = topology.GatherByKey(r.normals, uniqueKeys, 0)
	}
	if e.colors == nil {
		g.ByteColors = topology.GatherByKey(r.colors, uniqueKeys, 0)
	} else {
		g.ByteColors = make([]builder.Color, len(uniqueKeys))
		for i, key := range uniqueKeys {
			binary.LittleEndian.PutUint32(g.ByteColors[i][:], key[1])
		}
	}
	if e.hasUVs {
		g.UVs = [][]mgl32.Vec2{make([]mgl32.Vec2, len(uniqueKeys))}
		for i, key := range uniqueKeys {
			g.UVs[0][i] = mgl32.Vec2{math.Float32frombits(key[1]), math.Float32frombits(key[2])}
		}
	} else if e.topology == scene.Triangles && r.uvs != nil {
		g.UVs = [][]mgl32.Vec2{topology.GatherByKey(r.uvs, uniqueKeys, 0)}
	}
	return g, nil
}
