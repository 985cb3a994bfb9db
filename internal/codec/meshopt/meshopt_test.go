package meshopt

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

var (
	modes   = []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}
	filters = []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
)

type bufferView struct {
	src           []byte
	count, stride int
	mode, filter  string
}

func (v bufferView) decodeInto(dst []byte) ([]byte, error) {
	return dst, Decode(dst, v.src, v.count, v.stride, v.mode, v.filter)
}

func (v bufferView) decodePrefilled() ([]byte, error) {
	return v.decodeInto(bytes.Repeat([]byte{0x5a}, v.count*v.stride))
}

func (v bufferView) assertDecodesTo(t *testing.T, expected []byte) {
	t.Helper()
	if actual, err := v.decodePrefilled(); err != nil || !bytes.Equal(actual, expected) {
		t.Errorf("%s %s: actual %v, error %v, expected %v", v.mode, v.filter, actual, err, expected)
	}
}

func (v bufferView) benchmarkDecode(b *testing.B) {
	dst := make([]byte, v.count*v.stride)
	b.SetBytes(int64(len(dst)))
	for b.Loop() {
		if _, err := v.decodeInto(dst); err != nil {
			b.Fatal(err)
		}
	}
}

func packValues[T int8 | uint8 | int16 | uint16 | uint32 | float32](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func newTrianglesView(stride int, codes, data []byte) bufferView {
	table := [trianglesTailSize]byte{1: 0x20}
	return bufferView{slices.Concat([]byte{trianglesHeader}, codes, data, table[:]), 3 * len(codes), stride, "TRIANGLES", "NONE"}
}

func newAllCodesView(stride int) bufferView {
	return newTrianglesView(stride, []byte{0xf0, 0x10, 0x02, 0x0f, 0x0e, 0x1d, 0xf1, 0xff, 0xfe}, []byte{0xd8, 0x04, 0xf1, 0x01, 0x04, 0x00})
}

func TestDecodesEveryTriangleCode(t *testing.T) {
	newAllCodesView(4).assertDecodesTo(t, packValues[uint32](0, 1, 2, 2, 1, 3, 2, 3, 1, 2, 1, 300, 2, 300, 301, 301, 300, 300, 4, 301, 5, 299, 301, 5, 0, 1, 2))
	newTrianglesView(2, []byte{0xf0, 0x00}, nil).assertDecodesTo(t, packValues[uint16](0, 1, 2, 0, 2, 3))
}

func newTwoBaselineView(stride int) bufferView {
	return bufferView{[]byte{indicesHeader, 4, 0xe1, 0x12, 4, 3, 0, 0, 0, 0}, 4, stride, "INDICES", ""}
}

func TestDecodesIndicesWithTwoBaselines(t *testing.T) {
	newTwoBaselineView(2).assertDecodesTo(t, packValues[uint16](1, 600, 2, 599))
	newTwoBaselineView(4).assertDecodesTo(t, packValues[uint32](1, 600, 2, 599))
}

func TestFiltersProduceExpectedValues(t *testing.T) {
	for _, c := range []struct {
		filter       string
		in, expected []byte
	}{
		{"OCTAHEDRAL", packValues[int8](3, 0, 7, -1), packValues[int8](76, 0, 102, -1)},
		{"OCTAHEDRAL", packValues[int16](-4, 7, 7, 9), packValues[int16](0, 19660, -26214, 9)},
		{"QUATERNION", packValues[int16](0, -7, 0, 4|2), packValues[int16](-23170, 0, 23170, 0)},
		{"EXPONENTIAL", packValues[uint32](0xff000003, 0x02fffffb), packValues[float32](1.5, -20)},
		{"COLOR", packValues[int8](8, 3, -2, 8|5), packValues[uint8](221, 102, 119, 187)},
		{"COLOR", packValues[int16](8, 3, -2, 8|7), packValues[uint16](221*257, 102*257, 119*257, 65535)},
	} {
		newAttributesView(c.in, len(c.in), 1, c.filter).assertDecodesTo(t, c.expected)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	oneElement := encodeAttributes(make([]byte, 4), 4, 1)
	for cause, v := range map[string]bufferView{
		"unknown mode":                       {oneElement, 1, 4, "POINTS", ""},
		"unknown filter":                     {oneElement, 1, 4, "ATTRIBUTES", "BLUR"},
		"byteStride 4 for filter QUATERNION": {oneElement, 1, 4, "ATTRIBUTES", "QUATERNION"},
		"filter COLOR is not allowed":        {oneElement, 1, 4, "INDICES", "COLOR"},
		"multiple of 4":                      {oneElement, 1, 6, "ATTRIBUTES", ""},
		"expected 2 or 4":                    {oneElement, 3, 1, "TRIANGLES", ""},
		"multiple of 3":                      {oneElement, 4, 2, "TRIANGLES", ""},
		"0xa1":                               {oneElement, 1, 2, "INDICES", ""},
		"channel mode 0x03":                  {append(oneElement[:len(oneElement)-1:len(oneElement)-1], 3), 1, 4, "ATTRIBUTES", ""},
		"trailing data":                      {oneElement, 0, 4, "ATTRIBUTES", ""},
		"unwritten entry":                    newTrianglesView(2, []byte{0x00}, nil),
		"byteStride 0 do not match":          {oneElement, 1, 0, "ATTRIBUTES", ""},
	} {
		_, err := v.decodePrefilled()
		codectest.AssertError(t, err, cause)
	}
}

func newSeedViews() []bufferView {
	views := []bufferView{newAllCodesView(2), newTwoBaselineView(4), newAttributesView(generateRandomWalk(300, 12), 12, 0, "NONE")}
	for _, filter := range filters {
		views = append(views, newAttributesView(generateRandomWalk(70, 8), 8, 1, filter))
	}
	return views
}

func TestEveryTruncationIsRejected(t *testing.T) {
	for _, v := range newSeedViews() {
		for len(v.src) > 0 {
			v.src = slices.Clip(v.src[:len(v.src)-1])
			if _, err := v.decodePrefilled(); err == nil {
				t.Errorf("%s: the first %d bytes decoded without an error", v.mode, len(v.src))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, v := range newSeedViews() {
		f.Add(v.src, uint16(v.count), uint8(v.stride-1), uint8(slices.Index(modes, v.mode)), uint8(max(0, slices.Index(filters, v.filter))))
	}
	f.Fuzz(func(t *testing.T, src []byte, count uint16, stride, mode, filter uint8) {
		v := bufferView{src, int(count % 2048), int(stride) + 1, modes[int(mode)%len(modes)], filters[int(filter)%len(filters)]}
		if first, err := v.decodeInto(make([]byte, v.count*v.stride)); err == nil {
			v.assertDecodesTo(t, first)
			if len(first) > len(src)*MaxExpansion {
				t.Errorf("%d bytes from %d exceed MaxExpansion", len(first), len(src))
			}
		}
	})
}

func BenchmarkTriangles(b *testing.B) {
	newTrianglesView(4, bytes.Repeat([]byte{0xf0, 0x10, 0x00, 0x12, 0x00, 0x13, 0x0e}, 1<<14), nil).benchmarkDecode(b)
}
