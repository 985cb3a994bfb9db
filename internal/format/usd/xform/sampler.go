package xform

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// sampler converts animated operations to keyframes. USD interpolates each operation separately, whereas a clip
// interpolates their product, so each interval is subdivided until both results match within tolerance. For example, a
// rotation from 0° to 360° needs intermediate keyframes.
type sampler struct {
	operations operationList
	timeline   *timeline.Timeline
	hasShear   bool

	times      []float64
	transforms []scene.Transform
}

const (
	maxSubdivisionDepth = 10
	tolerance           = 1e-4 // maximum relative error of an interpolated translation, rotation or scale
	// probeFraction is the position in an interval at which the error is measured. It is irrational, so that a rotation
	// by a whole number of revolutions never equals the identity at that position.
	probeFraction = 2 - math.Phi
)

func (s *sampler) sampleTracks(keyTimes []float64) []timeline.Track {
	// keyframeValueCount is an upper bound for the size of a keyframe in 32-bit values. Each keyframe is stored twice:
	// as float64 in s.transforms, and as float32 in the tracks.
	const keyframeValueCount = 4 * timeline.TransformValueCount
	for i, time := range keyTimes {
		previousCount, transform := len(s.times), s.evaluateAt(time)
		// Intervals of at most one time code, as in baked animation, are not subdivided.
		if i > 0 && time-keyTimes[i-1] > 1 {
			s.splitInterval(time, transform, maxSubdivisionDepth)
		}
		s.times, s.transforms = append(s.times, time), append(s.transforms, transform)
		if !s.timeline.ReserveValues((len(s.times) - previousCount) * keyframeValueCount) {
			return nil
		}
	}
	tracks := timeline.NewTransformTracks(s.times)
	for _, transform := range s.transforms {
		tracks.AppendKeyframe(transform)
	}
	return tracks.ListVaryingTracks()
}

func (s *sampler) evaluateAt(time float64) scene.Transform {
	transform, matrix := s.operations.evaluateAt(time)
	s.hasShear = s.hasShear || matrix != nil
	return transform
}

// splitInterval appends the intermediate keyframes that are needed between the last keyframe of s and the keyframe
// (endTime, end).
func (s *sampler) splitInterval(endTime float64, end scene.Transform, remainingDepth int) {
	const minDuration = 0.25 // in time codes
	startTime, start := s.times[len(s.times)-1], s.transforms[len(s.times)-1]
	if remainingDepth == 0 || endTime-startTime <= minDuration {
		return
	}
	probe, _ := s.operations.evaluateAt(startTime + probeFraction*(endTime-startTime))
	rotation := stage.InterpolateRotation(start.Rotation, end.Rotation, probeFraction)
	if matchesInterpolation(probe.Translation, start.Translation, end.Translation) && matchesInterpolation(probe.Scale, start.Scale, end.Scale) &&
		probe.Rotation.Mul(rotation.Conjugate()).V.Len() <= tolerance {
		return
	}
	middleTime := startTime/2 + endTime/2
	middle, _ := s.operations.evaluateAt(middleTime)
	s.splitInterval(middleTime, middle, remainingDepth-1)
	s.times, s.transforms = append(s.times, middleTime), append(s.transforms, middle)
	s.splitInterval(endTime, end, remainingDepth-1)
}

// matchesInterpolation reports whether probe equals start + probeFraction*(end - start), within the relative tolerance.
func matchesInterpolation(probe, start, end mgl64.Vec3) bool {
	return start.Add(end.Sub(start).Mul(probeFraction)).Sub(probe).Len() <= tolerance*max(start.Len(), end.Len())
}
