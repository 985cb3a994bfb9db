package gltf

import (
	"math"

	"orbitviewer/internal/scene"
)

const lightsPath = "extensions/KHR_lights_punctual/lights"

func (r *reader) convertLights() {
	for i, declared := range r.doc.Extensions.Lights.Lights {
		location := newElementPath(lightsPath, i)
		r.model.Lights = append(r.model.Lights, scene.Light{
			Name: r.resolveName(declared.ParseText("name"), location), Color: [3]float32{1, 1, 1}, Intensity: 1, OuterCone: math.Pi / 4,
		})
		for _, p := range lightProperties {
			r.readProperty(declared, p.path, p.validRange, scene.Target{Field: p.field, Index: i}, location)
		}
		switch light, lightType := &r.model.Lights[i], declared.ParseString("type"); lightType {
		case "directional":
			light.Range = 0
		case "point":
			light.Kind = scene.Point
		case "spot":
			if light.Kind = scene.Spot; light.InnerCone > light.OuterCone {
				light.InnerCone = light.OuterCone
				r.reportRepair(location.withProperty("spot"), "innerConeAngle exceeds outerConeAngle, and is clamped to it")
			}
		default:
			light.Intensity = 0
			r.reportRepair(location, "invalid light type %.20q; intensity is set to 0", lightType)
		}
	}
}
