package etc1s

import (
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/tiles"
)

// blocksPerTask is large enough that small mip levels start no goroutines.
const blocksPerTask = 4096

// Transcoder converts the images of one file to a BCn format. It is safe for concurrent use.
type Transcoder struct {
	*codebooks
	format  bcn.Format
	encoder *bcn.PaletteEncoder
}

// NewTranscoder reads the supercompression global data of imageCount images. format is BC1, BC3 or BC7.
func NewTranscoder(globalData []byte, imageCount int, format bcn.Format) (*Transcoder, error) {
	c, err := readCodebooks(globalData, imageCount)
	if err != nil {
		return nil, err
	}
	return &Transcoder{c, format, bcn.NewPaletteEncoder(format, c.endpoints)}, nil
}

// TranscodeImage returns the BCn blocks of the image at imageIndex. level is the data of the mip level that contains
// the image.
func (t *Transcoder) TranscodeImage(level []byte, imageIndex, width, height int) ([]byte, error) {
	columnCount, rowCount := tiles.CountBlocks(width, height)
	color, alpha, err := t.readImage(level, imageIndex, columnCount, rowCount)
	if err != nil {
		return nil, err
	}
	blockByteCount := t.format.GetBlockByteCount()
	out := make([]byte, len(color)*blockByteCount)
	parallel.ForEachRange(len(color), blocksPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			var alphaBlock *bcn.PaletteBlock
			if alpha != nil {
				alphaBlock = new(t.toPaletteBlock(alpha[i]))
			}
			t.encoder.EncodeBlock(out[i*blockByteCount:], t.toPaletteBlock(color[i]), alphaBlock)
		}
	})
	return out, nil
}

func (c *codebooks) toPaletteBlock(b block) bcn.PaletteBlock {
	return bcn.PaletteBlock{PaletteIndex: int(b.endpointIndex), Selectors: uint32(c.selectors[b.selectorIndex])}
}
