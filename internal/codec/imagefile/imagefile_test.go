package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"orbitviewer/internal/codec/avif/aviftest"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/dds/ddstest"
	"orbitviewer/internal/codec/ktx2/ktx2test"
	"orbitviewer/internal/codec/webp/webptest"
)

var decoder = codectest.Decoder{Decode: Decode, ReadSize: func(data []byte) (int, int, error) {
	info, err := ReadInfo(data)
	return info.Width, info.Height, err
}}

var orangePixels = bytes.Repeat([]byte{255, 136, 0, 255}, 6)

const radianceFile = "#?RADIANCE\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x80\x00\x00\x83"

// encodeTextures returns orangePixels as a 3×2 image in each texture format, by format name.
func encodeTextures(t testing.TB) map[string][]byte {
	codectest.RequireExecutable(t, "viewer-import-avif")
	img := &image.NRGBA{Pix: orangePixels, Stride: 12, Rect: image.Rect(0, 0, 3, 2)}
	var files [5]bytes.Buffer
	if err := errors.Join(png.Encode(&files[0], img), jpeg.Encode(&files[1], img, nil), bmp.Encode(&files[2], img), tiff.Encode(&files[3], img, nil),
		gif.Encode(&files[4], image.NewPaletted(img.Rect, color.Palette{img.At(0, 0)}), nil)); err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"PNG": files[0].Bytes(), "JPEG": files[1].Bytes(), "BMP": files[2].Bytes(), "TIFF": files[3].Bytes(), "GIF": files[4].Bytes(),
		"WebP": webptest.Encode(img, true),
		"AVIF": aviftest.Encode(img, 8),
		"KTX2": ktx2test.NewUASTCFile(3, 2, ktx2test.EncodeSolidBlock(255, 136, 0, 255)).Encode(),
		"DDS":  ddstest.File{Width: 3, Height: 2, DXGIFormat: 28, Data: orangePixels}.Encode(),
		"TGA":  {0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 2, 0, 24, 0, 0x85, 0, 136, 255},
	}
}

func TestEveryTextureFormatIsDetectedAndDecoded(t *testing.T) {
	files := encodeTextures(t)
	for _, format := range formats {
		if !format.supportsUsage(usageTexture) {
			continue
		}
		t.Run(format.name, func(t *testing.T) {
			file := files[format.name]
			if actual, err := ReadInfo(file); actual != (Info{format.name, 3, 2, false}) || !IsImage(file[:18]) {
				t.Fatalf("info %v, error %v, IsImage %v", actual, err, IsImage(file[:18]))
			}
			decoder.AssertPixels(t, file, orangePixels, 2)
			decoder.CheckTruncations(t, file)
		})
	}
}

func TestGIFFrameIsPaddedToLogicalScreen(t *testing.T) {
	var file bytes.Buffer
	frame := image.NewPaletted(image.Rect(1, 0, 2, 1), color.Palette{color.White})
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame}, Delay: []int{0}, Config: image.Config{Width: 2, Height: 1}}); err != nil {
		t.Fatal(err)
	}
	decoder.AssertPixels(t, file.Bytes(), []byte{0, 0, 0, 0, 255, 255, 255, 255}, 0)
}

func TestTextureErrorsNameFormatAndCause(t *testing.T) {
	decoder.AssertRejects(t, nil, "unrecognised texture format (supported: PNG, JPEG, WebP, AVIF, KTX2, DDS, BMP, GIF, TIFF, TGA)")
	decoder.AssertRejects(t, []byte("DDS |...."), "DDS: image data is truncated")
	decoder.AssertRejects(t, []byte("8BPS"), "unsupported texture format Photoshop")
	decoder.AssertRejects(t, []byte(radianceFile), "unsupported texture format Radiance")
	oversized := encodeTextures(t)["GIF"]
	oversized[7] = 0x40 // adds 16384 to the width
	decoder.AssertRejects(t, oversized, "GIF: image size 16387x2 exceeds the limit")
}

func TestDecodeBlocksAgreesWithInfo(t *testing.T) {
	support := BlockSupport{S3TC: true, BPTC: true}
	for name, file := range encodeTextures(t) {
		if img, err := DecodeBlocks(file, support); img != nil || err != nil {
			t.Errorf("%s: image %v, error %v, expected neither", name, img, err)
		}
	}
	for expected, file := range map[BlockFormat][]byte{
		BC3: ddstest.File{Width: 4, Height: 4, FourCC: "DXT5", Data: make([]byte, 16)}.Encode(),
		BC7: ktx2test.NewUASTCFile(4, 4, ktx2test.EncodeSolidBlock(1, 2, 3, 4)).Encode(),
	} {
		info, _ := ReadInfo(file)
		if img, err := DecodeBlocks(file, support); !info.HasBlocks || img == nil || img.Format != expected {
			t.Errorf("info %v, image %v, error %v, expected format %v", info, img, err, expected)
		}
		_, err := DecodeBlocks(file[:len(file)-1], support)
		codectest.AssertError(t, err, info.Format+": ")
	}
}

func TestIsImage(t *testing.T) {
	for header, expected := range map[string]bool{
		radianceFile: true, "DDS |....": true, "": false, "glTF\x02\x00\x00\x00": false, "# comment\nv 0 0 0\nv 1 0 0\nv 0 1 0\n": false,
	} {
		if actual := IsImage([]byte(header)); actual != expected {
			t.Errorf("IsImage(%q) = %v", header, actual)
		}
	}
}

func TestPanoramaExtensions(t *testing.T) {
	if actual := ListPanoramaExtensions(); !slices.Equal(actual, []string{"hdr", "exr"}) {
		t.Errorf("extensions %q, expected hdr and exr", actual)
	}
	for path, expected := range map[string]bool{"maps/sky.hdr": true, "SKY.HDR": true, "sky.png": false, "hdr": false, "sky.hdr/model": false} {
		if actual := IsPanoramaPath(path); actual != expected {
			t.Errorf("IsPanoramaPath(%q) = %v", path, actual)
		}
	}
}

func TestDecodePanorama(t *testing.T) {
	img, err := DecodePanorama([]byte(radianceFile))
	if err != nil || img.Width != 2 || img.Height != 1 || !slices.Equal(img.RGB, []float32{1, 0.5, 0.25, 4, 0, 0}) {
		t.Errorf("image %v, error %v", img, err)
	}
	for file, cause := range map[string]string{
		"P6\n":                             "unrecognised panorama format (supported: Radiance, OpenEXR)",
		string(encodeTextures(t)["PNG"]):   "unsupported panorama format PNG",
		radianceFile[:len(radianceFile)-1]: "Radiance: scanline 0",
	} {
		_, err := DecodePanorama([]byte(file))
		codectest.AssertError(t, err, cause)
	}
}

func TestPanicsBecomeErrors(t *testing.T) {
	err := runDecoder([]byte(radianceFile), usagePanorama, func(*imageFormat) error { panic("decoder bug") })
	codectest.AssertError(t, err, "Radiance: internal error: decoder bug")
	_, err = ReadEncoded(func() ([]byte, error) { panic("reader bug") })
	codectest.AssertError(t, err, "internal error: reader bug")
}

func FuzzDecode(f *testing.F) {
	for _, file := range encodeTextures(f) {
		f.Add(file)
	}
	decoder.Fuzz(f)
}
