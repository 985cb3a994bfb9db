package assimp

import (
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/assimp/fbx"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// channelBuilder converts tracks of a clip to channels.
type channelBuilder struct {
	*converter
	timeRange
	channels []scene.Channel
	curves   transformCurves // buffers that are reused for each track
}

func (c *converter) convertClips() {
	var clips []scene.Clip
	// addClip runs convertTrack for each track in parallel.
	addClip := func(name string, r timeRange, trackCount int, convertTrack func(b *channelBuilder, track int)) {
		channels := make([][]scene.Channel, trackCount)
		parallel.ForEachWithScratch(trackCount, func(track int, b *channelBuilder) {
			b.converter, b.timeRange, b.channels = c, r, nil
			convertTrack(b, track)
			channels[track] = b.channels
		})
		clips = append(clips, scene.Clip{Name: source.DecodeName(name), StartTime: r.start, Channels: slices.Concat(channels...)})
	}
	if c.format == ThreeDS && c.imported.mNumAnimations > 0 {
		addClip("", timeRange{0, math.Inf(1)}, 1, func(b *channelBuilder, _ int) { b.convert3DSAnimation(*c.imported.mAnimations) })
	}
	for _, clip := range c.fbxDocument.Clips {
		tracks := groupFBXTracks(clip.Tracks)
		addClip(clip.Name, timeRange{clip.Start, clip.End}, len(tracks), func(b *channelBuilder, i int) { b.convertFBXTracks(tracks[i]) })
	}
	for _, clip := range c.document.Clips {
		addClip(clip.Name, timeRange{clip.Start, clip.End}, len(clip.Tracks), func(b *channelBuilder, i int) { b.convertCOLLADATrack(clip.Tracks[i]) })
	}
	c.Clips = slices.DeleteFunc(clips, func(clip scene.Clip) bool { return len(clip.Channels) == 0 })
	for _, clip := range c.Clips {
		for _, channel := range clip.Channels {
			if c.ByteCounts.Animation += 4 * int64(len(channel.Times)+len(channel.Values)); channel.Target.Field.IsTransformField() {
				c.Nodes[channel.Target.Index].Matrix = nil
			}
		}
	}
}

func (b *channelBuilder) addChannels(node int, curves ...keyframes) {
	for _, k := range curves {
		if len(k.times) > 0 {
			b.channels = append(b.channels, k.toChannel(node, b.timeRange))
		}
	}
}

func (b *channelBuilder) convertCOLLADATrack(track *collada.Track) {
	if track.Transforms == nil {
		b.convertCOLLADAWeights(track)
		return
	}
	b.curves.resetKeys()
	for i, time := range track.Times {
		b.curves.appendTransform(time, track.Transforms[i])
	}
	for _, node := range b.nodesByID[track.ID] {
		b.addChannels(node, b.curves[:]...)
	}
}

func (b *channelBuilder) convertCOLLADAWeights(track *collada.Track) {
	targetCount := len(track.Weights) / len(track.Times)
	for i, node := range b.Nodes {
		if node.Weights == nil {
			continue
		}
		firstTarget, curve := b.meshGroups[node.Mesh].findFirstTarget(track.ID), keyframes{field: scene.NodeWeights}
		if firstTarget < 0 {
			continue
		}
		weights := b.listWeights(i)
		for key, time := range track.Times {
			copy(weights[firstTarget:], track.Weights[key*targetCount:][:targetCount])
			curve.appendKey(time, weights...)
		}
		b.addChannels(i, curve)
	}
}

// groupFBXTracks groups tracks by node, and omits tracks that have no keys. The tracks of each node must be consecutive
// in tracks.
func groupFBXTracks(tracks []*fbx.Track) (groups [][]*fbx.Track) {
	for _, track := range tracks {
		if track.Times == nil {
			continue
		}
		if groups == nil || groups[len(groups)-1][0].Node != track.Node {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], track)
	}
	return groups
}

