package main_test

import (
	"fmt"
	"slices"
	"testing"

	"orbitviewer/internal/codec/draco/dracotest"
	"orbitviewer/internal/testutil/gltftest"
)

func TestPrimitiveModes(t *testing.T) {
	t.Parallel()
	// The vertices of a 32×32-pixel square, each at a pixel centre.
	const low, high = -0.5 + 1.0/64, 0.5 + 1.0/64
	for name, testCase := range map[string]struct {
		mode       int
		indices    []uint32
		pixelCount int
	}{
		"points": {0, []uint32{0, 1, 2, 3}, 4}, "lines": {1, []uint32{0, 1, 2, 3}, 2 * 32},
		"line loop": {2, []uint32{0, 1, 2, 3}, 4 * 32}, "line strip": {3, []uint32{0, 1, 2, 3}, 3 * 32},
		"triangles": {4, []uint32{0, 1, 2, 0, 2, 3}, 32 * 32}, "strip": {5, []uint32{0, 1, 3, 2}, 32 * 32}, "fan": {6, []uint32{0, 1, 2, 3}, 32 * 32},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddMeshNode(fixture.NewPrimitive(low, low, 0, high, low, 0, high, high, 0, low, high, 0).
				With("mode", testCase.mode).With("indices", fixture.AddIndices(testCase.indices...)).With("material", fixture.addUnlitMaterial(green)))
			// The 1/32 tolerance is needed because OpenGL does not rasterise the last pixel of a line.
			count, _ := fixture.renderFrontView("--anti-aliasing=false").FindColor(green, 0)
			if count < testCase.pixelCount-testCase.pixelCount/32 || count > testCase.pixelCount+testCase.pixelCount/32 {
				t.Errorf("pixel count = %d, expected %d", count, testCase.pixelCount)
			}
		})
	}
}

func TestBackFacesAndMirroredNodes(t *testing.T) {
	t.Parallel()
	for _, isDoubleSided := range []bool{false, true} {
		t.Run(fmt.Sprint("double-sided ", isDoubleSided), func(t *testing.T) {
			fixture := newParallelFixture(t)
			mesh := fixture.AddMesh(fixture.NewQuad().With("material", fixture.AddMaterial(`{"doubleSided": %t}`, isDoubleSided)).
				WithAttribute("NORMAL", fixture.addQuadAttribute(0.6, 0, 0.8)))
			// Normals are transformed by the inverse scale, and a negative determinant reverses the front-face winding.
			testCases := []struct {
				scale, normal vec3
				isFrontFacing bool
			}{
				{vec3{1, 1, 1}, vec3{0.6, 0, 0.8}, true}, {vec3{-1, 1, 1}, vec3{-0.6, 0, 0.8}, true}, {vec3{-1, -1, 1}, vec3{-0.6, 0, 0.8}, true},
				{vec3{1, 1, 4}, vec3{0.6, 0, 0.2}, true}, {vec3{1, 1, -1}, vec3{-0.6, 0, 0.8}, false}, {vec3{-1, 1, -1}, vec3{0.6, 0, 0.8}, false},
			}
			for i, testCase := range testCases {
				fixture.AddNode(`{"children": [%d], "scale": [0.25, 0.25, 0.25], "translation": [%g, 0, 0]}`,
					fixture.AddNode(`{"mesh": %d, "scale": [%s]}`, mesh, formatVector(testCase.scale)), float64(i)/4-0.75)
			}
			frame := fixture.renderFrontView("--view=normals")
			for i, testCase := range testCases {
				expected := black
				if testCase.isFrontFacing || isDoubleSided {
					expected = encodeDirection(testCase.normal)
				}
				assertColor(t, "scale "+formatVector(testCase.scale), sampleFrontView(frame, float64(i)/4-0.75, 0), expected, 2)
			}
		})
	}
}

func TestMissingNormalsUseFlatShading(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewPrimitive(-1, 0, 0, 0, -1, 1, 0, 1, 1, 1, 0, 0).With("indices", fixture.AddIndices(0, 1, 2, 2, 1, 3)))
	frame := fixture.renderFrontView("--view=normals")
	assertColor(t, "left face normal", sampleFrontView(frame, -0.1, 0), encodeDirection(vec3{-1, 0, 1}), 2)
	assertColor(t, "right face normal", sampleFrontView(frame, 0.1, 0), encodeDirection(vec3{1, 0, 1}), 2)
}

