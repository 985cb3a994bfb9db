package pass

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// maxShadowLightCount is the maximum number of shadow-casting lights. The lights that are brightest at the model are
// selected.
const maxShadowLightCount = 16

// lightShadows caches the shadow maps of the punctual lights. An interactive frame reuses them if only the camera has
// moved. A still frame renders them again if the cascades for its view differ from the cached cascades.
type lightShadows struct {
	atlas       gpu.Texture
	maps        []lightShadowMap // the maps of a directional light are ordered from the nearest cascade to the map of the whole model
	columnCount int

	isValid  bool
	casters  casterKey
	lights   []light
	cascades []view.Cascade // depth ranges of the directional lights' maps, excluding the map of the whole model

	nextCascades []view.Cascade
	lightOrder   []int
}

type lightShadowMap struct {
	lightIndex int
	view       view.View
}

var lightShadowPass = Pass{
	Name: "light shadows",
	IsEnabled: func(p *Params) bool {
		s := &p.Settings
		return s.Shadows && s.View.IsLit() && p.Model != nil && p.Model.WorldBounds.GetRadius() > 0 && !p.Model.WorldBounds.IsEmpty() &&
			(s.SunIntensity > 0 || s.FileLights && p.Model.LightNodes != nil)
	},
	DeclareRequirements: func(_ *Params, r *Requirements) { r.IsApproximate = true },
	Execute:             func(f *Frame) error { return f.Model.lightShadows.updateMaps(f) },
}

func (s *lightShadows) updateMaps(f *Frame) error {
	bounds, lights := f.getShadowMapBounds(), f.lights.lights
	s.nextCascades = s.nextCascades[:0]
	if slices.ContainsFunc(lights, func(l light) bool { return l.Kind == scene.Directional }) {
		s.nextCascades = f.appendImageCascades(s.nextCascades, bounds)
	}
	isCurrent := s.isValid && s.casters == f.getCasterKey() && slices.Equal(s.lights, lights)
	if len(lights) == 0 || isCurrent && (!f.IsStill || slices.Equal(s.cascades, s.nextCascades)) {
		return nil
	}
	s.isValid, s.casters, s.lights = false, f.getCasterKey(), append(s.lights[:0], lights...)
	s.cascades, s.nextCascades = s.nextCascades, s.cascades

	atlasSize := min(f.Budget.LightAtlasSize, f.device.MaxRenderTargetSize)
	s.layOutMaps(f, bounds, atlasSize) // called only to count the maps
	s.columnCount = max(int(math.Ceil(math.Sqrt(float64(len(s.maps))))), 2)
	s.layOutMaps(f, bounds, atlasSize/s.columnCount)
	f.device.EnsureTexture(&s.atlas, gpu.TextureDesc{Format: gpu.Depth24, Width: atlasSize, Height: atlasSize})
	for i := range s.maps {
		f.auxiliaryView = s.maps[i].view
		desc := shadowMapDesc{atlas: s.atlas, rect: getAtlasTile(i, s.columnCount, atlasSize/s.columnCount), maxErrorTexels: 0.5, ditherOffset: 0.5}
		if desc.clampsDepth = f.auxiliaryView.IsOrthographic; !desc.clampsDepth {
			desc.maxEnclosureRadius = bounds.GetRadius() / 2
		}
		if _, err := f.renderShadowMap(desc); err != nil {
			return err
		}
	}
	s.isValid = true
	return nil
}

// appendImageCascades appends the cascades for the view of the whole image, so that all tiles use the same cascades.
func (f *Frame) appendImageCascades(cascades []view.Cascade, bounds scene.Box) []view.Cascade {
	tile := f.Tile
	f.Tile = image.Rectangle{}
	imageView := f.UpdateView(1)
	f.Tile = tile
	return imageView.AppendCascades(cascades, bounds)
}

func (s *lightShadows) layOutMaps(f *Frame, bounds scene.Box, size int) {
	s.maps, s.lightOrder = s.maps[:0], s.lightOrder[:0]
	for i := range s.lights {
		s.lightOrder = append(s.lightOrder, i)
	}
	slices.SortStableFunc(s.lightOrder, func(a, b int) int {
		return cmp.Compare(s.lights[b].estimateIlluminance(bounds), s.lights[a].estimateIlluminance(bounds))
	})
	for _, index := range s.lightOrder[:min(len(s.lightOrder), maxShadowLightCount)] {
		if l := &s.lights[index]; l.Kind == scene.Directional {
			s.addDirectionalMaps(&f.View, index, bounds, size)
		} else {
			s.addPerspectiveMaps(&f.View, index, bounds, size)
		}
	}
}

