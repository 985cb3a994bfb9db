// Command viewer-import-avif decodes an AVIF file to rows of RGBA8 for the viewer; see package codec/subprocess.
package main

/*
#cgo pkg-config: libavif
#include <avif/avif.h>
#include <stdlib.h>

// decode_image decodes the primary image of data into rgb, at 8 bits per channel. The pixels are never freed, because
// the process exits after one file.
static avifResult decode_image(avifDecoder *decoder, const uint8_t *data, size_t size, avifRGBImage *rgb) {
	avifResult result = avifDecoderSetIOMemory(decoder, data, size);
	if (result == AVIF_RESULT_OK) result = avifDecoderParse(decoder);
	if (result == AVIF_RESULT_OK) result = avifDecoderNextImage(decoder);
	if (result != AVIF_RESULT_OK) return result;
	avifRGBImageSetDefaults(rgb, decoder->image);
	rgb->depth = 8;
	rgb->rowBytes = 4 * rgb->width;
	rgb->pixels = malloc((size_t)rgb->rowBytes * rgb->height);
	return rgb->pixels ? avifImageYUVToRGB(decoder->image, rgb) : AVIF_RESULT_OUT_OF_MEMORY;
}
*/
import "C"

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"unsafe"

	"orbitviewer/internal/codec/pixels"
	"orbitviewer/internal/codec/subprocess"
)

func main() { subprocess.RunChild(decodeImage) }

func decodeImage(data []byte, output io.Writer) error {
	decoder := C.avifDecoderCreate()
	decoder.maxThreads, decoder.imageDimensionLimit = C.int(runtime.GOMAXPROCS(0)), pixels.MaxDimension
	decoder.requestedSource, decoder.ignoreExif, decoder.ignoreXMP = C.AVIF_DECODER_SOURCE_PRIMARY_ITEM, C.AVIF_TRUE, C.AVIF_TRUE
	decoder.strictFlags = C.AVIF_STRICT_DISABLED // early AVIF encoders omit properties that strict validation requires
	var rgb C.avifRGBImage
	if result := C.decode_image(decoder, (*C.uint8_t)(C.CBytes(data)), C.size_t(len(data)), &rgb); result != C.AVIF_RESULT_OK {
		message := C.GoString(C.avifResultToString(result)) + ": " + C.GoString(&decoder.diag.error[0])
		return errors.New(strings.TrimSuffix(message, ": "))
	}
	if err := subprocess.WriteSize(output, int(rgb.width), int(rgb.height)); err != nil {
		return err
	}
	_, err := output.Write(unsafe.Slice((*byte)(rgb.pixels), int(rgb.rowBytes)*int(rgb.height)))
	return err
}
