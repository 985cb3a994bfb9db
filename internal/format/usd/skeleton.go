package usd

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/geom"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/format/usd/xform"
	"orbitviewer/internal/scene"
)

// skeleton is a decoded Skeleton prim. Each slice is indexed by joint.
type skeleton struct {
	prim                *stage.Prim
	jointPaths, names   []string
	jointIndices        map[string]int
	parents             []int // parent joint index, or scene.None; a parent precedes its children
	inverseBindMatrices []mgl64.Mat4
	restPose            []xform.Local
	poses               map[*stage.Prim][]xform.Local // results of getPose, keyed by SkelAnimation prim
}

// skeletonNodes identifies the joint nodes and the animation of one instance of a skeleton.
type skeletonNodes struct {
	firstJointNode int
	animation      *stage.Prim // nil if there is none
}

// skeletonBinding contains the UsdSkelBindingAPI properties of a mesh.
type skeletonBinding struct {
	skeleton    *skeleton
	joints      stage.Attribute // skel:joints, which replaces the skeleton's joint order if it has a value
	jointPaths  []string
	bindMatrix  mgl64.Mat4
	blendShapes []blendShape
}

type skinKey struct {
	firstJointNode int
	joints         stage.Identity
	bindMatrix     mgl64.Mat4
}

// decodeMatrices returns the matrices of attribute at time. It returns nil unless attribute has exactly count matrices,
// all within the range of float32.
func decodeMatrices(attribute stage.Attribute, time float64, count int) (matrices []mgl64.Mat4) {
	components := stage.GetArray[float64](attribute, time, 16)
	for i := 0; i < count && len(components) == 16*count; i++ {
		if matrices = append(matrices, xform.ToAffine([16]float64(components[16*i:]))); !fitsFloat32(&matrices[i]) {
			return nil
		}
	}
	return matrices
}

// fitsFloat32 reports whether the elements of m are within the range of float32.
func fitsFloat32(m *mgl64.Mat4) bool {
	return !slices.ContainsFunc(m[:], func(element float64) bool { return !(math.Abs(element) <= math.MaxFloat32) })
}

// invertMatrix returns the inverse of the affine matrix m, or the identity if the inverse exceeds the range of float32.
func invertMatrix(m mgl64.Mat4) mgl64.Mat4 {
	// The scale is factored out first, because Mat4.Inv returns zeros if the determinant is near 0, as it is for a
	// small uniform scale.
	scale := mgl64.ExtractMaxScale(m)
	inverseScale := mgl64.Scale3D(1/scale, 1/scale, 1/scale)
	if inverse := xform.ToAffine(m.Mul4(inverseScale).Inv()); fitsFloat32(new(inverseScale.Mul4(inverse))) {
		return inverseScale.Mul4(inverse)
	}
	return mgl64.Ident4()
}

func (c *converter) getSkeleton(prim *stage.Prim) *skeleton {
	if c.skeletons[prim] != nil {
		return c.skeletons[prim]
	}
	const jointBytes = 1024 // approximate memory use per joint
	time := c.timeline.RestTime
	s := &skeleton{prim: prim, jointPaths: prim.GetAttribute("joints").GetStrings(time), jointIndices: map[string]int{}, poses: map[*stage.Prim][]xform.Local{}}
	c.skeletons[prim] = s
	if c.recordError(c.budget.Reserve(int64(len(s.jointPaths))*jointBytes, "skeletons")); c.hasFailed {
		s.jointPaths = nil
	}
	bindMatrices := decodeMatrices(prim.GetAttribute("bindTransforms"), time, len(s.jointPaths))
	restMatrices := decodeMatrices(prim.GetAttribute("restTransforms"), time, len(s.jointPaths))
	if len(bindMatrices) != len(s.jointPaths) {
		c.stage.Warn(scene.Repair, prim.GetPath(), "bindTransforms does not have a finite matrix for each joint; the rest pose is used")
	}
	var worldMatrices []mgl64.Mat4 // world matrix of each joint in the bind pose
	for i, jointPath := range s.jointPaths {
		parent, parentMatrix := s.findParent(jointPath), mgl64.Ident4()
		if parent != scene.None {
			parentMatrix = worldMatrices[parent]
		}
		rest, world := mgl64.Ident4(), parentMatrix
		if restMatrices != nil {
			rest, world = restMatrices[i], parentMatrix.Mul4(restMatrices[i])
		}
		if bindMatrices != nil {
			if world = bindMatrices[i]; restMatrices == nil {
				rest = invertMatrix(parentMatrix).Mul4(world)
			}
		}
		local, isExact := xform.Local{}, false
		if local.Transform, isExact = xform.Decompose(&rest); !isExact {
			local.Matrix = &rest
		}
		s.jointIndices[jointPath], s.names, s.parents = i, append(s.names, copyName(path.Base(jointPath))), append(s.parents, parent)
		worldMatrices, s.inverseBindMatrices, s.restPose = append(worldMatrices, world), append(s.inverseBindMatrices, invertMatrix(world)), append(s.restPose, local)
	}
	return s
}

