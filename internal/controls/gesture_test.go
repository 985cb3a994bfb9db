package controls

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

// newBasicFixture returns a fixture whose camera looks along -Z from distance 5, with a 90° view angle. Damping,
// SurfaceAware and ZoomToCursor are disabled.
func newBasicFixture(t *testing.T, configure func(*Options)) fixture {
	f := newFixture(t, unitSphere, func(o *Options) {
		o.Damping, o.SurfaceAware, o.ZoomToCursor, o.ViewAngle = 0, false, false, 90
		configure(o)
	})
	if err := f.SetPose(Pose{Eye: mgl64.Vec3{0, 0, 5}}); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestGesturesProduceExpectedPoses(t *testing.T) {
	type vec3 = mgl64.Vec3
	const pixelSize = 10.0 / 720 // view height at the target, divided by the viewport height
	ratioPerNotch, diagonal := math.Pow(0.95, 3), 5/math.Sqrt2
	drag := func(button string, dx, dy float64) func(fixture) {
		return func(f fixture) { f.simulateDrag(button, dx, dy) }
	}
	key := func(name string) func(fixture) { return func(f fixture) { f.sendKey(input.KeyDown, name) } }
	scroll := func(x, y float64, modifiers input.Modifiers) func(fixture) {
		return func(f fixture) { f.HandleEvent(input.Event{Kind: input.Wheel, X: x, Y: y, Modifiers: modifiers}) }
	}
	for name, test := range map[string]struct {
		configure   func(*Options)
		action      func(fixture)
		eye, target vec3
	}{
		"rotate":             {useDefaults, drag("right", 180, 0), vec3{-5, 0, 0}, vec3{}},
		"rotate, left":       {useDefaults, drag("left", 0, 90), vec3{0, diagonal, diagonal}, vec3{}},
		"rotate, inverted":   {func(o *Options) { o.InvertRotateX = true }, drag("right", 180, 0), vec3{5, 0, 0}, vec3{}},
		"rotate, disabled":   {func(o *Options) { o.EnableRotate = false }, drag("right", 180, 0), vec3{0, 0, 5}, vec3{}},
		"stop at the pole":   {useDefaults, drag("right", 0, 270), vec3{0, 5, 5e-6}, vec3{}},
		"over the pole":      {func(o *Options) { o.Mode = Trackball }, drag("right", 0, 270), vec3{0, diagonal, -diagonal}, vec3{}},
		"rotate, fly mode":   {func(o *Options) { o.Mode = Fly }, drag("right", 180, 0), vec3{0, 0, 5}, vec3{5, 0, 5}},
		"pan":                {useDefaults, drag("middle", 72, 144), vec3{-1, 2, 5}, vec3{-1, 2, 0}},
		"pan, Shift":         {useDefaults, drag("Shift+left", 72, 0), vec3{-1, 0, 5}, vec3{-1, 0, 0}},
		"pan, inverted":      {func(o *Options) { o.InvertPanY = true }, drag("middle", 72, 144), vec3{-1, -2, 5}, vec3{-1, -2, 0}},
		"pan, disabled":      {func(o *Options) { o.EnablePan = false }, drag("middle", 72, 0), vec3{0, 0, 5}, vec3{}},
		"pan, horizontal":    {func(o *Options) { o.ScreenSpacePanning = false }, drag("middle", 0, 72), vec3{0, 0, 4}, vec3{0, 0, -1}},
		"pan, custom button": {func(o *Options) { o.PanButtons = input.Buttons{{Button: input.Right}} }, drag("right", 72, 0), vec3{-1, 0, 5}, vec3{-1, 0, 0}},
		"dolly, drag":        {useDefaults, drag("Ctrl+left", 0, -40), vec3{0, 0, 5 * ratioPerNotch}, vec3{}},
		"dolly, fraction":    {useDefaults, scroll(0.1, 0.5, 0), vec3{0, 0, 5 * math.Sqrt(ratioPerNotch)}, vec3{}},
		"dolly, inverted":    {func(o *Options) { o.InvertZoom = true }, scroll(0, 1, 0), vec3{0, 0, 5 / ratioPerNotch}, vec3{}},
		"dolly, disabled":    {func(o *Options) { o.EnableZoom = false }, scroll(0, 1, 0), vec3{0, 0, 5}, vec3{}},
		"dolly, key":         {useDefaults, key("-"), vec3{0, 0, 5 / ratioPerNotch}, vec3{}},
		"scroll sideways":    {useDefaults, scroll(1.8, 0.2, 0), vec3{-1, 0, 5}, vec3{-1, 0, 0}},
		"scroll with Shift":  {useDefaults, scroll(1.8, 1.8, input.Shift), vec3{-1, 1, 5}, vec3{-1, 1, 0}},
		"arrow":              {useDefaults, key("Up"), vec3{0, 7 * pixelSize, 5}, vec3{0, 7 * pixelSize, 0}},
		"arrow with Ctrl":    {func(o *Options) { o.KeyRotateSpeed = 180 }, key("Ctrl+Left"), vec3{-5, 0, 0}, vec3{}},
		"one finger": {useDefaults, func(f fixture) {
			f.sendTouch(input.TouchStart, 7, 100, 100)
			f.sendTouch(input.TouchMove, 7, 280, 100)
		}, vec3{-5, 0, 0}, vec3{}},
		"focus lost": {useDefaults, func(f fixture) {
			f.sendButton(input.Press, "right")
			f.HandleEvent(input.Event{Kind: input.FocusLost})
			f.sendMove(0, 0)
		}, vec3{0, 0, 5}, vec3{}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newBasicFixture(t, test.configure)
			test.action(f)
			f.Update(frameSeconds)
			if !(f.cam.Eye.Sub(test.eye).Len()+f.cam.Target.Sub(test.target).Len() < 1e-9) {
				t.Errorf("eye %v and target %v, expected %v and %v", f.cam.Eye, f.cam.Target, test.eye, test.target)
			}
		})
	}
}

