package assimp

// #include <assimp/light.h>
import "C"

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// maxTotalIlluminance limits the total illuminance of the file's lights at the model's centre, in lux. The total
// excludes the environment lighting.
const maxTotalIlluminance = 1.5

// attachmentConverter converts attachments: the cameras and lights that are attached to nodes.
type attachmentConverter struct {
	*converter
	worldMatrices []mgl64.Mat4
	bounds        scene.Box
}

func (c *converter) convertCamerasAndLights() {
	if c.imported.mNumCameras == 0 && c.imported.mNumLights == 0 && c.document.Cameras == nil {
		return
	}
	p := &attachmentConverter{c, c.computeWorldMatrices(), scene.NewEmptyBox()}
	for i, node := range c.Nodes {
		if node.Mesh != scene.None {
			for _, primitive := range c.Meshes[node.Mesh].Primitives {
				p.bounds = p.bounds.Union(primitive.Bounds.Transform(&p.worldMatrices[i]))
			}
		}
	}
	p.convertCameras()
	p.convertLights()
}

// addAttachment returns the node for a camera or light, and that node's world position. The node's -Z axis points along
// direction.
// id is Assimp's name of the node to attach to. If several nodes have that name, successive calls use successive nodes.
// occurrenceCounts stores the number of earlier calls for each id.
func (p *attachmentConverter) addAttachment(id string, position, direction, up mgl64.Vec3, occurrenceCounts map[string]int) (*scene.Node, mgl64.Vec3) {
	node, parentMatrix := scene.NewNode(p.getName(id)), mgl64.Ident4()
	if owners := p.nodesByID[id]; owners != nil {
		node.Parent = owners[occurrenceCounts[id]%len(owners)]
		parentMatrix = p.worldMatrices[node.Parent]
	}
	if occurrenceCounts[id]++; p.format == ThreeDS {
		// For 3DS, Assimp returns position and direction in world coordinates. For an animated node, Assimp always
		// returns the direction +Z. Replace that value with the direction to the model's centre.
		if up = p.Up; direction == up {
			direction = p.bounds.GetCenter().Sub(position)
		}
	}
	if direction.Cross(up).Len() == 0 {
		up = mgl64.Vec3{direction[2], direction[0], -direction[1]}
	}
	matrix := mgl64.LookAtV(position, position.Add(direction), up).Inv()
	if p.format == ThreeDS {
		matrix = parentMatrix.Inv().Mul4(matrix)
	}
	if !isFiniteMatrix(matrix) || matrix.Det() == 0 {
		matrix = mgl64.Ident4()
	}
	worldPosition := parentMatrix.Mul4(matrix).Col(3).Vec3()
	if owner := node.Parent; owner != scene.None && matrix == mgl64.Ident4() && p.Nodes[owner].Camera == scene.None && p.Nodes[owner].Light == scene.None {
		return &p.Nodes[owner], worldPosition
	}
	node.Transform = scene.DecomposeMatrix(&matrix)
	index := p.AddNode(node)
	return &p.Nodes[index], worldPosition
}

// convertCameras adds the file's cameras. It ignores the clip planes that Assimp returns, because Assimp's defaults are
// indistinguishable from values in the file.
func (p *attachmentConverter) convertCameras() {
	occurrenceCounts := map[string]int{}
	for _, imported := range toSlice(p.imported.mCameras, p.imported.mNumCameras) {
		node, _ := p.addAttachment(toString(&imported.mName), toVector(imported.mPosition), toVector(imported.mLookAt), toVector(imported.mUp), occurrenceCounts)
		camera := scene.Camera{Name: node.Name, AspectRatio: max(toFinite(float64(imported.mAspect)), 0), ViewAngle: math.Pi / 4}
		aspectRatio := cmp.Or(float64(camera.AspectRatio), 4.0/3)
		const minViewAngle, maxViewAngle = 1e-3, 3 // radians
		if angle := 2 * math.Atan(math.Tan(p.getHorizontalAngle(imported)/2)/aspectRatio); angle > minViewAngle && angle < maxViewAngle {
			camera.ViewAngle = float32(angle)
		}
		node.Camera, p.Cameras = len(p.Cameras), append(p.Cameras, camera)
	}
	for _, camera := range p.document.Cameras {
		if p.nodesByID[camera.NodeID] != nil {
			node, _ := p.addAttachment(camera.NodeID, mgl64.Vec3{}, mgl64.Vec3{0, 0, -1}, mgl64.Vec3{0, 1, 0}, occurrenceCounts)
			camera.Name = node.Name
			node.Camera, p.Cameras = len(p.Cameras), append(p.Cameras, camera.Camera)
		}
	}
}

