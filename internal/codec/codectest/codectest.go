// Package codectest provides input generators and assertions for decoder tests.
package codectest

import (
	"bytes"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/pixels"
)

// GenerateTexture returns a deterministic image with three regions: a gradient, a constant colour and noise.
func GenerateTexture(width, height int, isOpaque bool) *image.NRGBA {
	random := rand.New(rand.NewPCG(uint64(width), uint64(height)))
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		x, y, channel := i/4%width, i/4/width, i%4
		switch {
		case channel == 3 && isOpaque:
			img.Pix[i] = 255
		case x < width/2:
			img.Pix[i] = byte(x*channel + y + random.IntN(4))
		case x < width*7/8:
			img.Pix[i] = byte(60 * (3 - channel))
		default:
			img.Pix[i] = byte(random.Uint32())
		}
	}
	return img
}

// AssertError fails unless the message of err contains cause.
func AssertError(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("error %v, expected an error containing %q", err, cause)
	}
}

// Decoder contains the RGBA8 decoding functions of the package under test.
type Decoder struct {
	ReadSize func(data []byte) (width, height int, err error)
	Decode   func(data, rgba []byte) error
}

// DecodeImage decodes data into a new buffer. The buffer is prefilled with a non-zero byte, so that a comparison
// detects pixels that the decoder did not write.
func (d Decoder) DecodeImage(data []byte) ([]byte, error) { return d.decodePrefilled(data, 0x5a) }

func (d Decoder) decodePrefilled(data []byte, fillByte byte) ([]byte, error) {
	width, height, err := d.ReadSize(data)
	if err != nil {
		return nil, raiseRecoveredPanic(err)
	}
	rgba := bytes.Repeat([]byte{fillByte}, width*height*4)
	return rgba, raiseRecoveredPanic(d.Decode(data, rgba))
}

// raiseRecoveredPanic panics if err wraps a *parallel.PanicError, and otherwise returns err. This prevents a test from
// accepting a decoder panic as an ordinary error for invalid input.
func raiseRecoveredPanic(err error) error {
	if recovered, ok := errors.AsType[*parallel.PanicError](err); ok {
		panic(recovered.Message + "\n" + string(recovered.Stack))
	}
	return err
}

// AssertPixels fails unless data decodes to expected, within tolerance per channel.
func (d Decoder) AssertPixels(t testing.TB, data, expected []byte, tolerance int) {
	t.Helper()
	actual, err := d.DecodeImage(data)
	if err != nil || len(actual) != len(expected) {
		t.Fatalf("decoded %d bytes with error %v, expected %d bytes", len(actual), err, len(expected))
	}
	for i := range expected {
		if diff := int(actual[i]) - int(expected[i]); max(diff, -diff) > tolerance {
			t.Fatalf("pixel %d is %v, expected %v", i/4, actual[i&^3:][:4], expected[i&^3:][:4])
		}
	}
}

// AssertRejects fails unless decoding data returns an error that contains cause.
func (d Decoder) AssertRejects(t testing.TB, data []byte, cause string) {
	t.Helper()
	_, err := d.DecodeImage(data)
	AssertError(t, err, cause)
}

// CheckTruncations verifies that every prefix of data yields an error or the complete image, and that a buffer of the
// wrong size is rejected.
func (d Decoder) CheckTruncations(t testing.TB, data []byte) {
	t.Helper()
	expected, err := d.DecodeImage(data)
	if err != nil {
		t.Fatal(err)
	}
	AssertError(t, d.Decode(data, make([]byte, len(expected)-4)), "does not match image size")
	for size := range data {
		if actual, err := d.DecodeImage(data[:size:size]); err == nil && !bytes.Equal(actual, expected) {
			t.Fatalf("the first %d of %d bytes decoded to different pixels without an error", size, len(data))
		}
	}
}

// Fuzz verifies that no input panics, and that the output of a successful or partial decode is independent of the
// buffer's initial content.
func (d Decoder) Fuzz(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if width, height, err := d.ReadSize(data); raiseRecoveredPanic(err) != nil || width*height > 1<<18 {
			return
		}
		first, err := d.decodePrefilled(data, 0)
		if err != nil && !errors.Is(err, pixels.ErrPartial) {
			return
		}
		if second, _ := d.decodePrefilled(data, 255); !bytes.Equal(first, second) {
			t.Fatal("some pixels were not written")
		}
	})
}

// Benchmark measures the decoding of data. The reported throughput counts output bytes.
func (d Decoder) Benchmark(b *testing.B, data []byte) {
	rgba, err := d.DecodeImage(data)
	b.SetBytes(int64(len(rgba)))
	b.ReportAllocs()
	for b.Loop() {
		err = errors.Join(err, d.Decode(data, rgba))
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BitWriter writes a bit stream, least significant bit first.
type BitWriter struct {
	Bytes    []byte
	BitCount int
}

// WriteBits appends the low bitCount bits of each value.
func (b *BitWriter) WriteBits(bitCount int, values ...int) {
	for _, value := range values {
		for i := range bitCount {
			if b.BitCount%8 == 0 {
				b.Bytes = append(b.Bytes, 0)
			}
			b.Bytes[b.BitCount/8] |= byte(value>>i&1) << (b.BitCount % 8)
			b.BitCount++
		}
	}
}

// GenerateNoise returns deterministic random bytes.
func GenerateNoise(byteCount int) []byte {
	noise := make([]byte, byteCount)
	rand.NewChaCha8([32]byte{}).Read(noise)
	return noise
}

// ComputePSNR returns the peak signal-to-noise ratio in decibels between two RGBA8 images, over their first
// channelCount channels. It is infinite for equal images.
func ComputePSNR(actual, expected []byte, channelCount int) float64 {
	squaredError := 0
	for i := range expected {
		if difference := int(actual[i]) - int(expected[i]); i%4 < channelCount {
			squaredError += difference * difference
		}
	}
	return 10 * math.Log10(255*255*float64(len(expected)/4*channelCount)/float64(squaredError))
}
