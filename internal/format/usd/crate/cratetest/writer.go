// Package cratetest writes USD's binary format for tests.
package cratetest

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/pierrec/lz4/v4"

	"orbitviewer/internal/format/usd/layer"
)

// These are the flag bits of a value's 64-bit representation (ValueRep in OpenUSD).
const (
	Array      uint64 = 1 << 63
	Inlined    uint64 = 1 << 62
	Compressed uint64 = 1 << 61
)

// These are values of OpenUSD's SdfSpecType.
const (
	AttributeSpec  = 1
	PrimSpec       = 6
	PseudoRootSpec = 7
	VariantSpec    = 10
)

// These are value type codes from OpenUSD's crateDataTypes.h.
const (
	TypeBool                = 1
	TypeInt                 = 3
	TypeUInt                = 4
	TypeInt64               = 5
	TypeHalf                = 7
	TypeFloat               = 8
	TypeDouble              = 9
	TypeToken               = 11
	TypeAssetPath           = 12
	TypeMatrix3d            = 14
	TypeMatrix4d            = 15
	TypeQuatd               = 16
	TypeQuath               = 18
	TypeVec2d               = 19
	TypeVec2f               = 20
	TypeVec2h               = 21
	TypeVec3d               = 23
	TypeVec3f               = 24
	TypeVec4d               = 27
	TypeDictionary          = 31
	TypeStringListOp        = 33
	TypePathListOp          = 34
	TypeReferenceListOp     = 35
	TypeInt64ListOp         = 37
	TypeTokenVector         = 41
	TypeSpecifier           = 42
	TypeVariantSelectionMap = 45
	TypeTimeSamples         = 46
	TypePayload             = 47
	TypeDoubleVector        = 48
	TypeLayerOffsetVector   = 49
	TypeStringVector        = 50
	TypeValueBlock          = 51
	TypePayloadListOp       = 55
	TypeSpline              = 59
)

const (
	headerBytes           = 88
	contentsPointerOffset = 16 // byte offset of the header field that points to the table of contents
	sectionNameBytes      = 16
)

// Writer accumulates the values and the specs of a file.
type Writer struct {
	Root *PathNode

	data         []byte
	tokens       []string
	tokenIndices map[string]uint32
	fieldNames   []int64
	fieldReps    []uint64
	fieldSets    []int64
	specs        [3][]int64 // path indices, field sets and spec types
	pathCount    int64
}

// PathNode is an element of the path tree.
type PathNode struct {
	index, token int64 // the token is negated for a property
	children     []*PathNode
}

// Field is a named value of a spec. Rep is a result of NewRep or Writer.AddValue.
type Field struct {
	Name string
	Rep  uint64
}

// NewWriter returns a writer for a file of version 0.minorVersion.
func NewWriter(minorVersion byte) *Writer {
	w := &Writer{Root: &PathNode{index: 1}, pathCount: 2, data: make([]byte, headerBytes), tokenIndices: map[string]uint32{}} // path index 0 is reserved for the empty path
	copy(w.data, "PXR-USDC\x00"+string(rune(minorVersion)))
	// As in OpenUSD, a placeholder occupies token index 0, because a property is marked by negating its token index.
	w.AddToken(";-)")
	return w
}

// AddToken adds token if it is new, and returns its index. The token table and the string table use the same indices.
func (w *Writer) AddToken(token string) uint32 {
	if _, exists := w.tokenIndices[token]; !exists {
		w.tokenIndices[token], w.tokens = uint32(len(w.tokens)), append(w.tokens, token)
	}
	return w.tokenIndices[token]
}

// NewRep returns the 64-bit representation of a value. payload is a file offset or, with the Inlined flag, the value.
func NewRep(flags uint64, valueType byte, payload uint64) uint64 {
	return flags | uint64(valueType)<<48 | payload
}

// AddValue stores data, and returns the representation that refers to it.
func (w *Writer) AddValue(flags uint64, valueType byte, data ...[]byte) uint64 {
	offset := len(w.data)
	w.data = append(w.data, slices.Concat(data...)...)
	return NewRep(flags, valueType, uint64(offset))
}

