// Package settings defines the render settings as plain, comparable data. A frame is redrawn when the settings differ
// from those it was rendered with.
package settings

import "github.com/go-gl/mathgl/mgl64"

// View is the shading mode, such as physically based shading or a debug view of one attribute.
type View string

// The values of View.
const (
	Shaded          View = "shaded"
	Unlit           View = "unlit" // base colour and alpha without tone mapping, for 3D scans with baked lighting
	Wireframe       View = "wireframe"
	Clay            View = "clay"
	Matcap          View = "matcap"
	BaseColor       View = "base-color"
	Normals         View = "normals"
	Tangents        View = "tangents"
	Metallic        View = "metallic"
	Roughness       View = "roughness"
	Occlusion       View = "occlusion"
	Emission        View = "emission"
	Alpha           View = "alpha"
	VertexColor     View = "vertex-color"
	UVChecker       View = "uv-checker"
	FaceOrientation View = "face-orientation"

	// The scalar views, which map a scalar value at each surface point to a colour.
	Overhang        View = "overhang"
	Thickness       View = "thickness"
	Deviation       View = "deviation" // distance from the other model of a comparison
	TriangleDensity View = "triangle-density"
	TexelDensity    View = "texel-density"
	SkinWeights     View = "skin-weights" // weights of the selected joint
)

// Views lists every view, in menu order.
var Views = []View{
	Shaded, Unlit, Wireframe, Clay, Matcap, BaseColor, Normals, Tangents, Metallic, Roughness, Occlusion,
	Emission, Alpha, VertexColor, UVChecker, FaceOrientation, Overhang, Thickness, Deviation, TriangleDensity, TexelDensity, SkinWeights,
}

// ToneMapping is the operator that maps linear radiance to the display range.
type ToneMapping string

// The tone mapping operators.
const (
	Neutral  ToneMapping = "neutral" // Khronos PBR Neutral
	ACES     ToneMapping = "aces"
	AgX      ToneMapping = "agx"
	Reinhard ToneMapping = "reinhard"
	Clamp    ToneMapping = "none"
)

// ToneMappings lists every tone mapping.
var ToneMappings = []ToneMapping{Neutral, ACES, AgX, Reinhard, Clamp}

// Culling selects when back faces are culled.
type Culling string

// The back-face culling modes.
const (
	CullByMaterial Culling = "material"
	CullAlways     Culling = "always"
	CullNever      Culling = "never"
)

// Cullings lists every culling mode.
var Cullings = []Culling{CullByMaterial, CullAlways, CullNever}

// Preset names a built-in environment.
type Preset string

// The built-in environments.
const (
	Studio   Preset = "studio"
	Overcast Preset = "overcast"
	Sunset   Preset = "sunset"
	Uniform  Preset = "uniform"
)

// Presets lists every built-in environment.
var Presets = []Preset{Studio, Overcast, Sunset, Uniform}

// Comparison is the compositing mode for two models.
type Comparison string

// The comparison modes.
const (
	SideBySide Comparison = "side-by-side"
	Wipe       Comparison = "wipe"
	Difference Comparison = "difference"
)

// Comparisons lists every comparison mode.
var Comparisons = []Comparison{SideBySide, Wipe, Difference}

// Settings contains the user's rendering options. Angles are in degrees.
type Settings struct {
	View         View
	Background   mgl64.Vec3 // sRGB
	Transparent  bool       // the background of an exported image has alpha 0
	AntiAliasing bool
	Adaptive     bool // interactive frames reduce their quality to sustain the frame rate
	Culling      Culling

	Exposure    float64
	ToneMapping ToneMapping

	Preset         Preset
	Panorama       string // path of an environment map that replaces Preset
	LightRotation  float64
	LightIntensity float64
	Skybox         bool
	SkyboxBlur     float64 // 0 to 1
	FileLights     bool    // enables the punctual lights that the model defines

	Shadows          bool // punctual lights and the sun cast shadows
	AmbientOcclusion bool
	Bloom            bool

	// The sun is a directional light in addition to the model's lights. SunIntensity 0 disables it.
	SunIntensity, SunAzimuth, SunElevation float64

	Edges        bool    // the edges of all triangles, over the shading
	FeatureEdges bool    // crease and boundary edges
	CADEdges     bool    // the boundaries of the faces of a CAD model
	CreaseAngle  float64 // an edge is a crease if its face normals differ by more than this angle
	DefectEdges  bool    // open, non-manifold and flipped edges, including occluded ones
	NormalLines  bool
	Bounds       bool
	Skeleton     bool
	Grid         bool
	FloorShadow  bool
	PointSize    float64 // pixels
	EyeDome      bool    // eye-dome lighting: screen-space shading from depth, for points without normals
	XRay         bool    // the unselected nodes are translucent

	Section       bool       // clips the model with a section plane
	SectionNormal mgl64.Vec3 // points into the clipped half-space
	SectionOffset float64    // position of the plane along SectionNormal: -1 and 1 are the two ends of the model's bounds

	Comparison   Comparison
	WipePosition float64 // position of the boundary between the models, from 0 (left edge) to 1 (right edge)
}

