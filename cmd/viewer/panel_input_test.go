//go:build linux && amd64

package main_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"orbitviewer/internal/testutil/viewertest"
)

// Widget positions in a 1280×720 window.
var (
	sceneTab, texturesTab, viewTab = image.Pt(937, 19), image.Pt(993, 19), image.Pt(1047, 19)
	cameraTab, toolsTab            = image.Pt(1143, 19), image.Pt(1195, 19)
	inspectorButton                = image.Pt(1236, 706)
	searchField                    = image.Pt(1100, 60)
	viewportRegion                 = image.Rect(0, 110, 900, 640)
)

// inspectorShift is the distance in pixels by which the model moves left when the inspector opens and narrows the viewport.
const inspectorShift = 186

func getTreeRowPosition(index int) image.Point { return image.Pt(1100, 88+22*index) }

// panelDriver operates the panels of a window with X11 mouse and keyboard events.
type panelDriver struct {
	*viewertest.Window
	t testing.TB
}

func openPanelDriver(fixture *renderFixture, flags ...string) panelDriver {
	windowFlags := []string{"--resolution=1280,720", "--grid=false", "--floor-shadow=false", "--damping=0", "--anti-aliasing=false"}
	driver := panelDriver{fixture.OpenWindow(slices.Concat(baseFlags, frontViewFlags, windowFlags, []string{fixture.writeModel()}, flags)...), fixture.t}
	driver.WaitUntilIdle()
	return driver
}

func (d panelDriver) sendClicks(positions ...image.Point) {
	for _, position := range positions {
		d.RunXdotool("mousemove %d %d click 1", position.X, position.Y)
	}
}

func (d panelDriver) sendDrag(from, to image.Point) {
	d.RunXdotool("mousemove %d %d mousedown 1", from.X, from.Y)
	d.WaitUntilIdle()
	d.RunXdotool("mousemove %d %d mousemove %d %d", (from.X+to.X)/2, (from.Y+to.Y)/2, to.X, to.Y)
	d.WaitUntilIdle()
	d.RunXdotool("mouseup 1")
}

// waitForColorExtent waits until the pixels of colour target span x = left to x = right, with a tolerance of 4 pixels. If
// left and right are both 0, it waits until no pixel has that colour. It examines only viewportRegion.
func (d panelDriver) waitForColorExtent(description string, target color.NRGBA, left, right int) {
	d.t.Helper()
	d.WaitUntil(description, func() bool {
		_, bounds := d.CaptureScreen().Crop(viewportRegion).FindColor(target, 2)
		return math.Abs(float64(bounds.Min.X-left)) <= 4 && math.Abs(float64(bounds.Max.X-right)) <= 4
	})
}

func (d panelDriver) waitForSelection(name string) {
	d.t.Helper()
	d.WaitUntil("the selection is "+name, func() bool {
		selection := viewertest.ParseJSON[*struct {
			Name string `json:"name"`
		}](d.t, d.Query("print-selection"))
		return selection != nil && selection.Name == name
	})
}

