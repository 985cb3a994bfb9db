package field

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

const (
	// maxSampleCount limits the samples that subdivision adds to a model. Half are distributed in proportion to triangle area,
	// and half in proportion to the length of the longest edge.
	maxSampleCount = 600_000
	// maxDrawnSampleCount limits the sum of sample count * occurrenceCount over all instances.
	maxDrawnSampleCount = 16_000_000
	// While samples remain, an edge longer than scene radius / coarseDivisor is split. Where the field is not linear, the
	// limit is instance radius / fineDivisor instead.
	coarseDivisor, fineDivisor = 32, 1024
	// maxInterpolationError is the relative error of linear interpolation above which a triangle is split.
	maxInterpolationError = 0.03
)

// probe evaluates a field at a point of the surface, given the unit normal at that point. It is not safe for concurrent use.
type probe func(point, normal scene.Vector) float32

// sampler evaluates a field that can vary within one triangle. This matters for large triangles, which are common in CAD
// models.
type sampler struct {
	newProbe func() probe
	// inset is the distance by which samples are moved away from a triangle's edges. It is positive if the field depends on
	// the normal, because such a field is discontinuous at creases. Otherwise it is 0.
	inset float64

	coarseLength, fineLength         float64
	samplesPerArea, samplesPerLength float64
}

func measureLongestEdge(t scene.Triangle) float64 {
	ab, bc, ca := t.B.Subtract(t.A), t.C.Subtract(t.B), t.A.Subtract(t.C)
	return math.Sqrt(max(ab.Dot(ab), bc.Dot(bc), ca.Dot(ca)))
}

// sampleInstance evaluates s on each part of instance. Call loadPositions first.
func (c *computation) sampleInstance(instance *measuredInstance, s sampler) error {
	area, length := 0.0, 0.0
	for i := range instance.parts {
		p := &instance.parts[i]
		for triangle := range p.countTriangles() {
			t := p.getTriangle(p.getVertices(triangle))
			area, length = area+t.ComputeArea(), length+measureLongestEdge(t)
		}
	}
	sampleCount := instance.radius * instance.radius * min(maxSampleCount/c.squaredRadiusSum, maxDrawnSampleCount/c.drawnSquaredRadiusSum)
	s.coarseLength, s.fineLength, s.samplesPerArea, s.samplesPerLength = c.radius/coarseDivisor, instance.radius/fineDivisor, sampleCount/2/area, sampleCount/2/length
	return c.task.TryEach(len(instance.parts), func(i int) error { return c.samplePart(&instance.parts[i], &s) })
}

func (c *computation) samplePart(p *part, s *sampler) error {
	var normals []mgl32.Vec3
	if s.inset > 0 {
		normals = p.computeVertexNormals()
	}
	values, vertexCount := make([]float32, len(p.positions)), cmp.Or(len(p.vertexOrder), len(p.positions))
	if err := c.task.ForEachRange(vertexCount, rangeSize, func(start, end int) {
		evaluate, normal := s.newProbe(), scene.Vector{}
		for i := start; i < end; i++ {
			vertex := scene.GetVertexIndex(p.vertexOrder, i)
			if normals != nil {
				normal = scene.NewVector(&normals[vertex])
			}
			values[vertex] = evaluate(scene.NewVector(&p.positions[vertex]), normal)
		}
		c.task.AddProgress(p.countTriangles()*end/vertexCount - p.countTriangles()*start/vertexCount)
	}); err != nil {
		return err
	}
	return p.buildResult(c.task, values, func(patch *patch, start, end int) {
		d := subdivider{sampler: s, patch: patch, evaluate: s.newProbe(), vertexValues: values, vertexNormals: normals}
		for triangle := start; triangle < end; triangle++ {
			d.addTriangle(p.getVertices(triangle))
		}
	})
}

// computeVertexNormals returns the area-weighted average of the face normals at each vertex.
func (p *part) computeVertexNormals() []mgl32.Vec3 {
	sums := make([]scene.Vector, len(p.positions))
	for triangle := range p.countTriangles() {
		vertices := p.getVertices(triangle)
		normal := p.getTriangle(vertices).ComputeAreaVector()
		for _, vertex := range vertices {
			sums[vertex] = sums[vertex].Add(normal)
		}
	}
	normals := make([]mgl32.Vec3, len(sums))
	for vertex, sum := range sums {
		normals[vertex] = scene.ToFloat32(sum.Normalize().ToVec3())
	}
	return normals
}
