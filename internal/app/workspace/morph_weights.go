package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"orbitviewer/internal/scene"
)

type morphTarget struct{ node, index int }

// SetMorphWeight sets the weight of a morph target on a node of the primary document. In a comparison, it also sets it in the
// secondary document, where the node and the target are matched by name.
func (w *Workspace) SetMorphWeight(node, targetIndex int, weight float32) {
	primary := w.GetPrimary()
	key := getNameKey(primary.ListTargetNames(node), targetIndex)
	for d := range w.VisitDocuments {
		d.setMorphWeight(d.FindNode(primary.GetNodeKey(node)), key, weight)
	}
}

// ListTargetNames returns the names of a node's morph targets.
func (d *Document) ListTargetNames(node int) []string {
	if node == scene.None || d.Model.Nodes[node].Mesh == scene.None {
		return nil
	}
	return d.Model.Meshes[d.Model.Nodes[node].Mesh].MorphTargetNames
}

// setMorphWeight sets the weight of a node's morph target, and records it in d.editedWeights. It does nothing if the model
// lacks the node or the target.
func (d *Document) setMorphWeight(node int, target NameKey, weight float32) {
	index := findKeyIndex(d.ListTargetNames(node), target)
	if index == scene.None {
		return
	}
	if d.editedWeights == nil {
		d.editedWeights = map[morphTarget]float32{}
	}
	d.editedWeights[morphTarget{node, index}] = weight
	d.Pose.SetMorphWeight(node, index, weight)
}

func (d *Document) captureWeights() (states []WeightState) {
	compareTargets := func(a, b morphTarget) int { return cmp.Or(a.node-b.node, a.index-b.index) }
	for _, target := range slices.SortedFunc(maps.Keys(d.editedWeights), compareTargets) {
		targetKey := getNameKey(d.ListTargetNames(target.node), target.index)
		states = append(states, WeightState{d.GetNodeKey(target.node), targetKey, d.editedWeights[target]})
	}
	return states
}

func (d *Document) restoreWeights(states []WeightState) {
	for target := range d.editedWeights {
		d.Pose.SetMorphWeight(target.node, target.index, d.Model.Nodes[target.node].Weights[target.index])
	}
	clear(d.editedWeights)
	for _, state := range states {
		d.setMorphWeight(d.FindNode(state.Node), state.Target, state.Weight)
	}
}

// MaxMorphWeight limits the magnitude of a morph weight that the user sets, so that displaced positions remain finite.
const MaxMorphWeight = 1e6

func validateWeights(states []WeightState) error {
	for i, state := range states {
		if math.Abs(float64(state.Weight)) > MaxMorphWeight {
			return fmt.Errorf("weights[%d]: weight %g is out of range (limit ±%g)", i, state.Weight, MaxMorphWeight)
		}
	}
	return nil
}
