package main_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/codec/ktx2/ktx2test"
	"orbitviewer/internal/codec/webp/webptest"
	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

// addQuadrantTexture adds a 2×2 texture with NEAREST filtering: red and green in the top row, blue and white below.
func addQuadrantTexture(fixture *renderFixture) int {
	return fixture.Add("textures", `{"source": %d, "sampler": %d}`,
		fixture.AddImage("image/png", gltftest.EncodePNG(2, red, green, blue, white)), fixture.Add("samplers", `{"magFilter": 9728, "minFilter": 9728}`)) // 9728 is NEAREST
}

func TestTextureTransform(t *testing.T) {
	t.Parallel()
	for transform, expected := range map[string][4]color.NRGBA{
		`{}`:                     {red, green, blue, white},
		`{"offset": [0.5, 0]}`:   {green, red, white, blue},
		`{"scale": [1, 0.5]}`:    {red, green, red, green},
		`{"rotation": 1.570796}`: {blue, red, white, green}, // (u, v) maps to (v, -u)
		`{"texCoord": 1}`:        {white, white, white, white},
		// Scale, then rotation, then offset: (u, v) maps to (v + 0.5, -u/2).
		`{"offset": [0.5, 0], "rotation": 1.570796, "scale": [0.5, 1]}`: {white, white, blue, blue},
	} {
		t.Run(transform, func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.addUnlitTexturedMaterial(`{"index": %d, "extensions": {"KHR_texture_transform": %s}}`, addQuadrantTexture(fixture), transform)
			fixture.AddMeshNode(fixture.NewQuad().With("material", material).WithAttribute("TEXCOORD_1", fixture.addQuadAttribute(0.75, 0.75)))
			frame := fixture.renderFrontView()
			assertEqual(t, "quadrants", [4]color.NRGBA{sampleFrontView(frame, -0.25, 0.25), sampleFrontView(frame, 0.25, 0.25),
				sampleFrontView(frame, -0.25, -0.25), sampleFrontView(frame, 0.25, -0.25)}, expected)
		})
	}
}

func TestImageExtensionsOverrideFallbackSource(t *testing.T) {
	t.Parallel()
	top, bottom := color.NRGBA{200, 100, 50, 255}, color.NRGBA{30, 60, 220, 255}
	twoColorImage := viewertest.DecodePNG(t, gltftest.EncodePNG(4,
		slices.Concat(slices.Repeat([]color.NRGBA{top}, 16), slices.Repeat([]color.NRGBA{bottom}, 16))...))
	for extension, testCase := range map[string]struct {
		mimeType string
		data     []byte
	}{
		"EXT_texture_webp": {"image/webp", webptest.Encode(twoColorImage.NRGBA, true)},
		"KHR_texture_basisu": {"image/ktx2", ktx2test.NewUASTCFile(4, 8,
			ktx2test.EncodeSolidBlock(200, 100, 50, 255), ktx2test.EncodeSolidBlock(30, 60, 220, 255)).Encode()},
	} {
		t.Run(extension, func(t *testing.T) {
			fixture := newParallelFixture(t)
			texture := fixture.Add("textures", `{"source": %d, "extensions": {%q: {"source": %d}}}`,
				fixture.AddImage("image/png", gltftest.EncodePNG(1, green)), extension, fixture.AddImage(testCase.mimeType, testCase.data))
			fixture.AddMeshNode(fixture.newUnlitTexturedQuad(texture))
			frame := fixture.renderFrontView()
			assertColor(t, "top", sampleFrontView(frame, 0, 0.25), top, 1)
			assertColor(t, "bottom", sampleFrontView(frame, 0, -0.25), bottom, 1)
		})
	}
}

// The linear average of black and white is 0.5, which is 188 in sRGB, not 128.
func TestMipmapsAverageInLinearSpace(t *testing.T) {
	fixture := newParallelFixture(t)
	stripes := fixture.AddTexture(256, slices.Repeat([]color.NRGBA{black, white}, 128*256)...)
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(stripes))
	assertColorRect(t, fixture.renderFrontView(), encodeSRGB(newGray(0.5)), -0.5, -0.5, 0.5, 0.5)
}

