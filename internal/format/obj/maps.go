package obj

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// normalMapNamePattern matches the lower-case file names that identify a bump map as a normal map.
var normalMapNamePattern = regexp.MustCompile(`normal|nrm|_ddn|[-_ .](n|nor|norm)\.\w+$`)

// findMap returns the map statement for the first of keywords that d defines, or nil.
func (d *materialDefinition) findMap(keywords ...string) *mapStatement {
	for _, keyword := range keywords {
		if statement := d.maps[keyword]; statement != nil {
			return statement
		}
	}
	return nil
}

func (d *materialDefinition) findOpacityMap() *mapStatement { return d.findMap("map_d", "map_opacity") }

// openMap opens the image of statement. The result has a nil File if statement is nil or the image cannot be opened. A
// failure to open the image adds a diagnostic.
func (c *materialConverter) openMap(statement *mapStatement) builder.ImageMap {
	if statement == nil {
		return builder.ImageMap{}
	}
	file, err := c.src.OpenImage(statement.path)
	if err != nil {
		c.ReportMissingFile("texture", err)
		return builder.ImageMap{}
	}
	return builder.ImageMap{File: file, Texture: statement.texture}
}

// openScalarMap opens a single-channel map. The option -imfchan, or else defaultComponent, selects the channel. Each
// value maps to base + gain × value (option -mm). If convert is not nil, it is applied to that result.
func (c *materialConverter) openScalarMap(statement *mapStatement, defaultComponent derived.Component, convert func(float64) float64) builder.ChannelMap {
	channel := builder.ChannelMap{ImageMap: c.openMap(statement), Constant: 255}
	if channel.File != nil {
		channel.Component = cmp.Or(statement.component, defaultComponent)
		channel.Curve = derived.NewCurve(func(value float64) float64 {
			if value = float64(statement.base) + float64(statement.gain)*value; convert != nil {
				return convert(builder.ClampUnit(value))
			}
			return value
		})
	}
	return channel
}

func (c *materialConverter) classifyOpacityMaps(definitions []*materialDefinition) error {
	var maps []*builder.OpacityMap
	c.opacityMaps = map[*materialDefinition]*builder.OpacityMap{}
	for _, d := range definitions {
		opacity := c.openScalarMap(d.findOpacityMap(), derived.NoComponent, nil)
		if opacity.File == nil {
			continue
		}
		// By default, an image without transparency supplies its luma as the opacity. The luma of a colour map is not
		// an opacity, so only its alpha is used.
		if opacity.File == c.openMap(d.maps["map_kd"]).File {
			opacity.Component = cmp.Or(opacity.Component, derived.Alpha)
		}
		c.opacityMaps[d] = &builder.OpacityMap{ChannelMap: opacity}
		maps = append(maps, c.opacityMaps[d])
	}
	return c.ClassifyOpacityMaps(maps)
}

// convertMaps sets the textures of m, and adjusts the factors that multiply them.
func (c *materialConverter) convertMaps(d *materialDefinition, m *scene.Material) (hasColorTexture bool, err error) {
	attachTexture := func(slot scene.Slot, channels [4]builder.ChannelMap) bool {
		if err == nil {
			m.Textures[slot], err = c.composer.AddTexture(slot, channels)
		}
		return m.Textures[slot].Image != scene.None
	}
	baseColor := c.openMap(d.maps["map_kd"]).ListChannels()
	if opacity := c.opacityMaps[d]; opacity != nil && opacity.AlphaMode != scene.Opaque {
		baseColor[3], m.AlphaMode = opacity.ChannelMap, opacity.AlphaMode
	}
	attachTexture(scene.BaseColorMap, baseColor)
	attachTexture(scene.MetallicRoughnessMap, c.convertMetallicRoughness(d, m))
	attachTexture(scene.OcclusionMap, [4]builder.ChannelMap{c.openScalarMap(d.maps["map_ao"], derived.Red, nil)})
	if attachTexture(scene.EmissiveMap, c.openMap(d.maps["map_ke"]).ListChannels()) && m.Emissive == [3]float32{} {
		m.Emissive = [3]float32{1, 1, 1}
	}
	// As in Blender, a white texel of map_Ks gives twice the default reflectance of 4%.
	if attachTexture(scene.SpecularColorMap, c.openMap(d.maps["map_ks"]).ListChannels()) {
		m.Features, m.SpecularColor = m.Features|scene.Specular, [3]float32{2, 2, 2}
	}
	c.reportUnsupportedMaps(d)
	return baseColor[0].File != nil, cmp.Or(err, c.convertNormalMap(d, m))
}

