package collada

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// Clip is an animation, sampled for linear interpolation. This package parses clips because Assimp 5.2 ignores clip
// ranges, morph weights and interpolation modes. Assimp's run time is also quadratic in the number of keys.
type Clip struct {
	Name       string
	Start, End float64 // seconds, on the same timeline as Track.Times; End may be infinite
	Tracks     []*Track
}

// Track is the animation of a node's transform, or of a morph's weights.
type Track struct {
	ID         string // the ID of the node, or the ID of the morph's base geometry
	Times      []float64
	Transforms []scene.Transform // one transform per element of Times; nil for a morph
	Weights    []float64         // one weight per morph target for each element of Times

	node     *element
	channels []channel
}

// extractClips parses and samples the animations into Clips, and removes the animation libraries from Text.
func (p *preparer) extractClips() {
	channelElements := p.byName["channel"]
	channels := make([]channel, len(channelElements))
	parallel.ForEach(len(channelElements), func(i int) {
		if c, err := p.parseChannel(channelElements[i]); err == nil {
			channels[i] = c
		} else if err == errUnsupportedTarget {
			p.report.Add(scene.IgnoredExtension, "", fmt.Sprintf("the animation of <%s> is ignored: %v", c.target.name, err))
		} else {
			p.report.Add(scene.InvalidData, "", fmt.Sprintf("the animation of %.80q is ignored: %v", channelElements[i].getAttribute("target"), err))
		}
	})
	var tracks []*Track
	for _, group := range p.listClipGroups() {
		if group.Tracks = p.groupChannels(group.animations, channelElements, channels); group.Tracks != nil {
			p.Clips, tracks = append(p.Clips, group.Clip), append(tracks, group.Tracks...)
		}
	}
	for _, library := range slices.Concat(p.byName["library_animations"], p.byName["library_animation_clips"]) {
		p.replaceElement(library, "")
	}
	parallel.ForEach(len(tracks), func(i int) { p.sampleTrack(tracks[i]) })
}

// clipGroup is a clip, and the elements that contain its channels.
type clipGroup struct {
	Clip
	animations []*element
}

// listClipGroups returns a group for each animation_clip element. If there is no such element, it returns one group
// with all animations. The exception is a document in which two channels have the same target: it gets one group per
// top-level animation.
func (p *preparer) listClipGroups() (groups []clipGroup) {
	newGroup := func(e *element, animations ...*element) clipGroup {
		return clipGroup{Clip{Name: cmp.Or(e.getAttribute("name"), e.getAttribute("id")), End: math.Inf(1)}, animations}
	}
	for _, clipElement := range p.byName["animation_clip"] {
		group := newGroup(clipElement)
		if start, err := text.ParseFloat([]byte(clipElement.getAttribute("start"))); err == nil && math.Abs(start) <= math.MaxFloat32 {
			group.Start = start
		}
		if end, err := text.ParseFloat([]byte(clipElement.getAttribute("end"))); err == nil && end > group.Start {
			group.End = end
		}
		for instance := range clipElement.iterateChildren("instance_animation") {
			if animation := p.resolveURL(instance, "url"); animation != nil {
				group.animations = append(group.animations, animation)
			}
		}
		groups = append(groups, group)
	}
	if groups != nil {
		return groups
	}
	targets := map[string]bool{}
	for _, channelElement := range p.byName["channel"] {
		targets[channelElement.getAttribute("target")] = true
	}
	for _, library := range p.byName["library_animations"] {
		for animation := range library.iterateChildren("animation") {
			groups = append(groups, newGroup(animation, animation))
		}
	}
	if len(groups) > 1 && len(targets) == len(p.byName["channel"]) {
		return []clipGroup{newGroup(nil, p.byName["library_animations"]...)}
	}
	return groups
}

// groupChannels groups the channels inside animations by their target node or morph, and returns one track per target.
// channels[i] is the parsed form of channelElements[i].
func (p *preparer) groupChannels(animations, channelElements []*element, channels []channel) (tracks []*Track) {
	type trackKey struct {
		id   string
		node *element
	}
	tracksByKey := map[trackKey]*Track{}
	for _, animation := range animations {
		i, _ := slices.BinarySearchFunc(channelElements, animation.start, func(e *element, offset int) int { return cmp.Compare(e.start, offset) })
		for ; i < len(channelElements) && channelElements[i].start < animation.end; i++ {
			c := channels[i]
			if c.Curve == nil {
				continue
			}
			key := trackKey{p.nodeIDs[c.target.parent], c.target.parent}
			if morphID, isWeights := p.morphIDsByWeights[c.target]; isWeights {
				key = trackKey{id: morphID}
			}
			if tracksByKey[key] == nil {
				tracksByKey[key] = &Track{ID: key.id, node: key.node}
				tracks = append(tracks, tracksByKey[key])
			}
			tracksByKey[key].channels = append(tracksByKey[key].channels, c)
		}
	}
	return tracks
}

func (p *preparer) sampleTrack(track *Track) {
	for _, c := range track.channels {
		track.Times = c.MergeSampleTimes(track.Times, c.target.name == "rotate")
	}
	if track.node != nil {
		track.sampleTransforms()
		return
	}
	for _, time := range track.Times {
		weights := slices.Clone(p.Morphs[track.ID].Weights)
		for _, c := range track.channels {
			c.EvaluateAt(time, weights[c.firstValueIndex:])
		}
		track.Weights = append(track.Weights, weights...)
	}
}

func (t *Track) sampleTransforms() {
	matrices := slices.Repeat([]mgl64.Mat4{mgl64.Ident4()}, len(t.Times))
	for _, e := range t.node.children {
		if transformValueCounts[e.name] == 0 {
			continue
		}
		var values [16]float64
		copy(values[:], e.parseNumbers())
		channels := slices.DeleteFunc(slices.Clone(t.channels), func(c channel) bool { return c.target != e })
		for i, time := range t.Times {
			for _, c := range channels {
				c.EvaluateAt(time, values[c.firstValueIndex:])
			}
			matrices[i] = matrices[i].Mul4(toMatrix(e.name, &values))
		}
	}
	t.Transforms = make([]scene.Transform, len(matrices))
	for i := range matrices {
		t.Transforms[i] = scene.DecomposeMatrix(&matrices[i])
	}
}
