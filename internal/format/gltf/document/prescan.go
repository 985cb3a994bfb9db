package document

import (
	"bytes"
	"fmt"
)

// MaxNestingDepth is the maximum nesting depth of JSON objects and arrays.
const MaxNestingDepth = 200

// chunkBytes is the approximate size of the chunks in which a large array is parsed.
const chunkBytes = 64 << 10

// Prescan is the result of one pass over the brackets, commas and strings of the JSON text. The pass does not validate
// syntax. The result is used to check limits before allocation, and to parse large arrays in parallel.
type Prescan struct {
	NodeCount      int   // length of the "nodes" array
	EstimatedBytes int64 // approximate memory size of the parsed Document

	text   []byte
	arrays []rootArray
}

// rootArray is a top-level array larger than chunkBytes.
type rootArray struct {
	name        string
	objectCount int             // including nested objects
	boundaries  []chunkBoundary // the opening bracket, the commas between chunks, and the closing bracket
}

// chunkBoundary is the byte offset of a bracket or comma, and the index of the array element that follows it.
type chunkBoundary struct{ offset, elementIndex int }

// isStructuralByte marks the bytes that Scan processes. Outside a string, 'n' starts the literal null.
var isStructuralByte = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, ',': true, 'n': true}

// Scan returns the Prescan of text. It fails only if the nesting depth exceeds MaxNestingDepth.
func Scan(text []byte) (*Prescan, error) {
	p := &Prescan{text: text}
	var name []byte
	var boundaries []chunkBoundary
	var depth, arrayCommaCount, objectCount, objectCountAtArrayStart, totalCommaCount int
	for i := 0; i < len(text); i++ {
		if !isStructuralByte[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			end := findStringEnd(text, i)
			if depth == 1 {
				name = text[i+1 : end]
			}
			i = end
		case ',':
			totalCommaCount++
			if depth == 2 && boundaries != nil {
				if arrayCommaCount++; i-boundaries[len(boundaries)-1].offset > chunkBytes {
					boundaries = append(boundaries, chunkBoundary{i, arrayCommaCount})
				}
			}
		case '{', '[':
			if depth++; depth > MaxNestingDepth {
				return nil, fmt.Errorf("line %d: JSON nesting depth exceeds the limit of %d", computeLineNumber(text, i), MaxNestingDepth)
			}
			if text[i] == '{' {
				objectCount++
			} else if depth == 2 {
				boundaries, arrayCommaCount, objectCountAtArrayStart = []chunkBoundary{{i, 0}}, 0, objectCount
			}
		case '}', ']':
			if depth--; depth == 1 && boundaries != nil {
				if string(name) == "nodes" {
					p.NodeCount = max(p.NodeCount, arrayCommaCount+1)
				}
				if len(boundaries) > 1 {
					p.arrays = append(p.arrays, rootArray{string(name), objectCount - objectCountAtArrayStart, append(boundaries, chunkBoundary{i, arrayCommaCount + 1})})
				}
				boundaries = nil
			}
		case 'n':
			objectCount++ // a null array element allocates as much as an object
		}
	}
	const bytesPerObject, bytesPerValue = 256, 24
	p.EstimatedBytes = int64(len(text)) + bytesPerObject*int64(objectCount) + bytesPerValue*int64(totalCommaCount)
	return p, nil
}

// findStringEnd returns the offset of the quote that closes the string at start, or len(text).
func findStringEnd(text []byte, start int) int {
	for end := start; ; {
		distance := bytes.IndexByte(text[end+1:], '"')
		if distance < 0 {
			return len(text)
		}
		end += distance + 1
		backslashCount := 0
		for text[end-1-backslashCount] == '\\' {
			backslashCount++
		}
		if backslashCount%2 == 0 {
			return end
		}
	}
}

func computeLineNumber(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte{'\n'})
}
