package drawlist

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/scene"
)

// usesInstancedDraws reports whether the instances of d are drawn with instanced draw calls. For a mesh that is
// deformable or has few clusters (index ranges that are culled as a unit), instancing is faster than culling the
// clusters of each instance.
func usesInstancedDraws(d *Draw) bool {
	const (
		maxCulledClusterCount = 32
		// Up to this count, transparent instances are drawn individually, so that they are depth-sorted with the other
		// draws.
		maxSortedInstanceCount = 256
	)
	root, instanceCount := &d.mesh.LODRoot, len(d.renderable.Instances)
	isDeformable := d.mesh.Features.JointSetCount > 0 || d.mesh.Features.MorphAttributes != 0
	return instanceCount > 1 && root.Children == nil && (isDeformable || len(root.Levels[0].Clusters) <= maxCulledClusterCount) &&
		(d.Queue < TransmissiveQueue || instanceCount > maxSortedInstanceCount)
}

// An instance group's index is LOD level × groupsPerLevel + flags. The flags are mirroredGroup and skinnedGroup.
const (
	mirroredGroup = 1 << iota
	skinnedGroup
	groupsPerLevel
)

// addInstancedDraws adds one draw for each group of visible instances that need the same state.
func (l *List) addInstancedDraws(d Draw) {
	r, root := d.renderable, &d.mesh.LODRoot
	local := newLocalView(l.View, mgl64.Translate3D(l.Model.Anchor.Elem()), 1)
	d.features.IsInstanced, d.pointSize = true, l.computePointSize(&root.Levels[0], 1)
	getDepth := func(index int32) float32 { return evaluatePlane(&local.depthPlane, &r.InstanceSpheres[index].Center) }
	for groupIndex, group := range l.groupInstances(&d, &local) {
		if len(group) == 0 {
			continue
		}
		if d.Queue >= TransmissiveQueue {
			slices.SortFunc(group, func(a, b int32) int { return cmp.Compare(getDepth(b), getDepth(a)) })
		}
		l.beginDraw(&d)
		l.addLevel(&d, &root.Levels[groupIndex/groupsPerLevel])
		d.isMirrored, d.features.IsSkinned = groupIndex&mirroredGroup != 0, groupIndex&skinnedGroup != 0
		d.instance, d.depth = &r.Instances[group[0]], getDepth(group[0])
		d.firstInstance, d.instanceCount, d.IndexCount = len(l.instanceTexels), len(group), d.IndexCount*len(group)
		for _, index := range group {
			l.instanceTexels = append(l.instanceTexels, float32(r.FirstTexel+resource.ObjectTexelCount*int(index)))
		}
		l.endDraw(&d)
	}
}

// groupInstances returns the indices of the visible instances of each group. The result is valid until the next call.
func (l *List) groupInstances(d *Draw, local *localView) [][]int32 {
	root, spheres := &d.mesh.LODRoot, d.renderable.InstanceSpheres
	for len(l.culling.instanceGroups) < groupsPerLevel*len(root.Levels) {
		l.culling.instanceGroups = append(l.culling.instanceGroups, nil)
	}
	groups := l.culling.instanceGroups
	for i := range groups {
		groups[i] = groups[i][:0]
	}
	for i := range spheres {
		sphere := &spheres[i]
		if !sphere.IsVisible || !local.intersectsFrustum(&sphere.Center, sphere.Radius) || l.NodeFilter != nil && !l.NodeFilter[sphere.Node] ||
			l.MaxEnclosureRadius > 0 && l.isEnclosure(scene.ToFloat64(sphere.Center.Sub(local.eye.Vec3())), float64(sphere.Radius)) {
			continue
		}
		pixelSize, group := local.getPixelSize(evaluatePlane(&local.depthPlane, &sphere.Center)-sphere.Radius), 0
		if l.countPart(sphere.Radius, pixelSize); l.MaxErrorPixels > 0 {
			group = groupsPerLevel * l.selectLODLevel(root, pixelSize*sphere.InverseScale)
		}
		if sphere.IsMirrored {
			group |= mirroredGroup
		}
		if sphere.IsSkinned {
			group |= skinnedGroup
		}
		groups[group] = append(groups[group], int32(i))
	}
	return groups
}
