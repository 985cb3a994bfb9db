package uastc

import (
	"errors"
	"math/rand/v2"
	"testing"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/codectest"
)

// Random endpoints maximise the transcoding error. The error comes from quantising the endpoints and, in BC7 mode 6,
// the weights.
func TestEveryModeTranscodesToBC7(t *testing.T) {
	const blockCount = 600
	minPSNRs := map[uint]float64{1: 48, 2: 40, 3: 50, 5: 50, 6: 42, 7: 42} // in decibels, by BC7 mode
	random := rand.New(rand.NewPCG(3, 4))
	for _, l := range modeLayouts {
		var blocks []byte
		for range blockCount {
			block, _ := generateRandomBlock(random, getModeTable()[l.code], false)
			block.WriteBits(128-block.BitCount, -1) // unused bits must have no effect
			blocks = append(blocks, block.Bytes...)
		}
		for _, isOpaque := range []bool{false, true} {
			transcoded, actual, expected := make([]byte, len(blocks)), make([]byte, 64*blockCount), make([]byte, 64*blockCount)
			if err := errors.Join(TranscodeToBC7(transcoded, blocks, isOpaque), Decode(expected, 4, 4*blockCount, blocks, Format{IsOpaque: isOpaque})); err != nil {
				t.Fatal(err)
			}
			bcn.Decode(actual, 4, 4*blockCount, bcn.BC7, transcoded)
			if psnr := codectest.ComputePSNR(actual, expected, 4); psnr < minPSNRs[l.bc7Mode] {
				t.Errorf("code %#x, isOpaque %v: PSNR %.1f dB, expected at least %v dB", l.code, isOpaque, psnr, minPSNRs[l.bc7Mode])
			}
			for i := range expected {
				isExact := i%4 == 3 && (isOpaque || l.channelCount == channelsRGB)
				if difference := int(actual[i]) - int(expected[i]); max(difference, -difference) > 10 || isExact && difference != 0 {
					t.Fatalf("code %#x, isOpaque %v: pixel %d is %v, expected %v", l.code, isOpaque, i/4, actual[i&^3:][:4], expected[i&^3:][:4])
				}
			}
		}
	}
}

func TestTranscodingRejectsInvalidBlocks(t *testing.T) {
	for _, block := range [][BlockSize]byte{{reservedModeCode}, unknownPatternBlock} {
		if err := TranscodeToBC7(block[:], block[:], false); !errors.Is(err, ErrInvalidBlocks) {
			t.Errorf("error %v, expected ErrInvalidBlocks", err)
		}
	}
}
