package imagefile

import "orbitviewer/internal/codec/bcn"

// BlockFormat is a GPU encoding of 4x4 pixel blocks.
type BlockFormat = bcn.Format

// The formats that DecodeBlocks can return.
const (
	BC1      = bcn.BC1 // opaque
	BC1Alpha = bcn.BC1Alpha
	BC2      = bcn.BC2
	BC3      = bcn.BC3
	BC4      = bcn.BC4 // one channel, to be sampled as (r, r, r, 1)
	BC5      = bcn.BC5 // X and Y of a normal map; the shader must reconstruct Z
	BC7      = bcn.BC7
)

// BlockSupport specifies which optional format families a GPU supports: S3TC (BC1 to BC3) and BPTC (BC7).
type BlockSupport = bcn.Support

// BlockImage is a block-compressed texture with its mip levels, top row first.
type BlockImage = bcn.Image

// DecodeBlocks returns a texture in a format that support allows, with a complete mip chain. Levels may be subslices of
// data. It returns nil and no error if the texture must be decoded to RGBA8 instead.
//
// If DecodeBlocks fails, Decode may still succeed, since Decode reads only the base level.
func DecodeBlocks(data []byte, support BlockSupport) (img *BlockImage, err error) {
	err = runDecoder(data, usageTexture, func(format *imageFormat) (err error) {
		if format.blocks != nil {
			img, err = format.blocks.decode(data, support)
		}
		return err
	})
	return img, err
}
