package usd

import (
	"cmp"
	"math"

	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

func (c *converter) convertCamera(prim *stage.Prim, name string, node int) {
	focalLength, clippingRange := prim.GetAttribute("focalLength"), prim.GetAttribute("clippingRange")
	horizontalAperture, verticalAperture := prim.GetAttribute("horizontalAperture"), prim.GetAttribute("verticalAperture")
	isOrthographic := prim.GetAttribute("projection").GetString(c.timeline.RestTime) == "orthographic"
	// The fallback values are the UsdGeomCamera defaults. Apertures and the focal length are in tenths of a scene unit.
	evaluateCamera := func(time float64) []scene.Camera {
		getLength := func(attribute stage.Attribute, fallback float64) float64 {
			return cmp.Or(max(0, attribute.GetNumber(time, 0)), fallback) / 10
		}
		width, height := getLength(horizontalAperture, 20.955), getLength(verticalAperture, 15.2908)
		const minViewAngle, maxViewAngle, minHalfHeight = 1e-6, 3.14, 1e-30 // prevent a singular projection
		camera := scene.Camera{
			Name: name, Orthographic: isOrthographic, ViewAngle: float32(min(max(2*math.Atan(height/2/getLength(focalLength, 50)), minViewAngle), maxViewAngle)),
			AspectRatio: timeline.ToFiniteFloat32(width / height), HalfWidth: timeline.ToFiniteFloat32(width / 2), HalfHeight: max(timeline.ToFiniteFloat32(height/2), minHalfHeight),
		}
		// If clippingRange is not authored, Near and Far remain 0 and the viewer fits the planes to the model. USD's
		// default near distance of 1 would clip a small model.
		if planes, count := clippingRange.GetTuple(time); count == 2 && planes[0] >= 0 && planes[1] > planes[0] {
			camera.Near, camera.Far = timeline.ToFiniteFloat32(planes[0]), timeline.ToFiniteFloat32(planes[1])
		}
		return []scene.Camera{camera}
	}
	for _, offsetName := range [...]string{"horizontalApertureOffset", "verticalApertureOffset"} {
		if prim.GetAttribute(offsetName).GetNumber(c.timeline.RestTime, 0) != 0 {
			c.stage.WarnUnsupported(prim.GetPath(), "%s is not applied", offsetName)
		}
	}
	c.Nodes[node].Camera, c.Cameras = len(c.Cameras), append(c.Cameras, evaluateCamera(c.timeline.RestTime)...)
	times := c.timeline.ListKeyTimes(focalLength, clippingRange, horizontalAperture, verticalAperture)
	for field := scene.CameraViewAngle; field <= scene.CameraFar; field++ {
		c.timeline.AddSampledTrack(scene.Target{Field: field, Index: c.Nodes[node].Camera}, times, func(time float64) []float32 {
			return scene.Target{Field: field}.ResolveValues(nil, nil, evaluateCamera(time))
		})
	}
}
