// Package spatial performs ray and distance queries on a static triangle list. It uses more build time and memory than
// scene/raycast, to make millions of queries fast. scene/raycast is optimised for occasional picking in a changing pose.
package spatial

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
)

const (
	maxLeafSize = 6
	// maxSubtreeSize is the maximum triangle count of a subtree that one worker builds.
	maxSubtreeSize = 1 << 15
)

// Tree is a bounding volume hierarchy over triangles. It is read-only.
type Tree struct {
	positions []mgl32.Vec3
	triangles [][3]uint32 // contiguous per leaf
	nodes     []node      // in pre-order
}

type node struct {
	bounds [2]mgl32.Vec3 // the minimum and the maximum
	// A leaf has triangleCount triangles, starting at Tree.triangles[index]. In an interior node, triangleCount is 0, and
	// index is the offset in Tree.nodes from this node to its second child.
	index, triangleCount uint32
}

// BuildTree returns a Tree over triangles. It retains positions, but not triangles. It reports one unit of progress for
// each triangle.
func BuildTree(task *parallel.Task, positions []mgl32.Vec3, triangles [][3]uint32) (*Tree, error) {
	t, keys := &Tree{positions: positions, triangles: memory.Allocate[[3]uint32](len(triangles))}, memory.Allocate[batch.SpatialKey](len(triangles))
	if len(triangles) == 0 {
		return t, nil
	}
	for i, triangle := range triangles {
		keys[i] = batch.SpatialKey{Position: positions[triangle[0]].Add(positions[triangle[1]]).Add(positions[triangle[2]]), Index: uint32(i)}
	}
	var leaves []*subtree
	root := splitSubtrees(task, keys, 0, &leaves)
	if err := task.TryEach(len(leaves), func(i int) error {
		leaf := leaves[i]
		leaf.nodes = t.appendNodes(make([]node, 0, len(leaf.keys)/2+1), leaf.keys, leaf.first, triangles)
		task.AddProgress(len(leaf.keys))
		return nil
	}); err != nil {
		return nil, err
	}
	nodeCount := len(leaves)
	for _, leaf := range leaves {
		nodeCount += len(leaf.nodes)
	}
	t.nodes = root.appendTo(memory.Allocate[node](nodeCount)[:0])
	return t, nil
}

// subtree is a node in the upper levels of the hierarchy. Either children or keys is set. If keys is set, one worker builds
// nodes from those keys.
type subtree struct {
	children [2]*subtree
	keys     []batch.SpatialKey
	first    int // offset of keys among all keys
	nodes    []node
}

func splitSubtrees(task *parallel.Task, keys []batch.SpatialKey, first int, leaves *[]*subtree) *subtree {
	if len(keys) <= maxSubtreeSize || task.GetError() != nil {
		*leaves = append(*leaves, &subtree{keys: keys, first: first})
		return (*leaves)[len(*leaves)-1]
	}
	low, high := batch.BisectKeys(keys)
	return &subtree{children: [2]*subtree{splitSubtrees(task, low, first, leaves), splitSubtrees(task, high, first+len(low), leaves)}}
}

func (s *subtree) appendTo(nodes []node) []node {
	if s.keys != nil {
		return append(nodes, s.nodes...)
	}
	parent := len(nodes)
	nodes = s.children[0].appendTo(append(nodes, node{}))
	second := len(nodes)
	return linkChildren(s.children[1].appendTo(nodes), parent, second)
}

// appendNodes appends the hierarchy over keys, and stores their triangles starting at t.triangles[first].
func (t *Tree) appendNodes(nodes []node, keys []batch.SpatialKey, first int, triangles [][3]uint32) []node {
	if len(keys) > maxLeafSize {
		parent := len(nodes)
		low, high := batch.BisectKeys(keys)
		nodes = t.appendNodes(append(nodes, node{}), low, first, triangles)
		second := len(nodes)
		return linkChildren(t.appendNodes(nodes, high, first+len(low), triangles), parent, second)
	}
	var buffer [3 * maxLeafSize]mgl32.Vec3
	corners := buffer[:0]
	for i, key := range keys {
		triangle := triangles[key.Index]
		t.triangles[first+i], corners = triangle, append(corners, t.positions[triangle[0]], t.positions[triangle[1]], t.positions[triangle[2]])
	}
	bounds := scene.ComputeBounds(corners)
	return append(nodes, node{[2]mgl32.Vec3{scene.ToFloat32(bounds.Min), scene.ToFloat32(bounds.Max)}, uint32(first), uint32(len(keys))})
}

func linkChildren(nodes []node, parent, second int) []node {
	n, a, b := &nodes[parent], &nodes[parent+1], &nodes[second]
	n.index = uint32(second - parent)
	for axis := range 3 {
		n.bounds[0][axis], n.bounds[1][axis] = min(a.bounds[0][axis], b.bounds[0][axis]), max(a.bounds[1][axis], b.bounds[1][axis])
	}
	return nodes
}

// ListVertices returns the vertices that the triangles use, in the order of the leaves. Querying from the vertices in
// this order improves cache locality.
func (t *Tree) ListVertices() []uint32 {
	vertices, isListed := make([]uint32, 0, len(t.positions)), make([]bool, len(t.positions))
	for _, triangle := range t.triangles {
		for _, vertex := range triangle {
			if !isListed[vertex] {
				vertices, isListed[vertex] = append(vertices, vertex), true
			}
		}
	}
	return vertices
}

// IsEmpty reports whether the tree has no triangle.
func (t *Tree) IsEmpty() bool { return len(t.nodes) == 0 }

func (t *Tree) getTriangle(index uint32) scene.Triangle {
	triangle := &t.triangles[index]
	return scene.NewTriangle(&t.positions[triangle[0]], &t.positions[triangle[1]], &t.positions[triangle[2]])
}