func TestNormalMapTangentFrameMatchesUVs(t *testing.T) {
	t.Parallel()
	tiltedNormal := vec3{0.48, 0.6, 0.64} // tilted towards the texture's right and top edges
	for name, testCase := range map[string]struct {
		uvs      []float32 // anticlockwise from the bottom left vertex
		tangent  []float32
		scale    vec3
		expected vec3
	}{
		"upright":       {[]float32{0, 1, 1, 1, 1, 0, 0, 0}, []float32{1, 0, 0, 1}, newUniformScale(1), tiltedNormal},
		"mirrored U":    {[]float32{1, 1, 0, 1, 0, 0, 1, 0}, []float32{-1, 0, 0, -1}, newUniformScale(1), vec3{-0.48, 0.6, 0.64}},
		"mirrored V":    {[]float32{0, 0, 1, 0, 1, 1, 0, 1}, []float32{1, 0, 0, -1}, newUniformScale(1), vec3{0.48, -0.6, 0.64}},
		"rotated":       {[]float32{0, 0, 0, 1, 1, 1, 1, 0}, []float32{0, 1, 0, 1}, newUniformScale(1), vec3{-0.6, 0.48, 0.64}},
		"mirrored node": {[]float32{0, 1, 1, 1, 1, 0, 0, 0}, []float32{1, 0, 0, 1}, vec3{-1, 1, 1}, vec3{-0.48, 0.6, 0.64}},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.AddMaterial(`{"doubleSided": true, "normalTexture": {"index": %d}}`, fixture.AddTexture(1, encodeDirection(tiltedNormal)))
			quad := fixture.NewQuad().With("material", material).WithAttribute("TEXCOORD_0", fixture.AddFloats("VEC2", testCase.uvs...))
			fixture.AddNode(`{"mesh": %d, "translation": [0, 0.5, 0], "scale": [%s]}`, fixture.AddMesh(quad), formatVector(testCase.scale))
			fixture.AddNode(`{"mesh": %d, "translation": [0, -0.5, 0], "scale": [%s]}`,
				fixture.AddMesh(quad.WithAttribute("TANGENT", fixture.addQuadAttribute(testCase.tangent...))), formatVector(testCase.scale))
			for _, side := range []float64{1, -1} {
				frame := fixture.renderFrontView("--view=normals", fmt.Sprint("--camera-position=0,0,", 10*side))
				assertColor(t, fmt.Sprint("without tangents, from side ", side),
					sampleFrontView(frame, 0, 0.5), encodeDirection(testCase.expected.Mul(side)), 2)
				assertColor(t, fmt.Sprint("with tangents, from side ", side), sampleFrontView(frame, 0, -0.5), encodeDirection(testCase.expected.Mul(side)), 2)
			}
		})
	}
}

// textureSlot describes one texture of a material. neutralTexel does not change the material. If the slot has a factor,
// activeTexel multiplies factorValue by activeTexelValue/255.
type textureSlot struct {
	parent, name, factorName  string
	factorValue               []float64
	neutralTexel, activeTexel color.NRGBA
}

const activeTexelValue = 51

