package glb

import "orbitviewer/internal/scene"

type animation struct {
	Name     string    `json:"name,omitempty"`
	Channels []channel `json:"channels"`
	Samplers []sampler `json:"samplers"`
}

type channel struct {
	Sampler int `json:"sampler"`
	Target  struct {
		Node int    `json:"node"`
		Path string `json:"path"`
	} `json:"target"`
}

type sampler struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation"`
}

// addClips encodes the model's animation clips. It stores every output as SCALAR, which package gltf accepts for any
// target.
func (e *encoder) addClips() {
	paths := [...]string{scene.NodeTranslation: "translation", scene.NodeRotation: "rotation", scene.NodeScale: "scale", scene.NodeWeights: "weights"}
	interpolations := [...]string{scene.InterpolationLinear: "LINEAR", scene.InterpolationStep: "STEP", scene.InterpolationCubic: "CUBICSPLINE"}
	for _, clip := range e.model.Clips {
		encoded := animation{Name: clip.Name}
		for _, c := range clip.Channels {
			if int(c.Target.Field) >= len(paths) {
				continue
			}
			binding := channel{Sampler: len(encoded.Samplers)}
			binding.Target.Node, binding.Target.Path = c.Target.Index, paths[c.Target.Field]
			encoded.Channels = append(encoded.Channels, binding)
			encoded.Samplers = append(encoded.Samplers, sampler{
				addAccessor(e, c.Times, newFloatType("SCALAR")), addAccessor(e, c.Values, newFloatType("SCALAR")), interpolations[c.Interpolation],
			})
		}
		e.Animations, e.result.ClipStartTimes = append(e.Animations, encoded), append(e.result.ClipStartTimes, clip.StartTime)
	}
}
