// Command viewer-import-exr decodes an OpenEXR file to rows of float32 RGB for the viewer; see package codec/subprocess.
package main

/*
#cgo pkg-config: OpenEXR
#cgo CXXFLAGS: -std=c++17
#include "reader.h"
*/
import "C"

import (
	"errors"
	"io"
	"runtime"
	"unsafe"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/codec/pixels"
	"orbitviewer/internal/codec/subprocess"
)

// stripRowCount is the number of rows decoded per call. A strip of this height spans several compressed blocks, so that
// OpenEXR can decode the blocks in parallel.
const stripRowCount = 512

func main() { subprocess.RunChild(decodeImage) }

func decodeImage(data []byte, output io.Writer) error {
	var pinner runtime.Pinner
	pinner.Pin(unsafe.SliceData(data)) // the C++ reader retains the pointer after exr_open returns
	defer pinner.Unpin()
	var reader *C.exr_reader
	var cWidth, cHeight C.int
	if message := C.exr_open(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)), pixels.MaxDimension, C.int(runtime.GOMAXPROCS(0)), &reader, &cWidth, &cHeight); message != nil {
		return errors.New(C.GoString(message))
	}
	width, height := int(cWidth), int(cHeight)
	if err := pixels.CheckSize(width, height); err != nil {
		return err
	}
	err := subprocess.WriteSize(output, width, height)
	strip := make([]float32, 3*width*min(height, stripRowCount))
	for firstRow := 0; err == nil && firstRow < height; firstRow += stripRowCount {
		rowCount := min(stripRowCount, height-firstRow)
		clear(strip)
		if message := C.exr_read_rows(reader, C.int(firstRow), C.int(rowCount), (*C.float)(&strip[0])); message != nil {
			return errors.New(C.GoString(message))
		}
		_, err = output.Write(memory.ToBytes(strip[:3*width*rowCount]))
	}
	return err
}