func listTextureSlots() []textureSlot {
	const active = activeTexelValue
	r, g, b, a := color.NRGBA{active, 255, 255, 255}, color.NRGBA{255, active, 255, 255}, color.NRGBA{255, 255, active, 255}, color.NRGBA{255, 255, 255, active}
	tint, flatNormal, tiltedNormal := encodeSRGB(newGray(active/255.0)), encodeDirection(vec3{0, 0, 1}), encodeDirection(vec3{-0.6, 0, 0.8})
	return []textureSlot{
		{"pbrMetallicRoughness", "baseColorTexture", "baseColorFactor", []float64{0.8, 0.8, 0.8}, white, tint},
		{"pbrMetallicRoughness", "metallicRoughnessTexture", "metallicFactor", []float64{0.35}, white, b},
		{"", "normalTexture", "", nil, flatNormal, tiltedNormal},
		{"", "occlusionTexture", "", nil, white, r},
		{"", "emissiveTexture", "emissiveFactor", []float64{0.03, 0.03, 0.03}, white, tint},
		{"specular", "specularTexture", "specularFactor", []float64{1}, white, a},
		{"specular", "specularColorTexture", "specularColorFactor", []float64{8, 8, 8}, white, tint},
		{"clearcoat", "clearcoatTexture", "clearcoatFactor", []float64{1}, white, r},
		{"clearcoat", "clearcoatRoughnessTexture", "clearcoatRoughnessFactor", []float64{0.3}, white, g},
		{"clearcoat", "clearcoatNormalTexture", "", nil, flatNormal, tiltedNormal},
		{"sheen", "sheenColorTexture", "sheenColorFactor", []float64{0, 0.7, 0}, white, tint},
		{"sheen", "sheenRoughnessTexture", "sheenRoughnessFactor", []float64{0.9}, white, a},
		{"transmission", "transmissionTexture", "transmissionFactor", []float64{0.5}, white, r},
		{"volume", "thicknessTexture", "thicknessFactor", []float64{1}, white, g},
		{"diffuse_transmission", "diffuseTransmissionTexture", "diffuseTransmissionFactor", []float64{0.7}, white, a},
		{"diffuse_transmission", "diffuseTransmissionColorTexture", "diffuseTransmissionColorFactor", []float64{1, 1, 1}, white, tint},
		{"iridescence", "iridescenceTexture", "iridescenceFactor", []float64{0.5}, white, r},
		{"iridescence", "iridescenceThicknessTexture", "iridescenceThicknessMaximum", []float64{300}, white, g},
		{"anisotropy", "anisotropyTexture", "anisotropyStrength", []float64{0.8}, color.NRGBA{255, 128, 255, 255}, color.NRGBA{255, 128, active, 255}},
	}
}

// buildFullMaterial returns a material that sets the factor of every slot. textures[i] is the texture index of slots[i];
// if textures is nil, the material has no textures. The factor of slots[scaledSlotIndex] is multiplied by
// activeTexelValue/255. If scaledSlotIndex is -1, no factor is scaled.
func buildFullMaterial(slots []textureSlot, textures []int, scaledSlotIndex int) jsonObject {
	parents := map[string]jsonObject{
		"pbrMetallicRoughness": jsonObject{}.With("roughnessFactor", 0.5),
		"volume":               jsonObject{}.With("attenuationDistance", 0.01).With("attenuationColor", "[1, 0.85, 0.9]"),
		"iridescence":          jsonObject{}.With("iridescenceThicknessMinimum", 0).With("iridescenceIor", 2),
	}
	for i, slot := range slots {
		if textures != nil {
			parents[slot.parent] = parents[slot.parent].With(slot.name, jsonObject{}.With("index", textures[i]))
		}
		scale := map[bool]float64{false: 1, true: activeTexelValue / 255.0}[i == scaledSlotIndex]
		switch {
		case len(slot.factorValue) == 1:
			parents[slot.parent] = parents[slot.parent].With(slot.factorName, slot.factorValue[0]*scale)
		case slot.factorName == "baseColorFactor":
			parents[slot.parent] = parents[slot.parent].With(slot.factorName, "["+formatVector(vec3(slot.factorValue).Mul(scale))+",1]")
		case slot.factorValue != nil:
			parents[slot.parent] = parents[slot.parent].With(slot.factorName, "["+formatVector(vec3(slot.factorValue).Mul(scale))+"]")
		}
	}
	var extensions jsonObject
	for name, members := range parents {
		if name != "" && !strings.HasPrefix(name, "pbr") {
			extensions = extensions.With("KHR_materials_"+name, members)
		}
	}
	return parents[""].With("pbrMetallicRoughness", parents["pbrMetallicRoughness"]).With("extensions", extensions)
}

