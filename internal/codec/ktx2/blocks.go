package ktx2

import (
	"context"
	"fmt"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/bcn"
	"orbitviewer/internal/codec/ktx2/etc1s"
	"orbitviewer/internal/codec/ktx2/uastc"
)

// HasBlocks reports whether data has a valid header and can be uploaded as compressed blocks, with or without
// transcoding. support specifies the block formats that the GPU accepts.
func HasBlocks(data []byte, support bcn.Support) bool {
	t, err := readTexture(data)
	return err == nil && t.selectBlockFormat(support) != bcn.None
}

// selectBlockFormat returns the block format to upload, or bcn.None if the texture must be decoded to RGBA8.
func (t *texture) selectBlockFormat(support bcn.Support) bcn.Format {
	format := t.blockFormat
	switch {
	case t.isGreenInAlpha: // bcn.Image cannot express the swizzle from alpha to green
		return bcn.None
	case t.encoding == encodingUASTC: // no BC1 fallback: its error is too large, especially in normal maps
		format = bcn.BC7
	case t.encoding == encodingETC1S && support.BPTC:
		format = bcn.BC7
	case t.encoding == encodingETC1S && t.hasAlpha:
		format = bcn.BC3
	case t.encoding == encodingETC1S:
		format = bcn.BC1
	}
	if !support.CanUpload(format, t.width, t.height) {
		return bcn.None
	}
	return format
}

// DecodeBlocks returns the file's mip levels, transcoded if they are Basis Universal, and generates the missing levels.
// It returns nil and no error if the image must be decoded to RGBA8 instead.
func DecodeBlocks(data []byte, support bcn.Support) (*bcn.Image, error) {
	t, err := readTexture(data)
	if err != nil {
		return nil, err
	}
	img := &bcn.Image{Format: t.selectBlockFormat(support), Width: t.width, Height: t.height}
	if img.Format == bcn.None {
		return nil, nil
	}
	var transcoder *etc1s.Transcoder
	if t.encoding == encodingETC1S {
		if transcoder, err = etc1s.NewTranscoder(t.globalData, t.levelCount, img.Format); err != nil {
			return nil, err
		}
	}
	// Levels are decoded concurrently, because Zstandard and BasisLZ decompression is serial within a level.
	img.Levels = make([][]byte, min(t.levelCount, bcn.CountMipLevels(t.width, t.height)))
	err = parallel.TryEach(context.Background(), len(img.Levels), func(level int) (err error) {
		width, height := img.GetLevelSize(level)
		switch t.encoding {
		case encodingETC1S:
			img.Levels[level], err = t.transcodeETC1SLevel(transcoder, level, width, height)
		case encodingUASTC:
			img.Levels[level], err = t.transcodeUASTCLevel(level, width, height)
		default:
			img.Levels[level], err = t.readLevel(nil, level, img.Format.GetLevelByteCount(width, height))
		}
		if err != nil {
			return fmt.Errorf("%dx%d mip level: %w", width, height, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	img.GenerateMissingLevels(t.isSRGB)
	return img, nil
}

func (t *texture) transcodeETC1SLevel(transcoder *etc1s.Transcoder, level, width, height int) ([]byte, error) {
	stored, err := t.getStoredLevel(level)
	if err != nil {
		return nil, err
	}
	return transcoder.TranscodeImage(stored, level, width, height)
}

func (t *texture) transcodeUASTCLevel(level, width, height int) ([]byte, error) {
	blocks, err := t.readLevel(nil, level, bcn.BC7.GetLevelByteCount(width, height)) // UASTC and BC7 blocks are both 16 bytes
	if err != nil {
		return nil, err
	}
	out := blocks
	if !t.isZstd { // blocks aliases the input file, which must not be modified
		out = make([]byte, len(blocks))
	}
	return out, uastc.TranscodeToBC7(out, blocks, !t.hasAlpha)
}
