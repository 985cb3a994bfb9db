package gpu

import (
	"fmt"
	"testing"
)

const fetchTexel = "texelFetch(source, ivec2(gl_FragCoord.xy), 0)"

// drawTexture fills the viewport with the value of colorExpression, a GLSL expression that reads texture through the
// sampler2D "source".
func (f *fixture) drawTexture(texture Texture, sampler SamplerDesc, colorExpression string) {
	f.t.Helper()
	f.BindTexture(1, texture, f.GetSampler(sampler))
	f.drawExpression("uniform sampler2D source;", colorExpression)
}

func (f *fixture) newSingleTexelTexture(texel pixel) Texture {
	return f.NewTexture(TextureDesc{Width: 1, Height: 1}, toBytes(texel))
}

func TestTextureFormatsAndSwizzle(t *testing.T) {
	f := newFixture(t, 1, 1)
	for _, testCase := range []struct {
		label    string
		desc     TextureDesc
		swizzle  *[4]int
		texel    []byte
		expected pixel
	}{
		{"RGBA8", TextureDesc{}, nil, []byte{10, 20, 30, 40}, pixel{10, 20, 30, 40}},
		{"sRGB", TextureDesc{IsSRGB: true}, nil, []byte{188, 0, 255, 188}, pixel{128, 0, 255, 188}},
		{"R8", TextureDesc{Format: R8}, nil, []byte{10}, pixel{10, 0, 0, 255}},
		{"RG8", TextureDesc{Format: RG8}, nil, []byte{10, 20}, pixel{10, 20, 0, 255}},
		{"RGBA16", TextureDesc{Format: RGBA16}, nil, toBytes[uint16](0x4000, 0xc000, 0, 0xffff), pixel{64, 191, 0, 255}},
		// Exponent 15 scales each 9-bit mantissa by 1/512.
		{"RGB9E5", TextureDesc{Format: RGB9E5}, nil, toBytes[uint32](15<<27 | 384<<18 | 256<<9 | 128), pixel{64, 128, 191, 255}},
		{"reversed RGBA8", TextureDesc{}, &[4]int{3, 2, 1, 0}, []byte{10, 20, 30, 40}, pixel{40, 30, 20, 10}},
		{"RG8 as luminance and alpha", TextureDesc{Format: RG8}, &[4]int{0, 0, 0, 1}, []byte{10, 20}, pixel{10, 10, 10, 20}},
		{"BC4", TextureDesc{Format: BC4}, nil, []byte{10, 20, 0, 0, 0, 0, 0, 0}, pixel{10, 0, 0, 255}},
	} {
		testCase.desc.Width, testCase.desc.Height = 1, 1
		texture := f.NewTexture(testCase.desc, testCase.texel)
		if testCase.swizzle != nil {
			f.SetSwizzle(texture, *testCase.swizzle)
		}
		f.drawTexture(texture, SamplerDesc{}, fetchTexel)
		f.assertPixels(testCase.label, testCase.expected)
	}
}

func TestWriteTextureRowsReplacesTexelsAndBlocks(t *testing.T) {
	f := newFixture(t, 1, 8)
	uncompressed, compressed := f.NewTexture(TextureDesc{Format: R8, Width: 1, Height: 8}, make([]byte, 8)), f.NewTexture(TextureDesc{Format: BC4, Width: 4, Height: 8})
	f.WriteTextureRows(uncompressed, 0, 0, 4, 4, []byte{255, 255, 255, 255})
	f.WriteTextureRows(compressed, 0, 0, 0, 4, make([]byte, 8))
	f.WriteTextureRows(compressed, 0, 0, 4, 4, []byte{255, 0, 0, 0, 0, 0, 0, 0})
	for _, texture := range []Texture{uncompressed, compressed} {
		f.drawTexture(texture, SamplerDesc{}, fetchTexel+".rrrr")
		f.assertCoverage(fmt.Sprint("format ", texture.Format), "....####")
	}
}

func TestTextureRowsAreTightlyPacked(t *testing.T) {
	f := newFixture(t, 3, 2)
	texture := f.NewTexture(TextureDesc{Format: R8, Width: 3, Height: 2}, []byte{255, 0, 0, 0, 255, 255})
	f.drawTexture(texture, SamplerDesc{}, fetchTexel+".rrrr")
	f.assertCoverage("3-byte rows", "#...##")
}

