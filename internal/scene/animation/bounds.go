package animation

import (
	"iter"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// boundsCandidate is a primitive instance whose vertices may extend the bounds.
type boundsCandidate struct {
	node, instance int
	geometry       *scene.Geometry
	worldBounds    scene.Box
}

// ComputeBounds returns the world-space box of the visible subtree at node, or of all visible nodes for scene.None.
// It is exact for published geometry, and uses the declared bounds of other primitives.
func (p *Pose) ComputeBounds(node int) scene.Box {
	box, _ := p.computeBounds(p.iterateVisiblePrimitives(node), false)
	return box
}

// ComputeSetBounds returns the union of ComputeBounds over nodes.
func (p *Pose) ComputeSetBounds(nodes *scene.NodeSet) scene.Box {
	box, _ := p.computeBounds(func(yield func(nodePrimitive) bool) {
		for item := range p.iterateVisiblePrimitives(scene.None) {
			if nodes.ContainsSelfOrAncestor(item.node) && !yield(item) {
				return
			}
		}
	}, false)
	return box
}

// computeBounds returns the world-space box of items. If omitsCollapsed is set, it excludes zero-scale instances whose
// transform is not animated. It then also excludes splats outside their cloud's InlierBounds. hasOmitted reports whether
// anything was excluded.
func (p *Pose) computeBounds(items iter.Seq[nodePrimitive], omitsCollapsed bool) (box scene.Box, hasOmitted bool) {
	box, candidates, hasOmitted := p.collectCandidates(items, omitsCollapsed)
	// Process the outermost candidate on each of the 6 sides first. Most other candidates are then inside box, so
	// extendBounds skips their vertices.
	for side := 0; side < 6 && len(candidates) > 0; side++ {
		extreme := 0
		for i := range candidates {
			if getSideOffset(&candidates[i].worldBounds, side) > getSideOffset(&candidates[extreme].worldBounds, side) {
				extreme = i
			}
		}
		box = p.extendBounds(box, &candidates[extreme])
		candidates[extreme].worldBounds = scene.NewEmptyBox()
	}
	const candidatesPerTask = 64
	return reduceBounds(len(candidates), candidatesPerTask, box, func(partial scene.Box, first, end int) scene.Box {
		for i := first; i < end; i++ {
			partial = p.extendBounds(partial, &candidates[i])
		}
		return partial
	}), hasOmitted
}

// collectCandidates returns the bounds of the instances that need no per-vertex pass, and the remaining instances.
func (p *Pose) collectCandidates(items iter.Seq[nodePrimitive], omitsCollapsed bool) (box scene.Box, candidates []boundsCandidate, hasOmitted bool) {
	box = scene.NewEmptyBox()
	for item := range items {
		g := item.primitive.GetGeometry()
		if g == nil {
			box = box.Union(p.GetWorldBounds(item.node, item.primitive))
			continue
		}
		if p.isSkinned(item.node, g) {
			candidates = append(candidates, boundsCandidate{item.node, 0, g, p.GetWorldBounds(item.node, item.primitive)})
			continue
		}
		localBounds := addDisplacement(g.Bounds, p.computeMorphBounds(item.node, g))
		for instance := range max(1, len(p.Model.Nodes[item.node].Instances)) {
			world := p.getInstanceMatrix(item.node, instance)
			if omitsCollapsed && isCollapsed(&world, item.primitive.Topology) && !p.IsMovable(item.node) {
				hasOmitted = true
			} else if omitsCollapsed && g.Splats != nil && g.Splats.InlierBounds != g.Bounds {
				box, hasOmitted = box.Union(g.Splats.InlierBounds.Transform(&world)), true
			} else if worldBounds := localBounds.Transform(&world); localBounds == g.Bounds && isAxisAligned(&world) {
				box = box.Union(worldBounds)
			} else {
				candidates = append(candidates, boundsCandidate{item.node, instance, g, worldBounds})
			}
		}
	}
	return box, candidates, hasOmitted
}

func (p *Pose) getInstanceMatrix(node, instance int) mgl64.Mat4 {
	if instances := p.Model.Nodes[node].Instances; len(instances) > 0 {
		return p.WorldMatrices[node].Mul4(instances[instance])
	}
	return p.WorldMatrices[node]
}

// isAxisAligned reports whether m maps an axis-aligned box to an axis-aligned box, within float32 precision.
func isAxisAligned(m *mgl64.Mat4) bool {
	for axis := range 3 {
		x, y, z := mgl64.Abs(m[axis]), mgl64.Abs(m[4+axis]), mgl64.Abs(m[8+axis])
		if x+y+z > max(x, y, z)*(1+1e-6) {
			return false
		}
	}
	return true
}

// getSideOffset returns the outward offset of a face of box. Sides 0 to 2 are +X, +Y, +Z; 3 to 5 are -X, -Y, -Z.
func getSideOffset(box *scene.Box, side int) float64 {
	if side < 3 {
		return box.Max[side]
	}
	return -box.Min[side-3]
}

func containsBox(box, other *scene.Box) bool {
	if other.IsEmpty() || box.IsEmpty() {
		return other.IsEmpty()
	}
	for side := range 6 {
		// The tolerance accepts faces that coincide except for rounding error.
		if getSideOffset(other, side) > getSideOffset(box, side)+1e-9*(box.Max[side%3]-box.Min[side%3]) {
			return false
		}
	}
	return true
}

// extendBounds extends box by the posed vertices of c.
func (p *Pose) extendBounds(box scene.Box, c *boundsCandidate) scene.Box {
	if containsBox(&box, &c.worldBounds) {
		return box
	}
	g := c.geometry
	d := p.newDeformer(c.node, g)
	d.world = p.getInstanceMatrix(c.node, c.instance)
	referenced := listReferencedVertices(g)
	const verticesPerTask = 1 << 15
	return reduceBounds(referenced.count, verticesPerTask, box, func(partial scene.Box, first, end int) scene.Box {
		for i := first; i < end; i++ {
			for axis, v := range d.computePosition(referenced.getVertex(i)) {
				if v < partial.Min[axis] {
					partial.Min[axis] = v
				}
				if v > partial.Max[axis] {
					partial.Max[axis] = v
				}
			}
		}
		return partial
	})
}

// reduceBounds splits [0, count) into ranges, calls extend on them in parallel, and returns the union of the results.
func reduceBounds(count, grainSize int, initial scene.Box, extend func(box scene.Box, first, end int) scene.Box) scene.Box {
	var mutex sync.Mutex
	box := initial
	parallel.ForEachRange(count, grainSize, func(first, end int) {
		partial := extend(initial, first, end)
		mutex.Lock()
		defer mutex.Unlock()
		box = box.Union(partial)
	})
	return box
}
