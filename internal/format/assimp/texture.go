package assimp

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// textureConverter resolves and composes the textures of materials.
type textureConverter struct {
	*converter
	composer    *builder.TextureComposer
	files       map[string]openedImage // keyed by the path that the model file specifies
	opacityMaps map[*materialProperties]*builder.OpacityMap
}

type openedImage struct {
	file source.File
	err  error
}

// newTextureConverter returns a converter for the textures of materials. It opens every image, including images that no
// texture slot uses. The viewer watches each opened file for changes, and protects it from being overwritten by an
// export.
func (c *converter) newTextureConverter(materials []*materialProperties) (*textureConverter, error) {
	t := &textureConverter{c, c.NewTextureComposer(), map[string]openedImage{}, map[*materialProperties]*builder.OpacityMap{}}
	embedded := c.listEmbeddedImages()
	var opacityMaps []*builder.OpacityMap
	for _, p := range materials {
		for _, texture := range p.textures {
			texture.UVSet -= c.document.FirstUVSet
			texture.hasInexactRotation = !texture.transform.applyToTexture(&texture.Texture, c.format)
			if _, exists := t.files[texture.path]; !exists {
				image := openedImage{file: cmp.Or(embedded[texture.path], embedded[getBaseName(texture.path)])}
				if image.file == nil {
					image.file, image.err = c.request.OpenImage(toSlashPath(texture.path))
				}
				t.files[texture.path] = image
			}
		}
		opacity := builder.ChannelMap{ImageMap: t.openOpacityMap(p, 1), Constant: 255}
		if opacity.File == nil {
			continue
		}
		if opacity.File == t.openColorMap(p, 1).File { // in a colour map, opacity is the alpha channel, not the brightness
			opacity.Component = derived.Alpha
		}
		t.opacityMaps[p] = &builder.OpacityMap{ChannelMap: opacity}
		opacityMaps = append(opacityMaps, t.opacityMaps[p])
	}
	return t, c.ClassifyOpacityMaps(opacityMaps)
}

