//go:build darwin || (amd64 && (linux || windows))

package ui

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/headless"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

// uiFixture is a UI without OpenGL that records the emitted commands.
type uiFixture struct {
	*UI
	state   State
	emitted []command.Command
}

func newUIFixture(t testing.TB, document Document) *uiFixture {
	runtime.LockOSThread()
	options := config.NewDefaultSettings()
	options.Axes, options.Render.Grid = true, true
	fixture := &uiFixture{UI: New(nil, []string{"glb"}), state: State{
		Settings: &options, FrameSize: image.Pt(1280, 720), PixelRatio: 1, ContentScale: 1,
		ShowsStatusBar: true, ShowsToolOverlays: true, Primary: document, Bounds: document.Bounds, GridSpacing: 1,
		AxisViews: [6]AxisView{
			{"front", mgl64.Vec3{0, 0, 1}}, {"back", mgl64.Vec3{0, 0, -1}}, {"right", mgl64.Vec3{1, 0, 0}},
			{"left", mgl64.Vec3{-1, 0, 0}}, {"top", mgl64.Vec3{0, 1, 0}}, {"bottom", mgl64.Vec3{0, -1, 0}},
		},
	}}
	fixture.state.Camera.Width, fixture.state.Camera.Height, fixture.state.Camera.ViewAngle = 1280, 720, 0.5
	fixture.state.Camera.LookAt(mgl64.Vec3{0, 0, 5}, mgl64.Vec3{}, mgl64.Vec3{0, 1, 0})
	t.Cleanup(fixture.Close)
	return fixture
}

// buildUntilIdle builds UI frames until a frame is unchanged and needs no rebuild. It returns false after 20 frames.
func (f *uiFixture) buildUntilIdle() bool {
	for range 20 {
		commands, needsRebuild := f.Build(&f.state)
		f.emitted = append(f.emitted, commands...)
		if !f.CommitFrame() && !needsRebuild {
			return true
		}
	}
	return false
}

func (f *uiFixture) sendEvents(events ...input.Event) (consumed []bool) {
	for _, event := range events {
		f.buildUntilIdle()
		consumed = append(consumed, f.HandleEvent(event))
	}
	f.buildUntilIdle()
	return consumed
}

func newMoveEvent(x, y float64) input.Event { return input.Event{Kind: input.Move, X: x, Y: y} }

var leftPress, leftRelease, wheelDown = input.Event{Kind: input.Press}, input.Event{Kind: input.Release}, input.Event{Kind: input.Wheel, Y: -1}

func newDocument(model *scene.Model) Document {
	pose := animation.NewPose(model)
	return Document{
		Model: model, Pose: pose, IsGeometryLoaded: true, Bounds: pose.ComputeBounds(scene.None), ItemNames: analysis.ListItemNames(model),
		Selection: scene.None, Variant: scene.None, CameraIndex: scene.None, Clips: animation.SelectDefaultClips(model),
		ReserveImageMemory: func(int, int64) (func(), error) { return func() {}, nil },
	}
}

const nameWithSpecialSequences = `%s%n ##a ###b \u001b[31m\u0000 東京`

