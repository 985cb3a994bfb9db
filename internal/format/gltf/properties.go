package gltf

import (
	"math"

	"orbitviewer/internal/scene"
)

// propertyBinding maps a JSON path to a scene field, for both import and KHR_animation_pointer.
type propertyBinding struct {
	path       string
	field      scene.Field
	validRange valueRange
}

// valueRange is the closed interval to which an imported value is clamped.
type valueRange struct{ minimum, maximum float32 }

var (
	unitRange        = valueRange{0, 1}
	nonNegativeRange = valueRange{0, math.MaxFloat32}
	finiteRange      = valueRange{-math.MaxFloat32, math.MaxFloat32}
	coneAngleRange   = valueRange{0, math.Pi / 2}
)

const (
	metallicRoughnessPrefix   = "pbrMetallicRoughness/"
	specularGlossinessPrefix  = "extensions/KHR_materials_pbrSpecularGlossiness/"
	specularPrefix            = "extensions/KHR_materials_specular/"
	clearcoatPrefix           = "extensions/KHR_materials_clearcoat/"
	sheenPrefix               = "extensions/KHR_materials_sheen/"
	transmissionPrefix        = "extensions/KHR_materials_transmission/"
	volumePrefix              = "extensions/KHR_materials_volume/"
	diffuseTransmissionPrefix = "extensions/KHR_materials_diffuse_transmission/"
	iridescencePrefix         = "extensions/KHR_materials_iridescence/"
	anisotropyPrefix          = "extensions/KHR_materials_anisotropy/"
	textureTransformPrefix    = "/extensions/KHR_texture_transform/"
	iorPath                   = "extensions/KHR_materials_ior/ior"
)

var materialProperties = []propertyBinding{
	{metallicRoughnessPrefix + "baseColorFactor", scene.MaterialBaseColor, unitRange},
	{metallicRoughnessPrefix + "metallicFactor", scene.MaterialMetallic, unitRange},
	{metallicRoughnessPrefix + "roughnessFactor", scene.MaterialRoughness, unitRange},
	{"alphaCutoff", scene.MaterialAlphaCutoff, nonNegativeRange},
	{"normalTexture/scale", scene.MaterialNormalScale, finiteRange},
	{"occlusionTexture/strength", scene.MaterialOcclusionStrength, unitRange},
	{"emissiveFactor", scene.MaterialEmissive, unitRange},
	{"extensions/KHR_materials_emissive_strength/emissiveStrength", scene.MaterialEmissiveStrength, nonNegativeRange},
	{iorPath, scene.MaterialIOR, nonNegativeRange},
	{specularGlossinessPrefix + "diffuseFactor", scene.MaterialBaseColor, unitRange},
	{specularGlossinessPrefix + "specularFactor", scene.MaterialSpecularColor, unitRange},
	{specularGlossinessPrefix + "glossinessFactor", scene.MaterialGlossiness, unitRange},
	{specularPrefix + "specularFactor", scene.MaterialSpecular, unitRange},
	{specularPrefix + "specularColorFactor", scene.MaterialSpecularColor, nonNegativeRange},
	{clearcoatPrefix + "clearcoatFactor", scene.MaterialClearcoat, unitRange},
	{clearcoatPrefix + "clearcoatRoughnessFactor", scene.MaterialClearcoatRoughness, unitRange},
	{clearcoatPrefix + "clearcoatNormalTexture/scale", scene.MaterialClearcoatNormalScale, finiteRange},
	{sheenPrefix + "sheenColorFactor", scene.MaterialSheenColor, unitRange},
	{sheenPrefix + "sheenRoughnessFactor", scene.MaterialSheenRoughness, unitRange},
	{transmissionPrefix + "transmissionFactor", scene.MaterialTransmission, unitRange},
	{volumePrefix + "thicknessFactor", scene.MaterialThickness, nonNegativeRange},
	{volumePrefix + "attenuationDistance", scene.MaterialAttenuationDistance, nonNegativeRange},
	{volumePrefix + "attenuationColor", scene.MaterialAttenuationColor, unitRange},
	{"extensions/KHR_materials_dispersion/dispersion", scene.MaterialDispersion, nonNegativeRange},
	{diffuseTransmissionPrefix + "diffuseTransmissionFactor", scene.MaterialDiffuseTransmission, unitRange},
	{diffuseTransmissionPrefix + "diffuseTransmissionColorFactor", scene.MaterialDiffuseTransmissionColor, unitRange},
	{iridescencePrefix + "iridescenceFactor", scene.MaterialIridescence, unitRange},
	{iridescencePrefix + "iridescenceIor", scene.MaterialIridescenceIOR, valueRange{1, math.MaxFloat32}},
	{iridescencePrefix + "iridescenceThicknessMinimum", scene.MaterialIridescenceThicknessMin, nonNegativeRange},
	{iridescencePrefix + "iridescenceThicknessMaximum", scene.MaterialIridescenceThicknessMax, nonNegativeRange},
	{anisotropyPrefix + "anisotropyStrength", scene.MaterialAnisotropy, unitRange},
	{anisotropyPrefix + "anisotropyRotation", scene.MaterialAnisotropyRotation, finiteRange},
}

