package app

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/render"
	"orbitviewer/internal/scene"
)

// warmUpPreloadedModel draws the preloaded model offscreen, so that the driver compiles its shaders before the user opens it.
// The preloaded model is a playlist entry that has been loaded in the background. Each call draws for one time slice, and
// reports whether another call is needed.
func (l *frameLoop) warmUpPreloadedModel() (hasMore bool) {
	d := l.app.workspace.GetWarmUpDocument()
	if d == nil || l.app.graphics.models[d] == l.warmedUpModel {
		return false
	}
	if !l.host.viewport.WarmUp(func() render.FrameParams { return l.buildWarmUpParams(d) }) {
		return true
	}
	l.warmedUpModel = l.app.graphics.models[d]
	return false
}

// buildWarmUpParams returns the parameters of a small frame that uses the window's settings. Its camera has the whole model of
// d in view.
func (l *frameLoop) buildWarmUpParams(d *workspace.Document) render.FrameParams {
	const imageSize, viewAngleDegrees, distanceInRadii = 32, 30, 4
	bounds, _ := d.Pose.ComputeFramingBounds(scene.None)
	if bounds.IsEmpty() || bounds.GetRadius() == 0 {
		bounds = scene.Box{Max: mgl64.Vec3{1, 1, 1}}
	}
	params := l.params
	params.ModelInstance, params.Up, params.Bounds, params.Overlay = l.app.graphics.getInstance(d), d.Model.Up, bounds, nil
	params.Size, params.RightInset = image.Pt(imageSize, imageSize), 0
	params.Camera = camera.Camera{ViewAngle: mgl64.DegToRad(viewAngleDegrees), Width: imageSize, Height: imageSize}
	eyeDirection := d.Model.Up.Add(mgl64.Vec3{0.5, 0.5, 0.5}).Normalize() // above the floor, for any up axis
	params.Camera.LookAt(bounds.GetCenter().Add(eyeDirection.Mul(distanceInRadii*bounds.GetRadius())), bounds.GetCenter(), d.Model.Up)
	return params
}
