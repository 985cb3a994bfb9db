package export

import (
	"errors"
	"fmt"
	"math"

	"orbitviewer/internal/config"
)

// defaultTurntableSeconds is the duration of a turntable animation (one camera revolution about the model) if no option sets
// the duration.
const defaultTurntableSeconds = 4

// timeline specifies what is animated in an export, and the time of each frame.
type timeline struct {
	isTurntable, playsClip bool
	frameCount             int
	frameRate              float64
}

// IsAnimationRequested reports whether s requests an animation rather than a still image.
func IsAnimationRequested(s *config.Settings) bool {
	format, err := FindFormat(s.OutputPath)
	return err == nil && resolveMotion(s, format, false) != config.MotionStill
}

// resolveMotion returns s.Motion or, if that is config.MotionAuto, the motion that the other options and the output format
// imply. hasClip indicates that the model has an animation clip that can play.
func resolveMotion(s *config.Settings, format *Format, hasClip bool) config.Motion {
	canPlay := hasClip && !s.AnimationTime.IsSet
	switch {
	case s.Motion != config.MotionAuto:
		return s.Motion
	case s.TurntableFrameCount > 0 && canPlay && s.Animation != "":
		return config.MotionBoth
	case s.TurntableFrameCount == 0 && !s.Duration.IsSet && format.SupportsStill():
		return config.MotionStill
	case s.TurntableFrameCount == 0 && canPlay:
		return config.MotionClip
	}
	return config.MotionTurntable
}

// buildTimeline returns the timeline of an export. clipSeconds is the length of the longest active clip at a speed factor of 1.
func buildTimeline(s *config.Settings, format *Format, clipSeconds float64) (*timeline, error) {
	hasClip := clipSeconds > 0 && s.AnimationSpeed != 0
	motion := resolveMotion(s, format, hasClip)
	t := &timeline{
		isTurntable: motion == config.MotionTurntable || motion == config.MotionBoth,
		playsClip:   hasClip && (motion == config.MotionClip || motion == config.MotionBoth), frameCount: 1, frameRate: s.FrameRate,
	}
	if motion == config.MotionClip && !hasClip {
		return nil, errors.New("motion is clip, but the model has no clip or animation-speed-factor is 0")
	}
	if !t.isAnimated() {
		return t, nil
	}
	seconds, hasFrameCount := float64(defaultTurntableSeconds), t.isTurntable && s.TurntableFrameCount > 0
	switch loopSeconds := clipSeconds / math.Abs(s.AnimationSpeed); {
	case s.Duration.IsSet:
		if seconds = s.Duration.Value; hasFrameCount {
			t.frameRate = float64(s.TurntableFrameCount) / seconds
		}
	case t.playsClip && t.isTurntable:
		seconds = loopSeconds * math.Ceil(defaultTurntableSeconds/loopSeconds) // a whole number of clip repetitions, so that the animation loops seamlessly
	case t.playsClip:
		seconds = loopSeconds
	}
	if format.maxFrameRate > 0 {
		t.frameRate = min(t.frameRate, format.maxFrameRate)
	}
	frameCount := max(math.Round(seconds*t.frameRate), 1)
	if hasFrameCount {
		frameCount = float64(s.TurntableFrameCount)
	}
	if frameCount > config.MaxFrameCount {
		return nil, fmt.Errorf("%g seconds at frame-rate %g exceed the limit of %d frames", seconds, t.frameRate, config.MaxFrameCount)
	}
	t.frameCount = int(frameCount)
	return t, nil
}

func (t *timeline) isAnimated() bool { return t.isTurntable || t.playsClip }

// getSeconds returns the time at which a frame starts.
func (t *timeline) getSeconds(frameIndex int) float64 { return float64(frameIndex) / t.frameRate }

// getRevolutions returns the camera's orbit angle at frameIndex, as a fraction of a revolution.
func (t *timeline) getRevolutions(frameIndex int) float64 {
	if !t.isTurntable {
		return 0
	}
	return float64(frameIndex) / float64(t.frameCount)
}

// getDelay returns the duration of a frame in whole ticks. It rounds the start and end times, so the rounding error does not
// accumulate.
func (t *timeline) getDelay(frameIndex int, ticksPerSecond float64) int {
	return int(math.Round(t.getSeconds(frameIndex+1)*ticksPerSecond) - math.Round(t.getSeconds(frameIndex)*ticksPerSecond))
}
