// Package animation evaluates the clips of a model into a pose, and computes the bounds of a pose.
package animation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Pose is the state of a model at one time. It is not safe for concurrent use, except that
// ComputeJointMatrices and ComputeWorldPositions may be called concurrently while the pose is not modified.
type Pose struct {
	Model         *scene.Model
	SceneIndex    int
	WorldMatrices []mgl64.Mat4     // world matrix per node
	Visible       []bool           // per node: in the scene, and not hidden by the file, a clip or the user
	Weights       [][]float32      // morph weights per node
	Materials     []scene.Material // Materials, Lights and Cameras are copies of the model's, with the animated values
	Lights        []scene.Light
	Cameras       []scene.Camera
	Version       uint64 // incremented whenever a field above changes

	VisibilityVersion uint64 // incremented whenever Visible may have changed
	OffsetVersion     uint64 // incremented by SetNodeOffsets

	nodes           []nodeState
	preorder        []int             // node indices in pre-order, so that each subtree is a contiguous range
	localTransforms []scene.Transform // per node; nil if no node is movable
	nodeOffsets     []mgl64.Vec3      // per node; empty if no offsets are set

	restWeights       [][]float32 // per node: from the file or from SetMorphWeight
	activeClips       []int
	animatedTasks     [][]animatedNode // groups of nodes that can be updated in parallel
	otherChannels     []*scene.Channel // the channels that do not animate a transform
	seconds           float64
	isVisibilityDirty bool // a clip changed a hidden flag since Visible was computed

	deformationCache    map[*scene.Geometry]*Deformation
	jointMatrices       []mgl64.Mat4 // scratch buffer for ComputeJointMatrices
	instanceBoundsCache map[nodePrimitive]instanceBounds
}

type nodeState struct {
	first, end          int32 // range of the subtree in Pose.preorder
	parent              int32 // parent and hasMatrix are cached so that Evaluate does not read the much larger scene.Node
	hasMatrix           bool
	isMovable           bool
	isInScene           bool // set on root nodes only
	isHiddenByModel     bool // hidden by the file or a clip
	isHiddenByUser      bool
	isIsolationAncestor bool // the node is an ancestor of an isolated node; it is hidden, but its descendants are not
	isSubtreeVisible    bool // in the scene, and neither the node nor an ancestor has a hidden flag
}

// NewPose returns the rest pose of the default scene.
func NewPose(m *scene.Model) *Pose {
	nodeCount := len(m.Nodes)
	p := &Pose{
		Model: m, WorldMatrices: make([]mgl64.Mat4, nodeCount), Visible: make([]bool, nodeCount),
		Weights: make([][]float32, nodeCount), restWeights: make([][]float32, nodeCount),
		Materials: slices.Clone(m.Materials), Lights: slices.Clone(m.Lights), Cameras: slices.Clone(m.Cameras),
		nodes: make([]nodeState, nodeCount), activeClips: make([]int, 0, len(m.Clips)),
		deformationCache: map[*scene.Geometry]*Deformation{}, instanceBoundsCache: map[nodePrimitive]instanceBounds{},
	}
	p.sortNodes()
	p.findMovableNodes()
	for _, index := range p.preorder {
		node := &m.Nodes[index]
		p.Weights[index], p.restWeights[index] = slices.Clone(node.Weights), node.Weights
		p.nodes[index].isHiddenByModel = node.Hidden
		p.updateWorldMatrix(index, &node.Transform)
	}
	p.SetScene(m.DefaultScene)
	return p
}

func (p *Pose) sortNodes() {
	nodes := p.Model.Nodes
	p.preorder = make([]int, 0, len(nodes))
	var stack []int
	for root := range nodes {
		if nodes[root].Parent == scene.None {
			stack = append(stack, root)
		}
		for len(stack) > 0 {
			index := stack[len(stack)-1]
			stack = append(stack[:len(stack)-1], nodes[index].Children...)
			p.nodes[index] = nodeState{first: int32(len(p.preorder)), parent: int32(nodes[index].Parent), hasMatrix: nodes[index].Matrix != nil}
			p.preorder = append(p.preorder, index)
		}
	}
	for _, index := range slices.Backward(p.preorder) {
		state := &p.nodes[index]
		state.end = max(state.end, state.first+1)
		if parent := nodes[index].Parent; parent != scene.None {
			p.nodes[parent].end = max(p.nodes[parent].end, state.end)
		}
	}
}

func (p *Pose) findMovableNodes() {
	for _, clip := range p.Model.Clips {
		for _, channel := range clip.Channels {
			if channel.Target.Field.IsTransformField() {
				p.nodes[channel.Target.Index].isMovable = true
			}
		}
	}
	for _, index := range p.preorder {
		node := &p.Model.Nodes[index]
		if p.nodes[index].isMovable || node.Parent != scene.None && p.nodes[node.Parent].isMovable {
			if p.localTransforms == nil {
				p.localTransforms = make([]scene.Transform, len(p.nodes))
			}
			p.nodes[index].isMovable = true
			p.localTransforms[index] = node.Transform
		}
	}
}

// ClearGeometryCaches clears the pose's per-geometry caches, so that a geometry that is no longer drawn can be freed.
func (p *Pose) ClearGeometryCaches() {
	clear(p.deformationCache)
	clear(p.instanceBoundsCache)
}

// IsMovable reports whether any clip animates the transform of node or of an ancestor.
func (p *Pose) IsMovable(node int) bool { return p.nodes[node].isMovable }

// ComputeJointMatrices returns the world matrix of each joint of a skin, multiplied by its inverse bind matrix. It reuses
// the memory of buffer.
func (p *Pose) ComputeJointMatrices(skin int, buffer []mgl64.Mat4) []mgl64.Mat4 {
	s := &p.Model.Skins[skin]
	matrices := slices.Grow(buffer[:0], len(s.Joints))[:len(s.Joints)]
	for joint, node := range s.Joints {
		multiplyAffine(&matrices[joint], &p.WorldMatrices[node], &s.InverseBindMatrices[joint])
	}
	return matrices
}

// SetMorphWeight sets the rest weight of a morph target. A clip that animates the weight overrides it while active.
func (p *Pose) SetMorphWeight(node, target int, weight float32) {
	p.restWeights[node] = slices.Clone(p.restWeights[node]) // may alias Node.Weights, which is read-only
	p.restWeights[node][target], p.Weights[node][target] = weight, weight
	p.Version++
}
