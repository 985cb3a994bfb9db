package uastc

import (
	"slices"
	"sync"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/tiles"
)

// bc7Mapping contains the tables that convert the blocks of one mode to BC7.
type bc7Mapping struct {
	*mode
	layouts []*bcn.BC7Layout // indexed by pattern; nil for a dual-plane mode
	// indexPairs maps the weights of two pixels to their four-bit indices. It is nil if UASTC weights equal BC7 indices.
	indexPairs []uint8
}

// getBC7Mappings returns the mappings, indexed like modeTable.
var getBC7Mappings = sync.OnceValue(func() *[len(modeTable{})]*bc7Mapping {
	var mappings [len(modeTable{})]*bc7Mapping
	for modeBits, m := range getModeTable() {
		if m != nil {
			if mappings[m.code] == nil {
				mappings[m.code] = newBC7Mapping(m)
			}
			mappings[modeBits] = mappings[m.code]
		}
	}
	return &mappings
})

func newBC7Mapping(m *mode) *bc7Mapping {
	mapping := &bc7Mapping{mode: m}
	if m.isDualPlane {
		return mapping
	}
	for _, p := range m.patterns {
		mapping.layouts = append(mapping.layouts, bcn.NewBC7Layout(m.bc7Mode, p.subsets))
	}
	bc7Weights, weights := mapping.layouts[0].GetWeights(), m.weights[:1<<m.weightBitCount]
	if len(bc7Weights) == len(weights) {
		return mapping
	}
	nearestIndices := make([]uint8, len(weights))
	for i, weight := range weights {
		index, isExact := slices.BinarySearch(bc7Weights, weight)
		if !isExact && weight-bc7Weights[index-1] < bc7Weights[index]-weight {
			index--
		}
		nearestIndices[i] = uint8(index)
	}
	for _, second := range nearestIndices {
		for _, first := range nearestIndices {
			mapping.indexPairs = append(mapping.indexPairs, first|second<<4)
		}
	}
	return mapping
}

// TranscodeToBC7 converts the UASTC blocks to BC7 blocks in out, in parallel. out and blocks must have equal lengths,
// and may be the same slice. Each block is converted to the BC7 mode that the specification assigns to its UASTC mode,
// with the same partition and the nearest weights.
func TranscodeToBC7(out, blocks []byte, isOpaque bool) error {
	const blocksPerTask = 1024
	mappings := getBC7Mappings()
	var alphaMask uint32
	if isOpaque {
		alphaMask = tiles.AlphaMask
	}
	return parallel.TryEachRange(len(blocks), blocksPerTask*BlockSize, func(start, end int) error {
		for offset := start; offset < end; offset += BlockSize {
			b, dst := tiles.LoadBits(blocks[offset:][:BlockSize]), out[offset:][:BlockSize]
			if b.Low%(1<<solidCodeBitCount) == solidCode {
				bcn.PackBC7Solid(dst, uint32(b.Low>>solidCodeBitCount)|alphaMask)
			} else if m := mappings[b.Low%uint64(len(mappings))]; m == nil || !m.transcodeBlock(dst, b, alphaMask) {
				return ErrInvalidBlocks
			}
		}
		return nil
	})
}

func (m *bc7Mapping) transcodeBlock(dst []byte, b tiles.Bits, alphaMask uint32) (isValid bool) {
	patternIndex, b := b.SkipBits(m.codeBitCount + m.hintBitCount).ReadBits(m.patternBitCount)
	if patternIndex >= uint(len(m.patterns)) {
		return false
	}
	secondPlaneChannel, b := m.readSecondPlaneChannel(b)
	var values [32]uint8
	b = m.readEndpointValues(&values, b)
	var endpoints [4][2]uint32
	for s := range m.subsetCount {
		subsetValues := values[2*m.channelCount*s:]
		endpoints[s] = [2]uint32{
			packLanes(m.gatherEndpoint((*[7]uint8)(subsetValues))) | alphaMask,
			packLanes(m.gatherEndpoint((*[7]uint8)(subsetValues[1:]))) | alphaMask,
		}
	}
	if m.isDualPlane {
		colorIndices, scalarIndices := splitPlanes(b.Low, m.weightBitCount)
		bcn.PackBC7DualPlane(dst, endpoints[0][0], endpoints[0][1], secondPlaneChannel, colorIndices, scalarIndices)
	} else {
		m.layouts[patternIndex].PackBlock(dst, &endpoints, m.readIndices(b, &m.patterns[patternIndex]))
	}
	return true
}

// readIndices converts the weights of a single-plane block to BC7 indices. It restores the implicit most significant
// bit of each anchor pixel's index.
func (m *bc7Mapping) readIndices(b tiles.Bits, p *pattern) (indices uint64) {
	bitCount := m.weightBitCount & 7
	if m.indexPairs == nil {
		indices = b.Low
		for _, anchor := range p.sortedAnchors[:m.subsetCount] {
			indices = tiles.InsertZeroBit(indices, uint(anchor+1)*bitCount-1)
		}
		return indices & (1<<(16*bitCount) - 1)
	}
	// Modes with indexPairs have one subset. Sixteen five-bit weights exceed 64 bits, so the top and bottom halves of
	// the block are read separately.
	top, bottom := tiles.InsertZeroBit(b.Low, bitCount-1), b.SkipBits(8*bitCount-1).Low
	pairMask := uint64(len(m.indexPairs) - 1)
	for shift := 0; shift < 32; shift, top, bottom = shift+8, top>>(2*bitCount), bottom>>(2*bitCount) {
		indices |= (uint64(m.indexPairs[top&pairMask]) | uint64(m.indexPairs[bottom&pairMask])<<32) << shift
	}
	return indices
}

// splitPlanes separates the interleaved weights of a dual-plane block, and returns the two-bit indices of each plane.
// bitCount is the size of one weight: 1 or 2.
func splitPlanes(weights uint64, bitCount uint) (first, second uint32) {
	weights = tiles.InsertZeroBit(tiles.InsertZeroBit(weights, bitCount-1), 2*bitCount-1)
	if bitCount == 1 {
		return uint32(weights) & 0x55555555 * 3, uint32(weights) >> 1 & 0x55555555 * 3
	}
	return extractEvenBitPairs(weights), extractEvenBitPairs(weights >> 2)
}

func extractEvenBitPairs(x uint64) uint32 {
	x &= 0x3333333333333333
	x = (x | x>>2) & 0x0f0f0f0f0f0f0f0f
	x = (x | x>>4) & 0x00ff00ff00ff00ff
	x = (x | x>>8) & 0x0000ffff0000ffff
	return uint32(x | x>>16)
}
