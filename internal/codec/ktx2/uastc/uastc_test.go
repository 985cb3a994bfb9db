package uastc

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

// reservedModeCode is the 7-bit code of mode 19.
const reservedModeCode = 0x45

// unknownPatternBlock is a mode 3 block with pattern index 11. That mode has only the patterns 0 to 10.
var unknownPatternBlock = [BlockSize]byte{0x03, 0, 11 << 4}

// generateRandomBlock encodes a random block of mode m, and computes its pixels with the specification's 16-bit
// arithmetic.
func generateRandomBlock(random *rand.Rand, m *mode, isSRGB bool) (block codectest.BitWriter, expected []byte) {
	block.WriteBits(int(m.codeBitCount), int(m.code))
	block.WriteBits(int(m.hintBitCount), random.Int())
	patternIndex := random.IntN(len(m.partitions))
	block.WriteBits(int(m.patternBitCount), patternIndex)
	planeCount, secondPlaneChannel := 1, -1
	if m.isDualPlane {
		if planeCount, secondPlaneChannel = 2, 3; m.channelCount != channelsLA {
			secondPlaneChannel = random.IntN(4)
			block.WriteBits(2, secondPlaneChannel)
		}
	}
	values := make([]int, 2*m.channelCount*m.subsetCount)
	for i := range values {
		values[i] = random.IntN(m.radix << m.endpointBitCount)
	}
	if groupBitCounts := map[int][]int{3: {0, 2, 4, 5, 7, 8}, 5: {0, 3, 5, 7}}[m.radix]; groupBitCounts != nil {
		for group := range slices.Chunk(values, len(groupBitCounts)-1) {
			sum := 0
			for _, v := range slices.Backward(group) {
				sum = sum*m.radix + v>>m.endpointBitCount
			}
			block.WriteBits(groupBitCounts[len(group)], sum)
		}
	}
	block.WriteBits(int(m.endpointBitCount), values...)
	getEndpoint := func(subset, channel, endpointIndex int) int {
		level := 255
		if m.channelCount == channelsLA {
			channel /= 3
		}
		if channel < m.channelCount {
			level = int(m.endpoints[values[2*(subset*m.channelCount+channel)+endpointIndex]])
		}
		if isSRGB {
			return level<<8 | 0x80
		}
		return level<<8 | level
	}
	digits := m.partitions[patternIndex]
	for i, digit := range digits {
		bitCount := int(m.weightBitCount)
		if !strings.ContainsRune(digits[:i], digit) {
			bitCount--
		}
		weights := []int{random.IntN(1 << bitCount), random.IntN(1 << bitCount)}
		block.WriteBits(bitCount, weights[:planeCount]...)
		for channel := range 4 {
			w := int(m.weights[weights[0]])
			if channel == secondPlaneChannel {
				w = int(m.weights[weights[1]])
			}
			subset := int(digit - '0')
			expected = append(expected, byte((getEndpoint(subset, channel, 0)*(64-w)+getEndpoint(subset, channel, 1)*w+32)>>14))
		}
	}
	return block, expected
}

func TestEveryModeMatchesReferenceArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, l := range modeLayouts {
		for i := range 200 {
			format := Format{IsSRGB: i%2 == 0}
			block, expected := generateRandomBlock(random, getModeTable()[l.code], format.IsSRGB)
			if block.BitCount > 128 {
				t.Fatalf("code %#x has %d bits, expected at most 128", l.code, block.BitCount)
			}
			block.WriteBits(128-block.BitCount, 0)
			actual := make([]byte, 64)
			if err := Decode(actual, 4, 4, block.Bytes, format); err != nil || !bytes.Equal(actual, expected) {
				t.Fatalf("code %#x, %+v: pixels %v, error %v, expected %v", l.code, format, actual, err, expected)
			}
		}
	}
}

func TestEndpointsAndWeightsAreUniformlySpaced(t *testing.T) {
	assertUniform := func(levels []uint8, maxLevel float64) {
		for i, level := range slices.Sorted(slices.Values(levels)) {
			if math.Abs(float64(level)-maxLevel*float64(i)/float64(len(levels)-1)) > 1.5 {
				t.Fatalf("level %d of %d is %d", i, len(levels), level)
			}
		}
	}
	for _, l := range modeLayouts {
		m := getModeTable()[l.code]
		assertUniform(m.endpoints[:l.radix<<l.endpointBitCount], 255)
		assertUniform(m.weights[:1<<l.weightBitCount], 64)
	}
	if actual, expected := getModeTable()[0x03].endpoints[:12], []uint8{0, 255, 69, 186, 23, 232, 92, 163, 46, 209, 116, 139}; !bytes.Equal(actual, expected) {
		t.Errorf("mode 3's endpoints are %v, expected the specification's %v", actual, expected)
	}
}

func TestModeTableCoversEveryNonReservedCode(t *testing.T) {
	for modeBits, m := range getModeTable() {
		if expected := modeBits != reservedModeCode && modeBits&31 != solidCode; (m != nil) != expected {
			t.Errorf("code %#x has a mode: %v, expected %v", modeBits, m != nil, expected)
		}
	}
}

func TestUnknownPatternIsInvalid(t *testing.T) {
	if err := Decode(make([]byte, 64), 4, 4, unknownPatternBlock[:], Format{}); !errors.Is(err, ErrInvalidBlocks) {
		t.Errorf("error %v, expected ErrInvalidBlocks", err)
	}
}
