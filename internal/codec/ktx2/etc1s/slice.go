package etc1s

// block identifies a 4x4 block by its indices into the endpoint and selector codebooks.
type block struct{ endpointIndex, selectorIndex uint16 }

// Predictors for a block's endpoint index.
const (
	predictLeft = iota
	predictAbove
	predictAboveLeft
	predictDelta
)

const (
	repeatPredictionSymbol = 256 // starts a run of the previous prediction
	longSelectorRunSymbol  = 63  // the run length follows as a varint
	minRunLength           = 3
)

// sliceTables contains the Huffman tables and the selector history length that all slices of a file share.
type sliceTables struct {
	predictions, endpointDeltas, selectors, selectorRuns huffmanTable
	historyLength                                        int
}

func readSliceTables(r *bitReader) sliceTables {
	return sliceTables{r.readHuffmanTable(), r.readHuffmanTable(), r.readHuffmanTable(), r.readHuffmanTable(), r.readBits(13)}
}

type sliceReader struct {
	bitReader
	*codebooks
	prediction, predictionRepeatCount      int
	history                                []uint16 // recent selector indices, in approximate move-to-front order
	historyWriteIndex, selectorRepeatCount int
}

// readSlice returns the blocks in raster order with validated codebook indices, or nil if data is corrupt.
func (c *codebooks) readSlice(data []byte, columnCount, rowCount int) []block {
	r := sliceReader{data: data, codebooks: c, history: make([]uint16, c.tables.historyLength)}
	r.historyWriteIndex = len(r.history) / 2
	blocks := make([]block, columnCount*rowCount)
	// One prediction symbol covers 2x2 blocks, with two bits per block.
	predictions := make([]uint8, (columnCount+1)/2)
	endpointIndex := 0
	for y := range rowCount {
		for x := range columnCount {
			if x&1 == 0 && y&1 == 0 {
				predictions[x/2] = r.readPrediction()
			}
			blockIndex := y*columnCount + x
			switch predictor := predictions[x/2] >> (y&1*4 + x&1*2) & 3; {
			case predictor == predictLeft && x > 0: // endpointIndex still has the left block's value
			case predictor == predictAbove && y > 0:
				endpointIndex = int(blocks[blockIndex-columnCount].endpointIndex)
			case predictor == predictAboveLeft && x > 0 && y > 0:
				endpointIndex = int(blocks[blockIndex-columnCount-1].endpointIndex)
			case predictor == predictDelta:
				if endpointIndex += r.readSymbol(c.tables.endpointDeltas); endpointIndex >= len(c.endpoints) {
					endpointIndex -= len(c.endpoints)
				}
			default:
				return nil
			}
			blocks[blockIndex] = block{uint16(endpointIndex), r.readSelectorIndex()}
			if endpointIndex >= len(c.endpoints) || !r.isValid() {
				return nil
			}
		}
	}
	return blocks
}

func (r *sliceReader) readPrediction() uint8 {
	if r.predictionRepeatCount > 0 {
		r.predictionRepeatCount--
	} else if symbol := r.readSymbol(r.tables.predictions); symbol == repeatPredictionSymbol {
		r.predictionRepeatCount = r.readVarint(4) + minRunLength - 1
	} else {
		r.prediction = symbol
	}
	return uint8(r.prediction)
}

// readSelectorIndex returns the selector index of the next block. A symbol below len(r.selectors) is a codebook index.
// The next len(r.history) symbols are history indices. The last symbol starts a run of blocks that use history[0].
func (r *sliceReader) readSelectorIndex() uint16 {
	historyIndex := 0
	if r.selectorRepeatCount > 0 {
		r.selectorRepeatCount--
	} else {
		symbol := r.readSymbol(r.tables.selectors)
		if historyIndex = symbol - len(r.selectors); historyIndex < 0 {
			r.addToHistory(uint16(symbol))
			return uint16(symbol)
		}
		if historyIndex == len(r.history) {
			runLength := r.readSymbol(r.tables.selectorRuns)
			if runLength == longSelectorRunSymbol {
				runLength = r.readVarint(7)
			}
			historyIndex, r.selectorRepeatCount = 0, runLength+minRunLength-1
		}
	}
	if historyIndex >= len(r.history) {
		r.isCorrupt = true
		return 0
	}
	r.history[historyIndex], r.history[historyIndex/2] = r.history[historyIndex/2], r.history[historyIndex]
	return r.history[historyIndex/2]
}

func (r *sliceReader) addToHistory(selectorIndex uint16) {
	if len(r.history) == 0 {
		return
	}
	r.history[r.historyWriteIndex] = selectorIndex
	if r.historyWriteIndex++; r.historyWriteIndex == len(r.history) {
		r.historyWriteIndex /= 2
	}
}
