package dds

import (
	"encoding/binary"
	"fmt"

	"orbitviewer/internal/codec/bcn"
)

// pixelFormat is either a block format or a bit-mask layout.
type pixelFormat struct {
	blockFormat             bcn.Format
	layout                  maskLayout
	isSRGB, isPremultiplied bool
}

func (f pixelFormat) getLevelByteCount(width, height int) int {
	if f.blockFormat != bcn.None {
		return f.blockFormat.GetLevelByteCount(width, height)
	}
	return width * height * f.layout.bitCount / 8
}

// Flags of DDS_PIXELFORMAT.
const (
	flagAlphaPixels = 0x1
	flagAlphaOnly   = 0x2
	flagFourCC      = 0x4
	flagRGB         = 0x40
	flagLuminance   = 0x20000
)

const supportedFormats = "BC1 to BC5, BC7, uncompressed unsigned normalised"

// dxgiByFourCC maps legacy codes to DXGI_FORMAT values.
var dxgiByFourCC = map[string]uint32{
	"DXT1": 71, "DXT2": 74, "DXT3": 74, "DXT4": 77, "DXT5": 77,
	"ATI1": 80, "BC4U": 80, "BC4S": 81, "ATI2": 83, "BC5U": 83, "BC5S": 84,
	"\x24\x00\x00\x00": 11, // D3DFMT_A16B16G16R16
}

func parseLegacyFormat(f legacyPixelFormat) (pixelFormat, error) {
	if f.Flags&flagFourCC != 0 {
		return lookupFourCC(f.FourCC)
	}
	layout := maskLayout{bitCount: int(f.BitCount)}
	switch red := uint64(f.Masks[0]); {
	case f.Flags&flagRGB != 0 && f.Masks[1]|f.Masks[2] != 0:
		layout.masks = [4]uint64{red, uint64(f.Masks[1]), uint64(f.Masks[2])}
	case f.Flags&(flagRGB|flagLuminance) != 0:
		layout.masks = [4]uint64{red, red, red}
	case f.Flags&flagAlphaOnly == 0:
		return pixelFormat{}, fmt.Errorf("unsupported pixel format flags %#x (supported: FourCC, RGB, luminance, alpha)", f.Flags)
	}
	if f.Flags&(flagAlphaPixels|flagAlphaOnly) != 0 {
		layout.masks[3] = uint64(f.Masks[3])
	}
	return pixelFormat{layout: layout}, layout.validateMasks()
}

func lookupFourCC(code [4]byte) (pixelFormat, error) {
	fourCC := string(code[:])
	if dxgiFormat, ok := dxgiByFourCC[fourCC]; ok {
		format, err := lookupDXGIFormat(dxgiFormat)
		format.isPremultiplied = fourCC == "DXT2" || fourCC == "DXT4"
		return format, err
	}
	if d3dFormat := binary.LittleEndian.Uint32(code[:]); d3dFormat < 256 {
		return pixelFormat{}, fmt.Errorf("unsupported D3DFORMAT %d (supported: %s)", d3dFormat, supportedFormats)
	}
	return pixelFormat{}, fmt.Errorf("unsupported FourCC %q (supported: %s)", fourCC, supportedFormats)
}

// dxgiFormats lists the supported formats by their DXGI_FORMAT values, each with its TYPELESS and sRGB variants. For
// the signed formats, the field unorm contains the SNORM value.
var dxgiFormats = []struct {
	typeless, unorm, srgb uint32 // 0 if the variant does not exist or is unsupported
	blockFormat           bcn.Format
	layout                maskLayout
}{
	{70, 71, 72, bcn.BC1Alpha, maskLayout{}},
	{73, 74, 75, bcn.BC2, maskLayout{}},
	{76, 77, 78, bcn.BC3, maskLayout{}},
	{79, 80, 0, bcn.BC4, maskLayout{}},
	{0, 81, 0, bcn.BC4Signed, maskLayout{}},
	{82, 83, 0, bcn.BC5, maskLayout{}},
	{0, 84, 0, bcn.BC5Signed, maskLayout{}},
	{97, 98, 99, bcn.BC7, maskLayout{}},
	{0, 11, 0, bcn.None, maskLayout{64, [4]uint64{0xffff, 0xffff << 16, 0xffff << 32, 0xffff << 48}}},
	{23, 24, 0, bcn.None, maskLayout{32, [4]uint64{0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30}}},
	{27, 28, 29, bcn.None, maskLayout{32, [4]uint64{0xff, 0xff00, 0xff0000, 0xff000000}}},
	{0, 35, 0, bcn.None, maskLayout{32, [4]uint64{0xffff, 0xffff0000}}},
	{48, 49, 0, bcn.None, maskLayout{16, [4]uint64{0xff, 0xff00}}},
	{0, 56, 0, bcn.None, maskLayout{16, [4]uint64{0xffff, 0xffff, 0xffff}}},
	{60, 61, 0, bcn.None, maskLayout{8, [4]uint64{0xff, 0xff, 0xff}}},
	{0, 65, 0, bcn.None, maskLayout{8, [4]uint64{3: 0xff}}},
	{0, 85, 0, bcn.None, maskLayout{16, [4]uint64{0xf800, 0x7e0, 0x1f}}},
	{0, 86, 0, bcn.None, maskLayout{16, [4]uint64{0x7c00, 0x3e0, 0x1f, 0x8000}}},
	{90, 87, 91, bcn.None, maskLayout{32, [4]uint64{0xff0000, 0xff00, 0xff, 0xff000000}}},
	{92, 88, 93, bcn.None, maskLayout{32, [4]uint64{0xff0000, 0xff00, 0xff}}},
	{0, 115, 0, bcn.None, maskLayout{16, [4]uint64{0xf00, 0xf0, 0xf, 0xf000}}},
}

const dxgiFirstBC6H, dxgiLastBC6H = 94, 96

func lookupDXGIFormat(value uint32) (pixelFormat, error) {
	for _, f := range dxgiFormats {
		if value != 0 && (value == f.typeless || value == f.unorm || value == f.srgb) {
			return pixelFormat{blockFormat: f.blockFormat, layout: f.layout, isSRGB: value == f.srgb}, nil
		}
	}
	if value >= dxgiFirstBC6H && value <= dxgiLastBC6H {
		return pixelFormat{}, fmt.Errorf("unsupported format BC6H (supported: %s)", supportedFormats)
	}
	return pixelFormat{}, fmt.Errorf("unsupported DXGI format %d (supported: %s)", value, supportedFormats)
}
