package resource

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// materialBlock has the std140 layout of the uniform block Material in material.glsl.
type materialBlock struct {
	baseColor                                                       mgl32.Vec4
	emissive                                                        mgl32.Vec3
	alphaCutoff                                                     float32
	metallic, roughness, normalScale, occlusionStrength             float32
	specularColor                                                   mgl32.Vec3
	specular                                                        float32
	ior, dielectricF0, glossiness, transmission                     float32
	clearcoat, clearcoatRoughness, clearcoatNormalScale, dispersion float32
	sheenColor                                                      mgl32.Vec3
	sheenRoughness                                                  float32
	absorption                                                      mgl32.Vec3
	thickness                                                       float32
	diffuseTransmissionColor                                        mgl32.Vec3
	diffuseTransmission                                             float32
	iridescence, iridescenceIOR                                     float32
	iridescenceThickness, anisotropyDirection                       mgl32.Vec2
	anisotropy, _                                                   float32
	uvRows                                                          [scene.SlotCount][2]mgl32.Vec4
	unitSlots                                                       [8]float32
}

const materialBlockSize = int(unsafe.Sizeof(materialBlock{}))

// newMaterialBlock returns the uniform block of m. bindings is nil for a material without textures.
func newMaterialBlock(m *scene.Material, bindings *[scene.SlotCount]texture.Binding) materialBlock {
	saturate := func(x float32) float32 { return mgl32.Clamp(x, 0, 1) }
	ior := m.IOR
	if ior == 0 {
		ior = 1e6 // approximates infinity, which scene.Material.IOR encodes as 0
	}
	sin, cos := math.Sincos(float64(m.AnisotropyRotation))
	block := materialBlock{
		baseColor: m.BaseColor, emissive: mgl32.Vec3(m.Emissive).Mul(m.EmissiveStrength), alphaCutoff: m.AlphaCutoff,
		metallic: saturate(m.Metallic), roughness: saturate(m.Roughness), normalScale: m.NormalScale, occlusionStrength: saturate(m.OcclusionStrength),
		specularColor: m.SpecularColor, specular: saturate(m.Specular),
		ior: ior, dielectricF0: (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1)), glossiness: saturate(m.Glossiness), transmission: saturate(m.Transmission),
		clearcoat: saturate(m.Clearcoat), clearcoatRoughness: saturate(m.ClearcoatRoughness), clearcoatNormalScale: m.ClearcoatNormalScale,
		dispersion: m.Dispersion, sheenColor: m.SheenColor, sheenRoughness: saturate(m.SheenRoughness), thickness: m.Thickness,
		diffuseTransmissionColor: m.DiffuseTransmissionColor, diffuseTransmission: saturate(m.DiffuseTransmission),
		iridescence: saturate(m.Iridescence), iridescenceIOR: m.IridescenceIOR,
		iridescenceThickness: mgl32.Vec2{m.IridescenceThicknessMin, m.IridescenceThicknessMax},
		anisotropyDirection:  mgl32.Vec2{float32(cos), float32(sin)}, anisotropy: saturate(m.Anisotropy),
	}
	if m.AttenuationDistance > 0 {
		for channel, transmittance := range m.AttenuationColor {
			block.absorption[channel] = float32(-math.Log2(max(float64(transmittance), 1e-30))) / m.AttenuationDistance
		}
	}
	for slot := 0; bindings != nil && slot < len(bindings); slot++ {
		uvMatrix := m.Textures[slot].GetUVMatrix()
		block.uvRows[slot] = [2]mgl32.Vec4{uvMatrix.Row(0).Vec4(0), uvMatrix.Row(1).Vec4(0)}
		block.setSlotBinding(scene.Slot(slot), bindings[slot])
	}
	return block
}

// setSlotBinding stores two values for a texture slot, such as the normal map: its array layer, and the index of its
// sampled texel in unitTexels of material.glsl. Only generic programs (ubershaders that many materials share) use that
// index. Those programs apply every normal map slot, so the normal scale is set to 0 if the slot has no texture.
func (b *materialBlock) setSlotBinding(slot scene.Slot, binding texture.Binding) {
	const whiteTexel, neutralAnisotropyTexel = texture.UnitCount, texture.UnitCount + 1
	texelIndex := whiteTexel
	switch {
	case binding.Texture != scene.None:
		texelIndex, b.unitSlots[binding.Unit] = binding.Unit, float32(slot)
	case slot == scene.AnisotropyMap:
		texelIndex = neutralAnisotropyTexel
	case slot == scene.NormalMap:
		b.normalScale = 0
	case slot == scene.ClearcoatNormalMap:
		b.clearcoatNormalScale = 0
	}
	b.uvRows[slot][0][3], b.uvRows[slot][1][3] = float32(binding.Layer), float32(texelIndex)
}

// getTableEntry returns the texels that loadMaterial in material.glsl reads from the buffer texture materialTable. They
// contain no glTF extension parameters.
func (b *materialBlock) getTableEntry() (texels [program.MaterialTexelCount]mgl32.Vec4) {
	texels[0], texels[1] = b.baseColor, b.emissive.Vec4(b.alphaCutoff)
	texels[2] = mgl32.Vec4{b.metallic, b.roughness, b.normalScale, b.occlusionStrength}
	for slot := range scene.CoreSlotCount {
		texels[3+slot/4][slot%4] = b.uvRows[slot][0][3]
	}
	return texels
}
