// Package shade resolves material bindings, and converts UsdPreviewSurface networks to materials.
package shade

import (
	"cmp"
	"strconv"
	"strings"

	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// Library reads the materials of one stage.
type Library struct {
	stage    *stage.Stage
	timeline *timeline.Timeline
	builder  *builder.Builder
	composer *builder.TextureComposer

	bindings     map[*stage.Prim][]binding
	collections  map[layer.Path]*collection
	surfaces     map[layer.Path]*Surface
	textureNodes map[*stage.Prim]*textureNode
	files        map[fileKey]source.File
}

type fileKey struct {
	layer     *asset.Layer
	assetPath string
}

// NewLibrary returns a library that adds materials and images to b.
func NewLibrary(s *stage.Stage, t *timeline.Timeline, b *builder.Builder) *Library {
	return &Library{
		stage: s, timeline: t, builder: b, composer: b.NewTextureComposer(),
		bindings: map[*stage.Prim][]binding{}, collections: map[layer.Path]*collection{}, surfaces: map[layer.Path]*Surface{},
		textureNodes: map[*stage.Prim]*textureNode{}, files: map[fileKey]source.File{},
	}
}

// FindSurface returns the surface that is bound to scope.Prim, or nil if no supported material is bound.
func (l *Library) FindSurface(scope *stage.Scope) *Surface {
	path := l.findBoundMaterial(scope)
	surface, isCached := l.surfaces[path]
	if isCached || path == "" {
		return surface
	}
	if material := l.stage.FindPrim(path); material == nil {
		l.stage.Warn(scene.Violation, scope.Prim.GetPath(), "the bound material %v does not exist", path)
	} else if l.stage.Budget.Reserve(builder.MaterialBytes, "materials") == nil {
		surface = l.readSurface(material)
	}
	l.surfaces[path] = surface
	return surface
}

// Appearance contains the inputs from which one material is built: a surface and the relevant properties of a
// primitive.
type Appearance struct {
	Surface *Surface // nil if the material is derived from displayColor and displayOpacity
	// Color[:3] replaces the diffuse colour if HasColor is true. Color[3] replaces the opacity if HasOpacity is true. A
	// component is 1 if the vertex colours supply its value.
	Color                [4]float32
	HasColor, HasOpacity bool
	HasVertexOpacity     bool
	IsSingleSided        bool
	Topology             scene.Topology
	Tile                 int // a UDIM number, or 0
}

// AddMaterials adds the materials of appearances to the model, and returns the material index of each appearance. Equal
// materials without animation are added once.
func (l *Library) AddMaterials(appearances []Appearance) ([]int, error) {
	opacityMaps := make([]*builder.OpacityMap, len(appearances))
	var unclassifiedMaps []*builder.OpacityMap
	for i, a := range appearances {
		if a.Surface == nil || a.Surface.opacityThreshold > 0 {
			continue
		}
		// The alpha mode is derived from the texels of the opacity map. Exporters often connect the alpha channel of an
		// opaque image, and blending such a material would cause depth sorting errors.
		if channel, factor := l.convertScalar(&a.Surface.inputs[opacityInput], a.Tile); channel.File != nil && factor == 1 {
			opacityMaps[i] = &builder.OpacityMap{ChannelMap: channel}
			unclassifiedMaps = append(unclassifiedMaps, opacityMaps[i])
		}
	}
	if err := l.builder.ClassifyOpacityMaps(unclassifiedMaps); err != nil {
		return nil, err
	}
	indices, indicesByMaterial := make([]int, len(appearances)), map[scene.Material]int{}
	for i, a := range appearances {
		c := &materialConverter{Library: l, Appearance: a, opacityMap: opacityMaps[i]}
		c.convertAppearance()
		index, exists := indicesByMaterial[c.material]
		if !exists || c.animatedFactors != nil {
			if index = l.builder.AddMaterial(c.material); c.animatedFactors == nil {
				indicesByMaterial[c.material] = index
			}
			c.addTracks(index)
			c.err = cmp.Or(c.err, l.stage.Budget.ReserveOutput(builder.MaterialBytes, "materials"))
		}
		if indices[i] = index; c.err != nil {
			return nil, c.err
		}
	}
	return indices, nil
}

// openMap opens the image of in.texture for the given UDIM tile. The result's File is nil if in.texture is nil, has no
// asset path, or cannot be opened. The last case adds a warning.
func (l *Library) openMap(in *input, tile int) builder.ImageMap {
	if in.texture == nil || in.texture.assetPath == "" {
		return builder.ImageMap{}
	}
	key := fileKey{in.texture.layer, strings.ReplaceAll(in.texture.assetPath, asset.TilePlaceholder, strconv.Itoa(max(tile, asset.FirstTile)))}
	file, isCached := l.files[key]
	if !isCached {
		var err error
		if file, err = key.layer.OpenImage(key.assetPath); err != nil {
			file = nil
			l.stage.WarnOpenError(in.texture.path, "texture", err)
		}
		l.files[key] = file
	}
	if file == nil {
		return builder.ImageMap{}
	}
	imageMap := builder.ImageMap{File: file, Texture: in.texture.texture}
	if imageMap.Texture.UVSet = in.uvSet; key.assetPath != in.texture.assetPath {
		imageMap.Texture.Sampler = scene.Sampler{} // the default Repeat wrap mode maps the tile's UVs to the unit square
	}
	return imageMap
}

// convertChannel returns a channel map and a factor whose product is texel*n.scale + n.bias. isSlotSRGB specifies
// whether the renderer decodes the destination texture as sRGB. The colour space "auto" is treated as sRGB only if
// isSlotSRGB is true, because many files omit "raw" on non-colour data.
func convertChannel(imageMap builder.ImageMap, n *textureNode, channel int, isSlotSRGB bool) (converted builder.ChannelMap, factor float64) {
	const alphaChannel = 3
	converted = builder.ChannelMap{ImageMap: imageMap, Component: derived.Red + derived.Component(channel), Constant: 255}
	isSRGB := channel != alphaChannel && (n.isSRGB == layer.True || n.isSRGB == layer.Unset && isSlotSRGB)
	scale, bias := n.scale[channel], n.bias[channel]
	if bias == 0 && isSRGB == isSlotSRGB && scale >= 0 {
		return converted, scale
	}
	factor = max(1, bias, scale+bias)
	converted.Curve = derived.NewCurve(func(value float64) float64 {
		if isSRGB {
			value = srgb.Decode(value)
		}
		if value = builder.ClampUnit((value*scale + bias) / factor); isSlotSRGB {
			return srgb.Encode(value)
		}
		return value
	})
	return converted, factor
}

// convertScalar returns the channel map and the factor of a scalar input. The map's File is nil if the input has no
// usable texture.
func (l *Library) convertScalar(in *input, tile int) (builder.ChannelMap, float64) {
	imageMap := l.openMap(in, tile)
	if imageMap.File == nil {
		return builder.ChannelMap{Constant: 255}, 1
	}
	channel, factor := convertChannel(imageMap, in.texture, max(0, in.channel), false)
	if factor <= 1 {
		return channel, factor
	}
	// A scalar material factor cannot exceed 1, so a larger factor is baked into the curve.
	channel.Curve = extendCurve(channel.Curve, func(value float64) float64 { return factor * value })
	return channel, 1
}

// extendCurve returns the curve that applies curve, then convert.
func extendCurve(curve derived.Curve, convert func(float64) float64) derived.Curve {
	return derived.NewCurve(func(value float64) float64 {
		return convert(float64(curve.Evaluate(builder.QuantizeChannel(value))) / 255)
	})
}
