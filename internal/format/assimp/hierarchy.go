package assimp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/assimp/fbx"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// nodeInfo contains the per-node data that later conversion stages need.
type nodeInfo struct {
	submeshes []*aiMesh
	pivots    *pivotChain // nil unless the node is an FBX node with pivots
	// isGeometricTransformNode is true for a synthetic child of an FBX node that has a geometric transform. The child
	// has that transform and the parent's meshes.
	isGeometricTransformNode bool
}

func (c *converter) addNode(node scene.Node, info nodeInfo) int {
	c.nodeInfos = append(c.nodeInfos, info)
	return c.AddNode(node)
}

func (c *converter) convertHierarchy() error {
	type visit struct {
		node   *aiNode
		parent int
	}
	var stack []visit
	pushChildren := func(node *aiNode, parent int) {
		for _, child := range slices.Backward(toSlice(node.mChildren, node.mNumChildren)) {
			stack = append(stack, visit{child, parent})
		}
	}
	c.nodesByID = map[string][]int{}
	pushChildren(c.imported.mRootNode, len(c.Nodes)-1) // the parent is the node from convertFBXAxes if it exists, else scene.None
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if len(c.Nodes) >= source.MaxNodeCount {
			return fmt.Errorf("node count exceeds the limit of %d", source.MaxNodeCount)
		}
		if err := c.request.Reserve(builder.NodeBytes, "nodes"); err != nil {
			return err
		}
		switch node, pivots := collapsePivotNodes(v.node); {
		case isInverseGeometricNode(node):
			pushChildren(node, v.parent)
		case toString(&node.mName) == collada.MorphTargetsNodeID:
			c.collectMorphSubmeshes(c.listSubmeshes(node))
		default:
			pushChildren(node, c.convertNode(node, pivots, v.parent))
		}
	}
	return nil
}

func (c *converter) listSubmeshes(node *aiNode) (submeshes []*aiMesh) {
	meshes := toSlice(c.imported.mMeshes, c.imported.mNumMeshes)
	for _, index := range toSlice(node.mMeshes, node.mNumMeshes) {
		submeshes = append(submeshes, meshes[index])
	}
	return submeshes
}

func (c *converter) convertNode(imported *aiNode, pivots *pivotChain, parent int) (index int) {
	id, info := toString(&imported.mName), nodeInfo{submeshes: c.listSubmeshes(imported), pivots: pivots}
	node := scene.NewNode(c.getName(id))
	if node.Parent = parent; strings.HasPrefix(id, "3DSMesh_") && info.submeshes != nil {
		node.Name = c.getMeshName(info.submeshes[0])
	}
	matrix, geometric := toMatrix(&imported.mTransformation), newIdentityTransform()
	if pivots != nil {
		node.Transform, geometric = pivots.composeLocal(), pivots.composeGeometric()
	} else if node.Transform = scene.DecomposeMatrix(&matrix); hasShear(&matrix, &node.Transform) {
		node.Matrix = new(matrix)
	}
	if !isFiniteMatrix(node.Compose().Mul4(geometric.Compose())) {
		c.Report.Add(scene.Repair, fmt.Sprintf("/nodes/%d", len(c.Nodes)), "the transform is not finite, and is ignored")
		node.Transform, node.Matrix, geometric = newIdentityTransform(), nil, newIdentityTransform()
	}
	c.nodesByID[id] = append(c.nodesByID[id], len(c.Nodes))
	if geometric == newIdentityTransform() || info.submeshes == nil {
		return c.addNode(node, info)
	}
	geometry := scene.NewNode(node.Name)
	geometry.Parent, geometry.Transform = c.addNode(node, nodeInfo{pivots: pivots}), geometric
	c.addNode(geometry, nodeInfo{submeshes: info.submeshes, isGeometricTransformNode: true})
	return geometry.Parent
}

// getName returns the display name of a node or mesh. id is the name that Assimp reports for it.
func (c *converter) getName(id string) string {
	if name, exists := c.document.Names[id]; exists {
		return source.DecodeName(name)
	}
	return id
}

func newIdentityTransform() scene.Transform { return scene.NewNode("").Transform }

// hasShear reports whether decomposed differs from matrix by more than float32 rounding error.
func hasShear(matrix *mgl64.Mat4, decomposed *scene.Transform) bool {
	difference := decomposed.Compose().Sub(*matrix)
	for axis, scale := range decomposed.Scale {
		if difference.Col(axis).Len() > 1e-5*math.Abs(scale) {
			return true
		}
	}
	return false
}

func isFiniteMatrix(m mgl64.Mat4) bool {
	return !slices.ContainsFunc(m[:], func(value float64) bool { return !(math.Abs(value) <= math.MaxFloat32) })
}

// computeWorldMatrices returns the world matrix of each node. It relies on parents preceding their children.
func (c *converter) computeWorldMatrices() []mgl64.Mat4 {
	matrices := make([]mgl64.Mat4, len(c.Nodes))
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if matrices[i] = node.Compose(); node.Matrix != nil {
			matrices[i] = *node.Matrix
		}
		if node.Parent != scene.None {
			matrices[i] = matrices[node.Parent].Mul4(matrices[i])
		}
	}
	return matrices
}

// findFBXNode returns the index in c.Nodes of the node that id identifies, or scene.None.
func (c *converter) findFBXNode(id fbx.NodeID) int {
	if nodes := c.nodesByID[source.DecodeName(id.Name)]; id.Occurrence < len(nodes) {
		return nodes[id.Occurrence]
	}
	return scene.None
}

// getMeshNode returns the index of the node that contains the meshes of node. That is the child with
// isGeometricTransformNode set if node has such a child, and otherwise node itself.
func (c *converter) getMeshNode(node int) int {
	if next := node + 1; next < len(c.nodeInfos) && c.nodeInfos[next].isGeometricTransformNode {
		return next
	}
	return node
}
