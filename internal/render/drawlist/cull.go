package drawlist

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// A cluster is an index range of a mesh that is culled as a unit. Opaque clusters are sorted front to back into depth
// buckets. More buckets reduce overdraw but fragment the index ranges, so only a mesh with at most
// maxFineSortedClusterCount clusters uses fineBucketCount.
const (
	coarseBucketCount         = 8
	fineBucketCount           = 64
	maxFineSortedClusterCount = 256
)

type cullingScratch struct {
	isNodeVisible   []bool // by node index
	visibleClusters []visibleCluster
	depthBuckets    [fineBucketCount][]*batch.Cluster
	instanceGroups  [][]int32 // instance indices, grouped by LOD level, mirroring and skinning
}

type visibleCluster struct {
	*batch.Cluster
	depth float32
}

// localView is the camera transformed to an object's local space, so that bounding spheres are tested without being
// transformed.
type localView struct {
	frustumPlanes [4]mgl32.Vec4
	depthPlane    mgl32.Vec4 // evaluates to a point's view depth in world units
	eye           mgl32.Vec4 // homogeneous
	scale         float32
	// The world size of an output pixel is max(pixelSizeSlope × depth, minPixelSize).
	pixelSizeSlope, minPixelSize float32
}

func newLocalView(v *view.View, localToWorld mgl64.Mat4, scale float64) localView {
	localToWorld[12], localToWorld[13], localToWorld[14] = localToWorld[12]-v.Eye[0], localToWorld[13]-v.Eye[1], localToWorld[14]-v.Eye[2]
	planeToLocal := localToWorld.Transpose()
	local := localView{
		depthPlane: view.ToFloat32Vec4(planeToLocal.Mul4x1(v.Forward.Vec4(0))), scale: float32(scale),
		eye: view.ToFloat32Vec4(localToWorld.Inv().Mul4x1(v.GetHomogeneousEye())), minPixelSize: float32(v.GetPixelSize(0)),
	}
	for i, worldPlane := range v.FrustumPlanes {
		plane := planeToLocal.Mul4x1(worldPlane)
		local.frustumPlanes[i] = view.ToFloat32Vec4(plane.Mul(1 / max(plane.Vec3().Len(), math.SmallestNonzeroFloat32)))
	}
	if !v.IsOrthographic {
		local.pixelSizeSlope = float32(v.PixelSize)
	}
	return local
}

func evaluatePlane(plane *mgl32.Vec4, point *mgl32.Vec3) float32 {
	return plane[0]*point[0] + plane[1]*point[1] + plane[2]*point[2] + plane[3]
}

func (v *localView) intersectsFrustum(center *mgl32.Vec3, radius float32) bool {
	for i := range v.frustumPlanes {
		if evaluatePlane(&v.frustumPlanes[i], center) < -radius {
			return false
		}
	}
	return true
}

func (v *localView) getPixelSize(depth float32) float32 {
	if size := v.pixelSizeSlope * depth; size > v.minPixelSize {
		return size
	}
	return v.minPixelSize
}

func (l *List) addRenderable(r *resource.Renderable) {
	d := l.newDrawTemplate(r)
	if usesInstancedDraws(&d) {
		l.addInstancedDraws(d)
		return
	}
	for i := range r.Instances {
		inst := &r.Instances[i]
		depth, isVisible := l.View.TestSphere(&inst.Center, inst.Radius)
		if !isVisible || inst.Node != scene.None && (!l.culling.isNodeVisible[inst.Node] || l.isEnclosure(inst.Center.Sub(l.View.Eye), inst.Radius)) {
			continue
		}
		d, firstDraw := d, len(l.draws)
		d.instance, d.isMirrored, d.features.IsSkinned = inst, inst.IsMirrored, inst.IsSkinned
		if d.isDeformed() {
			d.depth = float32(depth)
			l.addUnculledNode(&d, &d.mesh.LODRoot, float32(l.View.GetPixelSize(depth-inst.Radius)/inst.Scale))
			continue
		}
		local := newLocalView(l.View, inst.World, inst.Scale)
		l.addLODNode(&d, &d.mesh.LODRoot, &local)
		if l.SortsTriangles && d.Queue == BlendedQueue && d.mesh.Features.Topology == scene.Triangles && d.isRigid() {
			l.sortTriangles(firstDraw, &local)
		}
	}
}

func (d *Draw) isDeformed() bool { return d.features.IsSkinned || d.mesh.Features.MorphAttributes != 0 }

// isRigid reports whether a single matrix transforms all vertices of d.
func (d *Draw) isRigid() bool {
	return d.instanceCount == 0 && !d.isDeformed() && d.renderable.MaxPartOffset == 0
}

// selectLODLevel returns the index of the coarsest level of node whose error is within MaxErrorPixels. If no level
// qualifies, it returns 0 for a leaf node and -1 for an inner node; after -1 the caller must visit the children.
// pixelSize is in object-space units.
func (l *List) selectLODLevel(node *batch.LODNode, pixelSize float32) int {
	maxError, level := float32(l.MaxErrorPixels)*pixelSize, len(node.Levels)-1
	for level >= 0 && !(node.Levels[level].Error < maxError) {
		level--
	}
	if node.Children == nil {
		return max(level, 0)
	}
	return level
}

