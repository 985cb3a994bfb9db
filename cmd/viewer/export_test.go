package main_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

// lossyTolerance is the maximum error per 8-bit channel in a uniformly coloured region of a lossy image.
const lossyTolerance = 6

var animationNames = []string{"out.gif", "out.webp", "out.mp4", "out.webm"}

func (f *renderFixture) exportFrontView(name string, flags ...string) decodedExport {
	f.t.Helper()
	f.ExpectSuccess(buildFrontViewArguments(append(flags, "--output="+name, f.writeModel())...)...)
	return f.decodeExport(name)
}

func assertTiming(t *testing.T, decoded decodedExport, frameCount int, seconds float64) {
	t.Helper()
	if len(decoded.frames) != frameCount || math.Abs(decoded.seconds-seconds) > 0.006 {
		t.Fatalf("%d frames in %g s, expected %d in %g s", len(decoded.frames), decoded.seconds, frameCount, seconds)
	}
}

// addTranslatingQuad adds a green unit quad that moves from x = -0.5 to 0.5 in 2 seconds.
func addTranslatingQuad(fixture *renderFixture) {
	addTranslationClip(fixture, "slide", fixture.AddMeshNode(fixture.newUnlitQuad(green)), "LINEAR", -0.5, 0.5)
}

// assertQuadCenter asserts that the green pixels are centred at expectedX, in front view coordinates. The colour tolerance
// of 100 accepts lossy compression errors, but matches no other test colour.
func assertQuadCenter(t *testing.T, frame renderedImage, expectedX float64) {
	t.Helper()
	_, bounds := frame.FindColor(green, 100)
	if actualX := float64(bounds.Min.X+bounds.Max.X)/float64(frame.Rect.Dx()) - 1; bounds.Empty() || math.Abs(actualX-expectedX) > 0.04 {
		t.Errorf("the quad covers %v, with its centre at x=%g, expected %g", bounds, actualX, expectedX)
	}
}

func TestExtensionSelectsStillFormat(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(addQuadrantTexture(fixture)))
	expected := fixture.renderFrontView("--no-background")
	assertImagesMatch(t, "WebP", fixture.exportFrontView("out.webp", "--no-background").frames[0], expected, 0)

	result := fixture.ExpectSuccess(buildFrontViewArguments("--no-background", "--background-color=1,0,1", "--output=out.jpg", "model.glb")...)
	assertContainsAll(t, result.Stderr, "JPEG has no alpha channel")
	frame := fixture.decodeExport("out.jpg").frames[0]
	assertColor(t, "JPEG background", frame.NRGBAAt(2, 2), color.NRGBA{255, 0, 255, 255}, lossyTolerance)
	assertColor(t, "JPEG model", sampleFrontView(frame, -0.25, 0.25), red, lossyTolerance)
}

func TestTurntableInEachAnimationFormat(t *testing.T) {
	for _, name := range animationNames {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddMeshNode(fixture.NewCube())
			// The hardware profile reads the frames back asynchronously.
			decoded := fixture.exportFrontView(name, "--view=normals", "--turntable=4", "--graphics-profile=hardware", "--background-color=0.2,0.4,0.6")
			assertTiming(t, decoded, 4, 4.0/30)
			for i, normal := range []vec3{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}} {
				assertColor(t, fmt.Sprint("face in frame ", i), decoded.frames[i].GetCenterPixel(), encodeDirection(normal), lossyTolerance)
				assertColor(t, fmt.Sprint("background in frame ", i), decoded.frames[i].NRGBAAt(2, 2), color.NRGBA{51, 102, 153, 255}, lossyTolerance)
			}
		})
	}
}

func TestTransparentClipInEachAnimationFormat(t *testing.T) {
	for _, name := range animationNames {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			addTranslatingQuad(fixture)
			decoded := fixture.exportFrontView(name, "--motion=clip", "--frame-rate=2", "--no-background")
			assertTiming(t, decoded, 4, 2)
			for i, frame := range decoded.frames {
				assertQuadCenter(t, frame, -0.5+0.25*float64(i))
			}
			// In the last frame, the quad no longer covers this pixel.
			if alpha := sampleFrontView(decoded.frames[3], -0.75, 0).A; (alpha > lossyTolerance) != (name == "out.mp4") {
				t.Errorf("background alpha %d, expected 255 in MP4 and otherwise 0", alpha)
			}
		})
	}
}

func TestClipTimingOptions(t *testing.T) {
	fixture := newParallelFixture(t)
	addTranslatingQuad(fixture)
	for flags, expectedXs := range map[string][]float64{
		"":                                    {-0.5, 0},
		"--duration=4 --animation-loop=false": {-0.5, 0, 0.5, 0.5},
		"--animation-speed-factor=-0.5":       {0.5, 0.25, 0, -0.25},
		"--motion=clip --animation-time=1.5":  {0.25, -0.25},
	} {
		decoded := fixture.exportFrontView("out.gif", append(strings.Fields(flags), "--frame-rate=1")...)
		assertTiming(t, decoded, len(expectedXs), float64(len(expectedXs)))
		for i, expectedX := range expectedXs {
			assertQuadCenter(t, decoded.frames[i], expectedX)
		}
	}
}

