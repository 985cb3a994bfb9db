package gltf

import (
	"math"
	"strings"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

const (
	perspectivePrefix  = "perspective/"
	orthographicPrefix = "orthographic/"
)

// getProjectionPrefix returns the JSON path prefix of the properties of the camera's projection type.
func getProjectionPrefix(camera *scene.Camera) string {
	if camera.Orthographic {
		return orthographicPrefix
	}
	return perspectivePrefix
}

func (r *reader) convertCameras() {
	for i, declared := range r.doc.Cameras {
		location := newElementPath("cameras", i)
		r.model.Cameras = append(r.model.Cameras, scene.Camera{
			Name: r.resolveName(declared.ParseText("name"), location), Orthographic: declared.ParseString("type") == "orthographic", ViewAngle: math.Pi / 4, HalfHeight: 1,
		})
		camera := &r.model.Cameras[i]
		for _, p := range cameraProperties {
			if strings.HasPrefix(p.path, getProjectionPrefix(camera)) {
				r.readProperty(declared, p.path, p.validRange, scene.Target{Field: p.field, Index: i}, location)
			}
		}
		r.repairCamera(camera, declared, location)
	}
}

func (r *reader) repairCamera(camera *scene.Camera, declared document.Properties, location jsonPath) {
	prefix := getProjectionPrefix(camera)
	if camera.HalfWidth, camera.HalfHeight = max(camera.HalfWidth, -camera.HalfWidth), max(camera.HalfHeight, -camera.HalfHeight); camera.HalfHeight == 0 {
		camera.HalfHeight = 1
		r.reportRepair(location.withProperty(prefix+"ymag"), "0 is out of range, and is replaced with 1")
	}
	if !declared.Has(prefix+"yfov") && !declared.Has(prefix+"ymag") {
		r.reportRepair(location, "camera has neither yfov nor ymag; a default is used")
	}
	if camera.Far > 0 && camera.Far <= camera.Near {
		r.reportRepair(location.withProperty(prefix+"zfar"), "%g does not exceed znear %g; both are ignored", camera.Far, camera.Near)
		camera.Near, camera.Far = 0, 0
	}
}
