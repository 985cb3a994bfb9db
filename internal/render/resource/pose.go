package resource

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// ObjectTexelCount is the number of texels per instance in the object table, the buffer texture that contains the
// instance transforms, joint matrices and morph weights. An instance has three matrix rows, then Instance.Deformation.
const ObjectTexelCount = 4

// PoseState is a pose on the GPU. Its tables are relative to Anchor instead of the camera, so camera movement causes an
// upload only if Anchor or the light space changes. Light space is the shading space, which has the environment's axes.
type PoseState struct {
	// Anchor is the world-space origin of the float32 matrices in the object table. UpdatePose moves it to the camera
	// target when the distance between the two exceeds maxAnchorDistanceRatio times the camera's orbit radius.
	Anchor      mgl64.Vec3
	WorldBounds scene.Box    // bounds of the visible geometry
	NodeOffsets []mgl32.Vec3 // indexed by node: the translation of a part (a source mesh of a merged batch) from its rest position; nil until a part is moved

	lastPoseKey              poseKey
	objectTable, partTable   gpu.Table
	objectTexels, partTexels []mgl32.Vec4
	skins                    []skinEntry
	morphedNodes             []tableEntry
	jointMatrices            []mgl64.Mat4 // scratch buffer for updateSkins
}

type poseKey struct {
	pose            *animation.Pose
	geometryVersion uint64
	anchor          mgl64.Vec3
	worldToLight    mgl64.Mat3
	offsetVersion   uint64
	poseVersion     uint64
}

// tableEntry locates the joints of a skin, or the morph weights of a node, in the object table.
type tableEntry struct{ index, firstTexel int }

// skinEntry lists the instances that a skin deforms, so that the skin's joint matrices are computed only once.
type skinEntry struct {
	tableEntry
	instances []skinnedInstance
}

type skinnedInstance struct {
	renderable  *Renderable
	index       int
	deformation *animation.Deformation
}

// UpdatePose updates the instances, tables, materials and bounds if the pose, the geometry, m.Anchor or worldToLight
// has changed.
func (m *Model) UpdatePose(pose *animation.Pose, cam *camera.Camera, worldToLight mgl64.Mat3) {
	// Within maxAnchorDistanceRatio orbit radii of the anchor, float32 positions are accurate to 1/30,000 of the orbit
	// radius.
	const maxAnchorDistanceRatio = 256
	if !(cam.Target.Sub(m.Anchor).Len() <= maxAnchorDistanceRatio*cam.GetDistance()) {
		m.Anchor = cam.Target
	}
	previous := m.lastPoseKey
	m.lastPoseKey = poseKey{pose, m.GeometryVersion, m.Anchor, worldToLight, pose.OffsetVersion, pose.Version}
	if m.lastPoseKey == previous {
		return
	}
	if m.GeometryVersion != previous.geometryVersion || pose != previous.pose {
		m.layOutTables(pose)
	}
	// Static instances need an update only if a field of the key other than poseVersion has changed.
	previous.poseVersion = pose.Version
	updatesStatic := m.lastPoseKey != previous
	m.updateSkins(pose)
	for _, entry := range m.morphedNodes {
		texels := m.objectTexels[entry.firstTexel:][:0]
		for target, weight := range pose.Weights[entry.index] {
			if weight != 0 {
				texels = append(texels, mgl32.Vec4{float32(target), weight})
			}
		}
	}
	m.WorldBounds = scene.NewEmptyBox()
	for _, r := range m.Renderables {
		if r.Parts != nil {
			m.updateParts(r, pose)
		} else {
			m.updateInstances(r, pose, updatesStatic || !r.isStatic)
		}
		m.WorldBounds = m.WorldBounds.Union(r.Bounds)
	}
	m.Context.Device.StreamTable(&m.objectTable, m.objectTexels)
	if updatesStatic {
		m.Context.Device.StreamTable(&m.partTable, m.partTexels)
	}
	m.updateMaterials(pose.Materials)
}

