package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"orbitviewer/internal/codec/pixels"
)

// Signature begins every KTX 2.0 file.
const Signature = "\xabKTX 20\xbb\r\n\x1a\n"

// header is the fixed-size start of a KTX 2.0 file: the header fields and the section index.
type header struct {
	Signature                          [len(Signature)]byte
	VkFormat, TypeSize                 uint32
	Width, Height, Depth               uint32
	LayerCount, FaceCount, LevelCount  uint32
	Supercompression                   uint32
	DescriptorOffset, DescriptorLength uint32
	MetadataOffset, MetadataLength     uint32
	GlobalData                         byteRange
}

// The level index follows the header. Each entry starts with a byteRange.
const levelIndexOffset, levelIndexEntrySize = 80, 24

type byteRange struct{ Offset, Length uint64 }

func (s byteRange) extractFrom(data []byte) (section []byte, ok bool) {
	if s.Offset > uint64(len(data)) || s.Length > uint64(len(data))-s.Offset {
		return nil, false
	}
	return data[s.Offset:][:s.Length], true
}

// Values of Supercompression.
const (
	schemeNone    = 0
	schemeBasisLZ = 1
	schemeZstd    = 2
)

func readHeader(data []byte) (h header, err error) {
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, pixels.ErrTruncated
	}
	switch {
	case !bytes.HasPrefix(data, []byte(Signature)):
		return h, errors.New("not a KTX 2.0 file")
	case h.Depth > 0 || h.LayerCount > 1 || h.FaceCount > 1:
		return h, fmt.Errorf("a 3D, array or cube map texture is not supported (pixelDepth %d, layerCount %d, faceCount %d)", h.Depth, h.LayerCount, h.FaceCount)
	case h.Supercompression > schemeZstd:
		return h, fmt.Errorf("unsupported supercompression scheme %d (supported: BasisLZ, Zstandard)", h.Supercompression)
	}
	if err := checkVkFormat(h.VkFormat); err != nil {
		return h, err
	}
	return h, pixels.CheckSize(int(h.Width), int(h.Height))
}

// Values in the data format descriptor.
const (
	modelETC1S   = 163
	modelUASTC   = 166
	transferSRGB = 2

	channelETC1SGreen = 4
	channelUASTCRGBA  = 3
	channelUASTCRRRG  = 5
)

// descriptor contains the fields of the basic data format descriptor block that decoding uses.
type descriptor struct {
	colorModel  byte
	isSRGB      bool
	lastChannel byte // channel ID of the last sample description; ETC1S has one or two samples, and UASTC has one
}

func readDescriptor(section []byte) (descriptor, error) {
	const totalSizeFieldSize, blockHeaderSize, sampleSize = 4, 24, 16
	if len(section) >= totalSizeFieldSize+blockHeaderSize+sampleSize {
		block := section[totalSizeFieldSize:]
		if blockSize := int(binary.LittleEndian.Uint16(block[6:])); blockSize >= blockHeaderSize+sampleSize && blockSize <= len(block) {
			return descriptor{colorModel: block[8], isSRGB: block[10] == transferSRGB, lastChannel: block[blockSize-sampleSize+3] & 15}, nil
		}
	}
	return descriptor{}, errors.New("data format descriptor is corrupt")
}
