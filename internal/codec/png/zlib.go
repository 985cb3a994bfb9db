package png

/*
#cgo pkg-config: libdeflate
#include <stdlib.h>
#include <libdeflate.h>
*/
import "C"

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"unsafe"

	"orbitviewer/internal/codec/pixels"
)

var errCorruptStream = errors.New("zlib stream in IDAT is corrupt")

// allocateCBuffer returns uninitialised memory outside the Go heap. freeCBuffer releases it immediately, without
// waiting for a garbage collection.
func allocateCBuffer(size int) []byte {
	return unsafe.Slice((*byte)(C.malloc(C.size_t(size))), size)
}

func freeCBuffer(buffer []byte) { C.free(toPointer(buffer)) }

func toPointer(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// decompressZlib fills dst from a zlib stream.
func decompressZlib(dst, src []byte) error {
	decompressor := C.libdeflate_alloc_decompressor()
	if decompressor == nil {
		return errors.New("out of memory")
	}
	defer C.libdeflate_free_decompressor(decompressor)
	switch C.libdeflate_zlib_decompress(decompressor, toPointer(src), C.size_t(len(src)), toPointer(dst), C.size_t(len(dst)), nil) {
	case C.LIBDEFLATE_SUCCESS:
		return nil
	case C.LIBDEFLATE_SHORT_OUTPUT:
		return pixels.ErrTruncated
	case C.LIBDEFLATE_INSUFFICIENT_SPACE:
		// Some encoders append data after the last row. libdeflate cannot stop early, but compress/zlib can.
		if stream, err := zlib.NewReader(bytes.NewReader(src)); err == nil {
			if _, err := io.ReadFull(stream, dst); err == nil {
				return nil
			}
		}
	}
	return errCorruptStream
}

// compressZlib returns src as a zlib stream, at compression level 1.
func compressZlib(src []byte) ([]byte, error) {
	compressor := C.libdeflate_alloc_compressor(1)
	if compressor == nil {
		return nil, errors.New("out of memory")
	}
	defer C.libdeflate_free_compressor(compressor)
	dst := allocateCBuffer(int(C.libdeflate_zlib_compress_bound(compressor, C.size_t(len(src)))))
	defer freeCBuffer(dst)
	size := C.libdeflate_zlib_compress(compressor, toPointer(src), C.size_t(len(src)), toPointer(dst), C.size_t(len(dst)))
	return bytes.Clone(dst[:size]), nil
}