// loadCompleteDocument returns a document with content for every panel. Its node and material names are nameWithSpecialSequences.
func loadCompleteDocument(t *testing.T) Document {
	builder := gltftest.New()
	material := builder.AddMaterial(`{"name": "%s", "extras": ["%[1]s"], "pbrMetallicRoughness": {"baseColorTexture": {"index": %d}}}`,
		nameWithSpecialSequences, builder.AddTexture(1, color.NRGBA{A: 255}))
	quad := builder.NewQuad().With("material", material).With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, builder.AddFloats("VEC3", make([]float32, 12)...)))
	mesh := builder.AddMesh(quad, builder.NewPrimitive(make([]float32, 9)...))
	camera := builder.Add("cameras", `{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}`)
	child := builder.AddNode(`{"name": "%s", "mesh": %d, "camera": %d}`, nameWithSpecialSequences, mesh, camera)
	builder.AddNode(`{"name": "%s", "children": [%d]}`, nameWithSpecialSequences, child)
	builder.AddAnimation("/nodes/1/scale", "LINEAR", []float32{0, 1}, builder.AddFloats("VEC3", 1, 1, 1, 2, 2, 2))
	model, closeFiles, err := loader.LoadGeometry(t.Context(), loader.Input{Path: builder.Write(t, "complete.glb")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(closeFiles)
	document := newDocument(model)
	summary := analysis.BuildSummary(document.Pose, analysis.ValidateModel(t.Context(), model))
	document.Summary, document.Selection, document.SelectedNodes = &summary, child, scene.NewNodeSet(model, child)
	return document
}

// newChainDocument returns a document with nodeCount nodes, in which each node is the only child of the previous node.
func newChainDocument(nodeCount int) Document {
	model := &scene.Model{Scenes: []scene.Scene{{Roots: []int{0}}}, MetresPerUnit: 1}
	for i := range nodeCount {
		model.Nodes = append(model.Nodes, scene.NewNode(fmt.Sprint("Node ", i)))
		if i > 0 {
			model.Nodes[i].Parent, model.Nodes[i-1].Children = i-1, []int{i}
		}
	}
	return newDocument(model)
}

func TestGestureCaptureIsFixedAtFirstPress(t *testing.T) {
	fixture := newUIFixture(t, newChainDocument(3))
	fixture.state.Settings.Panels = true
	overViewport, overPanel := newMoveEvent(400, 300), newMoveEvent(1100, 600)
	listTouchEvents := func(start, end input.Event) []input.Event {
		return []input.Event{
			{Kind: input.TouchStart, X: start.X, Y: start.Y}, {Kind: input.TouchMove, X: end.X, Y: end.Y}, {Kind: input.TouchEnd, X: end.X, Y: end.Y},
		}
	}
	for name, test := range map[string]struct {
		events   []input.Event
		expected []bool
	}{
		"drag from the viewport": {[]input.Event{overViewport, leftPress, overPanel, wheelDown, leftRelease}, []bool{false, false, false, false, false}},
		"drag from a panel":      {[]input.Event{overPanel, leftPress, overViewport, wheelDown, leftRelease}, []bool{false, true, false, true, true}},
		"wheel":                  {[]input.Event{overPanel, wheelDown, overViewport, wheelDown}, []bool{false, true, false, false}},
		"touch a panel":          {listTouchEvents(overPanel, overViewport), []bool{true, true, true}},
		"touch the viewport":     {listTouchEvents(overViewport, overPanel), []bool{false, false, false}},
	} {
		if actual := fixture.sendEvents(test.events...); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: consumed = %v, expected %v", name, actual, test.expected)
		}
	}
}

func TestDeepTreeScrollsToSelectionAndDrawsOnlyVisibleRows(t *testing.T) {
	fixture := newUIFixture(t, newChainDocument(50_000))
	fixture.state.Settings.Panels, fixture.state.Primary.Selection = true, 40_000
	if fixture.sendEvents(newMoveEvent(1100, 254), leftPress, leftRelease); imgui.CurrentDrawData().TotalVtxCount() > 10_000 {
		t.Errorf("vertex count = %d, expected at most 10000", imgui.CurrentDrawData().TotalVtxCount())
	}
	if expected := []command.Command{command.New(command.Select, "39999")}; !reflect.DeepEqual(fixture.emitted, expected) {
		t.Errorf("a click on the row above the selection emitted %q, expected %q", fixture.emitted, expected)
	}
}

// TestLayoutConvergesAfterRandomInput sends random clicks to every inspector page at several window sizes. It also checks that
// the emitted set and toggle commands refer only to existing options.
func TestLayoutConvergesAfterRandomInput(t *testing.T) {
	fixture, random := newUIFixture(t, loadCompleteDocument(t)), rand.New(rand.NewPCG(1, 2))
	state, options := &fixture.state, fixture.state.Settings
	state.Secondary, state.RecentFiles, state.SavedViewNames = state.Primary, []string{nameWithSpecialSequences}, []string{nameWithSpecialSequences, "top"}
	state.MeasureResults = slices.Repeat([]tool.MeasureResult{{Name: "Distance", Value: "1 m", Details: []scene.Property{{Name: "Along X", Value: "1 m"}}}}, 7)
	options.Panels, options.Measure, options.Render.Section, options.Render.Comparison = true, true, true, settings.Wipe
	for iteration := range 140 {
		state.FrameSize = [...]image.Point{{1280, 720}, {1280, 720}, {300, 200}, {1, 1}, {0, 0}}[iteration%5]
		state.ContentScale, state.IsBrowserOpen, options.KeyHelp = 1+float64(iteration/100), iteration%30 == 0, iteration%31 == 0
		options.InspectorPage = config.ListInspectorPages()[iteration%len(config.ListInspectorPages())]
		for range 3 {
			x, y := float64(state.FrameSize.X)*(1-0.3*random.Float64()), float64(state.FrameSize.Y)*random.Float64()
			fixture.sendEvents(newMoveEvent(x, y), leftPress, leftRelease, wheelDown)
			if !fixture.buildUntilIdle() {
				t.Fatalf("iteration %d: the layout did not converge", iteration)
			}
		}
		fixture.sendEvents(input.Event{Kind: input.KeyDown, Key: "Escape"})
	}
	changedOptions := map[string]bool{}
	for _, c := range fixture.emitted {
		if c.Name == command.Set || c.Name == command.Toggle {
			changedOptions[c.Args[0]] = true
			if _, err := config.FindOption(c.Args[0]); err != nil {
				t.Errorf("%s: %v", c, err)
			}
		}
	}
	if len(changedOptions) < 15 {
		t.Errorf("changed options = %v, expected at least 15", changedOptions)
	}
}

