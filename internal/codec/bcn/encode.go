package bcn

import "orbitviewer/internal/codec/tiles"

// encodeBlock compresses pixels in one pass, favouring speed over quality. format must not be BC4Signed or BC5Signed.
func encodeBlock(dst []byte, format Format, pixels *tiles.Block) {
	switch format {
	case BC1:
		packBC1(dst, fitBC1(pixels[:]))
	case BC1Alpha:
		encodeBC1AlphaBlock(dst, pixels)
	case BC2:
		encodeBC2Alpha(dst, pixels)
		packBC1(dst[8:], fitBC1(pixels[:]))
	case BC3:
		packBC4(dst, fitChannel(pixels[:], 24, 3))
		packBC1(dst[8:], fitBC1(pixels[:]))
	case BC4:
		packBC4(dst, fitChannel(pixels[:], 0, 3))
	case BC5:
		packBC4(dst, fitChannel(pixels[:], 0, 3))
		packBC4(dst[8:], fitChannel(pixels[:], 8, 3))
	case BC7:
		encodeBC7Block(dst, pixels)
	}
}
