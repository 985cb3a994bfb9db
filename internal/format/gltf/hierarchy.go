package gltf

import (
	"slices"
	"unsafe"

	"orbitviewer/internal/scene"
)

// checkHierarchy creates the nodes, resolves their child, mesh and skin indices, and rejects cycles.
func (r *reader) checkHierarchy() (err error) {
	if err := r.src.Reserve(int64(len(r.doc.Nodes))*int64(unsafe.Sizeof(scene.Node{})), "nodes"); err != nil {
		return err
	}
	nodes := make([]scene.Node, len(r.doc.Nodes))
	for i := range nodes {
		nodes[i] = scene.NewNode(r.resolveName(r.doc.Nodes[i].Name, newElementPath("nodes", i)))
	}
	r.model.Nodes = nodes
	for i := range nodes {
		if err := r.linkNode(i); err != nil {
			return err
		}
	}
	_, err = r.findRoots()
	return err
}

func (r *reader) linkNode(index int) (err error) {
	nodes, declared, location := r.model.Nodes, &r.doc.Nodes[index], newElementPath("nodes", index)
	node := &nodes[index]
	node.Children = slices.Grow(node.Children, len(declared.Children))
	for i, reference := range declared.Children {
		child, err := resolveRequiredIndex(reference, len(nodes), "node", location.withElement("children", i))
		if err != nil {
			return err
		}
		if parent := nodes[child].Parent; parent != scene.None {
			r.reportRepair(location.withElement("children", i), "node %d is already a child of node %d; this reference is ignored", child, parent)
			continue
		}
		nodes[child].Parent, node.Children = index, append(node.Children, child)
	}
	if declared.Mesh.IsSet {
		if node.Mesh, err = resolveRequiredIndex(declared.Mesh, len(r.doc.Meshes), "mesh", location); err != nil {
			return err
		}
	}
	if declared.Skin.IsSet && node.Mesh == scene.None {
		r.reportViolation(location, "node has a skin but no mesh")
	} else if declared.Skin.IsSet {
		node.Skin, err = resolveRequiredIndex(declared.Skin, len(r.doc.Skins), "skin", location)
	}
	return err
}

// findRoots returns the root index of each node, or an error if the hierarchy has a cycle.
func (r *reader) findRoots() ([]int32, error) {
	const unvisited, inProgress = -1, -2
	nodes := r.model.Nodes
	roots := slices.Repeat([]int32{unvisited}, len(nodes))
	for start := range nodes {
		ancestor := start
		for roots[ancestor] == unvisited {
			if roots[ancestor] = inProgress; nodes[ancestor].Parent == scene.None {
				roots[ancestor] = int32(ancestor)
			} else {
				ancestor = nodes[ancestor].Parent
			}
		}
		if roots[ancestor] == inProgress {
			return nil, newElementPath("nodes", ancestor).formatError("node hierarchy has a cycle")
		}
		for node := start; roots[node] == inProgress; node = nodes[node].Parent {
			roots[node] = roots[ancestor]
		}
	}
	return roots, nil
}

func (r *reader) convertScenes() error {
	if len(r.doc.Scenes) == 0 {
		r.createDefaultScene()
		return nil
	}
	roots, err := r.findRoots()
	if err != nil {
		return err
	}
	lastSceneNumber := make([]int32, len(roots)) // per root: 1 + the index of the last scene that lists it
	for i, declared := range r.doc.Scenes {
		converted := scene.Scene{Name: r.resolveName(declared.Name, newElementPath("scenes", i))}
		for j, reference := range declared.Nodes {
			location := newElementPath("scenes", i).withElement("nodes", j)
			node, err := resolveRequiredIndex(reference, len(roots), "node", location)
			if err != nil {
				return err
			}
			root := int(roots[node])
			if root != node {
				r.reportRepair(location, "node %d is not a root; its root node %d is used instead", node, root)
			} else if lastSceneNumber[root] == int32(i+1) {
				r.reportRepair(location, "node %d is listed twice in the scene", node)
			}
			if lastSceneNumber[root] != int32(i+1) {
				lastSceneNumber[root], converted.Roots = int32(i+1), append(converted.Roots, root)
			}
		}
		r.model.Scenes = append(r.model.Scenes, converted)
	}
	r.model.DefaultScene = max(0, r.resolveOptionalIndex(r.doc.Scene, len(r.doc.Scenes), "scene", newPropertyPath("scene")))
	return nil
}

// createDefaultScene adds a scene that contains all root nodes. If the file has no nodes, it creates one node per mesh.
func (r *reader) createDefaultScene() {
	m := r.model
	if len(m.Nodes) == 0 {
		for i := range m.Meshes {
			node := scene.NewNode(m.Meshes[i].Name)
			node.Mesh = i
			node.Weights = r.resolveMorphWeights(i, nil, newElementPath("meshes", i))
			m.Nodes = append(m.Nodes, node)
		}
	}
	m.Scenes = make([]scene.Scene, 1)
	for i := range m.Nodes {
		if m.Nodes[i].Parent == scene.None {
			m.Scenes[0].Roots = append(m.Scenes[0].Roots, i)
		}
	}
	if len(m.Meshes) > 0 {
		r.reportRepair(jsonPath{}, "the file has no scene; all nodes and meshes are shown")
	}
}
