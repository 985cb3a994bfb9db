// Package dds reads DirectDraw Surface files, as Microsoft's programming guide for DDS defines them. It reads only the
// first image of a cube map, an array or a volume.
package dds

import (
	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/pixels"
)

// ReadSize returns the image size. It rejects a file that is too short for the base mip level.
func ReadSize(data []byte) (width, height int, err error) {
	t, err := readTexture(data)
	return t.width, t.height, err
}

// Decode writes the base mip level to rgba, in parallel.
func Decode(data, rgba []byte) error {
	t, err := readTexture(data)
	if err != nil {
		return err
	}
	if err := pixels.CheckBuffer(rgba, t.width, t.height); err != nil {
		return err
	}
	if t.blockFormat == bcn.None {
		t.layout.decodePixels(rgba, t.data)
	} else {
		bcn.Decode(rgba, t.width, t.height, t.blockFormat, t.data)
	}
	if t.isPremultiplied {
		convertToStraightAlpha(rgba)
	}
	return nil
}

func convertToStraightAlpha(rgba []byte) {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		if alpha := uint(rgba[3]); alpha > 0 && alpha < 255 {
			for channel, value := range rgba[:3] {
				rgba[channel] = uint8(min((uint(value)*255+alpha/2)/alpha, 255))
			}
		}
	}
}

// HasBlocks reports whether data has a valid header and can be uploaded as compressed blocks. support specifies the
// block formats that the GPU accepts.
func HasBlocks(data []byte, support bcn.Support) bool {
	t, err := readTexture(data)
	return err == nil && t.canUpload(support)
}

func (t *texture) canUpload(support bcn.Support) bool {
	return !t.isPremultiplied && support.CanUpload(t.blockFormat, t.width, t.height)
}

// DecodeBlocks returns an image with a full mip chain. Levels that are stored completely in the file are subslices of
// data. Missing and truncated levels are generated. It returns nil and no error if the image must be decoded to RGBA8
// instead.
func DecodeBlocks(data []byte, support bcn.Support) (*bcn.Image, error) {
	t, err := readTexture(data)
	if err != nil || !t.canUpload(support) {
		return nil, err
	}
	img := &bcn.Image{Format: t.blockFormat, Width: t.width, Height: t.height}
	for level := range min(t.levelCount, bcn.CountMipLevels(t.width, t.height)) {
		byteCount := t.getLevelByteCount(img.GetLevelSize(level))
		if len(t.data) < byteCount {
			break
		}
		img.Levels, t.data = append(img.Levels, t.data[:byteCount:byteCount]), t.data[byteCount:]
	}
	img.GenerateMissingLevels(t.isSRGB)
	return img, nil
}
