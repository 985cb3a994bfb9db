package program

import (
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// Variant identifies one specialisation of the surface shaders.
type Variant struct {
	Style
	DrawFeatures
	Material MaterialFeatures
	Mesh     MeshFeatures
}

// defineWriter accumulates the #define lines of a shader.
type defineWriter struct{ strings.Builder }

func (w *defineWriter) defineFlag(name string, isEnabled bool) {
	if isEnabled {
		w.WriteString("#define " + name + "\n")
	}
}

func (w *defineWriter) defineInteger(name string, value int) {
	fmt.Fprintf(w, "#define %s %d\n", name, value)
}

var macroReplacer = strings.NewReplacer(" ", "_", "-", "_")

func toMacroName(name string) string { return strings.ToUpper(macroReplacer.Replace(name)) }

// materialFeatureMacros is in the bit order of scene.MaterialFeatures.
var materialFeatureMacros = [...]string{
	"UNLIT", "SPECULAR_GLOSSINESS", "SPECULAR", "CLEARCOAT", "SHEEN", "TRANSMISSION", "VOLUME", "DISPERSION",
	"DIFFUSE_TRANSMISSION", "IRIDESCENCE", "ANISOTROPY",
}

func (w *defineWriter) defineConstants() {
	w.defineInteger("SPECULAR_MAP_LEVEL_COUNT", ibl.LevelCount)
	w.defineInteger("SPECULAR_MAP_SIZE", ibl.MapSize)
	w.defineInteger("SPECULAR_MAP_MIN_SIZE", ibl.MinMapSize)
	w.defineInteger("LUT_SIZE", ibl.LUTSize)
	w.defineInteger("SLOT_COUNT", int(scene.SlotCount))
	w.defineInteger("CORE_SLOT_COUNT", int(scene.CoreSlotCount))
	w.defineInteger("WRAP_REPEAT", int(scene.Repeat))
	w.defineInteger("WRAP_MIRRORED_REPEAT", int(scene.MirroredRepeat))
	w.defineInteger("WRAP_CLAMP_TO_BORDER", int(scene.ClampToBorder))
	w.defineInteger("UNIT_COUNT", texture.UnitCount)
	w.defineInteger("MATERIAL_TEXEL_COUNT", MaterialTexelCount)
	w.defineInteger("DIRECTION_BATCH_SIZE", DirectionBatchSize)
}

// usesMaterialTable reports whether the variant reads its material from the buffer texture materialTable instead of a
// uniform block. v.Material must be a result of reduceForStyle.
func (v *Variant) usesMaterialTable() bool {
	return v.HasMixedMaterials && (v.Mode == ModeShaded && v.View != settings.Clay || v.Material.AlphaMode != scene.Opaque)
}

// buildDefines returns the variant's #define lines. It omits the macros that the variant does not use, so that
// equivalent variants have identical source.
func (v *Variant) buildDefines() string {
	w, material, mesh := &defineWriter{}, &v.Material, &v.Mesh
	isShaded, isTriangles := v.Mode == ModeShaded, mesh.Topology == scene.Triangles
	isLit := isShaded && v.View.IsLit() && material.Flags&scene.Unlit == 0 && (mesh.HasNormals || isTriangles)
	isDebugView := isShaded && !v.View.IsLit()
	needsNormal := isLit || v.Mode == ModeGBuffer || v.Mode == ModeXRay || isDebugView && (mesh.HasNormals || isTriangles)
	w.defineConstants()
	w.defineFlag(modeMacros[v.Mode], true)
	w.defineFlag("TONE_"+toMacroName(string(v.ToneMapping)), isShaded)
	w.defineFlag("RADIANCE_OUTPUT", v.WritesRadiance && v.Mode <= ModeFlat)
	w.defineFlag("LIT", isLit)
	w.defineFlag("DEBUG_VIEW", isDebugView)
	w.defineFlag("VIEW_"+toMacroName(string(v.View)), isDebugView)
	if isDebugView {
		v.defineViewMacros(w)
	}
	w.defineFlag("LIGHTS", isLit && v.HasLights)
	w.defineFlag("SHADOWS", isLit && v.HasShadows)
	w.defineFlag("OCCLUSION", isLit && v.HasOcclusion)
	w.defineFlag("OCCLUSION_SEARCH", isLit && v.HasOcclusion && v.SearchesOcclusion)
	w.defineFlag("BLOOM", isLit && v.HasBloom)
	w.defineFlag("TRANSPARENT_BACKGROUND", isLit && v.IsTransparentOutput && material.Flags&scene.Transmission != 0)
	w.defineFlag("PEEL", v.IsPeeled)
	w.defineFlag("PEEL_MULTISAMPLE", v.IsPeeled && v.IsMultisampled)
	w.defineFlag("SECTION", v.HasSection)
	w.defineFlag("SECTION_CAP", v.HasSection && isShaded && isTriangles && material.AlphaMode == scene.Opaque && material.Flags&scene.Transmission == 0)
	w.defineFlag("INSTANCED", v.IsInstanced)
	w.defineFlag("PARTS", v.HasPartOffsets || v.usesMaterialTable())
	w.defineFlag("MATERIAL_TABLE", v.usesMaterialTable())
	w.defineFlag("TWO_SIDED", needsNormal && isTriangles && v.IsTwoSided)
	w.defineFlag("TRIANGLES", isTriangles)
	w.defineFlag("POINTS", mesh.Topology == scene.Points)
	w.defineFlag("POSITION", needsNormal || v.HasSection)
	w.defineFlag("NORMALS", needsNormal && mesh.HasNormals)
	w.defineFlag("COLORS", mesh.HasColors && (isShaded && v.View != settings.Clay || material.AlphaMode != scene.Opaque))
	w.defineFlag("SRGB_COLORS", mesh.HasSRGBColors)
	w.defineFlag("MASK", material.AlphaMode == scene.Mask)
	w.defineFlag("BLEND", material.AlphaMode == scene.Blend)
	w.defineFlag("METAL", material.IsMetal)
	w.defineFlag("DIELECTRIC", material.IsDielectric)
	w.defineFlag("ROUGH_TRANSMISSION", material.HasRoughTransmission)
	for bit, name := range materialFeatureMacros {
		w.defineFlag(name, material.Flags&(1<<bit) != 0)
	}
	needsTangents := material.Textures[scene.NormalMap].IsUsed || material.Textures[scene.ClearcoatNormalMap].IsUsed ||
		material.Flags&scene.Anisotropy != 0 || isDebugView && v.View == settings.Tangents
	w.defineFlag("TANGENTS", needsNormal && mesh.HasTangents && needsTangents)
	if v.defineTextureMacros(w) || needsTangents || isDebugView && v.View == settings.UVChecker {
		w.defineInteger("UV_SET_COUNT", int(mesh.UVSetCount))
	} else {
		w.defineInteger("UV_SET_COUNT", 0)
	}
	v.defineVertexInputs(w)
	return w.String()
}

// defineTextureMacros defines each texture lookup as a macro, and reports whether it defined any.
func (v *Variant) defineTextureMacros(w *defineWriter) bool {
	tangentUV, declaredUnits, isGeneric := "vec2(0.0)", 0, v.Material.GenericUnitCount > 0
	if v.Mesh.UVSetCount > 0 {
		tangentUV = "vUV[0]"
	}
	for slot := scene.SlotCount - 1; slot < scene.SlotCount; slot-- { // ends when the unsigned slot wraps around
		features := v.Material.Textures[slot]
		uvSet := slices.Index(v.Mesh.UVSets[:v.Mesh.UVSetCount], features.UVSet)
		if !features.IsUsed || uvSet < 0 {
			continue
		}
		name, uv := toMacroName(slot.String()), fmt.Sprintf("vUV[%d]", uvSet)
		if features.HasTransform {
			uv = fmt.Sprintf("transformUV(%d, %s)", slot, uv)
		}
		declaration, lookup := formatLookup(slot, &features, uv)
		if isGeneric {
			declaration, lookup = formatGenericDeclaration(int(v.Material.GenericUnitCount)), fmt.Sprintf("getSlotTexel(%d)", slot)
		}
		if declaredUnits&(1<<features.Unit) == 0 {
			w.WriteString(declaration)
		}
		declaredUnits |= 1 << features.Unit
		fmt.Fprintf(w, "#define %s_UV %s\n#define %s_MAP %s\n", name, uv, name, lookup)
		// Slots are visited in descending order, so the normal map's UVs overwrite the anisotropy map's UVs.
		if slot == scene.NormalMap || slot == scene.AnisotropyMap {
			tangentUV = uv
		}
	}
	w.WriteString("#define TANGENT_UV " + tangentUV + "\n")
	return declaredUnits != 0
}

func formatLookup(slot scene.Slot, features *TextureFeatures, uv string) (declaration, lookup string) {
	switch {
	case features.Unit == OverflowUnit:
		return "#define OVERFLOW\n", fmt.Sprintf("sampleOverflowArray(getLayer(%d), %s, ivec2(%d, %d))", slot, uv, features.WrapS, features.WrapT)
	case features.IsArray:
		return fmt.Sprintf("uniform sampler2DArray map%d;\n", features.Unit), fmt.Sprintf("texture(map%d, vec3(%s, getLayer(%d)))", features.Unit, uv, slot)
	}
	return fmt.Sprintf("uniform sampler2D map%d;\n", features.Unit), fmt.Sprintf("texture(map%d, %s)", features.Unit, uv)
}

func formatGenericDeclaration(unitCount int) string {
	declarations, samples := "#define GENERIC\n", "#define SAMPLE_UNITS"
	for unit := range unitCount {
		declarations += fmt.Sprintf("uniform sampler2D map%d;\n", unit)
		samples += fmt.Sprintf(" unitTexels[%d] = texture(map%[1]d, getUnitUV(%[1]d));", unit)
	}
	return declarations + samples + "\n"
}

func (v *Variant) defineVertexInputs(w *defineWriter) {
	w.defineInteger("POSITION_LOCATION", PositionLocation)
	w.defineInteger("NORMAL_LOCATION", NormalLocation)
	w.defineInteger("TANGENT_LOCATION", TangentLocation)
	w.defineInteger("COLOR_LOCATION", ColorLocation)
	w.defineInteger("JOINTS_LOCATION", JointsLocation)
	w.defineInteger("WEIGHTS_LOCATION", WeightsLocation)
	w.defineInteger("OBJECT_LOCATION", ObjectLocation)
	w.defineInteger("UV_LOCATION", UVLocation)
	if v.IsSkinned {
		w.defineInteger("JOINT_SET_COUNT", int(v.Mesh.JointSetCount))
	}
	if v.Mesh.MorphAttributes != 0 {
		w.defineInteger("MORPH_STREAM_COUNT", v.Mesh.CountMorphStreams())
	}
	for bit, name := range [...]string{"MORPH_POSITION", "MORPH_NORMAL", "MORPH_TANGENT", "MORPH_COLOR", "MORPH_UV"} {
		if v.Mesh.MorphAttributes&(1<<bit) != 0 {
			w.defineInteger(name, v.Mesh.MorphAttributes.GetStreamIndex(1<<bit))
		}
	}
}
