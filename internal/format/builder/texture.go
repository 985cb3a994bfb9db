package builder

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// imageBytes is the approximate memory use of one imageKey and one scene.Image.
const imageBytes = 4096

// ImageMap is an image file with the sampler and UV transform that a material applies to it.
type ImageMap struct {
	File    source.File   // nil if the material has no such map
	Texture scene.Texture // Texture.Image is ignored
}

// ChannelMap supplies one channel of a texture.
type ChannelMap struct {
	ImageMap
	Component derived.Component
	Curve     derived.Curve
	Constant  uint8 // the value if File is nil or cannot be decoded
}

// ListChannels returns the red, green, blue and alpha channels of m. Each is the constant 255 if m.File is nil.
func (m ImageMap) ListChannels() (channels [4]ChannelMap) {
	for i := range channels {
		channels[i] = ChannelMap{ImageMap: m, Component: derived.Red + derived.Component(i), Constant: 255}
	}
	return channels
}

// TextureComposer adds the images of a model. If a file's channels match the texture slot, the file is used unmodified.
// Otherwise, the composer adds a derived image, which is computed from one or more files. Textures with an equal
// imageKey share an image.
type TextureComposer struct {
	builder      *Builder
	imageIndices map[imageKey]int
	isCounted    map[source.File]bool // the files whose size is included in ByteCounts.Textures
}

type imageKey struct {
	files      [derived.MaxInputCount]source.File
	descriptor derived.Descriptor // the zero value if files[0] is used unmodified
}

// NewTextureComposer returns a composer that appends to b.Images.
func (b *Builder) NewTextureComposer() *TextureComposer {
	return &TextureComposer{b, map[imageKey]int{}, map[source.File]bool{}}
}

// ListUnmodifiedFiles returns the file of each image that is not derived, keyed by image index.
func (c *TextureComposer) ListUnmodifiedFiles() map[int]source.File {
	files := map[int]source.File{}
	for key, index := range c.imageIndices {
		if key.descriptor == (derived.Descriptor{}) {
			files[index] = key.files[0]
		}
	}
	return files
}

// AddTexture returns a texture with the given red, green, blue and alpha channels. It ignores the channels that slot
// does not sample. The texture's Image is scene.None if no sampled channel has a file. AddTexture fails only if the
// memory limit is exceeded.
func (c *TextureComposer) AddTexture(slot scene.Slot, channels [4]ChannelMap) (scene.Texture, error) {
	var firstMap *ImageMap
	isUnmodified := true
	for i := range channels {
		channel := &channels[i]
		if slot.GetChannels()&(scene.R<<i) == 0 {
			*channel = ChannelMap{Constant: 255}
			continue
		}
		if firstMap == nil {
			firstMap = &channel.ImageMap
		}
		isUnmodified = isUnmodified && channel.ImageMap == *firstMap && channel.Component == derived.Red+derived.Component(i) && channel.Curve == derived.Curve{}
	}
	if isUnmodified && firstMap.File != nil {
		return c.addImage(imageKey{files: [derived.MaxInputCount]source.File{firstMap.File}}, firstMap.Texture)
	}
	return c.addDerivedImage(&channels, 0)
}

// AddBumpTexture returns a normal map texture for an image that contains either normals or heights. strength multiplies
// the slopes. Part of strength is baked into the image; the material must apply the remaining factor, normalScale.
func (c *TextureComposer) AddBumpTexture(height ChannelMap, strength float32) (texture scene.Texture, normalScale float32, err error) {
	channels := height.ListChannels()
	channels[3] = height
	// A normal scale above 1 would amplify the quantisation error of the normals.
	bakedStrength := max(strength, -strength, 1)
	texture, err = c.addDerivedImage(&channels, bakedStrength)
	return texture, strength / bakedStrength, err
}

