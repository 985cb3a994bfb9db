package bcn

import (
	"math"
	"math/bits"
	"slices"

	"orbitviewer/internal/codec/tiles"
)

// ramp is a line segment between two RGBA8 endpoints. For each colour of a block, it stores the index of an
// interpolated point on the segment.
type ramp struct {
	first, second uint32
	indices       uint64 // packed from the low bits; index 0 selects first, and the maximum index selects second
}

// vector packs signed red, green and blue in 21-bit lanes. Negative lanes borrow from the next lane, and the borrows
// cancel in sums and products.
type vector int64

// reversedVector is a vector with its lanes in the opposite order. In the integer product of a vector and a
// reversedVector, the third lane contains their dot product.
type reversedVector int64

const laneBitCount = 21

func toVector(color uint32) vector {
	return vector(color&0xff) | vector(color&0xff00)<<(laneBitCount-8) | vector(color&0xff0000)<<(2*laneBitCount-16)
}

func toReversedVector(color uint32) reversedVector {
	return reversedVector(color>>16&0xff) | reversedVector(color&0xff00)<<(laneBitCount-8) | reversedVector(color&0xff)<<(2*laneBitCount)
}

// computeDot returns the dot product of v and w. The result is exact if the magnitude of every partial sum is below
// 2²⁰. The left shift discards bit 63, which belongs to a fourth lane.
func (v vector) computeDot(w reversedVector) int {
	return int((int64(v)*int64(w) + 1<<(2*laneBitCount-1)) << 1 >> (2*laneBitCount + 1))
}

// getLane returns the value of one channel. All lanes must be non-negative.
func (v vector) getLane(channel int) int {
	return int(v>>(channel*laneBitCount&63)) & (1<<laneBitCount - 1)
}

func computeSquaredDistance(a, b uint32) int {
	return (toVector(a) - toVector(b)).computeDot(toReversedVector(a) - toReversedVector(b))
}

func roundToByte(value float32) uint32 { return uint32(min(max(int32(value+0.5), 0), 255)) }

// fitLine fits a line segment with maxIndex+1 equally spaced points to 1 to 16 colours, and returns its RGB endpoints.
// It assigns an index to each colour by projection onto an estimate of the principal axis. It then computes the
// endpoints by linear regression of colour on index.
func fitLine(colors []uint32, maxIndex int) (first, second uint32) {
	var storage [16]vector
	points := storage[:len(colors)]
	var sum vector
	var farthestKey int // maximum of (squared distance from colors[0])<<4 | colour index
	for i, color := range colors {
		points[i] = toVector(color)
		sum, farthestKey = sum+points[i], max(farthestKey, computeSquaredDistance(color, colors[0])<<4|i)
	}
	if farthestKey>>4 == 0 {
		return colors[0] &^ tiles.AlphaMask, colors[0] &^ tiles.AlphaMask
	}
	axis := estimateAxis(points, sum, toReversedVector(colors[farthestKey&15])-toReversedVector(colors[0]), farthestKey>>4)
	low, high := math.MaxInt, math.MinInt
	for _, point := range points {
		low, high = min(low, point.computeDot(axis)), max(high, point.computeDot(axis))
	}
	var productSum vector
	var indexSum, squareSum int
	scale := int(float32(maxIndex<<32) / float32(high-low))
	for _, point := range points {
		index := ((point.computeDot(axis)-low)*scale + 1<<31) >> 32
		productSum, indexSum, squareSum = productSum+point*vector(index), indexSum+index, squareSum+index*index
	}
	count := len(points)
	inverseCount, inverseVariance := 1/float32(count), 1/float32(count*squareSum-indexSum*indexSum)
	for channel := range 3 {
		slope := float32(count*productSum.getLane(channel)-indexSum*sum.getLane(channel)) * inverseVariance
		intercept := (float32(sum.getLane(channel)) - slope*float32(indexSum)) * inverseCount
		first |= roundToByte(intercept) << (8 * channel & 31)
		second |= roundToByte(intercept+slope*float32(maxIndex)) << (8 * channel & 31)
	}
	return first, second
}

// estimateAxis partitions points at the midpoint of axis, and returns the direction between the means of the two
// groups. axis is the vector from points[0] to the farthest point, and squaredLength is its squared length. sum is the
// sum of points.
func estimateAxis(points []vector, sum vector, axis reversedVector, squaredLength int) (refined reversedVector) {
	var farSum vector
	farCount, midpoint := 0, points[0].computeDot(axis)+squaredLength/2
	for _, point := range points {
		farMask := (midpoint - point.computeDot(axis)) >> 63
		farSum, farCount = farSum+point&vector(farMask), farCount-farMask
	}
	var components [3]int
	magnitude := 0
	for channel := range components {
		components[channel] = len(points)*farSum.getLane(channel) - farCount*sum.getLane(channel)
		magnitude |= max(components[channel], -components[channel])
	}
	const maxComponentBitCount = 10 // larger components would overflow a lane in computeDot
	for _, component := range components {
		refined = refined<<laneBitCount + reversedVector(component>>max(bits.Len(uint(magnitude))-maxComponentBitCount, 0))
	}
	return refined
}

// projectColors returns a ramp from first to second, and the sum of squared RGB errors. The ramp has maxIndex+1 equally
// spaced points. Each colour is assigned the index of the nearest point, stored in bitCount bits.
func projectColors(colors []uint32, first, second uint32, maxIndex int, bitCount uint) (r ramp, squaredError int) {
	origin, reversedOrigin := toVector(first), toReversedVector(first)
	axis, squaredLength := toReversedVector(second)-reversedOrigin, computeSquaredDistance(first, second)
	scale := int(float32(maxIndex<<32) / float32(max(squaredLength, 1)))
	var indices uint64
	var errorReduction int
	for _, color := range slices.Backward(colors) {
		offset := toVector(color) - origin
		projection := offset.computeDot(axis)
		index := min(max((projection*scale+1<<31)>>32, 0), maxIndex)
		indices = indices<<(bitCount&7) | uint64(index)
		squaredError += offset.computeDot(toReversedVector(color) - reversedOrigin)
		errorReduction += index * (2*maxIndex*projection - index*squaredLength)
	}
	return ramp{first, second, indices}, squaredError - int(float32(errorReduction)/float32(maxIndex*maxIndex))
}

// fitChannel returns a ramp with indices of bitCount bits for the channel at bit offset shift. The first endpoint is
// the channel's maximum and the second is its minimum, so that alpha values of 0 and 255 are exact.
func fitChannel(colors []uint32, shift, bitCount uint) ramp {
	var high, low uint32 = 0, 255
	for _, color := range colors {
		high, low = max(high, color>>(shift&31)&255), min(low, color>>(shift&31)&255)
	}
	r := ramp{first: high, second: low}
	if high == low {
		return r
	}
	scale := (1<<bitCount - 1) << 16 / (high - low)
	for i, color := range colors {
		r.indices |= uint64(((high-color>>(shift&31)&255)*scale+1<<15)>>16) << (uint(i) * bitCount & 63)
	}
	return r
}

// twoBitOnes has the value 1 in each of its 16 two-bit fields.
const twoBitOnes = 0x55555555
