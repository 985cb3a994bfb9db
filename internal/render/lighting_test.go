package render

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

// matteMaterial has no specular reflection, so its radiance is proportional to its illuminance.
const matteMaterial = `{"doubleSided":true,"pbrMetallicRoughness":{"baseColorFactor":[0.05,0.05,0.05,1],"metallicFactor":0},
	"extensions":{"KHR_materials_specular":{"specularFactor":0}}}`

// newFloorModel returns a model whose node 0 is a square of side 4 in the plane y = 0.
func newFloorModel() *gltftest.Builder {
	b := gltftest.New()
	addHorizontalQuad(b, b.AddMaterial(matteMaterial), 4, 0)
	return b
}

func addHorizontalQuad(b *gltftest.Builder, material int, side, height float64) int {
	return b.AddNode(`{"mesh":%d,"rotation":[-0.7071068,0,0,0.7071068],"scale":[%g,%[2]g,1],"translation":[0,%g,0]}`, b.AddMesh(b.NewQuad().With("material", material)), side, height)
}

// addLights adds the KHR_lights_punctual light that lightJSON defines, and one node at each of positions. Each node
// references that light and points along -Y.
func addLights(b *gltftest.Builder, lightJSON string, positions ...mgl64.Vec3) {
	b.Set("extensions", `{"KHR_lights_punctual":{"lights":[%s]}}`, lightJSON)
	for _, p := range positions {
		b.AddNode(`{"translation":[%g,%g,%g],"rotation":[-0.7071068,0,0,0.7071068],"extensions":{"KHR_lights_punctual":{"light":0}}}`, p[0], p[1], p[2])
	}
}

// loadLitFrame loads b and returns frame parameters that view the origin from a low angle, with a uniform environment
// and no tone mapping.
func loadLitFrame(t *testing.T, r *Renderer, b *gltftest.Builder) FrameParams {
	r.SetEnvironment(ibl.NewFromPreset(settings.Uniform))
	params := loadTestFrame(t, r, b)
	params.Settings.ToneMapping, params.Settings.Exposure = settings.Clamp, 8
	params.Size, params.Camera.Width, params.Camera.Height = image.Pt(96, 72), 96, 72
	params.Camera.LookAt(mgl64.Vec3{0, 0.8, 3}, mgl64.Vec3{}, params.Up)
	return params
}

func renderRadiance(t *testing.T, r *Renderer, params FrameParams, point mgl64.Vec3) float64 {
	return srgb.Decode(float64(getPixelAt(renderTestImage(t, r.NewOffscreenRenderer(), params), &params, point).G) / 255)
}

// assertVisibility asserts that shadows and ambient occlusion multiply the radiance at the origin by the factor
// expectedVisibility ± tolerance.
func assertVisibility(t *testing.T, label string, r *Renderer, params FrameParams, expectedVisibility, tolerance float64) {
	t.Helper()
	unshadowed := renderRadiance(t, r, params, mgl64.Vec3{})
	params.Settings.Shadows, params.Settings.AmbientOcclusion = true, params.Settings.LightIntensity > 0
	if actual := renderRadiance(t, r, params, mgl64.Vec3{}) / unshadowed; !(math.Abs(actual-expectedVisibility) <= tolerance) {
		t.Errorf("%s: visibility = %.3f, expected %.3f within %.3f", label, actual, expectedVisibility, tolerance)
	}
}

func TestAmbientOcclusionMatchesTheFormFactor(t *testing.T) {
	// From the origin, a square of side 2 at height 1 has the form factor 4/π · atan(1/√2)/√2 = 0.554. The visibility is
	// therefore 1 − 0.554 = 0.446.
	for _, profile := range allProfiles {
		r, b := newProfileRenderer(t, profile), newFloorModel()
		occluder := addHorizontalQuad(b, 0, 2, 1)
		params := loadLitFrame(t, r, b)
		assertVisibility(t, string(profile), r, params, 0.446, 0.04)
		params.Pose.SetHidden(occluder, true)
		assertVisibility(t, string(profile)+", hidden occluder", r, params, 1, 0.005)
	}
}

