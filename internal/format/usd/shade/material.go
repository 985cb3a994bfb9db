package shade

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// materialConverter builds the material of one appearance.
type materialConverter struct {
	*Library
	Appearance
	opacityMap *builder.OpacityMap // non-nil only if the alpha mode is derived from the texels of the opacity texture

	material        scene.Material
	animatedFactors []animatedFactor
	err             error
}

// animatedFactor is an attribute that animates the components [start, end) of a material field.
type animatedFactor struct {
	field      scene.Field
	start, end int
	attribute  stage.Attribute
}

func (c *materialConverter) convertAppearance() {
	m := &c.material
	if c.Surface != nil {
		*m = scene.NewMaterial(c.Surface.name)
		c.convertSurface()
	} else if *m = builder.NewMatteMaterial("default", builder.GetDefaultColor()); c.HasColor {
		m.Name = "displayColor"
	}
	if c.HasColor {
		copy(m.BaseColor[:3], c.Color[:])
	}
	if c.HasOpacity {
		m.BaseColor[3] = c.Color[3]
	}
	if m.DoubleSided = !c.IsSingleSided; c.Topology != scene.Triangles {
		m.Features = scene.Unlit
	}
	switch {
	case c.Surface != nil && c.Surface.opacityThreshold > 0:
		m.AlphaMode, m.AlphaCutoff = scene.Mask, timeline.ToFiniteFloat32(c.Surface.opacityThreshold)
	case c.opacityMap != nil:
		m.AlphaMode = c.opacityMap.AlphaMode
	case m.BaseColor[3] < 1 || c.HasVertexOpacity || c.Surface != nil && c.Surface.inputs[opacityInput].value.IsAnimated():
		m.AlphaMode = scene.Blend
	}
}

func (c *materialConverter) convertSurface() {
	m := &c.material
	baseColor := c.convertColor(diffuseInput, scene.MaterialBaseColor)
	opacity := c.convertFactor(opacityInput, scene.MaterialBaseColor, 3)
	if c.opacityMap != nil && c.opacityMap.AlphaMode == scene.Opaque {
		opacity.File = nil
	}
	if opacity.File != nil || c.Surface.opacityThreshold > 0 || m.BaseColor[3] < 1 || c.HasOpacity {
		// The alpha channel is replaced only if the material uses alpha. An opaque material can then use its image
		// unmodified.
		baseColor[3] = opacity
	}
	c.setTexture(scene.BaseColorMap, baseColor)
	c.setTexture(scene.EmissiveMap, c.convertColor(emissiveInput, scene.MaterialEmissive))

	roughness, metallic := c.convertFactor(roughnessInput, scene.MaterialRoughness, 0), builder.ChannelMap{Constant: 255}
	if c.Surface.usesSpecularWorkflow {
		// An IOR (index of refraction) of 0 represents infinity, which makes the specular colour equal to the
		// reflectance at normal incidence.
		m.Features, m.Metallic, m.IOR = scene.Specular, 0, 0
		c.setTexture(scene.SpecularColorMap, c.convertColor(specularInput, scene.MaterialSpecularColor))
	} else {
		metallic, m.IOR = c.convertFactor(metallicInput, scene.MaterialMetallic, 0), max(1, timeline.ToFiniteFloat32(c.getConstant(iorInput)[0]))
	}
	if metallic.File == nil && m.Metallic == 0 && !c.Surface.inputs[metallicInput].value.IsAnimated() {
		// A metallic factor of 0 makes the blue channel irrelevant. Using the roughness image's own blue channel avoids
		// generating a new image.
		metallic = roughness.ListChannels()[2]
	}
	c.setTexture(scene.MetallicRoughnessMap, [4]builder.ChannelMap{1: roughness, 2: metallic})

	if clearcoat := c.convertFactor(clearcoatInput, scene.MaterialClearcoat, 0); m.Clearcoat > 0 || c.Surface.inputs[clearcoatInput].value.IsAnimated() {
		m.Features |= scene.Clearcoat
		c.setTexture(scene.ClearcoatMap, [4]builder.ChannelMap{clearcoat})
		c.setTexture(scene.ClearcoatRoughnessMap, [4]builder.ChannelMap{1: c.convertFactor(clearcoatRoughnessInput, scene.MaterialClearcoatRoughness, 0)})
	}
	c.convertOcclusion()
	c.convertNormalMap()
}

func (c *materialConverter) setTexture(slot scene.Slot, channels [4]builder.ChannelMap) {
	if c.err == nil {
		c.material.Textures[slot], c.err = c.composer.AddTexture(slot, channels)
	}
}

// getConstant returns the value of an input that has no usable texture.
func (c *materialConverter) getConstant(inputIndex int) mgl64.Vec4 {
	in, defaultValue := &c.Surface.inputs[inputIndex], inputDefinitions[inputIndex].defaultValue
	if in.texture != nil && !math.IsNaN(in.texture.fallback[0]) {
		if in.channel == allChannels {
			return in.texture.fallback
		}
		return mgl64.Vec4{1, 1, 1, 1}.Mul(in.texture.fallback[in.channel])
	}
	return evaluateVector(in.value, c.timeline.RestTime, mgl64.Vec4{1, 1, 1, 1}.Mul(defaultValue))
}