// A material with all 19 textures exceeds the sampler limit of a shader stage.
// The texture of slot i has two rows. Its texel (i, 0) is activeTexel, and all other texels are neutralTexel.
// The rendered image is a grid of quads. Column i samples texel column i, and row r samples at V = coordinates[r].
// An additional last row has no textures and scales the factor of slot i instead. If isTransposed is true, U and V are swapped.
func TestMaterialWithAllTextureSlots(t *testing.T) {
	t.Parallel()
	coordinates := []float32{0.25, 0.75, -0.25, -0.75, 1.25, 1.75}
	wrapModes := []struct {
		mode     int
		isActive []bool // isActive[r] is true if coordinates[r] samples activeTexel
	}{
		{10497, []bool{true, false, false, true, true, false}}, // REPEAT
		{33071, []bool{true, false, true, true, false, false}}, // CLAMP_TO_EDGE
		{33648, []bool{true, false, true, false, false, true}}, // MIRRORED_REPEAT
	}
	const columnCount, cellSize = 32, 4
	for wrapOffset := range wrapModes {
		t.Run(fmt.Sprint(wrapOffset), func(t *testing.T) {
			fixture, slots, isTransposed := newParallelFixture(t), listTextureSlots(), wrapOffset == 1
			transpose := func(a, b int) (int, int) {
				if isTransposed {
					return b, a
				}
				return a, b
			}
			var textures []int
			for i, slot := range slots {
				width, _ := transpose(columnCount, 2)
				x, y := transpose(i, 0)
				texels := slices.Repeat([]color.NRGBA{slot.neutralTexel}, 2*columnCount)
				texels[y*width+x] = slot.activeTexel
				wrapS, wrapT := transpose(wrapModes[(i+wrapOffset+1)%3].mode, wrapModes[(i+wrapOffset)%3].mode)
				textures = append(textures, fixture.Add("textures", `{"source": %d, "sampler": %d}`,
					fixture.AddImage("image/png", gltftest.EncodePNG(width, texels...)), fixture.Add("samplers", `{"wrapS": %d, "wrapT": %d}`, wrapS, wrapT)))
			}
			texturedMaterial := fixture.AddMaterial("%v", buildFullMaterial(slots, textures, -1))
			quad := fixture.NewQuad().WithAttribute("TANGENT", fixture.addQuadAttribute(1, 0, 0, 1))
			addCell := func(column, row int, primitive jsonObject) {
				const cellScale = 2.0 / columnCount
				fixture.AddNode(`{"mesh": %d, "scale": [%s], "translation": [%g, %g, 0]}`, fixture.AddMesh(primitive),
					formatVector(newUniformScale(cellScale)), (float64(column)+0.5)*cellScale-1, 1-(float64(row)+0.5)*cellScale)
			}
			for i := range slots {
				for row, coordinate := range coordinates {
					uv := []float32{(float32(i) + 0.5) / columnCount, coordinate}
					if isTransposed {
						slices.Reverse(uv)
					}
					addCell(i, row, quad.With("material", texturedMaterial).WithAttribute("TEXCOORD_0", fixture.addQuadAttribute(uv...)))
				}
				addCell(i, len(coordinates), quad.With("material", fixture.AddMaterial("%v", buildFullMaterial(slots, nil, i))))
			}
			// Each colour channel has its own light, so that the effects of a texture cannot cancel out. The red light is in front
			// of the quads, the green light is at a grazing angle, and the blue light is behind them.
			fixture.addLights(newColoredDirectionalLight(vec3{0, 0, 1}, vec3{1, 0, 0}, 0.6),
				newColoredDirectionalLight(incidenceAngle(80).toLightDirection(), vec3{0, 1, 0}, 6),
				newColoredDirectionalLight(incidenceAngle(120).toLightDirection(), vec3{0, 0, 1}, 6))
			frame := fixture.renderFrontView("--light-intensity=0.1", "--background-color=0,0.7,0", fmt.Sprintf("--resolution=%d,%[1]d", columnCount*cellSize))
			sampleCell := func(column, row int) color.NRGBA {
				return frame.Crop(image.Rect(column*cellSize, row*cellSize, (column+1)*cellSize, (row+1)*cellSize)).GetCenterPixel()
			}
			neutralColor := sampleCell(slices.IndexFunc(slots, func(slot textureSlot) bool { return slot.factorValue == nil }), len(coordinates))
			for i, slot := range slots {
				if viewertest.GetColorDistance(sampleCell(i, 0), neutralColor) < 5 {
					t.Errorf("%s has no effect: %v with the texture, %v without", slot.name, sampleCell(i, 0), neutralColor)
				}
				if slot.factorValue != nil {
					assertColor(t, slot.name+" compared with its factor", sampleCell(i, 0), sampleCell(i, len(coordinates)), 2)
				}
				wrap := wrapModes[(i+wrapOffset)%3]
				for row, isActive := range wrap.isActive {
					expected := map[bool]color.NRGBA{false: neutralColor, true: sampleCell(i, 0)}[isActive]
					assertColor(t, fmt.Sprintf("%s with wrap %d at %g", slot.name, wrap.mode, coordinates[row]), sampleCell(i, row), expected, 2)
				}
			}
		})
	}
}