// newNamedSquaresFixture returns a fixture with a red and a green square. In a 1280×720 window, the red square spans
// x = 280 to 460, and the green square spans x = 550 to 730.
func newNamedSquaresFixture(t *testing.T) *renderFixture {
	fixture := newSerialFixture(t)
	fixture.AddNode(`{"name": "left %%s##x", "mesh": %d, "translation": [-0.75, 0, 0], "scale": [0.5, 0.5, 0.5]}`, fixture.AddMesh(fixture.newUnlitQuad(red)))
	fixture.AddNode(`{"name": "middle g5 ##x", "mesh": %d, "scale": [0.5, 0.5, 0.5]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	return fixture
}

func TestSceneTreeSelectsHidesAndIsolates(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t))
	if driver.CaptureScreen().NRGBAAt(1100, 500) != black {
		t.Error("the inspector is open at startup, expected closed")
	}
	driver.sendClicks(inspectorButton, sceneTab, getTreeRowPosition(0))
	driver.waitForSelection("left %s##x")
	driver.sendClicks(image.Pt(1137, 160)) // the Isolate button
	driver.waitForColorExtent("the green square is hidden", green, 0, 0)
	driver.waitForColorExtent("the isolated red square is visible", red, 280-inspectorShift, 460-inspectorShift)
	driver.sendClicks(image.Pt(1225, 160)) // the Show all button
	driver.waitForColorExtent("the green square is visible again", green, 550-inspectorShift, 730-inspectorShift)
	driver.sendClicks(image.Pt(1254, getTreeRowPosition(0).Y)) // visibility toggle
	driver.waitForColorExtent("the red square is hidden", red, 0, 0)
}

func TestTreeSelectsRangeAndContextMenusActOnSelection(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t), "--panels")
	first, second := getTreeRowPosition(0), getTreeRowPosition(1)
	driver.sendClicks(first)
	driver.RunXdotool("mousemove %d %d keydown shift click 1 keyup shift", second.X, second.Y)
	driver.WaitUntil("both rows are selected", func() bool { return strings.Contains(driver.Query("print-selection"), `"nodes":[1,0]`) })
	clickMenuItem := func(position image.Point, index int) {
		driver.RunXdotool("mousemove %d %d click 3", position.X, position.Y)
		driver.WaitUntilIdle()
		driver.sendClicks(position.Add(image.Pt(40, 40+24*index)))
	}
	const hideIndex, undoIndex = 1, 6
	clickMenuItem(image.Pt(1000, second.Y), hideIndex)
	driver.waitForColorExtent("the red square is hidden", red, 0, 0)
	driver.waitForColorExtent("the green square is hidden", green, 0, 0)
	clickMenuItem(image.Pt(700, 150), undoIndex)
	driver.waitForColorExtent("the red square is visible again", red, 280-inspectorShift, 460-inspectorShift)
	driver.RunXdotool("key Escape")
	clickMenuItem(image.Pt(640-inspectorShift, 360), hideIndex)
	driver.waitForColorExtent("the square under the cursor is hidden", green, 0, 0)
	driver.waitForColorExtent("the other square is visible", red, 280-inspectorShift, 460-inspectorShift)
}

func TestSearchFieldCapturesKeyboardInput(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t), "--panels")
	initialCamera := driver.GetCamera()
	// With no delay, the click and the keys can arrive in the same frame. If the 7 key were handled as a shortcut, it would
	// select the top view.
	driver.RunXdotool("mousemove %d %d click 1 key --delay 0 7 Left Right BackSpace g 5", searchField.X, searchField.Y)
	if driver.WaitUntilIdle(); !driver.IsIdleFor(1500 * time.Millisecond) {
		t.Error("the window is not idle while the search field has focus")
	}
	driver.sendClicks(getTreeRowPosition(0))
	driver.waitForSelection("middle g5 ##x")
	assertEqual(t, "camera", driver.GetCamera(), initialCamera)

	driver.RunXdotool("key 7")
	driver.WaitUntil("the 7 shortcut selects the top view", func() bool { return driver.GetCamera().Eye.Y() > 9 })
}

func TestPanelsCaptureMouseInput(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t), "--panels")
	initialCamera, overPanel, overViewport := driver.GetCamera(), image.Pt(1000, 500), image.Pt(820, 500)
	driver.sendDrag(overPanel, overViewport)
	driver.RunXdotool("mousemove %d %d click 4 click 4 mousedown 2 mousemove 900 400 mouseup 2", overPanel.X, overPanel.Y)
	driver.WaitUntilIdle()
	assertEqual(t, "camera", driver.GetCamera(), initialCamera)

	// A drag of 1/4 of the window height orbits by 90°, even though half of the drag is over the panel.
	driver.sendDrag(overViewport, overPanel)
	waitForEyePosition(driver.Window, vec3{-10, 0, 0})
	driver.sendClicks(cameraTab, image.Pt(970, 60)) // the Reset camera button
	waitForEyePosition(driver.Window, vec3{0, 0, 10})
}

func TestGizmoClickSelectsAxisViewThenOppositeView(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t))
	center := image.Pt(1226, 54)                   // the centre of the axis gizmo
	driver.sendClicks(center.Add(image.Pt(33, 0))) // the +X handle
	waitForEyePosition(driver.Window, vec3{10, 0, 0})
	driver.sendClicks(center)
	waitForEyePosition(driver.Window, vec3{-10, 0, 0})
}

func TestViewButtonSelectsNormalsView(t *testing.T) {
	driver := openPanelDriver(newNamedSquaresFixture(t), "--panels")
	driver.sendClicks(viewTab, image.Pt(1000, 140)) // the Normals view
	driver.waitForColorExtent("both squares show the normals view", encodeDirection(vec3{0, 0, 1}), 280-inspectorShift, 730-inspectorShift)
}

func TestSectionHandleDragsPlane(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(red))
	driver := openPanelDriver(fixture, "--section")
	initialCamera := driver.GetCamera()
	driver.waitForColorExtent("the right half is clipped", red, 460, 640)
	driver.sendDrag(image.Pt(640, 360), image.Pt(730, 300))
	driver.waitForColorExtent("the section plane is at the cursor", red, 460, 730)
	assertEqual(t, "camera", driver.GetCamera(), initialCamera)
}

func TestWipeDividerDragAndStopComparingButton(t *testing.T) {
	secondFixture := newSerialFixture(t)
	secondFixture.AddMeshNode(secondFixture.newUnlitQuad(green))
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(red))
	driver := openPanelDriver(fixture, secondFixture.writeModel(), "--compare", "--compare-mode=wipe", "--panels")
	driver.sendDrag(image.Pt(640-inspectorShift, 346), image.Pt(520-inspectorShift, 346))
	driver.waitForColorExtent("the first model is left of the divider", red, 460-inspectorShift, 520-inspectorShift)
	driver.waitForColorExtent("the second model is right of the divider", green, 520-inspectorShift, 820-inspectorShift)
	driver.sendClicks(toolsTab, image.Pt(1095, 171)) // the Stop comparing button
	driver.waitForColorExtent("only the first model is visible", red, 460-inspectorShift, 820-inspectorShift)
}

func TestTimelineClickSeeks(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddNode(`{"mesh": %d, "scale": [0.5, 0.5, 0.5]}`, fixture.AddMesh(fixture.newUnlitQuad(red)))
	fixture.AddAnimation("/nodes/0/translation", "LINEAR", []float32{0, 1}, fixture.AddFloats("VEC3", 0, 0, 0, -1, 0, 0))
	driver := openPanelDriver(fixture, "--panels", "--animation-autoplay=false")
	driver.sendClicks(image.Pt(411, 672)) // the middle of the timeline
	driver.waitForColorExtent("the clip is at its midpoint", red, 370-inspectorShift, 550-inspectorShift)
}

func TestDiagnosticClickSelectsReferencingNode(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	fixture.AddNode(`{"name": "degenerate", "mesh": %d}`, fixture.AddMesh(fixture.NewPrimitive(make([]float32, 9)...)))
	driver := openPanelDriver(fixture)
	driver.sendClicks(image.Pt(890, 706), image.Pt(1100, 100)) // the warning count in the status bar, then the first diagnostic
	driver.waitForSelection("degenerate")
}

func TestTexturePreviewShowsSingleChannel(t *testing.T) {
	fixture := newSerialFixture(t)
	texel := color.NRGBA{200, 100, 50, 255}
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.AddTexture(1, texel)))
	driver := openPanelDriver(fixture, "--panels")
	waitForPreviewColor := func(expected color.NRGBA) {
		driver.WaitUntil("the preview shows the expected color", func() bool { return driver.CaptureScreen().NRGBAAt(250, 300) == expected })
	}
	driver.sendClicks(texturesTab, image.Pt(1100, 100)) // the first texture's row
	waitForPreviewColor(texel)
	driver.sendClicks(image.Pt(172, 51)) // the button for the green channel
	waitForPreviewColor(color.NRGBA{100, 100, 100, 255})
	driver.RunXdotool("key Escape")
	waitForPreviewColor(black)
}

func TestFileBrowserOpensFileAndShowsErrorUntilDismissed(t *testing.T) {
	fixture := newNamedSquaresFixture(t)
	fixture.WriteFile("a directory/%s##.glb", fixture.EncodeGLB())
	fixture.WriteFile("invalid.glb", []byte("glTF"))
	driver := openPanelDriver(fixture, "--keep-camera")
	driver.RunXdotool("key ctrl+o")
	driver.WaitUntil("the browser covers the model", func() bool { return driver.CaptureScreen().NRGBAAt(640, 400) != green })
	driver.WaitUntilIdle()
	firstBrowserRow := image.Pt(700, 196)
	driver.sendClicks(firstBrowserRow)
	driver.WaitUntilIdle()
	time.Sleep(400 * time.Millisecond) // exceeds the double-click interval
	driver.sendClicks(firstBrowserRow)
	driver.WaitUntil("the file is open", func() bool { return strings.Contains(driver.Query("print-stats"), "a directory/%s##.glb") })

	driver.WaitUntilIdle()
	driver.RunXdotool("key ctrl+o")
	driver.WaitUntil("the browser is open again", func() bool { return driver.CaptureScreen().NRGBAAt(640, 400) != green })
	driver.RunXdotool("type ../invalid.glb")
	driver.RunXdotool("key Return")
	isErrorVisible := func() bool { return driver.CaptureScreen().NRGBAAt(640, 20) != black }
	driver.WaitUntil("the error is shown", isErrorVisible)
	driver.waitForColorExtent("the previous model is visible", green, 550, 730)
	driver.RunXdotool("key Escape")
	driver.WaitUntil("the error is dismissed", func() bool { return !isErrorVisible() })
}
