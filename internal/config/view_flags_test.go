package config

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls"
)

func TestFormatViewFlagsForTopView(t *testing.T) {
	controller, options := controls.New(&camera.Camera{Width: 100, Height: 100}, nil), controls.NewDefaultOptions()
	options.Orthographic, options.Up, options.ViewAngle = true, "+Y", 90
	assertNoError(t, controller.SetOptions(options))
	assertNoError(t, controller.SetPose(controls.Pose{Eye: mgl64.Vec3{0, 0, 5}}))
	controller.LookFromSide(controls.Top)
	controller.FinishMotion()
	expected := "--camera-position=0,5,0 --camera-focal-point=0,0,0 --camera-view-up=0,0,-1 --camera-view-angle=90 --camera-orthographic --up=+Y"
	if actual := strings.Join(FormatViewFlags(controller.GetPose(), controller.GetOptions()), " "); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}
