package gltf

import (
	"errors"
	"fmt"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// pendingChannel is an animation channel with the accessors of its keyframes.
type pendingChannel struct {
	scene.Channel
	clipIndex, channelIndex int
	input, output           *accessor // output is nil if resolveTarget returned errNoEffect; input still extends the clip's duration
	keyComponentCount       int       // output components per keyframe, including the tangents of CUBICSPLINE
}

func (c *pendingChannel) getPath() jsonPath {
	return newElementPath("animations", c.clipIndex).withElement("channels", c.channelIndex)
}

func (r *reader) convertClips() error {
	var channels []pendingChannel
	for i := range r.doc.Animations {
		animation := &r.doc.Animations[i]
		r.model.Clips = append(r.model.Clips, scene.Clip{Name: r.resolveName(animation.Name, newElementPath("animations", i))})
		channels = slices.Grow(channels, len(animation.Channels))
		for j := range animation.Channels {
			c := pendingChannel{clipIndex: i, channelIndex: j}
			if err := r.prepareChannel(animation, &c); err != nil {
				r.reportRepair(c.getPath(), "%v; the channel is ignored", err)
			} else {
				channels = append(channels, c)
			}
		}
	}
	if err := r.reservePendingBytes("animations"); err != nil {
		return err
	}
	const channelsPerTask = 64
	parallel.ForEachRange(len(channels), channelsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			if err := r.readKeyframes(&channels[i]); err != nil {
				channels[i].Times = nil
				r.addDiagnostic(scene.InvalidData, channels[i].getPath(), "%v; the channel is ignored", err)
			}
		}
	})
	lastClipByTarget := map[scene.Target]int{}
	for i := range channels {
		c, clip := &channels[i], &r.model.Clips[channels[i].clipIndex]
		if c.Times == nil {
			continue
		}
		if clip.Duration = max(clip.Duration, float64(c.Times[len(c.Times)-1])); c.output == nil {
			continue
		}
		if lastClip, found := lastClipByTarget[c.Target]; found && lastClip == c.clipIndex {
			r.reportViolation(c.getPath(), "an earlier channel has the same target")
		}
		lastClipByTarget[c.Target], r.isAnimated[c.Target] = c.clipIndex, true
		clip.Channels = append(clip.Channels, c.Channel)
		if c.Target.Field.IsTransformField() {
			r.convertMatrixToTRS(c.Target.Index)
		}
	}
	return r.src.GetContext().Err()
}

// convertMatrixToTRS replaces a node's matrix with translation, rotation and scale, so that it can be animated.
func (r *reader) convertMatrixToTRS(nodeIndex int) {
	if node := &r.model.Nodes[nodeIndex]; node.Matrix != nil {
		node.Transform, node.Matrix = scene.DecomposeMatrix(node.Matrix), nil
		r.reportRepair(newElementPath("nodes", nodeIndex).withProperty("matrix"),
			"the matrix of an animated node is decomposed into translation, rotation and scale")
	}
}

// prepareChannel validates a channel and its sampler, and sets the target, interpolation and accessors of c.
func (r *reader) prepareChannel(animation *document.Animation, c *pendingChannel) (err error) {
	channel := &animation.Channels[c.channelIndex]
	if !channel.Sampler.IsInRange(len(animation.Samplers)) {
		return errors.New(describeInvalidIndex(channel.Sampler, len(animation.Samplers), "sampler"))
	}
	sampler := &animation.Samplers[channel.Sampler.Value]
	for _, index := range []document.Index{sampler.Input, sampler.Output} {
		if !index.IsInRange(len(r.accessors)) {
			return errors.New(describeInvalidIndex(index, len(r.accessors), "accessor"))
		}
	}
	if c.input = &r.accessors[sampler.Input.Value]; c.input.componentCount != 1 || c.input.count == 0 {
		return fmt.Errorf("input accessor %d is empty or not SCALAR", c.input.index)
	}
	r.registerAccessorUse(c.input, &r.model.ByteCounts.Animation, 4)
	if c.Target, c.keyComponentCount, err = r.resolveTarget(channel, c.getPath()); errors.Is(err, errNoEffect) {
		return nil
	} else if err != nil {
		return err
	}
	c.output = &r.accessors[sampler.Output.Value]
	if componentCount := int(c.output.componentCount); componentCount != c.keyComponentCount && componentCount != 1 {
		return fmt.Errorf("output accessor has %d components per element, expected %d", componentCount, c.keyComponentCount)
	}
	switch sampler.Interpolation {
	case "", "LINEAR":
	case "STEP":
		c.Interpolation = scene.InterpolationStep
	case "CUBICSPLINE":
		c.Interpolation, c.keyComponentCount = scene.InterpolationCubic, 3*c.keyComponentCount
	default:
		return fmt.Errorf("invalid interpolation %.20q", sampler.Interpolation)
	}
	if c.Target.Field == scene.NodeVisible && c.Interpolation == scene.InterpolationLinear {
		c.Interpolation = scene.InterpolationStep
		r.reportRepair(c.getPath(), "visibility cannot be interpolated; STEP is used")
	}
	if actualCount, expectedCount := c.output.count*int(c.output.componentCount), c.input.count*c.keyComponentCount; actualCount < expectedCount {
		return fmt.Errorf("%d keyframes require %d output components, but there are %d", c.input.count, expectedCount, actualCount)
	} else if actualCount > expectedCount {
		r.reportRepair(c.getPath(), "%d keyframes require %d output components, but there are %d; the excess is ignored", c.input.count, expectedCount, actualCount)
	}
	r.registerAccessorUse(c.output, &r.model.ByteCounts.Animation, 4*int(c.output.componentCount))
	return nil
}

func (r *reader) readKeyframes(c *pendingChannel) (err error) {
	if c.Times, err = decodeCached(c.input, "times", func() ([]float32, error) { return r.readKeyframeTimes(c.input) }); err != nil || c.output == nil {
		return err
	}
	if c.Values, err = readFloats(r.reporter, c.output); err == nil {
		c.Values = c.Values[:len(c.Times)*c.keyComponentCount]
	}
	return err
}

func (r *reader) readKeyframeTimes(a *accessor) ([]float32, error) {
	times, err := readElements[float32, float32](r.reporter, a)
	if err != nil {
		return nil, err
	}
	r.replaceNonFinite(a, times)
	if times[0] < 0 {
		r.reportViolation(a.getPath(), "keyframe time %g is negative", times[0])
	}
	if !slices.IsSorted(times) {
		r.reportRepair(a.getPath(), "keyframe times are not in ascending order; each is clamped to the preceding time")
		for i := 1; i < len(times); i++ {
			times[i] = max(times[i], times[i-1])
		}
	}
	return times, nil
}
