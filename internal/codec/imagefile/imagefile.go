// Package imagefile detects the format of an image file from its content and decodes it: textures to RGBA8 or GPU
// blocks, and panoramas to floating-point RGB. To add a format, write a decoder package and a row in formats.go.
//
// A panic in a decoder is returned as an error that wraps *parallel.PanicError.
package imagefile

import (
	"fmt"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/pixels"
)

// HeaderByteCount is the length of the file prefix that format detection may read.
const HeaderByteCount = 4096

// ErrPartial is wrapped by the error of Decode if every pixel was written, but some values are wrong.
var ErrPartial = pixels.ErrPartial

// Info is the format name and size from an image header.
type Info struct {
	Format        string
	Width, Height int
	HasBlocks     bool // true if DecodeBlocks would return an image on a GPU that supports every block format
}

// Encoded is an image file with its header parsed. The zero value represents a missing image.
type Encoded struct {
	Info
	Data []byte
}

// IsImage reports whether header, the first HeaderByteCount bytes of a file, matches a known image format, even a
// format without a decoder. Some signatures are only two ASCII characters, so callers must test for model formats
// first.
func IsImage(header []byte) bool { return detectFormat(header) != nil }

// ReadInfo parses the header of a complete texture file. It returns an error if the width or height exceeds
// pixels.MaxDimension. For PNG, JPEG and DDS, it also returns an error if the file is too short for its declared size.
func ReadInfo(data []byte) (info Info, err error) {
	err = runDecoder(data, usageTexture, func(format *imageFormat) error {
		width, height, err := format.rgba8.readSize(data)
		if err == nil {
			info = Info{format.name, width, height, format.blocks != nil && format.blocks.hasBlocks(data, BlockSupport{S3TC: true, BPTC: true})}
		}
		return err
	})
	return info, err
}

// ReadEncoded calls readData and parses the header of its result. A panic in readData is returned as an error.
func ReadEncoded(readData func() ([]byte, error)) (encoded Encoded, err error) {
	err = parallel.CatchPanic(func() error {
		data, err := readData()
		if err != nil {
			return err
		}
		info, err := ReadInfo(data)
		if err == nil {
			encoded = Encoded{info, data}
		}
		return err
	})
	return encoded, err
}

// Decode writes a texture to rgba, with straight alpha and the top row first. rgba must have Width*Height*4 bytes, and
// need not be zeroed. Decoders also read from rgba, so it should not be mapped GPU memory.
func Decode(data, rgba []byte) error {
	return runDecoder(data, usageTexture, func(format *imageFormat) error { return format.rgba8.decode(data, rgba) })
}

// runDecoder calls decode with the format of data, and prefixes its error or panic with the format name.
func runDecoder(data []byte, u usage, decode func(*imageFormat) error) error {
	format, err := requireFormat(data, u)
	if err != nil {
		return err
	}
	if err := parallel.CatchPanic(func() error { return decode(format) }); err != nil {
		return fmt.Errorf("%s: %w", format.name, err)
	}
	return nil
}
