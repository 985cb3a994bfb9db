package ply

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

const (
	maxHeaderBytes = 256 << 10
	maxListLength  = 1 << 20
	maxStripLength = 1 << 28 // higher than maxListLength, because one list usually contains all strips of a mesh
)

// scalarType is a PLY numeric type.
type scalarType uint8

const (
	typeNone scalarType = iota
	typeInt8
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFloat32
	typeFloat64
)

var scalarTypes = [...]struct {
	name, sizedName string
	byteCount       int
}{
	typeInt8:    {"char", "int8", 1},
	typeUint8:   {"uchar", "uint8", 1},
	typeInt16:   {"short", "int16", 2},
	typeUint16:  {"ushort", "uint16", 2},
	typeInt32:   {"int", "int32", 4},
	typeUint32:  {"uint", "uint32", 4},
	typeInt64:   {"long", "int64", 8},
	typeUint64:  {"ulong", "uint64", 8},
	typeFloat32: {"float", "float32", 4},
	typeFloat64: {"double", "float64", 8},
}

func parseScalarType(name string) (scalarType, error) {
	for valueType := typeInt8; valueType <= typeFloat64; valueType++ {
		if name == scalarTypes[valueType].name || name == scalarTypes[valueType].sizedName {
			return valueType, nil
		}
	}
	return typeNone, fmt.Errorf("%.40q is not a PLY property type", name)
}

// semantic is the meaning of a property, derived from its name.
type semantic uint8

const (
	semanticUnused semantic = iota
	semanticX
	semanticY
	semanticZ
	semanticNX
	semanticNY
	semanticNZ
	semanticRed
	semanticGreen
	semanticBlue
	semanticAlpha
	semanticSplatRed
	semanticSplatGreen
	semanticSplatBlue
	semanticU
	semanticV
	semanticTextureIndex
	semanticEdgeStart
	semanticEdgeEnd
	semanticVertexIndices // list property
	semanticFaceUVs       // list property
	semanticCount
)

var propertyNames = [semanticCount][]string{
	semanticX: {"x"}, semanticY: {"y"}, semanticZ: {"z"},
	semanticNX: {"nx", "normal_x"}, semanticNY: {"ny", "normal_y"}, semanticNZ: {"nz", "normal_z"},
	semanticRed: {"red", "diffuse_red", "r"}, semanticGreen: {"green", "diffuse_green", "g"}, semanticBlue: {"blue", "diffuse_blue", "b"},
	semanticAlpha:    {"alpha", "diffuse_alpha"},
	semanticSplatRed: {"f_dc_0"}, semanticSplatGreen: {"f_dc_1"}, semanticSplatBlue: {"f_dc_2"},
	semanticU: {"s", "u", "texture_u", "texture_s"}, semanticV: {"t", "v", "texture_v", "texture_t"},
	semanticTextureIndex: {"texnumber"}, semanticEdgeStart: {"vertex1"}, semanticEdgeEnd: {"vertex2"},
	semanticVertexIndices: {"vertex_indices", "vertex_index"}, semanticFaceUVs: {"texcoord"},
}

func findSemantic(name string, isList bool) semantic {
	for s, names := range propertyNames {
		for _, candidate := range names {
			if name == candidate && isList == (semantic(s) >= semanticVertexIndices) {
				return semantic(s)
			}
		}
	}
	return semanticUnused
}

type property struct {
	valueType  scalarType
	lengthType scalarType // typeNone unless the property is a list
	semantic   semantic
}

type element struct {
	name           string
	declaredCount  int
	recordCount    int // the number of records in the file
	maxListLength  int
	properties     []property
	propertyNames  []string                  // parallel to properties
	valueTypes     [semanticCount]scalarType // typeNone for a semantic that no property has
	minRecordBytes int                       // size of a binary record whose lists are empty
	hasList        bool
}

// isTruncated reports whether e has fewer records than the header declares.
func (e *element) isTruncated() bool { return e.recordCount < e.declaredCount }

// hasSemantics reports whether e has a property for every semantic from first to last, inclusive.
func (e *element) hasSemantics(first, last semantic) bool {
	for s := first; s <= last; s++ {
		if e.valueTypes[s] == typeNone {
			return false
		}
	}
	return true
}

type header struct {
	encoding     string
	elements     []*element
	comments     []string
	texturePaths []string
}

// readHeader parses the header, and leaves scanner at the first byte of the body.
func readHeader(scanner *text.Scanner) (*header, error) {
	for scanner.HasLine() && scanner.Peek() == '\n' {
		scanner.SkipLine()
	}
	if string(scanner.ReadKeyword()) != "ply" {
		return nil, errors.New(`not a PLY file: the first line is not "ply"`)
	}
	h := new(header)
	for scanner.SkipLine(); scanner.HasLine(); scanner.SkipLine() {
		keyword := string(scanner.ReadKeyword())
		if strings.Contains(keyword, "\u00a0") {
			return nil, fmt.Errorf("line %d contains a no-break space (U+00A0) instead of an ASCII space", scanner.GetLineNumber())
		}
		if keyword == "end_header" {
			if scanner.SkipLine(); h.encoding == "" {
				return nil, errors.New("the header has no format line")
			}
			return h, nil
		}
		if err := h.readLine(keyword, scanner); err != nil {
			return nil, fmt.Errorf("line %d: %w", scanner.GetLineNumber(), err)
		}
	}
	return nil, fmt.Errorf("no end_header line in the first %d KiB: the file may be truncated", maxHeaderBytes>>10)
}