// findParent returns the index of the joint in s.jointIndices whose path is the nearest ancestor of jointPath, or
// scene.None.
func (s *skeleton) findParent(jointPath string) int {
	for range layer.MaxDepth {
		end := strings.LastIndexByte(jointPath, '/')
		if end < 0 {
			break
		}
		jointPath = jointPath[:end]
		if index, exists := s.jointIndices[jointPath]; exists {
			return index
		}
	}
	return scene.None
}

// getPose returns the local transform and the tracks of each joint of s. animation is a SkelAnimation prim, or nil for
// the rest pose. A static animation replaces the rest transforms. A time-varying animation preserves them and adds
// tracks.
func (c *converter) getPose(s *skeleton, animation *stage.Prim) []xform.Local {
	if animation == nil {
		return s.restPose
	} else if s.poses[animation] != nil {
		return s.poses[animation]
	}
	pose := slices.Clone(s.restPose)
	s.poses[animation] = pose
	jointPaths := animation.GetAttribute("joints").GetStrings(c.timeline.RestTime)
	arrays := xform.Arrays{Translations: animation.GetAttribute("translations"), Rotations: animation.GetAttribute("rotations"), Scales: animation.GetAttribute("scales")}
	times := c.timeline.ListKeyTimes(arrays.Translations, arrays.Rotations, arrays.Scales)
	sampleTimes := times
	if times == nil {
		sampleTimes = []float64{c.timeline.RestTime}
	}
	const trackOverheadValueCount = 128 // approximate size of a joint's track structs, in 32-bit values
	if !arrays.Translations.HasValue() || !c.timeline.ReserveValues(len(jointPaths)*(len(sampleTimes)*timeline.TransformValueCount+trackOverheadValueCount)) {
		return pose
	}
	tracks := make([]timeline.TransformTracks, len(jointPaths))
	for i := range tracks {
		tracks[i] = timeline.NewTransformTracks(sampleTimes)
	}
	var transforms []scene.Transform
	for _, time := range sampleTimes {
		isValid := false
		if transforms, isValid = arrays.Decode(c.budget, time, len(jointPaths), transforms); !isValid {
			c.stage.Warn(scene.InvalidData, animation.GetPath(), "translations, rotations or scales does not have an element for each joint")
			return pose
		}
		for i, transform := range transforms {
			tracks[i].AppendKeyframe(transform)
		}
	}
	for i, jointPath := range jointPaths {
		if index, exists := s.jointIndices[jointPath]; exists && times == nil {
			pose[index] = xform.Local{Transform: transforms[i]}
		} else if exists {
			pose[index].Matrix, pose[index].Tracks = nil, tracks[i].ListCompactTracks()
		}
	}
	return pose
}

func (c *converter) addSkeletonNodes(scope *stage.Scope, skeletonNode int) {
	s, nodes := c.getSkeleton(scope.Prim), skeletonNodes{len(c.Nodes), scope.FindTargetPrim("skel:animationSource")}
	c.skeletonNodes[scope.Prim] = nodes
	for i, local := range c.getPose(s, nodes.animation) {
		node := scene.NewNode(s.names[i])
		if node.Parent, node.Transform, node.Matrix = skeletonNode, local.Transform, local.Matrix; s.parents[i] != scene.None {
			node.Parent = nodes.firstJointNode + s.parents[i]
		}
		c.timeline.AddTracks(c.addNode(node), local.Tracks...)
	}
}

