package batch

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// SpatialKey is the position and index of a triangle, point or instance, for spatial partitioning.
type SpatialKey struct {
	Position mgl32.Vec3
	Index    uint32
}

// ComputeKeyBounds returns the bounding box of the positions of every stride-th key. keys must not be empty.
func ComputeKeyBounds(keys []SpatialKey, stride int) scene.Box {
	low, high := keys[0].Position, keys[0].Position
	for i := 0; i < len(keys); i += stride {
		for axis, v := range &keys[i].Position {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	return scene.Box{Min: scene.ToFloat64(low), Max: scene.ToFloat64(high)}
}

// BisectKeys partitions two or more keys in place, at the mean coordinate along the longest axis of their bounding box. The
// split index is clamped so that each of the two results has at least 1/16 of the keys. If it is clamped, the results may
// overlap in space.
func BisectKeys(keys []SpatialKey) (low, high []SpatialKey) {
	stride := len(keys)/256 + 1 // the axis and the mean are estimated from at most 256 keys
	size, axis := ComputeKeyBounds(keys, stride).GetSize(), 0
	for otherAxis := range size {
		if size[otherAxis] > size[axis] {
			axis = otherAxis
		}
	}
	var sum, sampleCount float64
	for i := 0; i < len(keys); i += stride {
		sum, sampleCount = sum+float64(keys[i].Position[axis]), sampleCount+1
	}
	mean, splitIndex := float32(sum/sampleCount), 0
	for i, key := range keys {
		// Branchless Lomuto partition: the swap is unconditional, because a branch on the comparison would often be mispredicted.
		keys[i], keys[splitIndex] = keys[splitIndex], key
		if key.Position[axis] < mean {
			splitIndex++
		}
	}
	minKeyCount := len(keys)/16 + 1
	splitIndex = min(max(splitIndex, minKeyCount), len(keys)-minKeyCount)
	return keys[:splitIndex], keys[splitIndex:]
}
