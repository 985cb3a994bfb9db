// Package tga decodes Truevision TGA files: true-colour, greyscale or colour-mapped, uncompressed or run-length
// encoded.
package tga

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"orbitviewer/internal/codec/pixels"
)

const headerSize = 18

// Values of the image type field. typeRLEFlag is ORed with the type for a run-length encoded image.
const (
	typeColorMapped = 1
	typeTrueColor   = 2
	typeGrayscale   = 3
	typeRLEFlag     = 8
)

// Bits of the image descriptor.
const (
	alphaDepthMask  = 0x0f
	rightToLeftFlag = 0x10
	topToBottomFlag = 0x20
	interleaveMask  = 0xc0
)

type header struct {
	idLength                                    int
	imageType                                   byte
	isRLE                                       bool
	mapFirstIndex, mapEntryCount, mapEntryDepth int
	width, height, pixelDepth                   int
	descriptor                                  byte
}

func readHeader(data []byte) (h header, ok bool) {
	if len(data) < headerSize {
		return h, false
	}
	readUint16 := func(offset int) int { return int(binary.LittleEndian.Uint16(data[offset:])) }
	h = header{
		idLength: int(data[0]), imageType: data[2] &^ typeRLEFlag, isRLE: data[2]&typeRLEFlag != 0,
		width: readUint16(12), height: readUint16(14), pixelDepth: int(data[16]), descriptor: data[17],
	}
	isColorDepth := func(bitDepth int) bool { return bitDepth == 15 || bitDepth == 16 || bitDepth == 24 || bitDepth == 32 }
	hasMap := data[1] == 1
	if hasMap {
		h.mapFirstIndex, h.mapEntryCount, h.mapEntryDepth = readUint16(3), readUint16(5), int(data[7])
	}
	switch h.imageType {
	case typeColorMapped:
		ok = hasMap && h.pixelDepth == 8
	case typeTrueColor:
		ok = isColorDepth(h.pixelDepth)
	case typeGrayscale:
		ok = h.pixelDepth == 8 || h.pixelDepth == 16
	}
	return h, ok && (data[1] == 0 || hasMap && isColorDepth(h.mapEntryDepth)) &&
		h.width > 0 && h.height > 0 && h.descriptor&interleaveMask == 0 && h.descriptor&alphaDepthMask <= 8
}

// Detect reports whether data begins with a consistent TGA header. TGA has no signature, so call Detect after the
// detectors of other formats. A text file never matches, because the second byte must be 0 or 1.
func Detect(data []byte) bool {
	_, ok := readHeader(data)
	return ok
}

// ReadSize returns the image size from the header.
func ReadSize(data []byte) (width, height int, err error) {
	h, ok := readHeader(data)
	if !ok {
		return 0, 0, errors.New("invalid or truncated header")
	}
	return h.width, h.height, pixels.CheckSize(h.width, h.height)
}

// Decode writes the image to rgba.
func Decode(data, rgba []byte) error {
	if _, _, err := pixels.ReadCheckedSize(rgba, data, ReadSize); err != nil {
		return err
	}
	h, _ := readHeader(data)
	mapStart := headerSize + h.idLength
	mapEnd := mapStart + h.mapEntryCount*toByteCount(h.mapEntryDepth)
	if mapEnd > len(data) {
		return pixels.ErrTruncated
	}
	if err := h.readPackets(rgba, data[mapEnd:], data[mapStart:mapEnd]); err != nil {
		return err
	}
	makeOpaqueIfAlphaUnused(rgba)
	h.normalizeOrientation(rgba)
	return nil
}

func toByteCount(bitDepth int) int { return (bitDepth + 7) / 8 }

func (h header) readPackets(out, in, colorMap []byte) error {
	pixelSize := toByteCount(h.pixelDepth)
	for len(out) > 0 {
		pixelCount, isRepeat := len(out)/4, false
		if h.isRLE && len(in) > 0 {
			pixelCount, isRepeat, in = min(pixelCount, int(in[0]&127)+1), in[0] >= 128, in[1:]
		}
		storedCount := pixelCount
		if isRepeat {
			storedCount = 1
		}
		if storedCount*pixelSize > len(in) {
			return pixels.ErrTruncated
		}
		if err := h.convertPixels(out, in[:storedCount*pixelSize], colorMap); err != nil {
			return err
		}
		for i := storedCount; i < pixelCount; i++ {
			*(*[4]byte)(out[4*i:]) = [4]byte(out)
		}
		out, in = out[4*pixelCount:], in[storedCount*pixelSize:]
	}
	return nil
}

func (h header) convertPixels(out, in, colorMap []byte) error {
	pixelSize, mapEntrySize := toByteCount(h.pixelDepth), toByteCount(h.mapEntryDepth)
	hasOneBitAlpha := h.descriptor&alphaDepthMask == 1
	for ; len(in) > 0; in, out = in[pixelSize:], out[4:] {
		pixel := (*[4]byte)(out)
		switch h.imageType {
		case typeTrueColor:
			*pixel = decodeColor(in[:pixelSize], hasOneBitAlpha)
		case typeGrayscale:
			*pixel = [4]byte{in[0], in[0], in[0], 255}
			copy(pixel[3:], in[1:pixelSize])
		default:
			entryIndex := int(in[0]) - h.mapFirstIndex
			if entryIndex < 0 || entryIndex >= h.mapEntryCount {
				return fmt.Errorf("colour index %d is out of range (colour map: first index %d, entry count %d)", in[0], h.mapFirstIndex, h.mapEntryCount)
			}
			*pixel = decodeColor(colorMap[entryIndex*mapEntrySize:][:mapEntrySize], hasOneBitAlpha)
		}
	}
	return nil
}

func decodeColor(in []byte, hasOneBitAlpha bool) [4]byte {
	switch len(in) {
	case 3:
		return [4]byte{in[2], in[1], in[0], 255}
	case 4:
		return [4]byte{in[2], in[1], in[0], in[3]}
	}
	packed := binary.LittleEndian.Uint16(in)
	expand5Bits := func(v uint16) byte { return byte(v&31<<3 | v&31>>2) }
	pixel := [4]byte{expand5Bits(packed >> 10), expand5Bits(packed >> 5), expand5Bits(packed), 255}
	if hasOneBitAlpha && packed>>15 == 0 {
		pixel[3] = 0
	}
	return pixel
}

// makeOpaqueIfAlphaUnused sets alpha to 255 if it is 0 in every pixel. Some encoders write zeros to an unused fourth channel.
// The alpha depth in the image descriptor is too unreliable to identify those files.
func makeOpaqueIfAlphaUnused(rgba []byte) {
	for i := 3; i < len(rgba); i += 4 {
		if rgba[i] != 0 {
			return
		}
	}
	for i := 3; i < len(rgba); i += 4 {
		rgba[i] = 255
	}
}

func (h header) normalizeOrientation(rgba []byte) {
	getRow := func(y int) []byte { return rgba[y*h.width*4:][:h.width*4] }
	if h.descriptor&topToBottomFlag == 0 {
		swapRow := make([]byte, h.width*4)
		for y := range h.height / 2 {
			copy(swapRow, getRow(y))
			copy(getRow(y), getRow(h.height-1-y))
			copy(getRow(h.height-1-y), swapRow)
		}
	}
	if h.descriptor&rightToLeftFlag != 0 {
		for y := range h.height {
			slices.Reverse(getRow(y))
			for pixel := range slices.Chunk(getRow(y), 4) {
				slices.Reverse(pixel)
			}
		}
	}
}