func TestInstanceTransformAppliesBeforeNodeTransform(t *testing.T) {
	fixture := newParallelFixture(t)
	const halfSqrt2 = 0.70710678
	mesh := fixture.AddMesh(fixture.newUnlitQuad(green))
	fixture.AddNode(`{"mesh": %d, "scale": [0.5, 0.5, 0.5], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d, "ROTATION": %d, "SCALE": %d}}}}`, mesh,
		fixture.AddFloats("VEC3", -1, 0.5, 0, -1, -0.5, 0, -0.25, 0, 0),
		fixture.AddFloats("VEC4", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, halfSqrt2, halfSqrt2),
		fixture.AddFloats("VEC3", 1, 1, 1, -1, 1, 1, 2, 0.5, 1))
	// The three instances tile one rectangle. The left half is a square above a mirrored square. The right half is a 2×0.5
	// quad rotated by 90°.
	assertColorRect(t, fixture.renderFrontView(), green, -0.75, -0.5, 0, 0.5)
}

func TestMeshQuantization(t *testing.T) {
	fixture := newParallelFixture(t)
	quad := fixture.newUnlitQuad(green).WithAttribute("POSITION",
		gltftest.AddAccessor[int16](fixture.Builder, "VEC3", false, -300, 0, 0, 100, 0, 0, 100, 200, 0, -300, 200, 0))
	fixture.AddNode(`{"mesh": %d, "scale": [0.0025, 0.0025, 0.0025]}`, fixture.AddMesh(quad))
	fixture.Set("extensionsRequired", `["KHR_mesh_quantization"]`)
	assertColorRect(t, fixture.renderFrontView(), green, -0.75, 0, 0.25, 0.5)
}

// addMeshoptIndices adds an index accessor whose meshopt-compressed data is stream. Its fallback buffer has no data.
// The function sets the final buffer lengths, so the caller must not add buffer data afterwards.
func addMeshoptIndices(fixture *renderFixture, extension string, stream []byte, indexCount int) int {
	view := fixture.Add("bufferViews", `{"buffer": 1, "byteLength": %d, "extensions": {%q:
		{"buffer": 0, "byteOffset": %d, "byteLength": %d, "byteStride": 4, "count": %d, "mode": "INDICES"}}}`, 4*indexCount, extension, fixture.AppendData(stream), len(stream), indexCount)
	fixture.Set("buffers", `[{"byteLength": %d}, {"byteLength": %d}]`, len(fixture.GetBuffer()), 4*indexCount)
	return fixture.Add("accessors", `{"bufferView": %d, "componentType": 5125, "type": "SCALAR", "count": %d}`, view, indexCount)
}

func TestMeshoptCompression(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"EXT_meshopt_compression", "KHR_meshopt_compression"} {
		t.Run(extension, func(t *testing.T) {
			fixture := newParallelFixture(t)
			// The stream is a header byte, zigzag(delta) << 1 for each of the indices 0 1 2 0 2 3, and 4 bytes of padding.
			fixture.AddMeshNode(fixture.newUnlitQuad(green).
				With("indices", addMeshoptIndices(fixture, extension, []byte{0xd1, 0, 4, 4, 6, 8, 4, 0, 0, 0, 0}, 6)))
			assertColorRect(t, fixture.renderFrontView(), green, -0.5, -0.5, 0.5, 0.5)
		})
	}
}

func addDracoGrid(fixture *renderFixture, gridSize int, stream []byte) {
	fixture.AddNode(`{"mesh": %d, "scale": [0.25, 0.25, 0.25]}`, fixture.AddMesh(jsonObject{}.With("material", fixture.addUnlitMaterial(white)).
		WithAttribute("POSITION", fixture.Add("accessors",
			`{"componentType": 5126, "type": "VEC3", "count": %d, "min": [-1, -1, -1], "max": [2, 2, 2]}`, gridSize*gridSize)).
		WithAttribute("COLOR_0", fixture.Add("accessors", `{"componentType": 5121, "normalized": true, "type": "VEC4", "count": %d}`, gridSize*gridSize)).
		With("indices", fixture.Add("accessors", `{"componentType": 5125, "type": "SCALAR", "count": %d}`, 6*(gridSize-1)*(gridSize-1))).
		With("extensions", fmt.Sprintf(`{"KHR_draco_mesh_compression": {"bufferView": %d, "attributes": {"POSITION": %d, "COLOR_0": %d}}}`,
			fixture.AddBufferView(stream), dracotest.Position, dracotest.Color))))
}

