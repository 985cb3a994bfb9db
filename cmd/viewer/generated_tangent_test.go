package main_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

// tiltedTexel encodes the tangent-space normal (0.6, 0, 0.8).
var tiltedTexel = color.NRGBA{204, 128, 230, 255}

// Two triangles share the edge x = 0. Their face tangents are (2, -1) and (2, 1), so the mean tangent is along +X.
func TestGeneratedTangentsAreContinuousAcrossSharedEdge(t *testing.T) {
	fixture := newParallelFixture(t)
	material := fixture.AddMaterial(`{"normalTexture": {"index": %d}}`, fixture.AddTexture(1, tiltedTexel))
	fixture.AddMeshNode(fixture.NewPrimitive(0, -1, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0).With("indices", fixture.AddIndices(0, 1, 2, 0, 3, 1)).
		WithAttribute("NORMAL", fixture.addQuadAttribute(0, 0, 1)).With("material", material).
		WithAttribute("TEXCOORD_0", fixture.AddFloats("VEC2", 0.5, 1, 0.5, 0, 0, 0.75, 1, 0.75)))
	fixture.WriteFile("normal.png", gltftest.EncodePNG(1, tiltedTexel))
	fixture.WriteFile("model.mtl", []byte("newmtl m\nnorm normal.png\n"))
	fixture.WriteFile("model.obj", []byte("mtllib model.mtl\nusemtl m\nv 0 -1 0\nv 0 1 0\nv -1 0 0\nv 1 0 0\nvn 0 0 1\n"+
		"vt 0.5 0\nvt 0.5 1\nvt 0 0.25\nvt 1 0.25\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 4/4/1 2/2/1\n"))
	for _, path := range []string{fixture.writeModel(), "model.obj"} {
		frame := fixture.RenderImage(buildFrontViewArguments("--view=normals", path)...)
		for _, x := range []int{31, 32} {
			assertColor(t, fmt.Sprint(path, ": normal in column ", x), frame.NRGBAAt(x, 32), encodeDirection(vec3{0.6, 0, 0.8}), 2)
		}
	}
}

// For a quad without normals, the fragment shader derives the tangents itself. That quad is therefore an independent
// reference for the generated tangents.
func TestTextureTransformAppliesToGeneratedTangents(t *testing.T) {
	for _, transform := range []string{`{}`, `{"rotation": 1, "scale": [3, 0.5]}`, `{"rotation": -2, "scale": [1, -2]}`} {
		t.Run(transform, func(t *testing.T) {
			fixture := newParallelFixture(t)
			quad := fixture.NewQuad().With("material", fixture.AddMaterial(`{"normalTexture": {"index": %d, "extensions": {"KHR_texture_transform": %s}}}`,
				fixture.AddTexture(1, color.NRGBA{190, 170, 230, 255}), transform))
			fixture.AddNode(`{"mesh": %d, "translation": [-0.5, 0, 0]}`, fixture.AddMesh(quad))
			quadWithoutNormals := quad.With("attributes", parseAttributes(t, quad).RemoveMember("NORMAL"))
			fixture.AddNode(`{"mesh": %d, "translation": [0.5, 0, 0]}`, fixture.AddMesh(quadWithoutNormals))
			frame := fixture.renderFrontView("--view=normals")
			assertColor(t, "normal", sampleFrontView(frame, -0.5, 0), sampleFrontView(frame, 0.5, 0), 1)
		})
	}
}

func parseAttributes(t *testing.T, primitive jsonObject) jsonObject {
	return viewertest.ParseJSON[jsonObject](t, string(primitive["attributes"]))
}

func TestMorphTargetAppliesToGeneratedTangents(t *testing.T) {
	fixture := newParallelFixture(t)
	material := fixture.AddMaterial(`{"normalTexture": {"index": %d}}`, fixture.AddTexture(1, tiltedTexel))
	rotation90Deltas := fixture.AddFloats("VEC3", 1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0)
	mesh := fixture.AddMesh(fixture.NewQuad().With("material", material).With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, rotation90Deltas)))
	fixture.AddNode(`{"mesh": %d, "weights": [0.5]}`, mesh)
	assertColor(t, "normal at 45°", fixture.renderFrontView("--view=normals").GetCenterPixel(), encodeDirection(vec3{0.3 * math.Sqrt2, 0.3 * math.Sqrt2, 0.8}), 2)
}
