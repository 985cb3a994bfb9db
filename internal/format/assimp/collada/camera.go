package collada

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// extractCameras parses each camera instance into Cameras, and removes the instance from Text. Assimp 5.2 skips a
// camera that has no name, and reads a projection correctly only if it is a perspective projection with an aspect
// ratio.
func (p *preparer) extractCameras() {
	for _, instance := range p.byName["instance_camera"] {
		projection := p.resolveURL(instance, "url").findChild("optics").findChild("technique_common").findChild("perspective", "orthographic")
		if p.replaceElement(instance, ""); projection != nil {
			p.Cameras = append(p.Cameras, Camera{p.nodeIDs[instance.parent], parseProjection(projection)})
		}
	}
}

func parseProjection(projection *element) scene.Camera {
	// getNumber returns 0 if the child element is absent, or its value is not between 1e-12 and 1e12.
	getNumber := func(name string) float64 {
		if numbers := projection.findChild(name).parseNumbers(); len(numbers) > 0 && numbers[0] > 1e-12 && numbers[0] < 1e12 {
			return numbers[0]
		}
		return 0
	}
	camera := scene.Camera{Orthographic: projection.name == "orthographic", Near: float32(getNumber("znear"))}
	if far := float32(getNumber("zfar")); far > camera.Near {
		camera.Far = far
	}
	halfWidth, halfHeight, aspectRatio := getNumber("xmag"), getNumber("ymag"), getNumber("aspect_ratio")
	if !camera.Orthographic {
		toHalfExtent := func(degrees float64) float64 { return math.Tan(mgl64.DegToRad(min(degrees, 179)) / 2) }
		halfWidth, halfHeight = toHalfExtent(getNumber("xfov")), toHalfExtent(getNumber("yfov"))
	}
	halfHeight = cmp.Or(halfHeight, halfWidth/cmp.Or(aspectRatio, 1), 0.5)
	halfWidth = cmp.Or(halfWidth, halfHeight*aspectRatio)
	if camera.Orthographic {
		camera.HalfWidth, camera.HalfHeight = float32(halfWidth), float32(halfHeight)
	} else {
		camera.ViewAngle, camera.AspectRatio = float32(2*math.Atan(halfHeight)), float32(halfWidth/halfHeight)
	}
	return camera
}