func TestTextureArrayLayers(t *testing.T) {
	f := newFixture(t, 2, 1)
	texture := f.NewTexture(TextureDesc{Width: 1, Height: 1, LayerCount: 2}, toBytes(redPixel, greenPixel))
	f.BindTexture(1, texture, f.GetSampler(SamplerDesc{}))
	f.drawExpression("uniform sampler2DArray source;", "texture(source, vec3(0.5, 0.5, floor(gl_FragCoord.x)))")
	f.assertPixels("one layer per column", redPixel, greenPixel)
}

func TestMipmapModesAndGeneration(t *testing.T) {
	f := newFixture(t, 1, 1)
	bluePixel := pixel{0, 0, 255, 255}
	texture := f.NewTexture(TextureDesc{Width: 2, Height: 1, LevelCount: 2}, toBytes(redPixel, greenPixel), toBytes(bluePixel))
	for sampler, expected := range map[SamplerDesc]pixel{
		{}:                                   redPixel,
		{Mipmaps: MipmapNearest}:             bluePixel,
		{Mipmaps: MipmapLinear}:              {64, 0, 191, 255},
		{Mipmaps: MipmapLinear, LODBias: -1}: redPixel,
	} {
		f.drawTexture(texture, sampler, "textureLod(source, vec2(0.25), 0.75)")
		f.assertPixels(fmt.Sprintf("%+v", sampler), expected)
	}
	f.GenerateMipmaps(texture)
	f.drawTexture(texture, SamplerDesc{Mipmaps: MipmapNearest}, "textureLod(source, vec2(0.25), 1.0)")
	f.assertPixels("generated level 1", pixel{128, 128, 0, 255})
}

func TestSamplerWrapModesAndFilters(t *testing.T) {
	f := newFixture(t, 1, 1)
	// Red is 255 in column 1 and green is 255 in row 1; both are 0 elsewhere.
	texture := f.NewTexture(TextureDesc{Format: RG8, Width: 2, Height: 2}, []byte{0, 0, 255, 0, 0, 255, 255, 255})
	for _, testCase := range []struct {
		sampler         SamplerDesc
		coordinate, lod float32
		expected        pixel
	}{
		{SamplerDesc{WrapS: Repeat}, 1.25, 0, pixel{0, 255, 0, 255}},
		{SamplerDesc{WrapT: Repeat}, 1.25, 0, pixel{255, 0, 0, 255}},
		{SamplerDesc{WrapS: MirroredRepeat, WrapT: Repeat}, 1.75, 0, pixel{0, 255, 0, 255}},
		{SamplerDesc{NearestMinify: true}, 0.375, 0, pixel{64, 64, 0, 255}},
		{SamplerDesc{NearestMinify: true}, 0.375, 1, pixel{0, 0, 0, 255}},
		{SamplerDesc{NearestMagnify: true}, 0.375, 0, pixel{0, 0, 0, 255}},
		{SamplerDesc{NearestMagnify: true}, 0.375, 1, pixel{64, 64, 0, 255}},
	} {
		f.drawTexture(texture, testCase.sampler, fmt.Sprintf("textureLod(source, vec2(%f), %f)", testCase.coordinate, testCase.lod))
		f.assertPixels(fmt.Sprintf("%+v", testCase), testCase.expected)
	}
}

func TestTextureBindingCacheIsValidAfterUploadAndDeletion(t *testing.T) {
	f := newFixture(t, 1, 1)
	boundTexture := f.newSingleTexelTexture(redPixel)
	f.BindTexture(1, boundTexture, f.GetSampler(SamplerDesc{}))
	f.newSingleTexelTexture(greenPixel)
	f.drawTexture(boundTexture, SamplerDesc{}, fetchTexel)
	f.assertPixels("after another upload", redPixel)

	// A driver may reuse the OpenGL object name for the next texture, so a stale cache entry would suppress its binding.
	if f.DeleteTexture(&boundTexture); f.boundTextures[1] != 0 {
		t.Errorf("cached binding = %d, expected 0", f.boundTextures[1])
	}
	f.drawTexture(f.newSingleTexelTexture(greenPixel), SamplerDesc{}, fetchTexel)
	f.assertPixels("after deletion", greenPixel)
}
