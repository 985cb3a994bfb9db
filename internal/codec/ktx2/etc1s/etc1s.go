// Package etc1s decodes BasisLZ/ETC1S, as the appendices of the KTX 2.0 specification define it, and transcodes it to
// BCn.
package etc1s

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/tiles"
)

const (
	globalHeaderSize    = 20
	imageDescriptorSize = 20
)

type codebooks struct {
	imageDescriptors []byte
	endpoints        []endpoint
	selectors        []selector
	tables           sliceTables
}

// Decode writes the first of imageCount images to rgba. If the image has a second slice, that slice is decoded to the
// alpha channel. globalData is the supercompression global data. level is the data of the mip level that contains the
// image.
func Decode(rgba []byte, width, height int, globalData, level []byte, imageCount int) error {
	c, err := readCodebooks(globalData, imageCount)
	if err != nil {
		return err
	}
	columnCount, rowCount := tiles.CountBlocks(width, height)
	color, alpha, err := c.readImage(level, 0, columnCount, rowCount)
	if err != nil {
		return err
	}
	tiles.DecodeRows(rgba, width, height, func(row int, out []tiles.Block) {
		c.decodeColorBlocks(out, color[row*columnCount:])
		if alpha != nil {
			c.decodeAlphaBlocks(out, alpha[row*columnCount:])
		}
	})
	return nil
}

// HasSecondSlice reports whether the first image that globalData describes has a second slice.
func HasSecondSlice(globalData []byte) bool {
	if len(globalData) < globalHeaderSize+imageDescriptorSize {
		return false
	}
	_, length := readSliceRange(globalData[globalHeaderSize:], 1)
	return length > 0
}

func readSliceRange(imageDescriptor []byte, sliceIndex int) (offset, length int) {
	return readUint32(imageDescriptor[4+8*sliceIndex:]), readUint32(imageDescriptor[8+8*sliceIndex:])
}

// readImage returns the blocks of an image's RGB and alpha slices. alpha is nil if the image has no alpha slice.
func (c *codebooks) readImage(level []byte, imageIndex, columnCount, rowCount int) (color, alpha []block, err error) {
	var slices [2][]block
	err = parallel.TryEach(context.Background(), len(slices), func(i int) error {
		offset, length := readSliceRange(c.imageDescriptors[imageIndex*imageDescriptorSize:], i)
		if i > 0 && length == 0 {
			return nil
		}
		if offset+length <= len(level) {
			slices[i] = c.readSlice(level[offset:][:length], columnCount, rowCount)
		}
		if slices[i] == nil {
			return fmt.Errorf("ETC1S %s slice is corrupt", [...]string{"RGB", "alpha"}[i])
		}
		return nil
	})
	return slices[0], slices[1], err
}

func readUint32(b []byte) int { return int(binary.LittleEndian.Uint32(b)) }

func readCodebooks(globalData []byte, imageCount int) (*codebooks, error) {
	errCorrupt := errors.New("BasisLZ codebooks are corrupt")
	start := globalHeaderSize + imageCount*imageDescriptorSize
	if start > len(globalData) {
		return nil, errCorrupt
	}
	var sections [3]bitReader
	for i := range sections {
		length := readUint32(globalData[4+4*i:])
		if start+length > len(globalData) {
			return nil, errCorrupt
		}
		sections[i].data = globalData[start:][:length]
		start += length
	}
	c := &codebooks{
		imageDescriptors: globalData[globalHeaderSize:][:imageCount*imageDescriptorSize],
		endpoints:        readEndpoints(&sections[0], int(binary.LittleEndian.Uint16(globalData))),
		selectors:        readSelectors(&sections[1], int(binary.LittleEndian.Uint16(globalData[2:]))),
		tables:           readSliceTables(&sections[2]),
	}
	if len(c.selectors) == 0 || !sections[0].isValid() || !sections[1].isValid() || !sections[2].isValid() {
		return nil, errCorrupt
	}
	return c, nil
}

func (c *codebooks) decodeColorBlocks(out []tiles.Block, blocks []block) {
	for i := range out {
		colors, indices, pixels := &c.endpoints[blocks[i].endpointIndex], c.selectors[blocks[i].selectorIndex], &out[i]
		for p := 0; p < 16; p, indices = p+4, indices>>8 {
			*(*[4]uint32)(pixels[p:]) = [4]uint32{colors[indices&3], colors[indices>>2&3], colors[indices>>4&3], colors[indices>>6&3]}
		}
	}
}

// decodeAlphaBlocks writes the green channel of blocks to the alpha channel of out.
func (c *codebooks) decodeAlphaBlocks(out []tiles.Block, blocks []block) {
	for i := range out {
		colors, indices, pixels := &c.endpoints[blocks[i].endpointIndex], c.selectors[blocks[i].selectorIndex], &out[i]
		for p := range pixels {
			pixels[p] &= colors[indices&3]<<16 | ^uint32(tiles.AlphaMask)
			indices >>= 2
		}
	}
}
