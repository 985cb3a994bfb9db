package bcn

import (
	"bytes"
	"hash/crc32"
	"slices"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

func decodeImage(format Format, width, height int, blocks []byte) []byte {
	rgba := bytes.Repeat([]byte{0x5a}, 4*width*height)
	Decode(rgba, width, height, format, blocks)
	return rgba
}

// newChannelBlock returns a BC4 block whose pixels have the indices 0 to 7, twice.
func newChannelBlock(first, second int) []byte {
	var block codectest.BitWriter
	block.WriteBits(8, first, second)
	block.WriteBits(3, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7)
	return block.Bytes
}

func TestColorBlockPalettes(t *testing.T) {
	redToBlue, blueToRed := []byte{0, 0xf8, 0x1f, 0, 0xe4, 0, 0, 0}, []byte{0x1f, 0, 0, 0xf8, 0xe4, 0, 0, 0}
	for _, c := range []struct {
		format          Format
		block, expected []byte
	}{
		{BC1, redToBlue, []byte{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
		{BC1Alpha, redToBlue, []byte{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
		{BC1, blueToRed, []byte{0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 255}},
		{BC1Alpha, blueToRed, []byte{0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0}},
		{BC2, slices.Concat([]byte{0x10, 0xf8, 7: 0}, blueToRed), []byte{0, 0, 255, 0, 255, 0, 0, 17, 85, 0, 170, 136, 170, 0, 85, 255}},
		{BC3, slices.Concat(newChannelBlock(70, 0), blueToRed), []byte{0, 0, 255, 70, 255, 0, 0, 0, 85, 0, 170, 60, 170, 0, 85, 50}},
	} {
		if actual := decodeImage(c.format, 4, 1, c.block); !bytes.Equal(actual, c.expected) {
			t.Errorf("%v block %x: pixels %v, expected %v", c.format, c.block, actual, c.expected)
		}
	}
}

func TestChannelBlockPalettes(t *testing.T) {
	for _, c := range []struct {
		format        Format
		first, second int
		expected      []byte
	}{
		{BC4, 170, 100, []byte{170, 100, 160, 150, 140, 130, 120, 110}},
		{BC4, 100, 150, []byte{100, 150, 110, 120, 130, 140, 0, 255}},
		{BC4Signed, 127, -127, []byte{255, 0, 219, 182, 146, 109, 73, 36}},
		{BC4Signed, -128, 0, []byte{0, 128, 26, 51, 77, 102, 0, 255}},
	} {
		var expected []byte
		for _, value := range c.expected {
			expected = append(expected, value, value, value, 255)
		}
		if actual := decodeImage(c.format, 4, 2, newChannelBlock(c.first, c.second)); !bytes.Equal(actual, expected) {
			t.Errorf("%v from %d to %d: pixels %v, expected %v", c.format, c.first, c.second, actual, expected)
		}
	}
}

func TestBC5ReconstructsBlue(t *testing.T) {
	for _, c := range []struct {
		format   Format
		x, y     int
		expected []byte
	}{
		{BC5, 128, 128, []byte{128, 128, 255, 255}},
		{BC5, 204, 128, []byte{204, 128, 229, 255}}, // (0.6, 0, 0.8)
		{BC5, 255, 0, []byte{255, 0, 128, 255}},     // longer than a unit vector
		{BC5Signed, 0, -76, []byte{128, 51, 229, 255}},
	} {
		if actual := decodeImage(c.format, 1, 1, slices.Concat(newChannelBlock(c.x, 0), newChannelBlock(c.y, 0))); !bytes.Equal(actual, c.expected) {
			t.Errorf("%v (%d, %d): pixel %v, expected %v", c.format, c.x, c.y, actual, c.expected)
		}
	}
}

// The expected checksum was computed by decoding the same blocks with Pillow 9.4. The blocks cover every mode and
// partition.
func TestBC7MatchesIndependentDecoder(t *testing.T) {
	const width, height, expected = 510, 509, 1107252058
	blocks := codectest.GenerateNoise(BC7.GetLevelByteCount(width, height))
	for i := range len(blocks) / 16 {
		blocks[16*i] = (blocks[16*i] | 1) << (i % len(bc7Modes))
	}
	if actual := crc32.ChecksumIEEE(decodeImage(BC7, width, height, blocks)); actual != expected {
		t.Errorf("checksum %d, expected %d", actual, expected)
	}
}

func TestBC7ReservedModeIsTransparentBlack(t *testing.T) {
	block := codectest.GenerateNoise(16)
	block[0] = 0
	if actual := decodeImage(BC7, 4, 4, block); !bytes.Equal(actual, make([]byte, 64)) {
		t.Errorf("pixels %v, expected zeros", actual)
	}
}
