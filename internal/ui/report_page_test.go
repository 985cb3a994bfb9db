//go:build darwin || (amd64 && (linux || windows))

package ui

import (
	"reflect"
	"slices"
	"testing"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
)

func TestReportPageClicksEmitSortSelectAndClearLimitCommands(t *testing.T) {
	fixture := newUIFixture(t, loadCompleteDocument(t))
	fixture.state.Settings.Panels, fixture.state.Settings.InspectorPage = true, config.ReportPage
	rightPress, rightRelease := input.Event{Kind: input.Press, Button: input.Right}, input.Event{Kind: input.Release, Button: input.Right}
	for y := 50.0; y < 680; y += 15 {
		fixture.sendEvents(newMoveEvent(1220, y), rightPress, rightRelease, leftPress, leftRelease, input.Event{Kind: input.KeyDown, Key: "Escape"})
	}
	for _, expected := range []command.Command{
		command.New(command.Set, "budget-triangles", "none"), command.New(command.Set, "sort-by", "bytes"), command.New(command.SelectUsers, "/images/0"),
	} {
		if !slices.ContainsFunc(fixture.emitted, func(c command.Command) bool { return reflect.DeepEqual(c, expected) }) {
			t.Errorf("clicks in the last column emitted %q, expected them to include %q", fixture.emitted, expected)
		}
	}
}
