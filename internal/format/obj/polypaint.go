package obj

import (
	"encoding/hex"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// polypaintBlock contains the colours of ZBrush's "#MRGB" lines between two "v" statements.
type polypaintBlock struct {
	precedingVertexCount int
	colors               []builder.Color
}

// parsePolypaint parses the rest of an "#MRGB" line. Each vertex has eight hexadecimal digits: two each for the mask,
// red, green and blue.
func (p *parser) parsePolypaint() error {
	const digitCount = 8
	const colorBytes, blockBytes = 8, 64 // twice the element sizes, to include the unused capacity of the slices
	for !p.scanner.IsAtLineEnd() {
		digits := p.scanner.ReadToken()
		if err := p.src.Reserve(int64(blockBytes+len(digits)/digitCount*colorBytes), "vertex colours"); err != nil {
			return err
		}
		for ; len(digits) > 0; digits = digits[digitCount:] {
			var mrgb [4]byte
			if byteCount, _ := hex.Decode(mrgb[:], digits[:min(len(digits), digitCount)]); byteCount < len(mrgb) {
				p.scanner.AddDiagnostic(scene.Violation, "ignored the rest of an #MRGB line: expected 8 hexadecimal digits per vertex")
				return nil
			}
			blocks := &p.output.polypaintBlocks
			if len(*blocks) == 0 || (*blocks)[len(*blocks)-1].precedingVertexCount != p.nextVertex[position] {
				*blocks = append(*blocks, polypaintBlock{precedingVertexCount: p.nextVertex[position]})
			}
			block := &(*blocks)[len(*blocks)-1]
			block.colors = append(block.colors, builder.Color{mrgb[1], mrgb[2], mrgb[3], 255})
		}
	}
	return nil
}

// applyPolypaint writes the "#MRGB" colours to colors and returns that slice. It allocates colors if the file has such
// colours and colors is nil. A block of n colours applies to the n vertices before the block. If that range would
// overlap the previous block's range or start below 0, it is shifted forward.
func (r *reader) applyPolypaint(colors []builder.Color) (_ []builder.Color, err error) {
	var blocks []polypaintBlock
	colorCounts := map[int]int{} // by precedingVertexCount: a block may span chunks
	for i := range r.chunks {
		for _, block := range r.chunks[i].polypaintBlocks {
			blocks = append(blocks, block)
			colorCounts[block.precedingVertexCount] += len(block.colors)
		}
	}
	if r.hasPolypaint = blocks != nil; r.hasPolypaint && colors == nil {
		if colors, err = builder.AllocateSlice[builder.Color](r.src, len(r.positions), "vertex colours"); err != nil {
			return nil, err
		}
		for i := range colors {
			colors[i] = builder.GetWhite()
		}
	}
	nextVertex := 0
	for _, block := range blocks {
		nextVertex = max(nextVertex, block.precedingVertexCount-colorCounts[block.precedingVertexCount])
		nextVertex += copy(colors[nextVertex:], block.colors)
	}
	return colors, nil
}
