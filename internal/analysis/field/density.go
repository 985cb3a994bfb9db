package field

import (
	"math"
	"sync"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// densityEvaluator computes triangles per unit of area, or texels per unit of length. Both densities are constant on a
// triangle.
type densityEvaluator struct {
	*computation
	getTexelCounts []func() float64 // by image; returns 0 for an image that cannot be read
}

func (c *computation) newDensityEvaluator() evaluator {
	e := densityEvaluator{computation: c}
	for _, image := range c.Model.Images {
		e.getTexelCounts = append(e.getTexelCounts, sync.OnceValue(func() float64 {
			encoded, _ := imagefile.ReadEncoded(image.Read) // the loader reports the error
			return float64(encoded.Width) * float64(encoded.Height)
		}))
	}
	return e
}

func (densityEvaluator) getKey(instance *analysis.Instance) instanceKey { return getShapeKey(instance) }

func (e densityEvaluator) evaluateInstance(instance *measuredInstance) error {
	e.loadPositions(instance, instance.GetOrigin(e.pose))
	return e.task.TryEach(len(instance.parts), func(i int) error {
		p := &instance.parts[i]
		if e.View == settings.TexelDensity {
			return e.evaluatePart(p, e.newTexelDensityFunc(p))
		}
		return e.evaluatePart(p, func(_ [3]uint32, area float64) float64 { return 1 / area })
	})
}

type densityFunc func(vertices [3]uint32, area float64) float64

// newTexelDensityFunc returns the texel density function for the part's material. It uses the first texture, in scene.Slot
// order, that has a readable image and UVs.
func (e densityEvaluator) newTexelDensityFunc(p *part) densityFunc {
	for _, texture := range &e.Model.Materials[p.primitive.GetMaterial(e.Variant)].Textures {
		if texture.Image == scene.None || texture.UVSet >= len(p.source.UVs) || p.source.UVs[texture.UVSet] == nil || e.getTexelCounts[texture.Image]() == 0 {
			continue
		}
		uvs, texelCount := p.source.UVs[texture.UVSet], e.getTexelCounts[texture.Image]()*float64(texture.Scale[0])*float64(texture.Scale[1])
		return func(vertices [3]uint32, area float64) float64 {
			a, b := uvs[vertices[1]].Sub(uvs[vertices[0]]), uvs[vertices[2]].Sub(uvs[vertices[0]])
			return math.Sqrt(math.Abs((float64(a[0])*float64(b[1])-float64(a[1])*float64(b[0]))*texelCount) / (2 * area))
		}
	}
	return func([3]uint32, float64) float64 { return scene.NoScalar }
}

// evaluatePart sets p.result. The value of a vertex is the mean density of its triangles. If that value differs from one
// triangle's density by more than maxRelativeDifference, the triangle gets its own copy of the vertex.
func (e densityEvaluator) evaluatePart(p *part, getDensity densityFunc) error {
	const maxRelativeDifference = 0.1
	evaluate := func(vertices [3]uint32) (value float32, area float64) {
		area = p.getTriangle(vertices).ComputeArea()
		if density := getDensity(vertices, area); density < -scene.NoScalar { // false for the infinity or NaN of a zero area
			return float32(density), area
		}
		return scene.NoScalar, 0
	}
	means, counts := make([]float32, len(p.positions)), make([]float32, len(p.positions))
	for triangle := range p.countTriangles() {
		vertices := p.getVertices(triangle)
		if value, area := evaluate(vertices); area > 0 {
			for _, vertex := range vertices {
				counts[vertex]++
				means[vertex] += (value - means[vertex]) / counts[vertex]
			}
		}
	}
	return p.buildResult(e.task, means, func(patch *patch, start, end int) {
		for triangle := start; triangle < end; triangle++ {
			vertices := p.getVertices(triangle)
			value, area := evaluate(vertices)
			patch.sums.addTriangle(area, value, value, value)
			for _, vertex := range vertices {
				if area > 0 && math.Abs(float64(means[vertex]-value)) > maxRelativeDifference*math.Abs(float64(value)) {
					vertex = patch.addVertex(p.source.Positions[vertex], value, vertex)
				}
				patch.indices = append(patch.indices, vertex)
			}
		}
		e.task.AddProgress(end - start)
	})
}
