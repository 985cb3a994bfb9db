package scene

import "unsafe"

// Target identifies the property that an animation channel writes.
type Target struct {
	Field      Field
	Index      int  // index of the node, material, light or camera
	Slot       Slot // for TextureOffset, TextureScale and TextureRotation
	MorphIndex int  // morph target index, for NodeWeight
}

// Field is a property that can be animated.
type Field uint8

// The fields, grouped by owner.
const (
	NodeTranslation Field = iota
	NodeRotation          // x, y, z, w
	NodeScale
	NodeWeights
	NodeWeight
	NodeVisible // a value of 0 hides the node

	MaterialBaseColor
	MaterialMetallic
	MaterialRoughness
	MaterialAlphaCutoff
	MaterialNormalScale
	MaterialOcclusionStrength
	MaterialEmissive
	MaterialEmissiveStrength
	MaterialIOR
	MaterialGlossiness
	MaterialSpecular
	MaterialSpecularColor
	MaterialClearcoat
	MaterialClearcoatRoughness
	MaterialClearcoatNormalScale
	MaterialSheenColor
	MaterialSheenRoughness
	MaterialTransmission
	MaterialThickness
	MaterialAttenuationDistance
	MaterialAttenuationColor
	MaterialDispersion
	MaterialDiffuseTransmission
	MaterialDiffuseTransmissionColor
	MaterialIridescence
	MaterialIridescenceIOR
	MaterialIridescenceThicknessMin
	MaterialIridescenceThicknessMax
	MaterialAnisotropy
	MaterialAnisotropyRotation
	TextureOffset
	TextureScale
	TextureRotation

	LightColor
	LightIntensity
	LightRange
	LightInnerCone
	LightOuterCone

	CameraViewAngle
	CameraHalfHeight
	CameraAspectRatio
	CameraHalfWidth
	CameraNear
	CameraFar
)

// IsNodeField reports whether the field belongs to a node.
func (f Field) IsNodeField() bool { return f <= NodeVisible }

// IsTransformField reports whether the field is part of a node's transform.
func (f Field) IsTransformField() bool { return f <= NodeScale }

// IsMaterialField reports whether f belongs to a material or one of its textures.
func (f Field) IsMaterialField() bool { return f >= MaterialBaseColor && f <= TextureRotation }

// ResolveValues returns a slice that aliases the components of the target. Field must not be a node field.
func (t Target) ResolveValues(materials []Material, lights []Light, cameras []Camera) []float32 {
	switch t.Field {
	case LightColor:
		return lights[t.Index].Color[:]
	case LightIntensity:
		return toSlice(&lights[t.Index].Intensity)
	case LightRange:
		return toSlice(&lights[t.Index].Range)
	case LightInnerCone:
		return toSlice(&lights[t.Index].InnerCone)
	case LightOuterCone:
		return toSlice(&lights[t.Index].OuterCone)
	case CameraViewAngle:
		return toSlice(&cameras[t.Index].ViewAngle)
	case CameraHalfHeight:
		return toSlice(&cameras[t.Index].HalfHeight)
	case CameraAspectRatio:
		return toSlice(&cameras[t.Index].AspectRatio)
	case CameraHalfWidth:
		return toSlice(&cameras[t.Index].HalfWidth)
	case CameraNear:
		return toSlice(&cameras[t.Index].Near)
	case CameraFar:
		return toSlice(&cameras[t.Index].Far)
	case TextureOffset:
		return materials[t.Index].Textures[t.Slot].Offset[:]
	case TextureScale:
		return materials[t.Index].Textures[t.Slot].Scale[:]
	case TextureRotation:
		return toSlice(&materials[t.Index].Textures[t.Slot].Rotation)
	}
	return materials[t.Index].GetFactor(t.Field)
}

// GetFactor returns a slice that aliases the components of the material field f, or nil if f is not a Material* field.
func (m *Material) GetFactor(f Field) []float32 {
	switch f {
	case MaterialBaseColor:
		return m.BaseColor[:]
	case MaterialMetallic:
		return toSlice(&m.Metallic)
	case MaterialRoughness:
		return toSlice(&m.Roughness)
	case MaterialAlphaCutoff:
		return toSlice(&m.AlphaCutoff)
	case MaterialNormalScale:
		return toSlice(&m.NormalScale)
	case MaterialOcclusionStrength:
		return toSlice(&m.OcclusionStrength)
	case MaterialEmissive:
		return m.Emissive[:]
	case MaterialEmissiveStrength:
		return toSlice(&m.EmissiveStrength)
	case MaterialIOR:
		return toSlice(&m.IOR)
	case MaterialGlossiness:
		return toSlice(&m.Glossiness)
	case MaterialSpecular:
		return toSlice(&m.Specular)
	case MaterialSpecularColor:
		return m.SpecularColor[:]
	case MaterialClearcoat:
		return toSlice(&m.Clearcoat)
	case MaterialClearcoatRoughness:
		return toSlice(&m.ClearcoatRoughness)
	case MaterialClearcoatNormalScale:
		return toSlice(&m.ClearcoatNormalScale)
	case MaterialSheenColor:
		return m.SheenColor[:]
	case MaterialSheenRoughness:
		return toSlice(&m.SheenRoughness)
	case MaterialTransmission:
		return toSlice(&m.Transmission)
	case MaterialThickness:
		return toSlice(&m.Thickness)
	case MaterialAttenuationDistance:
		return toSlice(&m.AttenuationDistance)
	case MaterialAttenuationColor:
		return m.AttenuationColor[:]
	case MaterialDispersion:
		return toSlice(&m.Dispersion)
	case MaterialDiffuseTransmission:
		return toSlice(&m.DiffuseTransmission)
	case MaterialDiffuseTransmissionColor:
		return m.DiffuseTransmissionColor[:]
	case MaterialIridescence:
		return toSlice(&m.Iridescence)
	case MaterialIridescenceIOR:
		return toSlice(&m.IridescenceIOR)
	case MaterialIridescenceThicknessMin:
		return toSlice(&m.IridescenceThicknessMin)
	case MaterialIridescenceThicknessMax:
		return toSlice(&m.IridescenceThicknessMax)
	case MaterialAnisotropy:
		return toSlice(&m.Anisotropy)
	case MaterialAnisotropyRotation:
		return toSlice(&m.AnisotropyRotation)
	}
	return nil
}

// toSlice returns a one-element slice that aliases *scalar.
func toSlice(scalar *float32) []float32 { return unsafe.Slice(scalar, 1) }
