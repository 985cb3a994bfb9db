package usd

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/format/usd/xform"
	"orbitviewer/internal/scene"
)

// maxAnimatedNodeCount limits the number of nodes that an animated point instancer expands to. An instancer above the
// limit is imported without animation.
const maxAnimatedNodeCount = 200_000

// subtreeInfo describes a prim and its descendants within a point instancer.
type subtreeInfo struct {
	primCount  int  // a nested instancer's prototypes count once each; 0 while computeSubtreeInfo is visiting the prim
	needsNodes bool // the subtree has content that Node.Instances cannot represent: animation, skeletons, lights or cameras
}

// instancer contains the resolved attributes of a PointInstancer prim.
type instancer struct {
	prim                       *stage.Prim
	prototypes                 []*stage.Prim // an entry is nil if its prototype does not exist
	indices, ids, invisibleIDs stage.Attribute
	xform.Arrays
}

func newInstancer(prim *stage.Prim) *instancer {
	p := &instancer{
		prim: prim, indices: prim.GetAttribute("protoIndices"), ids: prim.GetAttribute("ids"), invisibleIDs: prim.GetAttribute("invisibleIds"),
		Arrays: xform.Arrays{Translations: prim.GetAttribute("positions"), Rotations: prim.GetAttribute("orientationsf"), Scales: prim.GetAttribute("scales")},
	}
	if !p.Rotations.HasValue() {
		p.Rotations = prim.GetAttribute("orientations")
	}
	paths, _ := prim.ListTargets("prototypes")
	for _, path := range paths {
		prototype := prim.GetStage().FindPrim(path)
		if p.prototypes = append(p.prototypes, prototype); prototype == nil {
			prim.GetStage().Warn(scene.Violation, prim.GetPath(), "prototype %v does not exist", path)
		}
	}
	return p
}

func (p *instancer) listAnimatableAttributes() []stage.Attribute {
	return []stage.Attribute{p.Translations, p.Scales, p.Rotations, p.invisibleIDs}
}

// computeSubtreeInfo returns the subtreeInfo of prim. It also detects prototype cycles and exponential growth before
// the prototypes are expanded.
func (c *converter) computeSubtreeInfo(prim *stage.Prim, depth int) subtreeInfo {
	info, isVisited := c.subtrees[prim]
	if isVisited && info.primCount == 0 {
		c.recordError(fmt.Errorf("%v: the prototypes of a point instancer form a cycle", prim.GetPath()))
	} else if depth > layer.MaxDepth {
		c.recordError(fmt.Errorf("%v: nesting depth exceeds the limit of %d", prim.GetPath(), layer.MaxDepth))
	}
	if isVisited || c.hasFailed {
		return info
	}
	c.subtrees[prim] = info
	info = subtreeInfo{1, prim.TypeName == "Skeleton" || prim.TypeName == "Camera" || isLightType(prim.TypeName)}
	for _, name := range append(prim.ListPropertyNames("xformOp:"), "visibility", "points") {
		info.needsNodes = info.needsNodes || prim.GetAttribute(name).IsAnimated()
	}
	children := slices.DeleteFunc(slices.Clone(prim.ListChildren()), func(child *stage.Prim) bool { return !child.IsDefined })
	if prim.TypeName == "PointInstancer" {
		p := newInstancer(prim)
		children, info.needsNodes = p.prototypes, info.needsNodes || slices.ContainsFunc(p.listAnimatableAttributes(), stage.Attribute.IsAnimated)
		for _, prototype := range children {
			if prototype != nil && !prototype.IsDefined {
				c.stage.CheckPrimCount(prototype)
			}
		}
	}
	for _, child := range children {
		if child != nil {
			childInfo := c.computeSubtreeInfo(child, depth+1)
			if info = (subtreeInfo{info.primCount + childInfo.primCount, info.needsNodes || childInfo.needsNodes}); info.primCount > stage.MaxPrimCount {
				c.recordError(stage.ErrPrimCount)
			}
		}
	}
	c.subtrees[prim] = info
	return info
}

// decodeMask returns one flag for each of count instances. A flag is true if its instance is inactive, or is invisible
// at time.
func (p *instancer) decodeMask(time float64, count int) []bool {
	isMaskedID, isMasked := map[float64]bool{}, make([]bool, count)
	for _, id := range p.prim.ListInactiveIDs() {
		isMaskedID[float64(id)] = true
	}
	for _, id := range stage.GetArray[float64](p.invisibleIDs, time, 1) {
		isMaskedID[id] = true
	}
	if len(isMaskedID) > 0 {
		ids := stage.GetArray[float64](p.ids, time, 1)
		for i := range isMasked {
			if isMasked[i] = isMaskedID[float64(i)]; len(ids) == count {
				isMasked[i] = isMaskedID[ids[i]]
			}
		}
	}
	return isMasked
}