// getHorizontalAngle returns the full horizontal field of view of camera, in radians.
func (c *converter) getHorizontalAngle(camera *aiCamera) float64 {
	switch angle := float64(camera.mHorizontalFOV); {
	case c.format == ThreeDS: // Assimp interprets the focal length, in millimetres, as an angle in degrees
		const filmWidthMillimetres = 36
		return 2 * math.Atan(filmWidthMillimetres/2/mgl64.RadToDeg(angle))
	case c.format == FBX && isVersionAtLeast(5, 3): // these Assimp versions return the half-angle
		return 2 * angle
	default:
		return angle
	}
}

// convertLights adds the file's lights. These formats have no photometric unit, and their lights rarely attenuate with
// distance. A point or spot light therefore gets the intensity distance², which gives 1 lux at the model's centre. All
// intensities are then scaled down if their total illuminance exceeds maxTotalIlluminance.
func (p *attachmentConverter) convertLights() {
	occurrenceCounts, totalIlluminance := map[string]int{}, 0.0
	for _, imported := range toSlice(p.imported.mLights, p.imported.mNumLights) {
		light, direction := scene.Light{Kind: scene.Point, OuterCone: math.Pi / 4}, toVector(imported.mDirection)
		switch imported.mType {
		case C.aiLightSource_AMBIENT:
			continue // the environment lighting replaces an ambient light
		case C.aiLightSource_POINT:
			direction = mgl64.Vec3{0, 0, -1}
		case C.aiLightSource_DIRECTIONAL:
			light.Kind = scene.Directional
		case C.aiLightSource_SPOT:
			light.Kind = scene.Spot
			light.InnerCone, light.OuterCone = p.getConeAngles(imported)
		default:
			p.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf("light %.80q: area and volume lights are not supported", p.getName(toString(&imported.mName))))
			continue
		}
		node, position := p.addAttachment(toString(&imported.mName), toVector(imported.mPosition), direction, mgl64.Vec3{0, 1, 0}, occurrenceCounts)
		color := imported.mColorDiffuse
		light.Color = [3]float32{max(toFinite(float64(color.r)), 0), max(toFinite(float64(color.g)), 0), max(toFinite(float64(color.b)), 0)}
		peak := max(light.Color[0], light.Color[1], light.Color[2], 1)
		for i := range light.Color {
			light.Color[i] /= peak
		}
		if light.Name, light.Intensity = node.Name, 1; light.Kind != scene.Directional {
			distance := max(position.Sub(p.bounds.GetCenter()).Len(), p.bounds.GetRadius()/4)
			light.Intensity = toFinite(distance * distance)
		}
		totalIlluminance += float64(max(light.Color[0], light.Color[1], light.Color[2]))
		node.Light, p.Lights = len(p.Lights), append(p.Lights, light)
	}
	for i := range p.Lights {
		p.Lights[i].Intensity *= float32(min(1, maxTotalIlluminance/totalIlluminance))
	}
}

// getConeAngles returns a spot light's inner and outer half-angles, in radians. Assimp stores full angles.
func (c *converter) getConeAngles(light *aiLight) (inner, outer float32) {
	inner, outer = toFinite(float64(light.mAngleInnerCone)), toFinite(float64(light.mAngleOuterCone))
	if c.format == ThreeDS {
		outer -= inner // Assimp returns inner + falloff, but the 3DS falloff angle alone is the outer angle
	}
	outer = min(max(outer/2, 1e-3), math.Pi/2)
	return min(max(inner/2, 0), outer), outer
}
