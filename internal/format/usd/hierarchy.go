package usd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/geom"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/format/usd/xform"
	"orbitviewer/internal/scene"
)

// maxCumulativeScale limits the product of the scales from the root to a prim, so that squared distances remain finite
// in float64.
const maxCumulativeScale = 1e100

// inheritedState is the traversal state that a prim inherits from its ancestors.
type inheritedState struct {
	parent   int // a node index, or scene.None
	scope    *stage.Scope
	purpose  string
	isHidden bool
	isShared bool // the prim may be visited again, as part of another instance
	depth    int
	scale    float64 // upper bound for the parent's cumulative scale and translation

	// instances is non-nil only within a static point instancer. Each drawable is then drawn once per element of
	// instances. Prims in such an instancer have no transform nodes, so matrix accumulates their transforms.
	instances []mgl64.Mat4
	matrix    mgl64.Mat4
}

// primInfo contains the conversion results for one prim. All instances of the prim share one primInfo.
type primInfo struct {
	name       string
	scope      *stage.Scope // the scope that the descendants inherit
	local      xform.Local
	isHidden   bool
	visibility []timeline.Track
	purpose    string
	drawable   *drawable // nil unless the prim is geometry
}

type primInfoKey struct {
	prim  *stage.Prim
	scope *stage.Scope
}

// isIgnoredType reports whether prims of typeName are not part of the visible scene, and therefore need no node.
func isIgnoredType(typeName string) bool {
	switch typeName {
	case "Material", "Shader", "NodeGraph", "GeomSubset", "SkelAnimation", "BlendShape", "Backdrop":
		return true
	}
	return strings.HasPrefix(typeName, "Render") || strings.HasPrefix(typeName, "Physics")
}

func (c *converter) convertChildren(prim *stage.Prim, state inheritedState) {
	state.isShared = state.isShared || prim.IsInstance()
	for _, child := range prim.ListChildren() {
		if child.IsDefined && !c.hasFailed {
			c.convertPrim(child, state)
		}
	}
}

func (c *converter) convertPrim(prim *stage.Prim, state inheritedState) {
	if c.visitCount++; c.visitCount > stage.MaxPrimCount {
		c.recordError(stage.ErrPrimCount)
	} else if state.depth++; state.depth > layer.MaxDepth {
		c.recordError(fmt.Errorf("%v: nesting depth exceeds the limit of %d", prim.GetPath(), layer.MaxDepth))
	}
	if c.hasFailed || isIgnoredType(prim.TypeName) {
		return
	}
	info := c.resolvePrimInfo(prim, &state)
	state.scope, state.purpose, state.isHidden = info.scope, cmp.Or(info.purpose, state.purpose), state.isHidden || info.isHidden
	matrix := info.local.GetMatrix()
	if state.scale = max(state.scale*mgl64.ExtractMaxScale(matrix), matrix.Col(3).Len()); !(state.scale <= maxCumulativeScale) {
		c.recordError(fmt.Errorf("%v: cumulative scale %g exceeds the limit of %g", prim.GetPath(), state.scale, maxCumulativeScale))
	}
	if state.instances != nil {
		state.matrix = state.matrix.Mul4(matrix)
	} else {
		state.parent = c.addPrimNode(info, &state)
	}
	firstUnboundIndex := len(c.unboundDrawItems)
	switch typeName := prim.TypeName; {
	case info.drawable != nil:
		c.addDrawItem(info, &state)
	case typeName == "PointInstancer":
		c.convertPointInstancer(prim, state)
		return // its descendants are prototypes
	case state.instances != nil && (typeName == "Camera" || typeName == "Skeleton" || isLightType(typeName)):
		c.stage.WarnUnsupported(prim.GetPath(), "a %s is ignored in a point instancer that expands to more than %d nodes", typeName, maxAnimatedNodeCount)
	case typeName == "Skeleton":
		c.addSkeletonNodes(stage.NewScope(state.scope, prim), state.parent)
	case typeName == "Camera":
		c.convertCamera(prim, info.name, state.parent)
	case isLightType(typeName):
		c.lightSources = append(c.lightSources, lightSource{prim, state.parent})
	case strings.HasPrefix(typeName, "DomeLight"):
		c.stage.WarnUnsupported(prim.GetPath(), "a DomeLight is not applied; --hdri-file sets the environment")
	case typeName != "" && typeName != "Xform" && typeName != "Scope" && typeName != "SkelRoot":
		c.stage.WarnUnsupported(prim.GetPath(), "prims of type %.80s are not drawn", typeName)
	}
	if c.convertChildren(prim, state); prim.TypeName == "SkelRoot" {
		c.bindSkeletons(firstUnboundIndex)
	}
}