func TestDracoCompression(t *testing.T) {
	fixture, grid := newParallelFixture(t), dracotest.GenerateGrid(3)
	grid.Colors = slices.Repeat([]uint8{255, 51, 0, 255}, 9)
	addDracoGrid(fixture, 3, dracotest.Encode(t, grid, 0))
	assertColorRect(t, fixture.renderFrontView(), encodeSRGB(vec3{1, 0.2, 0}), 0, 0, 0.5, 0.5)
}

func TestTruncatedDracoStreamSkipsOnlyItsMesh(t *testing.T) {
	fixture, stream := newParallelFixture(t), dracotest.Encode(t, dracotest.GenerateGrid(3), 0)
	addDracoGrid(fixture, 3, stream[:len(stream)/2])
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	assertColorRect(t, fixture.renderFrontView(), green, -0.5, -0.5, 0.5, 0.5)
	assertContainsAll(t, fixture.ExpectSuccess("--output=out.png", "--resolution=8,8", "model.glb").Stderr, "model.glb", "warning", "meshes[0].primitives[0]")
}

// Three triangles with alpha 0.5, offset along (1, 1, 1), overlap in all six axis views.
func TestBlendedSurfacesAreDepthSortedInEveryAxisView(t *testing.T) {
	t.Parallel()
	layers := []struct {
		offset float32
		color  []float32
	}{{0, []float32{0, 1, 0, 0.5}}, {0.1, []float32{1, 0, 0, 0.5}}, {-0.1, []float32{0, 0, 1, 0.5}}}
	for name, addLayers := range map[string]func(fixture *renderFixture, newPrimitive func(start, end int) jsonObject){
		"nodes": func(fixture *renderFixture, newPrimitive func(int, int) jsonObject) {
			for i := range layers {
				fixture.AddMeshNode(newPrimitive(i, i+1))
			}
		},
		"primitives": func(fixture *renderFixture, newPrimitive func(int, int) jsonObject) {
			fixture.AddMeshNode(newPrimitive(0, 1), newPrimitive(1, 2), newPrimitive(2, 3))
		},
		"triangles": func(fixture *renderFixture, newPrimitive func(int, int) jsonObject) {
			fixture.AddMeshNode(newPrimitive(0, 3))
		},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.AddMaterial(`{"alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}}}`)
			addLayers(fixture, func(start, end int) jsonObject {
				var positions, colors []float32
				for _, layer := range layers[start:end] {
					offset := layer.offset
					positions = append(positions, offset+2, offset-1, offset-1, offset-1, offset+2, offset-1, offset-1, offset-1, offset+2)
					colors = append(colors, slices.Repeat(layer.color, 3)...)
				}
				return fixture.NewPrimitive(positions...).WithAttribute("COLOR_0", fixture.AddFloats("VEC4", colors...)).With("material", material)
			})
			sides, script := []string{"front", "back", "right", "left", "top", "bottom"}, ""
			for _, side := range sides {
				script += fmt.Sprintf("look-from %s\nadvance 1\nscreenshot %[1]s.png\n", side)
			}
			fixture.RunScript(script, slices.Concat(baseFlags, frontViewFlags, []string{"--resolution=64,64", fixture.writeModel()})...)
			for i, side := range sides {
				// Blending operates on sRGB-encoded values: the weights are 1/2, 1/4 and 1/8 from front to back.
				expected := []vec3{{0.5, 0.25, 0.125}, {0.125, 0.25, 0.5}}[i%2]
				assertColor(t, side, fixture.LoadImage(side+".png").GetCenterPixel(), quantizeColor(expected), 2)
			}
		})
	}
}
