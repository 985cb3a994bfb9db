// Package tiles provides the code shared by the 4x4 block codecs: the block grid, its parallel traversal, and bit field
// access.
package tiles

import (
	"encoding/binary"

	"orbitviewer/internal/base/parallel"
)

// Block is 16 pixels in raster order, each with red in its low byte.
type Block [16]uint32

// Fill sets every pixel to color.
func (b *Block) Fill(color uint32) {
	for i := range b {
		b[i] = color
	}
}

// Load copies the 4x4 pixels at (left, top) of the image rgba into b. Coordinates outside the image are clamped to its
// edge.
func (b *Block) Load(rgba []byte, width, height, left, top int) {
	for y := range 4 {
		scanline := rgba[min(top+y, height-1)*width*4:]
		if left+4 <= width {
			first, second := binary.LittleEndian.Uint64(scanline[4*left:]), binary.LittleEndian.Uint64(scanline[4*left+8:])
			b[4*y], b[4*y+1], b[4*y+2], b[4*y+3] = uint32(first), uint32(first>>32), uint32(second), uint32(second>>32)
			continue
		}
		for x := range 4 {
			b[4*y+x] = binary.LittleEndian.Uint32(scanline[4*min(left+x, width-1):])
		}
	}
}

// AlphaMask selects the alpha byte of a Block pixel.
const AlphaMask = 0xff << 24

// CountBlocks returns the size of the block grid that covers width×height pixels.
func CountBlocks(width, height int) (columnCount, rowCount int) {
	return (width + 3) / 4, (height + 3) / 4
}

// DecodeRows calls decodeRow concurrently to fill each row of blocks, and copies the pixels to rgba.
func DecodeRows(rgba []byte, width, height int, decodeRow func(row int, blocks []Block)) {
	columnCount, rowCount := CountBlocks(width, height)
	parallel.ForEachWithScratch(rowCount, func(row int, blocks *[]Block) {
		if *blocks == nil {
			*blocks = make([]Block, columnCount)
		}
		decodeRow(row, *blocks)
		StoreRow(rgba[4*row*width*4:min(4*row+4, height)*width*4], width, *blocks)
	})
}

// StoreRow copies a row of blocks to rgba, which contains up to four scanlines of width pixels.
func StoreRow(rgba []byte, width int, blocks []Block) {
	for y := range len(rgba) / (width * 4) {
		copyScanline(rgba[y*width*4:][:width*4], blocks, y)
	}
}

func copyScanline(scanline []byte, blocks []Block, y int) {
	rowOffset, column := y&3*4, 0
	for ; len(scanline) >= 16; scanline, column = scanline[16:], column+1 {
		p := (*[4]uint32)(blocks[column][rowOffset:])
		binary.LittleEndian.PutUint64(scanline, uint64(p[0])|uint64(p[1])<<32)
		binary.LittleEndian.PutUint64(scanline[8:], uint64(p[2])|uint64(p[3])<<32)
	}
	for x := range len(scanline) / 4 {
		binary.LittleEndian.PutUint32(scanline[4*x:], blocks[column][rowOffset+x])
	}
}
