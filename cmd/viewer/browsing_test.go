package main_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

func (f *renderFixture) writeColoredQuad(name string, baseColor color.NRGBA) {
	f.Builder = gltftest.New()
	f.AddMeshNode(f.newUnlitTexturedQuad(f.AddTexture(1, baseColor)))
	f.WriteFile(name, f.EncodeGLB())
}

func getCurrentFile(t *testing.T, window *viewertest.Window) string {
	return viewertest.ParseJSON[statsReport](t, window.Query("print-stats")).File
}

func TestThumbnailBrowserRendersCachesAndOpensModels(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.writeColoredQuad("models/a.glb", red)
	fixture.WriteFile("models/b.glb", []byte("not a model"))
	fixture.writeColoredQuad("models/x/c.glb", green)
	fixture.writeColoredQuad("models/y/c.glb", blue)
	window := fixture.OpenWindow("--resolution=560,520", "--ambient-occlusion=false", "--shadows=false", "models")
	findThumbnail := func(frame renderedImage, baseColor color.NRGBA) image.Point {
		t.Helper()
		count, bounds := frame.FindColor(baseColor, 60)
		if count < 1000 {
			t.Fatalf("no thumbnail of colour %v; see %s", baseColor, frame.SaveArtifact(t, "browser"))
		}
		return bounds.Min.Add(bounds.Max).Div(2)
	}
	window.Execute("key B\nsettle")
	frame := window.WaitUntilIdle()
	findThumbnail(frame, red)
	findThumbnail(frame, green)
	cachePaths, _ := filepath.Glob(fixture.GetPath(".cache/thumbnails/large/*"))
	assertEqual(t, "cached thumbnail count", len(cachePaths), 3)
	cachedFile, err := os.Stat(cachePaths[0])
	requireNoError(t, err)

	center := findThumbnail(frame, blue)
	window.RunXdotool("mousemove %d %d click 1", center.X, center.Y)
	window.WaitUntil("the clicked model is shown", func() bool { return getCurrentFile(t, window) == "models/y/c.glb" })
	window.WaitUntil("the title has the directory", func() bool { return strings.HasPrefix(window.RunXdotool("getwindowname %s", window.ID), "y/c.glb") })

	// The thumbnail grid has three columns, so the Up key moves from the fourth file to the first.
	window.Execute("toggle thumbnails\nsettle")
	findThumbnail(window.WaitUntilIdle(), green)
	reusedFile, err := os.Stat(cachePaths[0])
	requireNoError(t, err)
	assertEqual(t, "cached thumbnail is reused", os.SameFile(cachedFile, reusedFile), true)
	window.RunXdotool("key Up Right Right Return")
	window.WaitUntil("the focused model is shown", func() bool { return getCurrentFile(t, window) == "models/x/c.glb" })

	window.Execute("key B\nkey Home\nkey Escape\nkey Enter")
	assertEqual(t, "file after Escape", getCurrentFile(t, window), "models/x/c.glb")
}

func TestStatusBarButtonsOpenAdjacentFilesInDirectory(t *testing.T) {
	fixture := newSerialFixture(t)
	for _, name := range []string{"a.glb", "b.glb", "c.glb"} {
		fixture.writeColoredQuad(name, red)
	}
	window := fixture.OpenWindow("--ambient-occlusion=false", "--shadows=false", "b.glb")
	const click = "settle\nmove %d 286\npress left\nrelease left" // the status bar is at y = 286
	const previousButtonX, nextButtonX = 16, 88
	window.Execute(click, previousButtonX)
	assertEqual(t, "file after the previous button", getCurrentFile(t, window), "a.glb")
	window.Execute(click, nextButtonX)
	window.Execute(click, nextButtonX)
	assertEqual(t, "file after the next button", getCurrentFile(t, window), "c.glb")
	assertEqual(t, "exit code", window.Quit(), 0)
	assertEqual(t, "recent file count", strings.Count(string(fixture.ReadFile(statePath)), ".glb"), 1)
}

func TestPreloadingDoesNotChangeImage(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.writeColoredQuad("models/a.glb", red)
	fixture.writeColoredQuad("models/b.glb", green)
	window := fixture.OpenWindow(append([]string{"--resolution=64,64", "models"}, noOverlayFlags...)...)
	assertContainsAll(t, window.Query("settle\nprint-stats"), `"preloaded_file":"models/b.glb"`)
	window.Execute("key PageDown\nsettle")
	preloadedFrame := window.WaitUntilIdle()
	assertColor(t, "preloaded model", preloadedFrame.GetCenterPixel(), green, 60)
	assertContainsAll(t, window.Query("set preload false\nsettle\nnext-file\nnext-file\nsettle\nprint-stats"), `"preloaded_file":""`)
	assertImagesMatch(t, "frame without preloading", window.WaitUntilIdle(), preloadedFrame, 0)
}

func TestGoToFileIndexIsOneBased(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.writeColoredQuad("a.glb", red)
	fixture.writeColoredQuad("b.glb", green)
	assertEqual(t, "file", viewertest.ParseJSON[statsReport](t, fixture.RunScript("go-to-file 2\nprint-stats", "a.glb")[0]).File, "b.glb")
	fixture.ExpectFailure(2, []string{"file number 3 is out of range (file count 2)"}, "--headless", "--script="+fixture.WriteFile("script", []byte("go-to-file 3")), "a.glb")
}