func TestKeyHelpListsEveryBinding(t *testing.T) {
	options := config.NewDefaultSettings()
	if err := options.Set("keys", "Ctrl+J=set exposure 2"); err != nil {
		t.Fatal(err)
	}
	labels := map[string]string{}
	for _, section := range groupKeyBindings(options.ListKeyBindings()) {
		for _, row := range section.shortcuts {
			for _, key := range row.inputs {
				labels[key] = row.label
			}
		}
	}
	if len(labels) != len(options.KeyBindings) || labels["Ctrl+J"] != "set exposure 2" || labels["Enter"] != "Reset camera" {
		t.Errorf("labels = %v, expected one label for each binding in %v", labels, options.KeyBindings)
	}
}

func TestBrowserListsDirectoriesThenOpenableFiles(t *testing.T) {
	directory := t.TempDir()
	err := os.CopyFS(directory, fstest.MapFS{"a.one": {}, "B.TWO": {}, "c.glb": {}, "one": {}, ".hidden.one": {}, "z/d.one": {}})
	if err != nil {
		t.Fatal(err)
	}
	entries, err := listOpenableEntries(directory, []string{"one", "two"})
	var actual []string
	for _, entry := range entries {
		actual = append(actual, entry.Name)
	}
	if expected := []string{"z", "a.one", "B.TWO"}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("entries = %q, error = %v; expected %q", actual, err, expected)
	}
}

// TestEveryPageOptionHasControl clicks every row of each inspector page that has options. It adds a new option to each option
// group, and expects the UI to generate a default control for that option.
func TestEveryPageOptionHasControl(t *testing.T) {
	fixture := newUIFixture(t, loadCompleteDocument(t))
	fixture.state.Secondary = fixture.state.Primary
	options := fixture.state.Settings
	options.Panels, options.Render.Section, options.Render.Comparison = true, true, settings.Wipe
	options.Render.Skybox, options.Render.SunIntensity = true, 1 // these settings enable the skybox and sun controls
	pagesByGroup := map[config.Group]config.InspectorPage{
		config.ViewGroup: config.ViewPage, config.LightGroup: config.LightPage, config.CameraGroup: config.CameraPage, config.OrbitGroup: config.CameraPage, config.ToolsGroup: config.ToolsPage,
	}
	for group := range pagesByGroup {
		option := *fixture.findOption("grid")
		option.Name, option.Group = "new option in "+string(group), group
		fixture.optionControls.table = append(slices.Clip(fixture.optionControls.table), option)
	}
	rightPress, rightRelease := input.Event{Kind: input.Press, Button: input.Right}, input.Event{Kind: input.Release, Button: input.Right}
	emitted := map[config.InspectorPage][]command.Command{}
	for _, page := range slices.Compact(slices.Sorted(maps.Values(pagesByGroup))) {
		fixture.state.Settings.InspectorPage, fixture.emitted = page, nil
		pageHeight := 720 // base height for headings, buttons and the comparison table
		for _, option := range fixture.optionControls.table {
			if pagesByGroup[option.Group] == page {
				pageHeight += 30
			}
		}
		fixture.state.FrameSize.Y = pageHeight + 400 // includes space for a menu that opens below the last row
		for y := 50.0; y < float64(pageHeight); y += 20 {
			fixture.sendEvents(newMoveEvent(1200, y), rightPress, rightRelease, leftPress, leftRelease)
			if imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
				fixture.sendEvents(newMoveEvent(1200, y+30), leftPress, leftRelease)
			}
			fixture.sendEvents(input.Event{Kind: input.KeyDown, Key: "Escape"})
		}
		emitted[page] = fixture.emitted
	}
	cameraPoseOptions := []string{"camera-position", "camera-focal-point", "camera-view-up"}
	for _, option := range fixture.optionControls.table {
		page, hasPage := pagesByGroup[option.Group]
		hasControl := slices.ContainsFunc(emitted[page], func(c command.Command) bool {
			isPanoramaButton := option.Name == "hdri-file" && c.Name == command.Open
			return isPanoramaButton || (c.Name == command.Set || c.Name == command.Toggle) && c.Args[0] == option.Name
		})
		if hasPage && !hasControl && !slices.Contains(cameraPoseOptions, option.Name) {
			t.Errorf("option %q has no control on the %s page", option.Name, page)
		}
	}
}