func TestPickPassesThroughTransparentTexels(t *testing.T) {
	fixture := newParallelFixture(t)
	material := fixture.AddMaterial(`{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": %d}}}`, fixture.AddTexture(2, color.NRGBA{}, red))
	fixture.AddNode(`{"name": "cutout", "mesh": %d, "translation": [0, 0, 0.1]}`, fixture.AddMesh(fixture.NewQuad().With("material", material)))
	fixture.AddNode(`{"name": "wall", "mesh": %d}`, fixture.AddMesh(fixture.NewQuad()))
	frame := fixture.renderFrontView()
	left, right := projectToPixel(frame, -0.25, 0), projectToPixel(frame, 0.25, 0)
	script := fmt.Sprintf("pick %d %d\npick %d %d\nset view clay\npick %[1]d %[2]d\n", left.X, left.Y, right.X, right.Y)
	var nodeNames [3]string
	for i, line := range fixture.RunScript(script, buildFrontViewArguments(fixture.writeModel())...) {
		nodeNames[i] = viewertest.ParseJSON[viewertest.Hit](t, line).Node
	}
	assertEqual(t, "picks of a transparent texel, an opaque texel, and a transparent texel in the clay view", nodeNames, [3]string{"wall", "cutout", "cutout"})
}

func TestUSDWrapModeBlackHasABlackBorder(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("red.png", gltftest.EncodePNG(8, slices.Repeat([]color.NRGBA{red}, 64)...))
	modelPath := fixture.WriteFile("model.usda", []byte(`#usda 1.0
		def Mesh "Quad" {
			point3f[] points = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]
			int[] faceVertexCounts = [4]
			int[] faceVertexIndices = [0, 1, 2, 3]
			texCoord2f[] primvars:st = [(0, 0), (2, 0), (2, 1), (0, 1)] ( interpolation = "vertex" )
			rel material:binding = </Paint>
		}
		def Material "Paint" {
			token outputs:surface.connect = </Paint/Surface.outputs:surface>
			def Shader "Surface" {
				uniform token info:id = "UsdPreviewSurface"
				color3f inputs:diffuseColor.connect = </Paint/Texture.outputs:rgb>
			}
			def Shader "Texture" {
				uniform token info:id = "UsdUVTexture"
				asset inputs:file = @red.png@
				token inputs:wrapS = "black"
			}
		}`))
	frame := fixture.RenderImage(buildFrontViewArguments(modelPath, "--view=base-color")...)
	assertColor(t, "inside the texture", sampleFrontView(frame, -0.25, 0), red, 1)
	assertColor(t, "outside the texture", sampleFrontView(frame, 0.25, 0), black, 1)
}
