package imagefile

import (
	"bytes"
	"fmt"
	"image/gif"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"orbitviewer/internal/codec/avif"
	"orbitviewer/internal/codec/dds"
	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/codec/exr"
	"orbitviewer/internal/codec/jpeg"
	"orbitviewer/internal/codec/ktx2"
	"orbitviewer/internal/codec/png"
	"orbitviewer/internal/codec/radiance"
	"orbitviewer/internal/codec/tga"
	"orbitviewer/internal/codec/webp"
)

// imageFormat is a row of the format table. A format without decoders is detected only so that an error message can
// name it.
type imageFormat struct {
	name        string
	extensions  []string                               // lower case, without the dot
	detect      func(header []byte) bool               // reads at most HeaderByteCount bytes
	rgba8       *rgba8Decoder                          // for textures
	blocks      *blockDecoder                          // for textures that are uploaded as compressed blocks
	decodeFloat func(data []byte) (*FloatImage, error) // for panoramas
}

type rgba8Decoder struct {
	readSize func(data []byte) (width, height int, err error)
	decode   func(data, rgba []byte) error
}

type blockDecoder struct {
	hasBlocks func(data []byte, support BlockSupport) bool
	decode    func(data []byte, support BlockSupport) (*BlockImage, error)
}

// formats is in detection order. TGA is last because it has no signature.
var formats = []imageFormat{
	{"PNG", []string{"png"}, matchSignature(png.Signature), &rgba8Decoder{png.ReadSize, png.Decode}, nil, nil},
	{"JPEG", []string{"jpg", "jpeg"}, matchSignature(jpeg.Signature), &rgba8Decoder{jpeg.ReadSize, jpeg.Decode}, nil, nil},
	{"WebP", []string{"webp"}, webp.Detect, &rgba8Decoder{webp.ReadSize, webp.Decode}, nil, nil},
	{"AVIF", []string{"avif"}, avif.Detect, &rgba8Decoder{avif.ReadSize, avif.Decode}, nil, nil},
	{"KTX2", []string{"ktx2"}, matchSignature(ktx2.Signature), &rgba8Decoder{ktx2.ReadSize, ktx2.Decode}, &blockDecoder{ktx2.HasBlocks, ktx2.DecodeBlocks}, nil},
	{"DDS", []string{"dds"}, matchSignature(dds.Signature), &rgba8Decoder{dds.ReadSize, dds.Decode}, &blockDecoder{dds.HasBlocks, dds.DecodeBlocks}, nil},
	{"BMP", []string{"bmp"}, matchSignature("BM"), adaptDecoder(bmp.DecodeConfig, bmp.Decode), nil, nil},
	{"GIF", []string{"gif"}, matchSignature("GIF8"), adaptDecoder(gif.DecodeConfig, gif.Decode), nil, nil},
	{"TIFF", []string{"tif", "tiff"}, matchSignature("II*\x00", "MM\x00*"), adaptDecoder(tiff.DecodeConfig, tiff.Decode), nil, nil},
	{"Radiance", []string{"hdr"}, matchSignature(radiance.Signature), nil, nil, radiance.Decode},
	{"OpenEXR", []string{"exr"}, matchSignature(exr.Signature), nil, nil, exr.Decode},
	{"KTX 1", []string{"ktx"}, matchSignature("\xabKTX 11"), nil, nil, nil},
	{"Photoshop", []string{"psd"}, matchSignature("8BPS"), nil, nil, nil},
	{"TGA", []string{"tga"}, tga.Detect, &rgba8Decoder{tga.ReadSize, tga.Decode}, nil, nil},
}

// matchSignature returns a detector for any of signatures at the start of the file.
func matchSignature(signatures ...string) func([]byte) bool {
	return func(header []byte) bool {
		return slices.ContainsFunc(signatures, func(signature string) bool { return bytes.HasPrefix(header, []byte(signature)) })
	}
}

// detectFormat returns the first format that matches header, or nil.
func detectFormat(header []byte) *imageFormat {
	for i := range formats {
		if formats[i].detect(header) {
			return &formats[i]
		}
	}
	return nil
}

// usage is the role of an image, which determines the decoder that it requires.
type usage string

const (
	usageTexture  usage = "texture"
	usagePanorama usage = "panorama"
)

func (f *imageFormat) supportsUsage(u usage) bool {
	return u == usageTexture && f.rgba8 != nil || u == usagePanorama && f.decodeFloat != nil
}

// requireFormat returns the format of data if it supports u. Otherwise the error lists the formats that support u.
func requireFormat(data []byte, u usage) (*imageFormat, error) {
	detected := detectFormat(data)
	if derived.Detect(data) {
		detected = newDerivedFormat()
	}
	if detected != nil && detected.supportsUsage(u) {
		return detected, nil
	}
	var names []string
	for _, format := range formats {
		if format.supportsUsage(u) {
			names = append(names, format.name)
		}
	}
	supportedNames := strings.Join(names, ", ")
	if detected == nil {
		return nil, fmt.Errorf("unrecognised %s format (supported: %s)", u, supportedNames)
	}
	return nil, fmt.Errorf("unsupported %s format %s (supported: %s)", u, detected.name, supportedNames)
}