func (c *converter) resolvePrimInfo(prim *stage.Prim, state *inheritedState) *primInfo {
	key := primInfoKey{prim, state.scope}
	if info := c.sharedPrimInfos[key]; info != nil {
		return info
	}
	c.recordError(c.budget.Reserve(builder.NodeBytes, "nodes"))
	info := &primInfo{name: copyName(prim.Name), scope: state.scope, local: xform.Local{Transform: xform.NewIdentity()}}
	if stage.NeedsScope(state.scope, prim) {
		info.scope = stage.NewScope(state.scope, prim)
	}
	if prim.TypeName != "Scope" && prim.TypeName != "" { // scopes and typeless prims are not transformable
		info.local = xform.Read(prim, c.timeline)
	}
	info.purpose = prim.GetAttribute("purpose").GetString(c.timeline.RestTime)
	visibility := prim.GetAttribute("visibility")
	isVisible := func(time float64) bool { return visibility.GetString(time) != "invisible" }
	info.isHidden, info.visibility = !isVisible(c.timeline.RestTime), newVisibilityTracks(c.timeline.ListKeyTimes(visibility), isVisible)
	if geom.IsSupportedType(prim.TypeName) {
		scope := info.scope
		if scope == state.scope {
			scope = stage.NewScope(state.scope, prim)
		}
		info.drawable = c.prepareDrawable(scope)
	}
	if state.isShared {
		c.sharedPrimInfos[key] = info
	}
	return info
}

// newVisibilityTracks returns one step track that samples isVisible at times, or nil if the visibility is constant.
func newVisibilityTracks(times []float64, isVisible func(time float64) bool) []timeline.Track {
	track := timeline.Track{Target: scene.Target{Field: scene.NodeVisible}, Interpolation: scene.InterpolationStep, Times: times, Values: make([]float32, len(times))}
	for i, time := range times {
		if isVisible(time) {
			track.Values[i] = 1
		}
	}
	if times == nil || track.IsConstant() {
		return nil
	}
	return []timeline.Track{track}
}

func (c *converter) addPrimNode(info *primInfo, state *inheritedState) int {
	node := scene.NewNode(info.name)
	node.Parent, node.Transform, node.Matrix, node.Hidden = state.parent, info.local.Transform, info.local.Matrix, info.isHidden
	if info.local.IgnoresParent {
		node.Parent, node.Hidden = scene.None, state.isHidden
	}
	index := c.addNode(node)
	c.timeline.AddTracks(index, info.local.Tracks...)
	c.timeline.AddTracks(index, info.visibility...)
	return index
}

func (c *converter) addNode(node scene.Node) int {
	if len(c.Nodes) == source.MaxNodeCount {
		c.recordError(fmt.Errorf("the node count exceeds the limit of %d", source.MaxNodeCount))
	}
	const nodesPerReservation = 64
	if len(c.Nodes)%nodesPerReservation == 0 {
		c.recordError(c.budget.ReserveOutput(nodesPerReservation*builder.NodeBytes, "nodes"))
	}
	if len(c.Nodes) == cap(c.Nodes) {
		c.Nodes = slices.Grow(c.Nodes, len(c.Nodes)) // doubling copies less than append, which grows large slices by 25%
	}
	return c.AddNode(node)
}

// addChildNode adds a node with the identity transform.
func (c *converter) addChildNode(name string, parent int) int {
	node := scene.NewNode(name)
	node.Parent = parent
	return c.addNode(node)
}

// computeWorldMatrices returns each node's world matrix in the rest pose. It requires every parent to precede its
// children in c.Nodes.
func (c *converter) computeWorldMatrices() []mgl64.Mat4 {
	matrices := make([]mgl64.Mat4, len(c.Nodes))
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if matrices[i] = (&xform.Local{Transform: node.Transform, Matrix: node.Matrix}).GetMatrix(); node.Parent != scene.None {
			matrices[i] = matrices[node.Parent].Mul4(matrices[i])
		}
	}
	return matrices
}
