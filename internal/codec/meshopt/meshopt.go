// Package meshopt decodes buffer views of the glTF extensions EXT_meshopt_compression and KHR_meshopt_compression.
package meshopt

import (
	"errors"
	"fmt"
)

var (
	errTruncated    = errors.New("stream is truncated")
	errTrailingData = errors.New("stream has trailing data after the declared element count")
)

// MaxExpansion is the maximum ratio of decoded to encoded size of a valid stream. Callers use it to reject an excessive
// element count before allocating the output.
const MaxExpansion = 1024

// Decode fills dst, which must have count*stride bytes. mode and filter are the values of the extension's JSON
// properties; an empty filter means NONE.
func Decode(dst, src []byte, count, stride int, mode, filter string) error {
	if err := decodeBufferView(dst, src, count, stride, mode, filter); err != nil {
		return fmt.Errorf("meshopt: %w", err)
	}
	return nil
}

func decodeBufferView(dst, src []byte, count, stride int, mode, filterName string) error {
	if stride < 1 || len(dst)%stride != 0 || len(dst)/stride != count {
		return fmt.Errorf("count %d and byteStride %d do not match buffer size %d", count, stride, len(dst))
	}
	filter, err := findFilter(filterName, stride)
	if err != nil {
		return err
	}
	if len(src) == 0 {
		return errTruncated
	}
	switch mode {
	case "ATTRIBUTES":
		return decodeAttributes(dst, src, stride, filter)
	case "TRIANGLES", "INDICES":
		if filter != nil {
			return fmt.Errorf("filter %s is not allowed in mode %s", filterName, mode)
		}
		if stride != 2 && stride != 4 {
			return fmt.Errorf("invalid byteStride %d for mode %s (expected 2 or 4)", stride, mode)
		}
		if mode == "INDICES" {
			return decodeIndices(dst, src, stride)
		}
		return decodeTriangles(dst, src, stride)
	}
	return fmt.Errorf("unknown mode %.40q", mode)
}

func newHeaderError(headerByte byte, mode string) error {
	return fmt.Errorf("unsupported header byte %#02x for mode %s", headerByte, mode)
}