// layOutTables allocates the texels of each instance, skin and morphed node in the object table. It also allocates one
// texel per part in the part table, for the part's translation and material offset.
func (m *Model) layOutTables(pose *animation.Pose) {
	texelCount, skinIndices, morphTexels := 0, map[int]int{}, map[int]int{}
	m.skins, m.morphedNodes, m.partTexels = m.skins[:0], m.morphedNodes[:0], m.partTexels[:0]
	allocateEntry := func(index, count int) tableEntry {
		texelCount += count
		return tableEntry{index, texelCount - count}
	}
	for _, r := range m.Renderables {
		r.firstPart, r.FirstTexel, r.isStatic = len(m.partTexels), texelCount, true
		texelCount += ObjectTexelCount * len(r.InstanceSpheres)
		for _, part := range r.Parts {
			m.partTexels = append(m.partTexels, mgl32.Vec4{3: float32(part.Material * program.MaterialTexelCount)})
		}
		geometry := r.Primitive.GetGeometry()
		for i := 0; i < len(r.Instances) && r.Parts == nil; i++ {
			inst, node := &r.Instances[i], int(r.Instances[i].Node)
			skin := m.Source.Nodes[node].Skin
			if inst.IsSkinned = skin != scene.None && geometry.Joints != nil; inst.IsSkinned {
				if _, exists := skinIndices[skin]; !exists {
					skinIndices[skin], m.skins = len(m.skins), append(m.skins, skinEntry{tableEntry: allocateEntry(skin, 3*len(m.Source.Skins[skin].Joints))})
				}
				entry := &m.skins[skinIndices[skin]]
				inst.Deformation[0], entry.instances = float32(entry.firstTexel), append(entry.instances, skinnedInstance{r, i, pose.GetDeformation(geometry)})
			}
			if geometry.MorphTargets != nil {
				if _, exists := morphTexels[node]; !exists {
					entry := allocateEntry(node, len(pose.Weights[node]))
					morphTexels[node], m.morphedNodes = entry.firstTexel, append(m.morphedNodes, entry)
				}
				inst.Deformation[1] = float32(morphTexels[node])
			}
			r.isStatic = r.isStatic && !inst.IsSkinned && geometry.MorphTargets == nil && !pose.IsMovable(node)
		}
	}
	m.objectTexels = slices.Grow(m.objectTexels[:0], texelCount)[:texelCount]
}

func (m *Model) updateSkins(pose *animation.Pose) {
	const skinsPerTask = 32
	if len(m.skins) <= skinsPerTask {
		m.updateSkinRange(m.skins, pose, &m.jointMatrices) // serial, to avoid the allocations of package parallel
		return
	}
	parallel.ForEachWithScratch((len(m.skins)+skinsPerTask-1)/skinsPerTask, func(task int, jointMatrices *[]mgl64.Mat4) {
		m.updateSkinRange(m.skins[task*skinsPerTask:min((task+1)*skinsPerTask, len(m.skins))], pose, jointMatrices)
	})
}

func (m *Model) updateSkinRange(skins []skinEntry, pose *animation.Pose, jointMatrices *[]mgl64.Mat4) {
	for _, skin := range skins {
		matrices := pose.ComputeJointMatrices(skin.index, *jointMatrices)
		*jointMatrices = matrices
		for joint := range matrices {
			view.StoreMatrixRows((*[3]mgl32.Vec4)(m.objectTexels[skin.firstTexel+3*joint:]), &matrices[joint], &m.Anchor, &m.lastPoseKey.worldToLight)
		}
		for _, skinned := range skin.instances {
			inst := &skinned.renderable.Instances[skinned.index]
			inst.setTransform(*skinned.deformation.SelectDominantMatrix(matrices))
			inst.setBounds(skinned.deformation.EstimateSkinnedBounds(pose.Weights[inst.Node], matrices))
			m.storeInstance(skinned.renderable, skinned.index, pose)
		}
	}
}

func (m *Model) updateInstances(r *Renderable, pose *animation.Pose, updatesTransforms bool) {
	r.Bounds = scene.NewEmptyBox()
	for i := range r.Instances {
		inst := &r.Instances[i]
		if updatesTransforms && !inst.IsSkinned {
			m.updateInstance(r, i, pose)
		}
		isVisible := pose.Visible[inst.Node] && inst.Radius < math.MaxFloat32
		if isVisible {
			r.Bounds = r.Bounds.Union(inst.Bounds)
		}
		if r.InstanceSpheres != nil {
			r.InstanceSpheres[i].IsVisible = isVisible
		}
	}
}

