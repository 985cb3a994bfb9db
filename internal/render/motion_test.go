package render

import (
	"image"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/scene"
)

// computeSilhouetteIoU returns the intersection over union (IoU) of the silhouettes in the images a and b, measured in
// blocks of 4×4 pixels. The background of both images must be magenta.
func computeSilhouetteIoU(a, b *image.NRGBA) float64 {
	isCovered := func(img *image.NRGBA, x, y int) bool {
		sum := 0
		for i := range 16 {
			c := img.NRGBAAt(x+i%4, y+i/4)
			sum += 510 - int(c.R) + int(c.G) - int(c.B)
		}
		const minMeanDistance = 60 // the per-pixel difference from magenta, summed over the colour channels
		return sum > 16*minMeanDistance
	}
	intersectionCount, unionCount := 0, 0
	for y := 0; y < a.Rect.Dy(); y += 4 {
		for x := 0; x < a.Rect.Dx(); x += 4 {
			if inA, inB := isCovered(a, x, y), isCovered(b, x, y); inA || inB {
				if unionCount++; inA && inB {
					intersectionCount++
				}
			}
		}
	}
	return float64(intersectionCount) / float64(unionCount)
}

func TestEveryQualityLevelPreservesTheSilhouette(t *testing.T) {
	r := newProfileRenderer(t, gpu.ProfileHardware) // disables CPU culling, so that only LOD selection reduces the index count
	for name, buildModel := range modelBuilders {
		params, viewport := loadTestFrame(t, r, buildModel()), r.NewViewport()
		params.Settings.Background, params.Size = mgl64.Vec3{1, 0, 1}, params.Size.Mul(2)
		expected, indexCount := renderTestImage(t, r.NewOffscreenRenderer(), params), 0
		for qualityIndex, quality := range qualityLevels[1:] {
			renderAtQuality(t, viewport, &params, quality)
			if iou := computeSilhouetteIoU(viewport.ReadImage(), expected); iou < 0.85 {
				t.Errorf("%s: quality level %d: silhouette IoU = %.2f, expected at least 0.85", name, qualityIndex+1, iou)
			}
			if qualityIndex == 0 {
				indexCount = drawlist.CountIndices(r.compositor.regions[0].List.Draws)
			}
		}
		if lowestIndexCount := drawlist.CountIndices(r.compositor.regions[0].List.Draws); name != "transparent" && lowestIndexCount > indexCount/2 {
			t.Errorf("%s: the lowest quality level draws %d of %d indices", name, lowestIndexCount, indexCount)
		}
	}
}

func TestSmallPartsPreventResolutionScaling(t *testing.T) {
	r := newTestRenderer(t)
	for _, sharesMesh := range []bool{true, false} {
		params, viewport := loadTestFrame(t, r, buildScatteredModel(sharesMesh)), r.NewViewport()
		for _, expected := range []int{params.Size.X / 2, params.Size.X} {
			for range 2 {
				viewport.qualityController.setQualityIndex(len(qualityLevels) - 1)
				viewport.state.params = params
				viewport.renderInteractiveFrame()
			}
			if actual := r.compositor.regions[0].View.Size.X; actual != expected {
				t.Errorf("eye %v: render width = %d, expected %d", params.Camera.Eye, actual, expected)
			}
			params.Camera.Eye = params.Camera.Eye.Mul(6)
		}
	}
}

func TestInteractiveFrameDoesNotAllocate(t *testing.T) {
	r := newTestRenderer(t)
	for name, buildModel := range modelBuilders {
		params, viewport, frame := loadTestFrame(t, r, buildModel()), r.NewViewport(), 0
		params.Settings.Grid, params.Settings.FloorShadow, params.Selection = true, true, scene.NewNodeSet(params.Pose.Model, 0)
		params.Settings.AmbientOcclusion, params.Settings.Shadows, params.Settings.SunIntensity = true, true, 1
		renderAtQuality(t, viewport, &params, stillQuality) // computes the cached ambient occlusion volume, so that the measured frames only sample it
		params.Overlay = &overlay.List{}
		params.Overlay.AppendPolyline([]mgl64.Vec3{params.Bounds.Min, params.Bounds.Max})
		renderFrame := func() {
			frame++
			orbitCamera(&params, float64(frame%3))
			renderAtQuality(t, viewport, &params, qualityLevels[3])
		}
		renderFrame()
		renderFrame()
		if allocationCount := testing.AllocsPerRun(3, renderFrame); allocationCount > 0 {
			t.Errorf("%s: %v allocations", name, allocationCount)
		}
	}
}

