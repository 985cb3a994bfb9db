package crate

import "orbitviewer/internal/format/usd/layer"

// valueRep is the 64-bit handle of a value: three flags, a type, and a payload that is a file offset or the value itself.
type valueRep uint64

const (
	arrayFlag      valueRep = 1 << 63
	inlinedFlag    valueRep = 1 << 62
	compressedFlag valueRep = 1 << 61
	arrayEditFlag  valueRep = 1 << 60
)

func (r valueRep) getType() valueType { return valueType(r >> 48) }
func (r valueRep) getPayload() uint64 { return uint64(r) & (1<<48 - 1) }

type valueType uint8

// These are the type codes from OpenUSD's crateDataTypes.h that the parser tests for. The numeric types appear only in
// valueLayouts.
const (
	typeString              valueType = 10
	typeToken               valueType = 11
	typeAssetPath           valueType = 12
	typeDictionary          valueType = 31
	typeStringListOp        valueType = 33
	typePathListOp          valueType = 34
	typeReferenceListOp     valueType = 35
	typeInt64ListOp         valueType = 37
	typeTokenVector         valueType = 41
	typeVariantSelectionMap valueType = 45
	typeTimeSamples         valueType = 46
	typePayload             valueType = 47
	typeDoubleVector        valueType = 48
	typeLayerOffsetVector   valueType = 49
	typeStringVector        valueType = 50
	typeValueBlock          valueType = 51
	typePayloadListOp       valueType = 55
	typeAnimationBlock      valueType = 60
)

// componentType is the encoding of a number.
type componentType uint8

const (
	componentUint8 componentType = iota
	componentInt32
	componentUint32
	componentInt64
	componentHalf
	componentFloat
	componentDouble
)

func (t componentType) getByteCount() uint64 { return [...]uint64{1, 4, 4, 8, 2, 4, 8}[t] }

type valueLayout struct {
	kind           layer.Kind
	component      componentType
	width          uint8 // components per element
	matrixRowCount uint8 // row count of a square matrix; 0 for other types
}

// valueLayouts is indexed by valueType. Codes 1 to 9 are bool, uchar, int, uint, int64, uint64, half, float and double;
// 13 to 15 are matrices; 16 to 18 are quaternions; and 19 to 30 are vectors.
var valueLayouts = [256]valueLayout{
	1: {layer.Number, componentUint8, 1, 0}, 2: {layer.Number, componentUint8, 1, 0},
	3: {layer.Number, componentInt32, 1, 0}, 4: {layer.Number, componentUint32, 1, 0},
	5: {layer.Number, componentInt64, 1, 0}, 6: {layer.Number, componentInt64, 1, 0},
	7: {layer.Number, componentHalf, 1, 0}, 8: {layer.Number, componentFloat, 1, 0}, 9: {layer.Number, componentDouble, 1, 0},

	typeString: {layer.Text, componentUint32, 1, 0}, typeToken: {layer.Text, componentUint32, 1, 0}, typeAssetPath: {layer.Asset, componentUint32, 1, 0},

	13: {layer.Number, componentDouble, 4, 2}, 14: {layer.Number, componentDouble, 9, 3}, 15: {layer.Number, componentDouble, 16, 4},
	16: {layer.Quaternion, componentDouble, 4, 0}, 17: {layer.Quaternion, componentFloat, 4, 0}, 18: {layer.Quaternion, componentHalf, 4, 0},

	19: {layer.Number, componentDouble, 2, 0}, 20: {layer.Number, componentFloat, 2, 0}, 21: {layer.Number, componentHalf, 2, 0}, 22: {layer.Number, componentInt32, 2, 0},
	23: {layer.Number, componentDouble, 3, 0}, 24: {layer.Number, componentFloat, 3, 0}, 25: {layer.Number, componentHalf, 3, 0}, 26: {layer.Number, componentInt32, 3, 0},
	27: {layer.Number, componentDouble, 4, 0}, 28: {layer.Number, componentFloat, 4, 0}, 29: {layer.Number, componentHalf, 4, 0}, 30: {layer.Number, componentInt32, 4, 0},

	56: {layer.Number, componentDouble, 1, 0}, // a time code
}

func (f *file) newValue(rep valueRep) layer.Value {
	layout := valueLayouts[rep.getType()]
	switch {
	case rep.getType() == typeAnimationBlock:
		return layer.Value{}
	case rep.getType() == typeValueBlock:
		return layer.Value{Type: layer.Type{Kind: layer.Blocked}}
	case layout.kind == layer.Absent || rep&arrayEditFlag != 0:
		return layer.Value{Type: layer.Type{Kind: layer.Unsupported}}
	}
	return layer.Value{Decoder: f, Location: uint64(rep), Type: layer.Type{Kind: layout.kind, Width: layout.width, IsArray: rep&arrayFlag != 0}}
}
