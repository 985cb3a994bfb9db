package field

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

func newModel(geometries ...*scene.Geometry) *scene.Model {
	return geometrytest.NewModel(geometries, mgl64.Ident4())
}

func newCube(halfSize float32) *scene.Geometry {
	return geometrytest.GenerateBox(mgl32.Vec3{-1, -1, -1}.Mul(halfSize), mgl32.Vec3{1, 1, 1}.Mul(halfSize))
}

func computeField(t *testing.T, request Request) *Field {
	t.Helper()
	request.MemoryBytes, request.Variant = 1<<30, scene.None
	task := parallel.NewTask(t.Context(), false)
	f, err := Compute(task, request)
	if err != nil {
		t.Fatal(err)
	}
	if f.Model != nil && task.GetProgress() != 1 {
		t.Errorf("progress is %v at the end, expected 1", task.GetProgress())
	}
	return f
}

func computeView(t *testing.T, view settings.View, model *scene.Model) *Field {
	t.Helper()
	return computeField(t, Request{Source: Source{Model: model}, View: view})
}

// sampleField interpolates the values of a node at a point on its surface, in the node's coordinates, as the renderer does.
func sampleField(f *Field, node int, x, y, z float64) float64 {
	point := scene.Vector{X: x, Y: y, Z: z}
	for _, p := range f.Model.Meshes[f.Model.Nodes[node].Mesh].Primitives {
		g := p.GetGeometry()
		for indices := range slices.Chunk(g.Indices, 3) {
			t := scene.NewTriangle(&g.Positions[indices[0]], &g.Positions[indices[1]], &g.Positions[indices[2]])
			a, b, c := scene.Triangle{A: point, B: t.B, C: t.C}.ComputeArea(), scene.Triangle{A: t.A, B: point, C: t.C}.ComputeArea(), scene.Triangle{A: t.A, B: t.B, C: point}.ComputeArea()
			if a+b+c <= t.ComputeArea()*(1+1e-6) {
				return (a*float64(g.Scalars[indices[0]]) + b*float64(g.Scalars[indices[1]]) + c*float64(g.Scalars[indices[2]])) / (a + b + c)
			}
		}
	}
	return math.NaN()
}

func assertNear(t *testing.T, description string, actual, expected, relativeTolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= relativeTolerance*math.Abs(expected)) {
		t.Errorf("%s is %v, expected %v", description, actual, expected)
	}
}

func TestThicknessOfPlateIsConstantOnEachFace(t *testing.T) {
	plate := geometrytest.GenerateBox(mgl32.Vec3{}, mgl32.Vec3{40, 20, 2})
	f := computeView(t, settings.Thickness, geometrytest.NewModel([]*scene.Geometry{plate}, mgl64.Ident4(), mgl64.Scale3D(-1, 1, 0.25), mgl64.HomogRotate3DX(1)))
	assertNear(t, "thickness at the centre", sampleField(f, 0, 20, 10, 2), 2, 1e-5)
	assertNear(t, "thickness at a corner", sampleField(f, 0, 0.01, 0.01, 0), 2, 1e-5)
	assertNear(t, "thickness from a side face", sampleField(f, 0, 0, 10, 1), 40, 1e-5)
	assertNear(t, "thickness of the mirrored and scaled node", sampleField(f, 1, 20, 10, 2), 0.5, 1e-5)
	assertNear(t, "minimum", f.Min, 0.5, 1e-5)
	if nodes := f.Model.Nodes; nodes[0].Mesh != nodes[2].Mesh || f.HasUnmeasuredArea {
		t.Errorf("meshes are %d and %d with HasUnmeasuredArea=%v, expected one shared and fully measured mesh", nodes[0].Mesh, nodes[2].Mesh, f.HasUnmeasuredArea)
	}
}

func TestThicknessShowsCavityBehindLargeFace(t *testing.T) {
	cavity := geometrytest.ReverseWinding(geometrytest.GenerateBox(mgl32.Vec3{1, 1, 0}, mgl32.Vec3{4, 4, 9.5}), 12)
	f := computeView(t, settings.Thickness, newModel(newCube(10), cavity))
	assertNear(t, "thickness over the cavity, near its edge", sampleField(f, 0, 1.1, 2, 10), 0.5, 1e-5)
	assertNear(t, "thickness beside the cavity", sampleField(f, 0, 0.9, 2, 10), 20, 1e-5)
	assertNear(t, "thickness from within the cavity", sampleField(f, 0, 2, 2, 9.5), 0.5, 1e-5)
}

