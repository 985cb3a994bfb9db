package threemf

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// baseMaterial is an entry of <basematerials>: a name and a colour.
type baseMaterial struct {
	name  string
	color builder.Color
}

// vertexAttributes contains the per-corner values that triangles reference by index. Only one of the two slices is
// used.
type vertexAttributes struct {
	colors []builder.Color
	uvs    []mgl32.Vec2
}

// texture is a <texture2d>.
type texture struct {
	scene.Texture
	isCropped [2]bool // for U and V: true if the tile style is "none", which makes a layer transparent outside [0, 1]
}

// propertyGroup is a resource whose entries are all of one kind. Triangles reference the entries by index.
type propertyGroup struct {
	vertexAttributes
	materials    []baseMaterial
	constituents []baseMaterial // the base materials that a <compositematerials> mixes
	layers       *layerStack    // nil unless the group is a valid <multiproperties>
	texture      texture
	material     int // material index for colours and UVs; scene.None until first use
}

func (g *propertyGroup) getEntryCount() int { return max(len(g.materials), len(g.colors), len(g.uvs)) }

// triangleProperties is the appearance of one triangle.
type triangleProperties struct {
	material   int               // scene.None if the triangle has no properties
	attributes *vertexAttributes // nil if the triangle has no per-corner colours or UVs
	indices    [3]int            // index into attributes for each corner
}

func (p *partReader) readProperty(t *tag) error {
	switch g := p.currentGroup; t.name {
	case "basematerials", "colorgroup":
		p.openGroup(t)
	case "texture2dgroup":
		g = p.openGroup(t)
		if texture, exists := p.textures[t.parseOptionalIndex("texid", scene.None)]; exists {
			g.texture = texture
		}
	case "compositematerials":
		constituents := p.findConstituents(t)
		p.openGroup(t).constituents = constituents
	case "multiproperties":
		layers, err := p.newLayerStack(t)
		p.openGroup(t).layers = layers
		return err
	case "base":
		color := t.parseColor("displaycolor")
		color[3] = cmp.Or(color[3], 255) // some exporters write an alpha of 0 for every colour
		g.materials = append(g.materials, baseMaterial{t.getString("name"), color})
	case "composite":
		if len(g.constituents) > 0 {
			g.materials = append(g.materials, blendConstituents(t, g.constituents))
		}
	case "multi":
		if g.layers != nil {
			g.layers.addEntry(t)
		}
	case "color":
		g.colors = append(g.colors, t.parseColor("color"))
	case "tex2coord":
		g.uvs = append(g.uvs, builder.ConvertUV(t.parseFloat("u"), t.parseFloat("v")))
	case "texture2d":
		p.textures[t.parseIndex("id")] = p.readTexture(t)
	}
	return nil
}

func (p *partReader) openGroup(t *tag) *propertyGroup {
	p.currentGroup = &propertyGroup{material: scene.None, texture: texture{Texture: scene.NewTexture(scene.None)}}
	p.groups[t.parseIndex("id")] = p.currentGroup
	return p.currentGroup
}

func (p *partReader) readTexture(t *tag) texture {
	imagePath := t.getString("path")
	if entry := cmp.Or(p.parts.findEntry(imagePath), p.parts.findEntry(path.Join(path.Dir(p.part), imagePath))); entry != "" {
		imagePath = "/" + entry
	}
	styleU, styleV := t.getString("tilestyleu"), t.getString("tilestylev")
	result := texture{scene.NewTexture(p.AddImage(imagePath)), [2]bool{styleU == "none", styleV == "none"}}
	result.Sampler.WrapS, result.Sampler.WrapT = parseWrapMode(styleU), parseWrapMode(styleV)
	if t.getString("filter") == "nearest" {
		result.Sampler.MagFilter = scene.Nearest
	}
	return result
}

func parseWrapMode(tileStyle string) scene.Wrap {
	switch tileStyle {
	case "mirror":
		return scene.MirroredRepeat
	case "clamp", "none":
		return scene.ClampToEdge
	}
	return scene.Repeat
}

