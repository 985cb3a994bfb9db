package usd

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// maxIlluminance is the illuminance, in lux, at which a white surface is about as bright as under the viewer's default
// lighting. The limit is needed because a USD scene may be authored for a camera exposure thousands of times lower than
// the viewer's.
const maxIlluminance = math.Pi

func isLightType(typeName string) bool {
	return slices.Contains([]string{"DistantLight", "SphereLight", "DiskLight", "RectLight", "CylinderLight"}, typeName)
}

// lightSource is a light prim and its node. convertLights converts it after the model's bounds are known.
type lightSource struct {
	prim *stage.Prim
	node int
}

// getInput returns the light's attribute "inputs:"+name. It falls back to the unprefixed name, which USD used before
// version 21.02.
func (l lightSource) getInput(name string) stage.Attribute {
	if attribute := l.prim.GetAttribute("inputs:" + name); attribute.HasValue() {
		return attribute
	}
	return l.prim.GetAttribute(name)
}

// evaluateLight returns the punctual light that approximates the area light at time. The UsdLuxLightAPI intensity is a
// luminance, so it is multiplied by the light's projected area. scale is the world scale of the light's node. The
// fallback values are the UsdLux defaults.
func (l lightSource) evaluateLight(time, scale float64) scene.Light {
	getNumber := func(name string, fallback float64) float64 { return max(0, l.getInput(name).GetNumber(time, fallback)) }
	light := scene.Light{Kind: scene.Point, Color: [3]float32{1, 1, 1}}
	// For a distant light, projectedArea is a solid angle. normalizedArea replaces projectedArea if the "normalize"
	// input is set or projectedArea is 0.
	radius, defaultIntensity := scale*getNumber("radius", 0.5), 1.0
	projectedArea, normalizedArea := math.Pi*radius*radius, 1.0
	switch l.prim.TypeName {
	case "DistantLight":
		sin := math.Sin(mgl64.DegToRad(min(getNumber("angle", 0.53), 180)) / 2)
		light.Kind, defaultIntensity, projectedArea = scene.Directional, 50000, cmp.Or(math.Pi*sin*sin, 1)
	case "SphereLight":
		normalizedArea = 0.25
	case "CylinderLight":
		projectedArea, normalizedArea = 2*radius*scale*getNumber("length", 1), 1/math.Pi
	case "RectLight":
		projectedArea = scale * scale * getNumber("width", 1) * getNumber("height", 1)
		fallthrough
	default:
		light.Kind, light.OuterCone = scene.Spot, math.Pi/2
	}
	if getNumber("normalize", 0) != 0 || projectedArea == 0 {
		projectedArea = normalizedArea
	}
	if angle := mgl64.DegToRad(getNumber("shaping:cone:angle", 180)); angle < math.Pi/2 && light.Kind != scene.Directional {
		light.Kind, light.OuterCone, light.InnerCone = scene.Spot, float32(angle), float32(angle*(1-min(1, getNumber("shaping:cone:softness", 0))))
	}
	intensity := getNumber("intensity", defaultIntensity) * math.Exp2(l.getInput("exposure").GetNumber(time, 0)) * projectedArea
	if color, width := l.getInput("color").GetTuple(time); width == 3 {
		maxChannel := max(1, color[0], color[1], color[2])
		light.Color, intensity = scene.ToFloat32(mgl64.Vec3{max(0, color[0]), max(0, color[1]), max(0, color[2])}.Mul(1/maxChannel)), intensity*maxChannel
	}
	light.Intensity = timeline.ToFiniteFloat32(intensity)
	return light
}

// convertLights adds c.lightSources to the model. If their total illuminance at the centre of the model exceeds
// maxIlluminance, it scales all intensities by one factor to meet that limit.
func (c *converter) convertLights() {
	if c.lightSources == nil {
		return
	}
	worldMatrices := c.computeWorldMatrices()
	center, radius := c.estimateBoundingSphere(worldMatrices)
	illuminance := 0.0
	for _, l := range c.lightSources {
		world := worldMatrices[l.node]
		light := l.evaluateLight(c.timeline.RestTime, mgl64.ExtractMaxScale(world))
		if distance := max(world.Col(3).Vec3().Sub(center).Len(), radius/2); light.Kind == scene.Directional {
			illuminance += float64(light.Intensity)
		} else if distance > 0 {
			illuminance += float64(light.Intensity) / (distance * distance)
		}
	}
	intensityScale := float32(min(1, maxIlluminance/illuminance))
	for _, l := range c.lightSources {
		evaluateScaled := func(time float64) []scene.Light {
			light := l.evaluateLight(time, mgl64.ExtractMaxScale(worldMatrices[l.node]))
			light.Name, light.Intensity = c.Nodes[l.node].Name, light.Intensity*intensityScale
			return []scene.Light{light}
		}
		c.Nodes[l.node].Light, c.Lights = len(c.Lights), append(c.Lights, evaluateScaled(c.timeline.RestTime)...)
		times := c.timeline.ListKeyTimes(l.getInput("intensity"), l.getInput("exposure"), l.getInput("color"))
		for _, field := range [...]scene.Field{scene.LightColor, scene.LightIntensity} {
			c.timeline.AddSampledTrack(scene.Target{Field: field, Index: c.Nodes[l.node].Light}, times, func(time float64) []float32 {
				return scene.Target{Field: field}.ResolveValues(nil, evaluateScaled(time), nil)
			})
		}
		if l.getInput("enableColorTemperature").GetNumber(c.timeline.RestTime, 0) != 0 {
			c.stage.WarnUnsupported(l.prim.GetPath(), "the colour temperature of a light is not applied")
		}
	}
}

// estimateBoundingSphere returns an approximate bounding sphere of the model. It uses two corners of each primitive's
// bounds, and ignores instances and skins.
func (c *converter) estimateBoundingSphere(worldMatrices []mgl64.Mat4) (center mgl64.Vec3, radius float64) {
	bounds, isEmpty := scene.NewEmptyBox(), true
	for i := range c.Nodes {
		if c.Nodes[i].Mesh == scene.None {
			continue
		}
		for _, primitive := range c.Meshes[c.Nodes[i].Mesh].Primitives {
			bounds = bounds.Extend(scene.TransformPoint(&worldMatrices[i], primitive.Bounds.Min)).Extend(scene.TransformPoint(&worldMatrices[i], primitive.Bounds.Max))
			isEmpty = false
		}
	}
	if isEmpty {
		return center, 0
	}
	return bounds.Min.Add(bounds.Max).Mul(0.5), bounds.Max.Sub(bounds.Min).Len() / 2
}