func TestBakedOcclusionAndUnlitSurfacesAreNotDarkenedAgain(t *testing.T) {
	r := newTestRenderer(t)
	for label, material := range map[string]string{
		"baked": `{"occlusionTexture":{"index":0},"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.1,0.1,1],"metallicFactor":0}}`,
		"unlit": `{"pbrMetallicRoughness":{"baseColorFactor":[0.05,0.05,0.05,1]},"extensions":{"KHR_materials_unlit":{}}}`,
	} {
		b := gltftest.New()
		b.AddTexture(1, color.NRGBA{102, 102, 102, 255})
		addHorizontalQuad(b, b.AddMaterial("%s", material), 4, 0)
		addHorizontalQuad(b, b.AddMaterial(matteMaterial), 2, 1)
		assertVisibility(t, label, r, loadLitFrame(t, r, b), 1, 0.02)
	}
}

func TestInteriorIsLitWhenTheCameraIsEnclosed(t *testing.T) {
	r, b := newTestRenderer(t), gltftest.New()
	b.AddNode(`{"mesh":%d,"scale":[8,3,8],"translation":[0,1.5,0]}`, b.AddMesh(b.NewCube().With("material", b.AddMaterial(matteMaterial))))
	assertVisibility(t, "floor", r, loadLitFrame(t, r, b), 0.75, 0.25)
}

func TestEachKindOfLightCastsShadows(t *testing.T) {
	r := newTestRenderer(t)
	for _, light := range []string{
		`{"type":"directional","intensity":3}`, `{"type":"point","intensity":7}`, `{"type":"spot","intensity":7,"spot":{"outerConeAngle":0.5}}`,
	} {
		b := newFloorModel()
		occluder := addHorizontalQuad(b, 0, 0.5, 1)
		addLights(b, light, mgl64.Vec3{0, 1.5, 0})
		b.AddNode(`{"mesh":0,"translation":[0,0,-2],"scale":[4,4,1]}`) // this vertical quad extends the model's bounds to y = ±2, so that they contain the light
		params := loadLitFrame(t, r, b)
		params.Settings.LightIntensity = 0
		assertVisibility(t, light, r, params, 0, 0.01)
		sectioned := params
		sectioned.Settings.Section, sectioned.Settings.SectionNormal, sectioned.Settings.SectionOffset = true, mgl64.Vec3{0, 1, 0}, 0.25
		assertVisibility(t, light+", section", r, sectioned, 1, 0.01)
		params.Pose.SetHidden(occluder, true)
		assertVisibility(t, light+", hidden occluder", r, params, 1, 0.01)
	}
}

func TestShadowStrengthMatchesTheOpacityOfTheCaster(t *testing.T) {
	r := newTestRenderer(t)
	for material, expected := range map[string]float64{
		`{"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.4]}}`:  1,
		`{"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.6]}}`:  0,
		`{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.5]}}`: 0.5,
		fmt.Sprintf(transmissiveMaterial, "1,1,1,1"):                                   0.75,
	} {
		b := newFloorModel()
		addHorizontalQuad(b, b.AddMaterial("%s", material), 0.5, 1)
		params := loadLitFrame(t, r, b)
		params.Settings.LightIntensity, params.Settings.SunIntensity, params.Settings.SunElevation = 0, 3, 90
		assertVisibility(t, material, r, params, expected, 0.03)
	}
}

func TestSmallMeshAroundAPointLightCastsNoShadow(t *testing.T) {
	r, b := newTestRenderer(t), newFloorModel()
	b.AddNode(`{"mesh":%d,"scale":[0.3,0.3,0.3],"translation":[0,1,0]}`, b.AddMesh(b.NewCube().With("material", 0)))
	addLights(b, `{"type":"point","intensity":3}`, mgl64.Vec3{0, 1, 0})
	params := loadLitFrame(t, r, b)
	params.Settings.LightIntensity = 0
	assertVisibility(t, "below the enclosed light", r, params, 1, 0.01)
}

func TestEachOf1024LightsIsLimitedToItsRange(t *testing.T) {
	r, b := newTestRenderer(t), newFloorModel()
	var positions []mgl64.Vec3
	for i := range 1024 {
		positions = append(positions, mgl64.Vec3{float64(i%32)/2 - 8, 0.25, float64(i/32)/2 - 8})
	}
	addLights(b, `{"type":"point","intensity":0.25,"range":0.5}`, positions...)
	params := loadLitFrame(t, r, b)
	params.Settings.LightIntensity, params.Size, params.Camera.Width, params.Camera.Height = 0, image.Pt(400, 400), 400, 400
	params.Camera.LookAt(mgl64.Vec3{0, 4, 0.1}, mgl64.Vec3{}, params.Up)
	expected := 8 * 0.05 / math.Pi * 0.25 / (0.25 * 0.25) * (1 - math.Pow(0.25/0.5, 4))
	for _, point := range []mgl64.Vec3{{0, 0, 0}, {1, 0, -1}, {-1, 0, 0.5}} {
		if actual := renderRadiance(t, r, params, point); math.Abs(actual-expected) > 0.01 {
			t.Errorf("radiance at %v = %.3f, expected %.3f", point, actual, expected)
		}
	}
	// At most 16 lights cast shadows. The other lights must still illuminate the floor, without shadows.
	assertVisibility(t, "with shadows", r, params, 1, 0.01)
}

