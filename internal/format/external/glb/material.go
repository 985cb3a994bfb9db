package glb

import (
	"net/url"
	"strings"

	"orbitviewer/internal/scene"
)

const (
	textureTransformExtension = "KHR_texture_transform"
	unlitExtension            = "KHR_materials_unlit"
	emissiveStrengthExtension = "KHR_materials_emissive_strength"
	iorExtension              = "KHR_materials_ior"
	specularExtension         = "KHR_materials_specular"
	clearcoatExtension        = "KHR_materials_clearcoat"
	sheenExtension            = "KHR_materials_sheen"
	transmissionExtension     = "KHR_materials_transmission"
)

type textureKey struct {
	image        int
	wrapS, wrapT scene.Wrap
}

func (e *encoder) addImages(references map[int]string) error {
	for i, image := range e.model.Images {
		if reference, isExternal := references[i]; isExternal {
			e.Images = append(e.Images, object{"name": image.Name, "uri": escapeReference(reference)})
			continue
		}
		data, err := image.Read()
		if err != nil {
			return err
		}
		e.Images, e.result.EmbeddedImages = append(e.Images, object{"name": image.Name, "bufferView": e.addView(data)}), append(e.result.EmbeddedImages, i)
	}
	return nil
}

func (e *encoder) addMaterials() {
	for i := range e.model.Materials {
		m := &e.model.Materials[i]
		e.Materials = append(e.Materials, object{
			"name": m.Name, "doubleSided": m.DoubleSided, "alphaCutoff": m.AlphaCutoff,
			"alphaMode": [...]string{scene.Opaque: "OPAQUE", scene.Mask: "MASK", scene.Blend: "BLEND"}[m.AlphaMode],
			"pbrMetallicRoughness": object{
				"baseColorFactor": m.BaseColor, "baseColorTexture": e.addTexture(m, scene.BaseColorMap),
				"metallicFactor": m.Metallic, "roughnessFactor": m.Roughness, "metallicRoughnessTexture": e.addTexture(m, scene.MetallicRoughnessMap),
			},
			"normalTexture": e.addTexture(m, scene.NormalMap), "occlusionTexture": e.addTexture(m, scene.OcclusionMap),
			"emissiveFactor": m.Emissive, "emissiveTexture": e.addTexture(m, scene.EmissiveMap),
			"extensions": e.buildMaterialExtensions(m),
		})
	}
}

func (e *encoder) buildMaterialExtensions(m *scene.Material) object {
	extensions := object{emissiveStrengthExtension: object{"emissiveStrength": m.EmissiveStrength}, iorExtension: object{"ior": m.IOR}}
	if m.Features&scene.Unlit != 0 {
		extensions[unlitExtension] = object{}
	}
	if m.Features&scene.Specular != 0 {
		extensions[specularExtension] = object{
			"specularFactor": m.Specular, "specularColorFactor": m.SpecularColor, "specularColorTexture": e.addTexture(m, scene.SpecularColorMap),
		}
	}
	if m.Features&scene.Clearcoat != 0 {
		extensions[clearcoatExtension] = object{"clearcoatFactor": m.Clearcoat, "clearcoatRoughnessFactor": m.ClearcoatRoughness}
	}
	if m.Features&scene.Sheen != 0 {
		extensions[sheenExtension] = object{"sheenColorFactor": m.SheenColor, "sheenRoughnessFactor": m.SheenRoughness}
	}
	if m.Features&scene.Transmission != 0 {
		extensions[transmissionExtension] = object{"transmissionFactor": m.Transmission}
	}
	return extensions
}

// addTexture returns the glTF textureInfo for a slot of m. For an empty slot it returns nil, which is encoded as null;
// package gltf treats null as absent.
func (e *encoder) addTexture(m *scene.Material, slot scene.Slot) *object {
	texture := &m.Textures[slot]
	if texture.Image == scene.None {
		return nil
	}
	key := textureKey{texture.Image, texture.Sampler.WrapS, texture.Sampler.WrapT}
	if _, exists := e.textureIndices[key]; !exists {
		// glTF uses the OpenGL enum values GL_REPEAT, GL_CLAMP_TO_EDGE and GL_MIRRORED_REPEAT.
		wrapModes := [...]int{scene.Repeat: 10497, scene.ClampToEdge: 33071, scene.MirroredRepeat: 33648}
		e.textureIndices[key], e.Textures = len(e.Textures), append(e.Textures, object{"source": key.image, "sampler": len(e.Samplers)})
		e.Samplers = append(e.Samplers, object{"wrapS": wrapModes[key.wrapS], "wrapT": wrapModes[key.wrapT]})
	}
	info := object{"index": e.textureIndices[key], "texCoord": texture.UVSet}
	if texture.HasTransform() {
		info["extensions"] = object{textureTransformExtension: object{"offset": texture.Offset, "scale": texture.Scale, "rotation": texture.Rotation}}
	}
	switch slot {
	case scene.NormalMap:
		info["scale"] = m.NormalScale
	case scene.OcclusionMap:
		info["strength"] = m.OcclusionStrength
	}
	return &info
}

// escapeReference returns reference as an escaped URI. It also escapes colons, so that no reference is parsed as a data
// URI.
func escapeReference(reference string) string {
	return strings.ReplaceAll(url.PathEscape(reference), ":", "%3A")
}
