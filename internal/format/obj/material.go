package obj

import (
	"math"
	"slices"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// materialDefinition contains the statements of an MTL material, keyed by lower-case keyword.
type materialDefinition struct {
	name    string
	numbers map[string][3]float64
	maps    map[string]*mapStatement
}

func (d *materialDefinition) parseNumbers(keyword string, scanner *text.Scanner) error {
	switch keyword {
	case "kd", "ks", "ke", "ns", "d", "tr", "illum", "pr", "pm", "pc", "pcr":
		var values [3]float64
		for i := range values {
			if i > 0 && scanner.IsAtLineEnd() {
				values[i] = values[0]
				continue
			}
			value, err := scanner.ReadFloat()
			if err != nil {
				return err
			}
			values[i] = value
		}
		d.numbers[keyword] = values
	}
	return nil
}

// getUnitFactor returns the value of keyword clamped to [0, 1], or defaultValue if it is absent.
func (d *materialDefinition) getUnitFactor(keyword string, defaultValue float32) float32 {
	if values, isDefined := d.numbers[keyword]; isDefined {
		return float32(builder.ClampUnit(values[0]))
	}
	return defaultValue
}

func (d *materialDefinition) hasColorTexture() bool { return d.maps["map_kd"] != nil }

func (d *materialDefinition) getOpacity() float32 {
	return d.getUnitFactor("d", 1-d.getUnitFactor("tr", 0))
}

func toLinearRGB(rgb [3]float64) [3]float32 {
	return [3]float32{builder.ToLinear(rgb[0]), builder.ToLinear(rgb[1]), builder.ToLinear(rgb[2])}
}

// materialConverter converts the definitions that a model uses to scene materials.
type materialConverter struct {
	*reader
	composer    *builder.TextureComposer
	opacityMaps map[*materialDefinition]*builder.OpacityMap

	// Some exporters invert d or Tr, which gives every opaque material an opacity of 0. isInvisible uses these fields
	// to rule out an inversion. hasOpaqueMaterial is set if some used material has an opacity of 1. hasZeroTransparency
	// is set if some used material has "Tr 0".
	hasOpaqueMaterial, hasZeroTransparency bool
}

func (r *reader) newMaterialConverter(definitions []*materialDefinition) (*materialConverter, error) {
	c := &materialConverter{
		reader: r, composer: r.NewTextureComposer(),
		hasOpaqueMaterial:   slices.ContainsFunc(definitions, func(d *materialDefinition) bool { return d.getOpacity() == 1 }),
		hasZeroTransparency: slices.ContainsFunc(definitions, func(d *materialDefinition) bool { return d.getUnitFactor("tr", 1) == 0 }),
	}
	return c, c.classifyOpacityMaps(definitions)
}

// convertMaterial returns the material for d. defaultFeatures are the features of the primitive's default material.
func (c *materialConverter) convertMaterial(d *materialDefinition, defaultFeatures scene.MaterialFeatures, hasVertexColors bool) (scene.Material, error) {
	m := builder.NewMatteMaterial(d.name, builder.GetDefaultColor())
	c.convertShading(d, &m)
	isTextured, err := c.convertMaps(d, &m)
	kd, isDefined := d.numbers["kd"]
	color := toLinearRGB(kd)
	// Exporters write a placeholder grey or black Kd for a material with a texture or vertex colours. White replaces
	// that Kd, so that it does not darken those colours.
	if (isTextured || hasVertexColors) && kd[0] == kd[1] && kd[1] == kd[2] {
		color, isDefined = [3]float32{1, 1, 1}, true
	}
	if isDefined && (color != [3]float32{} || !d.hasColorTexture()) {
		copy(m.BaseColor[:], color[:])
	}
	if opacity := d.getOpacity(); opacity > 0 && opacity < 1 {
		m.BaseColor[3], m.AlphaMode = opacity, scene.Blend
	} else if opacity == 0 && c.isInvisible(d) {
		m.BaseColor[3], m.AlphaMode = 0, scene.Mask
	}
	if !isTextured {
		m.Features |= defaultFeatures
	} else if c.exporter.isPhotogrammetry && m.Textures[scene.NormalMap].Image == scene.None {
		m.Features |= scene.Unlit
	}
	return m, err
}

// isInvisible reports whether d is rendered as fully transparent. The opacity of d must be 0. The result is false if
// the exporter may have inverted the opacity, if d has an opacity map, or if d has "Tr 0".
func (c *materialConverter) isInvisible(d *materialDefinition) bool {
	if _, hasDissolve := d.numbers["d"]; !hasDissolve && !c.hasZeroTransparency {
		return false
	}
	return c.hasOpaqueMaterial && d.findOpacityMap() == nil && d.getUnitFactor("tr", 1) > 0
}

// convertShading converts the Phong statements (Ns, Ks, Ke and illum) and the PBR statements (Pr, Pm, Pc and Pcr) of d.
// "illum 1" selects an illumination model without a specular term, so it sets the roughness to 1.
func (c *materialConverter) convertShading(d *materialDefinition, m *scene.Material) {
	if ns, isDefined := d.numbers["ns"]; isDefined && ns[0] >= 0 {
		if m.Roughness = float32(builder.ToRoughness(ns[0])); c.exporter.usesPrincipledBSDF() {
			m.Roughness = float32(1 - math.Sqrt(min(ns[0]/1000, 1))) // Blender writes 1000 × (1 − roughness)²
		}
	}
	illum, hasIllum := d.numbers["illum"]
	if ks, isDefined := d.numbers["ks"]; isDefined && ks == [3]float64{} && d.maps["map_ks"] == nil || hasIllum && illum[0] == 1 {
		m.Roughness = 1
	}
	// illum 0 disables lighting. It is ignored without a texture, because a uniform unlit colour shows no shape.
	if hasIllum && illum[0] == 0 && d.hasColorTexture() {
		m.Features |= scene.Unlit
	}
	m.Roughness, m.Metallic, m.Emissive = d.getUnitFactor("pr", m.Roughness), d.getUnitFactor("pm", 0), toLinearRGB(d.numbers["ke"])
	if m.Clearcoat, m.ClearcoatRoughness = d.getUnitFactor("pc", 0), d.getUnitFactor("pcr", 0); m.Clearcoat > 0 {
		m.Features |= scene.Clearcoat
	}
}