// NewDefault returns the default settings for an exported image: the studio environment, without grid or floor shadow.
func NewDefault() Settings {
	return Settings{
		View: Shaded, Background: mgl64.Vec3{0.36, 0.372, 0.396}, AntiAliasing: true, Adaptive: true, Culling: CullByMaterial,
		Exposure: 1, ToneMapping: Neutral,
		Preset: Studio, LightIntensity: 1, SkyboxBlur: 0.3, FileLights: true, SunAzimuth: 45, SunElevation: 45,
		CreaseAngle: 30, PointSize: 1,
		SectionNormal: mgl64.Vec3{1, 0, 0}, Comparison: SideBySide, WipePosition: 0.5,
	}
}

// GetSectionPlane returns the section plane for the bounds [boundsMin, boundsMax]. A point p is clipped if p·normal > offset.
// normal is zero if the section is disabled or the bounds are empty.
func (s *Settings) GetSectionPlane(boundsMin, boundsMax mgl64.Vec3) (normal mgl64.Vec3, offset float64) {
	if !s.Section || !(boundsMin[0] <= boundsMax[0]) {
		return normal, 0
	}
	normal = s.SectionNormal.Normalize()
	for axis, component := range normal {
		offset += (component*(boundsMax[axis]+boundsMin[axis]) + s.SectionOffset*mgl64.Abs(component)*(boundsMax[axis]-boundsMin[axis])) / 2
	}
	return normal, offset
}

// GetBackgroundPixel returns the 8-bit background colour. Quantising it on the CPU avoids driver-dependent rounding.
func (s *Settings) GetBackgroundPixel() (rgba [4]uint8) {
	if !s.Transparent {
		for channel, value := range s.Background.Vec4(1) {
			rgba[channel] = uint8(value*255 + 0.5)
		}
	}
	return rgba
}

// IsLit reports whether the view shades surfaces with the environment and the lights.
func (v View) IsLit() bool { return v == Shaded || v == Clay }

// ShowsMaterials reports whether the view depends on the materials of the surfaces.
func (v View) ShowsMaterials() bool {
	return v != Clay && v != Matcap && v != Wireframe && !v.IsScalar()
}

// HasAlphaMask reports whether the view discards the fragments of an alpha-masked material whose alpha is below the cutoff.
func (v View) HasAlphaMask() bool { return v.ShowsMaterials() && v != Alpha }

// HasAlphaBlend reports whether the view draws a blended material as translucent.
func (v View) HasAlphaBlend() bool { return v == Shaded || v == Unlit }

// HasScalarField reports whether the view shows a scalar field: per-vertex values that are computed on the CPU.
func (v View) HasScalarField() bool {
	return v == Thickness || v == Deviation || v == TriangleDensity || v == TexelDensity || v == SkinWeights
}

// IsScalar reports whether the view maps a scalar value at each surface point to a colour.
func (v View) IsScalar() bool { return v == Overhang || v.HasScalarField() }

// SamplesEnvironmentShadows reports whether s enables the floor shadow, or ambient occlusion in a lit view. Both render
// a shadow map for each of many environment directions, and use the model's levels of detail to reduce that cost.
func (s *Settings) SamplesEnvironmentShadows() bool {
	return s.AmbientOcclusion && s.View.IsLit() || s.FloorShadow
}
