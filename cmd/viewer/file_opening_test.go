package main_test

import (
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

const greenEnvironmentMap = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x00\x80\x00\x81\x00\x80\x00\x81"

// verticalTriangleSTL is a triangle 1 m wide and 2 m high along +Z, the STL up axis. Its unit is the millimetre.
const verticalTriangleSTL = "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1000 0 0\nvertex 0 0 2000\nendloop\nendfacet\nendsolid\n"

func TestPlaylistNavigationWithAndWithoutKeepCamera(t *testing.T) {
	fixture := newParallelFixture(t)
	for i, name := range []string{"a.glb", "B.glb", "c.glb"} {
		builder := gltftest.New()
		builder.AddNode(`{"mesh": %d, "translation": [%d, 0, 0]}`, builder.AddMesh(builder.NewCube()), 10*i)
		fixture.WriteFile(name, builder.EncodeGLB())
	}
	cameras := parseCameras(t, fixture.RunScript("print-camera\nkey PageDown\nprint-camera\nkey PageDown\nprint-camera\nset keep-camera true\nkey PageUp\nprint-camera",
		"--camera-position=0,7,9", "--camera-focal-point=1,2,3", "B.glb"))
	assertVectorNear(t, "target from the flags", cameras[0].Target, vec3{1, 2, 3}, 1e-9)
	assertVectorNear(t, "target of the next file", cameras[1].Target, vec3{20, 0, 0}, 0.2)
	assertVectorNear(t, "target after wrapping to the first file", cameras[2].Target, vec3{0, 0, 0}, 0.2)
	assertVectorNear(t, "eye with keep-camera", cameras[3].Eye, cameras[2].Eye, 1e-9)
	assertEqual(t, "current file", viewertest.ParseJSON[statsReport](t, fixture.RunScript("open .\nprevious-file\nprint-stats")[0]).File, "c.glb")
}

func TestMultiFileModeMergesWithCommonUpAxisAndUnits(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"mesh": %d, "translation": [-0.5, 0, 0]}`, fixture.AddMesh(fixture.newUnlitTexturedQuad(fixture.AddTexture(1, red))))
	firstPath := fixture.WriteFile("first.glb", fixture.EncodeGLB())
	fixture.Builder = gltftest.New()
	addTranslationClip(fixture, "translate", fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.AddTexture(1, green))), "LINEAR", 0, 1)
	secondPath, stlPath := fixture.WriteFile("second.glb", fixture.EncodeGLB()), fixture.WriteFile("part.stl", []byte(verticalTriangleSTL))

	frame := fixture.RenderImage(buildFrontViewArguments("--multi-file-mode=all", "--animation-time=1", firstPath, secondPath)...)
	assertColorRect(t, frame, red, -1, -0.5, 0, 0.5)
	assertColorRect(t, frame, green, 0, -0.5, 1, 0.5)

	actual := viewertest.ParseJSON[infoReport](t, fixture.ExpectSuccess("--multi-file-mode=all", "--info", "--json", stlPath, firstPath).Stdout)
	assertEqual(t, "triangles", actual.Triangles, 3)
	assertVectorNear(t, "bounds maximum", actual.Bounds.Max, vec3{1, 2, 0}, 1e-6)
	assertEqual(t, "index of a file's root node", viewertest.ParseJSON[selectionReport](t,
		fixture.RunScript("set multi-file-mode all\nselect part.stl\nprint-selection", firstPath, stlPath)[0]).Node, 2)
	fixture.ExpectFailure(1, []string{"absent.obj"}, "--multi-file-mode=all", "--info", firstPath, "absent.obj")
}

func TestOpeningEnvironmentMapChangesOnlyLighting(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	environmentPath := fixture.WriteFile("sky.HDR", []byte(greenEnvironmentMap))
	fixture.RunScript("open "+environmentPath+"\nscreenshot lit.png", "--resolution=64,64", fixture.writeModel())
	assertImagesMatch(t, "environment map from the open command", fixture.LoadImage("lit.png"),
		fixture.RenderImage("--hdri-file="+environmentPath, fixture.writeModel()), 0)
	assertImagesMatch(t, "environment map as a positional argument",
		fixture.RenderImage(fixture.writeModel(), environmentPath), fixture.LoadImage("lit.png"), 0)
	if fixture.LoadImage("lit.png").CountDifferences(fixture.RenderImage(fixture.writeModel()), 20) == 0 {
		t.Error("the environment map did not change the image")
	}
}

func TestRepeatedLoadsDoNotLeakResources(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.NewCube().With("material",
		fixture.addUnlitTexturedMaterial(`{"index": %d}`, fixture.AddTexture(64, slices.Repeat([]color.NRGBA{red}, 64*64)...))))
	fixture.WriteFile("models/cube.glb", fixture.EncodeGLB())
	fixture.WriteFile("models/part.stl", []byte(verticalTriangleSTL))
	window := fixture.OpenWindow(append(buildFrontViewArguments("models"), noOverlayFlags...)...)
	measureAfterLoads := func(loadCount int) (statsReport, int) {
		actual := viewertest.ParseJSON[statsReport](t, window.Query("%ssettle\nprint-stats", strings.Repeat("next-file\n", loadCount)))
		descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", window.GetPID()))
		requireNoError(t, err)
		return actual, len(descriptors)
	}
	window.Execute("settle\nnext-file\nsettle\nnext-file\nsettle") // renders both models at full quality, to create all programs and attachments
	initialStats, initialDescriptorCount := measureAfterLoads(4)
	finalStats, finalDescriptorCount := measureAfterLoads(200)
	assertEqual(t, "OpenGL object count", finalStats.Objects, initialStats.Objects)
	assertEqual(t, "frame is complete", finalStats.Finished, true)
	if finalDescriptorCount > initialDescriptorCount+2 || finalStats.Heap > initialStats.Heap+8<<20 {
		t.Errorf("leak: %d file descriptors and %d heap bytes grew to %d and %d",
			initialDescriptorCount, initialStats.Heap, finalDescriptorCount, finalStats.Heap)
	}
}

func TestOpenShortcutFallsBackToFileBrowser(t *testing.T) {
	_, window := openCubeWindow(t, "--resolution=640,480")
	idleFrame := window.WaitUntilIdle()
	window.Execute("key Ctrl+O")
	window.WaitUntil("the browser is open", func() bool { return window.CaptureScreen().CountDifferences(idleFrame, 3) > 10_000 })
	window.Execute("close-browser")
	window.WaitUntil("the browser is closed", func() bool { return window.CaptureScreen().CountDifferences(idleFrame, 3) == 0 })
}
