package controls

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls/input"
)

func TestPathIsIndependentOfFrameRate(t *testing.T) {
	runWithSeeds(t, 150, func(t *testing.T, random *rand.Rand) {
		seed := random.Uint64()
		recordPath := func(frameRate int) (path []camera.Camera) {
			random := rand.New(rand.NewPCG(seed, 2))
			f := newFixture(t, unitSphere, newOptionRandomizer(random))
			f.updateOptions(func(o *Options) { o.AutoRotate = o.Mode != Fly && seed%4 == 0 })
			for range 60 {
				for range random.IntN(3) {
					f.sendRandomInput(random)
				}
				for range frameRate / 30 {
					f.Update(1 / float64(frameRate))
				}
				path = append(path, *f.cam)
			}
			return path
		}
		reference := recordPath(30)
		for _, frameRate := range []int{60, 240} {
			for i, actual := range recordPath(frameRate) {
				if difference := computeCameraDifference(&actual, &reference[i]); !(difference < 1e-6) {
					t.Fatalf("after %d/30 s, the pose at %d Hz differs by %v from the pose at 30 Hz", i+1, frameRate, difference)
				}
			}
		}
	})
}

func TestAnchorPointFollowsCursor(t *testing.T) {
	runWithSeeds(t, 200, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, chooseRandom(random, testSpheres...), newOptionRandomizer(random))
		f.updateOptions(func(o *Options) {
			o.SurfaceAware, o.ZoomToCursor, o.ScreenSpacePanning, o.InvertZoom = true, true, true, false
		})
		x, y := sampleUniform(random, 560, 720), sampleUniform(random, 280, 440)
		point := f.getSurfacePoint(x, y)
		f.sendMove(x, y)
		f.sendButton(input.Press, "middle")
		for range 60 {
			if random.IntN(2) == 0 {
				f.sendWheel(sampleUniform(random, -1, 4), 0)
			} else {
				x, y = x+sampleUniform(random, -40, 40), y+sampleUniform(random, -40, 40)
				f.sendMove(x, y)
			}
			f.Update(frameSeconds)
			if f.options.Damping == 0 {
				f.assertProjection(point, x, y)
			}
		}
		f.sendButton(input.Release, "middle")
		f.updateUntilIdle()
		f.assertProjection(point, x, y)
	})
}

func TestRandomInputRespectsLimits(t *testing.T) {
	const tolerance = 1e-9
	runWithSeeds(t, 100, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, unitSphere, newOptionRandomizer(random))
		f.updateOptions(func(o *Options) {
			o.Mode, o.Up, o.AutoRotate = chooseRandom(random, Turntable, Fly), "+Y", random.IntN(2) == 0
			o.MinDistance, o.MaxDistance = sampleUniform(random, 1, 4), sampleUniform(random, 4, 9)
			o.MinPolarAngle, o.MaxPolarAngle = sampleUniform(random, 5, 80), sampleUniform(random, 80, 175)
			o.MinAzimuthAngle, o.MaxAzimuthAngle = sampleUniform(random, -180, 180), sampleUniform(random, -180, 180)
			o.MinTargetRadius, o.MaxTargetRadius = chooseRandom(random, 0, 0.2), sampleUniform(random, 0.2, 2)
		})
		o := f.GetOptions()
		assertInRange := func(label string, value, low, high float64) {
			assertNear(t, label, value, mgl64.Clamp(value, low, high), tolerance)
		}
		for range 300 {
			f.sendRandomInput(random)
			f.Update(sampleUniform(random, 0, 0.05))
			eyeOffset := f.cam.Eye.Sub(f.cam.Target)
			assertInRange("distance", eyeOffset.Len(), o.MinDistance, o.MaxDistance)
			assertInRange("target radius", f.cam.Target.Len(), o.MinTargetRadius, o.MaxTargetRadius)
			assertInRange("polar", mgl64.RadToDeg(math.Acos(eyeOffset[1]/eyeOffset.Len())), o.MinPolarAngle, o.MaxPolarAngle)
			azimuthOffset := math.Mod(mgl64.RadToDeg(math.Atan2(eyeOffset[0], eyeOffset[2]))-o.MinAzimuthAngle+720+tolerance/2, 360)
			assertInRange("azimuth offset from the minimum", azimuthOffset, 0, math.Mod(o.MaxAzimuthAngle-o.MinAzimuthAngle+360, 360))
		}
	})
}

