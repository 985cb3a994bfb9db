package glb

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

const (
	lightsExtension     = "KHR_lights_punctual"
	visibilityExtension = "KHR_node_visibility"
)

type node struct {
	Name        string      `json:"name,omitempty"`
	Children    []int       `json:"children,omitempty"`
	Matrix      *mgl64.Mat4 `json:"matrix,omitzero"`
	Translation *mgl64.Vec3 `json:"translation,omitzero"`
	Rotation    *mgl64.Vec4 `json:"rotation,omitzero"`
	Scale       *mgl64.Vec3 `json:"scale,omitzero"`
	Weights     []float32   `json:"weights,omitempty"`
	Mesh        *int        `json:"mesh,omitzero"`
	Skin        *int        `json:"skin,omitzero"`
	Camera      *int        `json:"camera,omitzero"`
	Extensions  object      `json:"extensions,omitempty"`
}

// omitDefault returns a pointer to value, or nil if value equals defaultValue.
func omitDefault[T comparable](value, defaultValue T) *T {
	if value == defaultValue {
		return nil
	}
	return new(value)
}

func (e *encoder) addNodes() {
	e.Nodes = make([]node, len(e.model.Nodes))
	for i := range e.model.Nodes {
		n, encoded := &e.model.Nodes[i], &e.Nodes[i]
		*encoded = node{
			Name: n.Name, Children: n.Children, Matrix: n.Matrix, Weights: n.Weights,
			Mesh: omitDefault(n.Mesh, scene.None), Skin: omitDefault(n.Skin, scene.None), Camera: omitDefault(n.Camera, scene.None),
		}
		if n.Matrix == nil {
			encoded.Translation, encoded.Scale = omitDefault(n.Translation, mgl64.Vec3{}), omitDefault(n.Scale, mgl64.Vec3{1, 1, 1})
			encoded.Rotation = omitDefault(n.Rotation.V.Vec4(n.Rotation.W), mgl64.Vec4{3: 1})
		}
		if n.Hidden || n.Light != scene.None {
			encoded.Extensions = object{}
		}
		if n.Hidden {
			encoded.Extensions[visibilityExtension] = object{"visible": false}
		}
		if n.Light != scene.None {
			encoded.Extensions[lightsExtension] = object{"light": n.Light}
		}
	}
	for _, s := range e.model.Scenes {
		e.Scenes = append(e.Scenes, object{"name": s.Name, "nodes": s.Roots})
	}
	e.Scene = e.model.DefaultScene
}

func (e *encoder) addSkins() {
	for _, skin := range e.model.Skins {
		matrices := make([]mgl32.Mat4, len(skin.InverseBindMatrices))
		for i := range matrices {
			for j, value := range skin.InverseBindMatrices[i] {
				matrices[i][j] = float32(value)
			}
		}
		e.Skins = append(e.Skins, object{"name": skin.Name, "joints": skin.Joints, "inverseBindMatrices": addAccessor(e, matrices, newFloatType("MAT4"))})
	}
}

func (e *encoder) addCameras() {
	for _, camera := range e.model.Cameras {
		kind, projection := "perspective", object{"yfov": camera.ViewAngle, "aspectRatio": omitDefault(camera.AspectRatio, 0)}
		if camera.Orthographic {
			kind, projection = "orthographic", object{"xmag": camera.HalfWidth, "ymag": camera.HalfHeight}
		}
		projection["znear"], projection["zfar"] = camera.Near, omitDefault(camera.Far, 0)
		e.Cameras = append(e.Cameras, object{"name": camera.Name, "type": kind, kind: projection})
	}
}

func (e *encoder) addLights() {
	var lights []object
	for _, light := range e.model.Lights {
		lights = append(lights, object{
			"name": light.Name, "type": [...]string{scene.Directional: "directional", scene.Point: "point", scene.Spot: "spot"}[light.Kind],
			"color": light.Color, "intensity": light.Intensity, "range": omitDefault(light.Range, 0),
			"spot": object{"innerConeAngle": light.InnerCone, "outerConeAngle": light.OuterCone},
		})
	}
	if lights != nil {
		e.Extensions = object{lightsExtension: object{"lights": lights}}
	}
}
