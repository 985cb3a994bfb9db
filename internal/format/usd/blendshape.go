package usd

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"orbitviewer/internal/format/usd/geom"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// blendShape maps one weight of a SkelAnimation to the morph targets of a shape and its in-between shapes.
type blendShape struct {
	name  string
	stops []weightStop // sorted by weight; includes stops at the weights 0 and 1
}

// weightStop associates a blend shape weight with a morph target. At that blend shape weight, the target has weight 1,
// and the other targets of the blend shape have weight 0.
type weightStop struct {
	weight float64
	target int // morph target index; scene.None for the undeformed mesh
}

// prepareBlendShapes appends the morph targets of the plan's mesh to plan.BlendShapes, and returns the weight mapping
// of each blend shape.
func (c *converter) prepareBlendShapes(plan *geom.Plan) (shapes []blendShape) {
	const inbetweenPrefix, shapeBytes = "inbetweens:", 512
	mesh := plan.GetPrim()
	names := mesh.GetAttribute("skel:blendShapes").GetStrings(c.timeline.RestTime)
	paths, _ := mesh.ListTargets("skel:blendShapeTargets")
	if len(names) != len(paths) {
		c.stage.Warn(scene.Repair, mesh.GetPath(), "skel:blendShapes has %d names for %d targets; the blend shapes are ignored", len(names), len(paths))
		return nil
	}
	for i, name := range names {
		prim := c.stage.FindPrim(paths[i])
		if prim == nil || c.hasFailed {
			c.stage.Warn(scene.Violation, mesh.GetPath(), "blend shape %v does not exist", paths[i])
			continue
		}
		shape := blendShape{name, []weightStop{{0, scene.None}}}
		addTarget := func(targetName string, weight float64, offsets stage.Attribute, normalOffsetsName string) {
			c.recordError(c.budget.Reserve(shapeBytes, "blend shapes"))
			shape.stops = append(shape.stops, weightStop{weight, len(plan.BlendShapes)})
			plan.BlendShapes = append(plan.BlendShapes, geom.BlendShape{
				Name: copyName(targetName), PointIndices: prim.GetAttribute("pointIndices"), Offsets: offsets, NormalOffsets: prim.GetAttribute(normalOffsetsName),
			})
		}
		addTarget(name, 1, prim.GetAttribute("offsets"), "normalOffsets")
		for _, property := range prim.ListPropertyNames(inbetweenPrefix) {
			offsets := prim.GetAttribute(property)
			if weight := float64(offsets.Metadata.Weight); weight != 0 && weight != 1 && layer.IsFinite(weight) {
				addTarget(name+":"+strings.TrimPrefix(property, inbetweenPrefix), weight, offsets, property+":normalOffsets")
			}
		}
		slices.SortStableFunc(shape.stops, func(a, b weightStop) int { return cmp.Compare(a.weight, b.weight) })
		shape.stops = slices.CompactFunc(shape.stops, func(a, b weightStop) bool { return a.weight == b.weight })
		shapes = append(shapes, shape)
	}
	return shapes
}

// computeTargetWeights sets the elements of targetWeights for the two stops that enclose weight, by linear
// interpolation. Outside the range of the stops, it extrapolates from the two nearest stops.
func (s *blendShape) computeTargetWeights(weight float64, targetWeights []float32) {
	upperIndex, _ := slices.BinarySearchFunc(s.stops[1:len(s.stops)-1], weight, func(stop weightStop, weight float64) int { return cmp.Compare(stop.weight, weight) })
	lower, upper := s.stops[upperIndex], s.stops[upperIndex+1]
	fraction := (weight - lower.weight) / (upper.weight - lower.weight)
	if lower.target != scene.None {
		targetWeights[lower.target] = timeline.ToFiniteFloat32(1 - fraction)
	}
	if upper.target != scene.None {
		targetWeights[upper.target] = timeline.ToFiniteFloat32(fraction)
	}
}

// addBlendShapeTrack sets the rest morph weights of node d.node from d.animation, and adds a track if the weights vary.
func (c *converter) addBlendShapeTrack(d drawItem) {
	if d.animation == nil {
		return
	}
	weightIndices := map[string]int{}
	for i, name := range d.animation.GetAttribute("blendShapes").GetStrings(c.timeline.RestTime) {
		weightIndices[name] = i
	}
	attribute, targetWeights := d.animation.GetAttribute("blendShapeWeights"), make([]float32, len(d.result.TargetNames))
	getWeights := func(time float64) []float32 {
		clear(targetWeights)
		weights := stage.GetArray[float32](attribute, time, 1)
		for _, shape := range d.binding.blendShapes {
			if i, exists := weightIndices[shape.name]; exists && i < len(weights) {
				shape.computeTargetWeights(float64(weights[i]), targetWeights)
			}
		}
		return targetWeights
	}
	copy(c.Nodes[d.node].Weights, getWeights(c.timeline.RestTime))
	times := c.timeline.ListKeyTimes(attribute)
	if len(targetWeights) > len(d.binding.blendShapes) {
		times = insertIntermediateTimes(times)
	}
	if c.timeline.ReserveValues(len(times) * len(targetWeights)) {
		c.timeline.AddSampledTrack(scene.Target{Field: scene.NodeWeights, Index: d.node}, times, getWeights)
	}
}

// insertIntermediateTimes subdivides each interval of times into steps of about one time code. With in-between shapes,
// the morph target weights are not linear between keyframes.
func insertIntermediateTimes(times []float64) (subdivided []float64) {
	const maxStepCount = 64
	for i, time := range times {
		if i > 0 {
			previous := times[i-1]
			stepCount := min(math.Ceil(time-previous), maxStepCount)
			for step := 1.0; step < stepCount; step++ {
				subdivided = append(subdivided, previous+(time/stepCount-previous/stepCount)*step)
			}
		}
		subdivided = append(subdivided, time)
	}
	return subdivided
}
