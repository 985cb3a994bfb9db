package dds

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/pixels"
)

// Signature begins every DDS file.
const Signature = "DDS "

// header is the signature and DDS_HEADER.
type header struct {
	Signature                 [len(Signature)]byte
	Size, _                   uint32
	Height, Width             uint32
	_, _                      uint32 // pitch (unreliable in practice) and depth
	MipLevelCount             uint32
	_                         [11]uint32
	PixelFormat               legacyPixelFormat
	_, Capabilities2, _, _, _ uint32
}

// legacyPixelFormat is DDS_PIXELFORMAT.
type legacyPixelFormat struct {
	_, Flags uint32
	FourCC   [4]byte
	BitCount uint32
	Masks    [4]uint32 // red, green, blue, alpha
}

// dx10Header is DDS_HEADER_DXT10.
type dx10Header struct{ DXGIFormat, Dimension, _, _, MiscFlags2 uint32 }

const (
	headerSize       = 124
	capabilityVolume = 0x200000
	dimension3D      = 4

	alphaModeMask          = 7
	alphaModePremultiplied = 2
	alphaModeOpaque        = 3
)

// texture is the first face, layer or depth slice of a file.
type texture struct {
	pixelFormat
	width, height int
	levelCount    int    // from the header, but at least 1; the file may contain fewer levels
	data          []byte // from the start of the base level to the end of the file; contains the whole base level
}

func readTexture(data []byte) (t texture, err error) {
	var h header
	offset, err := binary.Decode(data, binary.LittleEndian, &h)
	switch {
	case err != nil:
		return t, pixels.ErrTruncated
	case !bytes.HasPrefix(data, []byte(Signature)):
		return t, errors.New("not a DDS file")
	case h.Size != headerSize:
		return t, fmt.Errorf("header size is %d, expected %d", h.Size, headerSize)
	}
	t = texture{width: int(h.Width), height: int(h.Height), levelCount: int(max(h.MipLevelCount, 1)), data: data[offset:]}
	if err := pixels.CheckSize(t.width, t.height); err != nil {
		return t, err
	}
	if h.PixelFormat.Flags&flagFourCC != 0 && string(h.PixelFormat.FourCC[:]) == "DX10" {
		err = t.readDX10Header()
	} else {
		t.pixelFormat, err = parseLegacyFormat(h.PixelFormat)
	}
	if err != nil {
		return t, err
	}
	if h.Capabilities2&capabilityVolume != 0 {
		t.levelCount = 1 // the smaller mip levels of a volume average several depth slices
	}
	if byteCount := t.getLevelByteCount(t.width, t.height); len(t.data) < byteCount {
		return t, fmt.Errorf("%w: level 0 has %d bytes, expected %d", pixels.ErrTruncated, len(t.data), byteCount)
	}
	return t, nil
}

func (t *texture) readDX10Header() error {
	var h dx10Header
	byteCount, err := binary.Decode(t.data, binary.LittleEndian, &h)
	if err != nil {
		return pixels.ErrTruncated
	}
	t.data = t.data[byteCount:]
	if t.pixelFormat, err = lookupDXGIFormat(h.DXGIFormat); err != nil {
		return err
	}
	if h.Dimension == dimension3D {
		t.levelCount = 1
	}
	alphaMode := h.MiscFlags2 & alphaModeMask
	t.isPremultiplied = alphaMode == alphaModePremultiplied
	if alphaMode == alphaModeOpaque && t.blockFormat == bcn.BC1Alpha {
		t.blockFormat = bcn.BC1
	}
	return nil
}