// textureSlots maps the JSON path of each texture to its slot, and to the material feature that the texture requires.
var textureSlots = []struct {
	path    string
	slot    scene.Slot
	feature scene.MaterialFeatures
}{
	{metallicRoughnessPrefix + "baseColorTexture", scene.BaseColorMap, 0},
	{metallicRoughnessPrefix + "metallicRoughnessTexture", scene.MetallicRoughnessMap, 0},
	{"normalTexture", scene.NormalMap, 0},
	{"occlusionTexture", scene.OcclusionMap, 0},
	{"emissiveTexture", scene.EmissiveMap, 0},
	{specularGlossinessPrefix + "diffuseTexture", scene.BaseColorMap, scene.SpecularGlossiness},
	{specularGlossinessPrefix + "specularGlossinessTexture", scene.SpecularGlossinessMap, scene.SpecularGlossiness},
	{specularPrefix + "specularTexture", scene.SpecularMap, scene.Specular},
	{specularPrefix + "specularColorTexture", scene.SpecularColorMap, scene.Specular},
	{clearcoatPrefix + "clearcoatTexture", scene.ClearcoatMap, scene.Clearcoat},
	{clearcoatPrefix + "clearcoatRoughnessTexture", scene.ClearcoatRoughnessMap, scene.Clearcoat},
	{clearcoatPrefix + "clearcoatNormalTexture", scene.ClearcoatNormalMap, scene.Clearcoat},
	{sheenPrefix + "sheenColorTexture", scene.SheenColorMap, scene.Sheen},
	{sheenPrefix + "sheenRoughnessTexture", scene.SheenRoughnessMap, scene.Sheen},
	{transmissionPrefix + "transmissionTexture", scene.TransmissionMap, scene.Transmission},
	{volumePrefix + "thicknessTexture", scene.ThicknessMap, scene.Volume},
	{diffuseTransmissionPrefix + "diffuseTransmissionTexture", scene.DiffuseTransmissionMap, scene.DiffuseTransmission},
	{diffuseTransmissionPrefix + "diffuseTransmissionColorTexture", scene.DiffuseTransmissionColorMap, scene.DiffuseTransmission},
	{iridescencePrefix + "iridescenceTexture", scene.IridescenceMap, scene.Iridescence},
	{iridescencePrefix + "iridescenceThicknessTexture", scene.IridescenceThicknessMap, scene.Iridescence},
	{anisotropyPrefix + "anisotropyTexture", scene.AnisotropyMap, scene.Anisotropy},
}

// textureProperties lists the KHR_texture_transform properties. Each path is relative to a path in textureSlots.
var textureProperties = []propertyBinding{
	{textureTransformPrefix + "offset", scene.TextureOffset, finiteRange},
	{textureTransformPrefix + "scale", scene.TextureScale, finiteRange},
	{textureTransformPrefix + "rotation", scene.TextureRotation, finiteRange},
}

var lightProperties = []propertyBinding{
	{"color", scene.LightColor, unitRange},
	{"intensity", scene.LightIntensity, nonNegativeRange},
	{"range", scene.LightRange, nonNegativeRange},
	{"spot/innerConeAngle", scene.LightInnerCone, coneAngleRange},
	{"spot/outerConeAngle", scene.LightOuterCone, coneAngleRange},
}

var cameraProperties = []propertyBinding{
	{perspectivePrefix + "yfov", scene.CameraViewAngle, valueRange{1e-6, 3.14}},
	{perspectivePrefix + "aspectRatio", scene.CameraAspectRatio, nonNegativeRange},
	{perspectivePrefix + "znear", scene.CameraNear, nonNegativeRange},
	{perspectivePrefix + "zfar", scene.CameraFar, nonNegativeRange},
	{orthographicPrefix + "xmag", scene.CameraHalfWidth, finiteRange},
	{orthographicPrefix + "ymag", scene.CameraHalfHeight, finiteRange},
	{orthographicPrefix + "znear", scene.CameraNear, nonNegativeRange},
	{orthographicPrefix + "zfar", scene.CameraFar, nonNegativeRange},
}
