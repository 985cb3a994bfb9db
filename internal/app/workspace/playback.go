package workspace

import (
	"math"

	"orbitviewer/internal/config"
	"orbitviewer/internal/scene/animation"
)

// playback is the clock that the active animation clips of all documents share.
type playback struct {
	isPlaying bool
	isPosed   bool // if set, the clips are evaluated even while paused; otherwise a paused model is in its rest pose
	seconds   float64
}

// IsPlaying reports whether the playback clock is running.
func (w *Workspace) IsPlaying() bool { return w.playback.isPlaying }

// GetPlaybackTime returns the time within the clips, in seconds.
func (w *Workspace) GetPlaybackTime() float64 { return w.playback.seconds }

// IsAnimating reports whether AdvancePlayback changes a pose.
func (w *Workspace) IsAnimating() bool {
	return w.playback.isPlaying && w.settings.AnimationSpeed != 0 && w.GetClipDuration() > 0
}

// GetClipDuration returns the length in seconds of the longest active clip.
func (w *Workspace) GetClipDuration() (duration float64) {
	for d := range w.VisitDocuments {
		duration = max(duration, animation.GetDuration(d.Model, d.Clips))
	}
	return duration
}

func (w *Workspace) updatePoses() {
	for d := range w.VisitDocuments {
		var clips []int
		if w.playback.isPosed || w.playback.isPlaying {
			clips = d.Clips
		}
		d.Pose.Evaluate(clips, w.playback.seconds)
	}
	w.trackFileCamera()
}

// AdvancePlayback advances the playback clock by elapsedSeconds times the animation speed, if IsAnimating is true.
func (w *Workspace) AdvancePlayback(elapsedSeconds float64) {
	if !w.IsAnimating() {
		return
	}
	p, duration := &w.playback, w.GetClipDuration()
	p.isPosed, p.seconds = true, p.seconds+elapsedSeconds*w.settings.AnimationSpeed
	if w.settings.AnimationLoop {
		p.seconds -= math.Floor(p.seconds/duration) * duration
	} else if p.seconds >= duration || p.seconds < 0 {
		p.isPlaying, p.seconds = false, min(max(p.seconds, 0), duration)
	}
	w.updatePoses()
}

// SetPlaying starts or pauses playback. Starting playback at the end of the clips (or at time 0, in reverse playback) restarts
// them.
func (w *Workspace) SetPlaying(isPlaying bool) error {
	next := w.playback
	if isForward := w.settings.AnimationSpeed > 0; isPlaying && isForward && next.seconds == w.GetClipDuration() {
		next.seconds = 0
	} else if isPlaying && !isForward && next.seconds == 0 {
		next.seconds = w.GetClipDuration()
	}
	next.isPlaying = isPlaying
	return w.setPlayback(next)
}

// Seek sets the playback time, in seconds, and updates the poses.
func (w *Workspace) Seek(seconds float64) error {
	return w.setPlayback(playback{isPlaying: w.playback.isPlaying, isPosed: true, seconds: seconds})
}

// GetFrameGrid returns the frame rate and duration of the active clips.
func (w *Workspace) GetFrameGrid() animation.FrameGrid {
	grid := animation.FrameGrid{Rate: w.settings.AnimationFrameRate, Duration: w.GetClipDuration()}
	for d := range w.VisitDocuments {
		if grid.Rate == 0 && len(d.Clips) > 0 {
			grid.Rate = animation.DetectFrameRate(d.Model, d.Clips)
		}
	}
	return grid
}

// SeekFrame pauses playback at the given frame index, at the frame rate that GetFrameGrid returns.
func (w *Workspace) SeekFrame(frame int) error {
	return w.setPlayback(playback{isPosed: true, seconds: w.GetFrameGrid().GetTime(frame)})
}

// StepFrame pauses playback at the next frame if isForward is set, and otherwise at the previous frame.
func (w *Workspace) StepFrame(isForward bool) error {
	return w.SeekFrame(w.GetFrameGrid().FindAdjacentFrame(w.playback.seconds, isForward, w.settings.AnimationLoop))
}

// setPlayback replaces the playback state. It unsets the animation-time option, which would override the playback time. The
// active clips do not change.
func (w *Workspace) setPlayback(next playback) (err error) {
	if w.settings.AnimationTime.IsSet {
		err = w.UpdateSettings(func(s *config.Settings) { s.AnimationTime.IsSet, s.Animation = false, w.getAnimationSelector() })
	}
	w.playback = next
	w.updatePoses()
	return err
}

// getAnimationSelector returns a value of the animation option that keeps the current clips active after animation-time is
// unset. If only animation-time is set, clip 0 is active; if neither is set, the model's default clips are.
func (w *Workspace) getAnimationSelector() config.Selector {
	hasNoClip := func(d *Document) bool { return d == d.slot.active && len(d.Clips) == 0 }
	if w.settings.AnimationTime.IsSet && w.settings.Animation == "" && w.findDocument(hasNoClip) == nil {
		return "+0" // selects index 0; the selector "0" could match a clip named "0" instead
	}
	return w.settings.Animation
}
