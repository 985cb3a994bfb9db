package texture

import (
	"errors"
	"math/bits"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/codec/resample"
)

// Pixels is a decoded texture with all its mipmaps.
type Pixels struct {
	Spec
	BytesPerTexel int    // 1, 2 or 4
	Swizzle       [4]int // byte offset within a texel of r, g, b and a
	Levels        [][]byte
	BlockFormat   imagefile.BlockFormat // if set, Levels contains compressed blocks, and BytesPerTexel is unused
}

// GetBufferSize returns the buffer size in bytes that Decode requires for images.
func GetBufferSize(images []imagefile.Encoded) int {
	width, height := ComputeLayerSize(images)
	byteCount := 0
	for level := range countMipLevels(width, height) {
		byteCount += 4 * max(width>>level, 1) * max(height>>level, 1) * len(images)
	}
	return byteCount
}

// ComputeLayerSize returns the maximum width and the maximum height of images, each at least 1. All layers of a texture array
// are resampled to this size.
func ComputeLayerSize(images []imagefile.Encoded) (width, height int) {
	width, height = 1, 1
	for _, image := range images {
		width, height = max(width, image.Width), max(height, image.Height)
	}
	return width, height
}

func countMipLevels(width, height int) int { return bits.Len(uint(max(width, height))) }

// Decode decodes images into buffer and generates mipmaps. It calls reportError for each corrupt image. A partially decoded
// image is kept. If an image cannot be decoded at all, an array layer is filled with the placeholder from GetNeutralTexel, and
// for a non-array texture the result is nil.
func Decode(spec Spec, images []imagefile.Encoded, buffer []byte, reportError func(imageIndex int, err error)) *Pixels {
	p := &Pixels{Spec: spec, BytesPerTexel: 4, Swizzle: [4]int{0, 1, 2, 3}}
	p.Width, p.Height = ComputeLayerSize(images)
	layerByteCount := 4 * p.Width * p.Height
	for layer, image := range images {
		dst := buffer[layer*layerByteCount:][:layerByteCount]
		err := decodeLayer(dst, p.Width, p.Height, image)
		if err != nil && image.Data != nil {
			reportError(spec.Images[layer], err)
		}
		if err == nil || errors.Is(err, imagefile.ErrPartial) {
			continue
		}
		if !spec.IsArray {
			return nil
		}
		neutral := GetNeutralTexel(spec.Slots[layer])
		for i := range dst {
			dst[i] = neutral[i%4]
		}
	}
	p.packUsedChannels(buffer[:layerByteCount])
	for level := range countMipLevels(p.Width, p.Height) {
		levelByteCount := max(p.Width>>level, 1) * max(p.Height>>level, 1) * p.BytesPerTexel
		p.Levels, buffer = append(p.Levels, buffer[:levelByteCount*len(images)]), buffer[levelByteCount*len(images):]
		for layer := 0; level > 0 && layer < len(images); layer++ {
			resample.Scale(p.getSurface(level, layer), p.getSurface(level-1, layer), spec.IsSRGB)
		}
	}
	return p
}

// DecodeBlocks returns the image in a GPU block-compressed format, or nil if its blocks are invalid or unsupported. After a nil
// result the caller must use Decode, which reports any error.
func DecodeBlocks(spec Spec, image imagefile.Encoded, support imagefile.BlockSupport) *Pixels {
	blocks, err := imagefile.DecodeBlocks(image.Data, support)
	// BC4 has no sRGB variant. BC5 stores only red and green, so a normal map would lack its blue channel.
	if err != nil || blocks == nil || blocks.Format == imagefile.BC4 && spec.IsSRGB || blocks.Format == imagefile.BC5 {
		return nil
	}
	p := &Pixels{Spec: spec, Swizzle: [4]int{0, 1, 2, 3}, Levels: blocks.Levels, BlockFormat: blocks.Format}
	if p.Width, p.Height = blocks.Width, blocks.Height; blocks.Format == imagefile.BC4 {
		p.Swizzle = [4]int{0, 0, 0, 3}
	}
	return p
}

func decodeLayer(dst []byte, width, height int, image imagefile.Encoded) error {
	if image.Width == width && image.Height == height || image.Data == nil {
		return imagefile.Decode(image.Data, dst)
	}
	decoded := resample.Surface{Texels: make([]byte, 4*image.Width*image.Height), Width: image.Width, Height: image.Height, BytesPerTexel: 4}
	err := imagefile.Decode(image.Data, decoded.Texels)
	resample.Scale(resample.Surface{Texels: dst, Width: width, Height: height, BytesPerTexel: 4}, decoded, false)
	return err
}

func (p *Pixels) getSurface(level, layer int) resample.Surface {
	width, height := max(p.Width>>level, 1), max(p.Height>>level, 1)
	return resample.Surface{Texels: p.Levels[level][layer*width*height*p.BytesPerTexel:], Width: width, Height: height, BytesPerTexel: p.BytesPerTexel}
}

// packUsedChannels repacks the RGBA8 texels in place to 1 or 2 bytes each if the materials sample only one or two channels,
// and updates BytesPerTexel and Swizzle to match.
func (p *Pixels) packUsedChannels(rgba []byte) {
	channelCount := bits.OnesCount8(uint8(p.Channels))
	if channelCount > 2 {
		return
	}
	first, last := bits.TrailingZeros8(uint8(p.Channels)), bits.Len8(uint8(p.Channels))-1
	p.BytesPerTexel, p.Swizzle = channelCount, [4]int{}
	p.Swizzle[last] = channelCount - 1
	if channelCount == 1 {
		for i := range len(rgba) / 4 {
			rgba[i] = rgba[4*i+first]
		}
		return
	}
	for i := range len(rgba) / 4 {
		rgba[2*i], rgba[2*i+1] = rgba[4*i+first], rgba[4*i+last]
	}
}