// convertMetallicRoughness returns the channel maps of the metallic-roughness texture, and sets the factors of m.
// Without the option -imfchan, roughness is read from green and metalness from blue. These defaults are correct for
// glTF's channel packing and for greyscale images.
func (c *materialConverter) convertMetallicRoughness(d *materialDefinition, m *scene.Material) [4]builder.ChannelMap {
	roughness := c.openScalarMap(d.findMap("map_pr", "map_roughness"), derived.Green, nil)
	if shininessMap := d.maps["map_ns"]; roughness.File == nil && shininessMap != nil {
		roughness = c.openScalarMap(shininessMap, derived.Green, c.chooseShininessCurve(d, shininessMap))
	}
	metallic := c.openScalarMap(cmp.Or(d.findMap("map_pm", "map_metallic"), c.findMetallicReflectionMap(d)), derived.Blue, nil)
	if roughness.File != nil {
		m.Roughness = 1
	}
	if metallic.File != nil {
		m.Metallic, metallic.Constant = 1, 0
	} else if m.Metallic == 0 {
		metallic = roughness.ListChannels()[2] // the metallic factor is 0, so blue has no effect and the file needs no derived image
	}
	return [4]builder.ChannelMap{1: roughness, 2: metallic}
}

// chooseShininessCurve returns the conversion of map_Ns to roughness, or nil if the map already contains roughness.
func (c *materialConverter) chooseShininessCurve(d *materialDefinition, statement *mapStatement) func(float64) float64 {
	name, exponent := statement.getBaseName(), d.numbers["ns"][0]
	isGlossiness := strings.Contains(name, "gloss")
	switch {
	case strings.Contains(name, "rough") || c.exporter.usesPrincipledBSDF() && !isGlossiness:
		return nil
	case isGlossiness || !(exponent > 0):
		return func(glossiness float64) float64 { return 1 - glossiness }
	}
	return func(factor float64) float64 { return builder.ToRoughness(factor * exponent) }
}

// findMetallicReflectionMap returns the refl or map_refl statement, in which Blender stores metalness, or nil. A
// statement with the option -type or from 3ds Max is an environment map, and is ignored unless its file name contains
// "metal".
func (c *materialConverter) findMetallicReflectionMap(d *materialDefinition) *mapStatement {
	statement := d.findMap("map_refl", "refl")
	if statement == nil || (statement.isEnvironment || c.exporter.is3dsMax) && !strings.Contains(statement.getBaseName(), "metal") {
		return nil
	}
	return statement
}

func (c *materialConverter) convertNormalMap(d *materialDefinition, m *scene.Material) (err error) {
	normalMap := d.findMap("norm", "map_norm", "map_kn", "map_normal")
	statement := cmp.Or(normalMap, d.findMap("map_bump", "bump", "disp", "map_disp"))
	if statement == nil {
		return nil
	}
	texture, imageMap := &m.Textures[scene.NormalMap], c.openMap(statement)
	if m.NormalScale = statement.bumpMultiplier; normalMap != nil || normalMapNamePattern.MatchString(statement.getBaseName()) {
		*texture, err = c.composer.AddTexture(scene.NormalMap, imageMap.ListChannels())
		return err
	}
	const maxStrength = 1e6
	height := builder.ChannelMap{ImageMap: imageMap, Component: cmp.Or(statement.component, derived.Luma)}
	*texture, m.NormalScale, err = c.composer.AddBumpTexture(height, mgl32.Clamp(statement.bumpMultiplier*statement.gain, -maxStrength, maxStrength))
	return err
}

// reportUnsupportedMaps adds a diagnostic for each map of d that is not rendered. Ambient and environment maps cause no
// diagnostic, because image-based lighting replaces them.
func (c *materialConverter) reportUnsupportedMaps(d *materialDefinition) {
	for keyword := range d.maps {
		switch strings.TrimPrefix(keyword, "map_") {
		case "kd", "ks", "ke", "ka", "ns", "d", "opacity", "pr", "roughness", "pm", "metallic", "refl", "ao", "norm", "normal", "kn", "bump", "disp":
		default:
			c.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf("material %.80q: %.40q is not supported", d.name, keyword))
		}
	}
}