// prepareDeformation adds the influences and the blend shapes of a mesh to plan. It returns the mesh's skeleton
// binding, or nil if the mesh has no skeleton.
func (c *converter) prepareDeformation(plan *geom.Plan, scope *stage.Scope) *skeletonBinding {
	time := c.timeline.RestTime
	b := &skeletonBinding{bindMatrix: mgl64.Ident4(), blendShapes: c.prepareBlendShapes(plan)}
	skeletonPrim := scope.FindTargetPrim("skel:skeleton")
	if skeletonPrim == nil || skeletonPrim.TypeName != "Skeleton" {
		return nil
	}
	b.skeleton, b.joints = c.getSkeleton(skeletonPrim), scope.FindAttribute("skel:joints")
	if b.jointPaths = b.skeleton.jointPaths; b.joints.HasValue() {
		b.jointPaths = b.joints.GetStrings(time)
	}
	if tuple, width := scope.FindPrimvar("skel:geomBindTransform").Values.GetTuple(time); width == 16 && fitsFloat32(new(xform.ToAffine(tuple))) {
		b.bindMatrix = xform.ToAffine(tuple)
	}
	skin := geom.Skin{Indices: scope.FindPrimvar("skel:jointIndices"), Weights: scope.FindPrimvar("skel:jointWeights"), JointCount: len(b.jointPaths)}
	switch {
	case !skin.Indices.Values.HasValue() || !skin.Weights.Values.HasValue() || len(b.skeleton.jointPaths) == 0:
	case skin.JointCount > geom.MaxJointCount:
		c.stage.WarnUnsupported(scope.Prim.GetPath(), "the mesh is not skinned, because its joint count exceeds the limit of %d", geom.MaxJointCount)
	default:
		if plan.Skin = skin; scope.FindPrimvar("skel:skinningMethod").Values.GetString(time) == "dualQuaternion" {
			c.stage.WarnUnsupported(scope.Prim.GetPath(), "dual quaternion skinning is drawn as linear skinning")
		}
	}
	return b
}

// bindSkeletons binds each item of c.unboundDrawItems[firstIndex:] to the most recently added nodes of its skeleton,
// and removes those items from the list. A mesh within a USD instance is therefore bound to the joints of that same
// instance.
func (c *converter) bindSkeletons(firstIndex int) {
	for _, index := range c.unboundDrawItems[firstIndex:] {
		d := &c.drawItems[index]
		nodes, exists := c.skeletonNodes[d.binding.skeleton.prim]
		if d.animation = nodes.animation; !exists {
			c.stage.Warn(scene.Repair, d.prim.GetPath(), "the mesh is not deformed, because its skeleton is not part of the scene")
		} else if d.plan.Skin.JointCount > 0 && !c.hasFailed {
			c.Nodes[d.node].Skin = c.addSkin(d.binding, nodes.firstJointNode)
		}
	}
	c.unboundDrawItems = c.unboundDrawItems[:firstIndex]
}

func (c *converter) addSkin(b *skeletonBinding, firstJointNode int) int {
	key := skinKey{firstJointNode, b.joints.GetIdentity(), b.bindMatrix}
	if index, exists := c.skinIndices[key]; exists {
		return index
	}
	const jointIndexBytes = 8
	c.recordError(c.budget.ReserveOutput(int64(len(b.jointPaths))*(matrixBytes+jointIndexBytes), "skins"))
	skin := scene.Skin{Name: copyName(b.skeleton.prim.Name)}
	for _, jointPath := range b.jointPaths {
		node, inverseBindMatrix := c.Nodes[firstJointNode].Parent, mgl64.Ident4() // an unknown joint falls back to the skeleton's node
		if index, exists := b.skeleton.jointIndices[jointPath]; exists {
			node, inverseBindMatrix = firstJointNode+index, b.skeleton.inverseBindMatrices[index]
		}
		skin.Joints, skin.InverseBindMatrices = append(skin.Joints, node), append(skin.InverseBindMatrices, inverseBindMatrix.Mul4(b.bindMatrix))
	}
	c.skinIndices[key], c.Skins = len(c.Skins), append(c.Skins, skin)
	return c.skinIndices[key]
}
