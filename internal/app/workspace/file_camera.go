package workspace

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/scene"
)

// maxViewAngle is the largest value of the camera-view-angle option, in degrees.
const maxViewAngle = 179

// trackFileCamera copies the pose and projection of the selected file camera (a camera defined in the model file) to the
// controller, and its clip planes to w.camera.
func (w *Workspace) trackFileCamera() {
	w.camera.ClipPlanes = camera.ClipPlanes{}
	d := w.GetPrimary()
	if d == nil || d.CameraNode == scene.None {
		return
	}
	world, fileCamera := &d.Pose.WorldMatrices[d.CameraNode], d.Pose.Cameras[d.Model.Nodes[d.CameraNode].Camera]
	eye, forward := world.Col(3).Vec3(), world.Col(2).Vec3().Normalize().Mul(-1)
	// A file camera has no target, so the orbit target is placed on the view axis at the depth of the model's centre. The depth
	// is at least a quarter of the model's radius.
	distance := 1.0
	if !d.Bounds.IsEmpty() {
		distance = max(d.Bounds.GetCenter().Sub(eye).Dot(forward), d.Bounds.GetRadius()/4)
	}
	pose, options := controls.Pose{Eye: eye, Target: eye.Add(forward.Mul(distance)), Up: world.Col(1).Vec3()}, w.settings.Controls
	halfHeight := fitHalfHeight(&fileCamera, max(w.camera.Width, 1)/max(w.camera.Height, 1))
	if options.Orthographic = fileCamera.Orthographic; fileCamera.Orthographic {
		pose.Eye = pose.Target.Sub(forward.Mul(halfHeight / math.Tan(mgl64.DegToRad(options.ViewAngle)/2)))
	} else {
		options.ViewAngle = min(mgl64.RadToDeg(2*math.Atan(halfHeight)), maxViewAngle)
	}
	if w.controller.SetOptions(options) != nil || w.controller.SetPose(pose) != nil {
		d.Model.Report.Add(scene.Violation, fmt.Sprint("/nodes/", d.CameraNode), "the camera has a degenerate transform or field of view")
		w.detachFileCamera()
		return
	}
	// Animated clip distances are not validated. If Near is not less than Far, the camera uses automatic clip planes.
	planes := camera.ClipPlanes{Near: max(float64(fileCamera.Near), 0), Far: cmp.Or(float64(fileCamera.Far), math.Inf(1))}
	if fileCamera.Orthographic {
		offset := w.camera.GetDepth(eye) // the distance by which pose.Eye was moved along the view axis to set the view height
		planes.Near, planes.Far = planes.Near+offset, planes.Far+offset
	}
	w.camera.ClipPlanes = planes
}

// fitHalfHeight returns half the height of the smallest view that has aspectRatio and contains the view of fileCamera. The glTF
// specification forbids cropping or stretching the view of fileCamera. For a perspective camera, the height is measured at
// depth 1.
func fitHalfHeight(fileCamera *scene.Camera, aspectRatio float64) float64 {
	if fileCamera.Orthographic {
		return max(math.Abs(float64(fileCamera.HalfHeight)), math.Abs(float64(fileCamera.HalfWidth))/aspectRatio)
	}
	return math.Tan(float64(fileCamera.ViewAngle)/2) * max(1, float64(fileCamera.AspectRatio)/aspectRatio)
}

// detachFileCamera deselects the file camera. It preserves the projection, so that the image does not change abruptly, and
// restores the automatic clip planes.
func (w *Workspace) detachFileCamera() {
	if d := w.GetPrimary(); d != nil && d.CameraNode != scene.None {
		d.CameraNode, w.camera.ClipPlanes = scene.None, camera.ClipPlanes{}
		w.Messages.ReportError(w.UpdateSettings(func(s *config.Settings) { s.Camera, s.Controls = "", w.controller.GetOptions() }))
	}
}
