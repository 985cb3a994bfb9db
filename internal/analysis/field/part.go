package field

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// rangeSize is the number of triangles or vertices that a worker processes per task.
const rangeSize = 1 << 12

// part is one primitive of an instance.
type part struct {
	primitive   *scene.Primitive
	source      *scene.Geometry
	positions   []mgl32.Vec3 // world-space positions of source, relative to an origin; nil once result is built
	vertexOrder []uint32     // if set, the vertices to sample, in an order with good cache locality

	result     *scene.Geometry
	statistics accumulator
}

func (p *part) countTriangles() int { return p.source.GetIndexCount() / 3 }

func (p *part) isDeformable() bool { return len(p.source.Joints)+len(p.source.MorphTargets) > 0 }

func (p *part) getVertices(triangle int) [3]uint32 {
	return [3]uint32{p.source.GetVertexIndex(3 * triangle), p.source.GetVertexIndex(3*triangle + 1), p.source.GetVertexIndex(3*triangle + 2)}
}

func (p *part) getTriangle(vertices [3]uint32) scene.Triangle {
	return scene.NewTriangle(&p.positions[vertices[0]], &p.positions[vertices[1]], &p.positions[vertices[2]])
}

// patch is the result for a range of a part's triangles. Its triangles reuse source vertices where possible. Subdivision
// and discontinuities of the field add vertices, whose indices start at len(source.Positions).
type patch struct {
	*part
	indices        []uint32
	addedPositions []mgl32.Vec3
	addedValues    []float32
	addedSources   []uint32 // per added vertex: the source vertex that supplies its skin and morph data
	sums           accumulator
}

// addVertex appends a vertex at an object-space position, and returns the vertex index.
func (p *patch) addVertex(position mgl32.Vec3, value float32, sourceVertex uint32) uint32 {
	p.addedPositions, p.addedValues = append(p.addedPositions, position), append(p.addedValues, value)
	if p.isDeformable() {
		p.addedSources = append(p.addedSources, sourceVertex)
	}
	return uint32(len(p.source.Positions) + len(p.addedPositions) - 1)
}

// buildResult sets p.result and p.statistics. fillPatch adds the triangles from start to end. vertexValues has the value of
// each source vertex.
func (p *part) buildResult(task *parallel.Task, vertexValues []float32, fillPatch func(patch *patch, start, end int)) error {
	patches := make([]patch, (p.countTriangles()+rangeSize-1)/rangeSize)
	if err := task.ForEachRange(p.countTriangles(), rangeSize, func(start, end int) {
		patches[start/rangeSize] = patch{part: p, indices: make([]uint32, 0, 3*(end-start))}
		fillPatch(&patches[start/rangeSize], start, end)
	}); err != nil {
		return err
	}
	addedCount, indexCount, source := 0, 0, p.source
	for i := range patches {
		addedCount, indexCount = addedCount+len(patches[i].addedPositions), indexCount+len(patches[i].indices)
		p.statistics.mergeWeighted(&patches[i].sums, 1)
	}
	g, addedSources := &scene.Geometry{Positions: source.Positions, Scalars: vertexValues, Indices: source.Indices, Bounds: source.Bounds}, []uint32(nil)
	if addedCount > 0 {
		g.Positions, g.Scalars, g.Indices = slices.Grow(slices.Clip(g.Positions), addedCount), slices.Grow(g.Scalars, addedCount), make([]uint32, 0, indexCount)
		for i := range patches {
			offset := uint32(len(g.Positions) - len(source.Positions))
			for _, index := range patches[i].indices {
				if int(index) >= len(source.Positions) {
					index += offset
				}
				g.Indices = append(g.Indices, index)
			}
			g.Positions, g.Scalars = append(g.Positions, patches[i].addedPositions...), append(g.Scalars, patches[i].addedValues...)
			addedSources, patches[i] = append(addedSources, patches[i].addedSources...), patch{}
		}
	} else {
		g.Normals = source.Normals
	}
	for set := range source.Joints {
		g.Joints, g.Weights = append(g.Joints, extendAttribute(source.Joints[set], addedSources)), append(g.Weights, extendAttribute(source.Weights[set], addedSources))
	}
	for _, target := range source.MorphTargets {
		g.MorphTargets = append(g.MorphTargets, scene.MorphTarget{Positions: extendAttribute(target.Positions, addedSources)})
	}
	p.result, p.positions, p.vertexOrder = g, nil, nil
	return nil
}

// extendAttribute returns values followed by copies of values[i] for each i in indices. It does not modify values.
func extendAttribute[T any](values []T, indices []uint32) []T {
	return append(slices.Clip(values), topology.Gather(values, indices)...)
}

// addSourceTriangle adds a triangle that interpolates vertexValues.
func (p *patch) addSourceTriangle(vertices [3]uint32, vertexValues []float32) {
	p.indices = append(p.indices, vertices[:]...)
	p.sums.addTriangle(p.getTriangle(vertices).ComputeArea(), vertexValues[vertices[0]], vertexValues[vertices[1]], vertexValues[vertices[2]])
}