func (c *converter) convertPointInstancer(prim *stage.Prim, state inheritedState) {
	if c.computeSubtreeInfo(prim, state.depth); c.hasFailed {
		return
	}
	p, time := newInstancer(prim), c.timeline.RestTime
	indices := stage.GetArray[int32](p.indices, time, 1)
	transforms, isValid := p.Decode(c.budget, time, len(indices), nil)
	if !isValid || slices.ContainsFunc(indices, func(index int32) bool { return uint(index) >= uint(len(p.prototypes)) }) {
		c.recordError(c.budget.GetError())
		c.stage.Warn(scene.InvalidData, prim.GetPath(), "protoIndices has an index outside prototypes, or a different length than positions, orientations or scales")
		return
	}
	if primvar := stage.NewScope(nil, prim).FindPrimvar("displayColor"); !primvar.IsConstant() {
		c.stage.WarnUnsupported(prim.GetPath(), "a displayColor for each instance is not applied")
	}
	times := c.timeline.ListKeyTimes(p.listAnimatableAttributes()...)
	needsNodes, nodeCount, maxScale := times != nil, 0, 1.0
	for i, index := range indices {
		info := c.subtrees[p.prototypes[index]]
		needsNodes, nodeCount = needsNodes || info.needsNodes, nodeCount+1+info.primCount
		maxScale = max(maxScale, transforms[i].Scale.Len(), transforms[i].Translation.Len())
	}
	state.isShared, state.scale = true, state.scale*maxScale
	isMasked := p.decodeMask(time, len(indices))
	if needsNodes && nodeCount <= maxAnimatedNodeCount && state.instances == nil {
		c.addInstanceNodes(p, indices, transforms, isMasked, times, state)
		return
	} else if needsNodes {
		c.stage.WarnUnsupported(prim.GetPath(), "a point instancer that expands to more than %d nodes is not animated", maxAnimatedNodeCount)
	}
	c.recordError(c.budget.Reserve(int64(len(indices))*matrixBytes, "instances"))
	matricesByPrototype := make([][]mgl64.Mat4, len(p.prototypes))
	instanceCounts := make([]int, len(p.prototypes))
	for _, index := range indices {
		instanceCounts[index]++
	}
	for i, index := range indices {
		if !isMasked[i] && p.prototypes[index] != nil && !c.hasFailed {
			matricesByPrototype[index] = append(slices.Grow(matricesByPrototype[index], instanceCounts[index]), transforms[i].Compose())
			instanceCounts[index]--
		}
	}
	outerInstances := state.instances
	if outerInstances != nil {
		outerInstances = c.multiplyInstances(outerInstances, []mgl64.Mat4{state.matrix})
	}
	for index, matrices := range matricesByPrototype {
		if state.instances, state.matrix = matrices, mgl64.Ident4(); outerInstances != nil {
			state.instances = c.multiplyInstances(outerInstances, matrices)
		}
		if len(state.instances) > 0 {
			c.convertPrim(p.prototypes[index], state)
		}
	}
}

// matrixBytes is the size of an mgl64.Mat4.
const matrixBytes = 128

// multiplyInstances returns the products of all pairs of an outer and an inner matrix. It returns nil if the import has
// failed.
func (c *converter) multiplyInstances(outer, inner []mgl64.Mat4) []mgl64.Mat4 {
	count := len(outer) * len(inner)
	if count > maxPrimitiveInstanceCount {
		c.recordError(fmt.Errorf("the instance count %d exceeds the limit of %d", count, maxPrimitiveInstanceCount))
	}
	if c.recordError(c.budget.ReserveOutput(int64(count)*matrixBytes, "instances")); c.hasFailed {
		return nil
	}
	if len(inner) == 1 && inner[0] == mgl64.Ident4() {
		return outer
	}
	products := make([]mgl64.Mat4, count)
	for i := range products {
		products[i] = outer[i/len(inner)].Mul4(inner[i%len(inner)])
	}
	return products
}

// addInstanceNodes adds one node per instance, and converts the instance's prototype as a child of that node.
func (c *converter) addInstanceNodes(p *instancer, indices []int32, transforms []scene.Transform, isMasked []bool, times []float64, state inheritedState) {
	tracks := c.sampleInstances(p, indices, times)
	parent := state.parent
	for i, index := range indices {
		if p.prototypes[index] == nil || c.hasFailed {
			continue
		}
		state.parent = c.addChildNode(fmt.Sprint("instance ", i), parent)
		if c.Nodes[state.parent].Transform, c.Nodes[state.parent].Hidden = transforms[i], isMasked[i]; tracks != nil {
			c.timeline.AddTracks(state.parent, tracks[i]...)
		}
		firstUnboundIndex := len(c.unboundDrawItems)
		c.convertPrim(p.prototypes[index], state)
		c.bindSkeletons(firstUnboundIndex)
	}
}

// sampleInstances returns the tracks of each instance. It returns nil if times is nil, the memory limit is reached, or
// the instance count or protoIndices varies over time.
func (c *converter) sampleInstances(p *instancer, indices []int32, times []float64) [][]timeline.Track {
	if times == nil || !c.timeline.ReserveValues(len(times)*len(indices)*(timeline.TransformValueCount+2)) {
		return nil
	}
	transformTracks, masks := make([]timeline.TransformTracks, len(indices)), map[float64][]bool{}
	for i := range transformTracks {
		transformTracks[i] = timeline.NewTransformTracks(times)
	}
	var transforms []scene.Transform
	for _, time := range times {
		isValid := false
		transforms, isValid = p.Decode(c.budget, time, len(indices), transforms)
		if !isValid || p.indices.IsAnimated() && !slices.Equal(stage.GetArray[int32](p.indices, time, 1), indices) {
			c.stage.WarnUnsupported(p.prim.GetPath(), "a point instancer whose instances change over time is not animated")
			return nil
		}
		for i, transform := range transforms {
			transformTracks[i].AppendKeyframe(transform)
		}
		masks[time] = p.decodeMask(time, len(indices))
	}
	tracks := make([][]timeline.Track, len(indices))
	for i := range tracks {
		tracks[i] = append(transformTracks[i].ListVaryingTracks(), newVisibilityTracks(times, func(time float64) bool { return !masks[time][i] })...)
	}
	return tracks
}