func TestMotionEndsAndCameraRemainsIdle(t *testing.T) {
	runWithSeeds(t, 100, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, chooseRandom(random, testSpheres...), newOptionRandomizer(random))
		for range 100 {
			f.sendRandomInput(random)
			f.Update(frameSeconds)
		}
		f.HandleEvent(input.Event{Kind: input.FocusLost})
		f.updateUntilIdle()
		idleCamera := *f.cam
		f.sendMove(10, 10)
		if f.IsMoving() || f.Update(5) || *f.cam != idleCamera {
			t.Fatalf("the camera moved after becoming idle: %+v, then %+v", idleCamera, *f.cam)
		}
	})
}

func TestPoseIsFiniteAfterExtremeInput(t *testing.T) {
	extremeValues := []float64{0, 1, -3, 1e-300, 1e9, -1e9, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	runWithSeeds(t, 300, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, chooseRandom(random, testSpheres...), newOptionRandomizer(random))
		chooseNumber := func() float64 { return chooseRandom(random, extremeValues...) }
		choosePoint := func() mgl64.Vec3 { return mgl64.Vec3{chooseNumber(), chooseNumber(), chooseNumber()} }
		for range 200 {
			switch random.IntN(12) {
			case 0:
				o := f.GetOptions()
				newOptionRandomizer(random)(&o)
				*chooseRandom(random, &o.ZoomSpeed, &o.PanSpeed, &o.RotateSpeed, &o.FlySpeed, &o.MinDistance, &o.MaxDistance, &o.MaxTargetRadius, &o.ViewAngle) =
					chooseRandom(random, chooseNumber(), 1e6, 1e60, 0.01, 179)
				_ = f.SetOptions(o)
			case 1:
				_ = f.SetPose(Pose{choosePoint(), choosePoint(), choosePoint()})
			case 2:
				chooseRandom(random, f.SetPivot, f.LookFrom, func(p mgl64.Vec3) { f.FrameBounds(p, choosePoint()) }, func(p mgl64.Vec3) { f.SetModel(p, choosePoint(), choosePoint()) })(choosePoint())
			case 3:
				f.cam.Width, f.cam.Height = chooseRandom(random, 0., 1, 5000), chooseRandom(random, 0., 1, 5000)
			case 4, 5, 6:
				f.HandleEvent(input.Event{Kind: input.Kind(random.IntN(11)), X: chooseNumber(), Y: chooseNumber(), Button: input.Button(random.IntN(5))})
			default:
				f.sendRandomInput(random)
			}
			if random.IntN(3) == 0 {
				f.Update(chooseRandom(random, frameSeconds, frameSeconds, frameSeconds, frameSeconds, 0.3, -1, math.NaN()))
			}
			right, up, back := f.cam.GetBasis()
			if sum := f.cam.Eye.Len() + right.Dot(up.Cross(back)) + 1/f.cam.GetDistance(); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("camera is non-finite or degenerate: %+v", *f.cam)
			}
		}
	})
}

func TestUpdateDoesNotAllocate(t *testing.T) {
	for _, mode := range Modes {
		f := newFixture(t, unitSphere, func(o *Options) { o.Mode, o.AutoRotate = mode, true })
		f.sendKey(input.KeyDown, "W")
		f.sendButton(input.Press, "right")
		x := 0.0
		allocationCount := testing.AllocsPerRun(50, func() {
			x++
			f.sendMove(x, x)
			f.sendWheel(0.1, 0)
			f.Update(frameSeconds)
			f.Reset()
			f.Update(frameSeconds)
		})
		assertNear(t, "allocations", allocationCount, 0, 0)
	}
}

