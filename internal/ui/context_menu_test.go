//go:build darwin || (amd64 && (linux || windows))

package ui

import (
	"testing"

	"orbitviewer/internal/controls/input"
)

func TestRightDragWithinOneFrameIsNotClick(t *testing.T) {
	for name, test := range map[string]struct {
		positions []float64
		isClick   bool
	}{"click": {[]float64{402}, true}, "drag": {[]float64{410, 560}, false}, "drag and return": {[]float64{560, 400}, false}} {
		t.Run(name, func(t *testing.T) {
			fixture := newUIFixture(t, newChainDocument(3))
			fixture.sendEvents(newMoveEvent(400, 300), input.Event{Kind: input.Press, Button: input.Right})
			for _, x := range test.positions {
				fixture.HandleEvent(newMoveEvent(x, 300))
			}
			fixture.HandleEvent(input.Event{Kind: input.Release, Button: input.Right})
			if fixture.buildUntilIdle(); (len(fixture.emitted) > 0) != test.isClick {
				t.Errorf("emitted %v, expected a selection only for a click", fixture.emitted)
			}
		})
	}
}
