package softcull

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/gpu"
)

// PointCuller culls occluded points. It reuses its buffers across frames.
type PointCuller struct {
	toPixels      mgl32.Mat4 // maps an object-space point to the bottom-left pixel of the square that it covers
	width, height int
	pointSize     int

	depthKeys       []uint64 // per pixel: the largest projectedPoint.key, or 0 if there is no occluder
	visibleBits     []uint64 // one bit per index offset (a point's position in draw order); set if the point is potentially visible
	mutex           sync.Mutex
	ambiguousPoints []projectedPoint // points within snapTolerance of a pixel boundary; guarded by mutex
}

// projectedPoint is a point in fixed-point window coordinates. key stores the bitwise complement of the depth in its
// high 32 bits and the index offset in its low 32 bits. A nearer point therefore has a larger key. At equal depth, the
// point that is drawn later has the larger key.
type projectedPoint struct {
	x, y int32
	key  uint64
}

// CullOccludedPoints appends the vertex indices of the potentially visible points to indices, in draw order. A point is
// potentially visible if it can be the nearest point at any pixel. The points must be opaque.
func (c *PointCuller) CullOccludedPoints(indices []uint32, raster *Raster, m *Mesh) []uint32 {
	c.resetBuffers(raster, m)
	parallel.ForEach(len(m.Ranges), func(rangeIndex int) { c.rasterizeRange(m, m.Ranges[rangeIndex]) })
	c.dilateDepthKeys()
	markVisible := func(key uint64) { c.visibleBits[uint32(key)/64] |= 1 << (key % 64) }
	for _, key := range c.depthKeys {
		if key != 0 {
			markVisible(key)
		}
	}
	for _, p := range c.ambiguousPoints {
		if c.isPotentiallyVisible(p) {
			markVisible(p.key)
		}
	}
	for wordIndex, word := range c.visibleBits {
		for ; word != 0; word &= word - 1 {
			indices = append(indices, m.getVertexIndex(int32(64*wordIndex+bits.TrailingZeros64(word))))
		}
	}
	return indices
}

func (c *PointCuller) resetBuffers(raster *Raster, m *Mesh) {
	area, halfSize := raster.Area.Inset(-raster.PointSize-2), float32(raster.PointSize-1)/2
	c.toPixels = mgl32.Translate3D(-float32(area.Min.X)-halfSize, -float32(area.Min.Y)-halfSize, 0).Mul4(raster.ToPixels)
	c.width, c.height, c.pointSize, c.ambiguousPoints = area.Dx(), area.Dy(), raster.PointSize, c.ambiguousPoints[:0]
	if pixelCount := c.width * c.height; cap(c.depthKeys) < pixelCount {
		c.depthKeys = memory.Allocate[uint64](pixelCount)
	} else {
		c.depthKeys = c.depthKeys[:pixelCount]
		clear(c.depthKeys)
	}
	wordCount := max(len(m.Positions), len(m.Indices))/64 + 1
	c.visibleBits = slices.Grow(c.visibleBits[:0], wordCount)[:wordCount]
	clear(c.visibleBits)
}

// rasterizeRange depth-tests each point of indexRange at the bottom-left pixel of its square, and stores the nearest
// key in c.depthKeys.
func (c *PointCuller) rasterizeRange(m *Mesh, indexRange gpu.Range) {
	// Points are projected in batches, in a separate loop from the depth test. The depth-test loop is then short enough
	// for the CPU to overlap the cache misses of consecutive iterations.
	var occluders, ambiguous [256]projectedPoint
	t, right, top := c.toPixels, float32(c.width-c.pointSize-1), float32(c.height-c.pointSize-1)
	for indexOffset, end := indexRange.First, indexRange.First+indexRange.Count; indexOffset < end; {
		occluderCount, ambiguousCount := 0, 0
		for batchEnd := min(indexOffset+int32(len(occluders)), end); indexOffset < batchEnd; indexOffset++ {
			p := &m.Positions[m.getVertexIndex(indexOffset)]
			inverseW := 1 / (t[3]*p[0] + t[7]*p[1] + t[11]*p[2] + t[15])
			x, y := (t[0]*p[0]+t[4]*p[1]+t[8]*p[2]+t[12])*inverseW, (t[1]*p[0]+t[5]*p[1]+t[9]*p[2]+t[13])*inverseW
			depth := (t[2]*p[0] + t[6]*p[1] + t[10]*p[2] + t[14]) * inverseW
			if !(inverseW > 0 && depth >= 0 && depth <= 1 && x >= 1 && y >= 1 && x < right && y < top) {
				continue
			}
			point := projectedPoint{int32(x * fixedOne), int32(y * fixedOne), uint64(^math.Float32bits(depth))<<32 | uint64(indexOffset)}
			// If a point is within snapTolerance of a pixel boundary, the driver may rasterise it on either side, so it
			// cannot be used as an occluder.
			if (point.x+snapTolerance)&(fixedOne-1) < 2*snapTolerance || (point.y+snapTolerance)&(fixedOne-1) < 2*snapTolerance {
				ambiguous[ambiguousCount], ambiguousCount = point, ambiguousCount+1
			} else {
				occluders[occluderCount], occluderCount = point, occluderCount+1
			}
		}
		nearerCount := 0
		for _, point := range occluders[:occluderCount] {
			if occluders[nearerCount] = point; point.key > atomic.LoadUint64(c.getDepthKey(point)) {
				nearerCount++
			}
		}
		for _, point := range occluders[:nearerCount] {
			for depthKey := c.getDepthKey(point); ; {
				if old := atomic.LoadUint64(depthKey); point.key <= old || atomic.CompareAndSwapUint64(depthKey, old, point.key) {
					break
				}
			}
		}
		c.mutex.Lock()
		c.ambiguousPoints = append(c.ambiguousPoints, ambiguous[:ambiguousCount]...)
		c.mutex.Unlock()
	}
}

func (c *PointCuller) getDepthKey(p projectedPoint) *uint64 {
	return &c.depthKeys[int(p.y>>fractionBits)*c.width+int(p.x>>fractionBits)]
}

// dilateDepthKeys extends each point from its bottom-left pixel to its pointSize × pointSize square.
func (c *PointCuller) dilateDepthKeys() {
	for coveredSize := 1; coveredSize < c.pointSize; coveredSize += min(coveredSize, c.pointSize-coveredSize) {
		step := min(coveredSize, c.pointSize-coveredSize)
		for _, offset := range [2]int{step, step * c.width} {
			for i := len(c.depthKeys) - 1; i >= offset; i-- {
				c.depthKeys[i] = max(c.depthKeys[i], c.depthKeys[i-offset])
			}
		}
	}
}

func (c *PointCuller) isPotentiallyVisible(p projectedPoint) bool {
	for y := int(p.y-snapTolerance) >> fractionBits; y < int(p.y+snapTolerance)>>fractionBits+c.pointSize; y++ {
		for x := int(p.x-snapTolerance) >> fractionBits; x < int(p.x+snapTolerance)>>fractionBits+c.pointSize; x++ {
			if p.key > c.depthKeys[y*c.width+x] {
				return true
			}
		}
	}
	return false
}
