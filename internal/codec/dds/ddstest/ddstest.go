// Package ddstest builds DDS files for tests.
package ddstest

import "encoding/binary"

// File describes a DDS file. Its pixel format is DXGIFormat if that is set, otherwise FourCC if that is set, and
// otherwise the bit masks.
type File struct {
	Width, Height, LevelCount int
	Capabilities2             int
	FourCC                    string
	DXGIFormat, AlphaMode     int
	Flags, BitCount           int
	Masks                     [4]int
	Data                      []byte
}

// Encode serialises the file.
func (f File) Encode() []byte {
	const flagFourCC, requiredFlags, capabilityTexture, dimension2D = 4, 0x1007, 0x1000, 3
	const headerSize, pixelFormatSize, fourCCOffset = 124, 32, 84 // in bytes
	fields := make([]int, 1+headerSize/4)                         // the signature and DDS_HEADER, as 32-bit words
	if f.DXGIFormat != 0 {
		f.FourCC, fields = "DX10", append(fields, f.DXGIFormat, dimension2D, 0, 1, f.AlphaMode)
	}
	if f.FourCC != "" {
		f.Flags |= flagFourCC
	}
	copy(fields[1:], []int{headerSize, requiredFlags, f.Height, f.Width, 0, 0, f.LevelCount})
	copy(fields[19:], []int{pixelFormatSize, f.Flags, 0, f.BitCount, f.Masks[0], f.Masks[1], f.Masks[2], f.Masks[3], capabilityTexture, f.Capabilities2})
	var file []byte
	for _, field := range fields {
		file = binary.LittleEndian.AppendUint32(file, uint32(field))
	}
	copy(file, "DDS ")
	copy(file[fourCCOffset:], f.FourCC)
	return append(file, f.Data...)
}
