package main_test

import (
	"bytes"
	"image"
	"testing"

	"orbitviewer/internal/codec/avif/aviftest"
	"orbitviewer/internal/codec/exr/exrtest"
	"orbitviewer/internal/testutil/gltftest"
)

func TestEXRPanoramaLightsModel(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.RequireImporter("viewer-import-exr")
	addLambertianPlane(fixture)
	file := exrtest.File{DataWindow: image.Rect(0, 0, 8, 4), Channels: exrtest.NewUniformChannels("", 0.5, 0.25, 0.125)}.Encode()
	fixture.WriteFile("sky.EXR", file)
	for _, argument := range []string{"--hdri-file=sky.EXR", "sky.EXR"} {
		assertColor(t, argument, fixture.renderFrontView("--light-intensity=1", argument).GetCenterPixel(), encodeSRGB(vec3{0.5, 0.25, 0.125}), 2)
	}
	fixture.WriteFile("truncated.exr", file[:len(file)-1])
	fixture.ExpectFailure(1, []string{"truncated.exr", "OpenEXR", "is truncated"}, "--output=out.png", "truncated.exr", fixture.writeModel())
}

func TestAVIFTextureReplacesFallback(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.RequireImporter("viewer-import-avif")
	img := &image.NRGBA{Pix: bytes.Repeat([]byte{40, 200, 90, 255}, 4), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}
	fixture.Set("extensionsUsed", `["EXT_texture_avif", "KHR_materials_unlit"]`)
	texture := fixture.Add("textures", `{"source": %d, "extensions": {"EXT_texture_avif": {"source": %d}}}`,
		fixture.AddImage("image/png", gltftest.EncodePNG(1, black)), fixture.AddImage("image/avif", aviftest.Encode(img, 8)))
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(texture))
	assertColor(t, "quad", fixture.renderFrontView("--strict").GetCenterPixel(), img.NRGBAAt(0, 0), 2)
}
