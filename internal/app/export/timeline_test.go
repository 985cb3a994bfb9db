package export

import (
	"testing"

	"orbitviewer/internal/config"
)

func TestBuildTimelineAppliesOptions(t *testing.T) {
	for _, test := range []struct {
		path, overrides string
		clipSeconds     float64
		expected        *timeline // nil if an error is expected
	}{
		{"a.webp", "", 2, &timeline{frameCount: 1, frameRate: 30}},
		{"a.mp4", "", 0, &timeline{isTurntable: true, frameCount: 120, frameRate: 30}},
		{"a.MP4", "frame-rate=10", 1.5, &timeline{playsClip: true, frameCount: 15, frameRate: 10}},
		{"a.mp4", "motion=both", 1.5, &timeline{isTurntable: true, playsClip: true, frameCount: 135, frameRate: 30}},
		{"a.mp4", "motion=both", 0, &timeline{isTurntable: true, frameCount: 120, frameRate: 30}},
		{"a.png", "turntable=36", 2, &timeline{isTurntable: true, frameCount: 36, frameRate: 30}},
		{"a.webp", "turntable=36 duration=3", 0, &timeline{isTurntable: true, frameCount: 36, frameRate: 12}},
		{"a.gif", "frame-rate=60 duration=2", 0, &timeline{isTurntable: true, frameCount: 100, frameRate: 50}},
		{"a.mp4", "motion=clip", 0, nil},
		{"a.mp4", "duration=86400", 0, nil},
	} {
		request, err := ParseRequest(test.path, test.overrides, config.NewDefaultSettings())
		if err != nil {
			t.Fatal(err)
		}
		format, _ := FindFormat(test.path)
		actual, err := buildTimeline(&request.Settings, format, test.clipSeconds)
		if (err != nil) != (test.expected == nil) || err == nil && *actual != *test.expected {
			t.Errorf("%s %s: got %+v and error %v, expected %+v", test.path, test.overrides, actual, err, test.expected)
		}
	}
}