func TestSliderRangeIsSliderMinToSliderMax(t *testing.T) {
	fixture := newUIFixture(t, Document{})
	fixture.state.Settings.Panels, fixture.state.Settings.InspectorPage = true, config.CameraPage
	const sliderY = 219 // the slider of camera-view-angle; that option has SliderMin and SliderMax, but no Min or Max
	fixture.sendEvents(newMoveEvent(1100, sliderY), leftPress, newMoveEvent(0, sliderY), newMoveEvent(1280, sliderY), leftRelease)
	for _, value := range []string{"1", "120"} {
		expected := command.New(command.Set, "camera-view-angle", value)
		if !slices.ContainsFunc(fixture.emitted, func(c command.Command) bool { return reflect.DeepEqual(c, expected) }) {
			t.Errorf("a drag to both ends emitted %q, expected them to include %q", fixture.emitted, expected)
		}
	}
}

func TestToolCursorAppliesOnlyOverViewport(t *testing.T) {
	fixture := newUIFixture(t, newChainDocument(3))
	fixture.state.Settings.Panels, fixture.state.ToolCursor = true, input.CursorCrosshair
	for x, expected := range map[float64]input.CursorShape{400: input.CursorCrosshair, 1100: input.CursorArrow} {
		if fixture.sendEvents(newMoveEvent(x, 600)); fixture.GetCursor() != expected {
			t.Errorf("cursor at x = %g is %v, expected %v", x, fixture.GetCursor(), expected)
		}
	}
}

func TestImageReadPanicBecomesImageError(t *testing.T) {
	fixture := newUIFixture(t, loadCompleteDocument(t))
	fixture.state.Primary.Model.Images[0].Read = func() ([]byte, error) { panic("read failed") }
	fixture.state.Settings.Panels, fixture.state.Settings.InspectorPage = true, config.TexturesPage
	fixture.sendEvents(newMoveEvent(1100, 100), leftPress, leftRelease)
	for name, actual := range map[string]*decodedImage{"thumbnail": fixture.imageThumbnails.images[0], "preview": fixture.preview.image} {
		if actual == nil || actual.err == nil || !strings.Contains(actual.err.Error(), "read failed") {
			t.Errorf("%s = %+v, expected an error with the panic message", name, actual)
		}
	}
}

func TestTaskPanicBecomesResultError(t *testing.T) {
	panickingTask := startTask(newUIFixture(t, Document{}).UI, func() (int, error) { panic("task failed") })
	result, _ := panickingTask.pollResult()
	if panicError, ok := errors.AsType[*parallel.PanicError](result.err); !ok || panicError.Message != "task failed" {
		t.Errorf("error = %v, expected a PanicError with the panic message", result.err)
	}
}

func TestRightToLeftWordsAreReversedForDisplay(t *testing.T) {
	if actual, expected := newUIFixture(t, Document{}).Fonts.PrepareText("a אב גד 12"), "a דג בא 12"; actual != expected {
		t.Errorf("text = %q, expected %q", actual, expected)
	}
}

func TestSelectorRoundTripsWithNumericAndDuplicateNames(t *testing.T) {
	names := []string{"1", "", "0", "walk", "walk", "4"}
	for expected := range names {
		if actual, err := config.Selector(formatSelector(names, expected)).Find(names); actual != expected || err != nil {
			t.Errorf("index = %d, error = %v; expected %d", actual, err, expected)
		}
	}
}