func TestQualityControllerConvergesToTheHighestLevelWithinBudget(t *testing.T) {
	const ms = time.Millisecond
	for expected, frameTimes := range map[int][len(qualityLevels)]time.Duration{
		0:                      {3 * ms, 2 * ms, ms, ms, ms, ms, ms, ms, ms},
		1:                      {60 * ms, 15 * ms, 14 * ms, 14 * ms, 14 * ms, 14 * ms, 9 * ms, 6 * ms, 6 * ms},
		3:                      {900 * ms, 400 * ms, 50 * ms, 28 * ms, 20 * ms, 15 * ms, 12 * ms, 9 * ms, 7 * ms},
		len(qualityLevels) - 1: {900 * ms, 400 * ms, 300 * ms, 200 * ms, 150 * ms, 120 * ms, 90 * ms, 70 * ms, 50 * ms},
	} {
		var controller qualityController
		for frame := range 200 {
			frameTime := frameTimes[controller.qualityIndex]
			if frame%50 == 49 {
				frameTime += 100 * ms // a single frame time spike must not change the level
			}
			if controller.recordFrameTime(frameTime); frame > 30 && controller.qualityIndex != expected || expected == 0 && controller.qualityIndex != 0 {
				t.Fatalf("frame %d: qualityIndex = %d, expected %d", frame, controller.qualityIndex, expected)
			}
		}
		for range 100 {
			controller.recordFrameTime(ms)
		}
		if controller.qualityIndex != 0 {
			t.Errorf("starting from level %d: qualityIndex = %d after fast frames, expected 0", expected, controller.qualityIndex)
		}
	}
}

func TestQualityControllerRecoversFromAFirstFrameStall(t *testing.T) {
	var controller qualityController
	controller.recordFrameTime(2 * time.Second)
	for range 20 {
		controller.recordFrameTime(2 * time.Millisecond)
	}
	if controller.qualityIndex != 0 {
		t.Errorf("qualityIndex = %d after fast frames, expected 0", controller.qualityIndex)
	}
}

func TestGetMotionQualityDescribesTheQualityLevel(t *testing.T) {
	r := newTestRenderer(t)
	params, viewport := loadTestFrame(t, r, buildTransparentModel()), r.NewViewport()
	for _, expected := range []struct {
		qualityIndex                 int
		isRequested, antiAliasing    bool
		errorPixels, resolutionScale float64
	}{{0, true, true, 0, 1}, {0, false, false, 0, 1}, {1, true, false, 0, 1}, {6, true, false, 2, 0.7}} {
		params.Settings.AntiAliasing = expected.isRequested
		if _, err := viewport.Update(&params, true); err != nil {
			t.Fatal(err)
		}
		viewport.qualityController.setQualityIndex(expected.qualityIndex)
		actual := expected
		if actual.antiAliasing, actual.errorPixels, actual.resolutionScale = viewport.GetMotionQuality(); actual != expected {
			t.Errorf("motion quality = %+v, expected %+v", actual, expected)
		}
	}
}

func TestWarmUpCompilesProgramsAndPreservesTheImage(t *testing.T) {
	r := newTestRenderer(t)
	displayedParams, nextParams, viewport := loadTestFrame(t, r, buildDenseModel()), loadTestFrame(t, r, buildTransparentModel()), r.NewViewport()
	expected := updateUntilComplete(t, viewport, &displayedParams)
	programCount := r.CountPrograms()
	for !viewport.WarmUp(func() FrameParams { return nextParams }) {
		if hasChanged, err := viewport.Update(&displayedParams, false); hasChanged || err != nil {
			t.Fatalf("Update during the warm-up = %t, %v, expected no change", hasChanged, err)
		}
	}
	if ratio := computeMismatchRatio(viewport.ReadImage(), expected, 0); ratio != 0 || r.CountPrograms() == programCount {
		t.Errorf("after the warm-up: mismatch ratio = %g, program count = %d, expected 0 and above %d", ratio, r.CountPrograms(), programCount)
	}
	programCount = r.CountPrograms()
	if renderAtQuality(t, viewport, &nextParams, previewQuality); r.CountPrograms() != programCount {
		t.Errorf("program count = %d after the first interactive frame, expected %d", r.CountPrograms(), programCount)
	}
}