// computePointSize returns the point size of level in rendered pixels. The points of a decimated level are enlarged to
// cover the gaps between them.
func (l *List) computePointSize(level *batch.LODLevel, pixelSize float32) float32 {
	const maxEnlargedSize = 16 // output pixels
	return float32(max(math.Round(max(l.PointSize, min(2*float64(level.Error/pixelSize), maxEnlargedSize))*l.View.ResolutionScale), 1))
}

// addUnculledNode adds the draws of a LOD tree node without culling. It is used for deformed meshes, because
// deformation invalidates the cluster bounds.
func (l *List) addUnculledNode(d *Draw, node *batch.LODNode, pixelSize float32) {
	levelIndex := l.selectLODLevel(node, pixelSize)
	if levelIndex < 0 {
		for i := range node.Children {
			l.addUnculledNode(d, &node.Children[i], pixelSize)
		}
		return
	}
	d.pointSize = l.computePointSize(&node.Levels[levelIndex], pixelSize)
	l.beginDraw(d)
	l.addLevel(d, &node.Levels[levelIndex])
	l.endDraw(d)
}

func (l *List) addLODNode(d *Draw, node *batch.LODNode, local *localView) {
	localRadius := node.Radius + d.renderable.MaxPartOffset
	if !local.intersectsFrustum(&node.Center, localRadius) {
		return
	}
	depth, radius := evaluatePlane(&local.depthPlane, &node.Center), localRadius*local.scale
	pixelSize := local.getPixelSize(depth-radius) / local.scale
	levelIndex := l.selectLODLevel(node, pixelSize)
	if levelIndex < 0 {
		for i := range node.Children {
			l.addLODNode(d, &node.Children[i], local)
		}
		return
	}
	level := &node.Levels[levelIndex]
	d.depth, d.pointSize = depth, l.computePointSize(level, pixelSize)
	l.beginDraw(d)
	switch clusters := l.cullClusters(d, level.Clusters, local); {
	case d.Queue >= TransmissiveQueue:
		slices.SortFunc(clusters, func(a, b visibleCluster) int { return cmp.Compare(b.depth, a.depth) })
		fallthrough
	case d.renderable.Parts != nil: // a batch of merged meshes is not sorted front to back, so that its index ranges remain contiguous
		for _, cluster := range clusters {
			l.addRange(d, cluster.FirstIndex, cluster.IndexCount)
		}
	case node == &d.mesh.LODRoot && len(level.Clusters) > coarseBucketCount && len(level.Clusters) <= maxFineSortedClusterCount:
		l.addClustersFrontToBack(d, clusters, radius, fineBucketCount)
	default:
		l.addClustersFrontToBack(d, clusters, radius, coarseBucketCount)
	}
	l.endDraw(d)
}

// cullClusters returns the clusters that may be visible. The result is valid until the next call.
func (l *List) cullClusters(d *Draw, clusters []batch.Cluster, local *localView) []visibleCluster {
	visible := l.culling.visibleClusters[:0]
	for i := range clusters {
		cluster := &clusters[i]
		center := cluster.Center
		if d.renderable.MaxPartOffset > 0 {
			center = center.Add(l.Model.NodeOffsets[cluster.Node])
		}
		if !d.features.IsTwoSided && cluster.IsBackFacing(local.eye) || !local.intersectsFrustum(&center, cluster.Radius) {
			continue
		}
		depth := evaluatePlane(&local.depthPlane, &center)
		if cluster.Node != scene.None {
			if !l.culling.isNodeVisible[cluster.Node] || l.MaxEnclosureRadius > 0 && l.isEnclosure(scene.ToFloat64(center.Sub(local.eye.Vec3())), float64(cluster.Radius)) {
				continue
			}
			l.countPart(cluster.Radius, local.getPixelSize(depth))
		}
		visible = append(visible, visibleCluster{cluster, depth})
	}
	l.culling.visibleClusters = visible
	return visible
}

// addClustersFrontToBack adds clusters in bucket-sorted depth order. Their depths must be within radius of d.depth.
func (l *List) addClustersFrontToBack(d *Draw, clusters []visibleCluster, radius float32, bucketCount int) {
	buckets := l.culling.depthBuckets[:bucketCount]
	for _, cluster := range clusters {
		bucket := min(max(int((cluster.depth-d.depth+radius)/radius*float32(bucketCount)/2), 0), bucketCount-1)
		buckets[bucket] = append(buckets[bucket], cluster.Cluster)
	}
	for i, bucket := range buckets {
		for _, cluster := range bucket {
			l.addRange(d, cluster.FirstIndex, cluster.IndexCount)
		}
		buckets[i] = bucket[:0]
	}
}

func (l *List) beginDraw(d *Draw) { d.firstRange, d.rangeCount, d.IndexCount = len(l.ranges), 0, 0 }

func (l *List) endDraw(d *Draw) {
	if d.IndexCount > 0 {
		l.draws = append(l.draws, *d)
	}
}

func (l *List) addLevel(d *Draw, level *batch.LODLevel) {
	for i := range level.Clusters {
		l.addRange(d, level.Clusters[i].FirstIndex, level.Clusters[i].IndexCount)
	}
}

func (l *List) addRange(d *Draw, first, count int32) {
	d.IndexCount += int(count)
	if d.rangeCount > 0 {
		if last := &l.ranges[len(l.ranges)-1]; last.First+last.Count == first {
			last.Count += count
			return
		}
	}
	l.ranges, d.rangeCount = append(l.ranges, gpu.Range{First: first, Count: count}), d.rangeCount+1
}
