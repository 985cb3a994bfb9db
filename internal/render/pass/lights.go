package pass

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// With more than maxUngriddedLightCount lights, the frustum is divided into a grid of cells, each with a list of the
// lights that affect it.
const (
	maxUngriddedLightCount          = 4
	lightGridWidth, lightGridHeight = 16, 9
	lightGridDepth                  = 12
)

// light is a punctual light in world space.
type light struct {
	scene.Light
	position, toLight mgl64.Vec3 // toLight is the unit vector opposite to the direction of emission
	radius            float64    // the light is culled beyond this distance
}

// lightGridBlock is the part of frameBlock that describes the light grid; see shaders/include/frame.glsl.
type lightGridBlock struct{ depthPlane, size, scale mgl32.Vec4 }

// lightTable builds the buffer texture from which punctual.glsl reads the lights.
type lightTable struct {
	lights []light
	texels []mgl32.Vec4
	cells  [][]float32 // by cell: the texel offsets of the lights that affect it
	table  gpu.Table
}

// collectLights fills t.lights with the sun and the model's visible lights, if the settings enable them.
func (t *lightTable) collectLights(f *Frame) {
	t.lights = t.lights[:0]
	s := &f.Settings
	if !s.View.IsLit() || f.Model == nil {
		return
	}
	if s.SunIntensity > 0 {
		// The sun direction is computed in light space, which has the axes of the environment map, with +Y up. Those
		// axes rotate by LightRotation, so that angle is subtracted to keep the sun fixed in world space.
		sinA, cosA := math.Sincos(mgl64.DegToRad(s.SunAzimuth - s.LightRotation))
		sinE, cosE := math.Sincos(mgl64.DegToRad(s.SunElevation))
		sun := scene.Light{Kind: scene.Directional, Color: [3]float32{1, 1, 1}, Intensity: float32(s.SunIntensity)}
		t.lights = append(t.lights, light{Light: sun, toLight: f.View.WorldToLight.Transpose().Mul3x1(mgl64.Vec3{sinA * cosE, sinE, cosA * cosE})})
	}
	for _, node := range f.Model.LightNodes {
		world := &f.Pose.WorldMatrices[node]
		l := light{Light: f.Pose.Lights[f.Model.Source.Nodes[node].Light], position: world.Col(3).Vec3(), toLight: mgl64.Vec3{0, 0, 1}}
		if z := world.Col(2).Vec3(); z.Len() > 0 {
			l.toLight = z.Normalize()
		}
		if s.FileLights && f.Pose.Visible[node] && l.Intensity > 0 {
			t.lights = append(t.lights, l)
		}
	}
	// A light's radius is the distance at which its illuminance falls to minIlluminance. That illuminance changes a
	// black pixel by a quarter of an 8-bit step; 12.92 is the slope of the sRGB curve at 0. The threshold is divided by
	// sqrt(light count), because the contributions of the lights are summed.
	minIlluminance := math.Pi / (4 * 255 * 12.92) / math.Sqrt(float64(len(t.lights))) / max(s.Exposure, 1e-6)
	for i := range t.lights {
		l := &t.lights[i]
		if l.radius = math.Sqrt(float64(l.Intensity*max(l.Color[0], l.Color[1], l.Color[2])) / minIlluminance); l.Range > 0 {
			l.radius = min(l.radius, float64(l.Range))
		}
	}
}

