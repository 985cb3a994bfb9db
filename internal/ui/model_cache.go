package ui

import (
	"slices"
	"strings"
	"sync"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// modelCache caches lists that are derived from model. Each list is computed on first use.
type modelCache struct {
	model           *scene.Model
	getSearchNames  func() []string // lower-case names, indexed by node
	getImageUsages  func() []string // indexed by image; comma-separated names of the material texture slots that use the image
	getMorphedNodes func() []int
}

func (c *modelCache) setModel(model *scene.Model) {
	if c.model == model {
		return
	}
	*c = modelCache{
		model:           model,
		getSearchNames:  sync.OnceValue(func() []string { return listSearchNames(model) }),
		getImageUsages:  sync.OnceValue(func() []string { return listImageUsages(model) }),
		getMorphedNodes: sync.OnceValue(func() []int { return listMorphedNodes(model) }),
	}
}

// formatNodeName returns the node's name. For an unnamed node it returns the mesh's name or, if that is also empty, a
// label such as "Node 3".
func formatNodeName(model *scene.Model, index int) string {
	return humanize.FormatItemName(model.GetNodeName(index), "Node", index)
}

func listSearchNames(model *scene.Model) []string {
	names := make([]string, len(model.Nodes))
	for i := range names {
		names[i] = strings.ToLower(formatNodeName(model, i))
	}
	return names
}

func listImageUsages(model *scene.Model) []string {
	slots := make([][]string, len(model.Images))
	for i := range model.Materials {
		for slot, texture := range &model.Materials[i].Textures {
			if name := scene.Slot(slot).String(); texture.Image != scene.None && !slices.Contains(slots[texture.Image], name) {
				slots[texture.Image] = append(slots[texture.Image], name)
			}
		}
	}
	usages := make([]string, len(slots))
	for i, names := range slots {
		usages[i] = widget.SelectIf(names == nil, "unused", strings.Join(names, ", "))
	}
	return usages
}

func listMorphedNodes(model *scene.Model) (nodes []int) {
	for i := range model.Nodes {
		if len(model.Nodes[i].Weights) > 0 {
			nodes = append(nodes, i)
		}
	}
	return nodes
}
