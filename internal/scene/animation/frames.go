package animation

import (
	"math"

	"orbitviewer/internal/scene"
)

// frameTolerance is the maximum distance, in frames, at which a time snaps to a frame. Exporters round keyframe times.
const frameTolerance = 0.04

// DetectFrameRate returns the first standard frame rate, in frames per second, at which the first keyframes of clips
// coincide with frame times. It returns 30 if no rate matches.
func DetectFrameRate(m *scene.Model, clips []int) float64 {
	for _, rate := range [...]float64{30, 24, 25, 60, 48, 50, 120} {
		if matchesFrameRate(m, clips, rate) {
			return rate
		}
	}
	return 30
}

func matchesFrameRate(m *scene.Model, clips []int, rate float64) bool {
	const maxClipCount, maxChannelCount, maxKeyframeCount = 4, 32, 32
	for _, clip := range clips[:min(len(clips), maxClipCount)] {
		channels := m.Clips[clip].Channels
		for i := range min(len(channels), maxChannelCount) {
			for _, seconds := range channels[i].Times[:min(len(channels[i].Times), maxKeyframeCount)] {
				if math.Abs(math.Remainder(float64(seconds)*rate, 1)) > frameTolerance {
					return false
				}
			}
		}
	}
	return true
}

// FrameGrid divides Duration, in seconds, into frames at Rate frames per second. Frames are numbered from 0, and the last
// frame is at Duration.
type FrameGrid struct{ Rate, Duration float64 }

// GetLastFrame returns the number of the frame at Duration.
func (g FrameGrid) GetLastFrame() int { return int(math.Ceil(g.Duration*g.Rate - frameTolerance)) }

// GetFrame returns the last frame at or before a time in seconds.
func (g FrameGrid) GetFrame(seconds float64) int {
	if seconds >= g.Duration {
		return g.GetLastFrame()
	}
	return int(max(seconds, 0)*g.Rate + frameTolerance)
}

// GetTime returns the time of frame in seconds. It is rounded to float32 like keyframe times, so that a step keyframe takes
// effect on its own frame and not on the next.
func (g FrameGrid) GetTime(frame int) float64 {
	if frame >= g.GetLastFrame() {
		return g.Duration
	}
	return float64(float32(float64(max(frame, 0)) / g.Rate))
}

// FindAdjacentFrame returns the first frame after seconds if isForward is set, and otherwise the last frame before seconds.
// At either end of the grid, the result wraps if isLooping is set, and is otherwise clamped.
func (g FrameGrid) FindAdjacentFrame(seconds float64, isForward, isLooping bool) int {
	frame, frameCount := g.GetFrame(seconds), g.GetLastFrame()+1
	if isForward {
		frame++
	} else if (seconds-g.GetTime(frame))*g.Rate <= frameTolerance {
		frame--
	}
	if isLooping {
		return (frame + frameCount) % frameCount
	}
	return min(max(frame, 0), frameCount-1)
}
