//go:build linux

package main_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"orbitviewer/internal/testutil/viewertest"
)

// waitForEyePosition waits until the camera's position is eye and the viewer is idle. It returns a screen capture.
func waitForEyePosition(window *viewertest.Window, eye vec3) renderedImage {
	window.WaitUntil("the eye is at "+formatVector(eye), func() bool { return window.GetCamera().Eye.Sub(eye).Len() < 1e-3 })
	return window.WaitUntilIdle()
}

func TestMouseButtonsAndWheelMoveCamera(t *testing.T) {
	_, window := openCubeWindow(t)
	frontColor, rightColor, topColor := encodeDirection(vec3{0, 0, 1}), encodeDirection(vec3{1, 0, 0}), encodeDirection(vec3{0, 1, 0})
	assertColorRect(t, window.WaitUntilIdle(), frontColor, -0.5, -0.5, 0.5, 0.5)

	// A drag of 1/4 of the window height orbits by 90°.
	window.RunXdotool("mousemove 200 160 mousedown 3 mousemove 160 160 mousemove 120 160 mouseup 3")
	assertColorRect(t, waitForEyePosition(window, vec3{10, 0, 0}), rightColor, -0.5, -0.5, 0.5, 0.5)

	window.RunXdotool("mousemove 160 160 mousedown 2 mousemove 180 140 mousemove 200 120 mouseup 2")
	assertColorRect(t, waitForEyePosition(window, vec3{10, -0.25, 0.25}), rightColor, -0.25, -0.25, 0.75, 0.75)

	window.RunXdotool("key Return")
	waitForEyePosition(window, vec3{0, 0, 10})
	window.RunXdotool("mousemove 160 100 mousedown 1 mousemove 160 140 mousemove 160 180 mouseup 1")
	assertColorRect(t, waitForEyePosition(window, vec3{0, 10, 0}), topColor, -0.5, -0.5, 0.5, 0.5)

	window.RunXdotool("key 1")
	waitForEyePosition(window, vec3{0, 0, 10})
	for _, scroll := range []struct {
		clicks   string
		netSteps float64
	}{{"click 4 click 4", 2}, {"click 5 click 5 click 5", -1}} {
		window.RunXdotool("mousemove 160 160 %s", scroll.clicks)
		// Each wheel step scales the visible height by 0.95³.
		height := 2 * math.Pow(0.95, 3*scroll.netSteps)
		window.WaitUntil("the dolly has converged", func() bool { return math.Abs(window.GetCamera().Height-height) < 1e-4 })
		if _, bounds := window.WaitUntilIdle().FindColor(frontColor, 3); math.Abs(float64(bounds.Dx())-320/height) > 2 {
			t.Errorf("after %g wheel steps the cube is %d pixels wide, expected %.0f", scroll.netSteps, bounds.Dx(), 320/height)
		}
	}
	window.RunXdotool("key ctrl+q")
	assertEqual(t, "exit code", window.WaitForExit(), 0)
}

func TestDampedMotionContinuesAfterReleaseThenIdles(t *testing.T) {
	// With this damping the motion takes minutes to converge, so it is still in progress at the checks below even on a slow machine.
	_, window := openCubeWindow(t, "--damping=0.0005")
	currentFrame := window.WaitUntilIdle()
	window.RunXdotool("mousemove 200 160 mousedown 3 mousemove 160 160 mousemove 120 160 mouseup 3")
	for range 3 {
		previousFrame := currentFrame
		window.WaitUntil("the image changes without input", func() bool {
			currentFrame = window.CaptureScreen()
			return currentFrame.CountDifferences(previousFrame, 3) > 100
		})
	}
	if eye := window.GetCamera().Eye; !(eye[0] > 0 && eye[2] > 0.01) {
		t.Errorf("eye = %v, expected a position between +Z and +X", eye)
	}
	window.Execute("set damping 0.3")
	idleFrame := waitForEyePosition(window, vec3{10, 0, 0})

	frameCount := window.GetFrameCount()
	window.WaitUntil("the viewer is idle for 1 s", func() bool { return window.IsIdleFor(time.Second) })
	assertImagesMatch(t, "idle image", window.CaptureScreen(), idleFrame, 0)
	assertEqual(t, "frames rendered while idle", window.GetFrameCount()-frameCount, 0)
}

func TestDragContinuesOutsideWindow(t *testing.T) {
	_, window := openCubeWindow(t)
	window.RunXdotool("mousemove 300 160 mousedown 3 mousemove 310 160 mousemove 460 160 mouseup 3 mousemove 100 100")
	assertColorRect(t, waitForEyePosition(window, vec3{0, 0, -10}), encodeDirection(vec3{0, 0, -1}), -0.5, -0.5, 0.5, 0.5)
}

func TestDefaultWindowBecomesIdle(t *testing.T) {
	window := viewertest.New(t).OpenWindow("--resolution=640,480")
	initialCamera := window.GetCamera()
	window.RunXdotool("mousemove 200 240 click 4")
	window.WaitUntil("the camera has moved", func() bool { return window.GetCamera() != initialCamera })
	window.WaitUntil("the viewer is idle for 1 s", func() bool { return window.IsIdleFor(time.Second) })
	assertEqual(t, "stderr", window.GetStderr(), "")
}