// convertFBXTracks converts the tracks of one node. Only the first track can be a transform track.
func (b *channelBuilder) convertFBXTracks(tracks []*fbx.Track) {
	node := b.findFBXNode(tracks[0].Node)
	if node == scene.None {
		return
	}
	if tracks[0].Transforms != nil {
		b.convertFBXTransforms(node, tracks[0])
		tracks = tracks[1:]
	}
	b.convertFBXWeights(b.getMeshNode(node), tracks)
}

func (b *channelBuilder) convertFBXTransforms(node int, track *fbx.Track) {
	curves := &b.curves
	curves.resetKeys()
	for i, time := range track.Times {
		curves.appendTransform(time, b.nodeInfos[node].pivots.composeWith(track.Transforms[i]))
	}
	isAnimated := slices.ContainsFunc(track.Transforms, func(t scene.Transform) bool { return t != track.Transforms[0] })
	if b.addChannels(node, curves[:]...); isAnimated && b.Nodes[b.getMeshNode(node)].Skin != scene.None && len(b.Nodes[node].Children) == 0 {
		b.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf(
			"the animation of the skinned node %.80q has no effect: Assimp lets only the joints move a skinned mesh", b.Nodes[node].Name))
	}
}

// convertFBXWeights merges the weight tracks of the morph targets of node into one channel. The channel's key times are
// the union of the tracks' key times.
func (b *channelBuilder) convertFBXWeights(node int, tracks []*fbx.Track) {
	var times []float64
	curves := map[int]*keyframes{}
	for _, track := range tracks {
		if target := b.findFBXTarget(node, track.Channel); target >= 0 {
			curves[target], times = &keyframes{scene.NodeWeights, track.Times, track.Weights}, append(times, track.Times...)
		}
	}
	slices.Sort(times)
	merged, weights := keyframes{field: scene.NodeWeights}, b.listWeights(node)
	for _, time := range slices.Compact(times) {
		for target, curve := range curves {
			curve.evaluateAt(time, weights[target:target]) // appending to the empty slice overwrites weights[target]
		}
		merged.appendKey(time, weights...)
	}
	b.addChannels(node, merged)
}

func (c *converter) listWeights(node int) (weights []float64) {
	for _, weight := range c.Nodes[node].Weights {
		weights = append(weights, float64(weight))
	}
	return weights
}

// convert3DSAnimation converts a 3DS animation. The format stores no frame rate, so 3D Studio's default of 30 frames
// per second is assumed.
func (b *channelBuilder) convert3DSAnimation(animation *aiAnimation) {
	const framesPerSecond = 30
	occurrenceCounts := map[string]int{}
	for _, channel := range toSlice(animation.mChannels, animation.mNumChannels) {
		curves := &b.curves
		curves.resetKeys()
		for _, key := range toSlice(channel.mPositionKeys, channel.mNumPositionKeys) {
			v := toVector(key.mValue)
			curves[scene.NodeTranslation].appendKey(float64(key.mTime)/framesPerSecond, v[:]...)
		}
		for _, key := range toSlice(channel.mRotationKeys, channel.mNumRotationKeys) {
			q := key.mValue
			curves[scene.NodeRotation].appendKey(float64(key.mTime)/framesPerSecond, float64(q.x), float64(q.y), float64(q.z), float64(q.w))
		}
		for _, key := range toSlice(channel.mScalingKeys, channel.mNumScalingKeys) {
			v := toVector(key.mValue)
			curves[scene.NodeScale].appendKey(float64(key.mTime)/framesPerSecond, v[:]...)
		}
		// Assimp appends "_inst_N" to the node name of the Nth instance of a mesh, for N > 1. The instance's animation
		// channel has the name without that suffix.
		name := toString(&channel.mNodeName)
		id := name
		if occurrenceCounts[name]++; occurrenceCounts[name] > 1 {
			id = fmt.Sprintf("%s_inst_%d", name, occurrenceCounts[name])
		}
		for _, node := range b.nodesByID[id] {
			b.addChannels(node, curves[:]...)
		}
	}
}
