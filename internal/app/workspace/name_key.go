package workspace

import "orbitviewer/internal/scene"

// NameKey identifies a node or morph target across versions of a file. Authoring tools may change indices between versions, so
// the key is the item's name and its zero-based occurrence among the items with that name.
type NameKey struct {
	Name       string `json:"name"`
	Occurrence int    `json:"occurrence,omitzero"`
}

func getNameKey(names []string, index int) NameKey {
	key := NameKey{Name: names[index]}
	for _, name := range names[:index] {
		if name == key.Name {
			key.Occurrence++
		}
	}
	return key
}

// findKeyIndex returns the index of the element of names that k identifies, or scene.None.
func findKeyIndex(names []string, k NameKey) int {
	for index, name := range names {
		if name == k.Name {
			if k.Occurrence--; k.Occurrence < 0 {
				return index
			}
		}
	}
	return scene.None
}

// nodeKeyTable maps between node indices and keys in constant time.
type nodeKeyTable struct {
	keys        []NameKey
	nodesByName map[string][]int
}

func (d *Document) ensureNodeKeys() *nodeKeyTable {
	t := &d.nodeKeys
	if t.nodesByName == nil {
		t.keys, t.nodesByName = make([]NameKey, len(d.Model.Nodes)), map[string][]int{}
		for node := range t.keys {
			name := d.Model.Nodes[node].Name
			t.keys[node], t.nodesByName[name] = NameKey{Name: name, Occurrence: len(t.nodesByName[name])}, append(t.nodesByName[name], node)
		}
	}
	return t
}

// GetNodeKey returns the key of a node.
func (d *Document) GetNodeKey(node int) NameKey { return d.ensureNodeKeys().keys[node] }

// FindNode returns the node that has the given key, or scene.None.
func (d *Document) FindNode(key NameKey) int {
	if nodes := d.ensureNodeKeys().nodesByName[key.Name]; key.Occurrence >= 0 && key.Occurrence < len(nodes) {
		return nodes[key.Occurrence]
	}
	return scene.None
}

// matchNodes maps node indices of the source document to the indices of the nodes of d that have the same keys. It omits a node
// that has no match.
func (d *Document) matchNodes(source *Document, nodes []int) (matches []int) {
	if d == source {
		return nodes
	}
	for _, node := range nodes {
		if match := d.FindNode(source.GetNodeKey(node)); match != scene.None {
			matches = append(matches, match)
		}
	}
	return matches
}