func TestUVLinesApplyTextureTransformAndWrapMode(t *testing.T) {
	geometry := &scene.Geometry{Positions: make([]mgl32.Vec3, 3), UVs: [][]mgl32.Vec2{{{0.25, 0}, {0.5, 0}, {0.25, 0.25}}}}
	mirrored, rotated := scene.NewTexture(0), scene.NewTexture(0)
	mirrored.Offset, mirrored.Sampler.WrapS = [2]float32{1, 3}, scene.MirroredRepeat
	rotated.Offset, rotated.Rotation = [2]float32{0, 1}, mgl32.DegToRad(90)
	for texture, expected := range map[scene.Texture]mgl32.Vec2{mirrored: {0.75, 0}, rotated: {0, 0.75}} {
		var overlay uvOverlay
		if overlay.addTriangles(geometry, texture); len(overlay.vertices) != 6 || overlay.vertices[0].Sub(expected).Len() > 1e-6 {
			t.Errorf("vertices = %v, expected 6 starting with %v", overlay.vertices, expected)
		}
	}
}

func TestUVLinesOfTiledPrimitiveAreNotSuperimposed(t *testing.T) {
	geometry := &scene.Geometry{Positions: make([]mgl32.Vec3, 6), UVs: [][]mgl32.Vec2{{{10, -2}, {11, -2}, {10, -1}, {14, 1}, {13, 1}, {14, 0}}}}
	overlay := uvOverlay{bounds: getUnitSquare()}
	overlay.addTriangles(geometry, scene.NewTexture(0))
	if overlay.vertices[0] != (mgl32.Vec2{}) || overlay.vertices[6] != (mgl32.Vec2{4, 3}) || overlay.bounds.GetSize() != imgui.NewVec2(4, 3) {
		t.Errorf("vertices = %v, bounds = %v; expected them to span 4 × 3 tiles from the origin", overlay.vertices, overlay.bounds)
	}
}

func BenchmarkBuild(b *testing.B) {
	for name, showsInspector := range map[string]bool{"inspector closed": false, "tree of 50,000 nodes": true} {
		b.Run(name, func(b *testing.B) {
			fixture := newUIFixture(b, newChainDocument(50_000))
			fixture.state.Settings.Panels = showsInspector
			for fixture.buildUntilIdle(); b.Loop(); fixture.CommitFrame() {
				fixture.Build(&fixture.state)
			}
		})
	}
}

// BenchmarkDraw measures the GPU time of the default panels.
func BenchmarkDraw(b *testing.B) {
	fixture := newUIFixture(b, newChainDocument(3))
	context, err := headless.Open()
	if err != nil {
		b.Fatal(err)
	}
	device, err := gpu.Open(context.GetProcAddress, gpu.ProfileAuto)
	if err != nil {
		b.Fatal(err)
	}
	target := gpu.NewRenderTarget(device.NewTexture(gpu.TextureDesc{Width: 1280, Height: 720}), gpu.Texture{})
	for fixture.buildUntilIdle(); err == nil && b.Loop(); device.Finish() {
		err = fixture.Draw(device, &target, image.Point{})
	}
	if err != nil {
		b.Fatal(err)
	}
}

func TestTexturePreviewIsHiddenWhileExportPanelIsOpen(t *testing.T) {
	fixture := newUIFixture(t, loadCompleteDocument(t))
	fixture.state.Settings.Panels, fixture.state.Settings.InspectorPage = true, config.TexturesPage
	fixture.state.Export.IsPanelOpen = true
	fixture.sendEvents(newMoveEvent(1100, 100), leftPress, leftRelease)
	isPreviewDrawn := func() bool {
		return slices.ContainsFunc(fixture.ListWindowRects(), image.Pt(10, 10).In)
	}
	if !fixture.preview.isOpen || isPreviewDrawn() {
		t.Errorf("with the export panel: preview open %t, drawn %t; expected open and not drawn", fixture.preview.isOpen, isPreviewDrawn())
	}
	fixture.state.Export.IsPanelOpen = false
	if fixture.buildUntilIdle(); !isPreviewDrawn() {
		t.Error("the preview is not drawn after the export panel has closed")
	}
}