func TestThicknessOfCurvedOverlappingTaperedAndOpenShapes(t *testing.T) {
	torus := computeView(t, settings.Thickness, newModel(geometrytest.GenerateTorus(60)))
	assertNear(t, "minimum of the torus", torus.Min, 0.6, 0.01)
	assertNear(t, "maximum of the torus", torus.Max, 0.6, 0.01)

	overlapping := computeView(t, settings.Thickness, newModel(newCube(1), geometrytest.GenerateBox(mgl32.Vec3{-0.5, -0.5, 0}, mgl32.Vec3{0.5, 0.5, 3})))
	assertNear(t, "thickness through two shells", sampleField(overlapping, 0, 0.1, 0.2, 3), 4, 1e-5)

	tapered := newCube(1)
	for i := range 4 {
		tapered.Positions[i] = mgl32.Vec3{0.95 * tapered.Positions[i][0], 0.95 * tapered.Positions[i][1], -1}
	}
	assertNear(t, "minimum of a block with tapered sides", computeView(t, settings.Thickness, newModel(tapered)).Min, 1.9, 0.01)

	sheet := newCube(1)
	if sheet.Indices = sheet.Indices[:6]; computeView(t, settings.Thickness, newModel(sheet)).Model != nil {
		t.Error("a sheet has a thickness, expected none")
	}
}

func computeDeviation(t *testing.T, model, reference *scene.Model) *Field {
	t.Helper()
	return computeField(t, Request{Source: Source{Model: model}, View: settings.Deviation, Reference: Source{Model: reference}})
}

func TestDeviationOfKnownShapes(t *testing.T) {
	inner, outer := newModel(newCube(1)), newModel(newCube(1.25))
	outwards := computeDeviation(t, inner, outer)
	assertNear(t, "maximum from the inner cube", outwards.Max, 0.25, 1e-6)
	assertNear(t, "mean from the inner cube", outwards.Mean, 0.25, 1e-6)
	// Each outer face has a central region of area 4 at distance d = 0.25 from the inner cube, borders of area 2 at a
	// mean distance of 1.14779 d, and corners of area 0.25 at a mean distance of 1.28079 d.
	inwards := computeDeviation(t, outer, inner)
	assertNear(t, "maximum from the outer cube", inwards.Max, 0.25*math.Sqrt(3), 1e-6)
	assertNear(t, "mean from the outer cube", inwards.Mean, 0.25*(4+2*1.14779+0.25*1.28079)/6.25, 2e-3)

	distant := geometrytest.NewModel([]*scene.Geometry{geometrytest.GenerateTorus(20)}, mgl64.Translate3D(6e6, 0, 0).Mul4(mgl64.HomogRotate3DX(1)))
	if actual := computeDeviation(t, distant, distant).Max; actual != 0 {
		t.Errorf("maximum between equal models is %v, expected 0", actual)
	}

	// The reference cube lacks one face but has all its vertices, so only samples inside the triangles detect the hole.
	open := newCube(1)
	open.Indices = open.Indices[6:]
	assertNear(t, "maximum across a missing side", computeDeviation(t, inner, newModel(open)).Max, 1, 0.01)
}

func TestInstancesWithDifferentValuesBecomePrimitives(t *testing.T) {
	model := newModel(newCube(1))
	model.Nodes[0].Instances = []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(5, 0, 0).Mul4(mgl64.Scale3D(-1, 1, 1))}
	f := computeDeviation(t, model, newModel(newCube(1)))
	assertNear(t, "deviation of the second instance", sampleField(f, 0, 6, 0.1, 0.2), 5, 1e-6)
	g := f.Model.Meshes[f.Model.Nodes[0].Mesh].Primitives[1].GetGeometry()
	center := g.Positions[g.Indices[0]].Sub(mgl32.Vec3{5, 0, 0})
	if f.Model.Nodes[0].Instances != nil || geometrytest.ComputeFaceNormal(g, [3]uint32(g.Indices)).Dot(center) <= 0 {
		t.Error("the node is still instanced, or the mirrored instance faces inwards")
	}
}

