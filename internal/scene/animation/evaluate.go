package animation

import (
	"math"
	"slices"

	"orbitviewer/internal/scene"
)

// GetDuration returns the duration of the longest of clips, in seconds.
func GetDuration(m *scene.Model, clips []int) float64 {
	duration := 0.0
	for _, clip := range clips {
		duration = max(duration, m.Clips[clip].Duration)
	}
	return duration
}

// SelectDefaultClips returns all clips if no two animate the same target, and otherwise only the first clip.
func SelectDefaultClips(m *scene.Model) []int {
	var clips []int
	clipByTarget := map[scene.Target]int{}
	for index, clip := range m.Clips {
		for _, channel := range clip.Channels {
			target := channel.Target
			if target.Field == scene.NodeWeight {
				target.Field, target.MorphIndex = scene.NodeWeights, 0
			}
			if otherClip, found := clipByTarget[target]; found && otherClip != index {
				return []int{0}
			}
			clipByTarget[target] = index
		}
		clips = append(clips, index)
	}
	return clips
}

// Evaluate applies clips at a time in seconds. An empty list of clips restores the rest pose.
// All clips loop with the longest duration; a time equal to that duration gives the last frame, not the first.
func (p *Pose) Evaluate(clips []int, seconds float64) {
	seconds = wrapTime(seconds, GetDuration(p.Model, clips))
	if !slices.Equal(clips, p.activeClips) {
		for _, clip := range p.activeClips {
			for _, channel := range p.Model.Clips[clip].Channels {
				p.resetTarget(channel.Target)
			}
		}
		p.activeClips = append(p.activeClips[:0], clips...)
		p.bindChannels()
		p.updateWorldMatrices()
	} else if seconds == p.seconds {
		return
	}
	p.seconds = seconds
	var interval keyframeInterval
	for _, channel := range p.otherChannels {
		p.applyChannel(interval.seekChannel(channel, seconds))
	}
	p.updateAnimatedNodes()
	if p.isVisibilityDirty {
		p.updateVisibility()
	}
	p.Version++
}

func wrapTime(seconds, duration float64) float64 {
	if duration <= 0 || math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return 0
	}
	// Keyframe times are float32: compare at that precision, so that 0.7 does not exceed a duration of 0.699999988.
	if seconds >= 0 && float32(seconds) <= float32(duration) {
		return seconds
	}
	return seconds - duration*math.Floor(seconds/duration)
}

func (p *Pose) applyChannel(interval *keyframeInterval) {
	target := interval.channel.Target
	switch node := target.Index; target.Field {
	case scene.NodeWeights:
		sampleComponents(p.Weights[node], interval)
	case scene.NodeWeight:
		sampleComponents(p.Weights[node][target.MorphIndex:][:1], interval)
	case scene.NodeVisible:
		var visibility [1]float32
		sampleComponents(visibility[:], interval)
		p.setHiddenByModel(node, visibility[0] == 0)
	default:
		sampleComponents(target.ResolveValues(p.Materials, p.Lights, p.Cameras), interval)
	}
}

// resetTarget restores the rest value of target.
func (p *Pose) resetTarget(target scene.Target) {
	switch m, node := p.Model, target.Index; {
	case target.Field.IsTransformField():
		p.localTransforms[node] = m.Nodes[node].Transform
	case target.Field == scene.NodeVisible:
		p.setHiddenByModel(node, m.Nodes[node].Hidden)
	case target.Field.IsNodeField():
		copy(p.Weights[node], p.restWeights[node])
	default:
		copy(target.ResolveValues(p.Materials, p.Lights, p.Cameras), target.ResolveValues(m.Materials, m.Lights, m.Cameras))
	}
}

func (p *Pose) setHiddenByModel(node int, isHidden bool) {
	if p.nodes[node].isHiddenByModel != isHidden {
		p.nodes[node].isHiddenByModel, p.isVisibilityDirty = isHidden, true
	}
}
