package program

import (
	"math/bits"

	"orbitviewer/internal/render/limits"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// Mode selects the output of a surface program.
type Mode uint8

// The modes.
const (
	ModeShaded   Mode = iota
	ModeFlat          // a constant colour from a uniform
	ModeDepth         // no colour output
	ModeObjectID      // a nonzero value that differs between objects
	ModeShadow        // no colour output; translucent surfaces are dithered
	ModeGBuffer       // position and normals
	ModeXRay          // a constant colour whose opacity increases at grazing angles
)

var modeMacros = [...]string{"MODE_SHADED", "MODE_FLAT", "MODE_DEPTH", "MODE_OBJECT_ID", "MODE_SHADOW", "MODE_GBUFFER", "MODE_XRAY"}

// Style is the part of a Variant that is common to all draws of a pass.
type Style struct {
	Mode        Mode
	View        settings.View
	ToneMapping settings.ToneMapping

	HasSection, WritesRadiance bool
	IsPeeled, IsMultisampled   bool // IsPeeled enables the depth-peeling test; IsMultisampled is ignored without it

	// These fields apply only for lit surfaces in ModeShaded.
	HasLights, HasShadows           bool
	HasOcclusion, SearchesOcclusion bool // ambient occlusion; SearchesOcclusion also tests neighbouring texels of its screen-space cache
	HasBloom, IsTransparentOutput   bool
}

// TextureFeatures describes one texture slot of a material, such as the base colour map or the normal map.
type TextureFeatures struct {
	IsUsed, HasTransform, IsArray bool
	Unit                          uint8
	WrapS, WrapT                  scene.Wrap // set only if Unit is OverflowUnit; that unit has one sampler, so the shader emulates wrap modes
	UVSet                         int32
}

// MaterialFeatures is the part of a Variant that describes a material.
type MaterialFeatures struct {
	Flags                 scene.MaterialFeatures
	AlphaMode             scene.AlphaMode
	IsMetal, IsDielectric bool // metallic is uniformly 1, or uniformly 0
	HasRoughTransmission  bool
	// GenericUnitCount is positive only for a generic program (an ubershader that many materials share), and is the
	// number of texture units that the program samples. Uniforms select the unit for each texture slot.
	GenericUnitCount uint8
	Textures         [scene.SlotCount]TextureFeatures
}

// ReduceForView returns a material's alphaMode and flags without the features that view ignores.
func ReduceForView(view settings.View, alphaMode scene.AlphaMode, flags scene.MaterialFeatures) (scene.AlphaMode, scene.MaterialFeatures) {
	if alphaMode == scene.Mask && !view.HasAlphaMask() || alphaMode == scene.Blend && !view.HasAlphaBlend() {
		alphaMode = scene.Opaque
	}
	switch {
	case view == settings.Shaded:
		return alphaMode, flags
	case view.ShowsMaterials():
		return alphaMode, flags & scene.SpecularGlossiness
	}
	return alphaMode, 0
}

// reduceForStyle removes the features that style does not use, so that more materials share a program.
func (m MaterialFeatures) reduceForStyle(style *Style) MaterialFeatures {
	m.AlphaMode, m.Flags = ReduceForView(style.View, m.AlphaMode, m.Flags)
	if style.Mode == ModeShaded && style.View != settings.Clay {
		return m
	}
	reduced := MaterialFeatures{AlphaMode: m.AlphaMode, IsDielectric: true}
	if style.Mode == ModeShadow {
		reduced.Flags = m.Flags & scene.Transmission
	} else if style.Mode == ModeFlat && m.AlphaMode == scene.Blend {
		reduced.AlphaMode = scene.Opaque
	}
	if reduced.AlphaMode != scene.Opaque {
		reduced.Textures[scene.BaseColorMap], reduced.GenericUnitCount = m.Textures[scene.BaseColorMap], m.GenericUnitCount
	}
	return reduced
}

// MorphAttributes is the bit set of attributes that a mesh's morph targets displace. Each target stores its
// displacement arrays (streams) in ascending bit order.
type MorphAttributes uint8

// The attributes that can be morphed.
const (
	MorphPosition MorphAttributes = 1 << iota
	MorphNormal
	MorphTangent
	MorphColor
	MorphUVs
)

// GetStreamIndex returns the index of attribute among the streams of one morph target.
func (m MorphAttributes) GetStreamIndex(attribute MorphAttributes) int {
	return bits.OnesCount8(uint8(m & (attribute - 1)))
}

// MeshFeatures is the part of a Variant that describes a mesh.
type MeshFeatures struct {
	Topology                                          scene.Topology
	HasNormals, HasTangents, HasColors, HasSRGBColors bool
	HasScalars                                        bool
	UVSetCount, JointSetCount                         uint8
	UVSets                                            [limits.MaxUVSetCount]int32 // the geometry's UV set index for each shader input
	MorphAttributes                                   MorphAttributes
}

// CountMorphStreams returns the number of attribute arrays in one morph target.
func (f *MeshFeatures) CountMorphStreams() int {
	if f.MorphAttributes&MorphUVs != 0 {
		return f.MorphAttributes.GetStreamIndex(MorphUVs) + int(f.UVSetCount)
	}
	return f.MorphAttributes.GetStreamIndex(MorphUVs)
}

// DrawFeatures is the part of a Variant that describes one draw.
type DrawFeatures struct {
	IsInstanced, IsSkinned, IsTwoSided bool
	HasPartOffsets, HasMixedMaterials  bool // for a mesh merged from several meshes (parts): per-part translations, per-part materials
}
