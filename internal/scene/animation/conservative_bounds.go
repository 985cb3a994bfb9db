package animation

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// nodePrimitive identifies a primitive of the mesh of one node.
type nodePrimitive struct {
	node      int
	primitive *scene.Primitive
}

// Deformation contains the morph bounds, joint bounds and joint influences of a geometry, none of which depend on the pose.
// It is immutable.
type Deformation struct {
	morphBounds []scene.Box      // per morph target: bounds of its position displacements
	jointBounds []scene.Box      // per joint: bounds of the vertices that it influences
	influences  []jointInfluence // sorted by descending fraction
}

// instanceBounds is a cache entry: union is the node-space box that contains local under every instance transform.
type instanceBounds struct{ local, union scene.Box }

// GetWorldBounds returns a conservative world-space box of the posed primitive, including all instances.
// It uses the declared bounds until the geometry is published.
func (p *Pose) GetWorldBounds(node int, primitive *scene.Primitive) scene.Box {
	n, g := &p.Model.Nodes[node], primitive.GetGeometry()
	switch {
	case g == nil && n.Skin != scene.None:
		box := scene.NewEmptyBox()
		for _, matrix := range p.ComputeJointMatrices(n.Skin, nil) {
			box = box.Union(primitive.Bounds.Transform(&matrix))
		}
		return box
	case g == nil:
		return p.transformBounds(nodePrimitive{node, primitive}, primitive.Bounds)
	case p.isSkinned(node, g):
		p.jointMatrices = p.ComputeJointMatrices(n.Skin, p.jointMatrices)
		return p.GetDeformation(g).EstimateSkinnedBounds(p.Weights[node], p.jointMatrices)
	}
	return p.transformBounds(nodePrimitive{node, primitive}, addDisplacement(g.Bounds, p.computeMorphBounds(node, g)))
}

// EstimateSkinnedBounds returns a conservative world-space box. A skinned vertex is a convex combination of points in
// the joints' boxes, so it lies in the bounds of their union.
func (d *Deformation) EstimateSkinnedBounds(morphWeights []float32, jointMatrices []mgl64.Mat4) scene.Box {
	box, displacement := scene.NewEmptyBox(), d.computeMorphBounds(morphWeights)
	for joint := range d.jointBounds {
		local, m := &d.jointBounds[joint], &jointMatrices[joint]
		if local.Min[0] > local.Max[0] {
			continue
		}
		// Box.Transform and Box.Union are inlined manually, because this loop runs per joint, skinned primitive and frame.
		minX, minY, minZ := local.Min[0]+displacement.Min[0], local.Min[1]+displacement.Min[1], local.Min[2]+displacement.Min[2]
		halfX, halfY, halfZ := (local.Max[0]+displacement.Max[0]-minX)/2, (local.Max[1]+displacement.Max[1]-minY)/2, (local.Max[2]+displacement.Max[2]-minZ)/2
		for axis := range 3 {
			center := m[axis]*(minX+halfX) + m[4+axis]*(minY+halfY) + m[8+axis]*(minZ+halfZ) + m[12+axis]
			extent := math.Abs(m[axis])*halfX + math.Abs(m[4+axis])*halfY + math.Abs(m[8+axis])*halfZ
			if center-extent < box.Min[axis] {
				box.Min[axis] = center - extent
			}
			if center+extent > box.Max[axis] {
				box.Max[axis] = center + extent
			}
		}
	}
	return box
}

// iterateVisiblePrimitives yields the visible primitives of the subtree at root, or of all nodes if root is scene.None.
func (p *Pose) iterateVisiblePrimitives(root int) iter.Seq[nodePrimitive] {
	return func(yield func(nodePrimitive) bool) {
		nodes := p.preorder
		if root != scene.None {
			nodes = nodes[p.nodes[root].first:p.nodes[root].end]
		}
		for _, node := range nodes {
			mesh := p.Model.Nodes[node].Mesh
			if mesh == scene.None || !p.Visible[node] {
				continue
			}
			for _, primitive := range p.Model.Meshes[mesh].Primitives {
				if !yield(nodePrimitive{node, primitive}) {
					return
				}
			}
		}
	}
}

