// Package bcn decodes and encodes the block-compressed texture formats of desktop GPUs, as the Khronos Data Format
// Specification defines them: S3TC (BC1 to BC3), RGTC (BC4, BC5) and BPTC (BC7).
package bcn

import (
	"math/bits"

	"orbitviewer/internal/codec/tiles"
)

// Format is an encoding of 4x4 pixel blocks.
type Format uint8

const (
	None      Format = iota
	BC1              // RGB
	BC1Alpha         // RGB with one bit of alpha
	BC2              // RGB with four bits of alpha
	BC3              // RGB with interpolated alpha
	BC4              // one channel, decoded as grey
	BC5              // X and Y of a unit normal; decoding reconstructs Z
	BC7              // RGBA
	BC4Signed        // BC4 with signed values; decoding maps −1 to 0 and 1 to 255
	BC5Signed        // BC5 with signed values
)

func (f Format) String() string {
	return [...]string{"none", "BC1", "BC1 with alpha", "BC2", "BC3", "BC4", "BC5", "BC7", "signed BC4", "signed BC5"}[f]
}

// GetBlockByteCount returns the size in bytes of one 4x4 block, or 0 for None.
func (f Format) GetBlockByteCount() int {
	switch f {
	case None:
		return 0
	case BC1, BC1Alpha, BC4, BC4Signed:
		return 8
	}
	return 16
}

// GetLevelByteCount returns the size of the blocks that cover width×height pixels.
func (f Format) GetLevelByteCount(width, height int) int {
	columnCount, rowCount := tiles.CountBlocks(width, height)
	return columnCount * rowCount * f.GetBlockByteCount()
}

// Support specifies which optional format families a GPU supports. RGTC has no field, since OpenGL 4.1 core requires
// it.
type Support struct{ S3TC, BPTC bool }

// CanUpload reports whether an image of format and size width×height can be uploaded to the GPU without decoding.
//
// The base level must consist of whole blocks, as Direct3D, WebGL and KHR_texture_basisu require. The other mip levels
// may have any size. The signed formats are excluded because the GPU samples them in [−1, 1], whereas the decoded RGBA8
// image is sampled in [0, 1].
func (s Support) CanUpload(format Format, width, height int) bool {
	if width%4 != 0 || height%4 != 0 {
		return false
	}
	switch format {
	case BC1, BC1Alpha, BC2, BC3:
		return s.S3TC
	case BC7:
		return s.BPTC
	}
	return format == BC4 || format == BC5
}

// Image is a block-compressed texture.
type Image struct {
	Format        Format
	Width, Height int
	Levels        [][]byte // mip levels, largest first; each has its blocks in raster order, top row first
}

// GetLevelSize returns the size in pixels of a mip level.
func (img *Image) GetLevelSize(level int) (width, height int) {
	return max(img.Width>>level, 1), max(img.Height>>level, 1)
}

// CountMipLevels returns the length of a mip chain that ends at 1×1.
func CountMipLevels(width, height int) int { return bits.Len(uint(max(width, height))) }