// clampFactor returns value clamped to the range of field. Only emission may exceed 1.
func clampFactor(field scene.Field, value float64) float32 {
	if field == scene.MaterialEmissive {
		return max(0, timeline.ToFiniteFloat32(value))
	}
	return float32(builder.ClampUnit(value))
}

// setConstant sets the components [start, end) of field to the constant value of an input, and records an
// animatedFactor if the input is animated.
func (c *materialConverter) setConstant(inputIndex int, field scene.Field, start, end int) {
	for i, value := range new(c.getConstant(inputIndex))[:end-start] {
		c.material.GetFactor(field)[start+i] = clampFactor(field, value)
	}
	if attribute := c.Surface.inputs[inputIndex].value; attribute.IsAnimated() {
		c.animatedFactors = append(c.animatedFactors, animatedFactor{field, start, end, attribute})
	}
}

// convertFactor sets one component of field from a scalar input, and returns the texture channel that the component
// multiplies. The channel's File is nil if the input has no usable texture.
func (c *materialConverter) convertFactor(inputIndex int, field scene.Field, component int) builder.ChannelMap {
	channel, factor := c.convertScalar(&c.Surface.inputs[inputIndex], c.Tile)
	if c.material.GetFactor(field)[component] = clampFactor(field, factor); channel.File == nil {
		c.setConstant(inputIndex, field, component, component+1)
	}
	return channel
}

// convertColor sets the first three components of field from a colour input, and returns the texture channels that they
// multiply.
func (c *materialConverter) convertColor(inputIndex int, field scene.Field) [4]builder.ChannelMap {
	in := &c.Surface.inputs[inputIndex]
	imageMap := c.openMap(in, c.Tile)
	channels := imageMap.ListChannels()
	if imageMap.File == nil {
		c.setConstant(inputIndex, field, 0, 3)
		return channels
	}
	for i := range 3 {
		sourceChannel, factor := in.channel, 0.0
		if sourceChannel == allChannels {
			sourceChannel = i
		}
		channels[i], factor = convertChannel(imageMap, in.texture, sourceChannel, true)
		if factor > 1 && field != scene.MaterialEmissive {
			channels[i].Curve = extendCurve(channels[i].Curve, func(value float64) float64 { return srgb.Encode(min(1, factor*srgb.Decode(value))) })
		}
		c.material.GetFactor(field)[i] = clampFactor(field, factor)
	}
	return channels
}

// convertOcclusion sets the occlusion texture. It bakes the factor into the map, because glTF's occlusion strength is
// not a multiplier.
func (c *materialConverter) convertOcclusion() {
	channel, factor := c.convertScalar(&c.Surface.inputs[occlusionInput], c.Tile)
	if factor != 1 {
		channel.Curve = extendCurve(channel.Curve, func(value float64) float64 { return factor * value })
	}
	c.setTexture(scene.OcclusionMap, [4]builder.ChannelMap{channel})
}

// convertNormalMap sets the normal texture. If the texture node has the default scale and bias, it assumes the
// conventional normal encoding: a scale of 2 and a bias of -1.
func (c *materialConverter) convertNormalMap() {
	in := &c.Surface.inputs[normalInput]
	imageMap := c.openMap(in, c.Tile)
	if imageMap.File == nil {
		return
	}
	channels, n := imageMap.ListChannels(), in.texture
	strength := 1.0
	if n.hasScaleOrBias && n.scale[0] > 0 && n.scale[0] == math.Abs(n.scale[1]) && n.bias[0] == -n.scale[0]/2 {
		strength = n.scale[0] / 2 // stored in NormalScale, because texels multiplied by strength would be clamped
	}
	for i, divisor := range [...]float64{strength, strength, 1} {
		if n.hasScaleOrBias {
			channels[i].Curve = derived.NewCurve(func(value float64) float64 { return ((value*n.scale[i]+n.bias[i])/divisor + 1) / 2 })
		}
	}
	c.material.NormalScale = timeline.ToFiniteFloat32(strength)
	c.setTexture(scene.NormalMap, channels)
}

func (c *materialConverter) addTracks(materialIndex int) {
	for i, first := range c.animatedFactors {
		factors := slices.DeleteFunc(slices.Clone(c.animatedFactors), func(f animatedFactor) bool { return f.field != first.field })
		if i > 0 && c.animatedFactors[i-1].field == first.field { // the base colour and the opacity are one field, and share one track
			continue
		}
		var attributes []stage.Attribute
		for _, f := range factors {
			attributes = append(attributes, f.attribute)
		}
		values := slices.Clone(c.material.GetFactor(first.field))
		c.timeline.AddSampledTrack(scene.Target{Field: first.field, Index: materialIndex}, c.timeline.ListKeyTimes(attributes...), func(time float64) []float32 {
			for _, f := range factors {
				for j, value := range new(evaluateVector(f.attribute, time, mgl64.Vec4{}))[:f.end-f.start] {
					values[f.start+j] = clampFactor(f.field, value)
				}
			}
			return values
		})
	}
}
