package assimp

// #include <assimp/material.h>
import "C"

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// The keys in materialProperties.textures for Assimp's texture types. Any other key is the name of an FBX property.
var (
	diffuseMap      = getTextureName(C.aiTextureType_DIFFUSE)
	baseColorMap    = getTextureName(C.aiTextureType_BASE_COLOR)
	specularMap     = getTextureName(C.aiTextureType_SPECULAR)
	emissiveMap     = getTextureName(C.aiTextureType_EMISSIVE)
	emissionMap     = getTextureName(C.aiTextureType_EMISSION_COLOR)
	heightMap       = getTextureName(C.aiTextureType_HEIGHT)
	normalMap       = getTextureName(C.aiTextureType_NORMALS)
	cameraNormalMap = getTextureName(C.aiTextureType_NORMAL_CAMERA)
	shininessMap    = getTextureName(C.aiTextureType_SHININESS)
	opacityMap      = getTextureName(C.aiTextureType_OPACITY)
	metalnessMap    = getTextureName(C.aiTextureType_METALNESS)
	roughnessMap    = getTextureName(C.aiTextureType_DIFFUSE_ROUGHNESS)
	occlusionMap    = getTextureName(C.aiTextureType_AMBIENT_OCCLUSION)
	displacementMap = getTextureName(C.aiTextureType_DISPLACEMENT)
)

func getTextureName(textureType C.uint) string { return strconv.Itoa(int(textureType)) }

// The values of the property "$mat.shadingm".
const (
	lambertShading  = C.aiShadingMode_Gouraud
	constantShading = C.aiShadingMode_NoShading
)

// materialProperties contains the properties of a material, indexed by Assimp's property key. Assimp adds the prefix
// "$raw." to unconverted FBX properties; the keys here omit that prefix.
type materialProperties struct {
	name              string
	numbers           map[string][]float64
	textures          map[string]*textureProperties
	hasLayeredTexture bool
}

type textureProperties struct {
	path string // in the model file's text encoding
	scene.Texture
	transform          uvTransform
	hasInexactRotation bool // transform has a rotation or shear that is not applied to Texture
}

func readMaterialProperties(material *aiMaterial) *materialProperties {
	p := &materialProperties{numbers: map[string][]float64{}, textures: map[string]*textureProperties{}}
	for _, property := range toSlice(material.mProperties, material.mNumProperties) {
		key, numbers, text := strings.TrimPrefix(toString(&property.mKey), "$raw."), readNumbers(property), ""
		if property.mType == C.aiPTI_String {
			const lengthBytes = 4 // the string's length precedes its characters
			text = C.GoString((*C.char)(unsafe.Add(unsafe.Pointer(property.mData), lengthBytes)))
		}
		switch {
		case key == "?mat.name":
			p.name = text
		case property.mSemantic == C.aiTextureType_NONE:
			p.numbers[key] = numbers
		case property.mIndex > 0:
			p.hasLayeredTexture = true
		case property.mSemantic == C.aiTextureType_UNKNOWN:
			name, field, _ := strings.CutLast(key, "|")
			p.setTextureField(name, field, numbers, text)
		default:
			p.setTextureField(getTextureName(property.mSemantic), strings.TrimPrefix(key, "$tex."), numbers, text)
		}
	}
	return p
}

// readNumbers returns the values of a numeric property, or nil for a text property. It replaces non-finite values with
// 0.
func readNumbers(property *C.struct_aiMaterialProperty) (numbers []float64) {
	switch data := unsafe.Pointer(property.mData); property.mType {
	case C.aiPTI_Float:
		for _, value := range toSlice((*float32)(data), property.mDataLength/4) {
			numbers = append(numbers, float64(toFinite(float64(value))))
		}
	case C.aiPTI_Integer, C.aiPTI_Buffer:
		for _, value := range toSlice((*int32)(data), property.mDataLength/4) {
			numbers = append(numbers, float64(value))
		}
	}
	return numbers
}

func (p *materialProperties) setTextureField(name, field string, numbers []float64, text string) {
	if p.textures[name] == nil {
		p.textures[name] = &textureProperties{Texture: scene.NewTexture(scene.None), transform: uvTransform{scale: mgl64.Vec2{1, 1}}}
	}
	t := p.textures[name]
	var values [5]float64
	copy(values[:], numbers)
	switch field {
	case "file":
		t.path = text
	case "uvwsrc":
		t.UVSet = int(values[0])
	case "mapmodeu":
		t.Sampler.WrapS = toWrap(values[0])
	case "mapmodev":
		t.Sampler.WrapT = toWrap(values[0])
	case "uvtrafo":
		t.transform = uvTransform{mgl64.Vec2(values[:2]), mgl64.Vec2(values[2:4]), values[4]}
	}
}

func toWrap(mode float64) scene.Wrap {
	switch mode {
	case C.aiTextureMapMode_Clamp, C.aiTextureMapMode_Decal:
		return scene.ClampToEdge
	case C.aiTextureMapMode_Mirror:
		return scene.MirroredRepeat
	}
	return scene.Repeat
}

// getNumber returns the first component of a property, or defaultValue.
func (p *materialProperties) getNumber(key string, defaultValue float64) float64 {
	if numbers := p.numbers[key]; len(numbers) > 0 {
		return numbers[0]
	}
	return defaultValue
}

// getClampedFactor is getNumber, clamped to [0, 1].
func (p *materialProperties) getClampedFactor(key string, defaultValue float32) float32 {
	return float32(builder.ClampUnit(p.getNumber(key, float64(defaultValue))))
}

// findColor returns the first three components of a property.
func (p *materialProperties) findColor(key string) (color [3]float64, exists bool) {
	exists = copy(color[:], p.numbers[key]) == len(color)
	return color, exists
}

// findTexture returns the texture for the first element of names that is in p.textures, or nil.
func (p *materialProperties) findTexture(names ...string) *textureProperties {
	for _, name := range names {
		if t := p.textures[name]; t != nil {
			return t
		}
	}
	return nil
}
