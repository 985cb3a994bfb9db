package document

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"orbitviewer/internal/base/parallel"
)

// Parse parses the entire document. Errors include the JSON path or the line number.
func (p *Prescan) Parse() (*Document, error) {
	if len(p.arrays) > 0 {
		if doc, err := p.parseInChunks(); err == nil {
			return doc, nil
		}
		// The text is parsed again below, because only a sequential parse reports the correct error location.
	}
	doc := &Document{}
	if err := unmarshalLenient(p.text, doc); err != nil {
		return nil, translateJSONError(err, p.text)
	}
	return doc, nil
}

// ParseHeader parses only the Header. It can succeed where Parse fails because the file has another glTF version.
func (p *Prescan) ParseHeader() (header Header, err error) {
	err = unmarshalLenient(p.text, &header)
	return header, err
}

// parseInChunks parses the large top-level arrays in parallel chunks, and the rest of the document sequentially.
func (p *Prescan) parseInChunks() (*Document, error) {
	doc := &Document{}
	parsers := map[string]func(rootArray) error{
		"accessors":   func(a rootArray) error { return parseArray(p.text, a, &doc.Accessors) },
		"bufferViews": func(a rootArray) error { return parseArray(p.text, a, &doc.BufferViews) },
		"nodes":       func(a rootArray) error { return parseArray(p.text, a, &doc.Nodes) },
		"meshes":      func(a rootArray) error { return parseArray(p.text, a, &doc.Meshes) },
		"materials":   func(a rootArray) error { return parseArray(p.text, a, &doc.Materials) },
		"animations":  func(a rootArray) error { return parseArray(p.text, a, &doc.Animations) },
	}
	var remainder []byte // p.text without the elements of deferredArrays
	var deferredArrays []rootArray
	copyStart := 0
	for _, a := range p.arrays {
		if parsers[a.name] != nil {
			remainder = append(remainder, p.text[copyStart:a.boundaries[0].offset+1]...)
			copyStart, deferredArrays = a.boundaries[len(a.boundaries)-1].offset, append(deferredArrays, a)
		}
	}
	if remainder == nil {
		remainder = p.text
	} else {
		remainder = append(remainder, p.text[copyStart:]...)
	}
	if err := unmarshalLenient(remainder, doc); err != nil {
		return nil, err
	}
	for _, a := range deferredArrays {
		if err := parsers[a.name](a); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

func parseArray[T any](text []byte, a rootArray, dst *[]T) error {
	chunkCount := len(a.boundaries) - 1
	// Prescan.EstimatedBytes is based on the object count. An array of non-objects could make *dst exceed that
	// estimate.
	if count := a.boundaries[chunkCount].elementIndex; count > a.objectCount {
		return errors.New("array element is not an object")
	}
	*dst = make([]T, a.boundaries[chunkCount].elementIndex)
	const chunksPerTask = 4
	return parallel.TryEachRange(chunkCount, chunksPerTask, func(start, end int) error {
		var chunk []byte
		for i := start; i < end; i++ {
			from, to := a.boundaries[i], a.boundaries[i+1]
			chunk = append(chunk[:0], text[from.offset:to.offset+1]...)
			chunk[0], chunk[len(chunk)-1] = '[', ']'
			// The parser appends into the slice's capacity, so elements are decoded directly into dst.
			elements := (*dst)[from.elementIndex:from.elementIndex:to.elementIndex]
			if err := unmarshalLenient(chunk, &elements); err != nil {
				return err
			}
			if len(elements) != to.elementIndex-from.elementIndex {
				return errors.New("array element is missing")
			}
		}
		return nil
	})
}

func translateJSONError(err error, text []byte) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("JSON is truncated")
	}
	if syntaxError, found := errors.AsType[*jsontext.SyntacticError](err); found {
		return fmt.Errorf("line %d, byte %d: malformed JSON: %w", computeLineNumber(text, int(syntaxError.ByteOffset)), syntaxError.ByteOffset, syntaxError.Err)
	}
	if semanticError, found := errors.AsType[*json.SemanticError](err); found {
		cause, isValueError := errors.AsType[valueError](err)
		if !isValueError {
			cause = "JSON value has the wrong type"
		}
		return fmt.Errorf("%s: %w", formatJSONPath(semanticError.JSONPointer), cause)
	}
	return err
}

// formatJSONPath converts /meshes/2/name to meshes[2].name.
func formatJSONPath(pointer jsontext.Pointer) string {
	if pointer == "" {
		return "document root"
	}
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
