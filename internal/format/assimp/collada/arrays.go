package collada

import (
	"bytes"
	"math"

	"orbitviewer/internal/format/text"
)

// estimateTokenCount estimates the number of tokens in content. The result is exact if one space or line feed separates
// the tokens.
func estimateTokenCount(content []byte) int {
	return min(bytes.Count(content, []byte(" "))+bytes.Count(content, []byte("\n")), len(content)/2) + 1
}

// parseFloats returns the numbers in the content of e, or nil if a token of the content is not a number. e may be nil.
func (e *element) parseFloats() []float32 {
	content := e.getContent()
	values := make([]float32, 0, estimateTokenCount(content))
	for len(content) > 0 {
		if content[0] <= ' ' {
			content = content[1:]
			continue
		}
		value, length := text.ParseFloatPrefix(content)
		if length == 0 || length < len(content) && content[length] > ' ' {
			token, _, _ := splitAtSeparator(content, whitespace)
			var err error
			if value, err = text.ParseFloat(token); err != nil {
				return nil
			}
			length = len(token)
		}
		values, content = append(values, float32(value)), content[length:]
	}
	return values
}

// parseIndices returns the integers in the content of e, or nil if a token of the content is not an unsigned 32-bit
// integer. e may be nil.
func (e *element) parseIndices() []uint32 {
	content := e.getContent()
	indices := make([]uint32, 0, estimateTokenCount(content))
	for i := 0; i < len(content); i++ {
		if content[i] <= ' ' {
			continue
		}
		var index uint64
		for ; i < len(content) && content[i] > ' '; i++ {
			digit := content[i] - '0'
			if index = 10*index + uint64(digit); digit > 9 || index > math.MaxUint32 {
				return nil
			}
		}
		indices = append(indices, uint32(index))
	}
	return indices
}
