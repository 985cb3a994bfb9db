package gltf

import (
	"math"
	"slices"
	"strings"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// readProperty clamps the value at path to validRange and stores it in target. It does nothing if object has no such
// path.
func (r *reader) readProperty(object document.Properties, path string, validRange valueRange, target scene.Target, location jsonPath) {
	if !object.Has(path) {
		return
	}
	location = location.withProperty(path)
	numbers, dst := object.ParseNumbers(path), target.ResolveValues(r.model.Materials, r.model.Lights, r.model.Cameras)
	hasAlphaMismatch := len(dst) == 3 && len(numbers) == 4 || len(dst) == 4 && len(numbers) == 3
	if hasAlphaMismatch && numbers.IsFiniteVector(len(numbers)) {
		r.reportRepair(location, "colour has %d components, expected %d", len(numbers), len(dst))
		numbers, dst = numbers[:3], dst[:3]
	}
	if target.Field == scene.MaterialAttenuationDistance && len(numbers) == 1 && numbers[0] > math.MaxFloat32 {
		return // JSON has no infinity, so exporters write this default as a number above math.MaxFloat32
	}
	if !numbers.IsFiniteVector(len(dst)) {
		r.reportRepair(location, "expected %d finite numbers; the value is ignored", len(dst))
		return
	}
	for i, n := range numbers {
		dst[i] = max(validRange.minimum, min(float32(n), validRange.maximum))
		if math.Abs(float64(dst[i]-float32(n))) <= 1e-5 { // a rounding error causes no diagnostic
			continue
		}
		if target.Field == scene.MaterialEmissive && n > 0 {
			// Exporters that predate KHR_materials_emissive_strength write factors above 1.
			dst[i] = float32(n)
			r.reportViolation(location, "a component above 1 requires KHR_materials_emissive_strength")
		} else {
			r.reportRepair(location, "%g is out of range, and is clamped to %g", n, dst[i])
		}
	}
}

// isPropertyApplicable reports whether the property at path affects m. A specular-glossiness material ignores the
// metallic-roughness and KHR_materials_specular properties. Other materials ignore the specular-glossiness properties.
func isPropertyApplicable(m *scene.Material, path string) bool {
	if m.Features&scene.SpecularGlossiness == 0 {
		return !strings.HasPrefix(path, specularGlossinessPrefix)
	}
	return !strings.HasPrefix(path, metallicRoughnessPrefix) && !strings.HasPrefix(path, specularPrefix)
}

func (r *reader) convertMaterials() {
	r.model.Materials = make([]scene.Material, len(r.doc.Materials))
	for i, declared := range r.doc.Materials {
		m, location := &r.model.Materials[i], newElementPath("materials", i)
		r.recordNestedExtensionUses(declared, location)
		*m = scene.NewMaterial(r.resolveName(declared.ParseText("name"), location))
		m.Extras, m.DoubleSided = formatExtras(declared["extras"]), string(declared["doubleSided"]) == "true"
		if declared.Has("extensions/KHR_materials_unlit") {
			m.Features = scene.Unlit
		} else if declared.Has(strings.TrimSuffix(specularGlossinessPrefix, "/")) {
			m.Features = scene.SpecularGlossiness
		}
		switch mode := declared.ParseString("alphaMode"); mode {
		case "", "OPAQUE":
		case "MASK":
			m.AlphaMode = scene.Mask
		case "BLEND":
			m.AlphaMode = scene.Blend
		default:
			r.reportRepair(location.withProperty("alphaMode"), "invalid alphaMode %.20q; OPAQUE is used", mode)
		}
		for _, p := range materialProperties {
			if isPropertyApplicable(m, p.path) {
				r.readProperty(declared, p.path, p.validRange, scene.Target{Field: p.field, Index: i}, location)
			}
		}
		if 0 < m.IOR && m.IOR < 1 {
			r.reportRepair(location.withProperty(iorPath), "%g is out of range, and is clamped to 1", m.IOR)
			m.IOR = 1
		}
		for _, s := range textureSlots {
			if declared.Has(s.path) && isPropertyApplicable(m, s.path) {
				r.readTexture(i, s.path, s.slot)
			}
		}
	}
}

func (r *reader) readTexture(materialIndex int, path string, slot scene.Slot) {
	declared, location := r.doc.Materials[materialIndex], newElementPath("materials", materialIndex).withProperty(path)
	index := declared.ParseIndex(path + "/index")
	if !index.IsInRange(len(r.textures)) {
		r.reportRepair(location, "%s; the reference is ignored", describeInvalidIndex(index, len(r.textures), "texture"))
		return
	}
	texture := &r.model.Materials[materialIndex].Textures[slot]
	*texture = r.textures[index.Value]
	for _, path := range []string{path + "/texCoord", path + textureTransformPrefix + "texCoord"} {
		if uvSet := declared.ParseIndex(path); uvSet.IsInRange(maxAttributeSetCount) {
			texture.UVSet = int(uvSet.Value)
		} else if uvSet.IsSet {
			r.reportRepair(location.withProperty(path), "value is not a valid UV set index, and is ignored")
		}
	}
	for _, p := range textureProperties {
		r.readProperty(declared, path+p.path, p.validRange, scene.Target{Field: p.field, Index: materialIndex, Slot: slot}, location)
	}
}

// selectMaterialFeatures enables the features that can affect shading, and removes the textures of the other features.
func (r *reader) selectMaterialFeatures() {
	for i := range r.model.Materials {
		m := &r.model.Materials[i]
		if m.Features == 0 {
			m.Features = r.detectMaterialFeatures(i)
		}
		for _, s := range textureSlots {
			if s.slot != scene.BaseColorMap && (s.feature&^m.Features != 0 || m.Features == scene.Unlit) {
				m.Textures[s.slot] = scene.NewTexture(scene.None)
			}
		}
	}
}

func (r *reader) detectMaterialFeatures(materialIndex int) (features scene.MaterialFeatures) {
	m := &r.model.Materials[materialIndex]
	isActive := func(field scene.Field, neutralValue float32) bool {
		return r.isAnimated[scene.Target{Field: field, Index: materialIndex}] ||
			slices.ContainsFunc(m.GetFactor(field), func(n float32) bool { return n != neutralValue })
	}
	addFeature := func(feature scene.MaterialFeatures, isUsed bool) {
		if isUsed {
			features |= feature
		}
	}
	addFeature(scene.Specular, isActive(scene.MaterialSpecular, 1) || isActive(scene.MaterialSpecularColor, 1) ||
		m.Textures[scene.SpecularMap].Image != scene.None || m.Textures[scene.SpecularColorMap].Image != scene.None)
	addFeature(scene.Clearcoat, isActive(scene.MaterialClearcoat, 0))
	addFeature(scene.Sheen, isActive(scene.MaterialSheenColor, 0))
	addFeature(scene.Transmission, isActive(scene.MaterialTransmission, 0))
	addFeature(scene.DiffuseTransmission, isActive(scene.MaterialDiffuseTransmission, 0))
	addFeature(scene.Volume, features&(scene.Transmission|scene.DiffuseTransmission) != 0 && isActive(scene.MaterialThickness, 0))
	addFeature(scene.Dispersion, features&scene.Transmission != 0 && features&scene.Volume != 0 && isActive(scene.MaterialDispersion, 0))
	addFeature(scene.Iridescence, isActive(scene.MaterialIridescence, 0))
	addFeature(scene.Anisotropy, isActive(scene.MaterialAnisotropy, 0))
	return features
}
