package drawlist

import (
	"math"
	"slices"

	"orbitviewer/internal/scene"
)

const triangleBucketCount = 1 << 16

type sortingScratch struct {
	buckets      []uint16 // depth bucket of each triangle; 0 is the farthest
	bucketStarts []int32
}

// sortTriangles merges l.draws[firstDraw:] into one draw whose triangles are ordered back to front. All those draws
// must belong to one instance. It uses a counting sort on the depth of the centroids.
func (l *List) sortTriangles(firstDraw int, local *localView) {
	if firstDraw == len(l.draws) {
		return
	}
	d, s := l.draws[firstDraw], &l.sorting
	root, positions, indices, ranges := &d.mesh.LODRoot, d.mesh.Geometry.Positions, d.mesh.Indices, l.ranges[d.firstRange:]
	radius := max(root.Radius*local.scale, math.SmallestNonzeroFloat32)
	farDepth := evaluatePlane(&local.depthPlane, &root.Center) + radius
	s.buckets, s.bucketStarts = s.buckets[:0], append(s.bucketStarts[:0], make([]int32, triangleBucketCount+1)...)
	for _, r := range ranges {
		for offset := int(r.First); offset < int(r.First+r.Count); offset += 3 {
			var depthSum float32
			for corner := range 3 {
				depthSum += evaluatePlane(&local.depthPlane, &positions[scene.GetVertexIndex(indices, offset+corner)])
			}
			bucket := min(max(int((farDepth-depthSum/3)/radius*(triangleBucketCount/2)), 0), triangleBucketCount-1)
			s.buckets = append(s.buckets, uint16(bucket))
			s.bucketStarts[bucket+1] += 3
		}
	}
	for bucket := range triangleBucketCount {
		s.bucketStarts[bucket+1] += s.bucketStarts[bucket]
	}
	first, indexCount, triangle := len(l.indices), 3*len(s.buckets), 0
	l.indices = slices.Grow(l.indices, indexCount)[:first+indexCount]
	for _, r := range ranges {
		for offset := int(r.First); offset < int(r.First+r.Count); offset, triangle = offset+3, triangle+1 {
			start := &s.bucketStarts[s.buckets[triangle]]
			for corner := range 3 {
				l.indices[first+int(*start)+corner] = scene.GetVertexIndex(indices, offset+corner)
			}
			*start += 3
		}
	}
	l.draws, l.ranges, d.usesListIndices = l.draws[:firstDraw], l.ranges[:d.firstRange], true
	l.beginDraw(&d)
	l.addRange(&d, int32(first), int32(indexCount))
	l.endDraw(&d)
}
