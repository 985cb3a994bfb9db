package texture

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/scene"
)

func encodePNG(t testing.TB, width, height int, texels []byte) imagefile.Encoded {
	var file bytes.Buffer
	if err := png.Encode(&file, &image.NRGBA{Pix: texels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}); err != nil {
		t.Fatal(err)
	}
	return imagefile.Encoded{Info: imagefile.Info{Width: width, Height: height}, Data: file.Bytes()}
}

func decodeTexture(t testing.TB, spec Spec, images ...imagefile.Encoded) *Pixels {
	spec.Images = make([]int, len(images))
	return Decode(spec, images, make([]byte, GetBufferSize(images)), func(_ int, err error) { t.Fatal(err) })
}

func generateNoise(byteCount int) []byte {
	texels := make([]byte, byteCount)
	rand.NewChaCha8([32]byte{}).Read(texels)
	return texels
}

func TestPackedChannelsHaveBoxFilteredMipmaps(t *testing.T) {
	const width, height = 16, 8
	texels := generateNoise(4 * width * height)
	for channels := scene.R; channels <= scene.RGB|scene.A; channels++ {
		p := decodeTexture(t, Spec{Channels: channels}, encodePNG(t, width, height, texels))
		if len(p.Levels) != 5 || len(p.Levels[4]) != p.BytesPerTexel {
			t.Fatalf("channels %04b: %d levels, expected 5 levels that end in one texel", channels, len(p.Levels))
		}
		for i := range width * height {
			texel, channel := i/4, i%4
			offset := 4*(texel/(width/2)*2*width+texel%(width/2)*2) + channel
			expected := (int(texels[offset]) + int(texels[offset+4]) + int(texels[offset+4*width]) + int(texels[offset+4*width+4]) + 2) / 4
			if actual := p.Levels[1][texel*p.BytesPerTexel+p.Swizzle[channel]]; channels&(1<<channel) != 0 && int(actual) != expected {
				t.Fatalf("channels %04b: channel %d of texel %d is %d, expected %d", channels, channel, texel, actual, expected)
			}
		}
	}
}

func TestSRGBIsFilteredInLinearSpace(t *testing.T) {
	for _, height := range []int{1, 2} { // the bilinear path and the 2:1 fast path
		texels := bytes.Repeat([]byte{0, 7, 255, 0, 255, 7, 255, 255}, height)
		actual := decodeTexture(t, Spec{IsSRGB: true, Channels: scene.RGB | scene.A}, encodePNG(t, 2, height, texels)).Levels[1]
		if expected := []byte{188, 7, 255, 128}; !bytes.Equal(actual, expected) {
			t.Errorf("height %d: texel %v, expected %v", height, actual, expected)
		}
	}
}

func TestArrayLayersAreResizedToLargest(t *testing.T) {
	p := decodeTexture(t, Spec{IsArray: true, Slots: []scene.Slot{2: scene.ClearcoatNormalMap}, Channels: scene.RGB | scene.A}, encodePNG(t, 1, 1, []byte{1, 2, 3, 4}), encodePNG(t, 5, 3, generateNoise(60)), imagefile.Encoded{})
	expected := bytes.Join([][]byte{bytes.Repeat([]byte{1, 2, 3, 4}, 15), generateNoise(60), bytes.Repeat([]byte{128, 128, 255, 255}, 15)}, nil)
	if !bytes.Equal(p.Levels[0], expected) {
		t.Errorf("the layers are %v, expected %v", p.Levels[0], expected)
	}
}

func TestMaterialWithEverySlotBindsEveryTexture(t *testing.T) {
	m := scene.NewMaterial("")
	m.Features = ^scene.Unlit
	for slot := range m.Textures {
		m.Textures[slot].Image = slot
	}
	plan := NewPlan([]scene.Material{m})
	for slot, binding := range plan.Bindings[0] {
		spec := plan.Textures[binding.Texture]
		if spec.Images[binding.Layer] != slot || spec.IsSRGB != scene.Slot(slot).IsSRGB() || spec.IsArray != (binding.Unit == UnitCount) || binding.Unit > UnitCount {
			t.Errorf("%v is bound as %+v to %+v", scene.Slot(slot), binding, spec)
		}
	}
}

func TestSlotsShareAnImage(t *testing.T) {
	m := scene.NewMaterial("")
	m.Textures[scene.OcclusionMap].Image, m.Textures[scene.MetallicRoughnessMap].Image, m.Textures[scene.ClearcoatMap].Image = 3, 3, 4
	if actual := NewPlan([]scene.Material{m, m}).Textures; len(actual) != 1 || actual[0].Channels != scene.RGB {
		t.Errorf("the textures are %+v, expected one texture with the channels RGB", actual)
	}
}
