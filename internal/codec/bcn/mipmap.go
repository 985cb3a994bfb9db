package bcn

import (
	"math"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/resample"
	"orbitviewer/internal/codec/tiles"
)

// GenerateMissingLevels appends the missing mip levels down to 1×1, in parallel. The first new level is filtered from
// the smallest existing level. Each later level is filtered from the uncompressed pixels of the previous level, so
// compression errors do not accumulate. If isSRGB is set, texels are converted to linear values for filtering.
func (img *Image) GenerateMissingLevels(isSRGB bool) {
	var surface resample.Surface
	for level := len(img.Levels); level < CountMipLevels(img.Width, img.Height); level++ {
		source := surface
		surface = allocateSurface(img.GetLevelSize(level))
		if source.Texels == nil {
			img.downsampleLevel(surface, level-1, isSRGB)
		} else {
			downsampleSurface(surface, source, isSRGB)
		}
		img.Levels = append(img.Levels, encodeSurface(surface, img.Format, isSRGB))
	}
}

func allocateSurface(width, height int) resample.Surface {
	return resample.Surface{Texels: make([]byte, 4*width*height), Width: width, Height: height, BytesPerTexel: 4}
}

// stripHeight is the number of destination rows in one parallel task. It is even, so that the source rows of each strip
// start at a block boundary.
const stripHeight = 8

// downsampleLevel decodes the given mip level and scales it to dst. If the level's height is even, it is decoded one
// strip of rows at a time. This saves memory, since RGBA8 data is up to 8 times as large as the compressed data.
func (img *Image) downsampleLevel(dst resample.Surface, level int, isSRGB bool) {
	width, height := img.GetLevelSize(level)
	if height != 2*dst.Height {
		source := allocateSurface(width, height)
		Decode(source.Texels, width, height, img.Format, img.Levels[level])
		resample.Scale(dst, source, isSRGB)
		return
	}
	type scratch struct {
		strip  resample.Surface
		blocks []tiles.Block
	}
	parallel.ForEachWithScratch((dst.Height+stripHeight-1)/stripHeight, func(stripIndex int, s *scratch) {
		if s.blocks == nil {
			*s = scratch{allocateSurface(width, 2*stripHeight), make([]tiles.Block, (width+3)/4)}
		}
		start, end := stripIndex*stripHeight, min((stripIndex+1)*stripHeight, dst.Height)
		for y := 2 * start; y < 2*end; y += 4 {
			decodeRow(s.blocks, img.Format, img.Levels[level][img.Format.GetLevelByteCount(width, y):])
			tiles.StoreRow(s.strip.SelectRows(y-2*start, y-2*start+4).Texels, width, s.blocks)
		}
		resample.Scale(dst.SelectRows(start, end), s.strip.SelectRows(0, 2*(end-start)), isSRGB)
	})
}

func downsampleSurface(dst, src resample.Surface, isSRGB bool) {
	if src.Height != 2*dst.Height {
		resample.Scale(dst, src, isSRGB)
		return
	}
	parallel.ForEachRange(dst.Height, stripHeight, func(start, end int) {
		resample.Scale(dst.SelectRows(start, end), src.SelectRows(2*start, 2*end), isSRGB)
	})
}

func encodeSurface(surface resample.Surface, format Format, isSRGB bool) []byte {
	blocks := make([]byte, format.GetLevelByteCount(surface.Width, surface.Height))
	columnCount, rowCount := tiles.CountBlocks(surface.Width, surface.Height)
	parallel.ForEach(rowCount, func(row int) {
		var pixels tiles.Block
		for column := range columnCount {
			pixels.Load(surface.Texels, surface.Width, surface.Height, 4*column, 4*row)
			if format == BC1Alpha {
				unpremultiplyEdgePixels(&pixels, isSRGB)
			}
			encodeBlock(blocks[(row*columnCount+column)*format.GetBlockByteCount():], format, &pixels)
		}
	})
	return blocks
}

// unpremultiplyEdgePixels divides RGB by alpha and sets alpha to 255, for each pixel whose alpha is from 128 to 254.
// Transparent BC1 pixels are black, so a filtered colour is premultiplied by its alpha. Without the division, the edges
// of alpha-tested textures would be too dark.
func unpremultiplyEdgePixels(pixels *tiles.Block, isSRGB bool) {
	for i, pixel := range pixels {
		if alpha := pixel >> 24; alpha >= 128 && alpha < 255 {
			factor := 255 / float64(alpha)
			if isSRGB {
				factor = math.Pow(factor, 1/2.2)
			}
			pixels[i] = tiles.AlphaMask
			for shift := 0; shift < 24; shift += 8 {
				pixels[i] |= roundToByte(float32(pixel>>shift&255)*float32(factor)) << shift
			}
		}
	}
}