func TestDensitiesAreExactPerTriangle(t *testing.T) {
	box := geometrytest.GenerateBox(mgl32.Vec3{}, mgl32.Vec3{1, 2, 4})
	model := geometrytest.NewModel([]*scene.Geometry{box}, mgl64.Scale3D(2, 2, 2))
	triangles := computeView(t, settings.TriangleDensity, model)
	assertNear(t, "triangle density of the smallest side", sampleField(triangles, 0, 0.1, 0.5, 4), 2.0/8, 1e-6)
	assertNear(t, "triangle density of the largest side", sampleField(triangles, 0, 0, 0.1, 3), 2.0/32, 1e-6)
	assertNear(t, "mean triangle density", triangles.Mean, 12.0/112, 1e-6)
	if computeView(t, settings.TexelDensity, model).Model != nil {
		t.Error("an untextured model has a texel density, expected none")
	}

	box.UVs = make([][]mgl32.Vec2, 1)
	for _, position := range box.Positions {
		box.UVs[0] = append(box.UVs[0], mgl32.Vec2{position[0], position[1] / 2})
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 32, 64))); err != nil {
		t.Fatal(err)
	}
	texture := scene.NewTexture(0)
	texture.Scale = [2]float32{3, -3}
	model.Images, model.Materials[0].Textures[scene.NormalMap] = []scene.Image{{Read: func() ([]byte, error) { return encoded.Bytes(), nil }}}, texture
	assertNear(t, "texel density", sampleField(computeView(t, settings.TexelDensity, model), 0, 0.1, 0.5, 4), 3*32/2, 1e-6)
}

func TestSkinWeightsOfOneJoint(t *testing.T) {
	g := newCube(1)
	g.Joints, g.Weights = [][][4]uint16{make([][4]uint16, 8)}, [][]mgl32.Vec4{make([]mgl32.Vec4, 8)}
	for vertex, position := range g.Positions {
		g.Joints[0][vertex], g.Weights[0][vertex] = [4]uint16{0, 1}, mgl32.Vec4{0.5 - 0.25*position[2], 0.5 + 0.25*position[2]}
	}
	model := newModel(g)
	model.Nodes = append(model.Nodes, scene.NewNode("first"), scene.NewNode("second"))
	model.Nodes[0].Skin, model.Skins = 0, []scene.Skin{{Joints: []int{1, 2}, InverseBindMatrices: []mgl64.Mat4{mgl64.Ident4(), mgl64.Ident4()}}}
	f := computeField(t, Request{Source: Source{Model: model}, View: settings.SkinWeights, Joint: 2})
	assertNear(t, "weight", sampleField(f, 0, 0.1, 0.2, 1), 0.75, 1e-6)
	if computeField(t, Request{Source: Source{Model: model}, View: settings.SkinWeights, Joint: 0}).Model != nil {
		t.Error("a node that is not a joint has weights, expected none")
	}
	// The thickness view adds vertices at creases, and the added vertices need skin weights.
	if g := computeView(t, settings.Thickness, model).Model.Meshes[1].Primitives[0].GetGeometry(); len(g.Weights[0]) != len(g.Positions) || len(g.Positions) != 8+36 {
		t.Errorf("%d weights for %d vertices, expected 44 of each", len(g.Weights[0]), len(g.Positions))
	}
}

func TestComputeReturnsContextAndMemoryErrors(t *testing.T) {
	request := Request{Source: Source{Model: newModel(newCube(1))}, View: settings.Thickness, MemoryBytes: 100}
	if _, err := Compute(parallel.NewTask(t.Context(), false), request); err == nil {
		t.Error("Compute returned no error above the memory limit")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	request.MemoryBytes = 1 << 20
	if _, err := Compute(parallel.NewTask(ctx, false), request); err != context.Canceled {
		t.Errorf("error is %v, expected %v", err, context.Canceled)
	}
}

func TestSubdivisionOfRepeatedMeshesIsBounded(t *testing.T) {
	const nodeCount = 2000
	model := newModel(newCube(1))
	for index := 1; index < nodeCount; index++ {
		model.Nodes, model.Scenes[0].Roots = append(model.Nodes, model.Nodes[0]), append(model.Scenes[0].Roots, index)
	}
	field := computeView(t, settings.Thickness, model)
	vertexCount := len(field.Model.Meshes[field.Model.Nodes[0].Mesh].Primitives[0].GetGeometry().Positions)
	if nodeCount*vertexCount > 2*maxDrawnSampleCount {
		t.Errorf("%d nodes have %d vertices each, expected at most %d in total", nodeCount, vertexCount, 2*maxDrawnSampleCount)
	}
	assertNear(t, "thickness", sampleField(field, 0, 0, 0, 1), 2, 1e-4)
}
