package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Slot identifies a texture input of a material.
type Slot uint8

// The texture slots.
const (
	BaseColorMap Slot = iota // the diffuse texture under SpecularGlossiness
	MetallicRoughnessMap
	NormalMap
	OcclusionMap
	EmissiveMap
	SpecularGlossinessMap
	SpecularMap
	SpecularColorMap
	ClearcoatMap
	ClearcoatRoughnessMap
	ClearcoatNormalMap
	SheenColorMap
	SheenRoughnessMap
	TransmissionMap
	ThicknessMap
	DiffuseTransmissionMap
	DiffuseTransmissionColorMap
	IridescenceMap
	IridescenceThicknessMap
	AnisotropyMap
	SlotCount

	// CoreSlotCount is the number of slots in glTF's core material model. These slots come first.
	CoreSlotCount = EmissiveMap + 1
)

// Channels is a bit set of image channels.
type Channels uint8

// The channels.
const (
	R Channels = 1 << iota
	G
	B
	A
	RGB = R | G | B
)

var slotInfos = [SlotCount]struct {
	name     string
	channels Channels
	isSRGB   bool
}{
	BaseColorMap:                {"base color", RGB | A, true},
	MetallicRoughnessMap:        {"metallic roughness", G | B, false},
	NormalMap:                   {"normal", RGB, false},
	OcclusionMap:                {"occlusion", R, false},
	EmissiveMap:                 {"emissive", RGB, true},
	SpecularGlossinessMap:       {"specular glossiness", RGB | A, true},
	SpecularMap:                 {"specular", A, false},
	SpecularColorMap:            {"specular color", RGB, true},
	ClearcoatMap:                {"clearcoat", R, false},
	ClearcoatRoughnessMap:       {"clearcoat roughness", G, false},
	ClearcoatNormalMap:          {"clearcoat normal", RGB, false},
	SheenColorMap:               {"sheen color", RGB, true},
	SheenRoughnessMap:           {"sheen roughness", A, false},
	TransmissionMap:             {"transmission", R, false},
	ThicknessMap:                {"thickness", G, false},
	DiffuseTransmissionMap:      {"diffuse transmission", A, false},
	DiffuseTransmissionColorMap: {"diffuse transmission color", RGB, true},
	IridescenceMap:              {"iridescence", R, false},
	IridescenceThicknessMap:     {"iridescence thickness", G, false},
	AnisotropyMap:               {"anisotropy", RGB, false},
}

func (s Slot) String() string { return slotInfos[s].name }

// GetChannels returns the channels that the slot reads.
func (s Slot) GetChannels() Channels { return slotInfos[s].channels }

// IsSRGB reports whether the slot's colour channels are sRGB-encoded.
func (s Slot) IsSRGB() bool { return slotInfos[s].isSRGB }

// Texture is the image, sampler and UV transform of a slot. UV (0, 0) is the top-left corner of the image.
type Texture struct {
	Image   int // None: the slot is empty
	Sampler Sampler
	UVSet   int // index into Geometry.UVs; a primitive without this set is drawn without the texture

	// KHR_texture_transform.
	Offset, Scale [2]float32
	Rotation      float32
}

// NewTexture returns a texture for image with the identity UV transform and the default sampler.
func NewTexture(image int) Texture { return Texture{Image: image, Scale: [2]float32{1, 1}} }

// Sampler contains filter and wrap modes. Its zero value is trilinear filtering with Repeat.
type Sampler struct {
	MagFilter, MinFilter Filter
	MipmapFilter         Filter
	NoMipmaps            bool
	WrapS, WrapT         Wrap
}

// Filter is the interpolation mode between texels or between mipmap levels.
type Filter uint8

// The filters.
const (
	Linear Filter = iota
	Nearest
)

// Wrap is the addressing mode for texture coordinates outside [0, 1].
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	ClampToEdge
	MirroredRepeat
	ClampToBorder // the border is transparent black
)

// HasTransform reports whether the UV transform differs from the identity.
func (t *Texture) HasTransform() bool {
	return t.Offset != [2]float32{} || t.Scale != [2]float32{1, 1} || t.Rotation != 0
}

// GetUVMatrix returns the UV transform as a matrix that multiplies (u, v, 1).
func (t *Texture) GetUVMatrix() mgl32.Mat2x3 {
	sin64, cos64 := math.Sincos(float64(t.Rotation))
	sin, cos := float32(sin64), float32(cos64)
	return mgl32.Mat2x3FromRows(mgl32.Vec3{cos * t.Scale[0], sin * t.Scale[1], t.Offset[0]}, mgl32.Vec3{-sin * t.Scale[0], cos * t.Scale[1], t.Offset[1]})
}
