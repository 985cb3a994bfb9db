package main_test

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

// addTranslationClip adds a clip that translates node along X, with keyframes at 0 and 2 seconds.
func addTranslationClip(fixture *renderFixture, name string, node int, interpolation string, xValues ...float32) {
	var translations []float32
	for _, x := range xValues {
		translations = append(translations, x, 0, 0)
	}
	fixture.Add("animations", `{"name": %q, "samplers": [{"input": %d, "output": %d, "interpolation": %q}], "channels": [{"sampler": 0, "target": {"node": %d, "path": "translation"}}]}`,
		name, fixture.AddFloats("SCALAR", 0, 2), fixture.AddFloats("VEC3", translations...), interpolation, node)
}

func TestClipSelectionByNameAndIndex(t *testing.T) {
	fixture := newParallelFixture(t)
	node := fixture.AddNode(`{"mesh": %d, "translation": [-0.125, 0, 0]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	addTranslationClip(fixture, "linear", node, "LINEAR", 0, 0.5)
	addTranslationClip(fixture, "step", node, "STEP", -0.5, 0.5)
	addTranslationClip(fixture, "cubic", node, "CUBICSPLINE", 9, 0, 1, -0.5, 0, 9)
	assertSquareAt(t, fixture.renderFrontView(), -0.125)
	assertSquareAt(t, fixture.renderFrontView("--animation-time=1"), 0.25)
	assertSquareAt(t, fixture.renderFrontView("--animation-time=2.5"), 0.125)
	assertSquareAt(t, fixture.renderFrontView("--animation-time=1.9", "--animation=step"), -0.5)
	// Both keyframe values are 0, so the Hermite spline at the midpoint is keyframe interval × (out-tangent − in-tangent) / 8.
	assertSquareAt(t, fixture.renderFrontView("--animation-time=1", "--animation=2"), 2*(1+0.5)/8)
	fixture.ExpectFailure(1, []string{"model.glb", "undefined-clip"}, "--animation=undefined-clip", "--output=out.png", "model.glb")
}

func TestInfoReportsBoundsOfPose(t *testing.T) {
	fixture := newParallelFixture(t)
	node := fixture.AddMeshNode(fixture.newUnlitQuad(green))
	addTranslationClip(fixture, "first", node, "LINEAR", 0, 4)
	addTranslationClip(fixture, "second", node, "LINEAR", 0, -8)
	path := fixture.Write(t, fixture.GetPath("model.glb"))
	for expectedX, arguments := range map[float64][]string{0: {"--animation=second"}, 2: {"--animation-time=3"}, -4: {"--animation-time=1", "--animation=second"}} {
		output := fixture.ExpectSuccess(append(arguments, "--info", "--json", path)...).Stdout
		if bounds := viewertest.ParseJSON[struct{ Bounds scene.Box }](t, output).Bounds; bounds.GetCenter().X() != expectedX {
			t.Errorf("%q: bounds %v, expected a centre at x=%g", arguments, bounds, expectedX)
		}
	}
}

func TestPlaybackCommands(t *testing.T) {
	fixture := newParallelFixture(t)
	addTranslationClip(fixture, "", fixture.AddMeshNode(fixture.newUnlitQuad(green)), "LINEAR", -0.5, 0.5)
	steps := []struct {
		commands string
		x        float64
	}{
		{"play; seek 0; advance 0.5", -0.25}, {"pause; advance 1", -0.25}, {"seek 1.5", 0.25},
		{"play; speed 2; advance 0.5", -0.25}, {"loop false; advance 5", 0.5},
	}
	script := ""
	for i, step := range steps {
		script += fmt.Sprintf("%s\nscreenshot %d.png\n", strings.ReplaceAll(step.commands, "; ", "\n"), i)
	}
	fixture.RunScript(script, slices.Concat(baseFlags, frontViewFlags, []string{"--resolution=64,64", fixture.writeModel()})...)
	for i, step := range steps {
		assertSquareAt(t, fixture.LoadImage(fmt.Sprint(i, ".png")), step.x)
	}
}

func TestSkinWith700JointsAndEightInfluences(t *testing.T) {
	fixture := newParallelFixture(t)
	// Each joint has Y = 3 in the bind pose and Y = 3.25 in the current pose. Only the last eight joints have non-zero weights.
	const jointCount = 700
	jointOffsets, weights := []float64{8, -4, 2, 6, -3, 1, -5, -1}, []float32{0.125, 0.125, 0.0625, 0.0625, 0.25, 0.125, 0.0625, 0.1875}
	var nodes []string
	for joint := range jointCount {
		x := 50.0
		if joint >= jointCount-8 {
			x = jointOffsets[joint-jointCount+8]
		}
		nodes = append(nodes, fmt.Sprint(fixture.AddNode(`{"translation": [%g, 3.25, 0]}`, x)))
	}
	fixture.AddNode(`{"children": [%s]}`, strings.Join(nodes, ","))
	skin := fixture.Add("skins", `{"joints": [%s], "inverseBindMatrices": %d}`, strings.Join(nodes, ","),
		fixture.AddFloats("MAT4", slices.Repeat([]float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -3, 0, 1}, jointCount)...))
	quad, x := fixture.newUnlitQuad(green), 0.0
	for setIndex := range 2 {
		firstJoint := uint16(jointCount - 8 + 4*setIndex)
		quad = quad.WithAttribute(fmt.Sprint("JOINTS_", setIndex),
			gltftest.AddAccessor(fixture.Builder, "VEC4", false, slices.Repeat([]uint16{firstJoint, firstJoint + 1, firstJoint + 2, firstJoint + 3}, 4)...)).
			WithAttribute(fmt.Sprint("WEIGHTS_", setIndex), fixture.addQuadAttribute(weights[4*setIndex:][:4]...))
	}
	for i, weight := range weights {
		x += float64(weight) * jointOffsets[i]
	}
	// A skinned mesh ignores the transform of its own node.
	fixture.AddNode(`{"mesh": %d, "skin": %d, "translation": [0, 40, 0]}`, fixture.AddMesh(quad), skin)
	assertColorRect(t, fixture.renderFrontView(), green, x-0.5, -0.25, x+0.5, 0.75)
	assertColor(t, "center pixel with the camera framing the skinned bounds", fixture.RenderImage(append(baseFlags, "model.glb")...).GetCenterPixel(), green, 0)
}

func TestSkinningRotatesNormals(t *testing.T) {
	fixture := newParallelFixture(t)
	skin := fixture.Add("skins", `{"joints": [%d]}`, fixture.AddNode(`{"rotation": [0, 0.382683, 0, 0.92388]}`))
	quad := fixture.NewQuad().WithAttribute("JOINTS_0", gltftest.AddAccessor(fixture.Builder, "VEC4", false, make([]uint8, 16)...)).
		WithAttribute("WEIGHTS_0", fixture.addQuadAttribute(1, 0, 0, 0))
	fixture.AddNode(`{"mesh": %d, "skin": %d}`, fixture.AddMesh(quad), skin)
	assertColor(t, "normal", fixture.renderFrontView("--view=normals").GetCenterPixel(), encodeDirection(vec3{1, 0, 1}), 2)
}

func TestMorphTargetsAccumulate(t *testing.T) {
	fixture := newParallelFixture(t)
	const targetCount = 256
	repeatInArray := func(item string) string { return "[" + strings.Repeat(item+",", targetCount-1) + item + "]" }
	quad := fixture.newUnlitQuad(green).With("targets", repeatInArray(fmt.Sprintf(`{"POSITION": %d}`, fixture.addQuadAttribute(1.0/targetCount, 0, 0))))
	node := fixture.AddNode(`{"mesh": %d}`, fixture.Add("meshes", `{"primitives": [%v], "weights": %s}`, quad, repeatInArray("0.25")))
	fixture.Add("animations", `{"samplers": [{"input": %d, "output": %d}], "channels": [{"sampler": 0, "target": {"node": %d, "path": "weights"}}]}`,
		fixture.AddFloats("SCALAR", 0, 2),
		fixture.AddFloats("SCALAR", append(make([]float32, targetCount), slices.Repeat([]float32{-1}, targetCount)...)...), node)
	assertSquareAt(t, fixture.renderFrontView(), 0.25)
	assertSquareAt(t, fixture.renderFrontView("--animation-time=1"), -0.5)
}

func TestMorphTargetsApplyToEveryAttribute(t *testing.T) {
	t.Parallel()
	for attribute, testCase := range map[string]struct {
		base, delta []float32
		view        string
		expected    color.NRGBA
	}{
		"NORMAL":     {[]float32{0, 0, 1}, []float32{0, 2, 0}, "normals", encodeDirection(vec3{0, 1, 1})},
		"TANGENT":    {[]float32{1, 0, 0, 1}, []float32{0, 2, 0}, "tangents", encodeDirection(vec3{1, 1, 0})},
		"COLOR_0":    {[]float32{1, 0, 0, 1}, []float32{-1, 0.5, 0, 0}, "vertex-color", encodeSRGB(vec3{0.5, 0.25, 0})},
		"TEXCOORD_0": {[]float32{0.25, 0.25}, []float32{1, 0}, "base-color", green},
		"TEXCOORD_1": {[]float32{0.25, 0.25}, []float32{0, 1}, "base-color", blue},
	} {
		t.Run(attribute, func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.AddMaterial(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": %d, "texCoord": %d}}}`,
				addQuadrantTexture(fixture), strings.Count(attribute, "_1"))
			quad := fixture.NewQuad().With("material", material).WithAttribute(attribute, fixture.addQuadAttribute(testCase.base...)).
				With("targets", fmt.Sprintf(`[{%q: %d}]`, attribute, fixture.addQuadAttribute(testCase.delta...)))
			fixture.AddNode(`{"mesh": %d, "weights": [0.5]}`, fixture.AddMesh(quad))
			assertColor(t, attribute, fixture.renderFrontView("--view="+testCase.view).GetCenterPixel(), testCase.expected, 2)
		})
	}
}