func TestResizePreservesVerticalFieldOfView(t *testing.T) {
	_, window := openCubeWindow(t)
	for _, size := range []image.Point{{600, 400}, {160, 200}} {
		window.RunXdotool("windowsize --sync %s %d %d", window.ID, size.X, size.Y)
		halfExtent := image.Pt(size.Y/4, size.Y/4)
		expected := image.Rectangle{size.Div(2).Sub(halfExtent), size.Div(2).Add(halfExtent)}
		window.WaitUntil("the cube is square and centered", func() bool {
			_, bounds := window.CaptureScreen().FindColor(encodeDirection(vec3{0, 0, 1}), 3)
			return bounds == expected
		})
	}
}

func TestIdleWindowMatchesOutputImage(t *testing.T) {
	viewer := viewertest.New(t)
	window := viewer.OpenWindow(noOverlayFlags...)
	initialCamera := window.GetCamera()
	window.RunXdotool("mousemove 200 150 mousedown 3 mousemove 180 160 mousemove 150 170 mouseup 3 click 4")
	window.WaitUntil("the camera has moved", func() bool { return window.GetCamera() != initialCamera })
	windowFrame := window.WaitUntilIdle()
	assertImagesMatch(t, "window", windowFrame, viewer.RenderImage(strings.Fields(window.Query("copy-view")+" --ambient-occlusion")...), 20)
}

func TestAnimationPlaysDuringOrbit(t *testing.T) {
	fixture := newSerialFixture(t)
	addTranslationClip(fixture, "", fixture.AddMeshNode(fixture.NewCube().With("material", fixture.addUnlitMaterial(green))), "LINEAR", 0, 0.1)
	fixture.AddAnimation("/materials/0/pbrMetallicRoughness/baseColorFactor", "LINEAR", []float32{0, 1.3}, fixture.AddFloats("VEC4", 0, 1, 0, 1, 1, 0, 0, 1))
	window := fixture.OpenWindow(slices.Concat(baseFlags, frontViewFlags, noOverlayFlags, []string{fixture.writeModel()})...)
	window.RunXdotool("mousemove 200 150 mousedown 3 mousemove 180 150 mousemove 125 150")
	window.WaitUntil("the camera has orbited to +X", func() bool { return window.GetCamera().Eye[0] > 9.9 })
	// The two clips animate different targets, so both play.
	window.WaitUntil("the cube's red channel exceeds green", func() bool { pixel := window.CaptureScreen().GetCenterPixel(); return pixel.R > pixel.G })
	window.WaitUntil("the cube's green channel exceeds red", func() bool { pixel := window.CaptureScreen().GetCenterPixel(); return pixel.R < pixel.G })
	window.RunXdotool("mouseup 3 key space")
	window.WaitUntilIdle()
}

func TestInvalidFileDoesNotCloseWindow(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	window := fixture.OpenWindow(slices.Concat(baseFlags, []string{"--resolution=800,600",
		fixture.WriteFile("invalid.glb", fixture.EncodeGLB()[:100]), fixture.writeModel()})...)
	assertContainsAll(t, window.GetStderr(), "invalid.glb")
	assertEqual(t, "stderr line count", strings.Count(window.GetStderr(), "\n"), 1)
	window.RunXdotool("key Next")
	window.WaitUntil("the next file is displayed", func() bool { count, _ := window.CaptureScreen().FindColor(green, 3); return count > 1000 })
	assertEqual(t, "exit code", window.Quit(), 0)
}

func TestWindowWithNoLoadedModelExitsWithCode1(t *testing.T) {
	viewer := viewertest.New(t)
	assertEqual(t, "exit code", viewer.OpenWindow(viewer.WriteFile("invalid.gltf", []byte("{"))).Quit(), 1)
}

func TestAdvanceInWindowRendersFramesOnlyWhileAnimating(t *testing.T) {
	_, window := openCubeWindow(t, "--resolution=64,64", "--adaptive=false")
	idleStats := viewertest.ParseJSON[statsReport](t, window.Query("settle\nprint-stats"))
	assertEqual(t, "frame count after advancing while idle",
		viewertest.ParseJSON[statsReport](t, window.Query("advance 0.1\nprint-stats")).Frames, idleStats.Frames)
	rotatingStats := viewertest.ParseJSON[statsReport](t, window.Query("set auto-rotate true\n%sprint-stats", strings.Repeat("advance 0\n", 10)))
	if rotatingStats.Frames < idleStats.Frames+10 {
		t.Errorf("%d frames for 10 advance commands, expected at least 10", rotatingStats.Frames-idleStats.Frames)
	}
}

func TestInvalidScriptLineExitsWindowWithCode2(t *testing.T) {
	_, window := openCubeWindow(t)
	window.Send("no-such-command")
	assertEqual(t, "exit code", window.WaitForExit(), 2)
	assertContainsAll(t, window.GetStderr(), "no-such-command")
}