// Pack returns the little-endian encoding of fixed-size values.
func Pack[T any](values ...T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

// PackCount encodes the length of an array or a vector.
func PackCount(count int) []byte { return Pack(uint64(count)) }

// AddChild returns the child of parent named element, adding the child if it does not exist.
func (w *Writer) AddChild(parent *PathNode, element string, isProperty bool) *PathNode {
	token := int64(w.AddToken(element))
	if isProperty {
		token = -token
	}
	if i := slices.IndexFunc(parent.children, func(child *PathNode) bool { return child.token == token }); i >= 0 {
		return parent.children[i]
	}
	// Children are stored in reverse order, to test that the reader takes their order from the primChildren field.
	parent.children = slices.Insert(parent.children, 0, &PathNode{index: w.pathCount, token: token})
	w.pathCount++
	return parent.children[0]
}

func (w *Writer) packPath(path layer.Path) []byte {
	if path == "" {
		return Pack[uint32](0)
	}
	primPath, property := path.SplitProperty()
	node := w.Root
	for name := range strings.SplitSeq(string(primPath[1:]), "/") {
		node = w.AddChild(node, name, false)
	}
	if property != "" {
		node = w.AddChild(node, property, true)
	}
	return Pack(uint32(node.index))
}

// AddSpec adds the spec at path.
func (w *Writer) AddSpec(path *PathNode, specType int64, fields ...Field) {
	for i, value := range [...]int64{path.index, int64(len(w.fieldSets)), specType} {
		w.specs[i] = append(w.specs[i], value)
	}
	for _, f := range fields {
		w.fieldSets = append(w.fieldSets, int64(len(w.fieldReps)))
		w.fieldNames, w.fieldReps = append(w.fieldNames, int64(w.AddToken(f.Name))), append(w.fieldReps, f.Rep)
	}
	w.fieldSets = append(w.fieldSets, -1)
}

// Compress returns data compressed as a single LZ4 block, preceded by the 64-bit size and a chunk count of 0.
func Compress(data []byte) []byte {
	block := make([]byte, lz4.CompressBlockBound(len(data)))
	byteCount, err := lz4.CompressBlock(data, block, nil)
	if err != nil {
		panic(err)
	}
	return slices.Concat(PackCount(1+byteCount), []byte{0}, block[:byteCount])
}

// CompressIntegers delta-encodes and compresses values as integers of integerBytes (4 or 8) bytes. It always declares 1
// as the most common difference.
func CompressIntegers(values []int64, integerBytes int) []byte {
	codes, previous := make([]byte, (len(values)+3)/4), int64(0)
	var differences []byte
	for i, value := range values {
		difference, code := value-previous, 1
		if previous = value; difference == 1 {
			continue
		}
		// Select the smallest code whose bit width, integerBytes<<code, can represent difference.
		for code < 3 && difference != difference<<(64-integerBytes<<code)>>(64-integerBytes<<code) {
			code++
		}
		codes[i/4] |= byte(code << (2 * (i % 4)))
		differences = append(differences, Pack(difference)[:integerBytes<<code>>3]...)
	}
	return Compress(slices.Concat(Pack[int64](1)[:integerBytes], codes, differences))
}

func compressColumns(columns ...[]int64) []byte {
	data := PackCount(len(columns[0]))
	for _, column := range columns {
		data = append(data, CompressIntegers(column, 4)...)
	}
	return data
}

// appendPaths appends one row per node of siblings and their descendants, in pre-order. The columns are the path index,
// the token index and the jump. The jump is -2 if the node has neither a child nor a next sibling, -1 if it has only a
// child, and 0 if it has only a next sibling. If it has both, the jump is the row distance to the next sibling.
func appendPaths(columns *[3][]int64, siblings []*PathNode) {
	for i, node := range siblings {
		row := len(columns[0])
		columns[0], columns[1], columns[2] = append(columns[0], node.index), append(columns[1], node.token), append(columns[2], 0)
		appendPaths(columns, node.children)
		switch isLast := i == len(siblings)-1; {
		case isLast && node.children == nil:
			columns[2][row] = -2
		case isLast:
			columns[2][row] = -1
		case node.children != nil:
			columns[2][row] = int64(len(columns[0]) - row)
		}
	}
}

// Finish encodes the tables, and returns the complete file.
func (w *Writer) Finish() []byte {
	tokenText := []byte(strings.Join(w.tokens, "\x00") + "\x00")
	stringTable := PackCount(len(w.tokens))
	for i := range w.tokens {
		stringTable = append(stringTable, Pack(uint32(i))...)
	}
	var paths [3][]int64
	appendPaths(&paths, []*PathNode{w.Root})
	sections := [...][]byte{
		slices.Concat(PackCount(len(w.tokens)), PackCount(len(tokenText)), Compress(tokenText)), stringTable,
		slices.Concat(compressColumns(w.fieldNames), Compress(Pack(w.fieldReps...))), compressColumns(w.fieldSets),
		slices.Concat(Pack(w.pathCount), compressColumns(paths[:]...)), compressColumns(w.specs[:]...),
	}
	data, contents := slices.Clone(w.data), PackCount(len(sections))
	for i, name := range [...]string{"TOKENS", "STRINGS", "FIELDS", "FIELDSETS", "PATHS", "SPECS"} {
		contents = slices.Concat(contents, []byte(name), make([]byte, sectionNameBytes-len(name)), PackCount(len(data)), PackCount(len(sections[i])))
		data = append(data, sections[i]...)
	}
	copy(data[contentsPointerOffset:], PackCount(len(data)))
	return append(data, contents...)
}
