package workspace

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/scene"
)

// GetCamera returns a copy of the camera that the controller updates. Its Width and Height are the size of the region that
// displays one model, which is half the view's width in a side-by-side comparison. Its InlierBounds is set if a document has
// outliers: small pieces of geometry far from the rest.
func (w *Workspace) GetCamera() camera.Camera {
	result := w.camera
	for d := range w.VisitDocuments {
		if d.unexplodedBounds != d.FullBounds {
			result.InlierBounds = camera.InlierBounds(w.GetBounds())
		}
	}
	return result
}

// GetController returns the orbit controller.
func (w *Workspace) GetController() *controls.Controller { return w.controller }

// FitCamera resizes the camera to the region that displays one model, and reframes the model unless the user has moved the
// camera.
func (w *Workspace) FitCamera() {
	size := w.view.GetViewSize()
	width, height := float64(size.X), float64(size.Y)
	if w.isSideBySide() {
		width /= 2
	}
	framing := controls.FramingOptions{BottomInset: float64(w.view.GetBottomInset()), IsTurntable: w.settings.TurntableFrameCount > 0}
	if w.controller.SetFramingOptions(framing) || width != w.camera.Width || height != w.camera.Height {
		if w.camera.Width, w.camera.Height = width, height; w.controller.IsFramed() {
			w.controller.FrameModel()
		}
		w.trackFileCamera()
	}
}

// updateFraming passes the documents' bounds to the controller and, if resetsCamera is set, moves the camera to its initial
// pose.
func (w *Workspace) updateFraming(resetsCamera bool) error {
	primary := w.GetPrimary()
	if primary == nil {
		return nil
	}
	w.FitCamera()
	bounds := w.GetBounds()
	w.controller.SetModel(bounds.Min, bounds.Max, primary.Model.Up)
	w.controller.SetHullPoints(w.computeModelHullPoints())
	if resetsCamera {
		// Restore the projection from the settings, because the controller may still have that of a camera defined in the
		// previous model's file.
		if err := w.controller.SetOptions(w.settings.Controls); err != nil {
			return config.ToUsageError(err)
		}
		w.controller.FrameModel()
		if err := w.applyPoseSettings(); err != nil {
			return err
		}
		w.framedPose = w.controller.GetPose()
	}
	w.trackFileCamera()
	w.controller.Update(0)
	return nil
}

// computeModelHullPoints returns the points that must be inside the view frustum when the models are framed. It returns nil
// while an animation clip plays or if a document's bounding radius is 0; the controller then frames the bounding box, which
// leaves a larger margin around the models.
func (w *Workspace) computeModelHullPoints() (points []mgl64.Vec3) {
	for d := range w.VisitDocuments {
		if w.playback.isPlaying && len(d.Clips) > 0 || d.Bounds.GetRadius() == 0 {
			return nil
		}
		points = d.Pose.AppendHullPoints(points, d.Bounds)
	}
	return points
}

// isCameraPoseUnchanged reports whether the camera still has the pose of the last framing.
func (w *Workspace) isCameraPoseUnchanged() bool {
	return w.controller.IsFramed() || w.controller.GetPose() == w.framedPose
}

func hasPoseChange(a, b *config.Settings) bool {
	return a.CameraPosition != b.CameraPosition || a.CameraFocalPoint != b.CameraFocalPoint || a.CameraViewUp != b.CameraViewUp
}

// resolvePose returns the current pose with the position, focal point and up vector options of s applied, and reports whether
// any of those options is set. If s.CameraViewUp is unset, the pose has no roll.
func (w *Workspace) resolvePose(s *config.Settings) (pose controls.Pose, isSet bool) {
	pose = w.controller.GetPose()
	if target := s.CameraFocalPoint; target.IsSet {
		pose.Eye, pose.Target = pose.Eye.Add(target.Value.Sub(pose.Target)), target.Value
	}
	if s.CameraPosition.IsSet {
		pose.Eye = s.CameraPosition.Value
	}
	pose.Up = s.CameraViewUp.Value
	return pose, s.CameraPosition.IsSet || s.CameraFocalPoint.IsSet || s.CameraViewUp.IsSet
}

func (w *Workspace) applyPoseSettings() error {
	if pose, isSet := w.resolvePose(&w.settings); isSet {
		if err := w.controller.SetPose(pose); err != nil {
			return config.ToUsageError(err)
		}
		w.controller.SaveHomeView()
	}
	return nil
}

func (w *Workspace) applyCameraSettings(previous *config.Settings) (err error) {
	w.FitCamera()
	if hasPoseChange(previous, &w.settings) {
		err = w.applyPoseSettings()
	}
	w.trackFileCamera()
	w.controller.Update(0)
	return err
}

// ResetCamera starts an animated transition to the initial camera pose.
func (w *Workspace) ResetCamera() {
	w.detachFileCamera()
	w.controller.Reset()
}

// LookFromSide starts an animated transition to an axis-aligned view of the model.
func (w *Workspace) LookFromSide(side controls.Side) {
	w.detachFileCamera()
	w.controller.LookFromSide(side)
}

// FrameSelection starts an animated transition that frames the selected nodes or, if there are none, all visible nodes except
// outliers.
func (w *Workspace) FrameSelection() {
	selected, visible := scene.NewEmptyBox(), scene.NewEmptyBox()
	for d := range w.VisitDocuments {
		if bounds := d.computeSelectionFramingBounds(); d.Selection == scene.None {
			visible = visible.Union(bounds)
		} else {
			selected = selected.Union(bounds)
		}
	}
	if selected.IsEmpty() {
		selected = visible
	}
	w.detachFileCamera()
	w.controller.FrameBounds(selected.Min, selected.Max)
}

// CycleUpAxis switches the up axis between +Y and +Z, and resets the camera.
func (w *Workspace) CycleUpAxis() error {
	axis := "+Z"
	if w.controller.GetUpAxis().Z() == 1 {
		axis = "+Y"
	}
	w.detachFileCamera()
	defer w.controller.Reset()
	return w.SetOption("up", axis)
}
