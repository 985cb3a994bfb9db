package bcn

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/resample"
	"orbitviewer/internal/codec/tiles"
)

// generateSineWaves returns an image with a different sine wave in each channel. For BC4, all channels are equal.
func generateSineWaves(format Format, width, height int, isOpaque bool) resample.Surface {
	surface := allocateSurface(width, height)
	for i := range surface.Texels {
		x, y, channel := float64(i/4%width), float64(i/4/width), float64(i%4)
		if format == BC4 {
			channel = 0
		}
		if surface.Texels[i] = byte(128 + 100*math.Sin(x*(channel+1)/40+y*(3-channel)/30)); isOpaque && i%4 == 3 {
			surface.Texels[i] = 255
		}
	}
	return surface
}

func TestGeneratedLevelsMatchFilteredImage(t *testing.T) {
	for _, c := range []struct {
		format       Format
		isOpaque     bool
		channelCount int
		minPSNR      float64 // minimum PSNR of mip level 1
	}{
		{BC1, true, 3, 32}, {BC1Alpha, true, 4, 33}, {BC2, false, 4, 32}, {BC3, false, 4, 33},
		{BC4, true, 3, 41}, {BC5, true, 2, 41}, {BC7, true, 3, 35}, {BC7, false, 4, 33},
	} {
		for _, height := range []int{100, 101} { // downsampleLevel has separate code paths for even and odd heights
			img := &Image{c.format, 76, height, [][]byte{encodeSurface(generateSineWaves(c.format, 76, height, c.isOpaque), c.format, false)}}
			img.GenerateMissingLevels(true)
			if len(img.Levels) != 7 {
				t.Fatalf("%v: %d levels, expected 7", c.format, len(img.Levels))
			}
			filtered := allocateSurface(img.Width, img.Height)
			Decode(filtered.Texels, img.Width, img.Height, img.Format, img.Levels[0])
			for level := 1; level < len(img.Levels); level++ {
				source := filtered
				filtered = allocateSurface(img.GetLevelSize(level))
				resample.Scale(filtered, source, true)
				if !bytes.Equal(img.Levels[level], encodeSurface(filtered, c.format, true)) {
					t.Errorf("%v, height %d: level %d is not the encoding of the filtered image", c.format, height, level)
				}
				actual := decodeImage(c.format, filtered.Width, filtered.Height, img.Levels[level])
				if psnr := codectest.ComputePSNR(actual, filtered.Texels, c.channelCount); level == 1 && psnr < c.minPSNR {
					t.Errorf("%v, height %d: PSNR %.1f dB, expected at least %v dB", c.format, height, psnr, c.minPSNR)
				}
			}
		}
	}
}

func encodeAndDecodeBlock(format Format, pixels tiles.Block) tiles.Block {
	encoded, decoded := make([]byte, 16), make([]tiles.Block, 1)
	encodeBlock(encoded, format, &pixels)
	decodeRow(decoded, format, encoded)
	return decoded[0]
}

func TestSolidColorsAreAccurate(t *testing.T) {
	for value := range uint32(256) {
		var pixels tiles.Block
		pixels.Fill(value | (255-value)<<8 | value*7&255<<16 | value*3<<24)
		if actual := encodeAndDecodeBlock(BC7, pixels); actual != pixels {
			t.Errorf("BC7: colour %#x, expected %#x", actual[0], pixels[0])
		}
		if actual := encodeAndDecodeBlock(BC3, pixels)[0]; computeSquaredDistance(actual, pixels[0]) > 9 || actual>>24 != pixels[0]>>24 {
			t.Errorf("BC3: colour %#x, expected %#x", actual, pixels[0])
		}
	}
}

func TestEncodingPreservesAlpha0And255(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 300 {
		var pixels tiles.Block
		for p := range pixels {
			pixels[p] = random.Uint32()&^tiles.AlphaMask | []uint32{255, 0, random.Uint32()}[random.IntN(1+i%3)]<<24
		}
		for _, format := range []Format{BC1Alpha, BC2, BC3, BC7} {
			for p, actual := range encodeAndDecodeBlock(format, pixels) {
				if expected := pixels[p] >> 24; expected%255 == 0 && actual>>24 != expected {
					t.Fatalf("%v, block %x: pixel %d has alpha %d, expected %d", format, pixels, p, actual>>24, expected)
				}
			}
		}
	}
}

func TestMipmapPreservesColorAtAlphaEdges(t *testing.T) {
	// The colour is RGB565 (16, 32, 16). One pixel of each 2×2 group is transparent.
	block := []byte{0x10, 0x84, 0x10, 0x84, 0x33, 0, 0x33, 0}
	for _, isSRGB := range []bool{false, true} {
		img := &Image{BC1Alpha, 4, 4, [][]byte{block}}
		img.GenerateMissingLevels(isSRGB)
		if psnr := codectest.ComputePSNR(decodeImage(BC1Alpha, 1, 1, img.Levels[1]), []byte{132, 130, 132, 255}, 4); psnr < 45 {
			t.Errorf("isSRGB %v: PSNR %.1f dB, expected at least 45 dB", isSRGB, psnr)
		}
	}
}

func TestPaletteBlocksAreAccurate(t *testing.T) {
	const blockCount = 2000
	random := rand.New(rand.NewPCG(7, 8))
	// The palettes use the first five ETC1S intensity tables, and base colours for which base ± offset stays within [0,
	// 255].
	palettes := make([][4]uint32, 50)
	for i := range palettes {
		base, offsets := random.Uint32()&0x7f7f7f+0x404040, [][2]uint32{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}}[i%5]
		small, large := offsets[0]*grayMultiplier, offsets[1]*grayMultiplier
		palettes[i] = [4]uint32{base - large, base - small, base + small, base + large}
	}
	generateBlock := func() PaletteBlock {
		return PaletteBlock{random.IntN(len(palettes)), random.Uint32()&(random.Uint32N(4)*twoBitOnes|random.Uint32N(2)*0xffff) ^ random.Uint32N(4)*twoBitOnes}
	}
	for _, c := range []struct {
		format   Format
		hasAlpha bool
		minPSNR  float64
	}{{BC1, false, 42}, {BC3, false, 42}, {BC3, true, 41}, {BC7, false, 50}, {BC7, true, 45}} {
		encoder, blocks := NewPaletteEncoder(c.format, palettes), make([]byte, c.format.GetLevelByteCount(4, 4*blockCount))
		var expected []byte
		for i := range blockCount {
			color, alpha := generateBlock(), new(generateBlock())
			if !c.hasAlpha {
				alpha = nil
			}
			encoder.EncodeBlock(blocks[i*c.format.GetBlockByteCount():], color, alpha)
			for p := range 16 {
				rgb, opacity := palettes[color.PaletteIndex][color.Selectors>>(2*p)&3], byte(255)
				if alpha != nil {
					opacity = byte(palettes[alpha.PaletteIndex][alpha.Selectors>>(2*p)&3] >> 8)
				}
				expected = append(expected, byte(rgb), byte(rgb>>8), byte(rgb>>16), opacity)
			}
		}
		actual := decodeImage(c.format, 4, 4*blockCount, blocks)
		if psnr := codectest.ComputePSNR(actual, expected, 4); psnr < c.minPSNR {
			t.Errorf("%+v: PSNR %.1f dB is below minPSNR", c, psnr)
		}
		for i := 3; i < len(actual) && !c.hasAlpha; i += 4 {
			if actual[i] != 255 {
				t.Fatalf("%+v: pixel %d has alpha %d, expected 255", c, i/4, actual[i])
			}
		}
	}
}
