package analysis

import (
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// FindReferencingNode returns a node that references the element at a JSON pointer, preferring visible nodes.
// It returns scene.None if there is no such node.
func FindReferencingNode(pose *animation.Pose, pointer string) int {
	collection, index := parsePointer(pointer)
	firstHidden := scene.None
	for node := range pose.Model.Nodes {
		if isElementOfNode(pose.Model, node, collection, index) {
			if pose.Visible[node] {
				return node
			} else if firstHidden == scene.None {
				firstHidden = node
			}
		}
	}
	return firstHidden
}

// ListReferencingNodes returns the nodes of the pose's scene that reference the element at a JSON pointer.
func ListReferencingNodes(pose *animation.Pose, pointer string) (nodes []int) {
	collection, index := parsePointer(pointer)
	sceneNodes := scene.NewNodeSet(pose.Model, pose.Model.Scenes[pose.SceneIndex].Roots...)
	for node := range pose.Model.Nodes {
		if sceneNodes.ContainsSelfOrAncestor(node) && isElementOfNode(pose.Model, node, collection, index) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// IsReferencedByNode reports whether node references the element at a JSON pointer.
func IsReferencedByNode(model *scene.Model, node int, pointer string) bool {
	collection, index := parsePointer(pointer)
	return isElementOfNode(model, node, collection, index)
}

// parsePointer returns the collection name and index at the start of a JSON pointer. collection is empty if either is missing.
func parsePointer(pointer string) (collection string, index int) {
	if tokens := strings.Split(pointer, "/"); len(tokens) >= 3 {
		if index, err := strconv.Atoi(tokens[2]); err == nil && index >= 0 {
			return tokens[1], index
		}
	}
	return "", scene.None
}

func isElementOfNode(model *scene.Model, node int, collection string, index int) bool {
	n := &model.Nodes[node]
	switch collection {
	case "nodes":
		return node == index
	case "meshes":
		return n.Mesh == index
	case "skins":
		return n.Skin == index
	case "cameras":
		return n.Camera == index
	case "materials":
		return usesMaterial(model, n, func(material int) bool { return material == index })
	case "images":
		return usesMaterial(model, n, func(material int) bool {
			return slices.ContainsFunc(model.Materials[material].Textures[:], func(t scene.Texture) bool { return t.Image == index })
		})
	}
	return false
}

// usesMaterial reports whether the mesh of n has a default or variant material for which matches returns true.
func usesMaterial(model *scene.Model, n *scene.Node, matches func(material int) bool) bool {
	return n.Mesh != scene.None && slices.ContainsFunc(model.Meshes[n.Mesh].Primitives, func(p *scene.Primitive) bool {
		return slices.ContainsFunc(p.ListMaterials(), matches)
	})
}
