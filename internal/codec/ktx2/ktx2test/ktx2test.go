// Package ktx2test builds KTX 2.0 files for tests.
package ktx2test

import (
	"encoding/binary"
	"slices"

	"orbitviewer/internal/codec/codectest"
)

// File is a 2D texture.
type File struct {
	VkFormat, Width, Height, Supercompression int
	ColorModel                                byte
	Channels                                  []byte // the channel ID of each sample
	IsSRGB                                    bool
	GlobalData, Level                         []byte
	SmallerLevels                             [][]byte // mip levels 1 and above; Level is level 0
}

// NewUASTCFile returns an RGBA file with the given blocks.
func NewUASTCFile(width, height int, blocks ...[]byte) File {
	const colorModelUASTC, channelRGBA = 166, 3
	return File{Width: width, Height: height, ColorModel: colorModelUASTC, Channels: []byte{channelRGBA}, Level: slices.Concat(blocks...)}
}

// EncodeSolidBlock returns a solid-colour UASTC block (mode 8).
func EncodeSolidBlock(r, g, b, a int) []byte {
	var block codectest.BitWriter
	const solidModeCode = 0x17
	block.WriteBits(5, solidModeCode)
	block.WriteBits(8, r, g, b, a)
	block.WriteBits(128-block.BitCount, 0)
	return block.Bytes
}

// Encode serialises the file.
func (f File) Encode() []byte {
	levels := append([][]byte{f.Level}, f.SmallerLevels...)
	const levelIndexOffset, levelIndexEntrySize, blockHeaderSize, sampleSize = 80, 24, 24, 16
	const descriptorVersion, transferLinear, transferSRGB = 2, 1, 2
	headerSize := levelIndexOffset + levelIndexEntrySize*len(levels)
	// The data format descriptor is a 4-byte total size, followed by one basic descriptor block.
	blockSize := blockHeaderSize + sampleSize*len(f.Channels)
	descriptor := make([]byte, 4+blockSize)
	descriptor[0], descriptor[8], descriptor[10], descriptor[12], descriptor[14] = byte(len(descriptor)), descriptorVersion, byte(blockSize), f.ColorModel, transferLinear
	if f.IsSRGB {
		descriptor[14] = transferSRGB
	}
	for i, channel := range f.Channels {
		descriptor[4+blockHeaderSize+sampleSize*i+3] = channel
	}
	file := []byte("\xabKTX 20\xbb\r\n\x1a\n")
	for _, v := range []int{f.VkFormat, 1, f.Width, f.Height, 0, 0, 1, len(levels), f.Supercompression, headerSize, len(descriptor), 0, 0} {
		file = binary.LittleEndian.AppendUint32(file, uint32(v))
	}
	offset := headerSize + len(descriptor) + len(f.GlobalData)
	index := []int{headerSize + len(descriptor), len(f.GlobalData)}
	for _, level := range levels {
		index, offset = append(index, offset, len(level), 0), offset+len(level)
	}
	for _, v := range index {
		file = binary.LittleEndian.AppendUint64(file, uint64(v))
	}
	return slices.Concat(file, descriptor, f.GlobalData, slices.Concat(levels...))
}