// toSlashPath replaces backslashes with slashes. Backslashes are valid in these formats, but package source would
// report a repaired path for them.
func toSlashPath(imagePath string) string { return strings.ReplaceAll(imagePath, `\`, "/") }

func getBaseName(imagePath string) string { return path.Base(toSlashPath(imagePath)) }

// listEmbeddedImages returns the embedded images, keyed both by Assimp's "*<index>" reference and by base name. If
// several FBX textures use the same file, only one of them embeds the data; the others find it by base name.
func (c *converter) listEmbeddedImages() map[string]source.File {
	images := map[string]source.File{}
	for name, data := range c.document.Images {
		images[name] = source.NewMemoryFile(name, data)
	}
	for i, texture := range toSlice(c.imported.mTextures, c.imported.mNumTextures) {
		if texture.mHeight == 0 { // pcData is an encoded image file, and mWidth is its size in bytes
			name := getBaseName(toRawString(&texture.mFilename))
			images[name] = source.NewMemoryFile(name, toSlice((*byte)(unsafe.Pointer(texture.pcData)), texture.mWidth))
			images["*"+strconv.Itoa(i)] = images[name]
			c.ByteCounts.Geometry = max(0, c.ByteCounts.Geometry-int64(texture.mWidth))
		}
	}
	return images
}

// countUVSets returns the number of UV sets that the textures need.
func (p *materialProperties) countUVSets() (count int) {
	for _, texture := range p.textures {
		count = max(count, texture.UVSet+1, 1)
	}
	return count
}

// openMap returns the image map for the first element of names that is in p.textures. The map's File is nil if there is
// no such texture. If the image cannot be opened, File is nil and openMap adds a diagnostic.
func (t *textureConverter) openMap(p *materialProperties, uvSetCount int, names ...string) builder.ImageMap {
	texture := p.findTexture(names...)
	if texture == nil {
		return builder.ImageMap{}
	}
	image := t.files[texture.path]
	if image.err != nil {
		t.ReportMissingFile("texture", image.err)
		return builder.ImageMap{}
	}
	if texture.hasInexactRotation {
		feature := "texture rotation"
		if t.format == ThreeDS {
			feature = "the shear of a rotated texture with unequal U and V scales"
		}
		t.reportIgnored(p, feature)
	}
	imageMap := builder.ImageMap{File: image.file, Texture: texture.Texture}
	if uint(texture.UVSet) >= uint(uvSetCount) {
		imageMap.Texture.UVSet = 0
	}
	return imageMap
}

func (t *textureConverter) openColorMap(p *materialProperties, uvSetCount int) builder.ImageMap {
	if p.isUnlit() {
		return t.openMap(p, uvSetCount, emissiveMap, diffuseMap)
	}
	return t.openMap(p, uvSetCount, baseColorMap, diffuseMap)
}

func (t *textureConverter) reportIgnored(p *materialProperties, feature string) {
	t.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf("material %.80q: %s is not supported", source.DecodeName(p.name), feature))
}

// convertTextures sets the textures of m, and resets the material factors that those textures replace.
func (t *textureConverter) convertTextures(p *materialProperties, m *scene.Material, uvSetCount int) (err error) {
	if uvSetCount == 0 {
		if len(p.textures) > 0 {
			t.Report.Add(scene.Repair, "", fmt.Sprintf("material %.80q: the textures are not applied to a mesh without UVs", m.Name))
		}
		return nil
	}
	attachTexture := func(slot scene.Slot, channels [4]builder.ChannelMap) bool {
		if err == nil {
			m.Textures[slot], err = t.composer.AddTexture(slot, channels)
		}
		return m.Textures[slot].Image != scene.None
	}
	baseColor := t.openColorMap(p, uvSetCount).ListChannels()
	if baseColor[0].File != nil {
		copy(m.BaseColor[:], []float32{1, 1, 1})
	}
	if opacity := t.opacityMaps[p]; opacity != nil {
		m.BaseColor[3], m.AlphaMode = 1, opacity.AlphaMode
		if opacity.AlphaMode != scene.Opaque {
			baseColor[3] = opacity.ChannelMap
			baseColor[3].ImageMap = t.openOpacityMap(p, uvSetCount)
		}
	}
	attachTexture(scene.BaseColorMap, baseColor)
	attachTexture(scene.MetallicRoughnessMap, t.convertMetallicRoughness(p, m, uvSetCount))
	attachTexture(scene.OcclusionMap, t.openMap(p, uvSetCount, occlusionMap).ListChannels())
	if attachTexture(scene.EmissiveMap, t.openMap(p, uvSetCount, emissionMap, emissiveMap, "3dsMax|Parameters|emit_color_map").ListChannels()) {
		m.Emissive = [3]float32{1, 1, 1}
	}
	// SpecularColor is 2 so that a white texel gives a reflectance of 8%, twice the default, as in Blender.
	if attachTexture(scene.SpecularColorMap, t.openMap(p, uvSetCount, specularMap).ListChannels()) {
		m.Features, m.SpecularColor = m.Features|scene.Specular, [3]float32{2, 2, 2}
	}
	if p.hasLayeredTexture {
		t.reportIgnored(p, "more than one layer of a texture")
	}
	if p.findTexture(displacementMap) != nil {
		t.reportIgnored(p, "displacement")
	}
	return cmp.Or(err, t.convertNormalMap(p, m, uvSetCount))
}

func (t *textureConverter) openOpacityMap(p *materialProperties, uvSetCount int) builder.ImageMap {
	return t.openMap(p, uvSetCount, opacityMap, "Maya|opacity", "3dsMax|Parameters|cutout_map")
}

// convertMetallicRoughness returns the channel maps of the metallic-roughness texture. It reads roughness from green
// and metalness from blue, as in glTF. This is also correct for a greyscale image, whose channels are equal.
func (t *textureConverter) convertMetallicRoughness(p *materialProperties, m *scene.Material, uvSetCount int) [4]builder.ChannelMap {
	roughness := t.openMap(p, uvSetCount, "Maya|specularRoughness", roughnessMap).ListChannels()[1]
	isGlossiness := p.getNumber("3dsMax|Parameters|roughness_inv", 0) == 1
	if roughness.File == nil {
		roughness, isGlossiness = t.openMap(p, uvSetCount, shininessMap).ListChannels()[1], !t.isBlender
	}
	if roughness.File != nil {
		if m.Roughness = 1; isGlossiness {
			roughness.Curve = derived.NewCurve(func(glossiness float64) float64 { return 1 - glossiness })
		}
	}
	metallic := t.openMap(p, uvSetCount, metalnessMap).ListChannels()[2]
	if metallic.File != nil {
		m.Metallic, metallic.Constant = 1, 0
	} else if m.Metallic == 0 {
		metallic = roughness.ListChannels()[2] // m.Metallic = 0 multiplies this channel, so reusing the roughness image avoids repacking
	}
	return [4]builder.ChannelMap{1: roughness, 2: metallic}
}

// convertNormalMap sets the normal map of m. If the source texture type can contain either normals or heights, the
// image is classified by its pixel values.
func (t *textureConverter) convertNormalMap(p *materialProperties, m *scene.Material, uvSetCount int) (err error) {
	texture, imageMap := &m.Textures[scene.NormalMap], t.openMap(p, uvSetCount, cameraNormalMap, normalMap, heightMap)
	if t.format == FBX && p.findTexture(normalMap, "Maya|TEX_normal_map", "3dsMax|main|norm_map") != nil {
		if *texture, err = t.composer.AddTexture(scene.NormalMap, imageMap.ListChannels()); t.isBlender {
			m.NormalScale = float32(p.getNumber("$mat.bumpscaling", 1))
		}
		return err
	}
	*texture, m.NormalScale, err = t.composer.AddBumpTexture(builder.ChannelMap{ImageMap: imageMap, Component: derived.Luma}, 1)
	return err
}
