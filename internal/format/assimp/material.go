package assimp

import (
	"math"
	"slices"
	"strings"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// pbrShader names the FBX properties of an application's physically based material. An empty name means that the
// material has no such property.
type pbrShader struct {
	baseColor, baseWeight, metallic, roughness string
	emissionColor, emissionWeight              string
	transmission, ior                          string
	clearcoat, clearcoatRoughness              string
	// If the property named by usesGlossiness is 1, the roughness property contains 1 - roughness.
	usesGlossiness string
}

var pbrShaders = [...]pbrShader{
	{ // Maya's and Arnold's Standard Surface
		baseColor: "Maya|baseColor", baseWeight: "Maya|base", metallic: "Maya|metalness", roughness: "Maya|specularRoughness",
		emissionColor: "Maya|emissionColor", emissionWeight: "Maya|emission", transmission: "Maya|transmission", ior: "Maya|specularIOR",
		clearcoat: "Maya|coat", clearcoatRoughness: "Maya|coatRoughness",
	},
	{ // Maya's Stingray PBS, whose properties Assimp converts to its own keys
		baseColor: "$clr.base", metallic: "$mat.metallicFactor", roughness: "$mat.roughnessFactor",
		emissionColor: "$clr.emissive", emissionWeight: "$mat.emissiveIntensity",
	},
	{ // 3ds Max's Physical Material
		baseColor: "3dsMax|Parameters|base_color", baseWeight: "3dsMax|Parameters|base_weight", metallic: "3dsMax|Parameters|metalness",
		roughness: "3dsMax|Parameters|roughness", usesGlossiness: "3dsMax|Parameters|roughness_inv",
		emissionColor: "3dsMax|Parameters|emit_color", emissionWeight: "3dsMax|Parameters|emission",
		transmission: "3dsMax|Parameters|transparency", ior: "3dsMax|Parameters|trans_ior",
		clearcoat: "3dsMax|Parameters|coating", clearcoatRoughness: "3dsMax|Parameters|coat_roughness",
	},
	{ // 3ds Max's PBR Material (Metal/Rough)
		baseColor: "3dsMax|main|basecolor", metallic: "3dsMax|main|metalness", roughness: "3dsMax|main|roughness",
		usesGlossiness: "3dsMax|main|useGlossiness", emissionColor: "3dsMax|main|emit_color",
	},
}

// findShader returns the pbrShader that matches the material, or nil for a Phong or Lambert material.
func (p *materialProperties) findShader() *pbrShader {
	for i := range pbrShaders {
		if p.numbers[pbrShaders[i].baseColor] != nil && p.numbers[pbrShaders[i].metallic] != nil {
			return &pbrShaders[i]
		}
	}
	return nil
}

// isDefault reports whether p is the default material that Assimp creates for faces without a material.
func (p *materialProperties) isDefault() bool {
	return p.name == "DefaultMaterial" || p.name == "%%%DEFAULT"
}

// materialKey identifies a converted material. One Assimp material is converted several times if its primitives have
// different vertex attributes.
type materialKey struct {
	index           int // the index in aiScene.mMaterials
	hasVertexColors bool
	uvSetCount      int
	features        scene.MaterialFeatures // the features of the primitive's default material
}

// convertMaterials converts the materials that the primitives use.
func (c *converter) convertMaterials() error {
	var properties []*materialProperties
	for _, material := range toSlice(c.imported.mMaterials, c.imported.mNumMaterials) {
		properties = append(properties, readMaterialProperties(material))
	}
	textures, err := c.newTextureConverter(properties)
	if err != nil {
		return err
	}
	// Some exporters invert the opacity, and write 0 for every opaque material. An opacity of 0 is therefore applied
	// only if some material in the file has an opacity of 1.
	hasOpaqueMaterial := slices.ContainsFunc(properties, func(p *materialProperties) bool { return p.getClampedFactor("$mat.opacity", 1) == 1 })
	indices := map[materialKey]int{}
	for _, mesh := range c.Meshes {
		for _, primitive := range mesh.Primitives {
			g, _ := primitive.Decode() // cannot fail: package builder stores decoded geometry
			p, m := properties[primitive.Material], builder.NewDefaultMaterial(builder.Primitive{Geometry: g, Topology: primitive.Topology})
			key := materialKey{primitive.Material, g.ByteColors != nil, min(len(g.UVs), p.countUVSets()), m.Features}
			if _, exists := indices[key]; !exists {
				if !p.isDefault() {
					c.convertFactors(p, &m, key.hasVertexColors, hasOpaqueMaterial)
				}
				if err := textures.convertTextures(p, &m, key.uvSetCount); err != nil {
					return err
				}
				indices[key] = c.AddMaterial(m)
			}
			primitive.Material = indices[key]
		}
	}
	c.request.ImageFiles = textures.composer.ListUnmodifiedFiles()
	return c.request.Reserve(int64(len(c.Materials))*builder.MaterialBytes, "materials")
}

// hasLinearColors reports whether a material's colours are linear. The formats do not specify the colour space, and
// older applications use sRGB.
func (c *converter) hasLinearColors(p *materialProperties) bool {
	return c.isBlender || p.findShader() != nil || c.format == FBX && strings.HasPrefix(c.fbxFile.Application, "Maya")
}

func (c *converter) toLinearColor(p *materialProperties, color [3]float64, factor float64) (linear [3]float32) {
	for i, value := range color {
		if linear[i] = builder.ToLinear(value * factor); c.hasLinearColors(p) {
			linear[i] = toFinite(max(value*factor, 0))
		}
	}
	return linear
}

// convertFactors copies the name and the colour and scalar factors of p to m. On entry, m must be the primitive's
// default material.
func (c *converter) convertFactors(p *materialProperties, m *scene.Material, hasVertexColors, hasOpaqueMaterial bool) {
	shader := p.findShader()
	if m.Name = source.DecodeName(p.name); shader != nil {
		convertPBRFactors(p, shader, m)
	} else {
		shader = &pbrShader{baseColor: "$clr.diffuse", emissionColor: "$clr.emissive"}
		c.convertPhongFactors(p, m)
	}
	emission, _ := p.findColor(shader.emissionColor)
	m.Emissive = c.toLinearColor(p, emission, p.getNumber(shader.emissionWeight, 1))
	color, hasColor := p.findColor(shader.baseColor)
	if p.isUnlit() {
		m.Features, color, m.Emissive = scene.Unlit, emission, [3]float32{}
	}
	// A grey base colour is ignored if there are vertex colours, because exporters write grey as the default.
	if hasColor && !(hasVertexColors && color[0] == color[1] && color[1] == color[2]) {
		for i, value := range c.toLinearColor(p, color, p.getNumber(shader.baseWeight, 1)) {
			m.BaseColor[i] = min(value, 1)
		}
	}
	if peak := slices.Max(m.Emissive[:]); peak > 1 {
		m.Emissive, m.EmissiveStrength = [3]float32{m.Emissive[0] / peak, m.Emissive[1] / peak, m.Emissive[2] / peak}, peak
	}
	if opacity := p.getClampedFactor("$mat.opacity", 1); m.Transmission == 0 && opacity < 1 && (opacity > 0 || hasOpaqueMaterial) {
		m.BaseColor[3], m.AlphaMode = opacity, scene.Blend
	}
}

// isUnlit reports whether the material is a COLLADA <constant> shader. That shader stores its colour as emission.
func (p *materialProperties) isUnlit() bool {
	return p.getNumber("$mat.shadingm", -1) == constantShading
}

func convertPBRFactors(p *materialProperties, shader *pbrShader, m *scene.Material) {
	m.Metallic, m.Roughness = p.getClampedFactor(shader.metallic, 0), p.getClampedFactor(shader.roughness, m.Roughness)
	if p.getNumber(shader.usesGlossiness, 0) == 1 {
		m.Roughness = 1 - m.Roughness
	}
	m.IOR = float32(max(p.getNumber(shader.ior, scene.DefaultIOR), 1))
	if m.Transmission = p.getClampedFactor(shader.transmission, 0); m.Transmission > 0 {
		m.Features |= scene.Transmission
	}
	if m.Clearcoat, m.ClearcoatRoughness = p.getClampedFactor(shader.clearcoat, 0), p.getClampedFactor(shader.clearcoatRoughness, 0); m.Clearcoat > 0 {
		m.Features |= scene.Clearcoat
	}
}

func (c *converter) convertPhongFactors(p *materialProperties, m *scene.Material) {
	exponent := max(p.getNumber("$mat.shininess", 0), 0)
	specular, _ := p.findColor("$clr.specular")
	switch {
	case c.isBlender && c.format == FBX: // Blender writes shininess = 100 × (1 − roughness)² and reflectivity = metallic
		m.Roughness, m.Metallic = float32(1-math.Sqrt(min(exponent/100, 1))), p.getClampedFactor("$mat.reflectivity", 0)
	case p.getNumber("$mat.shadingm", -1) == lambertShading,
		(specular == [3]float64{} || p.getNumber("$mat.shinpercent", 1) == 0) && p.findTexture(specularMap) == nil:
		m.Roughness = 1
	default:
		m.Roughness = float32(builder.ToRoughness(exponent))
	}
}