func TestDampingAppliesFractionPerFrame(t *testing.T) {
	f := newBasicFixture(t, func(o *Options) { o.Damping, o.DampPan = 0.25, false })
	f.simulateDrag("middle", 72, 0)
	f.simulateDrag("right", -180, 0)
	f.Update(2 * frameSeconds)
	assertNear(t, "azimuth", f.current.azimuth, math.Pi/2*(1-0.75*0.75), 1e-12)
	assertNear(t, "undamped pan", f.cam.Target[0], -1, 1e-12)
}

func TestAutoRotatePausesDuringDrag(t *testing.T) {
	f := newBasicFixture(t, func(o *Options) { o.AutoRotate = true })
	f.Update(7.5)
	f.sendButton(input.Press, "right")
	f.Update(3)
	assertNear(t, "azimuth", f.current.azimuth, -math.Pi/2, 1e-12)
}

func TestAutoRotateStopsAtAzimuthLimit(t *testing.T) {
	f := newBasicFixture(t, func(o *Options) { o.AutoRotate, o.MinAzimuthAngle, o.MaxAzimuthAngle = true, -30, 30 })
	if !f.Update(1) || f.Update(3) {
		t.Error("expected motion at 1 s, and none at the azimuth limit at 4 s")
	}
	assertNear(t, "azimuth", f.current.azimuth, -math.Pi/6, 1e-12)
}

func TestIdleTimeDoesNotAdvanceDamping(t *testing.T) {
	f, start := newBasicFixture(t, func(o *Options) { o.Damping = 0.25 }), time.Unix(1000, 0)
	f.UpdateAt(start)
	f.simulateDrag("right", -180, 0)
	f.UpdateAt(start.Add(time.Hour))
	assertNear(t, "azimuth after idling", f.current.azimuth, math.Pi/2*0.25, 1e-6)
	f.UpdateAt(start.Add(time.Hour + time.Second/20))
	assertNear(t, "azimuth after a slow frame", f.current.azimuth, math.Pi/2*(1-math.Pow(0.75, 4)), 1e-6)
}

func TestDollyStopsBeforeSurfaceAndAltWheelCrossesIt(t *testing.T) {
	for _, model := range testSpheres {
		f := newFixture(t, model, disableDamping)
		point := f.getSurfacePoint(700, 300)
		f.sendMove(700, 300)
		for range 60 {
			before := f.cam.Eye.Sub(point).Len()
			f.sendWheel(1, 0)
			f.Update(frameSeconds)
			assertNear(t, "ratio", f.cam.Eye.Sub(point).Len()/before, math.Pow(0.95, 3), 1e-4)
		}
		assertNear(t, "ratio of target depth to surface depth", f.cam.GetDistance()/f.cam.GetDepth(point), 1, 1e-3)
		isEyeInside := func() bool { return f.cam.Eye.Sub(model.center).Len() < model.radius }
		f.sendWheel(1000, 0)
		f.sendWheel(1000, 0)
		if f.Update(frameSeconds); isEyeInside() {
			t.Fatalf("%+v: a dolly moved the eye through the surface", model)
		}
		f.sendWheel(1, input.Alt)
		if f.Update(frameSeconds); !isEyeInside() {
			t.Fatalf("%+v: Alt+wheel did not move the eye through the surface", model)
		}
	}
}

func TestDollyUsesSurfaceDepthWhenTargetIsNearEye(t *testing.T) {
	f := newFixture(t, unitSphere, disableDamping)
	if err := f.SetPose(Pose{Eye: mgl64.Vec3{0, 0, 9}, Target: mgl64.Vec3{0, 0, 9 - 1e-5}}); err != nil {
		t.Fatal(err)
	}
	f.sendWheel(1, 0)
	f.Update(frameSeconds)
	assertNear(t, "distance to the surface", f.cam.Eye[2]-1, 8*math.Pow(0.95, 3), 1e-9)
}

func TestPinchAnchorFollowsTouchCenter(t *testing.T) {
	f := newFixture(t, unitSphere, useDefaults)
	point := f.getSurfacePoint(650, 350)
	depth := f.cam.GetDepth(point)
	f.sendTouch(input.TouchStart, 1, 600, 350)
	f.sendTouch(input.TouchStart, 2, 700, 350)
	f.sendTouch(input.TouchMove, 1, 600, 400)
	f.sendTouch(input.TouchMove, 2, 800, 400)
	f.updateUntilIdle()
	f.assertProjection(point, 700, 400)
	assertNear(t, "depth", f.cam.GetDepth(point), depth/2, 1e-9)
}

func TestFlyKeysTranslateEye(t *testing.T) {
	f := newBasicFixture(t, useDefaults)
	if f.sendKey(input.KeyDown, "W") {
		t.Error("W was consumed outside fly mode")
	}
	f.updateOptions(func(o *Options) { o.Mode = Fly })
	if f.sendKey(input.KeyDown, "Ctrl+Q") {
		t.Error("Ctrl+Q was consumed by the binding of Q")
	}
	speed := math.Sqrt(3) / 2
	f.sendKey(input.KeyDown, "W")
	f.Update(1)
	f.sendKey(input.KeyDown, "Shift")
	f.Update(0.5)
	f.sendKey(input.KeyUp, "Shift+W")
	f.updateUntilIdle()
	assertNear(t, "eye displacement", 5-f.cam.Eye[2], speed*(flyImpulseSeconds+1+0.5*fastFlyFactor), 1e-9)
}
