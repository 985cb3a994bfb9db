package render

import (
	"image/color"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/testutil/gltftest"
)

// buildCheckerModel returns a quad with a 2048×2048 checkerboard texture whose squares are 2×2 texels.
func buildCheckerModel() *gltftest.Builder {
	const size = 2048
	b, texels := gltftest.New(), make([]color.NRGBA, size*size)
	for i := range texels {
		texels[i] = color.NRGBA{uint8((i/size/2 + i/2) % 2 * 255), uint8(i / size / 8), 0, 255}
	}
	b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":%d}},"extensions":{"KHR_materials_unlit":{}}}`, b.AddTexture(size, texels...))))
	return b
}

func TestOnlyTheMipLevelsThatTheViewNeedsAreResident(t *testing.T) {
	r, b := newTestRenderer(t), buildCheckerModel()
	r.context.Device.VideoMemoryByteCount = 16 << 20
	r.DeferUploads(func() {})
	setDistance := func(params *FrameParams, distance float64) {
		params.Camera = camera.Camera{ViewAngle: 0.7, Width: 320, Height: 240}
		params.Camera.LookAt(mgl64.Vec3{0, 0, distance}, mgl64.Vec3{}, params.Up)
	}
	fullyResident, viewport := loadTestFrame(t, r, b), r.NewViewport()
	streamed := loadTestFrameWithLevels(t, r, b, func(params *FrameParams) {
		setDistance(params, 3)
		r.SelectTextureLevels(params, true)
	})
	previousByteCount := 0
	for _, distance := range []float64{3, 0.5} {
		setDistance(&streamed, distance)
		setDistance(&fullyResident, distance)
		for isFirst := true; isFirst || r.ProcessUploads(time.Time{}) || viewport.captureState(&streamed) != viewport.state || !viewport.IsComplete(); isFirst = false {
			viewport.Update(&streamed, false)
		}
		actual, byteCount := viewport.ReadImage(), streamed.Model.CountResidentTextureBytes()
		if byteCount <= previousByteCount || byteCount > 8<<20 {
			t.Errorf("distance %v: %d bytes are resident, expected more than %d and at most 8 MiB", distance, byteCount, previousByteCount)
		}
		renderAtQuality(t, viewport, &fullyResident, finalQuality)
		if ratio := computeMismatchRatio(actual, viewport.ReadImage(), 1); ratio > 0 {
			t.Errorf("distance %v: %.4f of the pixels differ from those with all levels", distance, ratio)
		}
		previousByteCount = byteCount
	}

	// Image export loads the mip levels that it needs, even if they exceed the texture memory budget.
	setDistance(&streamed, 0.05)
	setDistance(&fullyResident, 0.05)
	if ratio := computeMismatchRatio(renderTestImage(t, r.NewOffscreenRenderer(), streamed), renderTestImage(t, r.NewOffscreenRenderer(), fullyResident), 0); ratio > 0 {
		t.Errorf("%.4f of the exported pixels differ from those with all levels", ratio)
	}
}

func TestDDSIsUploadedCompressedIfTheDriverHasS3TC(t *testing.T) {
	// An 8×8 DXT1 file whose texels are all green. The header fields are: size, flags, height, width, and the pixel
	// format's size, flags and FourCC "DXT1".
	header := make([]uint32, 31)
	header[0], header[1], header[2], header[3], header[18], header[19], header[20] = 124, 0x1007, 8, 8, 32, 4, 0x31545844
	data := slices.Concat([]byte("DDS "), gltftest.EncodeNumbers(header...), slices.Repeat([]byte{0xe0, 0x07, 0, 0, 0, 0, 0, 0}, 4))
	for _, profile := range allProfiles {
		r, b := newProfileRenderer(t, profile), gltftest.New()
		b.Add("textures", `{"source":%d}`, b.AddImage("image/vnd-ms.dds", data))
		b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"extensions":{"KHR_materials_unlit":{}}}`)))
		params := loadFrontView(t, r, b, mgl64.Vec3{})
		assertColor(t, string(profile), getPixelAt(renderTestImage(t, r.NewOffscreenRenderer(), params), &params, mgl64.Vec3{}), color.NRGBA{0, 255, 0, 255}, 0)
		if byteCount := params.Model.CountResidentTextureBytes(); byteCount < 8*8*4 != r.context.Device.HasS3TC {
			t.Errorf("%s: the texture has %d bytes, and HasS3TC = %t", profile, byteCount, r.context.Device.HasS3TC)
		}
	}
}