func (l *light) estimateIlluminance(bounds scene.Box) float64 {
	if l.Kind == scene.Directional {
		return float64(l.Intensity)
	}
	distance := max(l.position.Sub(bounds.GetCenter()).Len(), bounds.GetRadius())
	return float64(l.Intensity) / (distance * distance)
}

func (s *lightShadows) addDirectionalMaps(v *view.View, index int, bounds scene.Box, size int) {
	const maxTexelSizeRatio = 0.7 // a cascade is skipped if its texel size exceeds this fraction of the whole-model map's texel size
	boundsCascade := view.NewBoundsCascade(bounds)
	boundsView := v.NewDirectionalShadow(s.lights[index].toLight, bounds, &boundsCascade, size, nil)
	for i := range s.cascades {
		if fitted := v.NewDirectionalShadow(s.lights[index].toLight, bounds, &s.cascades[i], size, nil); fitted.PixelSize < maxTexelSizeRatio*boundsView.PixelSize {
			s.maps = append(s.maps, lightShadowMap{index, fitted})
		}
	}
	s.maps = append(s.maps, lightShadowMap{index, boundsView})
}

// addPerspectiveMaps adds the shadow maps of a point or spot light. One map suffices if the half angle of the spot
// cone, or the half angle that the model subtends, is below maxHalfAngle. Otherwise it adds six cube faces.
func (s *lightShadows) addPerspectiveMaps(v *view.View, index int, bounds scene.Box, size int) {
	const maxHalfAngle = math.Pi / 3
	l, radius := &s.lights[index], bounds.GetRadius()
	toModel := bounds.GetCenter().Sub(l.position)
	// The near plane is at least radius/100 from the light. It thus clips geometry that closely surrounds the light and
	// would otherwise shadow everything, such as a light bulb that is part of a larger mesh.
	near, far := max(toModel.Len()-radius, radius/100), toModel.Len()+1.01*radius
	addMap := func(forward mgl64.Vec3, halfAngle float64) {
		s.maps = append(s.maps, lightShadowMap{index, v.NewPerspectiveShadow(l.position, forward, math.Tan(halfAngle), near, far, size)})
	}
	switch modelAngle := math.Asin(min(radius/toModel.Len(), 1)); {
	case l.Kind == scene.Spot && float64(l.OuterCone) < min(modelAngle, maxHalfAngle):
		addMap(l.toLight.Mul(-1), max(float64(l.OuterCone), 1e-3))
	case modelAngle < maxHalfAngle:
		addMap(toModel.Normalize(), modelAngle)
	default:
		for face := range 6 {
			var forward mgl64.Vec3
			forward[face/2] = float64(1 - face%2*2)
			addMap(forward, math.Pi/4)
		}
	}
}

// appendMaps appends the matrices and atlas regions of one light's shadow maps to texels, in the layout that
// sampleShadow in punctual.glsl reads. A header texel contains the offset and the count of the maps. Five texels per
// map follow.
func (s *lightShadows) appendMaps(texels []mgl32.Vec4, lightIndex int, v *view.View) []mgl32.Vec4 {
	header := len(texels)
	texels = append(texels, mgl32.Vec4{float32(header + 1)})
	for i := range s.maps {
		if shadow := &s.maps[i].view; s.maps[i].lightIndex == lightIndex {
			matrix, origin, scale := view.ToFloat32Mat4(shadow.ComputeTextureMatrix(v)), getAtlasTile(i, s.columnCount, shadow.Size.X).Min, 1/float32(s.atlas.Width)
			texels[header][1]++
			texels = append(texels, matrix.Col(0), matrix.Col(1), matrix.Col(2), matrix.Col(3),
				mgl32.Vec4{float32(origin.X) * scale, float32(origin.Y) * scale, float32(shadow.Size.X) * scale, float32(shadow.PixelSize)})
		}
	}
	return texels
}
