package render

import (
	"fmt"
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/testutil/gltftest"
)

const (
	unlitBlendMaterial   = `{"alphaMode":"BLEND","doubleSided":true,"pbrMetallicRoughness":{"baseColorFactor":[%s]},"extensions":{"KHR_materials_unlit":{}}}`
	transmissiveMaterial = `{"pbrMetallicRoughness":{"baseColorFactor":[%s],"metallicFactor":0,"roughnessFactor":0},
		"extensions":{"KHR_materials_transmission":{"transmissionFactor":1},"KHR_materials_ior":{"ior":1}}}`
)

// loadFrontView loads b and returns frame parameters that view the origin along -Z, without tone mapping.
func loadFrontView(t *testing.T, r *Renderer, b *gltftest.Builder, background mgl64.Vec3) FrameParams {
	params := loadTestFrame(t, r, b)
	params.Settings.Background, params.Settings.ToneMapping = background, settings.Clamp
	params.Camera.LookAt(mgl64.Vec3{0, 0, 3}, mgl64.Vec3{}, params.Up)
	return params
}

func TestIntersectingBlendedSurfacesAreOrderedAtEachPixel(t *testing.T) {
	for _, isSkinned := range []bool{false, true} {
		b := gltftest.New()
		// Two quads intersect at x = 0. The red quad is nearer on the left. quaternionY is sin(±15°), the y component of
		// the quaternion of a rotation by ±30° about the Y axis.
		for factor, quaternionY := range map[string]float64{"1,0,0,0.5": 0.2588, "0,0,1,0.5": -0.2588} {
			quad := b.NewQuad().With("material", b.AddMaterial(unlitBlendMaterial, factor))
			if !isSkinned {
				b.AddNode(`{"mesh":%d,"rotation":[0,%g,0,0.9659]}`, b.AddMesh(quad), quaternionY)
				continue
			}
			quad = quad.WithAttribute("JOINTS_0", gltftest.AddAccessor(b, "VEC4", false, make([]uint8, 16)...)).
				WithAttribute("WEIGHTS_0", b.AddFloats("VEC4", slices.Repeat([]float32{1, 0, 0, 0}, 4)...))
			b.AddNode(`{"mesh":%d,"skin":%d}`, b.AddMesh(quad), b.Add("skins", `{"joints":[%d]}`, b.AddNode(`{"rotation":[0,%g,0,0.9659]}`, quaternionY)))
		}
		for _, profile := range allProfiles {
			r := newProfileRenderer(t, profile)
			params := loadFrontView(t, r, b, mgl64.Vec3{})
			img, label := renderTestImage(t, r.NewOffscreenRenderer(), params), fmt.Sprint(profile, ", isSkinned ", isSkinned)
			assertColor(t, label+", left", getPixelAt(img, &params, mgl64.Vec3{-0.2, 0, 0}), color.NRGBA{128, 0, 64, 255}, 2)
			assertColor(t, label+", right", getPixelAt(img, &params, mgl64.Vec3{0.2, 0, 0}), color.NRGBA{64, 0, 128, 255}, 2)
		}
	}
}

func TestEveryLayerIsBlendedInASmallRegionOfHighDepthComplexity(t *testing.T) {
	b := gltftest.New()
	mesh := b.AddMesh(b.NewQuad().With("material", b.AddMaterial(unlitBlendMaterial, "1,1,1,0.25")))
	// Each square has half the side length of the square behind it. They have a common corner at (0.8, 0.8).
	const layerCount = 4
	for layer := range layerCount {
		side := 1.6 / float64(int(1)<<layer)
		b.AddNode(`{"mesh":%d,"scale":[%g,%[2]g,1],"translation":[%g,%[3]g,%g]}`, mesh, side, 0.8-side/2, 0.002*float64(layer))
	}
	for _, profile := range allProfiles {
		r := newProfileRenderer(t, profile)
		params := loadFrontView(t, r, b, mgl64.Vec3{})
		img := renderTestImage(t, r.NewOffscreenRenderer(), params)
		for layer, level := range [layerCount]uint8{64, 112, 147, 174} { // 255 × (1 - 0.75^(layer+1))
			const margin = 0.02
			for _, x := range []float64{0.8 - 1.6/float64(int(1)<<layer) + margin, 0.8 - margin} {
				point := mgl64.Vec3{x, 0.8 - 1.6/float64(int(1)<<layer) + margin, 0}
				assertColor(t, fmt.Sprint(profile, " at ", point), getPixelAt(img, &params, point), color.NRGBA{level, level, level, 255}, 2)
			}
		}
	}
}

