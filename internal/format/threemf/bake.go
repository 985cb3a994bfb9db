package threemf

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// baker evaluates a layerStack into an image.
type baker struct {
	*layerStack
	ctx    context.Context
	inputs [maxLayerCount][]byte // RGBA8 texels of the texture layers
	output []byte                // BGRA8
	width  int

	decodeTable [transferTableSize]float32
	encodeTable [transferTableSize]uint8
}

// transferTableSize is the length of the sRGB look-up tables. It is large enough that decoding and then encoding any
// 8-bit value returns that value.
const transferTableSize = 255*32 + 1

// addBakedImage adds a lazily generated image, and returns its index. The image's Read function evaluates *size, and
// calls draw to generate the texels. The caller may therefore set *size after addBakedImage returns.
func (r *reader) addBakedImage(s *layerStack, size *image.Point, draw func(*baker)) int {
	src, images := r.src, r.Images
	name := "layers of " + images[s.layers[s.findFirstTexture()].texture.Image].Name
	r.Images = append(r.Images, scene.Image{Name: name, Read: func() ([]byte, error) {
		var workingBytes int64
		for _, l := range s.layers {
			workingBytes += 4 * int64(l.input.Width) * int64(l.input.Height)
		}
		if err := src.Reserve(workingBytes, "blending layers"); err != nil {
			return nil, err
		}
		defer src.Release(workingBytes)
		b := &baker{layerStack: s, ctx: src.GetContext(), width: size.X}
		if err := b.decodeInputs(images); err != nil {
			return nil, err
		}
		for i := range transferTableSize {
			value := float64(i) / (transferTableSize - 1)
			b.decodeTable[i], b.encodeTable[i] = builder.ToLinear(value), builder.QuantizeChannel(srgb.Encode(value))
		}
		var file []byte
		file, b.output = newTGA(*size)
		draw(b)
		return file, b.ctx.Err()
	}})
	return len(r.Images) - 1
}

func (r *reader) reserveBakedImage(size image.Point) error {
	return r.src.Reserve(4*int64(size.X)*int64(size.Y), "blending layers")
}

// newTGA returns an uncompressed 32-bit TGA file with the top row first, and the slice of file that contains the
// texels.
func newTGA(size image.Point) (file, texels []byte) {
	const headerBytes, trueColorType, topLeftWithAlpha = 18, 2, 0x28
	file = make([]byte, headerBytes+4*size.X*size.Y)
	const typeOffset, widthOffset, heightOffset, depthOffset, descriptorOffset = 2, 12, 14, 16, 17
	file[typeOffset], file[depthOffset], file[descriptorOffset] = trueColorType, 32, topLeftWithAlpha
	binary.LittleEndian.PutUint16(file[widthOffset:], uint16(size.X))
	binary.LittleEndian.PutUint16(file[heightOffset:], uint16(size.Y))
	return file, file[headerBytes:]
}

