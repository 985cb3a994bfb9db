package render

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/testutil/gltftest"
)

func countDrawCalls(t *testing.T, r *Renderer, params FrameParams) int {
	r.context.Device.Stats = gpu.DrawStats{}
	renderAtQuality(t, r.NewViewport(), &params, fullInteractiveQuality)
	return r.context.Device.Stats.DrawCallCount
}

func getGridPosition(index int) mgl64.Vec3 {
	return mgl64.Vec3{float64(index%16) - 7.5, float64(index/16) - 7.5, 0}
}

// loadGridFrame loads quadCount quads in rows of 16, and returns the frame parameters. addMaterial is called for each
// quad, and returns its material index.
func loadGridFrame(t *testing.T, r *Renderer, quadCount int, addMaterial func(b *gltftest.Builder, index int) int) FrameParams {
	b := gltftest.New()
	for i := range quadCount {
		position := getGridPosition(i)
		b.AddNode(`{"mesh":%d,"translation":[%g,%g,0]}`, b.AddMesh(b.NewQuad().With("material", addMaterial(b, i))), position[0], position[1])
	}
	params := loadFrontView(t, r, b, mgl64.Vec3{})
	params.Camera.Eye[2] = 26
	return params
}

func addTexturedMaterial(b *gltftest.Builder, index int) int {
	return b.AddMaterial(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":%d},"baseColorFactor":[1,1,%d,1]},"extensions":{"KHR_materials_unlit":{}}}`,
		b.AddTexture(1, color.NRGBA{uint8(index), 200, 255, 255}), index%2)
}

func TestMaterialsAndTexturesOfEqualSizeShareDrawCalls(t *testing.T) {
	for _, profile := range allProfiles {
		r := newProfileRenderer(t, profile)
		params := loadGridFrame(t, r, 256, addTexturedMaterial)
		if actual := countDrawCalls(t, r, params); actual != 2 {
			t.Errorf("%s: draw call count = %d, expected 2", profile, actual)
		}
		img := renderTestImage(t, r.NewOffscreenRenderer(), params)
		for i := range 256 {
			assertColor(t, fmt.Sprint(profile, ", quad ", i), getPixelAt(img, &params, getGridPosition(i)), color.NRGBA{uint8(i), 200, uint8(i % 2 * 255), 255}, 1)
		}
	}
}

func TestAMergedNodeMovesAndHidesWithoutARebuild(t *testing.T) {
	r := newTestRenderer(t)
	params, offsets := loadGridFrame(t, r, 256, addTexturedMaterial), make([]mgl64.Vec3, 256)
	expected := renderTestImage(t, r.NewOffscreenRenderer(), params)
	offsets[41] = mgl64.Vec3{8, 0, 2}
	params.Pose.SetNodeOffsets(offsets)
	params.Pose.SetHidden(55, true)
	img, background := renderTestImage(t, r.NewOffscreenRenderer(), params), color.NRGBA{A: 255}
	assertColor(t, "moved node", getPixelAt(img, &params, getGridPosition(41).Add(offsets[41])), color.NRGBA{41, 200, 255, 255}, 1)
	assertColor(t, "original position of the moved node", getPixelAt(img, &params, getGridPosition(41)), background, 0)
	assertColor(t, "hidden node", getPixelAt(img, &params, getGridPosition(55)), background, 0)
	if actual := countDrawCalls(t, r, params); actual != 2 {
		t.Errorf("draw call count = %d, expected 2", actual)
	}
	params.Pose.SetNodeOffsets(nil)
	params.Pose.ShowAll()
	if ratio := computeMismatchRatio(renderTestImage(t, r.NewOffscreenRenderer(), params), expected, 0); ratio > 0 {
		t.Errorf("%.4f of the pixels differ after the reset", ratio)
	}
}

func TestGenericProgramsReduceTheProgramCountAndPreserveTheImage(t *testing.T) {
	r := newTestRenderer(t)
	params := loadGridFrame(t, r, 20, func(b *gltftest.Builder, index int) int {
		members := []string{`"emissiveFactor":[0.1,0,0.2]`}
		for bit, member := range []string{
			`"pbrMetallicRoughness":{"metallicFactor":0,"baseColorTexture":{"index":%d}}`, `"emissiveTexture":{"index":%d}`,
			`"occlusionTexture":{"index":%d}`, `"normalTexture":{"index":%d}`,
			`"extensions":{"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatTexture":{"index":%d}}}`,
		} {
			if index>>bit&1 != 0 {
				members = append(members, fmt.Sprintf(member, b.AddTexture(1+bit, slices.Repeat([]color.NRGBA{{uint8(100 + 5*index), 140, 230, 255}}, 1+bit)...)))
			}
		}
		return b.AddMaterial("{%s}", strings.Join(members, ","))
	})
	generic := renderTestImage(t, r.NewOffscreenRenderer(), params)
	genericCount := r.CountPrograms()
	specialized := updateUntilComplete(t, r.NewViewport(), &params)
	if genericCount > 6 || r.CountPrograms() < 20 {
		t.Errorf("program count = %d after the first image and %d after specialisation, expected at most 6 and at least 20", genericCount, r.CountPrograms())
	}
	if ratio := max(computeMismatchRatio(renderTestImage(t, r.NewOffscreenRenderer(), params), generic, 1), computeMismatchRatio(specialized, generic, 24)); ratio > 4e-3 {
		t.Errorf("%.4f of the pixels differ", ratio)
	}
}
