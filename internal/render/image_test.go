package render

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func TestTimeSlicingSoftCullAndCroppingPreserveTheImage(t *testing.T) {
	r := newTestRenderer(t)
	for name, buildModel := range modelBuilders {
		params, offscreen := loadTestFrame(t, r, buildModel()), r.NewOffscreenRenderer()
		for _, params.Settings.AntiAliasing = range []bool{true, false} {
			isSoftware, unsliced := r.context.Device.IsSoftware, r.NewViewport()
			r.context.Device.IsSoftware = false // disables CPU culling (package softcull); the anti-aliasing method is unchanged
			renderAtQuality(t, unsliced, &params, finalQuality)
			expected := unsliced.ReadImage()
			r.context.Device.IsSoftware = isSoftware

			sliced := r.NewViewport()
			for sliced.state.params = params; !sliced.IsComplete(); sliced.refinement.workLimit = 0 {
				sliced.refineImage(0)
				r.context.Device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(unsliced.image, gpu.Texture{}), ClearsColor: true}) // binds another target between slices, as UI rendering does
			}
			if ratio := computeMismatchRatio(sliced.ReadImage(), expected, 2); ratio > 2e-4 {
				t.Errorf("%s: time slicing and softcull change %.4f of the pixels", name, ratio)
			}
			// Offscreen rendering crops the projection to the model's screen bounds. That changes the rounding of some
			// vertex positions, so the tolerance is larger.
			if ratio := computeMismatchRatio(renderTestImage(t, offscreen, params), expected, 24); ratio > 4e-3 {
				t.Errorf("%s: cropping changes %.4f of the pixels", name, ratio)
			}
		}
	}
}

func TestSupersamplingMatchesMultisampling(t *testing.T) {
	for name, buildModel := range modelBuilders {
		var images []*image.NRGBA
		for _, profile := range allProfiles {
			r := newProfileRenderer(t, profile)
			params := loadTestFrame(t, r, buildModel())
			params.Settings.Grid, params.Selection = true, scene.NewNodeSet(params.Pose.Model, 0)
			images = append(images, renderTestImage(t, r.NewOffscreenRenderer(), params))
		}
		if ratio := computeMismatchRatio(images[0], images[1], 64); ratio > 5e-3 {
			t.Errorf("%s: %.4f of the pixels differ", name, ratio)
		}
		if ratio := computeMismatchRatio(images[1], images[2], 0); ratio > 0 {
			t.Errorf("%s: extensions change %.4f of the pixels", name, ratio)
		}
	}
}

func TestComparedModelsUseTheSameAntiAliasing(t *testing.T) {
	r := newTestRenderer(t)
	sparse, dense := gltftest.New(), gltftest.New()
	sparse.AddMeshNode(sparse.NewCube())
	dense.AddMeshNode(dense.NewCube())
	dense.AddNode(`{"mesh": %d, "scale": [0.1, 0.1, 0.1]}`, dense.AddMesh(newTorusPrimitive(dense, 100))) // inside the cube
	params, offscreen := loadTestFrame(t, r, sparse), r.NewOffscreenRenderer()
	params.Settings.Comparison, params.Comparison = settings.Difference, params.ModelInstance
	expected := renderTestImage(t, offscreen, params)
	params.Comparison = loadTestFrame(t, r, dense).ModelInstance
	if ratio := computeMismatchRatio(renderTestImage(t, offscreen, params), expected, 40); ratio > 0 {
		t.Errorf("%.4f of the pixels are marked as different", ratio)
	}
}

func TestTiledImageMatchesUntiledImage(t *testing.T) {
	r := newTestRenderer(t)
	params, offscreen := loadTestFrame(t, r, buildTransparentModel()), r.NewOffscreenRenderer()
	params.Size = params.Size.Mul(3)
	params.Settings.Skybox, params.Settings.Grid, params.Settings.FloorShadow, params.Selection = true, true, true, scene.NewNodeSet(params.Pose.Model, 0)
	expected := renderTestImage(t, offscreen, params)
	offscreen.tileSize = 712
	if ratio := computeMismatchRatio(renderTestImage(t, offscreen, params), expected, 8); ratio > 1e-3 {
		t.Errorf("%.4f of the pixels differ", ratio)
	}
}

func TestBackgroundColorIsExact(t *testing.T) {
	r := newTestRenderer(t)
	params, offscreen := loadTestFrame(t, r, buildTransparentModel()), r.NewOffscreenRenderer()
	params.Camera.Eye = params.Camera.Eye.Mul(3)
	for _, value := range []float64{0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.9, 1} {
		params.Settings.Background = mgl64.Vec3{value, 1 - value, 0.2}
		img := renderTestImage(t, offscreen, params)
		contentRect, _ := offscreen.computeContentRect(&params)
		expected := [4]uint8{uint8(value*255 + 0.5), uint8((1-value)*255 + 0.5), 51, 255}
		for _, offset := range []int{0, img.PixOffset(contentRect.Min.X, params.Size.Y-1-contentRect.Min.Y)} {
			if actual := [4]uint8(img.Pix[offset:]); actual != expected || contentRect.Min.X == 0 {
				t.Errorf("background %v: pixel = %v, expected %v", params.Settings.Background, actual, expected)
			}
		}
	}
}

func TestClosingAModelDeletesItsObjects(t *testing.T) {
	r := newTestRenderer(t)
	offscreen, expectedCount := r.NewOffscreenRenderer(), 0
	for iteration := range 4 {
		params := loadTestFrame(t, r, buildTransparentModel())
		s := &params.Settings
		s.FloorShadow, s.FeatureEdges, s.AmbientOcclusion, s.Shadows, s.SunIntensity, params.Size = true, true, true, true, 1, image.Pt(32, 24)
		renderTestImage(t, offscreen, params)
		if r.CloseModel(params.Model); iteration == 0 {
			expectedCount = r.context.Device.GetObjectCount()
		} else if r.context.Device.GetObjectCount() != expectedCount {
			t.Fatalf("object count = %d, expected %d", r.context.Device.GetObjectCount(), expectedCount)
		}
	}
}
