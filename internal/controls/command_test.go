package controls

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

func TestAxisViewsAreExactlyAxisAligned(t *testing.T) {
	type vec3 = mgl64.Vec3
	for up, sides := range map[Axis][6][2]vec3{ // the expected back and up vectors, indexed by Side
		"+Y": {{{0, 0, 1}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{1, 0, 0}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, -1}}, {{0, -1, 0}, {0, 0, 1}}},
		"+Z": {{{0, -1, 0}, {0, 0, 1}}, {{0, 1, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}}, {{0, 0, -1}, {0, -1, 0}}},
	} {
		f := newFixture(t, unitSphere, func(o *Options) { o.Up = up })
		for side, expected := range sides {
			f.LookFromSide(Side(side))
			f.updateUntilIdle()
			if f.cam.Eye != expected[0].Mul(f.current.distance) || f.cam.Up != expected[1] {
				t.Errorf("up %s, side %d: eye %v, up %v", up, side, f.cam.Eye, f.cam.Up)
			}
		}
	}
}

func TestAxisViewCentersTheFramedBox(t *testing.T) {
	f := newFixture(t, unitSphere, useDefaults)
	f.FrameBounds(mgl64.Vec3{0, 0, 0}, mgl64.Vec3{0.2, 0.4, 0.6})
	for _, side := range []Side{Front, Top} {
		f.LookFromSide(side)
		if f.updateUntilIdle(); f.cam.Target.Sub(mgl64.Vec3{0.1, 0.2, 0.3}).Len() > 1e-9 {
			t.Errorf("side %d: target %v, expected the centre of the box", side, f.cam.Target)
		}
	}
}

func TestResetTransitionIsCancelledByInput(t *testing.T) {
	f := newFixture(t, unitSphere, useDefaults)
	home := *f.cam
	f.simulateDrag("right", 200, 50)
	f.updateUntilIdle()
	rotated := *f.cam
	f.Reset()
	f.Update(transitionSeconds / 2)
	halfway := *f.cam
	f.sendButton(input.Press, "right")
	f.updateUntilIdle()
	if *f.cam != halfway || computeCameraDifference(&halfway, &home) < 0.1 || computeCameraDifference(&halfway, &rotated) < 0.1 || f.IsFramed() {
		t.Errorf("camera after the press is %+v, expected the intermediate pose %+v", *f.cam, halfway)
	}
	f.Reset()
	if f.updateUntilIdle(); *f.cam != home || !f.IsFramed() {
		t.Errorf("camera after Reset is %+v, expected %+v", *f.cam, home)
	}
	if err := f.SetPose(Pose{Eye: rotated.Eye, Target: rotated.Target}); err != nil {
		t.Fatal(err)
	}
	f.FinishMotion()
	f.SaveHomeView()
	f.sendWheel(5, 0)
	f.updateUntilIdle()
	f.Reset()
	f.updateUntilIdle()
	assertNear(t, "difference from the saved view", computeCameraDifference(f.cam, &rotated), 0, 1e-12)
}

func TestDoubleClickSetsPivot(t *testing.T) {
	f, now := newFixture(t, unitSphere, useDefaults), time.Unix(1000, 0)
	var doubleFlags []bool
	f.OnClick = func(c Click) { doubleFlags = append(doubleFlags, c.IsDouble) }
	clickAfter := func(delay time.Duration) {
		now = now.Add(delay)
		f.sendMove(700, 300)
		f.HandleEventAt(input.Event{Kind: input.Press}, now)
		f.sendMove(701, 302)
		f.HandleEventAt(input.Event{Kind: input.Release}, now)
	}
	point := f.getSurfacePoint(700, 300)
	clickAfter(0)
	clickAfter(time.Minute)
	if f.IsMoving() {
		t.Error("single clicks moved the camera")
	}
	clickAfter(200 * time.Millisecond)
	if markerPoint, opacity := f.GetPivotMarker(); markerPoint != point || opacity != 1 {
		t.Errorf("marker at %v with opacity %v", markerPoint, opacity)
	}
	f.updateUntilIdle()
	if _, opacity := f.GetPivotMarker(); f.cam.Target != point || opacity != 0 {
		t.Errorf("target is %v, expected %v; marker opacity is %v, expected 0", f.cam.Target, point, opacity)
	}
	f.simulateDrag("left", 30, 0)
	f.simulateDrag("right", 0, 0)
	for range 2 {
		f.sendTouch(input.TouchStart, 1, 5, 5)
		f.sendTouch(input.TouchEnd, 1, 0, 0)
	}
	if expected := []bool{false, false, true, false, true}; !slices.Equal(doubleFlags, expected) {
		t.Errorf("double clicks: %v, expected %v", doubleFlags, expected)
	}
}

func TestChangingUpAxisPreservesEyeAndRemovesRoll(t *testing.T) {
	f := newFixture(t, unitSphere, useDefaults)
	before := *f.cam
	f.updateOptions(func(o *Options) { o.Up = "+Z" })
	assertNear(t, "immediate camera change", computeCameraDifference(f.cam, &before), 0, 1e-12)
	f.updateUntilIdle()
	right, up, _ := f.cam.GetBasis()
	assertNear(t, "eye displacement", f.cam.Eye.Sub(before.Eye).Len(), 0, 1e-12)
	if math.Abs(right[2]) > 1e-12 || up[2] <= 0 {
		t.Errorf("right %v and up %v have non-zero roll", right, up)
	}
}

func TestLeavingTrackballRemovesRollDuringTransition(t *testing.T) {
	f := newFixture(t, unitSphere, func(o *Options) { o.Mode = Trackball })
	f.simulateDrag("right", 150, 100)
	f.updateUntilIdle()
	f.Reset()
	f.Update(transitionSeconds / 4)
	f.updateOptions(func(o *Options) { o.Mode = Turntable })
	f.updateUntilIdle()
	assertNear(t, "roll", f.current.roll, 0, 0)
}

func TestWheelWithoutCursorDolliesToViewportCenter(t *testing.T) {
	f := newFixture(t, unitSphere, disableDamping)
	f.cam.Width = 500
	point := f.getSurfacePoint(250, 360)
	f.sendWheel(3, 0)
	f.Update(frameSeconds)
	f.assertProjection(point, 250, 360)
}
