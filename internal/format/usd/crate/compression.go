package crate

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/pierrec/lz4/v4"

	"orbitviewer/internal/format/usd/layer"
)

// maxLZ4Ratio is the largest ratio of output to input that the LZ4 block format can encode.
const maxLZ4Ratio = 255

// readCompressed reads a 64-bit byte count and that many bytes of LZ4 data, and returns the decompressed data. It
// records an error unless the decompressed length is in [minBytes, maxBytes].
func (c *cursor) readCompressed(minBytes, maxBytes uint64) []byte {
	compressed := c.readBytes(c.readUint64(), 1)
	capacity := min(maxBytes, maxLZ4Ratio*uint64(len(compressed)))
	if c.err == nil && (len(compressed) == 0 || minBytes > capacity) {
		c.err = fmt.Errorf("%d compressed bytes cannot contain the declared %d bytes", len(compressed), minBytes)
	}
	if c.err != nil {
		return nil
	}
	output, err := layer.Allocate[byte](c.budget, int(capacity), "decompressed data")
	if err == nil {
		output, err = decompressChunks(compressed, output)
	}
	if err == nil && uint64(len(output)) < minBytes {
		err = fmt.Errorf("compressed data has %d bytes, expected at least %d", len(output), minBytes)
	}
	c.recordError(err)
	return output
}

// decompressChunks decompresses into output, and returns the filled prefix. compressed is a one-byte chunk count
// followed by that many LZ4 blocks, each prefixed with its 32-bit size. A count of 0 means one block without a size
// prefix.
func decompressChunks(compressed, output []byte) ([]byte, error) {
	errCorrupt := errors.New("LZ4 data is corrupt")
	chunkCount, rest, outputBytes := int(compressed[0]), compressed[1:], 0
	for range max(1, chunkCount) {
		block := rest
		if chunkCount > 0 {
			if len(rest) < 4 || uint64(binary.LittleEndian.Uint32(rest)) > uint64(len(rest)-4) {
				return nil, errCorrupt
			}
			block = rest[4:][:binary.LittleEndian.Uint32(rest)]
			rest = rest[4+len(block):]
		}
		byteCount, err := lz4.UncompressBlock(block, output[outputBytes:])
		if err != nil {
			return nil, errCorrupt
		}
		outputBytes += byteCount
	}
	return output[:outputBytes], nil
}

// readIntegers reads count delta-encoded integers, each of integerBytes (4 or 8) bytes. The decompressed data has three
// sections: the most common delta, a 2-bit code per value, and the other deltas. Code 0 selects the most common delta.
// Codes 1, 2 and 3 select the next stored delta, whose size in bytes is integerBytes/4, integerBytes/2 and integerBytes
// respectively.
func readIntegers[T layer.Component](c *cursor, count, integerBytes uint64, isUnsigned bool) []T {
	if count > 4*maxLZ4Ratio*uint64(len(c.data)) {
		c.recordError(fmt.Errorf("element count %d exceeds the maximum for a file of %d bytes", count, len(c.data)))
		return nil
	}
	headerBytes := integerBytes + (count+3)/4
	if count == 0 {
		c.readBytes(c.readUint64(), 1)
		return nil
	}
	encoded := c.readCompressed(headerBytes, headerBytes+count*integerBytes)
	if c.err != nil {
		return nil
	}
	output, err := layer.Allocate[T](c.budget, int(count), "arrays")
	if c.recordError(err); err != nil {
		return nil
	}
	codes, differences := encoded[integerBytes:headerBytes], encoded[headerBytes:]
	commonDifference, sum := decodeSignedInteger(encoded, integerBytes), int64(0)
	for i := range output {
		if code := codes[i/4] >> (2 * (i % 4)) & 3; code == 0 {
			sum += commonDifference
		} else if byteCount := integerBytes << code >> 3; byteCount <= uint64(len(differences)) {
			sum, differences = sum+decodeSignedInteger(differences, byteCount), differences[byteCount:]
		} else {
			c.recordError(errors.New("compressed integers are truncated"))
			return nil
		}
		switch {
		case integerBytes == 8:
			output[i] = T(sum)
		case isUnsigned:
			output[i] = T(uint32(sum))
		default:
			output[i] = T(int32(sum))
		}
	}
	return output
}

func decodeSignedInteger(data []byte, byteCount uint64) int64 {
	switch byteCount {
	case 1:
		return int64(int8(data[0]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(data)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(data)))
	}
	return int64(binary.LittleEndian.Uint64(data))
}

func (c *cursor) readIndices(count uint64) []int32 { return readIntegers[int32](c, count, 4, false) }
