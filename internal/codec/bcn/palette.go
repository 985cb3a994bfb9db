package bcn

import (
	"math/bits"
	"sync/atomic"

	"orbitviewer/internal/codec/tiles"
)

// PaletteBlock selects the colour of each pixel from one of a PaletteEncoder's palettes.
type PaletteBlock struct {
	PaletteIndex int
	Selectors    uint32 // two bits per pixel, in raster order
}

// PaletteEncoder converts blocks that share four-colour palettes to BC1, BC3 or BC7. It fits endpoints once for each
// pair of a palette and a subset of its colours, so that most blocks require only a table lookup. It is safe for
// concurrent use.
type PaletteEncoder struct {
	format   Format
	palettes [][4]uint32
	// caches stores the bitwise complement of each fitPalette result. It is indexed by rampKind, then by
	// paletteIndex*16 + usedSet, where usedSet is a result of findUsedSelectors.
	caches [rampKindCount][]atomic.Uint64
}

type rampKind int

const (
	rampBC1 rampKind = iota
	rampBC3Alpha
	rampMode5Color
	rampMode5Alpha
	rampMode6
	rampKindCount
)

// NewPaletteEncoder returns an encoder for RGB palettes, whose alpha is ignored.
func NewPaletteEncoder(format Format, palettes [][4]uint32) *PaletteEncoder {
	e := &PaletteEncoder{format: format, palettes: palettes}
	for kind := range rampKindCount {
		if (kind >= rampMode5Color) == (format == BC7) {
			e.caches[kind] = make([]atomic.Uint64, 16*len(palettes))
		}
	}
	return e
}

// EncodeBlock writes one block to dst. RGB comes from color. The alpha channel comes from the green channel of the
// alpha argument, or is 255 if that argument is nil.
func (e *PaletteEncoder) EncodeBlock(dst []byte, color PaletteBlock, alpha *PaletteBlock) {
	alphaRamp, usedSet := ramp{first: 255, second: 255}, findUsedSelectors(color.Selectors)
	if e.format != BC7 {
		if e.format == BC3 {
			if alpha != nil {
				alphaRamp = e.lookupRamp(rampBC3Alpha, alpha.PaletteIndex, findUsedSelectors(alpha.Selectors)).mapToThreeBits(alpha.Selectors)
			}
			packBC4(dst, alphaRamp)
			dst = dst[8:]
		}
		packBC1(dst, e.lookupRamp(rampBC1, color.PaletteIndex, usedSet).mapToTwoBits(color.Selectors))
		return
	}
	if alpha != nil {
		alphaRamp = e.lookupRamp(rampMode5Alpha, alpha.PaletteIndex, findUsedSelectors(alpha.Selectors)).mapToTwoBits(alpha.Selectors)
	}
	// Palette colours are not equally spaced, so an opaque block with more than two colours needs the four-bit indices
	// of mode 6. Other blocks use mode 5, which has separate alpha indices and represents opaque black exactly.
	if alphaRamp.second == 255 && bits.OnesCount32(usedSet) > 2 {
		packMode6(dst, e.lookupRamp(rampMode6, color.PaletteIndex, usedSet).mapToFourBits(color.Selectors))
	} else {
		packMode5(dst, 0, e.lookupRamp(rampMode5Color, color.PaletteIndex, usedSet).mapToTwoBits(color.Selectors), alphaRamp)
	}
}

// findUsedSelectors returns a bit set in which bit n is set if any of the 16 two-bit selectors equals n.
func findUsedSelectors(selectors uint32) uint32 {
	const carryIfNonZero = 1<<31 - 1
	low, high := selectors&twoBitOnes, selectors>>1&twoBitOnes
	return (twoBitOnes^(low|high)+carryIfNonZero)>>31 | (low&^high+carryIfNonZero)>>31<<1 |
		(high&^low+carryIfNonZero)>>31<<2 | (low&high+carryIfNonZero)>>31<<3
}

