package etc1s

import "orbitviewer/internal/codec/tiles"

// endpoint is an entry of the ETC1S endpoint codebook, expanded to its four RGBA8 colours, darkest first.
type endpoint = [4]uint32

// selector stores a two-bit index into the endpoint colours for each pixel, in raster order.
type selector uint32

// intensityModifiers is the ETC1 table of small and large offsets from the base colour.
var intensityModifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

func makeEndpoint(base [3]int, intensity int) (e endpoint) {
	small, large := intensityModifiers[intensity][0], intensityModifiers[intensity][1]
	for i, modifier := range [4]int{-large, -small, small, large} {
		e[i] = tiles.AlphaMask
		for c, level := range base {
			e[i] |= uint32(max(0, min(255, (level<<3|level>>2)+modifier))) << (8 * c)
		}
	}
	return e
}

func readEndpoints(r *bitReader, count int) []endpoint {
	lowDeltas, midDeltas, highDeltas, intensityDeltas := r.readHuffmanTable(), r.readHuffmanTable(), r.readHuffmanTable(), r.readHuffmanTable()
	isGrayscale := r.readBits(1) == 1
	readNextLevel := func(level int) int {
		deltas := highDeltas
		if level <= 9 {
			deltas = lowDeltas
		} else if level <= 21 {
			deltas = midDeltas
		}
		return (level + r.readSymbol(deltas)) & 31
	}
	endpoints := make([]endpoint, count)
	base, intensity := [3]int{16, 16, 16}, 0
	for i := range endpoints {
		intensity = (intensity + r.readSymbol(intensityDeltas)) & 7
		base[0] = readNextLevel(base[0])
		if isGrayscale {
			base[1], base[2] = base[0], base[0]
		} else {
			base[1], base[2] = readNextLevel(base[1]), readNextLevel(base[2])
		}
		endpoints[i] = makeEndpoint(base, intensity)
	}
	return endpoints
}

func readSelectors(r *bitReader, count int) []selector {
	if reserved := r.readBits(2); reserved != 0 {
		r.isCorrupt = true
	}
	var deltas huffmanTable
	if isRaw := r.readBits(1) == 1; !isRaw {
		deltas = r.readHuffmanTable()
	}
	selectors := make([]selector, count)
	for i := range selectors {
		if deltas == nil || i == 0 {
			selectors[i] = selector(r.readBits(16)) | selector(r.readBits(16))<<16
			continue
		}
		selectors[i] = selectors[i-1]
		for row := range 4 {
			selectors[i] ^= selector(byte(r.readSymbol(deltas))) << (8 * row)
		}
	}
	return selectors
}
