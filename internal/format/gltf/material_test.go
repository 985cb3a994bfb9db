package gltf

import (
	"fmt"
	"image/color"
	"runtime"
	"strings"
	"testing"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func TestMaterials(t *testing.T) {
	type material = scene.Material
	const transmissionJSON = `"KHR_materials_transmission": {"transmissionFactor": 1}, `
	// T is a placeholder for a textureInfo that references texture 0.
	for name, c := range map[string]struct {
		text        string
		slots       []scene.Slot
		setExpected func(*material)
	}{
		"core": {`"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0, 1], "emissiveTexture": T,
			"normalTexture": {"index": 0, "scale": -2}, "occlusionTexture": {"index": 0, "strength": 0.5}, "pbrMetallicRoughness":
			{"baseColorFactor": [0, 1, 0, 0.5], "metallicFactor": 0, "roughnessFactor": 0.75, "baseColorTexture": T, "metallicRoughnessTexture": T}`,
			[]scene.Slot{scene.BaseColorMap, scene.MetallicRoughnessMap, scene.NormalMap, scene.OcclusionMap, scene.EmissiveMap}, func(m *material) {
				m.AlphaMode, m.AlphaCutoff, m.DoubleSided, m.Emissive = scene.Mask, 0.25, true, [3]float32{1, 0, 1}
				m.NormalScale, m.OcclusionStrength, m.BaseColor, m.Metallic, m.Roughness = -2, 0.5, [4]float32{0, 1, 0, 0.5}, 0, 0.75
			}},
		"unlit": {`"emissiveTexture": T, "pbrMetallicRoughness": {"baseColorTexture": T}, "extensions": {"KHR_materials_unlit": {}}`,
			[]scene.Slot{scene.BaseColorMap}, func(m *material) { m.Features = scene.Unlit }},
		"pbrSpecularGlossiness": {`"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0], "metallicRoughnessTexture": T}, "extensions":
			{"KHR_materials_pbrSpecularGlossiness": {"specularFactor": [0, 1, 0], "glossinessFactor": 0.5, "diffuseTexture": T, "specularGlossinessTexture": T}}`,
			[]scene.Slot{scene.BaseColorMap, scene.SpecularGlossinessMap}, func(m *material) {
				m.Features, m.SpecularColor, m.Glossiness = scene.SpecularGlossiness, [3]float32{0, 1, 0}, 0.5
			}},
		"emissive_strength": {`"KHR_materials_emissive_strength": {"emissiveStrength": 8}`, nil, func(m *material) { m.EmissiveStrength = 8 }},
		"ior":               {`"KHR_materials_ior": {"ior": 2}`, nil, func(m *material) { m.IOR = 2 }},
		"specular": {`"KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0], "specularTexture": T, "specularColorTexture": T}`,
			[]scene.Slot{scene.SpecularMap, scene.SpecularColorMap}, func(m *material) {
				m.Features, m.Specular, m.SpecularColor = scene.Specular, 0.5, [3]float32{2, 1, 0}
			}},
		"clearcoat": {`"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.5, "clearcoatTexture": T,
			"clearcoatRoughnessTexture": T, "clearcoatNormalTexture": {"index": 0, "scale": 3}}`,
			[]scene.Slot{scene.ClearcoatMap, scene.ClearcoatRoughnessMap, scene.ClearcoatNormalMap}, func(m *material) {
				m.Features, m.Clearcoat, m.ClearcoatRoughness, m.ClearcoatNormalScale = scene.Clearcoat, 1, 0.5, 3
			}},
		"sheen": {`"KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.5, "sheenColorTexture": T, "sheenRoughnessTexture": T}`,
			[]scene.Slot{scene.SheenColorMap, scene.SheenRoughnessMap}, func(m *material) {
				m.Features, m.SheenColor, m.SheenRoughness = scene.Sheen, [3]float32{0, 0, 1}, 0.5
			}},
		"transmission": {`"KHR_materials_transmission": {"transmissionFactor": 0.5, "transmissionTexture": T}`,
			[]scene.Slot{scene.TransmissionMap}, func(m *material) { m.Features, m.Transmission = scene.Transmission, 0.5 }},
		"volume": {transmissionJSON + `"KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [1, 0, 0], "thicknessTexture": T}`,
			[]scene.Slot{scene.ThicknessMap}, func(m *material) {
				m.Features, m.Transmission, m.Thickness = scene.Transmission|scene.Volume, 1, 2
				m.AttenuationDistance, m.AttenuationColor = 3, [3]float32{1, 0, 0}
			}},
		"dispersion": {transmissionJSON + `"KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 1e300}, "KHR_materials_dispersion": {"dispersion": 4}`,
			nil, func(m *material) {
				m.Features, m.Transmission, m.Thickness, m.Dispersion = scene.Transmission|scene.Volume|scene.Dispersion, 1, 2, 4
			}},
		"diffuse_transmission": {`"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.5, "diffuseTransmissionColorFactor": [0, 1, 1],
			"diffuseTransmissionTexture": T, "diffuseTransmissionColorTexture": T}`,
			[]scene.Slot{scene.DiffuseTransmissionMap, scene.DiffuseTransmissionColorMap}, func(m *material) {
				m.Features, m.DiffuseTransmission, m.DiffuseTransmissionColor = scene.DiffuseTransmission, 0.5, [3]float32{0, 1, 1}
			}},
		"iridescence": {`"KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMinimum": 3,
			"iridescenceThicknessMaximum": 4, "iridescenceTexture": T, "iridescenceThicknessTexture": T}`,
			[]scene.Slot{scene.IridescenceMap, scene.IridescenceThicknessMap}, func(m *material) {
				m.Features, m.Iridescence, m.IridescenceIOR, m.IridescenceThicknessMin, m.IridescenceThicknessMax = scene.Iridescence, 1, 2, 3, 4
			}},
		"anisotropy": {`"KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": -1, "anisotropyTexture": T}`,
			[]scene.Slot{scene.AnisotropyMap}, func(m *material) { m.Features, m.Anisotropy, m.AnisotropyRotation = scene.Anisotropy, 0.5, -1 }},
		"features with no effect": {`"KHR_materials_clearcoat": {"clearcoatTexture": T}, "KHR_materials_specular": {}, "KHR_materials_volume": {"thicknessFactor": 1}`,
			nil, func(m *material) { m.Thickness = 1 }},
		"texture_transform": {`"normalTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
			{"offset": [1, 2], "scale": [3, 4], "rotation": 5, "texCoord": 2}}}`, nil, func(m *material) {
			m.Textures[scene.NormalMap] = scene.Texture{UVSet: 2, Offset: [2]float32{1, 2}, Scale: [2]float32{3, 4}, Rotation: 5}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := gltftest.New()
			text := strings.ReplaceAll(c.text, ": T", fmt.Sprintf(`: {"index": %d}`, b.AddTexture(1, color.NRGBA{})))
			if strings.HasPrefix(text, `"KHR`) {
				text = `"extensions": {` + text + "}"
			}
			b.AddMaterial(`{"name": %q, %s}`, name, text)
			expected := scene.NewMaterial(name)
			for _, slot := range c.slots {
				expected.Textures[slot] = scene.NewTexture(0)
			}
			c.setExpected(&expected)
			assertEqual(t, "material", loadModel(t, b).Materials[0], expected)
		})
	}
}

func TestInvalidMaterialIsRepaired(t *testing.T) {
	b := gltftest.New()
	b.AddMaterial(`{"alphaMode": "CLEAR", "emissiveTexture": {"index": 4},
		"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0], "metallicFactor": "high", "roughnessFactor": -2}}`)
	expected := scene.NewMaterial("")
	expected.BaseColor, expected.Roughness = [4]float32{0, 1, 0, 1}, 0
	m := loadModel(t, b, "/materials/0/alphaMode", "texture index 4 is out of range", "3 components, expected 4", "metallicFactor", "-2 is out of range")
	assertEqual(t, "material", m.Materials[0], expected)
}

func TestTextureSourcesAndSamplers(t *testing.T) {
	for _, extension := range []string{"EXT_texture_webp", "KHR_texture_basisu"} {
		b := gltftest.New()
		b.AddMaterial(`{"emissiveTexture": {"index": %d}}`, b.Add("textures", `{"source": %d, "sampler": %d, "extensions": {%q: {"source": %d}}}`,
			b.AddImage("image/png", []byte("fallback")), b.Add("samplers", `{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}`),
			extension, b.Add("images", `{"uri": "data:;base64,bmV3"}`)))
		m := loadModel(t, b)
		texture := m.Materials[0].Textures[scene.EmissiveMap]
		data, err := m.Images[texture.Image].Read()
		assertEqual(t, extension, fmt.Sprint(string(data), err), "new<nil>")
		assertEqual(t, "sampler", texture.Sampler, scene.Sampler{MagFilter: scene.Nearest, MipmapFilter: scene.Nearest, WrapS: scene.ClampToEdge, WrapT: scene.MirroredRepeat})
	}
}

func TestVariants(t *testing.T) {
	b := gltftest.New()
	b.Set("extensions", `{"KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "night"}]}}`)
	b.AddMeshNode(b.NewTriangle().With("material", b.AddMaterial(`{}`)).
		With("extensions", fmt.Sprintf(`{"KHR_materials_variants": {"mappings": [{"material": %d, "variants": [1]}]}}`, b.AddMaterial(`{}`))))
	m := loadModel(t, b)
	assertEqual(t, "names", m.Variants, []string{"day", "night"})
	primitive := m.Meshes[0].Primitives[0]
	assertEqual(t, "materials", []int{primitive.GetMaterial(0), primitive.GetMaterial(1)}, []int{0, 1})
}

func TestVariantMemoryIsProportionalToMappingCount(t *testing.T) {
	const count = 10_000
	b := gltftest.New()
	b.Set("extensions", `{"KHR_materials_variants": {"variants": [%s{}]}}`, strings.Repeat("{},", count-1))
	triangle, material := b.NewTriangle(), b.AddMaterial(`{}`)
	primitives := make([]gltftest.Object, count)
	for i := range primitives {
		primitives[i] = triangle.With("extensions", fmt.Sprintf(`{"KHR_materials_variants": {"mappings": [{"material": %d, "variants": [%d]}]}}`, material, i))
	}
	b.AddMeshNode(primitives...)
	data := b.EncodeGLB()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	primitive := loadBytes(t, data).Meshes[0].Primitives[777]
	runtime.ReadMemStats(&after)
	if byteCount := after.TotalAlloc - before.TotalAlloc; byteCount > 64<<20 {
		t.Errorf("%d bytes were allocated, expected at most 64 MiB", byteCount)
	}
	assertEqual(t, "materials", []int{primitive.GetMaterial(776), primitive.GetMaterial(777)}, []int{primitive.Material, material})
}
