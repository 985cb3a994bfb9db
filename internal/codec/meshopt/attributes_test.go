package meshopt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func encodeGroup(deltas []byte, width int) []byte {
	if width == 8 {
		return deltas
	}
	out := make([]byte, 2*width)
	for i := 0; width > 0 && i < deltasPerGroup; i++ {
		sentinel, shift := byte(1<<width-1), 8-width-i*width%8
		if width == 1 {
			shift = i % 8
		}
		out[i*width/8] |= min(deltas[i], sentinel) << shift
		if deltas[i] >= sentinel {
			out = append(out, deltas[i])
		}
	}
	return out
}

// encodeGroups returns deltas encoded in groups of 16, cycling through the bit widths that can represent each group.
func encodeGroups(deltas []byte, widths groupWidths) []byte {
	groupCount := (len(deltas) + 15) / 16
	deltas = append(deltas, make([]byte, 15)...)
	out := make([]byte, (groupCount+3)/4)
	for g := range groupCount {
		group, choice := deltas[16*g:][:16], g%4
		if widths[choice] == 0 && slices.Max(group) > 0 {
			choice++
		}
		out[g/4] |= byte(choice) << (g % 4 * 2)
		out = append(out, encodeGroup(group, int(widths[choice]))...)
	}
	return out
}

func encodeDelta(value, previous uint32, mode byte) (delta uint32) {
	if mode&15 == xorDeltas {
		return bits.RotateLeft32(value^previous, int(mode>>4))
	}
	width := 8 << mode
	for shift := 0; shift < 32; shift += width {
		d := int32(value>>shift-previous>>shift) << (32 - width) >> (32 - width)
		delta |= uint32(d<<1^d>>31) << shift
	}
	return delta
}

// encodeAttributes returns data as a meshopt attribute stream. For version 1, it cycles through the control and channel modes.
func encodeAttributes(data []byte, stride, version int) []byte {
	modes := make([]byte, stride/4)
	for c := range version * len(modes) {
		modes[c] = []byte{wordDeltas, 0x50 | xorDeltas, byteDeltas}[c%3]
	}
	out, previous := []byte{attributesHeader + byte(version)}, data[:stride]
	for block := range slices.Chunk(data, min(8192/stride&^15, 256)*stride) {
		planes := make([][]byte, stride)
		for element := range slices.Chunk(block, stride) {
			for i := range planes {
				delta := encodeDelta(binary.LittleEndian.Uint32(element[i&^3:]), binary.LittleEndian.Uint32(previous[i&^3:]), modes[i/4])
				planes[i] = append(planes[i], byte(delta>>(i%4*8)))
			}
			previous = element
		}
		controlsOffset := len(out)
		out = append(out, make([]byte, version*stride/4)...)
		for i, deltas := range planes {
			if version == 0 {
				out = append(out, encodeGroups(deltas, groupWidths{0, 2, 4, 8})...)
				continue
			}
			control := []byte{0, 1, 3}[i%3]
			if slices.Max(deltas) == 0 {
				control = 2
			}
			out[controlsOffset+i/4] |= control << (i % 4 * 2)
			out = append(out, [][]byte{encodeGroups(deltas, groupWidths{0, 1, 2, 4}), encodeGroups(deltas, groupWidths{1, 2, 4, 8}), nil, deltas}[control]...)
		}
	}
	tail := slices.Concat(data[:stride], modes[:version*len(modes)])
	return slices.Concat(out, make([]byte, max(0, 32-8*version-len(tail))), tail)
}

// generateRandomWalk returns elements in which each byte is a random walk with its own step range, which may be zero.
func generateRandomWalk(count, stride int) []byte {
	random := rand.New(rand.NewPCG(uint64(count), uint64(stride)))
	data := make([]byte, count*stride)
	for i := range data {
		stepRange := []int{5, 2, 1, 1, 256, 17, 3}[i%stride%7]
		data[i] = data[max(0, i-stride)] + byte(random.IntN(stepRange)-stepRange/2)
	}
	return data
}

func newAttributesView(data []byte, stride, version int, filter string) bufferView {
	return bufferView{encodeAttributes(data, stride, version), len(data) / stride, stride, "ATTRIBUTES", filter}
}

func TestAttributesRoundTrip(t *testing.T) {
	for version := range 2 {
		for _, stride := range []int{4, 12, 36, 256} {
			for _, count := range []int{1, 16, 17, 256, 700} {
				data := generateRandomWalk(count, stride)
				if actual, err := newAttributesView(data, stride, version, "NONE").decodePrefilled(); err != nil || !bytes.Equal(actual, data) {
					t.Errorf("version %d, %d elements of %d bytes: output differs from input, error %v", version, count, stride, err)
				}
			}
		}
	}
}

func TestReadGroupMatchesSpecificationExample(t *testing.T) {
	in := [maxEncodedGroupSize]byte{0x17, 0x5f, 0xf0, 0xbc, 0x77, 0xa9, 0x21, 0x00, 0x34, 0xb5}
	var actual [deltasPerGroup]byte
	byteCount := readGroup(&actual, &in, 4)
	for i, expected := range []int32{-1, -4, -3, 26, -91, 0, -6, 6, -4, -4, 5, -5, 1, -1, 0, 0} {
		if int32(decodeZigzag(uint32(actual[i]))) != expected || byteCount != 10 {
			t.Fatalf("decoded %v from %d bytes", actual, byteCount)
		}
	}
}

func TestConstantDataDoesNotExceedMaxExpansion(t *testing.T) {
	v := newAttributesView(make([]byte, 1<<18), 4, 1, "")
	if ratio := 1 << 18 / len(v.src); ratio > MaxExpansion || ratio < MaxExpansion*9/10 {
		t.Errorf("expansion ratio %d, expected 90%% to 100%% of %d", ratio, MaxExpansion)
	}
}

func BenchmarkAttributes(b *testing.B) {
	for version := range 2 {
		b.Run(fmt.Sprint("version", version), newAttributesView(generateRandomWalk(1<<16, 16), 16, version, "").benchmarkDecode)
	}
	for _, filter := range filters[1:] {
		b.Run(filter, newAttributesView(generateRandomWalk(1<<16, 8), 8, 1, filter).benchmarkDecode)
	}
}