// findConstituents returns the base materials of a <compositematerials> tag, or nil if a reference is invalid or the
// material count exceeds maxConstituentCount.
func (p *partReader) findConstituents(t *tag) (constituents []baseMaterial) {
	const maxConstituentCount = 256
	base := p.groups[t.parseOptionalIndex("matid", scene.None)]
	for i, index := range t.appendIndices(nil, "matindices") {
		if base == nil || index >= len(base.materials) || i == maxConstituentCount {
			return nil
		}
		constituents = append(constituents, base.materials[index])
	}
	return constituents
}

// blendConstituents returns a material whose colour is the mean of constituents, weighted by the "values" attribute of
// t. If all weights are 0, it uses equal weights.
func blendConstituents(t *tag, constituents []baseMaterial) baseMaterial {
	var sum, unweightedSum mgl32.Vec4
	var weightSum float32
	tokens := bytes.Fields(t.getBytes("values"))
	for i, constituent := range constituents {
		color := decodeColor(toVector(constituent.color))
		if unweightedSum = unweightedSum.Add(color); i < len(tokens) {
			weight, err := text.ParseFloat(tokens[i])
			if err != nil {
				t.setError("values", "a list of numbers")
			}
			sum, weightSum = sum.Add(color.Mul(float32(builder.ClampUnit(weight)))), weightSum+float32(builder.ClampUnit(weight))
		}
	}
	if weightSum == 0 {
		sum, weightSum = unweightedSum, float32(len(constituents))
	}
	return baseMaterial{"composite", encodeColor(sum.Mul(1 / weightSum))}
}

// resolveProperties returns the properties of a <triangle>. A triangle without p1 uses the pid and pindex of its
// object.
func (p *partReader) resolveProperties(t *tag) (_ triangleProperties, err error) {
	groupID, index := p.currentMesh.defaultGroupID, p.currentMesh.defaultPropertyIndex
	properties := triangleProperties{material: scene.None, indices: [3]int{index, index, index}}
	if len(t.getBytes("p1")) > 0 {
		groupID, index = t.parseOptionalIndex("pid", groupID), t.parseIndex("p1")
		// Unless both p2 and p3 are present, p1 applies to the whole triangle (core specification, section 4.1.4.1).
		if properties.indices = [3]int{index, t.parseOptionalIndex("p2", scene.None), t.parseOptionalIndex("p3", scene.None)}; slices.Contains(properties.indices[:], scene.None) {
			properties.indices = [3]int{index, index, index}
		}
	}
	if groupID == scene.None {
		return properties, nil
	}
	switch g, maxIndex := p.groups[groupID], slices.Max(properties.indices[:]); {
	case g != nil && g.layers != nil && maxIndex < g.layers.getEntryCount():
		return p.resolveLayers(g.layers, properties.indices)
	case g != nil && maxIndex < len(g.materials):
		properties.material, err = p.resolveBaseMaterial(g.materials[index])
	case g != nil && maxIndex < g.getEntryCount():
		if g.material == scene.None {
			g.material, err = p.addSurfaceMaterial(g.texture.Texture, scene.Opaque)
		}
		properties.material, properties.attributes = g.material, &g.vertexAttributes
	default:
		p.Report.Add(scene.Violation, "", "triangles with missing or unsupported properties use the default colour")
	}
	return properties, err
}

func (r *reader) resolveBaseMaterial(key baseMaterial) (int, error) {
	if index, exists := r.baseMaterials[key]; exists {
		return index, nil
	}
	r.baseMaterials[key] = r.AddMaterial(builder.NewMatteMaterial(key.name, key.color))
	return r.baseMaterials[key], r.src.Reserve(builder.MaterialBytes, "materials")
}

// addSurfaceMaterial adds a white material, and returns its index. If colorMap has an image, it becomes the base colour
// texture. Otherwise the material is intended for geometry with vertex colours.
func (r *reader) addSurfaceMaterial(colorMap scene.Texture, alphaMode scene.AlphaMode) (int, error) {
	m := builder.NewMatteMaterial("colours", builder.GetWhite())
	if m.AlphaMode = alphaMode; colorMap.Image != scene.None {
		m.Name, m.Textures[scene.BaseColorMap] = r.Images[colorMap.Image].Name, colorMap
	}
	return r.AddMaterial(m), r.src.Reserve(builder.MaterialBytes, "materials")
}
