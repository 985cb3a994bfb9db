package crate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/usd/crate"
	ct "orbitviewer/internal/format/usd/crate/cratetest"
	"orbitviewer/internal/format/usd/layer"
)

// parsePrim adds one prim to w, parses the resulting file, and returns the prim's spec. The prim has the given fields,
// and one attribute whose default value is valueRep.
func parsePrim(t *testing.T, w *ct.Writer, valueRep uint64, fields ...ct.Field) *layer.PrimSpec {
	t.Helper()
	prim := w.AddChild(w.Root, "A", false)
	w.AddSpec(prim, ct.PrimSpec, fields...)
	w.AddSpec(w.AddChild(prim, "a", true), ct.AttributeSpec, ct.Field{Name: "default", Rep: valueRep})
	l, err := crate.Parse(w.Finish(), ct.NewBudget(t, 0))
	if err != nil {
		t.Fatal(err)
	}
	return l.Root.Children[0]
}

func decodeValue(t *testing.T, minorVersion byte, flags uint64, valueType byte, data ...[]byte) ([]float64, error) {
	t.Helper()
	w := ct.NewWriter(minorVersion)
	return layer.DecodeArray[float64](parsePrim(t, w, w.AddValue(flags, valueType, data...)).Properties[0].Default)
}

func TestInlinedValues(t *testing.T) {
	for _, c := range []struct {
		name      string
		valueType byte
		payload   uint32
		expected  []float64
	}{
		{"bool", ct.TypeBool, 1, []float64{1}},
		{"int", ct.TypeInt, 0xfffffffe, []float64{-2}},
		{"int64", ct.TypeInt64, 0xfffffffd, []float64{-3}},
		{"subnormal half", ct.TypeHalf, 0x8001, []float64{-0x1p-24}},
		{"double", ct.TypeDouble, math.Float32bits(1.5), []float64{1.5}},
		{"half2", ct.TypeVec2h, 0x7c00_3e00, []float64{1.5, math.Inf(1)}},
		{"float3", ct.TypeVec3f, 0x03ff01, []float64{1, -1, 3}},
		{"matrix3d", ct.TypeMatrix3d, 0x03fe01, []float64{1, 0, 0, 0, -2, 0, 0, 0, 3}},
	} {
		value := parsePrim(t, ct.NewWriter(8), ct.NewRep(ct.Inlined, c.valueType, uint64(c.payload))).Properties[0].Default
		if actual, err := layer.DecodeArray[float64](value); err != nil || !slices.Equal(actual, c.expected) {
			t.Errorf("%s: %v and error %v, expected %v", c.name, actual, err, c.expected)
		}
	}
}

func TestArrayEncodings(t *testing.T) {
	const compressedArray = ct.Array | ct.Compressed
	integers := slices.Repeat([]int64{0, 1, 2, -100, 30_000, -2_000_000}, 3)
	toFloats := func(convert func(int64) float64) (floats []float64) {
		for _, integer := range integers {
			floats = append(floats, convert(integer))
		}
		return floats
	}
	floats, count := toFloats(func(i int64) float64 { return float64(i) }), ct.PackCount(len(integers))
	for name, c := range map[string]struct {
		minorVersion, valueType byte
		flags                   uint64
		data                    [][]byte
		expected                []float64
	}{
		"version 0.4":      {4, ct.TypeFloat, ct.Array, [][]byte{ct.Pack[uint32](1, 2), ct.Pack[float32](3, 4)}, []float64{3, 4}},
		"version 0.6":      {6, ct.TypeVec2f, ct.Array, [][]byte{ct.Pack[uint32](1), ct.Pack[float32](3, 4)}, []float64{3, 4}},
		"half quaternions": {8, ct.TypeQuath, ct.Array, [][]byte{ct.PackCount(1), ct.Pack[uint16](0, 0x3800, 0xc000, 0x3c00)}, []float64{0, 0.5, -2, 1}},
		"short array":      {8, ct.TypeInt, compressedArray, [][]byte{ct.PackCount(2), ct.Pack[int32](-1, 5)}, []float64{-1, 5}},
		"int":              {8, ct.TypeInt, compressedArray, [][]byte{count, ct.CompressIntegers(integers, 4)}, floats},
		"uint":             {8, ct.TypeUInt, compressedArray, [][]byte{count, ct.CompressIntegers(integers, 4)}, toFloats(func(i int64) float64 { return float64(uint32(i)) })},
		"int64":            {8, ct.TypeInt64, compressedArray, [][]byte{count, ct.CompressIntegers(integers, 8)}, floats},
		"integral floats":  {8, ct.TypeFloat, compressedArray, [][]byte{count, {'i'}, ct.CompressIntegers(integers, 4)}, floats},
		"lookup table": {
			8, ct.TypeDouble, compressedArray, [][]byte{count, {'t'}, ct.Pack[uint32](2), ct.Pack(0.5, -7), ct.CompressIntegers(slices.Repeat([]int64{1, 0}, 9), 4)},
			slices.Repeat([]float64{-7, 0.5}, 9),
		},
	} {
		if actual, err := decodeValue(t, c.minorVersion, c.flags, c.valueType, c.data...); err != nil || !slices.Equal(actual, c.expected) {
			t.Errorf("%s: %v and error %v, expected %v", name, actual, err, c.expected)
		}
	}
}