func (h *header) readLine(keyword string, scanner *text.Scanner) error {
	switch keyword {
	case "format":
		switch h.encoding = string(scanner.ReadKeyword()); h.encoding {
		case "ascii", "binary_little_endian", "binary_big_endian":
		default:
			return fmt.Errorf("format %.40q is not ascii, binary_little_endian or binary_big_endian", h.encoding)
		}
	case "comment", "obj_info":
		const tag = "TextureFile"
		if comment := scanner.ReadRemainder(); len(comment) > len(tag) && strings.EqualFold(comment[:len(tag)], tag) {
			h.texturePaths = append(h.texturePaths, strings.Trim(comment[len(tag):], " \t\""))
		} else {
			h.comments = append(h.comments, comment)
		}
	case "element":
		name, countText := string(scanner.ReadKeyword()), string(scanner.ReadToken())
		recordCount, err := strconv.ParseUint(countText, 10, 32)
		if err != nil {
			return fmt.Errorf("element %.40q: count %.40q is not an unsigned 32-bit integer", name, countText)
		}
		e := &element{name: name, declaredCount: int(recordCount), recordCount: int(recordCount), maxListLength: maxListLength}
		if name == "tristrips" {
			e.maxListLength = maxStripLength
		}
		h.elements = append(h.elements, e)
	case "property":
		if len(h.elements) == 0 {
			return errors.New("property is declared before the first element")
		}
		return h.elements[len(h.elements)-1].readProperty(scanner)
	}
	return nil
}

func (e *element) readProperty(scanner *text.Scanner) (err error) {
	var p property
	typeName := string(scanner.ReadKeyword())
	if typeName == "list" {
		if p.lengthType, err = parseScalarType(string(scanner.ReadKeyword())); err != nil {
			return err
		}
		typeName = string(scanner.ReadKeyword())
	}
	if p.valueType, err = parseScalarType(typeName); err != nil {
		return err
	}
	name := string(scanner.ReadKeyword())
	if s := findSemantic(name, p.lengthType != typeNone); e.valueTypes[s] == typeNone {
		if s >= semanticRed && s <= semanticAlpha && (p.valueType == typeInt8 || p.valueType == typeInt16) {
			p.valueType++ // selects the unsigned type of the same size, because a colour channel cannot be negative
		}
		p.semantic, e.valueTypes[s] = s, p.valueType
	}
	if p.lengthType == typeNone {
		e.minRecordBytes += scalarTypes[p.valueType].byteCount
	} else {
		e.minRecordBytes, e.hasList = e.minRecordBytes+scalarTypes[p.lengthType].byteCount, true
	}
	e.properties, e.propertyNames = append(e.properties, p), append(e.propertyNames, name)
	return nil
}

// findElement returns the first element with this name and a non-zero count, or an empty element.
func (h *header) findElement(name string) *element {
	for _, e := range h.elements {
		if e.name == name && e.recordCount > 0 {
			return e
		}
	}
	return new(element)
}

// validateCounts rejects element counts that imply a file size above source.MaxFileBytes. It also rejects an element
// that has records but no properties, and removes an element that has neither.
func (h *header) validateCounts() error {
	remainingBytes := source.MaxFileBytes
	for _, e := range h.elements {
		recordBytes := int64(e.minRecordBytes)
		if h.encoding == "ascii" {
			recordBytes = 2 * int64(len(e.properties)) // one digit and one separator per property
		}
		if e.declaredCount > 0 && len(e.properties) == 0 {
			return fmt.Errorf("element %.40q has no properties", e.name)
		}
		if remainingBytes -= recordBytes * int64(e.declaredCount); remainingBytes < 0 {
			return fmt.Errorf("element %.40q: header declares %d records, which exceeds the file size limit of %d GiB", e.name, e.declaredCount, source.MaxFileBytes>>30)
		}
	}
	h.elements = slices.DeleteFunc(h.elements, func(e *element) bool { return len(e.properties) == 0 })
	return nil
}

// reportCountMismatches adds a diagnostic for each element whose count in the header is wrong.
func (h *header) reportCountMismatches(report *scene.Report) {
	for _, e := range h.elements {
		location := fmt.Sprintf("element %.40q", e.name)
		message := fmt.Sprintf("%d records are declared, but the file contains %d", e.declaredCount, e.recordCount)
		if e.isTruncated() {
			report.Add(scene.InvalidData, location, message+": it may be truncated")
		} else if e.recordCount > e.declaredCount {
			report.Add(scene.Repair, location, message+"; all were read")
		}
	}
}

func (e *element) validateListLength(length float64) error {
	if length >= 0 && length <= float64(e.maxListLength) && length == float64(int(length)) {
		return nil
	}
	return fmt.Errorf("list length %v is not an integer from 0 to %d", length, e.maxListLength)
}
