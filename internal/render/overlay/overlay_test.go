package overlay

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestAppendPolylineConnectsOnlyItsOwnPoints(t *testing.T) {
	points := []mgl64.Vec3{{1}, {2}, {3}, {4}}
	var list List
	list.AppendPolyline(points[:3])
	list.AppendPolyline(points[3:])
	expectedLines := []Line{{From: points[0], To: points[1]}, {From: points[1], To: points[2]}}
	if !slices.Equal(list.Points, points) || !slices.Equal(list.Lines, expectedLines) {
		t.Errorf("list = %v, expected lines %v and points %v", list, expectedLines, points)
	}
}

func TestIsEmpty(t *testing.T) {
	if !(*List)(nil).IsEmpty() {
		t.Error("a nil list is not empty")
	}
	for _, list := range []List{{Lines: make([]Line, 1)}, {Points: make([]mgl64.Vec3, 1)}} {
		if list.IsEmpty() {
			t.Errorf("%v is empty", list)
		}
		if list.Reset(); !list.IsEmpty() {
			t.Errorf("%v is not empty after Reset", list)
		}
	}
}
