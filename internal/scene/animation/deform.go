package animation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// deformer applies morph targets and skinning to vertices, and transforms them to world space.
type deformer struct {
	geometry      *scene.Geometry
	morphs        []weightedMorphTarget
	jointMatrices []mgl64.Mat4 // nil if not skinned; world is used instead
	world         mgl64.Mat4
}

type weightedMorphTarget struct {
	target *scene.MorphTarget
	weight float64
}

// isSkinned reports whether joints transform g. The transform of node is then ignored.
func (p *Pose) isSkinned(node int, g *scene.Geometry) bool {
	return p.Model.Nodes[node].Skin != scene.None && len(g.Joints) > 0
}

func (p *Pose) newDeformer(node int, g *scene.Geometry) deformer {
	d := deformer{geometry: g, world: p.WorldMatrices[node]}
	for i, weight := range p.Weights[node] {
		if weight != 0 && g.MorphTargets[i].Positions != nil {
			d.morphs = append(d.morphs, weightedMorphTarget{&g.MorphTargets[i], float64(weight)})
		}
	}
	if p.isSkinned(node, g) {
		d.jointMatrices = p.ComputeJointMatrices(p.Model.Nodes[node].Skin, nil)
	}
	return d
}

func (d *deformer) computePosition(vertex int) mgl64.Vec3 {
	point := scene.ToFloat64(d.geometry.Positions[vertex])
	for _, m := range d.morphs {
		point = point.Add(scene.ToFloat64(m.target.Positions[vertex]).Mul(m.weight))
	}
	if d.jointMatrices == nil {
		return scene.TransformPoint(&d.world, point)
	}
	var sum mgl64.Vec3
	weightSum := 0.0
	for set, joints := range d.geometry.Joints {
		for i, weight := range d.geometry.Weights[set][vertex] {
			if weight != 0 {
				sum = sum.Add(scene.TransformPoint(&d.jointMatrices[joints[vertex][i]], point).Mul(float64(weight)))
				weightSum += float64(weight)
			}
		}
	}
	if weightSum == 0 {
		return scene.TransformPoint(&d.jointMatrices[0], point)
	}
	// Renormalise: the rounding error of float32 weights is significant at large coordinates.
	return sum.Mul(1 / weightSum)
}

// ComputeWorldPositions returns the morphed and skinned world-space positions of g, reusing the storage of dst.
// It ignores Node.Instances.
func (p *Pose) ComputeWorldPositions(node int, g *scene.Geometry, dst []mgl64.Vec3) []mgl64.Vec3 {
	d := p.newDeformer(node, g)
	dst = slices.Grow(dst[:0], len(g.Positions))[:len(g.Positions)]
	for vertex := range dst {
		dst[vertex] = d.computePosition(vertex)
	}
	return dst
}
