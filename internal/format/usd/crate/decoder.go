package crate

import (
	"encoding/binary"
	"fmt"
	"math"

	"orbitviewer/internal/base/float16"
	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/format/usd/layer"
)

// minCompressedCount is the length below which an array is stored uncompressed, even if compressedFlag is set.
const minCompressedCount = 16

func (f *file) DecodeString(v layer.Value) (string, error) {
	c := f.newCursor(0)
	getElement := c.getToken
	if valueRep(v.Location).getType() == typeString {
		getElement = c.getString
	}
	element := getElement(uint32(v.Location))
	return element, c.err
}

func (f *file) DecodeStrings(v layer.Value) ([]string, error) {
	if !v.IsArray {
		element, err := f.DecodeString(v)
		return []string{element}, err
	}
	rep := valueRep(v.Location)
	c, count := f.openArray(rep)
	indices := c.readBytes(count, 4)
	elements := allocateTable[string](&c, len(indices)/4)
	for i := range elements {
		if index := binary.LittleEndian.Uint32(indices[4*i:]); rep.getType() == typeToken {
			elements[i] = c.getToken(index)
		} else {
			elements[i] = c.getString(index)
		}
	}
	return elements, c.err
}

func (f *file) DecodeTuple(v layer.Value) (tuple layer.Tuple, err error) {
	rep := valueRep(v.Location)
	layout := valueLayouts[rep.getType()]
	components, byteCount := tuple[:layout.width], uint64(layout.width)*layout.component.getByteCount()
	if rep&inlinedFlag == 0 {
		c := f.newCursor(rep.getPayload())
		if data := c.readBytes(1, byteCount); c.err == nil {
			convertComponents(components, data, layout.component)
		}
		return tuple, c.err
	}
	var inlined [4]byte
	binary.LittleEndian.PutUint32(inlined[:], uint32(rep))
	switch {
	case byteCount <= uint64(len(inlined)):
		convertComponents(components, inlined[:], layout.component)
	case layout.width == 1 && layout.component == componentDouble:
		convertComponents(components, inlined[:], componentFloat)
	case layout.width == 1:
		convertComponents(components, inlined[:], componentInt32)
	default: // a vector, or the diagonal of a matrix, is inlined as 8-bit integers
		for i, stride := 0, int(layout.matrixRowCount)+1; i*stride < len(components); i++ {
			components[i*stride] = float64(int8(inlined[i]))
		}
	}
	return tuple, nil
}

func (f *file) DecodeFloat32s(v layer.Value) ([]float32, error) { return decodeArray[float32](f, v) }
func (f *file) DecodeFloat64s(v layer.Value) ([]float64, error) { return decodeArray[float64](f, v) }
func (f *file) DecodeInt32s(v layer.Value) ([]int32, error)     { return decodeArray[int32](f, v) }

// openArray returns a cursor at the elements of an array, and their count.
func (f *file) openArray(rep valueRep) (c cursor, count uint64) {
	switch c = f.newCursor(rep.getPayload()); {
	case c.offset == 0: // an empty array has no data
	case f.minorVersion >= arrayCount64Version:
		count = c.readUint64()
	case f.minorVersion >= noArrayRankVersion:
		count = uint64(c.readUint32())
	default:
		count = c.readUint64() >> 32 // the low 32 bits are the array's rank, which is unused
	}
	return c, count
}

func decodeArray[T layer.Component](f *file, v layer.Value) (components []T, err error) {
	if !v.IsArray {
		tuple, err := f.DecodeTuple(v)
		for _, component := range tuple[:v.Width] {
			components = append(components, T(component))
		}
		return components, err
	}
	rep := valueRep(v.Location)
	c, count := f.openArray(rep)
	switch layout := valueLayouts[rep.getType()]; {
	case rep&compressedFlag == 0 || count < minCompressedCount || layout.width > 1:
		components = readComponents[T](&c, count, layout)
	case layout.component < componentHalf:
		components = readIntegers[T](&c, count, max(4, layout.component.getByteCount()), layout.component == componentUint32)
	default:
		components = readCompressedFloats[T](&c, count, layout)
	}
	if c.err != nil {
		return nil, c.err
	}
	return components, nil
}

func readComponents[T layer.Component](c *cursor, count uint64, layout valueLayout) []T {
	data := c.readBytes(count, uint64(layout.width)*layout.component.getByteCount())
	if c.err != nil {
		return nil
	}
	components, err := layer.Allocate[T](c.budget, int(count)*int(layout.width), "arrays")
	if c.recordError(err); err != nil {
		return nil
	}
	if _, isFloat32 := any(T(0)).(float32); isFloat32 && layout.component == componentFloat {
		copy(memory.ToBytes(components), data) // every supported processor is little-endian
	} else {
		convertComponents(components, data, layout.component)
	}
	return components
}

// readCompressedFloats reads count floats, which are stored as compressed integers (encoding 'i') or as compressed
// indices into a lookup table (encoding 't').
func readCompressedFloats[T layer.Component](c *cursor, count uint64, layout valueLayout) []T {
	switch encoding := c.readUnsigned(1); encoding {
	case 'i':
		return readIntegers[T](c, count, 4, false)
	case 't':
		table := readComponents[T](c, uint64(c.readUint32()), layout)
		indices := c.readIndices(count)
		components := allocateTable[T](c, len(indices))
		for i := 0; i < len(components) && c.err == nil; i++ {
			components[i] = lookUpEntry(c, table, uint64(indices[i]), "lookup table")
		}
		return components
	default:
		c.recordError(fmt.Errorf("array encoding %d is not defined", encoding))
		return nil
	}
}

// convertComponents fills output from data, which must be long enough.
func convertComponents[T layer.Component](output []T, data []byte, component componentType) {
	for i := range output {
		switch component {
		case componentUint8:
			output[i] = T(data[i])
		case componentInt32:
			output[i] = T(int32(binary.LittleEndian.Uint32(data[4*i:])))
		case componentUint32:
			output[i] = T(binary.LittleEndian.Uint32(data[4*i:]))
		case componentInt64:
			output[i] = T(int64(binary.LittleEndian.Uint64(data[8*i:])))
		case componentHalf:
			output[i] = T(float16.Decode(binary.LittleEndian.Uint16(data[2*i:])))
		case componentFloat:
			output[i] = T(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		case componentDouble:
			output[i] = T(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
		}
	}
}