func TestTheFloorShadowIsAlphaWithoutABackground(t *testing.T) {
	r, b := newTestRenderer(t), gltftest.New()
	b.AddNode(`{"mesh":%d,"translation":[0,0.5,0]}`, b.AddMesh(b.NewCube()))
	params := loadLitFrame(t, r, b)
	s := &params.Settings
	s.FloorShadow, s.Transparent, s.Shadows, s.SunIntensity, s.SunAzimuth = true, true, true, 10, 90
	img := renderTestImage(t, r.NewOffscreenRenderer(), params)
	shadowed, sunlit := getPixelAt(img, &params, mgl64.Vec3{-0.8, 0, 0.3}), getPixelAt(img, &params, mgl64.Vec3{0.8, 0, 0.3})
	if shadowed.A < 128 || sunlit.A == 0 || sunlit.A > 32 || shadowed.G != 0 {
		t.Errorf("floor = %v away from the sun and %v towards it, expected black with high and low alpha", shadowed, sunlit)
	}
}

func TestViewportConvergesToTheExportedImageAndReusesOcclusionInMotion(t *testing.T) {
	for _, profile := range []gpu.Profile{gpu.ProfileSoftware, gpu.ProfileHardware} {
		r, b := newProfileRenderer(t, profile), newFloorModel()
		b.AddNode(`{"mesh":%d,"translation":[0,0.7,0]}`, b.AddMesh(b.NewCube().With("material", 0)))
		params, viewport := loadLitFrame(t, r, b), r.NewViewport()
		params.Settings.AmbientOcclusion, params.Settings.Adaptive, params.Settings.Grid = true, false, true
		converged := updateUntilComplete(t, viewport, &params)
		if hasChanged, _ := viewport.Update(&params, false); hasChanged {
			t.Errorf("%s: the viewport still draws after it has converged", profile)
		}
		params.Camera.Eye[0] += 1e-4
		viewport.Update(&params, true)
		if ratio := computeMismatchRatio(viewport.ReadImage(), converged, 4); ratio > 0.02 {
			t.Errorf("%s: the start of a drag changes %.3f of the pixels", profile, ratio)
		}

		// An interrupted refinement must not affect the next refinement's image.
		for range 5 {
			viewport.Update(&params, false)
		}
		params.Camera.Eye[0] = 0
		if ratio := computeMismatchRatio(updateUntilComplete(t, viewport, &params), converged, 0); ratio > 0 {
			t.Errorf("%s: a second refinement changes %.3f of the pixels", profile, ratio)
		}
		params.Model = loadTestFrame(t, r, b).Model
		params.Pose = animation.NewPose(params.Model.Source)
		if ratio := computeMismatchRatio(renderTestImage(t, r.NewOffscreenRenderer(), params), converged, 0); ratio > 0 {
			t.Errorf("%s: %.3f of the exported pixels differ", profile, ratio)
		}
	}
}

// The ambient field is the cached ambient occlusion volume. Budget.MaxFieldIndexCount limits the indices that an
// interactive frame draws to update it.
func TestPointsCountTowardsTheAmbientFieldBudget(t *testing.T) {
	r, b := newProfileRenderer(t, gpu.ProfileHardware), gltftest.New()
	b.AddMeshNode(b.NewCube().With("mode", 0))
	params := loadTestFrame(t, r, b)
	baseCount := countDrawCalls(t, r, params)
	params.Settings.FloorShadow, r.compositor.frames[0].Budget.MaxFieldIndexCount = true, 1
	if actual := countDrawCalls(t, r, params) - baseCount; actual != 2 {
		t.Errorf("the ambient field adds %d draw calls, expected 2: one shadow map and its accumulation", actual)
	}
}
