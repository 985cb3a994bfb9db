package scene

// AlphaMode selects how the alpha of the base colour is interpreted.
type AlphaMode uint8

// The alpha modes of glTF.
const (
	Opaque AlphaMode = iota
	Mask
	Blend
)

// MaterialFeatures is a bit set of optional shading models. An importer sets a feature only if it can affect
// the rendered image, in the rest pose or under animation, so that unused features have no shading cost.
type MaterialFeatures uint16

// The material features, one per KHR_materials extension.
const (
	Unlit MaterialFeatures = 1 << iota
	SpecularGlossiness
	Specular
	Clearcoat
	Sheen
	Transmission
	Volume
	Dispersion
	DiffuseTransmission
	Iridescence
	Anisotropy
)

// Material is glTF's physically based material. Colours are linear.
type Material struct {
	Name        string
	Extras      string // JSON text
	Features    MaterialFeatures
	AlphaMode   AlphaMode
	DoubleSided bool
	Textures    [SlotCount]Texture

	BaseColor           [4]float32 // the diffuse factor under SpecularGlossiness
	Metallic, Roughness float32
	AlphaCutoff         float32
	NormalScale         float32
	OcclusionStrength   float32
	Emissive            [3]float32
	EmissiveStrength    float32
	IOR                 float32 // 0 means infinity

	Glossiness    float32
	Specular      float32
	SpecularColor [3]float32 // also the specular factor of SpecularGlossiness

	Clearcoat, ClearcoatRoughness, ClearcoatNormalScale float32

	SheenColor     [3]float32
	SheenRoughness float32

	Transmission        float32
	Thickness           float32
	AttenuationDistance float32 // 0 means infinity
	AttenuationColor    [3]float32
	Dispersion          float32

	DiffuseTransmission      float32
	DiffuseTransmissionColor [3]float32

	Iridescence, IridescenceIOR                      float32
	IridescenceThicknessMin, IridescenceThicknessMax float32 // nanometres

	Anisotropy, AnisotropyRotation float32
}

// DefaultIOR is the index of refraction of the core material model.
const DefaultIOR = 1.5

// NewMaterial returns glTF's default material, without textures.
func NewMaterial(name string) Material {
	white := [3]float32{1, 1, 1}
	m := Material{
		Name: name, BaseColor: [4]float32{1, 1, 1, 1}, Metallic: 1, Roughness: 1, AlphaCutoff: 0.5,
		NormalScale: 1, OcclusionStrength: 1, EmissiveStrength: 1, IOR: DefaultIOR,
		Glossiness: 1, Specular: 1, SpecularColor: white, ClearcoatNormalScale: 1,
		AttenuationColor: white, DiffuseTransmissionColor: white,
		IridescenceIOR: 1.3, IridescenceThicknessMin: 100, IridescenceThicknessMax: 400,
	}
	for slot := range m.Textures {
		m.Textures[slot] = NewTexture(None)
	}
	return m
}

// IsOpaque reports whether AlphaMode is Opaque and the material has no transmission.
func (m *Material) IsOpaque() bool { return m.AlphaMode == Opaque && m.Features&Transmission == 0 }
