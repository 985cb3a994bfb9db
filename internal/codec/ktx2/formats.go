package ktx2

import (
	"fmt"

	"orbitviewer/internal/codec/bcn"
)

// Values of VkFormat.
const (
	formatUndefined  = 0
	formatRGBA8      = 37
	formatRGBA8SRGB  = 43
	formatBC6H       = 143
	formatBC6HSigned = 144
)

// blockFormats is indexed by VkFormat. The UNORM and sRGB variants of a format map to the same bcn.Format.
var blockFormats = map[uint32]bcn.Format{
	131: bcn.BC1, 132: bcn.BC1, 133: bcn.BC1Alpha, 134: bcn.BC1Alpha, 135: bcn.BC2, 136: bcn.BC2, 137: bcn.BC3, 138: bcn.BC3,
	139: bcn.BC4, 140: bcn.BC4Signed, 141: bcn.BC5, 142: bcn.BC5Signed, 145: bcn.BC7, 146: bcn.BC7,
}

func checkVkFormat(vkFormat uint32) error {
	const supportedFormats = "ETC1S, UASTC, BC1 to BC5, BC7, R8G8B8A8"
	switch vkFormat {
	case formatUndefined, formatRGBA8, formatRGBA8SRGB:
		return nil
	case formatBC6H, formatBC6HSigned:
		return fmt.Errorf("unsupported format BC6H (supported: %s)", supportedFormats)
	}
	if blockFormats[vkFormat] == bcn.None {
		return fmt.Errorf("unsupported vkFormat %d (supported: %s)", vkFormat, supportedFormats)
	}
	return nil
}