// transformBounds converts a mesh-space box to world space, including all instances of the node.
func (p *Pose) transformBounds(item nodePrimitive, box scene.Box) scene.Box {
	if instances := p.Model.Nodes[item.node].Instances; instances != nil {
		cached, found := p.instanceBoundsCache[item]
		if !found || cached.local != box {
			cached = instanceBounds{box, scene.NewEmptyBox()}
			for i := range instances {
				cached.union = cached.union.Union(box.Transform(&instances[i]))
			}
			p.instanceBoundsCache[item] = cached
		}
		box = cached.union
	}
	return box.Transform(&p.WorldMatrices[item.node])
}

func (p *Pose) computeMorphBounds(node int, g *scene.Geometry) scene.Box {
	if len(g.MorphTargets) == 0 {
		return scene.Box{}
	}
	return p.GetDeformation(g).computeMorphBounds(p.Weights[node])
}

// computeMorphBounds returns the bounds of the vertex displacements under morphWeights.
func (d *Deformation) computeMorphBounds(morphWeights []float32) (displacement scene.Box) {
	morphBounds := d.morphBounds
	for target, weight := range morphWeights[:min(len(morphWeights), len(morphBounds))] {
		if weight != 0 && !morphBounds[target].IsEmpty() {
			scaledMin, scaledMax := morphBounds[target].Min.Mul(float64(weight)), morphBounds[target].Max.Mul(float64(weight))
			displacement = addDisplacement(displacement, scene.Box{Min: scaledMin, Max: scaledMin}.Extend(scaledMax))
		}
	}
	return displacement
}

// addDisplacement returns the Minkowski sum of box and displacement.
func addDisplacement(box, displacement scene.Box) scene.Box {
	return scene.Box{Min: box.Min.Add(displacement.Min), Max: box.Max.Add(displacement.Max)}
}

// GetDeformation returns the Deformation of g, which is computed on first use and cached.
func (p *Pose) GetDeformation(g *scene.Geometry) *Deformation {
	if cached := p.deformationCache[g]; cached != nil {
		return cached
	}
	deformation := &Deformation{morphBounds: slices.Repeat([]scene.Box{scene.NewEmptyBox()}, len(g.MorphTargets))}
	referenced := listReferencedVertices(g)
	for i, target := range g.MorphTargets {
		if referenced.indices == nil || target.Positions == nil {
			deformation.morphBounds[i] = scene.ComputeBounds(target.Positions)
			continue
		}
		for _, vertex := range referenced.indices {
			deformation.morphBounds[i] = deformation.morphBounds[i].Extend(scene.ToFloat64(target.Positions[vertex]))
		}
	}
	if len(g.Joints) > 0 {
		for i := range referenced.count {
			deformation.addVertex(g, referenced.getVertex(i), 1/float64(referenced.count))
		}
		slices.SortStableFunc(deformation.influences, func(a, b jointInfluence) int { return cmp.Compare(b.fraction, a.fraction) })
	}
	p.deformationCache[g] = deformation
	return deformation
}

// addVertex adds vertex to the bounds and the influence of each joint with a non-zero weight. If all weights are zero, it
// uses joint 0.
func (d *Deformation) addVertex(g *scene.Geometry, vertex int, vertexFraction float64) {
	hasInfluence := false
	extendJoint := func(joint uint16, weight float32) {
		for len(d.jointBounds) <= int(joint) {
			d.influences = append(d.influences, jointInfluence{joint: len(d.jointBounds)})
			d.jointBounds = append(d.jointBounds, scene.NewEmptyBox())
		}
		d.influences[joint].fraction += float64(weight) * vertexFraction
		d.jointBounds[joint], hasInfluence = d.jointBounds[joint].Extend(scene.ToFloat64(g.Positions[vertex])), true
	}
	for set, joints := range g.Joints {
		for i, weight := range g.Weights[set][vertex] {
			if weight != 0 {
				extendJoint(joints[vertex][i], weight)
			}
		}
	}
	if !hasInfluence {
		extendJoint(0, 1)
	}
}

// referencedVertices enumerates the vertices that a geometry's indices reference. These vertices may be a small subset of a
// shared accessor.
type referencedVertices struct {
	count   int
	indices []uint32 // nil: all vertices, in order
}

func listReferencedVertices(g *scene.Geometry) referencedVertices {
	if g.UsesAllVertices() {
		return referencedVertices{count: len(g.Positions)}
	}
	return referencedVertices{len(g.Indices), g.Indices}
}

func (v referencedVertices) getVertex(i int) int {
	if v.indices != nil {
		return int(v.indices[i])
	}
	return i
}
