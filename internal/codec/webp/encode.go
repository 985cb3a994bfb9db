package webp

// #include <webp/encode.h>
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"unsafe"
)

const (
	lossyQuality    = 90
	fileHeaderSize  = 12
	chunkHeaderSize = 8
)

// Encode returns img as a still WebP file. The RGB of fully transparent pixels is not preserved.
func Encode(img *image.NRGBA, isLossless bool) ([]byte, error) {
	size := img.Rect.Size()
	if max(size.X, size.Y) > C.WEBP_MAX_DIMENSION {
		return nil, fmt.Errorf("image size %dx%d exceeds WebP's limit of %d pixels per side", size.X, size.Y, C.WEBP_MAX_DIMENSION)
	}
	var file *C.uint8_t
	var byteCount C.size_t
	if isLossless {
		byteCount = C.WebPEncodeLosslessRGBA(toCPointer(img.Pix), C.int(size.X), C.int(size.Y), C.int(img.Stride), &file)
	} else {
		byteCount = C.WebPEncodeRGBA(toCPointer(img.Pix), C.int(size.X), C.int(size.Y), C.int(img.Stride), lossyQuality, &file)
	}
	defer C.WebPFree(unsafe.Pointer(file))
	if byteCount == 0 {
		return nil, fmt.Errorf("libwebp failed to encode an image of %dx%d", size.X, size.Y)
	}
	return C.GoBytes(unsafe.Pointer(file), C.int(byteCount)), nil
}

// EncodeFrame returns img as a lossy animation frame (an ANMF chunk), for JoinFrames. The frame replaces the whole
// canvas. This package writes the animation container (RFC 9649, section 2.7) itself, so that the viewer need not link
// libwebpmux.
func EncodeFrame(img *image.NRGBA, milliseconds int) ([]byte, error) {
	still, err := Encode(img, false)
	if err != nil {
		return nil, err
	}
	chunks := still[fileHeaderSize:]
	if string(chunks[:4]) == "VP8X" {
		chunks = chunks[chunkHeaderSize+binary.LittleEndian.Uint32(chunks[4:]):]
	}
	const noBlendingFlag, maxMilliseconds = 2, 1<<24 - 1
	header := appendUint24s(nil, 0, 0, img.Rect.Dx()-1, img.Rect.Dy()-1, min(milliseconds, maxMilliseconds))
	return appendChunk(nil, "ANMF", append(append(header, noBlendingFlag), chunks...)), nil
}

// JoinFrames returns a looping WebP animation of frames. Each frame must be a result of EncodeFrame for an image of the
// given size.
func JoinFrames(frames [][]byte, size image.Point, hasAlpha bool) ([]byte, error) {
	const animationFlag, alphaFlag = 0x02, 0x10
	flags := byte(animationFlag)
	if hasAlpha {
		flags |= alphaFlag
	}
	body := appendChunk([]byte("WEBP"), "VP8X", appendUint24s([]byte{flags, 0, 0, 0}, size.X-1, size.Y-1))
	body = appendChunk(body, "ANIM", make([]byte, 6)) // a transparent background colour, and loop count 0 (infinite)
	for _, frame := range frames {
		body = append(body, frame...)
	}
	const maxRIFFSize = math.MaxUint32 - 10 // the file size limit of RFC 9649
	if int64(len(body)) > maxRIFFSize {
		return nil, errors.New("file size exceeds WebP's limit of 4 GiB")
	}
	return appendChunk(nil, "RIFF", body), nil
}

// appendChunk appends a RIFF chunk to file and returns the result. body must have an even length.
func appendChunk(file []byte, name string, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append(file, name...), uint32(len(body))), body...)
}

func appendUint24s(data []byte, values ...int) []byte {
	for _, value := range values {
		data = append(data, byte(value), byte(value>>8), byte(value>>16))
	}
	return data
}
