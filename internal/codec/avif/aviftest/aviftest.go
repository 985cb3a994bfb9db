// Package aviftest encodes AVIF files for tests.
package aviftest

/*
#cgo pkg-config: libavif
#include <avif/avif.h>

static avifResult encode_image(uint8_t *rgba, int width, int height, int depth, avifRWData *output) {
	avifImage *image = avifImageCreate(width, height, depth, AVIF_PIXEL_FORMAT_YUV444);
	avifRGBImage rgb;
	avifRGBImageSetDefaults(&rgb, image);
	rgb.depth = 8;
	rgb.pixels = rgba;
	rgb.rowBytes = 4 * width;
	avifEncoder *encoder = avifEncoderCreate();
	encoder->speed = AVIF_SPEED_FASTEST;
	encoder->minQuantizer = encoder->maxQuantizer = AVIF_QUANTIZER_LOSSLESS;
	encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
	avifResult result = avifImageRGBToYUV(image, &rgb);
	if (result == AVIF_RESULT_OK) result = avifEncoderWrite(encoder, image, output);
	avifEncoderDestroy(encoder);
	avifImageDestroy(image);
	return result;
}
*/
import "C"

import (
	"image"
	"unsafe"
)

// Encode returns img as an AVIF file with bitDepth bits per sample. Only the conversion to YUV loses precision.
func Encode(img *image.NRGBA, bitDepth int) []byte {
	var output C.avifRWData
	defer C.avifRWDataFree(&output)
	if result := C.encode_image((*C.uint8_t)(&img.Pix[0]), C.int(img.Rect.Dx()), C.int(img.Rect.Dy()), C.int(bitDepth), &output); result != C.AVIF_RESULT_OK {
		panic(C.GoString(C.avifResultToString(result)))
	}
	return C.GoBytes(unsafe.Pointer(output.data), C.int(output.size))
}
