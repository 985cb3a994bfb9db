package resource

import (
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader/texture"
)

// residentTexture contains the mip levels of a texture that are on the GPU.
type residentTexture struct {
	gpu.Texture
	firstLevel int  // index of the first resident level in the full mip chain
	isDecoding bool // a decode that changes firstLevel is in progress; remains set if the decode fails, which prevents retries
}

var blockFormats = map[imagefile.BlockFormat]gpu.Format{
	imagefile.BC1: gpu.BC1, imagefile.BC1Alpha: gpu.BC1Alpha, imagefile.BC2: gpu.BC2, imagefile.BC3: gpu.BC3,
	imagefile.BC4: gpu.BC4, imagefile.BC5: gpu.BC5, imagefile.BC7: gpu.BC7,
}

// UploadTexture uploads the texture at index in the model's texture.Plan. It omits the mip levels that are finer than
// the level that SelectTextureLevels selected. It calls release() once it has finished reading the pixels argument.
func (m *Model) UploadTexture(index int, pixels *texture.Pixels, release func()) {
	c, firstLevel := m.Context, min(m.residency.getLevel(index), len(pixels.Levels)-1)
	for max(pixels.Width, pixels.Height)>>firstLevel > c.Device.MaxTextureSize {
		firstLevel++
	}
	desc := gpu.TextureDesc{Format: blockFormats[pixels.BlockFormat], IsSRGB: pixels.IsSRGB}
	// S3TC and BPTC require the dimensions of a texture's first level to be multiples of the block size.
	for desc.Format.IsCompressed() && firstLevel > 0 && (pixels.Width|pixels.Height)%(gpu.BlockSize<<firstLevel) != 0 {
		firstLevel--
	}
	if pixels.BytesPerTexel == 1 {
		desc.Format = gpu.R8
	} else if pixels.BytesPerTexel == 2 {
		desc.Format = gpu.RG8
	}
	if pixels.IsArray {
		desc.LayerCount = len(pixels.Images)
	}
	levels := pixels.Levels[firstLevel:]
	desc.Width, desc.Height, desc.LevelCount = max(pixels.Width>>firstLevel, 1), max(pixels.Height>>firstLevel, 1), len(levels)
	t := c.uploadLevels(desc, levels)
	c.Device.SetSwizzle(t, pixels.Swizzle)
	c.Uploads.addStep(func() {
		c.Device.DeleteTexture(&m.textures[index].Texture)
		m.textures[index] = residentTexture{Texture: t, firstLevel: firstLevel}
		m.Version++
		release()
	})
}

// uploadLevels returns a texture that contains the given mip levels once the upload steps queued so far have run.
func (c *Context) uploadLevels(desc gpu.TextureDesc, levels [][]byte) gpu.Texture {
	if len(levels[0]) <= maxUploadStepByteCount || !c.Uploads.IsDeferred {
		return c.Device.NewTexture(desc, levels...)
	}
	t, layerCount, rowsPerBlock := c.Device.NewTexture(desc), max(desc.LayerCount, 1), 1
	if desc.Format.IsCompressed() {
		rowsPerBlock = gpu.BlockSize
	}
	for level, data := range levels {
		height := max(desc.Height>>level, 1)
		blockRowCount := (height + rowsPerBlock - 1) / rowsPerBlock
		bytesPerRow := len(data) / layerCount / blockRowCount
		rowsPerStep := max(maxUploadStepByteCount/bytesPerRow, 1)
		for layer := range layerCount {
			for row := 0; row < blockRowCount; row += rowsPerStep {
				rows := data[(layer*blockRowCount+row)*bytesPerRow:][:min(rowsPerStep, blockRowCount-row)*bytesPerRow]
				c.Uploads.addStep(func() {
					c.Device.WriteTextureRows(t, level, layer, row*rowsPerBlock, min(rowsPerStep*rowsPerBlock, height-row*rowsPerBlock), rows)
				})
			}
		}
	}
	return t
}
