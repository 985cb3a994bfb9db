// Package webp decodes still WebP images, and encodes still images and animations, with libwebp.
package webp

/*
#cgo pkg-config: libwebp
#include <webp/decode.h>
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"orbitviewer/internal/codec/pixels"
)

// Detect reports whether data begins with a RIFF header of type WEBP.
func Detect(data []byte) bool {
	return len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP"
}

// ReadSize returns the image size from the header.
func ReadSize(data []byte) (width, height int, err error) {
	var features C.WebPBitstreamFeatures
	status := C.WebPGetFeatures(toCPointer(data), C.size_t(len(data)), &features)
	switch {
	case status == C.VP8_STATUS_NOT_ENOUGH_DATA:
		return 0, 0, pixels.ErrTruncated
	case status != C.VP8_STATUS_OK:
		return 0, 0, fmt.Errorf("corrupt header (VP8StatusCode %d)", status)
	case features.has_animation != 0:
		return 0, 0, errors.New("animation is not supported in a texture")
	}
	width, height = int(features.width), int(features.height)
	return width, height, pixels.CheckSize(width, height)
}

// Decode writes the image to rgba.
func Decode(data, rgba []byte) error {
	width, _, err := pixels.ReadCheckedSize(rgba, data, ReadSize)
	if err != nil {
		return err
	}
	if C.WebPDecodeRGBAInto(toCPointer(data), C.size_t(len(data)), toCPointer(rgba), C.size_t(len(rgba)), C.int(width*4)) == nil {
		return errors.New("compressed pixel data is corrupt or truncated")
	}
	return nil
}

func toCPointer(b []byte) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(b)) }
