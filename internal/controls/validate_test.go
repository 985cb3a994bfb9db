package controls

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

func TestInvalidOptionsAndPosesReturnOptionErrors(t *testing.T) {
	f := newFixture(t, unitSphere, useDefaults)
	before := *f.cam
	assertRejected := func(names string, err error) {
		t.Helper()
		expected := strings.Fields(names)
		actual, ok := errors.AsType[*OptionError](err)
		if !ok || !slices.Equal(actual.Names, expected) || actual.Message == "" || err.Error() != expected[0]+": "+actual.Message {
			t.Errorf("error is %#v, expected an OptionError for %v", err, expected)
		}
		if *f.cam != before {
			t.Errorf("%s: the camera changed to %+v", names, *f.cam)
		}
	}
	altLeft := input.Buttons{{Modifiers: input.Alt}}
	for names, change := range map[string]func(*Options){
		"min-distance max-distance":           func(o *Options) { o.MinDistance, o.MaxDistance = 2, 1 },
		"min-polar-angle max-polar-angle":     func(o *Options) { o.MinPolarAngle, o.MaxPolarAngle = 90, 80 },
		"min-target-radius max-target-radius": func(o *Options) { o.MinTargetRadius, o.MaxTargetRadius = 2, 1 },
		"camera-view-angle":                   func(o *Options) { o.ViewAngle = 0 },
		"damping":                             func(o *Options) { o.Damping = 1.5 },
		"max-azimuth-angle":                   func(o *Options) { o.MaxAzimuthAngle = math.NaN() },
		"zoom-speed":                          func(o *Options) { o.ZoomSpeed = math.Inf(1) },
		"orbit-mode":                          func(o *Options) { o.Mode = "walk" },
		"up":                                  func(o *Options) { o.Up = "" },
		"pan-keys":                            func(o *Options) { o.PanKeys = o.PanKeys[:3] },
		"dolly-buttons pan-buttons":           func(o *Options) { o.PanButtons, o.DollyButtons = altLeft, altLeft },
	} {
		o := NewDefaultOptions()
		change(&o)
		assertRejected(names, f.SetOptions(o))
	}
	assertRejected("camera-position camera-focal-point", f.SetPose(Pose{}))
	assertRejected("camera-focal-point", f.SetPose(Pose{Target: mgl64.Vec3{0, math.NaN(), 0}}))
	assertRejected("camera-view-up camera-position camera-focal-point", f.SetPose(Pose{Eye: mgl64.Vec3{0, 2, 0}, Up: mgl64.Vec3{0, -1, 0}}))
}
