package animation

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// minNodesPerTask is the minimum node count of a parallel task. Updating this many nodes takes about 50 µs, several times
// the cost of starting a goroutine.
const minNodesPerTask = 1024

// animatedNode is a node whose world matrix the active clips change. A nil channel means that the component has its rest value.
type animatedNode struct {
	index                        int
	translation, rotation, scale *scene.Channel
}

// bindChannels groups the transform channels of the active clips into animatedTasks. Each task contains complete subtrees.
// All other channels are stored in otherChannels. If two channels have the same target, the later channel applies.
func (p *Pose) bindChannels() {
	p.animatedTasks, p.otherChannels = nil, nil
	byNode := map[int]animatedNode{}
	for _, clip := range p.activeClips {
		for i := range p.Model.Clips[clip].Channels {
			channel := &p.Model.Clips[clip].Channels[i]
			node := byNode[channel.Target.Index]
			switch channel.Target.Field {
			case scene.NodeTranslation:
				node.translation = channel
			case scene.NodeRotation:
				node.rotation = channel
			case scene.NodeScale:
				node.scale = channel
			default:
				p.otherChannels = append(p.otherChannels, channel)
				continue
			}
			byNode[channel.Target.Index] = node
		}
	}
	var task []animatedNode
	subtreeEnd := 0
	for position, index := range p.preorder {
		node, hasChannel := byNode[index]
		if position >= subtreeEnd && hasChannel {
			if subtreeEnd = int(p.nodes[index].end); len(task) >= minNodesPerTask {
				p.animatedTasks, task = append(p.animatedTasks, task), nil
			}
		}
		if node.index = index; position < subtreeEnd {
			task = append(task, node)
		}
	}
	p.animatedTasks = append(p.animatedTasks, task)
}

func (p *Pose) updateAnimatedNodes() {
	if len(p.animatedTasks) == 1 {
		p.updateNodes(p.animatedTasks[0]) // avoids the allocations of package parallel
		return
	}
	parallel.ForEach(len(p.animatedTasks), func(task int) { p.updateNodes(p.animatedTasks[task]) })
}

// updateNodes samples the channels of nodes, which are in pre-order, and updates their world matrices.
func (p *Pose) updateNodes(nodes []animatedNode) {
	var interval keyframeInterval
	for i := range nodes {
		node := &nodes[i]
		transform := &p.localTransforms[node.index]
		if node.translation != nil {
			sampleComponents(transform.Translation[:], interval.seekChannel(node.translation, p.seconds))
		}
		if node.rotation != nil {
			transform.Rotation = interval.seekChannel(node.rotation, p.seconds).sampleRotation()
		}
		if node.scale != nil {
			sampleComponents(transform.Scale[:], interval.seekChannel(node.scale, p.seconds))
		}
		p.updateWorldMatrix(node.index, transform)
	}
}

// updateWorldMatrices recomputes the world matrix of every node from its current local transform.
func (p *Pose) updateWorldMatrices() {
	for _, index := range p.preorder {
		if p.nodes[index].isMovable {
			p.updateWorldMatrix(index, &p.localTransforms[index])
		} else {
			p.updateWorldMatrix(index, &p.Model.Nodes[index].Transform)
		}
	}
}

// updateWorldMatrix computes the world matrix of a node from transform and the world matrix of its parent.
func (p *Pose) updateWorldMatrix(index int, transform *scene.Transform) {
	state, world := &p.nodes[index], &p.WorldMatrices[index]
	if state.hasMatrix {
		*world = *p.Model.Nodes[index].Matrix
	} else {
		transform.ComposeInto(world)
	}
	if state.parent != scene.None {
		multiplyAffine(world, &p.WorldMatrices[state.parent], world)
	}
	if len(p.nodeOffsets) > 0 {
		world.SetCol(3, world.Col(3).Add(p.nodeOffsets[index].Vec4(0)))
	}
}

// multiplyAffine sets product to a·b for affine transforms. product may be b.
func multiplyAffine(product, a, b *mgl64.Mat4) {
	a0, a1, a2, a4, a5, a6, a8, a9, a10 := a[0], a[1], a[2], a[4], a[5], a[6], a[8], a[9], a[10]
	x, y, z := b[0], b[1], b[2]
	product[0], product[1], product[2], product[3] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[4], b[5], b[6]
	product[4], product[5], product[6], product[7] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[8], b[9], b[10]
	product[8], product[9], product[10], product[11] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[12], b[13], b[14]
	product[12], product[13], product[14], product[15] = a0*x+a4*y+a8*z+a[12], a1*x+a5*y+a9*z+a[13], a2*x+a6*y+a10*z+a[14], 1
}
