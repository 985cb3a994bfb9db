//go:build linux && amd64

package main_test

import (
	"fmt"
	"image"
	"slices"
	"testing"
)

func TestPanelsAreDrawnOnEveryTile(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	const inspectorWidth, tabBarHeight = 372, 38
	renderTabBar := func(width, height int) renderedImage {
		frame := fixture.renderFrontView("--panels", "--anti-aliasing=false", fmt.Sprintf("--resolution=%d,%d", width, height)).
			Crop(image.Rect(width-inspectorWidth, 0, width, tabBarHeight))
		frame.Rect = frame.Rect.Sub(frame.Rect.Min)
		return frame
	}
	assertImagesMatch(t, "wide image", renderTabBar(7400, 300), renderTabBar(1000, 300), 0)
	assertImagesMatch(t, "tall image", renderTabBar(1000, 4400), renderTabBar(1000, 300), 0)
}

func TestGizmoRotatesInTurntableFrames(t *testing.T) {
	fixture, corner := newNamedSquaresFixture(t), image.Rect(300, 0, 400, 100) // the gizmo is in the top right corner
	fixture.ExpectSuccess(slices.Concat(baseFlags, frontViewFlags,
		[]string{"--axis", "--turntable=2", "--resolution=400,300", "--output=t.png", fixture.writeModel()})...)
	first, second := fixture.LoadImage("t-000.png").Crop(corner), fixture.LoadImage("t-001.png").Crop(corner)
	if first.At(379, 50) == second.At(379, 50) {
		t.Error("the gizmo's +X handle is at the same pixel in both frames")
	}
}

func TestSectionHandleDoesNotCaptureWheel(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	lines := fixture.RunScript("advance 0.1\nprint-camera\nmove 454 360\nadvance 0.1\nwheel 3\nadvance 2\nprint-camera",
		buildFrontViewArguments("--panels", "--section", "--resolution=1280,720", fixture.writeModel())...)
	if lines[0] == lines[1] {
		t.Errorf("camera unchanged by the wheel: %s", lines[0])
	}
}

func TestScreenshotExcludesInteractivelyOpenedPanels(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	driver := openPanelDriver(fixture)
	driver.Query("toggle panels\nsettle\nscreenshot view.png\nprint-stats")
	assertEqual(t, "screenshot size", fixture.LoadImage("view.png").Rect.Size(), image.Pt(908, 720))
}

func TestOutputImageIncludesPanelsOnlyWithFlag(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	corner := image.Rect(300, 0, 400, 100)
	countCoveredPixels := func(flags ...string) int {
		backgroundCount, _ := fixture.renderFrontView(append(flags, "--resolution=400,300")...).Crop(corner).FindColor(black, 0)
		return corner.Dx()*corner.Dy() - backgroundCount
	}
	defaultCount, gizmoCount, panelCount := countCoveredPixels(), countCoveredPixels("--axis"), countCoveredPixels("--panels")
	if defaultCount != 0 || gizmoCount < 500 || gizmoCount > 2000 || panelCount != 10_000 {
		t.Errorf("non-black pixels in the top right corner: %d by default, %d with --axis, %d with --panels; expected 0, 500 to 2000, 10000",
			defaultCount, gizmoCount, panelCount)
	}
}
