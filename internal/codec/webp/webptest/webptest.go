// Package webptest encodes WebP files for tests, since test files cannot use cgo.
package webptest

/*
#cgo pkg-config: libwebp
#include <webp/encode.h>
*/
import "C"

import (
	"image"
	"unsafe"
)

// Encode returns img as a WebP file, at quality 100 if lossy. The RGB of fully transparent pixels is not preserved.
func Encode(img *image.NRGBA, isLossless bool) []byte {
	var file *C.uint8_t
	var size C.size_t
	pixels, width, height := (*C.uint8_t)(&img.Pix[0]), C.int(img.Rect.Dx()), C.int(img.Rect.Dy())
	if isLossless {
		size = C.WebPEncodeLosslessRGBA(pixels, width, height, C.int(img.Stride), &file)
	} else {
		size = C.WebPEncodeRGBA(pixels, width, height, C.int(img.Stride), 100, &file)
	}
	defer C.WebPFree(unsafe.Pointer(file))
	return C.GoBytes(unsafe.Pointer(file), C.int(size))
}
