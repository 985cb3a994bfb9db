package png

const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilterBytes reverses the PNG row filter on row, in place. pixelSize is the byte distance to the left neighbour.
func unfilterBytes(filter byte, row, priorRow []byte, pixelSize int) {
	priorRow = priorRow[:len(row)]
	switch filter {
	case filterSub:
		for i := pixelSize; i < len(row); i++ {
			row[i] += row[i-pixelSize]
		}
	case filterUp:
		for i := range row {
			row[i] += priorRow[i]
		}
	case filterAverage:
		for byteIndex := range pixelSize {
			var left byte
			for i := byteIndex; i < len(row); i += pixelSize {
				left = row[i] + byte((int(left)+int(priorRow[i]))>>1)
				row[i] = left
			}
		}
	case filterPaeth:
		for byteIndex := range pixelSize {
			var left, upperLeft int
			for i := byteIndex; i < len(row); i += pixelSize {
				up := int(priorRow[i])
				left = (int(row[i]) + predictPaeth(left, up, upperLeft)) & 255
				row[i], upperLeft = byte(left), up
			}
		}
	}
}

// predictPaeth returns the neighbour nearest to left + up - upperLeft. This form is equivalent to the specification's,
// but compiles without branches.
func predictPaeth(left, up, upperLeft int) int {
	threshold := 3*upperLeft - up - left
	low, high := min(left, up), max(left, up)
	if high <= threshold {
		upperLeft = low
	}
	if threshold <= low {
		upperLeft = high
	}
	return upperLeft
}

// unfilterPixels reverses filter on 8-bit RGB or RGBA (pixelSize 3 or 4) and writes RGBA to out. It processes all
// channels of a pixel as one uint32. priorRow is the previous output row. row needs one byte of padding.
func unfilterPixels(filter byte, out []pixel, row []byte, priorRow []pixel, pixelSize int) {
	var alphaMask, left uint32
	if pixelSize == 3 {
		alphaMask = 0xff << 24
	}
	in := newPixelRow(row, pixelSize, len(out))
	priorRow = priorRow[:len(out)]
	switch filter {
	case filterNone:
		for x := range out {
			out[x].storeWord(in.getPixel(x).loadWord() | alphaMask)
		}
	case filterSub:
		for x := range out {
			left = addBytes(in.getPixel(x).loadWord(), left)
			out[x].storeWord(left | alphaMask)
		}
	case filterUp:
		for x := range out {
			out[x].storeWord(addBytes(in.getPixel(x).loadWord(), priorRow[x].loadWord()) | alphaMask)
		}
	case filterAverage:
		for x := range out {
			up := priorRow[x].loadWord()
			left = addBytes(in.getPixel(x).loadWord(), left&up+(left^up)>>1&lowBits)
			out[x].storeWord(left | alphaMask)
		}
	case filterPaeth:
		unfilterPaethPixels(out, in, priorRow, alphaMask)
	}
}

func unfilterPaethPixels(out []pixel, in pixelRow, priorRow []pixel, alphaMask uint32) {
	priorRow = priorRow[:len(out)]
	var left, upperLeft uint32
	for x := range out {
		// If up equals upperLeft, as in the uniform regions of a texture atlas, the predictor is left.
		if up := priorRow[x].loadWord(); up != upperLeft {
			left, upperLeft = packLanes(predictPaethLanes(unpackLanes(left), unpackLanes(up), unpackLanes(upperLeft))), up
		}
		left = addBytes(in.getPixel(x).loadWord(), left)
		out[x].storeWord(left | alphaMask)
	}
}

// predictPaethLanes is predictPaeth on four 16-bit lanes.
func predictPaethLanes(left, up, upperLeft uint64) uint64 {
	swapMask := (left ^ up) & compareLanesGreaterEqual(left, up)
	low, high := left^swapMask, up^swapMask
	sum, tripleUpperLeft := left+up, 3*upperLeft
	upperLeft ^= (upperLeft ^ low) & compareLanesGreaterEqual(tripleUpperLeft, high+sum)
	return upperLeft ^ (upperLeft^high)&compareLanesGreaterEqual(low+sum, tripleUpperLeft)
}