// bindTable uploads and binds the table, and returns the grid's uniforms. The table contains the offset and length of
// each cell's light list, then each light with the parameters of its shadow maps, then the light lists.
func (t *lightTable) bindTable(f *Frame) lightGridBlock {
	v, size := &f.View, [3]int{1, 1, 1}
	if len(t.lights) > maxUngriddedLightCount {
		size = [3]int{lightGridWidth, lightGridHeight, lightGridDepth}
	}
	cellCount := size[0] * size[1] * size[2]
	for len(t.cells) < cellCount {
		t.cells = append(t.cells, nil)
	}
	t.texels = slices.Grow(t.texels[:0], cellCount)[:cellCount]
	for i := range t.lights {
		t.addLightToCells(v, &t.lights[i], size)
		t.appendLight(v, &t.lights[i])
		if f.style.HasShadows {
			t.texels = f.Model.lightShadows.appendMaps(t.texels, i, v)
		}
	}
	for i, entries := range t.cells[:cellCount] {
		t.texels[i], t.cells[i] = mgl32.Vec4{float32(len(t.texels)), float32(len(entries))}, entries[:0]
		for _, entry := range entries {
			t.texels = append(t.texels, mgl32.Vec4{entry})
		}
	}
	f.device.StreamTable(&t.table, t.texels)
	f.device.BindTable(program.LightTableUnit, &t.table)
	if f.style.HasShadows {
		f.device.BindTexture(program.ShadowAtlasUnit, f.Model.lightShadows.atlas, f.context.ShadowSampler)
	}
	return lightGridBlock{
		depthPlane: v.ToLightDirection(v.Forward).Vec4(float32(-v.Near)).Mul(float32(1 / (v.Far - v.Near))),
		size:       mgl32.Vec4{float32(size[0]), float32(size[1]), float32(size[2])},
		scale:      mgl32.Vec4{float32(size[0]) / float32(v.Size.X), float32(size[1]) / float32(v.Size.Y)},
	}
}

// addLightToCells adds l to each cell that the light's bounding box intersects. It records len(t.texels) as the light's
// offset, so the caller must append l to t.texels next.
func (t *lightTable) addLightToCells(v *view.View, l *light, size [3]int) {
	rect, firstSlice, lastSlice := image.Rectangle{Max: v.Size}, 0, size[2]-1
	if l.Kind != scene.Directional {
		depth, isVisible := v.TestSphere(&l.position, l.radius)
		extent := mgl64.Vec3{l.radius, l.radius, l.radius}
		if rect = v.ComputeScreenBounds(scene.Box{Min: l.position.Sub(extent), Max: l.position.Add(extent)}); !isVisible || rect.Empty() {
			return
		}
		getSlice := func(depth float64) int {
			return int(min(math.Sqrt(max(depth-v.Near, 0)/(v.Far-v.Near))*float64(size[2]), float64(size[2]-1)))
		}
		firstSlice, lastSlice = getSlice(depth-l.radius), getSlice(depth+l.radius)
	}
	for z := firstSlice; z <= lastSlice; z++ {
		for y := rect.Min.Y * size[1] / v.Size.Y; y*v.Size.Y < rect.Max.Y*size[1]; y++ {
			for x := rect.Min.X * size[0] / v.Size.X; x*v.Size.X < rect.Max.X*size[0]; x++ {
				cell := &t.cells[(z*size[1]+y)*size[0]+x]
				*cell = append(*cell, float32(len(t.texels)))
			}
		}
	}
}

// appendLight appends the origin, intensity and cone texels that sampleLight in punctual.glsl reads.
func (t *lightTable) appendLight(v *view.View, l *light) {
	origin, intensity, cone := v.ToLightDirection(l.toLight).Vec4(0), mgl32.Vec3(l.Color).Mul(l.Intensity).Vec4(0), mgl32.Vec4{3: 1}
	if l.Kind != scene.Directional {
		if origin = v.ToLightPosition(l.position).Vec4(1); l.Range > 0 {
			intensity[3] = 1 / l.Range
		}
	}
	if l.Kind == scene.Spot {
		cosOuter := math.Cos(float64(l.OuterCone))
		scale := 1 / max(math.Cos(float64(l.InnerCone))-cosOuter, 1e-3)
		cone = v.ToLightDirection(l.toLight.Mul(-scale)).Vec4(float32(-cosOuter * scale))
	}
	t.texels = append(t.texels, origin, intensity, cone)
}