// paletteRamp is a packed ramp. Bits 0 to 15 contain a four-bit index for each selector value, and the remaining bits
// contain two 24-bit endpoints.
type paletteRamp uint64

func (e *PaletteEncoder) lookupRamp(kind rampKind, paletteIndex int, usedSet uint32) paletteRamp {
	// A zero entry is a cache miss. The packed ramp of a black block is also zero, so entries store the bitwise
	// complement of the ramp. Concurrent workers may both store an entry, but they store the same value.
	entry := &e.caches[kind][paletteIndex*16+int(usedSet)]
	if complement := entry.Load(); complement != 0 {
		return paletteRamp(^complement)
	}
	r := fitPalette(kind, &e.palettes[paletteIndex], usedSet)
	entry.Store(^uint64(r))
	return r
}

func fitPalette(kind rampKind, palette *[4]uint32, usedSet uint32) paletteRamp {
	colors := make([]uint32, 0, len(palette))
	for selector, color := range palette {
		if usedSet>>selector&1 != 0 {
			colors = append(colors, color)
		}
	}
	var r ramp
	indexBitCount := [rampKindCount]uint{rampBC1: 2, rampBC3Alpha: 3, rampMode5Color: 2, rampMode5Alpha: 2, rampMode6: 4}[kind]
	switch kind {
	case rampBC1:
		r = fitBC1(colors)
	case rampBC3Alpha, rampMode5Alpha:
		r = fitChannel(colors, 8, indexBitCount)
	case rampMode5Color:
		r, _ = fitMode5Color(colors)
	case rampMode6:
		r, _ = fitMode6(colors)
	}
	packed := uint64(r.first&^tiles.AlphaMask)<<16 | uint64(r.second)<<40
	for ; usedSet != 0; usedSet, r.indices = usedSet&(usedSet-1), r.indices>>indexBitCount {
		packed |= r.indices & (1<<indexBitCount - 1) << (4 * bits.TrailingZeros32(usedSet))
	}
	return paletteRamp(packed)
}

// mapSelectors replaces each selector with the ramp index that p stores for it. ones is a mask of the lowest bit of
// each selector field.
func (p paletteRamp) mapSelectors(selectors, ones uint64) uint64 {
	low, high, indices := selectors&ones, selectors>>1&ones, uint64(p)
	return (ones^(low|high))*(indices&15) + low&^high*(indices>>4&15) + high&^low*(indices>>8&15) + low&high*(indices>>12&15)
}

func (p paletteRamp) withIndices(indices uint64, alpha uint32) ramp {
	return ramp{uint32(p>>16)&^tiles.AlphaMask | alpha, uint32(p>>40) | alpha, indices}
}

func (p paletteRamp) mapToTwoBits(selectors uint32) ramp {
	return p.withIndices(p.mapSelectors(uint64(selectors), twoBitOnes), 0)
}

// mapToThreeBits returns the ramp for selectors, with three-bit indices. The shifts widen each two-bit field to three
// bits.
func (p paletteRamp) mapToThreeBits(selectors uint32) ramp {
	s := uint64(selectors)
	s = s&0xffff | s&^0xffff<<8
	s = s&0xff0000ff | s&0xff0000ff00<<4
	s = s&0xf00f00f00f | s&0xf00f00f00f0<<2
	s = s&0o0303030303030303 | s&0o1414141414141414<<1
	return p.withIndices(p.mapSelectors(s, 0o1111111111111111), 0)
}

// mapToFourBits returns the ramp for selectors, with four-bit indices and opaque endpoints.
func (p paletteRamp) mapToFourBits(selectors uint32) ramp {
	s := uint64(selectors)
	s = (s | s<<16) & 0x0000ffff0000ffff
	s = (s | s<<8) & 0x00ff00ff00ff00ff
	s = (s | s<<4) & 0x0f0f0f0f0f0f0f0f
	s = (s | s<<2) & 0x3333333333333333
	return p.withIndices(p.mapSelectors(s, 0x1111111111111111), tiles.AlphaMask)
}