func TestGetPoseAndSetPoseRoundTrip(t *testing.T) {
	runWithSeeds(t, 200, func(t *testing.T, random *rand.Rand) {
		model := chooseRandom(random, testSpheres...)
		f := newFixture(t, model, newOptionRandomizer(random))
		for range 40 {
			f.sendRandomInput(random)
			f.Update(0.1)
		}
		restored := newFixture(t, model, func(o *Options) { o.Up = f.options.Up })
		if err := restored.SetPose(f.GetPose()); err != nil {
			t.Fatal(err)
		}
		assertNear(t, "camera difference", computeCameraDifference(f.cam, restored.cam), 0, 1e-5)
	})
}

func TestFramingIsTightAndCenteredInUnobscuredViewport(t *testing.T) {
	runWithSeeds(t, 100, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, unitSphere, func(o *Options) {
			o.Up, o.Damping, o.ViewAngle, o.Orthographic = chooseRandom(random, Axes...), 0, sampleUniform(random, 10, 40), random.IntN(2) == 0
		})
		f.cam.Width = sampleUniform(random, 400, 1500)
		var points []mgl64.Vec3
		for range 50 {
			points = append(points, mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize())
		}
		inset := sampleUniform(random, 0, 100)
		f.SetModel(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 1, 1}, mgl64.Vec3{})
		f.SetHullPoints(points)
		f.SetFramingOptions(FramingOptions{BottomInset: inset})
		f.FrameModel()
		for view := range 3 {
			f.Update(frameSeconds)
			low, high := mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
			for _, point := range points {
				x, y, _ := f.cam.Project(point)
				x, y = 2*x/f.cam.Width-1, 2*y/(f.cam.Height-inset)-1
				low, high = mgl64.Vec2{min(low[0], x), min(low[1], y)}, mgl64.Vec2{max(high[0], x), max(high[1], y)}
			}
			assertNear(t, "filled fraction of the unobscured viewport", max(high[0]-low[0], high[1]-low[1])/2, framingFraction, 1e-4)
			assertNear(t, "offset from the centre of the unobscured viewport", low.Add(high).Len()/2, 0, 0.03)
			f.LookFromSide(Side(2 * view))
		}
	})
}

func TestTurntableFramingFitsViewportAtEveryAzimuth(t *testing.T) {
	runWithSeeds(t, 100, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, unitSphere, func(o *Options) {
			o.Up, o.Damping, o.ViewAngle = chooseRandom(random, Axes...), 0, sampleUniform(random, 10, 60)
		})
		f.cam.Width = sampleUniform(random, 400, 1500)
		halfSize := mgl64.Vec3{random.Float64(), random.Float64(), chooseRandom(random, 0, random.Float64())}
		f.SetModel(halfSize.Mul(-1), halfSize, mgl64.Vec3{})
		f.SetFramingOptions(FramingOptions{IsTurntable: true})
		f.FrameModel()
		maxFill := 0.0
		for range 72 {
			f.simulateDrag("right", 10, 0)
			f.Update(frameSeconds)
			for corner := range 8 {
				x, y, isInFront := f.cam.Project(mgl64.Vec3{halfSize[0] * getSign(corner&1 > 0), halfSize[1] * getSign(corner&2 > 0), halfSize[2] * getSign(corner&4 > 0)})
				maxFill = max(maxFill, math.Abs(2*x/f.cam.Width-1), math.Abs(2*y/f.cam.Height-1))
				if !isInFront {
					t.Fatal("a corner is behind the eye")
				}
			}
		}
		assertNear(t, "fraction of the viewport filled", maxFill, framingFraction, 0.01)
	})
}
