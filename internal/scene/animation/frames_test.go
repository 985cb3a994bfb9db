package animation

import (
	"testing"

	"orbitviewer/internal/scene"
)

func TestFrameRateIsDetectedFromKeyframes(t *testing.T) {
	for expected, times := range map[float64][]float32{24: {0, 0.0416667, 0.0833333}, 25: {0, 0.04, 0.2}, 30: {0, 0.11, 2}, 60: {0, 0.0166667}} {
		model := &scene.Model{Clips: []scene.Clip{{Channels: []scene.Channel{{Times: times}}}}}
		if actual := DetectFrameRate(model, []int{0}); actual != expected {
			t.Errorf("times %v: rate = %g, expected %g", times, actual, expected)
		}
	}
}

func TestAdjacentFrameSnapsWrapsAndClamps(t *testing.T) {
	grid := FrameGrid{Rate: 24, Duration: 1.01} // frame 24 is at 1 s, and frame 25 at the end
	for _, test := range []struct {
		seconds              float64
		isForward, isLooping bool
		expected             int
	}{
		{grid.GetTime(7), true, true, 8}, {grid.GetTime(7), false, true, 6}, {0.51, true, true, 13}, {0.51, false, true, 12},
		{1, true, true, 25}, {1.01, false, true, 24}, {1.01, true, true, 0}, {1.01, true, false, 25}, {0, false, true, 25}, {0, false, false, 0},
	} {
		if actual := grid.FindAdjacentFrame(test.seconds, test.isForward, test.isLooping); actual != test.expected {
			t.Errorf("%+v: frame = %d", test, actual)
		}
	}
}
