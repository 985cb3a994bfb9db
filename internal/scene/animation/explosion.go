package animation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Explosion computes an exploded view, in which each subtree is translated away from the centre of its parent. It depends
// only on the rest pose of a scene, so hiding a part does not move the other parts.
type Explosion struct {
	parts      []explosionPart // by node
	preorder   []int
	levelCount int
	restBounds scene.Box

	offsets, totalOffsets []mgl64.Vec3 // by node: the offset relative to the parent, and its sum with the ancestors' offsets
}

type explosionPart struct {
	meshBounds scene.Box  // rest bounds of the meshes whose offsetNode is this node
	direction  mgl64.Vec3 // vector from the parent's centre to the subtree's centre
	level      int        // number of ancestors that have an offset of their own
	parent     int
	offsetNode int // the node whose offset moves this node's mesh: this node, or the common ancestor of its skin's joints
}

// NewExplosion returns the Explosion of the scene of m at sceneIndex. Geometry outside bounds, such as a distant outlier,
// does not affect the centres.
func NewExplosion(m *scene.Model, sceneIndex int, bounds scene.Box) *Explosion {
	pose := NewPose(m)
	pose.SetScene(sceneIndex)
	e := &Explosion{
		parts: make([]explosionPart, len(m.Nodes)), preorder: pose.preorder, restBounds: bounds,
		offsets: make([]mgl64.Vec3, len(m.Nodes)), totalOffsets: make([]mgl64.Vec3, len(m.Nodes)),
	}
	skinRoots, isInsideSkeleton := pose.findSkinRoots()
	for node := range e.parts {
		e.parts[node] = explosionPart{meshBounds: scene.NewEmptyBox(), parent: m.Nodes[node].Parent, offsetNode: node}
	}
	for item := range pose.iterateVisiblePrimitives(scene.None) {
		part := &e.parts[item.node]
		if g := item.primitive.GetGeometry(); g != nil && pose.isSkinned(item.node, g) {
			part.offsetNode = skinRoots[m.Nodes[item.node].Skin]
		}
		if part.offsetNode != scene.None {
			offsetPart := &e.parts[part.offsetNode]
			offsetPart.meshBounds = offsetPart.meshBounds.Union(intersectBoxes(pose.GetWorldBounds(item.node, item.primitive), bounds))
		}
	}
	e.computeDirections(isInsideSkeleton)
	return e
}

// findSkinRoots returns the lowest common ancestor of each skin's joints, or scene.None. isInsideSkeleton marks the nodes
// on the path from each joint up to that ancestor, excluding the ancestor. An offset on such a node would distort the
// skinned mesh.
func (p *Pose) findSkinRoots() (roots []int, isInsideSkeleton []bool) {
	isInsideSkeleton = make([]bool, len(p.nodes))
	visitingSkins := slices.Repeat([]int{scene.None}, len(p.nodes))
	for skin := range p.Model.Skins {
		joints, root := p.Model.Skins[skin].Joints, scene.None
		for i, joint := range joints {
			if i == 0 {
				root = joint
			}
			for root != scene.None && (p.nodes[joint].first < p.nodes[root].first || p.nodes[joint].first >= p.nodes[root].end) {
				root = int(p.nodes[root].parent)
			}
		}
		for _, node := range joints {
			for ; node != root && visitingSkins[node] != skin; node = int(p.nodes[node].parent) {
				isInsideSkeleton[node], visitingSkins[node] = true, skin
			}
		}
		roots = append(roots, root)
	}
	return roots, isInsideSkeleton
}

func intersectBoxes(a, b scene.Box) scene.Box {
	for axis := range 3 {
		if a.Min[axis], a.Max[axis] = max(a.Min[axis], b.Min[axis]), min(a.Max[axis], b.Max[axis]); !(a.Min[axis] <= a.Max[axis]) {
			return scene.NewEmptyBox()
		}
	}
	return a
}

func (e *Explosion) computeDirections(isInsideSkeleton []bool) {
	// A group's index is its node plus 1, so that the scene, as the parent of the roots, has index 0.
	type group struct {
		bounds      scene.Box
		center      mgl64.Vec3
		memberCount int // number of children with geometry, plus 1 if the node has a mesh
		childLevel  int
	}
	groups := slices.Repeat([]group{{bounds: scene.NewEmptyBox()}}, len(e.parts)+1)
	addMember := func(g *group, bounds scene.Box) {
		if !bounds.IsEmpty() {
			g.bounds, g.memberCount = g.bounds.Union(bounds), g.memberCount+1
			g.center = g.bounds.GetCenter()
		}
	}
	for _, node := range slices.Backward(e.preorder) {
		part, nodeGroup := &e.parts[node], &groups[node+1]
		if addMember(nodeGroup, part.meshBounds); !part.meshBounds.IsEmpty() {
			nodeGroup.center = part.meshBounds.GetCenter()
		}
		addMember(&groups[part.parent+1], nodeGroup.bounds)
	}
	for _, node := range e.preorder {
		part, nodeGroup := &e.parts[node], &groups[node+1]
		parent := &groups[part.parent+1]
		if nodeGroup.childLevel = parent.childLevel; parent.memberCount > 1 && nodeGroup.memberCount > 0 && !isInsideSkeleton[node] {
			part.direction, part.level = nodeGroup.bounds.GetCenter().Sub(parent.center), parent.childLevel
			nodeGroup.childLevel++
			e.levelCount = max(e.levelCount, nodeGroup.childLevel)
		}
	}
}

// Apply sets the offsets of pose, and returns the bounds of the exploded scene. At an amount of 1, each top-level part is
// three times as far from its parent's centre as at rest. Each deeper level starts to move at a higher amount, and the
// deepest level starts at 0.5. Subassemblies therefore separate before their parts do.
func (e *Explosion) Apply(pose *Pose, amount float64) (bounds scene.Box) {
	bounds = e.restBounds
	for _, node := range e.preorder {
		part := &e.parts[node]
		offset := part.direction.Mul(2 * max(amount-0.5*float64(part.level)/float64(max(e.levelCount-1, 1)), 0))
		if e.offsets[node] = offset; part.parent != scene.None {
			offset = offset.Add(e.totalOffsets[part.parent])
		}
		if e.totalOffsets[node] = offset; !part.meshBounds.IsEmpty() {
			bounds = bounds.Union(addDisplacement(part.meshBounds, scene.Box{Min: offset, Max: offset}))
		}
	}
	if amount == 0 {
		pose.SetNodeOffsets(nil)
	} else {
		pose.SetNodeOffsets(e.offsets)
	}
	return bounds
}

// GetMeshOffset returns the world-space translation that the last call to Apply gave the mesh of node. e may be nil.
func (e *Explosion) GetMeshOffset(node int) mgl64.Vec3 {
	if e == nil || node == scene.None || e.parts[node].offsetNode == scene.None {
		return mgl64.Vec3{}
	}
	return e.totalOffsets[e.parts[node].offsetNode]
}
