// Package ktx2 reads 2D KTX 2.0 textures: Basis Universal (ETC1S or UASTC), BCn blocks or uncompressed R8G8B8A8.
package ktx2

import (
	"fmt"

	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/ktx2/etc1s"
	"orbitviewer/internal/codec/ktx2/uastc"
	"orbitviewer/internal/codec/pixels"
	"orbitviewer/internal/codec/tiles"
)

// ReadSize returns the image size from the header.
func ReadSize(data []byte) (width, height int, err error) {
	h, err := readHeader(data)
	return int(h.Width), int(h.Height), err
}

// Decode writes the base level to rgba, in parallel. If some UASTC blocks are invalid, it still writes the image, and
// the error wraps pixels.ErrPartial.
func Decode(data, rgba []byte) error {
	t, err := readTexture(data)
	if err != nil {
		return err
	}
	if err := pixels.CheckBuffer(rgba, t.width, t.height); err != nil {
		return err
	}
	err = t.decodeBaseLevel(rgba)
	for ; t.isGreenInAlpha && len(rgba) >= 4; rgba = rgba[4:] {
		rgba[1], rgba[2], rgba[3] = rgba[3], 0, 255
	}
	return err
}

func (t *texture) decodeBaseLevel(rgba []byte) error {
	switch t.encoding {
	case encodingBCn:
		blocks, err := t.readLevel(nil, 0, t.blockFormat.GetLevelByteCount(t.width, t.height))
		if err == nil {
			bcn.Decode(rgba, t.width, t.height, t.blockFormat, blocks)
		}
		return err
	case encodingETC1S:
		level, err := t.getStoredLevel(0)
		if err != nil {
			return err
		}
		return etc1s.Decode(rgba, t.width, t.height, t.globalData, level, t.levelCount)
	case encodingUASTC:
		columnCount, rowCount := tiles.CountBlocks(t.width, t.height)
		blocks, err := t.readLevel(nil, 0, columnCount*rowCount*uastc.BlockSize)
		if err != nil {
			return err
		}
		if err := uastc.Decode(rgba, t.width, t.height, blocks, uastc.Format{IsSRGB: t.isSRGB, IsOpaque: !t.hasAlpha && !t.isGreenInAlpha}); err != nil {
			return fmt.Errorf("%w: %w", pixels.ErrPartial, err)
		}
		return nil
	}
	level, err := t.readLevel(rgba, 0, len(rgba))
	copy(rgba, level)
	return err
}