// The input is the example in OpenUSD's integerCoding.cpp, split into two LZ4 chunks that contain only literals.
func TestIntegerCodingInSeveralChunks(t *testing.T) {
	chunks := slices.Concat([]byte{2}, ct.Pack[int32](9), []byte{0x80, 1, 0, 0, 0, 0b11_00_00_01, 0b01_00_01, 0, 0}, ct.Pack[int32](8), []byte{0x70, 123}, ct.Pack[int32](100_000), []byte{0, 0})
	actual, err := decodeValue(t, 8, ct.Array|ct.Compressed, ct.TypeInt, ct.PackCount(16), ct.PackCount(len(chunks)), chunks)
	if expected := []float64{123, 124, 125, 100125, 100125, 100126, 100126, 100127}; err != nil || !slices.Equal(actual[:8], expected) {
		t.Errorf("%v and error %v, expected the prefix %v", actual, err, expected)
	}
}

func TestInvalidArraysFailBeforeAllocating(t *testing.T) {
	for _, c := range []struct {
		flags    uint64
		data     [][]byte
		expected string
	}{
		{0, [][]byte{ct.PackCount(1 << 30)}, "exceed the file size"},
		{ct.Compressed, [][]byte{ct.PackCount(1 << 62), {'i'}}, "exceeds the maximum for a file of"},
		{ct.Compressed, [][]byte{ct.PackCount(100_000), {'i'}, ct.Compress([]byte("abc"))}, "cannot contain the declared"},
		{ct.Compressed, [][]byte{ct.PackCount(16), {'i'}, ct.Compress(slices.Repeat([]byte{0xff}, 9))}, "truncated"},
		{ct.Compressed, [][]byte{ct.PackCount(16), {'i'}, ct.PackCount(3), {0, 0xff, 0xff}}, "LZ4 data is corrupt"},
		{ct.Compressed, [][]byte{ct.PackCount(16), {'t'}, ct.Pack[uint32](0), ct.CompressIntegers(make([]int64, 16), 4)}, "lookup table index 0 is out of range"},
		{ct.Compressed, [][]byte{ct.PackCount(16), {'x'}}, "array encoding 120"},
	} {
		ft.AssertFailsWithoutAllocating(t, c.expected, func() error {
			_, err := decodeValue(t, 8, ct.Array|c.flags, ct.TypeFloat, c.data...)
			return err
		})
	}
}

func TestSinglePayloadInVersion07(t *testing.T) {
	w := ct.NewWriter(7)
	prim := parsePrim(t, w, 0, ct.Field{Name: "payload", Rep: w.AddValue(0, ct.TypePayload, ct.Pack(w.AddToken("b.usd"), 0))})
	ft.AssertEqual(t, "payloads", fmt.Sprint(prim.Arcs.Payloads.Apply(nil)), "[{b.usd <> {0 1}}]")
}

func TestInvalidStructure(t *testing.T) {
	validFile := ct.Convert(t, "#usda 1.0\ndef \"A\" {}")
	deepWriter := ct.NewWriter(8)
	for node, i := deepWriter.Root, 0; i < 2*layer.MaxDepth; i++ {
		node = deepWriter.AddChild(node, "A", false)
	}
	for expected, content := range map[string]string{
		"header: ":                                validFile[:12],
		"table of contents: ":                     validFile[:len(validFile)-1],
		"binary version 0.3.0 is not supported":   strings.Replace(validFile, "USDC\x00\x08", "USDC\x00\x03", 1),
		"section PATHS is missing":                strings.Replace(validFile, "PATHS", "OTHER", 1),
		"nesting depth exceeds the limit of 1000": string(deepWriter.Finish()),
	} {
		ft.AssertFailsWithoutAllocating(t, expected, func() error {
			_, err := crate.Parse([]byte(content), ct.NewBudget(t, 0))
			return err
		})
	}
}
