// Package jpeg decodes JPEG files with libjpeg-turbo.
package jpeg

/*
#cgo pkg-config: libjpeg
#include "bridge.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"orbitviewer/internal/codec/pixels"
)

// Signature begins every JPEG file.
const Signature = "\xff\xd8\xff"

// Each progressive scan, even a scan of a few bytes, requires a pass over the whole image. To bound the decoding time,
// the scan count is limited to maxScanCount, and scan count × pixel count is limited to maxScannedPixelCount. Typical
// encoders write about ten scans.
const (
	maxScanCount         = 100
	maxScannedPixelCount = 20 * pixels.MaxDimension * pixels.MaxDimension
)

// maxPixelsPerByte is the maximum number of pixels per byte of a file: Huffman coding uses at least one bit per 8x8
// block.
const maxPixelsPerByte = 8 * 64

// ReadSize returns the image size from the header. It returns pixels.ErrTruncated if data is too short for that size.
func ReadSize(data []byte) (width, height int, err error) {
	result, err := runLibjpeg(data, nil, maxScanCount)
	if err != nil {
		return 0, 0, err
	}
	width, height = int(result.width), int(result.height)
	if err = pixels.CheckSize(width, height); err == nil && width*height > len(data)*maxPixelsPerByte {
		err = pixels.ErrTruncated
	}
	return width, height, err
}

// Decode writes the image to rgba. It ignores errors that affect no pixels, such as extraneous bytes or a missing EOI
// marker. If some pixels are corrupt or missing, it still writes the whole image, and the error wraps
// pixels.ErrPartial.
func Decode(data, rgba []byte) error {
	width, height, err := pixels.ReadCheckedSize(rgba, data, ReadSize)
	if err != nil {
		return err
	}
	result, err := runLibjpeg(data, rgba, min(maxScanCount, maxScannedPixelCount/(width*height)))
	if err != nil {
		return err
	}
	if result.isCMYK {
		convertCMYKToRGBA(rgba, bool(result.isInverted))
	}
	if result.hasLostPixels {
		return fmt.Errorf("%w: %s", pixels.ErrPartial, C.GoString(&result.message[0]))
	}
	return nil
}

func runLibjpeg(data, rgba []byte, scanLimit int) (*C.JpegResult, error) {
	result := new(C.JpegResult)
	switch {
	case bool(C.readJpeg((*C.uchar)(unsafe.SliceData(data)), C.size_t(len(data)), (*C.uchar)(unsafe.SliceData(rgba)), C.int(scanLimit), result)):
		return result, nil
	case bool(result.exceedsScanLimit):
		return nil, fmt.Errorf("scan count exceeds the limit of %d progressive scans", scanLimit)
	}
	return nil, errors.New(C.GoString(&result.message[0]))
}

// convertCMYKToRGBA converts in place, without a colour profile.
func convertCMYKToRGBA(rgba []byte, isInverted bool) {
	var invertMask byte
	if !isInverted {
		invertMask = 255
	}
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		inverseKey := uint(rgba[3] ^ invertMask)
		for c := range 3 {
			rgba[c] = byte((uint(rgba[c]^invertMask)*inverseKey + 127) / 255)
		}
		rgba[3] = 255
	}
}
