package main_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

func TestVariantSelectionByNameAndIndex(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.Set("extensions", `{"KHR_materials_variants": {"variants": [{"name": "green"}, {"name": "blue"}, {"name": "unmapped"}]}}`)
	fixture.AddMeshNode(fixture.newUnlitQuad(red).With("extensions",
		fmt.Sprintf(`{"KHR_materials_variants": {"mappings": [{"material": %d, "variants": [1]}, {"material": %d, "variants": [0]}]}}`,
			fixture.addUnlitMaterial(blue), fixture.addUnlitTexturedMaterial(`{"index": %d}`, fixture.AddTexture(1, green)))))
	assertColor(t, "no variant", fixture.renderFrontView().GetCenterPixel(), red, 0)
	for variant, expected := range map[string]color.NRGBA{"green": green, "1": blue, "unmapped": red} {
		assertColor(t, variant, fixture.renderFrontView("--variant="+variant).GetCenterPixel(), expected, 0)
	}
}

func TestSceneSelectionByNameAndIndex(t *testing.T) {
	fixture := newParallelFixture(t)
	for i, baseColor := range []color.NRGBA{red, green, blue} {
		fixture.Add("scenes", `{"name": "scene %d", "nodes": [%d]}`, i, fixture.AddMeshNode(fixture.newUnlitQuad(baseColor)))
	}
	fixture.Set("scene", "1")
	assertColor(t, "default scene", fixture.renderFrontView().GetCenterPixel(), green, 0)
	assertColor(t, "by name", fixture.renderFrontView("--scene=scene 2").GetCenterPixel(), blue, 0)
	assertColor(t, "by index", fixture.renderFrontView("--scene=0").GetCenterPixel(), red, 0)
}

func TestNodeVisibilityHidesDescendantMeshesAndLights(t *testing.T) {
	fixture := newParallelFixture(t)
	addLambertianPlane(fixture)
	fixture.addLights(newDirectionalLight(vec3{0, 0, 1}, math.Pi))
	const lightNode = 1
	parent := fixture.AddNode(`{"children": [%d, %d], "extensions": {"KHR_node_visibility": {"visible": false}}}`, lightNode,
		fixture.AddNode(`{"mesh": %d, "translation": [0, 0, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(green))))
	fixture.AddAnimation(fmt.Sprintf("/nodes/%d/extensions/KHR_node_visibility/visible", parent), "STEP",
		[]float32{0, 1, 2}, gltftest.AddAccessor[uint8](fixture.Builder, "SCALAR", false, 0, 1, 1))
	assertColorRect(t, fixture.renderFrontView(), black, -1, -1, 1, 1)
	frame := fixture.renderFrontView("--animation-time=1.5")
	assertSquareAt(t, frame, 0)
	assertColor(t, "lit plane", sampleFrontView(frame, 0.75, 0), white, 1)
}

func TestFileCameras(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"mesh": %d, "scale": [1, 0.5, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	fixture.AddNode(`{"camera": %d, "translation": [0.5, 0, 2]}`,
		fixture.Add("cameras", `{"name": "wide", "type": "perspective", "perspective": {"yfov": %g, "znear": 0.1}}`, math.Pi/2))
	fixture.AddNode(`{"camera": %d, "translation": [0, 0.25, 5], "rotation": [0, 0, 0.70710678, 0.70710678]}`,
		fixture.Add("cameras", `{"name": "rolled", "type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 10}}`))
	fixture.AddAnimation("/cameras/0/perspective/yfov", "STEP", []float32{0, 2}, fixture.AddFloats("SCALAR", float32(2*math.Atan(0.5)), 1))
	model := fixture.writeModel()
	renderModel := func(flags ...string) renderedImage {
		return fixture.RenderImage(append(append(flags, baseFlags...), model)...)
	}
	assertColorRect(t, renderModel("--camera=wide"), green, -0.5, -0.125, 0, 0.125)
	assertColorRect(t, renderModel("--camera=wide", "--animation-time=1"), green, -1, -0.25, 0, 0.25)
	assertColorRect(t, renderModel("--camera=1"), green, -0.5, -0.5, 0, 0.5)
}

func TestInfoShowsXMP(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewTriangle())
	fixture.Set("asset", `{"version": "2.0", "extensions": {"KHR_xmp_json_ld": {"packet": 0}}}`)
	fixture.Set("extensions", `{"KHR_xmp_json_ld": {"packets": [{"@context": {"dc": "http://purl.org/dc/elements/1.1/"}, "dc:creator": {"@list": ["A lathe"]}, "dc:source": "\u001b[2Jscan"}]}}`)
	text := fixture.ExpectSuccess("--info", fixture.writeModel()).Stdout
	assertContainsAll(t, text, "dc:creator", "A lathe", "scan")
	for _, character := range text {
		if character < ' ' && character != '\n' {
			t.Errorf("stdout contains the unescaped control character %q", character)
		}
	}
}

func TestUnknownExtensionsAndVersions(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	fixture.Set("extensionsUsed", `["KHR_materials_unlit", "ACME_glitter"]`)
	assertContainsAll(t, fixture.ExpectSuccess("--output=out.png", "--resolution=8,8", fixture.writeModel()).Stderr, "warning", "ACME_glitter")
	fixture.Set("extensionsRequired", `["ACME_glitter"]`)
	fixture.ExpectFailure(1, []string{"model.glb", "ACME_glitter"}, "--output=out.png", fixture.writeModel())
	fixture.Set("asset", `{"version": "3.0"}`)
	fixture.ExpectFailure(1, []string{"model.glb", "3.0"}, "--output=out.png", fixture.writeModel())
}
