// Package crate reads "crate" files, USD's binary format, in format version 0.4 (USD 0.8.2) and later. The layout
// follows crateFile.cpp in OpenUSD. Attribute values are validated when they are decoded.
package crate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// Signature is the magic number at the start of a binary layer.
const Signature = "PXR-USDC"

// layerPurpose is the purpose argument of this package's Budget.Reserve calls. It appears in memory limit errors.
const layerPurpose = "parsed layers"

// These are the minor format versions that changed the layout.
const (
	compressedSectionsVersion = 4
	noArrayRankVersion        = 5
	arrayCount64Version       = 7
	payloadOffsetsVersion     = 8
)

// Detect reports whether header is the start of a binary layer.
func Detect(header []byte) bool { return bytes.HasPrefix(header, []byte(Signature)) }

// file contains the data and the string tables that encoded values refer to. It implements layer.Decoder.
type file struct {
	data         []byte
	minorVersion uint8
	budget       *layer.Budget
	tokens       []string
	stringTokens []uint32 // index into tokens for each string
}

// parser contains the tables that are needed only while the layer is built.
type parser struct {
	cursor
	layer *layer.Layer

	fields    []field
	fieldSets []int32 // runs of indices into fields, each ended by -1
	paths     []pathEntry
	pathOrder []int32 // indices into paths, with parents before their children

	samplesByRep map[valueRep][]layer.Sample
}

type field struct {
	name string
	rep  valueRep
}

// Parse decodes data as a binary layer. The layer references data, so the caller must not modify data afterwards.
func Parse(data []byte, budget *layer.Budget) (*layer.Layer, error) {
	f := &file{data: data, budget: budget}
	p := &parser{cursor: f.newCursor(uint64(len(Signature))), samplesByRep: map[valueRep][]layer.Sample{}}
	version := p.readBytes(8, 1)
	if p.err != nil {
		return nil, fmt.Errorf("header: %w", p.err)
	}
	if version[0] != 0 || version[1] < compressedSectionsVersion {
		return nil, fmt.Errorf("binary version %d.%d.%d is not supported; convert the file with usdcat", version[0], version[1], version[2])
	}
	f.minorVersion = version[1]
	p.layer = &layer.Layer{Format: fmt.Sprintf("USD binary 0.%d", f.minorVersion), Metadata: map[string]layer.Value{}}
	sectionOffsets := p.readTableOfContents()
	if p.err != nil {
		return nil, fmt.Errorf("table of contents: %w", p.err)
	}
	for _, section := range []struct {
		name string
		read func()
	}{
		{"TOKENS", p.readTokens}, {"STRINGS", p.readStrings}, {"FIELDS", p.readFields}, {"FIELDSETS", p.readFieldSets},
		{"PATHS", p.readPaths}, {"SPECS", p.readSpecs},
	} {
		exists := false
		if p.offset, exists = sectionOffsets[section.name]; !exists {
			return nil, fmt.Errorf("section %s is missing", section.name)
		}
		if section.read(); p.err != nil {
			return nil, fmt.Errorf("section %s: %w", section.name, p.err)
		}
	}
	return p.layer, nil
}

func (p *parser) readTableOfContents() map[string]uint64 {
	const nameBytes, entryBytes = 16, 32
	p.offset = p.readUint64()
	sectionOffsets := map[string]uint64{}
	for range p.readCount(entryBytes, 2*entryBytes) {
		name, _, _ := bytes.Cut(p.readBytes(1, nameBytes), []byte{0})
		sectionOffsets[string(name)] = p.readUint64()
		p.readUint64() // skip the section size
	}
	return sectionOffsets
}

// allocateTable allocates count elements within the budget. It returns nil if c has an error or the allocation fails.
func allocateTable[T any](c *cursor, count int) []T {
	if c.err != nil {
		return nil
	}
	table, err := layer.Allocate[T](c.budget, count, layerPurpose)
	c.recordError(err)
	return table
}

func (p *parser) readTokens() {
	count, byteCount := p.readUint64(), p.readUint64()
	content := p.readCompressed(byteCount, byteCount)
	if terminatorCount := bytes.Count(content, []byte{0}); count > uint64(terminatorCount) {
		p.recordError(fmt.Errorf("there are %d tokens, expected %d", terminatorCount, count))
	}
	rest := unsafe.String(unsafe.SliceData(content), len(content))
	p.tokens = allocateTable[string](&p.cursor, int(count))
	for i := range p.tokens {
		p.tokens[i], rest, _ = strings.Cut(rest, "\x00")
	}
}

func (p *parser) readStrings() {
	p.stringTokens = make([]uint32, p.readCount(4, 4))
	for i := range p.stringTokens {
		p.stringTokens[i] = p.readUint32()
	}
}

func (p *parser) readFields() {
	nameIndices := p.readIndices(p.readUint64())
	repBytes := 8 * uint64(len(nameIndices))
	reps := p.readCompressed(repBytes, repBytes)
	p.fields = allocateTable[field](&p.cursor, len(nameIndices))
	for i := range p.fields {
		p.fields[i] = field{p.getToken(uint32(nameIndices[i])), valueRep(binary.LittleEndian.Uint64(reps[8*i:]))}
		p.recordAssetPath(p.fields[i].rep)
	}
}

func (p *parser) recordAssetPath(rep valueRep) {
	if rep.getType() == typeAssetPath && rep&inlinedFlag != 0 {
		p.layer.AssetPaths = append(p.layer.AssetPaths, p.getToken(uint32(rep)))
	}
}

func (p *parser) readFieldSets() { p.fieldSets = p.readIndices(p.readUint64()) }