func TestTurntablePlaysNamedClip(t *testing.T) {
	fixture := newParallelFixture(t)
	material := fixture.AddMaterial(`{"doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}`)
	addTranslationClip(fixture, "slide", fixture.AddMeshNode(fixture.NewQuad().With("material", material)), "LINEAR", -0.5, 0)
	// With the turntable, the second frame views the quad from behind.
	for flags, expectedXs := range map[string][2]float64{"--animation=slide": {-0.5, 0.25}, "--animation=slide --motion=turntable": {0, 0}, "": {0, 0}} {
		fixture.ExpectSuccess(buildFrontViewArguments(append(strings.Fields(flags), "--turntable=2", "--duration=2", "--output=out.jpg", fixture.writeModel())...)...)
		for i, expectedX := range expectedXs {
			assertQuadCenter(t, fixture.decodeExport(fmt.Sprintf("out-%03d.jpg", i)).frames[0], expectedX)
		}
	}
}

func TestAutomaticCameraFramesWholeClip(t *testing.T) {
	fixture := newParallelFixture(t)
	addTranslationClip(fixture, "far", fixture.AddMeshNode(fixture.newUnlitQuad(green)), "LINEAR", -3, 3)
	fixture.RunScript("export out.gif frame-rate=4 resolution=64,128", append(baseFlags, "--resolution=200,100", fixture.writeModel())...)
	decoded := fixture.decodeExport("out.gif")
	assertTiming(t, decoded, 8, 2)
	for i, frame := range decoded.frames {
		if count, bounds := frame.FindColor(green, 100); count == 0 || !bounds.In(image.Rect(1, 1, 63, 127)) {
			t.Errorf("frame %d: the quad covers %v, expected bounds inside the image", i, bounds)
		}
	}
}

func TestExportCommandPreservesView(t *testing.T) {
	fixture := newParallelFixture(t)
	addTranslatingQuad(fixture)
	fixture.RunScript("seek 0.5\nscreenshot before.png\nexport out.gif motion=both duration=1 frame-rate=3 resolution=20,30 no-background=true\nscreenshot after.png",
		buildFrontViewArguments(fixture.writeModel())...)
	assertEqual(t, "size", fixture.decodeExport("out.gif").frames[2].Rect.Max, image.Pt(20, 30))
	assertImagesMatch(t, "screenshot", fixture.LoadImage("after.png"), fixture.LoadImage("before.png"), 0)
	fixture.ExpectFailure(2, []string{"exposure=2", "frame-rate"}, "--headless", "--script="+fixture.WriteFile("script", []byte("export x.png exposure=2")))
}

func TestOddVideoSizeIsPaddedByEdgeReplication(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	frame := fixture.exportFrontView("out.mp4", "--resolution=63,47", "--turntable=1", "--background-color=1,1,1").frames[0]
	assertEqual(t, "size", frame.Rect.Max, image.Pt(64, 48))
	assertColor(t, "last pixel", frame.NRGBAAt(63, 47), white, lossyTolerance)
}

func TestVideoExportFailsIfFFmpegIsMissingOrFails(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.Env = append(fixture.Env, "PATH="+fixture.GetPath("bin"), "TMPDIR="+fixture.GetPath("out"))
	requireNoError(t, os.Mkdir(fixture.GetPath("out"), 0o755))
	model := fixture.WriteFile("m.obj", []byte(triangleOBJ))
	fixture.ExpectFailure(1, []string{"x.mp4", "ffmpeg", ".gif", ".webp"}, "--output=out/x.mp4", model)
	requireNoError(t, os.Chmod(fixture.WriteFile("bin/ffmpeg", []byte("#!/bin/sh\necho Unknown encoder >&2\nexit 1\n")), 0o755))
	fixture.ExpectFailure(1, []string{"x.webm", "ffmpeg failed: Unknown encoder"}, "--resolution=64,64", "--output=out/x.webm", model)
	assertDirectoryEntries(fixture, "out")
}

func TestEachFormatReplacesOnlyUnreferencedExports(t *testing.T) {
	for _, name := range append([]string{"out.jpg"}, animationNames...) {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.WriteFile("m.obj", []byte(triangleOBJ))
			writeTexturedOBJ(fixture, "textured", "map_Kd "+name)
			flags := []string{"--output=" + name}
			if name != "out.jpg" {
				flags = append(flags, "--turntable=2")
			}
			fixture.WriteFile(name, nil)
			for _, width := range []int{16, 32} {
				fixture.ExpectSuccess(slices.Concat(flags, []string{fmt.Sprintf("--resolution=%d,16", width), "m.obj"})...)
				assertEqual(t, "width", fixture.decodeExport(name).frames[0].Rect.Dx(), width)
			}
			assertRejected := func(model string, content []byte, message string) {
				fixture.WriteFile(name, content)
				fixture.ExpectFailure(1, []string{name, message}, slices.Concat(flags, []string{"--resolution=16,16", model})...)
				assertFileContent(fixture, name, content)
			}
			assertRejected("m.obj", []byte("notes\n"), "neither empty nor an image")
			assertRejected("textured.obj", gltftest.EncodePNG(1, red), "an input refers to it")
		})
	}
}

func TestCaptureWindowOmitsSelectionOutline(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	fixture.RunScript("select 0\nscreenshot outlined.png\ncapture-window captured.png", buildFrontViewArguments(fixture.writeModel())...)
	assertImagesMatch(t, "capture", fixture.LoadImage("captured.png"), fixture.renderFrontView(), 0)
	if fixture.LoadImage("outlined.png").CountDifferences(fixture.LoadImage("captured.png"), 0) == 0 {
		t.Error("the screenshot has no selection outline")
	}
}