func TestOpaqueFragmentsOfBlendedSurfacesOccludeInInteractiveFrames(t *testing.T) {
	r, b := newTestRenderer(t), gltftest.New()
	// The large cube encloses the small cube, although its centre is farther from the camera.
	b.AddNode(`{"mesh":%d,"scale":[0.2,0.2,0.2],"translation":[0,0,0.3]}`, b.AddMesh(b.NewCube().With("material", b.AddMaterial(unlitBlendMaterial, "1,0,0,1"))))
	b.AddMeshNode(b.NewCube().With("material", b.AddMaterial(unlitBlendMaterial, "0,1,0,1")))
	params, viewport := loadFrontView(t, r, b, mgl64.Vec3{}), r.NewViewport()
	renderAtQuality(t, viewport, &params, fullInteractiveQuality)
	assertColor(t, "centre", getPixelAt(viewport.ReadImage(), &params, mgl64.Vec3{}), color.NRGBA{0, 255, 0, 255}, 0)
}

func TestTransmissionShowsOtherObjectsButNotItsOwnSurfaces(t *testing.T) {
	for _, profile := range allProfiles {
		r, b := newProfileRenderer(t, profile), gltftest.New()
		yellow, grey := b.AddMaterial(transmissiveMaterial, "1,1,0,1"), b.AddMaterial(transmissiveMaterial, "0.5,0.5,0.5,1")
		greyMesh := b.AddMesh(b.NewQuad().With("material", grey))
		b.AddNode(`{"mesh":%d,"translation":[-0.6,0,-0.2]}`, b.AddMesh(b.NewQuad().With("material", yellow)))
		b.AddNode(`{"mesh":%d,"translation":[-0.6,0,-0.1]}`, greyMesh)
		b.AddNode(`{"mesh":%d,"translation":[-0.6,0,0]}`, greyMesh)
		b.AddMeshNode(b.NewPrimitive(0.2, -1, -0.1, 2, -1, -0.1, 0.2, 1, -0.1, 0.2, -1, 0, 2, -1, 0, 0.2, 1, 0).With("material", grey))
		params := loadFrontView(t, r, b, mgl64.Vec3{1, 1, 1})
		img := renderTestImage(t, r.NewOffscreenRenderer(), params)
		assertColor(t, "three objects", getPixelAt(img, &params, mgl64.Vec3{-0.5, 0, 0}), color.NRGBA{137, 137, 0, 255}, 3)
		assertColor(t, "two sides of one object", getPixelAt(img, &params, mgl64.Vec3{0.5, 0, 0}), color.NRGBA{188, 188, 188, 255}, 3)
	}
}

func TestTransmissiveSurfaceIsTransparentWithoutABackground(t *testing.T) {
	r, b := newTestRenderer(t), gltftest.New()
	b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(transmissiveMaterial, "1,1,1,1")))
	b.AddNode(`{"mesh":%d,"translation":[0.6,0,-0.1]}`, b.AddMesh(b.NewQuad().With("material", b.AddMaterial(unlitBlendMaterial, "1,0,0,1"))))
	params := loadFrontView(t, r, b, mgl64.Vec3{})
	params.Settings.Transparent = true
	img := renderTestImage(t, r.NewOffscreenRenderer(), params)
	if actual := getPixelAt(img, &params, mgl64.Vec3{-0.25, 0, 0}); actual.A > 8 {
		t.Errorf("transmissive surface only: colour = %v, expected alpha near 0", actual)
	}
	assertColor(t, "transmissive surface over a red quad", getPixelAt(img, &params, mgl64.Vec3{0.3, 0, 0}), color.NRGBA{255, 0, 0, 255}, 3)
}