func (c *TextureComposer) addDerivedImage(channels *[4]ChannelMap, bumpStrength float32) (scene.Texture, error) {
	key := imageKey{descriptor: derived.Descriptor{BumpStrength: bumpStrength}}
	var inputs []ImageMap
	for i := range channels {
		channel := &channels[i]
		if key.descriptor.Channels[i].Constant = channel.Constant; channel.File == nil {
			continue
		}
		if !slices.Contains(inputs, channel.ImageMap) {
			key.files[len(inputs)], inputs = channel.File, append(inputs, channel.ImageMap)
		}
		key.descriptor.Channels[i] = derived.Channel{
			Input: uint8(slices.Index(inputs, channel.ImageMap)), Component: channel.Component, Curve: channel.Curve, Constant: channel.Constant,
		}
	}
	if inputs == nil {
		return scene.NewTexture(scene.None), nil
	}
	texture := chooseTransform(inputs)
	for i, input := range inputs {
		isExact := false
		if key.descriptor.UVTransforms[i], isExact = computeUVTransform(input.Texture, texture); !isExact {
			c.builder.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf(
				"%q is drawn with the UV set and rotation of %q, because they share a texture", input.File.Name(), inputs[0].File.Name()))
		}
	}
	return c.addImage(key, texture)
}

// chooseTransform returns the sampler and UV transform of a derived image. It copies them from the first candidate for
// which input.Scale / candidate.Scale is an integer for every input, so that the derived image repeats without seams.
// Inputs with an incompatible UV set or rotation are ignored. If no candidate qualifies, the scale and offset are the
// identity, which is exact for UVs in [0, 1].
func chooseTransform(inputs []ImageMap) scene.Texture {
	for _, candidate := range inputs {
		if !slices.ContainsFunc(inputs, func(input ImageMap) bool {
			uvTransform, isExact := computeUVTransform(input.Texture, candidate.Texture)
			return isExact && (!isInteger(uvTransform.Scale[0]) || !isInteger(uvTransform.Scale[1]))
		}) {
			return candidate.Texture
		}
	}
	texture := inputs[0].Texture
	texture.Scale, texture.Offset = [2]float32{1, 1}, [2]float32{}
	return texture
}

func isInteger(value float32) bool {
	return math.Abs(math.Remainder(float64(value), 1)) < 1e-4 && math.Abs(float64(value)) > 0.5
}

// computeUVTransform returns the scale and offset that map the UVs of result to the UVs of input. If the UV sets or
// rotations prevent such a mapping, it returns the identity and isExact is false.
func computeUVTransform(input, result scene.Texture) (uvTransform derived.UVTransform, isExact bool) {
	uvTransform = derived.UVTransform{Scale: [2]float32{1, 1}, IsClamped: [2]bool{input.Sampler.WrapS != scene.Repeat, input.Sampler.WrapT != scene.Repeat}}
	isSameScale := input.Scale == result.Scale
	if input.UVSet != result.UVSet || input.Rotation != result.Rotation || input.Rotation != 0 && (!isSameScale || input.Offset != result.Offset) {
		return uvTransform, false
	}
	for axis := range 2 {
		if result.Scale[axis] != 0 {
			uvTransform.Scale[axis] = input.Scale[axis] / result.Scale[axis]
		}
		uvTransform.Offset[axis] = input.Offset[axis] - result.Offset[axis]*uvTransform.Scale[axis]
	}
	return uvTransform, true
}

// addImage returns texture with Image set to the index of the image that key describes. It adds the image on the first
// use of key.
func (c *TextureComposer) addImage(key imageKey, texture scene.Texture) (scene.Texture, error) {
	b, exists := c.builder, false
	if texture.Image, exists = c.imageIndices[key]; exists {
		return texture, nil
	}
	var names []string
	var files []derived.File
	for _, file := range key.files {
		if file == nil {
			break
		}
		names, files = append(names, source.DecodeName(file.Name())), append(files, file)
		if !c.isCounted[file] {
			c.isCounted[file] = true
			b.ByteCounts.Textures += file.Size()
		}
	}
	image := scene.Image{Name: strings.Join(slices.Compact(names), " + "), Read: func() ([]byte, error) {
		if key.descriptor == (derived.Descriptor{}) {
			return source.ReadAll(key.files[0])
		}
		return derived.Encode(&key.descriptor, files...)
	}}
	texture.Image, c.imageIndices[key], b.Images = len(b.Images), len(b.Images), append(b.Images, image)
	return texture, b.src.Reserve(imageBytes, "materials")
}
