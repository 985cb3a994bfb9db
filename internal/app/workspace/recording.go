package workspace

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/scene"
)

// RecordingDesc describes the frames of an exported image or animation.
type RecordingDesc struct {
	Size                   image.Point // in pixels; the zero value selects the size of the view
	IsTurntable, PlaysClip bool
	Seconds                float64 // the duration of the export
	IgnoresPanels          bool    // if set, the camera frames the model in the whole image, including the area that UI panels cover
}

// Recording poses the documents for the frames of an export, without changing the playback clock or the user's camera.
type Recording struct {
	workspace *Workspace
	desc      RecordingDesc
	camera    camera.Camera
}

// StartRecording returns a Recording for desc. If the user has not moved the camera, the recording's camera frames the model
// for the image size, turntable rotation and clip playback that desc specifies. The caller must call RestorePoses afterwards.
func (w *Workspace) StartRecording(desc RecordingDesc) *Recording {
	r := &Recording{w, desc, w.GetCamera()}
	hasSize := desc.Size != image.Point{}
	if hasSize {
		if r.camera.Width, r.camera.Height = float64(desc.Size.X), float64(desc.Size.Y); w.isSideBySide() {
			r.camera.Width /= 2
		}
	}
	if !w.controller.IsFramed() || !hasSize && !desc.IsTurntable && !desc.PlaysClip {
		return r
	}
	framing := controls.FramingOptions{IsTurntable: desc.IsTurntable}
	if !desc.IgnoresPanels {
		framing.BottomInset = float64(w.view.GetBottomInset())
	}
	r.camera = w.controller.ComputeHomeCamera(r.camera, framing, r.computeClipHullPoints())
	return r
}

// computeClipHullPoints returns points that enclose the documents at evenly spaced times of the animation clip, or nil if
// r.desc.PlaysClip is false.
func (r *Recording) computeClipHullPoints() (points []mgl64.Vec3) {
	const intervalCount = 16
	w := r.workspace
	for sample := 0; r.desc.PlaysClip && sample <= intervalCount; sample++ {
		r.evaluatePoses(min(r.desc.Seconds, w.GetClipDuration()/math.Abs(w.settings.AnimationSpeed)) * float64(sample) / intervalCount)
		for d := range w.VisitDocuments {
			if bounds, _ := d.Pose.ComputeFramingBounds(scene.None); !bounds.IsEmpty() {
				points = d.Pose.AppendHullPoints(points, bounds)
			}
		}
	}
	return points
}

// evaluatePoses poses the documents at elapsedSeconds after the first frame. If the animation-time option is set, it is the
// time of the first frame. Otherwise the first frame is at the start of the clip, or at its end if the speed is negative.
func (r *Recording) evaluatePoses(elapsedSeconds float64) {
	w := r.workspace
	seconds, duration := elapsedSeconds*w.settings.AnimationSpeed, w.GetClipDuration()
	if w.settings.AnimationTime.IsSet {
		seconds += w.playback.seconds
	} else if w.settings.AnimationSpeed < 0 {
		seconds += duration
	}
	if !w.settings.AnimationLoop {
		seconds = min(max(seconds, 0), duration)
	} else if seconds > duration || seconds < 0 {
		seconds -= math.Floor(seconds/duration) * duration
	}
	for d := range w.VisitDocuments {
		d.Pose.Evaluate(d.Clips, seconds)
	}
}

// SeekFrame poses the documents at elapsedSeconds after the first frame, and returns the camera. The camera excludes the
// turntable's rotation.
func (r *Recording) SeekFrame(elapsedSeconds float64) camera.Camera {
	w := r.workspace
	if r.desc.PlaysClip {
		r.evaluatePoses(elapsedSeconds)
	}
	if d := w.GetPrimary(); d == nil || d.CameraNode == scene.None {
		return r.camera
	}
	// A file camera may be animated, and its projection depends on the aspect ratio.
	width, height := w.camera.Width, w.camera.Height
	w.camera.Width, w.camera.Height = r.camera.Width, r.camera.Height
	w.trackFileCamera()
	w.controller.Update(0)
	result := w.GetCamera()
	w.camera.Width, w.camera.Height = width, height
	return result
}

// RestorePoses restores the poses of the documents and the file camera to the time of the playback clock.
func (r *Recording) RestorePoses() {
	w := r.workspace
	if r.desc.PlaysClip {
		w.updatePoses()
	} else {
		w.trackFileCamera()
	}
}
