package thumbnail

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
)

const (
	signatureSize  = 8
	chunkOverhead  = 12 // the total size in bytes of a chunk's length, type and CRC fields
	headerDataSize = 13 // the size in bytes of the IHDR chunk's data
	headerEnd      = signatureSize + chunkOverhead + headerDataSize
	textChunkType  = "tEXt"
)

// readTextChunks returns the keywords and values of the tEXt chunks of a PNG file. It stops at a truncated chunk.
func readTextChunks(data []byte) map[string]string {
	attributes := map[string]string{}
	for data = data[min(signatureSize, len(data)):]; len(data) >= chunkOverhead; {
		length := int64(binary.BigEndian.Uint32(data))
		if length > int64(len(data)-chunkOverhead) {
			break
		}
		if string(data[4:8]) == textChunkType {
			keyword, value, _ := strings.Cut(string(data[8:8+length]), "\x00")
			attributes[keyword] = value
		}
		data = data[chunkOverhead+length:]
	}
	return attributes
}

// insertTextChunks returns a copy of a valid PNG file with a tEXt chunk for each attribute inserted after the IHDR chunk.
func insertTextChunks(data []byte, attributes map[string]string) []byte {
	result := slices.Clone(data[:headerEnd])
	for _, keyword := range slices.Sorted(maps.Keys(attributes)) {
		chunk := []byte(textChunkType + keyword + "\x00" + attributes[keyword])
		result = binary.BigEndian.AppendUint32(result, uint32(len(chunk)-len(textChunkType)))
		result = binary.BigEndian.AppendUint32(append(result, chunk...), crc32.ChecksumIEEE(chunk))
	}
	return append(result, data[headerEnd:]...)
}