func TestAnimationPointer(t *testing.T) {
	t.Parallel()
	// Without animation, the quad samples the red texel and has a radiance of 0.5.
	for pointer, testCase := range map[string]struct {
		keyframeValues []float32
		expected       vec3
	}{
		"/materials/0/pbrMetallicRoughness/baseColorFactor":                                          {[]float32{1, 1, 1, 1, 0, 1, 1, 1}, vec3{0.25, 0, 0}},
		"/materials/0/emissiveFactor":                                                                {[]float32{0, 0, 0, 0, 0, 1}, vec3{0.5, 0, 0.5}},
		"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset": {[]float32{0, 0, 1, 0}, vec3{0, 0.5, 0}},
		"/extensions/KHR_lights_punctual/lights/0/intensity":                                         {[]float32{0, 4.712389}, vec3{0.75, 0, 0}},
		"/nodes/0/translation":                                                                       {[]float32{0, 0, 0, 4, 0, 0}, vec3{}},
	} {
		t.Run(pointer[strings.LastIndex(pointer, "/")+1:], func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.AddMaterial(`{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": %d, "extensions": {"KHR_texture_transform": {}}}}, "extensions": {%s}}`, addQuadrantTexture(fixture), noSpecular)
			fixture.AddMeshNode(fixture.NewQuad().With("material", material).WithAttribute("TEXCOORD_0", fixture.addQuadAttribute(0.25, 0.25)))
			fixture.addLights(newDirectionalLight(vec3{0, 0, 1}, 1.570796))
			fixture.AddAnimation(pointer, "LINEAR", []float32{0, 2},
				fixture.AddFloats([]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[len(testCase.keyframeValues)/2], testCase.keyframeValues...))
			assertColor(t, "color at the clip's midpoint", fixture.renderFrontView("--animation-time=1").GetCenterPixel(), encodeSRGB(testCase.expected), 2)
		})
	}
}