func (b *baker) decodeInputs(images []scene.Image) error {
	for i, l := range b.layers {
		if l.input.Width == 0 {
			continue
		}
		b.inputs[i] = make([]byte, 4*l.input.Width*l.input.Height)
		data, err := images[l.texture.Image].Read()
		if err == nil {
			err = imagefile.Decode(data, b.inputs[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", images[l.texture.Image].Name, err)
		}
	}
	return nil
}

// fillRectangle evaluates the texels of area. corners contains the layer values at the top-left, top-right and
// bottom-left corners of referenceArea. Each texel's values are linearly interpolated or extrapolated from corners.
func (b *baker) fillRectangle(area, referenceArea image.Rectangle, corners *[3]layerValues) {
	const rowsPerTask = 128
	parallel.ForEachRange(area.Dy(), rowsPerTask, func(start, end int) {
		var colors layerValues
		for y := area.Min.Y + start; y < area.Min.Y+end && b.ctx.Err() == nil; y++ {
			v := (float32(y-referenceArea.Min.Y) + 0.5) / float32(referenceArea.Dy())
			for x := area.Min.X; x < area.Max.X; x++ {
				u := (float32(x-referenceArea.Min.X) + 0.5) / float32(referenceArea.Dx())
				for i := range b.layers {
					var value mgl32.Vec4
					for component, origin := range &corners[0][i] {
						value[component] = origin + u*(corners[1][i][component]-origin) + v*(corners[2][i][component]-origin)
					}
					colors[i] = b.evaluateLayer(i, value)
				}
				color, texel := b.blendLayers(&colors), b.output[4*(y*b.width+x):]
				texel[0], texel[1], texel[2] = b.encodeTable[toTableIndex(color[2])], b.encodeTable[toTableIndex(color[1])], b.encodeTable[toTableIndex(color[0])]
				texel[3] = builder.QuantizeChannel(float64(color[3]))
			}
		}
	})
}

func toTableIndex(value float32) int {
	return int(builder.ClampUnit(float64(value))*(transferTableSize-1) + 0.5)
}

// evaluateLayer returns the linear colour of a layer, given its interpolated colour or UV.
func (b *baker) evaluateLayer(layerIndex int, value mgl32.Vec4) mgl32.Vec4 {
	if l := &b.layers[layerIndex]; b.inputs[layerIndex] != nil {
		value = l.sampleTexture(b.inputs[layerIndex], value[0], value[1])
	} else if l.isTexture() {
		return l.getNeutralColor()
	}
	return mgl32.Vec4{
		b.decodeTable[toTableIndex(value[0])], b.decodeTable[toTableIndex(value[1])], b.decodeTable[toTableIndex(value[2])],
		float32(builder.ClampUnit(float64(value[3]))),
	}
}

// sampleTexture returns the texture's colour at (u, v). It filters in sRGB, as the materials extension specifies.
func (l *layer) sampleTexture(texels []byte, u, v float32) (color mgl32.Vec4) {
	sampler := l.texture.Sampler
	columns, columnWeight := findTexels(u, l.input.Width, sampler.WrapS, sampler.MagFilter)
	rows, rowWeight := findTexels(v, l.input.Height, sampler.WrapT, sampler.MagFilter)
	for i, row := range rows {
		for j, column := range columns {
			weight := [2]float32{1 - rowWeight, rowWeight}[i] * [2]float32{1 - columnWeight, columnWeight}[j] / 255
			for channel, value := range texels[4*(row*l.input.Width+column):][:4] {
				color[channel] += weight * float32(value)
			}
		}
	}
	if l.texture.isCropped[0] && (u < 0 || u > 1) || l.texture.isCropped[1] && (v < 0 || v > 1) {
		color[3] = 0
	}
	return color
}

// findTexels returns the indices of the two texels nearest to coordinate along an axis of size texels, and the
// interpolation weight of the second texel.
func findTexels(coordinate float32, size int, wrap scene.Wrap, filter scene.Filter) (indices [2]int, weight float32) {
	const maxPosition = 1 << 40
	position := float64(coordinate)*float64(size) - 0.5
	if !(math.Abs(position) < maxPosition) {
		position = 0
	} else if filter == scene.Nearest {
		position = math.Floor(position + 0.5)
	}
	first := math.Floor(position)
	return [2]int{wrapIndex(int(first), size, wrap), wrapIndex(int(first)+1, size, wrap)}, float32(position - first)
}

func wrapIndex(index, size int, wrap scene.Wrap) int {
	switch {
	case index >= 0 && index < size:
		return index
	case wrap == scene.Repeat:
		return (index%size + size) % size
	case wrap == scene.MirroredRepeat:
		index = wrapIndex(index, 2*size, scene.Repeat)
		return min(index, 2*size-1-index)
	}
	return min(max(index, 0), size-1)
}

func toVector(color builder.Color) mgl32.Vec4 {
	return mgl32.Vec4{float32(color[0]) / 255, float32(color[1]) / 255, float32(color[2]) / 255, float32(color[3]) / 255}
}

// decodeColor converts the RGB channels from sRGB to linear, and preserves alpha.
func decodeColor(color mgl32.Vec4) mgl32.Vec4 {
	for channel := range 3 {
		color[channel] = builder.ToLinear(float64(color[channel]))
	}
	return color
}

func encodeColor(linear mgl32.Vec4) (color builder.Color) {
	for channel := range 3 {
		color[channel] = builder.QuantizeChannel(srgb.Encode(float64(linear[channel])))
	}
	color[3] = builder.QuantizeChannel(float64(linear[3]))
	return color
}
