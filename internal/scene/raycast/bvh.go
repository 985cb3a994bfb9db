package raycast

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// box32 is a float32 bounding box, half the size of a scene.Box.
type box32 struct{ min, max mgl32.Vec3 }

func newEmptyBox32() box32 {
	inf := float32(math.Inf(1))
	return box32{mgl32.Vec3{inf, inf, inf}, mgl32.Vec3{-inf, -inf, -inf}}
}

// toBox32 converts bounds to float32, rounding outwards.
func toBox32(bounds scene.Box) box32 {
	if bounds.IsEmpty() {
		return newEmptyBox32()
	}
	b := box32{scene.ToFloat32(bounds.Min), scene.ToFloat32(bounds.Max)}
	for axis := range 3 {
		b.min[axis] = math.Nextafter32(b.min[axis], -math.MaxFloat32)
		b.max[axis] = math.Nextafter32(b.max[axis], math.MaxFloat32)
	}
	return b
}

func (b *box32) toBox64() scene.Box {
	return scene.Box{Min: scene.ToFloat64(b.min), Max: scene.ToFloat64(b.max)}
}

func (b *box32) extendTo(minPoint, maxPoint *mgl32.Vec3) {
	for axis := range 3 {
		if minPoint[axis] < b.min[axis] {
			b.min[axis] = minPoint[axis]
		}
		if maxPoint[axis] > b.max[axis] {
			b.max[axis] = maxPoint[axis]
		}
	}
}

// boundsFunc extends b to contain elements. It takes a slice to amortise the indirect call.
type boundsFunc func(b *box32, elements []uint32)

// bvh is a bounding volume hierarchy over indexed elements: triangles, lines, points, instances or scene objects.
type bvh struct {
	nodes    []bvhNode // pre-order: the first child immediately follows its parent
	elements []uint32  // element indices, contiguous per leaf
}

type bvhNode struct {
	box32
	index, elementCount uint32 // leaf: a range of bvh.elements; interior node (elementCount 0): index is the second child
}

// buildBVH builds a linear BVH: it radix-sorts the elements in place by Morton code, and splits at each differing bit
// (Lauterbach et al., 2009). Ray casts are infrequent, so build time and memory matter more than tree quality.
// It returns an empty BVH if ctx is cancelled.
func buildBVH(ctx context.Context, elementCount, leafSize int, extendBounds boundsFunc) bvh {
	if elementCount == 0 {
		return bvh{}
	}
	b := bvhBuilder{ctx: ctx, extendBounds: extendBounds, leafSize: leafSize, codes: make([]uint32, elementCount)}
	// The capacity is an estimate of 3.5 nodes per leafSize elements, since leaves are only partly full.
	b.elements, b.nodes = make([]uint32, elementCount), make([]bvhNode, 0, 1+elementCount*7/2/leafSize)
	for i := range b.elements {
		b.elements[i] = uint32(i)
	}
	b.buildSubtree(0, elementCount, 0)
	if ctx.Err() != nil {
		return bvh{}
	}
	return b.bvh
}

const (
	cellsPerAxis        = 1 << 10
	highestMortonBit    = 1 << 29 // highest bit of a 30-bit Morton code
	cancelCheckInterval = 1 << 14 // elements processed between checks of ctx.Err
)

type bvhBuilder struct {
	bvh
	ctx          context.Context
	extendBounds boundsFunc
	leafSize     int
	codes        []uint32 // Morton codes, parallel to elements
	scratch      box32    // argument of extendBounds; a local variable would escape to the heap
}

// buildSubtree appends the subtree of elements[first:end], whose codes are equal above bit. bit is a single-bit mask, or 0
// if no bits remain to partition by.
func (b *bvhBuilder) buildSubtree(first, end int, bit uint32) {
	nodeIndex := len(b.nodes)
	b.nodes = append(b.nodes, bvhNode{box32: newEmptyBox32()})
	if end-first <= b.leafSize {
		leaf := &b.nodes[nodeIndex]
		leaf.index, leaf.elementCount = uint32(first), uint32(end-first)
		b.extendBounds(&leaf.box32, b.elements[first:end])
		return
	}
	if end-first > cancelCheckInterval && b.ctx.Err() != nil {
		return
	}
	middle, bit := b.partitionRange(first, end, bit)
	if middle == first {
		// All codes are equal, for example because of a distant outlier: recompute them on a grid fitted to this range.
		b.computeMortonCodes(first, end)
		if middle, bit = b.partitionRange(first, end, highestMortonBit); middle == first {
			middle = (first + end) / 2
		}
	}
	b.buildSubtree(first, middle, bit)
	b.nodes[nodeIndex].index = uint32(len(b.nodes))
	b.buildSubtree(middle, end, bit)
	b.mergeChildBounds(nodeIndex)
}

// partitionRange partitions [first, end) by the highest bit, from bit downwards, in which the codes differ.
// It returns the split index and the next lower bit, or first and 0 if all codes are equal.
func (b *bvhBuilder) partitionRange(first, end int, bit uint32) (middle int, nextBit uint32) {
	codes, elements := b.codes[first:end], b.elements[first:end]
	for ; bit != 0; bit >>= 1 {
		zeroCount := 0
		for i, code := range codes {
			// An unconditional swap is faster than an unpredictable branch.
			codes[i], codes[zeroCount] = codes[zeroCount], code
			elements[i], elements[zeroCount] = elements[zeroCount], elements[i]
			zeroCount += int((uint64(code&bit) - 1) >> 63) // adds 1 if the bit is clear
		}
		if zeroCount > 0 && zeroCount < len(codes) {
			return first + zeroCount, bit >> 1
		}
	}
	return first, 0
}

func (b *bvhBuilder) computeMortonCodes(first, end int) {
	b.scratch = newEmptyBox32()
	for chunk := range slices.Chunk(b.elements[first:end], cancelCheckInterval) {
		if b.ctx.Err() != nil {
			return
		}
		b.extendBounds(&b.scratch, chunk)
	}
	bounds := b.scratch.toBox64()
	size := bounds.GetSize()
	const maxGridFraction = 0.9999 // maps the maximum of bounds into the last cell
	scale := cellsPerAxis / max(size[0], size[1], size[2])
	empty := newEmptyBox32()
	for i := first; i < end; i++ {
		if i%cancelCheckInterval == 0 && b.ctx.Err() != nil {
			return
		}
		b.scratch = empty
		b.extendBounds(&b.scratch, b.elements[i:i+1])
		var code uint32
		for axis := range 3 {
			center := (float64(b.scratch.min[axis]) + float64(b.scratch.max[axis])) / 2
			code = code<<1 | scene.SpreadMortonBits(uint32(int32((center-bounds.Min[axis])*scale*maxGridFraction))%cellsPerAxis)
		}
		b.codes[i] = code
	}
}

func (t *bvh) mergeChildBounds(parent int) {
	node := &t.nodes[parent]
	second := &t.nodes[node.index]
	node.box32 = t.nodes[parent+1].box32
	node.extendTo(&second.min, &second.max)
}

// refitFrom copies the topology of source, which may be t, and recomputes all boxes with extendBounds.
func (t *bvh) refitFrom(source *bvh, extendBounds boundsFunc) {
	t.elements, t.nodes = source.elements, append(t.nodes[:0], source.nodes...)
	for i := len(t.nodes) - 1; i >= 0; i-- {
		if node := &t.nodes[i]; node.elementCount == 0 {
			t.mergeChildBounds(i)
		} else {
			node.box32 = newEmptyBox32()
			extendBounds(&node.box32, t.elements[node.index:node.index+node.elementCount])
		}
	}
}