func (m *Model) updateInstance(r *Renderable, index int, pose *animation.Pose) {
	inst, geometry := &r.Instances[index], r.Primitive.GetGeometry()
	if inst.setTransform(inst.GetWorldMatrix(pose)); geometry.MorphTargets != nil {
		inst.setBounds(pose.GetWorldBounds(int(inst.Node), r.Primitive))
	} else {
		inst.setBounds(geometry.Bounds.Transform(&inst.World))
	}
	m.storeInstance(r, index, pose)
}

// storeInstance updates the instance's count of active morph targets. If r has several instances, it also updates the
// instance's entries in r.InstanceSpheres and in the object table.
func (m *Model) storeInstance(r *Renderable, index int, pose *animation.Pose) {
	inst := &r.Instances[index]
	inst.Deformation[2] = 0
	for _, weight := range pose.Weights[inst.Node] {
		if weight != 0 {
			inst.Deformation[2]++
		}
	}
	if r.InstanceSpheres != nil {
		r.InstanceSpheres[index] = InstanceSphere{
			Center: scene.ToFloat32(inst.Center.Sub(m.Anchor)), Radius: float32(inst.Radius), InverseScale: float32(1 / inst.Scale),
			Node: inst.Node, IsMirrored: inst.IsMirrored, IsSkinned: inst.IsSkinned,
		}
		texels := m.objectTexels[r.FirstTexel+ObjectTexelCount*index:]
		view.StoreMatrixRows((*[3]mgl32.Vec4)(texels), &inst.World, &m.Anchor, &m.lastPoseKey.worldToLight)
		texels[3] = inst.Deformation.Vec4(0)
	}
}

// updateParts updates the offsets and bounds of a merged batch's parts. No animation clip targets their nodes, but the
// user can translate or hide them.
func (m *Model) updateParts(r *Renderable, pose *animation.Pose) {
	inst, mesh := &r.Instances[0], r.Mesh
	localBounds := scene.NewEmptyBox()
	r.MaxPartOffset = 0
	for i := range r.Parts {
		part, sphere := &r.Parts[i], &r.partClusters[i].Sphere
		offset := scene.ToFloat32(pose.WorldMatrices[part.Node].Col(3).Vec3().Sub(part.RestTranslation))
		if offset != (mgl32.Vec3{}) {
			if r.MaxPartOffset = max(r.MaxPartOffset, offset.Len()); m.NodeOffsets == nil {
				m.NodeOffsets = make([]mgl32.Vec3, len(pose.WorldMatrices))
			}
		}
		if m.NodeOffsets != nil {
			m.NodeOffsets[part.Node] = offset
			copy(m.partTexels[r.firstPart+i][:3], offset[:])
		}
		if pose.Visible[part.Node] {
			center, radius := scene.ToFloat64(sphere.Center.Add(offset)), float64(sphere.Radius)
			extent := mgl64.Vec3{radius, radius, radius}
			localBounds = localBounds.Union(scene.Box{Min: center.Sub(extent), Max: center.Add(extent)})
		}
	}
	for axis := 0; axis < 3 && r.MaxPartOffset == 0 && !localBounds.IsEmpty(); axis++ {
		localBounds.Min[axis] = max(localBounds.Min[axis], mesh.Geometry.Bounds.Min[axis])
		localBounds.Max[axis] = min(localBounds.Max[axis], mesh.Geometry.Bounds.Max[axis])
	}
	inst.setBounds(localBounds.Transform(&inst.World))
	r.Bounds = inst.Bounds
}

// BindTables binds the object table and the part table. BindMaterial binds the material table.
func (m *Model) BindTables() {
	m.Context.Device.BindTable(program.ObjectTableUnit, &m.objectTable)
	m.Context.Device.BindTable(program.PartTableUnit, &m.partTable)
}
