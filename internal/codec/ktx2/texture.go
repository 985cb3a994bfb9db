package ktx2

import (
	"encoding/binary"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/ktx2/etc1s"
	"orbitviewer/internal/codec/pixels"
)

// encoding is the kind of data in a mip level.
type encoding int

const (
	encodingRGBA8 encoding = iota
	encodingBCn
	encodingETC1S
	encodingUASTC
)

// texture is a file whose header and data format descriptor are valid.
type texture struct {
	data, globalData []byte
	width, height    int
	levelCount       int // from the header, but at least 1
	encoding         encoding
	blockFormat      bcn.Format // for encodingBCn
	isZstd, isSRGB   bool
	// For Basis Universal only. The second ETC1S slice or the UASTC alpha channel stores either alpha (hasAlpha) or the
	// green channel of a two-channel image (isGreenInAlpha).
	hasAlpha, isGreenInAlpha bool
}

func readTexture(data []byte) (*texture, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	globalData, hasGlobalData := h.GlobalData.extractFrom(data)
	section, hasDescriptor := byteRange{uint64(h.DescriptorOffset), uint64(h.DescriptorLength)}.extractFrom(data)
	if !hasGlobalData || !hasDescriptor {
		return nil, pixels.ErrTruncated
	}
	d, err := readDescriptor(section)
	if err != nil {
		return nil, err
	}
	t := &texture{
		data: data, globalData: globalData, width: int(h.Width), height: int(h.Height), levelCount: int(max(h.LevelCount, 1)),
		blockFormat: blockFormats[h.VkFormat], isZstd: h.Supercompression == schemeZstd, isSRGB: d.isSRGB,
	}
	switch isBasisLZ := h.Supercompression == schemeBasisLZ; {
	case t.blockFormat != bcn.None && !isBasisLZ:
		t.encoding = encodingBCn
	case h.VkFormat != formatUndefined && !isBasisLZ:
		t.encoding = encodingRGBA8
	case d.colorModel == modelETC1S && isBasisLZ:
		t.encoding, t.isGreenInAlpha = encodingETC1S, d.lastChannel == channelETC1SGreen
		t.hasAlpha = etc1s.HasSecondSlice(globalData) && !t.isGreenInAlpha
	case d.colorModel == modelUASTC && !isBasisLZ:
		t.encoding, t.hasAlpha, t.isGreenInAlpha = encodingUASTC, d.lastChannel == channelUASTCRGBA, d.lastChannel == channelUASTCRRRG
	default:
		return nil, fmt.Errorf("colour model %d with supercompression scheme %d is neither ETC1S nor UASTC", d.colorModel, h.Supercompression)
	}
	return t, nil
}

// getStoredLevel returns the bytes of a mip level as stored in the file, without decompressing them.
func (t *texture) getStoredLevel(level int) ([]byte, error) {
	var levelRange byteRange
	if _, err := binary.Decode(t.data[min(levelIndexOffset+level*levelIndexEntrySize, len(t.data)):], binary.LittleEndian, &levelRange); err == nil {
		if stored, ok := levelRange.extractFrom(t.data); ok {
			return stored, nil
		}
	}
	return nil, pixels.ErrTruncated
}

// readLevel returns an uncompressed mip level, which must have expectedSize bytes. Zstandard data is decompressed into
// buffer, or into a new allocation if buffer is nil. Without Zstandard, the result is a subslice of the file.
func (t *texture) readLevel(buffer []byte, level, expectedSize int) ([]byte, error) {
	content, err := t.getStoredLevel(level)
	if err != nil {
		return nil, err
	}
	if t.isZstd {
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		if buffer == nil {
			buffer = make([]byte, expectedSize)
		}
		if content, err = decoder.DecodeAll(content, buffer[:0:expectedSize]); err != nil {
			return nil, fmt.Errorf("corrupt Zstandard data: %w", err)
		}
	}
	if len(content) != expectedSize {
		return nil, fmt.Errorf("level %d has %d bytes, expected %d", level, len(content), expectedSize)
	}
	return content[:expectedSize:expectedSize], nil
}
