package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"math"
	"math/rand/v2"
	"testing"
)

var background = color.NRGBA{61, 64, 70, 255}

// newGradientFrame returns a frame with a square gradient of 16,384 colours at x = left, over the background colour.
func newGradientFrame(left int) *image.NRGBA {
	frame := image.NewNRGBA(image.Rect(0, 0, 200, 140))
	draw.Draw(frame, frame.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	for i := range 128 * 128 {
		frame.SetNRGBA(left+i%128, 5+i/128, color.NRGBA{uint8(i % 128), uint8(i / 128), 80, 255})
	}
	return frame
}

func TestAnimationHasExactBackgroundAndLowGradientError(t *testing.T) {
	sources := []*image.NRGBA{newGradientFrame(10), newGradientFrame(11), newGradientFrame(11), newGradientFrame(60)}
	var encoded [][]byte
	var previous *image.NRGBA
	for _, source := range sources {
		frame, err := EncodeFrame(previous, source, false, 3)
		if err != nil {
			t.Fatal(err)
		}
		encoded, previous = append(encoded, frame), source
	}
	animation, err := gif.DecodeAll(bytes.NewReader(JoinFrames(encoded)))
	if err != nil || len(animation.Image) != len(sources) {
		t.Fatalf("error %v, expected %d frames", err, len(sources))
	}
	if size := animation.Image[2].Rect.Size(); size != image.Pt(1, 1) {
		t.Errorf("an unchanged frame has size %v, expected 1×1", size)
	}
	canvas := image.NewNRGBA(sources[0].Rect)
	for frameIndex, source := range sources {
		frame := animation.Image[frameIndex]
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
		squaredError := 0
		for i := range len(source.Pix) / 4 {
			expected, actual := getColor(source, i), getColor(canvas, i)
			if expected == (rgb{background.R, background.G, background.B}) && actual != expected {
				t.Fatalf("frame %d: background pixel %d is %v", frameIndex, i, actual)
			}
			squaredError += computeSquaredDistance(expected, actual)
		}
		// A palette of 255 colours quantises the gradient into 8×8 cells, which gives an RMS error of 3.2 without dithering.
		if rmsError := math.Sqrt(float64(squaredError) / (128 * 128)); rmsError > 5 {
			t.Errorf("frame %d: RMS error %g, expected at most 5", frameIndex, rmsError)
		}
	}
}

func computeSquaredDistance(a, b rgb) (distance int) {
	for channel := range a {
		distance += (int(a[channel]) - int(b[channel])) * (int(a[channel]) - int(b[channel]))
	}
	return distance
}

func TestNearestColorMatchesExhaustiveSearch(t *testing.T) {
	frame, random := newGradientFrame(0), rand.New(rand.NewPCG(1, 2))
	p := buildPalette(frame, newPixelMask(nil, frame, false))
	for range 2000 {
		target := rgb{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32())}
		actual := p.colors[p.findNearest(target)]
		for _, candidate := range p.colors {
			if computeSquaredDistance(candidate, target) < computeSquaredDistance(actual, target) {
				t.Fatalf("%v maps to %v, but %v is nearer", target, actual, candidate)
			}
		}
	}
}

func TestFullyTransparentFrameDecodes(t *testing.T) {
	frame, err := EncodeFrame(nil, image.NewNRGBA(image.Rect(0, 0, 3, 2)), true, 3)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.Decode(bytes.NewReader(JoinFrames([][]byte{frame})))
	if err != nil || decoded.At(2, 1) != (color.RGBA{}) {
		t.Errorf("image %v and error %v, expected transparent pixels", decoded, err)
	}
}
